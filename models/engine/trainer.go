package engine

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"runtime/debug"
	"sync"
	"time"

	"github.com/bdl-studio/studio/models/block"
	"github.com/bdl-studio/studio/models/data"
	"github.com/bdl-studio/studio/models/eval"
	"github.com/bdl-studio/studio/models/internal/network"
	"github.com/bdl-studio/studio/models/refusal"
	"github.com/bdl-studio/studio/models/rng"
	"github.com/bdl-studio/studio/models/tensor"
	"github.com/bdl-studio/studio/models/view"
)

// Options are the settings of a run that are not part of its model.
type Options struct {
	Seed    int64
	Threads int // 0 uses every processor; results do not depend on it
}

// Trainer is a built model. One goroutine drives it with Epoch, Finish, Save
// and Load; any goroutine may read its views and predictions meanwhile.
type Trainer struct {
	Plan  *Plan
	Split *eval.Split
	// Names, if it is set before the first view, gives what the user has called topics.
	Names func() (view.Names, error)

	mu     sync.Mutex // held during a step or a view, so that views see whole steps
	pool   *tensor.Pool
	blocks map[*part]block.Block
	judge  eval.Judge
	state  block.State
	// outputs holds what each block sends from each port.
	outputs map[*part]map[string]any
	plates  map[block.Plate]*data.Plate
	batches batches
	options Options
	past    replay
	drawing *network.Drawing // of a graph of links, once it has been viewed
	// failed is set if the last epoch that was tried diverged.
	failed *Diverged

	progress progress
	// good is the state after the last whole epoch, and best the state after the
	// epoch with the best validation score.
	good, best snapshot
}

// progress is the part of a checkpoint that is not arrays.
type progress struct {
	History []Point `json:"history"`
	Best    int     `json:"best"`
	Result  *Result `json:"result,omitempty"` // set by Finish
	// Spreads is how much each block's code varied at the start.
	Spreads map[string]view.Number `json:"spreads,omitempty"`
}

// Point is the record of one epoch. Epoch 0 is the starting point.
type Point struct {
	Epoch   int           `json:"epoch"`
	Step    int           `json:"step"`
	Seconds float64       `json:"seconds"` // of training so far, without evaluation
	Total   view.Number   `json:"total"`
	Terms   []view.Number `json:"terms"` // in the order of the plan's terms
	// HeldOut is the lead metric on validation data; it is not finite if there is none.
	HeldOut   view.Number   `json:"heldOut"`
	Variances []view.Number `json:"variances"` // σ² of each hinge
}

// Diverged is the error of a run whose numbers blew up. The trainer is back at
// its last good epoch.
type Diverged struct {
	Step   int
	Remedy string
	Fix    []block.Change // the remedy as settings; may be empty
}

func (d *Diverged) Error() string { return fmt.Sprintf("diverged at step %d; %s", d.Step, d.Remedy) }

// Panic is the error of a block that panicked: a bug, not bad input.
type Panic struct {
	Value any
	Stack []byte
}

func (p *Panic) Error() string { return fmt.Sprintf("a block failed: %v", p.Value) }

// errNoRoom is what users are told of tensor.NoRoom.
var errNoRoom = refusal.New("", "there is not enough memory for this", "close other runs, give fewer rows, or use a smaller model")

// rescue, when deferred, turns a panic into an error.
func rescue(err *error) {
	switch value := recover().(type) {
	case nil:
	case tensor.NoRoom:
		*err = errNoRoom
	default:
		*err = &Panic{value, debug.Stack()}
	}
}

func (t *Trainer) locked(work func() error) (err error) {
	t.mu.Lock()
	defer t.mu.Unlock()
	defer rescue(&err)
	return work()
}

// New builds a plan on split data, or refuses one that memory cannot hold. Call Close when done with the trainer.
func New(plan *Plan, split *eval.Split, options Options) (*Trainer, error) {
	t := &Trainer{Plan: plan, Split: split, options: options, pool: tensor.NewPool(options.Threads), blocks: map[*part]block.Block{}}
	if err := t.checkRoom(t.build(rng.Seed(options.Seed))); err != nil {
		t.Close()
		return nil, err
	}
	return t, nil
}

func (t *Trainer) build(root rng.Key) (err error) {
	defer rescue(&err)
	set := t.Plan.setApart(t.Split.Train)
	outputs := map[*part]map[string]any{}
	t.plates = map[block.Plate]*data.Plate{block.Items: &t.Split.Train.Items, block.Users: &t.Split.Train.Users}
	batches := batches{}
	t.outputs, t.batches = outputs, batches
	for _, p := range t.Plan.order {
		width, err := p.widthOn(set)
		if err != nil {
			return err
		}
		setup := &block.Setup{
			ID: p.id, Params: p.params, Key: root.For(p.id), Pool: t.pool, Data: set,
			Epochs: t.Plan.Graph.Training.Int("epochs"), MAP: t.Plan.points(),
			Plate: p.plate, Rows: t.plates[cmp.Or(p.plate, block.Items)], Plates: t.plates, Width: width, Joined: p.joined(), Drawn: p.drawn(),
			Inputs: map[string][]any{}, Outputs: map[string]any{},
		}
		batches.prepare(p, setup)
		for _, l := range p.in {
			setup.Inputs[l.toPort.Name] = append(setup.Inputs[l.toPort.Name], outputs[l.from][l.fromPort.Name])
		}
		built, err := p.spec.Build(setup)
		if err != nil {
			return err
		}
		t.blocks[p], outputs[p] = built, setup.Outputs
		batches.enrol(p, built)
	}
	for _, p := range t.Plan.order {
		t.state.Prefix = p.id + "/"
		t.blocks[p].State(&t.state)
	}
	t.judge = eval.NewJudge(t.Plan.Judged, t.blocks[t.Plan.task], t.Split, t.pool)
	t.state.Prefix = trainingID + "/"
	t.judge.State(&t.state)
	return nil
}

