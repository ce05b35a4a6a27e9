package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/bdl-studio/studio/internal/runs"
	"github.com/bdl-studio/studio/models/block"
	"github.com/bdl-studio/studio/models/engine"
	"github.com/bdl-studio/studio/models/eval"
	"github.com/bdl-studio/studio/models/refusal"
	"github.com/bdl-studio/studio/models/view"
)

// report is what train and resume print with --json.
type report struct {
	Run     string      `json:"run"`
	Status  runs.Status `json:"status"`
	Message string      `json:"message,omitempty"`
	engine.Result
}

// trainAndReport returns nil only for a run that is done.
func trainAndReport(ctx context.Context, c *console, run *runs.Run, dir string, asJSON bool) error {
	err := trainWithProgress(ctx, c, run)
	if refusal.Is(err) {
		return err
	}
	summary := run.Summary()
	r := report{dir, summary.Status, summary.Message, run.Trainer().Result()}
	_, diverged := errors.AsType[*engine.Diverged](err)
	switch {
	case diverged && len(run.Trainer().History()) > 0:
		err = fmt.Errorf("%w\n%s keeps epoch %d, the last good one, for predict and export", err, dir, r.KeptEpoch)
	case err != nil && !diverged:
		r.Status, r.Message = runs.Failed, err.Error()
	case r.Status == runs.Stopped:
		err = fmt.Errorf("stopped and saved at epoch %d; to go on, run: studio resume %s", r.Epochs, shellWord(dir))
	}
	if !diverged {
		defer sayFailures(c, r)
	} else if r.Failures != nil {
		err = fmt.Errorf("%w%s", err, fixAdvice(r.Failures[0], dir))
	}
	if asJSON {
		return cmp.Or(err, c.printJSON(r))
	}
	if err == nil {
		printSummary(c, run.Trainer(), r)
	}
	return err
}

var hingeMeanings = map[string]string{"zv": "zero variance", "hv": "variance fixed as a hyperparameter", "lv": "learned variance"}

func printSummary(c *console, trainer *engine.Trainer, r report) {
	plan := trainer.Plan
	epochs := fmt.Sprintf("%d, in %.1f s of training", r.Epochs, r.Seconds)
	if r.KeptEpoch != r.Epochs {
		epochs += fmt.Sprintf("; kept epoch %d, the best on validation data", r.KeptEpoch)
	}
	facts := [][]string{
		{"Model", titled(plan.Graph.Name, plan.Graph.Title)},
		{"Epochs", epochs},
		{r.Objective.Kind.Label(), formatObjective(r.Objective.Value)},
	}
	if r.Hinge != nil {
		facts = append(facts, []string{"Hinge", fmt.Sprintf("%s, σ² = %.3g", titled(strings.ToUpper(r.Hinge.Type), hingeMeanings[r.Hinge.Type]), r.Hinge.Variance)})
	}
	c.printTable("", facts)
	c.print("")
	printMetrics(c, trainer.Metric(), r.Result)

	dir, figure := shellWord(r.Run), plan.Views[0].Name
	predicts := "predictions as CSV"
	if plan.Judged == block.ByRanking {
		predicts = "every user's top 10 as CSV"
	}
	c.print("\nNext:")
	c.printTable("  ", [][]string{
		{"studio predict " + dir, "# " + predicts},
		{"studio export " + dir, "# list the tables and figures"},
		{fmt.Sprintf("studio export %s %s --format svg > %[2]s.svg", dir, figure)},
	})
}

func printMetrics(c *console, lead eval.Metric, r engine.Result) {
	if r.Baseline == nil {
		c.print("No test data was held out, so there is no test metric.")
		return
	}
	rows := [][]string{{"On test data (" + lead.Better + " " + lead.Name + " is better)", "this model", r.Baseline.Name}}
	for _, name := range r.Metrics.Names(lead.Name) {
		rows = append(rows, []string{name, formatMetric(r.Metrics[name]), formatMetric(r.Baseline.Metrics[name])})
	}
	c.printTable("", rows)
}

func formatObjective(value view.Number) string { return fmt.Sprintf("%.1f", value) }

func formatMetric(value view.Number) string {
	if value >= 10 {
		return fmt.Sprintf("%.1f", value)
	}
	return fmt.Sprintf("%.4f", value)
}
