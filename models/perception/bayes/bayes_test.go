package bayes

import (
	"math"
	"slices"
	"testing"

	"gonum.org/v1/gonum/stat"
	"gonum.org/v1/gonum/stat/distuv"

	"github.com/bdl-studio/studio/models/block"
	"github.com/bdl-studio/studio/models/data"
	"github.com/bdl-studio/studio/models/nn"
	"github.com/bdl-studio/studio/models/tensor"
)

const testRows = 16

// started builds a block whose batch is one row, on dense numbers or on sparse words.
func started(t *testing.T, spec *block.Spec, words bool, settings block.Params) (block.Block, *block.Code) {
	content := &data.Features{Values: tensor.NewSparse(3), Counts: words}
	if words {
		content.Values.Cols = 100
	}
	for row := range testRows {
		for k := range 3 {
			content.Values.Append(int32(k*(content.Values.Cols/3)+row%(content.Values.Cols/3)), float32(1+(row*row+k*row+k)%5))
		}
		content.Values.EndRow()
	}
	s := &block.Setup{Params: block.Params{}, Pool: tensor.NewPool(1), Rows: &data.Plate{IDs: make([]string, testRows)}, Width: 2, Epochs: 1, Joined: true,
		Inputs: map[string][]any{"input": {content}}, Outputs: map[string]any{}}
	for _, p := range spec.Params {
		if s.Params[p.Name] = p.Default; settings[p.Name] != nil {
			s.Params[p.Name] = settings[p.Name]
		}
	}
	built, err := spec.Build(s)
	if err != nil {
		t.Fatal(err)
	}
	built.Start()
	return built, s.Outputs["code"].(*block.Code)
}

func widen(code *block.Code, raw float32) {
	for i, p := range code.Net.Tape.Params {
		if i%2 == 1 {
			tensor.Fill(p.Value.Data, raw)
		}
	}
}

func TestNPNMomentsMatchSampling(t *testing.T) {
	// Only Gaussian ReLU units are exact. The others approximate a sum's family, or the sigmoid.
	for _, c := range []struct {
		settings block.Params
		raw      float32
		slack    float64
	}{{nil, -3, 0.002}, {block.Params{"activation": "sigmoid"}, -3, 0.03}, {block.Params{"family": "gamma"}, -6, 0.003}, {block.Params{"family": "poisson"}, -9, 0.02}} {
		built, code := started(t, NPN, false, c.settings)
		widen(code, c.raw)
		p := built.(propagating)
		layers, _ := p.Layers(nil)
		sampled := make([]spread, len(layers))
		const draws = 2000
		for draw := range draws {
			for i, y := range p.run(testRows, draw) {
				sampled[i].add(y)
			}
		}
		for i, layer := range layers {
			for k, mean := range layer.Mean.Data {
				variance := float64(sampled[i].Variance.Data[k])
				if math.Abs(float64(mean-sampled[i].Mean.Data[k])) > c.slack+5*math.Sqrt(variance/draws) || math.Abs(float64(layer.Variance.Data[k])-variance) > c.slack+0.25*variance {
					t.Fatalf("%v, layer %d: N(%g, %g), but samples have %g and %g", c.settings, i+1, mean, layer.Variance.Data[k], sampled[i].Mean.Data[k], variance)
				}
			}
		}
	}
}

// total is a term that sums some nodes.
type total []*nn.Node

func (total) Forward() {}

func (nodes total) Backward() {
	for _, node := range nodes {
		tensor.Fill(node.Grad.Data, 1)
	}
}

func TestGradientsMatchFiniteDifferences(t *testing.T) {
	for _, c := range []struct {
		spec     *block.Spec
		settings block.Params
	}{{NPN, block.Params{}}, {NPN, block.Params{"activation": "sigmoid"}}, {NPN, block.Params{"family": "gamma"}}, {NPN, block.Params{"family": "poisson"}},
		{Dropout, block.Params{"dropout": 0.3, "input-dropout": 0.2}}} {
		for _, words := range []bool{false, true} {
			c.settings["hidden"], c.settings["penalty"] = []int{5, 4}, 0.0
			_, code := started(t, c.spec, words, c.settings)
			tape, nodes, batch := code.Net.Tape, total{code.Net.Mean}, nn.Batch{Rows: []int32{3}, Key: 7, Corrupt: true}
			if c.spec == NPN {
				widen(code, -3)
				nodes = append(nodes, code.Net.Variance)
			}
			tape.AddTerm(nodes, nodes...)
			tape.Gradient(batch)
			value := func() (sum float64) {
				tape.Evaluate(batch, nodes...)
				for _, node := range nodes {
					sum += tensor.LongSum(node.Value.Data)
				}
				return sum
			}
			for _, p := range tape.Params {
				for row := range p.Value.Rows {
					for k, got := range p.Gradient(row) {
						const h = 1e-3
						w := &p.Value.Row(row)[k]
						*w += h
						above := value()
						*w -= 2 * h
						want := (above - value()) / (2 * h)
						if *w += h; math.Abs(float64(got)-want) > 1e-3+0.02*math.Abs(want) {
							t.Fatalf("%s %v, words %v: %s[%d][%d] has the slope %g, want %g", c.spec.Name, c.settings, words, p.Name, row, k, got, want)
						}
					}
				}
			}
		}
	}
}

func train(t *testing.T, built block.Block, epochs int) {
	for clock := (block.Clock{Epoch: 1, Epochs: epochs}); clock.Epoch <= epochs; clock.Epoch++ {
		for clock.Step = 0; clock.Step < built.Steps(); clock.Step++ {
			if err := built.Step(clock); err != nil {
				t.Fatal(err)
			}
		}
	}
}

