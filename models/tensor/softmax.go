package tensor

import (
	"math"
	"slices"
)

// Softmax turns logits into probabilities in place, and returns the logarithm of their divisor.
func Softmax(x []float32) float64 {
	top := slices.Max(x)
	Affine(x, x, 1, -top)
	Exp(x, x)
	total := Sum(x)
	Scale(x, 1/total)
	return float64(top) + math.Log(float64(total))
}
