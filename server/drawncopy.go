package server

import (
	"net/http"
	"slices"
	"strings"

	"github.com/bdl-studio/studio/models/block"
	"github.com/bdl-studio/studio/models/engine"
	"github.com/bdl-studio/studio/models/refusal"
	"github.com/bdl-studio/studio/models/task/drawn"
	"github.com/bdl-studio/studio/web/api"
)

// copyAsDrawing replaces a block by the drawing that its spec gives.
func (a *app) copyAsDrawing(_ *http.Request, asked api.Edit) (api.Document, error) {
	plan, problems := engine.Check(drawable(asked.Graph), a.blocks)
	if plan == nil {
		return api.Document{}, problems.Err()
	}
	wanted := func(n engine.Node) bool { return n.ID == asked.Block && a.blocks.Find(n.Type).Drawing != nil }
	graph, at := drawable(asked.Graph), slices.IndexFunc(plan.Graph.Blocks, wanted)
	if at < 0 {
		return api.Document{}, refusal.New(asked.Block, "this block has no drawing to copy", "choose a block of matrix factorisation")
	}
	var hinged block.Plate
	for i, wire := range graph.Wires {
		port, enters := strings.CutPrefix(wire.To, asked.Block+".")
		if !enters || port == "ratings" {
			continue
		} else if hinged != "" {
			return api.Document{}, refusal.New(asked.Block, "a drawn block has one hinge, and this block has two", "cut the wire to users or to items")
		}
		hinged, graph.Wires[i].To = block.Plate(port), asked.Block+".hinge"
	}
	node := &graph.Blocks[slices.IndexFunc(graph.Blocks, wanted)]
	node.Type, node.Params, node.Drawing = drawn.Spec.Name, nil, a.blocks.Find(node.Type).Drawing(plan.Graph.Blocks[at].Params, hinged)
	source := slices.IndexFunc(graph.Blocks, func(n engine.Node) bool { return a.blocks.Find(n.Type).Role == block.Data })
	err := graph.Set(graph.Blocks[source].ID+".keep", "all")
	return api.Document{Graph: graph}, err
}
