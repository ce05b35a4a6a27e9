package models_test

import (
	"bytes"
	"errors"
	"math"
	"strings"
	"testing"

	"github.com/bdl-studio/studio/models"
	"github.com/bdl-studio/studio/models/block"
	"github.com/bdl-studio/studio/models/data"
	"github.com/bdl-studio/studio/models/engine"
	"github.com/bdl-studio/studio/models/refusal"
	"github.com/bdl-studio/studio/models/tensor"
	"github.com/bdl-studio/studio/models/view"
	"github.com/bdl-studio/studio/samples"
)

// greedy is a recommender that runs out of memory once it is told to.
type greedy struct {
	block.Block
	block.Ranker
	full *bool
}

func (g greedy) Score(users []int32, out tensor.Matrix) {
	if *g.full {
		panic(tensor.NoRoom{})
	}
	g.Ranker.Score(users, out)
}

func TestALackOfMemoryIsARefusalOnEveryPath(t *testing.T) {
	full := false
	plan, split := prepare(t, preset(t, "pmf", "training.epochs=1"), wrapped(func(_ *block.Spec, built block.Block) block.Block {
		if ranker, ok := built.(block.Ranker); ok {
			return greedy{built, ranker, &full}
		}
		return built
	}))
	trainer := start(t, plan, split, 1)
	_, err := trainer.Epoch(t.Context())
	must(t, err)
	full = true
	errs := map[string]error{}
	_, errs["predict"] = trainer.Predict(view.Query{})
	_, errs["view"] = trainer.View("recommendations", view.Query{})
	_, errs["replay"] = trainer.View("objective", view.Query{Epoch: new(0)})
	_, errs["epoch"] = trainer.Epoch(t.Context())
	_, errs["finish"] = trainer.Finish()
	for path, err := range errs {
		if !refusal.Is(err) || !strings.Contains(err.Error(), "memory") {
			t.Errorf("%s: %v", path, err)
		}
	}
}

func TestMisuseOfATrainerIsExplained(t *testing.T) {
	plan, split := prepare(t, preset(t, "tfidf", "training.epochs=1"), models.Blocks())
	trainer := start(t, plan, split, 1)
	if _, err := trainer.Finish(); !errors.Is(err, engine.ErrNotStarted) {
		t.Errorf("finishing first: %v", err)
	}
	finish(t, trainer, nil)
	if _, _, err := trainer.PredictNew(block.NewInput{Texts: split.Train.Content.Columns[:1]}, view.Query{Top: -1}); !refusal.Is(err) {
		t.Errorf("a negative list: %v", err)
	}
	if _, err := models.New(plan.Graph, []data.File{{Role: data.Ratings, Name: "ratings.csv"}}, engine.Options{}); !refusal.Is(err) {
		t.Errorf("a file with only a name: %v", err)
	}
	var saved bytes.Buffer
	must(t, trainer.Save(&saved))
	other, err := engine.New(plan, split, engine.Options{Seed: trainer.Seed() + 1})
	must(t, err)
	defer other.Close()
	if err := other.Load(bytes.NewReader(saved.Bytes()), int64(saved.Len())); err == nil || !strings.Contains(err.Error(), "seed") {
		t.Errorf("loading with another seed: %v", err)
	}
}

func TestATargetOfTheOtherKindNamesTheTasksOwnSetting(t *testing.T) {
	graph := preset(t, "diagnosis", "task.judged=number")
	files, err := samples.Files(graph.Sample)
	must(t, err)
	if _, err := models.New(graph, files, engine.Options{}); err == nil || !strings.Contains(err.Error(), "--set task.judged=category") {
		t.Errorf("got %v", err)
	}
}

// failing is a regressor whose predictions stop being numbers.
type failing struct {
	block.Block
	block.Regressor
	failed *bool
}

func (f failing) PredictValues(rows *data.NewRows, draws int) ([]block.Prediction, error) {
	predictions, err := f.Regressor.PredictValues(rows, draws)
	if *f.failed {
		predictions[0].Mean = math.NaN()
	}
	return predictions, err
}

func TestAnEpochWithNoScoreIsNotTheBest(t *testing.T) {
	failed := false
	plan, split := prepare(t, preset(t, "npn", "training.epochs=2", "training.patience=5"), wrapped(func(_ *block.Spec, built block.Block) block.Block {
		if regressor, ok := built.(block.Regressor); ok {
			return failing{built, regressor, &failed}
		}
		return built
	}))
	if result := finish(t, start(t, plan, split, 1), func(p engine.Point) { failed = p.Epoch == 1 }); result.KeptEpoch == 2 {
		t.Error("the run kept an epoch whose score was NaN")
	}
}

func TestNewRowsAreConvertedOnce(t *testing.T) {
	_, split := prepare(t, preset(t, "cdl"), models.Blocks())
	content := &split.Train.Content
	file := data.FromBytes(data.Content, "new.csv", []byte("id,text\nx,"+content.Columns[0]))
	rows, first, err := block.NewInput{File: file}.Rows(content)
	must(t, err)
	again, err := content.Convert(rows)
	must(t, err)
	if &first.Values.Value[0] != &again.Values.Value[0] {
		t.Error("the file was read again")
	}
}
