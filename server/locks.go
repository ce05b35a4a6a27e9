package server

import (
	"cmp"
	"context"
	"iter"
	"net/http"
	"slices"
	"strings"

	"github.com/bdl-studio/studio/internal/classroom"
	"github.com/bdl-studio/studio/internal/datasets"
	"github.com/bdl-studio/studio/internal/workspace"
	"github.com/bdl-studio/studio/models/engine"
	"github.com/bdl-studio/studio/models/refusal"
	"github.com/bdl-studio/studio/samples"
	"github.com/bdl-studio/studio/web/api"
)

// guarded are the routes that a control stands for. The other controls are held by what a request contains.
var guarded = map[string]classroom.Control{
	"POST /api/runs":                   classroom.Training,
	"POST /api/runs/{run}/rerun":       classroom.Training,
	"POST /api/runs/{run}/resume":      classroom.Training,
	"POST /api/runs/{run}/step":        classroom.Training,
	"POST /api/studies":                classroom.Comparisons,
	"POST /api/studies/{study}/rerun":  classroom.Comparisons,
	"POST /api/studies/{study}/resume": classroom.Comparisons,
	"POST /api/imports":                classroom.Imports,
	"POST /api/bundles":                classroom.Imports,
}

// serveOwn serves a person their own studio, less what students are denied.
func (s *site) serveOwn(d *desk, w http.ResponseWriter, r *http.Request) error {
	if d.class != nil {
		pattern, _ := d.router.match(r)
		switch route := r.Method + " " + pattern; {
		case d.class.Record().Withholds(guarded[route]):
			return forbidden(refusal.New("", "your teacher has locked this", "wait until it is unlocked"))
		case route == "POST /api/catalogue/{benchmark}/download":
			return forbidden(refusal.New("", "only the teacher can make the server download data", "use a sample, or import a file of your own"))
		}
	}
	d.router.ServeHTTP(w, r)
	return nil
}

// saveNotebook keeps only the answers and controls of an edit to a locked handout. Refusing
// the edit would also lose the answers that were typed as the lock came down.
func (a *app) saveNotebook(r *http.Request, edit workspace.NotebookEdit) (workspace.Notebook, error) {
	if a.locks().Withholds(classroom.Cells) {
		stored, err := a.space.Notebooks.Get(r.Context(), notebookID(r))
		if err != nil {
			return stored, err
		}
		if classroom.IsHandout(stored.Lesson) {
			edit = edit.Responses(stored.Document)
		}
	}
	return a.space.Notebooks.Save(r.Context(), notebookID(r), edit)
}

// locks returns the class's settings in a student's studio, and none in any other.
func (a *app) locks() classroom.Settings {
	if a.class == nil {
		return classroom.Settings{}
	}
	return a.class.Record().Settings
}

func errLocked(where, what string) error {
	return forbidden(refusal.New(where, what, "open a preset or a saved model again"))
}

// holdModel refuses a graph that the free controls cannot make out of any that the student may open.
func (a *app) holdModel(ctx context.Context, graph engine.Graph) error {
	locks := a.locks()
	if !locks.LocksModels() {
		return nil
	}
	adoptable := slices.DeleteFunc(a.space.Data.Choices(), func(card samples.Card) bool { return len(card.Settings) == 0 })
	for base := range a.startingPoints(ctx) {
		if locks.Permits(base, graph, a.blocks) || slices.ContainsFunc(adoptable, func(card samples.Card) bool {
			adopted, _ := datasets.Adopt(base, card.Settings, a.blocks)
			return locks.Permits(adopted, graph, a.blocks)
		}) {
			return nil
		}
	}
	return errLocked("", "this model differs from the presets and your saved models in what your teacher has locked")
}

// startingPoints yields the student's models, the presets, the empty model, the teacher's models, which
// come as links, and those of the student's runs. What cannot be read is passed over.
func (a *app) startingPoints(ctx context.Context) iter.Seq[engine.Graph] {
	return func(yield func(engine.Graph) bool) {
		stored := func(models *workspace.Models) bool {
			entries, _ := models.List(ctx)
			return !slices.ContainsFunc(entries, func(entry workspace.ModelEntry) bool {
				model, err := models.Get(ctx, entry.ID)
				return err == nil && !yield(model.Graph)
			})
		}
		if !stored(a.space.Models) {
			return
		}
		for _, graph := range append(slices.Clip(samples.Presets()), engine.Graph{}) {
			if !yield(graph) {
				return
			}
		}
		if stored(a.teacher.space.Models) {
			a.space.History.Graphs()(yield)
		}
	}
}

// holdStart lets a locked seed or choice of data be the default, or what an earlier run had.
func (a *app) holdStart(ctx context.Context, start api.Start) error {
	locks, data := a.locks(), a.space.Data
	earlier := func(like func(workspace.Entry) bool) bool {
		entries, _ := a.space.History.List(workspace.Filter{}) // what cannot be listed permits nothing
		return slices.ContainsFunc(entries, like)
	}
	if locks.Withholds(classroom.SeedChoice) && start.Seed != defaultSeed &&
		!earlier(func(e workspace.Entry) bool { return e.Seed != nil && *e.Seed == start.Seed }) {
		return errLocked("", "your teacher has locked the seed")
	}
	if locks.Withholds(classroom.DataChoice) {
		usual := data.Default(start.Graph.Sample)
		name := cmp.Or(start.Data, usual)
		if _, lent := data.Borrowed()[name]; name != usual && !lent && !earlier(func(e workspace.Entry) bool { return e.Data == data.Label(name) }) {
			return errLocked("", "your teacher has locked the choice of data")
		}
	}
	return a.holdModel(ctx, start.Graph)
}

// holdStudy also refuses a sweep of what is locked.
func (a *app) holdStudy(ctx context.Context, start api.StartStudy) error {
	for _, text := range start.Ranges {
		key, _, _ := strings.Cut(strings.TrimSpace(text), "=")
		id, name, _ := strings.Cut(strings.TrimSpace(key), ".")
		control := classroom.Inspector
		if name == "type" {
			control = classroom.Blocks
		} else if at := slices.IndexFunc(start.Graph.Blocks, func(node engine.Node) bool { return node.ID == id }); at >= 0 {
			control = classroom.ControlOf(start.Graph.Blocks[at])
		}
		if a.locks().Withholds(control) {
			return forbidden(refusal.New(key, "your teacher has locked this setting", "wait until it is unlocked"))
		}
	}
	return a.holdStart(ctx, api.Start{Graph: start.Graph, Data: start.Data, Seed: start.Seed})
}
