package server

import (
	"cmp"
	"math"
	"net/http"
	"slices"
	"time"

	"github.com/bdl-studio/studio/internal/runs"
	"github.com/bdl-studio/studio/internal/workspace"
	"github.com/bdl-studio/studio/models/block"
	"github.com/bdl-studio/studio/models/data"
	"github.com/bdl-studio/studio/models/engine"
	"github.com/bdl-studio/studio/models/view"
	"github.com/bdl-studio/studio/web"
	"github.com/bdl-studio/studio/web/api"
)

// Slow motion stretches a run to about slowRun, within limits for one epoch.
const (
	slowRun          = 15 * time.Second
	slowestEpoch     = 750 * time.Millisecond
	fastestSlowEpoch = 80 * time.Millisecond
)

func (a *app) routeRuns(r *router) {
	r.Get("/fragments/runs/{run}", handle(a.withRun(a.showSummary)))
	r.api("POST /api/runs", "Start a run", a.inTurn(action(a.startRun)).created())
	r.api("GET /api/runs/{run}", "Get a run's status, epoch, notes and result", onRun(a, getSummary))
	r.api("DELETE /api/runs/{run}", "Stop a run and remove its folder", action(a.deleteRun))
	r.api("POST /api/runs/{run}/pause", "Pause a run", a.command(pause))
	r.api("POST /api/runs/{run}/resume", "Go on with a paused or stopped run", a.command((*workspace.Run).Resume))
	r.api("POST /api/runs/{run}/step", "Run one epoch of a paused or stopped run", a.command((*workspace.Run).Step))
	r.api("POST /api/runs/{run}/stop", "Stop a run and save it", a.command(stop))
	r.api("POST /api/runs/{run}/pace", "Turn slow motion on or off", onRun(a, changePace))
}

func (a *app) withRunNamed(name string, use func(*workspace.Run) error) error {
	run, err := a.space.Runs.Acquire(name)
	if err != nil {
		return err
	}
	defer run.Release()
	return use(run)
}

// withRun hands a handler the run that the path names.
func (a *app) withRun(h func(http.ResponseWriter, *http.Request, *workspace.Run) error) func(http.ResponseWriter, *http.Request) error {
	return func(w http.ResponseWriter, r *http.Request) error {
		return a.withRunNamed(pathParam(r, "run"), func(run *workspace.Run) error { return h(w, r, run) })
	}
}

// onRun is action for a function that also takes the run that the path names.
func onRun[In, Out any](a *app, h func(*http.Request, *workspace.Run, In) (Out, error)) *endpoint {
	return action(func(r *http.Request, in In) (out Out, err error) {
		err = a.withRunNamed(pathParam(r, "run"), func(run *workspace.Run) error { out, err = h(r, run, in); return err })
		return out, err
	})
}

// command answers 204; the effect arrives as events.
func (a *app) command(do func(*workspace.Run) error) *endpoint {
	return onRun(a, func(_ *http.Request, run *workspace.Run, _ none) (none, error) { return none{}, do(run) })
}

func pause(run *workspace.Run) error { run.Pause(); return nil }

func stop(run *workspace.Run) error { run.Stop(); return nil }

func changePace(_ *http.Request, run *workspace.Run, pace api.Pace) (none, error) {
	setPace(run, pace)
	return none{}, nil
}

func setPace(run *workspace.Run, pace api.Pace) {
	var perEpoch time.Duration
	if pace.Slow {
		perEpoch = min(max(slowRun/time.Duration(run.Summary().Epochs), fastestSlowEpoch), slowestEpoch)
	}
	run.SetPace(perEpoch)
}

func (a *app) startRun(r *http.Request, start api.Start) (*api.Run, error) {
	if err := a.holdStart(r.Context(), start); err != nil {
		return nil, err
	}
	spec, err := a.prepare(start)
	if err != nil {
		return nil, err
	}
	run, err := a.space.Runs.Start(spec, func(run *workspace.Run) {
		setPace(run, start.Pace)
		if start.Paused {
			run.Pause()
		}
	})
	if err != nil {
		return nil, err
	}
	defer run.Release()
	return a.describe(run)
}

// prepare checks the graph, and loads and splits its data.
func (a *app) prepare(start api.Start) (runs.Spec, error) {
	plan, set, label, err := a.load(start.Graph, start.Data)
	if err != nil {
		return runs.Spec{}, err
	}
	split, err := plan.Split(set, start.Seed)
	return runs.Spec{Plan: plan, Split: split, Data: label, Seed: start.Seed}, err
}

// load checks a graph, and reads the named data, or else the graph's default.
func (a *app) load(graph engine.Graph, name string) (plan *engine.Plan, set *data.Set, label string, err error) {
	plan, problems := engine.Check(drawable(graph), a.blocks)
	if plan == nil {
		return nil, nil, "", problems.Err()
	}
	name = cmp.Or(name, a.space.Data.Default(graph.Sample))
	set, err = a.space.Data.Load(name, plan.DataOptions())
	return plan, set, a.space.Data.Label(name), err
}

func (a *app) describe(run *workspace.Run) (described *api.Run, err error) {
	plan, split := run.Trainer().Plan, run.Trainer().Split
	described = &api.Run{Name: run.Name, Status: run.Summary().Status, Views: plan.Views}
	for _, hinge := range a.hinges(plan) {
		described.Hinges = append(described.Hinges, hinge.ID)
	}
	if described.Fingerprint, err = plan.Fingerprint(); err != nil {
		return nil, err
	}
	described.HeldOut, err = digest(plan.Judged, split.Train.Ratings.Len(), split.ValidationHash())
	return described, err
}

// hinges returns a plan's hinges in the order of each epoch's variances.
func (a *app) hinges(plan *engine.Plan) (hinges []engine.Node) {
	for _, stage := range plan.Schedule {
		at := slices.IndexFunc(plan.Graph.Blocks, func(node engine.Node) bool { return node.ID == stage.Block })
		if node := plan.Graph.Blocks[at]; a.blocks.Find(node.Type).Role == block.Hinge {
			hinges = append(hinges, node)
		}
	}
	return hinges
}

// report gives a running run, which has no result yet, one that holds its type of hinge.
func (a *app) report(run *workspace.Run) web.Report {
	report := web.Report{Summary: run.Summary(), Lead: run.Trainer().Metric()}
	if kind := run.HingeType(); report.Result == nil && kind != "" {
		report.Result = &engine.Result{Hinge: &engine.HingeResult{Type: kind, Variance: view.Number(math.NaN())}}
	}
	return report
}

func (a *app) showSummary(w http.ResponseWriter, r *http.Request, run *workspace.Run) error {
	return sendHTML(w, r, http.StatusOK, web.RunSummary(a.report(run)))
}

func getSummary(_ *http.Request, run *workspace.Run, _ none) (runs.Summary, error) {
	return run.Summary(), nil
}

func (a *app) deleteRun(r *http.Request, _ none) (none, error) {
	return none{}, a.space.Runs.Delete(pathParam(r, "run"))
}
