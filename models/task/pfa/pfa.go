// Package pfa is Poisson factor analysis with binary gates, the task half of
// deep Poisson factor analysis (Gan, Chen, Henao, Carlson and Carin, 2015). It is
// sampled on the whole corpus or on minibatches.
package pfa

import (
	"github.com/bdl-studio/studio/models/block"
	"github.com/bdl-studio/studio/models/data"
	"github.com/bdl-studio/studio/models/internal/topic"
)

// Spec declares the block.
var Spec = &block.Spec{
	Name: "pfa", Title: "Poisson topics", Role: block.Task, Learns: block.Sampler,
	Judged: block.ByCompletion, Prediction: topic.DocumentsView,
	Summary: "Explains each document's words as a mix of topics. The hinge says how likely each topic is to be switched on.",
	Inputs: []block.Port{
		{Name: "gates", Kind: block.LatentPort, Width: "topics", Accepts: []block.Message{block.Sample}, Sends: block.CoinAnswer,
			Help: "The log odds that each topic is on in each document."},
		{Name: "counts", Kind: block.FeaturesPort, Help: "The words of each document."},
	},
	Params: []block.Param{
		{Name: "topics", Label: "Topics K", Default: 32, Min: 1, Max: 1024, Help: "The number of topics, and so the width of the hinge."},
		{Name: "smoothing", Label: "Word smoothing aφ", Default: 0.1, Min: 1e-3, Max: 100,
			Help: "The Dirichlet prior of a topic's words. Smaller values give sharper topics."},
		{Name: "lengths", Label: "Document lengths", Default: "learned",
			Choices: []block.Choice{{Value: "learned", Label: "learned"}, {Value: "fixed", Label: "fixed"}},
			Help:    "Learned gives each document its own scale p. The paper fixes p at ½, so that a long document has to open many topics."},
		{Name: "burn-in", Label: "Burn-in share", Default: 0.3, Min: 0, Max: 1,
			Help: "The share of the sweeps that topics and predictions leave out. The later sweeps are averaged."},
		{Name: "sampler", Label: "Sampler", Default: gibbsSampler,
			Choices: []block.Choice{{Value: gibbsSampler, Label: "Gibbs"}, {Value: filterSampler, Label: "density filtering"}, {Value: thermostatSampler, Label: "thermostat"}},
			Help:    "Gibbs gives the best topics. The other two take minibatches and keep nothing for each document. Their epochs are about ten times the work, so use fewer."},
		{Name: "batch", Label: "Batch size", Default: 256, Min: 1, Max: 1e5, Help: "The documents in a minibatch. Gibbs ignores it."},
		{Name: "sweeps", Label: "Sweeps of a batch", Default: 10, Min: 1, Max: 1000,
			Help: "How often a minibatch is swept. The first 60% of the sweeps only settle its documents. Gibbs ignores it."},
	},
	Variables: []block.Variable{block.Setting("smoothing", `a_\phi`, "word smoothing"),
		{Symbol: `\phi`, Name: "topic", In: "topics", Law: `\mathrm{Dirichlet}(@smoothing)`, Story: "Draw each topic, a distribution over words"},
		{ID: "gamma", Symbol: `\gamma_0`, Name: "mean strength", Law: `\mathrm{Gamma}(1, 0.01)`, Story: "Draw the topics' mean strength"},
		{Symbol: "r", Name: "topic strength", In: "topics", Law: `\mathrm{Gamma}(@gamma, 1)`, Story: "Draw each topic's strength"},
		{Symbol: "g", Name: "topic gate", In: "rows topics", Law: `\mathrm{Bernoulli}(\mathrm{sigmoid}(@gates[# k]))`,
			Story: "Switch each topic on or off in each document"},
		{Symbol: "p", Name: "document scale", In: "rows", Law: `\mathrm{Beta}(0.01, 0.01)`, Story: "Draw each document's scale", When: "lengths=learned"},
		{Symbol: `\theta`, Name: "topic intensity", In: "rows topics", Law: `\mathrm{Gamma}(@r @g, (1 - @p) / @p)`, Story: "Draw each topic's intensity there",
			When: "lengths=learned"},
		{Symbol: `\theta`, Name: "topic intensity", In: "rows topics", Law: `\mathrm{Gamma}(@r @g, 1)`, Story: "Draw its intensity there"},
		{ID: "counts", Symbol: "x", Name: "word count", Kind: block.Observed, In: "rows words",
			Law: `\mathrm{Poisson}(\sum_k @phi[k w] @theta[# k])`, Story: "Draw the count of each word"},
	},
	Terms: []block.Term{
		{Name: "gates", Label: "gates", Objective: block.Trace, Of: "g"},
		{Name: "words", Label: "words", Objective: block.Trace, Of: "counts"},
	},
	Views: topic.Views(),
	Batches: func(p block.Params) int {
		if p.Text("sampler") == gibbsSampler {
			return 0
		}
		return p.Int("batch")
	},
	Build: build,
}

const gibbsSampler, filterSampler, thermostatSampler = "gibbs", "bcdf", "sgnht"

func build(s *block.Setup) (block.Block, error) {
	words := block.Input[*data.Features](s, "counts")
	if err := topic.CheckCounts(s.ID, words); err != nil {
		return nil, err
	}
	if s.Batch == nil {
		return newGibbs(s, words)
	}
	return newMinibatch(s, words)
}
