package data

import (
	"cmp"
	"math"
	"slices"

	"github.com/bdl-studio/studio/models/tensor"
)

// TableOptions says how a Frame becomes numbers. The zero value is the default.
type TableOptions struct {
	// Scaling is "standard" (mean 0, variance 1), "range" (0 to 1) or "none".
	Scaling string
	// Fill is what stands for a missing number: the "mean", the "median" or "zero".
	Fill string
	// MaxLevels is how many of a category's commonest values get a column; 0 means 100.
	MaxLevels int
}

// Encoder turns the rows of a Frame into numbers, by what it saw of some rows.
type Encoder struct {
	Names []string // of the columns that it writes
	codes []columnCode
}

type columnCode struct {
	first              int // its first output
	fill, shift, scale float64
	flagged            bool    // the next output is 1 where the number is missing
	outputs            []int32 // of each level, or -1
}

// FitEncoder learns scales, fillings and categories from the given rows, or from
// all if rows is nil. A level that they lack is encoded as a missing one, all zeros.
func FitEncoder(frame *Frame, rows []int32, options TableOptions) Encoder {
	if rows == nil {
		rows = tensor.Range(frame.Rows)
	}
	var e Encoder
	for _, column := range frame.Columns {
		known := slices.DeleteFunc(column.selected(rows).Values, math.IsNaN)
		code := columnCode{first: len(e.Names)}
		if column.Kind == UseCategory {
			code.outputs = slices.Repeat([]int32{-1}, len(column.Levels))
			for _, level := range commonest(known, len(column.Levels), cmp.Or(options.MaxLevels, 100)) {
				code.outputs[level], e.Names = int32(len(e.Names)), append(e.Names, column.Name+" = "+column.Levels[level])
			}
		} else {
			code.fit(known, options)
			e.Names = append(e.Names, column.Name)
			if code.flagged = len(known) < len(rows); code.flagged {
				e.Names = append(e.Names, column.Name+" is missing")
			}
		}
		e.codes = append(e.codes, code)
	}
	return e
}

// commonest returns the most frequent of the levels that occur, in their order.
func commonest(values []float64, levels, most int) []int32 {
	counts := make([]int, levels)
	for _, level := range values {
		counts[int(level)]++
	}
	kept := slices.DeleteFunc(tensor.Range(levels), func(level int32) bool { return counts[level] == 0 })
	slices.SortStableFunc(kept, func(a, b int32) int { return counts[b] - counts[a] })
	return slices.Sorted(slices.Values(kept[:min(most, len(kept))]))
}

// fit gives a column that is constant, or has no values, a scale of 0.
func (c *columnCode) fit(known []float64, options TableOptions) {
	if len(known) == 0 {
		return
	}
	slices.Sort(known)
	n, mean, squares := len(known), 0.0, 0.0
	for _, value := range known {
		mean += value / float64(n)
	}
	for _, value := range known {
		squares += (value - mean) * (value - mean)
	}
	c.fill = map[string]float64{"mean": mean, "median": (known[(n-1)/2] + known[n/2]) / 2}[cmp.Or(options.Fill, "mean")]
	switch spread := known[n-1] - known[0]; {
	case options.Scaling == "none":
		c.scale = 1
	case spread < 1/maxMagnitude:
	case options.Scaling == "range":
		c.shift, c.scale = known[0], 1/spread
	default:
		c.shift, c.scale = mean, 1/math.Sqrt(squares/float64(n))
	}
}

// eachOutput visits a row's outputs that are not 0, in order.
func (e *Encoder) eachOutput(frame *Frame, row int, visit func(output int32, value float32)) {
	for i, code := range e.codes {
		value := frame.Columns[i].Values[row]
		missing := math.IsNaN(value)
		if frame.Columns[i].Kind == UseCategory {
			if !missing && code.outputs[int(value)] >= 0 {
				visit(code.outputs[int(value)], 1)
			}
			continue
		}
		if missing {
			value = code.fill
		}
		if scaled := float32(max(-maxMagnitude, min((value-code.shift)*code.scale, maxMagnitude))); scaled != 0 {
			visit(int32(code.first), scaled)
		}
		if missing && code.flagged {
			visit(int32(code.first+1), 1)
		}
	}
}

// Encode returns rows × Names, for a frame with the columns and levels of the one fitted.
func (e *Encoder) Encode(frame *Frame) tensor.Matrix {
	x := tensor.New(frame.Rows, len(e.Names))
	for row := range frame.Rows {
		e.eachOutput(frame, row, func(output int32, value float32) { x.Data[row*x.Cols+int(output)] = value })
	}
	return x
}

// EncodeSparse is Encode for content, in which a row with no value at all stays empty.
func (e *Encoder) EncodeSparse(frame *Frame) tensor.Sparse {
	x := tensor.NewSparse(len(e.Names))
	for row := range frame.Rows {
		if frame.Filled(row) {
			e.eachOutput(frame, row, x.Append)
		}
		x.EndRow()
	}
	return x
}

// Filled reports whether a row has any value.
func (f *Frame) Filled(row int) bool {
	return slices.ContainsFunc(f.Columns, func(c Column) bool { return !math.IsNaN(c.Values[row]) })
}

// defaultEncoder fits the rows that have any value.
func (f *Frame) defaultEncoder() Encoder {
	return FitEncoder(f, slices.DeleteFunc(tensor.Range(f.Rows), func(row int32) bool { return !f.Filled(int(row)) }), TableOptions{})
}
