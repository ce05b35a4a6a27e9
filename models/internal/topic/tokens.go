package topic

import (
	"math"
	"slices"

	"github.com/bdl-studio/studio/models/rng"
	"github.com/bdl-studio/studio/models/tensor"
)

// Tokens holds a topic for every token of a corpus, for samplers that integrate θ and
// φ out. Its rows of topics are padded with zeros to PaddedWidth.
type Tokens struct {
	Assigned []uint16 // in the grid's order; all else follows from it
	// The tokens that each topic has: by word, by document and in all.
	ByWord, ByDocument tensor.Matrix
	Totals             []int

	pool   *tensor.Pool
	topics int
	grid
	parts []tensor.Matrix // scratch for each document part
}

// The rows of a part's scratch.
const (
	baseRow    = iota // each topic's tokens before this diagonal, plus its smoothing
	changeRow         // the tokens that it has gained since, in this part
	inverseRow        // 1 / (base + change)
	weightRow         // (the document's tokens + its prior) · inverse
	pickRow
	scratchRows
)

// PaddedWidth returns the length of a row of topics that tensor.Pick takes.
func PaddedWidth(topics int) int { return tensor.Chunks(topics, tensor.PickStride) * tensor.PickStride }

// NewTokens reports false if the corpus has too many tokens to keep a topic for each.
func NewTokens(pool *tensor.Pool, counts *tensor.Sparse, topics int) (*Tokens, bool) {
	frequencies, tokens := make([]int, counts.Cols), 0
	for i, word := range counts.Index {
		frequencies[word] += int(counts.Value[i])
		tokens += int(counts.Value[i])
	}
	if tokens > math.MaxInt32 || max(slices.Max(frequencies), Longest(counts)) >= MaxCount {
		return nil, false
	}
	width := PaddedWidth(topics)
	t := &Tokens{Assigned: make([]uint16, tokens), ByWord: tensor.New(counts.Cols, width), ByDocument: tensor.New(counts.Rows, width),
		Totals: make([]int, width), pool: pool, topics: topics, grid: newGrid(counts, frequencies, tokens, gridSide(tokens))}
	for range t.side {
		t.parts = append(t.parts, tensor.New(scratchRows, width))
	}
	return t, true
}

// Longest returns the number of tokens in the longest document.
func Longest(counts *tensor.Sparse) (tokens int) {
	for document := range counts.Rows {
		_, values := counts.Row(document)
		tokens = max(tokens, int(tensor.LongSum(values)))
	}
	return tokens
}

// Scatter gives every token a topic at random.
func (t *Tokens) Scatter(key rng.Key) {
	stream := key.Stream()
	for token := range t.Assigned {
		t.Assigned[token] = uint16(stream.IntN(t.topics))
	}
	t.Recount()
}

// Recount rebuilds all that follows from Assigned.
func (t *Tokens) Recount() {
	clear(t.ByWord.Data)
	clear(t.ByDocument.Data)
	clear(t.Totals)
	for _, cell := range t.cells {
		for _, r := range cell {
			counts := t.ByDocument.Row(int(r.document))
			for token := r.first; token < r.end; token++ {
				k := min(int(t.Assigned[token]), t.topics-1) // a damaged checkpoint must not index out of range
				counts[k]++
				t.ByWord.Row(int(t.words[token]))[k]++
				t.Totals[k]++
			}
		}
	}
}

// Prior is the pseudo-count of each topic in a document.
type Prior struct {
	// Used holds for a topic that has a token there, and Unused, which is no larger, for any other.
	Used, Unused []float32
}

// Weigh sets out to a document's tokens plus their pseudo-counts.
func (p Prior) Weigh(out, counts []float32) {
	copy(out, p.Used)
	tensor.MulSlope(out, counts, 0, 1, 0)
	tensor.Max(out, out, p.Unused)
	tensor.Add(out, 1, counts)
}

// PseudoCount returns the pseudo-count of one topic that has so many tokens.
func PseudoCount(tokens, used, unused float32) float32 {
	bits, other := math.Float32bits(used), math.Float32bits(unused)
	if math.Float32bits(tokens) == 0 { // on integers, this compiles without a branch to mispredict
		bits = other
	}
	return math.Float32frombits(bits)
}

// Sweep redraws each token's topic given all the others.
func (t *Tokens) Sweep(key rng.Key, smoothing float32, priorOf func(document int) Prior) {
	for diagonal := range t.side {
		t.pool.For(t.side, min(max(t.side/t.pool.Threads(), 1), 2), func(lo, hi, _ int) {
			var pair [2]walker
			for part := lo; part < hi; part++ {
				pair[part-lo].begin(t, part, diagonal, smoothing, priorOf, key.At(diagonal).At(part))
			}
			// A draw waits for the one before it in its cell, so two cells in turn keep the processor busy.
			for a, b := &pair[0], &pair[1]; a.byWord != nil || b.byWord != nil; {
				a.step()
				b.step()
			}
		})
		for _, part := range t.parts {
			for k, change := range part.Row(changeRow) {
				t.Totals[k] += int(change)
			}
		}
	}
}

// smoothedTotals writes each topic's tokens plus the smoothing of all its words.
func (t *Tokens) smoothedTotals(out []float32, smoothing float32) {
	for k, total := range t.Totals {
		out[k] = float32(total) + smoothing*float32(t.ByWord.Rows)
	}
}

// FindChances writes the mean of φ given the tokens, words × topics.
func (t *Tokens) FindChances(out tensor.Matrix, smoothing float32) {
	totals := t.parts[0].Row(baseRow)
	t.smoothedTotals(totals, smoothing)
	tensor.Affine(out.Data, t.ByWord.Data, 1, smoothing)
	for word := range out.Rows {
		tensor.Div(out.Row(word), out.Row(word), totals)
	}
}
