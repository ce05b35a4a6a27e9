package viz

import (
	"cmp"
	"slices"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/plotter"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"

	"github.com/bdl-studio/studio/models/view"
)

const (
	legendHeight    vg.Length = 16
	mainPanelHeight vg.Length = 185
	partHeight      vg.Length = 100
	partGap         vg.Length = 12
	// axisWidth is the room kept for a small panel's tick labels, so that the
	// panels line up whatever their numbers.
	axisWidth vg.Length = 36
)

// curveFigure draws the leading series and baselines together, and each part in
// a small panel below, on a scale of its own.
func curveFigure(c *view.Curve, say Say) figure {
	if len(c.Series) == 0 || len(c.Epochs) == 0 {
		return emptyFigure(c.Heading, cmp.Or(c.Note, say("There are no points yet.")))
	}
	var leading, parts []view.Series
	var keys []view.Trace
	for _, s := range c.Series {
		if s.Style == view.Part {
			parts = append(parts, s)
		} else {
			leading, keys = append(leading, s), append(keys, view.Trace{Label: s.Label, Style: s.Style, Shape: view.Line})
		}
	}
	legend, columns := layOutLegend(keys, bodyWidth), 3
	if len(parts) == 2 || len(parts) == 4 {
		columns = 2
	}
	partRows := (len(parts) + columns - 1) / columns
	partWidth := (bodyWidth - partGap*vg.Length(columns-1)) / vg.Length(columns)

	f := figure{Heading: c.Heading, width: bodyWidth, height: legend.height + mainPanelHeight + vg.Length(partRows)*(partHeight+partGap)}
	if len(parts) > 0 {
		f.Remark(say("Each small panel has its own scale."))
	}
	if slices.ContainsFunc(c.Series, func(s view.Series) bool {
		return slices.ContainsFunc(s.Values, func(n view.Number) bool { return !n.Finite() })
	}) {
		f.Remark(say("A gap is a value that is not finite."))
	}
	f.body = func(body draw.Canvas) {
		legend.draw(body)
		linePlot(c.Epochs, leading, say("epoch"), say.better(c.YLabel, c.Better), 7).Draw(box(body, 0, legend.height, bodyWidth, mainPanelHeight))
		for i, part := range parts {
			down := legend.height + mainPanelHeight + partGap + vg.Length(i/columns)*(partHeight+partGap)
			drawPart(box(body, vg.Length(i%columns)*(partWidth+partGap), down, partWidth, partHeight), c.Epochs, part, say("epoch"))
		}
	}
	return f
}

func drawPart(c draw.Canvas, epochs []int, part view.Series, xLabel string) {
	label(c, bodyText(), c.Min.X, c.Max.Y-4, c.Size().X, part.Label)
	p := linePlot(epochs, []view.Series{part}, xLabel, "", 5)
	p.X.Label.TextStyle.Font, p.X.Label.TextStyle.Color, p.X.Label.Padding = tickText().Font, tickText().Color, 1
	c = draw.Crop(c, 0, 0, 0, -lineHeight-2)
	c.Min.X += max(0, axisWidth-(p.DataCanvas(c).Min.X-c.Min.X))
	spaceNumbers(&p.X, c.Size().X-axisWidth/2)
	p.Draw(c)
}

func linePlot(epochs []int, series []view.Series, xLabel, yLabel string, mostTicks int) *plot.Plot {
	p := newPlot(xLabel, yLabel)
	p.X.Tick.Marker, p.Y.Tick.Marker = roundTicks{mostTicks, true}, roundTicks{most: mostTicks}
	p.Add(horizontalGrid())
	var values span
	for _, s := range slices.Backward(series) { // the first is drawn last, on top
		style := lineStyle(s.Style)
		for _, run := range finiteRuns(epochs, s.Values) {
			if len(run) == 1 {
				p.Add(&plotter.Scatter{XYs: run, GlyphStyle: draw.GlyphStyle{Color: style.Color, Radius: 1.8, Shape: draw.CircleGlyph{}}})
			} else {
				p.Add(&plotter.Line{XYs: run, LineStyle: style})
			}
		}
		for _, value := range s.Values {
			values.include(float64(value))
		}
	}
	p.X.Min, p.X.Max = float64(epochs[0]), float64(max(epochs[len(epochs)-1], epochs[0]+1))
	p.Y.Min, p.Y.Max = values.padded(0.06)
	return p
}

// finiteRuns cuts a series at each value that is not finite.
func finiteRuns(epochs []int, values []view.Number) (runs []plotter.XYs) {
	for i, value := range values {
		if !value.Finite() {
			continue
		}
		if i == 0 || !values[i-1].Finite() {
			runs = append(runs, nil)
		}
		runs[len(runs)-1] = append(runs[len(runs)-1], plotter.XY{X: float64(epochs[i]), Y: float64(value)})
	}
	return runs
}
