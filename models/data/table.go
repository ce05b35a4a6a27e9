package data

import (
	"bytes"
	"errors"
	"io"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"
)

// sampleRows is how many rows are looked at to find the header and the types
// of the columns.
const sampleRows = 100

// table reads the rows of any table format: trimmed, none blank, all of one width.
type table struct {
	*input
	separator string   // empty unless it is delimited text
	header    []string // nil if there is none
	width     int
	sample    []row // the first rows below the header
	more      bool  // rows may follow the sample
	line      int   // where the row being visited starts
	// addsUp, if set, says whether a last row that is labelled as a total has the
	// sums of the rows above.
	addsUp func(cells []string) bool

	rows Rows
}

type row struct {
	line  int
	cells []string
}

func (r row) clone() row {
	cells := make([]string, len(r.cells))
	for i, cell := range r.cells {
		cells[i] = strings.Clone(cell)
	}
	return row{r.line, cells}
}

// errEnough ends the reading of a preview.
var errEnough = errors.New("enough rows for a preview")

// isTable reports whether the format, or the user, has settled that the file is a table.
func (in *input) isTable() bool {
	reading := &in.file.Reading
	return in.sheet != nil || jsonStart.Match(in.head) || reading.Separator != "" || len(reading.Columns) > 0
}

// openTable finds the format and the header. Its refusal of a file that is no
// table offers fix.
func openTable(in *input, names headerNames, fix string) (t *table, err error) {
	t = &table{input: in, more: true}
	if err := t.openRows(names, fix); err != nil {
		return nil, err
	}
	for t.more && len(t.sample) < sampleRows+titleRows {
		r, err := t.next()
		if t.more = err == nil; t.more {
			t.sample = append(t.sample, r.clone())
		} else if err != io.EOF {
			return nil, err
		}
	}
	in.table = t
	if err := t.settleHeader(names); err != nil {
		return nil, err
	}
	if len(t.sample) == 0 {
		return nil, in.refuse(0, "the table has no rows of data", fix)
	}
	return t, nil
}

func (t *table) openRows(names headerNames, fix string) (err error) {
	if t.sheet == nil && jsonStart.Match(t.head) {
		if t.sheet, err = t.openJSON(); err != nil {
			return err
		}
	}
	if t.sheet != nil {
		t.rows = t.sheet
		return nil
	}
	s, found := findSeparator(t.head, names)
	first, _, _ := bytes.Cut(bytes.TrimSpace(t.head), []byte{'\n'})
	switch {
	case t.file.Reading.Separator != "":
		s = separatorNamed(t.file.Reading.Separator)
	case found:
	case names.narrow || isNamed(string(first), textNames):
		s = separatorNamed("tab")
	default:
		line := 1 + bytes.Count(t.head[:bytes.Index(t.head, first)], []byte{'\n'})
		return t.refuse(line, quote(first)+" is not in a known format for "+string(t.file.Role), fix)
	}
	t.separator, t.audit.Format, t.rows = s.name, s.format, newDelimited(t.input, t.text, s)
	return nil
}

func (t *table) settleHeader(names headerNames) error {
	if t.sheet != nil && t.sheet.Header != nil {
		if t.width = len(t.sheet.Header); t.width > 0 {
			t.header = t.sheet.Header
			for i := range t.sample {
				t.sample[i].cells = t.padded(t.sample[i].cells)
			}
		} else if len(t.sample) > 0 {
			t.width = len(t.sample[0].cells)
		}
		return nil
	}
	at := -1
	if line, err := strconv.Atoi(t.file.Reading.Header); err == nil {
		if at = slices.IndexFunc(t.sample, func(r row) bool { return r.line == line }); at < 0 {
			return t.refuse(line, "no row starts on this line, so it cannot be the header", "name another line with --header")
		}
	} else if t.file.Reading.Header == "" {
		if at = findChosenHeader(t.sample, t.file.Reading.Columns); at < 0 {
			at = findHeader(t.sample, names)
		}
	}
	if at >= 0 {
		if at > 0 {
			t.note("skipped %s above the header on line %d", count(at, "row"), t.sample[at].line)
		}
		t.line, t.header, t.sample = t.sample[at].line, trimEmptyEnd(t.sample[at].cells), t.sample[at+1:]
		t.width, t.headerLine = len(t.header), t.line
	} else {
		for len(t.sample) > 0 && strings.HasPrefix(t.sample[0].cells[0]+" ", "# ") {
			t.sample = t.sample[1:] // a comment
		}
		t.width = usualWidth(t.sample)
	}
	if t.sheet != nil {
		for i := range t.sample {
			if t.header == nil {
				t.width = max(t.width, len(trimEmptyEnd(t.sample[i].cells)))
			}
		}
		for i := range t.sample {
			t.sample[i].cells = t.padded(t.sample[i].cells)
		}
	}
	return nil
}

// padded fills in the empty cells that a sheet leaves off the end of a row.
func (t *table) padded(cells []string) []string {
	for len(cells) < t.width {
		cells = append(cells, "")
	}
	return cells
}

