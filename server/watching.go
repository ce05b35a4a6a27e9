package server

import (
	"cmp"
	"context"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"github.com/go-chi/chi/v5"

	"github.com/bdl-studio/studio/internal/classroom"
	"github.com/bdl-studio/studio/internal/runs"
	"github.com/bdl-studio/studio/internal/workspace"
	"github.com/bdl-studio/studio/models/refusal"
	"github.com/bdl-studio/studio/web"
	"github.com/bdl-studio/studio/web/api"
)

// Under /people/ID/ lies that person's studio, to look at only. This is the one way from
// a request to another's work: the teacher may see a student's, and a student may see
// what the teacher is showing. A route that is not listed here is refused to students.
const watchingPrefix = "/people/"

var (
	// common routes are the same for everyone, so the watcher's own router answers.
	common = []string{"/static/", "/api/class/pool", "/class/pool", "/api/queue"}
	// computations are posted, but change nothing. A student's own router answers them.
	computations = []string{"/api/check", "/api/edit/", "/api/diagram", "/api/yaml", "/fragments/story"}
	// copying pages make a notebook when they are opened.
	copying = []string{"/lessons/", "/handouts/"}
	// followed routes serve the run, the study or the notebook on show.
	followed = []string{
		"/api/socket", "/api/example", "/api/notebooks/{notebook}/socket",
		"/api/runs/{run}", "/fragments/runs/{run}", "/api/runs/{run}/exchange", "/api/runs/{run}/card", "/api/runs/{run}/users",
		"/api/runs/{run}/views/{view}", "/api/runs/{run}/views/{view}/rows",
		"/api/studies/{study}", "/api/studies/{study}/users", "/api/studies/{study}/views/{view}",
	}
)

var (
	errOnlyWatching = forbidden(refusal.New("", "you are watching someone else's studio, so nothing can be changed", "go back to your own"))
	errNotShown     = forbidden(refusal.New("", "this is someone else's work", "go back to your own"))
)

func under(prefixes []string, r *http.Request) bool {
	return slices.ContainsFunc(prefixes, func(prefix string) bool { return strings.HasPrefix(r.URL.Path, prefix) })
}

// match returns the pattern that the router would serve a request with, and its parameters.
func (r *router) match(request *http.Request) (pattern string, params *chi.Context) {
	params = chi.NewRouteContext()
	return r.Find(params, request.Method, cmp.Or(request.URL.RawPath, request.URL.Path)), params
}

// watch serves a request under watchingPrefix, for the person whose desk is own.
func (s *site) watch(own *desk, w http.ResponseWriter, r *http.Request) error {
	id, _, _ := strings.Cut(strings.TrimPrefix(r.URL.Path, watchingPrefix), "/")
	watched, found := s.class.Person(id)
	if !found || watched.Teaches() == personOf(r).Teaches() {
		return errNotShown
	}
	seat := web.SeatOf(r.Context())
	seat.Base += watchingPrefix + id
	http.StripPrefix(watchingPrefix+id, handle(func(w http.ResponseWriter, r *http.Request) error {
		switch {
		case under(common, r), watched.Teaches() && under(computations, r):
			return s.serveOwn(own, w, r)
		case r.Method != http.MethodGet && !under(computations, r), under(copying, r):
			return errOnlyWatching
		case watched.Teaches():
			return s.follow(w, r)
		}
		return s.withDesk(id, func(d *desk) error { serveUntil(d.life, d.router, w, r); return nil })
	})).ServeHTTP(w, r.WithContext(web.WithSeat(r.Context(), seat)))
	return nil
}

