package nn

import "github.com/bdl-studio/studio/models/tensor"

// newEvenPacking adds the layout of sequences that all have the same length.
func (t *Tape) newEvenPacking(steps int) *Packing {
	return t.NewPacking(steps, func(int32) int { return steps })
}

// Split cuts each row of x into one equal part for each of the packing's most steps.
func (p *Packing) Split(x *Node) Sequence {
	op := &layoutOp{rows: x, splits: true}
	op.steps = Sequence{packing: p, node: p.tape.Add(op, x.Value.Cols, p.node, x), width: x.Value.Cols / p.maxSteps}
	return op.steps
}

// Join undoes Split: it lays a row's steps side by side, with zeros after its last.
func (s Sequence) Join() *Node {
	op := &layoutOp{steps: s}
	op.rows = s.packing.tape.Add(op, s.packing.maxSteps*s.width, s.node)
	return op.rows
}

// layoutOp moves numbers between a sequence and a node that has its steps side by side.
type layoutOp struct {
	rows   *Node
	steps  Sequence
	splits bool
}

func (op *layoutOp) each(rows, elements tensor.Matrix, visit func(inRow, element []float32)) {
	p := op.steps.packing
	for rank, place := range p.ranked {
		for step := range p.lengths[place] {
			visit(rows.Row(place)[step*elements.Cols:][:elements.Cols], elements.Row(p.starts[step]+rank))
		}
	}
}

func (op *layoutOp) Forward() {
	if op.splits {
		op.each(op.rows.Value, op.steps.value(), func(inRow, element []float32) { copy(element, inRow) })
		return
	}
	clear(op.rows.Value.Data)
	op.each(op.rows.Value, op.steps.value(), func(inRow, element []float32) { copy(inRow, element) })
}

func (op *layoutOp) Backward() {
	if !op.splits {
		op.each(op.rows.Grad, op.steps.grad(), func(inRow, element []float32) { tensor.Add(element, 1, inRow) })
	} else if !op.rows.Grad.Empty() {
		op.each(op.rows.Grad, op.steps.grad(), func(inRow, element []float32) { tensor.Add(inRow, 1, element) })
	}
}
