package server

import (
	"slices"
	"strings"
	"testing"

	"github.com/bdl-studio/studio/models"
	"github.com/bdl-studio/studio/models/engine"
	"github.com/bdl-studio/studio/samples"
	"github.com/bdl-studio/studio/web/api"
)

func TestOffersAreTheWiresThatTheCheckerAccepts(t *testing.T) {
	c, graph, blocks := serve(t, Config{}), smallCDL(nil), models.Blocks()
	graph.Wires = graph.Wires[:2]
	asked := api.Edit{Graph: graph, Socket: engine.Socket{Block: "hinge", Port: "latent", Output: true}}
	offers := decode[api.Offered](c.try(exchange{request: "POST /api/edit/offers", body: asked, status: 200})).Offers

	for _, spec := range blocks {
		for _, port := range spec.Inputs {
			grown, wire := graph.Clone(), engine.Wire{From: "hinge.latent", To: string(spec.Role) + "-2." + port.Name}
			grown.Blocks = append(grown.Blocks, engine.Node{ID: string(spec.Role) + "-2", Type: spec.Name})
			offered := slices.ContainsFunc(offers, func(o engine.Offer) bool { return o.Wire == wire && o.Block.Type == spec.Name })
			if refused := grown.RefuseWire(blocks, wire); offered == (refused != nil) {
				t.Errorf("%s.%s: offered is %v, and the refusal %v", spec.Name, port.Name, offered, refused)
			}
		}
	}
	if first := offers[0]; first.Wire.To != "task.items" || first.Block != nil || !first.Needed {
		t.Errorf("the first offer is %+v", first)
	}
}

func TestEditing(t *testing.T) {
	c, graph := serve(t, Config{}), smallCDL(nil)
	edit := func(block, to string) api.Edit {
		return api.Edit{Graph: graph, Socket: engine.Socket{Block: block}, To: to}
	}
	draft := func(text string) api.Document { return api.Document{Graph: engine.Graph{Draft: &text}} }
	rebuilding, _ := samples.Preset("bbb")
	if err := rebuilding.Set("perception.type", "vae"); err != nil {
		t.Fatal(err)
	}
	const rename, source = "POST /api/edit/rename", "POST /api/edit/source"
	c.tryAll(map[string]exchange{
		"rename":        {request: rename, body: edit("hinge", "铰链"), status: 200, has: []string{`"to":"铰链.code"`, `"from":"铰链.latent"`}},
		"taken id":      {request: rename, body: edit("hinge", "task"), status: 422, has: []string{"two blocks"}},
		"bad id":        {request: rename, body: edit("hinge", "a.b"), status: 422, has: []string{"cannot be a block's id"}},
		"no such block": {request: rename, body: edit("ghost", "a"), status: 422, has: []string{"no block"}},
		"no offers":     {request: "POST /api/edit/offers", body: edit("ghost", ""), status: 200, lacks: []string{"wire"}},
		"swaps":         {request: "POST /api/edit/swaps", body: edit("perception", ""), status: 200, has: []string{`"type":"vae"`, "sends samples"}, lacks: []string{`"wmf"`}},
		"unreadable":    {request: source, body: draft("name: m\nbloks: []"), status: 200, has: []string{`"graph":null`, `"line":2`}},
		"empty":         {request: source, body: draft(""), status: 200},
		"bad setting":   {request: source, body: draft("blocks:\n- id: h\n  type: hinge\n  params:\n    variance: x"), status: 200, has: []string{`"line":5`, `"variance":"x"`}},
		"true default":  {request: "POST /api/check", body: api.Check{Graph: rebuilding, Selected: "task"}, status: 200, has: []string{`value=\"16\"`}},
		"estimate":      {request: "POST /api/check/cost", body: api.Start{Graph: graph}, status: 200, has: []string{` MB"`, `"seconds":`}},
		"no estimate":   {request: "POST /api/check/cost", body: api.Start{}, status: 200, has: []string{"no data block"}},
	})
}

func TestCommentsOutliveEditsStorageAndLinks(t *testing.T) {
	c := serve(t, Config{})
	const text = `# head
name: m
blocks:
  # about data
  - {id: data, type: data}
  - id: hinge
    type: hinge
    params:
      variance: 0.1 # tuned
  - {id: old, type: mlp} # goes
wires:
  - data.content -> old.input # goes too
training:
  epochs: 3 # few
`
	graph := decode[api.Document](c.try(exchange{request: "POST /api/models/import?name=m.yaml", body: text, status: 201})).Graph
	graph.Blocks, graph.Wires = []engine.Node{graph.Blocks[1], graph.Blocks[0]}, nil
	graph.Blocks[0].Params["variance"] = 0.2
	id := decode[api.Document](c.try(exchange{request: "POST /api/models", body: api.Document{Graph: graph}, status: 201})).ID
	stored := decode[api.Document](c.try(exchange{request: "GET /api/models/" + id, status: 200}))
	kept := []string{"# head", "# about data", "variance: 0.2 # tuned", "epochs: 3 # few"}
	c.try(exchange{request: "POST /api/yaml", body: stored, status: 200, has: kept, lacks: []string{"goes"}})

	link := decode[api.Link](c.try(exchange{request: "POST /api/edit/link", body: stored, status: 200})).Graph
	c.try(exchange{request: "GET /?graph=" + link, status: 200, has: kept, lacks: []string{"cut short"}})
	for _, damaged := range []string{link[:len(link)-3], strings.ToUpper(link), "", "!"} {
		c.try(exchange{request: "GET /?graph=" + damaged, status: 200, has: []string{"damaged or cut short", `"preset":"cdl"`}})
	}
}
