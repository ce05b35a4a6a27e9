package viz

import (
	"image/color"
	"math"

	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"

	"github.com/bdl-studio/studio/models/view"
)

// classColours repeat if there are more classes. The page has the same.
var classColours = []color.NRGBA{rgb(0x3b7dd8), rgb(0xe07b1a), rgb(0x1a9e77), rgb(0xc8467c), rgb(0x8a63c9), rgb(0x9c8a12), rgb(0x2aa7b8), rgb(0x8c6d5a)}

var noiseColour, doubtColour = rgb(0xf7e3c8), rgb(0xb4cdf0)

func classColour(class int) color.NRGBA { return classColours[class%len(classColours)] }

// swatch is a key in a plane's legend.
type swatch struct {
	name  string
	shade color.Color
}

// planeFigure draws the legend, the axes, what lies under the dots, and the dots.
func planeFigure(v *view.Plane, say Say, swatches []swatch, shade func(view.Dot) color.Color, under func(draw.Canvas, projection)) figure {
	if v.XLabel == "" {
		return emptyFigure(v.Heading, say("There is nothing to draw.")+" "+v.Note)
	}
	var names []view.Trace
	for _, s := range swatches {
		names = append(names, view.Trace{Label: s.name, Shape: view.Points})
	}
	keys := layOutLegend(names, columnWidth)
	return figure{Heading: v.Heading, width: columnWidth, height: keys.height + chartHeight, body: func(body draw.Canvas) {
		for i, s := range swatches {
			at := vg.Point{X: body.Min.X + keys.places[i].X + 3, Y: body.Max.Y - 4 - keys.places[i].Y}
			body.DrawGlyphNoClip(draw.GlyphStyle{Color: s.shade, Radius: 3, Shape: draw.BoxGlyph{}}, at)
			label(body, tickText(), at.X+3+keyGap, at.Y, columnWidth-keySample, s.name)
		}
		p := newPlot(fit(bodyText(), v.XLabel, columnAxis), fit(bodyText(), v.YLabel, chartHeight-lineHeight))
		p.X.Min, p.X.Max, p.Y.Min, p.Y.Max = v.Left, v.Right, v.Bottom, v.Top
		spaceNumbers(&p.X, columnAxis)
		p.Add(projected(func(area draw.Canvas, at projection) {
			under(area, at)
			for _, dot := range v.Dots {
				drawDot(area, at(dot.X, dot.Y), 0.9, shade(dot))
				if dot.Added {
					area.DrawGlyph(draw.GlyphStyle{Color: inkColour, Radius: 2.4, Shape: draw.RingGlyph{}}, at(dot.X, dot.Y))
				}
			}
		}))
		p.Draw(draw.Crop(body, 0, 0, 0, -keys.height))
	}}
}

func fitFigure(v *view.Fit, say Say) figure {
	keys := []swatch{{say("mean"), inkColour}, {say("doubt in the weights"), doubtColour}, {say("with noise"), noiseColour}}
	networks := 0
	if v.Places != nil && v.Places[0].Networks != nil {
		networks, keys = len(v.Places[0].Networks), append(keys, swatch{say("sampled networks"), classColour(0)})
	}
	return planeFigure(&v.Plane, say, keys, func(view.Dot) color.Color { return mutedColour }, func(area draw.Canvas, at projection) {
		line := func(y func(view.Predicted) view.Number) (points []vg.Point) {
			for _, p := range v.Places {
				points = append(points, at(p.X, float64(y(p))))
			}
			return points
		}
		band := func(shade color.Color, sd func(view.Predicted) float64) {
			outline := make([]vg.Point, 2*len(v.Places))
			for i, p := range v.Places {
				reach := view.FitReach * sd(p)
				outline[i], outline[len(outline)-1-i] = at(p.X, float64(p.Mean)+reach), at(p.X, float64(p.Mean)-reach)
			}
			area.FillPolygon(shade, area.ClipPolygonY(outline))
		}
		band(noiseColour, func(p view.Predicted) float64 { return math.Hypot(float64(p.Weights), float64(p.Noise)) })
		band(doubtColour, func(p view.Predicted) float64 { return float64(p.Weights) })
		for n := range networks {
			area.StrokeLines(draw.LineStyle{Color: classColour(0), Width: 0.25}, area.ClipLinesY(line(func(p view.Predicted) view.Number { return p.Networks[n] }))...)
		}
		area.StrokeLines(draw.LineStyle{Color: inkColour, Width: 1.1}, area.ClipLinesY(line(func(p view.Predicted) view.Number { return p.Mean }))...)
	})
}

func surfaceFigure(v *view.Surface, say Say) figure {
	var keys []swatch
	for class, name := range v.Classes[:min(len(v.Classes), len(classColours))] {
		keys = append(keys, swatch{name, classColour(class)})
	}
	plane := v.Plane
	if len(keys) < len(v.Classes) {
		plane.Remark(say.f("Colours repeat after %d classes.", len(keys)))
	}
	return planeFigure(&plane, say, keys, func(dot view.Dot) color.Color { return classColour(dot.Class) }, func(area draw.Canvas, at projection) {
		even := 1 / float32(len(v.Classes))
		area.DrawImage(vg.Rectangle{Min: at(v.Left, v.Bottom), Max: at(v.Right, v.Top)}, raster(v.Side, v.Side, 4*v.Side, func(x, y int) color.NRGBA {
			shade, strength := classColour(v.Likeliest[y*v.Side+x]), 0.4*max(v.Chances[y*v.Side+x]-even, 0)/(1-even)
			pale := func(level uint8) uint8 { return 255 - uint8(strength*float32(255-level)) }
			return color.NRGBA{R: pale(shade.R), G: pale(shade.G), B: pale(shade.B), A: 0xff}
		}))
	})
}
