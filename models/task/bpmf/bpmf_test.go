package bpmf

import (
	"maps"
	"math"
	"math/rand/v2"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"
	"gonum.org/v1/gonum/stat/distuv"

	"github.com/bdl-studio/studio/models/block"
	"github.com/bdl-studio/studio/models/rng"
	"github.com/bdl-studio/studio/models/tensor"
)

// sparse keeps the entries that are not zero.
func sparse(m tensor.Matrix) *tensor.Sparse {
	s := tensor.NewSparse(m.Cols)
	for row := range m.Rows {
		for col, value := range m.Row(row) {
			if value != 0 {
				s.Append(int32(col), value)
			}
		}
		s.EndRow()
	}
	return &s
}

// train calls each, unless it is nil, after every epoch.
func train(t *testing.T, ratings tensor.Matrix, epochs int, settings block.Params, each func(m *model)) *model {
	pool, params := tensor.NewPool(1), block.Params{}
	t.Cleanup(pool.Close)
	for _, p := range Spec.Params {
		params[p.Name] = p.Default
	}
	maps.Copy(params, settings)
	built, _ := build(&block.Setup{Pool: pool, Key: rng.Seed(1), Params: params, Epochs: epochs,
		Inputs: map[string][]any{"ratings": {sparse(ratings)}}, Outputs: map[string]any{}})
	built.Start()
	for clock := (block.Clock{Epoch: 1, Epochs: epochs}); clock.Epoch <= epochs; clock.Epoch++ {
		for clock.Step = 0; clock.Step < built.Steps(); clock.Step++ {
			if err := built.Step(clock); err != nil {
				t.Fatal(err)
			}
		}
		if each != nil {
			each(built.(*model))
		}
	}
	return built.(*model)
}

// fromPrior draws three vectors of length 2, from N(0, variance) or through the
// Normal-Wishart prior, whose precision is a sum of two outer products.
func fromPrior(r *rand.Rand, variance float64, wishart bool) (vectors [3][2]float64) {
	a, b, c := 1/variance, 0.0, 1/variance
	if wishart {
		a, c = 0, 0
		for range 2 {
			x, y := r.NormFloat64()/math.Sqrt(2*variance), r.NormFloat64()/math.Sqrt(2*variance)
			a, b, c = a+x*x, b+x*y, c+y*y
		}
	}
	around := func(mean [2]float64, weight float64) [2]float64 {
		y := r.NormFloat64() / math.Sqrt(weight*(c-b*b/a))
		return [2]float64{mean[0] + r.NormFloat64()/math.Sqrt(weight*a) - b/a*y, mean[1] + y}
	}
	var mean [2]float64
	if wishart {
		mean = around(mean, meanWeight)
	}
	for i := range vectors {
		vectors[i] = around(mean, 1)
	}
	return vectors
}

// Draws from the prior, weighted by the likelihood, give the posterior too.
func TestChainAgreesWithImportanceSampling(t *testing.T) {
	const variance, liked, absent = 0.3, 3.0, 0.2
	values := tensor.Matrix{Rows: 3, Cols: 3, Data: []float32{1, -1, 0, 1, 0, -1, 0, -1, 1}} // mean 0 and variance 1
	likes := tensor.Matrix{Rows: 3, Cols: 3, Data: []float32{1, 1, 0, 1, 0, 0, 0, 0, 1}}
	for name, c := range map[string]struct {
		ratings      tensor.Matrix
		precision    float64
		prior, noise string
	}{
		"values": {values, 0, "wishart", "shared"}, "values, noise by user": {values, 0, "wishart", "user"},
		"likes": {likes, liked, "wishart", "shared"}, "likes, fixed prior": {likes, liked, "fixed", "shared"},
	} {
		// The statistics are each pair's tanh(u·v) and its square, the first user's precision, and
		// the sizes of one u and one v.
		explicit, r := c.precision == 0, rand.New(rand.NewPCG(1, 2))
		var want, got [21]float64
		add := func(sums *[21]float64, weight, precision, u, v float64, score func(user, item int) float64) {
			for pair := range 9 {
				s := math.Tanh(score(pair/3, pair%3))
				sums[pair], sums[9+pair] = sums[pair]+weight*s, sums[9+pair]+weight*s*s
			}
			sums[18] += weight * precision / 2
			sums[19], sums[20] = sums[19]+weight*math.Tanh(u*u), sums[20]+weight*math.Tanh(v*v)
		}
		total := 0.0
		for range 300_000 {
			u, v, precision := fromPrior(r, variance, c.prior == "wishart"), fromPrior(r, variance, c.prior == "wishart"), c.precision
			if explicit {
				precision = r.ExpFloat64()
			}
			precisions := [3]float64{precision, precision, precision}
			for user := 0; c.noise == "user" && user < 3; user++ {
				precisions[user] *= distuv.Gamma{Alpha: factorShape, Beta: factorShape, Src: r}.Rand()
			}
			score := func(i, j int) float64 { return u[i][0]*v[j][0] + u[i][1]*v[j][1] }
			logWeight := math.Log(precisions[0] * precisions[1] * precisions[2]) // two ratings each, where these vary
			for pair, rating := range c.ratings.Data {
				miss := float64(rating) - score(pair/3, pair%3)
				if rating != 0 {
					logWeight -= precisions[pair/3] * miss * miss / 2
				} else if !explicit {
					logWeight -= absent * precision * miss * miss / 2
				}
			}
			if weight := math.Exp(logWeight); weight > 1e-12 {
				total += weight
				add(&want, weight, precisions[0], u[0][0], v[0][0], score)
			}
		}
		const epochs = 10_000
		settings := block.Params{"factors": 2, "sweeps": 1, "burn-in": 1.0, "precision": c.precision, "absent": absent, "prior": c.prior, "noise": c.noise,
			"user-variance": variance, "item-variance": variance}
		train(t, c.ratings, epochs, settings, func(m *model) {
			add(&got, 1.0/epochs, float64(m.likelihood.precision(0)), float64(m.users.vectors.Data[0]), float64(m.items.vectors.Data[0]), func(i, j int) float64 {
				return float64(tensor.Dot(m.users.vectors.Row(i), m.items.vectors.Row(j)))
			})
		})
		for i := range want {
			if math.Abs(got[i]-want[i]/total) > 0.035 {
				t.Errorf("%s, statistic %d: %.3f by Gibbs, %.3f by importance sampling", name, i, got[i], want[i]/total)
			}
		}
	}
}

