package server

import (
	"errors"
	"slices"
	"testing"
	"time"

	"github.com/bdl-studio/studio/internal/classroom"
	"github.com/bdl-studio/studio/internal/notebook"
	"github.com/bdl-studio/studio/internal/queue"
	"github.com/bdl-studio/studio/models/compare"
	"github.com/bdl-studio/studio/models/engine"
	"github.com/bdl-studio/studio/samples"
	"github.com/bdl-studio/studio/web/api"
)

func (c *client) lock(controls ...classroom.Control) {
	c.t.Helper()
	settings := classroom.Settings{Controls: map[classroom.Control]classroom.Access{}}
	for _, control := range controls {
		settings.Controls[control] = classroom.Locked
	}
	c.try(exchange{request: "PUT /api/class/settings", body: settings, status: 204})
}

func TestEachLockOnAModelHoldsItsPartAlone(t *testing.T) {
	visitor, teacher := serveClass(t, Config{})
	teacher.try(exchange{request: "POST /api/models", body: api.Document{Graph: smallCDL(nil)}, status: 201})
	rewired := smallCDL(nil)
	rewired.Wires = rewired.Wires[1:]
	edits := map[classroom.Control]engine.Graph{
		classroom.Hinge: smallCDL(settings{"hinge.variance": 0.123}), classroom.Inspector: smallCDL(settings{"task.factors": 5}), classroom.Blocks: rewired,
	}
	for locked := range edits {
		teacher.lock(locked)
		for control, graph := range edits {
			status := map[bool]int{true: 403, false: 201}[control == locked]
			visitor.join(string(locked + control)).try(exchange{request: "POST /api/models", body: api.Document{Graph: graph}, status: status})
		}
	}

	teacher.lock(classroom.Blocks, classroom.Hinge, classroom.Inspector, classroom.SeedChoice, classroom.DataChoice)
	ada := visitor.join("Ada")
	for _, preset := range samples.Presets() {
		ada.try(exchange{request: "POST /api/models", body: api.Document{Graph: preset}, status: 201})
	}
	moved := smallCDL(settings{"task.factors": "4"})
	moved.Blocks[0].At = []float64{7, 7}
	saved := decode[api.Document](ada.try(exchange{request: "POST /api/models", body: api.Document{Graph: moved}, status: 201}))
	saved.Graph = edits[classroom.Hinge]
	sweep := api.StartStudy{Kind: compare.OfSettings, Graph: moved, Seed: 1, Ranges: []string{"hinge.variance=1,2"}}
	ada.tryAll(map[string]exchange{
		"a save":   {request: "PUT /api/models/" + saved.ID, body: saved, status: 403},
		"a model":  {request: "POST /api/runs", body: api.Start{Graph: edits[classroom.Inspector], Seed: 1}, status: 403},
		"a seed":   {request: "POST /api/runs", body: api.Start{Graph: moved, Seed: 2}, status: 403, has: []string{"the seed"}},
		"data":     {request: "POST /api/runs", body: api.Start{Graph: moved, Seed: 1, Data: "sotu"}, status: 403, has: []string{"choice of data"}},
		"a sweep":  {request: "POST /api/studies", body: sweep, status: 403, has: []string{"hinge.variance"}},
		"as given": {request: "POST /api/runs", body: api.Start{Graph: moved, Seed: 1, Data: moved.Sample, Paused: true}, status: 201},
	})

	// What was trained before the locks came down can be trained again.
	teacher.lock()
	earlier := api.Start{Graph: edits[classroom.Inspector], Seed: 9, Paused: true}
	ada.start(earlier)
	teacher.lock(classroom.Inspector, classroom.SeedChoice)
	ada.start(earlier)
}

