package server

import (
	"context"
	"log/slog"
	"net/http"
	"time"

	"github.com/bdl-studio/studio/internal/runs"
	"github.com/bdl-studio/studio/internal/workspace"
	"github.com/bdl-studio/studio/samples"
	"github.com/bdl-studio/studio/web"
	"github.com/bdl-studio/studio/web/api"
)

// examplePatience is how long the first page waits for the example. After that
// the page opens without it, and asks for it.
const examplePatience = 250 * time.Millisecond

// keepExample makes sure, in the background, that the workspace has a finished
// run of the first preset as it is now. A student's starts as a copy of the teacher's,
// so that a class does not train it once each. The function that it returns ends the work.
func (a *app) keepExample(ctx context.Context) (stop func()) {
	ctx, cancel := context.WithCancel(ctx)
	a.exampleKept = make(chan struct{})
	go func() {
		defer close(a.exampleKept)
		if a.teacher != nil {
			<-a.teacher.exampleKept
			if a.space.Runs.CopyExample(a.teacher.space.Runs) == nil {
				return
			}
		}
		if err := a.renewExample(ctx); err != nil && ctx.Err() == nil {
			slog.Warn("the first screen has no stored result", "reason", err)
		}
	}()
	return func() {
		cancel()
		<-a.exampleKept
	}
}

func (a *app) renewExample(ctx context.Context) error {
	graph, _ := samples.Preset(firstPreset)
	spec, err := a.prepare(api.Start{Graph: graph, Data: graph.Sample, Seed: defaultSeed})
	if err != nil {
		return err
	}
	wanted, err := spec.Plan.Fingerprint()
	if err != nil {
		return err
	}
	// An example that cannot be opened is replaced like one that is out of date.
	if stored, err := a.describeExample(); err == nil && stored.Status == runs.Done && stored.Fingerprint == wanted {
		return nil
	}
	return a.space.Runs.TrainExample(ctx, spec)
}

func (a *app) describeExample() (described *api.Run, err error) {
	err = a.withRunNamed(runs.ExampleName, func(run *workspace.Run) error { described, err = a.describe(run); return err })
	return described, err
}

// addExample puts the stored example under the first preset, or tells the page to
// ask for it. A user who brought data starts on that instead.
func (a *app) addExample(page *web.Page) {
	if sample := page.Document.Graph.Sample; a.exampleKept == nil || a.space.Data.Default(sample) != sample {
		return
	}
	select {
	case <-a.exampleKept:
		preset := page.Document
		// The page works without the example, and keepExample has logged why there is none.
		_ = a.withRunNamed(runs.ExampleName, func(run *workspace.Run) error { return a.addRun(page, run) })
		page.Document = preset
	case <-time.After(examplePatience):
		page.AwaitsExample = true
	}
}

func (a *app) getExample(r *http.Request, _ none) (*api.Run, error) {
	if a.exampleKept != nil {
		select {
		case <-a.exampleKept:
		case <-r.Context().Done():
			return nil, r.Context().Err()
		}
	}
	return a.describeExample()
}
