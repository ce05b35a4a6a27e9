package wmf

import (
	"cmp"
	"math"

	"github.com/bdl-studio/studio/models/block"
	"github.com/bdl-studio/studio/models/internal/feedback"
	"github.com/bdl-studio/studio/models/tensor"
)

// Pairwise declares the task of collaborative deep ranking (Ying, Chen, Xiong and Wu, 2016).
var Pairwise = &block.Spec{
	Name: "pairwise", Title: "Pairwise ranking", Role: block.Task, Learns: block.Coordinate, Judged: block.ByRanking,
	Summary: "Predicts order, not scores: a user prefers each item they like to the other items.",
	Inputs:  []block.Port{itemsPort, ratingsPort}, Outputs: outputs,
	Params: []block.Param{
		factorsParam,
		{Name: "precision", Label: "Precision of a like τ", Default: 0.0, Min: 0, Max: 1e6,
			Help: "Shared among the like's pairs, one for each item. 0 picks 10/√density, where density is the share of pairs that are likes."},
		{Name: "user-variance", Label: "Prior variance of users", Default: usualUserVariance, Min: 1e-6, Max: 1e3,
			Help: "Smaller values trust each user's few likes less."},
		itemVarianceParam, unlikedParam,
	},
	Variables: pairwiseVariables, Terms: terms,
	Views: views,
	Build: buildPairwise,
}

func buildPairwise(s *block.Setup) (block.Block, error) {
	m := newModel(s, s.Params.Float("user-variance"))
	m.likelihood = &pairwise{model: m, centred: tensor.New(m.items.mean.Rows, m.items.mean.Cols),
		precision: float32(cmp.Or(s.Params.Float("precision"), 10/math.Sqrt(feedback.Density(&m.users.ratings))))}
	return m, nil
}

// pairwise sums the squared errors of all pairs in closed form. With c and C the
// mean and covariance of the items' vectors, a like's pairs average
//
//	(1 − u·(v − c))² + uᵀCu.
type pairwise struct {
	*model
	precision float32
	centred   tensor.Matrix // v − c
}

func (l *pairwise) centre() []float32 {
	centre := make([]float32, l.centred.Cols)
	for _, item := range l.seen {
		tensor.Add(centre, 1, l.items.mean.Row(int(item)))
	}
	tensor.Scale(centre, 1/float32(len(l.seen)))
	return centre
}

func (l *pairwise) weigh(s *side) {
	tensor.Fill(s.answer.Links.Value, l.precision)
	tensor.Fill(s.pulls, l.precision)
	perPair, centre := l.precision/float32(len(l.seen)), l.centre()
	if s.plate == block.Users {
		for item := range l.centred.Rows {
			tensor.AddScaled(l.centred.Row(item), l.items.mean.Row(item), -1, centre)
		}
		secondMoment(l.pool, s.answer.Shared, perPair, l.centred, l.items.variance, l.seen)
		s.answer.Vectors, s.answer.SharedWeights = l.centred, likeCounts(s)
		return
	}
	users := l.users
	mean, variance := tensor.New(users.mean.Rows, users.mean.Cols), tensor.New(users.mean.Rows, users.mean.Cols)
	for user, likes := range likeCounts(users) {
		tensor.Affine(mean.Row(user), users.mean.Row(user), float32(math.Sqrt(float64(likes))), 0)
		tensor.Affine(variance.Row(user), users.variance.Row(user), likes, 0)
	}
	secondMoment(l.pool, s.answer.Shared, perPair, mean, variance, l.users.all)
	for i, user := range s.ratings.Index {
		s.pulls[i] *= 1 + tensor.Dot(users.mean.Row(int(user)), centre)
	}
}

func likeCounts(users *side) []float32 {
	counts := make([]float32, users.ratings.Rows)
	for user := range counts {
		counts[user] = float32(users.ratings.RowLen(user))
	}
	return counts
}

// finish completes the items' shifts. Each item is updated with c held where it
// is, plus its share of the gradient through c, so that the fixed point is exact.
func (l *pairwise) finish(s *side) {
	if s.plate == block.Users {
		return
	}
	centre, users := l.centre(), l.users
	common, offset := make([]float32, len(centre)), make([]float32, len(centre))
	for user := range users.mean.Rows {
		items, _ := users.ratings.Row(user)
		u, missed := users.mean.Row(user), float32(0)
		for _, item := range items {
			tensor.AddScaled(offset, l.items.mean.Row(int(item)), -1, centre)
			missed += 1 - tensor.Dot(u, offset)
			tensor.AddProduct(common, users.variance.Row(user), offset)
		}
		tensor.Add(common, -missed, u)
	}
	tensor.Scale(common, l.precision/float32(len(l.seen)))
	for k := range common {
		common[k] += tensor.Dot(s.answer.Shared.Row(k), centre)
	}
	for item := range s.mean.Rows {
		if s.answer.SharedWeights != nil && s.answer.SharedWeights[item] == 0 {
			continue
		}
		tensor.Add(s.answer.Shift.Row(item), 1, common)
		tensor.AddProduct(s.answer.Shift.Row(item), s.answer.Diagonal.Row(item), centre)
	}
}

func (l *pairwise) learn() bool { return false }

func (l *pairwise) expected() float64 {
	users, items, precision := l.users, l.items, float64(l.precision)
	size, likes := float64(len(l.seen)), float64(users.ratings.Len())
	squares := tensor.LongDot(users.answer.Shared.Data, items.answer.Shared.Data)*size/precision +
		precision*l.sumOverRatings(func(user, item int32, _ float32) float64 {
			mean, variance := productMoments(users.mean.Row(int(user)), users.variance.Row(int(user)), l.centred.Row(int(item)), items.variance.Row(int(item)))
			return (1-mean)*(1-mean) + variance
		})
	// The pairs share their like's precision, and so its normalising constant too.
	return (likes*math.Log(precision/(2*math.Pi)) - squares) / 2
}
