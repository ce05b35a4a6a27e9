package cli

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"strings"

	"github.com/bdl-studio/studio/internal/notebook"
	"github.com/bdl-studio/studio/internal/notebook/script"
	"github.com/bdl-studio/studio/models/refusal"
	"github.com/bdl-studio/studio/models/view"
	"github.com/bdl-studio/studio/samples"
	"github.com/bdl-studio/studio/web"
)

// shownRows is how much of a table is printed. JSON has all of it.
const shownRows = 20

type notebookCommand struct {
	Run notebookRunCommand `cmd:"" help:"Run every cell of a notebook, print the outputs and check the claims."`
}

type notebookRunCommand struct {
	File string   `arg:"" help:"A notebook's Markdown file, or the name of a lesson."`
	Set  []string `sep:"none" placeholder:"NAME=VALUE" help:"Give a control another value. Repeatable."`
	Out  string   `placeholder:"FOLDER" help:"Keep the runs here, and reuse those that it holds. By default they are deleted."`
	HTML string   `name:"html" placeholder:"FILE" help:"Also write the notebook with its outputs as one offline page."`
	JSON bool     `help:"Print the cells' states and outputs as JSON."`
	workspaceFlag
	threadsFlag
}

func (n *notebookRunCommand) Run(ctx context.Context, c *console) error {
	document, err := n.read()
	store, storeErr := n.store()
	if err := errors.Join(err, storeErr, n.check()); err != nil {
		return err
	}
	host := notebook.FolderHost{Dir: n.Out, Data: store, Threads: n.Threads}
	if host.Dir == "" {
		if host.Dir, err = os.MkdirTemp("", "studio-notebook-"); err != nil {
			return err
		}
		defer os.RemoveAll(host.Dir)
	}
	ctx, stop := untilInterrupted(ctx)
	defer stop()
	cells, err := notebook.RunDocument(ctx, host, document)
	if err != nil {
		return errors.New("the notebook was stopped")
	}
	if n.JSON {
		err = c.printJSON(map[string]any{"format": notebook.Format, "title": document.Title, "cells": cells})
	} else {
		printCells(c, cells)
	}
	return errors.Join(err, n.writePage(ctx, document, cells), notebook.Faults(n.File, cells))
}

func (n *notebookRunCommand) writePage(ctx context.Context, document notebook.Document, cells []notebook.Ran) error {
	if n.HTML == "" {
		return nil
	}
	var page bytes.Buffer
	if err := web.ExportNotebook(ctx, &page, document, cells); err != nil {
		return err
	}
	if err := os.WriteFile(n.HTML, page.Bytes(), 0o666); err != nil {
		return refusal.New(n.HTML, fmt.Sprintf("the page cannot be written (%v)", errors.Unwrap(err)), "name a file in a folder that you can write to")
	}
	return nil
}

func (n *notebookRunCommand) read() (document notebook.Document, err error) {
	text, err := readUpTo(n.File, notebook.MaxBytes+1)
	if lesson, found := samples.FindLesson(n.File, "en"); err != nil && found {
		text = lesson.File
	} else if err != nil {
		return document, refusal.New(n.File, fmt.Sprintf("the file cannot be read (%v)", cmp.Or(errors.Unwrap(err), err)),
			"name a notebook's Markdown file, or one of the lessons "+joinNames(samples.Lessons("en"), func(l samples.Lesson) string { return l.Name }))
	}
	if document, err = notebook.Parse(n.File, text); err != nil {
		return document, err
	}
	for _, setting := range n.Set {
		name, value, _ := strings.Cut(setting, "=")
		found := false
		for i, cell := range document.Cells {
			if cell.Kind == notebook.Control && cell.Name == name && value != "" {
				document.Cells[i].Value, found = value, true
			}
		}
		if !found {
			return document, refusal.New("--set "+setting, "this gives no control a value", "write NAME=VALUE, with the name of a control cell")
		}
	}
	return document, nil
}

func printCells(c *console, cells []notebook.Ran) {
	for _, cell := range cells {
		if len(cell.Outputs) > 0 {
			c.print("[%s]", cell.ID)
		}
		for _, output := range cell.Outputs {
			switch {
			case output.Kind == script.ClaimOutput:
				c.print("%s %s", map[bool]string{true: "holds:", false: "DOES NOT HOLD:"}[output.Holds], output.Text)
			case output.Shown != nil:
				c.print("%s", strings.TrimSpace(fmt.Sprintf("(%s) %s", output.ViewKind, output.Shown.Head().Title)))
				if sheet, isSheet := output.Shown.(*view.Sheet); isSheet {
					c.printSheet(sheet, shownRows)
				}
			default:
				c.print("%s", strings.TrimSpace(output.Text))
			}
		}
	}
}
