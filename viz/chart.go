package viz

import (
	"cmp"
	"image/color"
	"math"
	"slices"
	"strconv"
	"strings"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"

	"github.com/bdl-studio/studio/models/view"
)

const (
	chartHeight vg.Length = 160
	keySample   vg.Length = 18 // the width of a trace's sample in a legend
	keyGap      vg.Length = 4
	keySpacing  vg.Length = 8
	columnAxis            = columnWidth - axisWidth // about the length of a column's horizontal axis
	bandAlpha             = 0x2e
)

// chartFigure fits one column of a two-column paper.
func chartFigure(c *view.Chart, say Say) figure {
	if len(c.Traces) == 0 {
		return emptyFigure(c.Heading, say("There is nothing to draw.")+" "+c.Note)
	}
	var ticks []plot.Tick
	for _, tick := range c.X.Ticks {
		ticks = append(ticks, plot.Tick{Value: tick.At, Label: tick.Label})
	}
	keys, names := layOutLegend(legendOf(c), columnWidth), layOutNames(ticks, columnAxis)
	f := figure{Heading: c.Heading, width: columnWidth, height: keys.height + chartHeight + names.height}
	f.body = func(body draw.Canvas) {
		keys.draw(body)
		var xs, ys []float64
		for _, trace := range c.Traces {
			for _, m := range trace.Marks {
				xs, ys = append(xs, m.X), append(ys, m.Y, float64(m.Low), float64(m.High))
			}
		}
		p := newPlot(axisLabel(say, c.X, columnAxis), axisLabel(say, c.Y, chartHeight-lineHeight))
		setAxis(&p.X, c.X, xs)
		setAxis(&p.Y, c.Y, ys)
		if c.X.Ticks != nil {
			names.set(&p.X)
		} else {
			spaceNumbers(&p.X, columnAxis)
		}
		p.Add(horizontalGrid(), projected(func(area draw.Canvas, at projection) {
			for _, layer := range []func(draw.Canvas, view.Trace, projection){drawRanges, drawLine, drawMarkers} {
				for _, trace := range slices.Backward(c.Traces) { // the first is drawn last, on top
					aside := dodge(c, keys.traces, trace)
					layer(area, trace, func(x, y float64) vg.Point { return at(x+aside, y) })
				}
			}
		}))
		p.Draw(draw.Crop(body, 0, 0, 0, -keys.height))
	}
	return f
}

// axisLabel says which way is better, if there is room.
func axisLabel(say Say, a view.Axis, room vg.Length) string {
	if long := say.better(a.Label, a.Better); a.Better != "" && textWidth(bodyText(), long) <= room {
		return long
	}
	return fit(bodyText(), a.Label, room)
}

// dodge returns how far a trace stands aside, so that traces which share
// categories do not hide each other.
func dodge(c *view.Chart, keys []view.Trace, t view.Trace) float64 {
	at := slices.IndexFunc(keys, func(key view.Trace) bool { return key.Label == t.Label })
	if c.X.Log || c.X.Ticks == nil || at < 0 {
		return 0
	}
	return 0.5 * (float64(at) - float64(len(keys)-1)/2) / float64(max(len(keys), 5))
}

func setAxis(axis *plot.Axis, a view.Axis, values []float64) {
	var reach span
	for _, tick := range a.Ticks {
		values = append(values, tick.At)
	}
	for _, value := range values {
		if a.Log {
			value = math.Log10(value)
		}
		reach.include(value)
	}
	axis.Min, axis.Max = reach.padded(0.05)
	axis.Tick.Marker = roundTicks{most: 7, whole: a.Whole}
	switch {
	case a.Log:
		axis.Min, axis.Max = math.Pow(10, axis.Min), math.Pow(10, axis.Max)
		axis.Scale, axis.Tick.Marker = plot.LogScale{}, plot.TickerFunc(decadeTicks)
	case a.Ticks != nil:
		axis.Min, axis.Max = math.Round(reach.low)-0.5, math.Round(reach.high)+0.5
	case a.Whole:
		axis.Min, axis.Max = reach.low, max(reach.high, reach.low+1)
	}
}

// decadeTicks marks powers of ten, and their triples if there are few.
func decadeTicks(low, high float64) (ticks []plot.Tick) {
	first, last := int(math.Floor(math.Log10(low))), int(math.Ceil(math.Log10(high)))
	multiples := []string{"1"}
	if high < 500*low {
		multiples = append(multiples, "3")
	}
	for power := first; power <= last; power += 1 + (last-first)/7 {
		for _, multiple := range multiples {
			if value, _ := strconv.ParseFloat(multiple+"e"+strconv.Itoa(power), 64); low <= value && value <= high {
				ticks = append(ticks, plot.Tick{Value: value, Label: strconv.FormatFloat(value, 'g', -1, 64)})
			}
		}
	}
	return ticks
}

