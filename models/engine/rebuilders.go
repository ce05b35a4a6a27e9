package engine

import (
	"slices"
	"strings"

	"github.com/bdl-studio/studio/models/block"
)

// rebuildingWidth is the width of a hinge whose code must also rebuild its content, if nobody has chosen one.
const rebuildingWidth = 16

// widenForRebuilders keeps such a code from being the prediction itself, which is often
// a single number. Given is the graph as it was written, before defaults were filled in.
func (c *checker) widenForRebuilders(given Graph) {
	rebuilds := func(l *link) bool {
		return slices.ContainsFunc(l.from.spec.Terms, func(t block.Term) bool { return slices.Contains(strings.Fields(t.Of), "input") })
	}
	for _, p := range c.parts {
		for _, l := range p.in {
			name := l.toPort.Width
			if _, chosen := given.Blocks[given.index(p.id)].Params[name]; !chosen && p.params[name] == 0 && slices.ContainsFunc(l.from.in, rebuilds) {
				p.params[name] = rebuildingWidth
			}
		}
	}
}
