package hinge

import (
	"github.com/bdl-studio/studio/models/block"
	"github.com/bdl-studio/studio/models/internal/gauss"
	"github.com/bdl-studio/studio/models/tensor"
)

// probe returns the function that a code without a net learns from. It leaves
// the posterior and LV's sums alone.
func (v *variational) probe(code *block.Code) func(pull, mean tensor.Matrix) {
	return func(pull, mean tensor.Matrix) {
		v.prepare()
		v.pool.For(len(v.all), gauss.Grain, func(lo, hi, worker int) {
			w, rows := v.solver.Work(worker), v.all[lo:hi]
			copy(w.Prior.Data, mean.Slice(lo, hi).Data)
			for i, row := range rows {
				v.sumCodes(w.Prior.Row(i), nil, row, code)
				w.Scale[i] = float32(v.level) * v.rowScale[row]
			}
			v.solver.Solve(worker, rows, false)
			copy(pull.Slice(lo, hi).Data, w.Pull.Data)
		})
	}
}