func TestWithNoDataBayesByBackpropReturnsToItsPrior(t *testing.T) {
	built, code := started(t, BBB, false, block.Params{"decay": 4.0, "rate": 0.05})
	code.Net.Tape.AddTerm(total{}, code.Net.Mean)
	train(t, built, 200)
	if got := built.(block.Uncertain).Weights()[0].Variance.Mean(); math.Abs(got-0.25) > 0.02 {
		t.Errorf("the variance is %g, want 0.25", got)
	}
}

// seen is the term log N(1 | mean, variance + 1) for every number of a code.
type seen struct{ *block.Net }

func (seen) Forward() {}

func (net seen) Backward() {
	for i, mean := range net.Mean.Value.Data {
		if net.Mean.Grad.Data[i] = 1 - mean; net.Variance != nil {
			spread := net.Variance.Value.Data[i] + 1
			pull := (1 - mean) / spread
			net.Mean.Grad.Data[i], net.Variance.Grad.Data[i] = pull, (pull*pull-1/spread)/2
		}
	}
}

// design returns the rows that a net reads, each with a 1 for the bias.
func design(n *net) (rows [][]float32) {
	x := n.source.rows.dense
	if n.source.sparse {
		x = n.source.rows.sparse.Dense(0, testRows)
	}
	for row := range x.Rows {
		rows = append(rows, slices.Concat(x.Row(row), []float32{1}))
	}
	return rows
}

// The best mean-field variance of a linear model's weight is 1/(λw + Σx²), if an epoch counts the prior once.
func TestLinearBayesByBackpropFindsTheMeanFieldVariances(t *testing.T) {
	const decay = 0.5
	for _, words := range []bool{false, true} {
		built, code := started(t, BBB, words, block.Params{"hidden": []int{}, "decay": decay, "rate": 0.05})
		code.Net.Tape.AddTerm(seen{code.Net}, code.Net.Mean)
		train(t, built, 600)
		x, variance := design(built.(*net)), built.(*net).Weights()[0].Variance
		var ratios []float64
		for input := range variance.Rows {
			squares := 0.0
			for _, row := range x {
				squares += float64(row[input] * row[input])
			}
			if squares > 0 {
				ratios = append(ratios, float64(tensor.Sum(variance.Row(input)))/2*(decay+squares))
			}
		}
		if got := stat.Mean(ratios, nil); math.Abs(got-1) > 0.15 {
			t.Errorf("words %v: the variances are %g times the best", words, got)
		}
	}
}

func TestLinearPBPGivesEachWeightItsExactPosteriorAfterARow(t *testing.T) {
	built, code := started(t, PBP, false, block.Params{"hidden": []int{}})
	p := built.(*pbp)
	code.Net.Tape.AddTerm(seen{code.Net}, code.Net.Mean, code.Net.Variance)
	before, x := p.Weights()[0], design(p.net)[3]
	code.Net.Tape.Gradient(nn.Batch{Rows: []int32{3}})
	after, miss, spread := p.Weights()[0], float32(1), float32(1)
	for i, value := range x {
		miss, spread = miss-value*before.Mean.Row(i)[0], spread+value*value*before.Variance.Row(i)[0]
	}
	for i, value := range x {
		m, v := before.Mean.Row(i)[0], before.Variance.Row(i)[0]
		gain := v * value / spread
		m, v = m+gain*miss, v*(1-gain*value)
		if got, doubt := after.Mean.Row(i)[0], after.Variance.Row(i)[0]; max(got-m, m-got, doubt-v, v-doubt) > 1e-5 {
			t.Errorf("weight %d has N(%g, %g), and the Kalman filter gives N(%g, %g)", i, got, doubt, m, v)
		}
	}
}

func TestLinearDropoutHasTheMomentsOfItsWeights(t *testing.T) {
	built, code := started(t, Dropout, false, block.Params{"hidden": []int{}, "input-dropout": 0.3})
	const draws = 2000
	drawn, _ := code.Draw(nil, draws)
	w := built.(*net).Weights()[0]
	for row, x := range design(built.(*net)) {
		var mean, variance float64
		for i, value := range x {
			mean, variance = mean+float64(value*w.Mean.Row(i)[0]), variance+float64(value*value*w.Variance.Row(i)[0])
		}
		if got, spread := float64(drawn.Mean.Row(row)[0]), float64(drawn.Variance.Row(row)[0]); math.Abs(got-mean) > 4*math.Sqrt(variance/draws) || math.Abs(spread/variance-1) > 0.15 {
			t.Fatalf("row %d has the moments %g and %g, want %g and %g", row, got, spread, mean, variance)
		}
	}
}

func TestTheStudentClimbsTheLogDensityOfItsTeachersAnswer(t *testing.T) {
	built, code := started(t, BDK, false, nil)
	b, taught, lesson := built.(*bdk), code.Net.Mean, nn.Batch{Rows: []int32{3}}
	b.loop.Tape.Evaluate(lesson, taught)
	b.student.Tape.Gradient(lesson)
	own := b.answer.Value.Row(0)
	logDensity := func() (sum float64) {
		for k, target := range taught.Value.Row(0) {
			sum += distuv.Normal{Mu: float64(own[k]), Sigma: math.Sqrt(math.Exp(float64(own[2+k])) + studentFloor)}.LogProb(float64(target))
		}
		return sum
	}
	for k, got := range b.answer.Grad.Row(0) {
		const h = 0.01
		own[k] += h
		above := logDensity()
		own[k] -= 2 * h
		want := (above - logDensity()) / (2 * h)
		if own[k] += h; math.Abs(float64(got)-want) > 1e-3+0.01*math.Abs(want) {
			t.Errorf("answer %d has the slope %g, want %g", k, got, want)
		}
	}
}
