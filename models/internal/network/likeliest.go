package network

import (
	"cmp"
	"math"
	"slices"

	"github.com/bdl-studio/studio/models/block"
	"github.com/bdl-studio/studio/models/tensor"
)

// Candidate is a pair of rows with the probability of a link between them.
type Candidate struct {
	Source, Target int32
	Probability    float64

	logOdds float32
}

// tile is how many rows and columns are scored at a time.
const tile = 512

// Likeliest returns the top pairs of the given rows, which ascend, that are not linked.
// If focus is not negative, that row is the source of every pair. It takes twice as many
// by their mean log-odds, and orders those by probability.
func Likeliest(linker block.Linker, links *tensor.Sparse, rows []int32, focus int32, top int) (best []Candidate) {
	top = min(top, len(rows)*len(rows))
	floor, room := float32(-math.MaxFloat32), tensor.New(tile, tile)
	trim := func() {
		slices.SortStableFunc(best, func(a, b Candidate) int { return cmp.Compare(b.logOdds, a.logOdds) })
		if len(best) > 2*top {
			best = best[:2*top]
			floor = math.Nextafter32(best[2*top-1].logOdds, math.MaxFloat32)
		}
	}
	search := func(sources, targets []int32) {
		for columns := range slices.Chunk(targets, tile) {
			scores := tensor.Matrix{Rows: len(sources), Cols: len(columns), Data: room.Data[:len(sources)*len(columns)]}
			linker.LogOdds(sources, columns, scores)
			for n, source := range sources {
				row := scores.Row(n)
				for k := tensor.FirstAtLeast(row, floor); k < len(row); k += 1 + tensor.FirstAtLeast(row[k+1:], floor) {
					if target := columns[k]; (source < target || focus >= 0 && source != target) && !links.Has(int(source), target) {
						best = append(best, Candidate{Source: source, Target: target, logOdds: row[k]})
					}
				}
				if len(best) > 4*top {
					trim()
				}
			}
		}
	}
	if focus >= 0 {
		search([]int32{focus}, rows)
	}
	for first := 0; focus < 0 && first < len(rows); first += tile {
		search(rows[first:min(first+tile, len(rows))], rows[first:])
	}
	trim()
	for n := range best {
		best[n].Probability = linker.Probability(best[n].Source, best[n].Target)
	}
	slices.SortStableFunc(best, func(a, b Candidate) int { return cmp.Compare(b.Probability, a.Probability) })
	return best[:min(top, len(best))]
}
