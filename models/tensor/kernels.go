package tensor

//go:generate go -C ../../tools run ./kernelgen -pkg tensor -out ../models/tensor/kernels_amd64.s -stubs ../models/tensor/stubs_amd64.go -table ../models/tensor/tables_amd64.go

// kernelSet is one implementation of every kernel. The slices of a kernel are
// as long as its first; the exported wrappers check that.
type kernelSet struct {
	name string

	mul, div, max, addProduct                     func(out, x, y []float32)
	sqrt, exp, log, sigmoid, softplus, relu, tanh func(out, x []float32)

	addScaled                 func(out, x []float32, a float32, y []float32)
	affine                    func(out, x []float32, a, b float32)
	mulSlope                  func(out, y []float32, a, b, c float32)
	dot, weightedSquares      func(x, y []float32) float32
	sum                       func(x []float32) float32
	prefetch, prefetchToWrite func(x []float32)
	firstAtLeast              func(x []float32, floor float32) int
	pick                      func(sums, x, y []float32, offset, u float32) int
	adam                      func(w, g, m, v []float32, rate, decay, beta1, beta2, epsilon float32)
	uniform, normal           func(out []float32, low, high uint32)
	addRows                   func(out, matrix []float32, rows []int32, weights []float32)

	// tile computes, or adds to c, up to tileRows × tileCols elements of a·b.
	// Element (i, k) of a is a[i·aRow + k·aStep]; row k of b starts at b[k·bStep].
	tile     func(c []float32, cRow int, a []float32, aRow, aStep int, b []float32, bStep, rows, cols, depth int, add bool)
	tileCols int
	// pack copies depth rows of tileCols elements into a contiguous panel.
	pack func(panel, b []float32, bRow, depth int)
	// transposeStrip transposes 8 rows of 8·blocks elements.
	transposeStrip func(to []float32, toRow int, from []float32, fromRow, blocks int)
}

const tileRows = 6

// kernels is the fastest set that this processor runs.
var kernels = *supportedKernels()[0]
