package server

import (
	"archive/zip"
	"encoding/csv"
	"io"
	"os"
	"path"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/bdl-studio/studio/internal/classroom"
	"github.com/bdl-studio/studio/internal/notebook"
	"github.com/bdl-studio/studio/internal/runs"
	"github.com/bdl-studio/studio/internal/workspace"
	"github.com/bdl-studio/studio/models/compare"
	"github.com/bdl-studio/studio/web/api"
)

func quiz() []notebook.Cell {
	return []notebook.Cell{
		{ID: "guess", Kind: notebook.Question, Source: "Wich wins?", Choices: []string{"ZV", "LV"}, Answer: "LV"},
		{ID: "why", Kind: notebook.Question, Source: "Why?"},
		{ID: "doubt", Kind: notebook.Control, Widget: notebook.Slider, Name: "doubt", Value: "1", Max: 5},
		{ID: "note", Kind: notebook.Markdown, Source: "A note"},
	}
}

func (c *client) handOut(id string) {
	c.t.Helper()
	c.try(exchange{request: "POST /api/class/handouts", body: api.HandOut{Notebook: id}, status: 200})
}

// handout returns the student's copy, after the pulse that delivers it.
func (c *client) handout() workspace.Notebook {
	c.t.Helper()
	c.pulse("/")
	entries := decode[[]workspace.NotebookEntry](c.try(exchange{request: "GET /api/notebooks", status: 200}))
	at := slices.IndexFunc(entries, func(e workspace.NotebookEntry) bool { return e.Lesson != "" })
	return decode[workspace.Notebook](c.try(exchange{request: "GET /api/notebooks/" + entries[at].ID, status: 200}))
}

func (c *client) answer(guess, why string) {
	c.t.Helper()
	c.editNotebook(c.handout().ID, func(cells []notebook.Cell) []notebook.Cell {
		cells[0].Answer, cells[1].Answer, cells[2].Value = guess, why, "3"
		return cells
	})
}

func TestAFixKeepsAnswersAcrossARestart(t *testing.T) {
	dir := t.TempDir()
	visitor, teacher := serveClass(t, Config{Dir: dir})
	ada, original := visitor.join("Ada"), teacher.newNotebook("Quiz", quiz()...)
	teacher.handOut(original.ID)
	if got := ada.handout().Document.Cells[0].Answer; got != "" {
		t.Errorf("the teacher's answer %q was handed out", got)
	}
	ada.answer("ZV", "Because")
	ada.editNotebook(ada.handout().ID, func(cells []notebook.Cell) []notebook.Cell { cells[3].Source = "My note"; return cells })

	// Ada is away for two fixes: a typo with a new cell, and then the removal of a question that she answered.
	teacher.editNotebook(original.ID, func(cells []notebook.Cell) []notebook.Cell {
		cells[0].Source, cells[2].Max, cells[2].Value, cells[3].Source = "Which wins?", 9, "2", "A better note"
		return append(cells, notebook.Cell{ID: "new", Kind: notebook.Markdown, Source: "New"})
	})
	if !teacher.class().Handouts[0].Edited {
		t.Error("the handout does not say that its notebook changed")
	}
	teacher.handOut(original.ID)
	teacher.editNotebook(original.ID, func(cells []notebook.Cell) []notebook.Cell { return slices.Delete(cells, 1, 2) })
	teacher.handOut(original.ID)
	code := teacher.pupil("Ada").ResumeCode
	visitor.stop()

	again, _ := serveClass(t, Config{Dir: dir})
	if again.links.SignIn[len(again.url):] != visitor.links.SignIn[len(visitor.url):] || again.with(ada.cookie).pulse("/").Name != "Ada" {
		t.Error("the key or the cookie did not last")
	}
	ada = again.signIn(api.SignIn{Code: " " + strings.ToLower(code)})
	got := ada.handout()
	cells := got.Document.Cells
	if len(cells) != 5 || cells[0].Source != "Which wins?" || cells[0].Answer != "ZV" || cells[1].Answer != "Because" ||
		cells[2].Max != 9 || cells[2].Value != "3" || cells[3].Source != "A better note" || len(got.Conflicts) != 1 || got.Conflicts[0].Other.Source != "My note" {
		t.Errorf("after the fixes: %+v", got)
	}
	if late := again.join("Late").handout(); len(late.Document.Cells) != 4 || late.Document.Cells[1].Value != "2" || late.Conflicts != nil {
		t.Errorf("a latecomer has %+v", late)
	}
	ada.try(exchange{request: "POST /api/notebooks/" + got.ID + "/reset", status: 201, has: []string{"Because"}})
	if reset := ada.handout().Document.Cells; len(reset) != 4 || reset[0].Answer != "" {
		t.Errorf("after a reset: %+v", reset)
	}
}

