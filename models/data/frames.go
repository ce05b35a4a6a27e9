package data

import (
	"math"
	"strings"
)

// frameReader gathers some columns of a table, in which any value may be missing.
type frameReader struct {
	table   *table
	frame   Frame
	columns []frameColumn
	numbers *decimals
	totals  *sums
	missing int
}

type frameColumn struct {
	at      int // in the table
	noun    string
	sum     int // its place in totals
	levels  interner
	times   *timeColumn
	seconds []int64 // of the rows that have a time
}

// newFrameReader reads columns, in the order given, as numbers, categories or times.
func newFrameReader(t *table, uses ...columnUse) *frameReader {
	r := &frameReader{table: t}
	var numeric []int
	for _, use := range uses {
		for _, at := range use.columns {
			name := t.columnName(at)
			column := frameColumn{at: at, noun: quote(name) + " value", sum: len(numeric)}
			if use.use == UseNumber {
				numeric = append(numeric, at)
			} else if use.use == UseTime {
				column.times = newTimeColumn(t, at)
			}
			r.columns, r.frame.Columns = append(r.columns, column), append(r.frame.Columns, Column{Name: name, Kind: use.use})
		}
	}
	r.numbers = newDecimals(t, numeric...)
	r.totals = t.followSums(r.numbers, numeric...)
	return r
}

// lacks reports whether a cell of a kind has no value. "None" and "NA" can be categories.
func lacks(kind Use, cell string) bool {
	return isMissing(cell) && (kind != UseCategory || cell == "" || cell == "?")
}

func (r *frameReader) add(cells []string) (err error) {
	t := r.table
	if r.frame.Rows++; r.frame.Rows*len(r.columns) > MaxEntries {
		return t.refuseExcess(t.line, MaxEntries, "value")
	}
	for i := range r.columns {
		c, out, value := &r.columns[i], &r.frame.Columns[i], math.NaN()
		switch cell := cells[c.at]; {
		case lacks(out.Kind, cell):
			r.missing++
		case out.Kind == UseNumber:
			if value, err = r.numbers.parse(cell, c.noun); err != nil && !looksNumeric(cell) {
				return t.refuse(t.line, "the "+c.noun+" "+quote(cell)+" is not a number", "write a plain number, or choose category for the column with --column")
			}
			r.totals.add(c.sum, value)
		case out.Kind == UseTime:
			var seconds int64
			seconds, err = c.times.parse(cell)
			c.seconds, value = append(c.seconds, seconds), 0
		default:
			if value = float64(c.levels.number(cell)); value >= maxIDs {
				return t.refuseExcess(t.line, maxIDs, "different value")
			}
		}
		if err != nil {
			return err
		}
		out.Values = append(out.Values, value)
	}
	return nil
}

func (r *frameReader) finish() (Frame, error) {
	for i := range r.columns {
		c, out := &r.columns[i], &r.frame.Columns[i]
		switch out.Kind {
		case UseTime:
			if err := c.times.finish(func(i int) *int64 { return &c.seconds[i] }); err != nil {
				return Frame{}, err
			}
			rest := c.seconds
			out.replace(func(float64) (seconds float64) {
				seconds, rest = float64(rest[0]), rest[1:]
				return seconds
			})
		case UseCategory:
			levels, places := mergeIDs(c.levels.texts)
			out.Levels = levels
			r.table.noteLookalikes(levels)
			out.replace(func(level float64) float64 { return float64(places[0][int(level)]) })
		}
	}
	if r.missing > 0 {
		r.table.note("found %s", count(r.missing, "missing value"))
	}
	return r.frame, r.numbers.finish()
}

// replace changes each value that is not missing, in order.
func (c *Column) replace(change func(value float64) float64) {
	for i, value := range c.Values {
		if !math.IsNaN(value) {
			c.Values[i] = change(value)
		}
	}
}

// adoptLevels renumbers a category as like does, and returns the levels that like
// does not have, which become missing.
func (c *Column) adoptLevels(like *Column) (unknown []string) {
	if c.Kind != UseCategory {
		return nil
	}
	places := placesAmong(c.Levels, like.Levels)
	for level, place := range places {
		if place < 0 {
			unknown = append(unknown, c.Levels[level])
		}
	}
	c.Levels = like.Levels
	c.replace(func(level float64) float64 {
		if place := places[int(level)]; place >= 0 {
			return float64(place)
		}
		return math.NaN()
	})
	return unknown
}

// holdsCategories tells a column of words from one of names or prose, whose
// values never recur.
func (t *table) holdsCategories(column int) bool {
	const enough = 50
	return len(t.sample) < enough || t.repeats(column)
}

func isProse(cell string) bool {
	return strings.Count(cell, " ") >= 3 || len(cell) > 15 && strings.ContainsFunc(cell, isUnspaced)
}
