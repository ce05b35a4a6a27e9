package models_test

import (
	"bytes"
	"errors"
	"strings"
	"testing"

	"github.com/bdl-studio/studio/models"
	"github.com/bdl-studio/studio/models/block"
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
