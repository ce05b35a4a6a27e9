package lda

import (
	"math"
	"strconv"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mathext"

	"github.com/bdl-studio/studio/models/block"
	"github.com/bdl-studio/studio/models/data"
	"github.com/bdl-studio/studio/models/internal/gauss"
	"github.com/bdl-studio/studio/models/internal/topic"
	"github.com/bdl-studio/studio/models/refusal"
	"github.com/bdl-studio/studio/models/tensor"
	"github.com/bdl-studio/studio/models/view"
)

// dynamic holds q(θ) = Dirichlet(α + byDocument) and, for the path of each word's log weight
// in each topic, a Gaussian whose precision is the prior's plus a site at each time.
type dynamic struct {
	pool      *tensor.Pool
	documents *data.Plate
	words     *data.Features
	periods   topic.Periods
	periodOf  []int // of each document; the undated come last
	prior     gauss.Wiener
	origin    tensor.Matrix // words × topics: the log frequencies that the paths start around
	alpha     []float32
	static    *sampler // finds the starting point

	// These have a matrix of words × topics for each period.
	mean, sites []tensor.Matrix
	byDocument  tensor.Matrix

	// What follows from those. The last of chances and weights is their mean over time.
	variance, tokens []tensor.Matrix
	chances          []tensor.Matrix // exp(mean + variance/2)/ζ, which sums to 1 over words
	weights          []tensor.Matrix // exp(mean)/ζ, a lower bound on exp E log softmax
	totals           tensor.Matrix   // periods × topics: the sums of tokens
	ratios           tensor.Sparse
	terms            [2]float64

	scratch []dynamicScratch // by thread
}

type dynamicScratch struct {
	document tensor.Matrix
	// These have a column for each path of a few words. The first three have a row for each period.
	mean, precision, variance, kalman tensor.Matrix
}

const (
	// pathGrain is about the number of paths that a thread takes at a time.
	pathGrain = 512
	// startSweeps of LDA's sampler give the starting point, and documentRounds fit a document in an epoch.
	startSweeps, documentRounds = 60, 3
	// mostRise bounds a step of a log weight, beyond which exp is nothing like its tangent.
	mostRise = 1
)

func buildDynamic(s *block.Setup) (block.Block, error) {
	words, topics := block.Input[*data.Features](s, "counts"), s.Params.Int("topics")
	plain := *s
	plain.Params = block.Params{"topics": topics, "alpha": s.Params.Float("alpha"), "smoothing": 0.05, "priors": "fixed", "burn-in": 0.75}
	static, err := buildGibbs(&plain)
	if err != nil {
		return nil, err
	}
	counts, periods := &words.Values, topic.NewPeriods(words, s.Params.Int("times"))
	n := len(periods.Times)
	if n == 0 {
		return nil, refusal.New(s.ID, "no document has a time", "add a column named time or year, or use the lda block")
	}
	each := func(count int) (matrices []tensor.Matrix) {
		for range count {
			matrices = append(matrices, tensor.New(counts.Cols, topics))
		}
		return matrices
	}
	m := &dynamic{
		pool: s.Pool, documents: s.Rows, words: words, periods: periods, periodOf: make([]int, counts.Rows), static: static.(*sampler),
		prior: gauss.NewWiener(periods.Times, s.Params.Float("spread"), s.Params.Float("drift")), origin: tensor.New(counts.Cols, topics), alpha: make([]float32, topics),
		mean: each(n), sites: each(n), variance: each(n), tokens: each(n), chances: each(n + 1), weights: each(n + 1),
		byDocument: tensor.New(counts.Rows, topics), totals: tensor.New(n, topics), ratios: counts.WithValues(make([]float32, counts.Len())),
	}
	tensor.Fill(m.alpha, float32(s.Params.Float("alpha")))
	for period := range n + 1 {
		for _, row := range m.documentsAt(period) {
			m.periodOf[row] = period
		}
	}
	total := float32(tensor.LongSum(counts.Value)) + float32(counts.Cols)
	for word, count := range topic.Frequencies(counts) {
		tensor.Fill(m.origin.Row(word), float32(math.Log(float64((count+1)/total))))
	}
	for width := m.wordGrain() * topics; len(m.scratch) < s.Pool.Threads(); {
		m.scratch = append(m.scratch, dynamicScratch{tensor.New(4, topics), tensor.New(n, width), tensor.New(n, width), tensor.New(n, width), tensor.New(gauss.WienerScratch, width)})
	}
	return m, nil
}

