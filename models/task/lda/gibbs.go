package lda

import (
	"github.com/bdl-studio/studio/models/block"
	"github.com/bdl-studio/studio/models/data"
	"github.com/bdl-studio/studio/models/internal/topic"
	"github.com/bdl-studio/studio/models/refusal"
	"github.com/bdl-studio/studio/models/rng"
	"github.com/bdl-studio/studio/models/tensor"
	"github.com/bdl-studio/studio/models/view"
)

// sampler holds a topic for every token, with θ and φ integrated out. Its rows of
// topics are padded with zeros to the length that tensor.Pick takes.
type sampler struct {
	key       rng.Key
	params    block.Params
	documents *data.Plate
	words     *data.Features
	topics    int
	*topic.Tokens

	alpha     []float32
	smoothing float32
	// The sums of the counts over the sweeps after the burn-in.
	wordSums, documentSums tensor.Matrix
	summed                 int32
	terms                  [2]float64

	chances tensor.Matrix // the mean of φ, words × topics
	census
}

func buildGibbs(s *block.Setup) (block.Block, error) {
	words := block.Input[*data.Features](s, "counts")
	if err := topic.CheckCounts(s.ID, words); err != nil {
		return nil, err
	}
	counts, topics := &words.Values, s.Params.Int("topics")
	tokens, fits := topic.NewTokens(s.Pool, counts, topics)
	if !fits {
		return nil, refusal.New(s.ID, "the corpus has too many tokens to keep a topic for each", "use the lda-online block")
	}
	width := topic.PaddedWidth(topics)
	m := &sampler{key: s.Key, params: s.Params, documents: s.Rows, words: words, topics: topics, Tokens: tokens, census: newCensus(counts, topics, s.Pool),
		alpha: make([]float32, width), wordSums: tensor.New(counts.Cols, width), documentSums: tensor.New(counts.Rows, width), chances: tensor.New(counts.Cols, width)}
	return m, nil
}

func (m *sampler) Start() {
	tensor.Fill(m.alpha[:m.topics], float32(m.params.Float("alpha")))
	m.smoothing = float32(m.params.Float("smoothing"))
	m.Scatter(m.key.At(0))
	m.FindChances(m.chances, m.smoothing)
	m.count(m.ByDocument, m.ByWord, m.Totals[:m.topics])
	m.terms = m.logJoint(m.alpha[:m.topics], m.smoothing)
}

func (m *sampler) Steps() int { return 1 }

// settling is the number of sweeps before the priors start to be learned. Until then,
// the assignments say more about the random start than about the documents.
const settling = 20

func (m *sampler) Step(clock block.Clock) error {
	m.Sweep(m.key.At(clock.Epoch), m.smoothing, func(int) topic.Prior { return topic.Prior{Used: m.alpha, Unused: m.alpha} })
	m.count(m.ByDocument, m.ByWord, m.Totals[:m.topics])
	if m.params.Text("priors") == "learned" && clock.Epoch > settling {
		m.improvePriors(m.alpha[:m.topics], &m.smoothing)
	}
	m.terms = m.logJoint(m.alpha[:m.topics], m.smoothing)
	m.FindChances(m.chances, m.smoothing)
	if float64(clock.Epoch) > m.params.Float("burn-in")*float64(clock.Epochs) {
		tensor.Add(m.wordSums.Data, 1, m.ByWord.Data)
		tensor.Add(m.documentSums.Data, 1, m.ByDocument.Data)
		m.summed++
	}
	return nil
}

func (m *sampler) Terms(bool) []float64 { return []float64{m.terms[0], m.terms[1]} }

func (m *sampler) State(s *block.State) {
	block.Keep(s, "assignments", m.Assigned)
	block.Keep(s, "alpha", m.alpha)
	block.KeepValue(s, "smoothing", &m.smoothing)
	block.Keep(s, "word-sums", m.wordSums.Data)
	block.Keep(s, "document-sums", m.documentSums.Data)
	block.KeepValue(s, "summed", &m.summed)
	block.Keep(s, "terms", m.terms[:])
	s.AfterLoad(m.Recount)
	s.AfterLoad(func() { m.FindChances(m.chances, m.smoothing) })
}

func (m *sampler) Rate(document, word int32) float32 {
	chances := m.chances.Row(int(word))
	return tensor.Dot(chances, m.ByDocument.Row(int(document))) + tensor.Dot(chances, m.alpha)
}

func (m *sampler) TotalRate(document int32) float32 {
	return tensor.Sum(m.ByDocument.Row(int(document))) + tensor.Sum(m.alpha)
}

func (m *sampler) BurnedIn() bool { return m.summed > 0 }

func (m *sampler) View(name string, query view.Query) (view.View, error) {
	return makeView(m.Topics(), name, query)
}

func (m *sampler) PredictNew(in block.NewInput, query view.Query) (view.Table, []string, error) {
	return m.Topics().PredictNew(in, query)
}

// Topics averages the counts of the sweeps after the burn-in, or gives the latest before it.
func (m *sampler) Topics() topic.Fit {
	mean := func(latest, sums tensor.Matrix) tensor.Matrix {
		if m.summed == 0 {
			sums = latest
		}
		out := tensor.New(sums.Rows, m.topics)
		for row := range out.Rows {
			tensor.Affine(out.Row(row), sums.Row(row)[:m.topics], 1/float32(max(m.summed, 1)), 0)
		}
		return out
	}
	return topic.Fit{Documents: m.documents, Words: m.words, Smoothing: m.smoothing, Prior: m.alpha[:m.topics],
		ByWord: mean(m.ByWord, m.wordSums), ByDocument: mean(m.ByDocument, m.documentSums)}
}
