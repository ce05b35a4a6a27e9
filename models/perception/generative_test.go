package perception

import (
	"math"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"github.com/bdl-studio/studio/models/block"
	"github.com/bdl-studio/studio/models/data"
	"github.com/bdl-studio/studio/models/nn"
	"github.com/bdl-studio/studio/models/rng"
	"github.com/bdl-studio/studio/models/tensor"
)

const tinyPixels = 6

// stripes returns noisy images of 2 × 3 bits, with either the top line lit or the bottom one.
func stripes() *data.Features {
	x, stream := tensor.New(320, tinyPixels), rng.Seed(1).Stream()
	for i := range x.Data {
		if lit := i/tinyPixels%2 == i%tinyPixels/3; lit != (stream.Float32() < 0.1) {
			x.Data[i] = 1
		}
	}
	return &data.Features{Values: x.Sparse(), Image: data.ImageShape{Height: 2, Width: 3, Channels: 1}}
}

func everyImage() *tensor.Sparse {
	x := tensor.New(1<<tinyPixels, tinyPixels)
	for i := range x.Data {
		x.Data[i] = float32(i / tinyPixels >> (i % tinyPixels) & 1)
	}
	all := x.Sparse()
	return &all
}

func trainOnStripes(t *testing.T, spec *block.Spec, settings block.Params) block.Block {
	built, _, err := buildAlone(t, spec, stripes(), 0, settings)
	if err != nil {
		t.Fatal(err)
	}
	built.Start()
	for clock := (block.Clock{Epoch: 1, Epochs: 60}); clock.Epoch <= clock.Epochs; clock.Epoch++ {
		for clock.Step = 0; clock.Step < built.Steps(); clock.Step++ {
			if err := built.Step(clock); err != nil {
				t.Fatal(err)
			}
		}
	}
	return built
}

func TestEveryDensitySumsToOneAndFindsTheStripes(t *testing.T) {
	for spec, settings := range map[*block.Spec]block.Params{
		VAE:  {"hidden": []int{8}, "dimensions": 2, "noise": 0.0, "decay": 0.1, "rate": 0.04, "judging-draws": 2000},
		IWAE: {"hidden": []int{8}, "dimensions": 2, "rate": 0.04, "judging-draws": 2000},
		RBM:  {"hidden": []int{5}, "sweeps": 5, "rate": 0.1},
		DBN:  {"hidden": []int{4, 3}, "sweeps": 5, "rate": 0.1},
	} {
		model := trainOnStripes(t, spec, settings).(block.Modeller).Model()
		logs := model.LogDensity(everyImage(), true)
		// Each clean stripe has the chance 0.9⁶/2 = 0.27; with independent pixels it would have 1/64.
		if total := math.Exp(floats.LogSumExp(logs)); math.Abs(total-1) > 0.06 || min(logs[0b000111], logs[0b111000]) < math.Log(0.15) {
			t.Errorf("%s: the chances sum to %g, and the stripes have %g and %g", spec.Name, total, math.Exp(logs[0b000111]), math.Exp(logs[0b111000]))
		}
	}
}

func TestTheBoundTightensWithItsDraws(t *testing.T) {
	v := trainOnStripes(t, IWAE, block.Params{"hidden": []int{8}, "dimensions": 1, "rate": 0.04}).(*variational)
	// With one dimension, log p(x) is a sum over a fine grid of codes.
	const points, reach = 2001, 6.0
	grid := tensor.New(points, 1)
	for i := range grid.Data {
		grid.Data[i] = reach * (2*float32(i)/(points-1) - 1)
	}
	chances, x, exact := v.decode(grid), v.own.Dense(0, v.own.Rows), 0.0
	for row := range x.Rows {
		sum := 0.0
		for i, z := range grid.Data {
			joint := math.Exp(-float64(z*z)/2) / math.Sqrt(2*math.Pi) * 2 * reach / (points - 1)
			for k, p := range chances.Row(i) {
				joint *= float64(x.Row(row)[k]*p + (1-x.Row(row)[k])*(1-p))
			}
			sum += joint
		}
		exact += math.Log(sum) / float64(x.Rows)
	}
	last := math.Inf(-1)
	for _, draws := range []int{1, 5, 500} {
		bound := stat.Mean(v.bound(v.own, draws), nil)
		if bound <= last || bound > exact+0.01 {
			t.Errorf("%d draws give %g, fewer gave %g, and log p is %g", draws, bound, last, exact)
		}
		last = bound
	}
	if last < exact-0.02 {
		t.Errorf("the bound ends at %g, and log p is %g", last, exact)
	}
}

// The importance weights share no code with the VAE's terms. At the start q is narrow, so the
// KL is large and further draws gain much.
func TestTheTermsAreTheBoundOfTheirDraws(t *testing.T) {
	for spec, draws := range map[*block.Spec]int{VAE: 1, IWAE: 5} {
		built, _, err := buildAlone(t, spec, stripes(), 0, nil)
		if err != nil {
			t.Fatal(err)
		}
		built.Start()
		v, terms := built.(*variational), built.Terms(true)
		if got, want := floats.Sum(terms[:len(terms)-1])/float64(v.own.Rows), stat.Mean(v.bound(v.own, draws), nil); math.Abs(got-want) > 0.4 {
			t.Errorf("%s: the terms give %g for a row, and %d draws %g", spec.Name, got, draws, want)
		}
	}
}

func TestFiniteLayerPrecisionFitsTheActivations(t *testing.T) {
	settings := block.Params{"hidden": []int{8}, "dimensions": 1, "noise": 0.0, "precision": 30.0, layerPrecisionParam: 30.0, "decay": 1.0}
	g := trainOnStripes(t, PSDAE, settings).(*generative)
	fitted := g.Terms(true)[0]
	for _, scale := range []float32{0, 0.7, 1.3} {
		var kept [][]float32
		each := func(visit func(i int, noise *nn.Noise)) {
			for i, noise := range g.layers.Noises {
				visit(i, noise)
			}
		}
		each(func(_ int, noise *nn.Noise) {
			kept = append(kept, append([]float32(nil), noise.Epsilon.Data...))
			tensor.Scale(noise.Epsilon.Data, scale)
		})
		if moved := g.Terms(true)[0]; moved >= fitted {
			t.Errorf("%g times the offsets gives the log joint %g, and the fitted ones %g", scale, moved, fitted)
		}
		each(func(i int, noise *nn.Noise) { copy(noise.Epsilon.Data, kept[i]) })
	}
}

// BenchmarkVAEStep has the sizes of the usual net for MNIST, and pixels about as dense.
func BenchmarkVAEStep(b *testing.B) {
	x, stream := tensor.New(12800, 28*28), rng.Seed(1).Stream()
	for i := range x.Data {
		if stream.Float32() < 0.19 {
			x.Data[i] = min(1.6*stream.Float32(), 1)
		}
	}
	content := &data.Features{Values: x.Sparse(), Image: data.ImageShape{Height: 28, Width: 28, Channels: 1}}
	built, _, _ := buildAlone(b, VAE, content, 0, block.Params{"hidden": []int{400}, "dimensions": 20, "noise": 0.0, "rate": 0.001, "decay": 1.0})
	built.Start()
	for step := 0; b.Loop(); step++ {
		if err := built.Step(block.Clock{Epoch: 1 + step/built.Steps(), Epochs: 1000, Step: step % built.Steps()}); err != nil {
			b.Fatal(err)
		}
	}
	b.ReportMetric(float64(b.Elapsed().Nanoseconds())/float64(128*b.N), "ns/row")
}
