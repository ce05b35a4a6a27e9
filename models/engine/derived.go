package engine

import (
	"cmp"
	"slices"

	"github.com/bdl-studio/studio/models/block"
	"github.com/bdl-studio/studio/models/drawing"
)

// SpecOf returns a block's spec, which for a drawn block follows from its drawing, or nil.
func (r Registry) SpecOf(node Node) *block.Spec {
	spec, _ := r.derive(node)
	return spec
}

func (r Registry) derive(node Node) (*block.Spec, []drawing.Fault) {
	spec := r.Find(node.Type)
	switch {
	case spec != nil && spec.Derive != nil:
		return spec.Derive(node.Drawing, node.Params)
	case node.Drawing != nil:
		return spec, []drawing.Fault{{What: "this type of block takes no drawing", Fix: "use the type drawn, or remove the drawing"}}
	case spec != nil && spec.Adapt != nil:
		adapted := *spec
		spec.Adapt(&adapted, node.Params)
		return &adapted, nil
	}
	return spec, nil
}

func (c *checker) refuseDrawing(id string, faults []drawing.Fault) {
	for _, f := range faults {
		c.refuse(Problem{Block: id, Variable: f.Variable, Plate: f.Plate, Field: f.Field}, f.What, f.Fix)
	}
}

// part names what the problem points at within its block, if anything.
func (p Problem) part() string { return cmp.Or(p.Param, p.Variable, p.Plate) }

// drawn reports whether a task gives the part's code its prior, through a hinge whose feedback is on.
func (p *part) drawn() bool {
	return slices.ContainsFunc(p.out, func(l *link) bool {
		return l.toPort.Draws || l.to.spec.Role == block.Hinge && l.to.params["feedback"] != "off" && l.to.drawn()
	})
}
