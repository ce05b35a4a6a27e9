// Package diagram reads a graph of blocks as a graphical model: its variables
// and plates, its generative story, its joint distribution and its objective.
// All of it derives from the variables and terms that the blocks declare.
package diagram

import (
	"github.com/bdl-studio/studio/models/block"
	"github.com/bdl-studio/studio/models/engine"
)

// Diagram is a model in plate notation and in formulas.
type Diagram struct {
	// Complete is false for a graph that cannot train yet. Formulas then have "?"
	// for what is not wired.
	Complete  bool       `json:"complete"`
	Blocks    []Block    `json:"blocks"`
	Variables []Variable `json:"variables"` // each after its parents
	Edges     []Edge     `json:"edges"`
	Plates    []Plate    `json:"plates"`

	Story         []Line        `json:"story"`
	Joint         Joint         `json:"joint"`
	Objective     Objective     `json:"objective"`
	Factorisation Factorisation `json:"factorisation"`
	Warnings      []Warning     `json:"warnings"`
}

// Formula is maths for typesetting, and the same in Unicode for a terminal.
type Formula struct {
	TeX   string `json:"tex"`
	Plain string `json:"plain"`
}

func formula(tex string) Formula { return Formula{tex, plain(tex)} }

// Block is a block that has variables.
type Block struct {
	ID    string     `json:"id"`
	Title string     `json:"title"`
	Role  block.Role `json:"role"`
}

// Variable is a node of the diagram. No two have the same symbol.
type Variable struct {
	ID    string `json:"id"` // "block.variable"
	Block string `json:"block"`
	// Role is perception, hinge or task. Data takes the side of its first reader.
	Role block.Role `json:"role"`
	Formula
	Symbol Symbol     `json:"-"`
	Name   string     `json:"name"`
	Kind   block.Kind `json:"kind,omitempty"` // empty if latent
	Plates []string   `json:"plates"`
	// Terms names the terms of the objective that score it.
	Terms []string `json:"terms,omitempty"`
	// Hinge is zv, hv or lv for the variable that a hinge offers to tasks.
	Hinge string `json:"hinge,omitempty"`
}

// Edge runs from a parent to its child. A variable that depends on its own
// earlier steps has an edge to itself.
type Edge struct {
	From string `json:"from"`
	To   string `json:"to"`
}

// Plate is a set over which variables repeat.
type Plate struct {
	ID    string `json:"id"` // its name, or "block.name" for an inner plate
	Name  string `json:"name"`
	Index string `json:"index"` // TeX
	Count string `json:"count"` // TeX
	Inner bool   `json:"inner,omitempty"`
}

// Line is a step of the generative story.
type Line struct {
	Variable string     `json:"variable"`
	Block    string     `json:"block"`
	Role     block.Role `json:"role"`
	Text     string     `json:"text"`
	Formula             // empty for data that is given
}

// Joint is the joint distribution: Left, then the product of the factors.
type Joint struct {
	// Left ends in "=", or in "∝" if a variable has two factors.
	Left    Formula  `json:"left"`
	Factors []Factor `json:"factors"`
}

// Factor is one variable's distribution given its parents, over its plates.
type Factor struct {
	Variable string `json:"variable"`
	Formula
}

// Objective is what training raises or, for a sampler, traces.
type Objective struct {
	Kind  block.Objective `json:"kind"`
	Label string          `json:"label"`
	Terms []Term          `json:"terms"`
	// Omitted lists the variables that have a factor in the joint but no term.
	Omitted []string `json:"omitted"`
}

// Term is a part of the objective, up to a constant.
type Term struct {
	Name  string `json:"name"` // "block.term", as in the objective's curves
	Label string `json:"label"`
	Formula
	Variables []string `json:"variables"`
}

// Factorisation says which way the edges cross the hinges.
type Factorisation struct {
	Kind string `json:"kind"` // supervised, unsupervised, both or none
	Text string `json:"text"`
	Formula
}

// Warning is a cost of the wiring that does not stop it from training.
type Warning struct {
	Block string `json:"block"`
	Text  string `json:"text"`
}

// Of derives the diagram of a graph, which need not be complete. It refuses only
// a graph that is too large.
func Of(g engine.Graph, blocks engine.Registry) (*Diagram, error) {
	outline, err := engine.OutlineOf(g, blocks)
	if err != nil {
		return nil, err
	}
	return resolve(outline).diagram(), nil
}

// StoryOf tells the story of one type of block at its default settings, with
// every port wired to a variable that is named after it.
func StoryOf(spec *block.Spec) []Line {
	outline := engine.Outline{Training: block.Params{}}
	subject := engine.Outlined{ID: spec.Name, Spec: spec, Params: block.Params{}}
	for _, param := range spec.Params {
		subject.Params[param.Name] = param.Default
	}
	for _, port := range spec.Inputs {
		id, stand := "from-"+port.Name, block.Variable{ID: "out", Symbol: `\mathrm{` + port.Name + `}`, Kind: block.Observed, In: "rows"}
		if port.Kind == block.RatingsPort || port.Kind == block.ScoresPort {
			stand.In = "users items"
		}
		source := &block.Spec{Role: block.Data, Outputs: []block.Port{{Name: "out"}}, Variables: []block.Variable{stand}}
		outline.Blocks = append(outline.Blocks, engine.Outlined{ID: id, Spec: source, Plate: port.Plate})
		outline.Wires = append(outline.Wires, engine.Wire{From: id + ".out", To: spec.Name + "." + port.Name})
	}
	outline.Blocks = append(outline.Blocks, subject)
	return resolve(outline).diagram().Story
}
