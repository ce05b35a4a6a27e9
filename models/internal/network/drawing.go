// Package network lays a graph out, and searches it for likely new links.
package network

import (
	"cmp"
	"math"
	"slices"

	"github.com/bdl-studio/studio/models/rng"
	"github.com/bdl-studio/studio/models/tensor"
)

// The most that a drawing holds.
const MaxNodes, MaxLinks = 3000, 12000

// Drawing is a part of a graph, laid out. It depends on the links alone.
type Drawing struct {
	Rows []int32 // of the graph, ascending
	// Places has a point of the unit square for each of Rows.
	Places [][2]float32
	// Links has two indices into Rows for each link.
	Links []int32
}

// Draw lays out a graph or, if it is too large, the part around its best-linked nodes.
func Draw(links *tensor.Sparse) *Drawing {
	d := &Drawing{Rows: core(links)}
	for a, row := range d.Rows {
		neighbours, _ := links.Row(int(row))
		for _, other := range neighbours {
			if b, drawn := slices.BinarySearch(d.Rows, other); drawn && a < b {
				d.Links = append(d.Links, int32(a), int32(b))
			}
		}
	}
	if count := len(d.Links) / 2; count > MaxLinks {
		for n := range MaxLinks {
			copy(d.Links[2*n:2*n+2], d.Links[2*(n*count/MaxLinks):])
		}
		d.Links = d.Links[:2*MaxLinks]
	}
	d.layOut()
	return d
}

// core walks breadth first from the nodes of highest degree, until it has MaxNodes.
func core(links *tensor.Sparse) (rows []int32) {
	starts, taken := tensor.Range(links.Rows), make([]bool, links.Rows)
	slices.SortStableFunc(starts, func(a, b int32) int { return links.RowLen(int(b)) - links.RowLen(int(a)) })
	take := func(nodes ...int32) {
		for _, node := range nodes {
			if !taken[node] && len(rows) < MaxNodes {
				taken[node], rows = true, append(rows, node)
			}
		}
	}
	next := 0
	for _, start := range starts {
		for take(start); next < len(rows); next++ {
			neighbours, _ := links.Row(int(rows[next]))
			take(neighbours...)
		}
	}
	slices.Sort(rows)
	return rows
}

// layOut anneals the forces of LargeVis (Tang and others, 2016): links pull, and a few
// nodes drawn at random push. A round is linear in the nodes and links.
func (d *Drawing) layOut() {
	const rounds, pushes, gravity = 300, 6, 0.002
	stream, count := rng.Seed(0).For("layout").Stream(), len(d.Rows)
	d.Places = make([][2]float32, count)
	for node := range d.Places {
		d.Places[node] = [2]float32{20*stream.Float32() - 10, 20*stream.Float32() - 10}
	}
	gap := func(a, b *[2]float32) (x, y, squared float32) {
		x, y = b[0]-a[0], b[1]-a[1]
		return x, y, x*x + y*y
	}
	crowding := max(float32(len(d.Links))/float32(4*count), 0.5) // more links need more push
	for round := range rounds {
		left := 1 - float32(round)/rounds
		rate, softness := left, max(3*left-2, 0) // links begin as springs, which untangles them
		for link := range slices.Chunk(d.Links, 2) {
			a, b := &d.Places[link[0]], &d.Places[link[1]]
			x, y, squared := gap(a, b)
			pull := min(rate*max(1/(1+squared), 0.1*softness), 0.4)
			a[0], a[1], b[0], b[1] = a[0]+pull*x, a[1]+pull*y, b[0]-pull*x, b[1]-pull*y
		}
		for node := range d.Places {
			a := &d.Places[node]
			for range pushes {
				x, y, squared := gap(a, &d.Places[stream.IntN(count)])
				push := 4 * rate * crowding / ((0.3 + squared) * (1 + squared))
				a[0], a[1] = a[0]-push*x, a[1]-push*y
			}
			a[0], a[1] = a[0]*(1-rate*gravity), a[1]*(1-rate*gravity)
		}
	}
	for axis := range 2 {
		byAxis := func(a, b [2]float32) int { return cmp.Compare(a[axis], b[axis]) }
		low, high := slices.MinFunc(d.Places, byAxis)[axis], slices.MaxFunc(d.Places, byAxis)[axis]
		for node := range d.Places { // four digits are enough to draw by, and short to send
			d.Places[node][axis] = float32(math.Round(float64(1e4*(d.Places[node][axis]-low)/max(high-low, 1e-6))) / 1e4)
		}
	}
}
