package hinge

import (
	"github.com/bdl-studio/studio/models/block"
	"github.com/bdl-studio/studio/models/internal/gauss"
	"github.com/bdl-studio/studio/models/nn"
	"github.com/bdl-studio/studio/models/tensor"
)

// feedback is the term that a variational hinge adds to a perception block's
// tape: the tasks' evidence with h integrated out. Its gradients are
//
//	∂/∂f = g        ∂/∂s = −ΛA/2        ∂/∂σ² = (g² + Λ²A²s − ΛA)/2
//
// It has no value of its own, because the hinge and the tasks report those parts.
type feedback struct {
	hinge    *variational
	code     *block.Code
	rowScale *nn.Node // the head that predicts each row's variance, or nil

	sums         chunkSums
	backwardRows func(lo, hi, worker int)
}

func attachFeedback(v *variational, code *block.Code, id string) {
	net, width := code.Net, code.Mean.Cols
	f := &feedback{hinge: v, code: code, sums: newChunkSums(net.Tape.MaxRows, width)}
	f.backwardRows = f.backward
	inputs := []*nn.Node{net.Mean}
	if net.Variance != nil {
		inputs = append(inputs, net.Variance)
	}
	if v.sharing == perRow && !v.taught {
		head := net.Tape.NewLayer(id+"-variance", net.Features.Value.Cols, 1)
		f.rowScale = net.Tape.Exp(head.Apply(net.Features, nn.Identity))
		net.Sent = append(net.Sent, nn.Sink{Node: f.rowScale, To: tensor.Matrix{Rows: len(v.rowScale), Cols: 1, Data: v.rowScale}})
		inputs, v.head = append(inputs, f.rowScale), f.rowScale
	}
	v.taught = true
	net.Tape.AddTerm(f, inputs...)
}

func (f *feedback) Forward() {}

func (f *feedback) Backward() {
	v, rows := f.hinge, len(f.code.Net.Tape.Batch.Rows)
	v.prepare()
	v.pool.For(rows, gauss.Grain, f.backwardRows)
	f.sums.addTo(v, rows)
}

func (f *feedback) backward(lo, hi, worker int) {
	v, net := f.hinge, f.code.Net
	w, rows := v.solver.Work(worker), net.Tape.Batch.Rows[lo:hi]
	copy(w.Prior.Data, net.Mean.Value.Slice(lo, hi).Data)
	for i, row := range rows {
		v.sumCodes(w.Prior.Row(i), nil, row, f.code)
		w.Scale[i] = float32(v.level) * v.rowScale[row]
		if f.rowScale != nil {
			w.Scale[i] = float32(v.level) * f.rowScale.Value.Data[lo+i]
		}
	}
	v.solver.Solve(worker, rows, false)
	tensor.Add(net.Mean.Grad.Slice(lo, hi).Data, 1, w.Pull.Data)

	f.sums.begin(lo)
	scratch, variance := v.scratch[worker].Row(0), v.scratch[worker].Row(1)
	for i, row := range rows {
		clear(variance)
		if net.Variance != nil {
			tensor.Mul(scratch, w.Precision.Row(i), w.Shrink.Row(i))
			tensor.Add(net.Variance.Grad.Row(lo+i), -0.5, scratch)
			copy(variance, net.Variance.Value.Row(lo+i))
		}
		if v.kind != learned {
			continue
		}
		v.sumCodes(nil, variance, row, f.code)
		if excess, expected := f.sums.add(w, lo, i, variance, scratch); f.rowScale != nil {
			f.rowScale.Grad.Data[lo+i] += float32(v.level) * (excess - expected) / 2
		}
	}
}
