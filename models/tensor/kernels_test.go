package tensor

import (
	"fmt"
	"math"
	"slices"
	"testing"

	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat"
	"gonum.org/v1/gonum/stat/distuv"
	"pgregory.net/rapid"

	"github.com/bdl-studio/studio/models/rng"
)

// eachKernelSet runs a test with each set that this processor has.
func eachKernelSet(t *testing.T, test func(t *testing.T)) {
	defer func(chosen kernelSet) { kernels = chosen }(kernels)
	for _, set := range supportedKernels() {
		kernels = *set
		t.Run(set.name, test)
	}
}

func draws(n, seed int, scale float32) []float32 {
	x := make([]float32, n)
	kernelsGo.normal(x, uint32(seed), 77)
	kernelsGo.affine(x, x, scale, 0)
	return x
}

func randomMatrix(rows, cols, seed int) Matrix {
	return Matrix{rows, cols, draws(rows*cols, seed<<20, 1)}
}

func near(got, want, tolerance float32) bool {
	return math.Abs(float64(got-want)) <= float64(tolerance)*(1+math.Abs(float64(want)))
}

// Every kernel works on four slices of one length, and may write to any of them.
var vectorKernels = map[string]func(k *kernelSet, out, x, y, positive []float32){
	"mul":        func(k *kernelSet, out, x, y, _ []float32) { k.mul(out, x, y) },
	"div":        func(k *kernelSet, out, x, _, positive []float32) { k.div(out, x, positive) },
	"max":        func(k *kernelSet, out, x, y, _ []float32) { k.max(out, x, y) },
	"addProduct": func(k *kernelSet, out, x, y, _ []float32) { k.addProduct(out, x, y) },
	"addScaled":  func(k *kernelSet, out, x, y, _ []float32) { k.addScaled(out, x, -1.5, y) },
	"affine":     func(k *kernelSet, out, x, _, _ []float32) { k.affine(out, x, 3, -2) },
	"mulSlope":   func(k *kernelSet, out, _, y, _ []float32) { k.mulSlope(out, y, 0.5, 1, -1) },
	"sqrt":       func(k *kernelSet, out, _, _, positive []float32) { k.sqrt(out, positive) },
	"log":        func(k *kernelSet, out, _, _, positive []float32) { k.log(out, positive) },
	"exp":        func(k *kernelSet, out, x, _, _ []float32) { k.exp(out, x) },
	"sigmoid":    func(k *kernelSet, out, x, _, _ []float32) { k.sigmoid(out, x) },
	"softplus":   func(k *kernelSet, out, x, _, _ []float32) { k.softplus(out, x) },
	"relu":       func(k *kernelSet, out, x, _, _ []float32) { k.relu(out, x) },
	"tanh":       func(k *kernelSet, out, x, _, _ []float32) { k.tanh(out, x) },
	"uniform":    func(k *kernelSet, out, _, _, _ []float32) { k.uniform(out, math.MaxUint32-20, 9) },
	"normal":     func(k *kernelSet, out, _, _, _ []float32) { k.normal(out, 5, 9) },
	"adam": func(k *kernelSet, out, x, y, positive []float32) {
		k.adam(out, x, y, positive, 0.1, 0.01, 0.9, 0.99, 1e-3)
	},
	"reductions": func(k *kernelSet, out, x, y, _ []float32) {
		copy(out, []float32{k.dot(x, y) / 100, k.sum(x) / 100, k.weightedSquares(x, y) / 1000, float32(k.firstAtLeast(x, 5)), float32(k.firstAtLeast(y, 0))})
	},
	"addRows": func(k *kernelSet, out, x, y, positive []float32) {
		k.addRows(out, slices.Concat(x, positive, y), []int32{2, 0, 2}, []float32{0.5, -1, 0.25})
	},
}

