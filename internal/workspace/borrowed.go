package workspace

import (
	"maps"
	"slices"
	"time"

	"github.com/bdl-studio/studio/internal/datasets"
	"github.com/bdl-studio/studio/samples"
)

// Borrow offers, to read only, those of another workspace's sets that lent returns. It gives each
// a name and the time that it was created, so that other data which takes its name is not lent.
// The server's files are then read once for both. Call it before any other method.
func (d *Data) Borrow(from *Data, lent func() map[string]time.Time) { d.lender, d.lent = from, lent }

// Borrowed returns the lender's sets by the names that they have here. A set of one's own hides one.
func (d *Data) Borrowed() map[string]datasets.Set {
	if d.lender == nil {
		return nil
	}
	borrowed := map[string]datasets.Set{}
	sets, _ := d.lender.Store.List() // a store that cannot be listed lends nothing
	for name, created := range d.lent() {
		at := slices.IndexFunc(sets, func(set datasets.Set) bool { return set.Created.Equal(created) })
		if _, err := d.Store.Get(name); at >= 0 && err != nil {
			borrowed[name] = sets[at]
		}
	}
	return borrowed
}

func (d *Data) borrowedCards() (cards []samples.Card) {
	borrowed := d.Borrowed()
	for _, name := range slices.Sorted(maps.Keys(borrowed)) {
		card := borrowed[name].Card()
		card.Name, card.Title, card.Own = name, name+" (from your teacher)", false
		cards = append(cards, card)
	}
	return cards
}
