package classroom

import (
	"bytes"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/bdl-studio/studio/internal/datasets"
	"github.com/bdl-studio/studio/internal/folder"
	"github.com/bdl-studio/studio/internal/notebook"
	"github.com/bdl-studio/studio/internal/workspace"
)

// handoutPrefix and a handout's id are the lesson that a student's copy is of.
const handoutPrefix = "handout-"

// Handout is a notebook of the teacher's of which each student gets a copy.
type Handout struct {
	ID      string `json:"id"` // that of the teacher's notebook
	Title   string `json:"title"`
	Version int    `json:"version"` // from 1
	// Data has the teacher's stored data sets that it names, each with the time that it was created.
	Data map[string]time.Time `json:"data,omitempty"`
}

// Lesson returns what a student's notebook records as its origin.
func (h Handout) Lesson() string { return handoutPrefix + h.ID }

// IsHandout reports whether a notebook's lesson is a handout.
func IsHandout(lesson string) bool { return strings.HasPrefix(lesson, handoutPrefix) }

// Handout finds a handout by its id, or by the lesson of a copy.
func (c *Class) Handout(name string) (Handout, error) {
	for _, h := range c.Record().Handouts {
		if h.ID == name || h.Lesson() == name {
			return h, nil
		}
	}
	return Handout{}, datasets.NotFound("there is no such handout", "ask your teacher to hand it out")
}

func (c *Class) versionFile(id string, version int) string {
	return filepath.Join(c.dir, handoutsFolder, fmt.Sprintf("%s.%d.md", id, version))
}

// Document returns a handout at its version.
func (c *Class) Document(h Handout) (notebook.Document, error) {
	path := c.versionFile(h.ID, h.Version)
	file, err := os.ReadFile(path)
	if err != nil {
		return notebook.Document{}, err
	}
	return notebook.Parse(filepath.Base(path), file)
}

func withoutAnswers(document notebook.Document) []byte {
	document.Cells = slices.Clone(document.Cells)
	for i := range document.Cells {
		document.Cells[i].Answer = ""
	}
	return document.Markdown()
}

// Current reports whether a handout is what the teacher's notebook would now give.
func (c *Class) Current(h Handout, document notebook.Document) bool {
	file, err := os.ReadFile(c.versionFile(h.ID, h.Version))
	return err == nil && bytes.Equal(file, withoutAnswers(document))
}

// HandOut gives the class a notebook without its answers or, if it has been handed
// out before, a new version. It becomes the last of the handouts, and lends those of the
// stored sets that it names.
func (c *Class) HandOut(saved workspace.Notebook, stored []datasets.Set) (handed Handout, err error) {
	err = c.change(func(r *Record) error {
		handed = Handout{ID: saved.ID}
		if at := slices.IndexFunc(r.Handouts, func(h Handout) bool { return h.ID == saved.ID }); at >= 0 {
			handed = r.Handouts[at]
			r.Handouts = slices.Delete(r.Handouts, at, at+1)
		}
		if !c.Current(handed, saved.Document) {
			handed.Title, handed.Version = saved.Document.Title, handed.Version+1
			if err := os.MkdirAll(filepath.Join(c.dir, handoutsFolder), 0o777); err != nil {
				return err
			}
			if err := folder.ReplaceBytes(c.versionFile(handed.ID, handed.Version), withoutAnswers(saved.Document)); err != nil {
				return err
			}
		}
		handed.Data = namedSets(saved.Document, stored)
		r.Handouts = append(r.Handouts, handed)
		return nil
	})
	return handed, err
}

// Deliver makes a student's copy of a handout, or brings it up to date, and returns
// its id. Calls for one student must not overlap.
func (c *Class) Deliver(ctx context.Context, h Handout, studentID string, notebooks *workspace.Notebooks) (id string, err error) {
	latest, err := c.Document(h)
	if err != nil {
		return "", err
	}
	id, err = notebooks.CopyLesson(ctx, h.Lesson(), "", latest)
	student, _ := c.Person(studentID)
	had := student.Has[h.ID]
	if err != nil || had >= h.Version {
		return id, err
	}
	// A copy with no version was made just now, or just before a crash. Revising twice does no harm.
	earlier, err := c.Document(Handout{ID: h.ID, Version: max(had, 1)})
	if err == nil {
		err = notebooks.Revise(ctx, id, earlier, latest)
	}
	if err != nil {
		return id, err
	}
	return id, c.changeStudent(studentID, func(p *Person) {
		if p.Has == nil {
			p.Has = map[string]int{}
		}
		p.Has[h.ID] = h.Version
	})
}