func TestAHandoutLendsTheDataThatItNamesAndNoOther(t *testing.T) {
	visitor, teacher := serveClass(t, Config{})
	ada := visitor.join("Ada")
	for _, name := range []string{"books", "extra", "grades"} {
		teacher.importBooks(name)
	}
	start := api.Start{Graph: smallCDL(nil), Data: "books", Paused: true}
	ada.try(exchange{request: "POST /api/runs", body: start, status: 422})
	teacher.handOut(teacher.newNotebook("Books",
		notebook.Cell{ID: "prose", Kind: notebook.Markdown, Source: `load_data("grades")`},
		notebook.Cell{ID: "code", Kind: notebook.Code, Source: "load_data('extra') # not load_data('grades')"},
		notebook.Cell{ID: "train", Kind: notebook.Train, Model: "popularity", Data: "books"}).ID)

	book := "/api/notebooks/" + ada.handout().ID
	ada.try(exchange{request: "POST " + book + "/run", body: "{}", status: 204})
	states := decode[[]api.CellState](ada.try(exchange{request: "GET " + book + "/cells?wait=true", status: 200}))
	if slices.ContainsFunc(states, func(s api.CellState) bool { return s.Status != notebook.Idle }) {
		t.Errorf("the cells are %+v", states)
	}
	teacher.try(exchange{request: "GET /class", status: 200, has: []string{"can read the data set books", "can read the data set extra"}})
	ada.tryAll(map[string]exchange{
		"the list":  {request: "GET /api/data", status: 200, has: []string{`"books"`, `"extra"`}, lacks: []string{"grades"}},
		"its page":  {request: "GET /data/books", status: 200, lacks: []string{"grades"}},
		"another":   {request: "POST /api/runs", body: api.Start{Graph: start.Graph, Data: "grades"}, status: 422},
		"deleting":  {request: "DELETE /api/data/books", status: 404},
		"renaming":  {request: "PATCH /api/data/books", body: api.DataChange{Name: "mine"}, status: 404},
		"workbench": {request: "POST /api/runs", body: start, status: 201},
	})

	teacher.try(exchange{request: "DELETE /api/data/books", status: 204})
	teacher.try(exchange{request: "PATCH /api/data/grades", body: api.DataChange{Name: "books"}, status: 200})
	ada.try(exchange{request: "POST /api/runs", body: start, status: 422})
}

func TestALongCellWaitsItsTurnAndAShortOneDoesNot(t *testing.T) {
	turns := queue.New(queue.Config{Slots: 2})
	visitor, _ := serveClass(t, Config{Queue: turns, Caps: Caps{Memory: 1 << 10}})
	ada, other := visitor.join("Ada"), turns.Seat(queue.Limits{})
	must(0, errors.Join(other.Turn().Keep(t.Context()), other.Turn().Keep(t.Context())))
	alone := func() bool { return engine.SchedulerOf(other.Context(t.Context(), "")).Width() == 2 }
	short := ada.newNotebook("Short", notebook.Cell{ID: "a", Kind: notebook.Code, Source: "6 * 7"})
	ada.try(exchange{request: "GET /api/notebooks/" + short.ID + "/cells?wait=true", status: 200, has: []string{"42"}})

	long := "/api/notebooks/" + ada.newNotebook("Long", notebook.Cell{ID: "a", Kind: notebook.Code, Source: "for i in range(1 << 50):\n    pass"}).ID
	ada.try(exchange{request: "POST " + long + "/run", body: "{}", status: 204})
	for deadline := time.Now().Add(20 * time.Second); alone(); time.Sleep(5 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatal("the cell never joined the queue")
		}
	}
	ada.try(exchange{request: "GET /api/queue", status: 200, has: []string{"[]"}})
	ada.try(exchange{request: "POST " + long + "/interrupt", status: 204})
	ada.try(exchange{request: "GET " + long + "/cells?wait=true", status: 200, has: []string{"was stopped"}})
	if !alone() {
		t.Error("the stopped cell still waits")
	}

	// Models that are built outside the queue keep to the cap too.
	ada.try(exchange{request: "POST /api/story", body: api.Tell{Graph: smallCDL(nil)}, status: 422, has: []string{"your limit"}})
	ada.try(exchange{request: "POST /api/check/cost", body: api.Start{Graph: smallCDL(nil)}, status: 200, has: []string{"your limit"}})
}
