package server

import (
	"cmp"
	"errors"
	"fmt"
	"net/http"
	"slices"

	"github.com/bdl-studio/studio/internal/classroom"
	"github.com/bdl-studio/studio/internal/notebook"
	"github.com/bdl-studio/studio/internal/runs"
	"github.com/bdl-studio/studio/models/block"
	"github.com/bdl-studio/studio/models/engine"
	"github.com/bdl-studio/studio/models/refusal"
	"github.com/bdl-studio/studio/models/view"
	"github.com/bdl-studio/studio/samples"
	"github.com/bdl-studio/studio/web"
	"github.com/bdl-studio/studio/web/api"
)

func (s *site) routeTeacher(r *router) {
	r.Get("/class", handle(s.showClass))
	r.Get("/class/invitation", handle(func(w http.ResponseWriter, r *http.Request) error {
		return sendHTML(w, r, http.StatusOK, web.InvitationScreen(s.assets, s.links().Join))
	}))
	r.Get("/fragments/class", handle(func(w http.ResponseWriter, r *http.Request) error {
		return sendHTML(w, r, http.StatusOK, web.ClassStanding(s.describeClass(r.Context())))
	}))
	r.api("GET /api/class", "Get the roster, the handouts and the settings", action(func(r *http.Request, _ none) (api.Class, error) {
		return s.describeClass(r.Context()), nil
	}))
	r.api("PUT /api/class/settings", "Close the class to new students, and lock or hide controls", action(func(_ *http.Request, settings classroom.Settings) (none, error) {
		return none{}, s.class.Set(settings)
	}))
	r.api("POST /api/class/handouts", "Hand out a notebook or, if it has been, push its changes", action(s.handOut))
	r.api("PUT /api/class/lead", "Have the class follow your page, or stop", action(func(_ *http.Request, lead api.Switch) (none, error) {
		s.room.setLead(lead.On)
		return none{}, nil
	}))
	r.api("GET /api/class/answers.csv", "Get every student's answers", download(s.exportAnswers, "text/csv"))
	r.api("GET /api/class/work.zip", "Get every student's handouts and lessons, as Markdown and as offline pages", download(s.exportWork, "application/zip"))
	r.api("DELETE /api/class/students/{student}/hand", "Lower a student's hand", action(func(r *http.Request, _ none) (none, error) {
		student, found := s.class.Person(pathParam(r, "student"))
		if !found {
			return none{}, classroom.ErrNoStudent
		}
		s.room.setHand(student.ID, false)
		return none{}, nil
	}))
	r.api("DELETE /api/class/students/{student}", "Remove a student, and delete their work", action(func(r *http.Request, _ none) (none, error) {
		id := pathParam(r, "student")
		if err := s.class.Remove(id); err != nil {
			return none{}, err
		}
		return none{}, s.erase(id)
	}))
	r.api("DELETE /api/class", "Delete every student with their work, the handouts and the settings. The teacher's own work stays", action(func(*http.Request, none) (none, error) {
		s.room.setLead(false)
		students, err := s.class.Dismiss()
		if err != nil {
			return none{}, err
		}
		return none{}, s.erase(students...)
	}))
}

// erase stops and deletes the work of students who have left.
func (s *site) erase(students ...string) error {
	return errors.Join(s.closeDesks(false), s.class.Erase(students...))
}

func (s *site) handOut(r *http.Request, asked api.HandOut) (classroom.Handout, error) {
	saved, err := s.own.space.Notebooks.Get(r.Context(), asked.Notebook)
	if err != nil {
		return classroom.Handout{}, err
	}
	stored, err := s.own.space.Data.Store.List()
	if err = cmp.Or(err, checkShareable(saved.Document)); err != nil {
		return classroom.Handout{}, err
	}
	return s.class.HandOut(saved, stored)
}

// checkShareable refuses cells that work only in the teacher's workspace. In a student's
// they would fail, or show the student's own run of the same name.
func checkShareable(document notebook.Document) error {
	for i, cell := range document.Cells {
		if stored := cmp.Or(cell.Run, cell.Study); stored != "" && stored != runs.ExampleName {
			return refusal.New(fmt.Sprintf("cell %d", i+1), fmt.Sprintf("students do not have your run %q", stored), "show a view of a cell that trains it instead")
		}
	}
	return nil
}

func (s *site) showClass(w http.ResponseWriter, r *http.Request) (err error) {
	space := s.own.space
	page := web.ClassPage{Assets: s.assets, Class: s.describeClass(r.Context()), Data: space.Data.Choices(), Local: !s.at.exposed, Pooling: s.class.Pool() != nil}
	if page.Course, page.Notebooks, err = s.own.shelves(r); err != nil {
		return err
	}
	if page.Models, err = space.Models.List(r.Context()); err != nil {
		return err
	}
	for _, preset := range samples.Presets() {
		if slices.ContainsFunc(preset.Blocks, func(node engine.Node) bool { return node.Type == string(block.Hinge) }) {
			page.Presets = append(page.Presets, view.Entity{ID: preset.Name, Title: preset.Title})
		}
	}
	page.Preset = firstPreset
	return sendHTML(w, r, http.StatusOK, web.ClassScreen(page))
}
