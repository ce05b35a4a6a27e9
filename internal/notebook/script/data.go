package script

import (
	"fmt"
	"strings"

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
		{"Data.sizes", "A dict of the numbers of `users`, `items`, `ratings` and `words`, and of the `rows` of a table, series, events or transitions.", func(d *dataSet) map[string]int { return d.about.Sizes }},
		{"Data.notes", "Sentences that say what was read, dropped and assumed.", func(d *dataSet) []string { return d.about.Notes }},
		{"Data.parts", "The names of its tables.", (*dataSet).words},
		{"Data.table(part)", "A table such as `items`, `users`, `ratings`, `content`, `links`, `table`, `series` or `events`. Dates are Unix seconds. Simulated readers also have `truth`. Transitions have no table.",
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
	var counts []string
	for _, what := range []string{"users", "items", "ratings", "words", "rows"} {
		if n := d.about.Sizes[what]; n > 0 {
			counts = append(counts, fmt.Sprint(n, " ", what))
		}
	}
	return "Data(" + strings.Join(counts, ", ") + ")"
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
