package pfa

import (
	"math"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat/distuv"

	"github.com/bdl-studio/studio/models/block"
	"github.com/bdl-studio/studio/models/data"
	"github.com/bdl-studio/studio/models/internal/draw"
	"github.com/bdl-studio/studio/models/internal/topic"
	"github.com/bdl-studio/studio/models/rng"
	"github.com/bdl-studio/studio/models/tensor"
)

// grain is the number of documents or words that a thread takes at a time.
const grain = 64

// gating is the part of the model that every sampler has. Its rows are those of the hinge,
// and its rows of topics, but for the answer's, are padded as topic.Tokens pads them.
//
// With θ integrated out, an open topic has a negative binomial number of tokens, and none
// with chance exp(−r·e), where e = −log(1 − p) is the document's exposure. So a topic with no
// token is open with chance q = sigmoid(h − r·e). With the gates integrated out too, a token picks
// a topic as in LDA, with a pseudo-count of r if the document uses the topic and of r·q if not.
type gating struct {
	pool      *tensor.Pool
	key       rng.Key
	documents *data.Plate
	words     *data.Features
	hinge     *block.Latent
	// answer holds the gates, less ½, and their Pólya-gamma draws.
	answer    block.Quadratic
	topics    int
	smoothing float32
	burnIn    float64
	// The gamma prior of γ₀.
	strengthShape, strengthRate float64
	// p is ½ unless lengths are learned, and is then beta with both shapes lengthShape. That is
	// nearly flat in the log odds, so a document's length says nothing about its gates.
	learnsLengths bool
	lengthShape   float32

	strengths []float32 // r
	strength  float64   // γ₀
	exposures []float32 // by row
	terms     [2]float64
	burnedIn  uint8

	// open is set during the warm-up, when every topic may be used everywhere.
	open    bool
	counts  tensor.Matrix // the tokens of each topic in each row
	unused  tensor.Matrix // r·q
	chances tensor.Matrix // the mean of φ, words × topics
	// statistics has each topic's tables, and then the exposures of the rows in which it is open.
	statistics      []float32
	chunkStatistics tensor.Matrix
	chunkTerms      []float64
	workers         []*worker
}

// worker is one thread's scratch space.
type worker struct {
	sampler              draw.Sampler
	weights, noise, sums []float32
	rates                [grain]float32
	odds                 [2][grain]float32
}

func newGating(s *block.Setup, words *data.Features, counts tensor.Matrix) gating {
	k, rows, width := s.Params.Int("topics"), counts.Rows, counts.Cols
	g := gating{
		pool: s.Pool, key: s.Key, documents: s.Rows, words: words, hinge: block.Input[*block.Latent](s, "gates"),
		answer: block.Quadratic{Shift: tensor.New(rows, k), Diagonal: tensor.New(rows, k), Coins: true},
		topics: k, smoothing: float32(s.Params.Float("smoothing")), burnIn: s.Params.Float("burn-in"), strengthShape: 1, strengthRate: 0.01,
		strengths: make([]float32, width), counts: counts, unused: tensor.New(rows, width), chances: tensor.New(words.Values.Cols, width),
		learnsLengths: s.Params.Text("lengths") == "learned", lengthShape: 0.01, exposures: make([]float32, rows),
		statistics: make([]float32, 2*k), chunkStatistics: tensor.New(tensor.Chunks(rows, grain), 2*k), chunkTerms: make([]float64, tensor.Chunks(rows, grain)),
	}
	for range s.Pool.Threads() {
		g.workers = append(g.workers, &worker{weights: make([]float32, width), noise: make([]float32, k), sums: make([]float32, width)})
	}
	return g
}

func (g *gating) join(fit func() topic.Fit) {
	g.hinge.Answers, g.hinge.Describe = append(g.hinge.Answers, &g.answer), func() []block.Dimension { return fit().Describe() }
}

// The warm-up is LDA, with a prior that sums to startingStrength.
const startingStrength = 16

