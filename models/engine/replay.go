package engine

import (
	"context"
	"fmt"
	"slices"
	"sync"

	"github.com/bdl-studio/studio/models/refusal"
	"github.com/bdl-studio/studio/models/view"
)

// replayBytes is the most memory that a run's keyframes take, unless one is larger.
const replayBytes = 128 << 20

// replay shows past epochs. Training gives the same bits every time, so nothing is
// stored for it: a twin trains again when someone first looks back, and keeps
// evenly spaced states to go on from.
type replay struct {
	mu        sync.Mutex
	twin      *Trainer
	keyframes []snapshot // of the epochs 0, stride, 2·stride and so on
	stride    int
	history   []Point // as far as the twin has ever come
	closed    bool
}

// Rewind readies the views of a past epoch, and returns the epoch that it has
// reached. That is an earlier one if ctx ends first, which it notices between epochs.
func (t *Trainer) Rewind(ctx context.Context, epoch int) (reached int, err error) {
	t.past.mu.Lock()
	defer t.past.mu.Unlock()
	return t.rewind(ctx, epoch)
}

func (t *Trainer) rewind(ctx context.Context, epoch int) (reached int, err error) {
	if last := len(t.History()) - 1; last < 0 {
		return 0, ErrNotStarted
	} else if epoch < 0 || epoch > last {
		return 0, refusal.New("epoch", fmt.Sprintf("the run has no epoch %d", epoch), fmt.Sprintf("use 0 to %d", last))
	}
	r := &t.past
	if r.twin == nil {
		if r.twin, err = New(t.Plan, t.Split, t.options); err != nil {
			return 0, err
		}
		if r.stride = 1; r.closed {
			r.twin.Close()
		}
	}
	at := func() int { return len(r.twin.progress.History) - 1 }
	if frame := min(epoch/r.stride, len(r.keyframes)-1); at() > epoch || at() < frame*r.stride {
		if err := r.twin.locked(func() error { r.keyframes[frame].restore(&r.twin.state); return nil }); err != nil {
			return 0, err
		}
		r.twin.progress, r.twin.good = progress{History: slices.Clip(r.history[:frame*r.stride+1])}, nil
	}
	for at() < epoch {
		point, err := r.twin.Epoch(context.WithoutCancel(ctx))
		if err != nil {
			return at(), err
		}
		r.keep(point, replayBytes)
		if ctx.Err() != nil {
			break
		}
	}
	return at(), nil
}

// keep notes an epoch that the twin has just run. When the keyframes outgrow
// the limit in bytes, every other one goes.
func (r *replay) keep(point Point, limit int) {
	if point.Epoch == len(r.history) {
		r.history = append(r.history, point)
	}
	if point.Epoch != len(r.keyframes)*r.stride {
		return
	}
	var frame snapshot
	frame.take(r.twin.pool, &r.twin.state, true)
	r.keyframes = append(r.keyframes, frame)
	size := 0
	for _, bytes := range frame {
		size += len(bytes)
	}
	if size*len(r.keyframes) > limit && len(r.keyframes) > 1 {
		r.halve()
	}
}

func (r *replay) halve() {
	var kept []snapshot
	for pair := range slices.Chunk(r.keyframes, 2) {
		kept = append(kept, pair[0])
	}
	r.keyframes, r.stride = kept, 2*r.stride
}

// pastView computes a view as it was after the query's epoch.
func (t *Trainer) pastView(name string, query view.Query) (view.View, error) {
	t.past.mu.Lock()
	defer t.past.mu.Unlock()
	epoch := *query.Epoch
	if _, err := t.rewind(context.Background(), epoch); err != nil {
		return nil, err
	}
	query.Epoch = nil
	v, err := t.past.twin.View(name, query)
	if err != nil {
		return nil, err
	}
	v.Remark(fmt.Sprintf("After epoch %d.", epoch))
	if t.past.history[epoch].Total != t.History()[epoch].Total {
		v.Remark("Another build or processor trained this run, so this replay differs a little from it.")
	}
	return v, nil
}

// close stops the twin's threads.
func (r *replay) close() {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.closed = true; r.twin != nil {
		r.twin.Close()
	}
}
