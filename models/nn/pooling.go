package nn

import (
	"gonum.org/v1/gonum/mathext"

	"github.com/bdl-studio/studio/models/tensor"
)

// Last returns the node [h s] after each row's last step, or zeros if it has none.
func Last(run States) *Node {
	return pool([]States{run}, func(step, steps int) float64 {
		if step == steps-1 {
			return 1
		}
		return 0
	})
}

// BetaPool returns a weighted mean of the states [h s] of runs that follow one
// another on one Packing. A row's n steps cut [0, 1] into n equal slices, and
// each step weighs as much as Beta(a, b) puts on its slice.
func BetaPool(a, b float64, runs ...States) *Node {
	return pool(runs, func(step, steps int) float64 {
		return mathext.RegIncBeta(a, b, float64(step+1)/float64(steps)) - mathext.RegIncBeta(a, b, float64(step)/float64(steps))
	})
}

// negligible weights are dropped, which keeps slow denormal numbers out of gradients.
const negligible = 1e-8

func pool(runs []States, weight func(step, steps int) float64) *Node {
	p := runs[0].Outputs.packing
	op := &poolOp{Packing: p, runs: runs, weights: make([][]float32, p.maxSteps+1)}
	for length := range op.weights {
		op.weights[length] = make([]float32, length*len(runs))
		for step := range op.weights[length] {
			op.weights[length][step] = float32(weight(step, length*len(runs)))
		}
	}
	op.forwardRanks, op.backwardRanks = op.forward, op.backward
	var inputs []*Node
	for _, run := range runs {
		inputs = append(inputs, run.Outputs.node)
	}
	op.y = p.tape.Add(op, 2*runs[0].Outputs.width, inputs...)
	return op.y
}

type poolOp struct {
	*Packing
	runs    []States
	weights [][]float32 // by a row's length, then by step over all the runs
	y       *Node

	forwardRanks, backwardRanks func(lo, hi, worker int)
}

// each visits every state that counts, with the place of its row and its element.
func (op *poolOp) each(lo, hi int, visit func(run States, place, at int, weight float32)) {
	for rank := lo; rank < hi; rank++ {
		place := op.ranked[rank]
		length := op.lengths[place]
		for step, weight := range op.weights[length] {
			if weight > negligible {
				visit(op.runs[step/length], place, op.starts[step%length]+rank, weight)
			}
		}
	}
}

func (op *poolOp) Forward() {
	clear(op.y.Value.Data)
	op.tape.Pool.For(len(op.ranked), rankGrain, op.forwardRanks)
}

func (op *poolOp) forward(lo, hi, _ int) {
	op.each(lo, hi, func(run States, place, at int, weight float32) {
		y := op.y.Value.Row(place)
		tensor.Add(y[:len(y)/2], weight, run.Outputs.value().Row(at))
		tensor.Add(y[len(y)/2:], weight, run.Cells.value().Row(at))
	})
}

func (op *poolOp) Backward() { op.tape.Pool.For(len(op.ranked), rankGrain, op.backwardRanks) }

func (op *poolOp) backward(lo, hi, _ int) {
	op.each(lo, hi, func(run States, place, at int, weight float32) {
		grad := op.y.Grad.Row(place)
		tensor.Add(run.Outputs.grad().Row(at), weight, grad[:len(grad)/2])
		tensor.Add(run.Cells.grad().Row(at), weight, grad[len(grad)/2:])
	})
}
