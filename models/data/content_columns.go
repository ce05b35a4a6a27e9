package data

import (
	"regexp"
	"slices"
)

// contentColumns holds the position of each column, or -1. A table has text, or
// else numbers and categories.
type contentColumns struct {
	id, title, time, label    int
	text, numbers, categories []int
}

// findColumns prefers the user's choices, then columns named as text. Failing
// those, the table is numeric if most of its other columns are.
func (f *contentFile) findColumns(t *table, ids string) (contentColumns, error) {
	p := t.pickColumns()
	if f.like != nil {
		p.chooseLike(&f.like.Frame)
	}
	at := contentColumns{id: p.pick(UseID, ids), label: -1}
	if at.id < 0 && !p.taken[0] && isNamed(t.columnName(0), userNames+" "+itemNames) {
		return at, p.refuseColumns("the table has no id column that suits the role "+string(t.file.Role), `name the column of ids "id"`)
	} else if at.id < 0 && !p.taken[0] && f.firstHoldsIDs(t) {
		at.id = p.take(0)
	} else if f.unnamed = at.id < 0; f.unnamed {
		f.note("there is no id column, so the rows are numbered from 0")
	}
	at.title, at.time = p.pick(UseTitle, titleNames), p.pick(UseTime, timeNames)
	if f.file.Role != UserContent {
		at.label = p.pick(UseLabel, labelNames)
	}
	if t.header == nil {
		at.pickByPosition(p)
	} else if at.title < 0 && at.id >= 0 && isNamed(t.header[at.id], titleNames) {
		at.title = at.id
	}
	at.text, at.numbers, at.categories = p.chosen[UseText], p.chosen[UseNumber], p.chosen[UseCategory]
	named, others := partition(p.free(), func(column int) bool { return isNamed(t.columnName(column), textNames) })
	// A column of "12 kg" is to be refused, not passed over.
	quantities, worded := partition(others, func(column int) bool { return t.mostly(column, looksLikeQuantity) || !t.mostly(column, isFilled) })
	filled, _ := partition(quantities, func(column int) bool { return t.mostly(column, isFilled) })
	switch {
	case at.text != nil && (at.numbers != nil || at.categories != nil || f.Options.Tabular):
		return at, p.refuseColumns("content is either text or a table of numbers and categories", "leave out the columns of one kind")
	case at.text != nil:
	case f.Options.Tabular:
		categories, _ := partition(slices.Concat(named, worded), t.holdsCategories)
		at.numbers, at.categories = slices.Concat(at.numbers, quantities), slices.Concat(at.categories, categories)
	case at.numbers != nil || at.categories != nil:
		at.numbers = slices.Concat(at.numbers, quantities)
	case len(named) > 0:
		at.text = named
	case len(filled) > len(worded):
		at.numbers = quantities
	default:
		at.text, _ = partition(others, func(column int) bool { return !t.mostly(column, looksNumeric) })
	}
	if len(at.text)+len(at.numbers)+len(at.categories) == 0 && (at.title < 0 || f.Options.Tabular) {
		return at, p.refuseColumns("the table has no column of text or numbers", contentFix)
	}
	slices.Sort(at.numbers)
	return at, p.settle(one(UseID, at.id), one(UseTitle, at.title), one(UseTime, at.time), one(UseLabel, at.label),
		columnUse{UseText, at.text}, columnUse{UseNumber, at.numbers}, columnUse{UseCategory, at.categories})
}

// firstHoldsIDs judges a first column that has none of the usual names of ids.
func (f *contentFile) firstHoldsIDs(t *table) bool {
	name := t.columnName(0)
	if t.width < 2 || isNamed(name, textNames+" "+timeNames+" "+labelNames) || f.like != nil && f.like.hasColumn(name) {
		return false
	}
	return !t.mostly(0, isFraction)
}

func isFraction(cell string) bool {
	value, _, plain := plainNumber(cell)
	return looksNumeric(cell) && !isWhole(cell) && (!plain || !isCount(value))
}

// quantity matches a number with a currency, a unit or spaces in it.
var quantity = regexp.MustCompile(`^[-+−(]?\p{Sc}?\p{Z}?\d[\d.,'\p{Z}]*[^\d\p{Z}]{0,4}$`)

func looksLikeQuantity(cell string) bool { return looksNumeric(cell) || quantity.MatchString(cell) }

// pickByPosition finds the title and time of id[,title][,time],text, or the class
// at the end of a LINQS row.
func (at *contentColumns) pickByPosition(p *columnPicker) {
	t, last := p.table, p.table.width-1
	if last < 2 {
		return
	}
	endsInWords := !t.mostly(last, looksNumeric)
	if last > 3 && endsInWords && !p.taken[last] && at.label < 0 && t.file.Role != UserContent &&
		t.mostly(1, looksNumeric) && t.mostly(last-1, looksNumeric) && !t.mostly(last, isProse) {
		at.label = p.take(last)
		return
	}
	if at.time < 0 && endsInWords && !p.taken[last-1] && t.mostly(last-1, looksLikeTime) {
		at.time = p.take(last - 1)
	}
	if at.title < 0 && !p.taken[1] && !t.mostly(1, looksNumeric) {
		at.title = p.take(1)
	}
}

// chooseLike gives columns the kinds that they have in a frame.
func (p *columnPicker) chooseLike(frame *Frame) {
	free := p.free()
	for i, at := range placesAmong(p.table.columnNames(free), frame.names()) {
		if at >= 0 {
			kind := frame.Columns[at].Kind
			p.chosen[kind] = append(p.chosen[kind], p.take(free[i]))
		}
	}
}