func TestLocksHoldOnTheServer(t *testing.T) {
	visitor, teacher := serveClass(t, Config{})
	ada := visitor.join("Ada")
	teacher.handOut(teacher.newNotebook("Quiz", quiz()...).ID)
	locks := map[classroom.Control]classroom.Access{classroom.Cells: classroom.Locked, classroom.Imports: classroom.Hidden, classroom.Training: classroom.Locked, classroom.Comparisons: classroom.Locked}
	teacher.try(exchange{request: "PUT /api/class/settings", body: classroom.Settings{Closed: true, Controls: locks}, status: 204})
	teacher.try(exchange{request: "PUT /api/class/settings", body: `{"controls": {"mouse": "locked"}}`, status: 422})

	own := teacher.newNotebook("Mine", notebook.Cell{ID: "a", Kind: notebook.View, Run: "cdl-1"})
	teacher.try(exchange{request: "POST /api/class/handouts", body: api.HandOut{Notebook: own.ID}, status: 422, has: []string{"students do not have"}})

	routes := everyRoute(t)
	for route := range guarded {
		if !slices.Contains(routes, route) {
			t.Errorf("%s is guarded, but is not a route", route)
		}
		ada.try(exchange{request: belongings{}.fill(route), body: "{}", status: 403, has: []string{"teacher has locked"}})
	}
	ada.try(exchange{request: "POST /api/catalogue/none/download", status: 403})
	teacher.try(exchange{request: "POST /api/imports", status: 201})
	visitor.try(exchange{request: "POST /api/session", body: api.SignIn{Code: path.Base(visitor.links.Join), Name: "Late"}, status: 422, has: []string{"closed"}})
	saved := ada.editNotebook(ada.handout().ID, func(cells []notebook.Cell) []notebook.Cell {
		cells[0].Source, cells[0].Answer = "An easier question", "ZV"
		return cells[:2]
	})
	if cells := saved.Document.Cells; len(cells) != 4 || cells[0].Source != "Wich wins?" || cells[0].Answer != "ZV" {
		t.Errorf("a locked handout became %+v", cells)
	}
}

func TestRosterCollectingAndDeleting(t *testing.T) {
	dir := t.TempDir()
	visitor, teacher := serveClass(t, Config{Dir: dir})
	ada, li, sly := visitor.join("Ada"), visitor.join("李雷"), visitor.join("=1+1 ../<b>")
	original := teacher.newNotebook("Quiz", quiz()...)
	teacher.handOut(original.ID)
	ada.answer("LV", "=SUM(A1),\n\"so\"")
	li.answer("LV", "")
	li.try(exchange{request: "PUT /api/class/hand", body: api.Switch{On: true}, status: 204})
	diverging := sly.start(api.Start{Graph: smallCDL(settings{"perception.rate": 1e6})})
	f := sly.watch(diverging.Name, 0)
	f.until(func() bool { return len(f.events) > 0 && f.events[len(f.events)-1].Status == runs.Diverged })

	class := teacher.class()
	first, second, third := class.Students[0], class.Students[1], class.Students[2]
	if !first.Hand || first.Answered != 1 || !slices.Equal(second.Troubles, []string{"Last run diverged"}) || second.Online ||
		third.Answered != 2 || third.Troubles != nil || !third.Online || !slices.Equal(class.Votes[0].Counts, []int{0, 2}) {
		t.Errorf("the roster: %+v", class)
	}
	teacher.try(exchange{request: "GET /class", status: 200, has: []string{"&lt;b&gt;", `class="qr"`}, lacks: []string{"../<b>"}})

	rows := must(csv.NewReader(strings.NewReader(teacher.try(exchange{request: "GET /api/class/answers.csv", status: 200}))).ReadAll())
	if len(rows) != 7 || rows[1][0] != "'=1+1 ../<b>" || !slices.Equal(rows[4], []string{"Ada", "Quiz", "why", "Why?", "'=SUM(A1),\n\"so\"", ""}) || rows[5][0] != "李雷" {
		t.Errorf("the answers: %q", rows)
	}
	packed := teacher.try(exchange{request: "GET /api/class/work.zip", status: 200})
	archive := must(zip.NewReader(strings.NewReader(packed), int64(len(packed))))
	page := string(must(io.ReadAll(must(archive.Open("Ada-" + third.ID + "/Quiz.html")))))
	if len(archive.File) != 7 || !strings.Contains(page, "=SUM(A1)") || slices.ContainsFunc(archive.File, func(f *zip.File) bool { return strings.Contains(f.Name, "..") }) {
		t.Errorf("the zip has %d files, and Ada's page is %.300s", len(archive.File), page)
	}

	// Deleting stops a run that is under way, and closes its socket.
	f = ada.watch(ada.start(api.Start{Graph: smallCDL(nil), Paused: true}).Name, 0)
	teacher.try(exchange{request: "DELETE /api/class/students/" + first.ID, status: 204})
	li.try(exchange{request: "GET /api/notebooks", status: 401})
	ada.try(exchange{request: "GET /api/notebooks", status: 200})
	teacher.try(exchange{request: "DELETE /api/class", status: 204})
	for err := error(nil); err == nil; {
		_, _, err = f.conn.ReadMessage()
	}
	ada.try(exchange{request: "GET /api/notebooks", status: 401})
	visitor.try(exchange{request: "POST /api/session", body: api.SignIn{Code: class.JoinCode, Name: "Ada"}, status: 403})
	teacher.try(exchange{request: "GET /api/notebooks/" + original.ID, status: 200})
	record := string(must(os.ReadFile(filepath.Join(dir, "class", "class.json"))))
	if left := must(filepath.Glob(filepath.Join(dir, "class", "*", "*"))); left != nil || strings.Contains(record, "Ada") {
		t.Errorf("the class left %v and %s", left, record)
	}
}

