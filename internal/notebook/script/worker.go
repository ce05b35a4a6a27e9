package script

import (
	"context"
	"errors"
	"fmt"
	"sync"
	"time"

	"github.com/bdl-studio/studio/models/view"
)

// MaxMemory is what the process of one notebook may hold, in bytes.
const MaxMemory = 512 << 20

const (
	maxTrainings = 200 // that one cell asks for
	// A cell that is cancelled has this long to end before its process is killed.
	grace = 500 * time.Millisecond
	// A cell computes for this long before it must queue, so that sliders never wait for training.
	unqueued = 500 * time.Millisecond
)

var (
	// ErrLost says that a cell's inputs are gone, as when another cell ended the process.
	ErrLost = errors.New("the cell's inputs must be computed again")
	// ErrTime says that a cell reached its time limit.
	ErrTime = errors.New("the cell ran out of time")
)

// Worker runs the cells of one notebook in a child process, which it starts
// when needed. Cells take turns, and give up their turn while they train.
type Worker struct {
	memory int64
	turn   chan struct{}

	mu         sync.Mutex
	process    *process
	executions int
	closed     bool
}

// NewWorker returns a worker whose process may take so many bytes.
func NewWorker(memory int64) *Worker { return &Worker{memory: memory, turn: make(chan struct{}, 1)} }

// Values stands for what one execution of a cell defined, which stays in the child process.
type Values struct {
	ID     int // differs between executions
	Shapes map[string]Shape

	process *process
}

// Lost reports whether the values went with their process.
func (v *Values) Lost() bool { return v.process.ended() }

// Release frees the values, which may be nil.
func (v *Values) Release() {
	if v != nil {
		v.process.forget(v.ID)
	}
}

// Turn is a cell's place in a queue for processors.
type Turn interface {
	// Due reports whether Keep would have to queue.
	Due() bool
	// Keep returns when the cell may go on computing, or ctx has ended.
	Keep(ctx context.Context) error
	End()
}

// Job is a cell to run.
type Job struct {
	Source  string
	Defines []string
	Inputs  map[string]*Values // by the name to take from each
	Limit   time.Duration      // of its own time
	Turn    Turn               // may be nil; waiting for it is not the cell's time
	Queues  func(waiting bool) // is told when a wait for the turn begins and ends
	// Serve answers the cell's requests. An error ends the cell.
	Serve func(context.Context, Request) (Reply, error)
}

// Result is what a cell left, even if it failed.
type Result struct {
	Values  *Values // nil if it failed
	Outputs []Output
	Took    time.Duration // without training
	Fatal   bool          // the process ended during its turn
}

// Run runs a cell. The error is an *Error, ErrLost, ErrTime, the context's, or a
// failure to start the process.
func (w *Worker) Run(ctx context.Context, job Job) (result Result, err error) {
	w.turn <- struct{}{}
	defer func() { <-w.turn }()
	endTurn := func() {}
	defer func() { endTurn() }()
	p, id, err := w.begin()
	if err != nil {
		return result, err
	}
	next := order{Execution: id, Start: &start{Source: job.Source, Defines: job.Defines, Inputs: map[string]int{}}}
	for name, values := range job.Inputs {
		if values.process != p {
			return result, ErrLost
		}
		next.Start.Inputs[name] = values.ID
	}
	next.Start.Forget = p.takeForgotten()

	for trainings := 0; ; {
		began := time.Now()
		got, err := p.exchange(ctx, next, job.Limit-result.Took)
		result.Took += time.Since(began)
		if err != nil {
			p.forget(id)
			result.Fatal = p.ended()
			return result, w.explain(err)
		}
		if got.Request == nil {
			return finish(result, got, &Values{ID: id, Shapes: got.Shapes, process: p})
		}
		var reply Reply
		if got.Request.Verb == Yield {
			if job.Turn != nil && result.Took > unqueued && job.Turn.Due() {
				job.Queues(true)
				endTurn, err = job.Turn.End, job.Turn.Keep(ctx)
				job.Queues(false)
			}
		} else if !got.Request.Verb.Trains() {
			began = time.Now()
			reply, err = job.Serve(ctx, *got.Request)
			result.Took += time.Since(began)
		} else if trainings++; trainings > maxTrainings {
			err = fmt.Errorf("a cell may train %d times at most; use studio sweep for more", maxTrainings)
		} else {
			endTurn()
			<-w.turn
			reply, err = job.Serve(ctx, *got.Request)
			w.turn <- struct{}{}
		}
		if p.ended() {
			return result, ErrLost
		}
		if next = (order{Execution: id, Reply: &reply}); err != nil {
			next = order{Execution: id, Refusal: err.Error()}
		}
	}
}

func finish(result Result, last report, values *Values) (Result, error) {
	if last.Lost {
		return result, ErrLost
	}
	for _, sent := range last.Outputs {
		if sent.ViewJSON != nil {
			var err error
			if sent.Output.View, err = view.Decode(sent.ViewKind, sent.ViewJSON); err != nil {
				values.Release()
				return result, err
			}
		}
		result.Outputs = append(result.Outputs, sent.Output)
	}
	if last.Fault != nil {
		return result, last.Fault
	}
	result.Values = values
	return result, nil
}

func (w *Worker) explain(err error) error {
	if errors.Is(err, errMemory) {
		return &Error{Message: fmt.Sprintf("The cell was stopped because the notebook's values took over %d MiB. Work on less at a time.", w.memory>>20)}
	}
	return err
}

// begin returns a live process, and a number for the execution.
func (w *Worker) begin() (_ *process, id int, err error) {
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.closed {
		return nil, 0, context.Canceled
	}
	if w.process == nil || w.process.ended() {
		if w.process, err = startProcess(w.memory); err != nil {
			return nil, 0, fmt.Errorf("the process that runs code cannot start: %w", err)
		}
	}
	w.executions++
	return w.process, w.executions, nil
}

// Close ends the process for good.
func (w *Worker) Close() {
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.closed = true; w.process != nil {
		w.process.kill()
	}
}
