package hinge

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat/distuv"

	"github.com/bdl-studio/studio/models/block"
	"github.com/bdl-studio/studio/models/internal/draw"
	"github.com/bdl-studio/studio/models/internal/gauss"
	"github.com/bdl-studio/studio/models/rng"
	"github.com/bdl-studio/studio/models/tensor"
	"github.com/bdl-studio/studio/models/view"
)

// sampled is the hinge between samplers. Perception draws z with h integrated
// out; then the hinge draws h, and under LV σ². Diagonal evidence has closed
// forms, and any other takes a solve.
type sampled struct {
	hinge
	code *block.Code
	key  rng.Key
	// squares holds each (h − z)² of the last draw.
	squares    tensor.Matrix
	chunkTerms []float64
	scratch    []tensor.Matrix // by worker
	epoch      int
	drawRows   func(lo, hi, worker int)

	batch *block.Batch
	// sums holds the squares behind each variance that rows share, and last their number.
	sums   []float32
	filter draw.Filter

	// drawer is made when it is first needed, because tasks are built after the
	// hinge. Prepared is the revision of the answers that it knows, or stale.
	drawer   *gauss.Drawer
	prepared int
	all      []int32
}

const (
	sampledGrain = 128
	// priorShape gives LV's variances an inverse-gamma prior whose mean is the
	// starting value and whose own variance is infinite.
	priorShape = 2
)

func newSampled(h hinge, code *block.Code, key rng.Key, batch *block.Batch) *sampled {
	rows, width := code.Mean.Rows, code.Mean.Cols
	s := &sampled{hinge: h, code: code, key: key, prepared: stale, all: tensor.Range(rows), squares: tensor.New(rows, width),
		chunkTerms: make([]float64, tensor.Chunks(rows, sampledGrain)),
		batch:      batch, sums: make([]float32, width+1), filter: draw.NewFilter(batch, width+1)}
	for range h.pool.Threads() {
		s.scratch = append(s.scratch, tensor.New(3, width))
	}
	s.drawRows = s.draw
	code.Evidence = s.evidence
	if code.Net != nil && !code.Alone {
		attachSampledFeedback(s)
	}
	return s
}

func (s *sampled) State(state *block.State) {
	s.hinge.State(state)
	block.KeepForTraining(state, "stored-squares", s.filter.Store)
	state.AfterLoad(func() { s.prepared = stale })
}

// coupled reports whether the evidence ties the dimensions of a row together.
func (s *sampled) coupled() bool {
	return slices.ContainsFunc(s.latent.Answers, func(q *block.Quadratic) bool { return !q.Shared.Empty() || q.Links.Rows > 0 })
}

func (s *sampled) prepare() {
	if s.drawer == nil {
		s.drawer = gauss.NewDrawer(s.pool, len(s.all), len(s.shape))
	}
	if s.prepared != s.latent.Revision {
		s.drawer.Prepare(s.latent.Answers, s.shape)
		s.prepared = s.latent.Revision
	}
}

// pose gives a worker the priors of some rows, whose codes are z.
func (s *sampled) pose(worker int, rows []int32, z tensor.Matrix) *gauss.Work {
	w := s.drawer.Work(worker)
	copy(w.Prior.Data, z.Data)
	for i, row := range rows {
		w.Scale[i] = float32(s.level) * s.rowScale[row]
	}
	return w
}

// evidence writes Λ/(1 + σ²Λ) and η/(1 + σ²Λ), for diagonal answers.
func (s *sampled) evidence(row int, precision, shift []float32) {
	clear(precision)
	clear(shift)
	for _, answer := range s.latent.Answers {
		tensor.Add(precision, 1, answer.Diagonal.Row(row))
		tensor.Add(shift, 1, answer.Shift.Row(row))
	}
	if scale := float32(s.level) * s.rowScale[row]; scale > 0 {
		for k, shape := range s.shape {
			shrink := 1 / (1 + scale*shape*precision[k])
			precision[k], shift[k] = precision[k]*shrink, shift[k]*shrink
		}
	}
}

// conditional writes the mean and variance of a row of h, given all else, for
// diagonal answers.
func (s *sampled) conditional(row int, mean, variance []float32) {
	s.evidence(row, variance, mean)
	for k, z := range s.code.Mean.Row(row) {
		prior, precision := float32(s.level)*s.rowScale[row]*s.shape[k], variance[k]
		mean[k], variance[k] = z+prior*(mean[k]-precision*z), max(prior*(1-prior*precision), 0)
	}
}

func (s *sampled) Start() { s.Sweep(0, s.batch == nil) }

func (s *sampled) Steps() int { return s.batch.OwnSteps() }

func (s *sampled) Step(clock block.Clock) error {
	if s.Sweep(clock.Epoch, true); math.IsNaN(s.term) {
		return block.ErrDiverged
	}
	return nil
}

func (s *sampled) Sweep(number int, learn bool) {
	s.epoch = number
	if s.kind == zero {
		copy(s.latent.Mean.Data, s.code.Mean.Data)
	} else {
		if s.coupled() {
			s.prepare()
		}
		s.pool.For(s.squares.Rows, sampledGrain, s.drawRows)
		s.term = floats.Sum(s.chunkTerms) * s.batch.Scale()
	}
	if s.kind == learned && (learn || s.sharing == perRow) && !math.IsNaN(s.term) {
		s.drawVariances()
		s.prepared = stale
	}
	if number > 0 && s.code.Redraw != nil && s.latent.Tosses() > 0 {
		s.redraw()
	}
	s.announce()
}

