package classroom

import (
	"encoding/json"
	"maps"
	"slices"

	"github.com/bdl-studio/studio/models/block"
	"github.com/bdl-studio/studio/models/engine"
)

// LocksModels reports whether any part of a model is locked.
func (s Settings) LocksModels() bool {
	return slices.ContainsFunc([]Control{Blocks, Hinge, Inspector, DataChoice}, s.Withholds)
}

// ControlOf returns the control that a block's settings belong to.
func ControlOf(node engine.Node) Control {
	if node.Type == string(block.Hinge) {
		return Hinge
	}
	return Inspector
}

// Permits reports whether the controls that are free can make a graph out of base.
func (s Settings) Permits(base, graph engine.Graph, blocks engine.Registry) bool {
	training := engine.TrainingParams()
	if s.Withholds(Blocks) && !slices.Equal(structure(base), structure(graph)) ||
		s.Withholds(DataChoice) && base.Sample != graph.Sample ||
		s.Withholds(Inspector) && !maps.Equal(values(training, base.Training), values(training, graph.Training)) {
		return false
	}
	return !slices.ContainsFunc(graph.Blocks, func(node engine.Node) bool {
		return s.Withholds(ControlOf(node)) && !inherits(node, base, blocks)
	})
}

// inherits reports whether a block has the settings that it had in base. One that is new
// may have the defaults, or be a copy.
func inherits(node engine.Node, base engine.Graph, blocks engine.Registry) bool {
	var declared []block.Param
	if spec := blocks.SpecOf(node); spec != nil {
		declared = spec.Params
	}
	same := func(other engine.Node) bool {
		return other.Type == node.Type && maps.Equal(values(declared, other.Params), values(declared, node.Params))
	}
	if at := slices.IndexFunc(base.Blocks, func(other engine.Node) bool { return other.ID == node.ID && other.Type == node.Type }); at >= 0 {
		return same(base.Blocks[at])
	}
	return same(engine.Node{Type: node.Type}) || slices.ContainsFunc(base.Blocks, same)
}

// values gives each setting in one spelling, whether it was typed or left at its default.
func values(declared []block.Param, given block.Params) map[string]string {
	texts := map[string]string{}
	for _, param := range declared {
		value, set := given[param.Name]
		if !set {
			value = param.Default
		}
		if parsed, fault := param.Parse(block.FormatValue(value)); fault == nil {
			value = parsed
		}
		texts[param.Name] = block.FormatValue(value)
	}
	return texts
}

// structure lists the blocks and wires, without their settings or order.
func structure(graph engine.Graph) (parts []string) {
	for _, node := range graph.Blocks {
		text, _ := json.Marshal([]any{node.ID, node.Type, node.Drawing}) // it came as JSON, or will go as it
		parts = append(parts, string(text))
	}
	for _, wire := range graph.Wires {
		parts = append(parts, wire.String())
	}
	return slices.Compact(slices.Sorted(slices.Values(parts)))
}
