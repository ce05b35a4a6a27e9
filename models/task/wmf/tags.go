package wmf

import (
	"slices"

	"github.com/bdl-studio/studio/models/block"
	"github.com/bdl-studio/studio/models/internal/feedback"
	"github.com/bdl-studio/studio/models/tensor"
	"github.com/bdl-studio/studio/models/view"
)

// Tagging declares the factorisation of items' tags. It is that of likes, with each
// tag as a user who likes its items (Wang, Shi and Yeung, 2015).
var Tagging = &block.Spec{
	Name: "tagging", Title: "Tag recommendation", Role: block.Task, Learns: block.Coordinate, Judged: block.ByTags,
	Summary: "Recommends tags: an item has a tag when their vectors agree.",
	Inputs:  []block.Port{itemsPort, {Name: "tags", Kind: block.RatingsPort, Plate: block.Items, Help: "Each item's tags."}},
	Params: slices.Concat([]block.Param{factorsParam}, feedback.Params("")[1:], []block.Param{
		{Name: "tag-variance", Label: "Prior variance of tags", Default: usualUserVariance, Min: 1e-6, Max: 1e3,
			Help: "The variance of the Gaussian prior on each tag's vector."},
		itemVarianceParam, unlikedParam,
	}),
	Plates: []block.Axis{{Name: "tags", Index: "t", Count: "T"}},
	Variables: []block.Variable{
		block.Setting("st", "s_u", "prior variance of tags"), feedback.ItemVariance, feedback.Precision, feedback.Absent, feedback.HingedItems, feedback.Items,
		{Symbol: "u", Name: "tag vector", In: "tags", Law: `\mathcal{N}(0, @st I)`, Story: "Draw each tag's vector"},
		{ID: "tags", Symbol: "T", Name: "tag of an item", Kind: block.Observed, In: "items tags",
			Law: `\mathcal{N}(@u^\top @items, 1/@tau \text{ or } 1/(@absent @tau))`, Story: "Draw 1 for an item's tag or, less firmly, 0 for any other"},
	},
	Terms: []block.Term{
		{Name: "tags", Label: "tags", Objective: block.ELBO, Of: "tags"},
		{Name: "tag-vectors", Label: "tag prior", Objective: block.ELBO, Of: "u"},
		terms[2],
	},
	Build: func(s *block.Setup) (block.Block, error) {
		byTag := block.Input[*tensor.Sparse](s, "tags").Transpose()
		s.Inputs["ratings"] = []any{&byTag}
		m := newModel(s, s.Params.Float("tag-variance"))
		liked, absent := feedback.Confidence(s.Params, &byTag)
		m.likelihood = &implicit{m, liked, absent}
		if m.items.hinge != nil {
			m.items.hinge.Imagine = nil // there are no users to like a new item
		}
		return tagging{m}, nil
	},
}

type tagging struct{ *model }

func (t tagging) Tags() block.Ranker {
	return &scorer{owner: t.model, pool: t.pool, users: t.items, items: t.users}
}

func (t tagging) Doubts() []view.Doubt {
	doubts := t.model.Doubts()
	doubts[0].Of = "tag vectors"
	return doubts
}