func drawRanges(c draw.Canvas, t view.Trace, at projection) {
	shade := lineStyle(t.Style).Color
	var upper, lower []vg.Point
	for _, m := range t.Marks {
		low, high := at(m.X, m.Y), at(m.X, m.Y)
		if m.Low.Finite() && m.High.Finite() {
			low, high = at(m.X, float64(m.Low)), at(m.X, float64(m.High))
		}
		if upper, lower = append(upper, high), append(lower, low); t.Shape != view.Line && low != high {
			c.StrokeLines(draw.LineStyle{Color: shade, Width: 0.8}, []vg.Point{low, high})
		}
	}
	if t.Shape == view.Line && !slices.Equal(upper, lower) {
		pale := color.NRGBAModel.Convert(shade).(color.NRGBA)
		pale.A = bandAlpha
		slices.Reverse(lower)
		c.FillPolygon(pale, append(upper, lower...))
	}
}

func drawLine(c draw.Canvas, t view.Trace, at projection) {
	if t.Shape == view.Points {
		return
	}
	points, style := make([]vg.Point, len(t.Marks)), lineStyle(t.Style)
	for i, m := range t.Marks {
		points[i] = at(m.X, m.Y)
	}
	style.Width = min(style.Width, 1.2)
	c.StrokeLines(style, points)
}

func drawMarkers(c draw.Canvas, t view.Trace, at projection) {
	if t.Shape == view.Line && len(t.Marks) > 1 {
		return
	}
	for _, m := range t.Marks {
		drawMarker(c, at(m.X, m.Y), t.Style, t.Hollow)
	}
}

// drawMarker gives each style a shape, so that points too can be told apart in grey.
func drawMarker(c draw.Canvas, at vg.Point, style view.Style, hollow bool) {
	corners, turn, radius := 20, 0.0, 2.4
	switch style {
	case "zv", view.Second:
		corners, turn, radius = 4, math.Pi/4, 3
	case "hv":
		corners, radius = 3, 3.3
	case view.Frozen:
		corners, radius = 4, 3.1
	case view.Baseline:
		corners, turn, radius = 3, math.Pi, 3
	}
	shade := lineStyle(style).Color
	inside := shade
	if hollow {
		inside, radius = color.White, 0.8*radius
	}
	var outline vg.Path
	for k := range corners {
		sin, cos := math.Sincos(turn + 2*math.Pi*float64(k)/float64(corners))
		if corner := at.Add(vg.Point{X: vg.Length(radius * sin), Y: vg.Length(radius * cos)}); k == 0 {
			outline.Move(corner)
		} else {
			outline.Line(corner)
		}
	}
	outline.Close()
	c.SetColor(inside)
	c.Fill(outline)
	if hollow {
		c.SetLineStyle(draw.LineStyle{Color: shade, Width: 0.7})
		c.Stroke(outline)
	}
}

// legendOf lists each label once, but for those that the x axis or the title gives already.
func legendOf(c *view.Chart) (traces []view.Trace) {
	for _, t := range c.Traces {
		if !(len(c.Traces) == 1 && strings.HasPrefix(c.Title, t.Label)) && !slices.ContainsFunc(traces, func(u view.Trace) bool { return u.Label == t.Label }) &&
			!slices.ContainsFunc(c.X.Ticks, func(tick view.Tick) bool { return tick.Label == t.Label }) {
			traces = append(traces, t)
		}
	}
	return traces
}

// legend is keys in rows above a plot, where they hide nothing.
type legend struct {
	traces        []view.Trace
	places        []vg.Point // right of and down from the top left corner
	width, height vg.Length
}

func sampleWidth(t view.Trace) vg.Length {
	if t.Shape == view.Points {
		return keySample / 3
	}
	return keySample
}

func layOutLegend(traces []view.Trace, width vg.Length) legend {
	l := legend{traces: traces, width: width}
	var at vg.Point
	for _, t := range traces {
		own := sampleWidth(t) + keyGap + textWidth(tickText(), t.Label)
		if at.X > 0 && at.X+own > width {
			at = vg.Point{Y: at.Y + lineHeight}
		}
		l.places, l.height = append(l.places, at), at.Y+legendHeight
		at.X += own + keySpacing
	}
	l.height = cmp.Or(l.height, keyGap)
	return l
}

func (l legend) draw(c draw.Canvas) {
	style := tickText()
	style.Color = inkColour
	for i, t := range l.traces {
		x, y, sample := c.Min.X+l.places[i].X, c.Max.Y-4-l.places[i].Y, sampleWidth(t)
		at := func(along, _ float64) vg.Point { return vg.Point{X: x + vg.Length(along)*sample, Y: y} }
		t.Marks = []view.Mark{{X: 0}, {X: 1}}
		if drawLine(c, t, at); t.Shape != view.Line {
			drawMarker(c, at(0.5, 0), t.Style, t.Hollow)
		}
		label(c, style, x+sample+keyGap, y, l.width-sample-keyGap, t.Label)
	}
}
