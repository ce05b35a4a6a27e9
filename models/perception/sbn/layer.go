package sbn

import (
	"slices"

	"github.com/bdl-studio/studio/models/internal/draw"
	"github.com/bdl-studio/studio/models/rng"
	"github.com/bdl-studio/studio/models/tensor"
)

// layer maps on-off parents to the logits of their children.
type layer struct {
	net          *network
	above, below *layer
	key          rng.Key // of the sweep under way

	parents tensor.Matrix // rows × (parents+1); the last column is a constant 1
	weights tensor.Matrix // (parents+1) × children
	logits  tensor.Matrix // parents·weights
	// The children's evidence about the logits ψ: log p = shift·ψ − precision·ψ²/2.
	precision, shift tensor.Matrix

	// Statistics holds pairs and then pulls. Pairs has a row for each pair of parents: the
	// sum of the precisions over the rows where both are on. Pulls is parentsᵀ·shift.
	statistics, pairs, pulls tensor.Matrix
	filter                   draw.Filter
	marks                    [][stretch / 64]uint64 // by parent

	climber
	// chunkTerms holds the parents' log pseudo-likelihood, in an undirected network.
	chunkTerms []float64
	scratch    []*scratch // by worker
}

type scratch struct {
	sampler        draw.Sampler
	square, vector []float64
	rows           []int32
	noise, ones    []float32
	// One number for each child.
	slope, heads, logits, trial, spare []float32
}

func newLayer(n *network, rows, parents, children int) *layer {
	size := parents + 1
	l := &layer{net: n, parents: tensor.New(rows, size), weights: tensor.New(size, children), logits: tensor.New(rows, children),
		climber: newClimber(min(rows, climbRows), size, children), chunkTerms: make([]float64, tensor.Chunks(rows, grain))}
	if !n.undirected {
		l.precision, l.shift, l.statistics = tensor.New(rows, children), tensor.New(rows, children), tensor.New(size*size+size, children)
		l.pairs, l.pulls = l.statistics.Slice(0, size*size), l.statistics.Slice(size*size, size*size+size)
		l.filter, l.marks = draw.NewFilter(n.batch, len(l.statistics.Data)), make([][stretch / 64]uint64, size)
	}
	for range n.pool.Threads() {
		each := tensor.New(5, children)
		l.scratch = append(l.scratch, &scratch{square: make([]float64, size*size), vector: make([]float64, size),
			rows: make([]int32, stretch), noise: make([]float32, 2*grain*size), ones: slices.Repeat([]float32{1}, stretch),
			slope: each.Row(0), heads: each.Row(1), logits: each.Row(2), trial: each.Row(3), spare: each.Row(4)})
	}
	return l
}

func (l *layer) constant() int { return l.parents.Cols - 1 }

func (l *layer) children(row int) []float32 { return l.below.parents.Row(row)[:l.logits.Cols] }

func (l *layer) project() { l.net.pool.Mul(l.logits, l.parents, l.weights, tensor.Plain) }

// coins writes how many of each child's coins are on in a row. It returns the number of
// coins, and what is added to their logits, or nil.
func (l *layer) coins(row int, heads []float32) (tosses float32, noise []float32) {
	if l.below != nil {
		copy(heads, l.children(row))
		return 1, nil
	}
	l.net.code.Latent.Heads(row, heads)
	if !l.net.noise.Empty() {
		noise = l.net.noise.Row(row)
	}
	return float32(len(l.net.code.Latent.Answers)), noise
}
