package nn

import "github.com/bdl-studio/studio/models/tensor"

// Output is a layer with one unit for each column of a sparse target, fused
// with the target's log likelihood.
//
// It scores every present entry, and the absent entries of a sample of columns
// that the batch shares. The term and its gradient are unbiased. This holds
// because the likelihood is a sum over columns; it would not for a softmax.
type Output struct {
	Weights *Param // columns × inputs, lazy
	Bias    *Param
	Term    *Node

	tape       *Tape
	x          *Node
	target     *tensor.Sparse
	likelihood Likelihood
	sampler    *columnSampler
	place      int

	// present holds the batch's targets, then what the likelihood makes of them.
	present *entries
	// The sampled columns: their weights in the sum, their rows of Weights
	// and Bias, and the batch's outputs for them.
	cols           []int32
	scales, biases []float32
	positions      []int32 // by column: its place in cols plus one, or 0
	rows, rowGrads tensor.Matrix
	outputs        []float32
	buffers        [][2][]float32 // by worker
	blocks         [][]float32    // by worker, for scoreAll
	forwardRows    func(lo, hi, worker int)
	backwardRows   func(lo, hi, worker int)
	gather         func(lo, hi, worker int)
}

// NewOutput adds the term log p(target | x), scoring the given number of sampled columns.
func (t *Tape) NewOutput(name string, x *Node, target *tensor.Sparse, likelihood Likelihood, sample int) *Output {
	width := x.Value.Cols
	o := &Output{
		Weights: t.newLazyParam(name+"/weights", target.Cols, width), Bias: t.newBias(name, target.Cols),
		tape: t, x: x, target: target, likelihood: likelihood, sampler: newColumnSampler(target, sample), place: len(t.nodes),
	}
	size := o.sampler.size
	o.present = newEntries(target, t.MaxRows, o.Weights)
	o.cols, o.scales, o.biases, o.positions = make([]int32, size), make([]float32, size), make([]float32, size), make([]int32, target.Cols)
	o.rows, o.rowGrads, o.outputs = tensor.New(size, width), tensor.New(size, width), make([]float32, t.MaxRows*size)
	for range t.Pool.Threads() {
		o.buffers = append(o.buffers, [2][]float32{make([]float32, target.Cols), make([]float32, target.Cols)})
	}
	o.forwardRows, o.backwardRows = o.forward, o.backward
	o.gather = o.gatherColumns
	o.Term = t.AddTerm(o, x)
	return o
}

// MatchMeans sets each bias so that an input of zeros predicts the column's mean.
func (o *Output) MatchMeans() {
	sums := make([]float64, o.target.Cols)
	for i, col := range o.target.Index {
		sums[col] += float64(o.target.Value[i])
	}
	for col, sum := range sums {
		o.Bias.Value.Data[col] = float32(o.likelihood.Output(sum / float64(o.target.Rows)))
	}
}

// Forward implements Op.
func (o *Output) Forward() {
	pool := o.tape.Pool
	o.present.reset()
	for _, row := range o.tape.Batch.Rows {
		o.present.appendRow(o.target.Row(int(row)))
	}
	if o.tape.Batch.Exact && !o.tape.Learning {
		o.scoreAll()
		return
	}
	o.sampler.draw(o.cols, o.tape.key(o.place))
	for i, col := range o.cols {
		o.scales[i], o.biases[i], o.positions[col] = o.sampler.weights[col], o.Bias.Value.Data[col], int32(i+1)
	}
	pool.For(len(o.cols), 64, o.gather)
	pool.For(o.present.Rows, RowGrain, o.forwardRows)
	for _, col := range o.cols {
		o.positions[col] = 0
	}
}