func (m *dynamic) wordGrain() int { return tensor.Chunks(pathGrain, len(m.alpha)) }

func (m *dynamic) documentsAt(period int) []int32 {
	if period == len(m.mean) {
		return m.periods.Undated
	}
	return m.periods.Documents[period]
}

// Start gives every time the topics of plain LDA.
func (m *dynamic) Start() {
	m.static.Start()
	for sweep := range startSweeps {
		_ = m.static.Step(block.Clock{Epoch: sweep + 1, Epochs: startSweeps}) // a sweep cannot fail
	}
	fit := m.static.Topics()
	chances := fit.Chances()
	copy(m.byDocument.Data, fit.ByDocument.Data)
	for _, mean := range m.mean {
		tensor.Log(mean.Data, chances.Data)
	}
	m.refresh(0)
	for period, sites := range m.sites {
		m.expect(sites.Data, period, 0, sites.Rows)
	}
	m.refresh(0)
}

func (m *dynamic) Steps() int { return 1 }

func (m *dynamic) Step(block.Clock) error {
	m.eachWords(m.movePaths)
	m.refresh(documentRounds)
	return nil
}

// eachWords calls work on a few words at a time, with scratch that is as wide as their paths.
func (m *dynamic) eachWords(work func(lo, hi int, s dynamicScratch)) {
	m.pool.For(m.origin.Rows, m.wordGrain(), func(lo, hi, thread int) {
		s, width := m.scratch[thread], (hi-lo)*len(m.alpha)
		for _, part := range []*tensor.Matrix{&s.mean, &s.precision, &s.variance, &s.kalman} {
			part.Cols, part.Data = width, part.Data[:part.Rows*width]
		}
		work(lo, hi, s)
	})
}

// expect writes the tokens of some words that the topics expect in a period.
func (m *dynamic) expect(out []float32, period, lo, hi int) {
	for word, k := lo, len(m.alpha); word < hi; word++ {
		tensor.Mul(out[(word-lo)*k:][:k], m.chances[period].Row(word), m.totals.Row(period))
	}
}

// moveVariances moves the sites halfway to the expected tokens, where the ELBO is flat in
// the variances. It leaves the new variances in the scratch.
func (m *dynamic) moveVariances(lo, hi int, s dynamicScratch) {
	for period := range m.sites {
		sites, moved := m.sites[period].Slice(lo, hi).Data, s.precision.Row(period)
		m.expect(moved, period, lo, hi)
		tensor.Add(moved, 1, sites)
		tensor.Affine(moved, moved, 0.5, 1e-20) // the constant keeps an empty period clear of subnormal numbers
		copy(sites, moved)
	}
	m.prior.Filter(s.variance, s.precision, s.kalman)
	m.prior.SmoothVariances(s.variance, s.kalman)
}

