package learn

import (
	"math"

	"gonum.org/v1/gonum/floats"
)

// Tally is likelihood weighting's average over draws, which arrive with log weights of any size.
type Tally struct {
	// Beliefs hold weighted sums until Finish.
	Beliefs []Belief
	// Sums are relative to the weight e^top. Draw is the weight so far of the draw under way.
	top, total, squares, draw float64
}

// Belief is the posterior of one variable: a mixture with a component for each draw.
type Belief struct {
	// Spread is the variance between the components' means, and Noise their own mean variance.
	Mean, Spread, Noise float64
	Density             float64   // at a value of the caller's choice
	Chances             []float64 // of each class
}

// Admit counts a draw, or one case of a draw, and returns the weight to add it to the beliefs with.
func (t *Tally) Admit(logWeight float64) (weight float64) {
	if t.total == 0 {
		t.top = logWeight
	} else if logWeight > t.top {
		t.scale(math.Exp(t.top - logWeight))
		t.top = logWeight
	}
	if weight = 1; logWeight != t.top {
		weight = math.Exp(logWeight - t.top)
	}
	t.total, t.draw = t.total+weight, t.draw+weight
	return weight
}

// EndDraw follows the last case of a draw. Only Finish's result depends on it.
func (t *Tally) EndDraw() { t.squares, t.draw = t.squares+t.draw*t.draw, 0 }

// Add counts a component with a mean and a variance.
func (b *Belief) Add(weight, mean, variance float64) {
	b.Mean, b.Spread, b.Noise = b.Mean+weight*mean, b.Spread+weight*mean*mean, b.Noise+weight*variance
}

// AddChances counts a component that gives each class a chance.
func (b *Belief) AddChances(weight float64, chances []float32) {
	if b.Chances == nil {
		b.Chances = make([]float64, len(chances))
	}
	for k, chance := range chances {
		b.Chances[k] += weight * float64(chance)
	}
}

// Variance returns that of the mixture.
func (b *Belief) Variance() float64 { return b.Spread + b.Noise }

// Finish turns the sums into beliefs, and returns the effective number of draws.
func (t *Tally) Finish() float64 {
	t.scale(1 / t.total)
	for k := range t.Beliefs {
		b := &t.Beliefs[k]
		b.Spread = max(b.Spread-b.Mean*b.Mean, 0)
	}
	return 1 / t.squares
}

func (t *Tally) scale(by float64) {
	t.total, t.squares, t.draw = t.total*by, t.squares*by*by, t.draw*by
	for k := range t.Beliefs {
		b := &t.Beliefs[k]
		b.Mean, b.Spread, b.Noise, b.Density = b.Mean*by, b.Spread*by, b.Noise*by, b.Density*by
		floats.Scale(by, b.Chances)
	}
}
