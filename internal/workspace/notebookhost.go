package workspace

import (
	"context"

	"github.com/bdl-studio/studio/internal/notebook/script"
	"github.com/bdl-studio/studio/internal/runs"
	"github.com/bdl-studio/studio/internal/studies"
	"github.com/bdl-studio/studio/models/compare"
	"github.com/bdl-studio/studio/models/data"
)

// notebookHost makes a notebook's runs the workspace's own: listed, live and under the same limits.
type notebookHost struct {
	space *Workspace
	cache string
}

func (h notebookHost) CacheDir() string { return h.cache }

func (h notebookHost) Turn() script.Turn { return h.space.Runs.Seat.Turn() }

func (h notebookHost) DataNames() (names []string) {
	for _, card := range h.space.Data.Choices() {
		names = append(names, card.Name)
	}
	return names
}

func (h notebookHost) DataSettings(name string) map[string]string {
	card, _ := h.space.Data.Card(name)
	return card.Settings
}

func (h notebookHost) LoadData(name string, options data.Options) (*data.Set, error) {
	return h.space.Data.Load(name, options)
}

func (h notebookHost) Train(ctx context.Context, spec runs.Spec, started func(name string)) error {
	spec.Data = h.space.Data.Label(spec.Data)
	run, err := h.space.Runs.Start(spec, nil)
	if err != nil {
		return err
	}
	defer run.Release()
	started(run.Name)
	run.owner.mu.Lock()
	current := run.attempt
	run.owner.mu.Unlock()
	current.await(ctx)
	return nil
}

func (h notebookHost) Compare(ctx context.Context, planned *compare.Study, data string, started func(name string)) error {
	name, err := h.space.Studies.Start(planned, h.space.Data.Label(data))
	if err != nil {
		return err
	}
	study, err := h.space.Studies.Acquire(name)
	if err != nil {
		return err
	}
	defer study.Release()
	started(name)
	study.owner.mu.Lock()
	current := study.attempt
	study.owner.mu.Unlock()
	current.await(ctx)
	return nil
}

// await returns when the attempt, if there is one, has ended. It stops it when ctx ends.
func (a *attempt) await(ctx context.Context) {
	if a != nil {
		defer context.AfterFunc(ctx, a.stop)()
		<-a.ended
	}
}

func (h notebookHost) OpenRun(name string) (*runs.Run, func(), error) {
	run, err := h.space.Runs.Acquire(name)
	if err != nil {
		return nil, nil, err
	}
	return run.Run, run.Release, nil
}

func (h notebookHost) OpenStudy(name string) (*studies.Study, func(), error) {
	study, err := h.space.Studies.Acquire(name)
	if err != nil {
		return nil, nil, err
	}
	return study.Study, study.Release, nil
}
