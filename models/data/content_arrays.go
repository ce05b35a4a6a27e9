package data

import (
	"math"
	"slices"

	"github.com/bdl-studio/studio/models/tensor"
)

// holdsOneMatrix reports whether the file is an array of numbers, with at most
// some single columns such as ids beside it.
func (in *input) holdsOneMatrix() bool {
	a := in.arrays
	return len(a) > 0 && a[0].numeric() && (len(a) == 1 || a[0].width > 1 && a[1].width == 1) && len(in.file.Reading.Columns) == 0
}

// parseArrays reads vectors or images straight from an array. Row i has the id i,
// unless another array holds ids.
func (f *contentFile) parseArrays() error {
	t, err := openTable(&f.input, headerNames{}, contentFix)
	if err != nil {
		return err
	}
	a, p := f.arrays[0], t.pickColumns()
	numbers := make([]int, a.width)
	for i := range numbers {
		numbers[i] = p.take(i)
	}
	id, title, label := p.pick(UseID, itemIDNames+" "+userNames+" itemids userids keys"), p.pick(UseTitle, titleNames+" titles names"), p.pick(UseLabel, labelNames+" y")
	if free := p.free(); id < 0 && len(free) > 0 {
		return p.refuseColumns("the array "+quote(t.columnName(free[0]))+" may or may not hold the ids", `name the array of ids "ids", or name the arrays to read with --sheet`)
	}
	if err := p.settle(one(UseID, id), one(UseTitle, title), one(UseLabel, label), columnUse{UseNumber, numbers}); err != nil || f.preview != nil {
		return err
	}
	cells := func(column int) (texts []string) {
		for row := 0; row < a.rows && column >= 0; row++ {
			texts = append(texts, f.arrays[column-a.width+1].cell(row, 0))
		}
		return texts
	}
	if a.rows > maxIDs {
		return f.refuseExcess(0, maxIDs, "row")
	}
	f.IDs, f.Titles, f.labels, f.audit.Read = cells(id), cells(title), cells(label), a.rows
	var seen interner
	for row, name := range f.IDs {
		if n, err := f.numberID(&seen, name, f.noun(), row+1); err != nil {
			return err
		} else if int(n) != row {
			return f.refuse(row+1, "the id "+quote(name)+" already has a row", "keep one row for each id")
		}
	}
	if id < 0 {
		f.IDs = lineIDs(a.rows)
		f.note("there is no id column, so the rows are numbered from 0")
	}
	f.Columns = t.columnNames(numbers)
	return f.readMatrix(a)
}

func (f *contentFile) readMatrix(a *array) error {
	f.form, f.Values = namedNumbers, tensor.NewSparse(a.width)
	shape, brightest, counts := a.imageShape(), 1.0, true
	if shape.Height > 0 && a.kind == 'u' && a.size == 1 {
		brightest = 255
	}
	for row := range a.rows {
		reserve(&f.Values, a.width)
		for column := range a.width {
			value := a.number(row, column) / brightest
			if !(math.Abs(value) <= maxMagnitude) {
				return f.refuseUnusable(row, value)
			}
			if float32(value) != 0 {
				f.Values.Append(int32(column), float32(value))
				counts = counts && isCount(value)
			}
		}
		f.Values.EndRow()
	}
	if shape.Height == 0 || f.Values.Len() == 0 || slices.Min(f.Values.Value) < 0 || slices.Max(f.Values.Value) > 255 {
		if counts {
			f.judgeCounts()
		}
		return nil
	}
	if slices.Max(f.Values.Value) > 1 {
		tensor.Scale(f.Values.Value, 1.0/255)
	}
	f.setImage(shape)
	return nil
}

// imageShape returns the zero value unless the later axes are those of an image.
func (a *array) imageShape() ImageShape {
	switch s := a.shape; {
	case len(s) == 3 && min(s[1], s[2]) > 1:
		return ImageShape{s[1], s[2], 1}
	case len(s) == 4 && s[1] == 1:
		return ImageShape{s[2], s[3], 1}
	case len(s) == 4 && (s[3] == 1 || s[3] == 3):
		return ImageShape{s[1], s[2], s[3]}
	}
	return ImageShape{}
}
