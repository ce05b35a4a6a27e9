package bin

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/stat"

	"github.com/bdl-studio/studio/models/data"
	"github.com/bdl-studio/studio/models/nn"
	"github.com/bdl-studio/studio/models/rng"
	"github.com/bdl-studio/studio/models/tensor"
)

const (
	// The least variances of a standardised number. A net would otherwise chase a value that many rows share.
	linearFloor, netFloor = 1e-6, 0.0025
	greatestLogVariance   = 20
	startingLogSD         = -4
)

var missing = float32(math.NaN())

func isMissing(x float32) bool { return x != x }

// variable is a column with its conditional. Its values are standardised numbers, or the places of levels.
//
// The conditional's outputs are x·direct + tanh(x·first)·second, where x is 1, the hinge and the
// parents. They are a number's mean and log variance, or a category's logits.
type variable struct {
	node
	column        int      // among the table's inputs; the target comes after them
	levels        []string // nil for a number
	centre, scale float64
	low, high     float64 // of the training rows
	leaf          bool
	floor         float64

	direct        *nn.Param
	first, second *weights // nil if the conditional is linear
}

// describe takes the variable's kind and scale from its training values. Zeros and ones make a
// category, unless keepNumber is set. It reports whether the values vary.
func (v *variable) describe(c *data.Column, keepNumber bool) bool {
	known := slices.DeleteFunc(slices.Clone(c.Values), math.IsNaN)
	if len(known) == 0 {
		return false
	}
	v.name, v.levels, v.low, v.high, v.scale = c.Name, c.Levels, slices.Min(known), slices.Max(known), 1
	if c.Kind == data.UseNumber && !keepNumber && !slices.ContainsFunc(known, func(x float64) bool { return x != 0 && x != 1 }) {
		v.levels = []string{"0", "1"}
	}
	if v.levels == nil {
		v.centre, v.scale = stat.PopMeanStdDev(known, nil)
	}
	return v.low < v.high
}

// encode returns a column's value as the network holds it. What is no level is missing.
func (v *variable) encode(x float64) float32 {
	if v.levels != nil && (x != math.Trunc(x) || x < 0 || x >= float64(len(v.levels))) {
		return missing
	}
	return float32((x - v.centre) / v.scale)
}

// width returns the number of inputs that the variable gives a child.
func (v *variable) width() int { return max(len(v.levels), 1) }

func (v *variable) variance(logVariance float32) float64 {
	return v.floor + math.Exp(float64(min(logVariance, greatestLogVariance)))
}

// score returns log p(x) under one row of outputs, and leaves its gradient in their place.
func (v *variable) score(out []float32, x float32) float64 {
	if v.levels != nil {
		logit := out[int(x)]
		score := float64(logit) - tensor.Softmax(out)
		for k := range out {
			out[k] = -out[k]
		}
		out[int(x)]++
		return score
	}
	miss, variance := float64(x-out[0]), v.variance(out[1])
	out[0], out[1] = float32(miss/variance), float32((miss*miss/variance-1)/2*(1-v.floor/variance))
	return -(math.Log(2*math.Pi*variance*v.scale*v.scale) + miss*miss/variance) / 2
}

// weights is a matrix with a standard normal prior and a factorised Gaussian posterior.
type weights struct {
	mean, logSD *nn.Param
	// drawn is the batch's draw, and grad the gradient with respect to it.
	drawn, grad tensor.Matrix
}

func newWeights(tape *nn.Tape, name string, rows, cols int) *weights {
	w := &weights{tape.NewParam(name+"/mean", rows, cols), tape.NewParam(name+"/log-sd", rows, cols), tensor.New(rows, cols), tensor.New(rows, cols)}
	w.mean.Free, w.logSD.Free = true, true // the divergence stands for the prior
	return w
}

func (w *weights) start(key rng.Key, gain float64) {
	tensor.Normal(w.mean.Value.Data, key.For(w.mean.Name))
	tensor.Scale(w.mean.Value.Data, float32(gain/math.Sqrt(float64(w.drawn.Rows))))
	tensor.Fill(w.logSD.Value.Data, startingLogSD)
}

// draw uses sds as scratch.
func (w *weights) draw(into tensor.Matrix, sds []float32, key rng.Key) tensor.Matrix {
	tensor.Exp(sds, w.logSD.Value.Data)
	tensor.Normal(into.Data, key.For(w.mean.Name))
	tensor.Mul(into.Data, into.Data, sds)
	tensor.Add(into.Data, 1, w.mean.Value.Data)
	return into
}

// divergence returns KL(posterior ‖ prior).
func (w *weights) divergence() (sum float64) {
	for i, mean := range w.mean.Value.Data {
		logSD := float64(w.logSD.Value.Data[i])
		sum += (float64(mean*mean)+math.Exp(2*logSD)-1)/2 - logSD
	}
	return sum
}

// learn passes the draw's gradient on, with a share of the divergence's.
func (w *weights) learn(share float32) {
	for row := range w.drawn.Rows {
		means, logSDs := w.mean.Gradient(row), w.logSD.Gradient(row)
		for k, grad := range w.grad.Row(row) {
			mean, variance := w.mean.Value.Row(row)[k], float32(math.Exp(2*float64(w.logSD.Value.Row(row)[k])))
			means[k] += grad - share*mean
			logSDs[k] += grad*(w.drawn.Row(row)[k]-mean) + share*(1-variance)
		}
	}
}

// net is one draw of a variable's weights. It is empty if the conditional is linear.
type net struct{ first, second tensor.Matrix }

// pass is a conditional's layers for some rows.
type pass struct{ x, hidden, out tensor.Matrix }

func (v *variable) newPass(rows int) *pass {
	p := &pass{x: tensor.New(rows, v.direct.Value.Rows), out: tensor.New(rows, v.direct.Value.Cols)}
	if v.first != nil {
		p.hidden = tensor.New(rows, v.first.drawn.Cols)
	}
	return p
}

// apply computes a variable's outputs for rows of values and of the hinge. A missing parent gives zeros.
func (m *model) apply(v *variable, p *pass, n net, values, h tensor.Matrix) {
	p.x, p.out = p.x.Slice(0, values.Rows), p.out.Slice(0, values.Rows)
	clear(p.x.Data)
	for i := range values.Rows {
		x, at := p.x.Row(i), 1
		if x[0] = 1; v.reads {
			at += copy(x[at:], h.Row(i))
		}
		for _, parent := range v.parents {
			switch value := values.Row(i)[parent]; {
			case isMissing(value):
			case m.variables[parent].levels != nil:
				x[at+int(value)] = 1
			default:
				x[at] = value
			}
			at += m.variables[parent].width()
		}
	}
	if m.pool.Mul(p.out, p.x, v.direct.Value, tensor.Plain); v.first != nil {
		p.hidden = p.hidden.Slice(0, values.Rows)
		m.pool.Mul(p.hidden, p.x, n.first, tensor.Plain)
		tensor.Tanh(p.hidden.Data, p.hidden.Data)
		m.pool.Mul(p.out, p.hidden, n.second, tensor.Accumulate)
	}
}
