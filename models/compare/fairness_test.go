package compare

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/bdl-studio/studio/models/block"
	"github.com/bdl-studio/studio/models/data"
	"github.com/bdl-studio/studio/models/drawing"
	"github.com/bdl-studio/studio/models/engine"
	"github.com/bdl-studio/studio/models/eval"
	"github.com/bdl-studio/studio/models/refusal"
	"github.com/bdl-studio/studio/models/view"
	"github.com/bdl-studio/studio/samples"
)

func trained(t *testing.T, g engine.Graph, split *eval.Split) engine.Result {
	trainer := must(engine.New(must(check(g)), split, engine.Options{Threads: 1}))
	defer trainer.Close()
	return must(trainer.Train(t.Context(), nil))
}

func TestTuningIsBlindToTestRowsInEveryScheme(t *testing.T) {
	for _, name := range []string{"pmf", "lda", "npn", "bbb-classifier", "gcn-sbm", "rsdae", "psdae", "wiener-process", "poisson-process", "e2c-planar"} {
		g, set := small(name, Settings{"training.epochs": "1"})
		split := must(must(check(g)).Split(set, 1))
		tuning := split.ForTuning(1)
		if held := tuning.Withheld; held != nil && held.Test.Len()+held.TestRows.Inputs.Rows > 0 || tuning.Test.Len() > 0 || split.Test.Len() == 0 {
			t.Errorf("%s: the test rows are in the wrong split", name)
		}
		if r := trained(t, g, tuning); len(r.Metrics) > 0 || r.Baseline != nil || len(r.Validation) == 0 {
			t.Errorf("%s is tuned on %v, and scores %v", name, r.Validation, r.Metrics)
		}
	}
}

func TestATableWithOnlyATestFileIsTunedOnTrainingRows(t *testing.T) {
	file := func(role data.Role, rows, shift int) data.File {
		text := "x,y\n"
		for i := range rows {
			text += fmt.Sprintf("%g,%d.5\n", float64(i)/7, i+shift)
		}
		return data.FromBytes(role, string(role)+".csv", []byte(text))
	}
	g, _ := small("npn", Settings{"training.epochs": "1"})
	s := must(Hinges(g, must(data.Load([]data.File{file(data.Table, 50, 0), file(data.Test, 10, 1000)}, data.Options{})), Options{Seeds: 1, Budget: 1}))
	spared, kept := s.tuning.Withheld.ValidationRows.Target.Values, s.tuning.Train.Table.Target.Values
	if all := slices.Sorted(slices.Values(slices.Concat(spared, kept))); len(spared) != 5 || !slices.Equal(all, s.Split.Train.Table.Target.Values) {
		t.Errorf("tuning trains on %v and chooses by %v", kept, spared)
	}
	if arm := run(t, s, 1).Arms[hv]; !arm.Tuning[0].Validation.Finite() || arm.N != 1 {
		t.Errorf("%+v", arm)
	}
	if methods := everyView(t, s)["methods"].(*view.Prose).Paragraphs[0]; strings.Contains(methods, "hidden words") || !strings.Contains(methods, innerSplitNote) {
		t.Error(methods)
	}
}

func TestOnlyPerceptionThatLearnsAloneIsFrozen(t *testing.T) {
	for name, wanted := range map[string]bool{"cdl": true, "e2c-planar": true, "deepar": false, "vrnn": false, "poisson-process": false, "bbb": false} {
		if g, set := small(name, nil); (must(Hinges(g, set, Options{})).plans[frozen] != nil) != wanted {
			t.Errorf("%s should have a frozen arm: %v", name, wanted)
		}
	}
}

func TestAModelSeesTheSameColumnsWhicheverItIsComparedWith(t *testing.T) {
	network, set := small("bin", Settings{"training.epochs": "1"})
	net, _ := small("npn", Settings{"training.epochs": "1"})
	own := must(samples.Load(network.Sample, must(check(net)).DataOptions()))
	first, second := run(t, must(Models(network, net, set, Options{Quick: true})), 1), run(t, must(Models(net, network, own, Options{Quick: true})), 1)
	if first.Arms["a"].Mean != second.Arms["b"].Mean || first.Arms["b"].Mean != second.Arms["a"].Mean {
		t.Errorf("%s\n%s", first.Verdict, second.Verdict)
	}
}

func TestASweepRefusesSettingsThatItsTrialsWouldIgnore(t *testing.T) {
	g, set := tinyCDL()
	g.Blocks = append(g.Blocks, engine.Node{ID: "text", Type: "text"})
	g.Wires[slices.IndexFunc(g.Wires, func(w engine.Wire) bool { return w.From == "data.content" })].From = "text.words"
	g.Wires = append(g.Wires, engine.Wire{From: "data.content", To: "text.content"})
	must(Sweep(g, set, []Range{must(ParseGrid("text.weighting=counts,tf-idf"))}, 1, Options{}))
	if _, err := Sweep(g, set, []Range{must(ParseGrid("text.max-words=10,100"))}, 1, Options{}); !refusal.Is(err) {
		t.Errorf("got %v", err)
	}
}

func TestDrawingsThatDifferAreNotTheSameModel(t *testing.T) {
	drawn := func(law string, x float64) engine.Graph {
		y := drawing.Quantity{Name: "y", Distribution: law, At: []float64{x, 0}}
		return engine.Graph{Training: block.Params{}, Blocks: []engine.Node{{ID: "task", Drawing: &drawing.Drawing{Variables: []drawing.Quantity{y}}}}}
	}
	if moved := Diff(drawn("normal", 0), drawn("normal", 9)); moved != nil {
		t.Error(moved)
	}
	if diff := fmt.Sprint(Diff(drawn("normal", 0), drawn("gamma", 0))); diff != "[{task.drawing.y [{distribution: normal} {distribution: gamma}]}]" {
		t.Error(diff)
	}
}
