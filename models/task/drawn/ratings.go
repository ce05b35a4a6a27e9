package drawn

import (
	"math"
	"slices"
	"strconv"

	"github.com/bdl-studio/studio/models/block"
	"github.com/bdl-studio/studio/models/data"
	"github.com/bdl-studio/studio/models/drawing"
	"github.com/bdl-studio/studio/models/learn"
	"github.com/bdl-studio/studio/models/rng"
	"github.com/bdl-studio/studio/models/tensor"
)

// unratedPerLike is how many items that a user did not rate stand beside each like.
const unratedPerLike = 8

// withUnrated turns likes into ratings that differ: 1 for each, and 0 for a sample of each user's other items.
func withUnrated(likes *tensor.Sparse, key rng.Key) tensor.Sparse {
	ratings, order := tensor.NewSparse(likes.Cols), tensor.Range(likes.Cols)
	for user := range likes.Rows {
		liked, _ := likes.Row(user)
		stream, count := key.At(user).Stream(), min(unratedPerLike*len(liked), len(order))
		for i := range count {
			other := i + stream.IntN(len(order)-i)
			order[i], order[other] = order[other], order[i]
		}
		for _, item := range slices.Compact(slices.Sorted(slices.Values(slices.Concat(liked, order[:count])))) {
			var value float32
			if likes.Has(user, item) {
				value = 1
			}
			ratings.Append(item, value)
		}
		ratings.EndRow()
	}
	return ratings
}

// foreseePairs predicts a user's ratings. At the centre, each variable is at its posterior's.
func (t *task) foreseePairs(user int32, items []int32, w way, draws int) (forecasts []learn.Belief) {
	t.scoring.Lock()
	defer t.scoring.Unlock()
	asked := t.pairs(slices.Repeat([]int32{user}, len(items)), items, slices.Repeat([]float32{missing}, len(items)))
	t.with(asked, t.settled, w, func() { forecasts = t.foresee(draws, nil) })
	return forecasts
}

// Score implements block.Ranker.
func (t *task) Score(users []int32, out tensor.Matrix) {
	if t.bilinear != nil {
		t.scoring.Lock()
		defer t.scoring.Unlock()
		t.scoreByProduct(users, out)
		return
	}
	items := tensor.Range(out.Cols)
	for i, user := range users {
		for item, f := range t.foreseePairs(user, items, way{centre: true}, 1) {
			out.Row(i)[item] = float32(f.Mean)
		}
	}
}

func (t *task) doubt(user, item int32) block.Prediction {
	return prediction(t.foreseePairs(user, []int32{item}, way{}, leastDraws)[0])
}

// SD implements block.Ranker.
func (t *task) SD(user, item int32) float32 { return float32(math.Sqrt(t.doubt(user, item).Weights)) }

// Explicit implements block.Rater.
func (t *task) Explicit() bool { return !t.likes }

// Rating keeps its mean within the range of the training ratings.
func (t *task) Rating(user, item int32) (mean, variance float32) {
	centre, doubt := t.foreseePairs(user, []int32{item}, way{centre: true}, 1)[0], t.doubt(user, item)
	return min(max(float32(centre.Mean), t.lowest), t.highest), float32(doubt.Weights + doubt.Noise)
}

// newUserEpochs is how long the variables of new users are trained.
const newUserEpochs = 5

// ForUsers trains the drawing on other users' ratings, with all that is not theirs held fixed.
func (t *task) ForUsers(ratings *tensor.Sparse) block.Ranker {
	set := data.Set{Items: t.set.Items, Ratings: *ratings}
	if t.likes {
		set.Ratings = withUnrated(ratings, t.key.For("unrated"))
	}
	for user := range ratings.Rows {
		set.Users.IDs = append(set.Users.IDs, strconv.Itoa(user))
	}
	b, _ := bind(t.Model, t.id, &set) // the sizes of ratings do not depend on the data
	fresh := newTask(b, t.settings)
	if t.Hinge == nil || hingePlate(t.Model) != block.Users {
		fresh.settled, fresh.codes = t.settled, t.settled
	}
	if b.own.rows > 0 {
		fresh.start()
	}
	for e, c := range t.learned {
		copy(fresh.learned[e].value.Data, c.value.Data)
	}
	for e, n := range t.nets {
		for i, layer := range n.layers {
			copy(fresh.nets[e].layers[i].Weights.Value.Data, layer.Weights.Value.Data)
			copy(fresh.nets[e].layers[i].Bias.Value.Data, layer.Bias.Value.Data)
		}
		copy(fresh.nets[e].unit, n.unit)
	}
	var learning []*cells
	for v, q := range fresh.posteriors {
		for i, c := range q.parts() {
			if v.InRows() || v.Indexed() && v.Group.Column == drawing.UserColumn {
				learning = append(learning, c)
			} else {
				copy(c.value.Data, t.posteriors[v].parts()[i].value.Data)
			}
		}
	}
	for step := 0; b.own.rows > 0 && step < newUserEpochs*fresh.Steps(); step++ {
		fresh.differentiate(step)
		fresh.move(learning, float64(step)/float64(newUserEpochs*fresh.Steps()))
	}
	for plate, counts := range t.counts { // an item that these users did not rate still has its posterior
		if plate.Column == drawing.ItemColumn {
			b.counts[plate] = counts
		}
	}
	fresh.lowest, fresh.highest = t.lowest, t.highest
	return fresh
}
