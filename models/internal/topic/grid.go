package topic

import (
	"github.com/bdl-studio/studio/models/tensor"
)

// grid cuts the tokens into side × side cells, by document and by word. The cells of one
// diagonal share no document and no word, so threads can sample them at once (Yan, Xu
// and Qi, 2009). The side depends on the data alone.
type grid struct {
	side  int
	cells [][]run // by document part, then word part
	words []int32 // of every token, cell after cell
}

// run is the tokens of one document in one cell.
type run struct{ document, first, end int32 }

// A cell has at least cellTokens, so that a small corpus is one cell, and is sampled exactly.
const cellTokens, maxSide = 8192, 16

func gridSide(tokens int) int {
	side := 1
	// Each doubling costs more visits to each document, so larger grids ask for larger cells.
	for side < maxSide && tokens >= 4*side*side*side*side*cellTokens {
		side *= 2
	}
	return side
}

func newGrid(counts *tensor.Sparse, frequencies []int, tokens, side int) grid {
	// A part is a range of words. If parts were interleaved, one processor's prefetcher would
	// keep taking the rows that another is writing.
	partOf, before := make([]int, counts.Cols), 0
	for word, frequency := range frequencies {
		partOf[word] = min((before+frequency/2)*side/max(tokens, 1), side-1)
		before += frequency
	}

	g := grid{side: side, words: make([]int32, 0, tokens)}
	first, seen := 0, 0
	for part := range side {
		end := first
		for ; end < counts.Rows && seen < (part+1)*tokens/side; end++ {
			_, values := counts.Row(end)
			seen += int(tensor.LongSum(values))
		}
		for wordPart := range side {
			var cell []run
			for document := first; document < end; document++ {
				start := len(g.words)
				words, values := counts.Row(document)
				for i, word := range words {
					for n := 0; partOf[word] == wordPart && n < int(values[i]); n++ {
						g.words = append(g.words, word)
					}
				}
				if len(g.words) > start {
					cell = append(cell, run{int32(document), int32(start), int32(len(g.words))})
				}
			}
			g.cells = append(g.cells, cell)
		}
		first = end
	}
	return g
}

// cell returns the runs of a document part on a diagonal.
func (g *grid) cell(part, diagonal int) []run { return g.cells[part*g.side+(part+diagonal)%g.side] }
