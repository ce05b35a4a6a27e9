package workspace

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/bdl-studio/studio/internal/catalogue"
	"github.com/bdl-studio/studio/internal/datasets"
	"github.com/bdl-studio/studio/models/data"
	"github.com/bdl-studio/studio/samples"
)

// OwnFiles is the name of the files that the server was started with.
const OwnFiles = datasets.ServedFiles

// Data offers the samples, the stored data sets and the server's files by name, so
// that no request has to name a path. It is safe for concurrent use.
type Data struct {
	Store     *datasets.Store
	Downloads *catalogue.Downloads

	files  []data.File
	lender *Data // nil unless it borrows
	lent   func() map[string]time.Time
}

func openData(dir string, files []data.File) *Data {
	store := datasets.Open(dir)
	return &Data{Store: store, Downloads: catalogue.NewDownloads(store), files: files}
}

// Choices lists the data on offer, with the user's own first.
func (d *Data) Choices() []samples.Card {
	cards := append(d.borrowedCards(), d.Store.Cards()...)
	if len(d.files) == 0 {
		return cards
	}
	own := samples.Card{Name: OwnFiles, Title: d.Label(OwnFiles), Summary: "The files that the server was started with.", Own: true}
	for _, file := range d.files {
		own.Roles = append(own.Roles, file.Role)
	}
	return append([]samples.Card{own}, cards...)
}

// Default returns the data for a model that names the given sample, or none.
func (d *Data) Default(sample string) string {
	switch {
	case len(d.files) > 0:
		return OwnFiles
	case d.Offers(sample):
		return sample
	}
	return samples.Cards()[0].Name
}

// Card returns the choice with a name, and whether there is one.
func (d *Data) Card(name string) (samples.Card, bool) {
	cards := d.Choices()
	if at := slices.IndexFunc(cards, func(card samples.Card) bool { return card.Name == name }); at >= 0 {
		return cards[at], true
	}
	return samples.Card{}, false
}

// Offers reports whether a name is among the choices.
func (d *Data) Offers(name string) bool {
	_, found := d.Card(name)
	return found
}

// Behind returns the choice that a run was made from, given the label and the
// sources that it recorded. A stored set is known by its hashes, so it is found
// after a new name, and other data that took its name is not.
func (d *Data) Behind(label string, sources []data.Source) (name string, found bool) {
	if set, err := d.Store.Get(label); err == nil && set.Holds(sources) {
		return label, true
	}
	if card, found := d.Card(label); found && !card.Own {
		return label, true
	}
	if len(d.files) > 0 && label == d.Label(OwnFiles) {
		return OwnFiles, true
	}
	set, found := d.Store.Holding(sources)
	return set.Name, found
}

// Label returns what a run records as its data.
func (d *Data) Label(name string) string {
	if name != OwnFiles {
		return name
	}
	names := make([]string, len(d.files))
	for i, file := range d.files {
		names[i] = filepath.Base(file.Name)
	}
	return strings.Join(names, ", ")
}

// Load returns a set that is shared, and so must not be changed.
func (d *Data) Load(name string, options data.Options) (*data.Set, error) {
	if name == OwnFiles {
		return cmp.Or(d.lender, d).Store.LoadServed(d.files, options)
	}
	if set, found := d.Borrowed()[name]; found {
		// Had it been renamed or deleted meanwhile, the answer would be about the lender's other sets.
		if loaded, err := d.lender.Load(set.Name, options); d.Borrowed()[name].Name == set.Name {
			return loaded, err
		}
	}
	return d.Store.Load(name, options)
}
