package server

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"log/slog"
	"net/http"
	"net/url"

	"github.com/a-h/templ"
	"github.com/go-chi/chi/v5"

	"github.com/bdl-studio/studio/internal/classroom"
	"github.com/bdl-studio/studio/internal/workspace"
	"github.com/bdl-studio/studio/models"
	"github.com/bdl-studio/studio/models/engine"
	"github.com/bdl-studio/studio/models/refusal"
	"github.com/bdl-studio/studio/web"
	"github.com/bdl-studio/studio/web/api"
	"github.com/bdl-studio/studio/web/i18n"
)

// app holds what the handlers of one person's studio share.
type app struct {
	space  *workspace.Workspace
	blocks engine.Registry
	assets *web.Assets
	frames *liveFrames
	timed  *rehearsals
	// building has a place for each request that may be building models. It is nil with no class.
	building chan struct{}
	// class and teacher are set in a student's studio. Nothing of the teacher's is sent from here.
	class   *classroom.Class
	teacher *app
	// exampleKept closes when the stored example is ready. It is nil if none is kept.
	exampleKept chan struct{}
}

func newApp(space *workspace.Workspace, assets *web.Assets) *app {
	return &app{space: space, blocks: models.Blocks(), assets: assets, timed: newRehearsals(), frames: &liveFrames{recent: map[string]*liveFrame{}}}
}

// routes returns one person's studio. Its sockets close when ctx ends.
func (a *app) routes(ctx context.Context) *router {
	r := &router{Router: chi.NewRouter()}
	r.NotFound(func(w http.ResponseWriter, _ *http.Request) {
		refuse(w, http.StatusNotFound, refusal.New("", "there is nothing at this address", "open the workbench at /"))
	})
	r.Method(http.MethodGet, "/static/*", a.assets)
	r.Get("/", handle(a.showPage))
	r.Get("/api/socket", func(w http.ResponseWriter, r *http.Request) { a.serveSocket(ctx, w, r) })
	a.routeChecks(r)
	a.routeEditing(r)
	a.routeDrawing(r)
	a.routeEstimates(r)
	a.routeModels(r)
	a.routeRuns(r)
	a.routeStudies(r)
	a.routeNotebooks(ctx, r)
	a.routeData(r)
	a.routeViews(r)
	a.routeDiagrams(r)
	a.routeGallery(r)
	a.routeHistory(r)
	a.routeGuide(r)
	a.routeBundles(r)
	a.routeQueue(r)
	a.routeHelp(r)
	a.routePredictions(r)
	routeDescription(r)
	return r
}

// handle adapts a handler that returns its failure, before it has written anything.
func handle(h func(http.ResponseWriter, *http.Request) error) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		switch err := h(w, r); {
		case err == nil:
		case r.Context().Err() != nil: // if it is the server that gave up, silence would read as success
			w.WriteHeader(http.StatusServiceUnavailable)
		default:
			status, reason := explain(err)
			refuseIn(w, r, status, reason)
		}
	}
}

// explain turns any error into a status and something to tell the user. It logs
// errors that the user's input did not cause.
func explain(err error) (int, *refusal.Error) {
	if tooLarge, ok := errors.AsType[*http.MaxBytesError](err); ok {
		return http.StatusRequestEntityTooLarge,
			refusal.New("", fmt.Sprintf("the request is over %d bytes", tooLarge.Limit), "send less; docs/api.md gives the limits")
	}
	if own, ok := errors.AsType[withStatus](err); ok {
		return own.status, own.reason
	}
	reason, refused := errors.AsType[*refusal.Error](err)
	switch {
	case errors.Is(err, workspace.ErrNotFound):
		return http.StatusNotFound, reason
	case refused:
		return http.StatusUnprocessableEntity, reason
	}
	slog.Error("a request failed", "reason", err)
	if workspace.DiskFull(err) {
		return http.StatusInsufficientStorage, refusal.New("", "the server's disk is full, so this was not saved", "delete some runs or free other space, and try again")
	}
	return http.StatusInternalServerError, refusal.New("", err.Error(), "see the server's log")
}

// withStatus is a refusal that is not about the request's content.
type withStatus struct {
	reason *refusal.Error
	status int
}

func (e withStatus) Error() string { return e.reason.Error() }

func forbidden(reason *refusal.Error) error { return withStatus{reason, http.StatusForbidden} }

// refuseIn refuses in the request's language.
func refuseIn(w http.ResponseWriter, r *http.Request, status int, reason *refusal.Error) {
	refuse(w, status, i18n.Refusal(r.Context(), reason))
}

func refuse(w http.ResponseWriter, status int, reason *refusal.Error) {
	// A verdict holds only strings, so it always encodes.
	_ = sendJSON(w, status, api.Verdict{Refusal: reason})
}

func readJSON[T any](r *http.Request) (body T, err error) {
	decoder := json.NewDecoder(r.Body)
	decoder.DisallowUnknownFields()
	err = decoder.Decode(&body)
	if _, tooLarge := errors.AsType[*http.MaxBytesError](err); err == nil || tooLarge {
		return body, err
	}
	return body, refusal.New("request body", err.Error(), "send the JSON that /api/openapi.json describes")
}

func sendJSON(w http.ResponseWriter, status int, value any) error {
	text, err := json.Marshal(value)
	if err == nil {
		send(w, status, jsonType, text)
	}
	return err
}

func sendHTML(w http.ResponseWriter, r *http.Request, status int, component templ.Component) error {
	page, err := web.Render(r.Context(), component)
	if err == nil {
		send(w, status, "text/html; charset=utf-8", []byte(page))
	}
	return err
}

// send ignores a failure to write, which means that the client has gone.
func send(w http.ResponseWriter, status int, contentType string, body []byte) {
	w.Header().Set("Content-Type", contentType)
	w.WriteHeader(status)
	_, _ = w.Write(body)
}

// pathParam decodes a part of the path. Chi leaves it escaped when the client
// escaped it otherwise than Go would.
func pathParam(r *http.Request, name string) string {
	value := chi.URLParam(r, name)
	if decoded, err := url.PathUnescape(value); err == nil && r.URL.RawPath != "" {
		return decoded
	}
	return value
}
