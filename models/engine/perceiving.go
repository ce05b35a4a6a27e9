package engine

import (
	"slices"
	"strings"

	"github.com/bdl-studio/studio/models/block"
)

// Perceiving returns the graph with a perception block and a hinge between the data and a
// task's latent port, and whether they fit. If the port has them already, the perception block is swapped.
func (g Graph) Perceiving(blocks Registry, at Socket, perception *block.Spec) (_ Graph, fits bool) {
	ports := portsOf(g.spec(blocks, at.Block), false)
	wanted := slices.IndexFunc(ports, func(p block.Port) bool { return p.Name == at.Port })
	source := g.source(blocks)
	if perception.Role != block.Perception || len(perception.Inputs) == 0 || len(perception.Outputs) == 0 || wanted < 0 || source < 0 {
		return g, false
	}
	offered := blocks.Find(g.Blocks[source].Type).Outputs
	rows := slices.IndexFunc(offered, func(p block.Port) bool { return p.Kind == block.FeaturesPort && p.Plate == ports[wanted].Plate })
	if rows < 0 {
		return g, false
	}
	g = g.Clone()
	// feeder finds the block that is wired to an end, or else adds one.
	feeder := func(end string, spec *block.Spec) string {
		if wire := slices.IndexFunc(g.Wires, func(w Wire) bool { return w.To == end }); wire >= 0 {
			if id, _, _ := strings.Cut(g.Wires[wire].From, "."); g.index(id) >= 0 {
				if node := &g.Blocks[g.index(id)]; node.Type != spec.Name {
					node.Type, node.Params = spec.Name, nil
				}
				return id
			}
		}
		id := g.freeID(spec.Role)
		g.Blocks, g.Wires = append(g.Blocks, Node{ID: id, Type: spec.Name}), append(g.Wires, Wire{id + "." + spec.Outputs[0].Name, end})
		for i := range g.Blocks {
			g.Blocks[i].At = nil // so that the canvas makes room
		}
		return id
	}
	hinge := blocks[slices.IndexFunc(blocks, func(s *block.Spec) bool { return s.Role == block.Hinge })]
	net := feeder(feeder(at.Block+"."+at.Port, hinge)+"."+hinge.Inputs[0].Name, perception)
	if input := net + "." + perception.Inputs[0].Name; !g.feeds(input) {
		g.Wires = append(g.Wires, Wire{g.Blocks[source].ID + "." + offered[rows].Name, input})
	}
	_, problems := Check(g, blocks)
	return g, !slices.ContainsFunc(problems, func(p Problem) bool { return p.Wire != nil || p.Block == net })
}