// movePaths moves the variances, and then takes a Newton step in the means. Its curvature is the
// mean of the expected and the assigned tokens, so that a word seen far more than expected cannot overshoot.
func (m *dynamic) movePaths(lo, hi int, s dynamicScratch) {
	m.moveVariances(lo, hi, s)
	for period := range m.mean {
		curvature, shift, growth := s.precision.Row(period), s.mean.Row(period), s.variance.Row(period)
		tokens := m.tokens[period].Slice(lo, hi).Data
		tensor.Add(growth, -1, m.variance[period].Slice(lo, hi).Data)
		tensor.Scale(growth, 0.5)
		tensor.Exp(growth, growth)
		m.expect(curvature, period, lo, hi)
		tensor.Mul(curvature, curvature, growth)
		tensor.AddScaled(shift, tokens, -1, curvature)
		tensor.Add(curvature, 0.5, shift)
		tensor.AddProduct(shift, curvature, m.mean[period].Slice(lo, hi).Data)
	}
	m.prior.Filter(s.variance, s.precision, s.kalman)
	m.prior.SmoothMeans(s.mean, s.precision, s.variance, m.origin.Slice(lo, hi).Data, s.kalman)
	for period, mean := range m.mean {
		own, fall, least := mean.Slice(lo, hi).Data, s.kalman.Row(0), s.kalman.Row(1)
		tensor.AddScaled(fall, own, -1, s.mean.Row(period))
		tensor.Fill(least, -mostRise)
		tensor.Max(fall, fall, least)
		tensor.Add(own, -1, fall)
	}
}

// refresh rebuilds what follows from the paths, and then fits each document for some rounds.
func (m *dynamic) refresh(rounds int) {
	divergences, last := make([]float64, tensor.Chunks(m.origin.Rows, m.wordGrain())), len(m.mean)
	m.eachWords(func(lo, hi int, s dynamicScratch) {
		for period := range last {
			copy(s.mean.Row(period), m.mean[period].Slice(lo, hi).Data)
			copy(s.precision.Row(period), m.sites[period].Slice(lo, hi).Data)
		}
		divergences[lo/m.wordGrain()] = m.prior.Posterior(s.variance, s.mean, s.precision, m.origin.Slice(lo, hi).Data, s.kalman)
		for period := range last {
			copy(m.variance[period].Slice(lo, hi).Data, s.variance.Row(period))
		}
	})
	bounds := make([]float64, last)
	m.pool.For(last, 1, func(period, _, thread int) {
		m.normalise(period, m.scratch[thread].document.Row(0))
		bounds[period] = m.readPeriod(period, rounds, m.scratch[thread].document)
	})
	m.terms = [2]float64{floats.Sum(bounds), -floats.Sum(divergences)}
	if len(m.periods.Undated) == 0 {
		return
	}
	for _, matrices := range [][]tensor.Matrix{m.chances, m.weights} {
		clear(matrices[last].Data)
		for _, dated := range matrices[:last] {
			tensor.Add(matrices[last].Data, 1/float32(last), dated.Data)
		}
	}
	m.pool.For(len(m.periods.Undated), onlineGrain, func(lo, hi, thread int) {
		for _, row := range m.periods.Undated[lo:hi] {
			m.fitDocument(int(row), rounds, m.scratch[thread].document)
		}
	})
}

func (m *dynamic) normalise(period int, sums []float32) {
	chances, weights := m.chances[period], m.weights[period]
	tensor.Exp(weights.Data, m.mean[period].Data)
	tensor.AddScaled(chances.Data, m.mean[period].Data, 0.5, m.variance[period].Data)
	tensor.Exp(chances.Data, chances.Data)
	clear(sums)
	tensor.AddColumnSums(sums, chances)
	for word := range chances.Rows {
		tensor.Div(chances.Row(word), chances.Row(word), sums)
		tensor.Div(weights.Row(word), weights.Row(word), sums)
	}
}

// readPeriod fits a period's documents, gathers their tokens, and returns their part of the ELBO.
func (m *dynamic) readPeriod(period, rounds int, scratch tensor.Matrix) (bound float64) {
	tokens := m.tokens[period]
	clear(tokens.Data)
	for _, row := range m.periods.Documents[period] {
		shares := m.fitDocument(int(row), rounds, scratch)
		words, counts := m.words.Values.Row(int(row))
		_, ratios := m.ratios.Row(int(row))
		for i, word := range words {
			tensor.Add(tokens.Row(int(word)), ratios[i], shares)
		}
		tensor.Div(ratios, counts, ratios)
		tensor.Log(ratios, ratios)
		bound += float64(tensor.Dot(counts, ratios)) - dirichletKL(m.byDocument.Row(int(row)), m.alpha[0])
	}
	tensor.Mul(tokens.Data, tokens.Data, m.weights[period].Data)
	clear(m.totals.Row(period))
	tensor.AddColumnSums(m.totals.Row(period), tokens)
	return bound
}

