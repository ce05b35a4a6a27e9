package perception

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/bdl-studio/studio/models/block"
	"github.com/bdl-studio/studio/models/data"
	"github.com/bdl-studio/studio/models/internal/topic"
	"github.com/bdl-studio/studio/models/refusal"
	"github.com/bdl-studio/studio/models/rng"
	"github.com/bdl-studio/studio/models/tensor"
	"github.com/bdl-studio/studio/models/view"
)

// TopicMixture is latent Dirichlet allocation as the perception of
// collaborative topic regression (Wang and Blei, 2011), fitted by MAP.
var TopicMixture = &block.Spec{
	Name: "topic-mixture", Title: "Topic mixture", Role: block.Perception, Learns: block.Coordinate,
	Summary: "Explains each row's words as a mixture of topics (LDA), and sends the proportions. They are small numbers, so the hinge needs a small variance.",
	Inputs:  []block.Port{contentPort}, Outputs: []block.Port{probedPort},
	Params: []block.Param{
		{Name: "row-smoothing", Label: "Smoothing of proportions α − 1", Default: 0.03, Min: 1e-4, Max: 1e3,
			Help: "The imagined tokens that each topic has in every row. More makes rows more alike."},
		{Name: "word-smoothing", Label: "Smoothing of topics η − 1", Default: 0.1, Min: 1e-4, Max: 1e3,
			Help: "The imagined tokens that each word has in every topic."},
		{Name: "fitting", Label: "Rounds on the words alone", Default: 60, Min: 1, Max: 2000,
			Help: "The rounds of EM that fit the topics before the task is heard."},
		{Name: "refitting", Label: "Rounds in an epoch", Default: 0, Min: 0, Max: 100,
			Help: "Each lets the task move the proportions, and then estimates the topics again. With 0, both stay frozen."},
	},
	Variables: []block.Variable{
		block.Setting("eta", `\eta`, "smoothing of topics"), block.Setting("alpha", `\alpha`, "smoothing of proportions"),
		{Symbol: `\beta`, Name: "topic", Kind: block.Fitted, In: "topics", Law: `\mathrm{Dirichlet}(@eta)`,
			Story: "Draw each topic, a distribution over words"},
		{ID: "code", Symbol: `\theta`, Name: "topic proportions", Kind: block.Fitted, In: "rows", Law: `\mathrm{Dirichlet}(@alpha)`,
			Story: "Draw each row's topic proportions, which are its code"},
		{ID: "input", Symbol: "x", Name: "word", Kind: block.Observed, In: "rows tokens",
			Law: `\mathrm{Categorical}(@beta^\top @code)`, Story: "Draw each of its words from the mixture"},
	},
	Terms: []block.Term{
		{Name: "words", Label: "words", Objective: block.MAP, Of: "input"},
		{Name: "proportions", Label: "proportion prior", Objective: block.MAP, Of: "code"},
		{Name: "topics", Label: "topic prior", Objective: block.MAP, Of: "beta"},
	},
	Views: topic.SideViews(),
	Build: buildMixture,
}

const (
	// mixtureGrain is the number of rows or words that a thread takes at a time.
	mixtureGrain = 128
	// seedRows is the number of random rows whose words start each topic.
	seedRows = 3
	// foldingRounds of EM find the proportions of a new text.
	foldingRounds = 100
)

type mixture struct {
	pool    *tensor.Pool
	key     rng.Key
	params  block.Params
	rows    *data.Plate
	content *data.Features
	byWord  tensor.Sparse // the counts, transposed

	code   block.Code    // its Mean is θ
	topics tensor.Matrix // words × K; each column sums to 1

	rowSmoothing, wordSmoothing float32
	// By row: the tokens that each topic is expected to have, the proportions
	// that a round aims for, and the tasks' pull before and at that aim.
	tokens, aim, pull, aimPull tensor.Matrix
	scratch                    []tensor.Matrix // by worker
	ratios                     tensor.Matrix   // a row for each worker
}

