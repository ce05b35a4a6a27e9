package pfa

import (
	"math"

	"github.com/bdl-studio/studio/models/block"
	"github.com/bdl-studio/studio/models/data"
	"github.com/bdl-studio/studio/models/internal/draw"
	"github.com/bdl-studio/studio/models/internal/topic"
	"github.com/bdl-studio/studio/models/refusal"
	"github.com/bdl-studio/studio/models/rng"
	"github.com/bdl-studio/studio/models/tensor"
	"github.com/bdl-studio/studio/models/view"
)

// minibatch sweeps a window of documents several times, learns from the later sweeps and
// moves on. It keeps nothing for a document outside the window.
type minibatch struct {
	gating
	window
	sweeps        int
	swept         int64 // over the whole run
	logFactorials float64

	// A draw of the topics, words × topics: gammas, and phi, which is them normalised.
	gammas, phi tensor.Matrix
	// byWord holds the tokens of the latest sample, and then what is made of them.
	byWord                     tensor.Matrix
	wordFilter, strengthFilter draw.Filter
}

func newMinibatch(s *block.Setup, words *data.Features) (block.Block, error) {
	if topic.Longest(&words.Values) >= topic.MaxCount {
		return nil, refusal.New(s.ID, "a document has over 16 million words", "cut it into parts")
	}
	k, rows, vocabulary := s.Params.Int("topics"), s.Batch.Rows.Len(), words.Values.Cols
	width := topic.PaddedWidth(k)
	m := &minibatch{gating: newGating(s, words, tensor.New(rows, width)), window: newWindow(s.Batch), sweeps: s.Params.Int("sweeps"),
		logFactorials: logFactorials(words.Values.Value), gammas: tensor.New(vocabulary, width), phi: tensor.New(vocabulary, width),
		byWord: tensor.New(vocabulary, width), wordFilter: draw.NewFilter(s.Batch, vocabulary*width), strengthFilter: draw.NewFilter(s.Batch, 2*k)}
	m.batch.Thermostat, m.batch.Samples = s.Params.Text("sampler") == thermostatSampler, m.sweeps-m.sweeps*3/5
	m.join(m.Topics)
	return m, nil
}

// Start draws topics that are nearly even, and settles a first batch under them.
func (m *minibatch) Start() {
	const evenness = 5
	m.start()
	tensor.Fill(m.gammas.Data, evenness)
	m.workers[0].sampler.Gamma(m.gammas.Data, m.gammas.Data, m.key.For("start"))
	tensor.Scale(m.gammas.Data, 1.0/evenness)
	m.findTopics()
	m.deal(m.key.For("order").At(0), 0)
	m.seat()
	m.terms[0] = m.sweep(false) * m.batch.Scale()
	m.terms[1] = m.logWords(m.document)*m.batch.Scale() - m.logFactorials
}

func (m *minibatch) Steps() int { return tensor.Chunks(m.batch.Total, len(m.members)) }

// startingLoss is the share of the stored statistics that a batch replaces at the start.
// It falls over the burn-in to the batch's share of the corpus.
const startingLoss = 0.2

const warmUpBatches = 60

func (m *minibatch) Step(clock block.Clock) error {
	steps := float64(m.Steps())
	progress := (float64(clock.Epoch-1) + float64(clock.Step+1)/steps) / float64(clock.Epochs)
	m.enter(progress, (clock.Epoch-1)*m.Steps()+clock.Step < warmUpBatches)
	m.batch.Keep = float32(1 - 1/m.batch.Scale())
	if progress < m.burnIn {
		m.batch.Keep = min(m.batch.Keep, float32(1-startingLoss*(1-progress/m.burnIn)))
	}
	if clock.Step == 0 {
		m.terms = [2]float64{0, -m.logFactorials}
	}
	m.deal(m.key.For("order").At(clock.Epoch), clock.Step)
	m.settle()
	gates := m.learn()
	m.findChances()
	m.terms[0] += gates * m.batch.Scale() / steps
	m.terms[1] += m.logWords(m.document) * m.batch.Scale() / steps
	if math.IsNaN(gates) {
		return block.ErrDiverged
	}
	return nil
}

// seat gives the tokens of a new window their first topics. The hinge still speaks of the
// documents that have left, so each new one starts from the mean of their priors.
func (m *minibatch) seat() {
	m.name(m.documents)
	m.listTokens(&m.words.Values)
	m.pool.For(m.counts.Rows, grain, m.findPriors)
	mean := m.workers[0].weights
	clear(mean)
	tensor.AddColumnSums(mean, m.unused)
	for row := range m.unused.Rows {
		tensor.Affine(m.unused.Row(row), mean, 1/float32(m.unused.Rows), 0)
	}
	clear(m.counts.Data)
	key := m.key.For("open").At(int(m.swept))
	m.drawTokens(key, true)
	m.drawGates(key)
}

// settle opens a window and makes the sweeps that count for nothing.
func (m *minibatch) settle() {
	m.seat()
	for range m.sweeps - m.batch.Samples {
		m.sweep(false)
	}
}

// learn makes the sweeps that draw what the documents share. It returns the last log density of the gates.
func (m *minibatch) learn() (gates float64) {
	for m.batch.Sample = 0; m.batch.Sample < m.batch.Samples; m.batch.Sample++ {
		gates = m.sweep(true)
		key := m.key.At(int(m.swept))
		m.strengthFilter.Extend(m.statistics)
		m.drawStrengths(key)
		m.drawTopics(key.For("topics"))
	}
	return gates
}

