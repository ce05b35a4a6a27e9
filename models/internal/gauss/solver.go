// Package gauss combines a diagonal Gaussian prior with Gaussian evidence, one
// row of a plate at a time.
//
// A row h has the prior N(f, D), with D = scale·diag(shape), and evidence with
// precision Λ and shift η. The posterior mean is f + D·g, where the pull
//
//	g = (I + ΛD)⁻¹(η − Λf)
//
// is also the gradient of the log evidence with respect to f. A scale of zero
// is no special case: the mean is f, and g is the evidence's own gradient.
package gauss

import (
	"math"

	"gonum.org/v1/gonum/mat"

	"github.com/bdl-studio/studio/models/block"
	"github.com/bdl-studio/studio/models/tensor"
)

// Grain is the most rows that one call of Solve takes.
const Grain = 36

// tolerance is the share of a row's gain in the objective that conjugate
// gradients may leave. The system is at least as stiff as its preconditioner,
// so the residual's energy bounds what is left.
const tolerance = 1e-5

// Solver finds posteriors by conjugate gradients. It is preconditioned by the
// part of Λ that all rows share, so a row needs about one iteration per link.
type Solver struct {
	pool    *tensor.Pool
	width   int
	answers []*block.Quadratic

	shape, inverseShape           []float32
	shared                        tensor.Matrix
	sharedDiagonal, sharedWeights []float32
	// (diag(shape)⁻¹ + scale·shared)⁻¹ = basis·diag(1/(1 + scale·spectrum))·basisᵀ
	basis, basisT tensor.Matrix
	spectrum      []float32

	workers []*Work
}

// Work is one thread's problem, with a row for each row being solved. The
// caller fills Prior and Scale, and Solve fills the rest.
type Work struct {
	Prior tensor.Matrix // f
	Scale []float32

	Mean      tensor.Matrix // the posterior mean; read first by a warm start
	Pull      tensor.Matrix // g
	Precision tensor.Matrix // the diagonal of Λ
	Variance  tensor.Matrix // the prior variance D
	// Shrink is 1/(1 + D·Precision). Variance∘Shrink is the variance of the best
	// diagonal posterior.
	Shrink tensor.Matrix

	// Conjugate gradients keep their unfinished rows at the front of these.
	active                                 []progress
	residual, direction, image, damping, z tensor.Matrix
	rotated                                tensor.Matrix
	vector, dots                           []float32
}

type progress struct {
	row            int
	energy, gained float32
}

// NewSolver returns a solver for rows of the given width.
func NewSolver(pool *tensor.Pool, width int) *Solver {
	square := func() tensor.Matrix { return tensor.New(width, width) }
	vector := func() []float32 { return tensor.New(1, width).Data }
	s := &Solver{pool: pool, width: width, shared: square(), basis: square(), basisT: square(),
		shape: vector(), inverseShape: vector(), sharedDiagonal: vector(), spectrum: vector()}
	for range pool.Threads() {
		w := &Work{Scale: tensor.New(1, Grain).Data, active: make([]progress, Grain), vector: vector(), dots: tensor.New(1, 64).Data}
		for _, m := range []*tensor.Matrix{&w.Prior, &w.Mean, &w.Pull, &w.Precision, &w.Variance, &w.Shrink,
			&w.residual, &w.direction, &w.image, &w.damping, &w.z, &w.rotated} {
			*m = tensor.New(Grain, width)
		}
		s.workers = append(s.workers, w)
	}
	return s
}

// Work returns the buffers of one of the pool's workers.
func (s *Solver) Work(worker int) *Work { return s.workers[worker] }

