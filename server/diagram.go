package server

import (
	"bytes"
	"cmp"
	"net/http"

	"github.com/bdl-studio/studio/internal/workspace"
	"github.com/bdl-studio/studio/models/diagram"
	"github.com/bdl-studio/studio/models/diagram/layout"
	"github.com/bdl-studio/studio/models/engine"
	"github.com/bdl-studio/studio/viz"
	"github.com/bdl-studio/studio/viz/plates"
	"github.com/bdl-studio/studio/web"
	"github.com/bdl-studio/studio/web/api"
	"github.com/bdl-studio/studio/web/i18n"
)

func (a *app) routeDiagrams(r *router) {
	file := func(e *endpoint) *endpoint {
		return e.query("format", "svg (the default), pdf, png or tex").queryLike("bare", "Leave out the key, and the document round TikZ", false)
	}
	r.Method(http.MethodPost, "/fragments/story", http.MaxBytesHandler(handle(downloadFor(a.showStory).serve), engine.MaxGraphBytes))
	r.api("POST /api/diagram", "Derive a graph's variables, story, joint distribution and objective, and lay its plates out", action(a.draw))
	r.api("POST /api/story", "Sample a line of a graph's generative story from its priors, before any training", a.inTurn(action(a.tell)))
	r.api("POST /api/diagram/plates", "Get a graph's plate diagram as a file", file(downloadFor(func(w http.ResponseWriter, r *http.Request, asked api.Draw) error {
		return a.downloadPlates(w, r, cmp.Or(asked.Graph.Name, "model"), asked)
	}, "*/*")))
	r.api("GET /api/runs/{run}/plates", "Get a run's plate diagram as a file", file(download(a.withRun(func(w http.ResponseWriter, r *http.Request, run *workspace.Run) error {
		return a.downloadPlates(w, r, run.Name, api.Draw{Graph: run.Trainer().Plan.Graph})
	}), "*/*")))
}

func (a *app) draw(r *http.Request, asked api.Draw) (api.Drawn, error) {
	d, err := diagram.Of(asked.Graph, a.blocks)
	if err != nil {
		return api.Drawn{}, err
	}
	figure := layout.Of(d, asked.Options)
	look := plates.Look{Live: true, Translate: func(english string) string { return i18n.Message(r.Context(), english) }}
	return api.Drawn{Diagram: *d, Figure: *figure, SVG: plates.SVG(figure, look)}, nil
}

func (a *app) showStory(w http.ResponseWriter, r *http.Request, asked api.Draw) error {
	d, err := diagram.Of(asked.Graph, a.blocks)
	if err != nil {
		return err
	}
	return sendHTML(w, r, http.StatusOK, web.Story(d))
}

func (a *app) downloadPlates(w http.ResponseWriter, r *http.Request, subject string, asked api.Draw) error {
	d, err := diagram.Of(asked.Graph, a.blocks)
	if err != nil {
		return err
	}
	format := cmp.Or(r.URL.Query().Get("format"), plates.Formats()[0])
	var file bytes.Buffer
	if err := plates.Write(&file, layout.Of(d, asked.Options), format, r.URL.Query().Get("bare") == "true"); err != nil {
		return err
	}
	sendFile(w, subject+"-"+plates.Name+"."+format, viz.ContentType(format), file.Bytes())
	return nil
}
