package server

import (
	"strings"
	"testing"

	"github.com/bdl-studio/studio/internal/runs"
	"github.com/bdl-studio/studio/samples"
	"github.com/bdl-studio/studio/web/api"
)

func TestTheStoredResultIsARealRunAndIsKept(t *testing.T) {
	config := Config{Dir: t.TempDir(), Example: true}
	c := serve(t, config)
	stored := "GET /api/runs/" + decode[api.Run](c.try(exchange{request: "GET /api/example", status: 200})).Name
	summary := decode[runs.Summary](c.try(exchange{request: stored, status: 200}))
	c.try(exchange{request: "GET /", status: 200, has: []string{`data-run="stored-example"`}})
	if list := c.try(exchange{request: "GET /api/runs", status: 200}); list != "[]" {
		t.Errorf("the user's runs are %s", list)
	}

	graph, _ := samples.Preset(firstPreset)
	own := c.start(api.Start{Graph: graph, Data: graph.Sample, Seed: defaultSeed})
	c.watch(own.Name, 0).untilStatus(runs.Done, 1)
	c.try(exchange{request: "GET /api/runs/" + own.Name + "/change?from=stored-example", status: 200, has: []string{"Same model", "stayed at"}})
	c.stop()

	c = serve(t, config)
	c.try(exchange{request: "GET /api/example", status: 200})
	if again := decode[runs.Summary](c.try(exchange{request: stored, status: 200})); !again.Created.Equal(summary.Created) {
		t.Error("a restart trained the example again")
	}
}

func TestTheGalleryFollowsThePresets(t *testing.T) {
	c := serve(t, Config{})
	page := c.try(exchange{request: "GET /gallery", status: 200})
	c.try(exchange{request: "GET /fragments/thumbnails/none", status: 404})
	shelves, table, _ := strings.Cut(page, `<section id="survey">`)
	for _, exhibit := range samples.Gallery() {
		link := `href="/?preset=` + exhibit.Graph.Name + `"`
		_, card, shown := strings.Cut(shelves, link)
		if card, _, _ = strings.Cut(card, "</a>"); !shown || !strings.Contains(card, `data-thumbnail="`+exhibit.Graph.Name+`"`) {
			t.Errorf("%s has no card with a thumbnail", exhibit.Graph.Name)
		}
		c.try(exchange{request: "GET /fragments/thumbnails/" + exhibit.Graph.Name, status: 200, has: []string{"<svg"}})
		if exhibit.Survey != "" && !strings.Contains(table, link) {
			t.Errorf("%s: the table of hinges has no link named %q; see web/gallery.go", exhibit.Graph.Name, exhibit.Survey)
		}
	}
}