func TestPooledSeedsEqualOneComparison(t *testing.T) {
	dir := t.TempDir()
	visitor, teacher := serveClass(t, Config{Dir: dir})
	graph := smallCDL(settings{"training.epochs": 2})
	model := decode[api.Document](teacher.try(exchange{request: "POST /api/models", body: api.Document{Graph: graph}, status: 201}))
	teacher.importBooks("mine")
	students := []*client{visitor.join("Ada"), visitor.join("Bo"), visitor.join("Cy")}
	students[0].try(exchange{request: "POST /api/class/pool/seed", status: 422, has: []string{"no comparison"}})
	teacher.try(exchange{request: "POST /api/class/pool", body: api.StartPool{Model: model.ID, Data: "mine"}, status: 204})
	for _, student := range slices.Backward(students) {
		for range 2 { // asking twice gives one seed
			student.awaitStudy(decode[api.Study](student.try(exchange{request: "POST /api/class/pool/seed", status: 200})).Name)
		}
	}
	if standing := teacher.pulse("/").Pool; standing.Seeds != 3 || standing.Of != 3 || students[1].pulse("/").Pool.Own != runs.Done {
		t.Errorf("the pool stands at %+v", standing)
	}
	whole := decode[api.Study](teacher.try(exchange{request: "POST /api/studies", body: api.StartStudy{Kind: compare.OfHinges, Graph: graph, Data: "mine", Seed: 1, Seeds: 3}, status: 201}))
	teacher.awaitStudy(whole.Name)
	type reported struct{ Report compare.Report }
	want := decode[reported](teacher.try(exchange{request: "GET /api/studies/" + whole.Name, status: 200})).Report

	visitor.stop()
	again, _ := serveClass(t, Config{Dir: dir})
	got := decode[reported](again.with(students[0].cookie).try(exchange{request: "GET /api/class/pool", status: 200, has: []string{"3 paired seeds"}, lacks: []string{"Ada"}})).Report
	for _, arm := range []string{"zv", "hv", "lv"} {
		if !reflect.DeepEqual(got.Arms[arm].Values, want.Arms[arm].Values) {
			t.Errorf("%s pooled %v, but alone %v", arm, got.Arms[arm].Values, want.Arms[arm].Values)
		}
	}
}

func TestFollowersSeeOnlyWhatIsShown(t *testing.T) {
	visitor, teacher := serveClass(t, Config{})
	ada := visitor.join("Ada")
	follower := ada.under("/people/teacher")
	run := teacher.start(api.Start{Graph: smallCDL(nil), Paused: true}).Name
	solutions := teacher.newNotebook("Solutions")
	teacher.pulse("/notebooks/" + solutions.ID)
	if ada.pulse("/").Shown != nil || follower.socketSends(solutions.ID) {
		t.Error("the teacher's page shows before she leads")
	}
	if teacher.lead("/class"); ada.pulse("/").Shown != nil {
		t.Error("leading from the roster shows a page")
	}
	deleted := teacher.newNotebook("Deleted").ID
	teacher.pulse("/notebooks/" + deleted)
	teacher.try(exchange{request: "DELETE /api/notebooks/" + deleted, status: 204})
	follower.try(exchange{request: "GET /notebooks/" + deleted, status: 200, lacks: []string{"Solutions"}})

	teacher.pulse("/?run=" + run)
	follower.try(exchange{request: "GET /notebooks", status: 200, has: []string{run, `src="/people/teacher/static/`}, lacks: []string{"Solutions"}})
	follower.try(exchange{request: "POST /api/runs/" + run + "/stop", status: 403})
	f := follower.watch(run, 0)
	teacher.command(run, "step")
	f.untilStatus(runs.Paused, 1)

	// Removing a student does not wait for them to stop following.
	visitor.join("Bo").under("/people/teacher").watch(run, 0).untilStatus(runs.Paused, 1)
	teacher.try(exchange{request: "DELETE /api/class/students/" + teacher.pupil("Bo").ID, status: 204})

	teacher.try(exchange{request: "PUT /api/class/lead", body: api.Switch{}, status: 204})
	for err := error(nil); err == nil; {
		if _, _, err = f.conn.ReadMessage(); os.IsTimeout(err) {
			t.Error("the socket outlasted the lead")
		}
	}
	follower.try(exchange{request: "GET /api/runs/" + run, status: 403})

	// A student chooses where the projector goes, so that must be within their own studio.
	for _, place := range []string{"/../../class", "//site.example/", "http://site.example/class", "/notebooks/%2E%2E", "/api/class"} {
		if ada.pulse(place); teacher.pupil("Ada").Where != "Workbench" {
			t.Errorf("%s is taken for a place", place)
		}
		if address, ok := showablePlace(place); ok {
			t.Errorf("%s would be shown as %s", place, address)
		}
	}
}
