package notebook

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"

	"github.com/bdl-studio/studio/internal/notebook/script"
)

// crowdedHost has a queue in which nothing moves.
type crowdedHost struct{ Host }

func (h crowdedHost) Turn() script.Turn            { return h }
func (crowdedHost) Due() bool                      { return true }
func (crowdedHost) Keep(ctx context.Context) error { <-ctx.Done(); return ctx.Err() }
func (crowdedHost) End()                           {}

func TestALongCellSaysThatItQueues(t *testing.T) {
	p := open(t, crowdedHost{newHost(t)}, patient, code("long", "for _ in range(1000000):\n  for _ in range(1000000):\n    pass"))
	p.until("long", func(s State) bool { return s.Message == queuedMessage })
	p.Interrupt()
	p.want("long", Stale, stoppedMessage)
}

func TestCellsFollowTheirInputsInAnyOrder(t *testing.T) {
	p := open(t, newHost(t), patient, code("last", "double + 1"), code("double", "double = 2 * n"), slider("n", "3"), code("apart", "'apart'"))
	p.want("last", Idle, "7")
	apart := p.state("apart").Version
	p.edit("n", "10")
	p.want("last", Idle, "21")
	if p.state("apart").Version != apart {
		t.Error("a cell that does not use the slider ran again")
	}

	p.edit("double", "double = 3 * n")
	p.want("double", Stale, "edited")
	if got := p.want("last", Stale, "waits for double"); textOf(got) != "21" || !slices.Equal(got.Related, []string{"double"}) {
		t.Errorf("a stale cell should keep its output and name its input: %+v", got)
	}
	p.edit("double", "double = 2 * n")
	p.want("last", Idle, "21")
	p.edit("double", "double = 3 * n")
	p.Run("last")
	p.want("last", Idle, "31")

	p.cells = slices.Delete(p.cells, 1, 2)
	p.save()
	p.want("last", Failed, "undefined: double")
}

func TestFaultsOfTheGraphAreNamed(t *testing.T) {
	p := open(t, newHost(t), patient,
		code("a", "a = b"), code("b", "b = c"), code("c", "c = a"), code("after", "a"),
		code("one", "x = 1"), slider("x", "2"), code("user", "x"),
		code("loop1", "_t = 1\nfor i in [1]:\n  print(i + _t)"), code("loop2", "_t = 2\nfor i in [2]:\n  print(i + _t)"),
		code("list", "items = [1]"), code("change", "items.append(2)"),
		Cell{ID: "bound", Kind: Control, Bind: "nothing.task.factors"}, Cell{ID: "named", Kind: Question, Name: "a b"}, slider("word", "many"),
		Cell{ID: "model", Kind: Model, Source: strings.Replace(tinyModel, "wmf", "wmx", 1)}, Cell{ID: "blank", Kind: Train})
	for _, id := range []string{"a", "b", "c"} {
		if got := p.want(id, Failed, "b → c → a → b"); len(got.Related) != 2 {
			t.Errorf("%s is related to %v", id, got.Related)
		}
	}
	p.want("after", Stale, "needs a")
	if got := p.want("one", Failed, "More than one cell defines x"); !slices.Equal(got.Related, []string{"x"}) {
		t.Errorf("related to %v", got.Related)
	}
	p.want("user", Stale, "needs x")
	p.want("loop2", Idle, "4")
	p.want("change", Failed, "cannot change another cell's value")
	p.want("bound", Failed, "no model cell")
	p.want("named", Failed, "cannot be a name")
	p.want("word", Failed, "not a number")
	p.want("blank", Stale, "Choose a model")
	if got := p.want("model", Failed, "wmx"); got.Line != 5 {
		t.Errorf("the model's fault is at line %d, want 5", got.Line)
	}
	p.edit("c", "c = 5")
	p.Run("c")
	p.want("after", Idle, "5")
}

