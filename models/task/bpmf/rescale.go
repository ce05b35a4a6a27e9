package bpmf

import (
	"math"

	"gonum.org/v1/gonum/stat/distuv"

	"github.com/bdl-studio/studio/models/rng"
	"github.com/bdl-studio/studio/models/tensor"
)

// rescale draws, for each dimension, a factor c by which the users' vectors grow and the
// items' shrink, along with their priors. No score changes, so the other draws can only creep
// this way. It is a generalised Gibbs step (Liu and Sabatti, 2000): all but the two Wishart
// priors cancels, which leaves log c the density exp(−(a/c² + b·c²)/2).
func rescale(users, items *side, key rng.Key) {
	stream, width := key.Stream(), users.vectors.Cols
	grow, shrink := make([]float32, width), make([]float32, width)
	for k := range width {
		a, b := users.prior.cost(k), items.prior.cost(k)
		c := math.Sqrt(math.Sqrt(a/b) * math.Exp(drawCosh(math.Sqrt(a*b), &stream)))
		grow[k], shrink[k] = float32(c), float32(1/c)
	}
	users.stretch(grow, shrink)
	items.stretch(shrink, grow)
}

// cost is a diagonal element of W₀⁻¹Λ.
func (p *prior) cost(k int) float64 {
	return float64(len(p.mean)) * p.variance * float64(p.precision.Row(k)[k])
}

// drawCosh draws from the density exp(−weight·cosh t), by rejection under a Gaussian.
func drawCosh(weight float64, stream *rng.Stream) float64 {
	for {
		t := distuv.Normal{Sigma: 1 / math.Sqrt(weight), Src: stream}.Rand()
		if !(math.Log(stream.Float64()) > -weight*(math.Cosh(t)-1-t*t/2)) { // a NaN ends it too
			return t
		}
	}
}

func (s *side) stretch(factors, inverses []float32) {
	for row := range s.vectors.Rows {
		tensor.Mul(s.vectors.Row(row), s.vectors.Row(row), factors)
	}
	tensor.Mul(s.prior.mean, s.prior.mean, factors)
	for k, inverse := range inverses {
		for l := range inverses { // one product, which keeps the matrix symmetric
			s.prior.precision.Row(k)[l] *= inverse * inverses[l]
		}
	}
}
