package nn

import "github.com/bdl-studio/studio/models/tensor"

// SparseLayer is an affine map of sparse rows. Its work grows with the entries
// of a batch, not with the number of columns.
type SparseLayer struct {
	Weights *Param // inputs × outputs, lazy
	Bias    *Param
	tape    *Tape
}

// NewSparseLayer adds a sparse layer of zeros.
func (t *Tape) NewSparseLayer(name string, inputs, outputs int) SparseLayer {
	return SparseLayer{t.newLazyParam(name+"/weights", inputs, outputs), t.newBias(name, outputs), t}
}

// Apply returns the node activation(x·weights + bias) for the batch's rows of x.
// In a corrupted batch each entry is masked with probability noise, and the
// rest are scaled up so that clean input has the same mean.
func (l SparseLayer) Apply(x *tensor.Sparse, noise float32, activation Activation) *Node {
	return l.add(x, noise, activation).y
}

// Read is Apply for the rows that a source has drawn.
func (l SparseLayer) Read(source *Source, noise float32, activation Activation) *Node {
	op := l.add(source.From, noise, activation)
	op.x, op.drawn, op.y.inputs = &source.batch, true, []*Node{source.Node}
	return op.y
}

func (l SparseLayer) add(x *tensor.Sparse, noise float32, activation Activation) *sparseOp {
	op := &sparseOp{SparseLayer: l, x: x, noise: noise, activation: activation, place: len(l.tape.nodes)}
	op.batch, op.forwardRows = newEntries(x, l.tape.MaxRows, l.Weights), op.forward
	op.y = l.tape.Add(op, l.Weights.Value.Cols)
	return op
}

type sparseOp struct {
	SparseLayer
	x           *tensor.Sparse
	drawn       bool // x holds the batch's rows alone
	y           *Node
	noise       float32
	activation  Activation
	place       int
	batch       *entries
	forwardRows func(lo, hi, worker int)
}

func (op *sparseOp) Forward() {
	op.batch.reset()
	stream := op.tape.key(op.place).Stream()
	for i, row := range op.tape.Batch.Rows {
		if op.drawn {
			row = int32(i)
		}
		cols, values := op.x.Row(int(row))
		if !op.tape.Batch.Corrupt || op.noise == 0 {
			op.batch.appendRow(cols, values)
			continue
		}
		for i, col := range cols {
			if stream.Float32() >= op.noise {
				op.batch.Append(col, values[i]/(1-op.noise))
			}
		}
		op.batch.EndRow()
	}
	op.tape.Pool.For(op.batch.Rows, RowGrain, op.forwardRows)
}

func (op *sparseOp) forward(lo, hi, _ int) {
	for i := lo; i < hi; i++ {
		cols, values := op.batch.Row(i)
		copy(op.y.Value.Row(i), op.Bias.Value.Data)
		tensor.AddRows(op.y.Value.Row(i), op.Weights.Value, cols, values)
	}
	op.activation.forward(op.y.Value.Slice(lo, hi).Data)
}

func (op *sparseOp) Backward() {
	if op.tape.Batch.Frozen {
		return
	}
	op.activation.backward(op.y.Grad.Data, op.y.Value.Data)
	tensor.AddColumnSums(op.Bias.grad.Data, op.y.Grad)
	op.batch.addGradient(op.tape.Pool, op.y.Grad, tensor.Matrix{}, nil)
}
