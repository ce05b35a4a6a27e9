package cli

import (
	"context"
	"errors"
	"fmt"
	"os"
	"slices"

	"github.com/bdl-studio/studio/internal/bench"
	"github.com/bdl-studio/studio/models/data"
	"github.com/bdl-studio/studio/models/refusal"
	"github.com/bdl-studio/studio/samples"
)

const maxScale = 1000

type benchCommand struct {
	Models []string `arg:"" optional:"" name:"model" help:"Presets or model files. The default is every preset."`
	Set    []string `sep:"none" placeholder:"ID.PARAMETER=VALUE" help:"Change a setting of each. Repeatable."`
	Epochs *int     `placeholder:"N" help:"The most epochs, in place of each model's own."`
	Data   []string `sep:"none" placeholder:"ROLE=FILE" help:"Time these files in place of the samples. Repeatable."`
	readingFlags
	Scale      []int `placeholder:"N,N" help:"How many copies of its sample each model gets. The default is 1,10."`
	Interfaces bool  `help:"Also time the whole job through the library, the command line, the API and a notebook."`
	threadsFlag
	JSON bool `help:"Print the timings as a JSON array."`
}

type benchResult struct {
	Model   string         `json:"model"`
	Scale   int            `json:"scale"`
	Timings []bench.Timing `json:"timings"`
}

func (b *benchCommand) Run(ctx context.Context, c *console) error {
	own, err := b.files(b.Data)
	if err = errors.Join(err, b.check()); err != nil {
		return err
	}
	switch {
	case len(own) > 0 && (b.Scale != nil || b.Models == nil):
		return refusal.New("--data", "files are timed as they are, for the models that you name", "name a model, and leave --scale out")
	case len(own) > 0:
		b.Scale = []int{1}
	case b.Scale == nil:
		b.Scale = []int{1, 10}
	case slices.Min(b.Scale) < 1 || slices.Max(b.Scale) > maxScale:
		return refusal.New("--scale", "a scale is out of range", fmt.Sprintf("use 1 to %d", maxScale))
	}
	if b.Models == nil {
		for _, preset := range samples.Presets() {
			b.Models = append(b.Models, preset.Name)
		}
	}
	ctx, stop := untilInterrupted(ctx)
	defer stop()
	results := []benchResult{}
	for _, model := range b.Models {
		for _, scale := range b.Scale {
			timings, err := b.time(ctx, model, own, scale)
			if err != nil {
				return err
			}
			if results = append(results, benchResult{model, scale, timings}); !b.JSON {
				printTimings(c, results)
			}
		}
	}
	if b.JSON {
		return c.printJSON(results)
	}
	return nil
}

func (b *benchCommand) time(ctx context.Context, model string, files []data.File, scale int) ([]bench.Timing, error) {
	plan, err := (&modelFlags{Model: model, Set: b.Set, Epochs: b.Epochs}).plan()
	if err == nil && len(files) == 0 {
		files, err = samples.Files(plan.Graph.Sample)
	}
	if err == nil {
		files, err = bench.Enlarge(files, scale)
	}
	if err != nil {
		return nil, err
	}
	job := bench.Job{Plan: plan, Files: files, Threads: b.Threads}
	timings, err := job.Parts(ctx)
	if err != nil || !b.Interfaces {
		return timings, err
	}
	program, err := os.Executable()
	if err != nil {
		return nil, err
	}
	whole, err := job.Interfaces(ctx, program)
	return append(timings, whole...), err
}

// printTimings prints the last result, and before the first a header.
func printTimings(c *console, results []benchResult) {
	last := results[len(results)-1]
	header, row := fmt.Sprintf("%-20s %5s", "seconds", "scale"), fmt.Sprintf("%-20s %5d", last.Model, last.Scale)
	for _, timing := range last.Timings {
		header, row = header+fmt.Sprintf(" %9s", timing.Part), row+fmt.Sprintf(" %9.3f", timing.Seconds)
	}
	if len(results) == 1 {
		c.print("%s", header)
	}
	c.print("%s", row)
	c.out.Flush()
}
