package cli

import (
	"fmt"

	"github.com/bdl-studio/studio/internal/runs"
	"github.com/bdl-studio/studio/models/block"
	"github.com/bdl-studio/studio/models/data"
	"github.com/bdl-studio/studio/models/refusal"
	"github.com/bdl-studio/studio/models/view"
	"github.com/bdl-studio/studio/viz"
)

// queryFlags choose among recommendations.
type queryFlags struct {
	User *string `placeholder:"ID" help:"Recommend for this user alone."`
	Top  *int    `placeholder:"N" help:"The number of items for each user. The default is 10."`
}

func (f queryFlags) query() (query view.Query, err error) {
	if f.User != nil {
		if query.User = *f.User; query.User == "" {
			return query, refusal.New("--user", "the id is empty", "give a user's id, or leave the flag out")
		}
	}
	if f.Top != nil {
		if query.Top = *f.Top; query.Top < 1 {
			return query, refusal.New("--top", fmt.Sprintf("a list cannot have %d items", query.Top), "use 1 or more")
		}
	}
	return query, nil
}

// checkTrained refuses a run with no saved state, and warns of one that has not
// finished.
func checkTrained(c *console, run *runs.Run, dir string) error {
	history, summary := run.Trainer().History(), run.Summary()
	switch {
	case len(history) == 0 && summary.Status == runs.Diverged:
		return refusal.New(dir, "the run diverged before its first epoch", "train a new run")
	case len(history) == 0:
		return refusal.New(dir, "the run has not saved an epoch yet", "wait for it if it is training, or run: studio resume "+shellWord(dir))
	case summary.Status != runs.Done:
		c.say("%s is not done (its status is %s), so this is from epoch %d of %d.", dir, summary.Status, len(history)-1, summary.Epochs)
	}
	return nil
}

type predictCommand struct {
	Dir   string   `arg:"" name:"run" help:"The run's folder."`
	Input string   `placeholder:"[ROLE=]FILE" xor:"input" help:"New rows to predict for. A recommender takes the ratings of new users or, as content=FILE, new items."`
	Text  []string `sep:"none" xor:"input" help:"The text of a new item or document. It may be repeated."`
	queryFlags
	threadsFlag
}

func (p *predictCommand) Run(c *console) error {
	query, err := p.query()
	if err != nil {
		return err
	}
	run, err := p.open(p.Dir)
	if err != nil {
		return err
	}
	defer run.Close()
	if err := checkTrained(c, run, p.Dir); err != nil {
		return err
	}
	in := block.NewInput{Texts: p.Text}
	if p.Input != "" {
		in.File = data.FromPath(cutRole(p.Input, "="))
	}
	table, notes, err := run.Trainer().Answer(in, query)
	if err != nil {
		return err
	}
	c.sayAll(notes)
	return viz.WriteCSV(c.out, table)
}
