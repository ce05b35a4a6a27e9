package data

import (
	"cmp"
	"fmt"
	"slices"
)

// seriesFile is a table of series,time,value, or of a time and a column a series.
type seriesFile struct {
	input
	Timelines
}

var (
	seriesNames = "series seriesid seriesname uniqueid " + itemIDNames + " name variable sensor station symbol 序列"
	stepNames   = timeNames + " ds t step timestep period day month week hour"
)

const (
	valueNames = "value y target 值 数值"
	seriesFix  = "give a table of series,time,value, or a time column and one column for each series"
)

// moment is an entry of a timeline. Its time is at first an index into a clock's.
type moment struct {
	owner, line, kind int32
	value             float32
	time              float64
}

func (f *seriesFile) parse() error {
	names := namesOf(stepNames, seriesNames, valueNames)
	names.anyNames, names.narrow = true, true
	t, err := openTable(&f.input, names, seriesFix)
	if err != nil {
		return err
	}
	series, time, values, err := findSeriesColumns(t)
	if err != nil {
		return err
	}
	numbers := newDecimals(t, values...)
	clock, totals, columnNames := newClock(t, time, numbers), t.followSums(numbers, values...), t.columnNames(values)
	var ids interner
	var moments []moment
	rows, missing := 0, 0
	err = t.each(func(cells []string) error {
		if time >= 0 {
			if err := clock.add(cells[time]); err != nil {
				return err
			}
		}
		rows++
		before := len(moments)
		for i, column := range values {
			if isMissing(cells[column]) {
				missing++
				continue
			}
			id := columnNames[i]
			if series >= 0 && len(values) > 1 {
				id = cells[series] + " " + id
			} else if series >= 0 {
				id = cells[series]
			}
			owner, err := f.numberID(&ids, id, "series", t.line)
			if err != nil {
				return err
			}
			value, err := numbers.parse(cells[column], "value")
			if err != nil {
				return err
			}
			totals.add(i, value)
			moments = append(moments, moment{owner: owner, line: int32(t.line), value: float32(value), time: float64(rows - 1)})
		}
		if len(moments) == before {
			f.audit.drop(MissingValue, t.line)
		} else if len(moments) > MaxEntries {
			return f.refuseExcess(t.line, MaxEntries, "value")
		}
		return nil
	})
	if err != nil {
		return err
	} else if moments == nil {
		return f.refuse(0, "every value is missing", seriesFix)
	}
	if missing > 0 {
		f.note("found %s", count(missing, "missing value"))
	}
	if time < 0 {
		f.note("there is no time column, so the rows are steps from 0")
	} else if err := clock.stamp(moments); err != nil {
		return err
	}
	if err := numbers.finish(); err != nil {
		return err
	}
	f.noteDisorder(moments)
	f.noteLookalikes(ids.texts)
	f.Dated, f.IDs = clock.dates != nil, sortMoments(moments, ids.texts)
	return f.keepOnce(moments)
}

func findSeriesColumns(t *table) (series, time int, values []int, err error) {
	p := t.pickColumns()
	time, series, values = p.pick(UseTime, stepNames), p.pick(UseSeries, seriesNames), p.chosen[UseValue]
	if dates := p.freeWith(func(column int) bool { return t.mostly(column, looksLikeDate) }); time < 0 && len(dates) > 0 {
		time = p.take(dates[0])
	} else if time < 0 && !p.taken[0] && isRowIndex(t.columnName(0)) {
		time = p.take(0)
	}
	if words := p.freeWith(func(column int) bool { return !t.mostly(column, looksLikeQuantity) && t.mostly(column, isFilled) }); series < 0 && len(words) > 0 && t.repeats(words[0]) {
		series = p.take(words[0])
	}
	if free := p.free(); t.header == nil && time < 0 && series >= 0 && len(free) == 2 {
		time = p.take(free[0])
	} else if t.header == nil && time < 0 && len(free) > 1 && t.mostly(free[0], isWhole) {
		return 0, 0, nil, p.refuseColumns("with no header, the first column could hold series, times or values", "add a header, such as series,time,value")
	}
	if values == nil && series >= 0 {
		if value := p.pick(UseValue, valueNames); value >= 0 {
			values = []int{value}
		}
	}
	if values == nil {
		values = p.freeWith(func(column int) bool { return t.mostly(column, looksLikeQuantity) || !t.mostly(column, isFilled) })
	}
	if values == nil {
		return 0, 0, nil, p.refuseColumns("the table has no column of values", seriesFix)
	}
	return series, time, values, p.settle(one(UseSeries, series), one(UseTime, time), columnUse{UseValue, values})
}

func isFilled(cell string) bool { return cell != "" }

// stamp replaces each moment's index by its time.
func (c *clock) stamp(moments []moment) error {
	times, err := c.finish()
	for i := range moments {
		moments[i].time = times[int(moments[i].time)]
	}
	return err
}

// noteDisorder says if moments, in the file's order, go back in time within an owner.
func (in *input) noteDisorder(moments []moment) {
	last := map[int32]float64{}
	for _, m := range moments {
		if before, seen := last[m.owner]; seen && m.time < before {
			in.note("sorted the rows by time, as line %d goes back", m.line)
			return
		}
		last[m.owner] = m.time
	}
}

// sortMoments numbers owners in the order of their ids, which it returns, and puts
// the moments of each together in order of time.
func sortMoments(moments []moment, owners []string) []string {
	ids, rows := mergeIDs(owners)
	for i := range moments {
		moments[i].owner = rows[0][moments[i].owner]
	}
	slices.SortFunc(moments, func(a, b moment) int {
		if a.owner != b.owner {
			return int(a.owner - b.owner)
		}
		return cmp.Or(cmp.Compare(a.time, b.time), cmp.Compare(a.kind, b.kind), cmp.Compare(a.line, b.line))
	})
	return ids
}

// add appends a time, given in the order of sortMoments.
func (l *Timelines) add(m moment) {
	for len(l.Start) < int(m.owner)+2 {
		l.Start = append(l.Start, len(l.Times))
	}
	l.Times = append(l.Times, m.time)
	l.Start[m.owner+1]++
}

func (f *seriesFile) keepOnce(moments []moment) error {
	repeated := map[int32]bool{}
	for i, m := range moments {
		if i == 0 || m.owner != moments[i-1].owner || m.time != moments[i-1].time {
			f.add(m)
			f.Values = append(f.Values, m.value)
		} else if earlier := moments[i-1]; m.value != earlier.value {
			return f.refuse(int(m.line), fmt.Sprintf("the series %s has another value for this time on line %d", quote(f.IDs[m.owner]), earlier.line),
				"keep one value for each time, or choose the column of series with --column")
		} else if !repeated[m.line] {
			repeated[m.line] = true
			f.audit.drop(Duplicate, int(m.line))
		}
	}
	f.note("%s series with %s", withCommas(len(f.IDs)), count(len(f.Values), "value"))
	return nil
}
