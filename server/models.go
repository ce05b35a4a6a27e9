package server

import (
	"cmp"
	"errors"
	"io"
	"net/http"

	"github.com/bdl-studio/studio/internal/workspace"
	"github.com/bdl-studio/studio/models/engine"
	"github.com/bdl-studio/studio/models/refusal"
	"github.com/bdl-studio/studio/samples"
	"github.com/bdl-studio/studio/web"
	"github.com/bdl-studio/studio/web/api"
)

const yamlType = "application/yaml"

func (a *app) routeModels(r *router) {
	r.Get("/fragments/models", handle(a.listModels))
	r.api("GET /api/blocks", "List the types of block", action(func(*http.Request, none) (engine.Registry, error) { return a.blocks, nil }))
	r.api("GET /api/presets", "List the built-in models", action(func(*http.Request, none) ([]engine.Graph, error) { return samples.Presets(), nil }))
	r.api("GET /api/presets/{preset}", "Get a built-in model", action(getPreset))
	r.api("GET /api/models", "List the stored models", action(func(r *http.Request, _ none) ([]workspace.ModelEntry, error) {
		return a.space.Models.List(r.Context())
	}))
	r.api("POST /api/models", "Store a model, even one with problems", action(a.createModel).created())
	r.api("POST /api/models/import", "Store a model file", action(a.importModel).created().takes(yamlType).
		query("name", "The file's name, which is used only in refusals"))
	r.api("GET /api/models/{model}", "Get a stored model", action(a.getModel))
	r.api("PUT /api/models/{model}", "Save an edit of a revision. If that is stale, the answer is 201 with a new id", action(a.saveModel))
	r.api("DELETE /api/models/{model}", "Delete a stored model", action(a.deleteModel))
	r.api("POST /api/yaml", "Write a model as a model file", downloadFor(a.writeYAML, yamlType))
}

func getPreset(r *http.Request, _ none) (engine.Graph, error) {
	graph, ok := samples.Preset(pathParam(r, "preset"))
	if !ok {
		return graph, errors.Join(workspace.ErrNotFound, refusal.New(pathParam(r, "preset"), "there is no such preset", "see /api/presets"))
	}
	return graph, nil
}

func document(model workspace.Model) api.Document {
	return api.Document{ID: model.ID, Revision: model.Revision, Graph: model.Graph}
}

func (a *app) listModels(w http.ResponseWriter, r *http.Request) error {
	entries, err := a.space.Models.List(r.Context())
	if err != nil {
		return err
	}
	return sendHTML(w, r, http.StatusOK, web.ModelList(web.Shelves(samples.Gallery()), entries))
}

func (a *app) storable(r *http.Request, given engine.Graph) (engine.Graph, error) {
	graph, err := a.tidied(given)
	if err != nil {
		return graph, err
	}
	return graph, a.holdModel(r.Context(), graph)
}

func (a *app) createModel(r *http.Request, given api.Document) (api.Document, error) {
	graph, err := a.storable(r, given.Graph)
	if err != nil {
		return api.Document{}, err
	}
	model, err := a.space.Models.Create(r.Context(), graph)
	return document(model), err
}

// importModel stores a YAML file. A model with problems opens too, to be mended
// on the canvas. The query's name appears in refusals, and is never opened.
func (a *app) importModel(r *http.Request, _ none) (api.Document, error) {
	text, err := io.ReadAll(r.Body)
	if err != nil {
		return api.Document{}, err
	}
	graph, err := engine.Parse(cmp.Or(r.URL.Query().Get("name"), "the file"), text)
	if err != nil {
		return api.Document{}, err
	}
	return a.createModel(r, api.Document{Graph: graph})
}

func (a *app) getModel(r *http.Request, _ none) (api.Document, error) {
	model, err := a.space.Models.Get(r.Context(), pathParam(r, "model"))
	return document(model), err
}

// savedModel is 201, with a new id, when the save was from a stale revision.
type savedModel struct {
	api.Document
	forked bool
}

func (s savedModel) status() int {
	if s.forked {
		return http.StatusCreated
	}
	return http.StatusOK
}

func (a *app) saveModel(r *http.Request, given api.Document) (_ savedModel, err error) {
	model := workspace.Model{ID: pathParam(r, "model"), Revision: given.Revision}
	if model.Graph, err = a.storable(r, given.Graph); err != nil {
		return savedModel{}, err
	}
	saved, err := a.space.Models.Save(r.Context(), model)
	return savedModel{document(saved), saved.ID != model.ID}, err
}

func (a *app) deleteModel(r *http.Request, _ none) (none, error) {
	return none{}, a.space.Models.Delete(r.Context(), pathParam(r, "model"))
}

func (a *app) writeYAML(w http.ResponseWriter, _ *http.Request, given api.Document) error {
	graph, err := a.tidied(given.Graph)
	if err != nil {
		return err
	}
	text, err := graph.YAML()
	if err != nil {
		return err
	}
	send(w, http.StatusOK, yamlType, text)
	return nil
}
