package workspace

import (
	"path/filepath"

	"github.com/bdl-studio/studio/internal/runs"
	"github.com/bdl-studio/studio/internal/studies"
)

// Interrupted names the runs and studies in a workspace's folder that were training
// when their program ended.
func Interrupted(dir string) (names []string) {
	dir = filepath.Join(dir, "runs")
	all, _ := runs.Listed(dir) // what cannot be read cannot be resumed, and the list of runs says why
	for _, name := range all {
		var interrupted bool
		if path := filepath.Join(dir, name); studies.Is(path) {
			summary, err := studies.Summarize(path)
			interrupted = err == nil && summary.Interrupted()
		} else {
			summary, err := runs.Summarize(path)
			interrupted = err == nil && summary.Interrupted()
		}
		if interrupted {
			names = append(names, name)
		}
	}
	return names
}

// Resume sets a stopped run or study going.
func (w *Workspace) Resume(name string) error {
	if studies.Is(filepath.Join(w.Runs.dir, name)) {
		study, err := w.Studies.Acquire(name)
		if err != nil {
			return err
		}
		defer study.Release()
		return study.Resume()
	}
	run, err := w.Runs.Acquire(name)
	if err != nil {
		return err
	}
	defer run.Release()
	return run.Resume()
}