func buildMixture(s *block.Setup) (block.Block, error) {
	content := block.Input[*data.Features](s, "input")
	if !content.Counts {
		return nil, refusal.New(s.ID+".input", "topics need words, and this content is numbers", "give text or word counts, or use the psdae block")
	}
	x := &content.Values
	m := &mixture{pool: s.Pool, key: s.Key, params: s.Params, rows: s.Rows, content: content, byWord: x.Transpose(), topics: tensor.New(x.Cols, s.Width),
		rowSmoothing: float32(s.Params.Float("row-smoothing")), wordSmoothing: float32(s.Params.Float("word-smoothing"))}
	m.code, m.ratios = block.Code{Message: block.Moments, Encode: m.encode}, tensor.New(s.Pool.Threads(), max(x.Rows, x.Cols))
	for _, byRow := range []*tensor.Matrix{&m.code.Mean, &m.tokens, &m.aim, &m.pull, &m.aimPull} {
		*byRow = tensor.New(x.Rows, s.Width)
	}
	for range s.Pool.Threads() {
		m.scratch = append(m.scratch, tensor.New(2, s.Width))
	}
	s.Outputs["code"] = &m.code
	return m, nil
}

// Start fits the topics to the words alone.
func (m *mixture) Start() {
	x, theta, stream := &m.content.Values, m.code.Mean, m.key.For("seeds").Stream()
	tensor.Uniform(m.topics.Data, m.key.For("topics"))
	for k := range theta.Cols {
		for range seedRows {
			words, counts := x.Row(stream.IntN(x.Rows))
			for i, word := range words {
				m.topics.Row(int(word))[k] += counts[i]
			}
		}
	}
	m.normaliseTopics()
	tensor.Fill(theta.Data, 1/float32(theta.Cols))
	for range m.params.Int("fitting") {
		m.pool.For(x.Rows, mixtureGrain, func(lo, hi, worker int) {
			for row := lo; row < hi; row++ {
				m.fitRow(theta.Row(row), m.tokens.Row(row), x, row, worker)
			}
		})
		m.fitTopics()
	}
}

// expectTokens adds the smoothing to topic.Expect.
func (m *mixture) expectTokens(tokens, own []float32, others tensor.Matrix, counts *tensor.Sparse, row, worker int, smoothing float32) {
	topic.Expect(tokens, own, others, counts, row, m.ratios.Row(worker))
	tensor.Affine(tokens, tokens, 1, smoothing)
}

// fitRow is a round of EM for one row's proportions, on its words alone.
func (m *mixture) fitRow(theta, tokens []float32, counts *tensor.Sparse, row, worker int) {
	m.expectTokens(tokens, theta, m.topics, counts, row, worker, m.rowSmoothing)
	tensor.Affine(theta, tokens, 1/tensor.Sum(tokens), 0)
}

// fitTopics is a round of EM for the topics.
func (m *mixture) fitTopics() {
	m.pool.For(m.topics.Rows, mixtureGrain, func(lo, hi, worker int) {
		tokens := m.scratch[worker].Row(0)
		for word := lo; word < hi; word++ {
			m.expectTokens(tokens, m.topics.Row(word), m.code.Mean, &m.byWord, word, worker, m.wordSmoothing)
			copy(m.topics.Row(word), tokens)
		}
	})
	m.normaliseTopics()
}

func (m *mixture) normaliseTopics() {
	// Float32 totals would lose the smoothing of rare words.
	totals, divisors := make([]float64, m.topics.Cols), m.scratch[0].Row(0)
	for word := range m.topics.Rows {
		for k, value := range m.topics.Row(word) {
			totals[k] += float64(value)
		}
	}
	for k, total := range totals {
		divisors[k] = float32(total)
	}
	for word := range m.topics.Rows {
		tensor.Div(m.topics.Row(word), m.topics.Row(word), divisors)
	}
}

func (m *mixture) Steps() int {
	if m.code.Alone {
		return 0
	}
	return m.params.Int("refitting")
}

// Step raises Σ tokens·log θ plus the tasks' evidence for each row, and then fits
// the topics. The aim θ' ∝ tokens + θ∘(pull − min pull) is on the simplex and
// uphill, and is EM's own update where there is no pull.
func (m *mixture) Step(block.Clock) error {
	theta := m.code.Mean
	m.code.Probe(m.pull, theta)
	m.pool.For(theta.Rows, mixtureGrain, func(lo, hi, worker int) {
		for row := lo; row < hi; row++ {
			tokens, aim, pull := m.tokens.Row(row), m.aim.Row(row), m.pull.Row(row)
			m.expectTokens(tokens, theta.Row(row), m.topics, &m.content.Values, row, worker, m.rowSmoothing)
			tensor.Affine(aim, pull, 1, -slices.Min(pull))
			tensor.Mul(aim, aim, theta.Row(row))
			tensor.Add(aim, 1, tokens)
			tensor.Scale(aim, 1/tensor.Sum(aim))
		}
	})
	m.code.Probe(m.aimPull, m.aim)
	m.pool.For(theta.Rows, mixtureGrain, func(lo, hi, worker int) {
		for row := lo; row < hi; row++ {
			m.approachAim(row, m.scratch[worker])
		}
	})
	m.fitTopics()
	return nil
}

