// Package tensor holds float32 dense and sparse matrices and the kernels that
// work on them.
//
// Kernels run as AVX-512, AVX2, NEON or plain Go, chosen once at start-up. On one
// machine their results do not depend on the number of threads. Mismatched
// shapes are the caller's bug and panic.
package tensor

// Matrix is a dense matrix in row-major order. Copies share Data. The zero
// value is empty and stands for "absent".
type Matrix struct {
	Rows, Cols int
	Data       []float32
}

// lineFloats fill the pair of cache lines that processors fetch together.
const lineFloats = 32

// New returns a matrix of zeros. It panics with NoRoom if memory cannot hold it.
func New(rows, cols int) Matrix {
	ensureRoom(4 * int64(rows) * int64(cols))
	// Go aligns an allocation of whole cache lines, so the scratch of two threads never shares one.
	size := rows * cols
	m := Matrix{rows, cols, make([]float32, Chunks(size, lineFloats)*lineFloats)[:size:size]}
	preferHugePages(m.Data)
	return m
}

// Empty reports whether m has no elements.
func (m Matrix) Empty() bool { return len(m.Data) == 0 }

// Row returns row i, sharing memory with m.
func (m Matrix) Row(i int) []float32 {
	return m.Data[i*m.Cols : (i+1)*m.Cols : (i+1)*m.Cols]
}

// Slice returns rows lo to hi-1, sharing memory with m.
func (m Matrix) Slice(lo, hi int) Matrix {
	return Matrix{hi - lo, m.Cols, m.Data[lo*m.Cols : hi*m.Cols]}
}

// Gather copies the given rows of from into the first rows of m.
func (m Matrix) Gather(from Matrix, rows []int32) {
	for i, row := range rows {
		copy(m.Row(i), from.Row(int(row)))
	}
}

// Scatter copies the first rows of m into the given rows of to.
func (m Matrix) Scatter(to Matrix, rows []int32) {
	for i, row := range rows {
		copy(to.Row(int(row)), m.Row(i))
	}
}

// Fill sets every element of x to value.
func Fill(x []float32, value float32) {
	if len(x) > 0 {
		x[0] = value
	}
	for filled := 1; filled < len(x); filled *= 2 {
		copy(x[filled:], x[:filled])
	}
}

// Range returns the indices 0 to n-1.
func Range(n int) []int32 {
	indices := make([]int32, n)
	for i := range indices {
		indices[i] = int32(i)
	}
	return indices
}
