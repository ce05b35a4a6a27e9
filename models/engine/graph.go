// Package engine checks a graph of blocks, builds it and trains it.
//
// It knows nothing of HTTP or storage: a Trainer runs epochs, writes
// checkpoints to any writer, and publishes typed views.
package engine

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/bdl-studio/studio/models/block"
	"github.com/bdl-studio/studio/models/drawing"
	"github.com/bdl-studio/studio/models/refusal"
)

// GraphFormat is the version of the model file format.
const GraphFormat = 1

// Graph is a model: blocks, wires and training settings. It may be invalid;
// Check says why.
type Graph struct {
	Format  int    `json:"format" yaml:"format"`
	Name    string `json:"name" yaml:"name"`
	Title   string `json:"title,omitempty" yaml:"title,omitempty"`
	Summary string `json:"summary,omitempty" yaml:"summary,omitempty"`
	// Sample names the embedded data to train on when no other is given.
	Sample   string       `json:"sample,omitempty" yaml:"sample,omitempty"`
	Blocks   []Node       `json:"blocks" yaml:"blocks"`
	Wires    []Wire       `json:"wires" yaml:"wires"`
	Training block.Params `json:"training,omitempty" yaml:"training,omitempty"`

	// Text is the YAML that the graph was last written in by hand, kept for its comments.
	// The fields above are the model, whatever it says.
	Text string `json:"text,omitempty" yaml:"-"`
	// Draft is YAML that is being typed and does not read yet. Only the editor looks at it.
	Draft *string `json:"draft,omitempty" yaml:"-"`

	// origins maps a block, setting or wire to its file and line, and lines to the line alone.
	origins map[string]string
	lines   map[string]int
	// swapped lists the blocks whose type Set has changed.
	swapped []string
}

// Node is one block in a graph.
type Node struct {
	ID     string       `json:"id" yaml:"id"`
	Type   string       `json:"type" yaml:"type"`
	Params block.Params `json:"params,omitempty" yaml:"params,omitempty"`
	At     []float64    `json:"at,omitempty" yaml:"at,omitempty,flow"` // x and y on the canvas; if absent, the canvas chooses
	// Drawing is the model inside a drawn block.
	Drawing *drawing.Drawing `json:"drawing,omitempty" yaml:"drawing,omitempty"`
}

// Wire joins an output to an input. Each end is "block.port".
type Wire struct {
	From string `json:"from"`
	To   string `json:"to"`
}

func (w Wire) String() string { return w.From + " -> " + w.To }

// trainingID stands in for a block's id in the names of training settings.
const trainingID = "training"

// Clone returns a copy that can be changed without changing g.
func (g Graph) Clone() Graph {
	g.Blocks, g.Wires = slices.Clone(g.Blocks), slices.Clone(g.Wires)
	for i := range g.Blocks {
		g.Blocks[i].Params, g.Blocks[i].Drawing = maps.Clone(g.Blocks[i].Params), g.Blocks[i].Drawing.Clone()
	}
	g.Training, g.origins = maps.Clone(g.Training), maps.Clone(g.origins)
	return g
}

// Set changes the setting "ID.PARAMETER". The id "training" reaches the
// training settings. The parameter "type" swaps the block for another type,
// with that type's defaults. The value is checked by Check, not here.
func (g *Graph) Set(key string, value any) error {
	id, name, ok := strings.Cut(key, ".")
	if !ok {
		return refusal.New(key, "a setting needs a block's id", "write ID.PARAMETER, as in hinge.variance")
	}
	delete(g.origins, key)
	params := &g.Training
	if id != trainingID {
		at := g.index(id)
		if at < 0 {
			ids := append(names(g.Blocks, func(n Node) string { return n.ID }), trainingID)
			return refusal.New(key, fmt.Sprintf("the model has no block %q", id), "use one of "+strings.Join(ids, ", "))
		}
		node := &g.Blocks[at]
		if name == "type" {
			if swapped := fmt.Sprint(value); swapped != node.Type {
				node.Type, node.Params, node.Drawing = swapped, nil, nil
				g.swapped = append(slices.Clip(g.swapped), id)
			}
			return nil
		}
		params = &node.Params
	}
	if *params == nil {
		*params = block.Params{}
	}
	(*params)[name] = value
	return nil
}

// SetHinges gives every hinge the kind "zv", "hv" or "lv".
func (g *Graph) SetHinges(blocks Registry, kind string) error {
	found := false
	for _, node := range g.Blocks {
		if spec := blocks.Find(node.Type); spec != nil && spec.Role == block.Hinge {
			found = true
			if err := g.Set(node.ID+".kind", kind); err != nil {
				return err
			}
		}
	}
	if !found {
		return refusal.New(g.Name, "the model has no hinge", "leave the hinge type out, or pick a model that has one")
	}
	return nil
}

// Registry lists the types of block that graphs may use.
type Registry []*block.Spec

// Find returns the type with the given name, or nil.
func (r Registry) Find(name string) *block.Spec {
	if at := slices.IndexFunc(r, func(s *block.Spec) bool { return s.Name == name }); at >= 0 {
		return r[at]
	}
	return nil
}

func names[T any](items []T, name func(T) string) []string {
	list := make([]string, len(items))
	for i, item := range items {
		list[i] = name(item)
	}
	return list
}

// source returns the index of the data block, or -1.
func (g Graph) source(blocks Registry) int {
	return slices.IndexFunc(g.Blocks, func(n Node) bool {
		spec := blocks.Find(n.Type)
		return spec != nil && spec.Role == block.Data
	})
}

// freeID names a new block for its role.
func (g Graph) freeID(role block.Role) string {
	id := string(role)
	for n := 2; g.index(id) >= 0; n++ {
		id = fmt.Sprintf("%s-%d", role, n)
	}
	return id
}

// feeds reports whether any wire, valid or not, goes to "block.port".
func (g Graph) feeds(end string) bool {
	return slices.ContainsFunc(g.Wires, func(w Wire) bool { return w.To == end })
}
