package hinge

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/bdl-studio/studio/models/block"
	"github.com/bdl-studio/studio/models/internal/gauss"
	"github.com/bdl-studio/studio/models/nn"
	"github.com/bdl-studio/studio/models/tensor"
	"github.com/bdl-studio/studio/models/view"
)

// variational is the hinge between blocks that send moments, z ~ N(f, s).
//
// Its posterior is q(h|z) = N(μ + A∘(z − f), σ²A), where μ is the exact mean
// and A = 1/(1 + σ²Λₖₖ). That gives h the variance σ²A + A²s, and a true bound.
type variational struct {
	hinge
	codes  []*block.Code
	solver *gauss.Solver
	all    []int32
	points bool // h is a point estimate, and LV's variances are used only to learn σ²
	// head predicts each row's scale. It is nil unless LV is per row and a net listens.
	head *nn.Node
	// taught is set if some net hears the hinge's feedback.
	taught bool
	// prepared is the revision of the answers that the solver knows, or stale.
	prepared int

	// LV's fixed point is σ² ← σ²·excess/expected. Both are summed per dimension
	// over an epoch's gradient steps, and so see the same corrupted input. With no
	// net to teach, they are summed over the rows of a posterior update instead.
	excess, expected []float64
	sums             chunkSums
	measuring        bool

	chunkTerms []float64
	scratch    []tensor.Matrix // by worker
	updateRows func(lo, hi, worker int)
}

const stale = -1

const (
	meanNote     = "Where perception and the task together put each row."
	varianceNote = "How unsure the model is of each row. More evidence from the task means less variance."
)

func newVariational(h hinge, codes []*block.Code, id string, points bool) *variational {
	rows, width := h.latent.Mean.Rows, h.latent.Mean.Cols
	h.latent.Variance = tensor.New(rows, width)
	v := &variational{
		hinge: h, codes: codes, solver: gauss.NewSolver(h.pool, width), all: tensor.Range(rows), prepared: stale, points: points,
		excess: make([]float64, width), expected: make([]float64, width),
		chunkTerms: make([]float64, tensor.Chunks(rows, gauss.Grain)),
	}
	for range h.pool.Threads() {
		v.scratch = append(v.scratch, tensor.New(2, width))
	}
	v.updateRows = v.update
	for _, code := range codes {
		if code.Net == nil {
			code.Probe = v.probe(code)
		} else if !code.Alone {
			attachFeedback(v, code, id)
		}
	}
	if !v.taught {
		v.sums = newChunkSums(rows, width)
	}
	h.latent.Infer = v.infer
	h.latent.Content = func(row int32, out []float32) {
		clear(out)
		v.sumCodes(out, nil, row, nil)
	}
	return v
}

func (v *variational) State(s *block.State) {
	v.hinge.State(s)
	s.AfterLoad(func() {
		v.prepared = stale
		clear(v.excess)
		clear(v.expected)
	})
}

func (v *variational) prepare() {
	if v.prepared != v.latent.Revision {
		v.solver.Prepare(v.latent.Answers, v.shape)
		v.prepared = v.latent.Revision
	}
}

func (v *variational) Start() { v.combine() }

func (v *variational) Step(block.Clock) error {
	if v.kind == learned {
		v.learnVariance()
	}
	if v.combine(); math.IsNaN(v.term) || math.IsInf(v.term, 0) {
		return block.ErrDiverged
	}
	return nil
}

// combine finds every row's posterior from the codes last sent.
func (v *variational) combine() {
	v.prepare()
	v.pool.For(len(v.all), gauss.Grain, v.updateRows)
	v.term = floats.Sum(v.chunkTerms)
	v.announce()
}

// sumCodes adds the last sent moments of a row, from every code but one.
func (v *variational) sumCodes(mean, variance []float32, row int32, except *block.Code) {
	for _, code := range v.codes {
		if code == except {
			continue
		}
		if mean != nil {
			tensor.Add(mean, 1, code.Mean.Row(int(row)))
		}
		if variance != nil && !code.Variance.Empty() {
			tensor.Add(variance, 1, code.Variance.Row(int(row)))
		}
	}
}

func (v *variational) update(lo, hi, worker int) {
	w, rows := v.solver.Work(worker), v.all[lo:hi]
	clear(w.Prior.Data)
	for i, row := range rows {
		v.sumCodes(w.Prior.Row(i), nil, row, nil)
		w.Scale[i] = float32(v.level) * v.rowScale[row]
	}
	v.solver.Solve(worker, rows, false)
	if v.measuring {
		v.measure(lo, hi, worker)
		return
	}
	copy(v.latent.Mean.Slice(lo, hi).Data, w.Mean.Data)
	term := w.Settle(v.latent.Variance.Slice(lo, hi), v.points)

	// The variance s of z adds A²s to the posterior, and σ²Λ²A²s/2 to the KL.
	passed, cost := v.scratch[worker].Row(0), v.scratch[worker].Row(1)
	for i, row := range rows {
		clear(passed)
		v.sumCodes(nil, passed, row, nil)
		tensor.Mul(passed, passed, w.Shrink.Row(i))
		tensor.Mul(passed, passed, w.Shrink.Row(i))
		tensor.Add(v.latent.Variance.Row(int(row)), 1, passed)
		tensor.Mul(cost, w.Variance.Row(i), w.Precision.Row(i))
		tensor.Mul(cost, cost, w.Precision.Row(i))
		term -= float64(tensor.Dot(cost, passed)) / 2
	}
	v.chunkTerms[lo/gauss.Grain] = term
}

func (v *variational) View(name string, query view.Query) (view.View, error) {
	switch name {
	case mapView:
		return v.drawMap(v.latent.Mean, query, v.focusOn, v.imagine)
	case meanView:
		return v.heatmap(name, slices.Clone(v.latent.Mean.Data), meanNote), nil
	}
	note := varianceNote
	if v.points {
		note = "MAP keeps one point for each row, so only perception's own variance shows."
	}
	return v.heatmap(name, slices.Clone(v.latent.Variance.Data), note), nil
}
