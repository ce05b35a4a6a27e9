package gauss

import (
	"slices"

	"github.com/bdl-studio/studio/models/tensor"
)

// Wiener is the prior of many independent paths, seen at a few times. Its methods
// take matrices with a row for each time and a column for each path.
type Wiener struct {
	// Gaps has the variance of the start, and then that of each step to the next time.
	Gaps []float32
}

// leastGap is the shortest step, as a share of the whole span, that float32 can follow.
const leastGap = 1e-4

// NewWiener takes rising times, and the variance that a path gains from the first to the last.
func NewWiener(times []float64, start, drift float64) Wiener {
	w := Wiener{[]float32{float32(start)}}
	for t := 1; t < len(times); t++ {
		w.Gaps = append(w.Gaps, float32(drift*max((times[t]-times[t-1])/(times[len(times)-1]-times[0]), leastGap)))
	}
	return w
}

// WienerScratch is the number of rows of scratch that the methods need.
const WienerScratch = 2

// Filter writes the Kalman filter's variances, given evidence of these precisions, and
// returns how much the evidence raises the log determinant of the paths' precision.
func (w Wiener) Filter(variance, precision, scratch tensor.Matrix) (logGain float64) {
	before, gain := scratch.Row(0), scratch.Row(1)
	clear(before)
	for t, gap := range w.Gaps {
		tensor.Affine(before, before, 1, gap)
		tensor.Mul(gain, before, precision.Row(t))
		tensor.Affine(gain, gain, 1, 1)
		tensor.Div(before, before, gain)
		copy(variance.Row(t), before)
		tensor.Log(gain, gain)
		logGain += float64(tensor.Sum(gain))
	}
	return logGain
}

// SmoothMeans turns shifts into the posterior means under evidence shift·x − precision·x²/2.
// The paths start around origin, and filtered comes from filter.
func (w Wiener) SmoothMeans(shift, precision, filtered tensor.Matrix, origin []float32, scratch tensor.Matrix) {
	mean, step, weight, before := shift, scratch.Row(0), scratch.Row(1), origin
	for t := range w.Gaps {
		tensor.Mul(step, precision.Row(t), before)
		tensor.AddScaled(step, shift.Row(t), -1, step)
		copy(mean.Row(t), before)
		tensor.AddProduct(mean.Row(t), step, filtered.Row(t))
		before = mean.Row(t)
	}
	for t, gap := range slices.Backward(w.Gaps[1:]) {
		tensor.Affine(weight, filtered.Row(t), 1, gap)
		tensor.Div(weight, filtered.Row(t), weight)
		tensor.AddScaled(step, mean.Row(t+1), -1, mean.Row(t))
		tensor.AddProduct(mean.Row(t), weight, step)
	}
}

// SmoothVariances turns the filter's variances into the posterior's.
func (w Wiener) SmoothVariances(variance, scratch tensor.Matrix) {
	weight := scratch.Row(0)
	for t, gap := range slices.Backward(w.Gaps[1:]) {
		own := variance.Row(t)
		tensor.Affine(weight, own, 1, gap)
		tensor.Div(weight, own, weight)
		tensor.Mul(own, weight, variance.Row(t+1)) // P + c²(P′ − P − gap) = c(cP′ + gap), with no cancellation
		tensor.Affine(own, own, 1, gap)
		tensor.Mul(own, own, weight)
	}
}

// Posterior writes the variances of the Gaussian whose precision is the prior's plus these
// precisions, and returns its KL divergence from the prior if it has these means.
func (w Wiener) Posterior(variance, mean, precision tensor.Matrix, origin []float32, scratch tensor.Matrix) (kl float64) {
	kl = w.Filter(variance, precision, scratch)
	w.SmoothVariances(variance, scratch)
	step, before := scratch.Row(0), origin
	for t, gap := range w.Gaps {
		tensor.AddScaled(step, mean.Row(t), -1, before)
		kl += float64(tensor.Dot(step, step)/gap - tensor.Dot(precision.Row(t), variance.Row(t)))
		before = mean.Row(t)
	}
	return kl / 2
}
