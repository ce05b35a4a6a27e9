package notebook

import (
	"context"

	"github.com/bdl-studio/studio/internal/notebook/script"
	"github.com/bdl-studio/studio/internal/runs"
	"github.com/bdl-studio/studio/internal/studies"
	"github.com/bdl-studio/studio/models/compare"
	"github.com/bdl-studio/studio/models/data"
	"github.com/bdl-studio/studio/models/view"
)

// Host is where a session finds data and keeps its runs. It must be safe for
// concurrent use. Every name comes from a notebook, and so must never be used as a path.
type Host interface {
	// DataNames lists the samples and stored data sets.
	DataNames() []string
	// DataSettings returns the settings that a model takes from a data set, if any.
	DataSettings(name string) map[string]string
	// LoadData returns a set that may be shared. An unknown name is refused.
	LoadData(name string, options data.Options) (*data.Set, error)

	// Train creates a run, calls started with its name, and returns when it is no
	// longer live, however it ended. When ctx ends, it stops the run first.
	Train(ctx context.Context, spec runs.Spec, started func(name string)) error
	// Compare does the same for a study, whose data has the given label.
	Compare(ctx context.Context, study *compare.Study, data string, started func(name string)) error

	// OpenRun returns a run, which can be read until release is called.
	OpenRun(name string) (run *runs.Run, release func(), err error)
	// OpenStudy does the same for a study.
	OpenStudy(name string) (study *studies.Study, release func(), err error)

	// Turn returns a new place in the queue for a cell that computes at length, or nil if there is no queue.
	Turn() script.Turn
	// CacheDir names a folder, which need not exist, where sessions note which run
	// holds the result of which model, data and seed.
	CacheDir() string
}

// Resolve computes the view that a live output stands for.
func Resolve(host Host, live script.Live) (view.View, error) {
	if live.Study != "" {
		study, release, err := host.OpenStudy(live.Study)
		if err != nil {
			return nil, err
		}
		defer release()
		return study.View(live.View, live.Query)
	}
	run, release, err := host.OpenRun(live.Run)
	if err != nil {
		return nil, err
	}
	defer release()
	return run.Trainer().View(live.View, live.Query)
}
