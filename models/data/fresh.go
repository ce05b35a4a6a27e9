package data

import (
	"os"
	"slices"

	"github.com/bdl-studio/studio/models/refusal"
	"github.com/bdl-studio/studio/models/tensor"
)

// NewRows holds texts, or the rows of a file, that a trained model has not seen.
// They keep their order.
type NewRows struct {
	// Plate and Notes are as the last Convert found them, since only the training
	// data can tell a column of ids from one of numbers.
	Plate
	Notes []string
	// Made is set in place of texts or a file by a task that makes rows for its own net.
	Made any

	texts []string
	file  File
	frame Frame
	known *Features
	// converted is what the last Convert made of texts or a file, for the features like.
	converted, like *Features
}

// NewTexts returns texts as rows, numbered from 0.
func NewTexts(texts []string) *NewRows {
	return &NewRows{Plate: Plate{IDs: lineIDs(len(texts)), Texts: texts}, texts: texts}
}

// ReadNewRows reads a file in any format of content, or with a text on each line.
func ReadNewRows(file File) (rows *NewRows, notes []string, err error) {
	if file.Role != UserContent {
		file.Role = Content
	}
	if file, err = reopenable(file); err != nil {
		return nil, nil, err
	}
	f, err := readNewContent(file, nil)
	if err != nil {
		return nil, nil, err
	}
	rows = &NewRows{Plate: f.Plate, Notes: f.notes(), file: file}
	return rows, rows.Notes, nil
}

// reopenable holds the file in memory, unless it is on disk.
func reopenable(file File) (File, error) {
	in := &input{file: file}
	stream, err := file.Open()
	if err != nil {
		return file, in.explain(err)
	}
	defer stream.Close()
	if onDisk, ok := stream.(*os.File); ok {
		if info, err := onDisk.Stat(); err == nil && (info.IsDir() || info.Mode().IsRegular()) {
			return file, nil
		}
	}
	content, err := in.readUpTo(stream, MaxHeldBytes)
	file.Open = FromBytes(file.Role, file.Name, content).Open
	return file, err
}

// Derive returns features that a block made from f. Their Convert passes what
// that of f gives through again.
func (f *Features) Derive(made Features, again func(rows *Features)) *Features {
	made.origin, made.again = f, again
	return &made
}

// Convert returns new rows with the columns of f: the same tokens, vocabulary,
// categories and preparation. It refuses rows of another kind.
func (f *Features) Convert(rows *NewRows) (*Features, error) {
	if f.origin != nil {
		converted, err := f.origin.Convert(rows)
		if err == nil {
			f.again(converted)
		}
		return converted, err
	}
	converted, where := f.blank(), rows.file.Name
	if rows.known != nil {
		return rows.known, nil
	} else if rows.like == f {
		return new(*rows.converted), nil
	} else if rows.frame.Rows > 0 {
		converted.Frame = rows.frame
	} else if rows.file.Open != nil {
		if err := rows.readInto(&converted, f); err != nil {
			return nil, err
		}
	} else if converted = f.fromTexts(rows.texts); !f.Counts {
		return nil, refusal.New("", "the model was trained on numbers, and cannot read text", "give a file with the columns that it was trained on")
	}
	if f.Counts && converted.Values.Len() == 0 {
		return nil, refusal.New(where, "no word of the text is in the model's vocabulary", "use words that the training data has, such as "+quoteSome(f.Columns))
	}
	if rows.frame.Rows == 0 {
		rows.converted, rows.like = new(converted), f
	}
	return &converted, nil
}

// ReadNewExamples reads rows with the columns and levels of a training table, in the
// file's order. A target that is absent is NaN.
func ReadNewExamples(file File, like *Examples) (rows Examples, notes []string, err error) {
	file.Role = Table
	f := &exampleFile{input: input{file: file}}
	if err := f.read(func() error { return f.parseLike(like) }); err != nil {
		return Examples{}, nil, err
	}
	return f.Examples, f.notes(), nil
}

// fromTexts returns new texts as rows with the columns of f.
func (f *Features) fromTexts(texts []string) Features {
	rows, columns := f.blank(), columnsByWord(f.Columns)
	for _, text := range texts {
		words := f.readWords(columns, text)
		rows.Sequences.Words = append(rows.Sequences.Words, words...)
		rows.Sequences.endRow()
		words, counts := tally(words)
		rows.Values.Index, rows.Values.Value = append(rows.Values.Index, words...), append(rows.Values.Value, counts...)
		rows.Values.EndRow()
	}
	return rows
}

// blank returns f with no rows.
func (f *Features) blank() Features {
	rows := *f
	rows.Values, rows.Sequences, rows.Times, rows.Frame = tensor.NewSparse(len(f.Columns)), Sequences{}, nil, Frame{}
	return rows
}

func (f *Features) hasColumn(name string) bool {
	return !f.Counts && slices.Contains(f.Columns, name) || slices.Contains(f.Frame.names(), name)
}
