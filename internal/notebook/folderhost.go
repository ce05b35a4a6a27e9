package notebook

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"github.com/bdl-studio/studio/internal/datasets"
	"github.com/bdl-studio/studio/internal/notebook/script"
	"github.com/bdl-studio/studio/internal/runs"
	"github.com/bdl-studio/studio/internal/studies"
	"github.com/bdl-studio/studio/models/compare"
	"github.com/bdl-studio/studio/models/data"
	"github.com/bdl-studio/studio/models/refusal"
)

// FolderHost is a Host with no server. It keeps runs, studies and the cache under Dir.
type FolderHost struct {
	Dir     string
	Data    *datasets.Store
	Threads int // 0 uses every processor
}

// DataNames implements Host.
func (h FolderHost) DataNames() (names []string) {
	for _, card := range h.Data.Cards() {
		names = append(names, card.Name)
	}
	return names
}

// DataSettings implements Host.
func (h FolderHost) DataSettings(name string) map[string]string {
	for _, card := range h.Data.Cards() {
		if card.Name == name {
			return card.Settings
		}
	}
	return nil
}

// LoadData implements Host.
func (h FolderHost) LoadData(name string, options data.Options) (*data.Set, error) {
	return h.Data.Load(name, options)
}

// Turn implements Host.
func (FolderHost) Turn() script.Turn { return nil }

// CacheDir implements Host.
func (h FolderHost) CacheDir() string { return filepath.Join(h.Dir, "cache") }

// Train implements Host.
func (h FolderHost) Train(ctx context.Context, spec runs.Spec, started func(name string)) error {
	dir, err := runs.NewDir(filepath.Join(h.Dir, "runs"), spec.Plan.Graph.Name)
	if err != nil {
		return err
	}
	spec.Threads = h.Threads
	run, err := runs.Create(dir, spec)
	if err != nil {
		return errors.Join(err, os.Remove(dir))
	}
	defer run.Close()
	started(filepath.Base(dir))
	if err := run.Train(ctx); run.Summary().Status != runs.Diverged {
		return err
	}
	return nil
}

// Compare implements Host.
func (h FolderHost) Compare(ctx context.Context, planned *compare.Study, data string, started func(name string)) error {
	dir, err := runs.NewDir(filepath.Join(h.Dir, "studies"), planned.Design.Model+"-comparison")
	if err != nil {
		return err
	}
	study, err := studies.Create(dir, planned, data)
	if err != nil {
		return errors.Join(err, os.Remove(dir))
	}
	started(filepath.Base(dir))
	return study.Run(ctx, h.Threads)
}

// locate finds a name among a folder's entries, so that no name can lead out of it.
func (h FolderHost) locate(kind, name string) (string, error) {
	entries, _ := os.ReadDir(filepath.Join(h.Dir, kind)) // a folder that is missing has none
	for _, entry := range entries {
		if entry.Name() == name {
			return filepath.Join(h.Dir, kind, name), nil
		}
	}
	return "", refusal.New("", fmt.Sprintf("%.60q is not among the %s", name, kind), "train it in a cell of the notebook")
}

// OpenRun implements Host.
func (h FolderHost) OpenRun(name string) (*runs.Run, func(), error) {
	dir, err := h.locate("runs", name)
	if err != nil {
		return nil, nil, err
	}
	run, err := runs.Open(dir, 1)
	if err != nil {
		return nil, nil, err
	}
	return run, run.Close, nil
}

// OpenStudy implements Host.
func (h FolderHost) OpenStudy(name string) (*studies.Study, func(), error) {
	dir, err := h.locate("studies", name)
	if err != nil {
		return nil, nil, err
	}
	study, err := studies.Open(dir)
	return study, func() {}, err
}
