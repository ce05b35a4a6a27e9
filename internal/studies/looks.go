package studies

import (
	"path/filepath"

	"github.com/bdl-studio/studio/internal/folder"
	"github.com/bdl-studio/studio/internal/runs"
	"github.com/bdl-studio/studio/models/eval"
)

// Looks names the runs and studies in a folder that have been scored on a split's
// test rows. A study counts once, from when it begins to test its arms. What was
// deleted or lies elsewhere cannot be counted.
func Looks(parent string, split *eval.Split) []string {
	names, hash := []string{}, split.TestHash()
	listed, _ := runs.Listed(parent) // what cannot be read cannot be counted
	for _, name := range listed {
		if hash != "" && scoredOn(filepath.Join(parent, name)) == hash {
			names = append(names, name)
		}
	}
	return names
}

// scoredOn returns the hash of the test rows that a folder has a score for, if any.
func scoredOn(dir string) string {
	var m manifest
	if folder.ReadManifest(dir, noun, Format, &m) == nil {
		if phase := readState(dir).Progress.Phase; phase == "evaluating" || phase == "done" {
			return m.TestHash
		}
	} else if summary, err := runs.Summarize(dir); err == nil && summary.Status == runs.Done {
		return summary.TestHash
	}
	return ""
}
