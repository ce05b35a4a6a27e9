package server

import (
	"archive/zip"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"slices"
	"strings"
	"time"

	"github.com/bdl-studio/studio/internal/classroom"
	"github.com/bdl-studio/studio/internal/workspace"
	"github.com/bdl-studio/studio/models/view"
	"github.com/bdl-studio/studio/viz"
)

// collectPatience is how long each notebook's running cells are waited for.
const collectPatience = 3 * time.Second

// paper is a student's copy of a handout or a lesson, or the reason why their work cannot be read.
type paper struct {
	student classroom.Person
	workspace.Notebook
	failure error
}

// papers are in the order of the students' names. One student's damaged work stops nobody else's.
func (s *site) papers(ctx context.Context) (papers []paper) {
	students := slices.SortedFunc(slices.Values(s.class.Record().Students), func(a, b classroom.Person) int {
		return strings.Compare(strings.ToLower(a.Name), strings.ToLower(b.Name))
	})
	for _, student := range students {
		err := s.withDesk(student.ID, func(d *desk) error {
			failure := d.catchUp(ctx, student)
			entries, err := d.space.Notebooks.List(ctx)
			slices.SortFunc(entries, func(a, b workspace.NotebookEntry) int {
				return cmp.Or(strings.Compare(a.Title, b.Title), strings.Compare(a.ID, b.ID))
			})
			for _, entry := range entries {
				if entry.Lesson != "" {
					saved, err := d.space.Notebooks.Get(ctx, entry.ID)
					papers = append(papers, paper{student, saved, err})
				}
			}
			return errors.Join(failure, err)
		})
		if err != nil {
			papers = append(papers, paper{student: student, failure: err})
		}
	}
	return papers
}

// writeAnswers starts with a byte order mark, without which Excel garbles Chinese names.
func writeAnswers(w io.Writer, papers []paper) error {
	if _, err := io.WriteString(w, "\ufeff"); err != nil {
		return err
	}
	var rows [][]any
	for _, p := range papers {
		if p.failure != nil {
			rows = append(rows, []any{p.student.Name, "", "", "", "", p.failure.Error()})
			continue
		}
		for _, cell := range questionsOf(p.Document) {
			rows = append(rows, []any{p.student.Name, p.Document.Title, cell.ID, cell.Source, cell.Answer, ""})
		}
	}
	return viz.WriteCSV(w, view.Table{Header: []string{"student", "notebook", "cell", "question", "answer", "problem"}, Rows: slices.Values(rows)})
}

func (s *site) exportAnswers(w http.ResponseWriter, r *http.Request) error {
	return writeAnswers(&attachment{w, "answers.csv", "text/csv; charset=utf-8"}, s.papers(r.Context()))
}

// exportWork streams, so that neither memory nor a proxy's patience limits the class's size.
func (s *site) exportWork(w http.ResponseWriter, r *http.Request) error {
	// Only writing can fail, and then the client has gone.
	_ = s.writeWork(r.Context(), zip.NewWriter(&attachment{w, "class.zip", zipType}))
	return nil
}

func (s *site) writeWork(ctx context.Context, archive *zip.Writer) error {
	create := func(name string) (io.Writer, error) {
		return archive.CreateHeader(&zip.FileHeader{Name: name, Method: zip.Deflate, Modified: time.Now()})
	}
	add := func(name string, content []byte) error {
		file, err := create(name)
		if err == nil {
			_, err = file.Write(content)
		}
		return err
	}
	papers := s.papers(ctx)
	file, err := create("answers.csv")
	if err != nil {
		return err
	}
	if err := writeAnswers(file, papers); err != nil {
		return err
	}
	taken := map[string]int{}
	for _, p := range papers {
		if p.failure != nil {
			continue // answers.csv says why
		}
		name := fileStem(p.student.Name, "student") + "-" + p.student.ID + "/" + fileStem(p.Document.Title, "notebook")
		key := strings.ToLower(name)
		if taken[key]++; taken[key] > 1 {
			name = fmt.Sprintf("%s.%d", name, taken[key])
		}
		var page []byte
		extension := ".html"
		if err := s.withDesk(p.student.ID, func(d *desk) (err error) {
			defer d.space.Notebooks.Rest(p.ID) // or a whole class's sessions would linger
			_, page, err = d.offlinePage(ctx, p.ID, collectPatience)
			return err
		}); err != nil {
			page, extension = []byte(err.Error()), ".problem.txt"
		}
		if err := errors.Join(add(name+".md", p.Document.Markdown()), add(name+extension, page), ctx.Err()); err != nil {
			return err
		}
	}
	return archive.Close()
}