// No rating tells how a score's size is shared between u and v, so without rescale that only creeps.
func TestTheBalanceOfUsersAndItemsMixes(t *testing.T) {
	likes, stream := tensor.New(200, 200), rng.Seed(1).Stream()
	for i := range likes.Data {
		if i/200%2 == i%2 && stream.Float32() < 0.3 {
			likes.Data[i] = 1
		}
	}
	var balances []float64
	train(t, likes, 150, block.Params{"factors": 2, "sweeps": 1}, func(m *model) {
		u, v := m.users.vectors.Data, m.items.vectors.Data
		balances = append(balances, math.Log(tensor.LongDot(u, u)/tensor.LongDot(v, v)))
	})
	if memory := stat.Correlation(balances[30:149], balances[31:], nil); memory > 0.5 {
		t.Errorf("the balance has a correlation of %.2f with that of the sweep before", memory)
	}
}

func TestPlantedRatingsAndNoiseAreRecovered(t *testing.T) {
	const users, items, rank, noise = 150, 100, 3, 5.0
	u, v, truth, seen := tensor.New(users, rank), tensor.New(items, rank), tensor.New(users, items), tensor.New(users, items)
	tensor.Normal(u.Data, 1)
	tensor.Normal(v.Data, 2)
	tensor.NewPool(1).Mul(truth, u, v, tensor.TransposeB)
	tensor.Affine(truth.Data, truth.Data, 10, 50)
	r := rand.New(rand.NewPCG(3, 4))
	for pair, score := range truth.Data {
		if r.Float64() < 0.3 {
			seen.Data[pair] = score + noise*float32(r.NormFloat64())
		}
	}
	m := train(t, seen, 80, block.Params{"factors": 6}, nil)
	found := 0.0
	for user := range int32(users) {
		_, variance := m.variances(user, 0)
		found += math.Sqrt(variance) / users
	}
	if math.Abs(found/noise-1) > 0.06 {
		t.Errorf("the noise is %g, planted %g", found, noise)
	}
	for name, ranker := range map[string]block.Ranker{"trained": m, "new": m.ForUsers(sparse(seen))} {
		scores := tensor.New(users, items)
		ranker.Score(tensor.Range(users), scores)
		var squares, covered, hidden float64
		for pair, score := range scores.Data {
			mean, variance := ranker.(block.Rater).Rating(int32(pair/items), int32(pair%items))
			if math.Abs(float64(mean-score)) > 1e-3 {
				t.Fatalf("%s users: rating %g, but score %g", name, mean, score)
			}
			if miss := float64(truth.Data[pair] - mean); seen.Data[pair] == 0 {
				squares, hidden = squares+miss*miss, hidden+1
				if math.Abs(miss+noise*r.NormFloat64()) < 1.645*math.Sqrt(float64(variance)) {
					covered++
				}
			}
		}
		if rmse := math.Sqrt(squares / hidden); rmse > 0.6*noise || math.Abs(covered/hidden-0.9) > 0.025 {
			t.Errorf("%s users: %g from the truth, and 90%% intervals cover %g", name, rmse, covered/hidden)
		}
	}
}

