package data

import (
	"fmt"
	"hash/maphash"
	"math"
	"slices"
	"strings"
)

// exampleFile is a table for regression or classification.
type exampleFile struct {
	input
	Examples
	target string // the name that the model asks for, if any
	named  string // as in Options
}

const tableFix = "give a table with a column for each input, and the target last"

var anyHeader = headerNames{anyNames: true}

func (f *exampleFile) parse() error {
	names := anyHeader
	names.narrow = f.named != "" && !strings.Contains(f.named, "\n") // a drawing may model one column alone
	t, err := openTable(&f.input, names, tableFix)
	if err != nil {
		return err
	}
	p := t.pickColumns()
	target := p.pick(UseTarget, "")
	kinds := make([]Use, t.width) // empty for a column that is not used
	for _, column := range p.free() {
		kinds[column] = t.kindOf(column)
	}
	f.keepNamed(t, kinds)
	for _, kind := range []Use{UseNumber, UseCategory, UseTime} {
		for _, column := range p.chosen[kind] {
			kinds[column] = kind
		}
	}
	byDefault := f.target == "" && target < 0
	if f.target != "" {
		target = p.find(f.target)
	} else if byDefault {
		target = p.lastColumn()
	}
	if p.err != nil {
		return p.err
	}
	if kinds[target] == "" {
		if kinds[target] = UseCategory; t.mostly(target, looksLikeQuantity) {
			kinds[target] = UseNumber
		}
	}
	var inputs []columnUse
	shown := []columnUse{{use: UseNumber}, {use: UseCategory}, {use: UseTime}, one(UseTarget, target)}
	for column, kind := range kinds {
		if kind != "" && column != target {
			inputs = append(inputs, one(kind, column))
			same := &shown[slices.IndexFunc(shown, func(u columnUse) bool { return u.use == kind })]
			same.columns = append(same.columns, column)
		}
	}
	if inputs == nil && f.named == "" {
		return p.refuseColumns("the table has no column of inputs", tableFix)
	}
	if err := p.settle(shown...); err != nil {
		return err
	}
	if byDefault && f.named == "" { // a drawing names its own columns
		if err := t.checkLastIsTarget(target); err != nil {
			t.uses[target] = UseIgnore // so that a preview can offer it as a choice
			return err
		}
	}
	if err := f.readRows(t, inputs, one(kinds[target], target), true); err != nil || !byDefault {
		return err
	}
	return f.checkLastIsFilled()
}

// kindOf returns how a column of inputs is read, or "" for one of ids or names.
func (t *table) kindOf(column int) Use {
	switch {
	case isNamed(t.columnName(column), plainIDNames) && !t.repeats(column):
		return ""
	case !t.mostly(column, looksNumeric) && t.mostly(column, looksLikeDate):
		return UseTime
	case t.mostly(column, looksLikeQuantity) || !t.mostly(column, isFilled):
		return UseNumber
	case t.holdsCategories(column):
		return UseCategory
	}
	return ""
}

// readRows drops the rows that lack a target, if one is needed.
func (f *exampleFile) readRows(t *table, inputs []columnUse, target columnUse, needed bool) error {
	columns := newFrameReader(t, append(inputs, target)...)
	err := t.each(func(cells []string) error {
		if needed && lacks(target.use, cells[target.columns[0]]) {
			f.audit.drop(MissingValue, t.line)
			return nil
		}
		return columns.add(cells)
	})
	if err != nil {
		return err
	}
	if f.Inputs, err = columns.finish(); err != nil {
		return err
	} else if f.Inputs.Rows == 0 {
		return f.refuse(0, "no row has a target", targetFix)
	}
	if dropped := f.audit.dropped(MissingValue); dropped > 0 {
		f.note("left out %s with no target", count(dropped, "row"))
	}
	if target.columns != nil {
		f.Inputs.Columns, f.Target = f.Inputs.Columns[:len(inputs)], f.Inputs.Columns[len(inputs)]
	}
	return nil
}

