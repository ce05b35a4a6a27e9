package cli

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/bdl-studio/studio/internal/datasets"
	"github.com/bdl-studio/studio/models"
	"github.com/bdl-studio/studio/models/engine"
	"github.com/bdl-studio/studio/models/refusal"
	"github.com/bdl-studio/studio/samples"
)

// modelFlags names a model and the changes to make to it.
type modelFlags struct {
	Model  string   `arg:"" help:"A preset's name or a YAML file."`
	Hinge  *string  `placeholder:"zv|hv|lv" help:"Set every hinge's variance to zero, a hyperparameter, or learned."`
	Set    []string `sep:"none" placeholder:"ID.PARAMETER=VALUE" help:"Change a setting, or swap a block with ID.type=TYPE. Repeatable."`
	Split  *string  `placeholder:"KIND" help:"What to hold out: user, given:P, time, cold, random, files or none."`
	Epochs *int     `placeholder:"N" help:"The most epochs to run."`
}

// plan reads the model, changes it and checks it.
func (f *modelFlags) plan() (*engine.Plan, error) {
	plan, _, err := f.planWith(nil)
	return plan, err
}

// planWith is plan for a data set that has settings. It lists those that the model took.
func (f *modelFlags) planWith(settings map[string]string) (_ *engine.Plan, adopted []string, _ error) {
	graph, err := readModel(f.Model)
	if err != nil {
		return nil, nil, err
	}
	blocks := models.Blocks()
	errs := applySettings(&graph, f.Set)
	if f.Hinge != nil {
		errs = append(errs, graph.SetHinges(blocks, *f.Hinge))
	}
	if f.Split != nil {
		errs = append(errs, graph.Set("training.split", *f.Split))
	}
	if f.Epochs != nil {
		errs = append(errs, graph.Set("training.epochs", *f.Epochs))
	}
	graph, adopted = datasets.Adopt(graph, settings, blocks)
	plan, problems := engine.Check(graph, blocks)
	if err := errors.Join(append(errs, problems.Err())...); err != nil {
		return nil, nil, err
	}
	return plan, adopted, nil
}

func applySettings(graph *engine.Graph, settings []string) (errs []error) {
	values := map[string]string{}
	for _, setting := range settings {
		if key, value, hasValue := strings.Cut(setting, "="); hasValue {
			values[key] = value
		} else {
			errs = append(errs, refusal.New("--set "+setting, "the setting has no value", "write ID.PARAMETER=VALUE, as in hinge.variance=0.01"))
		}
	}
	return append(errs, engine.SetAll(graph, values))
}

func readModel(name string) (engine.Graph, error) {
	if preset, ok := samples.Preset(name); ok {
		return preset, nil
	}
	text, err := readUpTo(name, engine.MaxGraphBytes+1)
	if errors.Is(err, fs.ErrNotExist) {
		return engine.Graph{}, refusal.New(name, "there is no such preset or file", "name a YAML file, or one of "+presetNames())
	} else if err != nil {
		return engine.Graph{}, refusal.New(name, fmt.Sprintf("the file cannot be read (%v)", cmp.Or(errors.Unwrap(err), err)), "name a model's YAML file")
	}
	graph, err := engine.Parse(name, text)
	graph.Name = cmp.Or(graph.Name, strings.TrimSuffix(filepath.Base(name), filepath.Ext(name)))
	return graph, err
}

func readUpTo(path string, limit int64) ([]byte, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	return io.ReadAll(io.LimitReader(file, limit))
}

// joinNames lists the names of items, with commas between.
func joinNames[T any](items []T, name func(T) string) string {
	names := make([]string, len(items))
	for i, item := range items {
		names[i] = name(item)
	}
	return strings.Join(names, ", ")
}

func joinWords[T ~string](words []T) string {
	return joinNames(words, func(word T) string { return string(word) })
}

// titled returns "name (title)", or the name if there is no title.
func titled(name, title string) string {
	if title == "" {
		return name
	}
	return name + " (" + title + ")"
}