// Close stops the trainer's threads. Views still work afterwards, on one thread.
func (t *Trainer) Close() {
	t.past.close()
	t.mu.Lock()
	defer t.mu.Unlock()
	t.pool.Close()
}

// Train runs the remaining epochs and finishes. It calls each, unless that is
// nil, after every epoch.
func (t *Trainer) Train(ctx context.Context, each func(Point)) (Result, error) {
	booking := t.Book(ctx)
	defer booking.Release()
	for !t.Done() {
		seen, _, _ := t.Reached()
		if err := booking.Advance(ctx, false); err != nil {
			return t.Result(), err
		}
		for _, point := range t.Since(seen) {
			if each != nil {
				each(point)
			}
		}
	}
	return t.Finish()
}

// Metric returns the metric that the run is watched and stopped by.
func (t *Trainer) Metric() eval.Metric { return t.judge.Lead() }

// Done reports whether the epochs or the patience have run out.
func (t *Trainer) Done() bool {
	last := len(t.progress.History) - 1
	return last >= t.Plan.Graph.Training.Int("epochs") ||
		t.stopsEarly() && last-t.progress.Best >= t.Plan.Graph.Training.Int("patience")
}

func (t *Trainer) stopsEarly() bool {
	return t.Plan.Graph.Training.Int("patience") > 0 && t.Split.Validation.Len() > 0
}

// Epoch runs the next epoch; the first call sets the starting point. If it
// fails, or ctx ends, the trainer is back at the last whole epoch. The error is
// then a *Diverged, a *Panic or the context's.
func (t *Trainer) Epoch(ctx context.Context) (Point, error) {
	point := Point{Epoch: len(t.progress.History)}
	if point.Epoch > 0 {
		last := t.progress.History[point.Epoch-1]
		point.Step, point.Seconds = last.Step, last.Seconds
		if t.good == nil {
			t.good.take(t.pool, &t.state, true)
		}
	}
	began := time.Now()
	err := t.runStages(ctx, &point)
	point.Seconds += time.Since(began).Seconds()
	if err == nil {
		err = t.locked(func() error { return t.record(&point) })
	}
	if err == nil {
		return point, nil
	}
	if errors.Is(err, block.ErrDiverged) {
		err = t.locked(func() error { t.failed = t.diverged(point.Step); return t.failed })
	}
	if t.good != nil {
		err = errors.Join(err, t.locked(func() error { t.good.restore(&t.state); return nil }))
	}
	return point, err
}

func (t *Trainer) runStages(ctx context.Context, point *Point) error {
	clock := block.Clock{Epoch: point.Epoch, Epochs: t.Plan.Graph.Training.Int("epochs")}
	for _, p := range t.Plan.order {
		stage := t.blocks[p]
		if clock.Epoch == 0 {
			if err := t.locked(func() error { stage.Start(); return nil }); err != nil {
				return err
			}
			continue
		}
		for clock.Step = 0; clock.Step < stage.Steps(); clock.Step++ {
			if err := ctx.Err(); err != nil {
				return err
			}
			point.Step++
			if err := t.locked(func() error { return stage.Step(clock) }); err != nil {
				return err
			}
		}
	}
	return nil
}

// explosion is how many times its starting size the objective may reach before
// the run counts as diverged, although its numbers are still finite.
const explosion = 1000

// record measures the epoch that just ran and, if it is sound, keeps it.
func (t *Trainer) record(point *Point) error {
	point.Total, point.Terms = t.objective(false)
	if !point.Total.Finite() {
		return block.ErrDiverged
	}
	if history := t.progress.History; len(history) > 0 {
		size := 0.0
		for _, term := range history[0].Terms {
			size += math.Abs(float64(term))
		}
		if math.Abs(float64(point.Total)) > explosion*size {
			return block.ErrDiverged
		}
	}
	for _, p := range t.Plan.hinges {
		point.Variances = append(point.Variances, view.Number(t.blocks[p].(block.Variance).Variance()))
	}
	if point.Epoch == 0 {
		t.progress.Spreads = t.spreads()
	}
	point.HeldOut = view.Number(t.judge.Observe())
	t.progress.History = append(t.progress.History, *point)

	t.good.take(t.pool, &t.state, true)
	best, score := float64(t.progress.History[t.progress.Best].HeldOut), float64(point.HeldOut)
	if t.stopsEarly() && (math.IsNaN(best) || !math.IsNaN(score) && !t.Metric().Beats(best, score)) {
		t.progress.Best = point.Epoch
		t.best.take(t.pool, &t.state, false)
	}
	return nil
}

func (t *Trainer) objective(exact bool) (total view.Number, terms []view.Number) {
	values := map[*part][]float64{}
	for _, term := range t.Plan.Terms {
		if values[term.owner] == nil {
			values[term.owner] = t.blocks[term.owner].Terms(exact)
		}
		value := view.Number(values[term.owner][term.index])
		total, terms = total+value, append(terms, value)
	}
	return total, terms
}
