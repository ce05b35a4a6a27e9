package sbn

import (
	"github.com/bdl-studio/studio/models/internal/draw"
	"github.com/bdl-studio/studio/models/rng"
	"github.com/bdl-studio/studio/models/tensor"
)

// climbRows is the most rows behind one gradient.
const climbRows = 256

// climber is what a layer needs to sample its weights by stochastic gradients.
type climber struct {
	thermostat draw.Thermostat
	gradient   tensor.Matrix
	// Copies for the rows of a step: upper and input are shaped like the parents, lower and
	// chances like the children.
	upper, input, lower, chances tensor.Matrix
	uniform                      []float32
}

func newClimber(rows, size, children int) climber {
	return climber{draw.NewThermostat(size * children), tensor.New(size, children), tensor.New(rows, size), tensor.New(rows, size),
		tensor.New(rows, children), tensor.New(rows, children), make([]float32, rows*max(size, children))}
}

// climb takes one step of the thermostat for every climbRows rows, with their units held fixed.
// A step's rows are evenly spaced, because neighbours tend to be alike.
func (n *network) climb() {
	rows := n.code.Mean.Rows
	total, steps := float64(rows)*n.batch.Scale(), tensor.Chunks(rows, climbRows)
	for step := range steps {
		count, key := tensor.Chunks(rows-step, steps), n.layers[0].key.For("climb").At(step)
		for _, l := range n.layers {
			l.findGradient(step, steps, count)
		}
		if n.undirected {
			n.contrast(count, key.For("contrast"))
		}
		for i, l := range n.layers {
			tensor.Scale(l.gradient.Data, float32(total)/float32(count))
			tensor.Add(l.gradient.Data, -1, l.weights.Data)
			// The log posterior bends more with every row, and with every parent that may be on.
			l.thermostat.Step(l.weights.Data, l.gradient.Data, n.rate/((total+priorRows)*(2+float64(l.constant())/4)), key.At(i))
		}
	}
	for _, l := range n.layers {
		l.project()
	}
}

// priorRows is about the number of rows that bend the log posterior as much as the prior does.
const priorRows = 4

// findGradient differentiates the log density of some rows. For a Boltzmann machine it
// leaves out the normaliser.
func (l *layer) findGradient(first, stride, count int) {
	upper, residuals, s := l.upper.Slice(0, count), l.chances.Slice(0, count), l.scratch[0]
	for i := range count {
		copy(upper.Row(i), l.parents.Row(first+i*stride))
	}
	l.net.pool.Mul(residuals, upper, l.weights, tensor.Plain)
	for i := range count {
		residual := residuals.Row(i)
		tosses, noise := l.coins(first+i*stride, s.heads)
		if l.net.undirected && noise == nil && tosses == 1 {
			copy(residual, s.heads)
			continue
		}
		if l.net.undirected {
			tensor.Sigmoid(s.spare, residual)
			tensor.Add(s.heads, 1, s.spare)
		}
		if noise != nil {
			tensor.Add(residual, 1, noise)
		}
		tensor.Sigmoid(residual, residual)
		tensor.AddScaled(residual, s.heads, -tosses, residual)
	}
	l.net.pool.Mul(l.gradient, upper, residuals, tensor.TransposeA)
}

// contrast subtracts the gradient of the normaliser, as contrastive divergence estimates
// it: by a short Gibbs run of the machine alone, from the rows' own units.
func (n *network) contrast(count int, key rng.Key) {
	stream, lowest := key.Stream(), n.layers[0]
	toss := func(l *layer, logits []float32) {
		tensor.Sigmoid(logits, logits)
		tensor.Uniform(l.uniform[:len(logits)], stream.Key())
		for i, chance := range logits {
			logits[i] = above(chance, l.uniform[i])
		}
	}
	for range n.contrastSteps {
		visible := lowest.lower.Slice(0, count)
		n.pool.Mul(visible, lowest.upper.Slice(0, count), lowest.weights, tensor.Plain)
		toss(lowest, visible.Data)
		for l := lowest; l.above != nil; l = l.above {
			fromBelow, units := l.input.Slice(0, count), l.above.lower.Slice(0, count)
			n.pool.Mul(fromBelow, l.lower.Slice(0, count), l.weights, tensor.TransposeB)
			n.pool.Mul(units, l.above.upper.Slice(0, count), l.above.weights, tensor.Plain)
			for i := range count {
				tensor.Add(units.Row(i), 1, fromBelow.Row(i))
			}
			toss(l.above, units.Data)
			for i := range count {
				copy(l.upper.Row(i), units.Row(i))
			}
		}
	}
	for _, l := range n.layers {
		upper, lower := l.upper.Slice(0, count), l.lower.Slice(0, count)
		if l == lowest {
			n.pool.Mul(lower, upper, l.weights, tensor.Plain)
			tensor.Sigmoid(lower.Data, lower.Data)
		}
		tensor.Scale(lower.Data, -1)
		n.pool.Mul(l.gradient, upper, lower, tensor.TransposeA|tensor.Accumulate)
	}
}
