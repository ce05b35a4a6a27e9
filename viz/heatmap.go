package viz

import (
	"cmp"
	"image"
	"image/color"
	"math"

	xdraw "golang.org/x/image/draw"
	"gonum.org/v1/plot"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"

	"github.com/bdl-studio/studio/models/view"
)

const (
	heatmapHeight vg.Length = 290
	scaleWidth    vg.Length = 62 // of the colour bar with its labels
	barWidth      vg.Length = 9
	rowNameWidth  vg.Length = 110
	// rasterSide is about how many pixels a heatmap has each way. Viewers blur
	// an image that they must enlarge.
	rasterSide = 1200
	namedCells = 24 // the most rows or columns that are named
)

// Colours at even steps along viridis, and along blue to white to red.
var (
	sequentialStops = []uint32{0x440154, 0x472d7b, 0x3b528b, 0x2c728e, 0x21918c, 0x28ae80, 0x5ec962, 0xaddc30, 0xfde725}
	divergingStops  = []uint32{0x2166ac, 0x67a9cf, 0xd1e5f0, 0xf7f7f7, 0xfddbc7, 0xef8a62, 0xb2182b}
)

// colourScale maps the values from low to high onto its stops.
type colourScale struct {
	stops     []uint32
	low, high float64
}

func newColourScale(values span, signed bool) colourScale {
	if signed {
		reach := cmp.Or(max(-values.low, values.high), 1)
		return colourScale{divergingStops, -reach, reach}
	}
	low, high := values.padded(0)
	return colourScale{sequentialStops, low, high}
}

func (s colourScale) at(value float64) color.NRGBA {
	if math.IsNaN(value) {
		return ruleColour
	}
	position := min(max((value-s.low)/(s.high-s.low), 0), 1) * float64(len(s.stops)-1)
	below := min(int(position), len(s.stops)-2)
	a, b, share := rgb(s.stops[below]), rgb(s.stops[below+1]), position-float64(below)
	mix := func(a, b uint8) uint8 { return uint8(math.Round(float64(a)*(1-share) + float64(b)*share)) }
	return color.NRGBA{R: mix(a.R, b.R), G: mix(a.G, b.G), B: mix(a.B, b.B), A: 0xff}
}

func heatmapFigure(whole *view.Matrix, say Say) figure {
	if len(whole.Values) == 0 {
		return emptyFigure(whole.Heading, say("There are no rows to draw."))
	}
	m := whole.Thin(len(whole.IDs)).(*view.Matrix)
	var values span
	for _, value := range m.Values {
		values.include(float64(value))
	}
	scale := newColourScale(values, m.Signed)

	names := layOutNames(columnTicks(m), bodyWidth-scaleWidth-rowNameWidth-2*lineHeight)
	f := figure{Heading: m.Heading, width: bodyWidth, height: heatmapHeight + names.height}
	if values.low == values.high {
		f.Remark(say.f("Every value is %.4g.", values.low))
	}
	f.body = func(body draw.Canvas) {
		rows, columns := len(m.IDs), len(m.Columns)
		p := newPlot(m.ColumnLabel, sortedRows(m, say))
		p.X.Min, p.X.Max, p.Y.Min, p.Y.Max = 0, float64(columns), 0, float64(rows)
		p.Y.Tick.Marker = rowTicks(m)
		names.set(&p.X)
		p.Add(plotFunc(func(c draw.Canvas, _ *plot.Plot) {
			c.DrawImage(c.Rectangle, raster(columns, rows, rasterSide, func(x, y int) color.NRGBA {
				return scale.at(float64(m.Values[y*columns+x]))
			}))
			c.Min.X, c.Max.X = body.Max.X-scaleWidth+barWidth, body.Max.X
			drawColourBar(c, scale, m.ValueLabel)
		}))
		p.Draw(draw.Crop(body, 0, -scaleWidth, 0, 0))
	}
	return f
}

func sortedRows(m *view.Matrix, say Say) string {
	if m.Ordered {
		return m.RowLabel
	}
	return say.f("%d %s, sorted by mean", len(m.IDs), m.RowLabel)
}

// raster paints a grid of sharp-edged cells, with row 0 at the top.
func raster(columns, rows, side int, shade func(x, y int) color.NRGBA) image.Image {
	cells := image.NewRGBA(image.Rect(0, 0, columns, rows))
	for y := range rows {
		for x := range columns {
			cells.Set(x, y, shade(x, y))
		}
	}
	across := min(side, 4*side*side/rows) // a tall image is narrower, so that its size stays bounded
	enlarged := image.NewRGBA(image.Rect(0, 0, columns*max(1, across/columns), rows*max(1, side/rows)))
	xdraw.NearestNeighbor.Scale(enlarged, enlarged.Rect, cells, cells.Rect, xdraw.Src, nil)
	return enlarged
}

// columnTicks names every column or, of many, the first and those at round places.
func columnTicks(m *view.Matrix) (ticks []plot.Tick) {
	step := 1
	if len(m.Columns) > namedCells {
		step = int(roundTicks{most: 8, whole: true}.Ticks(0, float64(len(m.Columns)))[1].Value)
	}
	for i, name := range m.Columns {
		if i == 0 || (i+1)%step == 0 {
			ticks = append(ticks, plot.Tick{Value: float64(i) + 0.5, Label: name})
		}
	}
	return ticks
}

// rowTicks names evenly spaced rows, the first and last included.
func rowTicks(m *view.Matrix) (ticks plot.ConstantTicks) {
	rows := len(m.IDs)
	named := min(rows, namedCells)
	for n := range named {
		i := n * (rows - 1) / max(named-1, 1)
		name := m.IDs[i]
		if m.Titles != nil {
			name = cmp.Or(m.Titles[i], name)
		}
		ticks = append(ticks, plot.Tick{Value: float64(rows-i) - 0.5, Label: fit(tickText(), name, rowNameWidth) + " "})
	}
	return ticks
}

func drawColourBar(c draw.Canvas, scale colourScale, name string) {
	const shades = 128
	bar := box(c, 0, 0, barWidth, c.Size().Y)
	c.DrawImage(bar.Rectangle, raster(1, shades, shades, func(_, y int) color.NRGBA {
		return scale.at(scale.high - (scale.high-scale.low)*(float64(y)+0.5)/shades)
	}))
	var widest vg.Length
	for _, tick := range (roundTicks{most: 7}).Ticks(scale.low, scale.high) {
		y := c.Y((tick.Value - scale.low) / (scale.high - scale.low))
		c.StrokeLine2(ruleStyle(), bar.Max.X, y, bar.Max.X+2.5, y)
		widest = max(widest, label(c, tickText(), bar.Max.X+4, y, scaleWidth, tick.Label))
	}
	upright := bodyText()
	upright.Rotation, upright.XAlign = math.Pi/2, draw.XCenter
	c.FillText(upright, vg.Point{X: bar.Max.X + widest + lineHeight + 7, Y: c.Center().Y}, fit(upright, name, c.Size().Y))
}