// There is no hidden state: whatever happened before, a session ends where a new one would.
func TestHistoryLeavesNoTrace(t *testing.T) {
	host := newHost(t)
	worn := open(t, host, patient)
	name := rapid.SampledFrom([]string{"a", "b", "c", "d"})
	rapid.Check(t, func(r *rapid.T) {
		for range rapid.IntRange(1, 6).Draw(r, "edits") {
			id := rapid.StringMatching("[p-t]").Draw(r, "id")
			worn.cells = slices.DeleteFunc(worn.cells, func(c Cell) bool { return c.ID == id })
			if rapid.IntRange(0, 4).Draw(r, "keep") > 0 {
				defined, used := name.Draw(r, "defined"), rapid.OneOf(name, rapid.StringMatching("[0-3]")).Draw(r, "used")
				at := rapid.IntRange(0, 9).Draw(r, "at") % (len(worn.cells) + 1)
				worn.cells = slices.Insert(worn.cells, at, code(id, fmt.Sprintf("%s = 12 // %s\n%[1]s", defined, used)))
			}
			worn.save()
			rapid.SampledFrom([]func(){func() {}, worn.Interrupt, func() { worn.Run(id) }}).Draw(r, "then")()
		}
		worn.RunAll()
		var before []State
		for _, cell := range worn.cells {
			before = append(before, worn.state(cell.ID))
		}
		for i, want := range fresh(t, host, worn.cells) {
			if got := before[i]; got.Status != want.Status || got.Message != want.Message || got.Status == Idle && textOf(got) != textOf(want) {
				r.Fatalf("in %+v\ngot  %+v\nwant %+v", worn.cells, got, want)
			}
		}
	})
}

func fresh(t *testing.T, host Host, cells []Cell) (states []State) {
	p := open(t, host, patient, cells...)
	defer p.Close()
	for _, cell := range cells {
		states = append(states, p.state(cell.ID))
	}
	return states
}

func TestTrainingWaitsAndIsCached(t *testing.T) {
	host, width := newHost(t), slider("width", "3")
	width.Bind = "m.task.factors"
	cells := []Cell{width, {ID: "m", Kind: Model, Name: "m", Source: tinyModel}, {ID: "train", Kind: Train, Name: "run", Model: "m"},
		{ID: "view", Kind: View, Of: "run", View: "objective"}, code("shape", "run.array('item-vectors').shape")}
	p := open(t, host, patient, cells...)
	trained := func(want int32) {
		t.Helper()
		if got := host.trained.Load(); got != want {
			t.Fatalf("%d runs were trained, want %d", got, want)
		}
	}
	p.want("train", Stale, "trains a model")
	trained(0)
	p.Run("shape")
	p.want("shape", Idle, "[600, 3]")
	live := p.want("view", Idle, "").Outputs[0].Live
	if _, err := Resolve(host, *live); err != nil || live.View != "objective" {
		t.Fatal(live, err)
	}

	p.edit("width", "4")
	p.want("shape", Stale, "waits for run")
	p.Run("train")
	p.want("shape", Idle, "[600, 4]")
	p.edit("width", "3")
	p.edit("m", strings.Replace(tinyModel, "type: data", "type: data, at: [5, 5]", 1))
	p.want("shape", Idle, "[600, 3]")
	open(t, host, patient, cells...).want("shape", Idle, "[600, 3]")
	trained(2)

	for _, change := range []func(*Cell){func(c *Cell) { c.Seed = 2 }, func(c *Cell) { c.Data = "other" }} {
		changed := append(slices.Clone(cells), code("other", "other = simulate(readers=50, books=60)"))
		change(&changed[2])
		open(t, host, patient, changed...).want("train", Stale, "trains a model")
	}

	// Another run takes the name of one that was deleted.
	runs := filepath.Join(host.Dir, "runs")
	if err := os.RemoveAll(filepath.Join(runs, "m-1")); err != nil {
		t.Fatal(err)
	}
	if err := os.Rename(filepath.Join(runs, "m-2"), filepath.Join(runs, "m-1")); err != nil {
		t.Fatal(err)
	}
	open(t, host, patient, cells...).want("train", Stale, "trains a model")
}

func TestSlidersWorkDuringTraining(t *testing.T) {
	p := open(t, newHost(t), patient, Cell{ID: "m", Kind: Model, Name: "m", Source: strings.Replace(tinyModel, "epochs: 1", "epochs: 1000000", 1)},
		Cell{ID: "train", Kind: Train, Model: "m"}, slider("n", "1"), code("next", "n + 1"))
	p.Run("train")
	p.until("train", func(s State) bool { return s.Status == Running && len(s.Outputs) == 1 && s.Outputs[0].Live != nil })
	p.edit("n", "41")
	p.until("next", func(s State) bool { return textOf(s) == "42" })
	p.Interrupt()
	p.want("train", Stale, "stopped")
}

