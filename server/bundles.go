package server

import (
	"net/http"

	"github.com/bdl-studio/studio/internal/bundle"
	"github.com/bdl-studio/studio/internal/workspace"
	"github.com/bdl-studio/studio/web/api"
)

const zipType = "application/zip"

func (a *app) routeBundles(r *router) {
	export := func(param string) *endpoint {
		return download(func(w http.ResponseWriter, r *http.Request) error {
			name := pathParam(r, param)
			return a.space.Export(&attachment{w: w, name: name + ".zip", mediaType: zipType}, name, r.URL.Query().Get("data") == "true")
		}, zipType).queryLike("data", "Whether the data goes in too. Otherwise only its hashes do", false)
	}
	r.api("GET /api/runs/{run}/bundle", "Get a run as a bundle", export("run"))
	r.api("GET /api/studies/{study}/bundle", "Get a study as a bundle", export("study"))
	r.api("POST /api/bundles", "Import a bundle. If it has no data, that must be a sample or a stored data set",
		a.withinStorage(action(a.importBundle)).created().takes(zipType).upTo(bundle.MaxBytes))
	r.api("POST /api/runs/{run}/rerun", "Train a run's model again, on the same split and seed", onRun(a, a.rerun).created())
	r.api("POST /api/studies/{study}/rerun", "Run a study again, on the same split and seeds", onStudy(a, a.rerunStudy).created())
}

func (a *app) importBundle(r *http.Request, _ none) (api.Subject, error) {
	name, isStudy, err := a.space.Import(r.Body)
	if isStudy {
		return api.Subject{Study: name}, err
	}
	return api.Subject{Run: name}, err
}

func (a *app) rerun(_ *http.Request, old *workspace.Run, _ none) (*api.Run, error) {
	run, err := a.space.Runs.Start(old.Spec(), nil)
	if err != nil {
		return nil, err
	}
	defer run.Release()
	return a.describe(run)
}

func (a *app) rerunStudy(_ *http.Request, old *workspace.Study, _ none) (api.Subject, error) {
	again, err := old.Afresh()
	if err != nil {
		return api.Subject{}, err
	}
	name, err := a.space.Studies.Start(again, old.Summary().Data)
	return api.Subject{Study: name}, err
}
