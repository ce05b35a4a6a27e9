package cli

import (
	"context"
	"fmt"
	"slices"

	"github.com/bdl-studio/studio/models"
	"github.com/bdl-studio/studio/models/block"
	"github.com/bdl-studio/studio/models/engine"
	"github.com/bdl-studio/studio/models/refusal"
)

type fixCommand struct {
	Dir     string `arg:"" name:"run" help:"The folder of a run that named a failure."`
	Failure string `arg:"" optional:"" help:"The failure to fix. The default is the first that has a fix."`
	outputFlags
}

func (f *fixCommand) Run(ctx context.Context, c *console) error {
	old, err := f.open(f.Dir)
	if err != nil {
		return err
	}
	old.Close()
	var fixable []block.Failure
	if result := old.Summary().Result; result != nil {
		fixable = slices.DeleteFunc(slices.Clone(result.Failures), func(named block.Failure) bool { return named.Fix == nil })
	}
	if len(fixable) == 0 {
		return refusal.New(f.Dir, "the run names no failure that has a fix", "change settings yourself, with studio train --set")
	}
	at := slices.IndexFunc(fixable, func(named block.Failure) bool { return f.Failure == "" || named.Name == f.Failure })
	if at < 0 {
		return refusal.New(f.Dir, fmt.Sprintf("the run has no fix for %q", f.Failure),
			"use one of "+joinNames(fixable, func(named block.Failure) string { return named.Name }))
	}
	spec := old.Spec()
	graph, err := spec.Plan.Graph.Fix(fixable[at])
	if err != nil {
		return err
	}
	var problems engine.Problems
	if spec.Plan, problems = engine.Check(graph, models.Blocks()); problems != nil {
		return problems.Err()
	}
	c.say("Changing %s.", describeFix(fixable[at]))
	_, err = f.startRun(ctx, c, spec)
	return err
}

func describeFix(f block.Failure) string {
	return joinNames(f.Fix, func(c block.Change) string { return fmt.Sprintf("%s from %s to %s", c.Setting, c.From, c.To) })
}

// fixAdvice gives the command that fixes a failure, or "" if none does.
func fixAdvice(f block.Failure, dir string) string {
	if f.Fix == nil {
		return ""
	}
	return fmt.Sprintf("\nTo change %s and train again, run: studio fix %s %s", describeFix(f), shellWord(dir), f.Name)
}

// sayFailures comes after the summary, where it is seen.
func sayFailures(c *console, r report) {
	_ = c.out.Flush() // a failure to write stays with the writer, and is reported at the end
	for _, f := range r.Failures {
		c.say("%s: %s %s%s", f.Title, f.Evidence, f.Advice, fixAdvice(f, r.Run))
	}
}
