package web

import (
	"slices"

	"github.com/bdl-studio/studio/models/block"
	"github.com/bdl-studio/studio/models/diagram"
	"github.com/bdl-studio/studio/models/engine"
)

// trainingID is the block that the checker names for a training setting.
const trainingID = "training"

// Inspection is a graph as the inspector sees it.
type Inspection struct {
	Graph    engine.Graph
	Blocks   engine.Registry
	Problems engine.Problems
	Selected string // a block's id; anything else shows the whole model
}

// field is a setting with its value and its problem, if it has one.
type field struct {
	block.Param
	Block   string
	Value   string
	Problem *engine.Problem
}

func (f field) id() string { return "field-" + f.Block + "." + f.Name }

// selected returns the selected block, and a stand-in for its type if that is unknown.
func (in Inspection) selected() (engine.Node, *block.Spec) {
	for _, node := range in.Graph.Blocks {
		if node.ID != in.Selected {
			continue
		}
		if spec := in.Blocks.SpecOf(node); spec != nil {
			return node, spec
		}
		return node, &block.Spec{Title: node.Type, Role: block.Data}
	}
	return engine.Node{}, nil
}

func (in Inspection) fields(id string, declared []block.Param, given block.Params) []field {
	fields := make([]field, len(declared))
	for i, param := range declared {
		value, set := given[param.Name]
		if !set {
			value = param.Default
		}
		fields[i] = field{Param: param, Block: id, Value: block.FormatValue(value)}
		if at := slices.IndexFunc(in.Problems, func(p engine.Problem) bool { return p.Block == id && p.Param == param.Name }); at >= 0 {
			fields[i].Problem = &in.Problems[at]
		}
	}
	return fields
}

// listed returns the problems of a block, or of the whole model, that no field on show carries.
func (in Inspection) listed(id string, declared []block.Param) engine.Problems {
	return slices.DeleteFunc(slices.Clone(in.Problems), func(p engine.Problem) bool {
		if p.Block != id {
			return id != trainingID
		}
		return slices.ContainsFunc(declared, func(param block.Param) bool { return param.Name == p.Param })
	})
}

// stray reports whether a problem is a setting that its block does not have, as a file may bring.
func (in Inspection) stray(p engine.Problem) bool {
	declared, given := engine.TrainingParams(), in.Graph.Training
	if in.Selected = p.Block; p.Block != trainingID {
		node, spec := in.selected()
		if spec == nil {
			return false
		}
		declared, given = spec.Params, node.Params
	}
	_, set := given[p.Param]
	return set && !slices.ContainsFunc(declared, func(param block.Param) bool { return param.Name == p.Param })
}

// diagram is empty for a graph that is too large, which has a problem that says so.
func (in Inspection) diagram() *diagram.Diagram {
	if d, err := diagram.Of(in.Graph, in.Blocks); err == nil {
		return d
	}
	return &diagram.Diagram{}
}

func (in Inspection) variablesOf(id string) []diagram.Variable {
	return slices.DeleteFunc(in.diagram().Variables, func(v diagram.Variable) bool { return v.Block != id })
}

func (in Inspection) storyOf(id string) []diagram.Line {
	return slices.DeleteFunc(in.diagram().Story, func(line diagram.Line) bool { return line.Block != id })
}
