package drawn

import (
	"math"
	"testing"

	"gonum.org/v1/gonum/diff/fd"
	"gonum.org/v1/gonum/stat/distuv"
)

func TestFamiliesHaveGonumsDensitiesAndMomentsAndTheirOwnSlopes(t *testing.T) {
	for name, c := range map[string]struct {
		x   float64
		p   point
		law interface {
			LogProb(float64) float64
			Mean() float64
			Variance() float64
		}
	}{
		"normal":    {0.3, point{1, 2}, distuv.Normal{Mu: 1, Sigma: 2}},
		"student-t": {0.3, point{1, 2, 5}, distuv.StudentsT{Mu: 1, Sigma: 2, Nu: 5}},
		"bernoulli": {0, point{0.3}, distuv.Bernoulli{P: 0.3}},
		"poisson":   {4, point{2.5}, distuv.Poisson{Lambda: 2.5}},
		"gamma":     {0.3, point{3, 2}, distuv.Gamma{Alpha: 3, Beta: 2}},
		"beta":      {0.3, point{3, 2}, distuv.Beta{Alpha: 3, Beta: 2}},
	} {
		same := func(what string, got, want float64) {
			if !(math.Abs(got-want) < 1e-5) {
				t.Errorf("%s: the %s is %g, want %g", name, what, got, want)
			}
		}
		f := families[name]
		density, dx, dp := f.score(c.x, c.p)
		mean, variance := f.moments(c.p)
		same("log density", density, c.law.LogProb(c.x))
		same("mean", mean, c.law.Mean())
		same("variance", variance, c.law.Variance())
		if c.x != math.Floor(c.x) {
			same("slope in x", dx, fd.Derivative(c.law.LogProb, c.x, nil))
		}
		for k, slope := range fd.Gradient(nil, func(p []float64) float64 {
			density, _, _ := f.score(c.x, point(p))
			return density
		}, c.p[:], nil) {
			same("slope in a parameter", dp[k], slope)
		}
	}
}
