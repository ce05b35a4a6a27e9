package linkprior

import (
	"math"
	"testing"

	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat/distuv"

	"github.com/bdl-studio/studio/models/block"
	"github.com/bdl-studio/studio/models/internal/gauss"
	"github.com/bdl-studio/studio/models/rng"
	"github.com/bdl-studio/studio/models/tensor"
)

const rows, width, precision, variance = 6, 3, 5.0, 1.0

// A star and a loose pair are bipartite, where parallel updates oscillate most.
var edges = [][2]int{{0, 1}, {0, 2}, {0, 3}, {4, 5}}

func newPrior(t *testing.T, pool *tensor.Pool) (*prior, *block.Latent) {
	links := tensor.NewSparse(rows)
	for row := range rows {
		for _, edge := range edges {
			if edge[0] == row || edge[1] == row {
				links.Append(int32(edge[0]+edge[1]-row), 1)
			}
		}
		links.EndRow()
	}
	latent := &block.Latent{Mean: tensor.New(rows, width), Variance: tensor.New(rows, width)}
	built, err := Spec.Build(&block.Setup{Pool: pool, Params: block.Params{"precision": precision},
		Inputs: map[string][]any{"rows": {latent}, "links": {&links}}})
	if err != nil {
		t.Fatal(err)
	}
	return built.(*prior), latent
}

func TestParallelUpdatesClimbToTheExactMean(t *testing.T) {
	pool := tensor.NewPool(1)
	defer pool.Close()
	p, latent := newPrior(t, pool)
	solver := gauss.NewSolver(pool, width)
	solver.Prepare(latent.Answers, []float32{1, 1, 1})
	w, last := solver.Work(0), math.Inf(-1)
	tensor.Normal(w.Prior.Data, rng.Seed(1))
	tensor.Fill(w.Scale, variance)
	for sweep := range 150 {
		solver.Solve(0, tensor.Range(rows), false)
		copy(latent.Mean.Data, w.Mean.Data)
		bound := w.Settle(latent.Variance, false)
		p.listen()
		if bound += p.Terms(true)[0]; bound < last-1e-4 {
			t.Fatalf("sweep %d took the ELBO from %g to %g", sweep, last, bound)
		}
		last = bound
	}

	system := mat.NewDense(rows, rows, nil) // I + σ²λl·Laplacian
	for row := range rows {
		system.Set(row, row, 1)
	}
	for _, edge := range edges {
		for end, row := range edge {
			system.Set(row, row, system.At(row, row)+variance*precision)
			system.Set(row, edge[1-end], -variance*precision)
		}
	}
	var want mat.Dense
	if err := want.Solve(system, w.Prior.Slice(0, rows).Dense()); err != nil || !mat.EqualApprox(&want, latent.Mean.Dense(), 1e-3) {
		t.Errorf("got %v, want %v (%v)", latent.Mean.Data, want.RawMatrix().Data, err)
	}
}

func TestEachLinkCountsOnce(t *testing.T) {
	pool := tensor.NewPool(1)
	defer pool.Close()
	p, latent := newPrior(t, pool)
	tensor.Normal(latent.Mean.Data, rng.Seed(2))
	tensor.Uniform(latent.Variance.Data, rng.Seed(3))
	p.listen()
	want, gap := 0.0, distuv.Normal{Sigma: 1 / math.Sqrt(precision)}
	for _, edge := range edges {
		for k := range width {
			want += gap.LogProb(float64(latent.Mean.Row(edge[0])[k]-latent.Mean.Row(edge[1])[k])) -
				precision/2*float64(latent.Variance.Row(edge[0])[k]+latent.Variance.Row(edge[1])[k])
		}
	}
	if got := p.Terms(true)[0]; math.Abs(got-want) > 1e-3 {
		t.Errorf("got %g, want %g", got, want)
	}
}
