package models_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/bdl-studio/studio/models"
	"github.com/bdl-studio/studio/models/block"
	"github.com/bdl-studio/studio/models/data"
	"github.com/bdl-studio/studio/models/engine"
	"github.com/bdl-studio/studio/models/view"
)

const onATable = `
format: 1
blocks:
  - {id: data, type: data}
  - {id: perception, type: mlp, params: {hidden: [16], noise: 0, decay: 0.1, rate: 0.05}}
  - {id: hinge, type: hinge}
  - {id: task, type: regression}
wires:
  - data.table -> perception.input
  - perception.code -> hinge.code
  - hinge.latent -> task.rows
  - data.target -> task.target
training: {epochs: 60}
`

// plantedTable has x from −2 to 2, a column of no use, and a target made from x and a standard normal draw.
func plantedTable(role data.Role, rows int, target func(x, noise float64) any) data.File {
	text, random := &strings.Builder{}, rand.New(rand.NewPCG(1, uint64(rows)))
	text.WriteString("x,colour,y\n")
	for range rows {
		x := 4*random.Float64() - 2
		fmt.Fprintf(text, "%.4f,%s,%v\n", x, []string{"red", "blue"}[random.IntN(2)], target(x, random.NormFloat64()))
	}
	return data.FromBytes(role, string(role)+".csv", []byte(text.String()))
}

func tableTrainer(t testing.TB, files []data.File, settings ...string) (*engine.Trainer, error) {
	graph, err := engine.Parse("table", []byte(onATable))
	must(t, err)
	for _, setting := range settings {
		key, value, _ := strings.Cut(setting, "=")
		must(t, graph.Set(key, value))
	}
	trainer, err := models.New(graph, files, engine.Options{Seed: 1, Threads: 1})
	if err == nil {
		t.Cleanup(trainer.Close)
	}
	return trainer, err
}

func trainOnTable(t *testing.T, target func(x, noise float64) any, settings ...string) (*engine.Trainer, engine.Result) {
	trainer, err := tableTrainer(t, []data.File{plantedTable(data.Table, 800, target)}, settings...)
	must(t, err)
	return trainer, finish(t, trainer, nil)
}

// predictAt returns the header and the numbers for some values of x.
func predictAt(t *testing.T, trainer *engine.Trainer, xs ...float64) (header []string, rows [][]float64) {
	text := "colour,x\n"
	for _, x := range xs {
		text += fmt.Sprintln("red,", x)
	}
	table, _, err := trainer.PredictNew(block.NewInput{File: data.FromBytes("", "new.csv", []byte(text))}, view.Query{})
	must(t, err)
	for cells := range table.Rows {
		rows = append(rows, make([]float64, len(cells)))
		for k, cell := range cells {
			rows[len(rows)-1][k] = cell.(float64)
		}
	}
	return table.Header, rows
}

func line(x, noise float64) any { return 1000 + 30*x + 10*noise }

func TestRegressionPredictsInTheTargetsUnitsWithNoise(t *testing.T) {
	for _, settings := range [][]string{{"hinge.kind=zv"}, {"hinge.kind=hv"}, {"hinge.kind=lv", "hinge.sharing=dimension", "task.dimensions=3"},
		{"hinge.kind=lv", "hinge.variance=0.001", "hinge.feedback=off", "task.dimensions=4", "perception.hidden="}} {
		trainer, result := trainOnTable(t, line, settings...)
		header, rows := predictAt(t, trainer, 1)
		if !slices.Equal(header, []string{"mean", "sd"}) || math.Abs(rows[0][0]-1030) > 3 || math.Abs(rows[0][1]-10) > 1.5 {
			t.Errorf("%v: %v %v, want 1030 ± 10", settings, header, rows)
		}
		if m, best := result.Metrics, -math.Log(10*math.Sqrt(2*math.Pi*math.E)); math.Abs(float64(m["log-likelihood"])-best) > 0.15 || math.Abs(float64(m["coverage@90"])-0.9) > 0.075 {
			t.Errorf("%v: %v, want a log-likelihood near %.2f", settings, m, best)
		}
	}
}

func TestLVPerRowRecoversNoiseThatDependsOnTheInput(t *testing.T) {
	trainer, _ := trainOnTable(t, func(x, noise float64) any { return x + 0.3*math.Exp(x/2)*noise }, "hinge.kind=lv", "hinge.sharing=row", "task.noise=0.01")
	xs := []float64{-1.5, 0, 1.5}
	_, rows := predictAt(t, trainer, xs...)
	for i, x := range xs {
		if want := 0.3 * math.Exp(x/2); math.Abs(rows[i][1]/want-1) > 0.25 {
			t.Errorf("at %g the sd is %g, want %g", x, rows[i][1], want)
		}
	}
}

