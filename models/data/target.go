package data

import (
	"regexp"
	"slices"
)

const (
	targetFix   = "name the column to predict with --set data.target=NAME"
	remarkNames = "note notes comment comments remark remarks description 备注 注释 说明"
	stampNames  = "timestamp datetime date unixtime createdat updatedat 时间戳 日期"
)

// serialName matches "Sample ID", "rowId" and "index", but not "liquid".
var serialName = regexp.MustCompile(`(?i:[^a-z]id|^index|^row|^no\.?)$|[a-z]I[dD]$|[编序]号$`)

// lastColumn passes over ignored columns, and the row numbers that Parquet keeps last.
func (p *columnPicker) lastColumn() int {
	column := p.table.width - 1
	for column > 0 && (slices.Contains(p.chosen[UseIgnore], column) || isRowIndex(p.table.columnName(column))) {
		column--
	}
	return column
}

// checkLastIsTarget refuses a default target whose name or first values speak against it.
func (t *table) checkLastIsTarget(last int) error {
	isTarget := func(name string) bool { return isNamed(name, "target label") }
	name, worded := t.columnName(last), !t.mostly(last, looksLikeQuantity)
	switch other := slices.IndexFunc(t.header[:min(last, len(t.header))], isTarget); {
	case isTarget(name):
	case isNamed(name, plainIDNames) || serialName.MatchString(name) && !t.repeats(last):
		return t.refuse(t.headerLine, "the target is the last column, but "+quote(name)+" looks like ids", targetFix)
	case isNamed(name, stampNames) || t.mostly(last, looksLikeDate):
		return t.refuse(t.headerLine, "the target is the last column, but "+quote(name)+" looks like dates", targetFix)
	case worded && (isNamed(name, remarkNames) || !t.holdsCategories(last)):
		return t.refuse(t.headerLine, "the target is the last column, but "+quote(name)+" looks like names or remarks", targetFix)
	case other >= 0:
		return t.refuse(t.headerLine, "the target is the last column, "+quote(name)+", but another is named "+quote(t.header[other]), targetFix)
	}
	return nil
}

// checkLastIsFilled refuses a default target for whose lack most rows were dropped.
func (f *exampleFile) checkLastIsFilled() error {
	if f.audit.dropped(MissingValue) > f.Inputs.Rows {
		return f.refuse(f.headerLine, "the target is the last column, but "+quote(f.Target.Name)+" is empty in most rows", targetFix)
	}
	return nil
}
