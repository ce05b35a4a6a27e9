package server

import (
	"context"
	"errors"
	"net/http"

	"github.com/bdl-studio/studio/internal/classroom"
	"github.com/bdl-studio/studio/internal/notebook"
	"github.com/bdl-studio/studio/internal/workspace"
	"github.com/bdl-studio/studio/web/api"
	"github.com/bdl-studio/studio/web/i18n"
)

// routeClass adds what a class needs. A route for one role is not in the other's router at all.
func (s *site) routeClass(d *desk) {
	d.router.api("POST /api/class/pulse", "Say where a page is, and get the class's news", action(func(r *http.Request, pulse api.Pulse) (api.ClassNews, error) {
		return s.pulse(r.Context(), d, personOf(r), pulse), nil
	}))
	s.routePool(d)
	if d.person == classroom.TeacherID {
		s.routeTeacher(d.router)
		return
	}
	d.router.Get("/handouts/{handout}", handle(func(w http.ResponseWriter, r *http.Request) error {
		handout, err := s.class.Handout(pathParam(r, "handout"))
		var id string
		if err == nil {
			id, err = d.deliver(r.Context(), handout)
		}
		if err != nil {
			status, reason := explain(err)
			return d.sendNotebooks(w, r, status, reason)
		}
		redirect(w, r, "/notebooks/"+id)
		return nil
	}))
	d.router.api("PUT /api/class/hand", "Raise or lower your hand", action(func(_ *http.Request, hand api.Switch) (none, error) {
		s.room.setHand(d.person, hand.On)
		return none{}, nil
	}))
}

// pulse also brings a student's handouts up to date, so that latecomers and those who were offline need no case of their own.
func (s *site) pulse(ctx context.Context, d *desk, person classroom.Person, pulse api.Pulse) (news api.ClassNews) {
	s.room.hear(person.ID, pulse)
	record := s.class.Record()
	if len(record.Handouts) > 0 {
		news.Handout = &record.Handouts[len(record.Handouts)-1]
	}
	news.Lead, _, _ = s.room.shown()
	watched, listeners := pulse.Watching, record.Students
	var undelivered, ungathered error
	if !person.Teaches() {
		watched, listeners = classroom.TeacherID, []classroom.Person{person}
		news.Name, news.ResumeCode, news.Controls = person.Name, person.ResumeCode(), record.Controls
		undelivered = d.catchUp(ctx, person)
	}
	news.Shown = s.shownTo(ctx, person, watched)
	for _, student := range listeners {
		if s.room.presence(student.ID).hand {
			news.Hands++
		}
	}
	news.Pool, ungathered = s.gather(person)
	if err := errors.Join(undelivered, ungathered); err != nil && ctx.Err() == nil {
		_, reason := explain(err)
		news.Refusal = i18n.Refusal(ctx, reason)
	}
	return news
}

// catchUp delivers each handout of which the student lacks the latest version.
func (d *desk) catchUp(ctx context.Context, student classroom.Person) (err error) {
	for _, handout := range d.class.Record().Handouts {
		if student.Has[handout.ID] < handout.Version {
			_, failure := d.deliver(ctx, handout)
			err = errors.Join(err, failure)
		}
	}
	return err
}

func (d *desk) deliver(ctx context.Context, handout classroom.Handout) (id string, err error) {
	d.errand.Lock()
	defer d.errand.Unlock()
	return d.class.Deliver(ctx, handout, d.person, d.space.Notebooks)
}

// original returns the lesson or the handout that a notebook is the copy of.
func (a *app) original(saved workspace.Notebook) (notebook.Document, error) {
	if a.class == nil || !classroom.IsHandout(saved.Lesson) {
		return originalLesson(saved.Lesson, saved.Language)
	}
	handout, err := a.class.Handout(saved.Lesson)
	if err != nil {
		return notebook.Document{}, err
	}
	return a.class.Document(handout)
}
