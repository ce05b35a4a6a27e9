package engine

import (
	"fmt"
	"slices"
	"strings"

	"github.com/bdl-studio/studio/models/block"
	"github.com/bdl-studio/studio/models/refusal"
)

// Socket names a port of a block in a graph.
type Socket struct {
	Block  string `json:"block"`
	Port   string `json:"port"`
	Output bool   `json:"output,omitempty"`
}

// Offer is a wire that the checker would accept.
type Offer struct {
	Wire Wire `json:"wire"`
	// Block, if set, is a new block at the wire's other end.
	Block *Node `json:"block,omitempty"`
	// Needed marks a wire that meets a port which must have one and has none.
	Needed bool `json:"needed,omitempty"`
}

// newProblem returns the first of a changed graph's wrong wires that was right before.
// The checker may blame another wire than the new one, as when a hinge's sides do not agree.
func newProblem(before Problems, changed Graph, blocks Registry) *refusal.Error {
	_, after := Check(changed, blocks)
	for _, problem := range after {
		if problem.Wire != nil && !slices.ContainsFunc(before, func(old Problem) bool { return old.Error == problem.Error }) {
			return &problem.Error
		}
	}
	return nil
}

// RefuseWire says why a wire cannot be added, or returns nil.
func (g Graph) RefuseWire(blocks Registry, wire Wire) *refusal.Error {
	_, before := Check(g, blocks)
	return newProblem(before, g.with(Offer{Wire: wire}), blocks)
}

func (g Graph) with(offer Offer) Graph {
	g.Wires = append(slices.Clip(g.Wires), offer.Wire)
	if offer.Block != nil {
		g.Blocks = append(slices.Clip(g.Blocks), *offer.Block)
	}
	return g
}

func portsOf(spec *block.Spec, outputs bool) []block.Port {
	switch {
	case spec == nil:
		return nil
	case outputs:
		return spec.Outputs
	}
	return spec.Inputs
}

func (g Graph) index(id string) int {
	return slices.IndexFunc(g.Blocks, func(n Node) bool { return n.ID == id })
}

// spec returns a block's type, or nil.
func (g Graph) spec(blocks Registry, id string) *block.Spec {
	if at := g.index(id); at >= 0 {
		return blocks.SpecOf(g.Blocks[at])
	}
	return nil
}

// Offers lists the wires that fit a socket, or every port of its block if it names
// none: first those to the graph's blocks, then those to a new block of each type.
func (g Graph) Offers(blocks Registry, at Socket) (offers []Offer) {
	if len(g.Blocks) > maxBlocks || len(g.Wires) >= maxWires {
		return nil
	}
	_, before := Check(g, blocks)
	for _, far := range slices.Concat(g.Blocks, g.newBlocks(blocks)) {
		for _, output := range []bool{false, true} {
			for _, port := range portsOf(g.spec(blocks, at.Block), output) {
				if at.Port != "" && (at.Port != port.Name || at.Output != output) {
					continue
				}
				for _, other := range portsOf(blocks.SpecOf(far), !output) {
					if other.Kind != port.Kind {
						continue
					}
					offer := g.offer(Socket{at.Block, port.Name, output}, port, far, other)
					if newProblem(before, g.with(offer), blocks) == nil {
						offers = append(offers, offer)
					}
				}
			}
		}
	}
	return offers
}

func (g Graph) offer(near Socket, port block.Port, far Node, other block.Port) Offer {
	here, there := near.Block+"."+port.Name, far.ID+"."+other.Name
	open := func(port block.Port, end string) bool {
		return !port.Optional && !slices.ContainsFunc(g.Wires, func(w Wire) bool { return w.From == end || w.To == end })
	}
	offer := Offer{Wire: Wire{here, there}, Needed: open(port, here) || open(other, there)}
	if !near.Output {
		offer.Wire = Wire{there, here}
	}
	if g.index(far.ID) < 0 {
		offer.Block = &far
	}
	return offer
}

