// Package feedback holds what the tasks that model ratings agree on: whether
// ratings are likes or values, and how firmly likes count.
package feedback

import (
	"cmp"
	"math"
	"slices"

	"github.com/bdl-studio/studio/models/block"
	"github.com/bdl-studio/studio/models/tensor"
)

// Params declares the settings that Explicit and Confidence read. Kind is the
// default of "feedback": implicit, explicit or auto.
func Params(kind string) []block.Param {
	return []block.Param{
		{Name: "feedback", Label: "Ratings are", Default: kind,
			Help:    "Implicit ratings are likes, and unrated pairs count as weak dislikes. Explicit ratings are values to predict. Auto is explicit if the values differ.",
			Choices: []block.Choice{{Value: "implicit", Label: "likes"}, {Value: "explicit", Label: "values"}, {Value: "auto", Label: "either"}}},
		{Name: "precision", Label: "Precision of a rating τ", Default: 0.0, Min: 0, Max: 1e6,
			Help: "How firmly a rating pulls its score. At 0, explicit ratings learn it. Likes are not really Gaussian, so for them 0 picks 25/density^¼, where density is the share of pairs that are likes."},
		{Name: "absent", Label: "Weight of an unrated pair b", Default: 0.0, Min: 0, Max: 1,
			Help: "For likes: how firmly an unrated pair pulls its score to 0, as a share of τ. 0 picks 0.15·√density."},
	}
}

// Explicit reports whether the ratings are to be modelled as values.
func Explicit(p block.Params, ratings *tensor.Sparse) bool {
	kind := p.Text("feedback")
	return kind == "explicit" || kind == "auto" && slices.Min(ratings.Value) < slices.Max(ratings.Value)
}

// Confidence returns the precisions of a like and of an unrated pair.
func Confidence(p block.Params, likes *tensor.Sparse) (liked, absent float32) {
	root := math.Sqrt(Density(likes))
	precision := cmp.Or(p.Float("precision"), 25/math.Sqrt(root))
	return float32(precision), float32(precision * cmp.Or(p.Float("absent"), 0.15*root))
}

// Density returns the share of pairs that are rated.
func Density(ratings *tensor.Sparse) float64 {
	return float64(ratings.Len()) / float64(ratings.Rows) / float64(ratings.Cols)
}
