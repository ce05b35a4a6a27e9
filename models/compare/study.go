package compare

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"math"
	"runtime"
	"runtime/debug"
	"sync"

	"github.com/bdl-studio/studio/models/engine"
	"github.com/bdl-studio/studio/models/eval"
	"github.com/bdl-studio/studio/models/refusal"
	"github.com/bdl-studio/studio/models/tensor"
)

// Store keeps what a study must not lose. Its methods may be called at once for
// different trials.
type Store interface {
	// Keep stores a trial that has ended.
	Keep(Trial) error
	// Start returns the model of an arm's first seed: new, or as it was left.
	Start(arm string, plan *engine.Plan, options engine.Options) (Model, error)
	// Reopen returns the model that Start gave to an earlier process.
	Reopen(arm string) (*engine.Trainer, error)
}

// Model is a trainer and the way to drive it.
type Model struct {
	Trainer *engine.Trainer
	// Train finishes the trainer, calling each after an epoch. It fails as
	// Trainer.Train does.
	Train func(ctx context.Context, each func(engine.Point)) error
}

// Study is a design, its data and its trials so far. Its methods are safe for
// concurrent use, but only one call to Run may be under way.
type Study struct {
	Design Design
	Split  *eval.Split
	// Frugal, set before any other use, lets trained models leave memory if the store can reopen them.
	Frugal bool

	tuning *eval.Split
	store  Store
	plans  map[string]*engine.Plan // of the arms, before tuning

	mu      sync.Mutex
	trials  map[string]Trial
	firsts  map[string]*first // by arm
	changed chan struct{}
}

// Restore returns a study that has the given trials behind it. The store may be nil.
func Restore(design Design, split *eval.Split, store Store, trials []Trial) (*Study, error) {
	if len(design.Arms) == 0 || len(design.Seeds) == 0 {
		return nil, refusal.New(design.Model, "the study has no arms or no seeds", "start a new one")
	}
	s := &Study{
		Design: design, Split: split, tuning: split.ForTuning(design.Seeds[0]), store: store, plans: map[string]*engine.Plan{},
		trials: map[string]Trial{}, firsts: map[string]*first{}, changed: make(chan struct{}),
	}
	for _, arm := range design.Arms {
		plan, err := check(arm.Graph)
		if err != nil {
			return nil, err
		}
		s.plans[arm.Key] = plan
	}
	return s, s.Add(trials)
}

// Add takes in trials that ended elsewhere.
func (s *Study) Add(trials []Trial) error {
	for _, t := range trials {
		if !s.fits(t) {
			return refusal.New(t.Name(), "this trial does not fit the study", "delete its file, and resume")
		}
		s.put(t)
	}
	return nil
}

func (s *Study) fits(t Trial) bool {
	switch {
	case record{Design: &s.Design}.arm(t.Arm) == nil || t.Number < 1:
		return false
	case t.Status != Finished:
		return t.Status == Diverged || t.Status == Failed
	}
	// A metric that is no sum over rows has no scores.
	return t.Result.KeptEpoch < len(t.History) &&
		(t.Tuning || t.Result.Baseline != nil && t.Detail != nil && (len(t.Detail.Scores) == 0 || len(t.Detail.Scores) == len(s.Split.TestRows())))
}

// Changed returns a channel that closes at the next change: an epoch, or the start
// or end of a trial. Take it before reading, so that no change is missed.
func (s *Study) Changed() <-chan struct{} {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.changed
}

// Announce closes the channel of Changed, for a change that a store made.
func (s *Study) Announce() { s.change(func() {}) }

func (s *Study) change(edit func()) {
	s.mu.Lock()
	defer s.mu.Unlock()
	edit()
	close(s.changed)
	s.changed = make(chan struct{})
}

func (s *Study) put(t Trial) { s.change(func() { s.trials[t.Name()] = t }) }

func (s *Study) record() record {
	s.mu.Lock()
	defer s.mu.Unlock()
	return record{&s.Design, maps.Clone(s.trials)}
}

// Progress says how far the study has come.
func (s *Study) Progress() Progress { return s.record().progress() }

