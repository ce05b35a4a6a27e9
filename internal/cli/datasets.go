package cli

import (
	"context"
	"errors"
	"strings"

	"github.com/bdl-studio/studio/internal/datasets"
	"github.com/bdl-studio/studio/models/engine"
	"github.com/bdl-studio/studio/models/refusal"
)

type dataCommand struct {
	List    dataListCommand    `cmd:"" help:"List the stored data sets and the samples."`
	Preview dataPreviewCommand `cmd:"" help:"Show the first rows of files, with the role and columns that they would get."`
	Inspect dataInspectCommand `cmd:"" help:"Read data and say what was kept, dropped and assumed."`
	Add     dataAddCommand     `cmd:"" help:"Store files as a data set, to train on by name here and in the workbench."`
	Get     dataGetCommand     `cmd:"" help:"Download a public benchmark or, with no name, list them."`
	Set     dataSetCommand     `cmd:"" help:"Change the settings that models take from a stored data set."`
	Rename  dataRenameCommand  `cmd:"" help:"Rename a stored data set."`
	Delete  dataDeleteCommand  `cmd:"" help:"Delete a stored data set. Its runs keep their own copy of the rows."`
}

type dataListCommand struct {
	workspaceFlag
	JSON bool `help:"Print the stored data sets as a JSON array."`
}

func (l *dataListCommand) Run(c *console) error {
	store, err := l.store()
	if err != nil {
		return err
	}
	sets, err := store.List()
	if err != nil {
		return err
	} else if l.JSON {
		return c.printJSON(sets)
	}
	rows := [][]string{{"NAME", "ROLES", "SIZE", "SETTINGS"}}
	for _, set := range sets {
		if set.Fault != nil {
			c.say("%s cannot be read: %v", set.Name, set.Fault)
			continue
		}
		rows = append(rows, []string{set.Name, joinWords(set.Roles()), engine.FormatBytes(set.Bytes()), strings.Join(datasets.Listed(set.Settings), " ")})
	}
	for _, card := range store.Cards() {
		if !card.Own {
			rows = append(rows, []string{card.Name, joinWords(card.Roles), "sample"})
		}
	}
	c.printTable("", rows)
	return nil
}

type dataAddCommand struct {
	Name  string   `arg:"" help:"The data set's name."`
	Files []string `arg:"" sep:"none" name:"role=file" help:"Its files. One with no role gets a proposed one, and so does each file in a zip or tgz."`
	Set   []string `sep:"none" placeholder:"ID.PARAMETER=VALUE" help:"A setting for models to take, such as data.min-rating=4 or training.split=time. Repeatable."`
	readingFlags
	workspaceFlag
}

func (a *dataAddCommand) Run(ctx context.Context, c *console) error {
	files, filesErr := a.proposable(a.Files)
	store, storeErr := a.store()
	settings := map[string]string{}
	if err := errors.Join(filesErr, storeErr, changeSettings(settings, a.Set)); err != nil {
		return err
	}
	if err := store.CheckFree(a.Name); err != nil {
		return err
	}
	ctx, stop := untilInterrupted(ctx)
	defer stop()
	set, leftOut, err := store.AddWith(ctx, datasets.Set{Name: a.Name, Settings: settings}, files)
	for _, reason := range leftOut {
		c.say("%s is not used: %s.", reason.Where, reason.What)
	}
	if err != nil {
		return err
	}
	c.say("Roles: %s.", joinNames(set.Files, func(file datasets.File) string { return string(file.Role) + "=" + file.Name }))
	return a.introduce(c, store, set)
}

// changeSettings takes away a setting that is given with no value.
func changeSettings(settings map[string]string, args []string) error {
	for _, arg := range args {
		key, value, hasValue := strings.Cut(arg, "=")
		if !hasValue {
			return refusal.New(arg, "the setting has no value", "write ID.PARAMETER=VALUE, as in data.min-rating=4")
		}
		if settings[key] = value; value == "" {
			delete(settings, key)
		}
	}
	return nil
}

// introduce says what a stored data set holds, and how to train on it.
func (f workspaceFlag) introduce(c *console, store *datasets.Store, set datasets.Set) error {
	options, err := datasets.Options(set.Settings)
	if err != nil {
		return err
	}
	loaded, err := store.Load(set.Name, options)
	if err != nil {
		return err
	}
	c.sayAll(loaded.Notes)
	c.print("%s is stored (%s).", set.Name, engine.FormatBytes(set.Bytes()))
	flags := "--data " + set.Name
	if f.Dir != "" {
		flags += " --dir " + shellWord(f.Dir)
	}
	plans := datasets.Fitting(loaded, set.Settings)
	if plans == nil {
		c.print("No preset reads such data. A model of your own can: studio train MODEL %s", flags)
		return nil
	}
	names := joinNames(plans, func(plan *engine.Plan) string { return plan.Graph.Name })
	c.print("Presets that fit: %s.\n\nNext:\n  studio train %s %s", names, plans[0].Graph.Name, flags)
	return nil
}

type dataSetCommand struct {
	Name     string   `arg:"" help:"A stored data set."`
	Settings []string `arg:"" sep:"none" name:"id.parameter=value" help:"Such as data.min-rating=4. An empty value takes a setting away."`
	workspaceFlag
}

func (s *dataSetCommand) Run(c *console) error {
	store, err := s.store()
	if err != nil {
		return err
	}
	set, err := store.Get(s.Name)
	if err == nil {
		err = changeSettings(set.Settings, s.Settings)
	}
	if err == nil {
		set, err = store.Configure(s.Name, set.Settings)
	}
	if err != nil {
		return err
	}
	return s.introduce(c, store, set)
}

type dataRenameCommand struct {
	Name string `arg:"" help:"A stored data set."`
	To   string `arg:"" help:"Its new name."`
	workspaceFlag
}

func (r *dataRenameCommand) Run() error {
	store, err := r.store()
	if err == nil {
		_, err = store.Rename(r.Name, r.To)
	}
	return err
}

type dataDeleteCommand struct {
	Name string `arg:"" help:"A stored data set."`
	workspaceFlag
}

func (d *dataDeleteCommand) Run(c *console) error {
	store, err := d.store()
	if err == nil {
		err = store.Delete(d.Name)
	}
	if err == nil {
		c.say("Deleted %s. Runs made from it keep their own copy of its rows, and still open and resume.", d.Name)
	}
	return err
}
