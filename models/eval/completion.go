package eval

import (
	"fmt"
	"math"
	"slices"

	"github.com/bdl-studio/studio/models/block"
	"github.com/bdl-studio/studio/models/data"
	"github.com/bdl-studio/studio/models/internal/topic"
	"github.com/bdl-studio/studio/models/refusal"
	"github.com/bdl-studio/studio/models/rng"
	"github.com/bdl-studio/studio/models/tensor"
	"github.com/bdl-studio/studio/models/view"
)

// hiddenShare is the chance that a token of a held-out document is hidden.
const hiddenShare = 0.2

func completionScheme() scheme {
	return scheme{
		of: "documents", kinds: []string{"random"},
		lead: Metric{"perplexity", "lower", "How surprised the model is by hidden words. It drops after the burn-in, when samples start to be averaged."},
		hold: func(s *Split, _ *data.Set, kind SplitKind, content data.Role, key rng.Key) error {
			s.Role = content
			s.Train.Notes = slices.Concat(s.Train.Notes, topic.ShortDocuments(s.source()))
			if kind.name == "none" {
				return nil
			}
			return s.hideWords(key)
		},
		judge: func(task block.Block, s *Split, _ *tensor.Pool) Judge {
			return newCompletionJudge(task.(block.Completer), s)
		},
		summary: func(s *Split) string {
			return fmt.Sprintf("a fifth of the words are hidden in %d documents for validation and %d for test", len(filledRows(&s.Validation)), len(s.TestRows()))
		},
		training: func(s *Split) (*tensor.Sparse, []string, []string) {
			rows := &s.Train.Items
			if s.Role == data.UserContent {
				rows = &s.Train.Users
			}
			return &s.source().Values, rows.IDs, s.source().Columns
		},
	}
}

// hideWords hides tokens of the validation and test documents. The rest of
// those documents stays in training, which is how their topics are inferred.
func (s *Split) hideWords(key rng.Key) error {
	features := s.source()
	if !features.Counts {
		return refusal.New(string(s.Role), "a topic model needs text or word counts, and these are other numbers", "give it text or whole counts")
	}
	counts := features.Values
	parts := make([]Part, counts.Rows)
	dealShares(parts, key)
	out := [...]tensor.Sparse{tensor.NewSparse(counts.Cols), tensor.NewSparse(counts.Cols), tensor.NewSparse(counts.Cols)}
	for document, part := range parts {
		stream := key.At(document).Stream()
		words, values := counts.Row(document)
		for i, word := range words {
			var hidden float32
			for token := 0; part != train && token < int(values[i]); token++ {
				if stream.Float32() < hiddenShare {
					hidden++
				}
			}
			if hidden > 0 {
				out[part].Append(word, hidden)
			}
			if hidden < values[i] {
				out[train].Append(word, values[i]-hidden)
			}
		}
		for p := range out {
			out[p].EndRow()
		}
	}
	features.Sequences = data.Sequences{} // they would show the hidden words
	features.Values, s.Validation, s.Test = out[train], out[Validation], out[Test]
	return nil
}

// completionJudge measures perplexity by document completion. It sums a
// sampler's rates over the samples after burn-in, and normalises per document.
type completionJudge struct {
	task  block.Completer
	split *Split
	// rates has an entry per hidden word of a part, and totals one per document.
	rates, totals [Test + 1][]float64
	// averaging is 1 once the sums hold samples from after the burn-in.
	averaging uint8
}

func newCompletionJudge(task block.Completer, split *Split) *completionJudge {
	j := &completionJudge{task: task, split: split}
	for _, part := range []Part{Validation, Test} {
		j.rates[part], j.totals[part] = make([]float64, split.part(part).Len()), make([]float64, split.part(part).Rows)
	}
	return j
}

func (j *completionJudge) State(s *block.State) {
	block.Keep(s, "validation-rates", j.rates[Validation])
	block.Keep(s, "validation-totals", j.totals[Validation])
	block.Keep(s, "test-rates", j.rates[Test])
	block.Keep(s, "test-totals", j.totals[Test])
	block.KeepValue(s, "averaging", &j.averaging)
}

func (j *completionJudge) Observe() float64 {
	for _, part := range []Part{Validation, Test} {
		if j.averaging == 0 {
			clear(j.rates[part])
			clear(j.totals[part])
		}
		held := j.split.part(part)
		add := func(document int32) {
			j.totals[part][document] += float64(j.task.TotalRate(document))
			for i := held.Start[document]; i < held.Start[document+1]; i++ {
				j.rates[part][i] += float64(j.task.Rate(document, held.Index[i]))
			}
		}
		if visitor, ok := j.task.(block.Visitor); ok {
			visitor.Visit(filledRows(held), add)
			continue
		}
		for _, document := range filledRows(held) {
			add(document)
		}
	}
	if j.task.BurnedIn() {
		j.averaging = 1
	}
	return j.completion(Validation).value(j.Lead().Name)
}

func (j *completionJudge) Lead() Metric { return leadMetric(block.ByCompletion) }

// Measure adds the coherence and diversity of a model's topics to its perplexity.
func (j *completionJudge) Measure(part Part) Metrics {
	metrics := j.completion(part)
	if model, ok := j.task.(topic.Model); ok && len(metrics) > 0 {
		metrics.addQuality(model.Topics().Quality())
	}
	return metrics
}

func (m Metrics) addQuality(q topic.Quality) {
	m["npmi"], m["diversity"] = view.Number(q.Coherence), view.Number(q.Diversity)
}

func (j *completionJudge) completion(part Part) Metrics {
	if part == Watched {
		part = Validation
	}
	held := j.split.part(part)
	return perplexity(held, func(document, entry int) float64 {
		if j.totals[part][document] == 0 { // every topic is off, so nothing is known
			return 1 / float64(held.Cols)
		}
		return j.rates[part][entry] / j.totals[part][document]
	})
}

// Baseline uses the training frequency of each word, plus one.
func (j *completionJudge) Baseline(part Part) Metrics {
	counts := &j.split.source().Values
	frequency, total := make([]float64, counts.Cols), float64(counts.Cols)
	for i, word := range counts.Index {
		frequency[word] += float64(counts.Value[i])
		total += float64(counts.Value[i])
	}
	held := j.split.part(part)
	metrics := perplexity(held, func(_, entry int) float64 { return (frequency[held.Index[entry]] + 1) / total })
	if model, ok := j.task.(topic.Model); ok && len(metrics) > 0 && part == Test {
		metrics.addQuality(model.Topics().Merged().Quality())
	}
	return metrics
}

func (j *completionJudge) BaselineName() string { return "word frequency" }

func perplexity(held *tensor.Sparse, probability func(document, entry int) float64) Metrics {
	if held.Len() == 0 {
		return Metrics{}
	}
	var logSum, tokens float64
	for document := range held.Rows {
		for i := held.Start[document]; i < held.Start[document+1]; i++ {
			logSum += float64(held.Value[i]) * math.Log(probability(document, i))
			tokens += float64(held.Value[i])
		}
	}
	return Metrics{"perplexity": view.Number(math.Exp(-logSum / tokens))}
}
