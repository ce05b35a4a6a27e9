package supervised

import (
	"math"

	"gonum.org/v1/gonum/stat"

	"github.com/bdl-studio/studio/models/block"
	"github.com/bdl-studio/studio/models/data"
	"github.com/bdl-studio/studio/models/nn"
	"github.com/bdl-studio/studio/models/tensor"
	"github.com/bdl-studio/studio/models/view"
)

// Regression predicts a number, with Gaussian noise.
var Regression = &block.Spec{
	Name: "regression", Title: "Regression", Role: block.Task, Learns: block.Gradient,
	Summary: "Predicts a number for each row, with a standard deviation that counts the doubt in the weights and the noise.",
	Inputs:  ports,
	Params: []block.Param{dimensionsParam,
		{Name: "noise", Label: "Noise", Default: 0.0, Min: 0, Max: 1e30,
			Help: "The standard deviation of the target around the prediction, in the target's units. At 0 it is learned."}},
	Variables: []block.Variable{readoutVariable,
		{ID: "noise", Symbol: `\tau`, Name: "noise precision", Kind: block.Fitted, When: "noise=0", Story: "Learn the precision of the noise"},
		block.Setting("noise", `\tau`, "noise precision"),
		{ID: "target", Symbol: "y", Name: "target", Kind: block.Observed, In: "rows", Law: `\mathcal{N}([[@map\, ]]@rows, @noise^{-1})`, Story: "Draw each row's target around its prediction"},
	},
	Terms: terms, Views: views, Judged: block.ByValue, Rejudge: "type=classification", Prediction: predictionsView,
	Width: func(block.Params, *data.Set) int { return 1 },
	Build: buildRegression,
}

// regression works on the standardised target. Its term is exact:
//
//	log Z = log N(y | a·mean + b, a²·variance + noise)
type regression struct {
	task
	centre, scale float64
	targets       []float32
	noise         noise

	// By row of the batch: the prediction's variance, and the target's distance from its mean.
	spreads, misses []float32
}

func buildRegression(s *block.Setup) (block.Block, error) {
	r := &regression{task: newTask(s, 1)}
	r.centre, r.scale = stat.PopMeanStdDev(r.target.Values, nil)
	for _, target := range r.target.Values {
		r.targets = append(r.targets, float32((target-r.centre)/r.scale))
	}
	tape := r.joint.Tape
	r.noise = newNoise(r.joint, s.ID, s.Params.Float("noise")/r.scale)
	r.spreads, r.misses = make([]float32, tape.MaxRows), make([]float32, tape.MaxRows)
	r.term = tape.AddTerm(r, r.joint.Mean)
	return r, nil
}

func (r *regression) Start() {
	r.task.Start()
	r.noise.start()
}

func (r *regression) State(s *block.State) { r.noise.state(s) }

// project gives the mean and variance of the prediction for rows of h. Variance may be empty.
func (r *regression) project(means, spreads []float32, mean, variance tensor.Matrix) {
	if clear(spreads); r.readout == nil {
		copy(means, mean.Data)
		copy(spreads, variance.Data)
		return
	}
	a := r.readout.Weights.Value.Data
	for i := range means {
		if means[i] = tensor.Dot(a, mean.Row(i)) + r.readout.Bias.Value.Data[0]; !variance.Empty() {
			spreads[i] = tensor.WeightedSquares(a, variance.Row(i))
		}
	}
}

func valueOf(node *nn.Node) (m tensor.Matrix) {
	if node != nil {
		return node.Value
	}
	return m
}

func (r *regression) Forward() {
	rows := r.joint.Tape.Batch.Rows
	r.spreads, r.misses = r.spreads[:len(rows)], r.misses[:len(rows)]
	r.project(r.misses, r.spreads, r.joint.Mean.Value, valueOf(r.joint.Variance))
	for i, row := range rows {
		r.misses[i] = r.targets[row] - r.misses[i]
	}
	tensor.Affine(r.spreads, r.spreads, 1, r.noise.variance())
	if scores := r.term.Value.Data; !r.joint.Tape.Learning {
		tensor.Log(scores, r.spreads)
		constant := float32(math.Log(2*math.Pi)/2 + math.Log(r.scale))
		for i, miss := range r.misses {
			scores[i] = -(scores[i]+miss*miss/r.spreads[i])/2 - constant
		}
	}
}

func (r *regression) Backward() {
	mean, variance, learning := r.joint.Mean, r.joint.Variance, !r.joint.Tape.Batch.Frozen
	var total float32
	for i, miss := range r.misses {
		precision := 1 / r.spreads[i]
		pull := miss * precision
		slope := (pull*pull - precision) / 2
		if total += slope; r.readout == nil {
			if mean.Grad.Data[i] += pull; variance != nil {
				variance.Grad.Data[i] += slope
			}
			continue
		}
		for k, a := range r.readout.Weights.Value.Data {
			change := pull * mean.Value.Row(i)[k]
			if mean.Grad.Row(i)[k] += pull * a; variance != nil {
				variance.Grad.Row(i)[k] += slope * a * a
				change += 2 * slope * a * variance.Value.Row(i)[k]
			}
			if learning {
				r.readout.Weights.Gradient(k)[0] += change
			}
		}
		if learning {
			r.readout.Bias.Gradient(0)[0] += pull
		}
	}
	if learning {
		r.noise.learn(total, r.misses, r.spreads)
	}
}

// PredictValues implements block.Regressor.
func (r *regression) PredictValues(rows *data.NewRows, draws int) ([]block.Prediction, error) {
	h, err := r.joint.Infer(rows, draws)
	if err != nil {
		return nil, err
	}
	count := h.Mean.Rows
	means, doubts, noises := make([]float32, count), make([]float32, count), make([]float32, count)
	r.project(means, noises, h.Mean, h.Noise)
	if r.project(means, doubts, h.Mean, h.Variance); r.readout != nil && h.Draws != nil { // the dimensions of a draw are not independent
		drawn := make([]float32, count)
		clear(doubts)
		for _, z := range h.Draws {
			r.project(drawn, nil, z, tensor.Matrix{})
			tensor.Add(drawn, -1, means)
			tensor.AddProduct(doubts, drawn, drawn)
		}
		tensor.Scale(doubts, 1/float32(len(h.Draws)))
	}
	predictions, square, noise := make([]block.Prediction, count), r.scale*r.scale, r.noise.variance()
	for i, mean := range r.Values(h.Mean) {
		predictions[i] = block.Prediction{Mean: mean, Weights: square * float64(doubts[i]), Noise: square * float64(noises[i]+noise)}
	}
	return predictions, nil
}

// Values implements block.CodeReader.
func (r *regression) Values(code tensor.Matrix) []float64 {
	means, values := make([]float32, code.Rows), make([]float64, code.Rows)
	r.project(means, nil, code, tensor.Matrix{})
	for i, mean := range means {
		values[i] = r.centre + r.scale*float64(mean)
	}
	return values
}

func (r *regression) answer(rows *data.NewRows) (answers, error) {
	predictions, err := r.PredictValues(rows, block.ManyDraws)
	a := answers{names: []string{"mean", "sd"}}
	for _, p := range predictions {
		a.rows = append(a.rows, []float64{p.Mean, math.Sqrt(p.Weights + p.Noise)})
	}
	return a, err
}

func (r *regression) PredictNew(in block.NewInput, _ view.Query) (view.Table, []string, error) {
	return r.predictNew(in, r.answer)
}

func (r *regression) View(string, view.Query) (view.View, error) { return r.sheet(r.answer) }
