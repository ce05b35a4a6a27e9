package viz

import (
	"cmp"
	"strconv"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"

	"github.com/bdl-studio/studio/models/view"
)

const (
	rankingRows           = 200
	placeHeight vg.Length = 14
	rankWidth   vg.Length = 12
	nameGap     vg.Length = 6
	longestName vg.Length = 240
	xAxisHeight vg.Length = 28
)

// rankingFigure draws each item's score as a dot, with a bar of ± one SD.
func rankingFigure(r *view.Ranking, say Say) figure {
	heading := view.Heading{Title: titleFor(r.Title, r.User, say), Note: r.Note}
	if len(r.Items) == 0 {
		return emptyFigure(heading, say("The user was trained on every item, so none is left to recommend."))
	}
	items := r.Items[:min(len(r.Items), rankingRows)]
	f := figure{Heading: heading, width: bodyWidth, height: placeHeight*vg.Length(len(items)) + xAxisHeight}
	if len(items) < len(r.Items) {
		f.Remark(say.f("These are the first %d of %d.", len(items), len(r.Items)))
	}
	if own, popular := hits(items), hits(r.Popular[:min(len(r.Popular), len(items))]); own+popular > 0 {
		f.Remark(say.f("A ring marks an item that the user likes in the validation data: this list has %d, and popularity's has %d.", own, popular))
	}
	var scores span
	var nameWidth vg.Length
	for _, item := range items {
		nameWidth = max(nameWidth, textWidth(bodyText(), fit(bodyText(), itemName(item, say), longestName)))
		for _, score := range []float32{item.Score, item.Score - item.SD, item.Score + item.SD} {
			scores.include(float64(score))
		}
	}
	f.body = func(body draw.Canvas) {
		p := newPlot(say.better(say("score ± SD"), "higher"), "")
		p.HideY()
		p.X.Tick.Marker = roundTicks{most: 6}
		p.X.Min, p.X.Max = scores.padded(0.06)
		p.Add(verticalGrid(), plotFunc(func(c draw.Canvas, p *plot.Plot) {
			toX, _ := p.Transforms(&c)
			for i, item := range items {
				y := c.Y(1 - (float64(i)+0.5)/float64(len(items)))
				labelBefore(body, noteText(), body.Min.X+rankWidth, y, rankWidth, strconv.Itoa(i+1))
				x := body.Min.X + rankWidth + nameGap
				x += label(body, bodyText(), x, y, longestName, itemName(item, say)) + nameGap
				c.StrokeLine2(gridStyle(), x, y, c.Max.X, y) // leads the eye from the name to its dot
				drawScore(c, toX, y, item)
			}
		}))
		p.Draw(draw.Crop(body, rankWidth+nameWidth+2*nameGap, 0, 0, 0))
	}
	return f
}

func itemName(item view.Ranked, say Say) string { return cmp.Or(item.Title, say.f("item %s", item.ID)) }

func titleFor(title string, user view.Entity, say Say) string {
	return say.f("%s for %s", title, cmp.Or(user.Title, say.f("user %s", user.ID)))
}

func hits(items []view.Ranked) (count int) {
	for _, item := range items {
		if item.Hit {
			count++
		}
	}
	return count
}

func drawScore(c draw.Canvas, toX func(float64) vg.Length, y vg.Length, item view.Ranked) {
	score, sd := float64(item.Score), float64(item.SD)
	if !finite(score) {
		return
	}
	if finite(sd) {
		c.StrokeLine2(draw.LineStyle{Color: barColour, Width: 2.5}, toX(score-sd), y, toX(score+sd), y)
	}
	at := vg.Point{X: toX(score), Y: y}
	drawDot(c, at, 2.3, leadColour)
	if item.Hit {
		c.DrawGlyph(draw.GlyphStyle{Color: leadColour, Radius: 4.6, Shape: draw.RingGlyph{}}, at)
	}
}
