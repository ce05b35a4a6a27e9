// Package process holds the tasks that are stochastic processes in time: forecasts of
// series, a Wiener process and a point process.
package process

import (
	"math"

	"github.com/bdl-studio/studio/models/block"
	"github.com/bdl-studio/studio/models/data"
	"github.com/bdl-studio/studio/models/internal/timeline"
	"github.com/bdl-studio/studio/models/nn"
	"github.com/bdl-studio/studio/models/rng"
	"github.com/bdl-studio/studio/models/tensor"
)

// trainingDraws is the number of draws of the hinge inside a term's logarithm.
const trainingDraws = 4

var stepsPort = block.Port{Name: "steps", Kind: block.LatentPort, Accepts: []block.Message{block.Moments}, Sends: block.Likelihood,
	Help: "The hinge variables of each step."}

// task is what the processes have in common.
type task struct {
	block.Inert
	joint *block.Joint
	key   rng.Key
	term  *nn.Node
}

func newTask(s *block.Setup) task {
	return task{joint: block.Input[*block.Latent](s, stepsPort.Name).Joint, key: s.Key}
}

func (t *task) Terms(exact bool) []float64 { return t.joint.Measure(exact, t.term) }

// integrate makes the term from a log-likelihood of one row, which also writes its gradient.
func (t *task) integrate(score func(row int32, h, slope []float32) float64) {
	tape := t.joint.Tape
	t.term = t.joint.Integrate(trainingDraws, func(h *nn.Node) *nn.Node {
		op := &rowOp{tape: tape, h: h, score: score, slopes: tensor.New(tape.MaxRows, h.Value.Cols)}
		op.scoreRows = op.forward
		op.y = tape.Add(op, 1, h)
		return op.y
	})
}

type rowOp struct {
	tape      *nn.Tape
	h, y      *nn.Node
	score     func(row int32, h, slope []float32) float64
	slopes    tensor.Matrix
	scoreRows func(lo, hi, worker int)
}

func (op *rowOp) Forward() { op.tape.Pool.For(op.y.Value.Rows, 2*nn.RowGrain, op.scoreRows) }

func (op *rowOp) forward(lo, hi, _ int) {
	for i := lo; i < hi; i++ {
		op.y.Value.Data[i] = float32(op.score(op.tape.Batch.Rows[i], op.h.Value.Row(i), op.slopes.Row(i)))
	}
}

func (op *rowOp) Backward() {
	for i, share := range op.y.Grad.Data {
		tensor.Add(op.h.Grad.Row(i), share, op.slopes.Row(i))
	}
}

// newWalk returns paths with empty memories.
func newWalk(past *timeline.Past, paths int) *nn.Walk {
	return &nn.Walk{Inputs: tensor.New(paths, past.Inputs.Cols), States: tensor.New(paths, past.State)}
}

// step moves a walk on, and returns the hinge's prior for each path.
func (t *task) step(walk *nn.Walk, key rng.Key) block.Belief {
	walk.Key = key
	belief, err := t.joint.Infer(&data.NewRows{Made: walk}, 1)
	if err != nil {
		panic(err) // only blocks that can walk have a port for the past
	}
	return belief
}

// softplus returns log(1 + eˣ) and its slope.
func softplus(x float64) (y, slope float64) {
	if x > 30 {
		return x, 1
	}
	e := math.Exp(x)
	return math.Log(1 + e), e / (1 + e)
}
