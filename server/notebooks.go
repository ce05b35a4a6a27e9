package server

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"io"
	"net/http"
	"path"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/bdl-studio/studio/internal/notebook"
	"github.com/bdl-studio/studio/internal/workspace"
	"github.com/bdl-studio/studio/models/refusal"
	"github.com/bdl-studio/studio/web"
	"github.com/bdl-studio/studio/web/api"
	"github.com/bdl-studio/studio/web/i18n"
)

const (
	markdownType = "text/markdown; charset=utf-8"
	// maxEditBytes has room for two of the largest documents, as JSON.
	maxEditBytes = 3 * notebook.MaxBytes
)

func (a *app) routeNotebooks(serving context.Context, r *router) {
	r.Get("/notebooks", handle(a.showNotebooks))
	r.Get("/notebooks/{notebook}", handle(a.showNotebook))
	r.Get("/fragments/notebooks/{notebook}/revisions/{revision}", handle(a.previewRevision))
	r.api("GET /api/notebooks", "List the notebooks", action(func(r *http.Request, _ none) ([]workspace.NotebookEntry, error) {
		return a.space.Notebooks.List(r.Context())
	}))
	r.api("POST /api/notebooks", "Store a new notebook", action(a.createNotebook).created().upTo(maxEditBytes))
	r.api("POST /api/notebooks/import", "Store a notebook's Markdown file", action(a.importNotebook).created().
		takes(markdownType).upTo(notebook.MaxBytes).query("name", "The file's name, for refusals and as a title"))
	r.api("POST /api/notebooks/clips", "Add a model or a view to the end of a notebook", action(a.clip).created())
	r.api("GET /api/notebooks/{notebook}", "Get a notebook", action(func(r *http.Request, _ none) (workspace.Notebook, error) {
		return a.space.Notebooks.Get(r.Context(), notebookID(r))
	}))
	r.api("PATCH /api/notebooks/{notebook}", "Merge an edit into a notebook, cell by cell", action(a.saveNotebook).upTo(maxEditBytes))
	r.api("DELETE /api/notebooks/{notebook}", "Delete a notebook, but not its runs", action(func(r *http.Request, _ none) (none, error) {
		return none{}, a.space.Notebooks.Delete(r.Context(), notebookID(r))
	}))
	r.api("POST /api/notebooks/{notebook}/duplicate", "Copy a notebook", action(a.duplicateNotebook).created())
	r.api("GET /api/notebooks/{notebook}/markdown", "Get a notebook as a Markdown file", download(a.exportMarkdown, markdownType))
	r.api("GET /api/notebooks/{notebook}/html", "Get a notebook and its outputs as one offline page", download(a.exportHTML, "text/html"))
	r.api("GET /api/notebooks/{notebook}/revisions", "List a notebook's revisions", action(func(r *http.Request, _ none) ([]workspace.NotebookRevision, error) {
		return a.space.Notebooks.Revisions(r.Context(), notebookID(r))
	}))
	r.api("GET /api/notebooks/{notebook}/revisions/{revision}", "Get a notebook as it was", action(a.getRevision))
	r.api("POST /api/notebooks/{notebook}/revisions/{revision}/restore", "Save a revision again, as the latest", action(func(r *http.Request, _ none) (workspace.Notebook, error) {
		return a.space.Notebooks.Restore(r.Context(), notebookID(r), revisionNumber(r))
	}))
	a.routeLessons(r)
	a.routeSessions(serving, r)
}

func notebookID(r *http.Request) string { return pathParam(r, "notebook") }

// revisionNumber is one that no revision has, unless the path gives a positive number.
func revisionNumber(r *http.Request) int {
	number, _ := strconv.Atoi(pathParam(r, "revision"))
	return cmp.Or(number, -1)
}

func (a *app) showNotebooks(w http.ResponseWriter, r *http.Request) error {
	return a.sendNotebooks(w, r, http.StatusOK, nil)
}

func (a *app) sendNotebooks(w http.ResponseWriter, r *http.Request, status int, reason *refusal.Error) error {
	course, own, err := a.shelves(r)
	if err != nil {
		return err
	}
	return sendHTML(w, r, status, web.NotebookList(a.assets, course, own, reason))
}

// shelves returns the course, and the notebooks that are not its copies.
func (a *app) shelves(r *http.Request) (course []api.Lesson, own []workspace.NotebookEntry, err error) {
	if own, err = a.space.Notebooks.List(r.Context()); err == nil {
		course, err = a.course(r, none{})
	}
	return course, slices.DeleteFunc(own, func(entry workspace.NotebookEntry) bool {
		return slices.ContainsFunc(course, func(lesson api.Lesson) bool { return lesson.Copy == entry.ID })
	}), err
}

