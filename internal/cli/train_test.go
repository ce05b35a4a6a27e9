package cli

import (
	"context"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/bdl-studio/studio/internal/runs"
	"github.com/bdl-studio/studio/models"
	"github.com/bdl-studio/studio/models/engine"
	"github.com/bdl-studio/studio/models/view"
	"github.com/bdl-studio/studio/samples"
)

func TestEveryPresetTrainsPredictsAndExports(t *testing.T) {
	for _, preset := range samples.Presets() {
		t.Run(preset.Name, func(t *testing.T) {
			t.Chdir(t.TempDir())
			text := output(t, "train "+preset.Name+" --epochs 2 --json")
			fields, r := decode[map[string]any](t, text), decode[report](t, text)
			for _, key := range []string{"run", "status", "hinge", "objective", "metrics", "epochs", "steps", "seconds"} {
				if _, ok := fields[key]; !ok {
					t.Errorf("the JSON has no %s", key)
				}
			}
			if r.Run != filepath.Join("runs", preset.Name+"-1") || r.Status != runs.Done || r.Epochs != 2 ||
				!r.Objective.Value.Finite() || len(r.Metrics) == 0 || (r.Hinge == nil) != (preset.SetHinges(models.Blocks(), "hv") != nil) {
				t.Errorf("the result is %s", text)
			}
			if rows := table(t, "predict "+r.Run); len(rows) < 2 {
				t.Errorf("predict gave %v", rows)
			}
			headers := map[string]string{
				"objective": "step,total,", "hinge-mean": "id,", "hinge-variance": "id,", "topics": "topic,word,probability\n",
				"hierarchy": "parent,child,weight\n", "recommendations": "user,rank,item,title,score,sd\n",
			}
			for _, line := range strings.Split(strings.TrimSpace(output(t, "export "+r.Run)), "\n")[1:] {
				name := strings.Fields(line)[0]
				command := "export " + r.Run + " " + name
				if text := output(t, command); text == "" || !strings.HasPrefix(text, headers[name]) {
					t.Errorf("%s begins %.60q", name, text)
				}
				if name != "model" && !strings.Contains(output(t, command+" --format svg"), "</svg>") {
					t.Errorf("%s has no figure", name)
				}
			}
		})
	}
}

func TestTrainingOnOwnFiles(t *testing.T) {
	inNewFolder(t)
	writeFile(t, "new.csv", "user,item\nzoe,i0\nzoe,i3\nzoe,unknown\n")
	writeFile(t, "new-items.csv", "id,text\nfresh,oak ash\nblank,unheard\n")
	play(t, []scenario{
		{"train cdl --epochs 2 --hinge hv --set hinge.variance=0.02" + ownData, 0,
			says("HV", "σ² = 0.02", "recall@50", "popularity", "studio predict"), says("Split user", "epoch 2/2")},
		{"train cdl --epochs 2 --split none --out fit" + ownData, 0, says("no test metric"), says("nothing is held out")},
	})
	os.Remove("likes,2.csv")
	os.Remove("items.csv")
	play(t, []scenario{
		{"resume fit --json", 0, says(`"status":"done"`, `"metrics":{}`), says("finished already")},
		{"predict fit --input new.csv --top 1", 0, says("\nzoe,1,i"), says("not in the catalogue")},
		{"predict fit --input content=new-items.csv --top 2", 0, says("item,rank,user,score,sd\nfresh,1,u", "\nblank,2,u"), says(`is in 1 row ("blank")`)},
		{"predict fit --text oak --text unheard --user u0", 0, says("\nu0,1,0,"), says("number 1, have no word")},
		{"predict fit --text x --input new.csv", 2, nil, says("--text")},
		{"predict fit --input missing.csv", 2, nil, says("missing.csv")},
		{"predict fit --user nobody", 2, nil, says(`no user "nobody"`)},
		{"predict fit --user=", 2, nil, says("--user")},
		{"predict fit --top 0", 2, nil, says("--top")},
		{"export fit", 0, says("hinge-variance", "csv npy svg pdf png", "model"), nil},
		{"export fit recommendations --user u3 --top 2", 0, says("\nu3,2,", `"Book, part `), nil},
		{"export fit held-out --format svg", 0, says("no validation data"), nil},
		{"export fit hinge-mean --format npy", 0, says("NUMPY", "(30, "), nil},
		{"export fit recommendations --format tex", 2, nil, says("use csv, npy, svg, pdf, png")},
		{"export fit model --format csv", 2, nil, says("use yaml")},
		{"export fit objective --user u3", 2, nil, says("only to recommendations")},
		{"export fit nothing", 2, nil, says("objective", "model")},
	})

	if rows := table(t, "predict fit"); len(rows) != 1+12*10 || !slices.Equal(rows[0], view.RankingHeader()) {
		t.Errorf("predict gave %d rows under %q", len(rows)-1, rows[0])
	}
	rows := table(t, "predict fit --user u0 --top 1000")[1:]
	if len(rows) != 30-6 {
		t.Errorf("u0 is offered %d items", len(rows))
	}
	for i, row := range rows {
		if row[1] != fmt.Sprint(i+1) || slices.Contains([]string{"i0", "i3", "i6", "i9", "i12", "i15"}, row[2]) {
			t.Errorf("place %d is %q", i+1, row)
		}
	}
}

