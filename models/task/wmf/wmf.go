// Package wmf holds matrix factorisation with a Gaussian posterior for every user
// and item. One model serves three likelihoods, each in a file of its own: weighted
// likes, explicit ratings, and pairwise preferences.
package wmf

import (
	"cmp"
	"slices"

	"github.com/bdl-studio/studio/models/block"
	"github.com/bdl-studio/studio/models/drawing"
	"github.com/bdl-studio/studio/models/internal/feedback"
)

func hingePort(plate block.Plate, help string) block.Port {
	return block.Port{Name: string(plate), Kind: block.LatentPort, Plate: plate, Optional: true, Width: "factors",
		Accepts: []block.Message{block.Moments}, Sends: block.QuadraticAnswer, Help: help}
}

var (
	itemsPort   = hingePort(block.Items, "The item vectors. With no wire, they have a plain prior.")
	ratingsPort = block.Port{Name: "ratings", Kind: block.RatingsPort, Plate: block.Users, Help: "Each user's likes or ratings."}
	outputs     = []block.Port{{Name: "scores", Kind: block.ScoresPort, Plate: block.Users, Optional: true, Help: "Each user's score for every item."}}

	factorsParam = block.Param{Name: "factors", Label: "Dimensions K", Default: 64, Min: 1, Max: 1024,
		Help: "The length of each user's and item's vector, and so the width of the hinge."}
	unlikedParam = block.Param{Name: "unliked", Label: "Items with no like are", Default: "new",
		Help:    "New items stay where their content put them. Passed-over items count as weak dislikes for every user.",
		Choices: []block.Choice{{Value: "new", Label: "new"}, {Value: "passed", Label: "passed over"}}}
	itemVarianceParam = block.Param{Name: "item-variance", Label: "Prior variance of items", Default: 0.05, Min: 1e-6, Max: 1e3,
		Help: "Used when no hinge is wired to items."}
)

// usualUserVariance suits likes, whose scores are near 1, and codes of order 1.
const usualUserVariance = 0.001

// Spec declares matrix factorisation of likes (Hu, Koren and Volinsky, 2008) or
// of explicit ratings (Salakhutdinov and Mnih, 2007).
var Spec = &block.Spec{
	Name: "wmf", Title: "Matrix factorisation", Role: block.Task, Learns: block.Coordinate, Judged: block.ByRanking,
	Summary: "Predicts taste: a user likes an item when their vectors agree.",
	Inputs:  []block.Port{itemsPort, hingePort(block.Users, "The user vectors. With no wire, they have a plain prior."), ratingsPort},
	Outputs: outputs,
	Drawing: func(p block.Params, hinged block.Plate) *drawing.Drawing {
		return drawing.Factorisation(p.Int("factors"), string(hinged))
	},
	Params: slices.Concat([]block.Param{factorsParam}, feedback.Params("implicit"), []block.Param{
		{Name: "user-variance", Label: "Prior variance of users", Default: 0.0, Min: 0, Max: 1e3,
			Help: "Used when no hinge is wired to users. At 0, it is 0.001 for likes, and values learn one for each dimension."},
		itemVarianceParam, unlikedParam,
	}),
	Variables: variables, Terms: terms,
	Views: views,
	Build: build,
}

func build(s *block.Setup) (block.Block, error) {
	m := newModel(s, cmp.Or(s.Params.Float("user-variance"), usualUserVariance))
	if feedback.Explicit(s.Params, &m.users.ratings) {
		m.likelihood = newExplicit(m, s.Params.Float("precision"), s.Params.Float("user-variance") == 0)
	} else {
		liked, absent := feedback.Confidence(s.Params, &m.users.ratings)
		m.likelihood = &implicit{m, liked, absent}
	}
	return m, nil
}
