package data

import (
	"math"
	"slices"
	"strconv"
	"strings"
	"time"
)

// dateStyle is one way to write the date in a column. The time of day may vary
// from cell to cell, because spreadsheets leave out midnight and zero seconds.
type dateStyle struct {
	layout string
	// monthFirst is the rival reading of a day-first layout, if it has one.
	monthFirst string
}

var dateStyles = []dateStyle{
	{layout: "2006-1-2"}, {layout: "2006/1/2"}, {layout: "2006.1.2"}, {layout: "2006年1月2日"}, {layout: "2006-01"},
	{"2/1/2006", "1/2/2006"}, {"2-1-2006", "1-2-2006"}, {"2/1/06", "1/2/06"},
	{layout: "2.1.2006"}, {layout: "2.1.06"},
	{layout: "2 Jan 2006"}, {layout: "2 January 2006"}, {layout: "2-Jan-2006"}, {layout: "2-Jan-06"},
	{layout: "Jan 2, 2006"}, {layout: "January 2, 2006"}, {layout: "Jan 2 2006"}, {layout: "January 2 2006"},
}

var (
	clockLayouts = []string{"", " 15:04:05", "T15:04:05", " 15:04", "T15:04", " 3:04:05 PM", " 3:04 PM"}
	zoneLayouts  = []string{"", "Z07:00", "Z0700", "Z07", " Z07:00", " Z0700", " UTC"}
)

// dateReader parses dates of one layout. It tries the ending that worked last
// before any other.
type dateReader struct {
	layout, last string
	monthFirst   bool
}

func (r *dateReader) parse(cell string) (time.Time, bool) {
	if r.layout == "" {
		return time.Time{}, false
	}
	if t, err := time.Parse(r.last, cell); err == nil && r.last != "" {
		return t, true
	}
	zones := zoneLayouts
	if !strings.HasPrefix(r.layout, "2006") {
		zones = zones[:1] // with a zone, finish could not swap day and month
	}
	for _, zone := range zones {
		for _, clock := range clockLayouts {
			if clock == "" && zone != "" {
				continue
			}
			layout := r.layout + clock + zone
			if t, err := time.Parse(layout, cell); err == nil {
				r.last = layout
				return t, true
			}
		}
	}
	return time.Time{}, false
}

// readingsOf returns every reading under which cell is a date.
func readingsOf(cell string) []dateReader {
	if len(cell) > 50 || !strings.ContainsAny(cell, "0123456789") || !strings.ContainsAny(cell, "-/. 年") {
		return nil
	}
	var readings []dateReader
	for _, style := range dateStyles {
		for _, r := range []dateReader{{layout: style.layout}, {layout: style.monthFirst, monthFirst: true}} {
			if _, ok := r.parse(cell); ok {
				readings = append(readings, r)
			}
		}
	}
	return readings
}

func looksLikeDate(cell string) bool { return len(readingsOf(cell)) > 0 }

// looksLikeTime reports whether a cell under no header is a time: a date, or a
// number too large to be a rating.
func looksLikeTime(cell string) bool {
	const year1973 = 1e8
	if seconds, err := strconv.ParseFloat(cell, 64); err == nil {
		return seconds >= year1973
	}
	return looksLikeDate(cell)
}

// timeColumn reads a column of Unix times, years or dates. The first cell
// proposes readings, and later cells rule them out.
type timeColumn struct {
	table    *table
	years    bool // the header says that numbers are years
	first    place
	readings []dateReader // none in a column of numbers
	doubt    place        // the first cell on which the readings disagree
	serials  int          // this many cells could be a spreadsheet's count of days
	cells    int          // parsed so far
	fraction float64      // of a second, in the last date
	dayFirst int          // this many cells were returned as day first
}

// newTimeColumn returns the reader of a column, which may be absent (-1).
func newTimeColumn(t *table, column int) *timeColumn {
	c := &timeColumn{table: t, years: column >= 0 && isNamed(t.columnName(column), yearNames)}
	if column >= 0 && t.mostly(column, isCompactDate) {
		c.readings = []dateReader{{layout: compactLayout}}
	}
	return c
}

// compactLayout is not among dateStyles, since only a column of times can be taken so.
const compactLayout = "20060102"

func isCompactDate(cell string) bool {
	date, err := time.Parse(compactLayout, cell)
	return err == nil && date.Year() >= 1900 && date.Year() < 2100
}

const timeFix = "write every time in one way, such as 2024-03-31 14:05:00 or Unix seconds"

// parse returns provisional Unix seconds; see finish. Dates with no zone are UTC.
func (c *timeColumn) parse(cell string) (int64, error) {
	line := c.table.line
	if cell == "" {
		return 0, c.table.refuse(line, "the time is missing", "fill it in, or remove the row or the whole column")
	}
	if c.first.line == 0 {
		if c.first.keepFirst(line, cell); c.readings == nil {
			c.readings = c.chosen(readingsOf(cell))
		}
	}
	c.cells++
	parse := c.parseNumber
	if len(c.readings) > 0 {
		parse = c.parseDate
	}
	if seconds, ok := parse(cell); ok {
		return seconds, nil
	}
	if line == c.first.line {
		return 0, c.table.refuse(line, quote(cell)+" is not a time", timeFix)
	}
	return 0, c.table.refuse(line, quote(cell)+" is not a time written like those above it, such as "+quote(c.first.cell), timeFix)
}

