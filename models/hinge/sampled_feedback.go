package hinge

import (
	"github.com/bdl-studio/studio/models/internal/gauss"
	"github.com/bdl-studio/studio/models/tensor"
)

// sampledFeedback is the term that a sampled hinge adds to the tape of a net that
// samples by gradients: the tasks' evidence about z, with h integrated out.
type sampledFeedback struct {
	*sampled
	backwardRows func(lo, hi, worker int)
}

func attachSampledFeedback(s *sampled) {
	f := &sampledFeedback{sampled: s}
	f.backwardRows = f.backward
	s.code.Net.Tape.AddTerm(f, s.code.Net.Mean)
}

func (f *sampledFeedback) Forward() {}

func (f *sampledFeedback) Backward() {
	f.prepare()
	f.pool.For(len(f.code.Net.Tape.Batch.Rows), gauss.Grain, f.backwardRows)
}

func (f *sampledFeedback) backward(lo, hi, worker int) {
	z, rows := f.code.Net.Mean, f.code.Net.Tape.Batch.Rows[lo:hi]
	w := f.pose(worker, rows, z.Value.Slice(lo, hi))
	f.drawer.Solve(worker, rows, false)
	tensor.Add(z.Grad.Slice(lo, hi).Data, 1, w.Pull.Data)
}