// approachAim moves a row's θ towards its aim for as long as the objective,
// which is concave on that line, still rises.
func (m *mixture) approachAim(row int, scratch tensor.Matrix) {
	theta, aim, direction, point := m.code.Mean.Row(row), m.aim.Row(row), scratch.Row(0), scratch.Row(1)
	tensor.AddScaled(direction, aim, -1, theta)
	first, last := tensor.Dot(direction, m.pull.Row(row)), tensor.Dot(direction, m.aimPull.Row(row))
	between := func(out []float32, share float32) { // stays positive, whatever the rounding
		tensor.Affine(out, theta, 1-share, 0)
		tensor.Add(out, share, aim)
	}
	reached := float32(0)
	for stride := float32(0.5); stride > 1e-4; stride /= 2 {
		share := reached + stride
		between(point, share)
		tensor.Div(point, direction, point)
		if tensor.Dot(point, m.tokens.Row(row))+(1-share)*first+share*last > 0 {
			reached = share
		}
	}
	between(theta, reached)
}

func (m *mixture) Terms(bool) []float64 {
	x, theta := &m.content.Values, m.code.Mean
	sums := make([]float64, tensor.Chunks(x.Rows, mixtureGrain))
	m.pool.For(x.Rows, mixtureGrain, func(lo, hi, _ int) {
		for row := lo; row < hi; row++ {
			words, counts := x.Row(row)
			for i, word := range words {
				sums[lo/mixtureGrain] += float64(counts[i]) * math.Log(float64(tensor.Dot(theta.Row(row), m.topics.Row(int(word)))))
			}
		}
	})
	return []float64{floats.Sum(sums), logDirichlet(theta, theta.Cols, m.rowSmoothing), logDirichlet(m.topics, m.topics.Rows, m.wordSmoothing)}
}

// logDirichlet returns the log density under Dirichlet(1 + smoothing) of the
// distributions in a matrix, which have the given size.
func logDirichlet(m tensor.Matrix, size int, smoothing float32) float64 {
	whole, _ := math.Lgamma(float64(size) * (1 + float64(smoothing)))
	each, _ := math.Lgamma(1 + float64(smoothing))
	sum, logs := float64(len(m.Data)/size)*(whole-float64(size)*each), make([]float32, m.Cols)
	for row := range m.Rows {
		tensor.Log(logs, m.Row(row))
		sum += float64(smoothing) * float64(tensor.Sum(logs))
	}
	return sum
}

func (m *mixture) State(s *block.State) {
	block.Keep(s, "code/mean", m.code.Mean.Data)
	block.Keep(s, "topics", m.topics.Data)
}

func (m *mixture) encode(rows *data.NewRows) (block.Encoded, error) {
	converted, err := m.content.Convert(rows)
	if err != nil {
		return block.Encoded{}, err
	}
	theta := tensor.New(rows.Len(), m.topics.Cols)
	tensor.Fill(theta.Data, 1/float32(theta.Cols))
	m.pool.For(theta.Rows, mixtureGrain, func(lo, hi, worker int) {
		for row := lo; row < hi; row++ {
			for range foldingRounds {
				m.fitRow(theta.Row(row), m.scratch[worker].Row(0), &converted.Values, row, worker)
			}
		}
	})
	return block.Encoded{Mean: theta}, nil
}

func (m *mixture) View(name string, query view.Query) (view.View, error) {
	return m.Topics().View(name, query)
}

// Topics scales θ and β to tokens. Topic k is dimension k of the hinge.
func (m *mixture) Topics() topic.Fit {
	theta := m.code.Mean
	fit := topic.Fit{Documents: m.rows, Words: m.content, Prior: slices.Repeat([]float32{m.rowSmoothing}, theta.Cols),
		ByWord: tensor.New(m.topics.Rows, theta.Cols), ByDocument: tensor.New(theta.Rows, theta.Cols)}
	for row := range theta.Rows {
		_, counts := m.content.Values.Row(row)
		tensor.Affine(fit.ByDocument.Row(row), theta.Row(row), tensor.Sum(counts), 0)
	}
	tokens := make([]float32, theta.Cols)
	tensor.AddColumnSums(tokens, fit.ByDocument)
	for word := range m.topics.Rows {
		tensor.Mul(fit.ByWord.Row(word), m.topics.Row(word), tokens)
	}
	return fit
}
