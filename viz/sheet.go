package viz

import (
	"cmp"
	"slices"

	"gonum.org/v1/plot/text"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"

	"github.com/bdl-studio/studio/models/view"
)

const (
	cellGap    vg.Length = 10
	widestCell vg.Length = 170 // longer text wraps
	rowPadding vg.Length = 3
	// sheetRows keeps a PNG within what viewers open.
	sheetRows = 1000
)

// sheetFigure draws a table with three rules, as wide as its cells need.
func sheetFigure(s *view.Sheet, say Say) figure {
	if len(s.Rows) == 0 {
		return emptyFigure(s.Heading, cmp.Or(s.Note, say("The table has no rows.")))
	}
	header := view.Row{Strong: true}
	for _, column := range s.Columns {
		header.Cells = append(header.Cells, view.TextCell(column.Shown()))
	}
	rows := slices.Concat([]view.Row{header}, s.Rows[:min(len(s.Rows), sheetRows)])
	styleOf := func(row view.Row) text.Style {
		if row.Strong {
			return bold(bodyText())
		}
		return bodyText()
	}
	f, widths, heights := figure{Heading: s.Heading}, make([]vg.Length, len(s.Columns)), make([]vg.Length, len(rows))
	for i, row := range rows {
		for k, cell := range row.Cells {
			widths[k] = max(widths[k], min(textWidth(styleOf(row), cell.Text), widestCell))
			heights[i] = max(heights[i], lineHeight*vg.Length(len(wrap(styleOf(row), cell.Text, widestCell)))+rowPadding)
		}
		f.height += heights[i]
	}
	for _, width := range widths {
		f.width += width + cellGap
	}
	if f.width = max(f.width, columnWidth); len(s.Rows) > sheetRows {
		f.Remark(say.f("These are the first %d of %d.", sheetRows, len(s.Rows)))
	}
	f.body = func(body draw.Canvas) {
		top := body.Max.Y
		rule := func() { body.StrokeLine2(ruleStyle(), body.Min.X, top, body.Max.X, top) }
		for i, row := range rows {
			if i < 2 {
				rule()
			}
			x := body.Min.X + cellGap/2
			for k, cell := range row.Cells {
				for n, line := range wrap(styleOf(row), cell.Text, widestCell) {
					if y := top - rowPadding/2 - lineHeight*(vg.Length(n)+0.5); s.Columns[k].Numeric {
						labelBefore(body, styleOf(row), x+widths[k], y, widestCell, line)
					} else {
						label(body, styleOf(row), x, y, widestCell, line)
					}
				}
				x += widths[k] + cellGap
			}
			top -= heights[i]
		}
		rule()
	}
	return f
}

func proseFigure(p *view.Prose, _ Say) figure {
	var lines []string
	for _, paragraph := range p.Paragraphs {
		lines = append(append(lines, wrap(bodyText(), paragraph, bodyWidth)...), "")
	}
	return figure{Heading: p.Heading, width: bodyWidth, height: lineHeight * vg.Length(len(lines)), body: func(body draw.Canvas) {
		for i, line := range lines {
			label(body, bodyText(), body.Min.X, body.Max.Y-lineHeight*(vg.Length(i)+0.5), bodyWidth, line)
		}
	}}
}
