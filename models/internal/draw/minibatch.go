package draw

import (
	"math"

	"gonum.org/v1/gonum/stat/distuv"

	"github.com/bdl-studio/studio/models/block"
	"github.com/bdl-studio/studio/models/rng"
	"github.com/bdl-studio/studio/models/tensor"
)

// Filter carries sufficient statistics from batch to batch, for Bayesian conditional
// density filtering (Guhaniyogi, Qamar and Dunson, 2014). It forgets old batches as it
// adds new ones, so that the store never stands for more rows than the plate has.
type Filter struct {
	Store   []float32
	batch   *block.Batch
	pending []float32 // the mean of this batch's samples so far
}

// NewFilter returns a filter of so many statistics. With a nil batch it does nothing.
func NewFilter(batch *block.Batch, size int) Filter {
	if batch == nil {
		return Filter{}
	}
	return Filter{Store: tensor.New(1, size).Data, batch: batch, pending: tensor.New(1, size).Data}
}

// Extend turns the statistics of the batch's current sample into those of the plate.
// After the batch's last sample, it stores their mean.
func (f *Filter) Extend(statistics []float32) {
	b := f.batch
	if b == nil {
		return
	}
	if b.Sample == 0 {
		tensor.Affine(f.Store, f.Store, b.Keep, Smallest) // the floor keeps out denormal numbers, which are slow
		clear(f.pending)
	}
	weight := (1 - b.Keep) * float32(b.Scale())
	tensor.Add(f.pending, weight/float32(b.Samples), statistics)
	tensor.AddScaled(statistics, f.Store, weight, statistics)
	if b.Sample == b.Samples-1 {
		tensor.Add(f.Store, 1, f.pending)
	}
}

// Thermostat is the stochastic-gradient Nosé-Hoover thermostat (Ding and others, 2014),
// with one friction for each weight. A friction rises until it absorbs its gradient's noise.
type Thermostat struct {
	// Momentum is in units of √rate, so its mean square is 1 at the right temperature.
	// Friction is what each weight has above the diffusion.
	Momentum, Friction []float32
	noise              []float32
}

const (
	diffusion = 0.1   // the noise that is added on purpose
	response  = 0.002 // how fast a friction follows its temperature
)

// NewThermostat returns a thermostat for so many weights, at rest.
func NewThermostat(size int) Thermostat {
	return Thermostat{make([]float32, size), make([]float32, size), make([]float32, size)}
}

// Step moves the weights, given an unbiased estimate of the gradient of their log posterior.
func (t *Thermostat) Step(weights, gradient []float32, rate float64, key rng.Key) {
	step, spread := float32(math.Sqrt(rate)), float32(math.Sqrt(diffusion*(2-diffusion)))
	tensor.Normal(t.noise, key)
	for i, u := range t.Momentum {
		u = (1-diffusion-t.Friction[i])*u + step*gradient[i] + spread*t.noise[i]
		friction := t.Friction[i] + response*(u*u-1)
		if friction > 1-diffusion { // any more would reverse the momentum
			friction = 1 - diffusion
		}
		t.Momentum[i], t.Friction[i] = u, friction
		weights[i] += step * u
	}
}

// Langevin advances each t along dt = (shape − t)·ds + √(2t)·dW, the Riemannian Langevin
// diffusion that leaves Gamma(shape, 1) as it is, until the share keep of its start
// remains. The step is exact (Baker, Fearnhead, Fox and Nemeth, 2018). It overwrites shapes.
func (s *Sampler) Langevin(t, shapes []float32, keep float32, key rng.Key) {
	s.stream = key.Stream()
	odds := keep / (1 - keep)
	for lo := 0; lo < len(t); lo += batch {
		waits := s.scratch[0][:min(batch, len(t)-lo)]
		s.logUniform(waits)
		for i, wait := range waits {
			// A Poisson draw, as its first arrival and the rest. Most have no arrival.
			if rest := t[lo+i]*odds + wait; rest > 0 {
				shapes[lo+i] += 1 + float32(distuv.Poisson{Lambda: float64(rest), Src: &s.stream}.Rand())
			}
		}
	}
	s.Gamma(t, shapes, s.stream.Key())
	tensor.Scale(t, 1-keep)
}
