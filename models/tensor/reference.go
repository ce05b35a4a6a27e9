package tensor

import (
	"math"
	"sort"
)

// kernelsGo runs on any processor, and is what the assembly is tested against.
var kernelsGo = kernelSet{
	name: "Go",
	mul: func(out, x, y []float32) {
		for i := range out {
			out[i] = x[i] * y[i]
		}
	},
	div: func(out, x, y []float32) {
		for i := range out {
			out[i] = x[i] / y[i]
		}
	},
	max: func(out, x, y []float32) {
		for i := range out {
			out[i] = max(x[i], y[i])
		}
	},
	addProduct: func(out, x, y []float32) {
		for i := range out {
			out[i] += x[i] * y[i]
		}
	},
	pick: func(sums, x, y []float32, offset, u float32) int {
		var sum float32
		for i := range sums {
			sum += (x[i] + offset) * y[i]
			sums[i] = sum
		}
		return min(sort.Search(len(sums), func(i int) bool { return sums[i] > u*sum }), len(sums)-1)
	},
	addScaled: func(out, x []float32, a float32, y []float32) {
		for i := range out {
			out[i] = x[i] + a*y[i]
		}
	},
	affine: func(out, x []float32, a, b float32) {
		for i := range out {
			out[i] = a*x[i] + b
		}
	},
	mulSlope: func(out, y []float32, a, b, c float32) {
		for i := range out {
			out[i] *= min(a+(b+c*y[i])*y[i], 1)
		}
	},

	sqrt:     each(math.Sqrt),
	exp:      each(clampedExp),
	log:      each(math.Log),
	tanh:     each(math.Tanh),
	relu:     each(func(x float64) float64 { return max(x, 0) }),
	sigmoid:  each(func(x float64) float64 { return 1 / (1 + clampedExp(-x)) }),
	softplus: each(func(x float64) float64 { return max(x, 0) + math.Log1p(clampedExp(-math.Abs(x))) }),

	dot: func(x, y []float32) (sum float32) {
		for i := range x {
			sum += x[i] * y[i]
		}
		return sum
	},
	weightedSquares: func(x, y []float32) (sum float32) {
		for i := range x {
			sum += x[i] * x[i] * y[i]
		}
		return sum
	},
	sum: func(x []float32) (sum float32) {
		for _, v := range x {
			sum += v
		}
		return sum
	},
	prefetch:        func([]float32) {},
	prefetchToWrite: func([]float32) {},
	firstAtLeast: func(x []float32, floor float32) int {
		for i, v := range x {
			if v >= floor {
				return i
			}
		}
		return len(x)
	},
	adam: func(w, g, m, v []float32, rate, decay, beta1, beta2, epsilon float32) {
		for i := range w {
			slope := g[i] - decay*w[i] + 1e-18 // the constant keeps the moments from going subnormal
			m[i] = beta1*m[i] + (1-beta1)*slope
			v[i] = beta2*v[i] + (1-beta2)*slope*slope
			w[i] += rate * m[i] / (float32(math.Sqrt(float64(v[i]))) + epsilon)
			g[i] = 0
		}
	},
	uniform: func(out []float32, low, high uint32) {
		for i := range out {
			out[i] = uniformAt(low+uint32(i), high)
		}
	},
	normal: func(out []float32, low, high uint32) {
		for i := range out {
			u, v := uniformAt(low+uint32(i), high), uniformAt((low+uint32(i))^1<<31, high)
			out[i] = float32(math.Sqrt(-2*math.Log(float64(u))) * math.Cos(math.Pi*float64(v)))
		}
	},
	addRows: func(out, matrix []float32, rows []int32, weights []float32) {
		for n, row := range rows {
			for i, v := range matrix[int(row)*len(out):][:len(out)] {
				out[i] += weights[n] * v
			}
		}
	},

	tileCols: goTileCols,
	tile:     goTile,
	pack: func(panel, b []float32, bRow, depth int) {
		for k := range depth {
			copy(panel[k*goTileCols:][:goTileCols], b[k*bRow:])
		}
	},
	transposeStrip: func(to []float32, toRow int, from []float32, fromRow, blocks int) {
		transposeSlowly(to, toRow, from, fromRow, 8, 8*blocks)
	},
}

func each(f func(float64) float64) func(out, x []float32) {
	return func(out, x []float32) {
		for i := range out {
			out[i] = float32(f(float64(x[i])))
		}
	}
}

func clampedExp(x float64) float64 { return math.Exp(min(max(x, -80), 80)) }

func uniformAt(position, key uint32) float32 {
	hash := func(x uint32) uint32 {
		x = (x ^ x>>16) * 0x85ebca6b
		x = (x ^ x>>13) * 0xc2b2ae35
		return x ^ x>>16
	}
	return (float32(hash(hash(position)^key)>>9) + 0.5) / (1 << 23)
}

const goTileCols = 8

func goTile(c []float32, cRow int, a []float32, aRow, aStep int, b []float32, bStep, rows, cols, depth int, add bool) {
	for i := range rows {
		var sums [goTileCols]float32
		if cols == goTileCols { // named sums stay in registers
			var s0, s1, s2, s3, s4, s5, s6, s7 float32
			for k := range depth {
				x, y := a[i*aRow+k*aStep], (*[goTileCols]float32)(b[k*bStep:])
				s0, s1, s2, s3 = s0+x*y[0], s1+x*y[1], s2+x*y[2], s3+x*y[3]
				s4, s5, s6, s7 = s4+x*y[4], s5+x*y[5], s6+x*y[6], s7+x*y[7]
			}
			sums = [...]float32{s0, s1, s2, s3, s4, s5, s6, s7}
		} else {
			for k := range depth {
				for j := range cols {
					sums[j] += a[i*aRow+k*aStep] * b[k*bStep+j]
				}
			}
		}
		for j, sum := range sums[:cols] {
			if add {
				sum += c[i*cRow+j]
			}
			c[i*cRow+j] = sum
		}
	}
}
