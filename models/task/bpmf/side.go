package bpmf

import (
	"github.com/bdl-studio/studio/models/block"
	"github.com/bdl-studio/studio/models/internal/gauss"
	"github.com/bdl-studio/studio/models/rng"
	"github.com/bdl-studio/studio/models/tensor"
)

// vague, times the prior's variance, is the solver's own diagonal prior. The real
// prior is not diagonal, so it goes in with the evidence, and this one is lost in rounding.
const vague = 1e8

// side is the users or the items. The model is symmetric in the two.
type side struct {
	pool       *tensor.Pool
	likelihood *likelihood
	plate      block.Plate
	targets    tensor.Sparse // a row for each member of the side
	raters     []int32       // the user behind each entry of targets
	pulls      tensor.Sparse // each target times its precision
	vectors    tensor.Matrix // the current draw
	// answer is what the ratings and the other side say about this one.
	answer block.Quadratic

	prior  *prior
	drawer *gauss.Drawer
	all    []int32
}

// newSide takes targets with a row for each member of the plate.
func newSide(pool *tensor.Pool, l *likelihood, plate block.Plate, targets tensor.Sparse, width int) *side {
	raters := targets.Index
	if plate == block.Users {
		raters = make([]int32, 0, targets.Len())
		for user := range targets.Rows {
			for range targets.RowLen(user) {
				raters = append(raters, int32(user))
			}
		}
	}
	return &side{pool: pool, likelihood: l, plate: plate, targets: targets, raters: raters, pulls: targets.WithValues(make([]float32, targets.Len())), answer: block.Quadratic{
		Shift: tensor.New(targets.Rows, width), Shared: tensor.New(width, width), Links: targets.WithValues(make([]float32, targets.Len())),
	}}
}

// own lets the side draw its vectors itself.
func (s *side) own(p *prior) {
	rows, width := s.answer.Shift.Rows, s.answer.Shift.Cols
	s.prior, s.vectors, s.drawer, s.all = p, tensor.New(rows, width), gauss.NewDrawer(s.pool, rows, width), tensor.Range(rows)
}

// listen rewrites the answer from the other side's vectors. For a row with the
// rated set L, precision τ and weight b for unrated pairs:
//
//	Λ = bτ·Σ_all v·vᵀ + (1 − b)·Σ_L τ·v·vᵀ        η = Σ_L τ·target·v
func (s *side) listen(other tensor.Matrix) {
	l, answer := s.likelihood, &s.answer
	clear(answer.Shared.Data)
	if all := other; l.absent > 0 {
		if s.plate == block.Users {
			all = l.knownRows(other)
		}
		tensor.Add(answer.Shared.Data, l.absent*l.level, gram(s.pool, all).Data)
	}
	answer.Vectors = other
	for i, user := range s.raters {
		precision := l.precision(user)
		answer.Links.Value[i], s.pulls.Value[i] = (1-l.absent)*precision, precision*s.targets.Value[i]
	}
	s.pool.MulSparse(answer.Shift, &s.pulls, other)
}

// sweep draws the vectors and then their prior, and returns the prior's term.
func (s *side) sweep(other tensor.Matrix, key rng.Key) float64 {
	s.condition(other)
	s.draw(s.vectors, key.For("vectors"))
	return s.prior.sweep(s.pool, s.vectors, key.For("prior"))
}

// condition makes the answer each row's posterior, given the other side and the prior.
func (s *side) condition(other tensor.Matrix) {
	s.listen(other)
	tensor.Add(s.answer.Shared.Data, 1, s.prior.precision.Data)
	shift, shape := make([]float32, other.Cols), make([]float32, other.Cols)
	for k := range shift {
		shift[k], shape[k] = tensor.Dot(s.prior.precision.Row(k), s.prior.mean), 1
	}
	for row := range s.all {
		tensor.Add(s.answer.Shift.Row(row), 1, shift)
	}
	s.drawer.Prepare([]*block.Quadratic{&s.answer}, shape)
}

// draw writes a draw from each row's posterior.
func (s *side) draw(out tensor.Matrix, key rng.Key) {
	s.each(out, func(worker int, rows []int32) { s.drawer.Draw(worker, rows, key) })
}

// solve writes the mean of each row's posterior.
func (s *side) solve(out tensor.Matrix) {
	s.each(out, func(worker int, rows []int32) { s.drawer.Solve(worker, rows, false) })
}

func (s *side) each(out tensor.Matrix, method func(worker int, rows []int32)) {
	s.pool.For(len(s.all), gauss.Grain, func(lo, hi, worker int) {
		w := s.drawer.Work(worker)
		for i := range hi - lo {
			copy(w.Prior.Row(i), s.prior.mean)
			w.Scale[i] = float32(vague * s.prior.variance)
		}
		method(worker, s.all[lo:hi])
		copy(out.Slice(lo, hi).Data, w.Mean.Data)
	})
}

func (s *side) state(state *block.State, name string) {
	block.Keep(state, name+"/vectors", s.vectors.Data)
	block.Keep(state, name+"/prior-mean", s.prior.mean)
	block.Keep(state, name+"/prior-precision", s.prior.precision.Data)
}
