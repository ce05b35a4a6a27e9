package server

import (
	"context"
	"fmt"
	"net/http"
	"slices"

	"github.com/bdl-studio/studio/internal/datasets"
	"github.com/bdl-studio/studio/internal/notebook"
	"github.com/bdl-studio/studio/internal/workspace"
	"github.com/bdl-studio/studio/models/refusal"
	"github.com/bdl-studio/studio/samples"
	"github.com/bdl-studio/studio/web/api"
	"github.com/bdl-studio/studio/web/i18n"
)

func (a *app) routeLessons(r *router) {
	r.Get("/lessons/{lesson}", handle(a.openLesson))
	r.api("GET /api/lessons", "List the course, in the request's language", action(a.course))
	r.api("POST /api/lessons/{lesson}/copy", "Get the personal copy of a lesson, which is made the first time", action(func(r *http.Request, _ none) (workspace.Notebook, error) {
		id, err := a.copyLesson(r)
		if err != nil {
			return workspace.Notebook{}, err
		}
		return a.space.Notebooks.Get(r.Context(), id)
	}))
	r.api("POST /api/notebooks/{notebook}/reset", "Reset the copy of a lesson. The answer is a new notebook with what it held", action(a.resetLesson).created())
}

// lessonLanguage is the page's language as the lessons name it.
func lessonLanguage(ctx context.Context) string {
	if i18n.Of(ctx) == i18n.Chinese {
		return "zh"
	}
	return "en"
}

func originalLesson(name, language string) (notebook.Document, error) {
	lesson, found := samples.FindLesson(name, language)
	if !found {
		return notebook.Document{}, datasets.NotFound(fmt.Sprintf("there is no lesson %q", name), "pick one from the course")
	}
	return notebook.Parse(name, lesson.File)
}

func (a *app) course(r *http.Request, _ none) ([]api.Lesson, error) {
	entries, err := a.space.Notebooks.List(r.Context())
	if err != nil {
		return nil, err
	}
	course, language := []api.Lesson{}, lessonLanguage(r.Context())
	for _, lesson := range samples.Lessons(language) {
		document, err := notebook.Parse(lesson.Name, lesson.File)
		if err != nil {
			return nil, err
		}
		listed := api.Lesson{Name: lesson.Name, Title: document.Title, Summary: document.Summary}
		if at := slices.IndexFunc(entries, func(e workspace.NotebookEntry) bool { return e.Lesson == lesson.Name && e.Language == language }); at >= 0 {
			listed.Copy = entries[at].ID
			// A damaged copy says so when it is opened.
			if saved, err := a.space.Notebooks.Get(r.Context(), listed.Copy); err == nil {
				document = saved.Document
			}
		}
		for _, cell := range questionsOf(document) {
			listed.Questions++
			listed.Answered += min(len(cell.Answer), 1)
		}
		course = append(course, listed)
	}
	return course, nil
}

// nextLesson returns the lesson after the named one, or nil.
func nextLesson(ctx context.Context, name string) *api.Lesson {
	lessons := samples.Lessons(lessonLanguage(ctx))
	at := slices.IndexFunc(lessons, func(lesson samples.Lesson) bool { return lesson.Name == name })
	if at < 0 || at+1 == len(lessons) {
		return nil
	}
	// The lessons are embedded, and tests read each.
	document, _ := notebook.Parse(name, lessons[at+1].File)
	return &api.Lesson{Name: lessons[at+1].Name, Title: document.Title, Summary: document.Summary}
}

func (a *app) copyLesson(r *http.Request) (id string, err error) {
	name, language := pathParam(r, "lesson"), lessonLanguage(r.Context())
	original, err := originalLesson(name, language)
	if err != nil {
		return "", err
	}
	return a.space.Notebooks.CopyLesson(r.Context(), name, language, original)
}

// openLesson is an address that a lecturer can hand out.
func (a *app) openLesson(w http.ResponseWriter, r *http.Request) error {
	id, err := a.copyLesson(r)
	if err != nil {
		status, reason := explain(err)
		return a.sendNotebooks(w, r, status, reason)
	}
	redirect(w, r, "/notebooks/"+id)
	return nil
}

func (a *app) resetLesson(r *http.Request, _ none) (workspace.Notebook, error) {
	saved, err := a.space.Notebooks.Get(r.Context(), notebookID(r))
	if err != nil {
		return saved, err
	}
	if saved.Lesson == "" {
		return saved, refusal.New("", "this notebook is not the copy of a lesson", "restore one of its revisions instead")
	}
	original, err := a.original(saved)
	if err != nil {
		return saved, err
	}
	return a.space.Notebooks.Reset(r.Context(), saved.ID, original, func(title string) string {
		return i18n.T(r.Context(), "{0} (before reset)", stem(title))
	})
}
