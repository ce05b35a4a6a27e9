package lda

import (
	"math"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mathext"

	"github.com/bdl-studio/studio/models/block"
	"github.com/bdl-studio/studio/models/data"
	"github.com/bdl-studio/studio/models/internal/topic"
	"github.com/bdl-studio/studio/models/rng"
	"github.com/bdl-studio/studio/models/tensor"
	"github.com/bdl-studio/studio/models/view"
)

// online holds q(φ) = Dirichlet(η + byWord) and q(θ) = Dirichlet(α + byDocument).
type online struct {
	topic.Fit
	pool   *tensor.Pool
	key    rng.Key
	params block.Params
	order  []int32

	// weights is exp E log φ, and chances E φ. Both are words × topics.
	weights, chances tensor.Matrix
	// For a batch: exp E log θ of each document, and what the batch says of each word.
	batchWeights, evidence tensor.Matrix
	// ratios has, for each word of each document, its count over Σ exp E log θφ.
	ratios  tensor.Sparse
	scratch []tensor.Matrix // by thread
}

const (
	onlineGrain = 8
	// minSteps is the fewest steps in an epoch, so that a small corpus converges too.
	minSteps = 8
	// A document's fit ends after maxRounds, or when its tokens move by less than settled for each topic.
	maxRounds, settled = 100, 1e-3
	// estimateRows is the number of documents that the live ELBO is scaled up from.
	estimateRows = 512
)

func buildOnline(s *block.Setup) (block.Block, error) {
	words := block.Input[*data.Features](s, "counts")
	if err := topic.CheckCounts(s.ID, words); err != nil {
		return nil, err
	}
	counts, topics := &words.Values, s.Params.Int("topics")
	m := &online{
		Fit: topic.Fit{Documents: s.Rows, Words: words, ByWord: tensor.New(counts.Cols, topics), ByDocument: tensor.New(counts.Rows, topics),
			Smoothing: float32(s.Params.Float("smoothing")), Prior: make([]float32, topics)},
		pool: s.Pool, key: s.Key, params: s.Params, order: tensor.Range(counts.Rows),
		weights: tensor.New(counts.Cols, topics), evidence: tensor.New(counts.Cols, topics),
		batchWeights: tensor.New(min(s.Params.Int("batch"), max(counts.Rows/minSteps, minSteps)), topics), ratios: counts.WithValues(make([]float32, counts.Len())),
	}
	tensor.Fill(m.Prior, float32(s.Params.Float("alpha")))
	for range s.Pool.Threads() {
		m.scratch = append(m.scratch, tensor.New(6, topics))
	}
	return m, nil
}

// Start spreads the corpus's tokens almost evenly over words and topics.
func (m *online) Start() {
	even := max(float32(tensor.LongSum(m.Words.Values.Value))/float32(len(m.ByWord.Data)), 1)
	tensor.Uniform(m.ByWord.Data, m.key.For("topics"))
	tensor.Affine(m.ByWord.Data, m.ByWord.Data, 0.4*even, 0.8*even)
	m.refresh()
}

func (m *online) refresh() {
	m.findWeights()
	m.chances = m.Chances()
}

// expDigamma writes exp(ψ(x) − less), to five digits. It overwrites x and two rows of
// scratch. The result is at least e^−40, so that a product of two stays a normal number.
func expDigamma(out, x []float32, less func(logs []float32), scratch tensor.Matrix) {
	ones, part := scratch.Row(0), scratch.Row(1)
	tensor.Fill(ones, 1)
	clear(out)
	for range 4 { // ψ(x) = ψ(x+1) − 1/x
		tensor.Div(part, ones, x)
		tensor.Add(out, -1, part)
		tensor.Add(x, 1, ones)
	}
	tensor.Add(x, -0.5, ones) // ψ(y + ½) ≈ log(y + 1/24y)
	tensor.Div(part, ones, x)
	tensor.Add(x, 1.0/24, part)
	tensor.Log(x, x)
	tensor.Add(out, 1, x)
	less(out)
	tensor.Fill(part, -40)
	tensor.Max(out, out, part)
	tensor.Exp(out, out)
}

func (m *online) findWeights() {
	totals := make([]float32, m.ByWord.Cols)
	tensor.AddColumnSums(totals, m.ByWord)
	for k, total := range totals {
		totals[k] = float32(mathext.Digamma(float64(total + m.Smoothing*float32(m.ByWord.Rows))))
	}
	less := func(logs []float32) { tensor.Add(logs, -1, totals) }
	m.pool.For(m.ByWord.Rows, 32*onlineGrain, func(lo, hi, thread int) {
		shape := m.scratch[thread].Row(2)
		for word := lo; word < hi; word++ {
			tensor.Affine(shape, m.ByWord.Row(word), 1, m.Smoothing)
			expDigamma(m.weights.Row(word), shape, less, m.scratch[thread])
		}
	})
}

