package pfa

import (
	"github.com/bdl-studio/studio/models/block"
	"github.com/bdl-studio/studio/models/data"
	"github.com/bdl-studio/studio/models/internal/topic"
	"github.com/bdl-studio/studio/models/refusal"
	"github.com/bdl-studio/studio/models/rng"
	"github.com/bdl-studio/studio/models/tensor"
	"github.com/bdl-studio/studio/models/view"
)

// gibbs sweeps the whole corpus, with θ and φ integrated out.
type gibbs struct {
	gating
	tokens        *topic.Tokens
	logFactorials float64
	// The mean of the tokens over the sweeps after the burn-in, or the latest before it.
	byWord, byDocument tensor.Matrix
	averaged           [1]int32
}

func newGibbs(s *block.Setup, words *data.Features) (block.Block, error) {
	counts, k := &words.Values, s.Params.Int("topics")
	tokens, fits := topic.NewTokens(s.Pool, counts, k)
	if !fits {
		return nil, refusal.New(s.ID, "the corpus has too many tokens to keep a topic for each", "choose a sampler that takes minibatches")
	}
	m := &gibbs{gating: newGating(s, words, tokens.ByDocument), tokens: tokens, logFactorials: logFactorials(counts.Value),
		byWord: tensor.New(counts.Cols, k), byDocument: tensor.New(counts.Rows, k)}
	m.join(m.Topics)
	return m, nil
}

func (m *gibbs) Start() {
	m.start()
	m.tokens.Scatter(m.key.For("start"))
	m.sweep(m.key.At(0))
	m.record()
}

func (m *gibbs) Steps() int { return 1 }

func (m *gibbs) Step(clock block.Clock) error {
	const warmUpSweeps = 30
	m.enter(float64(clock.Epoch)/float64(clock.Epochs), clock.Epoch <= warmUpSweeps)
	m.sweep(m.key.At(clock.Epoch))
	m.record()
	return nil
}

func (m *gibbs) sweep(key rng.Key) {
	m.pool.For(m.counts.Rows, grain, m.findPriors)
	m.tokens.Sweep(key, m.smoothing, m.prior)
	m.terms[0] = m.drawGates(key)
	m.tokens.FindChances(m.chances, m.smoothing)
	m.drawStrengths(key)
}

func (m *gibbs) record() {
	m.terms[1] = m.logWords(func(row int) int { return row }) - m.logFactorials
	m.averaged[0] += int32(m.burnedIn)
	share := 1 / float32(max(m.averaged[0], 1))
	for _, pair := range [][2]tensor.Matrix{{m.byWord, m.tokens.ByWord}, {m.byDocument, m.tokens.ByDocument}} {
		for row := range pair[0].Rows {
			tensor.Scale(pair[0].Row(row), 1-share)
			tensor.Add(pair[0].Row(row), share, pair[1].Row(row))
		}
	}
}

func (m *gibbs) State(s *block.State) {
	m.state(s)
	block.Keep(s, "tokens-by-document", m.byDocument.Data)
	block.Keep(s, "tokens-by-word", m.byWord.Data)
	block.KeepForTraining(s, "assignments", m.tokens.Assigned)
	block.KeepForTraining(s, "averaged", m.averaged[:])
	s.AfterLoad(m.tokens.Recount)
}

func (m *gibbs) Rate(document, word int32) float32 { return m.rate(int(document), word) }

func (m *gibbs) TotalRate(document int32) float32 { return m.totalRate(int(document)) }

func (m *gibbs) Topics() topic.Fit { return m.fitOf(m.byWord, m.byDocument) }

func (m *gibbs) View(name string, query view.Query) (view.View, error) {
	return m.Topics().View(name, query)
}

func (m *gibbs) PredictNew(in block.NewInput, query view.Query) (view.Table, []string, error) {
	return m.Topics().PredictNew(in, query)
}
