package bpmf

import (
	"slices"
	"strings"

	"github.com/bdl-studio/studio/models/block"
	"github.com/bdl-studio/studio/models/internal/feedback"
)

const sampledNoise = "!feedback=implicit precision=0"

var variables = slices.Concat(
	[]block.Variable{feedback.UserVariance, feedback.ItemVariance, feedback.HingedItems},
	hierarchy(feedback.Users, "prior=wishart"), hierarchy(feedback.Items, "prior=wishart !items"),
	[]block.Variable{
		feedback.Users, feedback.Items,
		{ID: "tau", Symbol: `\tau`, Name: feedback.Precision.Name, When: sampledNoise, Law: `\mathrm{Gamma}(1, 1)`, Story: "Draw the ratings' precision"},
		{Symbol: `\kappa`, Name: "user's precision factor", In: "users", When: sampledNoise + " noise=user",
			Law: `\mathrm{Gamma}(5, 5)`, Story: "Draw how steady each user is"},
		feedback.Precision, feedback.Absent, feedback.Likes,
	},
	feedback.Values(`\mathcal{N}(@users^\top @items, (@tau[[ @kappa]])^{-1})`), []block.Variable{feedback.Scores},
)

// hierarchy gives one side's vectors a Normal-Wishart prior.
func hierarchy(vectors block.Variable, when string) []block.Variable {
	side := strings.NewReplacer("*", vectors.Symbol).Replace
	vectors.When, vectors.Law = when, side(`\mathcal{N}(@mu*, @Lambda*^{-1})`)
	return []block.Variable{
		{ID: side("Lambda*"), Symbol: side(`\Lambda_*`), Name: "precision of the " + vectors.ID, When: when,
			Law: side(`\mathrm{Wishart}(I/(K @s*), K)`), Story: "Draw the precision of the " + vectors.ID},
		{ID: side("mu*"), Symbol: side(`\mu_*`), Name: "mean of the " + vectors.ID, When: when,
			Law: side(`\mathcal{N}(0, (2 @Lambda*)^{-1})`), Story: "Draw the mean of the " + vectors.ID},
		vectors,
	}
}