// trimCells trims in place, and reports whether any cell is filled.
func trimCells(cells []string) (filled bool) {
	for i, cell := range cells {
		if cell != "" && (cell[0]-'!' >= utf8.RuneSelf-'!' || cell[len(cell)-1]-'!' >= utf8.RuneSelf-'!') {
			cell = strings.TrimSpace(cell)
			cells[i] = cell
		}
		filled = filled || cell != ""
	}
	return filled
}

// next returns the next row that is not blank, valid until the next call.
func (t *table) next() (row, error) {
	for {
		line, cells, err := t.rows.Next()
		if err == io.EOF {
			return row{}, err
		} else if err != nil {
			return row{}, t.explain(err)
		}
		t.pending = 0
		if len(cells) > maxColumns {
			return row{}, t.refuseExcess(line, maxColumns, "column")
		}
		if trimCells(cells) {
			if t.sheet != nil {
				cells = t.padded(cells)
			}
			return row{line, cells}, nil
		}
	}
}

// each visits every row of data. The cells are valid during the visit only.
func (t *table) each(visit func(cells []string) error) error {
	var total row // held back until it is known to be the last
	doubted := false
	for i := 0; ; i++ {
		r, err := row{}, io.EOF
		if i < len(t.sample) {
			r, err = t.sample[i], nil
		} else if t.more && t.preview != nil {
			return errEnough
		} else if t.more {
			r, err = t.next()
		}
		if err != nil && err != io.EOF {
			return err
		}
		if total.cells != nil {
			if err == io.EOF && i > 1 && t.isTotal(total.cells) {
				t.audit.drop(TotalsRow, total.line)
				t.note("left out the row of totals on line %d", total.line)
			} else if err := t.visitRow(total, visit); err != nil {
				return err
			} else if !doubted {
				doubted = true
				t.note("line %d starts with %s but was read as data; remove it if it is a row of totals", total.line, quote(total.cells[0]))
			}
			total = row{}
		}
		if err == io.EOF {
			return nil
		}
		t.audit.Read++
		if saysTotal(r.cells[0]) {
			total = r.clone()
		} else if err := t.visitRow(r, visit); err != nil {
			return err
		}
	}
}

func (t *table) visitRow(r row, visit func(cells []string) error) error {
	t.line = r.line
	if len(r.cells) != t.width && (len(r.cells) < t.width || len(trimEmptyEnd(r.cells)) > t.width) {
		return t.refuse(r.line, "the row has "+count(len(r.cells), "cell")+" where the table has "+count(t.width, "column"),
			"give every row the same columns, and put quotation marks around a cell that contains the separator")
	}
	if t.headerLine > 0 && r.cells[0] == t.header[0] && slices.Equal(r.cells[:t.width], t.header) && !isCounting(t.header) {
		t.audit.drop(HeaderAgain, r.line) // files joined end to end repeat their header
		return nil
	}
	return visit(r.cells[:t.width])
}

const totalNames = "total totals grandtotal sum average mean summe gesamt totale totaal 合计 总计 总和 平均 合計 總計"

func saysTotal(cell string) bool {
	if len(cell) < 3 || len(cell) > 12 || cell[len(cell)-1] <= '9' || cell[1] <= '9' {
		return false // as most ids do, at little cost
	}
	return strings.IndexByte("tgsam\xe5\xe6\xe7", cell[0]|0x20) >= 0 && isNamed(cell, totalNames)
}

func (t *table) isTotal(cells []string) bool {
	if slices.ContainsFunc(cells[1:], func(cell string) bool { return cell != "" && !looksNumeric(cell) }) {
		return false
	}
	return len(cells) < t.width || slices.Contains(cells[:t.width], "") || t.mostly(0, looksLikeValue) || t.addsUp != nil && t.addsUp(cells)
}

// mostly reports whether most of a column's first values match.
func (t *table) mostly(column int, match func(cell string) bool) bool {
	return mostCells(t.sample, column, match)
}

// mostCells reports whether most of the cells of a column match, of those that
// are not missing.
func mostCells(rows []row, column int, match func(cell string) bool) bool {
	lead := 0
	for _, r := range rows {
		if column >= len(r.cells) || isMissing(r.cells[column]) {
			continue
		}
		if match(r.cells[column]) {
			lead++
		} else {
			lead--
		}
	}
	return lead > 0
}

// repeats reports whether a value occurs twice among a column's first.
func (t *table) repeats(column int) bool {
	seen := map[string]bool{}
	for _, r := range t.sample {
		if column < len(r.cells) {
			if seen[r.cells[column]] {
				return true
			}
			seen[r.cells[column]] = true
		}
	}
	return false
}

func trimEmptyEnd(cells []string) []string {
	for len(cells) > 0 && cells[len(cells)-1] == "" {
		cells = cells[:len(cells)-1]
	}
	return cells
}

// usualWidth returns the most common number of cells, less any columns at the
// end that no row fills.
func usualWidth(rows []row) int {
	width, filled, rowsOf := 0, 0, map[int]int{}
	for _, r := range rows {
		n := len(r.cells)
		if rowsOf[n]++; rowsOf[n] > rowsOf[width] || width == 1 && rowsOf[n] == rowsOf[width] {
			width = n
		}
		filled = max(filled, len(trimEmptyEnd(r.cells)))
	}
	return min(width, filled)
}
