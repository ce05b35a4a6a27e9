package compare

import (
	"reflect"
	"weak"

	"github.com/bdl-studio/studio/models/engine"
	"github.com/bdl-studio/studio/models/view"
)

// first is the model of an arm's first seed, for the views of models. The study's mu guards it.
type first struct {
	trainer weak.Pointer[engine.Trainer]
	pinned  *engine.Trainer // unless the study is frugal
	// drawn has the last view of each name since training ended, so that a redraw needs no model.
	drawn map[string]drawn
}

type drawn struct {
	query view.Query
	view  view.View
}

func (s *Study) newFirst(trainer *engine.Trainer) *first {
	f := &first{drawn: map[string]drawn{}}
	s.hold(f, trainer)
	return f
}

func (s *Study) hold(f *first, trainer *engine.Trainer) {
	if f.trainer = weak.Make(trainer); !s.Frugal || s.store == nil {
		f.pinned = trainer
	}
}

// firstView returns a view of an arm's first seed, or nil if it has no model yet or no such view.
func (s *Study) firstView(arm, name string, query view.Query) (v view.View, err error) {
	s.mu.Lock()
	if s.firsts[arm] == nil {
		s.firsts[arm] = s.newFirst(nil)
	}
	f, trial := s.firsts[arm], s.trials[Trial{Arm: arm, Number: 1}.Name()]
	trainer, ended := f.trainer.Value(), trial.Status != Training && len(trial.History) > 0
	last, known := f.drawn[name]
	s.mu.Unlock()

	if known && reflect.DeepEqual(last.query, query) {
		return last.view, nil
	}
	if trainer == nil && ended && s.store != nil {
		trainer, err = s.store.Reopen(arm)
	}
	if trainer != nil && hasView(trainer.Plan, name) {
		v, err = trainer.View(name, query)
	}
	if ended && trainer != nil {
		s.mu.Lock()
		defer s.mu.Unlock()
		if s.hold(f, trainer); err == nil {
			f.drawn[name] = drawn{query, v}
		}
	}
	return v, err
}
