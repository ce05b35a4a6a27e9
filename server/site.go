package server

import (
	"context"
	"errors"
	"net/http"
	"runtime"
	"sync"
	"time"

	"github.com/bdl-studio/studio/internal/catalogue"
	"github.com/bdl-studio/studio/internal/classroom"
	"github.com/bdl-studio/studio/internal/workspace"
	"github.com/bdl-studio/studio/web"
)

// site is the whole server. Each person has a desk: a workspace in a folder of its own,
// and a router whose handlers know no other. So a route cannot reach another's work.
type site struct {
	config     Config
	at         address
	assets     *web.Assets
	benchmarks *catalogue.Catalogue
	// serving ends when the server stops, and its sockets with it.
	serving context.Context
	// class is nil unless people sign in.
	class          *classroom.Class
	own            *desk // the teacher's, or the one user's
	guesses, joins *throttle
	room           *room
	building       chan struct{}

	mu       sync.Mutex
	students map[string]func() (*desk, error) // by id; nil once closed
}

// desk is one person's studio.
type desk struct {
	*app
	person string // their id
	router *router
	// life ends when the desk closes.
	life context.Context
	end  func()
	// using is read-locked for as long as a request uses the desk.
	using sync.RWMutex
	// errand is held while a handout or a seed passes between the desk and the class.
	errand sync.Mutex
}

func openSite(serving context.Context, config Config, at address) (s *site, err error) {
	s = &site{config: config, at: at, assets: web.NewAssets(), serving: serving, students: map[string]func() (*desk, error){}}
	s.guesses, s.joins, s.room = newGuessThrottle(), newJoinThrottle(), newRoom()
	if config.Classroom {
		s.building = make(chan struct{}, max(runtime.NumCPU()/2, 1))
	}
	if s.benchmarks, err = catalogue.New(config.Mirror); err != nil {
		return nil, err
	}
	if config.Classroom || at.exposed {
		if s.class, err = classroom.Open(config.Dir); err != nil {
			return nil, err
		}
	}
	if s.own, err = s.open(classroom.TeacherID, config.Dir); err != nil && s.class != nil {
		err = errors.Join(err, s.class.Close())
	}
	return s, err
}

// open is the one place where a person's workspace is opened.
func (s *site) open(person, dir string) (*desk, error) {
	space, err := workspace.Open(context.WithoutCancel(s.serving), dir, s.config.Data)
	if err != nil {
		return nil, err
	}
	space.SetShare(s.shareOf(person))
	space.Data.Downloads.Catalogue = s.benchmarks
	d := &desk{app: newApp(space, s.assets), person: person}
	d.building = s.building
	if person != classroom.TeacherID {
		d.class, d.teacher, d.timed = s.class, s.own.app, s.own.timed
		space.Data.Borrow(s.own.space.Data, s.class.Lent)
	}
	life, end := context.WithCancel(context.WithoutCancel(s.serving))
	d.life, d.end = life, end
	if s.config.Example {
		stop := d.keepExample(life)
		d.end = func() { end(); stop() }
	}
	d.router = d.routes(s.serving)
	if s.class != nil {
		s.routeSession(d.router)
	}
	if s.config.Classroom {
		s.routeClass(d)
	}
	return d, nil
}

// deskOf opens a student's desk the first time that it is needed.
func (s *site) deskOf(id string) (*desk, error) {
	if id == classroom.TeacherID {
		return s.own, nil
	}
	s.mu.Lock()
	_, enrolled := s.class.Person(id)
	if !enrolled || s.students == nil {
		s.mu.Unlock()
		return nil, classroom.ErrNoStudent
	}
	open := s.students[id]
	if open == nil {
		open = sync.OnceValues(func() (*desk, error) {
			d, err := s.open(id, s.class.Dir(id))
			if err != nil { // the next request tries again
				s.mu.Lock()
				defer s.mu.Unlock()
				delete(s.students, id)
			}
			return d, err
		})
		s.students[id] = open
	}
	s.mu.Unlock()
	return open()
}

// withDesk keeps a person's desk open while use runs.
func (s *site) withDesk(id string, use func(*desk) error) error {
	d, err := s.deskOf(id)
	if err != nil {
		return err
	}
	if !d.using.TryRLock() {
		return classroom.ErrNoStudent
	}
	defer d.using.RUnlock()
	if d != s.own && d.life.Err() != nil {
		return classroom.ErrNoStudent
	}
	return use(d)
}

// serveUntil cuts a request off when ctx ends, even if it is waiting for its client.
func serveUntil(ctx context.Context, h http.Handler, w http.ResponseWriter, r *http.Request) {
	request, cancel := context.WithCancel(r.Context())
	defer cancel()
	cut := make(chan struct{})
	stop := context.AfterFunc(ctx, func() {
		defer close(cut)
		cancel()
		// A connection that takes no deadline has closed already.
		control, soon := http.NewResponseController(w), time.Now().Add(shutdownGrace)
		_, _ = control.SetReadDeadline(soon), control.SetWriteDeadline(soon)
	})
	defer func() {
		if !stop() {
			<-cut
		}
	}()
	h.ServeHTTP(w, r.WithContext(request))
}

// close waits for the desk's requests, and then stops and saves its runs.
func (d *desk) close() error {
	d.end()
	d.using.Lock()
	defer d.using.Unlock()
	return d.space.Close()
}

// closeDesks closes those of the students who have left the class, or all.
func (s *site) closeDesks(all bool) error {
	var leaving []func() (*desk, error)
	s.mu.Lock()
	for id, open := range s.students {
		if _, enrolled := s.class.Person(id); all || !enrolled {
			leaving = append(leaving, open)
			delete(s.students, id)
		}
	}
	if all {
		s.students = nil
	}
	s.mu.Unlock()

	failures := make([]error, len(leaving))
	var closing sync.WaitGroup
	for i, open := range leaving {
		closing.Go(func() {
			if d, err := open(); err == nil {
				failures[i] = d.close()
			}
		})
	}
	closing.Wait()
	return errors.Join(failures...)
}

func (s *site) close() error {
	err := errors.Join(s.closeDesks(true), s.own.close())
	if s.class != nil {
		err = errors.Join(err, s.class.Close())
	}
	return err
}
