package server

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"net/http"

	"github.com/bdl-studio/studio/models/diagram"
	"github.com/bdl-studio/studio/models/engine"
	"github.com/bdl-studio/studio/web"
	"github.com/bdl-studio/studio/web/api"
	"github.com/bdl-studio/studio/web/i18n"
)

// A graph's problems are the answer that was asked for, so these reply 200.
func (a *app) routeChecks(r *router) {
	r.api("POST /api/check", "List a graph's problems, or give its fingerprint and views", action(a.checkGraph))
	r.api("POST /api/check/wire", "Say why a wire cannot be added, if it cannot", action(a.checkWire))
	r.api("POST /api/check/data", "Say why a model cannot train on a data set, if it cannot", action(a.checkData))
}

func (a *app) checkGraph(r *http.Request, asked api.Check) (api.Checked, error) {
	return a.checked(r.Context(), asked)
}

func (a *app) checked(ctx context.Context, asked api.Check) (checked api.Checked, err error) {
	plan, problems := engine.Check(asked.Graph, a.blocks)
	for i := range problems {
		problems[i].Error = *i18n.Refusal(ctx, &problems[i].Error)
	}
	checked.Problems, checked.Drawings = problems, a.outlines(asked.Graph)
	if plan != nil {
		checked.Views = plan.Views
		if checked.Fingerprint, err = plan.Fingerprint(); err != nil {
			return checked, err
		}
	}
	if d, err := diagram.Of(asked.Graph, a.blocks); err == nil { // a graph that is too large has that problem already
		checked.Variables = d.Variables
	}
	inspection := web.Inspection{Graph: asked.Graph, Blocks: a.blocks, Problems: problems, Selected: asked.Selected}
	if plan != nil { // it has the defaults that depend on other blocks
		inspection.Graph = plan.Graph
	}
	checked.Inspector, err = web.Render(ctx, web.Inspector(inspection))
	return checked, err
}

func (a *app) checkWire(r *http.Request, asked api.CheckWire) (api.Verdict, error) {
	return api.Verdict{Refusal: i18n.Refusal(r.Context(), asked.Graph.RefuseWire(a.blocks, asked.Wire))}, nil
}

// checkData does all that starting a run would, short of creating it. The data
// stays cached, so the run then starts sooner.
func (a *app) checkData(_ *http.Request, start api.Start) (verdict api.Verdict, _ error) {
	if _, err := a.prepare(start); err != nil {
		_, verdict.Refusal = explain(err)
	}
	return verdict, nil
}

// digest hashes values through their JSON, in which map keys are sorted.
func digest(values ...any) (string, error) {
	hash := sha256.New()
	err := json.NewEncoder(hash).Encode(values)
	return hex.EncodeToString(hash.Sum(nil)[:12]), err
}
