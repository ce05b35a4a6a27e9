package server

import (
	"context"
	"net/http"
	"net/url"
	"strings"

	"github.com/go-chi/chi/v5"

	"github.com/bdl-studio/studio/internal/classroom"
	"github.com/bdl-studio/studio/models/refusal"
	"github.com/bdl-studio/studio/web"
)

// handler returns the whole server: its guards, and behind them each person's router.
func (s *site) handler() http.Handler {
	seat := web.Seat{Root: s.at.public.Path, Base: s.at.public.Path, Queued: s.config.Queue != nil}
	guards := chi.Chain(s.answerHealth, logRequests, recoverPanics, setPolicies, web.ReadSettings, s.at.requireKnownHost, s.at.refuseOtherSites, stripRoot(seat))
	if s.class == nil {
		return guards.Handler(s.own.router)
	}
	visitors := s.visitorRoutes()
	return guards.Handler(handle(func(w http.ResponseWriter, r *http.Request) error {
		person, signedIn := s.identify(r)
		seat := web.SeatOf(r.Context())
		if seat.Role = s.roleOf(person); !signedIn {
			seat.Queued = false // a visitor has no queue to ask about
			visitors.ServeHTTP(w, r.WithContext(web.WithSeat(r.Context(), seat)))
			return nil
		}
		r = r.WithContext(context.WithValue(web.WithSeat(r.Context(), seat), personKey{}, person))
		return s.withDesk(person.ID, func(d *desk) error {
			serve := s.serveOwn
			if s.config.Classroom && strings.HasPrefix(r.URL.Path, watchingPrefix) {
				serve = s.watch
			}
			serveUntil(d.life, handle(func(w http.ResponseWriter, r *http.Request) error { return serve(d, w, r) }), w, r)
			return nil
		})
	}))
}

type personKey struct{}

// personOf returns who made a request. It is the zero Person where nobody has signed in.
func personOf(r *http.Request) classroom.Person {
	person, _ := r.Context().Value(personKey{}).(classroom.Person)
	return person
}

func (s *site) roleOf(person classroom.Person) web.Role {
	switch {
	case person.ID == "":
		return web.Visitor
	case !s.config.Classroom:
		return web.Owner
	case person.Teaches():
		return web.Teacher
	}
	return web.Student
}

// identify reads the cookie or, from a script, the key. A resume code is too short to
// be taken here, where guesses are not counted.
func (s *site) identify(r *http.Request) (classroom.Person, bool) {
	if key, given := strings.CutPrefix(r.Header.Get("Authorization"), "Bearer "); given {
		if person, _ := s.class.Knowing(key); person.Teaches() {
			return person, true
		}
	}
	for _, cookie := range r.CookiesNamed(s.cookieName()) {
		if person, found := s.class.Bearing(cookie.Value); found && (person.Teaches() || s.config.Classroom) {
			return person, true
		}
	}
	return classroom.Person{}, false
}

// visitorRoutes are all that can be reached without signing in.
func (s *site) visitorRoutes() *router {
	r := &router{Router: chi.NewRouter()}
	askToSignIn := func(w http.ResponseWriter, r *http.Request) {
		if r.Method == http.MethodGet && isPage(r.URL.Path) {
			redirect(w, r, "/join?"+url.Values{"next": {r.URL.RequestURI()}}.Encode())
			return
		}
		w.Header().Set("WWW-Authenticate", "Bearer")
		refuseIn(w, r, http.StatusUnauthorized, refusal.New("", "you are not signed in", "reload the page to sign in"))
	}
	r.NotFound(askToSignIn)
	r.MethodNotAllowed(askToSignIn)
	r.Method(http.MethodGet, "/static/*", s.assets)
	s.routeSession(r)
	return r
}

func isPage(path string) bool {
	return !strings.HasPrefix(path, "/api/") && !strings.HasPrefix(path, "/fragments/")
}

// redirect sends the browser to an address of the studio, given from its root.
func redirect(w http.ResponseWriter, r *http.Request, path string) {
	http.Redirect(w, r, web.SeatOf(r.Context()).Base+path, http.StatusSeeOther)
}
