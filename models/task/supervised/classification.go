package supervised

import (
	"math"
	"slices"

	"github.com/bdl-studio/studio/models/block"
	"github.com/bdl-studio/studio/models/data"
	"github.com/bdl-studio/studio/models/nn"
	"github.com/bdl-studio/studio/models/tensor"
	"github.com/bdl-studio/studio/models/view"
)

// Classification predicts a category by a softmax.
var Classification = &block.Spec{
	Name: "classification", Title: "Classification", Role: block.Task, Learns: block.Gradient,
	Summary: "Gives each row a probability for every class, averaged over the doubt in the weights and the hinge.",
	Inputs:  ports,
	Params: []block.Param{dimensionsParam,
		{Name: "draws", Label: "Draws of the hinge", Default: 8, Min: 2, Max: 256,
			Help: "How many draws a training step averages the likelihood over. More give a tighter bound."}},
	Variables: []block.Variable{readoutVariable,
		{ID: "target", Symbol: "y", Name: "target", Kind: block.Observed, In: "rows", Law: `\mathrm{Cat}(\mathrm{softmax}([[@map\, ]]@rows))`, Story: "Draw each row's class"},
	},
	Terms: terms, Views: views, Judged: block.ByClass, Rejudge: "type=regression", Prediction: predictionsView,
	Width: func(_ block.Params, set *data.Set) int {
		return max(len(set.Table.Target.Levels), len(set.Labels.Names))
	},
	Build: buildClassification,
}

type classification struct {
	task
	classes int // the first dimensions of the logits
}

func buildClassification(s *block.Setup) (block.Block, error) {
	classes := len(block.Input[*data.Column](s, "target").Levels)
	c := &classification{newTask(s, classes), classes}
	c.term = c.joint.Integrate(s.Params.Int("draws"), func(h *nn.Node) *nn.Node {
		if c.readout != nil {
			h = c.readout.Apply(h, nn.Identity)
		}
		op := &softmaxOp{c: c, logits: h, chances: tensor.New(c.joint.Tape.MaxRows, classes)}
		op.y = c.joint.Tape.Add(op, 1, h)
		return op.y
	})
	return c, nil
}

// softmax writes the probabilities of the first columns of logits. None is zero.
func softmax(out, logits tensor.Matrix) {
	for i := range out.Rows {
		row, chances := logits.Row(i)[:out.Cols], out.Row(i)
		top := slices.Max(row)
		for k, logit := range row {
			chances[k] = logit - top
		}
	}
	tensor.Exp(out.Data, out.Data)
	for i := range out.Rows {
		tensor.Scale(out.Row(i), 1/tensor.Sum(out.Row(i)))
	}
}

// softmaxOp gives the log probability of each row's class, or 0 if it has none.
type softmaxOp struct {
	c         *classification
	logits, y *nn.Node
	chances   tensor.Matrix
}

func (op *softmaxOp) Forward() {
	softmax(op.chances.Slice(0, op.y.Value.Rows), op.logits.Value)
	for i, row := range op.c.joint.Tape.Batch.Rows {
		op.y.Value.Data[i] = 1
		if class := op.c.target.Values[row]; !math.IsNaN(class) {
			op.y.Value.Data[i] = op.chances.Row(i)[int(class)]
		}
	}
	tensor.Log(op.y.Value.Data, op.y.Value.Data)
}

func (op *softmaxOp) Backward() {
	for i, row := range op.c.joint.Tape.Batch.Rows {
		if class := op.c.target.Values[row]; !math.IsNaN(class) {
			grad, weight := op.logits.Grad.Row(i)[:op.c.classes], op.y.Grad.Data[i]
			tensor.Add(grad, -weight, op.chances.Row(i))
			grad[int(class)] += weight
		}
	}
}

// PredictClasses implements block.Classifier. It averages probabilities, not logits.
// All rows share the noise of a draw, so that none depends on its place in the input.
func (c *classification) PredictClasses(rows *data.NewRows, draws int) (tensor.Matrix, error) {
	b, err := c.joint.Infer(rows, draws)
	if err != nil {
		return tensor.Matrix{}, err
	}
	count, sd := b.Mean.Rows, b.Noise
	if b.Draws == nil {
		b.Draws = []tensor.Matrix{b.Mean}
		tensor.Add(sd.Data, 1, b.Variance.Data)
	}
	if tensor.Sqrt(sd.Data, sd.Data); tensor.Sum(sd.Data) == 0 {
		draws = len(b.Draws)
	}
	h, noise := tensor.New(count, sd.Cols), make([]float32, sd.Cols)
	chances, mean := tensor.New(count, c.classes), tensor.New(count, c.classes)
	for draw := range draws {
		if tensor.Scale(noise, -1); draw%2 == 0 {
			tensor.Normal(noise, c.key.For("predict").At(draw))
		}
		copy(h.Data, b.Draws[draw%len(b.Draws)].Data)
		for i := range count {
			tensor.AddProduct(h.Row(i), sd.Row(i), noise)
		}
		softmax(chances, c.logits(h, chances))
		tensor.Add(mean.Data, 1/float32(draws), chances.Data)
	}
	return mean, nil
}

// logits returns h itself, or its readout in room.
func (c *classification) logits(h, room tensor.Matrix) tensor.Matrix {
	if c.readout == nil {
		return h
	}
	c.joint.Tape.Pool.Mul(room, h, c.readout.Weights.Value, tensor.Plain)
	for i := range room.Rows {
		tensor.Add(room.Row(i), 1, c.readout.Bias.Value.Data)
	}
	return room
}

func (c *classification) answer(rows *data.NewRows) (answers, error) {
	chances, err := c.PredictClasses(rows, block.ManyDraws)
	a := answers{names: c.target.Levels, rows: make([][]float64, chances.Rows)}
	for i := range a.rows {
		for _, chance := range chances.Row(i) {
			a.rows[i] = append(a.rows[i], float64(chance))
		}
	}
	return a, err
}

func (c *classification) PredictNew(in block.NewInput, _ view.Query) (view.Table, []string, error) {
	return c.predictNew(in, c.answer)
}

func (c *classification) View(string, view.Query) (view.View, error) { return c.sheet(c.answer) }
