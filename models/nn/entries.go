package nn

import (
	"slices"

	"github.com/bdl-studio/studio/models/tensor"
)

// entries is a batch's share of a sparse matrix. Each entry ties a row of the
// batch to a row of a lazy Param.
type entries struct {
	tensor.Sparse

	// The same entries, grouped by the Param's slots.
	starts  []int32
	rows    []int32
	weights []float32
	denseOf []int32 // a row of dense plus one, or 0

	param         *Param
	factor, dense tensor.Matrix
	addSlot       func(lo, hi, worker int)
}

// fullest returns the most entries that maxRows rows of source have.
func fullest(source *tensor.Sparse, maxRows int) (room int) {
	lengths := make([]int, source.Rows)
	for row := range lengths {
		lengths[row] = source.RowLen(row)
	}
	slices.Sort(lengths)
	for _, n := range lengths[max(len(lengths)-maxRows, 0):] {
		room += n
	}
	return room
}

// newEntries has room for the fullest maxRows rows of source.
func newEntries(source *tensor.Sparse, maxRows int, param *Param) *entries {
	room := fullest(source, maxRows)
	e := &entries{
		Sparse: tensor.Sparse{Cols: source.Cols, Start: make([]int, 1, maxRows+1), Index: make([]int32, 0, room), Value: make([]float32, 0, room)},
		starts: make([]int32, source.Cols+2), denseOf: make([]int32, source.Cols), rows: make([]int32, room), weights: make([]float32, room), param: param,
	}
	e.addSlot = e.addSlots
	return e
}

func (e *entries) reset() {
	e.Rows, e.Start, e.Index, e.Value = 0, e.Start[:1], e.Index[:0], e.Value[:0]
}

func (e *entries) appendRow(cols []int32, values []float32) {
	e.Index, e.Value = append(e.Index, cols...), append(e.Value, values...)
	e.EndRow()
}

// addGradient adds entriesᵀ·factor to the Param's gradient, and row i of dense to its
// row denseRows[i]. Grouping by slot lets threads write apart, in an order that does not depend on them.
func (e *entries) addGradient(pool *tensor.Pool, factor, dense tensor.Matrix, denseRows []int32) {
	p, starts := e.param, e.starts
	p.reachInOrder(e.Index, denseRows)
	for i, row := range denseRows {
		e.denseOf[p.slots[row]-1] = int32(i + 1)
	}
	for _, col := range e.Index {
		starts[p.slots[col]+1]++
	}
	slots := len(p.reached)
	for slot := range slots {
		starts[slot+2] += starts[slot+1]
	}
	slotOf, rows, weights := p.slots, e.rows, e.weights
	for row := range e.Rows {
		cols, values := e.Row(row)
		for i, col := range cols {
			slot := slotOf[col]
			at := starts[slot]
			rows[at], weights[at], starts[slot] = int32(row), values[i], at+1
		}
	}
	e.factor, e.dense = factor, dense
	pool.For(slots, 64, e.addSlot)
	clear(starts[:slots+2])
	clear(e.denseOf[:slots])
}

func (e *entries) addSlots(lo, hi, _ int) {
	for slot := lo; slot < hi; slot++ {
		if i := e.denseOf[slot]; i > 0 {
			tensor.Add(e.param.grad.Row(slot), 1, e.dense.Row(int(i-1)))
		}
		if from, to := e.starts[slot], e.starts[slot+1]; from < to {
			tensor.AddRows(e.param.grad.Row(slot), e.factor, e.rows[from:to], e.weights[from:to])
		}
	}
}
