// Package learn holds what blocks that learn share, above all the minibatch loop.
package learn

import (
	"math"
	"slices"

	"github.com/bdl-studio/studio/models/block"
	"github.com/bdl-studio/studio/models/nn"
	"github.com/bdl-studio/studio/models/rng"
	"github.com/bdl-studio/studio/models/tensor"
)

const (
	// minSteps is the fewest steps of an epoch: small data gets smaller batches.
	minSteps = 16
	// measuredRows is the size of the subsample behind an estimated term.
	measuredRows = 1024
	// lightStep is the number of weights times rows below which one thread is faster than two.
	lightStep = 6 << 20
)

// Optimiser moves the weights along the gradient that the tape has gathered.
type Optimiser interface {
	Step(step int, rate, decay float32)
}

// Loop trains whatever is on its tape, on shuffled minibatches of a plate's rows.
type Loop struct {
	Tape      *nn.Tape
	Optimiser Optimiser // Adam, unless the block sets another
	Key       rng.Key
	// Rate is the first step's. It falls in a straight line by the share Fall.
	Rate, Fall float64
	// Decay is the precision of the Gaussian prior on weights that are not Free.
	Decay float64
	// Shuffle fills rows with every row, in an order for training. A block whose rows belong together sets its own.
	Shuffle func(rows []int32, key rng.Key)

	order []int32
	// run is the number of consecutive rows that a batch keeps together.
	run int
}

// NewLoop returns a loop over the setup's rows, with an empty tape.
func NewLoop(s *block.Setup, batch int, rate, decay float64) Loop {
	run := 1
	if s.Plate == block.Frames {
		run = 2
	}
	tape := nn.NewTape(s.Pool, run*tensor.Chunks(min(batch, tensor.Chunks(s.Rows.Len(), minSteps)), run))
	return Loop{Tape: tape, Optimiser: nn.NewAdam(tape), Key: s.Key, Rate: rate, Fall: 0.9, Decay: decay, order: tensor.Range(s.Rows.Len()), run: run,
		Shuffle: func(rows []int32, key rng.Key) { shuffleRuns(rows, run, key) }}
}

// shuffleRuns fills rows with every row, in a random order of whole runs.
func shuffleRuns(rows []int32, run int, key rng.Key) {
	runs, stream := rows[:len(rows)/run], key.Stream()
	for i := range runs {
		runs[i] = int32(i)
	}
	rng.Shuffle(&stream, runs)
	for i := len(rows) - 1; i >= 0; i-- {
		rows[i] = runs[i/run]*int32(run) + int32(i%run)
	}
}

// Rows returns the number of rows.
func (l *Loop) Rows() int { return len(l.order) }

// Batches returns the number of steps in an epoch.
func (l *Loop) Batches() int { return tensor.Chunks(len(l.order), l.Tape.MaxRows) }

// Learn takes one step of the optimiser.
func (l *Loop) Learn(clock block.Clock) {
	if clock.Step == 0 {
		l.Shuffle(l.order, l.Key.For("order").At(clock.Epoch))
	}
	if pool := l.Tape.Pool; l.light() {
		l.Tape.Pool = pool.Serial(0)
		defer func() { l.Tape.Pool = pool }()
	}
	steps := l.Batches()
	runs := len(l.order) / l.run
	rows := l.order[clock.Step*runs/steps*l.run : (clock.Step+1)*runs/steps*l.run]
	step := (clock.Epoch-1)*steps + clock.Step
	l.Tape.Gradient(nn.Batch{Rows: rows, Key: l.Key.For("step").At(step), Corrupt: true})
	rate := l.Rate * (1 - l.Fall*float64(step)/float64(steps*clock.Epochs))
	l.Optimiser.Step(step+1, float32(rate), float32(l.Decay/float64(steps)))
}

// light reports whether a step is too short to pay for passing the weights between processors.
func (l *Loop) light() bool {
	weights := 0
	for _, p := range l.Tape.Params {
		weights += len(p.Value.Data)
	}
	return weights*l.Tape.MaxRows < lightStep
}

// Check returns block.ErrDiverged if the last step's gradient at a node was not finite.
func Check(node *nn.Node) error {
	if grad := node.Grad.Data; !(tensor.Dot(grad, grad) <= math.MaxFloat32) {
		return block.ErrDiverged
	}
	return nil
}

// Fill evaluates the sinks' nodes on clean input, for the first count rows. Every
// batch has the same key, so a net that draws its weights is the same for all.
func (l *Loop) Fill(sinks []nn.Sink, count int, key rng.Key) {
	nodes := make([]*nn.Node, len(sinks))
	for i, sink := range sinks {
		nodes[i] = sink.Node
	}
	for rows := range slices.Chunk(tensor.Range(count), l.Tape.MaxRows) {
		l.Tape.Evaluate(nn.Batch{Rows: rows, Key: key}, nodes...)
		for _, sink := range sinks {
			copy(sink.To.Slice(int(rows[0]), count).Data, sink.Node.Value.Data)
		}
	}
}

// Encode evaluates every node that a net sends, for the first count rows. The
// caller may have put new rows in their place.
func (l *Loop) Encode(net *block.Net, count int, key rng.Key) block.Encoded {
	sinks, sent := slices.Clone(net.Sent), map[*nn.Node]tensor.Matrix{}
	for i, sink := range sinks {
		sinks[i].To = tensor.New(count, sink.Node.Value.Cols)
		sent[sink.Node] = sinks[i].To
	}
	l.Fill(sinks, count, key)
	return block.Encoded{Mean: sent[net.Mean], Variance: sent[net.Variance], Sent: sent}
}

// Measure sums each node over the rows or, unless exact, estimates that from some.
// It uses clean input and fixed draws, so that a curve moves only when the weights do.
func (l *Loop) Measure(exact bool, nodes ...*nn.Node) []float64 {
	rows, key := tensor.Range(len(l.order)), l.Key.For("measure")
	if !exact && len(rows) > measuredRows {
		l.Shuffle(rows, key)
		rows = rows[:measuredRows]
	}
	values := make([]float64, len(nodes))
	for batch := range slices.Chunk(rows, l.Tape.MaxRows) {
		l.Tape.Evaluate(nn.Batch{Rows: batch, Key: key.At(int(batch[0])), Exact: exact}, nodes...)
		for i, node := range nodes {
			values[i] += tensor.LongSum(node.Value.Data) * float64(len(l.order)) / float64(len(rows))
		}
	}
	return values
}

// LogPrior returns the log density of the weights that are not Free, but for a constant.
func (l *Loop) LogPrior() float64 {
	squares := 0.0
	for _, p := range l.Tape.Params {
		if !p.Free {
			squares += tensor.LongDot(p.Value.Data, p.Value.Data)
		}
	}
	return -l.Decay * squares / 2
}

// State registers every weight on the tape, whichever block put it there.
func (l *Loop) State(s *block.State) {
	for _, p := range l.Tape.Params {
		block.Keep(s, p.Name, p.Value.Data)
		block.KeepForTraining(s, p.Name+"/first-moment", p.First.Data)
		block.KeepForTraining(s, p.Name+"/second-moment", p.Second.Data)
		block.KeepForTraining(s, p.Name+"/clocks", p.Clocks)
		s.AfterLoad(p.DropGradient)
	}
}
