package bpmf

import (
	"cmp"
	"math"

	"gonum.org/v1/gonum/stat/distuv"

	"github.com/bdl-studio/studio/models/block"
	"github.com/bdl-studio/studio/models/internal/feedback"
	"github.com/bdl-studio/studio/models/internal/gauss"
	"github.com/bdl-studio/studio/models/rng"
	"github.com/bdl-studio/studio/models/tensor"
)

// likelihood says that a rated pair's target is N(u·v, 1/τ), with τ the user's
// precision, and that an unrated pair is a 0 with absent times that precision.
// The target of a like is 1, and that of an explicit rating is (rating − centre)/spread.
type likelihood struct {
	explicit, sampled      bool
	centre, spread, absent float32
	noise
	// known, if not nil, lists the items whose unrated pairs count.
	known []int32
}

// noise holds the precision of each user's ratings: a common level, times the
// user's own factor. The factors are nil if they are all 1.
type noise struct {
	level   float32
	factors []float32
}

func (n noise) precision(user int32) float32 {
	if n.factors == nil {
		return n.level
	}
	return n.level * n.factors[user]
}

func (n *noise) state(s *block.State, name string) {
	block.KeepValue(s, name+"/level", &n.level)
	block.Keep(s, name+"/factors", n.factors)
}

const (
	// startingPrecision is the paper's fixed value.
	startingPrecision = 2
	// factorShape gives the factors the prior Gamma(5, 5), whose SD is 0.45.
	factorShape = 5
)

func newLikelihood(ratings *tensor.Sparse, p block.Params) *likelihood {
	if !feedback.Explicit(p, ratings) {
		liked, absent := feedback.Confidence(p, ratings)
		return &likelihood{spread: 1, noise: noise{level: liked}, absent: absent / liked}
	}
	precision, count := p.Float("precision"), float64(ratings.Len())
	centre, squares := tensor.LongSum(ratings.Value)/count, 0.0
	for _, value := range ratings.Value {
		squares += (float64(value) - centre) * (float64(value) - centre)
	}
	variance := cmp.Or(squares/count, 1)
	l := &likelihood{explicit: true, sampled: precision == 0, centre: float32(centre), spread: float32(math.Sqrt(variance)),
		noise: noise{level: float32(cmp.Or(precision*variance, startingPrecision))}}
	if l.sampled && p.Text("noise") == "user" {
		l.factors = make([]float32, ratings.Rows)
		tensor.Fill(l.factors, 1)
	}
	return l
}

func (l *likelihood) targets(ratings *tensor.Sparse) tensor.Sparse {
	targets := ratings.WithValues(make([]float32, ratings.Len()))
	if l.explicit {
		tensor.Affine(targets.Value, ratings.Value, 1/l.spread, -l.centre/l.spread)
	} else {
		tensor.Fill(targets.Value, 1)
	}
	return targets
}

// sweep draws the noise if it is sampled, the level from a Gamma(1, 1) prior. It
// returns log p(ratings | vectors, noise).
func (l *likelihood) sweep(users *side, items tensor.Matrix, key rng.Key) float64 {
	stream := key.Stream()
	draw := func(prior, count, squares float64) float32 {
		if !(squares < math.MaxFloat32) {
			return float32(math.NaN())
		}
		return float32(distuv.Gamma{Alpha: prior + count/2, Beta: prior + squares/2, Src: &stream}.Rand())
	}
	var squares, normaliser float64
	for user, own := range l.squaredErrors(users, items) {
		if l.factors != nil {
			count := float64(users.targets.RowLen(user))
			l.factors[user] = draw(factorShape, count, float64(l.level)*own)
			own, normaliser = own*float64(l.factors[user]), normaliser+count*math.Log(float64(l.factors[user]))
		}
		squares += own
	}
	rated := float64(users.targets.Len())
	if l.sampled {
		l.level = draw(1, rated, squares)
	}
	level, absent, spread := float64(l.level), float64(l.absent), float64(l.spread)
	normaliser += rated * math.Log(level/(2*math.Pi*spread*spread))
	if !l.explicit {
		items = l.knownRows(items)
		squares += absent * tensor.LongDot(gram(users.pool, users.vectors).Data, gram(users.pool, items).Data)
		normaliser += (float64(users.vectors.Rows)*float64(items.Rows) - rated) * math.Log(level*absent/(2*math.Pi))
	}
	return (normaliser - level*squares) / 2
}

// squaredErrors returns, for each user, how far the rated pairs' squared error
// exceeds what they would add as unrated pairs.
func (l *likelihood) squaredErrors(users *side, items tensor.Matrix) []float64 {
	sums := make([]float64, users.vectors.Rows)
	users.pool.For(len(sums), gauss.Grain, func(lo, hi, _ int) {
		for user := lo; user < hi; user++ {
			rated, targets := users.targets.Row(user)
			for i, item := range rated {
				score := tensor.Dot(users.vectors.Row(user), items.Row(int(item)))
				sums[user] += float64((targets[i]-score)*(targets[i]-score) - l.absent*score*score)
			}
		}
	})
	return sums
}

func (l *likelihood) knownRows(items tensor.Matrix) tensor.Matrix {
	if l.known == nil {
		return items
	}
	known := tensor.New(len(l.known), items.Cols)
	known.Gather(items, l.known)
	return known
}

func gram(pool *tensor.Pool, vectors tensor.Matrix) tensor.Matrix {
	product := tensor.New(vectors.Cols, vectors.Cols)
	pool.Mul(product, vectors, vectors, tensor.TransposeA)
	return product
}
