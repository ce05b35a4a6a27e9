package view

import (
	"cmp"
	"fmt"
	"math"
	"strings"
)

// Sheet is a table that is meant to be read.
type Sheet struct {
	Heading
	Columns []Column `json:"columns"`
	Rows    []Row    `json:"rows"`
	// Worded says that the cells are the program's own words, and may be translated.
	Worded bool `json:"-"`
}

// KindSheet is the kind of a Sheet.
const KindSheet Kind = "sheet"

// Kind returns KindSheet.
func (*Sheet) Kind() Kind { return KindSheet }

// Column is a column of a sheet.
type Column struct {
	Name    string `json:"name"`         // in a CSV file
	Label   string `json:"label" say:""` // for a reader
	Numeric bool   `json:"numeric,omitempty"`
}

// Shown returns the label or, if there is none, the name.
func (c Column) Shown() string { return cmp.Or(c.Label, c.Name) }

// Row is a row of a sheet, with a cell for each column.
type Row struct {
	Cells  []Cell `json:"cells"`
	Style  Style  `json:"style,omitempty"`  // of the arm that it is about
	Strong bool   `json:"strong,omitempty"` // chosen, or a clear difference
}

// Cell is text to show and, in a numeric column, the exact value behind it.
type Cell struct {
	Text  string `json:"text" say:""`
	Value Number `json:"value"`
}

// TextCell returns a cell with no value.
func TextCell(text string) Cell { return Cell{text, Number(math.NaN())} }

// NumberCell shows a value in a format of package fmt, or a dash if it is not finite.
func NumberCell(format string, value Number) Cell {
	if !value.Finite() {
		return Cell{"–", value}
	}
	text := fmt.Sprintf(format, value)
	if digits, negative := strings.CutPrefix(text, "-"); negative {
		text = "−" + digits
	}
	return Cell{text, value}
}

// Table has the exact values of the numeric columns, and the text of the others.
func (s *Sheet) Table() Table {
	header := make([]string, len(s.Columns))
	for k, column := range s.Columns {
		header[k] = column.Name
	}
	return Table{header, rowsOf(len(s.Rows), len(header), func(i int, row []any) {
		for k, cell := range s.Rows[i].Cells {
			if row[k] = cell.Text; s.Columns[k].Numeric {
				row[k] = float64(cell.Value)
			}
		}
	})}
}

// Thin keeps the first rows, ten for each asked for, and says so if there are more.
func (s *Sheet) Thin(rows int) View {
	thin := *s
	if kept := 10 * rows; kept < len(s.Rows) {
		thin.Rows = s.Rows[:kept]
		thin.Note = strings.TrimSpace(fmt.Sprintf("%s These are the first %d of %d rows.", s.Note, kept, len(s.Rows)))
	}
	return &thin
}

// Prose is paragraphs of plain text.
type Prose struct {
	Heading
	Paragraphs []string `json:"paragraphs" say:""`
}

// KindProse is the kind of a Prose.
const KindProse Kind = "prose"

// Kind returns KindProse.
func (*Prose) Kind() Kind { return KindProse }

// Table has a row for each paragraph.
func (p *Prose) Table() Table {
	return Table{[]string{"paragraph"}, rowsOf(len(p.Paragraphs), 1, func(i int, row []any) { row[0] = p.Paragraphs[i] })}
}

// Thin keeps every paragraph.
func (p *Prose) Thin(int) View { return p }