// Prepare takes the evidence, which adds up, and the positive shape of the
// prior variance. It costs O(width³), and must follow any change to either. If
// the evidence is not finite, neither are the solutions.
func (s *Solver) Prepare(answers []*block.Quadratic, shape []float32) {
	s.answers, s.sharedWeights = answers, nil
	clear(s.shared.Data)
	for _, answer := range answers {
		if !answer.Shared.Empty() {
			tensor.Add(s.shared.Data, 1, answer.Shared.Data)
			s.sharedWeights = answer.SharedWeights
		}
	}
	root := make([]float64, s.width)
	for k, d := range shape {
		s.shape[k], s.inverseShape[k], s.sharedDiagonal[k], root[k] = d, 1/d, s.shared.Row(k)[k], math.Sqrt(float64(d))
	}
	scaled := s.shared.Symmetric()
	for i := range root {
		for j := i; j < len(root); j++ {
			scaled.SetSym(i, j, root[i]*scaled.At(i, j)*root[j])
		}
	}
	var eigen mat.EigenSym
	if size := mat.Norm(scaled, 1); math.IsNaN(size) || math.IsInf(size, 0) || !eigen.Factorize(scaled, true) {
		tensor.Fill(s.basis.Data, float32(math.NaN()))
		return
	}
	var vectors mat.Dense
	eigen.VectorsTo(&vectors)
	vectors.Apply(func(i, _ int, v float64) float64 { return root[i] * v }, &vectors)
	s.basis.Set(&vectors)
	tensor.Transpose(s.basisT, s.basis)
	for k, value := range eigen.RawValues() {
		s.spectrum[k] = float32(max(value, 0))
	}
}

// Solve fills the worker's Work for the given rows of the plate. A warm start
// begins from Work.Mean, needs scales well above zero, and never ends worse.
//
// With x = shape∘g, it solves the symmetric system (diag(shape)⁻¹ + scale·Λ)x = η − Λf.
func (s *Solver) Solve(worker int, rows []int32, warm bool) {
	w, pool, n := s.workers[worker], s.pool.Serial(worker), len(rows)
	size := n * s.width
	if !warm {
		copy(w.Mean.Data[:size], w.Prior.Data)
	}
	pool.Mul(w.residual.Slice(0, n), w.Mean.Slice(0, n), s.shared, tensor.Plain)
	clear(w.Pull.Data[:size]) // holds x until the end
	w.active = w.active[:n]
	for i, row := range rows {
		residual, x := w.residual.Row(i), w.Pull.Row(i)
		w.active[i] = progress{row: i}
		tensor.Scale(residual, -s.sharedWeight(row))
		if warm {
			tensor.AddScaled(x, w.Mean.Row(i), -1, w.Prior.Row(i))
			tensor.Scale(x, 1/w.Scale[i])
			tensor.Mul(w.vector, x, s.inverseShape)
			tensor.Add(residual, -1, w.vector)
		}
		for _, answer := range s.answers {
			tensor.Add(residual, 1, answer.Shift.Row(int(row)))
			w.active[i].gained += tensor.Dot(x, answer.Shift.Row(int(row)))
		}
		s.addOwn(w, residual, -1, w.Mean.Row(i), row)
		tensor.Affine(w.damping.Row(i), s.spectrum, w.Scale[i]*s.sharedWeight(row), 1)
	}

	s.iterate(w, pool, rows)

	for i, row := range rows {
		tensor.AddScaled(w.Mean.Row(i), w.Prior.Row(i), w.Scale[i], w.Pull.Row(i))
		tensor.Mul(w.Pull.Row(i), w.Pull.Row(i), s.inverseShape)
		tensor.Affine(w.Variance.Row(i), s.shape, w.Scale[i], 0)
		s.diagonal(w, w.Precision.Row(i), row)
	}
	ones, shrink := w.z.Data[:size], w.Shrink.Data[:size]
	tensor.Fill(ones, 1)
	copy(shrink, ones)
	tensor.AddProduct(shrink, w.Variance.Data, w.Precision.Data)
	tensor.Div(shrink, ones, shrink)
}

func (s *Solver) sharedWeight(row int32) float32 {
	if s.sharedWeights == nil {
		return 1
	}
	return s.sharedWeights[row]
}

// iterate runs preconditioned conjugate gradients on all rows in step, so that
// the preconditioner P is two matrix products. The image P·direction follows
// from the residuals, so the shared part of Λ is never multiplied again.
func (s *Solver) iterate(w *Work, pool *tensor.Pool, rows []int32) {
	for round := 0; len(w.active) > 0 && round < 2*s.width+10; round++ {
		rotated := w.rotated.Slice(0, len(w.active))
		pool.Mul(rotated, w.residual.Slice(0, rotated.Rows), s.basis, tensor.Plain)
		tensor.Div(rotated.Data, rotated.Data, w.damping.Data)
		pool.Mul(w.z.Slice(0, rotated.Rows), rotated, s.basisT, tensor.Plain)

		for i := len(w.active) - 1; i >= 0; i-- {
			if s.advance(w, i, rows, round == 0) {
				continue
			}
			last := len(w.active) - 1
			for _, m := range [...]tensor.Matrix{w.residual, w.direction, w.image, w.damping} {
				copy(m.Row(i), m.Row(last))
			}
			w.active[i], w.active = w.active[last], w.active[:last]
		}
	}
}

