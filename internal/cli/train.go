package cli

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/bdl-studio/studio/internal/runs"
	"github.com/bdl-studio/studio/internal/studies"
	"github.com/bdl-studio/studio/models/compare"
	"github.com/bdl-studio/studio/models/engine"
	"github.com/bdl-studio/studio/models/refusal"
)

// runsFolder holds the runs that --out does not place.
const runsFolder = "runs"

const maxThreads = 1024

type threadsFlag struct {
	Threads int `placeholder:"N" help:"Threads to use; 0, the default, is one a processor. Results do not depend on it."`
}

func (f threadsFlag) check() error {
	if f.Threads < 0 || f.Threads > maxThreads {
		return refusal.New("--threads", fmt.Sprintf("%d is out of range", f.Threads), fmt.Sprintf("use 1 to %d, or 0 for one a processor", maxThreads))
	}
	return nil
}

// open opens the run in a folder.
func (f threadsFlag) open(dir string) (*runs.Run, error) {
	if err := f.check(); err != nil {
		return nil, err
	}
	if studies.Is(dir) {
		return nil, refusal.New(dir, "this is a comparison or a sweep, which has a run for each arm", "name a folder in "+filepath.Join(dir, "runs"))
	}
	return runs.Open(dir, f.Threads)
}

// outputFlags are those of every command that trains into a new folder.
type outputFlags struct {
	threadsFlag
	workersFlags
	Out  string `placeholder:"RUN" help:"A new or empty folder for the run. The default is runs/MODEL-N."`
	JSON bool   `help:"Print the result as one JSON object."`
}

// checkOutput refuses, before any data is read, what would stop the training.
func (o *outputFlags) checkOutput() error {
	if o.Out == "" {
		return o.check()
	}
	return errors.Join(o.check(), runs.CheckUnused(o.Out))
}

type trainingFlags struct {
	inputFlags
	outputFlags
}

type trainCommand struct{ trainingFlags }

func (t *trainCommand) Run(ctx context.Context, c *console) error {
	spec, err := t.spec(t.checkOutput())
	if err == nil {
		_, err = t.startRun(ctx, c, spec)
	}
	return err
}

func (t *outputFlags) startRun(ctx context.Context, c *console, spec runs.Spec) (engine.Result, error) {
	plan, split := spec.Plan, spec.Split
	spec.Threads = t.Threads
	c.sayAll(split.Train.Notes)
	c.say("%s\n%s", split.Summary(), split.Protocol().Sentence())

	ctx, stop, err := t.training(ctx, c)
	if err != nil {
		return engine.Result{}, err
	}
	defer stop()
	run, dir, err := inNewDir(t.Out, plan.Graph.Name, func(dir string) (*runs.Run, error) { return runs.Create(dir, spec) })
	if err != nil {
		return engine.Result{}, err
	}
	defer run.Close()
	if looks := studies.Looks(filepath.Dir(filepath.Clean(dir)), split); len(looks) > 0 {
		c.say("%s", compare.LooksNote(len(looks)))
	}
	c.say("Training %s on %s, in %s.", plan.Graph.Name, spec.Data, dir)
	err = trainAndReport(ctx, c, run, dir, t.JSON)
	return run.Trainer().Result(), err
}

// inNewDir calls create with the folder out or, if that is empty, with a new one
// named after the stem. It takes away the folders that it made if create fails.
func inNewDir[T any](out, stem string, create func(dir string) (T, error)) (made T, dir string, err error) {
	if out != "" {
		made, err = create(out)
		return made, out, err
	}
	_, statErr := os.Stat(runsFolder)
	if dir, err = runs.NewDir(runsFolder, stem); err != nil {
		return made, "", err
	}
	if made, err = create(dir); err != nil {
		os.Remove(dir)
		if errors.Is(statErr, fs.ErrNotExist) {
			os.Remove(runsFolder)
		}
	}
	return made, dir, err
}

type resumeCommand struct {
	Dir string `arg:"" name:"run" help:"The folder of a run, a comparison or a sweep."`
	threadsFlag
	workersFlags
	JSON bool `help:"Print the result as one JSON object."`
}

func (r *resumeCommand) Run(ctx context.Context, c *console) error {
	if studies.Is(r.Dir) {
		return r.resumeStudy(ctx, c)
	}
	run, err := r.open(r.Dir)
	if err != nil {
		return err
	}
	defer run.Close()
	ctx, stop, err := r.training(ctx, c)
	if err != nil {
		return err
	}
	defer stop()
	if status := run.Summary().Status; status == runs.Done {
		c.say("%s has finished already.", r.Dir)
	} else if !status.Live() {
		c.say("Resuming %s from epoch %d.", r.Dir, run.Trainer().Result().Epochs)
	}
	return trainAndReport(ctx, c, run, r.Dir, r.JSON)
}
