package server

import (
	"log/slog"
	"net/http"
	"runtime"
	"time"

	"github.com/bdl-studio/studio/internal/classroom"
	"github.com/bdl-studio/studio/internal/queue"
	"github.com/bdl-studio/studio/internal/workspace"
)

// Caps are what each student may take. Zero is no cap.
type Caps struct {
	Runs            int           // live at once
	Time            time.Duration // of training, for one model
	Memory, Storage int64         // in bytes: for one model, and for the workspace
}

// shareOf returns a person's part of the server.
func (s *site) shareOf(person string) (share workspace.Share) {
	var caps Caps
	if person != classroom.TeacherID {
		caps = s.config.Caps
	}
	if s.config.Queue != nil {
		share = workspace.Share{Seat: s.config.Queue.Seat(queue.Limits{Time: caps.Time, Memory: caps.Memory}), Runs: caps.Runs, Storage: caps.Storage}
	}
	if s.config.Classroom {
		share.Threads, share.Frugal = 1, person != classroom.TeacherID
	}
	return share
}

// keepResponsive gives requests threads of their own, so that they need not wait for Go to
// take one from training. It returns the function that undoes it.
func keepResponsive() (undo func()) {
	before := runtime.GOMAXPROCS(0)
	runtime.GOMAXPROCS(2*before + 2)
	return func() { runtime.GOMAXPROCS(before) }
}

func (a *app) routeQueue(r *router) {
	r.api("GET /api/queue", "List your runs and studies that are waiting, each with its place and wait",
		action(func(*http.Request, none) ([]queue.Wait, error) { return a.space.Waits(), nil }))
}

// longestWaitToBuild keeps one slow request from holding up the others.
const longestWaitToBuild = 5 * time.Second

// inTurn makes a request that loads data and builds models wait for the others of a class,
// so that thirty at once leave a processor for pages.
func (a *app) inTurn(e *endpoint) *endpoint {
	serve := e.serve
	e.serve = func(w http.ResponseWriter, r *http.Request) error {
		if a.building != nil {
			select {
			case a.building <- struct{}{}:
				defer func() { <-a.building }()
			case <-time.After(longestWaitToBuild):
			}
		}
		return serve(w, r)
	}
	return e
}

// withinStorage refuses an upload that the workspace has no room for.
func (a *app) withinStorage(e *endpoint) *endpoint {
	serve := e.serve
	e.serve = func(w http.ResponseWriter, r *http.Request) error {
		room, err := a.space.Room()
		if err != nil {
			return err
		}
		r.Body = http.MaxBytesReader(w, r.Body, room)
		return serve(w, r)
	}
	return e
}

// resumeInterrupted sets going what was training when the server last ended.
func (s *site) resumeInterrupted() {
	dirs := map[string]string{classroom.TeacherID: s.config.Dir}
	if s.config.Classroom {
		for _, student := range s.class.Record().Students {
			dirs[student.ID] = s.class.Dir(student.ID)
		}
	}
	for person, dir := range dirs {
		for _, name := range workspace.Interrupted(dir) {
			if s.serving.Err() != nil {
				return
			}
			if err := s.withDesk(person, func(d *desk) error { return d.space.Resume(name) }); err != nil {
				slog.Warn("could not resume", "person", person, "name", name, "reason", err)
			} else {
				slog.Info("resumed", "person", person, "name", name)
			}
		}
	}
}
