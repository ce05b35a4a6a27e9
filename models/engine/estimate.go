package engine

import (
	"context"
	"fmt"
	"math"
	"time"

	"github.com/bdl-studio/studio/models/block"
)

const (
	// sampledFor is how long a rehearsal runs one block's steps before it extrapolates.
	sampledFor = 25 * time.Millisecond
	// quickEpoch is the longest rehearsed epoch that is repeated, with its memory warm.
	quickEpoch = 250 * time.Millisecond
	// finalMeasures is about what Finish costs, in measurements of an epoch.
	finalMeasures = 3
)

// Cost is how long training takes on this machine, in seconds.
type Cost struct {
	Fixed, PerEpoch float64
}

// Seconds returns the time for a number of epochs.
func (c Cost) Seconds(epochs int) float64 { return c.Fixed + float64(epochs)*c.PerEpoch }

// Rehearse times the start and a few steps of each block, so it needs nothing from
// a block but its methods. It spoils the trainer, which must be new, for training.
func (t *Trainer) Rehearse(ctx context.Context) (cost Cost, err error) {
	began := time.Now()
	if _, err := t.Epoch(ctx); err != nil {
		return cost, err
	}
	cost.Fixed = time.Since(began).Seconds()
	epochs := t.Plan.Graph.Training.Int("epochs")
	err = t.locked(func() error {
		for epoch := 1; epoch <= min(2, epochs) && (epoch == 1 || time.Since(began) < quickEpoch); epoch++ {
			began, cost.PerEpoch = time.Now(), 0
			for _, p := range t.Plan.order {
				seconds, err := rehearse(ctx, t.blocks[p], block.Clock{Epoch: epoch, Epochs: epochs})
				if err != nil {
					return err
				}
				cost.PerEpoch += seconds
			}
		}
		began = time.Now()
		t.objective(false)
		t.judge.Observe()
		t.good.take(t.pool, &t.state, true)
		measuring := time.Since(began).Seconds()
		cost.Fixed, cost.PerEpoch = cost.Fixed+finalMeasures*measuring, cost.PerEpoch+measuring
		return nil
	})
	return cost, err
}

// rehearse runs a block's first steps and its last, which often sends its message,
// and takes those between to cost what the quickest did.
func rehearse(ctx context.Context, stage block.Block, clock block.Clock) (float64, error) {
	var spent, skipped time.Duration
	quickest := time.Duration(math.MaxInt64)
	for last := stage.Steps() - 1; clock.Step <= last; clock.Step++ {
		if clock.Step >= 2 && spent > sampledFor {
			skipped, clock.Step = time.Duration(last-clock.Step)*quickest, last
		}
		if err := ctx.Err(); err != nil {
			return 0, err
		}
		began := time.Now()
		if err := stage.Step(clock); err != nil {
			return 0, err
		}
		took := time.Since(began)
		spent, quickest = spent+took, min(quickest, took)
	}
	return (spent + skipped).Seconds(), nil
}

// FormatSeconds writes an estimated time no more exactly than it is known.
func FormatSeconds(seconds float64) string {
	unit := "s"
	switch {
	case seconds >= 5400:
		seconds, unit = seconds/3600, "h"
	case seconds >= 90:
		seconds, unit = seconds/60, "min"
	}
	if seconds < 1 {
		return fmt.Sprintf("%.1f s", max(seconds, 0.1))
	}
	return fmt.Sprintf("%.0f %s", seconds, unit)
}
