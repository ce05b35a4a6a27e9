package lda

import (
	"math"
	"slices"
	"testing"

	"gonum.org/v1/gonum/mathext"
	"gonum.org/v1/gonum/stat/distmv"
	"gonum.org/v1/gonum/stat/distuv"

	"github.com/bdl-studio/studio/models/block"
	"github.com/bdl-studio/studio/models/data"
	"github.com/bdl-studio/studio/models/internal/topic"
	"github.com/bdl-studio/studio/models/rng"
	"github.com/bdl-studio/studio/models/tensor"
)

func corpus(rows [][]float32) *data.Features {
	counts := tensor.NewSparse(len(rows[0]))
	for _, row := range rows {
		for word, count := range row {
			if count > 0 {
				counts.Append(int32(word), count)
			}
		}
		counts.EndRow()
	}
	return &data.Features{Counts: true, Values: counts}
}

func started(t testing.TB, spec *block.Spec, words *data.Features, threads int, settings block.Params) block.Block {
	pool := tensor.NewPool(threads)
	t.Cleanup(pool.Close)
	for _, param := range spec.Params {
		if settings[param.Name] == nil {
			settings[param.Name] = param.Default
		}
	}
	built, err := spec.Build(&block.Setup{Pool: pool, Key: 1, Params: settings, Inputs: map[string][]any{"counts": {words}}})
	if err != nil {
		t.Fatal(err)
	}
	built.Start()
	return built
}

func train(m block.Block, epochs int, each func()) {
	for clock := (block.Clock{Epoch: 1, Epochs: epochs}); clock.Epoch <= epochs; clock.Epoch++ {
		for clock.Step = 0; clock.Step < m.Steps(); clock.Step++ {
			_ = m.Step(clock)
		}
		each()
	}
}

var tiny = [][]float32{{2, 1, 0}, {0, 0, 0}, {0, 1, 1}}

// urnJoint gives p(z, w) for the five tokens of tiny, drawing them one by one from Pólya's urns.
func urnJoint(state int, alpha, eta float64) float64 {
	var byDocument, byWord [3][2]float64
	var totals [2]float64
	chance := 1.0
	for token, word := range []int{0, 0, 1, 1, 2} {
		k, seen := state>>token&1, &byDocument[token/3*2]
		chance *= (seen[k] + alpha) / (seen[0] + seen[1] + 2*alpha) * (byWord[word][k] + eta) / (totals[k] + 3*eta)
		seen[k]++
		byWord[word][k]++
		totals[k]++
	}
	return chance
}

func TestGibbsMatchesEnumeration(t *testing.T) {
	const sweeps, alpha, eta = 60000, 0.75, 0.5
	m := started(t, Gibbs, corpus(tiny), 1, block.Params{"topics": 2, "alpha": alpha, "smoothing": eta, "priors": "fixed"}).(*sampler)
	var visits [32]float64
	train(m, sweeps, func() {
		state := 0
		for token, k := range m.Assigned {
			state |= int(k) << token
		}
		visits[state]++
		if got, want := m.terms[0]+m.terms[1], math.Log(urnJoint(state, alpha, eta)); math.Abs(got-want) > 1e-9 {
			t.Fatalf("the log joint of state %05b is %g, want %g", state, got, want)
		}
	})
	evidence := 0.0
	for state := range visits {
		evidence += urnJoint(state, alpha, eta)
	}
	for state, got := range visits {
		if want := sweeps * urnJoint(state, alpha, eta) / evidence; math.Abs(got-want) > 6*math.Sqrt(want) {
			t.Errorf("state %05b was visited %g times, want %.0f", state, got, want)
		}
	}
}

func TestOnlineBoundRisesAndStaysBelowTheEvidence(t *testing.T) {
	const alpha, eta = 4.0, 3.0 // strong priors make the bound tight
	m := started(t, Online, corpus(tiny), 1, block.Params{"topics": 2, "alpha": alpha, "smoothing": eta, "forgetting": 0.0})
	evidence, bound := 0.0, math.Inf(-1)
	for state := range 32 {
		evidence += urnJoint(state, alpha, eta)
	}
	train(m, 20, func() {
		terms := m.Terms(true)
		if terms[0]+terms[1] < bound-1e-3 {
			t.Errorf("a whole step lowered the ELBO from %g to %g", bound, terms[0]+terms[1])
		}
		bound = terms[0] + terms[1]
	})
	if gap := math.Log(evidence) - bound; gap < 0 || gap > 1 {
		t.Errorf("the ELBO is %g, and the log evidence %g", bound, math.Log(evidence))
	}
}

func TestExpDigamma(t *testing.T) {
	x, out := []float32{0.03, 0.1, 0.5, 1, 7, 1e5}, make([]float32, 6)
	expDigamma(out, slices.Clone(x), func([]float32) {}, tensor.New(2, 6))
	for i, got := range out {
		if want := math.Exp(mathext.Digamma(float64(x[i]))); math.Abs(float64(got)/want-1) > 1e-4 {
			t.Errorf("exp ψ(%g) = %g, want %g", x[i], got, want)
		}
	}
}

// planted draws documents from LDA. Topic k is even over its own ten words.
func planted(documents, length int, alpha []float64) *data.Features {
	stream := rng.Seed(3).Stream()
	shares, rows := distmv.NewDirichlet(alpha, &stream), make([][]float32, documents)
	for document := range rows {
		rows[document] = make([]float32, 10*len(alpha))
		pick := distuv.NewCategorical(shares.Rand(nil), &stream)
		for range length {
			rows[document][10*int(pick.Rand())+stream.IntN(10)]++
		}
	}
	return corpus(rows)
}

// owners returns, for each planted topic, the fitted one that puts 90% of its mass on its words.
func owners(t *testing.T, fit topic.Fit) (owners []int) {
	chances := fit.Chances()
	for k := range chances.Cols {
		mass := make([]float32, chances.Cols)
		tensor.AddColumnSums(mass, chances.Slice(10*k, 10*k+10))
		if owners = append(owners, slices.Index(mass, slices.Max(mass))); slices.Max(mass) < 0.9 {
			t.Errorf("planted topic %d is spread as %v", k, mass)
		}
	}
	return owners
}

func TestPlantedTopicsAndPriorsAreRecovered(t *testing.T) {
	alpha := []float64{0.6, 0.3, 0.15, 0.3}
	words := planted(1000, 40, alpha) // enough tokens to be cut into a grid
	m, alone := started(t, Gibbs, words, 2, block.Params{"topics": 4}).(*sampler), started(t, Gibbs, words, 1, block.Params{"topics": 4}).(*sampler)
	train(m, 100, func() {})
	train(alone, 100, func() {})
	if !slices.Equal(m.Assigned, alone.Assigned) || m.terms != alone.terms {
		t.Errorf("the grid gives %v on two threads and %v on one", m.terms, alone.terms)
	}
	for k, owner := range owners(t, m.Topics()) {
		if got := float64(m.alpha[owner]); math.Abs(got/alpha[k]-1) > 0.2 {
			t.Errorf("α is %g for the topic planted with %g", got, alpha[k])
		}
	}
	variational := started(t, Online, words, 2, block.Params{"topics": 4, "batch": 100}).(*online)
	train(variational, 15, func() {})
	owners(t, variational.Fit)
}

func BenchmarkSweep(b *testing.B) {
	m := started(b, Gibbs, planted(10000, 100, slices.Repeat([]float64{0.05}, 200)), 0, block.Params{"topics": 128})
	b.ResetTimer()
	train(m, b.N, func() {})
}
