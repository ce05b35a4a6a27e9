package tensor

import "github.com/bdl-studio/studio/models/rng"

// In this file, out may be the same slice as an input, and inputs must be at
// least as long as the first argument.

func fit(x []float32, n int) []float32 { return x[:n:len(x)] }

// Mul sets out = x∘y.
func Mul(out, x, y []float32) { kernels.mul(out, fit(x, len(out)), fit(y, len(out))) }

// Div sets out = x/y.
func Div(out, x, y []float32) { kernels.div(out, fit(x, len(out)), fit(y, len(out))) }

// Max sets out to the larger of x and y. A NaN in y is kept; one in x may not be.
func Max(out, x, y []float32) { kernels.max(out, fit(x, len(out)), fit(y, len(out))) }

// AddProduct adds x∘y to out.
func AddProduct(out, x, y []float32) { kernels.addProduct(out, fit(x, len(out)), fit(y, len(out))) }

// PickStride divides the length of the slices that Pick takes.
const PickStride = 16

// Pick turns a uniform draw u into an index, with chances in proportion to
// (x + offset)∘y. It overwrites scratch. Which u gives which index depends on the
// processor, and rounding may, about once in ten million, give one of weight zero.
func Pick(scratch, x, y []float32, offset, u float32) int {
	return kernels.pick(scratch, fit(x, len(scratch)), fit(y, len(scratch)), offset, u)
}

// AddScaled sets out = x + a·y.
func AddScaled(out, x []float32, a float32, y []float32) {
	kernels.addScaled(out, fit(x, len(out)), a, fit(y, len(out)))
}

// Add adds a·x to out.
func Add(out []float32, a float32, x []float32) { kernels.addScaled(out, out, a, fit(x, len(out))) }

// Affine sets out = a·x + b.
func Affine(out, x []float32, a, b float32) { kernels.affine(out, fit(x, len(out)), a, b) }

// Scale multiplies out by a.
func Scale(out []float32, a float32) { kernels.affine(out, out, a, 0) }

// MulSlope multiplies out by min(a + b·y + c·y², 1). The slopes of the usual
// activations have this form in their output y.
func MulSlope(out, y []float32, a, b, c float32) { kernels.mulSlope(out, fit(y, len(out)), a, b, c) }

// Sqrt sets out = √x.
func Sqrt(out, x []float32) { kernels.sqrt(out, fit(x, len(out))) }

// Exp sets out = eˣ, with x clamped to ±80.
func Exp(out, x []float32) { kernels.exp(out, fit(x, len(out))) }

// Log sets out = log x, for x from 1e-37 up. NaN stays NaN.
func Log(out, x []float32) { kernels.log(out, fit(x, len(out))) }

// Sigmoid sets out = 1/(1 + e⁻ˣ).
func Sigmoid(out, x []float32) { kernels.sigmoid(out, fit(x, len(out))) }

// Softplus sets out = log(1 + eˣ).
func Softplus(out, x []float32) { kernels.softplus(out, fit(x, len(out))) }

// ReLU sets out = max(x, 0).
func ReLU(out, x []float32) { kernels.relu(out, fit(x, len(out))) }

// Tanh sets out = tanh x.
func Tanh(out, x []float32) { kernels.tanh(out, fit(x, len(out))) }

// Dot returns Σ x∘y.
func Dot(x, y []float32) float32 { return kernels.dot(x, fit(y, len(x))) }

// WeightedSquares returns Σ x²∘weights.
func WeightedSquares(x, weights []float32) float32 {
	return kernels.weightedSquares(x, fit(weights, len(x)))
}

// Sum returns Σ x.
func Sum(x []float32) float32 { return kernels.sum(x) }

// longRun is how many elements are summed in float32 before going to float64.
const longRun = 1024

// LongDot is Dot with an error that does not grow with the length.
func LongDot(x, y []float32) (sum float64) {
	for lo := 0; lo < len(x); lo += longRun {
		sum += float64(Dot(x[lo:min(lo+longRun, len(x))], y[lo:]))
	}
	return sum
}

// LongSum is Sum with an error that does not grow with the length.
func LongSum(x []float32) (sum float64) {
	for lo := 0; lo < len(x); lo += longRun {
		sum += float64(Sum(x[lo:min(lo+longRun, len(x))]))
	}
	return sum
}

// FirstAtLeast returns the first i with x[i] ≥ floor, or len(x).
func FirstAtLeast(x []float32, floor float32) int { return kernels.firstAtLeast(x, floor) }

// Prefetch hints that x will be read soon.
func Prefetch(x []float32) { kernels.prefetch(x) }

// PrefetchToWrite hints that x will be written soon. Writes otherwise wait, one after
// another, for other processors to give up their copies.
func PrefetchToWrite(x []float32) { kernels.prefetchToWrite(x) }

// Uniform fills out with the key's draws, strictly between 0 and 1.
func Uniform(out []float32, key rng.Key) { kernels.uniform(out, uint32(key), uint32(key>>32)) }

// Normal fills out with the key's standard normal draws.
func Normal(out []float32, key rng.Key) { kernels.normal(out, uint32(key), uint32(key>>32)) }

// AdamStep holds the constants of one step of Adam.
type AdamStep struct{ Rate, Decay, Beta1, Beta2, Epsilon float32 }

// Adam moves w uphill along g − Decay·w, updates the moments m and v, and clears g.
func Adam(w, g, m, v []float32, s AdamStep) {
	n := len(w)
	kernels.adam(w, fit(g, n), fit(m, n), fit(v, n), s.Rate, s.Decay, s.Beta1, s.Beta2, s.Epsilon)
}

// AddRows adds Σ weights[i]·m.Row(rows[i]) to out.
func AddRows(out []float32, m Matrix, rows []int32, weights []float32) {
	for _, row := range rows {
		if uint(row) >= uint(m.Rows) {
			panic("tensor: row out of range")
		}
	}
	kernels.addRows(fit(out, m.Cols), fit(m.Data, m.Rows*m.Cols), rows, fit(weights, len(rows)))
}

// AddColumnSums adds the sum of the rows of m to out.
func AddColumnSums(out []float32, m Matrix) {
	for i := range m.Rows {
		Add(out, 1, m.Row(i))
	}
}

// DotRows sets out[i] = x·m.Row(rows[i]).
func DotRows(out, x []float32, m Matrix, rows []int32) {
	for i, row := range rows {
		out[i] = Dot(m.Row(int(row)), x)
	}
}
