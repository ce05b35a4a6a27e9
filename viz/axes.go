package viz

import (
	"image/color"
	"math"
	"strconv"
	"strings"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/plotter"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"

	"github.com/bdl-studio/studio/models/view"
)

// newPlot returns empty axes in the house style.
func newPlot(xLabel, yLabel string) *plot.Plot {
	p := plot.New()
	p.BackgroundColor = nil
	p.X.Label.Text, p.Y.Label.Text = xLabel, yLabel
	for _, axis := range []*plot.Axis{&p.X, &p.Y} {
		axis.LineStyle, axis.Tick.LineStyle = ruleStyle(), ruleStyle()
		axis.Padding, axis.Tick.Length, axis.Label.Padding = 0, 3, 4
		axis.Label.TextStyle.Font, axis.Label.TextStyle.Color = bodyText().Font, bodyText().Color
		axis.Tick.Label.Font, axis.Tick.Label.Color = tickText().Font, tickText().Color
		axis.Label.TextStyle.Handler, axis.Tick.Label.Handler = bodyText().Handler, tickText().Handler
		axis.Tick.Marker = roundTicks{most: 7}
	}
	return p
}

func gridStyle() draw.LineStyle { return draw.LineStyle{Color: gridColour, Width: 0.5} }

func horizontalGrid() *plotter.Grid { return &plotter.Grid{Horizontal: gridStyle()} }
func verticalGrid() *plotter.Grid   { return &plotter.Grid{Vertical: gridStyle()} }

// plotFunc draws straight onto a plot's data area.
type plotFunc func(draw.Canvas, *plot.Plot)

func (f plotFunc) Plot(c draw.Canvas, p *plot.Plot) { f(c, p) }

// projection takes a plot's values to a place on the page.
type projection func(x, y float64) vg.Point

// projected draws onto a plot's data area by its values.
func projected(paint func(area draw.Canvas, at projection)) plotFunc {
	return func(area draw.Canvas, p *plot.Plot) {
		toX, toY := p.Transforms(&area)
		paint(area, func(x, y float64) vg.Point { return vg.Point{X: toX(x), Y: toY(y)} })
	}
}

// scatterPlot returns axes of a column's width that span some points.
func scatterPlot(xLabel, yLabel string, xs, ys []float64, paint func(area draw.Canvas, at projection)) *plot.Plot {
	p := newPlot(xLabel, yLabel)
	setAxis(&p.X, view.Axis{}, xs)
	setAxis(&p.Y, view.Axis{}, ys)
	spaceNumbers(&p.X, columnAxis)
	p.Add(projected(paint))
	return p
}

func drawDot(c draw.Canvas, at vg.Point, radius vg.Length, shade color.Color) {
	c.DrawGlyph(draw.GlyphStyle{Color: shade, Radius: radius, Shape: draw.CircleGlyph{}}, at)
}

// span gathers the range of the finite values that it is shown.
type span struct {
	low, high float64
	filled    bool
}

func finite(value float64) bool { return math.Abs(value) <= math.MaxFloat64 }

func (s *span) include(value float64) {
	if !finite(value) {
		return
	}
	if !s.filled {
		*s = span{value, value, true}
	}
	s.low, s.high = min(s.low, value), max(s.high, value)
}

// padded widens the span by a share of its length at each end. A span of one
// value is widened in proportion to that value, so the result is never empty.
func (s span) padded(share float64) (low, high float64) {
	size := max(math.Abs(s.low), math.Abs(s.high))
	switch {
	case size == 0:
		return -share, 1
	case s.high-s.low < 1e-9*size:
		return s.low - size/10, s.high + size/10
	}
	pad := share * (s.high - s.low)
	return s.low - pad, s.high + pad
}

// roundTicks marks multiples of 1, 2 or 5 times a power of ten. Its labels are
// short enough for small panels, where gonum's own would be "-1.25e+06".
type roundTicks struct {
	most  int // intervals
	whole bool
}

func (t roundTicks) Ticks(low, high float64) (ticks []plot.Tick) {
	rough := (high - low) / float64(t.most)
	if t.whole {
		rough = max(rough, 1)
	}
	if !(rough > 0 && finite(rough)) {
		return nil
	}
	power := math.Pow(10, math.Floor(math.Log10(rough)))
	step := 10 * power
	for _, multiple := range []float64{5, 2, 1} {
		if multiple*power >= rough {
			step = multiple * power
		}
	}
	for i := range t.most + 1 {
		value := (math.Ceil(low/step) + float64(i)) * step
		if value > high+step*1e-9 {
			break
		}
		ticks = append(ticks, plot.Tick{Value: min(max(value, low), high), Label: tickLabel(value, step, max(-low, high))})
	}
	return ticks
}

// tickLabel writes a multiple of step, in a unit chosen by the axis's largest size.
func tickLabel(value, step, size float64) string {
	unit, suffix := 1.0, ""
	switch {
	case value == 0:
		return "0"
	case size >= 1e9 || size < 1e-4:
		exponent := int(math.Floor(math.Log10(size)))
		unit, suffix = math.Pow10(exponent), "e"+strconv.Itoa(exponent)
	case size >= 1e6:
		unit, suffix = 1e6, "M"
	case size >= 1e4:
		unit, suffix = 1e3, "k"
	}
	decimals := max(0, -int(math.Floor(math.Log10(step/unit)+1e-9)))
	return strings.Replace(strconv.FormatFloat(value/unit, 'f', decimals, 64), "-", "−", 1) + suffix
}
