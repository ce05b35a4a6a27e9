package viz

import (
	"fmt"
	"image/color"
	"math"
	"slices"
	"strings"

	"gonum.org/v1/plot/text"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"

	"github.com/bdl-studio/studio/models/view"
)

const graphSide vg.Length = 320

const (
	listedNewLinks    = 10
	listedCommunities = 16
)

// communityColour has the page's colours, which repeat after twelve communities.
func communityColour(community int) color.Color {
	colours := []uint32{0x2f7ed8, 0xe8833a, 0x2aa876, 0xd64570, 0x9467d9, 0xc9a400, 0x27b3cc, 0xa5693f, 0xe377c2, 0x7cab2f, 0x5a67c4, 0x8a94a3}
	return rgb(colours[max(community-1, 0)%len(colours)])
}

// graphFigure draws the graph, and beside it the communities and the best new links.
func graphFigure(g *view.Graph, say Say) figure {
	return figure{Heading: g.Heading, width: bodyWidth, height: graphSide, body: func(body draw.Canvas) {
		const inset = 4
		at := func(node int32) vg.Point {
			n := g.Nodes[node]
			return vg.Point{X: body.Min.X + inset + vg.Length(n.X)*(graphSide-2*inset), Y: body.Max.Y - inset - vg.Length(n.Y)*(graphSide-2*inset)}
		}
		for link := range slices.Chunk(g.Links, 2) {
			body.StrokeLines(draw.LineStyle{Color: rgb(0xc9ced6), Width: 0.25}, []vg.Point{at(link[0]), at(link[1])})
		}
		size := min(40/math.Sqrt(float64(len(g.Nodes))), 3)
		for node, n := range g.Nodes {
			drawDot(body, at(int32(node)), vg.Length(size*math.Pow(float64(n.Degree+1), 0.25)), communityColour(n.Community))
		}
		for _, link := range g.Predicted {
			body.StrokeLines(draw.LineStyle{Color: inkColour, Width: 0.7, Dashes: []vg.Length{2, 1.2}}, []vg.Point{at(link.Source), at(link.Target)})
		}

		x, y, width := body.Min.X+graphSide+bodyGap, body.Max.Y, bodyWidth-graphSide-bodyGap
		line := func(style text.Style, indent vg.Length, words string) {
			y -= lineHeight
			label(body, style, x+indent, y, width-indent, words)
		}
		if len(g.Communities) > 0 {
			line(bold(bodyText()), 0, say("Communities"))
		}
		for n, community := range g.Communities[:min(len(g.Communities), listedCommunities)] {
			line(bodyText(), 9, strings.TrimSpace(fmt.Sprintf("%d (%d) %s", n+1, community.Size, community.About)))
			drawDot(body, vg.Point{X: x + 3, Y: y}, 3, communityColour(n+1))
		}
		y -= lineHeight / 2
		line(bold(bodyText()), 0, say("Likeliest new links"))
		for _, link := range g.Predicted[:min(len(g.Predicted), listedNewLinks)] {
			name := func(node int32) string { return fit(tickText(), g.Nodes[node].Name(), width/2-16) }
			line(tickText(), 0, fmt.Sprintf("%s – %s: %.3f", name(link.Source), name(link.Target), link.Probability))
		}
	}}
}
