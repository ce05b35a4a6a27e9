package learn

import (
	"math"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"
)

func TestATallyIsTheWeightedAverageAtAnyScale(t *testing.T) {
	means, weights := []float64{9, 1, 2, 4, 3}, []float64{0, 1, 5, 0.5, 8}
	mean, spread := stat.PopMeanVariance(means, weights)
	want := []float64{mean, spread, 2, math.Pow(floats.Sum(weights), 2) / floats.Dot(weights, weights)}
	for _, shift := range []float64{-2000, 0, 2000} {
		tally := Tally{Beliefs: make([]Belief, 1)}
		for i, weight := range weights {
			tally.Beliefs[0].Add(tally.Admit(math.Log(weight)+shift), means[i], 2)
			tally.EndDraw()
		}
		effective := tally.Finish()
		if b := tally.Beliefs[0]; !floats.EqualApprox([]float64{b.Mean, b.Spread, b.Noise, effective}, want, 1e-9) {
			t.Errorf("at e^%g: %+v from %g draws, want %v", shift, b, effective, want)
		}
	}
}
