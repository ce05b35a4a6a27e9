package engine

import (
	"slices"
	"strings"

	"github.com/bdl-studio/studio/models/block"
)

// rewireLinks follows a change of a block's type. If the block now needs links it gets
// the data's, and if it no longer reads them it loses their wire.
func (g *Graph) rewireLinks(blocks Registry, id string) {
	at, spec := g.source(blocks), g.spec(blocks, id)
	if at < 0 || spec == nil {
		return
	}
	source, offered := g.Blocks[at].ID+".", blocks.Find(g.Blocks[at].Type).Outputs
	plate := block.Items
	for _, from := range offered {
		if from.Kind == block.FeaturesPort && from.Plate == block.Users && slices.ContainsFunc(spec.Inputs, func(to block.Port) bool {
			return slices.Contains(g.Wires, Wire{source + from.Name, id + "." + to.Name})
		}) {
			plate = block.Users
		}
	}
	for _, from := range offered {
		if from.Kind != block.LinksPort {
			continue
		}
		g.Wires = slices.DeleteFunc(g.Wires, func(w Wire) bool {
			return w.From == source+from.Name && strings.HasPrefix(w.To, id+".") && !hasKind(spec.Inputs, block.LinksPort)
		})
		for _, to := range spec.Inputs {
			if to.Kind == block.LinksPort && from.Plate == plate && !to.Optional && !g.feeds(id+"."+to.Name) {
				g.Wires = append(g.Wires, Wire{source + from.Name, id + "." + to.Name})
			}
		}
	}
}
