package data

import (
	"cmp"
	"slices"
	"strconv"

	"github.com/bdl-studio/studio/models/tensor"
)

// contentFile describes items or users, a row for each of its own ids. Until
// arrange, a row's columns may be in any order and may repeat.
type contentFile struct {
	input
	Plate
	Features
	form contentForm
	// firstWord is the number that a line format gives its first word.
	firstWord int32
	// rowLines holds the line of each row of a line format.
	rowLines []int32
	// textOwners holds the row of each of Sequences, as an id may have several texts.
	textOwners []int32
	labels     []string // nil, or one for each id
	// unnamed says that a table had no ids, so that its rows were numbered.
	unnamed bool
	// like is set when new rows are read for a trained model.
	like    *Features
	idsOnly bool
}

// contentForm says what the columns of a parsed file stand for.
type contentForm int

const (
	numberedWords contentForm = iota // the numbers in an LDA-C or svmlight file
	textTerms                        // every term of the text, stop words included
	namedNumbers                     // the numeric columns of a table
)

func (f *contentFile) parse() error {
	switch {
	case f.images != nil:
		return f.parseImages()
	case f.holdsOneMatrix():
		return f.parseArrays()
	case !f.isTable() && docwordStart.Match(f.head):
		return f.parseDocwords()
	case f.mostLines(isBag):
		return f.parseBags()
	}
	return f.parseTable()
}

// settleColumns fixes the final columns. The vocabulary may be nil.
func (f *contentFile) settleColumns(vocabulary *vocabularyFile, maxWords int) error {
	var err error
	switch {
	case f.form == numberedWords && vocabulary != nil:
		err = f.nameWords(vocabulary)
	case f.form == numberedWords:
		f.keepUsedNumbers()
	case f.form == textTerms && vocabulary != nil:
		err = f.matchTerms(vocabulary)
	case f.form == textTerms:
		err = f.chooseTerms(cmp.Or(f.Options.MaxWords, maxWords))
	case vocabulary != nil && f.Counts && len(vocabulary.words) == len(f.Columns):
		f.Columns = vocabulary.words
	case vocabulary != nil:
		err = vocabulary.refuse(0, "a vocabulary does not apply to the numeric columns of "+f.file.Name, "leave the vocabulary out")
	}
	if err == nil && f.Values.Len() == 0 {
		return f.refuse(0, "every row is empty or zero", "give at least one "+f.noun()+" some content")
	}
	return err
}

// keepUsedNumbers makes a column of each word number that occurs, so that the
// size of a model follows the size of the file and not its largest number.
func (f *contentFile) keepUsedNumbers() {
	used := make([]bool, f.Values.Cols)
	for _, number := range f.Values.Index {
		used[number] = true
	}
	var names []string
	columnOf := make([]int32, len(used))
	for number := range used {
		if used[number] {
			columnOf[number] = int32(len(names))
			names = append(names, strconv.Itoa(number))
		}
	}
	f.renameColumns(columnOf, names)
}

// renameColumns moves column j to columnOf[j], or drops it if that is -1.
func (f *contentFile) renameColumns(columnOf []int32, names []string) {
	rewrite(&f.Values, func(_ int, column int32) int32 { return columnOf[column] })
	f.Values.Cols, f.Columns = len(names), names
	written := f.Sequences
	f.Sequences = Sequences{Words: written.Words[:0]} // in place
	f.Sequences.appendRenamed(&written, columnOf)
}

// arrange moves the file's rows to their places on a plate, and gives the
// plate their titles.
func (f *contentFile) arrange(rowOf []int32, plate *Plate) Features {
	features := f.Features
	features.Values = moveRows(f.Values, rowOf, plate.Len())
	if f.form == textTerms {
		features.Sequences = f.Sequences.moved(func(i int) int32 { return rowOf[f.textOwners[i]] }, plate.Len())
	}
	if f.Titles != nil {
		plate.Titles = scatter(f.Titles, rowOf, plate.Len(), "")
	}
	if f.Texts != nil {
		plate.Texts = scatter(f.Texts, rowOf, plate.Len(), "")
	}
	if f.Frame.Rows > 0 {
		features.Frame = f.Frame.Select(scatter(tensor.Range(f.Len()), rowOf, plate.Len(), -1))
	}
	if f.Times != nil {
		features.Times = scatter(f.Times, rowOf, plate.Len(), NoTime)
	}
	noun := "word"
	if !f.Counts {
		noun = "column"
	}
	f.note("%s described by %s", count(f.Len(), f.noun()), count(len(f.Columns), noun))
	return features
}

func scatter[T any](values []T, rowOf []int32, rows int, missing T) []T {
	moved := slices.Repeat([]T{missing}, rows)
	for i, value := range values {
		moved[rowOf[i]] = value
	}
	return moved
}
