package notebook

import (
	"context"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strings"

	"github.com/bdl-studio/studio/internal/notebook/script"
)

// Why a cell is stale.
const (
	editedMessage   = "The cell has been edited. Run it to see the result."
	trainingMessage = "This cell trains a model. Run it to see the result."
	costlyMessage   = "This cell takes a while. Run it to see the result."
	stoppedMessage  = "The cell was stopped."
)

const queuedMessage = "The cell waits for a free processor."

// settle works out where each cell stands, and starts the first that can run
// unless another is computing. The caller holds the mutex.
func (s *Session) settle() {
	if s.closed {
		return
	}
	free := !slices.ContainsFunc(s.nodes, func(n *node) bool { return n.job != nil && !n.job.training })
	for _, n := range s.ordered {
		now, ready := s.assess(n)
		if ready && free {
			s.start(n)
			now, free = n.job.progress, false
		}
		if now.status != Queued && now.status != Running {
			n.asked, n.halted = false, false
		}
		if !n.shows(now) {
			s.version++
			n.state.Status, n.state.Message, n.state.Line, n.state.Related, n.state.Version = now.status, now.message, now.line, now.related, s.version
		}
	}
	s.announce()
}

// assess needs the states of the cell's inputs to be settled.
func (s *Session) assess(n *node) (now outcome, ready bool) {
	if n.job != nil {
		return n.job.progress, false
	}
	if n.cell.Kind == Code && n.accepted != n.cell.Source && strings.TrimSpace(n.source) != "" {
		return outcome{status: Stale, message: editedMessage}, false
	}
	if fixed, is := n.fixedOutcome(); is {
		n.tried = key{}
		n.hold(nil)
		s.show(n, n.outputs)
		return fixed, false
	}
	queued := false
	for _, in := range n.inputs {
		if status := in.from.state.Status; status == Stale || status == Failed {
			message := "It waits for %s."
			if status == Failed {
				message = "It needs %s, whose cell has an error."
			}
			return outcome{status: Stale, message: fmt.Sprintf(message, in.name), related: []string{in.from.cell.ID}}, false
		}
		queued = queued || in.from.busy()
	}
	if queued {
		return outcome{status: Queued}, false
	}
	key := n.key()
	current := n.tried == key && (n.values == nil || !n.values.Lost())
	switch {
	case n.asked:
	case current, n.fatal && n.tried.source == n.source:
		return n.last, false
	case n.halted:
		n.tried, n.last = key, outcome{status: Stale, message: stoppedMessage}
		n.hold(nil)
		return n.last, false
	case n.costly:
		return outcome{status: Stale, message: costlyMessage}, false
	}
	return outcome{status: Queued}, true
}

// fixedOutcome is that of a cell that has nothing to run, or cannot run.
func (n *node) fixedOutcome() (outcome, bool) {
	switch {
	case n.fault != nil:
		return failure(n.fault), true
	case n.misplaced != nil:
		return *n.misplaced, true
	case n.hint != "":
		return outcome{status: Stale, message: n.hint}, true
	}
	return outcome{status: Idle}, strings.TrimSpace(n.source) == ""
}

func failure(fault *script.Error) outcome {
	return outcome{status: Failed, message: fault.Message, line: fault.Line}
}

// show leaves the versions alone if the outputs are the same, so that nothing is drawn again.
func (s *Session) show(n *node, outputs []script.Output) {
	if !reflect.DeepEqual(n.state.Outputs, outputs) {
		s.version++
		n.state.Outputs, n.state.Version, n.state.OutputsVersion = outputs, s.version, s.version
	}
}

func (s *Session) start(n *node) {
	ctx, cancel := context.WithCancel(context.Background())
	j := &job{key: n.key(), asked: n.asked, cancel: cancel, progress: outcome{status: Running}}
	n.job, n.asked = j, false
	work := script.Job{Source: n.source, Defines: n.Defines, Inputs: map[string]*script.Values{}, Limit: s.limits.unasked, Turn: s.host.Turn()}
	if j.asked || n.cell.Kind != Code {
		work.Limit = s.limits.asked
	}
	for _, in := range n.inputs {
		work.Inputs[in.name] = in.from.values
	}
	work.Queues = func(waiting bool) {
		s.update(func() {
			if j.progress = (outcome{status: Running}); waiting {
				j.progress.message = queuedMessage
			}
		})
	}
	work.Serve = func(ctx context.Context, request script.Request) (script.Reply, error) {
		return s.service.serve(ctx, request, func(train func(started) error) error { return s.train(n, j, train) })
	}
	s.jobs.Go(func() {
		defer cancel()
		result, err := s.worker.Run(ctx, work)
		s.update(func() { s.finish(n, result, err) })
	})
}

func (s *Session) update(change func()) {
	s.mu.Lock()
	defer s.mu.Unlock()
	change()
	s.settle()
}

// train lets a cell that was asked to run train, and shows its progress.
func (s *Session) train(n *node, j *job, train func(started) error) error {
	if !j.asked {
		s.update(func() { j.waits = true })
		return faultf(trainingMessage)
	}
	s.update(func() { j.training = true })
	defer s.update(func() { j.training, j.progress = false, outcome{status: Running} })
	return train(func(live script.Live) {
		s.update(func() {
			j.progress.message = fmt.Sprintf("Training %s.", live.Run+live.Study)
			s.show(n, []script.Output{{Kind: script.LiveOutput, Live: &live}})
		})
	})
}

func (s *Session) finish(n *node, result script.Result, err error) {
	j := n.job
	n.job, n.tried, n.costly = nil, j.key, n.cell.Kind == Code && result.Took > s.limits.cheap
	n.fatal = result.Fatal
	if n.hold(result.Values); n.removed {
		n.hold(nil)
	}
	fault, inCode := errors.AsType[*script.Error](err)
	switch {
	case err == nil:
		n.last = outcome{status: Idle}
		s.show(n, result.Outputs)
	case j.stopped:
		n.last = outcome{status: Stale, message: stoppedMessage}
	case j.waits:
		n.last = outcome{status: Stale, message: trainingMessage}
	case errors.Is(err, script.ErrLost):
		n.tried, n.asked, n.costly = key{}, n.asked || j.asked, false
	case errors.Is(err, script.ErrTime) && !j.asked:
		n.last = outcome{status: Stale, message: costlyMessage}
	default:
		if errors.Is(err, script.ErrTime) {
			fault = faultf("The cell was stopped after %g seconds. Look for a loop that does not end.", s.limits.asked.Seconds())
		} else if !inCode {
			fault = &script.Error{Message: err.Error()}
		}
		if n.last = failure(fault); n.cell.Kind != Code {
			n.last.line = 0
		}
		s.show(n, result.Outputs)
	}
}