func TestKernelsMatchTheReferenceAtRaggedSizes(t *testing.T) {
	const guard = 20 // elements past the end, which must stay untouched
	run := func(k *kernelSet, name string, n int) [][]float32 {
		arrays := [][]float32{draws(n+guard, 1<<20, 1), draws(n+guard, 2<<20, 3), draws(n+guard, 3<<20, 1), draws(n+guard, 4<<20, 4)}
		kernelsGo.exp(arrays[3], arrays[3])
		vectorKernels[name](k, arrays[0][:n], arrays[1][:n], arrays[2][:n], arrays[3][:n])
		return arrays
	}
	for _, set := range supportedKernels() {
		for name := range vectorKernels {
			for n := range 150 {
				got, want := run(set, name, n), run(&kernelsGo, name, n)
				for a := range want {
					for i := range want[a] {
						if !near(got[a][i], want[a][i], 3e-6) {
							t.Fatalf("%s %s, length %d: slice %d has %g at %d, want %g", set.name, name, n, a, got[a][i], i, want[a][i])
						}
					}
				}
			}
		}
	}
}

func TestPickGivesEachIndexItsShare(t *testing.T) {
	const grid, offset = 20000, 0.25
	eachKernelSet(t, func(t *testing.T) {
		for _, n := range []int{16, 48, 144} {
			x, y, hits := draws(n, 1<<20, 1), draws(n, 2<<20, 1), make([]float32, n)
			ReLU(x, x)
			ReLU(y, y)
			for i := range grid {
				hits[Pick(make([]float32, n), x, y, offset, (float32(i)+0.5)/grid)]++
			}
			for k, got := range hits {
				if want := grid * (x[k] + offset) * y[k] / (Dot(x, y) + offset*Sum(y)); math.Abs(float64(got-want)) > 1.1 {
					t.Fatalf("index %d of %d was picked %g times, want %g", k, n, got, want)
				}
			}
			if last := Pick(make([]float32, n), x, y, offset, 1); last < 0 || last >= n {
				t.Errorf("u = 1 gives %d of %d", last, n)
			}
		}
	})
}

func TestFunctionsAtTheExtremes(t *testing.T) {
	nan := float32(math.NaN())
	eachKernelSet(t, func(t *testing.T) {
		for name, f := range map[string]func(out, x []float32){"exp": Exp, "log": Log, "sigmoid": Sigmoid, "softplus": Softplus, "relu": ReLU, "tanh": Tanh} {
			out := []float32{0}
			if f(out, []float32{nan}); out[0] == out[0] {
				t.Errorf("%s hides NaN as %g", name, out[0])
			}
		}
		out := make([]float32, 3)
		if Softplus(out, []float32{-20, 1e30, -1e30}); !near(out[0]*1e9, float32(math.Exp(-20))*1e9, 1e-6) || out[1] != 1e30 || out[2] > 1e-30 {
			t.Errorf("softplus = %v", out)
		}
		if got := FirstAtLeast([]float32{-3, nan, -2}, -1); got != 3 {
			t.Errorf("FirstAtLeast = %d with no match among 3", got)
		}
	})
}

func TestFirstAtLeastFindsEachPlaceAndSkipsNaN(t *testing.T) {
	eachKernelSet(t, func(t *testing.T) {
		x := slices.Repeat([]float32{-2, float32(math.NaN()), -3}, 13)
		for want := len(x) - 1; want >= 0; want-- {
			x[want] = -1
			if got := FirstAtLeast(x, -1); got != want {
				t.Errorf("FirstAtLeast = %d, want %d", got, want)
			}
		}
	})
}

func TestNormalDrawsAreNormalAndKeyed(t *testing.T) {
	const n = 50000
	sample := func(key rng.Key) []float64 {
		x := make([]float32, n)
		Normal(x, key)
		return Matrix{1, n, x}.Dense().RawRowView(0)
	}
	a, b := sample(rng.Seed(1).At(0)), sample(rng.Seed(1).At(1))
	limit := 4 / math.Sqrt(n)
	if across, along := stat.Correlation(a, b, nil), stat.Correlation(a[1:], a[:n-1], nil); max(math.Abs(across), math.Abs(along)) > limit {
		t.Errorf("correlation is %g across keys and %g along one", across, along)
	}
	slices.Sort(a)
	for i, x := range a { // Kolmogorov's test at the 0.1% level
		if gap := math.Abs(distuv.UnitNormal.CDF(x) - float64(i)/n); gap > 1.95/math.Sqrt(n) {
			t.Fatalf("the distribution is off by %g at %g", gap, x)
		}
	}
}

