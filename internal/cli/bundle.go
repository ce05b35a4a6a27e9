package cli

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"os"

	"github.com/bdl-studio/studio/internal/bundle"
	"github.com/bdl-studio/studio/internal/folder"
	"github.com/bdl-studio/studio/internal/runs"
	"github.com/bdl-studio/studio/internal/studies"
	"github.com/bdl-studio/studio/models/refusal"
)

type bundleCommand struct {
	Dir      string `arg:"" name:"run" help:"The folder of a run, a comparison or a sweep."`
	File     string `arg:"" help:"The zip file to make."`
	WithData bool   `help:"Put the data in too. Otherwise the bundle has only its hashes, and opens where the same files are."`
}

func (b *bundleCommand) Run(c *console) error {
	if _, err := os.Lstat(b.File); err == nil {
		return refusal.New(b.File, "the file exists", "name a new file")
	}
	if err := folder.Replace(b.File, func(w io.Writer) error { return bundle.Write(w, b.Dir, b.WithData) }); err != nil {
		return err
	}
	c.say("Wrote %s, with %s. To open it elsewhere, run: studio import %s", b.File,
		map[bool]string{true: "all of its data", false: "the hashes of its data but not the data"}[b.WithData], shellWord(b.File))
	return nil
}

type importCommand struct {
	File string   `arg:"" help:"A bundle."`
	Data []string `sep:"none" placeholder:"ROLE=FILE" help:"The files of a bundle that has no data, unless they are a sample or a stored data set. Repeatable."`
	readingFlags
	workspaceFlag
	Out string `placeholder:"RUN" help:"A new or empty folder for the run. The default is runs/MODEL-N."`
}

func (i *importCommand) Run(c *console) error {
	files, err := i.files(i.Data)
	if err != nil {
		return err
	}
	file, err := os.Open(i.File)
	if err != nil {
		return refusal.New(i.File, fmt.Sprintf("the file cannot be read (%v)", err), "name a bundle")
	}
	defer file.Close()
	opened, err := bundle.Open(i.File, file)
	if err != nil {
		return err
	}
	if store, err := i.store(); len(files) == 0 && err == nil {
		files = opened.FilesIn(store)
	}
	_, dir, err := inNewDir(i.Out, opened.Stem(), func(dir string) (any, error) { return nil, opened.Unpack(dir, files) })
	if err != nil {
		return err
	}
	c.say("The hashes agree. To train it again, run: studio rerun %s", shellWord(dir))
	_, err = fmt.Fprintln(c.out, dir)
	return err
}

type rerunCommand struct {
	Dir string `arg:"" name:"run" help:"The folder of a run, a comparison or a sweep."`
	outputFlags
}

func (r *rerunCommand) Run(ctx context.Context, c *console) error {
	if studies.Is(r.Dir) {
		old, err := studies.Open(r.Dir)
		if err = cmp.Or(r.check(), err); err != nil {
			return err
		}
		again, err := old.Afresh()
		if err != nil {
			return err
		}
		return r.startStudy(ctx, c, again, runs.Stem(r.Dir), old.Summary().Data)
	}
	old, err := r.open(r.Dir)
	if err != nil {
		return err
	}
	old.Close()
	result, err := r.startRun(ctx, c, old.Spec())
	if before := old.Trainer().Result().Objective.Value; err == nil && old.Summary().Status == runs.Done {
		if result.Objective.Value == before {
			c.say("The objective is that of %s, to the last bit.", r.Dir)
		} else {
			c.say("The objective was %g in %s. Another version or another kind of processor rounds differently.", before, r.Dir)
		}
	}
	return err
}
