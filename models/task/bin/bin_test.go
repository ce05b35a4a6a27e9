package bin

import (
	"math"
	"math/rand/v2"
	"testing"

	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat/distmv"

	"github.com/bdl-studio/studio/models/block"
	"github.com/bdl-studio/studio/models/nn"
	"github.com/bdl-studio/studio/models/rng"
	"github.com/bdl-studio/studio/models/tensor"
)

// planted returns a chain with random weights on a hinge of width 1, and variables with the given numbers of levels.
func planted(seed int, conditionals string, levels ...int) (*model, hinges) {
	pool := tensor.NewPool(1)
	m := &model{key: rng.Seed(int64(seed)), pool: pool, tape: nn.NewTape(pool, 4), width: 1, slopes: tensor.New(4, 3)}
	for k, n := range chain(make([]string, len(levels))) {
		v := &variable{node: n, scale: 1, leaf: k == len(levels)-1}
		if v.reads = k%2 == 0; levels[k] > 0 {
			v.levels = make([]string, levels[k])
		}
		m.variables = append(m.variables, v)
	}
	m.addConditionals(block.Params{"conditionals": conditionals, "units": 3})
	for _, p := range m.tape.Params {
		tensor.Normal(p.Value.Data, m.key.For(p.Name))
		tensor.Scale(p.Value.Data, 0.5)
	}
	for _, v := range m.variables {
		v.keepVarianceConstant(v.direct.Value)
	}
	m.eachWeights(func(w *weights) { tensor.Affine(w.logSD.Value.Data, w.logSD.Value.Data, 1, -2) })
	return m, hinges{mean: tensor.Matrix{Rows: 1, Cols: 1, Data: []float32{0.4}}, sd: tensor.Matrix{Rows: 1, Cols: 1, Data: []float32{0.7}}}
}

// The reference solves (I − B)x = b + noise for the joint Gaussian, and has gonum condition it.
func TestLinearInferenceIsTheGaussianConditional(t *testing.T) {
	for seed := range 20 {
		m, h := planted(seed, "linear", 0, 0, 0, 0)
		system, offsets, sds := mat.NewDense(5, 5, nil), mat.NewVecDense(5, nil), mat.NewDiagDense(5, nil)
		system.Set(0, 0, 1)
		offsets.SetVec(0, 0.4)
		sds.SetDiag(0, 0.7)
		for k, v := range m.variables {
			w := v.direct.Value
			system.Set(k+1, k+1, 1)
			offsets.SetVec(k+1, float64(w.Data[0]))
			sds.SetDiag(k+1, math.Sqrt(linearFloor+math.Exp(float64(w.Data[1]))))
			for row := 1; row < w.Rows; row++ {
				system.Set(k+1, k+1-w.Rows+row, -float64(w.Row(row)[0]))
			}
		}
		var mean mat.VecDense
		var loadings mat.Dense
		var covariance mat.SymDense
		if mean.SolveVec(system, offsets) != nil || loadings.Solve(system, sds) != nil {
			t.Fatal("the system is singular")
		}
		covariance.SymOuterK(1, &loadings)
		joint, _ := distmv.NewNormal(mean.RawVector().Data, &covariance, nil)

		given, random := []float32{missing, missing, missing, missing}, rand.New(rand.NewPCG(1, uint64(seed)))
		var places []int
		var values []float64
		for _, k := range random.Perm(4)[:1+seed%3] {
			given[k] = float32(random.NormFloat64())
			places, values = append(places, k+1), append(values, float64(given[k]))
		}
		want, _ := joint.ConditionNormal(places, values, nil)
		want.CovarianceMatrix(covariance.SliceSym(0, want.Dim()).(*mat.SymDense))
		for tolerance, a := range map[float64]answer{1e-5: m.condition(h, 0, given), 0.06: m.newSampler(retryDraws).infer(h, 0, given)} {
			at := 1
			for k, b := range a.beliefs {
				if isMissing(given[k]) {
					if mean, sd := want.Mean(nil)[at], math.Sqrt(covariance.At(at, at)); math.Abs(b.Mean-mean)+math.Abs(math.Sqrt(b.Variance())-sd) > tolerance*sd {
						t.Errorf("seed %d, variable %d: %v ± %v, want %v ± %v within %v", seed, k, b.Mean, math.Sqrt(b.Variance()), mean, sd, tolerance)
					}
					at++
				}
			}
		}
	}
}

func TestCategoriesMatchEnumeration(t *testing.T) {
	for _, levels := range [][]int{{2, 3, 2}, {7, 6, 3}} { // in the second, one is drawn
		m, h := planted(1, "linear", levels...)
		h.sd.Data[0] = 0
		want, total := make([]float64, levels[1]), 0.0
		for i := range levels[0] * levels[1] {
			values, logJoint := tensor.Matrix{Rows: 1, Cols: 3, Data: []float32{float32(i / levels[1]), float32(i % levels[1]), 1}}, 0.0
			for k, v := range m.variables {
				p := v.newPass(1)
				m.apply(v, p, net{}, values, h.mean)
				logJoint += v.score(p.out.Data, values.Data[k])
			}
			want[i%levels[1]], total = want[i%levels[1]]+math.Exp(logJoint), total+math.Exp(logJoint)
		}
		for level, got := range m.newSampler(4096).infer(h, 0, []float32{missing, missing, 1}).beliefs[1].Chances {
			if math.Abs(got-want[level]/total) > map[int]float64{2: 1e-6, 7: 0.025}[levels[0]] {
				t.Errorf("%v: level %d has %v, want %v", levels, level, got, want[level]/total)
			}
		}
	}
}

func TestGradientsMatchFiniteDifferences(t *testing.T) {
	m, _ := planted(2, "net", 0, 3, 0)
	m.values = tensor.Matrix{Rows: 4, Cols: 3, Data: []float32{0.3, 2, -1, -0.8, 0, 0.5, 1.1, missing, 0.2, 0.1, 1, missing}}
	codes := tensor.Matrix{Rows: 4, Cols: 1, Data: []float32{0.5, -0.4, 0.1, 1}}
	m.joint = &block.Joint{Tape: m.tape, Mean: m.tape.Input(codes)}
	m.addTerms()
	batch := nn.Batch{Rows: tensor.Range(4), Key: 7}
	objective := func() (sum float64) {
		m.tape.Evaluate(batch, m.likelihoods...)
		m.eachWeights(func(w *weights) { sum -= w.divergence() })
		return sum + tensor.LongSum(m.likelihoods[0].Value.Data) + tensor.LongSum(m.likelihoods[1].Value.Data)
	}
	check := func(name string, x *float32, got float32) {
		const step = 0.003
		*x += step
		above := objective()
		*x -= 2 * step
		want := (above - objective()) / (2 * step)
		if *x += step; math.Abs(float64(got)-want) > 0.01*(1+math.Abs(want)) {
			t.Errorf("%s: %v, want %v", name, got, want)
		}
	}
	m.tape.Gradient(batch)
	for i, got := range m.joint.Mean.Grad.Data {
		check("hinge", &codes.Data[i], got)
	}
	for _, p := range m.tape.Params {
		for i, got := range p.Gradients().Data {
			if p.Value.Data[i] != 0 { // the zeros keep a variance constant
				check(p.Name, &p.Value.Data[i], got)
			}
		}
	}
}
