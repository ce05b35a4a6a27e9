package viz

import (
	"cmp"
	"image/color"
	"math"

	"gonum.org/v1/plot/palette"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"

	"github.com/bdl-studio/studio/models/view"
)

const (
	imagesAcross           = 12
	imageGap     vg.Length = 2
	// imageSide is the least number of pixels across a picture in a file, so that viewers do not blur it.
	imageSide = 96
)

// imageGrid lays a view's pictures out in lines of equal cells.
type imageGrid struct {
	*view.Images
	across        int
	width, height vg.Length // of a cell, with its gap
}

func newImageGrid(v *view.Images, across int, width vg.Length) imageGrid {
	g := imageGrid{Images: v, across: across, width: (width + imageGap) / vg.Length(across)}
	g.height = (g.width-imageGap)*vg.Length(min(float64(v.Height)/float64(v.Width), 2)) + imageGap
	return g
}

func (g imageGrid) heightOf(group view.ImageGroup) vg.Length {
	return g.height * vg.Length((len(group.Values)/g.Size()+g.across-1)/g.across)
}

func (g imageGrid) draw(c draw.Canvas, down vg.Length, group view.ImageGroup) {
	for i := range len(group.Values) / g.Size() {
		values, zero, scale := group.Values[i*g.Size():][:g.Size()], 0.0, 1.0
		if g.Signed {
			largest := 1e-12
			for _, value := range values {
				largest = max(largest, math.Abs(float64(value)))
			}
			zero, scale = 0.5, 0.5/largest
		}
		cell := box(c, g.width*vg.Length(i%g.across), down+g.height*vg.Length(i/g.across), g.width-imageGap, g.height-imageGap)
		c.DrawImage(cell.Rectangle, raster(g.Width, g.Height, imageSide, func(x, y int) color.NRGBA {
			level := func(channel int) uint8 {
				if g.Channels < 3 {
					channel = 0
				}
				return uint8(math.Round(255 * min(max(zero+scale*float64(values[(y*g.Width+x)*g.Channels+channel]), 0), 1)))
			}
			return color.NRGBA{R: level(0), G: level(1), B: level(2), A: 0xff}
		}))
	}
}

func imagesFigure(v *view.Images, say Say) figure {
	if len(v.Groups) == 0 {
		return emptyFigure(v.Heading, cmp.Or(v.Absent, say("There are no rows to draw.")))
	}
	grid, f := newImageGrid(v, imagesAcross, bodyWidth), figure{Heading: v.Heading, width: bodyWidth}
	var tops []vg.Length
	for _, group := range v.Groups {
		if group.Label != "" {
			f.height += lineHeight + imageGap
		}
		tops = append(tops, f.height)
		f.height += grid.heightOf(group)
	}
	f.body = func(body draw.Canvas) {
		for i, group := range v.Groups {
			label(body, bodyText(), body.Min.X, body.Max.Y-tops[i]+lineHeight/2, bodyWidth, group.Label)
			grid.draw(body, tops[i], group)
		}
	}
	return f
}

// latentFigure draws the rows, as their classes if they have any, beside the sheet of decoded pictures.
func latentFigure(v *view.Latent, say Say) figure {
	if len(v.Points) == 0 {
		return emptyFigure(v.Heading, say("There are no rows to draw."))
	}
	f := figure{Heading: v.Heading, width: columnWidth, height: columnWidth}
	if v.Sheet.Groups != nil {
		f.width = bodyWidth
		f.Remark(say("The pictures are decoded from a grid that spans the points."))
	}
	var xs, ys []float64
	for _, p := range v.Points {
		xs, ys = append(xs, float64(p.X)), append(ys, float64(p.Y))
	}
	f.body = func(body draw.Canvas) {
		scatterPlot(v.XLabel, v.YLabel, xs, ys, func(area draw.Canvas, place projection) {
			shades := map[string]int{}
			for i, point := range v.Points {
				if _, seen := shades[point.Class]; !seen {
					shades[point.Class] = len(shades)
				}
				shade, at := palette.HSVA{H: math.Mod(0.6+0.382*float64(shades[point.Class]), 1), S: 0.85, V: 0.65, A: 1}, place(xs[i], ys[i])
				if letters := []rune(point.Class); len(letters) > 0 {
					label(area, sans(5, shade), at.X-1.5, at.Y, columnWidth, string(letters[:min(len(letters), 2)]))
				} else {
					drawDot(area, at, 0.9, shade)
				}
			}
		}).Draw(box(body, 0, 0, columnWidth, columnWidth))
		for _, group := range v.Sheet.Groups {
			side := int(math.Sqrt(float64(len(group.Values) / v.Sheet.Size())))
			width := columnWidth * vg.Length(min(float64(v.Sheet.Width)/float64(v.Sheet.Height), 1))
			newImageGrid(&v.Sheet, side, width).draw(box(body, bodyWidth-width, 0, width, columnWidth), 0, group)
		}
	}
	return f
}