// advance takes one step for the i-th active row, and reports whether it needs more.
func (s *Solver) advance(w *Work, i int, rows []int32, first bool) bool {
	p := &w.active[i]
	residual, direction, image := w.residual.Row(i), w.direction.Row(i), w.image.Row(i)
	energy := tensor.Dot(residual, w.z.Row(i))
	if first {
		p.gained = max(p.gained, 0)
		copy(direction, w.z.Row(i))
		copy(image, residual)
	} else {
		tensor.AddScaled(direction, w.z.Row(i), energy/p.energy, direction)
		tensor.AddScaled(image, residual, energy/p.energy, image)
	}
	if energy <= tolerance*p.gained+1e-30 {
		return false
	}
	p.energy = energy
	copy(w.vector, image)
	exact := !s.addOwn(w, w.vector, w.Scale[p.row], direction, rows[p.row])
	step := energy / tensor.Dot(direction, w.vector)
	tensor.Add(w.Pull.Row(p.row), step, direction)
	tensor.Add(residual, -step, w.vector)
	p.gained += step * energy
	return !exact && !math.IsNaN(float64(step))
}

// addOwn adds weight·(Λ − shared)·x to out, and reports whether the row has any such part.
func (s *Solver) addOwn(w *Work, out []float32, weight float32, x []float32, row int32) (has bool) {
	if weight == 0 {
		return false
	}
	for _, answer := range s.answers {
		if !answer.Diagonal.Empty() && tensor.Sum(answer.Diagonal.Row(int(row))) != 0 {
			has = true
			product := w.rotated.Row(0)
			tensor.Mul(product, answer.Diagonal.Row(int(row)), x)
			tensor.Add(out, weight, product)
		}
		if answer.Links.Rows == 0 {
			continue
		}
		links, weights := answer.Links.Row(int(row))
		for ; len(links) > 0; has = true {
			dots := w.dots[:min(len(links), len(w.dots))]
			tensor.DotRows(dots, x, answer.Vectors, links[:len(dots)])
			for n := range dots {
				dots[n] *= weight * weights[n]
			}
			tensor.AddRows(out, answer.Vectors, links[:len(dots)], dots)
			links, weights = links[len(dots):], weights[len(dots):]
		}
	}
	return has
}

// diagonal writes the diagonal of a row's Λ.
func (s *Solver) diagonal(w *Work, out []float32, row int32) {
	tensor.Affine(out, s.sharedDiagonal, s.sharedWeight(row), 0)
	for _, answer := range s.answers {
		if !answer.Diagonal.Empty() {
			tensor.Add(out, 1, answer.Diagonal.Row(int(row)))
		}
		if answer.Links.Rows == 0 {
			continue
		}
		links, weights := answer.Links.Row(int(row))
		for n, link := range links {
			tensor.Mul(w.vector, answer.Vectors.Row(int(link)), answer.Vectors.Row(int(link)))
			tensor.Add(out, weights[n], w.vector)
		}
	}
}

// Settle writes the variance of the first rows of a solved Work, and returns their
// term of the objective. That is −KL(posterior ‖ prior) = −½Σ(D·g² + A − 1 − log A),
// with A the shrink. Point estimates have no variance, and their term is the log
// prior, which is left out where the prior is a point too.
func (w *Work) Settle(variance tensor.Matrix, points bool) float64 {
	size := len(variance.Data)
	terms, part := w.z.Data[:size], w.rotated.Data[:size]
	if points {
		clear(variance.Data)
		if w.Scale[0] == 0 {
			return 0
		}
		tensor.Affine(terms, w.Variance.Data, 2*math.Pi, 0)
		tensor.Log(terms, terms)
	} else {
		tensor.Mul(variance.Data, w.Variance.Data, w.Shrink.Data)
		tensor.Log(part, w.Shrink.Data)
		tensor.Affine(terms, w.Shrink.Data, 1, -1)
		tensor.Add(terms, -1, part)
	}
	tensor.Mul(part, w.Pull.Data, w.Variance.Data)
	tensor.AddProduct(terms, part, w.Pull.Data)
	return -tensor.LongSum(terms) / 2
}