func (m *minibatch) sweep(learn bool) (gates float64) {
	m.swept++
	for _, member := range m.batch.Members {
		member.Sweep(int(m.swept), learn)
	}
	key := m.key.At(int(m.swept))
	m.pool.For(m.counts.Rows, grain, m.findPriors)
	m.drawTokens(key, false)
	return m.drawGates(key)
}

// drawTokens redraws each token's topic given φ and the document's other tokens.
// Fresh tokens have no topic to give up.
func (m *minibatch) drawTokens(key rng.Key, fresh bool) {
	const documentsAtOnce = 16
	m.pool.For(m.counts.Rows, documentsAtOnce, func(lo, hi, thread int) {
		w, stream := m.workers[thread], key.For("tokens").At(lo).Stream()
		for row := lo; row < hi; row++ {
			counts, prior := m.counts.Row(row), m.prior(row)
			prior.Weigh(w.weights, counts)
			for token := m.first[row]; token < m.first[row+1]; token++ {
				if k := int(m.assigned[token]); !fresh {
					counts[k]--
					w.weights[k] = counts[k] + topic.PseudoCount(counts[k], prior.Used[k], prior.Unused[k])
				}
				k := min(tensor.Pick(w.sums, m.phi.Row(int(m.tokens[token])), w.weights, 0, stream.Float32()), m.topics-1)
				counts[k]++
				w.weights[k], m.assigned[token] = counts[k]+prior.Used[k], uint16(k)
			}
		}
	})
}

// drawTopics draws φ from its Dirichlet posterior given the filtered tokens or, beside the
// thermostat, takes a Langevin step on the batch's own.
func (m *minibatch) drawTopics(key rng.Key) {
	count := func() {
		clear(m.byWord.Data)
		for token, word := range m.tokens {
			m.byWord.Row(int(word))[m.assigned[token]]++
		}
	}
	count()
	m.wordFilter.Extend(m.byWord.Data)
	if m.batch.Thermostat {
		count()
	}
	m.pool.For(m.gammas.Rows, grain, func(lo, hi, thread int) {
		sampler, gammas, shapes := &m.workers[thread].sampler, m.gammas.Slice(lo, hi).Data, m.byWord.Slice(lo, hi).Data
		if m.batch.Thermostat {
			tensor.Affine(shapes, shapes, float32(m.batch.Scale()), m.smoothing)
			sampler.Langevin(gammas, shapes, m.batch.Keep, key.At(lo))
		} else {
			tensor.Affine(shapes, shapes, 1, m.smoothing)
			sampler.Gamma(gammas, shapes, key.At(lo))
		}
	})
	m.normalise(m.phi, m.gammas)
}

func (m *minibatch) normalise(out, weights tensor.Matrix) {
	totals := m.workers[0].sums
	clear(totals)
	tensor.AddColumnSums(totals, weights)
	for word := range out.Rows {
		tensor.Div(out.Row(word), weights.Row(word), totals)
	}
}

func (m *minibatch) findChances() {
	tensor.Affine(m.chances.Data, m.wordFilter.Store, 1, m.smoothing)
	m.normalise(m.chances, m.chances)
}

func (m *minibatch) findTopics() {
	m.normalise(m.phi, m.gammas)
	m.findChances()
}

func (m *minibatch) Visit(documents []int32, each func(document int32)) {
	for len(documents) > 0 {
		taken := m.take(documents)
		m.settle()
		for range m.batch.Samples {
			m.sweep(false)
			for m.visited = 0; m.visited < taken; m.visited++ {
				each(documents[m.visited])
			}
		}
		documents = documents[taken:]
	}
}

func (m *minibatch) Rate(_, word int32) float32 { return m.rate(m.visited, word) }

func (m *minibatch) TotalRate(int32) float32 { return m.totalRate(m.visited) }

func (m *minibatch) State(s *block.State) {
	m.state(s)
	block.Keep(s, "members", m.members)
	block.Keep(s, "stored-tokens", m.wordFilter.Store)
	block.Keep(s, "gammas", m.gammas.Data)
	block.KeepForTraining(s, "stored-tables", m.strengthFilter.Store)
	block.KeepValue(s, "swept", &m.swept)
	s.AfterLoad(m.findTopics)
	s.AfterLoad(func() { m.name(m.documents) })
}

// Topics leaves ByDocument empty.
func (m *minibatch) Topics() topic.Fit {
	byWord := tensor.New(m.phi.Rows, m.topics)
	for word := range byWord.Rows {
		copy(byWord.Row(word), m.wordFilter.Store[word*m.phi.Cols:])
	}
	return m.fitOf(byWord, tensor.Matrix{})
}

// View infers the documents afresh for the views that show them.
func (m *minibatch) View(name string, query view.Query) (view.View, error) {
	fit := m.Topics()
	if name != topic.TopicsView {
		fit.ByDocument = fit.Fold(&m.words.Values)
	}
	return fit.View(name, query)
}

func (m *minibatch) PredictNew(in block.NewInput, query view.Query) (view.Table, []string, error) {
	return m.Topics().PredictNew(in, query)
}
