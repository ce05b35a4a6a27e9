package bench

import (
	"testing"

	"github.com/bdl-studio/studio/models/data"
	"github.com/bdl-studio/studio/samples"
)

func TestEverySampleGrows(t *testing.T) {
	for _, card := range samples.Cards() {
		files, err := samples.Files(card.Name)
		if err != nil {
			t.Fatal(err)
		}
		var sizes [2]int
		for i := range sizes {
			larger, err := Enlarge(files, i+1)
			if err != nil {
				t.Fatal(card.Name, err)
			}
			set, err := data.Load(larger, data.Options{})
			if err != nil {
				t.Fatal(card.Name, err)
			}
			sizes[i] = set.Items.Len() + set.Table.Inputs.Rows + len(set.Series.Times) + len(set.Events.Times) + set.Transitions.Len()
		}
		if sizes[0] == 0 || sizes[1] != 2*sizes[0] {
			t.Errorf("%s has %d rows, and %d when doubled", card.Name, sizes[0], sizes[1])
		}
	}
}