// chosen leaves out the readings that put day and month against the user's choice.
func (c *timeColumn) chosen(readings []dateReader) []dateReader {
	order := c.table.file.Reading.Dates
	return slices.DeleteFunc(readings, func(r dateReader) bool {
		rivalled := slices.ContainsFunc(dateStyles, func(s dateStyle) bool { return s.layout == r.layout && s.monthFirst != "" })
		return order == "day-first" && r.monthFirst || order == "month-first" && rivalled
	})
}

func (c *timeColumn) parseNumber(cell string) (int64, bool) {
	whole, ok := wholeNumber(cell)
	if ok && !c.years && 1e5 < whole && whole < 1e11 {
		return whole, true
	}
	value := float64(whole)
	if !ok || whole == hugeNumber {
		var err error
		if value, err = strconv.ParseFloat(strings.Replace(cell, ",", ".", 1), 64); err != nil {
			return 0, false
		}
	}
	if c.years {
		return time.Date(int(value), 1, 1, 0, 0, 0, 0, time.UTC).Unix(), math.Abs(value) <= 9999
	}
	if looksLikeDayNumber(cell) {
		c.serials++
	}
	// As seconds these would lie past the year 5000, so they are milli-, micro-
	// or nanoseconds.
	const tooLate = 1e11
	for i := 0; i < 3 && math.Abs(value) >= tooLate; i++ {
		value /= 1000
	}
	return int64(value), math.Abs(value) < tooLate
}

// looksLikeDayNumber reports whether a cell could be a spreadsheet's count of days.
func looksLikeDayNumber(cell string) bool {
	const year1954, year2119 = 20_000, 80_000
	value, _ := strconv.ParseFloat(strings.Replace(cell, ",", ".", 1), 64)
	return year1954 <= value && value <= year2119
}

func (c *timeColumn) parseDate(cell string) (int64, bool) {
	var first time.Time
	left := c.readings[:0]
	for _, r := range c.readings {
		t, ok := r.parse(cell)
		if !ok {
			continue
		}
		if left = append(left, r); len(left) == 1 {
			first = t
		} else if !t.Equal(first) {
			c.doubt.keepFirst(c.table.line, cell)
		}
	}
	if c.readings = left; len(left) > 0 && !left[0].monthFirst {
		c.dayFirst = c.cells
	}
	c.fraction = float64(first.Nanosecond()) / 1e9
	return first.Unix(), len(left) > 0
}

// finish refuses a column that can still be read in two ways. If a late cell
// showed that the month comes first, it corrects the earlier ones: at(i) must
// point to the i-th value that parse returned.
func (c *timeColumn) finish(at func(i int) *int64) error {
	if c.serials > 0 && c.serials == c.cells {
		return c.table.refuse(c.first.line, "times such as "+quote(c.first.cell)+" could be a spreadsheet's day numbers or Unix seconds",
			"format the column as dates, such as 2024-03-31, and save it again")
	}
	if !slices.ContainsFunc(c.readings, func(r dateReader) bool { return r.monthFirst }) {
		return nil
	}
	if len(c.readings) > 1 && c.doubt.line > 0 {
		return c.table.refuse(c.doubt.line, "the date "+quote(c.doubt.cell)+" could have the day or the month first", "write dates year first, such as 2024-03-31, or give their order with --dates")
	}
	for i := range c.dayFirst {
		t := time.Unix(*at(i), 0).UTC()
		*at(i) = time.Date(t.Year(), time.Month(t.Day()), int(t.Month()), t.Hour(), t.Minute(), t.Second(), 0, time.UTC).Unix()
	}
	return nil
}

// clock reads a column of dates as Unix seconds, or one of numbers as they are.
type clock struct {
	dates     *timeColumn // nil for numbers
	numbers   *decimals
	seconds   []int64
	remainder []float64 // each number, or each date's fraction of a second
}

func newClock(t *table, column int, numbers *decimals) *clock {
	c := &clock{numbers: numbers}
	if column >= 0 && (!t.mostly(column, looksNumeric) || t.mostly(column, isCompactDate) ||
		isNamed(t.columnName(column), "date datetime 日期") && t.mostly(column, looksLikeDayNumber)) {
		c.dates = newTimeColumn(t, column)
	}
	return c
}

func (c *clock) add(cell string) error {
	if c.dates == nil {
		value, err := c.numbers.parse(cell, "time")
		c.remainder = append(c.remainder, value)
		return err
	}
	seconds, err := c.dates.parse(cell)
	c.seconds, c.remainder = append(c.seconds, seconds), append(c.remainder, c.dates.fraction)
	return err
}

// finish returns the times in the order that they were added.
func (c *clock) finish() ([]float64, error) {
	if c.dates == nil {
		return c.remainder, nil
	}
	err := c.dates.finish(func(i int) *int64 { return &c.seconds[i] })
	for i, seconds := range c.seconds {
		c.remainder[i] += float64(seconds)
	}
	return c.remainder, err
}
