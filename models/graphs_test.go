package models_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/bdl-studio/studio/models"
	"github.com/bdl-studio/studio/models/block"
	"github.com/bdl-studio/studio/models/data"
	"github.com/bdl-studio/studio/models/engine"
	"github.com/bdl-studio/studio/models/refusal"
	"github.com/bdl-studio/studio/models/rng"
	"github.com/bdl-studio/studio/models/view"
)

const plantedNodes = 240

// plantedGraph trains on three blocks, whose words say little. The file of links also
// has a self-link and an unknown id, and the node "alone" has no link and no word.
func plantedGraph(t *testing.T, name string, settings ...string) *engine.Trainer {
	stream := rng.Seed(3).Stream()
	content, links := "id,text\nalone,\n", "source,target\nn000,n000\nn001,nobody\n"
	for a := range plantedNodes {
		content += fmt.Sprintf("n%03d,", a)
		for range 6 {
			word := stream.IntN(24)
			if stream.Float32() < 0.25 {
				word = word/3*3 + a%3
			}
			content += fmt.Sprintf(" word%c", 'a'+word)
		}
		content += "\n"
		for b := range a {
			if chance := map[bool]float32{true: 0.12, false: 0.005}[a%3 == b%3]; stream.Float32() < chance {
				links += fmt.Sprintf("n%03d,n%03d\n", a, b)
			}
		}
	}
	files := []data.File{data.FromBytes(data.Content, "nodes.csv", []byte(content)), data.FromBytes(data.Links, "links.csv", []byte(links))}
	trainer, err := models.New(preset(t, name, append(settings, "task.factors=8")...), files, engine.Options{Seed: 1})
	must(t, err)
	t.Cleanup(trainer.Close)
	finish(t, trainer, nil)
	return trainer
}

func cellsOf(table view.Table) (rows [][]any) {
	for row := range table.Rows {
		rows = append(rows, slices.Clone(row))
	}
	return rows
}

func TestPlantedCommunitiesAreRecoveredUnderEveryHinge(t *testing.T) {
	for _, kind := range []string{"zv", "hv", "lv"} {
		v, err := plantedGraph(t, "gcn-sbm", "task.communities=3", "perception.hidden=16", "hinge.kind="+kind).View("graph", view.Query{})
		must(t, err)
		var counts [3][4]int
		for n, node := range v.(*view.Graph).Nodes[1:] {
			counts[n%3][node.Community]++
		}
		found := map[int]bool{}
		for _, row := range counts {
			if most := slices.Max(row[:]); most >= 0.95*plantedNodes/3 {
				found[slices.Index(row[:], most)] = true
			}
		}
		if len(found) != 3 {
			t.Errorf("%s: the blocks fall into communities as %v", kind, counts)
		}
	}
}

// The net has read the links, so LV falls from any start, and a higher one would not help.
func TestAHingeThatFellToNothingIsToldToStayFixed(t *testing.T) {
	_, result := trained(t, preset(t, "gcn-sbm", "hinge.kind=lv", "task.factors=16", "perception.hidden=16"))
	at := slices.IndexFunc(result.Failures, func(f block.Failure) bool { return f.Name == "collapsed-hinge" })
	if at < 0 || !strings.Contains(result.Failures[at].Advice, "Hold σ² fixed") {
		t.Errorf("the run named %+v", result.Failures)
	}
}

func TestOddLinksAreReportedAndPairsKeepTheirRows(t *testing.T) {
	trainer := plantedGraph(t, "gcn-sbm", "task.communities=3", "perception.hidden=16")
	for _, want := range []string{"1 self-link", `"nobody"`, `no link for 1 item ("alone")`} {
		if notes := strings.Join(trainer.Split.Train.Notes, "\n"); !strings.Contains(notes, want) {
			t.Errorf("the notes lack %s:\n%s", want, notes)
		}
	}
	ask := func(text string) (view.Table, []string, error) {
		return trainer.PredictNew(block.NewInput{File: data.FromBytes("", "pairs.csv", []byte(text))}, view.Query{})
	}
	table, notes, err := ask("source,target\nn009,n003\nn003,n004\nn003,who\nn003,n003\nn003,n009\nalone,n001\n")
	must(t, err)
	rows := cellsOf(table)
	if len(rows) != 6 || rows[0][0] != "n009" || rows[0][2].(float64) < 0.5 || rows[1][2].(float64) > 0.2 ||
		rows[2][2] != "" || rows[3][2] != "" || rows[4][2] != rows[0][2] || !(rows[5][2].(float64) > 0) {
		t.Errorf("got %v", rows)
	}
	if said := strings.Join(notes, " "); !strings.Contains(said, `"who"`) || !strings.Contains(said, "itself") {
		t.Errorf("the notes are %s", said)
	}
	if _, _, err := ask("source,target\n1,2\n"); !refusal.Is(err) {
		t.Errorf("a file of unknown ids gave %v", err)
	}

	table, err = trainer.Predict(view.Query{Top: 40})
	must(t, err)
	set, within := trainer.Split.Train, 0
	for _, row := range cellsOf(table) {
		if a, b := set.Items.Find(row[0].(string)), set.Items.Find(row[1].(string)); a == b || set.Links.Has(a, int32(b)) {
			t.Errorf("%v is not a new link", row)
		} else if a%3 == b%3 {
			within++
		}
	}
	if within < 28 { // chance gives 13
		t.Errorf("%d of the 40 likeliest new links are within a block", within)
	}
}

func TestLinksTellTheTagsOfBooksWithNoBlurb(t *testing.T) {
	recall := func(settings ...string) (view.Number, *engine.Trainer) {
		plan, split := prepare(t, preset(t, "rsdae", append(settings, "training.split=cold", "task.factors=24")...), models.Blocks())
		trainer := start(t, plan, split, 0)
		return finish(t, trainer, nil).Metrics["recall@50"], trainer
	}
	with, trainer := recall()
	if without, _ := recall("graph.precision=1e-6"); with < without+0.08 {
		t.Errorf("recall is %.3f with the graph, and %.3f without", with, without)
	}
	table, _, err := trainer.PredictNew(block.NewInput{Texts: []string{"A juror, a barrister and a judge hear testimony at the trial."}}, view.Query{Top: 1})
	must(t, err)
	const courtroom = "juror verdict barrister testimony judge confession trial appeal perjury prosecutor defendant plea"
	if rows := cellsOf(table); len(rows) != 1 || !strings.Contains(courtroom, rows[0][2].(string)) {
		t.Errorf("a courtroom drama is tagged %v", rows)
	}
}

func TestSwappingAConvolutionInOrOutMovesTheLinksWire(t *testing.T) {
	for want, graph := range map[string]engine.Graph{
		"":                preset(t, "gcn-sbm", "perception.type=mlp"),
		"data.links":      preset(t, "rdl", "perception.type=gcn"),
		"data.user-links": preset(t, "social-cdl", "profile.type=gcn"),
	} {
		plan, problems := engine.Check(graph, models.Blocks())
		must(t, problems.Err())
		got := ""
		for _, wire := range plan.Graph.Wires {
			if wire.To == "perception.links" || wire.To == "profile.links" {
				got = wire.From
			}
		}
		if got != want {
			t.Errorf("%s reads %q, want %q", graph.Name, got, want)
		}
	}
}
