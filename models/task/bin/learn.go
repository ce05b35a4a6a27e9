package bin

import (
	"slices"

	"github.com/bdl-studio/studio/models/nn"
	"github.com/bdl-studio/studio/models/tensor"
)

// addTerms puts the objective on the tape. Only the hinge's children are scored once a draw of it.
func (m *model) addTerms() {
	m.prior = m.tape.Add(priorOp{m}, 1)
	m.likelihoods = []*nn.Node{m.tape.LogMean(m.addLikelihood(nil))}
	if m.joint != nil {
		m.likelihoods = append(m.likelihoods, m.joint.Integrate(hingeDraws, m.addLikelihood))
	}
}

// priorOp draws the nets' weights for a batch, and brings them their gradients and their prior's.
type priorOp struct{ *model }

func (op priorOp) Forward() {
	op.eachWeights(func(w *weights) {
		w.draw(w.drawn, w.grad.Data, op.tape.Batch.Key)
		clear(w.grad.Data)
	})
}

func (op priorOp) Backward() {
	if batch := op.tape.Batch; !batch.Frozen {
		op.eachWeights(func(w *weights) { w.learn(float32(len(batch.Rows)) / float32(op.values.Rows)) })
	}
}

// likelihoodOp sums log p(v | parents) over the hinge's children or, if h is nil, over the other variables.
// A row adds nothing for a variable that it lacks, or whose parent it lacks.
type likelihoodOp struct {
	*model
	h, y   *nn.Node
	batch  tensor.Matrix
	passes []*pass // by variable; nil for those of the other op
}

func (m *model) addLikelihood(h *nn.Node) *nn.Node {
	op := &likelihoodOp{model: m, h: h, batch: tensor.New(m.tape.MaxRows, len(m.variables)), passes: make([]*pass, len(m.variables))}
	for k, v := range m.variables {
		if v.reads == (h != nil) {
			op.passes[k] = v.newPass(m.tape.MaxRows)
		}
	}
	if h == nil {
		op.y = m.tape.Add(op, 1, m.prior)
	} else {
		op.y = m.tape.Add(op, 1, m.prior, h)
	}
	return op.y
}

func (op *likelihoodOp) Forward() {
	op.batch = op.batch.Slice(0, len(op.tape.Batch.Rows))
	op.batch.Gather(op.values, op.tape.Batch.Rows)
	clear(op.y.Value.Data)
	for k, p := range op.passes {
		if p == nil {
			continue
		}
		v, h, drawn := op.variables[k], tensor.Matrix{}, net{}
		if v.reads {
			h = op.h.Value
		}
		if v.first != nil {
			drawn = net{v.first.drawn, v.second.drawn}
		}
		op.apply(v, p, drawn, op.batch, h)
		for i := range op.batch.Rows {
			if row := op.batch.Row(i); isMissing(row[k]) || slices.ContainsFunc(v.parents, func(parent int) bool { return isMissing(row[parent]) }) {
				clear(p.out.Row(i))
			} else {
				op.y.Value.Data[i] += float32(v.score(p.out.Row(i), row[k]))
			}
		}
	}
}

// Backward finds the gradients of the outputs where Forward left them.
func (op *likelihoodOp) Backward() {
	const gather = tensor.TransposeA | tensor.Accumulate
	learning := !op.tape.Batch.Frozen
	for k, p := range op.passes {
		if p == nil {
			continue
		}
		v := op.variables[k]
		for i, share := range op.y.Grad.Data {
			row := p.out.Row(i)
			for j := range row {
				row[j] *= share
			}
		}
		if learning {
			op.pool.Mul(v.direct.Gradients(), p.x, p.out, gather)
			v.keepVarianceConstant(v.direct.Gradients())
		}
		slopes := op.slopes
		if v.first != nil {
			slopes = slopes.Slice(0, p.out.Rows)
			op.pool.Mul(slopes, p.out, v.second.drawn, tensor.TransposeB)
			if tensor.MulSlope(slopes.Data, p.hidden.Data, 1, 0, -1); learning {
				op.pool.Mul(v.second.grad, p.hidden, p.out, gather)
				op.pool.Mul(v.first.grad, p.x, slopes, gather)
			}
		}
		if v.reads {
			op.pool.Mul(op.h.Grad, p.out, v.direct.Value.Slice(1, 1+op.width), tensor.TransposeB|tensor.Accumulate)
			if v.first != nil {
				op.pool.Mul(op.h.Grad, slopes, v.first.drawn.Slice(1, 1+op.width), tensor.TransposeB|tensor.Accumulate)
			}
		}
	}
}