// Run runs the remaining trials on the given number of threads, or on one a
// processor for 0. Results depend neither on that nor on stopping. It calls ended,
// unless that is nil, with a description of each trial as it ends. A trial that
// diverges or fails is a result; the error is the context's or the store's.
func (s *Study) Run(ctx context.Context, threads int, ended func(name string, t Trial)) error {
	threads = cmp.Or(threads, runtime.GOMAXPROCS(0))
	fitting := s.fitInMemory()
	most, scheduler := min(threads, fitting), engine.SchedulerOf(ctx)
	each := threads / most
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	results := make(chan Trial)
	for running := 0; ; running-- {
		r := s.record()
		jobs := r.jobs()
		if scheduler != nil {
			most, each = min(scheduler.Width(), fitting), 1
		}
		jobs = jobs[:min(len(jobs), max(most-running, 0))]
		if ctx.Err() != nil {
			jobs = nil
		}
		for _, job := range jobs {
			job.Status = Training
			s.put(job)
			go func(threads int) {
				t, err := s.attempt(ctx, job, threads)
				if err != nil {
					cancel(err)
					s.change(func() { delete(s.trials, job.Name()) })
					t.Status = Training
				}
				results <- t
			}(each)
		}
		if running += len(jobs); running == 0 {
			if len(r.jobs()) == 0 {
				return nil
			}
			return context.Cause(ctx)
		}
		if t := <-results; t.Status != Training {
			if s.put(t); ended != nil {
				ended(r.describe(t), t)
			}
		}
	}
}

const (
	// defaultMemory is what trials may take together unless GOMEMLIMIT says otherwise.
	defaultMemory = 4 << 30
	// withGarbage is how many times its live memory a trial takes before the collector runs.
	withGarbage = 2
)

// fitInMemory estimates how many trials can run at once.
func (s *Study) fitInMemory() int {
	allowed, largest := debug.SetMemoryLimit(-1), int64(1)
	if allowed == math.MaxInt64 {
		allowed = defaultMemory
	}
	allowed = min(allowed, tensor.MemoryLimit())
	for _, plan := range s.plans {
		if trainer, err := engine.New(plan, s.Split, engine.Options{Threads: 1}); err == nil {
			largest = max(largest, withGarbage*trainer.Memory())
			trainer.Close()
		}
	}
	return int(min(max(allowed/largest, 1), MaxTrials))
}

// attempt runs a trial to its end and stores it.
func (s *Study) attempt(ctx context.Context, t Trial, threads int) (Trial, error) {
	err := s.train(ctx, &t, threads)
	_, diverged := errors.AsType[*engine.Diverged](err)
	_, panicked := errors.AsType[*engine.Panic](err)
	_, unfit := errors.AsType[unfitError](err)
	switch {
	case err == nil:
		t.Status = Finished
	case diverged:
		t.Status, t.Message = Diverged, err.Error()
	case panicked || unfit:
		t.Status, t.Message = Failed, err.Error()
	default:
		return t, err
	}
	if s.store != nil {
		return t, s.store.Keep(t)
	}
	return t, nil
}

// unfitError is the error of settings that cannot run on the study's data. Unlike
// a store's refusal, it is the trial's result.
type unfitError struct{ error }

func (s *Study) train(ctx context.Context, t *Trial, threads int) error {
	model, err := s.build(*t, threads)
	if err != nil {
		return err
	}
	trainer := model.Trainer
	defer trainer.Close()
	err = model.Train(ctx, func(point engine.Point) {
		if point.Epoch == len(t.History) {
			t.History = append(t.History, point)
		} else if point.Epoch > len(t.History) { // a stored model has gone on from a checkpoint
			t.History = trainer.History()
		}
		s.put(*t)
	})
	t.History, t.Result = trainer.History(), trainer.Result()
	if err != nil || t.Tuning {
		return err
	}
	detail, err := trainer.TestDetail()
	if t.Detail = &detail; len(detail.Scores) != len(s.Split.TestRows()) { // they are of episodes, say, and not of rows
		detail.Scores = nil
	}
	return err
}

func (s *Study) build(t Trial, threads int) (Model, error) {
	split, graph := s.Split, record{Design: &s.Design}.arm(t.Arm).Graph.Clone()
	if t.Tuning {
		split = s.tuning
	}
	if s.Split.Validation.Len() == 0 { // the final runs cannot stop early, so tuning must not
		graph.Training["patience"] = 0
	}
	options := engine.Options{Seed: t.Seed, Threads: threads}
	plan, err := t.Settings.plan(graph)
	if err != nil {
		return Model{}, unfitError{err}
	}
	trainer, err := engine.New(plan, split, options)
	if err != nil {
		return Model{}, unfitError{err}
	}
	if own := trainer.Metric().Name; own != s.Design.Metric.Name {
		trainer.Close()
		return Model{}, unfitError{errors.New("these settings are measured by " + own + ", not by " + s.Design.Metric.Name)}
	}
	model := Model{trainer, func(ctx context.Context, each func(engine.Point)) error {
		_, err := trainer.Train(ctx, each)
		return err
	}}
	if t.Tuning || t.Number > 1 || s.plans[t.Arm] == nil {
		return model, nil
	}
	if s.store != nil {
		trainer.Close()
		if model, err = s.store.Start(t.Arm, plan, options); err != nil {
			return model, err
		}
	}
	s.change(func() { s.firsts[t.Arm] = s.newFirst(model.Trainer) })
	return model, nil
}