// fitDocument writes a document's expected tokens and, to go with them, exp E log θ
// and its row of ratios. It starts from even shares, whatever it found before.
func (m *online) fitDocument(document int, tokens, weights []float32, scratch tensor.Matrix) {
	words, counts := m.Words.Values.Row(document)
	_, ratios := m.ratios.Row(document)
	length, shape, before := tensor.Sum(counts), scratch.Row(2), scratch.Row(3)
	whole := float32(mathext.Digamma(float64(length + tensor.Sum(m.Prior))))
	less := func(logs []float32) { tensor.Affine(logs, logs, 1, -whole) }
	tensor.Fill(tokens, length/float32(len(tokens)))
	for round, moved := 0, float32(1); ; round++ {
		tensor.AddScaled(shape, tokens, 1, m.Prior)
		expDigamma(weights, shape, less, scratch)
		tensor.DotRows(ratios, weights, m.weights, words)
		tensor.Div(ratios, counts, ratios)
		if round == maxRounds || moved < settled*settled {
			return
		}
		copy(before, tokens)
		clear(tokens)
		tensor.AddRows(tokens, m.weights, words, ratios)
		tensor.Mul(tokens, tokens, weights)
		tensor.Add(before, -1, tokens)
		moved = tensor.Dot(before, before) / float32(len(tokens))
	}
}

func (m *online) Steps() int { return tensor.Chunks(len(m.order), m.batchWeights.Rows) }

// Step moves the topics towards what they would be if the corpus were copies of one batch.
func (m *online) Step(clock block.Clock) error {
	if clock.Step == 0 {
		m.order = tensor.Range(len(m.order))
		stream := m.key.For("order").At(clock.Epoch).Stream()
		rng.Shuffle(&stream, m.order)
	}
	steps := m.Steps()
	batch := m.order[clock.Step*len(m.order)/steps : (clock.Step+1)*len(m.order)/steps]
	m.pool.For(len(batch), onlineGrain, func(lo, hi, thread int) {
		for i := lo; i < hi; i++ {
			m.fitDocument(int(batch[i]), m.ByDocument.Row(int(batch[i])), m.batchWeights.Row(i), m.scratch[thread])
		}
	})
	clear(m.evidence.Data)
	for i, document := range batch {
		words, ratios := m.ratios.Row(int(document))
		for n, word := range words {
			tensor.Add(m.evidence.Row(int(word)), ratios[n], m.batchWeights.Row(i))
		}
	}
	tensor.Mul(m.evidence.Data, m.evidence.Data, m.weights.Data)
	share := float32(math.Pow(m.params.Float("delay")+float64((clock.Epoch-1)*steps+clock.Step), -m.params.Float("forgetting")))
	tensor.Affine(m.ByWord.Data, m.ByWord.Data, 1-share, 1e-20) // the constant keeps unused words clear of subnormal numbers
	tensor.Add(m.ByWord.Data, share*float32(len(m.order))/float32(len(batch)), m.evidence.Data)
	if clock.Step == steps-1 {
		m.refresh()
	} else {
		m.findWeights()
	}
	return nil
}

// dirichletKL returns KL(Dirichlet(prior + tokens) ‖ Dirichlet(prior)), for an even prior.
func dirichletKL(tokens []float32, prior float32) (kl float64) {
	each, added := float64(prior), tensor.LongSum(tokens)
	whole, base := each*float64(len(tokens)), logGamma(each)
	for _, n := range tokens {
		if n > 1e-6*prior {
			kl += float64(n)*mathext.Digamma(each+float64(n)) - logGamma(each+float64(n)) + base
		}
	}
	return kl + logGamma(whole+added) - logGamma(whole) - added*mathext.Digamma(whole+added)
}

func (m *online) Terms(exact bool) []float64 {
	all, rows := len(m.order), len(m.order)
	if !exact {
		rows = min(all, estimateRows)
	}
	sums := make([]float64, tensor.Chunks(rows, onlineGrain))
	m.pool.For(rows, onlineGrain, func(lo, hi, thread int) {
		tokens, weights := m.scratch[thread].Row(4), m.scratch[thread].Row(5)
		for i := lo; i < hi; i++ {
			document := i * all / rows
			m.fitDocument(document, tokens, weights, m.scratch[thread])
			_, counts := m.Words.Values.Row(document)
			_, ratios := m.ratios.Row(document)
			bound := -dirichletKL(tokens, m.Prior[0])
			for n, count := range counts {
				bound += float64(count) * math.Log(float64(count)/float64(ratios[n]))
			}
			sums[lo/onlineGrain] += bound
		}
	})
	byTopic, topics := tensor.New(m.ByWord.Cols, m.ByWord.Rows), 0.0
	tensor.Transpose(byTopic, m.ByWord)
	for k := range byTopic.Rows {
		topics -= dirichletKL(byTopic.Row(k), m.Smoothing)
	}
	return []float64{floats.Sum(sums) * float64(all) / float64(rows), topics}
}

func (m *online) State(s *block.State) {
	block.Keep(s, "tokens-by-word", m.ByWord.Data)
	block.Keep(s, "tokens-by-document", m.ByDocument.Data)
	s.AfterLoad(m.refresh)
}

func (m *online) Rate(document, word int32) float32 {
	chances := m.chances.Row(int(word))
	return tensor.Dot(chances, m.ByDocument.Row(int(document))) + tensor.Dot(chances, m.Prior)
}

func (m *online) TotalRate(document int32) float32 {
	return tensor.Sum(m.ByDocument.Row(int(document))) + tensor.Sum(m.Prior)
}

// BurnedIn is always false: a variational posterior is not averaged over epochs.
func (m *online) BurnedIn() bool { return false }

func (m *online) Topics() topic.Fit { return m.Fit }

func (m *online) View(name string, query view.Query) (view.View, error) {
	return makeView(m.Fit, name, query)
}