func (g *gating) start() {
	tensor.Fill(g.strengths[:g.topics], startingStrength/float32(g.topics))
	tensor.Fill(g.exposures, math.Ln2)
	g.strength, g.open = 1, true
}

// enter sets the phase from the share of the run that is over when this step ends. The
// warm-up takes the early steps of the burn-in.
func (g *gating) enter(progress float64, early bool) {
	if g.open = early && progress <= g.burnIn; progress > g.burnIn {
		g.burnedIn = 1
	}
}

func (g *gating) prior(row int) topic.Prior {
	return topic.Prior{Used: g.strengths, Unused: g.unused.Row(row)}
}

// findPriors must follow any change of the hinge or the strengths.
func (g *gating) findPriors(lo, hi, _ int) {
	const floor = 1e-12 // leaves a document's only token a topic to go to
	for row := lo; row < hi; row++ {
		unused := g.unused.Row(row)[:g.topics]
		if g.open {
			copy(unused, g.strengths)
			continue
		}
		tensor.AddScaled(unused, g.hinge.Mean.Row(row), -g.exposures[row], g.strengths)
		tensor.Sigmoid(unused, unused)
		tensor.Affine(unused, unused, 1, floor)
		tensor.Mul(unused, unused, g.strengths)
	}
}

// drawGates draws the gates given the tokens, the exposures, the table counts that make the
// strengths conjugate, and the Pólya-gamma variables of the answer. It returns the gates' log density.
func (g *gating) drawGates(key rng.Key) float64 {
	g.pool.For(g.counts.Rows, grain, func(lo, hi, thread int) { g.drawGateRows(lo, hi, g.workers[thread], key.For("gates").At(lo).Stream()) })
	g.hinge.Revision++
	clear(g.statistics)
	tensor.AddColumnSums(g.statistics, g.chunkStatistics)
	return floats.Sum(g.chunkTerms)
}

func (g *gating) drawGateRows(lo, hi int, w *worker, stream rng.Stream) {
	gates, logits := g.answer.Shift.Slice(lo, hi).Data, g.hinge.Mean.Slice(lo, hi).Data
	statistics := g.chunkStatistics.Row(lo / grain)
	clear(statistics)
	for row := lo; row < hi; row++ {
		gate, unused := g.answer.Shift.Row(row), g.unused.Row(row)
		tensor.Uniform(w.noise, stream.Key())
		tensor.Mul(w.noise, w.noise, g.strengths)
		for k, tokens := range g.counts.Row(row)[:g.topics] {
			// In the warm-up, perception learns which topics are in use.
			on := bit(tokens > 0) | bit(w.noise[k] < unused[k])&^bit(g.open)
			gate[k] = float32(on)
			if tokens > 0 {
				statistics[k] += float32(draw.Tables(int(tokens), float64(g.strengths[k]), &stream))
			}
		}
		w.odds[0][row-lo], w.odds[1][row-lo] = g.lengthShape+tensor.Sum(g.counts.Row(row)), g.lengthShape+tensor.Dot(gate, g.strengths)
	}
	if g.learnsLengths { // p is beta, so p/(1 − p) is a ratio of gammas
		odds, divisors := w.odds[0][:hi-lo], w.odds[1][:hi-lo]
		w.sampler.Gamma(odds, odds, stream.Key())
		w.sampler.Gamma(divisors, divisors, stream.Key())
		for i := range odds {
			g.exposures[lo+i] = float32(math.Log1p(float64(odds[i] / divisors[i])))
		}
	}
	for row := lo; row < hi; row++ {
		tensor.Add(statistics[g.topics:], g.exposures[row], g.answer.Shift.Row(row))
	}
	g.chunkTerms[lo/grain] = w.sampler.LogBernoulli(gates, logits)
	tensor.Affine(gates, gates, 1, -0.5)
	w.sampler.PolyaGamma(g.answer.Diagonal.Slice(lo, hi).Data, logits, stream.Key())
}

// bit compiles without a branch, which random gates would mispredict.
func bit(b bool) int {
	if b {
		return 1
	}
	return 0
}

