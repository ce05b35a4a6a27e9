package notebook

import (
	"encoding/json"
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"
	"sync"

	"github.com/bdl-studio/studio/internal/notebook/script"
	"github.com/bdl-studio/studio/models/data"
	"github.com/bdl-studio/studio/models/refusal"
	"github.com/bdl-studio/studio/models/sim"
	"github.com/bdl-studio/studio/models/view"
)

const (
	simulatedLabel = "simulated readers"
	keptSimulated  = 8
)

// simulator keeps a few simulated sets, because each look-up in the cache needs their hashes.
type simulator struct {
	mu   sync.Mutex
	kept map[string]simulated
}

type simulated struct {
	library *sim.Library
	set     *data.Set
}

func (s *simulator) get(config sim.ReadersConfig, options data.Options) (made simulated, err error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	optionsText, _ := json.Marshal(options) // they come from checked settings
	key := fmt.Sprint(config, string(optionsText))
	if kept, found := s.kept[key]; found {
		return kept, nil
	}
	if made.library, err = sim.Readers(config); err != nil {
		return made, err
	}
	if made.set, err = made.library.Set(options); err != nil {
		return made, err
	}
	if s.kept == nil || len(s.kept) == keptSimulated {
		s.kept = map[string]simulated{}
	}
	s.kept[key] = made
	return made, nil
}

func (s *service) load(source script.Data, options data.Options) (*data.Set, error) {
	if source.Simulated == nil {
		return s.host.LoadData(source.Name, options)
	}
	made, err := s.simulator.get(*source.Simulated, options)
	return made.set, err
}

// readData gives the data as it was read, with every rating and word.
func (s *service) readData(request script.Request) (reply script.Reply, err error) {
	options := data.Options{KeepAll: true}
	set, err := s.load(request.Data, options)
	if err != nil {
		return reply, err
	}
	parts := partsOf(set)
	if config := request.Data.Simulated; config != nil {
		made, err := s.simulator.get(*config, options)
		if err != nil {
			return reply, err
		}
		truth := made.library.Truth
		parts["truth"] = rowsOf([]string{"id", "variance", "fame"}, set.Items.Len(), func(i int) []any { return []any{set.Items.IDs[i], truth.Variance[i], truth.Fame[i]} })
	}
	names := slices.Sorted(maps.Keys(parts))
	if request.Verb == script.DescribeData {
		sizes := map[string]int{"users": set.Users.Len(), "items": set.Items.Len(), "ratings": len(set.Ratings.Index), "words": len(set.Content.Columns),
			"rows": set.Table.Inputs.Rows + len(set.Series.Times) + len(set.Events.Times) + set.Transitions.Len()}
		return script.Reply{Sizes: sizes, Parts: names, Notes: set.Notes}, nil
	}
	part, found := parts[request.Part]
	if !found {
		return reply, refusal.New("", fmt.Sprintf("the data has no table %.60q", request.Part), "use one of "+strings.Join(names, ", "))
	}
	return columnsOf(part)
}

// columnsOf makes a column text if any of its cells is, and reads an empty cell among numbers as NaN.
func columnsOf(table view.Table) (script.Reply, error) {
	textual, cells := make([]bool, len(table.Header)), 0
	numeric := slices.Clone(textual)
	for row := range table.Rows {
		if cells += len(row); cells > script.MaxNumbers {
			return script.Reply{}, refusal.New("", fmt.Sprintf("the table has over %d cells", script.MaxNumbers), "export it as a file instead")
		}
		for j, cell := range row {
			text, isText := cell.(string)
			textual[j], numeric[j] = textual[j] || text != "", numeric[j] || !isText
		}
	}
	columns := make([]script.Column, len(table.Header))
	for j, name := range table.Header {
		columns[j].Name = name
	}
	for row := range table.Rows {
		for j, cell := range row {
			if column := &columns[j]; textual[j] || !numeric[j] {
				column.Texts = append(column.Texts, fmt.Sprint(cell))
			} else {
				column.Numbers = append(column.Numbers, numberIn(cell))
			}
		}
	}
	return script.Reply{Columns: columns}, nil
}

func numberIn(cell any) float64 {
	switch cell := cell.(type) {
	case int:
		return float64(cell)
	case float32:
		return float64(cell)
	case float64:
		return cell
	}
	return math.NaN()
}
