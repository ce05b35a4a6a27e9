package feedback

import "github.com/bdl-studio/studio/models/block"

// The variables that the factorisations share. Their vectors have the ids users and items.
var (
	Precision    = block.Setting("tau", `\tau`, "precision of a rating")
	Absent       = block.Setting("absent", "b", "weight of an unrated pair")
	UserVariance = block.Setting("su", "s_u", "prior variance of users")
	ItemVariance = block.Setting("sv", "s_v", "prior variance of items")

	// HingedUsers and HingedItems name a hinge's variables, as the papers do.
	HingedUsers = block.Variable{ID: "users", Symbol: "u", Name: "user vector", When: "users"}
	HingedItems = block.Variable{ID: "items", Symbol: "v", Name: "item vector", When: "items"}
	Users       = block.Variable{ID: "users", Symbol: "u", Name: "user vector", In: "users", Law: `\mathcal{N}(0, @su I)`, Story: "Draw each user's vector"}
	Items       = block.Variable{ID: "items", Symbol: "v", Name: "item vector", In: "items", Law: `\mathcal{N}(0, @sv I)`, Story: "Draw each item's vector"}

	Likes = Rating("feedback=implicit", `\mathcal{N}(@users^\top @items, 1/@tau \text{ or } 1/(@absent @tau))`,
		"Draw 1 for a like or, less firmly, 0 for an unrated pair")
	Scores = block.Variable{ID: "scores", Symbol: "S", Name: "score", Kind: block.Computed, In: "users items", When: "scores",
		Law: `@users^\top @items`, Story: "Score each item for each user"}
)

// Rating declares the observed ratings under one likelihood.
func Rating(when, law, story string) block.Variable {
	return block.Variable{ID: "ratings", Symbol: "R", Name: "rating", Kind: block.Observed, In: "users items", When: when, Law: law, Story: story}
}

// Values declares explicit ratings. Whether "auto" means them depends on the data.
func Values(law string) []block.Variable {
	return []block.Variable{
		Rating("feedback=explicit", law, "Draw the rating of each rated pair"),
		Rating("feedback=auto", law, "Draw the rating of each rated pair; if all are equal, they are modelled as likes instead"),
	}
}
