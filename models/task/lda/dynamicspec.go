package lda

import (
	"fmt"
	"slices"

	"github.com/bdl-studio/studio/models/block"
	"github.com/bdl-studio/studio/models/data"
	"github.com/bdl-studio/studio/models/internal/topic"
	"github.com/bdl-studio/studio/models/view"
)

// Dynamic declares topics that drift in continuous time (Wang, Blei and Heckerman, 2008).
var Dynamic = &block.Spec{
	Name: "dynamic-topics", Title: "Dynamic topics", Role: block.Task, Learns: block.Coordinate,
	Judged: block.ByCompletion, Prediction: topic.DocumentsView,
	Summary: "Lets each topic's words drift over time, by a Wiener process. The longer the gap between two documents, the more their topics may differ.",
	Inputs:  []block.Port{{Name: "counts", Kind: block.FeaturesPort, Help: "The words and the time of each document."}},
	Params: []block.Param{
		{Name: "topics", Label: "Topics K", Default: 16, Min: 1, Max: 1024, Help: "The number of topics."},
		alphaParam,
		{Name: "drift", Label: "Drift q", Default: 3.0, Min: 1e-4, Max: 10,
			Help: "The variance that a word's log weight gains from the first time to the last. Near 0, topics stand still."},
		{Name: "spread", Label: "Spread of topics s", Default: 1.0, Min: 0.01, Max: 10,
			Help: "The variance of a word's first log weight around its log frequency in the corpus. Larger values give sharper topics."},
		{Name: "times", Label: "Most points in time", Default: 20, Min: 1, Max: 1000,
			Help: "If the documents have more different times, neighbouring ones are joined. Time and memory grow with it."},
	},
	Variables: []block.Variable{
		block.Setting("alpha", `\alpha`, "topic smoothing"), block.Setting("drift", "q", "drift"),
		{Symbol: `\beta`, Name: "topic's log weights", In: "topics steps", Law: `\mathcal{N}(@beta[k,t-1], @drift \Delta_t I)`,
			Story: "Move each topic's log weights at random, and further after a longer gap"},
		{Symbol: `\theta`, Name: "topic shares", In: "rows", Law: `\mathrm{Dirichlet}(@alpha)`, Story: "Draw each document's shares of the topics"},
		{Symbol: "z", Name: "token's topic", In: "rows tokens", Law: `\mathrm{Categorical}(@theta)`, Story: "Pick a topic for each token"},
		{ID: "counts", Symbol: "w", Name: "word", Kind: block.Observed, In: "rows tokens",
			Law: `\mathrm{Categorical}(\mathrm{softmax}(@beta[{@z},t_#]))`, Story: "Pick the token's word from that topic, as it is at the document's time"},
	},
	Terms: []block.Term{
		{Name: "documents", Label: "documents", Objective: block.ELBO, Of: "counts z theta"},
		{Name: "topics", Label: "topics", Objective: block.ELBO, Of: "beta"},
	},
	Views: slices.Concat(topic.Views(), []view.Spec{{Name: topic.DriftView, Kind: view.KindBands, Title: "A topic's words over time", Main: true}}),
	Notes: timeNotes,
	Build: buildDynamic,
}

func timeNotes(params block.Params, words *data.Features) (notes []string) {
	periods := topic.NewPeriods(words, params.Int("times"))
	switch dated := words.Values.Rows - len(periods.Undated); {
	case dated == 0:
		return nil
	case len(periods.Times) == 1:
		notes = append(notes, "The documents are all at one point in time, so the topics cannot drift.")
	default:
		notes = append(notes, fmt.Sprintf("In order of time, %d documents have %d different times, which make %d points. Equal times share a point.",
			dated, periods.Distinct, len(periods.Times)))
	}
	if len(periods.Undated) > 0 {
		notes = append(notes, fmt.Sprintf("Documents with no time: %d. They are read with the topics averaged over time, and do not move them.", len(periods.Undated)))
	}
	return notes
}
