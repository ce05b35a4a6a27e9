// Package lda is latent Dirichlet allocation (Blei, Ng and Jordan, 2003), learned by
// collapsed Gibbs sampling or by online variational Bayes, and its form whose topics drift over time.
package lda

import (
	"github.com/bdl-studio/studio/models/block"
	"github.com/bdl-studio/studio/models/internal/topic"
	"github.com/bdl-studio/studio/models/view"
)

// Gibbs declares the collapsed sampler (Griffiths and Steyvers, 2004).
var Gibbs = declare(block.Spec{
	Name: "lda", Title: "LDA topics", Learns: block.Sampler,
	Summary: "Explains each document as a mix of topics, and each topic as a mix of words. It samples a topic for every token, and learns its priors.",
	Params: []block.Param{
		{Name: "priors", Label: "Priors", Default: "learned",
			Choices: []block.Choice{{Value: "learned", Label: "learned"}, {Value: "fixed", Label: "fixed"}},
			Help:    "Learned priors start from the settings above. Each topic then gets its own α, so that common and rare topics can differ."},
		{Name: "burn-in", Label: "Burn-in share", Default: 0.6, Min: 0, Max: 1,
			Help: "The share of the sweeps that topics and predictions leave out. The later sweeps are averaged."},
	},
	Terms: []block.Term{
		{Name: "assignments", Label: "assignments", Objective: block.Trace, TeX: `\log p(@z \mid @alpha)`, Of: "z"},
		{Name: "words", Label: "words", Objective: block.Trace, TeX: `\log p(@counts \mid @z, @smoothing)`, Of: "counts"},
	},
	Build: buildGibbs,
})

// Online declares online variational Bayes (Hoffman, Blei and Bach, 2010).
var Online = declare(block.Spec{
	Name: "lda-online", Title: "LDA topics, online", Learns: block.Coordinate,
	Summary: "Learns the topics of LDA from a few documents at a time, with a Dirichlet posterior for each topic. It keeps nothing for each token.",
	Params: []block.Param{
		{Name: "batch", Label: "Batch size", Default: 1024, Min: 1, Max: 1e5, Help: "The most documents in a step. A small corpus is cut into eight batches."},
		{Name: "delay", Label: "Delay τ₀", Default: 2.0, Min: 1, Max: 1e6, Help: "Step t moves the topics (τ₀ + t)^−κ of the way. Larger values calm the first steps."},
		{Name: "forgetting", Label: "Forgetting κ", Default: 0.55, Min: 0, Max: 1,
			Help: "How fast the steps shrink. Convergence is proved for values above 0.5."},
	},
	Terms: []block.Term{
		{Name: "documents", Label: "documents", Objective: block.ELBO, Of: "counts z theta", Estimated: true},
		{Name: "topics", Label: "topics", Objective: block.ELBO, Of: "phi"},
	},
	Build: buildOnline,
})

var alphaParam = block.Param{Name: "alpha", Label: "Topic smoothing α", Default: 0.1, Min: 0.001, Max: 100,
	Help: "The Dirichlet prior of a document's topics. Smaller values give each document fewer topics."}

const priorView = "topic-prior"

// declare adds what does not depend on the way of learning.
func declare(spec block.Spec) *block.Spec {
	spec.Role, spec.Judged, spec.Prediction = block.Task, block.ByCompletion, topic.DocumentsView
	spec.Inputs = []block.Port{{Name: "counts", Kind: block.FeaturesPort, Help: "The words of each document."}}
	spec.Params = append([]block.Param{
		{Name: "topics", Label: "Topics K", Default: 32, Min: 1, Max: 4096, Help: "The number of topics."},
		alphaParam,
		{Name: "smoothing", Label: "Word smoothing η", Default: 0.05, Min: 0.001, Max: 100,
			Help: "The Dirichlet prior of a topic's words. Smaller values give sharper topics."},
	}, spec.Params...)
	spec.Variables = []block.Variable{
		block.Setting("alpha", `\alpha`, "topic smoothing"), block.Setting("smoothing", `\eta`, "word smoothing"),
		{Symbol: `\phi`, Name: "topic", In: "topics", Law: `\mathrm{Dirichlet}(@smoothing)`, Story: "Draw each topic, a distribution over words"},
		{Symbol: `\theta`, Name: "topic shares", In: "rows", Law: `\mathrm{Dirichlet}(@alpha)`, Story: "Draw each document's shares of the topics"},
		{Symbol: "z", Name: "token's topic", In: "rows tokens", Law: `\mathrm{Categorical}(@theta)`, Story: "Pick a topic for each token"},
		{ID: "counts", Symbol: "w", Name: "word", Kind: block.Observed, In: "rows tokens",
			Law: `\mathrm{Categorical}(@phi[{@z}])`, Story: "Pick the token's word from that topic"},
	}
	spec.Views = append(topic.Views(), view.Spec{Name: priorView, Kind: view.KindSheet, Title: "Prior of the topic shares"})
	return &spec
}

func makeView(fit topic.Fit, name string, query view.Query) (view.View, error) {
	if name != priorView {
		return fit.View(name, query)
	}
	sheet := &view.Sheet{
		Heading: view.Heading{Title: "Prior of the topic shares", Note: "The tokens that each topic is given in a document before any is read."},
		Columns: []view.Column{{Name: "topic", Label: "topic"}, {Name: "alpha", Label: "smoothing α", Numeric: true}},
	}
	for k, alpha := range fit.Prior {
		sheet.Rows = append(sheet.Rows, view.Row{Cells: []view.Cell{view.TextCell(topic.ID(k)), view.NumberCell("%.3g", view.Number(alpha))}})
	}
	return sheet, nil
}
