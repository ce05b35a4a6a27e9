package models_test

import (
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/bdl-studio/studio/models"
	"github.com/bdl-studio/studio/models/block"
	"github.com/bdl-studio/studio/models/data"
	"github.com/bdl-studio/studio/models/engine"
	"github.com/bdl-studio/studio/models/refusal"
	"github.com/bdl-studio/studio/models/view"
)

// themedFiles has items about the sea or the sky, in turn, and users who like one theme. Item 60 has no like.
func themedFiles() (files []data.File, unliked string) {
	content, ratings := "id,text\n", "user,item\n"
	for item := range 61 {
		unliked = ""
		for token := range 8 {
			unliked += fmt.Sprintf("%s%c ", []string{"sea", "sky"}[item%2], 'a'+(item/2+token*token)%12)
		}
		content += fmt.Sprintf("%d,%s\n", item, unliked)
	}
	for user := range 40 {
		for like := range 8 {
			ratings += fmt.Sprintf("%s%d,%d\n", []string{"sea", "sky"}[user%2], user, (user+2*like*7)%60)
		}
	}
	return []data.File{data.FromBytes(data.Content, "items.csv", []byte(content)), data.FromBytes(data.Ratings, "likes.csv", []byte(ratings))}, unliked
}

func trainThemed(t *testing.T, name string, settings ...string) *engine.Trainer {
	files, _ := themedFiles()
	if strings.HasPrefix(name, "lda") || strings.HasPrefix(name, "dpfa") {
		files = files[:1]
	}
	trainer, err := models.New(preset(t, name, append(settings, "training.split=none")...), files, engine.Options{Seed: 1})
	must(t, err)
	t.Cleanup(trainer.Close)
	finish(t, trainer, nil)
	return trainer
}

var themedTexts = block.NewInput{Texts: []string{"seaa seab seac sead", "skya skyb skyc skyd"}}

func TestNewItemsGoToTheUsersOfTheirTheme(t *testing.T) {
	for _, variant := range [][]string{{"cdl"}, {"cvae", "hinge.kind=lv", "hinge.sharing=row"}, {"ctr", "task.factors=4"}, {"tfidf"}, {"blend"}, {"hybrid", "factors.factors=8"}} {
		trainer := trainThemed(t, variant[0], variant[1:]...)
		before := arrays(t, trainer)
		table, _, err := trainer.PredictNew(themedTexts, view.Query{Top: 5})
		must(t, err)
		rows := 0
		for row := range table.Rows {
			if rows++; !strings.HasPrefix(row[2].(string), map[any]string{"0": "sea", "1": "sky"}[row[0]]) || !(row[4].(float32) > 0) {
				t.Errorf("%s: %v", variant[0], row)
			}
		}
		if rows != 10 || !maps.Equal(before, arrays(t, trainer)) {
			t.Errorf("%s: %d rows, or predicting changed the model", variant[0], rows)
		}
	}
	if _, _, err := trainThemed(t, "popularity").PredictNew(themedTexts, view.Query{}); !refusal.Is(err) {
		t.Errorf("a model with no content gave %v", err)
	}
}

func TestANewItemScoresAsItsUnlikedTwin(t *testing.T) {
	_, text := themedFiles()
	for _, variant := range [][]string{{"cdl", "hinge.kind=zv"}, {"cvae", "hinge.kind=lv", "hinge.sharing=row", "task.unliked=new"}, {"tfidf"}} {
		trainer, query := trainThemed(t, variant[0], variant[1:]...), view.Query{User: "sea0", Top: 61}
		find := func(in block.NewInput, item string) (score, sd float64) {
			table, _, err := trainer.Answer(in, query)
			must(t, err)
			for row := range table.Rows {
				if row[2] == item {
					return float64(row[4].(float32)), float64(row[5].(float32))
				}
			}
			return math.NaN(), math.NaN()
		}
		score, sd := find(block.NewInput{Texts: []string{text}}, "0")
		if twin, twinSD := find(block.NewInput{}, "60"); !(math.Abs(score/twin-1) < 1e-3 && math.Abs(sd/twinSD-1) < 1e-3) {
			t.Errorf("%s: %g ± %g as a new item, and %g ± %g in the catalogue", variant[0], score, sd, twin, twinSD)
		}
	}
}

func TestNewTextsGetTheirTopics(t *testing.T) {
	for _, name := range []string{"lda", "lda-online", "dpfa-sbn", "dpfa-rbm"} {
		table, _, err := trainThemed(t, name, "task.topics=2", "training.epochs=100").PredictNew(themedTexts, view.Query{})
		must(t, err)
		var first []float32
		for row := range table.Rows {
			first = append(first, row[1].(float32))
		}
		if len(first) != 2 || math.Abs(float64(first[0]-first[1])) < 0.9 {
			t.Errorf("%s: the two themes have shares %v of the first topic", name, first)
		}
	}
}

func TestManyUsersGetTheListsThatEachGetsAlone(t *testing.T) {
	const users, top = 1100, 2 // over two batches of users
	ratings := "user,item\n"
	for like := range 3 * users {
		ratings += fmt.Sprintf("%d,%d\n", like/3, like*like%31)
	}
	trainer, err := models.New(preset(t, "item-knn", "training.split=none"), []data.File{data.FromBytes(data.Ratings, "likes.csv", []byte(ratings))}, engine.Options{Seed: 1})
	must(t, err)
	defer trainer.Close()
	finish(t, trainer, nil)
	lines := func(user string) (lines []string) {
		table, err := trainer.Predict(view.Query{User: user, Top: top})
		must(t, err)
		for row := range table.Rows {
			lines = append(lines, fmt.Sprint(row))
		}
		return lines
	}
	var want []string
	for user := range users {
		want = append(want, lines(fmt.Sprint(user))...)
	}
	if got := lines(""); len(got) != users*top || !slices.Equal(got, want) {
		t.Errorf("got %d rows, which differ from the %d asked for one user at a time", len(got), len(want))
	}
}
