package cli

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/bdl-studio/studio/internal/studies"
	"github.com/bdl-studio/studio/models/engine"
	"github.com/bdl-studio/studio/models/refusal"
	"github.com/bdl-studio/studio/models/view"
	"github.com/bdl-studio/studio/viz"
	"github.com/bdl-studio/studio/viz/plates"
	"github.com/bdl-studio/studio/web/i18n"
)

type exportCommand struct {
	Dir    string `arg:"" name:"run" help:"The folder of a run, a comparison or a sweep. For plates, a preset or a YAML file will do."`
	Name   string `arg:"" optional:"" help:"What to export. Leave it out to list what the run has."`
	Format string `placeholder:"FORMAT" help:"csv (the default), npy, svg, pdf, png, tex or txt."`
	Item   string `placeholder:"ID" help:"The row to pick out in a map of the hinge, a graph or the topic explorer."`
	Bare   bool   `help:"Leave out the title and the note, for a paper that has its own caption."`
	platesFlags
	Epoch *int     `placeholder:"N" help:"Show a run as it was after this epoch, by replaying it."`
	Ask   []string `sep:"none" placeholder:"NAME=VALUE" help:"Put a question to a view, such as text=… to a map. Repeatable."`
	Lang  string   `enum:"en,zh" default:"en" help:"The language of a figure's labels: en or zh."`
	queryFlags
	threadsFlag
}

// exportable is a view of a run or, with no kind, its model or its diagram.
type exportable struct {
	view.Spec
	formats []string // the default first
}

func exportables(views []view.Spec) (list []exportable) {
	for _, spec := range views {
		list = append(list, exportable{spec, viz.Formats(spec.Kind)})
	}
	return list
}

func (e *exportCommand) Run(c *console) error {
	query, err := e.query()
	if err != nil {
		return err
	}
	query.Item, query.Epoch = e.Item, e.Epoch
	if err := e.ask(&query); err != nil {
		return err
	}
	if e.Name == plates.Name && !isFolder(e.Dir) {
		return e.exportModel(c)
	}
	if err := e.checkPlatesFlags(); err != nil {
		return err
	}
	if studies.Is(e.Dir) {
		return e.exportStudy(c, query)
	}
	run, err := e.open(e.Dir)
	if err != nil {
		return err
	}
	defer run.Close()
	plan := run.Trainer().Plan
	model := exportable{view.Spec{Name: "model", Title: "The model, with every setting filled in"}, []string{"yaml"}}
	return e.export(c, append(exportables(plan.Views), platesExport, model), func(item exportable, format string) error {
		if item.Name == plates.Name {
			return e.writePlates(c, plan.Graph, format)
		}
		if item.Kind == "" {
			return printModel(c, plan.Graph)
		}
		if err := checkTrained(c, run, e.Dir); err != nil {
			return err
		}
		v, err := run.Trainer().View(item.Name, query)
		if err != nil {
			return err
		}
		return e.write(c, v, format)
	})
}

func (e *exportCommand) exportStudy(c *console, query view.Query) error {
	if query.Epoch != nil {
		return refusal.New(e.Dir, "--epoch applies only to a run", "leave it out, or name one of the folders in its runs")
	}
	study, err := studies.Open(e.Dir)
	if err != nil {
		return err
	}
	return e.export(c, exportables(study.Views()), func(item exportable, format string) error {
		if p := study.Progress(); p.Done < p.Total {
			c.say("%s is not done, so this is from %d of its %d trials.", e.Dir, p.Done, p.Total)
		}
		v, err := study.View(item.Name, query)
		if err != nil {
			return err
		}
		return e.write(c, v, format)
	})
}

func (e *exportCommand) write(c *console, v view.View, format string) error {
	options := viz.Options{Bare: e.Bare}
	if e.Lang == "zh" {
		options.Say = i18n.Translator(i18n.With(context.Background(), i18n.Chinese))
	}
	return options.Write(c.out, v, format)
}

// ask adds the answers of --ask to a query.
func (e *exportCommand) ask(query *view.Query) error {
	answers, questions := map[string][]string{}, view.Questions()
	for _, pair := range e.Ask {
		name, value, whole := strings.Cut(pair, "=")
		if !whole || !slices.ContainsFunc(questions, func(q view.Question) bool { return q.Name == name }) {
			return refusal.New("--ask "+pair, "no view takes this question",
				"write NAME=VALUE, with one of "+joinNames(questions, func(q view.Question) string { return q.Name }))
		}
		answers[name] = append(answers[name], value)
	}
	return query.Read(answers)
}

// export lists the items, or calls emit with the one that is named.
func (e *exportCommand) export(c *console, items []exportable, emit func(item exportable, format string) error) error {
	if e.Name == "" {
		rows := [][]string{{"NAME", "FORMATS", "WHAT IT SHOWS"}}
		for _, item := range items {
			rows = append(rows, []string{item.Name, strings.Join(item.formats, " "), item.Title})
		}
		c.printTable("", rows)
		return nil
	}
	item, format, err := e.choose(items, c.outIsTerminal)
	if err != nil {
		return err
	}
	return emit(item, format)
}

// choose finds the named item and its format, and refuses flags that do not fit it.
func (e *exportCommand) choose(items []exportable, toTerminal bool) (item exportable, format string, err error) {
	at := slices.IndexFunc(items, func(item exportable) bool { return item.Name == e.Name })
	if at < 0 {
		return item, "", refusal.New(e.Dir, fmt.Sprintf("the run has nothing named %q", e.Name),
			"use one of "+joinNames(items, func(item exportable) string { return item.Name }))
	}
	item = items[at]
	format = cmp.Or(strings.ToLower(e.Format), item.formats[0])
	if err := viz.CheckFormat(item.Name, format, item.formats); err != nil {
		return item, "", err
	}
	if !slices.Contains([]view.Kind{view.KindRanking, view.KindLists, view.KindGraph}, item.Kind) && (e.User != nil || e.Top != nil) {
		return item, "", refusal.New(item.Name, "--user and --top apply only to recommendations and a graph's new links", "leave them out")
	}
	if !slices.Contains([]view.Kind{view.KindMap, view.KindExplorer, view.KindGraph}, item.Kind) && e.Item != "" {
		return item, "", refusal.New(item.Name, "--item applies only to a map of the hinge, a graph and the topic explorer", "leave it out")
	}
	if toTerminal && viz.Binary(format) {
		return item, "", refusal.New(item.Name, format+" is binary, and the output is a terminal", fmt.Sprintf("add > %s.%s", item.Name, format))
	}
	return item, format, nil
}

func printModel(c *console, graph engine.Graph) error {
	text, err := graph.YAML()
	if err == nil {
		_, err = c.out.Write(text)
	}
	return err
}
