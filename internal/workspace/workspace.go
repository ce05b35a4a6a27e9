// Package workspace is the folder that the workbench works in: the user's models
// in SQLite, their runs and studies under runs/, and the data that they can train on.
package workspace

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/bdl-studio/studio/internal/datasets"
	"github.com/bdl-studio/studio/models/data"
	"github.com/bdl-studio/studio/models/refusal"
)

// ErrNotFound is wrapped, together with a refusal, by the error for a model, run
// or data set that does not exist.
var ErrNotFound = datasets.ErrNotFound

func notFound(kind, name string) error {
	return datasets.NotFound(fmt.Sprintf("there is no %s %q", kind, name), "pick one from the list of "+kind+"s")
}

// Workspace is an open workspace.
type Workspace struct {
	Models    *Models
	Runs      *Runs
	Studies   *Studies
	History   *History
	Data      *Data
	Notebooks *Notebooks
	Palette   *Palette
}

// Open opens the workspace in a folder, creating what is missing. Files are the
// user's own data, if any.
func Open(ctx context.Context, dir string, files []data.File) (*Workspace, error) {
	runsDir := filepath.Join(dir, "runs")
	if err := os.MkdirAll(runsDir, 0o777); err != nil {
		return nil, refusal.New(dir, fmt.Sprintf("the workspace cannot be created (%v)", err), "name a folder that you can write to")
	}
	db, err := openDatabase(ctx, filepath.Join(dir, databaseFile))
	if err != nil {
		return nil, err
	}
	history := OpenHistory(dir)
	space := &Workspace{&Models{db}, history.runs, history.studies, history, openData(dir, files), nil, &Palette{db}}
	space.Notebooks = newNotebooks(db, notebookHost{space, filepath.Join(dir, "notebook-cache")})
	return space, nil
}

// Close stops and saves the live runs and studies, and closes the database.
func (w *Workspace) Close() error {
	w.Runs.closing.Store(true)
	w.Data.Downloads.Close()
	w.Notebooks.close()
	w.Studies.close()
	w.Runs.close()
	return w.Models.db.Close()
}

// folderIn accepts only the name of a real folder directly under the parent.
func folderIn(parent, name string) (dir string, found bool) {
	if !filepath.IsLocal(name) || name == "." || strings.ContainsAny(name, `/\`) {
		return "", false
	}
	dir = filepath.Join(parent, name)
	info, err := os.Lstat(dir)
	return dir, err == nil && info.IsDir()
}