func transposed(m Matrix) Matrix {
	out := New(m.Cols, m.Rows)
	Transpose(out, m)
	return out
}

func TestProductMatchesGonumOnAnyThreads(t *testing.T) {
	pool := NewPool(0)
	defer pool.Close()
	eachKernelSet(t, func(t *testing.T) {
		rapid.Check(t, func(t *rapid.T) {
			size := rapid.OneOf(rapid.IntRange(1, 20), rapid.IntRange(55, 140), rapid.IntRange(510, 530))
			rows, depth, cols := size.Draw(t, "rows"), size.Draw(t, "depth"), size.Draw(t, "cols")
			if rows*depth*cols > 5e6 {
				depth = 7
			}
			a, b, c := randomMatrix(rows, depth, 1), randomMatrix(depth, cols, 2), randomMatrix(rows, cols, 3)
			var want mat.Dense
			want.Mul(a.Dense(), b.Dense())
			form := Plain
			if rapid.Bool().Draw(t, "transpose a") {
				a, form = transposed(a), form|TransposeA
			}
			if rapid.Bool().Draw(t, "transpose b") {
				b, form = transposed(b), form|TransposeB
			}
			if rapid.Bool().Draw(t, "accumulate") {
				form |= Accumulate
				want.Add(&want, c.Dense())
			}
			alone := Matrix{rows, cols, slices.Clone(c.Data)}
			pool.Mul(c, a, b, form)
			pool.Serial(0).Mul(alone, a, b, form)
			if !mat.EqualApprox(c.Dense(), &want, 1e-4) {
				t.Fatal("the product differs from gonum's")
			}
			if !slices.Equal(c.Data, alone.Data) {
				t.Fatal("the product depends on the number of threads")
			}
		})
	})
}

func TestSparseProductAndTranspose(t *testing.T) {
	full, sparse := randomMatrix(37, 21, 1), NewSparse(21)
	for i := range full.Rows {
		for j, v := range full.Row(i) {
			if v > 0.5 {
				sparse.Append(int32(j), v)
			} else {
				full.Row(i)[j] = 0
			}
		}
		sparse.EndRow()
	}
	pool := NewPool(0)
	defer pool.Close()
	flipped, b, got := sparse.Transpose(), randomMatrix(37, 70, 2), randomMatrix(21, 70, 3)
	pool.MulSparse(got, &flipped, b)
	var want mat.Dense
	want.Mul(full.Dense().T(), b.Dense())
	if !mat.EqualApprox(got.Dense(), &want, 1e-5) {
		t.Error("the sparse product differs from gonum's")
	}
}

func TestPoolRunsEachChunkOnceAndPassesOnPanics(t *testing.T) {
	pool := NewPool(0)
	defer pool.Close()
	visits := make([]int, 101)
	for range 500 {
		pool.For(len(visits), 7, func(lo, hi, _ int) {
			for i := lo; i < hi; i++ {
				visits[i]++
			}
		})
	}
	if slices.Min(visits) != 500 || slices.Max(visits) != 500 {
		t.Errorf("visits = %v, want 500 each", visits)
	}
	defer func() {
		if got := recover(); got != "last chunk" {
			t.Errorf("recovered %v", got)
		}
	}()
	pool.For(100, 1, func(lo, _, _ int) {
		if lo == 99 {
			panic("last chunk")
		}
	})
}

func BenchmarkProduct(b *testing.B) {
	pool := NewPool(0)
	defer pool.Close()
	for _, shape := range [][3]int{{1024, 1024, 1024}, {128, 8000, 200}, {128, 200, 8000}} {
		m, k, n := shape[0], shape[1], shape[2]
		b.Run(fmt.Sprintf("%dx%dx%d", m, k, n), func(b *testing.B) {
			x, y, out := randomMatrix(m, k, 1), randomMatrix(k, n, 2), New(m, n)
			for b.Loop() {
				pool.Mul(out, x, y, Plain)
			}
			b.ReportMetric(2*float64(m*k*n)*float64(b.N)/float64(b.Elapsed().Nanoseconds()), "GFLOP/s")
		})
	}
}
