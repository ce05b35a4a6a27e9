package data

import (
	"fmt"
	"slices"

	"github.com/bdl-studio/studio/models/tensor"
)

// readNewContent parses a file by the training content. If like is nil, a table gives
// only its ids and titles.
func readNewContent(file File, like *Features) (*contentFile, error) {
	f := &contentFile{input: input{file: file}, like: like, idsOnly: like == nil}
	if like != nil {
		f.Options = like.Options
	}
	return f, f.read(func() error {
		if (like == nil || like.Counts) && f.holdsPlainTexts() {
			return f.parsePlainTexts()
		}
		return f.parse()
	})
}

func (r *NewRows) readInto(rows, like *Features) error {
	f, err := readNewContent(r.file, like)
	if err == nil {
		err = f.adopt(like)
	}
	if err != nil {
		return err
	}
	r.Plate = Plate{IDs: f.IDs}
	own := f.arrange(tensor.Range(f.Len()), &r.Plate)
	rows.Values, rows.Sequences, rows.Times, rows.Frame = own.Values, own.Sequences, own.Times, own.Frame
	var empty []string
	for row, id := range r.IDs {
		if rows.Values.RowLen(row) == 0 && like.Counts {
			empty = append(empty, id)
		}
	}
	if empty != nil {
		f.note("no word of the vocabulary is in %s (%s)", count(len(empty), "row"), quoteSome(empty))
	}
	r.Notes = f.notes()
	return nil
}

// holdsPlainTexts reports whether the file is a text on each line, with no ids.
func (f *contentFile) holdsPlainTexts() bool {
	if f.isTable() || f.mostLines(isBag) || docwordStart.Match(f.head) || f.hasHeader(namesOf(itemIDNames, titleNames, textNames)) {
		return false
	}
	s, found := findSeparator(f.head, headerNames{})
	if !found {
		rows := firstRows(f.head, separatorNamed("tab"))
		return len(rows) > 0 && !isNamed(rows[0].cells[0], textNames)
	}
	return slices.ContainsFunc(firstRows(f.head, s), func(r row) bool {
		return len(r.cells) < 2 || isProse(r.cells[0]) || s.name == "space" && !looksNumeric(r.cells[1])
	})
}

func (f *contentFile) parsePlainTexts() error {
	counter := startTermCounter()
	err := f.eachLine("remove it", func(line int, text []byte) error {
		f.Texts = append(f.Texts, shorten(string(text), shownText))
		if counter.write(string(text)); !counter.endDocument() {
			return f.refuseLongText(line)
		}
		return nil
	})
	f.Values, f.Sequences, f.Columns = counter.finish()
	f.form, f.Counts, f.IDs, f.textOwners = textTerms, true, lineIDs(len(f.Texts)), tensor.Range(len(f.Texts))
	f.note("read as one text a line, numbered from 0")
	return err
}

// adopt moves what was read to the columns of like.
func (f *contentFile) adopt(like *Features) error {
	const fix = "give content of the kind that the model was trained on"
	switch {
	case f.Image.Height > 0 && like.Image.Height > 0 && f.Image != like.Image:
		return f.refuse(0, fmt.Sprintf("the images are %s, but the model was trained on %s", f.Image.sizes(), like.Image.sizes()), fix)
	case f.form != namedNumbers && !like.Counts && (f.form == textTerms || !isWhole(like.Columns[0])):
		return f.refuse(0, "the file holds words, but the model was trained on numbers", fix)
	case f.form == textTerms:
		f.renameColumns(placesAmong(f.Columns, folded(like.Columns)), like.Columns)
	case f.form == numberedWords && !slices.ContainsFunc(like.Columns, func(word string) bool { return !isWhole(word) }):
		f.keepUsedNumbers()
		f.renameColumns(placesAmong(f.Columns, like.Columns), like.Columns)
	case f.form == numberedWords:
		return f.nameWords(&vocabularyFile{input: input{file: File{Name: "the model's vocabulary"}}, words: like.Columns})
	case like.Frame.Rows > 0:
		return f.adoptFrame(like)
	case f.Frame.Rows == 0 && !slices.Contains(placesAmong(like.Columns, f.Columns), -1):
		f.renameColumns(placesAmong(f.Columns, like.Columns), like.Columns)
	case len(f.Columns) == len(like.Columns) && (f.table.header == nil || f.arrays != nil || like.Columns[0] == "column 1"):
		f.Columns = like.Columns
	default:
		return f.refuse(0, fmt.Sprintf("its columns (%s) are not those of the training data (%s)", quoteSome(f.Columns), quoteSome(like.Columns)), fix)
	}
	return nil
}

func (f *contentFile) adoptFrame(like *Features) error {
	ordered := Frame{Rows: f.Frame.Rows}
	for i, at := range placesAmong(like.Frame.names(), f.Frame.names()) {
		if wanted := like.Frame.Columns[i]; at < 0 || f.Frame.Columns[at].Kind != wanted.Kind {
			return f.refuseAbsent(wanted.Name)
		}
		ordered.Columns = append(ordered.Columns, f.Frame.Columns[at])
	}
	f.adoptColumns(&ordered, &like.Frame)
	encoder := like.Frame.defaultEncoder()
	f.Frame, f.Values, f.Columns = ordered, encoder.EncodeSparse(&ordered), encoder.Names
	return nil
}
