package viz

import (
	"math"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"

	"github.com/bdl-studio/studio/models/view"
)

// steeringFigure sets the spaces side by side, with the episode's path and its first plan.
func steeringFigure(v *view.Steering, say Say) figure {
	if len(v.Latent.Points) == 0 {
		return emptyFigure(v.Heading, v.Absent)
	}
	f, spaces := figure{Heading: v.Heading, width: bodyWidth, height: columnWidth + lineHeight}, []view.Space{v.Truth, v.Latent}
	if len(v.Truth.Points) == 0 {
		f.width, spaces = columnWidth, spaces[1:]
	}
	if v.Outcome != "" {
		f.Note = v.Outcome + " " + say("The solid line is the path, the dashed line the first plan, and the ring the goal.")
	}
	f.body = func(body draw.Canvas) {
		for i, space := range spaces {
			left := vg.Length(i) * (bodyWidth - columnWidth)
			label(body, bodyText(), body.Min.X+left, body.Max.Y-lineHeight/2, columnWidth, space.Title)
			spacePlot(space, v.Shades).Draw(box(body, left, lineHeight, columnWidth, columnWidth))
		}
	}
	return f
}

func spacePlot(s view.Space, shades []int) *plot.Plot {
	var xs, ys []float64
	for _, point := range s.Points {
		xs, ys = append(xs, float64(point.X)), append(ys, float64(point.Y))
	}
	return scatterPlot(s.XLabel, s.YLabel, xs, ys, func(area draw.Canvas, project projection) {
		at := func(place view.Position) vg.Point { return project(float64(place.X), float64(place.Y)) }
		for i, point := range s.Points {
			drawDot(area, at(point), 1.8, rgb(uint32(shades[i])))
		}
		for _, disc := range s.Discs {
			drawDot(area, at(disc.Position), project(float64(disc.Radius), 0).X-project(0, 0).X, mutedColour)
		}
		if len(s.Plans) == 0 {
			return
		}
		stroke := func(places []view.Position, style view.Style) {
			var lines [][]vg.Point
			for i, place := range places {
				if i == 0 || s.Period > 0 && math.Abs(float64(place.X-places[i-1].X)) > float64(s.Period/2) {
					lines = append(lines, nil)
				}
				lines[len(lines)-1] = append(lines[len(lines)-1], at(place))
			}
			area.StrokeLines(lineStyle(style), area.ClipLinesXY(lines...)...)
		}
		stroke(s.Path, view.Lead)
		stroke(s.Plans[0], view.Second)
		drawDot(area, at(s.Path[0]), 3, inkColour)
		area.DrawGlyph(draw.GlyphStyle{Color: inkColour, Radius: 6, Shape: draw.RingGlyph{}}, at(s.Goal))
	})
}