// newBlocks returns a block of each type that the graph has room for, named for its role.
func (g Graph) newBlocks(blocks Registry) (nodes []Node) {
	hasData := g.source(blocks) >= 0
	for _, spec := range blocks {
		if len(g.Blocks) == maxBlocks || spec.Role == block.Data && hasData {
			continue
		}
		nodes = append(nodes, Node{ID: g.freeID(spec.Role), Type: spec.Name})
	}
	return nodes
}

// Swap is what giving a block another type would do.
type Swap struct {
	Type string `json:"type"`
	// Wires are all the graph's wires afterwards. Those that the type has no port for are gone.
	Wires []Wire `json:"wires"`
	// Refusal is a problem that the swap would bring.
	Refusal *refusal.Error `json:"refusal,omitempty"`
}

// Swaps tries each other type of the block's role, with that type's defaults.
func (g Graph) Swaps(blocks Registry, id string) (swaps []Swap) {
	if g.index(id) < 0 || len(g.Wires) > maxWires {
		return nil
	}
	old := g.spec(blocks, id)
	_, before := Check(g, blocks)
	for _, spec := range blocks {
		if old != nil && (spec.Name == old.Name || spec.Role != old.Role) {
			continue
		}
		changed := g.Clone()
		node := &changed.Blocks[g.index(id)]
		node.Type, node.Params, node.Drawing, changed.Wires = spec.Name, nil, nil, nil
		for _, wire := range g.Wires {
			wire = Wire{movedEnd(wire.From, id, old, spec, true), movedEnd(wire.To, id, old, spec, false)}
			if wire.From != "" && wire.To != "" && !slices.Contains(changed.Wires, wire) {
				changed.Wires = append(changed.Wires, wire)
			}
		}
		changed.rewireLinks(blocks, id)
		swap := Swap{Type: spec.Name, Wires: changed.Wires, Refusal: newProblem(before, changed, blocks)}
		if _, after := Check(changed, blocks); swap.Refusal == nil && len(after) > len(before) {
			swap.Refusal = &after[0].Error
		}
		swaps = append(swaps, swap)
	}
	return swaps
}

// movedEnd takes an end on the swapped block to the port of the same name, else to
// a port of the same kind that the old type lacks, else nowhere.
func movedEnd(end, id string, old, next *block.Spec, output bool) string {
	name, ours := strings.CutPrefix(end, id+".")
	from, to := portsOf(old, output), portsOf(next, output)
	find := func(ports []block.Port, name string) int {
		return slices.IndexFunc(ports, func(p block.Port) bool { return p.Name == name })
	}
	if !ours || find(to, name) >= 0 {
		return end
	}
	for _, port := range to {
		if at := find(from, name); at >= 0 && port.Kind == from[at].Kind && find(from, port.Name) < 0 {
			return id + "." + port.Name
		}
	}
	return ""
}

// Renamed returns a copy in which a block, and the ends of its wires, have another id.
func (g Graph) Renamed(blocks Registry, id, to string) (Graph, error) {
	at := g.index(id)
	switch {
	case at < 0:
		return g, refusal.New(id, fmt.Sprintf("the model has no block %q", id), "name one of its blocks")
	case to != id && g.index(to) >= 0:
		return g, refusal.New(to, "two blocks have this id", "rename one")
	}
	// Alone in a graph, and with no type, the block can be refused for its id or for its type only.
	if _, problems := Check(Graph{Blocks: []Node{{ID: to}}}, blocks); problems[0].Param != "type" {
		return g, &problems[0].Error
	}
	g = g.Clone()
	g.Blocks[at].ID = to
	rename := func(end string) string {
		if port, ours := strings.CutPrefix(end, id+"."); ours {
			return to + "." + port
		}
		return end
	}
	for i, wire := range g.Wires {
		g.Wires[i] = Wire{rename(wire.From), rename(wire.To)}
	}
	return g, nil
}
