package models_test

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/bdl-studio/studio/models/block"
	"github.com/bdl-studio/studio/models/data"
	"github.com/bdl-studio/studio/models/drawing"
	"github.com/bdl-studio/studio/models/engine"
	"github.com/bdl-studio/studio/models/view"
	"github.com/bdl-studio/studio/samples"
)

func TestTheDrawnCopyOfTheRatingsBlockFindsPlantedTaste(t *testing.T) {
	random := rand.New(rand.NewPCG(13, 14))
	ratings, content, newcomer := []string{"user,item,rating"}, []string{"id,x1,x2"}, []string{"user,item,rating"}
	for item := range 40 {
		kind := float64(item%2*2 - 1)
		content = append(content, fmt.Sprintf("i%02d,%g,%g", item, kind+0.1*random.NormFloat64(), random.NormFloat64()))
		for user := range 40 {
			ratings = append(ratings, fmt.Sprintf("u%d,i%02d,%.2f", user, item, 3+kind*float64(user%2*2-1)+0.3*random.NormFloat64()))
		}
		if item < 12 {
			newcomer = append(newcomer, fmt.Sprintf("new,i%02d,%g", item, 3+kind))
		}
	}
	file := func(role data.Role, lines []string) data.File {
		return data.FromBytes(role, string(role)+".csv", []byte(strings.Join(lines, "\n")))
	}
	for name, hinged := range map[string]block.Plate{"pmf": "", "cdl": block.Items} {
		graph := preset(t, name, "data.keep=all", "task.type=drawn", "training.epochs=6", "training.patience=0")
		if graph.Blocks[len(graph.Blocks)-1].Drawing = drawing.Factorisation(2, string(hinged)); hinged != "" {
			graph = withSettings(t, graph, "perception.type=mlp", "perception.noise=0", "perception.hidden=4", "hinge.kind=lv", "training.epochs=30")
			graph.Wires[2] = engine.Wire{From: "hinge.latent", To: "task.hinge"}
		}
		trainer, result, _ := fitDrawn(t, graph, file(data.Ratings, ratings), file(data.Content, content))
		if rmse := result.Metrics["rmse"]; !(rmse < 0.38) {
			t.Errorf("%s: the RMSE is %g, with noise of 0.3", name, rmse)
		}
		table, _, err := trainer.PredictNew(block.NewInput{File: file(data.Ratings, newcomer)}, view.Query{Top: 5})
		must(t, err)
		for row := range table.Rows {
			if item := row[2].(string); item[2]%2 == 0 {
				t.Errorf("%s recommends %s to a new user who likes the odd items", name, item)
			}
		}
		for _, spec := range trainer.Plan.Views {
			_, err := trainer.View(spec.Name, view.Query{})
			must(t, err)
		}
	}
}

func TestTheDrawnCopyOfTheRatingsBlockLearnsFromLikes(t *testing.T) {
	graph := preset(t, "pmf", "task.type=drawn", "training.epochs=5")
	graph.Blocks[len(graph.Blocks)-1].Drawing = drawing.Factorisation(8, "")
	files, err := samples.Files("readers")
	must(t, err)
	_, result, _ := fitDrawn(t, graph, files...)
	if own, popular := result.Metrics["recall@50"], result.Baseline.Metrics["recall@50"]; !(own > 1.2*popular) || result.Baseline.Name != "popularity" {
		t.Errorf("recall@50 is %g, and %g for %s", own, popular, result.Baseline.Name)
	}
}
