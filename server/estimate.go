package server

import (
	"context"
	"maps"
	"net/http"
	"runtime/debug"

	"github.com/bdl-studio/studio/internal/runs"
	"github.com/bdl-studio/studio/internal/workspace"
	"github.com/bdl-studio/studio/models/engine"
	"github.com/bdl-studio/studio/models/tensor"
	"github.com/bdl-studio/studio/web/api"
	"github.com/bdl-studio/studio/web/i18n"
)

const (
	// mostRehearsed is the largest model, in bytes, that is timed without being asked to train.
	mostRehearsed = 2 << 30
	// handedBack is the size from which a model's memory goes back to the system at once.
	handedBack = 256 << 20
	mostCosts  = 1000
)

// rehearsals times one model at a time, however many people are editing, and remembers the times.
type rehearsals struct {
	turn  chan struct{} // holds a token while costs is in use
	costs map[string]engine.Cost
}

func newRehearsals() *rehearsals {
	return &rehearsals{make(chan struct{}, 1), map[string]engine.Cost{}}
}

func (a *app) routeEstimates(r *router) {
	r.api("POST /api/check/cost", "Estimate a run's time and memory, or say why it cannot start", action(
		func(r *http.Request, start api.Start) (api.Estimate, error) {
			estimate, err := a.estimate(r.Context(), start, a.timed)
			if err != nil && r.Context().Err() == nil {
				_, reason := explain(err)
				return api.Estimate{Refusal: i18n.Refusal(r.Context(), reason)}, nil
			}
			return estimate, err
		}))
	r.api("GET /api/runs/{run}/exchange", "Get the messages that are crossing a run's hinges", onRun(a, showExchange))
}

func (a *app) estimate(ctx context.Context, start api.Start, timed *rehearsals) (estimate api.Estimate, err error) {
	spec, err := a.prepare(start)
	if err != nil {
		return estimate, err
	}
	select {
	case timed.turn <- struct{}{}:
		defer func() { <-timed.turn }()
	case <-ctx.Done():
		return estimate, ctx.Err()
	}
	defer func() {
		if estimate.Bytes > handedBack {
			debug.FreeOSMemory()
		}
	}()
	trainer, err := a.space.Runs.Build(spec)
	if err != nil {
		return estimate, err
	}
	defer trainer.Close()
	estimate.Bytes = trainer.Memory()
	estimate.Memory = engine.FormatBytes(estimate.Bytes)

	key, err := costKey(spec, estimate.Bytes)
	if err != nil || estimate.Bytes > min(mostRehearsed, tensor.MemoryLimit()/4) {
		return estimate, err
	}
	cost, known := timed.costs[key]
	if !known {
		if cost, err = trainer.Rehearse(ctx); err != nil {
			return estimate, ctx.Err() // a model that diverges has no time, and its run will say why
		}
		if len(timed.costs) == mostCosts {
			clear(timed.costs)
		}
		timed.costs[key] = cost
	}
	estimate.Seconds = cost.Seconds(spec.Plan.Graph.Training.Int("epochs"))
	estimate.Time = engine.FormatSeconds(estimate.Seconds)
	return estimate, nil
}

// costKey is equal for runs that differ only in their seed or their length.
func costKey(spec runs.Spec, size int64) (string, error) {
	plan := *spec.Plan
	plan.Graph.Training = maps.Clone(plan.Graph.Training)
	delete(plan.Graph.Training, "epochs")
	model, err := plan.Fingerprint()
	if err != nil {
		return "", err
	}
	return digest(model, spec.Split.Train.Sources, spec.Data, size>>20)
}

func showExchange(r *http.Request, run *workspace.Run, _ none) (api.Exchange, error) {
	crossings, err := run.Trainer().Exchange()
	for i := range crossings {
		crossings[i].What = i18n.Message(r.Context(), crossings[i].What)
	}
	return api.Exchange{Crossings: crossings}, err
}
