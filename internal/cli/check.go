package cli

import (
	"context"
	"fmt"
	"strconv"

	"github.com/bdl-studio/studio/internal/runs"
	"github.com/bdl-studio/studio/models/engine"
	"github.com/bdl-studio/studio/models/tensor"
)

type checkCommand struct {
	inputFlags
	threadsFlag
}

func (k *checkCommand) Run(ctx context.Context, c *console) error {
	plan, err := k.plan()
	estimate := "Add --data for an estimate of time and memory."
	if len(k.Data) > 0 || err == nil && plan.Graph.Sample != "" {
		var spec runs.Spec
		if spec, err = k.spec(k.check()); err == nil {
			plan = spec.Plan // which has the data set's settings
			estimate, err = k.estimate(ctx, spec)
		}
	}
	if err != nil {
		return err
	}
	c.print("%s can train. It reads %s.", titled(plan.Graph.Name, plan.Graph.Title), joinWords(plan.Needs))

	var stages, terms [][]string
	for i, stage := range plan.Schedule {
		stages = append(stages, []string{strconv.Itoa(i+1) + ".", stage.Block, string(stage.Learns)})
	}
	for _, term := range plan.Terms {
		if term.Estimated {
			term.Label += " (estimated during training)"
		}
		terms = append(terms, []string{term.Name, term.Label})
	}
	if err := printStory(c, plan.Graph); err != nil {
		return err
	}
	c.print("\nSchedule of an epoch:")
	c.printTable("  ", stages)
	c.print("\nObjective: %s, the sum of", plan.Objective.Label())
	c.printTable("  ", terms)
	c.print("\n%s", estimate)
	return nil
}

// estimate builds the model on its data and times a few steps.
func (k *checkCommand) estimate(ctx context.Context, spec runs.Spec) (string, error) {
	trainer, err := engine.New(spec.Plan, spec.Split, engine.Options{Seed: spec.Seed, Threads: k.Threads})
	if err != nil {
		return "", err
	}
	defer trainer.Close()
	size, epochs := trainer.Memory(), spec.Plan.Graph.Training.Int("epochs")
	memory := fmt.Sprintf("On %s the model holds about %s of memory, of %s here.", spec.Data, engine.FormatBytes(size), engine.FormatBytes(tensor.MemoryLimit()))
	cost, err := trainer.Rehearse(ctx)
	if err != nil {
		return memory + " Its first steps failed: " + err.Error() + ".", ctx.Err()
	}
	return fmt.Sprintf("%s Up to epoch %d it takes about %s.", memory, epochs, engine.FormatSeconds(cost.Seconds(epochs))), nil
}