func TestAToggleIsTrueOrFalse(t *testing.T) {
	p := open(t, newHost(t), patient, Cell{ID: "flag", Kind: Control, Name: "flag", Widget: Toggle, Value: "yes"})
	p.want("flag", Failed, "not one of the choices")
}

func TestComparisonCell(t *testing.T) {
	p := open(t, newHost(t), patient, Cell{ID: "m", Kind: Model, Name: "m", Source: tinyModel}, code("data", "few = simulate(readers=40, books=80)"),
		Cell{ID: "compare", Kind: Compare, Name: "study", Model: "m", Against: "popularity", Data: "few"},
		code("read", "print(study.scores.keys(), study.winner('a', 'b'), study.table('results').size)"),
		code("baseline", "study.winner('a', 'baseline'), study.winner('b', 'baseline')"))
	p.RunAll()
	p.want("read", Idle, `["a", "b", "baseline"] None 3`)
	p.want("baseline", Failed, "is not compared with baseline") // only the leader is
}

func TestRunawayCellsHarmNoOthers(t *testing.T) {
	const loop = "while True:\n  pass"
	for name, c := range map[string]struct {
		source, message string
		time            time.Duration
	}{
		"loop":            {loop, "stopped after", time.Second},
		"loop in builtin": {"max(range(1 << 60))", "stopped after", time.Second},
		"growth":          {"x = []\nwhile True:\n  x.append('x' * 1000000)", "over 200 MiB", time.Minute},
		"one allocation":  {"x = [0] * 100000000", "over 200 MiB", time.Minute},
		"recursion":       {"def f():\n  f()\nf()", "", time.Minute},
		"printing":        {"while True:\n  print('x' * 1000)", "MiB at most", time.Minute},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			limits := patient
			limits.memory, limits.asked = 200<<20, c.time
			p := open(t, newHost(t), limits, code("base", "base = 20"), code("bad", ""), code("next", "base + 1"))
			p.want("next", Idle, "21")
			p.edit("bad", "base\n"+c.source)
			p.Run("bad")
			p.want("bad", Failed, c.message)
			p.edit("next", "base + 2")
			p.Run("next")
			p.want("next", Idle, "22")
			p.want("bad", Failed, c.message)
		})
	}
}

func TestSlowCellsWaitToBeAsked(t *testing.T) {
	limits := patient
	limits.cheap = 0
	p := open(t, newHost(t), limits, slider("n", "1"), code("slow", "n"))
	p.want("slow", Idle, "1")
	p.edit("n", "2")
	p.want("slow", Stale, "takes a while")
	p.Run("slow")
	p.want("slow", Idle, "2")

	limits.unasked = 50 * time.Millisecond
	p = open(t, newHost(t), limits, code("loop", "while True:\n  pass"))
	p.want("loop", Stale, "takes a while")
	p.Run("loop")
	p.until("loop", func(s State) bool { return s.Status == Running })
	p.Interrupt()
	p.want("loop", Stale, "stopped")
}

func TestCompletionKnowsTheNotebook(t *testing.T) {
	p := open(t, newHost(t), patient, code("a", "mine = preset('cdl')\nwords = ['x']"))
	p.want("a", Idle, "")
	for source, want := range map[string]string{
		"mi": "min mine", "mine.un": "unwire", "words.ap": "append", "mine.ap": "", "train(mine).obj": "objective objective_kind",
		"mine.set({'hinge.v": "hinge.variance", "load_data(\"rea": "readers", "# mi": "", "1.": "", "é = 1\né": "é",
	} {
		_, options := p.Complete(source+")", len(source))
		var labels []string
		for _, option := range options {
			labels = append(labels, option.Label)
		}
		if got := strings.Join(labels, " "); got != want {
			t.Errorf("after %q: got %q, want %q", source, got, want)
		}
	}
	if help, _ := p.Help("x = train(mine)", 6); !strings.HasPrefix(help.Signature, "train(model") {
		t.Errorf("help is %+v", help)
	}
}
