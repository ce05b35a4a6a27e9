package script

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"go.starlark.net/starlark"

	"github.com/bdl-studio/studio/models"
	"github.com/bdl-studio/studio/models/block"
	"github.com/bdl-studio/studio/models/engine"
	"github.com/bdl-studio/studio/samples"
)

type model struct {
	object
	graph engine.Graph
}

func newModel(graph engine.Graph) *model {
	m := &model{graph: graph}
	m.object = object{"Model", m}
	return m
}

func modelEntries() []entry {
	return []entry{
		{"preset(name)", "A built-in model. Its name alone will do wherever a model is wanted.", func(m *model) *model { return m }},
		{"presets()", "The names of the built-in models.", presetNames},
		{"block_types()", "A table of the types of block, with their roles and ports.", blockTypes},
		{"new_model(name, sample=None)", "A model with no blocks, which trains on the given sample by default.",
			func(name, sample string) *model {
				return newModel(engine.Graph{Format: engine.GraphFormat, Name: name, Sample: sample})
			}},
		{"parse_model(text)", "The model that a YAML file's text describes.", func(text string) (*model, error) {
			graph, err := engine.Parse("model", []byte(text))
			return newModel(graph), err
		}},
		{"Model.set(settings)", "A copy with other settings, as in `{\"hinge.variance\": 0.1, \"training.epochs\": 5}`. `ID.type` swaps a block.",
			func(m *model, settings *starlark.Dict) (*model, error) {
				return m.changed(func(g *engine.Graph) error { return apply(g, "", settings) })
			}},
		{"Model.hinge(kind)", "A copy whose hinges are all `zv`, `hv` or `lv`.", func(m *model, kind string) (*model, error) {
			return m.changed(func(g *engine.Graph) error { return g.SetHinges(models.Blocks(), kind) })
		}},
		{"Model.add(id, type, settings=None)", "A copy with one more block.", (*model).add},
		{"Model.remove(id)", "A copy without a block and its wires.", (*model).remove},
		{"Model.wire(source, target)", "A copy with a wire from an output to an input, each written `ID.PORT`.", func(m *model, from, to string) (*model, error) {
			return m.changed(func(g *engine.Graph) error {
				g.Wires = append(g.Wires, engine.Wire{From: from, To: to})
				return nil
			})
		}},
		{"Model.unwire(source, target)", "A copy without that wire.", (*model).unwire},
		{"Model.blocks", "A dict from each block's id to its type.", func(m *model) map[string]string {
			types := map[string]string{}
			for _, node := range m.graph.Blocks {
				types[node.ID] = node.Type
			}
			return types
		}},
		{"Model.settings", "A dict of every setting, defaults included.", (*model).settings},
		{"Model.problems", "The reasons why it cannot train; empty if it can.", func(m *model) (sentences []string) {
			_, problems := engine.Check(m.graph, models.Blocks())
			for _, problem := range problems {
				sentences = append(sentences, problem.Error.Error())
			}
			return sentences
		}},
		{"Model.yaml", "Its model file.", func(m *model) (string, error) {
			text, err := m.graph.YAML()
			return string(text), err
		}},
	}
}

func presetNames() (names []string) {
	for _, graph := range samples.Presets() {
		names = append(names, graph.Name)
	}
	return names
}

func toModel(value starlark.Value) (*model, error) {
	switch value := value.(type) {
	case *model:
		return value, nil
	case starlark.String:
		if graph, found := samples.Preset(string(value)); found {
			return newModel(graph), nil
		}
		return nil, fmt.Errorf("there is no model %.60q; use a model cell's name, or one of %s", string(value), strings.Join(presetNames(), ", "))
	}
	return nil, fmt.Errorf("got %s, want a model or a preset's name", value.Type())
}

func blockTypes() *table {
	ports := func(list []block.Port) string {
		names := make([]string, len(list))
		for i, port := range list {
			names[i] = port.Name
		}
		return strings.Join(names, ", ")
	}
	columns := []Column{{Name: "type"}, {Name: "role"}, {Name: "title"}, {Name: "inputs"}, {Name: "outputs"}}
	for _, spec := range models.Blocks() {
		for i, text := range []string{spec.Name, string(spec.Role), spec.Title, ports(spec.Inputs), ports(spec.Outputs)} {
			columns[i].Texts = append(columns[i].Texts, text)
		}
	}
	return newTable("", columns)
}

func (m *model) changed(change func(*engine.Graph) error) (*model, error) {
	graph := m.graph.Clone()
	err := change(&graph)
	return newModel(graph), err
}

func apply(graph *engine.Graph, prefix string, settings *starlark.Dict) error {
	values := map[string]any{}
	for key, value := range settings.Entries() {
		values[prefix+plain(key)] = settingValue(value)
	}
	return engine.SetAll(graph, values)
}

// settingValue returns a value as YAML would give it. The checker judges it.
func settingValue(value starlark.Value) any {
	if whole, err := starlark.AsInt32(value); err == nil {
		return whole
	}
	switch value := value.(type) {
	case starlark.Float:
		return float64(value)
	case *starlark.List, starlark.Tuple:
		return strings.Trim(value.String(), "[](), ")
	}
	return plain(value)
}

func (m *model) add(id, kind string, settings *starlark.Dict) (*model, error) {
	return m.changed(func(g *engine.Graph) error {
		if g.Blocks = append(g.Blocks, engine.Node{ID: id, Type: kind}); settings == nil {
			return nil
		}
		return apply(g, id+".", settings)
	})
}

func (m *model) remove(id string) (*model, error) {
	return m.changed(func(g *engine.Graph) error {
		if g.Blocks = slices.DeleteFunc(g.Blocks, func(node engine.Node) bool { return node.ID == id }); len(g.Blocks) == len(m.graph.Blocks) {
			return fmt.Errorf("the model has no block %q", id)
		}
		g.Wires = slices.DeleteFunc(g.Wires, func(w engine.Wire) bool { return strings.HasPrefix(w.From, id+".") || strings.HasPrefix(w.To, id+".") })
		return nil
	})
}

func (m *model) unwire(from, to string) (*model, error) {
	return m.changed(func(g *engine.Graph) error {
		at := slices.Index(g.Wires, engine.Wire{From: from, To: to})
		if at < 0 {
			return errors.New("the model has no such wire")
		}
		g.Wires = slices.Delete(g.Wires, at, at+1)
		return nil
	})
}

func (m *model) settings() (map[string]any, error) {
	outline, err := engine.OutlineOf(m.graph, models.Blocks())
	all := map[string]any{}
	for _, b := range append(outline.Blocks, engine.Outlined{ID: "training", Params: outline.Training}) {
		for name, value := range b.Params {
			all[b.ID+"."+name] = value
		}
	}
	return all, err
}

func (m *model) words() []string {
	settings, _ := m.settings() // a model that is too large has none to offer
	return slices.Sorted(maps.Keys(settings))
}

func (m *model) String() string { return "Model(" + m.graph.Name + ")" }

func (m *model) show(e *execution) error {
	text, err := m.graph.YAML()
	if err != nil {
		return err
	}
	return e.emit(Output{Kind: ModelOutput, Text: string(text)})
}
