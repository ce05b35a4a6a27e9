package cli

import (
	"errors"
	"path/filepath"

	"github.com/bdl-studio/studio/internal/runs"
	"github.com/bdl-studio/studio/models/data"
	"github.com/bdl-studio/studio/models/engine"
	"github.com/bdl-studio/studio/models/refusal"
	"github.com/bdl-studio/studio/samples"
)

// inputFlags name a model, its data and a seed.
type inputFlags struct {
	modelFlags
	Data []string `sep:"none" placeholder:"ROLE=FILE" help:"Use these files instead of the model's sample. Repeatable. A NAME alone is a stored data set or a sample."`
	readingFlags
	workspaceFlag
	Seed int64 `default:"1" help:"The seed of the split and of every draw. The default is 1."`
}

// prepare checks the flags and then loads the data. It reports the caller's
// errors along with its own.
func (f *inputFlags) prepare(errs ...error) (plan *engine.Plan, set *data.Set, dataName string, err error) {
	chosen, filesErr := f.choose(f.Data, &f.readingFlags)
	plan, adopted, planErr := f.planWith(chosen.settings)
	if err := errors.Join(append([]error{planErr, filesErr}, errs...)...); err != nil {
		return nil, nil, "", err
	}
	switch {
	case chosen.name != "":
		set, err = chosen.load(plan.DataOptions(), adopted)
		return plan, set, chosen.name, err
	case len(chosen.files) > 0:
		set, err = data.Load(chosen.files, plan.DataOptions())
		return plan, set, joinNames(chosen.files, func(f data.File) string { return filepath.Base(f.Name) }), err
	case plan.Graph.Sample == "":
		return nil, nil, "", refusal.New(plan.Graph.Name, "the model names no sample to train on", "add --data ROLE=FILE for "+joinWords(plan.Needs))
	}
	set, err = samples.Load(plan.Graph.Sample, plan.DataOptions())
	return plan, set, plan.Graph.Sample, err
}

// spec is prepare, with the data split.
func (f *inputFlags) spec(errs ...error) (runs.Spec, error) {
	plan, set, dataName, err := f.prepare(errs...)
	if err != nil {
		return runs.Spec{}, err
	}
	split, err := plan.Split(set, f.Seed)
	return runs.Spec{Plan: plan, Split: split, Data: dataName, Seed: f.Seed}, err
}
