package wmf

import (
	"slices"

	"github.com/bdl-studio/studio/models/block"
	"github.com/bdl-studio/studio/models/internal/feedback"
)

const (
	valued = "!feedback=implicit"
	// learning is the condition under which explicit ratings learn a setting left at 0.
	learning = valued + " !training.inference=map"
)

var (
	vectors = []block.Variable{feedback.UserVariance, feedback.ItemVariance, feedback.Precision,
		feedback.HingedUsers, feedback.Users, feedback.HingedItems, feedback.Items}

	variables = slices.Concat([]block.Variable{
		{ID: "su", Symbol: "s_u", Name: feedback.UserVariance.Name, Kind: block.Fitted, When: learning + " user-variance=0 !users"},
		{ID: "tau", Symbol: `\tau`, Name: feedback.Precision.Name, Kind: block.Fitted, When: learning + " precision=0"},
	}, vectors, []block.Variable{
		{ID: "sa", Symbol: "s_a", Name: "variance of users' biases", Kind: block.Fitted, When: valued},
		{Symbol: "a", Name: "user's bias", In: "users", When: valued, Law: `\mathcal{N}(0, @sa)`, Story: "Draw each user's bias"},
		{ID: "sb", Symbol: "s_b", Name: "variance of items' biases", Kind: block.Fitted, When: valued},
		{Symbol: "b", Name: "item's bias", In: "items", When: valued, Law: `\mathcal{N}(0, @sb)`, Story: "Draw each item's bias"},
		block.Setting("mean", "m", "mean rating"), feedback.Absent, feedback.Likes,
		{ID: "scores", Symbol: "S", Name: "score", Kind: block.Computed, In: "users items", When: "scores " + valued,
			Law: `@mean + @a + @b + @users^\top @items`, Story: feedback.Scores.Story},
	}, feedback.Values(`\mathcal{N}(@mean + @a + @b + @users^\top @items, 1/@tau)`), []block.Variable{feedback.Scores})

	pairwiseVariables = slices.Concat(vectors, []block.Variable{
		{ID: "ratings", Symbol: "R", Name: "preference", Kind: block.Observed, In: "users items",
			Law:   `\prod_{k=1}^{J} \mathcal{N}(@users^\top (@items - @items[k]), J/@tau)`,
			Story: "For each like, observe a preference of 1 over every item"},
		feedback.Scores,
	})

	terms = []block.Term{
		{Name: "ratings", Label: "ratings", Objective: block.ELBO, Of: "ratings a b"},
		{Name: "users", Label: "user prior", Objective: block.ELBO, Of: "users", Unless: "users"},
		{Name: "items", Label: "item prior", Objective: block.ELBO, Of: "items", Unless: "items"},
	}
)
