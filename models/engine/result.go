package engine

import (
	"math"
	"slices"

	"github.com/bdl-studio/studio/models/block"
	"github.com/bdl-studio/studio/models/eval"
	"github.com/bdl-studio/studio/models/view"
)

// Result sums up a run.
type Result struct {
	Hinge     *HingeResult    `json:"hinge"` // the first hinge, or nil if there is none
	Objective ObjectiveResult `json:"objective"`
	// Metrics are measured on the test rows, once, when the run finishes.
	Metrics    eval.Metrics `json:"metrics"`
	Validation eval.Metrics `json:"validation,omitempty"`
	Baseline   *Baseline    `json:"baseline,omitempty"`

	Epochs int `json:"epochs"`
	// KeptEpoch is the epoch that the model is from. It is below Epochs when
	// early stopping went back to a better one.
	KeptEpoch int     `json:"keptEpoch"`
	Steps     int     `json:"steps"`
	Seconds   float64 `json:"seconds"` // of training alone

	// Failures are what went wrong in a run that finished or diverged.
	Failures []block.Failure `json:"failures,omitempty"`
}

// HingeResult gives a hinge's type and σ², averaged where it varies.
type HingeResult struct {
	Type     string      `json:"type"`
	Variance view.Number `json:"variance"`
}

// ObjectiveResult gives the objective and its terms. Higher is better.
type ObjectiveResult struct {
	Kind  block.Objective        `json:"kind"`
	Value view.Number            `json:"value"`
	Terms map[string]view.Number `json:"terms"`
}

// Baseline gives the test metrics of a model that learns nothing.
type Baseline struct {
	Name    string       `json:"name"`
	Metrics eval.Metrics `json:"metrics"`
}

// History returns the record of every epoch so far.
func (t *Trainer) History() []Point {
	t.mu.Lock()
	defer t.mu.Unlock()
	return slices.Clone(t.progress.History)
}

// Result returns what Finish found or, before that, the state of the last
// epoch with no test metrics.
func (t *Trainer) Result() Result {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.progress.Result != nil {
		return *t.progress.Result
	}
	kept := Point{Total: view.Number(math.NaN())}
	if history := t.progress.History; len(history) > 0 {
		kept = history[len(history)-1]
	}
	r := t.result(kept)
	if t.failed != nil {
		r.Failures = []block.Failure{t.failed.failure()}
	}
	return r
}

func (t *Trainer) result(kept Point) Result {
	r := Result{KeptEpoch: kept.Epoch, Metrics: eval.Metrics{}}
	if history := t.progress.History; len(history) > 0 {
		last := history[len(history)-1]
		r.Epochs, r.Steps, r.Seconds = last.Epoch, last.Step, last.Seconds
	}
	r.Objective = ObjectiveResult{t.Plan.Objective, kept.Total, map[string]view.Number{}}
	for i, value := range kept.Terms {
		r.Objective.Terms[t.Plan.Terms[i].Name] = value
	}
	if len(kept.Variances) > 0 {
		r.Hinge = &HingeResult{t.hingeKind(), kept.Variances[0]}
	}
	return r
}

func (t *Trainer) hingeKind() string { return t.blocks[t.Plan.hinges[0]].(block.Variance).Kind() }

// Finish ends a run that is Done. It goes back to the best epoch if the run
// stops early, computes the objective on all the data, and scores the test rows.
func (t *Trainer) Finish() (Result, error) {
	err := t.started(func() error {
		if t.progress.Result != nil {
			return nil
		}
		kept := t.progress.History[len(t.progress.History)-1]
		if t.stopsEarly() {
			kept = t.progress.History[t.progress.Best]
			t.best.restore(&t.state)
		}
		kept.Total, kept.Terms = t.objective(true)
		r := t.result(kept)
		r.Validation = t.judge.Measure(eval.Validation)
		if t.Split.Test.Len() > 0 {
			r.Metrics = t.judge.Measure(eval.Test)
			r.Baseline = &Baseline{t.judge.BaselineName(), t.judge.Baseline(eval.Test)}
		}
		r.Failures = t.diagnose(r.Validation)
		t.progress.Result, t.good, t.best = &r, nil, nil
		return nil
	})
	return t.Result(), err
}