// redraw lets perception move z with the noise h − z held fixed. That leaves the
// Pólya-gamma variables out of date, and the tasks draw them next.
func (s *sampled) redraw() {
	h, z := s.latent.Mean, s.code.Mean
	if s.kind == zero {
		s.code.Redraw(tensor.Matrix{})
		copy(h.Data, z.Data)
		return
	}
	tensor.Add(h.Data, -1, z.Data)
	s.code.Redraw(h)
	tensor.Add(h.Data, 1, z.Data)
}

func (s *sampled) draw(lo, hi, worker int) {
	spread, noise, prior := s.scratch[worker].Row(0), s.scratch[worker].Row(1), s.scratch[worker].Row(2)
	key, coupled, logDensity := s.key.For("h").At(s.epoch), s.coupled(), 0.0
	for first := lo; coupled && first < hi; first += gauss.Grain {
		last := min(first+gauss.Grain, hi)
		w := s.pose(worker, s.all[first:last], s.code.Mean.Slice(first, last))
		s.drawer.Draw(worker, s.all[first:last], key)
		copy(s.latent.Mean.Slice(first, last).Data, w.Mean.Data)
	}
	for row := lo; row < hi; row++ {
		h, squares := s.latent.Mean.Row(row), s.squares.Row(row)
		if !coupled {
			s.conditional(row, h, spread)
			tensor.Sqrt(spread, spread)
			tensor.Normal(noise, key.At(row))
			tensor.AddProduct(h, spread, noise)
		}

		tensor.AddScaled(squares, h, -1, s.code.Mean.Row(row))
		tensor.Mul(squares, squares, squares)
		tensor.Affine(prior, s.shape, float32(s.level)*s.rowScale[row], 0)
		tensor.Div(noise, squares, prior)
		tensor.Log(prior, prior)
		logDensity -= (float64(tensor.Sum(noise)+tensor.Sum(prior)) + float64(len(h))*math.Log(2*math.Pi)) / 2
	}
	s.chunkTerms[lo/sampledGrain] = logDensity
}

// drawVariances draws each variance from its inverse-gamma conditional, as a
// multiple of the level, which stays at its starting value.
func (s *sampled) drawVariances() {
	stream := s.key.For("variance").At(s.epoch).Stream()
	variance := func(sum, count float32) float32 {
		precision := distuv.Gamma{Alpha: priorShape + float64(count)/2, Beta: priorShape - 1 + float64(sum)/s.level/2, Src: &stream}
		return float32(1 / precision.Rand())
	}
	width := len(s.shape)
	if s.sharing == perRow {
		for row := range s.rowScale {
			s.rowScale[row] = variance(tensor.Sum(s.squares.Row(row)), float32(width))
		}
		return
	}
	clear(s.sums)
	tensor.AddColumnSums(s.sums[:width], s.squares)
	s.sums[width] = float32(s.squares.Rows)
	s.filter.Extend(s.sums)
	if s.sharing == shared {
		tensor.Fill(s.shape, variance(tensor.Sum(s.sums[:width]), s.sums[width]*float32(width)))
		return
	}
	for k, sum := range s.sums[:width] {
		s.shape[k] = variance(sum, s.sums[width])
	}
}

// conditionals returns the mean of h given all else, and the variance of each
// dimension given the row's other dimensions too.
func (s *sampled) conditionals() (mean, variance tensor.Matrix) {
	mean, variance = tensor.New(s.squares.Rows, s.squares.Cols), tensor.New(s.squares.Rows, s.squares.Cols)
	if !s.coupled() {
		for row := range mean.Rows {
			s.conditional(row, mean.Row(row), variance.Row(row))
		}
		return mean, variance
	}
	s.prepare()
	s.pool.For(mean.Rows, gauss.Grain, func(lo, hi, worker int) {
		w := s.pose(worker, s.all[lo:hi], s.code.Mean.Slice(lo, hi))
		s.drawer.Solve(worker, s.all[lo:hi], false)
		copy(mean.Slice(lo, hi).Data, w.Mean.Data)
		w.Settle(variance.Slice(lo, hi), false)
	})
	return mean, variance
}

func (s *sampled) View(name string, query view.Query) (view.View, error) {
	mean, variance := s.conditionals()
	if name == mapView {
		return s.drawMap(mean, query, func(row int) focus {
			f := focus{content: s.code.Mean.Row(row), doubt: make([]float32, mean.Cols), mean: mean.Row(row), variance: variance.Row(row)}
			s.priorVariance(row, f.doubt)
			return f
		}, nil)
	}
	note := "Given the sampler's latest draw of every other variable."
	if s.batch != nil {
		note = "The latest minibatch, given the sampler's latest draw of every other variable."
	}
	if name == meanView {
		return s.heatmap(name, mean.Data, note), nil
	}
	return s.heatmap(name, variance.Data, note), nil
}