func TestSettingsReachTheModel(t *testing.T) {
	inNewFolder(t)
	output(t, "train cdl --epochs 1 --out a --set perception.hidden=12,8 --set perception.type=mlp"+ownData)
	text := output(t, "export a model")
	graph, err := engine.Parse("model", []byte(text))
	if err != nil {
		t.Fatal(err)
	}
	perception := graph.Blocks[slices.IndexFunc(graph.Blocks, func(n engine.Node) bool { return n.ID == "perception" })]
	if perception.Type != "mlp" || fmt.Sprint(perception.Params["hidden"]) != "[12 8]" {
		t.Errorf("perception is %+v", perception)
	}

	writeFile(t, "again.yaml", text)
	output(t, "train again.yaml --out b --seed 1 --threads 1"+ownData)
	output(t, "train again.yaml --out c --seed 2"+ownData)
	if a := output(t, "predict a"); a != output(t, "predict b") || a == output(t, "predict c") {
		t.Error("the exported model must repeat the run with seed 1, and only with that")
	}
}

func TestAnInterruptedRunResumes(t *testing.T) {
	inNewFolder(t)
	const train = "train cdl --epochs 3 --json" + ownData
	ctx, interrupt := context.WithCancel(t.Context())
	interrupt()
	status, stdout, stderr := studio(ctx, train+" --out broken")
	if status != exitFailed || decode[report](t, stdout).Status != runs.Stopped || !strings.Contains(stderr, "studio resume broken") {
		t.Errorf("status %d\n%s\n%s", status, stdout, stderr)
	}
	play(t, []scenario{
		{"predict broken", 2, nil, says("studio resume broken")},
		{"export broken model", 0, says("name: cdl"), nil},
		{"resume broken", 0, says("recall@50"), says("Resuming", "epoch 3/3")},
	})
	output(t, train+" --out whole")
	if output(t, "predict broken") != output(t, "predict whole") {
		t.Error("the resumed run predicts differently")
	}
}

func TestADivergedRunExitsWithARemedy(t *testing.T) {
	inNewFolder(t)
	play(t, []scenario{
		{"train cdl --set perception.rate=1000 --out wild --json" + ownData, 1,
			says(`"status":"diverged"`, `"message":"diverged at step `), says("diverged at step ", "lower perception.rate")},
		{"predict wild --user u0", 0, says("\nu0,10,"), says("diverged")},
		{"export wild objective", 0, says("step,total"), nil},
	})
}

func TestBinaryFormatsAreKeptOffTerminals(t *testing.T) {
	items := []exportable{{view.Spec{Name: "objective"}, []string{"csv", "png"}}}
	for format, refused := range map[string]bool{"": false, "png": true} {
		command := exportCommand{Name: "objective", Format: format}
		if _, _, err := command.choose(items, true); (err != nil) != refused {
			t.Errorf("%q: %v", format, err)
		}
	}
}

func TestTheBarLetsARunEnd(t *testing.T) {
	inNewFolder(t)
	command := inputFlags{modelFlags: modelFlags{Model: "pmf", Epochs: new(2)}, Data: []string{"ratings=likes,2.csv"}}
	plan, set, _, err := command.prepare()
	if err != nil {
		t.Fatal(err)
	}
	split, err := plan.Split(set, 1)
	if err != nil {
		t.Fatal(err)
	}
	run, err := runs.Create("run", runs.Spec{Plan: plan, Split: split})
	if err != nil {
		t.Fatal(err)
	}
	defer run.Close()
	err = trainWithProgress(t.Context(), &console{messages: io.Discard, messagesOnTerminal: true}, run)
	if status := run.Summary().Status; err != nil || status != runs.Done {
		t.Errorf("the run is %s: %v", status, err)
	}
}