func TestRatingsTermSumsOverEveryPair(t *testing.T) {
	const liked, absent = 7.0, 0.1
	likes := tensor.Matrix{Rows: 2, Cols: 3, Data: []float32{1, 0, 0, 0, 1, 1}}
	m := train(t, likes, 3, block.Params{"factors": 2, "precision": liked, "absent": absent, "user-variance": 1.0}, nil)
	want := 0.0
	for pair, like := range likes.Data {
		precision := liked * max(float64(like), absent)
		miss := float64(like - tensor.Dot(m.users.vectors.Row(pair/3), m.items.vectors.Row(pair%3)))
		want += (math.Log(precision/(2*math.Pi)) - precision*miss*miss) / 2
	}
	if got := m.Terms(true)[0]; math.Abs(got-want) > 1e-4 {
		t.Errorf("got %g, want %g", got, want)
	}
}

func TestPredictionsAverageEverySweepAndSpreadOverEvenlySpacedOnes(t *testing.T) {
	for _, c := range []struct {
		burnIn        float64
		limit, burned int
		kept          []int
	}{{0.4, 3, 4, []int{6, 8, 10}}, {0.7, 50, 7, []int{8, 9, 10}}, {1, 5, 9, []int{10}}, {0, 2, 0, []int{5, 10}}} {
		var scores, kept []float64
		m := train(t, tensor.Matrix{Rows: 1, Cols: 2, Data: []float32{1, 0}}, 10, block.Params{"burn-in": c.burnIn, "samples": c.limit, "sweeps": 1}, func(m *model) {
			scores = append(scores, float64(tensor.Dot(m.users.vectors.Row(0), m.items.vectors.Row(1))))
		})
		for _, epoch := range c.kept {
			kept = append(kept, scores[epoch-1])
		}
		mean, sd := stat.Mean(scores[c.burned:], nil), stat.StdDev(kept, nil)
		if got, _ := m.Rating(0, 1); math.Abs(float64(got)-mean) > 1e-4 || math.Abs(float64(m.SD(0, 1))-sd) > 1e-6 {
			t.Errorf("%+v: got %g ± %g, want %g ± %g", c, got, m.SD(0, 1), mean, sd)
		}
	}
}

// The draws are one product, rotated at random, with noise in both factors.
func TestLowRankMeanIsAsCloseAsTheFullMean(t *testing.T) {
	const users, items, draws = 60, 80, 50
	pool, u, v := tensor.NewPool(1), tensor.New(users, 2), tensor.New(items, 2)
	tensor.Normal(u.Data, 1)
	tensor.Normal(v.Data, 2)
	mean, full, got, truth := newLowRank(users, items, 2), tensor.New(users, items), tensor.New(users, items), tensor.New(users, items)
	for draw := range draws {
		sin, cos := math.Sincos(float64(draw))
		rotation := tensor.Matrix{Rows: 2, Cols: 2, Data: []float32{float32(cos), float32(-sin), float32(sin), float32(cos)}}
		var noisy [2]tensor.Matrix
		for i, factor := range []tensor.Matrix{u, v} {
			noisy[i] = tensor.New(factor.Rows, 2)
			tensor.Normal(noisy[i].Data, rng.Seed(5).At(draw).At(i))
			pool.Mul(noisy[i], factor, rotation, tensor.Accumulate)
		}
		mean.add(pool, noisy[0], noisy[1])
		pool.Mul(full, noisy[0], noisy[1], tensor.TransposeB|tensor.Accumulate)
	}
	tensor.Scale(full.Data, 1.0/draws)
	pool.Mul(got, mean.left, mean.right, tensor.TransposeB)
	pool.Mul(truth, u, v, tensor.TransposeB)
	distance := func(a, b tensor.Matrix) float64 {
		return floats.Distance(a.Dense().RawMatrix().Data, b.Dense().RawMatrix().Data, 2)
	}
	if monteCarlo := distance(full, truth); distance(got, full) > monteCarlo/2 || distance(got, truth) > monteCarlo {
		t.Errorf("%g from the full mean and %g from the truth, which are %g apart", distance(got, full), distance(got, truth), monteCarlo)
	}
}

// Items 0 to 2 are liked together, and so are 3 to 5. The last user likes one of each.
func TestWhyNamesTheLikeThatGoesWithAnItem(t *testing.T) {
	likes := tensor.New(41, 6)
	for user := range 40 {
		tensor.Fill(likes.Row(user)[user%2*3:][:3], 1)
	}
	likes.Row(40)[0], likes.Row(40)[3] = 1, 1
	m := train(t, likes, 40, block.Params{"factors": 2, "user-variance": 0.5, "item-variance": 0.5}, nil)
	if reasons := m.Why(40, []int32{1, 5}); reasons[0].Like != 0 || reasons[1].Like != 3 {
		t.Errorf("got %+v", reasons)
	}
}
