package wmf

import (
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/bdl-studio/studio/models/block"
	"github.com/bdl-studio/studio/models/internal/gauss"
	"github.com/bdl-studio/studio/models/tensor"
)

const rowGrain = 256

// side is the users or the items. The model is symmetric in the two.
type side struct {
	model          *model
	plate          block.Plate
	other          *side
	ratings        tensor.Sparse // a row for each member of the side
	mean, variance tensor.Matrix
	revision       int // rises whenever the posterior changes
	// Each member's bias, which only explicit ratings use.
	bias, biasVariance []float32

	// answer is what the ratings and the other side say about this one. For a row
	// whose links have the weights w, and E[vvᵀ] = v·vᵀ + diag(variance):
	//
	//	Λ = Shared + Σ w·E[vvᵀ]        η = Σ pull·v
	answer block.Quadratic
	pulls  []float32

	// hinge owns the posterior. If it is nil, the side finds its own, under a
	// prior with a variance for each dimension.
	hinge      *block.Latent
	prior      []float32
	solver     *gauss.Solver
	term       float64
	all        []int32
	chunkTerms []float64
}

func (m *model) newSide(plate block.Plate, ratings tensor.Sparse, width int, priorVariance float64, hinge *block.Latent) *side {
	rows := ratings.Rows
	s := &side{
		model: m, plate: plate, ratings: ratings, hinge: hinge, all: tensor.Range(rows), pulls: make([]float32, ratings.Len()), prior: make([]float32, width),
		bias: make([]float32, rows), biasVariance: make([]float32, rows),
		answer: block.Quadratic{Shift: tensor.New(rows, width), Diagonal: tensor.New(rows, width), Shared: tensor.New(width, width),
			Links: ratings.WithValues(make([]float32, ratings.Len()))},
	}
	tensor.Fill(s.prior, float32(priorVariance))
	if hinge != nil {
		s.mean, s.variance = hinge.Mean, hinge.Variance
		hinge.Answers, hinge.Listeners = append(hinge.Answers, &s.answer), append(hinge.Listeners, s.changed)
		return s
	}
	s.mean, s.variance, s.solver = tensor.New(rows, width), tensor.New(rows, width), gauss.NewSolver(m.pool, width)
	s.chunkTerms = make([]float64, tensor.Chunks(rows, gauss.Grain))
	return s
}

// face makes other the side that this one's answer comes from.
func (s *side) face(other *side) { s.other, s.answer.Vectors = other, other.mean }

// changed follows any change to the side's posterior.
func (s *side) changed() {
	s.revision++
	s.other.listen()
}

// listen rewrites the answer from the other side's posterior.
func (s *side) listen() {
	s.model.likelihood.weigh(s)
	s.model.pool.For(s.mean.Rows, rowGrain, s.sumLinks)
	s.model.likelihood.finish(s)
	if s.hinge != nil {
		s.hinge.Revision++
	}
}

func (s *side) sumLinks(lo, hi, _ int) {
	clear(s.answer.Shift.Slice(lo, hi).Data)
	clear(s.answer.Diagonal.Slice(lo, hi).Data)
	for row := lo; row < hi; row++ {
		links, weights := s.answer.Links.Row(row)
		tensor.AddRows(s.answer.Diagonal.Row(row), s.other.variance, links, weights)
		tensor.AddRows(s.answer.Shift.Row(row), s.answer.Vectors, links, s.pulls[s.ratings.Start[row]:])
	}
}

// secondMoment sets out = weight·Σ E[xxᵀ] over the given rows x, which have these moments.
func secondMoment(pool *tensor.Pool, out tensor.Matrix, weight float32, mean, variance tensor.Matrix, rows []int32) {
	const mostParts = 16
	grain := max(tensor.Chunks(len(rows), mostParts), rowGrain)
	parts := tensor.New(tensor.Chunks(len(rows), grain), len(out.Data))
	pool.For(len(rows), grain, func(lo, hi, worker int) {
		sum := tensor.Matrix{Rows: out.Rows, Cols: out.Cols, Data: parts.Row(lo / grain)}
		gathered, spread := tensor.New(rowGrain, out.Cols), make([]float32, out.Cols)
		for some := range slices.Chunk(rows[lo:hi], rowGrain) {
			x := gathered.Slice(0, len(some))
			x.Gather(mean, some)
			pool.Serial(worker).Mul(sum, x, x, tensor.TransposeA|tensor.Accumulate)
			for _, row := range some {
				tensor.Add(spread, 1, variance.Row(int(row)))
			}
		}
		for k, total := range spread {
			sum.Row(k)[k] += total
		}
	})
	clear(out.Data)
	tensor.AddColumnSums(out.Data, parts)
	tensor.Scale(out.Data, weight)
}

// solve finds the posterior of a side that has no hinge.
func (s *side) solve() {
	s.solver.Prepare([]*block.Quadratic{&s.answer}, s.prior)
	s.model.pool.For(s.mean.Rows, gauss.Grain, s.solveChunk)
	s.term = floats.Sum(s.chunkTerms)
}

func (s *side) solveChunk(lo, hi, worker int) {
	w, mean := s.solver.Work(worker), s.mean.Slice(lo, hi).Data
	tensor.Fill(w.Scale, 1)
	copy(w.Mean.Data, mean)
	s.solver.Solve(worker, s.all[lo:hi], true)
	copy(mean, w.Mean.Data)
	s.chunkTerms[lo/gauss.Grain] = w.Settle(s.variance.Slice(lo, hi), s.model.points)
}
