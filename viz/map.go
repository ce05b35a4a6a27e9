package viz

import (
	"cmp"
	"math"

	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"

	"github.com/bdl-studio/studio/models/view"
)

const (
	ellipseSDs           = 2
	mapHeight  vg.Length = 210
)

// mapFigure draws every row faintly and, over them, where the content put one row
// and where the task moved it.
func mapFigure(m *view.Map, say Say) figure {
	spots := []view.Spot{m.Content, m.Posterior}
	traces := []view.Trace{
		{Label: say("from content"), Style: view.Guide, Shape: view.MarkedLine, Hollow: true},
		{Label: say("after the task's evidence"), Style: view.Lead, Shape: view.MarkedLine},
	}
	keys := layOutLegend(traces, columnWidth)
	f := figure{Heading: m.Heading, width: columnWidth, height: keys.height + mapHeight}
	f.Title += ": " + cmp.Or(m.Focus.Title, m.Focus.ID, say("a new item"))
	f.Remark(say("Ellipses reach two standard deviations."))

	var xs, ys []float64
	for _, p := range m.Points {
		xs, ys = append(xs, float64(p.X)), append(ys, float64(p.Y))
	}
	for i, spot := range spots {
		traces[i].Marks = ellipse(spot)
		for _, mark := range traces[i].Marks {
			xs, ys = append(xs, mark.X), append(ys, mark.Y)
		}
	}
	f.body = func(body draw.Canvas) {
		keys.draw(body)
		scatterPlot(m.XLabel, m.YLabel, xs, ys, func(area draw.Canvas, at projection) {
			for _, point := range m.Points {
				drawDot(area, at(float64(point.X), float64(point.Y)), 0.9, barColour)
			}
			centres := []vg.Point{at(float64(m.Content.X), float64(m.Content.Y)), at(float64(m.Posterior.X), float64(m.Posterior.Y))}
			area.StrokeLines(draw.LineStyle{Color: inkColour, Width: 0.6}, centres)
			for i, trace := range traces {
				drawLine(area, trace, at)
				drawMarker(area, centres[i], trace.Style, trace.Hollow)
			}
		}).Draw(draw.Crop(body, 0, 0, 0, -keys.height))
	}
	return f
}

// ellipse maps a circle through the Cholesky factor of a spot's covariance.
func ellipse(s view.Spot) []view.Mark {
	a, b := math.Sqrt(float64(s.XX)), 0.0
	if a > 0 {
		b = float64(s.XY) / a
	}
	d := math.Sqrt(max(float64(s.YY)-b*b, 0))
	marks := make([]view.Mark, 65)
	for i := range marks {
		sin, cos := math.Sincos(2 * math.Pi * float64(i) / float64(len(marks)-1))
		marks[i] = view.Mark{X: float64(s.X) + ellipseSDs*a*cos, Y: float64(s.Y) + ellipseSDs*(b*cos+d*sin)}
	}
	return marks
}
