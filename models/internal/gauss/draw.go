package gauss

import (
	"math"

	"github.com/bdl-studio/studio/models/block"
	"github.com/bdl-studio/studio/models/rng"
	"github.com/bdl-studio/studio/models/tensor"
)

// Drawer is a Solver that also draws from the posteriors. With P a row's
// posterior precision, adding N(0, P) to its shift moves the solution by
// N(0, P⁻¹), so a draw costs one solve and no factorisation (Papandreou and
// Yuille, 2010).
type Drawer struct {
	*Solver
	noise    block.Quadratic // its shift is zero outside Draw
	evidence []*block.Quadratic
}

// NewDrawer returns a drawer for a plate of the given size.
func NewDrawer(pool *tensor.Pool, rows, width int) *Drawer {
	return &Drawer{Solver: NewSolver(pool, width), noise: block.Quadratic{Shift: tensor.New(rows, width)}}
}

// Prepare is as for a Solver.
func (d *Drawer) Prepare(answers []*block.Quadratic, shape []float32) {
	d.evidence = append(append(d.evidence[:0], answers...), &d.noise)
	d.Solver.Prepare(d.evidence, shape)
}

// Draw is Solve, but leaves a draw in Work.Mean. The scales must be positive. A
// row's draw depends on the key and the row, and not on the other rows.
func (d *Drawer) Draw(worker int, rows []int32, key rng.Key) {
	w := d.workers[worker]
	// shape⁻¹·basis is a root of shape⁻¹ and, with the spectrum, of the shared part.
	rotated := w.rotated.Slice(0, len(rows))
	for i, row := range rows {
		tensor.Affine(w.vector, d.spectrum, d.sharedWeight(row), 1/w.Scale[i])
		tensor.Sqrt(w.vector, w.vector)
		tensor.Normal(rotated.Row(i), key.At(int(row)))
		tensor.Mul(rotated.Row(i), rotated.Row(i), w.vector)
	}
	d.pool.Serial(worker).Mul(w.z.Slice(0, len(rows)), rotated, d.basisT, tensor.Plain)
	for i, row := range rows {
		noise := d.noise.Shift.Row(int(row))
		tensor.Mul(noise, w.z.Row(i), d.inverseShape)
		d.perturbOwn(w, noise, row, key.At(-1).At(int(row)).Stream())
	}
	d.Solve(worker, rows, false)
	for _, row := range rows {
		clear(d.noise.Shift.Row(int(row)))
	}
}

// perturbOwn adds a draw from N(0, Λ − shared) to noise.
func (d *Drawer) perturbOwn(w *Work, noise []float32, row int32, stream rng.Stream) {
	for _, answer := range d.answers {
		if !answer.Diagonal.Empty() {
			root := w.rotated.Row(0)
			tensor.Sqrt(root, answer.Diagonal.Row(int(row)))
			tensor.Normal(w.vector, stream.Key())
			tensor.AddProduct(noise, root, w.vector)
		}
		if answer.Links.Rows == 0 {
			continue
		}
		for links, weights := answer.Links.Row(int(row)); len(links) > 0; {
			draws := w.dots[:min(len(links), len(w.dots))]
			tensor.Normal(draws, stream.Key())
			for n := range draws {
				draws[n] *= float32(math.Sqrt(float64(weights[n])))
			}
			tensor.AddRows(noise, answer.Vectors, links[:len(draws)], draws)
			links, weights = links[len(draws):], weights[len(draws):]
		}
	}
}