// parseLike reads rows with the columns and levels of like. Only held-out rows
// need a target.
func (f *exampleFile) parseLike(like *Examples) error {
	wanted := like.Columns()
	var names []string
	for _, column := range wanted[:min(len(wanted), shownColumns)] { // enough to know the header by
		names = append(names, plainName(column.Name))
	}
	t, err := openTable(&f.input, headerNames{key: names[0], all: strings.Join(names, " "), anyNames: true, narrow: len(wanted) <= 2}, tableFix)
	if err != nil {
		return err
	}
	p, needed := t.pickColumns(), f.file.Role != Table
	columns, err := p.findLike(wanted, !needed)
	if err != nil {
		return err
	}
	var uses []columnUse
	for i, column := range columns {
		uses = append(uses, one(wanted[i].Kind, column))
	}
	inputs, target := uses[:len(wanted)-1], columnUse{}
	if len(uses) == len(wanted) {
		target = uses[len(inputs)]
	}
	if err := p.settle(columnUse{UseNumber, columns[:len(inputs)]}, columnUse{UseTarget, target.columns}); err != nil {
		return err
	}
	if err := f.readRows(t, slices.Clip(inputs), target, needed); err != nil {
		return err
	}
	f.adoptColumns(&f.Inputs, &like.Inputs)
	if target.columns == nil {
		f.Target = like.Target.selected(slices.Repeat([]int32{-1}, f.Inputs.Rows))
	} else if unknown := f.Target.adoptLevels(&like.Target); needed && unknown != nil {
		return f.refuse(0, "the training rows never have the target "+quoteSome(unknown), "move some such rows to the training file, or remove them")
	}
	f.Target.Name = like.Target.Name
	return nil
}

// findLike returns the table's column for each of wanted, by name or, if either
// has no names, by position. With lastOptional, the last may be left out.
func (p *columnPicker) findLike(wanted []Column, lastOptional bool) (columns []int, err error) {
	t := p.table
	if t.header == nil || strings.HasPrefix(wanted[0].Name, "column ") {
		free := p.free()
		if len(free) != len(wanted) && !(lastOptional && len(free) == len(wanted)-1) {
			return nil, p.refuseColumns(fmt.Sprintf("the table has %s, but the training data had %s", count(len(free), "column"), withCommas(len(wanted))), "give the columns that the model was trained on")
		}
		positions := make([]int, len(wanted))
		for i, column := range wanted {
			if _, err := fmt.Sscanf(column.Name, "column %d", &positions[i]); err != nil || positions[i] < 1 || positions[i] > len(free) {
				return free, nil
			}
			columns = append(columns, free[positions[i]-1])
		}
		return columns, nil
	}
	exact, plain := firstPlaces(t.header), firstPlaces(p.names)
	for i, column := range wanted {
		at, found := exact[column.Name]
		if !found {
			at, found = plain[plainName(column.Name)]
		}
		if found {
			columns = append(columns, int(at))
		} else if !lastOptional || i < len(wanted)-1 {
			return nil, t.refuseAbsent(column.Name)
		}
	}
	return columns, nil
}

func (in *input) refuseAbsent(column string) error {
	return in.refuse(in.headerLine, "there is no column "+quote(column), "give the columns that the model was trained on")
}

// adoptColumns gives a frame the names and levels of like.
func (in *input) adoptColumns(frame, like *Frame) {
	for i := range frame.Columns {
		column := &frame.Columns[i]
		if unknown := column.adoptLevels(&like.Columns[i]); unknown != nil {
			in.note("values of %s that training never met (%s) count as missing", quote(column.Name), quoteSome(unknown))
		}
		column.Name = like.Columns[i].Name
	}
}

// heldOutFrom looks for rows that the training table has too. Measurements can
// recur by chance, so only a file that is mostly such rows is refused.
func (f *exampleFile) heldOutFrom(training *exampleFile) (Examples, error) {
	seed, trained, shared := maphash.MakeSeed(), map[uint64]bool{}, 0
	for row := range training.Inputs.Rows {
		trained[training.hashRow(seed, row)] = true
	}
	for row := range f.Inputs.Rows {
		if trained[f.hashRow(seed, row)] {
			shared++
		}
	}
	if 2*shared > f.Inputs.Rows && 2*len(trained) > training.Inputs.Rows {
		return Examples{}, f.refuse(0, fmt.Sprintf("it shares %s with %s", count(shared, "row"), training.file.Name),
			"put each row in one file only, or held-out scores will flatter the model")
	} else if shared > 0 {
		f.note("it shares %s with the training table", count(shared, "row"))
	}
	return f.Examples, nil
}

func (e *Examples) hashRow(seed maphash.Seed, row int) uint64 {
	var hash maphash.Hash
	hash.SetSeed(seed)
	for _, column := range e.Inputs.Columns {
		maphash.WriteComparable(&hash, math.Float64bits(column.Values[row]))
	}
	maphash.WriteComparable(&hash, e.Target.Values[row])
	return hash.Sum64()
}
