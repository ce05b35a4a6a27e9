package cli

import (
	"context"
	"fmt"
	"strings"

	"github.com/bdl-studio/studio/models/engine"
	"github.com/bdl-studio/studio/models/refusal"
)

type storyCommand struct {
	inputFlags
	Prior bool `help:"Draw a run's variables from their priors. A model that has no run always is."`
}

func (s *storyCommand) Run(ctx context.Context, c *console) error {
	if isFolder(s.Model) {
		return s.tellRun(c)
	}
	spec, err := s.spec()
	if err != nil {
		return err
	}
	trainer, err := engine.Untrained(ctx, spec.Plan, spec.Split, engine.Options{Seed: spec.Seed})
	if err != nil {
		return err
	}
	defer trainer.Close()
	return printTold(c, trainer, true)
}

func (s *storyCommand) tellRun(c *console) error {
	if s.Data != nil || s.Set != nil || s.Hinge != nil || s.Split != nil || s.Epochs != nil {
		return refusal.New(s.Model, "a run has its own data and settings", "leave them out")
	}
	run, err := threadsFlag{}.open(s.Model)
	if err != nil {
		return err
	}
	defer run.Close()
	if err := checkTrained(c, run, s.Model); err != nil {
		return err
	}
	return printTold(c, run.Trainer(), s.Prior)
}

func printTold(c *console, trainer *engine.Trainer, prior bool) error {
	lines, silent, err := trainer.Tell(prior)
	if err != nil {
		return err
	}
	quantiles := func(lists ...[]float32) string {
		if all := engine.SortedFinite(lists...); len(all) > 0 {
			return fmt.Sprintf("%.4g  [%.4g, %.4g]", all[len(all)/2], all[len(all)/20], all[len(all)-1-len(all)/20])
		}
		return ""
	}
	rows := [][]string{{"", "line", "drawn: median [5%, 95%]", "data"}}
	for i, line := range lines {
		if rows = append(rows, []string{fmt.Sprint(i + 1), line.Text, quantiles(line.Draws...), quantiles(line.Data)}); line.Note != "" {
			c.say("Line %d: %s", i+1, line.Note)
		}
	}
	if c.printTable("", rows); silent != nil {
		c.say("Other lines of %s cannot be sampled.", strings.Join(silent, ", "))
	}
	return nil
}
