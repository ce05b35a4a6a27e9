package diagram_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/bdl-studio/studio/models"
	"github.com/bdl-studio/studio/models/block"
	"github.com/bdl-studio/studio/models/diagram"
	"github.com/bdl-studio/studio/models/engine"
	"github.com/bdl-studio/studio/samples"
)

func derive(t *testing.T, graph engine.Graph, blocks engine.Registry) *diagram.Diagram {
	t.Helper()
	d, err := diagram.Of(graph, blocks)
	if err != nil {
		t.Fatal(err)
	}
	return d
}

func preset(t *testing.T, name string) *diagram.Diagram {
	graph, _ := samples.Preset(name)
	return derive(t, graph, models.Blocks())
}

// A block that fails here has a slip in its Variables or its Terms; see docs/extending.md.
func TestEveryPresetIsFullyDeclared(t *testing.T) {
	for _, graph := range samples.Presets() {
		d := preset(t, graph.Name)
		if !d.Complete || len(d.Story) == 0 {
			t.Errorf("%s has no story", graph.Name)
		}
		for _, v := range d.Variables {
			if v.Name == "" || v.Symbol.Base == "" || strings.Contains(v.Plain, `\`) {
				t.Errorf("%s: %s lacks a name or a symbol", graph.Name, v.ID)
			}
		}
		for _, line := range d.Story {
			if line.Text == "" || strings.ContainsAny(line.TeX, "?@") {
				t.Errorf("%s: the line of %s lacks words, or mentions an unknown variable: %s", graph.Name, line.Variable, line.TeX)
			}
		}
		for _, term := range d.Objective.Terms {
			if term.Variables == nil || strings.ContainsAny(term.TeX, "?@") {
				t.Errorf("%s: the term %s scores no variable, or an unknown one: %s", graph.Name, term.Name, term.TeX)
			}
		}
	}
}

func TestCDLHasThePapersEdges(t *testing.T) {
	d := preset(t, "cdl")
	symbols := map[string]string{}
	for _, v := range d.Variables {
		if v.Kind != block.Hyper {
			symbols[v.ID] = v.Symbol.Base
		}
	}
	var edges []string
	for _, edge := range d.Edges {
		if from := symbols[edge.From]; from != "" {
			edges = append(edges, from+">"+symbols[edge.To])
		}
	}
	slices.Sort(edges)
	if got, want := strings.Join(edges, " "), `W>x W>z \tilde{x}>z u>R v>R z>v z>x`; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestAVariableThatPicksAnotherIsAParent(t *testing.T) {
	factors := preset(t, "lda").Joint.Factors
	if word := factors[len(factors)-1].Plain; !strings.HasSuffix(word, "p(wⱼₙ | zⱼₙ, φ)") {
		t.Errorf("a word's factor is %s", word)
	}
}

func TestFactorisationAndCoupling(t *testing.T) {
	for name, want := range map[string]struct{ kind, coupler string }{
		"cdl": {"supervised", ""}, "dpfa-sbn": {"supervised", ""}, "pmf": {"none", ""}, "social-cdl": {"both", "friends"},
	} {
		d, coupler := preset(t, name), ""
		for _, warning := range d.Warnings {
			coupler += warning.Block
		}
		if d.Factorisation.Kind != want.kind || coupler != want.coupler {
			t.Errorf("%s is %s, and coupled by %q; want %v", name, d.Factorisation.Kind, coupler, want)
		}
	}
}

// A decoder gives its code no law, so the task's prior reaches it through the hinge.
func TestADecoderIsUnsupervised(t *testing.T) {
	decoder := *models.Blocks().Find("mlp")
	decoder.Name, decoder.Terms, decoder.Unroll = "decoder", nil, nil
	decoder.Variables = []block.Variable{
		{ID: "code", Symbol: "z", Name: "code", In: "rows"},
		{ID: "input", Symbol: "x", Name: "content", Kind: block.Observed, In: "rows", Law: `\mathcal{N}(g(@code), I)`, Story: "Draw the content"},
	}
	graph, err := engine.Parse("decoder", []byte(`
blocks:
  - {id: data, type: data}
  - {id: net, type: decoder}
  - {id: hinge, type: hinge}
  - {id: task, type: link-prior}
wires: [data.content -> net.input, net.code -> hinge.code, hinge.latent -> task.rows, data.links -> task.links]`))
	if err != nil {
		t.Fatal(err)
	}
	if d := derive(t, graph, append(models.Blocks(), &decoder)); d.Factorisation.Kind != "unsupervised" || len(d.Warnings) != 1 {
		t.Errorf("got %s, with the warnings %v and the edges %v", d.Factorisation.Kind, d.Warnings, d.Edges)
	}
}
