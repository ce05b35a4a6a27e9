// Package layout places a diagram on a page, for the screen and for every export.
//
// Nodes take the cells of a grid: perception left of the hinges' column, tasks
// right of it. A plate is the box round its cells, so plates overlap where they
// share variables. Lengths are CSS pixels, and y runs down.
package layout

import (
	"slices"

	"github.com/bdl-studio/studio/models/block"
	"github.com/bdl-studio/studio/models/diagram"
)

// Options are the reader's choices.
type Options struct {
	// Block draws one block alone, with no frames: its variables and their parents.
	Block string `json:"block,omitempty"`
	// Folded lists the blocks to draw as one box each.
	Folded []string `json:"folded,omitempty"`
	// Places arranges the nodes by hand, by id. Only the order of the coordinates
	// counts. It is ignored unless it gives each node a place of its own.
	Places map[string]Point `json:"places,omitempty"`
}

// Figure is a diagram with everything in its place.
type Figure struct {
	Width  float64 `json:"width"`
	Height float64 `json:"height"`
	Frames []Frame `json:"frames"`
	Plates []Box   `json:"plates"`
	Edges  []Arrow `json:"edges"`
	Nodes  []Node  `json:"nodes"`

	alone bool // of one block
}

// Frame marks perception or the task. The hinge's is the channel between them.
type Frame struct {
	Role block.Role `json:"role"`
	Rect
	Label Rect `json:"label"`
}

// Box is a plate. One that no single box can hold truthfully has several.
type Box struct {
	Plate diagram.Plate `json:"plate"`
	Rect
	Label Rect `json:"label"`
}

// Arrow is an edge: a line through some points, and the triangle at its end.
type Arrow struct {
	diagram.Edge
	Line []Point `json:"line"`
	Head []Point `json:"head"`
}

// Shape is how a node is drawn.
type Shape string

// The shapes.
const (
	Circle Shape = "circle"
	Bare   Shape = "bare"   // a hyperparameter is its symbol alone
	Folded Shape = "folded" // a block's box, with its title
)

// Node is a variable, or a folded block under the block's id.
type Node struct {
	ID    string     `json:"id"`
	Block string     `json:"block"`
	Role  block.Role `json:"role"`
	Shape Shape      `json:"shape"`
	Rect             // round its shape
	// Halo is the room kept round a hinge's variable, on every side.
	Halo   float64  `json:"halo,omitempty"`
	Title  string   `json:"title,omitempty"`
	Plates []string `json:"plates"`
	// Terms names the terms of the objective that score it.
	Terms []string `json:"terms,omitempty"`
	// Borrowed marks another block's variable, in the figure of one block.
	Borrowed bool `json:"borrowed,omitempty"`

	Variable diagram.Variable `json:"-"` // zero if folded
}

// Room returns the space that nothing else may take.
func (n Node) Room() Rect { return n.Grown(n.Halo) }

// crowd is the number of nodes above which a figure is drawn only once.
const crowd = 80

// Of lays a diagram out. The same input gives the same figure.
func Of(d *diagram.Diagram, options Options) *Figure {
	f := &Figure{alone: options.Block != ""}
	if f.fold(d, options.Folded); f.alone {
		f.keep(d, options.Block)
	}
	if len(f.Nodes) == 0 {
		return f
	}
	g := newGrid(f, d.Plates)
	if !g.place(f.Nodes, options.Places) {
		g.arrange()
	}
	g.closeGaps()
	best, crossed := f.drawn(g)
	// A plate whose label no shift can free is widened, on one side and then the other.
	for _, share := range []float64{0.5, -0.5, 1, -1} {
		if crossed == nil || len(f.Nodes) > crowd {
			break
		}
		wider := *g
		wider.plates = slices.Clone(g.plates)
		for i, p := range wider.plates {
			if slices.Contains(crossed, p.ID) {
				wider.plates[i].widened = share
			}
		}
		if tried, still := f.drawn(&wider); len(still) < len(crossed) {
			best, crossed, g = tried, still, &wider
		}
	}
	return best
}

