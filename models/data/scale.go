package data

import (
	"math"
	"slices"

	"github.com/bdl-studio/studio/models/tensor"
)

// denseShare is the share of filled cells from which numbers are standardised.
const denseShare = 0.25

// Scaled returns the values scaled so that rows have a length of about 1. Counts
// become TF-IDF, a full table is standardised by column, and other sparse
// numbers keep their zeros.
func (f *Features) Scaled() tensor.Sparse { return f.Scale(&f.Values) }

// Scale scales other rows with the columns of f as Scaled does its own, by the
// word frequencies, means and spreads of f.
func (f *Features) Scale(rows *tensor.Sparse) tensor.Sparse {
	x := &f.Values
	switch {
	case f.Prepared:
		scaled := rows.WithValues(slices.Clone(rows.Value))
		tensor.Scale(scaled.Value, float32(1/math.Sqrt(float64(x.Cols))))
		return scaled
	case !f.Counts && float64(x.Len()) >= denseShare*float64(x.Rows)*float64(x.Cols):
		return standardised(x, rows)
	}
	return f.unitRows(rows)
}

// unitRows scales rows with the columns of f to length 1, counts as TF-IDF.
func (f *Features) unitRows(x *tensor.Sparse) tensor.Sparse {
	scaled := x.WithValues(slices.Clone(x.Value))
	if f.Counts && !f.Unweighted {
		rarity := make([]float32, x.Cols)
		for word, documents := range f.Values.ColumnLens() {
			rarity[word] = float32(math.Log(float64(f.Values.Rows+1) / (float64(documents) + 0.5)))
		}
		tensor.Log(scaled.Value, scaled.Value)
		for i, word := range x.Index {
			scaled.Value[i] = (1 + scaled.Value[i]) * rarity[word]
		}
	}
	for row := range x.Rows {
		_, values := scaled.Row(row)
		squares := 0.0
		for _, value := range values {
			squares += float64(value) * float64(value)
		}
		if squares > 0 {
			tensor.Scale(values, float32(1/math.Sqrt(squares)))
		}
	}
	return scaled
}

// standardised scales rows so that each column of x would have mean 0 and variance
// 1/columns where it has content. Rows without it stay empty, and so sit at the mean.
func standardised(x, rows *tensor.Sparse) tensor.Sparse {
	filled := 0.0
	for row := range x.Rows {
		filled += float64(min(x.RowLen(row), 1))
	}
	means, squares := make([]float64, x.Cols), make([]float64, x.Cols)
	for i, col := range x.Index {
		means[col] += float64(x.Value[i]) / filled
	}
	for col, present := range x.ColumnLens() {
		squares[col] = (filled - float64(present)) * means[col] * means[col]
	}
	for i, col := range x.Index {
		squares[col] += (float64(x.Value[i]) - means[col]) * (float64(x.Value[i]) - means[col])
	}
	out, full := tensor.NewSparse(x.Cols), make([]float64, x.Cols)
	for row := range rows.Rows {
		cols, values := rows.Row(row)
		clear(full)
		for i, col := range cols {
			full[col] = float64(values[i])
		}
		for col, value := range full {
			// A constant column has only rounding error for a spread.
			if sd := math.Sqrt(squares[col] / filled); len(cols) > 0 && sd > 1e-9*math.Abs(means[col]) {
				out.Append(int32(col), float32((value-means[col])/sd/math.Sqrt(float64(x.Cols))))
			}
		}
		out.EndRow()
	}
	return out
}

// LinkWords describes each row by links, as if they were words: a column for
// every row that has a link, present in that row and in its neighbours. Two rows
// then share a word if they are linked, or linked to the same row.
func LinkWords(links *tensor.Sparse, plate *Plate) Features {
	words, columnOf := Features{Counts: true}, make([]int32, links.Rows)
	for row := range links.Rows {
		if links.RowLen(row) > 0 {
			columnOf[row] = int32(len(words.Columns))
			words.Columns = append(words.Columns, "link to "+plate.IDs[row])
		}
	}
	words.Values = tensor.NewSparse(len(words.Columns))
	for row := range links.Rows {
		if links.RowLen(row) > 0 {
			for _, linked := range withSelf(links, row) {
				words.Values.Append(columnOf[linked], 1)
			}
		}
		words.Values.EndRow()
	}
	return words
}
