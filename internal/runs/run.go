// Package runs keeps a training run in a folder that holds everything needed to
// resume it, predict from it and export it.
package runs

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"github.com/bdl-studio/studio/internal/folder"
	"github.com/bdl-studio/studio/models"
	"github.com/bdl-studio/studio/models/engine"
	"github.com/bdl-studio/studio/models/eval"
	"github.com/bdl-studio/studio/models/refusal"
)

// Spec is what a new run is made from.
type Spec struct {
	Plan    *engine.Plan
	Split   *eval.Split
	Data    string // the sample's name, or the files' names
	Seed    int64
	Threads int // 0 uses every processor
}

// Run is an open run. Its methods are safe for concurrent use.
type Run struct {
	dir      string
	manifest manifest
	trainer  *engine.Trainer
	log      *eventLog
	controls controls
}

func newRun(dir string, m manifest, plan *engine.Plan, split *eval.Split, threads int) (*Run, error) {
	trainer, err := engine.New(plan, split, engine.Options{Seed: m.Seed, Threads: threads})
	if err != nil {
		return nil, err
	}
	r := &Run{dir: dir, manifest: m, trainer: trainer, controls: controls{wake: make(chan struct{}, 1)}}
	r.log, trainer.Names = newLog(r.path(eventsFile)), r.Names
	return r, nil
}

func (r *Run) path(name string) string { return filepath.Join(r.dir, name) }

// Create starts a run in a folder that is empty or does not exist. The run can
// be opened and resumed from the moment that Create returns. If Create fails, it
// leaves no file behind.
func Create(dir string, spec Spec) (*Run, error) {
	if err := CheckUnused(dir); err != nil {
		return nil, err
	}
	graph, set := spec.Plan.Graph, spec.Split.Train
	r, err := newRun(dir, manifest{
		Format: Format, Program: ProgramVersion(), Model: graph.Name, Title: graph.Title,
		Seed: spec.Seed, Epochs: graph.Training.Int("epochs"), SplitKind: spec.Split.Kind, SplitSummary: spec.Split.Summary(),
		TestHash: spec.Split.TestHash(), Data: spec.Data, Sources: set.Sources, Notes: set.Notes, Created: time.Now().UTC(), Files: folder.Seals{},
	}, spec.Plan, spec.Split, spec.Threads)
	if err != nil {
		return nil, err
	}
	if err := r.store(); err != nil {
		r.Close()
		return nil, err
	}
	return r, nil
}

// CheckUnused refuses a path that Create would refuse.
func CheckUnused(dir string) error {
	if info, err := os.Stat(dir); err == nil && !info.IsDir() {
		return refusal.New(dir, "this is a file", "name a new or empty folder")
	}
	if entries, _ := os.ReadDir(dir); len(entries) > 0 {
		return notEmpty(dir)
	}
	return nil
}

func notEmpty(dir string) error {
	return refusal.New(dir, "the folder is not empty", "name a new or empty folder, or resume the run in this one")
}

func (r *Run) store() error {
	model, err := r.trainer.Plan.Graph.YAML()
	if err != nil {
		return err
	}
	if err := os.MkdirAll(r.dir, 0o777); err != nil {
		return err
	}
	// Of two callers with the same folder, the one that creates the log goes on.
	claim, err := os.OpenFile(r.path(eventsFile), os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	if errors.Is(err, fs.ErrExist) {
		return notEmpty(r.dir)
	} else if err != nil {
		return err
	}
	err = errors.Join(claim.Close(), r.manifest.Files.Write(r.dir, modelFile, model), r.manifest.Files.WriteSplit(r.dir, r.trainer.Split))
	if err == nil {
		err = folder.ReplaceJSON(r.path(manifestFile), r.manifest)
	}
	if err != nil {
		for _, name := range []string{modelFile, folder.DataFile, eventsFile} {
			os.Remove(r.path(name))
		}
	}
	return err
}

// Open loads a run at its last checkpoint. Threads is as in Spec.
func Open(dir string, threads int) (*Run, error) { return open(dir, threads, models.Blocks()) }

func open(dir string, threads int, blocks engine.Registry) (*Run, error) {
	m, err := readManifest(dir)
	if err != nil {
		return nil, err
	}
	plan, err := m.readPlan(dir, blocks)
	if err != nil {
		return nil, err
	}
	split, err := m.Files.ReadSplit(dir)
	if err != nil {
		return nil, err
	}
	r, err := newRun(dir, m, plan, split, threads)
	if err != nil {
		return nil, err
	}
	// The log is read first, so the checkpoint is at least as new as its status.
	if _, err = r.log.read(); err == nil {
		r.noteDeath()
		err = r.loadCheckpoint()
	}
	if err != nil {
		r.Close()
		return nil, err
	}
	return r, nil
}

// ReadGraph returns the model of the run in a folder, without reading its data.
func ReadGraph(dir string) (engine.Graph, error) {
	m, err := readManifest(dir)
	if err != nil {
		return engine.Graph{}, err
	}
	return m.readGraph(dir)
}

func (m *manifest) readGraph(dir string) (engine.Graph, error) {
	text, err := m.Files.Read(dir, modelFile)
	if err != nil {
		return engine.Graph{}, err
	}
	return engine.Parse(filepath.Join(dir, modelFile), text)
}

func (m *manifest) readPlan(dir string, blocks engine.Registry) (*engine.Plan, error) {
	graph, err := m.readGraph(dir)
	if err != nil {
		return nil, err
	}
	plan, problems := engine.Check(graph, blocks)
	return plan, problems.Err()
}

// noteDeath logs the stop that a killed process could not, so that the events
// end as the summary does. A folder that cannot be written is left as it is.
func (r *Run) noteDeath() {
	if !r.log.last().status.Status.Live() || folder.Locked(r.dir) {
		return
	}
	_ = r.writing(func() error {
		if !r.log.last().status.Status.Live() {
			return nil
		}
		return r.log.add(cutShort(r.log.last().status.Status))
	})
}

func (r *Run) loadCheckpoint() error {
	path := r.path(CheckpointFile)
	file, err := os.Open(path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	} else if err != nil {
		return err
	}
	defer file.Close()
	info, err := file.Stat()
	if err != nil {
		return err
	}
	if err := r.trainer.Load(file, info.Size()); err != nil {
		return refusal.New(path, err.Error(), "restore the file from a copy, or delete it and resume to train again from the start")
	}
	return nil
}

// Events returns the events numbered above after, and a channel that closes when
// there is another. Events that another process logs after Open are not seen.
func (r *Run) Events(after int) (events []Event, changed <-chan struct{}) { return r.log.since(after) }

// Spec returns what the run was made from.
func (r *Run) Spec() Spec {
	return Spec{Plan: r.trainer.Plan, Split: r.trainer.Split, Data: r.manifest.Data, Seed: r.manifest.Seed}
}

// Trainer returns the model, for views and predictions. Only Train may drive it.
func (r *Run) Trainer() *engine.Trainer { return r.trainer }

// Close releases the run's threads, once Train has returned. Views still work.
func (r *Run) Close() { r.trainer.Close() }