// showNotebook offers the earlier revisions of a damaged notebook, and the list in place of a missing one.
func (a *app) showNotebook(w http.ResponseWriter, r *http.Request) error {
	saved, err := a.space.Notebooks.Get(r.Context(), notebookID(r))
	if errors.Is(err, workspace.ErrDamaged) {
		return sendHTML(w, r, http.StatusOK, web.DamagedNotebook(a.assets, saved))
	}
	if err != nil {
		status, reason := explain(err)
		return a.sendNotebooks(w, r, status, reason)
	}
	page := web.NotebookPage{Assets: a.assets, News: new(notebookFeed).document(saved), Next: nextLesson(r.Context(), saved.Lesson)}
	return sendHTML(w, r, http.StatusOK, web.NotebookScreen(page))
}

func (a *app) createNotebook(r *http.Request, document notebook.Document) (workspace.Notebook, error) {
	document.Title = cmp.Or(document.Title, i18n.T(r.Context(), "Untitled notebook"))
	return a.space.Notebooks.Create(r.Context(), document)
}

// importNotebook never opens the query's name.
func (a *app) importNotebook(r *http.Request, _ none) (workspace.Notebook, error) {
	file, err := io.ReadAll(r.Body)
	if err != nil {
		return workspace.Notebook{}, err
	}
	name := r.URL.Query().Get("name")
	document, err := notebook.Parse(cmp.Or(name, "the file"), file)
	if err != nil {
		return workspace.Notebook{}, err
	}
	document.Title = cmp.Or(document.Title, strings.TrimSuffix(name, path.Ext(name)))
	return a.createNotebook(r, document)
}

func (a *app) duplicateNotebook(r *http.Request, _ none) (workspace.Notebook, error) {
	saved, err := a.space.Notebooks.Get(r.Context(), notebookID(r))
	if err != nil {
		return saved, err
	}
	saved.Document.Title = i18n.T(r.Context(), "{0} (copy)", stem(saved.Document.Title))
	return a.createNotebook(r, saved.Document)
}

// stem cuts a title so that a few words can follow it.
func stem(title string) string {
	letters := []rune(title)
	return string(letters[:min(len(letters), workspace.LongestTitle-30)])
}

func (a *app) getRevision(r *http.Request, _ none) (workspace.Notebook, error) {
	return a.space.Notebooks.Revision(r.Context(), notebookID(r), revisionNumber(r))
}

// previewRevision marks what differs from the latest revision, if that can be read.
func (a *app) previewRevision(w http.ResponseWriter, r *http.Request) error {
	earlier, err := a.getRevision(r, none{})
	if err != nil {
		return err
	}
	latest, err := a.space.Notebooks.Get(r.Context(), earlier.ID)
	if err != nil {
		latest = earlier
	}
	return sendHTML(w, r, http.StatusOK, web.RevisionPreview(earlier.Document, latest.Document))
}

func (a *app) exportMarkdown(w http.ResponseWriter, r *http.Request) error {
	saved, err := a.space.Notebooks.Get(r.Context(), notebookID(r))
	if err == nil {
		sendNotebookFile(w, saved, ".md", markdownType, saved.Document.Markdown())
	}
	return err
}

func (a *app) exportHTML(w http.ResponseWriter, r *http.Request) error {
	saved, page, err := a.offlinePage(r.Context(), notebookID(r), exportPatience)
	if err == nil {
		sendNotebookFile(w, saved, ".html", "text/html; charset=utf-8", page)
	}
	return err
}

func (a *app) offlinePage(ctx context.Context, id string, patience time.Duration) (workspace.Notebook, []byte, error) {
	saved, states, err := a.settled(ctx, id, patience)
	if err != nil {
		return saved, nil, err
	}
	var page bytes.Buffer
	// The page is opened from a disk, where the server's sub-path means nothing.
	err = web.ExportNotebook(web.WithSeat(ctx, web.Seat{}), &page, saved.Document, notebook.Draw(a.space.Notebooks.Host(), states))
	return saved, page.Bytes(), err
}

// fileStem makes text fit to be a part of a file's name.
func fileStem(text, otherwise string) string {
	words := strings.FieldsFunc(stem(text), func(r rune) bool { return r <= ' ' || strings.ContainsRune(`/\:*?"<>|.`, r) })
	return cmp.Or(strings.Join(words, "-"), otherwise)
}

func sendNotebookFile(w http.ResponseWriter, saved workspace.Notebook, extension, mediaType string, file []byte) {
	name := fileStem(saved.Document.Title, "notebook") + extension
	sendFile(w, name, mediaType, file)
}