// With equal variances in the hinge and the task, the posterior of h is halfway
// from the code to the target, and has half the variance.
func TestAJoinedHingeHasTheExactGaussianPosterior(t *testing.T) {
	sign := 1.0
	trainer, _ := trainOnTable(t, func(_, _ float64) any { sign = -sign; return sign }, "hinge.variance=0.25", "task.noise=0.5", "training.split=none", "training.epochs=1")
	values := func(name string) []float32 {
		v, err := trainer.View(name, view.Query{})
		must(t, err)
		return v.(*view.Matrix).Values
	}
	v, err := trainer.View("predictions", view.Query{})
	must(t, err)
	means, variances := values("hinge-mean"), values("hinge-variance")
	for i, row := range v.(*view.Sheet).Rows {
		if want := float64(row.Cells[1].Value+row.Cells[2].Value) / 2; math.Abs(float64(means[i])-want) > 1e-4 || math.Abs(float64(variances[i])-0.125) > 1e-4 {
			t.Fatalf("row %d has N(%g, %g), want N(%g, 0.125)", i, means[i], variances[i], want)
		}
	}
}

func TestClassificationRecoversPlantedProbabilities(t *testing.T) {
	for _, settings := range [][]string{{"hinge.kind=zv"}, {"hinge.variance=2"}, {"hinge.kind=lv", "hinge.sharing=row", "task.dimensions=3"}} {
		trainer, result := trainOnTable(t, func(x, noise float64) any { return map[bool]int{false: 3, true: 10}[2*x > noise] }, append(settings, "task.type=classification", "training.epochs=20")...)
		header, rows := predictAt(t, trainer, -0.5, 2)
		if !slices.Equal(header, []string{"3", "10"}) || math.Abs(rows[0][1]-0.159) > 0.08 || rows[1][1] < 0.97 || math.Abs(rows[0][0]+rows[0][1]-1) > 1e-4 {
			t.Errorf("%v: %v %v", settings, header, rows)
		}
		if m := result.Metrics; m["accuracy"] < 0.85 || m["calibration-error"] > 0.08 {
			t.Errorf("%v: %v", settings, m)
		}
	}
}

func TestHeldOutRowsOfATableReachNoBlock(t *testing.T) {
	var trained []*engine.Trainer
	for _, rows := range []int{20, 30} {
		trainer, err := tableTrainer(t, []data.File{plantedTable(data.Table, 100, line), plantedTable(data.Test, rows, line)}, "training.epochs=2")
		must(t, err)
		if finish(t, trainer, nil); trainer.Split.Train.TestRows.Inputs.Rows > 0 || trainer.Split.Protocol().Test != rows {
			t.Errorf("the split is %+v", trainer.Split.Protocol())
		}
		trained = append(trained, trainer)
	}
	if fmt.Sprint(arrays(t, trained[0])) != fmt.Sprint(arrays(t, trained[1])) {
		t.Error("the test rows changed the model")
	}
}

func TestARandomSplitPutsEachRowOfATableInOnePart(t *testing.T) {
	row := 0
	trainer, err := tableTrainer(t, []data.File{plantedTable(data.Table, 100, func(_, _ float64) any { row++; return row })})
	must(t, err)
	s := trainer.Split
	targets := slices.Concat(s.Train.Table.Target.Values, s.Withheld.ValidationRows.Target.Values, s.Withheld.TestRows.Target.Values)
	if slices.Sort(targets); len(targets) != 100 || len(slices.Compact(targets)) != 100 || s.Train.Table.Inputs.Rows != 70 {
		t.Errorf("the parts have %d rows, %d of them for training", len(targets), s.Train.Table.Inputs.Rows)
	}
}

func TestACodeThatRebuildsItsContentIsWiderThanThePrediction(t *testing.T) {
	for settings, want := range map[string]int{"perception.type=mlp": 1, "perception.type=vae": 16, "perception.type=vae task.dimensions=0": 1} {
		trainer, _ := trainOnTable(t, line, append(strings.Fields(settings), "training.epochs=1")...)
		if got := len(netView[*view.Matrix](t, trainer, "hinge-mean").Columns); got != want {
			t.Errorf("%s: the hinge has %d dimensions, want %d", settings, got, want)
		}
	}
}

func TestTargetsThatCannotBeLearnedAreRefused(t *testing.T) {
	for want, settings := range map[string][]string{
		"task.type=classification":      {"data.target=colour"},
		"the limit is 1000 classes":     {"task.type=classification", "data.target=x"},
		"the same in every":             nil,
		"a likelihood to differentiate": {"perception.type=topic-mixture"},
	} {
		if _, err := tableTrainer(t, []data.File{plantedTable(data.Table, 1200, func(_, _ float64) any { return 1 })}, settings...); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%v: got %v, want %q", settings, err, want)
		}
	}
}
