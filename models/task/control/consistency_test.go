package control

import (
	"math"
	"testing"

	"gonum.org/v1/gonum/stat/distuv"

	"github.com/bdl-studio/studio/models/block"
	"github.com/bdl-studio/studio/models/nn"
	"github.com/bdl-studio/studio/models/rng"
	"github.com/bdl-studio/studio/models/tensor"
)

func TestGradientsMatchFiniteDifferences(t *testing.T) {
	for _, bent := range []bool{false, true} {
		const rows, n, m = 4, 3, 2
		pool, key := tensor.NewPool(1), rng.Seed(1)
		defer pool.Close()
		uniform := func(name string, rows, cols int, low float32) tensor.Matrix {
			x := tensor.New(rows, cols)
			tensor.Uniform(x.Data, key.For(name))
			tensor.Affine(x.Data, x.Data, 0.5, low)
			return x
		}
		tape, inputs := nn.NewTape(pool, rows), []tensor.Matrix{uniform("mean", rows, n, -0.25), uniform("spread", rows, n, 0.3), uniform("sum", rows, n, 1)}
		nodes := []*nn.Node{tape.Input(inputs[0]), tape.Input(inputs[1]), tape.Input(inputs[2])}
		c := &task{joint: &block.Joint{Tape: tape, Mean: nodes[0], Spread: nodes[1], Variance: nodes[2]}, net: dynamics{n: n, m: m, gain: 0.3, bent: bent}, share: 1}
		c.addTerm("task", block.Params{"consistency": 2.0, "anchor": 1.5, "hidden": []int{5}}, uniform("actions", rows/2, m, 0.2))
		for _, layer := range c.net.layers {
			layer.Randomise(key, 0.7)
		}
		batch := nn.Batch{Rows: tensor.Range(rows)}
		tape.Gradient(batch)
		check := func(name string, values, slopes []float32) {
			for i, kept := range values {
				at := func(value float32) float64 {
					values[i] = value
					tape.Evaluate(batch, c.term)
					return tensor.LongSum(c.term.Value.Data)
				}
				want := (at(kept+0.004) - at(kept-0.004)) / 0.008
				if values[i] = kept; math.Abs(want-float64(slopes[i])) > 0.003+0.005*math.Abs(want) {
					t.Errorf("bent %v: %s[%d] has the slope %g, and differences give %g", bent, name, i, slopes[i], want)
				}
			}
		}
		for i, name := range []string{"mean", "spread", "variance"} {
			check(name, inputs[i].Data, nodes[i].Grad.Data)
		}
		for _, p := range tape.Params {
			for row := range p.Value.Rows {
				check(p.Name, p.Value.Row(row), p.Gradient(row))
			}
		}
	}
}

// With no weights, the prediction is the first code moved by the action, with the hinge's noise added.
func TestE2CsTermIsMinusTheKLDivergence(t *testing.T) {
	pool := tensor.NewPool(1)
	defer pool.Close()
	tape := nn.NewTape(pool, 2)
	pair := func(first, second float32) *nn.Node {
		return tape.Input(tensor.Matrix{Rows: 2, Cols: 1, Data: []float32{first, second}})
	}
	c := &task{joint: &block.Joint{Tape: tape, Mean: pair(1, 2), Spread: pair(0.2, 0.5), Variance: pair(0.3, 0.6)}, net: dynamics{n: 1, m: 1, gain: 0.3, bent: true}, share: 1}
	c.addTerm("task", block.Params{"consistency": 2.0, "hidden": []int{2}}, tensor.Matrix{Rows: 1, Cols: 1, Data: []float32{1}})
	tape.Evaluate(nn.Batch{Rows: tensor.Range(2)}, c.term)
	want := -2 * distuv.KullbackLeibler{}.DistNormal(distuv.Normal{Mu: 1.3, Sigma: math.Sqrt(0.3)}, distuv.Normal{Mu: 2, Sigma: math.Sqrt(0.5)})
	if got := tensor.LongSum(c.term.Value.Data); math.Abs(got-want) > 1e-3 {
		t.Errorf("got %g, want %g", got, want)
	}
}