// drawStrengths draws γ₀ with r integrated out, and then r.
func (g *gating) drawStrengths(key rng.Key) {
	if g.open {
		return
	}
	stream, tables, exposures := key.For("strengths").Stream(), g.statistics[:g.topics], g.statistics[g.topics:]
	shape, rate := g.strengthShape, g.strengthRate
	for k := range tables {
		shape += float64(draw.Tables(int(tables[k]+0.5), g.strength, &stream))
		rate += math.Log1p(float64(exposures[k]))
	}
	g.strength = distuv.Gamma{Alpha: shape, Beta: rate, Src: &stream}.Rand()
	for k := range tables {
		strength := distuv.Gamma{Alpha: g.strength + float64(tables[k]), Beta: 1 + float64(exposures[k]), Src: &stream}.Rand()
		g.strengths[k] = float32(max(strength, draw.Smallest))
	}
}

// intensities returns the mean of a row's θ given its tokens, over p, in a thread's scratch space.
func (g *gating) intensities(row, thread int) []float32 {
	weights := g.workers[thread].weights
	g.prior(row).Weigh(weights, g.counts.Row(row))
	return weights
}

// logWords returns the log likelihood of the rows' words at the means of θ and φ, less
// the factorials of the counts.
func (g *gating) logWords(documentOf func(row int) int) float64 {
	g.pool.For(g.counts.Rows, grain, func(lo, hi, thread int) {
		sum := 0.0
		for row := lo; row < hi; row++ {
			intensities := g.intensities(row, thread)
			tensor.Scale(intensities, float32(-math.Expm1(-float64(g.exposures[row]))))
			words, counts := g.words.Values.Row(documentOf(row))
			for first := 0; first < len(words); first += grain {
				rates := g.workers[thread].rates[:min(grain, len(words)-first)]
				tensor.DotRows(rates, intensities, g.chances, words[first:][:len(rates)])
				tensor.Log(rates, rates)
				sum += float64(tensor.Dot(rates, counts[first:]))
			}
			sum -= float64(tensor.Sum(intensities))
		}
		g.chunkTerms[lo/grain] = sum
	})
	return floats.Sum(g.chunkTerms)
}

func logFactorials(counts []float32) (sum float64) {
	for _, count := range counts {
		if count > 1 {
			logFactorial, _ := math.Lgamma(float64(count) + 1)
			sum += logFactorial
		}
	}
	return sum
}

func (g *gating) rate(row int, word int32) float32 {
	return tensor.Dot(g.chances.Row(int(word)), g.intensities(row, 0))
}

func (g *gating) totalRate(row int) float32 { return tensor.Sum(g.intensities(row, 0)) }

func (g *gating) BurnedIn() bool { return g.burnedIn == 1 }

func (g *gating) Terms(bool) []float64 { return []float64{g.terms[0], g.terms[1]} }

func (g *gating) state(s *block.State) {
	block.Keep(s, "strengths", g.strengths[:g.topics])
	block.KeepValue(s, "strength", &g.strength)
	block.KeepForTraining(s, "exposures", g.exposures)
	block.Keep(s, "answer/shift", g.answer.Shift.Data)
	block.Keep(s, "answer/precision", g.answer.Diagonal.Data)
	block.Keep(s, "terms", g.terms[:])
	block.KeepValue(s, "burned-in", &g.burnedIn)
}

// fitOf gives a new document the prior of each topic's strength, times the share of rows
// in which its gate is open.
func (g *gating) fitOf(byWord, byDocument tensor.Matrix) topic.Fit {
	prior, rows := make([]float32, g.topics), float32(g.counts.Rows)
	tensor.AddColumnSums(prior, g.answer.Shift)
	tensor.Affine(prior, prior, 1/(rows+1), (rows/2+1)/(rows+1))
	tensor.Mul(prior, prior, g.strengths)
	return topic.Fit{Documents: g.documents, Words: g.words, ByWord: byWord, ByDocument: byDocument, Smoothing: g.smoothing, Prior: prior}
}
