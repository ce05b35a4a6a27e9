package compare

import (
	"maps"
	"slices"
	"strings"

	"github.com/bdl-studio/studio/models/block"
	"github.com/bdl-studio/studio/models/engine"
)

// Difference is a setting, a block's type or a wire that is not the same in all graphs.
type Difference struct {
	Key string `json:"key"` // ID.PARAMETER, ID.type, ID.drawing.NAME, or "from -> to"
	// Values has one for each graph: "" where the graph has no such thing.
	Values []string `json:"values"`
}

const drawingKey = ".drawing."

// Diff lists where graphs differ, in order of key. A setting that some graph lacks
// is left to its block's type. Check the graphs first, so that defaults count too.
func Diff(graphs ...engine.Graph) (differences []Difference) {
	values := map[string][]string{}
	for i, g := range graphs {
		put := func(key string, value any) {
			if values[key] == nil {
				values[key] = make([]string, len(graphs))
			}
			if values[key][i] = block.FormatValue(value); values[key][i] == "" {
				values[key][i] = "none"
			}
		}
		for _, node := range append(slices.Clone(g.Blocks), engine.Node{ID: "training", Params: g.Training}) {
			put(node.ID+".type", node.Type)
			for name, value := range node.Params {
				put(node.ID+"."+name, value)
			}
			for name, text := range node.Drawing.Entries() {
				put(node.ID+drawingKey+name, text)
			}
		}
		for _, wire := range g.Wires {
			put(wire.String(), "wired")
		}
	}
	for _, key := range slices.Sorted(maps.Keys(values)) {
		structural := strings.HasSuffix(key, ".type") || strings.Contains(key, " -> ") || strings.Contains(key, drawingKey)
		if least := slices.Min(values[key]); least != slices.Max(values[key]) && (least != "" || structural) {
			differences = append(differences, Difference{key, values[key]})
		}
	}
	return differences
}

// String lists the settings as KEY=VALUE, in order of key.
func (s Settings) String() string {
	var pairs []string
	for _, key := range slices.Sorted(maps.Keys(s)) {
		pairs = append(pairs, key+"="+s[key])
	}
	return strings.Join(pairs, ", ")
}

// plan checks a graph with the settings applied.
func (s Settings) plan(g engine.Graph) (*engine.Plan, error) {
	g = g.Clone()
	if err := engine.SetAll(&g, s); err != nil {
		return nil, err
	}
	return check(g)
}
