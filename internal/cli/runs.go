package cli

import (
	"fmt"
	"strings"
	"time"

	"github.com/bdl-studio/studio/internal/workspace"
	"github.com/bdl-studio/studio/models/refusal"
)

type runsCommand struct {
	Dir string `default:"." placeholder:"WORKSPACE" help:"The folder that holds runs/. The default is the current one, where train puts them."`

	List   runsListCommand   `cmd:"" default:"withargs" help:"List runs, comparisons and sweeps. This is the default."`
	Label  runsLabelCommand  `cmd:"" help:"Give one a name of your own, or a note."`
	Delete runsDeleteCommand `cmd:"" help:"Delete some."`
}

type runsListCommand struct {
	Search string `placeholder:"WORDS" help:"Words that must each occur in the name, label, note, model or data."`
	Kind   string `help:"run, comparison or sweep."`
	Status string `help:"running, paused, stopped, done, diverged, failed or damaged."`
	Hinge  string `help:"zv, hv or lv."`
	Sort   string `placeholder:"KEY" help:"name, model, data, hinge, status, metric or created. Write --sort=-KEY to descend."`
	JSON   bool   `help:"Print JSON."`
}

func (l *runsListCommand) Run(c *console, parent *runsCommand) error {
	filter := workspace.Filter{Search: l.Search, Kind: l.Kind, Status: l.Status, Hinge: l.Hinge, Sort: l.Sort}
	entries, err := workspace.OpenHistory(parent.Dir).List(filter)
	switch {
	case err != nil:
		return err
	case l.JSON:
		return c.printJSON(entries)
	case len(entries) == 0:
		c.say("No such runs are in %s. Name another workspace with --dir; studio serve prints its own.", shellWord(parent.Dir))
		return nil
	}
	rows := [][]string{{"NAME", "LABEL", "MODEL", "DATA", "HINGE", "STATUS", "TEST", "STARTED", "NOTE"}}
	for _, e := range entries {
		var result, started string
		if e.Metric != "" {
			result = fmt.Sprintf("%s %.4g", e.Metric, e.Value)
		}
		if e.Status != workspace.Damaged {
			started = e.Created.Local().Format(time.DateTime)
		}
		rows = append(rows, []string{e.Name, e.Label.Label, e.Model, e.Data, e.Hinge, string(e.Status), result, started, e.Note})
	}
	c.printTable("", rows)
	return nil
}

type runsLabelCommand struct {
	Name  string  `arg:"" help:"The name in the list's first column."`
	Label *string `arg:"" optional:"" help:"What to call it. An empty one removes the label."`
	Note  *string `help:"A note, in place of the one that it has."`
}

func (l *runsLabelCommand) Run(parent *runsCommand) error {
	if l.Label == nil && l.Note == nil {
		return refusal.New(l.Name, "there is nothing to change", "give a label, or --note")
	}
	_, err := workspace.OpenHistory(parent.Dir).Relabel(l.Name, workspace.LabelChange{Label: l.Label, Note: l.Note})
	return err
}

type runsDeleteCommand struct {
	Names []string `arg:"" name:"name" help:"Names in the list's first column."`
	Yes   bool     `help:"Confirm that their folders are to be removed for good."`
}

func (d *runsDeleteCommand) Run(c *console, parent *runsCommand) error {
	if !d.Yes {
		return refusal.New(strings.Join(d.Names, ", "), "deleting cannot be undone", "add --yes to go ahead")
	}
	deleted, err := workspace.OpenHistory(parent.Dir).Delete(d.Names)
	for _, name := range deleted {
		c.print("Deleted %s", name)
	}
	return err
}