// scoreAll scores every column as absent, and then corrects for those that are present.
// The products are columns × rows, so the weights are read where they lie.
func (o *Output) scoreAll() {
	const grain = 252
	pool, x, columns := o.tape.Pool, o.x.Value, o.target.Cols
	if o.blocks == nil {
		for range pool.Threads() {
			o.blocks = append(o.blocks, tensor.New(2*grain, o.tape.MaxRows).Data)
		}
	}
	flipped, sums := tensor.New(x.Cols, x.Rows), tensor.New(tensor.Chunks(columns, grain), x.Rows)
	tensor.Transpose(flipped, x)
	pool.For(columns, grain, func(lo, hi, worker int) {
		size := (hi - lo) * x.Rows
		outputs := tensor.Matrix{Rows: hi - lo, Cols: x.Rows, Data: o.blocks[worker][:size]}
		pool.Serial(worker).Mul(outputs, o.Weights.Value.Slice(lo, hi), flipped, tensor.Plain)
		for i, bias := range o.Bias.Value.Data[lo:hi] {
			tensor.Affine(outputs.Row(i), outputs.Row(i), 1, bias)
		}
		o.likelihood.LogDensity(outputs.Data, nil, o.blocks[worker][size:])
		tensor.AddColumnSums(sums.Row(lo/grain), outputs)
	})
	pool.For(x.Rows, RowGrain, func(lo, hi, worker int) {
		for i := lo; i < hi; i++ {
			outputs := o.presentOutputs(i, worker)
			o.judge(outputs, nil, worker)
			asAbsent := tensor.Sum(outputs)
			o.scorePresent(i, worker)
			o.Term.Value.Data[i] -= asAbsent
		}
	})
	tensor.AddColumnSums(o.Term.Value.Data, sums)
}

// judge turns outputs into slopes when learning, and into log densities otherwise.
func (o *Output) judge(outputs, targets []float32, worker int) {
	if o.tape.Learning {
		o.likelihood.Slope(outputs, targets, o.buffers[worker][1])
	} else {
		o.likelihood.LogDensity(outputs, targets, o.buffers[worker][1])
	}
}

// presentOutputs returns the outputs for the entries of row i of the batch.
func (o *Output) presentOutputs(i, worker int) []float32 {
	cols, _ := o.present.Row(i)
	outputs := o.buffers[worker][0][:len(cols)]
	tensor.DotRows(outputs, o.x.Value.Row(i), o.Weights.Value, cols)
	for n, col := range cols {
		outputs[n] += o.Bias.Value.Data[col]
	}
	return outputs
}

func (o *Output) scorePresent(i, worker int) {
	_, targets := o.present.Row(i)
	outputs := o.presentOutputs(i, worker)
	o.judge(outputs, targets, worker)
	copy(targets, outputs)
	o.Term.Value.Data[i] = tensor.Sum(outputs)
}

func (o *Output) scored() tensor.Matrix {
	return tensor.Matrix{Rows: o.present.Rows, Cols: len(o.cols), Data: o.outputs[:o.present.Rows*len(o.cols)]}
}

func (o *Output) gatherColumns(lo, hi, _ int) {
	o.rows.Slice(lo, hi).Gather(o.Weights.Value, o.cols[lo:hi])
}

func (o *Output) forward(lo, hi, worker int) {
	scored := o.scored()
	o.tape.Pool.Serial(worker).Mul(scored.Slice(lo, hi), o.x.Value.Slice(lo, hi), o.rows, tensor.TransposeB)
	for i := lo; i < hi; i++ {
		o.scorePresent(i, worker)
		outputs := scored.Row(i)
		tensor.Add(outputs, 1, o.biases)
		o.judge(outputs, nil, worker)
		tensor.Mul(outputs, outputs, o.scales)
		cols, _ := o.present.Row(i)
		for _, col := range cols {
			if position := o.positions[col]; position > 0 {
				outputs[position-1] = 0 // scored exactly already
			}
		}
		o.Term.Value.Data[i] += tensor.Sum(outputs)
	}
}

// Backward implements Op.
func (o *Output) Backward() {
	pool, slopes := o.tape.Pool, o.scored()
	pool.For(o.present.Rows, RowGrain, o.backwardRows)
	if o.tape.Batch.Frozen {
		return
	}
	clear(o.biases)
	tensor.AddColumnSums(o.biases, slopes)
	for i, col := range o.cols {
		o.Bias.grad.Data[col] += o.biases[i]
	}
	for i, col := range o.present.Index {
		o.Bias.grad.Data[col] += o.present.Value[i]
	}
	pool.Mul(o.rowGrads, slopes, o.x.Value, tensor.TransposeA)
	o.present.addGradient(pool, o.x.Value, o.rowGrads, o.cols)
}

func (o *Output) backward(lo, hi, worker int) {
	o.tape.Pool.Serial(worker).Mul(o.x.Grad.Slice(lo, hi), o.scored().Slice(lo, hi), o.rows, tensor.Accumulate)
	for i := lo; i < hi; i++ {
		cols, slopes := o.present.Row(i)
		tensor.AddRows(o.x.Grad.Row(i), o.Weights.Value, cols, slopes)
	}
}
