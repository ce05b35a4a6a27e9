// Package draw samples whole vectors from the distributions that Gibbs samplers
// need. Each function's result depends on its key and arguments alone.
package draw

import (
	"math"

	"gonum.org/v1/gonum/stat/distuv"

	"github.com/bdl-studio/studio/models/rng"
	"github.com/bdl-studio/studio/models/tensor"
)

// batch is the number of draws made at a time, small enough to stay in cache.
const batch = 512

// Sampler holds one thread's scratch space. The zero value is ready to use.
type Sampler struct {
	scratch [5][batch]float32
	stream  rng.Stream
}

func (s *Sampler) buffers(n int) (a, b, c, d, e []float32) {
	return s.scratch[0][:n], s.scratch[1][:n], s.scratch[2][:n], s.scratch[3][:n], s.scratch[4][:n]
}

// Smallest is the floor of a gamma draw. The product of two such numbers is
// still a normal float32.
const Smallest = 1e-18

// Gamma sets out[i] ~ Gamma(shapes[i], 1), floored at Smallest. Out may be shapes.
//
// It draws Gamma(shape+1) by the method of Marsaglia and Tsang (2000), and
// multiplies by U^(1/shape). The few rejected draws are made again one by one.
func (s *Sampler) Gamma(out, shapes []float32, key rng.Key) {
	const exactAbove = 1e4 // the test of acceptance loses precision for larger shapes
	s.stream = key.Stream()
	for lo := 0; lo < len(out); lo += batch {
		n := min(batch, len(out)-lo)
		d, z, v, excess, u := s.buffers(n)
		shapes := shapes[lo : lo+n]
		tensor.Affine(d, shapes, 1, 2.0/3)
		tensor.Normal(z, s.stream.Key())
		tensor.Sqrt(v, d)
		tensor.Div(v, z, v)
		tensor.Affine(u, v, 1.0/3, 1)
		tensor.Mul(v, u, u)
		tensor.Mul(v, v, u)
		atLeast(v, 1e-30, u) // a negative v is always rejected

		// Reject if log u − z²/2 − d(1 − v + log v) ≥ 0.
		tensor.Log(excess, v)
		tensor.AddScaled(excess, v, -1, excess)
		tensor.Affine(excess, excess, 1, -1)
		tensor.Mul(excess, excess, d)
		tensor.Mul(z, z, z)
		tensor.Add(excess, -0.5, z)
		s.logUniform(u)
		tensor.Add(excess, 1, u)
		tensor.Affine(u, shapes, 1, -exactAbove)
		tensor.Max(excess, excess, u)
		tensor.Mul(v, v, d)
		for i := tensor.FirstAtLeast(excess, 0); i < n; i += 1 + tensor.FirstAtLeast(excess[i+1:], 0) {
			v[i] = float32(distuv.Gamma{Alpha: float64(shapes[i]) + 1, Beta: 1, Src: &s.stream}.Rand())
		}

		s.logUniform(u)
		tensor.Div(u, u, shapes)
		tensor.Exp(u, u)
		tensor.Mul(out[lo:lo+n], v, u)
		atLeast(out[lo:lo+n], Smallest, u)
	}
}

func atLeast(x []float32, floor float32, scratch []float32) {
	tensor.Fill(scratch, floor)
	tensor.Max(x, x, scratch)
}

func (s *Sampler) logUniform(out []float32) {
	tensor.Uniform(out, s.stream.Key())
	tensor.Log(out, out)
}

// polyaGammaTerms is where the series of PolyaGamma is cut. For logits within
// ±10, the rest holds under 1% of the variance.
const polyaGammaTerms = 8

// PolyaGamma sets out[i] ~ PG(1, logits[i]), the variable that makes a logistic
// likelihood Gaussian (Polson, Scott and Windle, 2013). It draws the first terms
// of Σ Exp(1)/(2π²(n−½)² + logit²/2), and adds the mean of the rest.
func (s *Sampler) PolyaGamma(out, logits []float32, key rng.Key) {
	s.stream = key.Stream()
	for lo := 0; lo < len(out); lo += batch {
		n := min(batch, len(out)-lo)
		square, size, divisor, noise, _ := s.buffers(n)
		sum := out[lo : lo+n]
		tensor.Mul(square, logits[lo:lo+n], logits[lo:lo+n])
		// The exact mean is tanh(ψ/2)/(2ψ). The offset keeps it well defined at 0.
		tensor.Affine(square, square, 0.25, 1e-4)
		tensor.Sqrt(size, square)
		tensor.Tanh(sum, size)
		tensor.Div(sum, sum, size)
		tensor.Scale(sum, 0.25)
		for term := range polyaGammaTerms {
			half := float32(term) + 0.5
			tensor.Affine(divisor, square, 2, 2*math.Pi*math.Pi*half*half)
			s.logUniform(noise)
			tensor.Affine(noise, noise, -1, -1) // Exp(1), less its mean
			tensor.Div(noise, noise, divisor)
			tensor.Add(sum, 1, noise)
		}
	}
}

// LogBernoulli returns Σ log p(on[i] | logits[i]), for on[i] of 0 or 1.
func (s *Sampler) LogBernoulli(on, logits []float32) (sum float64) {
	for lo := 0; lo < len(on); lo += batch {
		n := min(batch, len(on)-lo)
		tensor.Softplus(s.scratch[0][:n], logits[lo:])
		sum += float64(tensor.Dot(on[lo:lo+n], logits[lo:]) - tensor.Sum(s.scratch[0][:n]))
	}
	return sum
}

// Tables returns a draw of the number of tables that the given number of
// customers occupy in a Chinese restaurant process.
func Tables(customers int, concentration float64, stream *rng.Stream) (tables int) {
	tables = min(customers, 1)
	for seated := 1; seated < customers; seated++ {
		// The sign bit counts a new table without a branch that would be mispredicted.
		tables += int(math.Float64bits(stream.Float64()*(concentration+float64(seated))-concentration) >> 63)
	}
	return tables
}