// follow serves a student what the teacher is showing, and cuts it off when that changes.
func (s *site) follow(w http.ResponseWriter, r *http.Request) error {
	_, place, lasts := s.room.shown()
	asked, _ := showablePlace(r.URL.RequestURI())
	show := newShow(s.own.space, place.Path)
	if show.check(r.Context()) != nil {
		place.Path = ""
	}
	switch page := isPage(r.URL.Path); {
	case page && place.Path == "":
		http.Redirect(w, r, s.at.public.Path+"/", http.StatusSeeOther)
		return nil
	case page && asked != place.Path:
		redirect(w, r, place.Path)
		return nil
	case place.Path == "":
		return errNotShown
	case page:
		s.own.router.ServeHTTP(w, r)
		return nil
	}
	pattern, params := s.own.router.match(r)
	subject, book := api.Subject{Run: params.URLParam("run"), Study: params.URLParam("study")}, params.URLParam("notebook")
	if !slices.Contains(followed, pattern) || book != "" && book != show.notebook || subject != (api.Subject{}) && !show.has(r.Context(), subject) {
		return errNotShown
	}
	if r = r.WithContext(context.WithValue(r.Context(), showKey{}, show)); strings.HasSuffix(pattern, "/socket") {
		serveUntil(lasts, s.own.router, w, r)
	} else {
		s.own.router.ServeHTTP(w, r)
	}
	return nil
}

// show is what one of the teacher's pages has on it.
type show struct {
	space                       *workspace.Workspace
	model, run, study, notebook string
}

type showKey struct{}

// newShow takes an address that showablePlace returned.
func newShow(space *workspace.Workspace, address string) show {
	shown := show{space: space}
	at, _ := url.Parse(address)
	switch section, name, _ := strings.Cut(strings.TrimPrefix(at.Path, "/"), "/"); section {
	case "":
		shown.model, shown.run = at.Query().Get("model"), at.Query().Get("run")
	case "studies":
		shown.study = name
	case "notebooks":
		shown.notebook = name
	}
	return shown
}

// check fails if the notebook on show cannot be read, as its page would then list the others.
func (s show) check(ctx context.Context) (err error) {
	if s.notebook != "" {
		_, err = s.space.Notebooks.Get(ctx, s.notebook)
	}
	return err
}

// has counts the stored example, which everyone has a copy of, and what a notebook's cells show.
func (s show) has(ctx context.Context, subject api.Subject) bool {
	if subject == (api.Subject{}) {
		return false
	}
	if subject == (api.Subject{Run: s.run, Study: s.study}) || subject == (api.Subject{Run: runs.ExampleName}) {
		return true
	}
	open, err := s.space.Notebooks.Acquire(ctx, s.notebook)
	if err != nil {
		return false
	}
	defer open.Release()
	_, session, _ := open.Current()
	states, _ := session.Snapshot()
	for _, state := range states {
		for _, output := range state.Outputs {
			if live := output.Live; live != nil && subject == (api.Subject{Run: live.Run, Study: live.Study}) {
				return true
			}
		}
	}
	return false
}

// mayWatch reports whether a socket may follow a subject of its workspace.
func mayWatch(ctx context.Context, subject api.Subject) bool {
	show, limited := ctx.Value(showKey{}).(show)
	return !limited || show.has(ctx, subject)
}

// shownTo returns the place of the person whom another is watching, or nil if they may not know it.
func (s *site) shownTo(ctx context.Context, watcher classroom.Person, id string) *api.Shown {
	watched, found := s.class.Person(id)
	if !found || watched.Teaches() == watcher.Teaches() {
		return nil
	}
	shown := &api.Shown{Name: watched.Name, Place: s.room.presence(id).Place}
	if watched.Teaches() {
		if _, shown.Place, _ = s.room.shown(); shown.Path == "" {
			return nil
		}
	}
	err := s.withDesk(id, func(d *desk) error {
		show := newShow(d.space, shown.Path)
		model, _ := d.space.Models.Get(ctx, show.model) // with no model at the place there is no revision
		shown.Revision = model.Revision
		return show.check(ctx)
	})
	if err != nil && watched.Teaches() {
		return nil
	}
	return shown
}