// fitDocument goes on from a document's tokens. It returns exp E log θ, and leaves in
// its ratios each word's count over Σ exp E log θ · weight.
func (m *dynamic) fitDocument(row, rounds int, scratch tensor.Matrix) (shares []float32) {
	words, counts := m.words.Values.Row(row)
	_, ratios := m.ratios.Row(row)
	tokens, weights, shape, shares := m.byDocument.Row(row), m.weights[m.periodOf[row]], scratch.Row(2), scratch.Row(3)
	whole := float32(mathext.Digamma(float64(tensor.Sum(counts) + tensor.Sum(m.alpha))))
	less := func(logs []float32) { tensor.Affine(logs, logs, 1, -whole) }
	for round := 0; ; round++ {
		tensor.AddScaled(shape, tokens, 1, m.alpha)
		expDigamma(shares, shape, less, scratch)
		tensor.DotRows(ratios, shares, weights, words)
		if tensor.Div(ratios, counts, ratios); round == rounds {
			return shares
		}
		clear(tokens)
		tensor.AddRows(tokens, weights, words, ratios)
		tensor.Mul(tokens, tokens, shares)
	}
}

func (m *dynamic) Terms(bool) []float64 { return []float64{m.terms[0], m.terms[1]} }

func (m *dynamic) State(s *block.State) {
	for period := range m.mean {
		block.Keep(s, "mean/"+strconv.Itoa(period), m.mean[period].Data)
		block.Keep(s, "sites/"+strconv.Itoa(period), m.sites[period].Data)
	}
	block.Keep(s, "tokens-by-document", m.byDocument.Data)
	s.AfterLoad(func() { m.refresh(0) })
}

func (m *dynamic) Rate(document, word int32) float32 {
	chances := m.chances[m.periodOf[document]].Row(int(word))
	return tensor.Dot(chances, m.byDocument.Row(int(document))) + tensor.Dot(chances, m.alpha)
}

func (m *dynamic) TotalRate(document int32) float32 {
	return tensor.Sum(m.byDocument.Row(int(document))) + tensor.Sum(m.alpha)
}

// BurnedIn is always false: a variational posterior is not averaged over epochs.
func (m *dynamic) BurnedIn() bool { return false }

// Topics sums each topic's tokens over time.
func (m *dynamic) Topics() topic.Fit {
	byWord := tensor.New(m.origin.Rows, m.origin.Cols)
	for _, tokens := range m.tokens {
		tensor.Add(byWord.Data, 1, tokens.Data)
	}
	return topic.Fit{Documents: m.documents, Words: m.words, ByWord: byWord, ByDocument: m.byDocument, Smoothing: 0.01, Prior: m.alpha,
		Drift: &topic.Drift{Periods: m.periods, Chance: m.chance}}
}

// chance takes the normaliser ζ as known.
func (m *dynamic) chance(period, word, k int) (mean, low, high float32) {
	median, reach := m.weights[period].Row(word)[k], float32(math.Exp(1.96*math.Sqrt(float64(m.variance[period].Row(word)[k]))))
	return m.chances[period].Row(word)[k], median / reach, min(median*reach, 1)
}

func (m *dynamic) View(name string, query view.Query) (view.View, error) {
	return m.Topics().View(name, query)
}

func (m *dynamic) PredictNew(in block.NewInput, query view.Query) (view.Table, []string, error) {
	return m.Topics().PredictNew(in, query)
}
