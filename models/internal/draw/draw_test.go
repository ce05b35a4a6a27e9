package draw

import (
	"math"
	"slices"
	"testing"

	"gonum.org/v1/gonum/stat"
	"gonum.org/v1/gonum/stat/distuv"

	"github.com/bdl-studio/studio/models/block"
	"github.com/bdl-studio/studio/models/data"
	"github.com/bdl-studio/studio/models/rng"
	"github.com/bdl-studio/studio/models/tensor"
)

const n = 40000

func sample(draw func(out, parameters []float32, key rng.Key), parameter float64) []float64 {
	x := tensor.New(1, n)
	draw(x.Data, slices.Repeat([]float32{float32(parameter)}, n), rng.Seed(3))
	return x.Dense().RawRowView(0)
}

func TestGammaFollowsItsDistribution(t *testing.T) {
	for _, shape := range []float64{0.05, 0.7, 1, 4.5, 900, 1e6} {
		draws := sample(new(Sampler).Gamma, shape)
		slices.Sort(draws)
		for i := 0; i < n; i += 50 { // Kolmogorov's test at the 0.1% level, above the floor
			if gap := math.Abs(distuv.Gamma{Alpha: shape, Beta: 1}.CDF(draws[i]) - float64(i)/n); draws[i] > 2*Smallest && gap > 1.95/math.Sqrt(n) {
				t.Fatalf("shape %g: the distribution is off by %g at %g", shape, gap, draws[i])
			}
		}
	}
}

func TestPolyaGammaHasItsMeanAndVariance(t *testing.T) {
	for _, logit := range []float64{0.001, -1, 4, 10} {
		wantMean := math.Tanh(logit/2) / (2 * logit)
		wantVariance := (math.Sinh(logit) - logit) / (4 * math.Pow(logit, 3) * math.Pow(math.Cosh(logit/2), 2))
		draws := sample(new(Sampler).PolyaGamma, logit)
		mean, variance := stat.MeanVariance(draws, nil)
		if math.Abs(mean-wantMean) > 4*math.Sqrt(wantVariance/n) || math.Abs(variance/wantVariance-1) > 0.05 || slices.Min(draws) <= 0 {
			t.Errorf("PG(1, %g) has mean %g and variance %g, want %g and %g", logit, mean, variance, wantMean, wantVariance)
		}
	}
}

func TestTablesHaveTheirMean(t *testing.T) {
	stream, sum, want := rng.Seed(1).Stream(), 0, 0.0
	for range n {
		sum += Tables(12, 0.8, &stream)
	}
	for seated := range 12 {
		want += 0.8 / (0.8 + float64(seated))
	}
	if got := float64(sum) / n; math.Abs(got-want) > 0.025 || Tables(0, 0.8, &stream) != 0 {
		t.Errorf("mean %g, want %g", got, want)
	}
}

func TestLangevinKeepsItsGammaAndForgetsAtItsRate(t *testing.T) {
	const keep = 0.8
	for _, shape := range []float64{0.05, 3, 200} {
		var s Sampler
		var before []float64
		after := sample(func(out, shapes []float32, key rng.Key) {
			s.Gamma(out, shapes, key)
			before = tensor.Matrix{Rows: 1, Cols: n, Data: out}.Dense().RawRowView(0)
			s.Langevin(out, shapes, keep, key.At(1))
		}, shape)
		mean, variance := stat.MeanVariance(after, nil)
		if c := stat.Correlation(before, after, nil); math.Abs(mean-shape) > 4*math.Sqrt(shape/n) || math.Abs(variance/shape-1) > 4*math.Sqrt((2+6/shape)/n) || math.Abs(c-keep) > 0.03 {
			t.Errorf("shape %g: mean %g, variance %g and correlation %g", shape, mean, variance, c)
		}
	}
}

// The noise would double the temperature of a sampler whose friction is fixed.
func TestThermostatAbsorbsTheNoiseOfItsGradients(t *testing.T) {
	const size, rate, precision = 4000, 0.01, 4
	thermostat, weights, gradient := NewThermostat(size), make([]float32, size), make([]float32, size)
	for step := range 1500 {
		tensor.Normal(gradient, rng.Seed(1).At(step))
		tensor.Scale(gradient, 4.4)
		tensor.Add(gradient, -precision, weights)
		thermostat.Step(weights, gradient, rate, rng.Seed(2).At(step))
	}
	if got := float64(tensor.Dot(weights, weights)) / size; math.Abs(got*precision-1) > 0.15 {
		t.Errorf("the variance is %g, want %g", got, 1.0/precision)
	}
}

func TestFilterStandsForTheWholePlate(t *testing.T) {
	b := &block.Batch{Rows: data.Plate{IDs: make([]string, 10)}, Total: 40, Keep: 0.75, Samples: 2}
	f := NewFilter(b, 1)
	for batch := range 100 {
		stored := f.Store[0]
		for b.Sample = 0; b.Sample < b.Samples; b.Sample++ {
			own := float32(4 + 2*b.Sample)
			statistics := []float32{own}
			if f.Extend(statistics); math.Abs(float64(statistics[0]-0.75*stored-own)) > 1e-4 {
				t.Fatalf("batch %d: %g from a store of %g and %g", batch, statistics[0], stored, own)
			}
		}
	}
	if math.Abs(float64(f.Store[0])-20) > 1e-3 {
		t.Errorf("four batches that average 5 are stored as %g", f.Store[0])
	}
}
