package server

import (
	"net/http"
	"sync"

	"github.com/bdl-studio/studio/models/engine"
	"github.com/bdl-studio/studio/models/view"
	"github.com/bdl-studio/studio/web/api"
	"github.com/bdl-studio/studio/web/i18n"
)

// telling lets one untrained model be built at a time, since they do not wait in the queue of runs.
var telling sync.Mutex

func (a *app) tell(r *http.Request, asked api.Tell) (*view.Story, error) {
	telling.Lock()
	defer telling.Unlock()
	spec, err := a.prepare(api.Start{Graph: asked.Graph, Data: asked.Data, Seed: asked.Seed})
	if err != nil {
		return nil, err
	}
	trainer, err := a.space.Runs.Build(spec)
	if err != nil {
		return nil, err
	}
	defer trainer.Close()
	if _, err := trainer.Epoch(r.Context()); err != nil { // epoch 0, which only sets the starting point
		return nil, err
	}
	story, err := trainer.View(engine.StoryView, view.Query{Line: asked.Line, Prior: true})
	if err != nil {
		return nil, err
	}
	return view.Translate(story.(*view.Story), func(english string) string { return i18n.Message(r.Context(), english) }), nil
}
