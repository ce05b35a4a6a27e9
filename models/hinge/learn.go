package hinge

import (
	"gonum.org/v1/gonum/floats"

	"github.com/bdl-studio/studio/models/internal/gauss"
	"github.com/bdl-studio/studio/models/tensor"
)

// learnVariance takes one step of the fixed point, of at most a factor of ten.
func (v *variational) learnVariance() {
	if !v.taught {
		v.prepare()
		v.measuring = true
		v.pool.For(len(v.all), gauss.Grain, v.updateRows)
		v.measuring = false
		v.sums.addTo(v, len(v.all))
	}
	ratio := func(excess, expected float64) float64 {
		if expected == 0 { // no task has spoken yet
			return 1
		}
		return min(max(excess/expected, 0.1), 10)
	}
	if v.sharing == perDimension {
		for k := range v.shape {
			variance := v.level * float64(v.shape[k]) * ratio(v.excess[k], v.expected[k])
			v.shape[k] = float32(min(max(variance, minVariance), maxVariance) / v.level)
		}
		v.prepared = stale
	} else if v.sharing == perRow && !v.taught { // the rows have moved already; the level is their mean
		mean := tensor.LongSum(v.rowScale) / float64(len(v.rowScale))
		tensor.Scale(v.rowScale, float32(1/mean))
		v.level = min(max(v.level*mean, minVariance), maxVariance)
	} else {
		v.level = min(max(v.level*ratio(floats.Sum(v.excess), floats.Sum(v.expected)), minVariance), maxVariance)
	}
	clear(v.excess)
	clear(v.expected)
}

// rowPrior is the weight, in dimensions of evidence, with which a row's own
// variance is pulled towards the common level when no head predicts it.
const rowPrior = 2

// measure gathers LV's sums from rows that have just been solved.
func (v *variational) measure(lo, hi, worker int) {
	w := v.solver.Work(worker)
	v.sums.begin(lo)
	for i, row := range v.all[lo:hi] {
		variance := v.scratch[worker].Row(1)
		clear(variance)
		v.sumCodes(nil, variance, row, nil)
		excess, expected := v.sums.add(w, lo, i, variance, v.scratch[worker].Row(0))
		if v.sharing == perRow {
			v.rowScale[row] = (v.rowScale[row]*w.Scale[i]*excess + rowPrior) / (w.Scale[i]*expected + rowPrior)
		}
	}
}

// chunkSums holds LV's sums for each chunk of rows, so that their total does
// not depend on threads.
type chunkSums struct{ excess, expected tensor.Matrix }

func newChunkSums(rows, width int) chunkSums {
	chunks := tensor.Chunks(rows, gauss.Grain)
	return chunkSums{tensor.New(chunks, width), tensor.New(chunks, width)}
}

func (c chunkSums) begin(lo int) {
	clear(c.excess.Row(lo / gauss.Grain))
	clear(c.expected.Row(lo / gauss.Grain))
}

// add counts row i of the solved chunk that starts at lo, whose code has the
// variance s, which it overwrites. It returns the row's Σ(g² + Λ²A²s) and ΣΛA.
func (c chunkSums) add(w *gauss.Work, lo, i int, s, scratch []float32) (excess, expected float32) {
	tensor.Mul(scratch, w.Precision.Row(i), w.Shrink.Row(i))
	tensor.Mul(s, s, scratch)
	tensor.Mul(s, s, scratch)
	tensor.AddProduct(s, w.Pull.Row(i), w.Pull.Row(i))
	tensor.Add(c.excess.Row(lo/gauss.Grain), w.Scale[i], s)
	tensor.Add(c.expected.Row(lo/gauss.Grain), w.Scale[i], scratch)
	return tensor.Sum(s), tensor.Sum(scratch)
}

func (c chunkSums) addTo(v *variational, rows int) {
	for chunk := range tensor.Chunks(rows, gauss.Grain) {
		for k := range v.excess {
			v.excess[k] += float64(c.excess.Row(chunk)[k])
			v.expected[k] += float64(c.expected.Row(chunk)[k])
		}
	}
}
