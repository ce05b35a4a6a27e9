package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/bdl-studio/studio/internal/runs"
	"github.com/bdl-studio/studio/internal/studies"
	"github.com/bdl-studio/studio/models/compare"
	"github.com/bdl-studio/studio/models/engine"
	"github.com/bdl-studio/studio/models/refusal"
	"github.com/bdl-studio/studio/models/view"
)

// studyReport is what compare, sweep and resume print for a study with --json.
type studyReport struct {
	Run     string      `json:"run"`
	Status  runs.Status `json:"status"`
	Message string      `json:"message,omitempty"`
	compare.Report
}

func (t *outputFlags) startStudy(ctx context.Context, c *console, designed *compare.Study, stem, dataName string) error {
	c.sayAll(designed.Split.Train.Notes)

	ctx, stop, err := t.training(ctx, c)
	if err != nil {
		return err
	}
	defer stop()
	study, dir, err := inNewDir(t.Out, stem, func(dir string) (*studies.Study, error) { return studies.Create(dir, designed, dataName) })
	if err != nil {
		return err
	}
	c.sayAll(study.Design.Notes)
	c.say("Running %d trials of %s on %s, in %s.", study.Progress().Total, study.Design.Model, dataName, dir)
	return runStudy(ctx, c, study, dir, t.Threads, t.JSON)
}

func (r *resumeCommand) resumeStudy(ctx context.Context, c *console) error {
	study, err := studies.Open(r.Dir)
	if err = cmp.Or(r.check(), err); err != nil {
		return err
	}
	ctx, stop, err := r.training(ctx, c)
	if err != nil {
		return err
	}
	defer stop()
	if summary := study.Summary(); summary.Status == runs.Done {
		c.say("%s has finished already.", r.Dir)
	} else if !summary.Status.Live() {
		c.say("Resuming %s after %d of %d trials.", r.Dir, summary.Progress.Done, summary.Progress.Total)
	}
	return runStudy(ctx, c, study, r.Dir, r.Threads, r.JSON)
}

// runStudy returns nil only for a study that is done and has some result.
func runStudy(ctx context.Context, c *console, study *studies.Study, dir string, threads int, asJSON bool) error {
	metric := study.Design.Metric.Name
	err := study.RunWatching(ctx, threads, func(name string, t compare.Trial) {
		outcome := cmp.Or(t.Message, "done")
		if score, ok := t.Result.Validation[metric]; ok {
			outcome = fmt.Sprintf("validation %s %s", metric, formatMetric(score))
		}
		if t.Tuning && len(t.Settings) > 0 {
			outcome += " with " + t.Settings.String()
		}
		p := study.Progress()
		c.say("%d/%d  %s: %s", p.Done, p.Total, name, outcome)
	})
	if refusal.Is(err) {
		return err
	}
	summary := study.Summary()
	r := studyReport{dir, summary.Status, summary.Message, study.Report()}
	switch {
	case err != nil:
	case r.Status == runs.Stopped:
		err = fmt.Errorf("stopped and saved after %d of %d trials; to go on, run: studio resume %s", summary.Progress.Done, summary.Progress.Total, shellWord(dir))
	case !slices.ContainsFunc(r.Order, func(key string) bool { return r.Arms[key].N > 0 }):
		err = errors.New("no arm has a test result: every trial diverged or failed, as listed above")
	}
	if asJSON {
		return cmp.Or(err, c.printJSON(r))
	}
	if err != nil {
		return err
	}
	return printStudy(c, study, r)
}

func printStudy(c *console, study *studies.Study, r studyReport) error {
	names, table, figure := []string{"results", "differences"}, "results", "held-out"
	switch r.Kind {
	case compare.OfModels:
		names = append([]string{"diff"}, names...)
	case compare.OfChains:
		names, table, figure = []string{engine.ConvergenceView, "seeds"}, engine.ConvergenceView, "trace-total"
	case compare.OfSettings:
		names, figure = []string{"trials", "results"}, "sweep-"+study.Design.Swept[0].Key
	}
	for _, name := range names {
		if name == "differences" && r.Test == "" {
			continue
		}
		v, err := study.View(name, view.Query{})
		if err != nil {
			return err
		}
		sheet := v.(*view.Sheet)
		if c.print("%s", sheet.Title); len(sheet.Rows) == 0 {
			c.print("  %s", sheet.Note)
		} else {
			c.printSheet(sheet, len(sheet.Rows))
		}
		c.print("")
	}
	c.print("%s", r.Verdict)
	if r.Test != "" {
		c.print("The test is a %s; the intervals are not corrected. %s", r.Test, r.Scope)
	}
	dir := shellWord(r.Run)
	c.print("\nNext:")
	c.printTable("  ", [][]string{
		{"studio export " + dir, "# list the tables and figures"},
		{fmt.Sprintf("studio export %s %s --format tex", dir, table)},
		{fmt.Sprintf("studio export %s %s --format pdf > %[2]s.pdf", dir, shellWord(figure))},
	})
	return nil
}