// drawn returns a copy with everything in place, and the plates whose labels a line crosses.
func (f Figure) drawn(g *grid) (_ *Figure, crossed []string) {
	f.Nodes, f.Edges = slices.Clone(f.Nodes), slices.Clone(f.Edges)
	columns, rows := f.measure(g)
	f.route(g, columns, rows)
	return &f, f.labelPlates()
}

// fold makes the nodes and edges, with each folded block's variables as one node.
// That lies in the plates that all of them do.
func (f *Figure) fold(d *diagram.Diagram, folded []string) {
	shownAs := map[string]string{}
	for _, v := range d.Variables {
		if !slices.Contains(folded, v.Block) {
			shownAs[v.ID], f.Nodes = v.ID, append(f.Nodes, variableNode(v))
			continue
		}
		shownAs[v.ID] = v.Block
		if at := f.find(v.Block); at >= 0 {
			f.Nodes[at].Plates = slices.DeleteFunc(f.Nodes[at].Plates, func(id string) bool { return !slices.Contains(v.Plates, id) })
			f.Nodes[at].Terms = slices.Concat(f.Nodes[at].Terms, v.Terms)
			continue
		}
		title := d.Blocks[slices.IndexFunc(d.Blocks, func(b diagram.Block) bool { return b.ID == v.Block })].Title
		f.Nodes = append(f.Nodes, Node{ID: v.Block, Block: v.Block, Role: v.Role, Shape: Folded, Title: title, Plates: slices.Clone(v.Plates), Terms: v.Terms,
			Rect: Rect{Width: max(textWidth(title), textWidth(v.Block)) + 20, Height: 46}})
	}
	for _, declared := range d.Edges {
		edge := diagram.Edge{From: shownAs[declared.From], To: shownAs[declared.To]}
		inside := edge.From == edge.To && edge.From != declared.From
		if !inside && !slices.ContainsFunc(f.Edges, func(a Arrow) bool { return a.Edge == edge }) {
			f.Edges = append(f.Edges, Arrow{Edge: edge})
		}
	}
}

// keep leaves the variables that a block owns or draws, and their parents.
func (f *Figure) keep(d *diagram.Diagram, block string) {
	own, parents := map[string]bool{}, map[string]bool{}
	for i := range f.Nodes {
		n := &f.Nodes[i]
		own[n.ID], n.Borrowed = n.Block == block, n.Block != block
	}
	for _, line := range d.Story {
		own[line.Variable] = own[line.Variable] || line.Block == block
	}
	f.Edges = slices.DeleteFunc(f.Edges, func(edge Arrow) bool { return !own[edge.To] })
	for _, edge := range f.Edges {
		parents[edge.From] = true
	}
	f.Nodes = slices.DeleteFunc(f.Nodes, func(n Node) bool { return !own[n.ID] && !parents[n.ID] })
}

func (f *Figure) find(id string) int {
	return slices.IndexFunc(f.Nodes, func(n Node) bool { return n.ID == id })
}

const (
	diameter = 42
	// Halo is the width of HV's halo. LV's may grow to twice that.
	Halo = 7
)

func variableNode(v diagram.Variable) Node {
	n := Node{ID: v.ID, Block: v.Block, Role: v.Role, Shape: Circle, Plates: v.Plates, Terms: v.Terms, Variable: v}
	width := SymbolWidth(v.Symbol)
	n.Width = max(diameter, width+10)
	n.Height = n.Width
	switch {
	case v.Kind == block.Hyper:
		n.Shape, n.Width, n.Height = Bare, width+6, 26
	case v.Hinge == "zv":
		n.Width = max(30, width+8)
		n.Height, n.Halo = n.Width, Halo
	case v.Hinge != "":
		n.Halo = 2 * Halo
	}
	return n
}
