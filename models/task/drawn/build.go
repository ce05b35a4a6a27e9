package drawn

import (
	"slices"
	"sync"

	"github.com/bdl-studio/studio/models/block"
	"github.com/bdl-studio/studio/models/data"
	"github.com/bdl-studio/studio/models/drawing"
	"github.com/bdl-studio/studio/models/nn"
	"github.com/bdl-studio/studio/models/rng"
	"github.com/bdl-studio/studio/models/tensor"
)

const (
	// An epoch goes round small data until it has had minSteps, and a batch until it has minRows.
	minSteps, minRows = 100, 64
	// measuredRows is how many rows stand behind an estimate. Smaller data is drawn for again.
	measuredRows = 4096
)

// task is a drawing as a block.
type task struct {
	*machine
	order  []int32 // the rows, repeated if they are few
	bridge *bridge // nil with no hinge
	// settled is the hinge's belief about its own rows after the last epoch.
	settled codes
	// lowest and highest are the range of the ratings.
	lowest, highest float32
	bilinear        *bilinear // nil if the ratings' mean is not so
	// scoring is held by a Ranker's methods, which are called from many threads.
	scoring sync.Mutex
}

func build(s *block.Setup, model *drawing.Model) (block.Block, error) {
	set := *s.Data
	likes := model.Ratings && slices.Min(set.Ratings.Value) == slices.Max(set.Ratings.Value)
	if likes {
		set.Ratings = withUnrated(&s.Data.Ratings, s.Key.For("unrated"))
	}
	b, err := bind(model, s.ID, &set)
	if err != nil {
		return nil, err
	} else if err := b.audit(); err != nil {
		return nil, err
	}
	chosen := settings{key: s.Key, rate: s.Params.Float(block.RateParam), batch: s.Params.Int("batch"), draws: s.Params.Int("draws"),
		hidden: s.Params.Sizes("hidden"), points: s.MAP, likes: likes}
	if model.Hinge == nil {
		return newTask(b, chosen), nil
	}
	latent := block.Input[*block.Latent](s, hingePort)
	chosen.noisy = latent.Joint.Variance != nil
	t := newTask(b, chosen)
	t.bridge = newBridge(t.machine, latent.Joint, latent.Mean.Rows, s.Epochs)
	t.settled = codes{mean: tensor.New(latent.Mean.Rows, latent.Mean.Cols), variance: tensor.New(latent.Mean.Rows, latent.Mean.Cols)}
	return t, nil
}

func newTask(b *binding, s settings) *task {
	t := &task{machine: newMachine(b, s), order: make([]int32, b.own.rows*max(min(minRows, s.batch)/max(b.own.rows, 1), 1))}
	if b.set.Has(data.Ratings) {
		t.lowest, t.highest = slices.Min(b.set.Ratings.Value), slices.Max(b.set.Ratings.Value)
	}
	t.bilinear = t.predicting.asBilinear()
	return t
}

func (t *task) Start() {
	t.settle()
	t.with(t.own, t.settled, way{}, t.start)
}

func (t *task) settle() {
	if t.bridge != nil {
		belief, _ := t.bridge.joint.Infer(nil, block.FewDraws) // its own rows cannot be refused
		now := t.believe(belief)
		copy(t.settled.mean.Data, now.mean.Data)
		copy(t.settled.variance.Data, now.variance.Data)
	}
}

func (t *task) batches() int { return tensor.Chunks(len(t.order), t.batch) }

func (t *task) Steps() int {
	if t.bridge != nil { // perception's steps have trained it
		return 1
	}
	return t.batches() * tensor.Chunks(minSteps, t.batches())
}

func (t *task) Step(clock block.Clock) error {
	if t.bridge != nil {
		t.settle()
		return nil
	}
	step := (clock.Epoch-1)*t.Steps() + clock.Step
	t.learn(step, t.Steps()*clock.Epochs, t.differentiate(step))
	return nil
}

// differentiate gathers the gradient of a step's batch, and returns its number of rows.
func (t *task) differentiate(step int) int {
	batches := t.batches()
	if step%batches == 0 {
		for i := range t.order {
			t.order[i] = int32(i % t.own.rows)
		}
		stream := t.key.For("order").At(step).Stream()
		rng.Shuffle(&stream, t.order)
	}
	rows := t.order[step%batches*len(t.order)/batches : (step%batches+1)*len(t.order)/batches]
	t.tape.Gradient(nn.Batch{Rows: rows, Key: t.key.For("step").At(step)})
	return len(rows)
}

func (t *task) Terms(exact bool) []float64 {
	if t.bridge != nil {
		return append(t.bridge.joint.Measure(exact, t.bridge.nodes...), t.weights.LogPrior())
	}
	rows, key := slices.Repeat(tensor.Range(t.own.rows), max(measuredRows/t.own.rows, 1)), t.key.For("measure")
	if !exact && len(rows) > measuredRows {
		stream := key.Stream()
		rng.Shuffle(&stream, rows)
		rows = rows[:measuredRows]
	}
	sums, scale := make([]float64, len(t.terms)), float64(t.own.rows)/float64(len(rows))
	t.measure(rows, key, func(term int, _ int32, value float32) { sums[term] += scale * float64(value) })
	return append(sums, t.weights.LogPrior())
}

func (t *task) State(s *block.State) {
	if t.state(s); t.bridge != nil {
		block.KeepValue(s, "step", &t.bridge.step)
		block.Keep(s, "code/mean", t.settled.mean.Data)
		block.Keep(s, "code/variance", t.settled.variance.Data)
	}
}
