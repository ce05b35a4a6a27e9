package script

import (
	"fmt"

	"go.starlark.net/starlark"

	"github.com/bdl-studio/studio/models/sim"
)

type dataSet struct {
	object
	source Data
	about  *Reply
}

func dataEntries() []entry {
	return []entry{
		{"load_data(name)", "A sample or a stored data set. Its name alone will do wherever data is wanted.",
			func(e *execution, name string) (*dataSet, error) { return describeData(e, Data{Name: name}) }},
		{`simulate(noise="even", variance=0.01, readers=400, books=600, seed=1)`,
			"Simulated readers and books. Books depart from their text by a known variance: `none`, `even` or `by-item`.",
			func(e *execution, noise string, variance float64, readers, books int, seed int64) (*dataSet, error) {
				return describeData(e, Data{Simulated: &sim.ReadersConfig{Seed: seed, Readers: readers, Books: books, Noise: sim.Noise(noise), Variance: variance}})
			}},
		{"Data.sizes", "A dict of the numbers of `users`, `items`, `ratings` and `words`.", func(d *dataSet) map[string]int { return d.about.Sizes }},
		{"Data.notes", "Sentences that say what was read, dropped and assumed.", func(d *dataSet) []string { return d.about.Notes }},
		{"Data.parts", "The names of its tables.", (*dataSet).words},
		{"Data.table(part)", "A table such as `items`, `users`, `ratings`, `content` or `links`. Simulated data also has `truth`. Tables of examples, series, events and transitions are not offered.",
			func(e *execution, d *dataSet, part string) (*table, error) {
				return askTable(e, Request{Verb: ReadData, Data: d.source, Part: part})
			}},
	}
}

func describeData(e *execution, source Data) (*dataSet, error) {
	about, err := e.ask(Request{Verb: DescribeData, Data: source})
	d := &dataSet{source: source, about: about}
	d.object = object{"Data", d}
	return d, err
}

func (d *dataSet) words() []string { return d.about.Parts }

func (d *dataSet) String() string {
	sizes := d.about.Sizes
	return fmt.Sprintf("Data(%d users, %d items, %d ratings, %d words)", sizes["users"], sizes["items"], sizes["ratings"], sizes["words"])
}

func toData(value starlark.Value) (Data, error) {
	switch value := value.(type) {
	case *dataSet:
		return value.source, nil
	case starlark.String:
		return Data{Name: string(value)}, nil
	}
	return Data{}, fmt.Errorf("got %s, want data or its name", value.Type())
}
