package cli

import (
	"bufio"
	"context"
	"net/http"
	"os"
	"slices"
	"strings"
	"syscall"
	"testing"

	"github.com/bdl-studio/studio/models"
)

func TestListsAndChecks(t *testing.T) {
	inNewFolder(t)
	writeFile(t, "mine.yaml", output(t, "presets cdl"))
	play(t, []scenario{
		{"--version", 0, says("BDL Studio "), nil},
		{"--help", 0, says("serve", "train", "resume", "predict", "export", "presets", "blocks", "check"), nil},
		{"train --help", 0, says("--hinge", "--split", "--epochs", "--seed", "--threads", "--out", "--json"), nil},
		{"presets", 0, says("cdl", "cvae", "pmf"), nil},
		{"blocks", 0, says("psdae", "perception"), nil},
		{"blocks hinge", 0, says("Inputs:", "Settings:", "variance: default"), nil},
		{"blocks training", 0, says("patience"), nil},
		{"check cdl", 0, says("can train", "1.  perception  gradient steps", "Objective: ", "task.", "MB of memory", "epoch 10 it takes about"), nil},
		{"check dpfa-sbn", 0, says("sampling", "Sampler trace"), nil},
		{"check mine.yaml --hinge zv", 0, says("can train"), nil},
		{"check cdl --separator comma" + ownData, 0, says("On likes,2.csv, items.csv"), nil},
		{"compare --help", 0, says("The default is 9;"), nil},
	})
	for command, want := range map[string]string{"presets --json": "cdl", "blocks --json": "hinge"} {
		list := decode[[]map[string]any](t, output(t, command))
		if !slices.ContainsFunc(list, func(object map[string]any) bool { return object["name"] == want }) {
			t.Errorf("%s has no %s", command, want)
		}
	}
}

func TestNamesAndCellsAreTakenAsTheyAre(t *testing.T) {
	inNewFolder(t)
	writeFile(t, "year=2020.csv", "user,item\nu1,i1\nu2,i2\n")
	writeFile(t, "n.md", "<!-- cell code a -->\n```python\ntable({'x': ['a\\x1b[2Jb\\tc']})\n```\n")
	play(t, []scenario{
		{"data add old year=2020.csv --dir ws", 0, says("old is stored"), says("ratings=year=2020.csv")},
		{"data preview rating=items.csv", 2, nil, says("role", "ratings")},
		{"notebook run n.md", 0, says("a [2Jb c"), nil},
		{"train gcn-sbm --epochs 1 --out graph", 0, says("auc"), nil},
		{"export graph graph --item b001 --top 3", 0, says("id,title,community"), nil},
		{"story graph --split none", 2, nil, says("its own data and settings")},
	})
}

func TestEmptyCellsKeepColumnsAligned(t *testing.T) {
	var out strings.Builder
	c := &console{out: bufio.NewWriter(&out)}
	c.printTable("", [][]string{{"A", "NOTE"}, {"long", ""}, {"b", "x"}})
	if c.out.Flush(); out.String() != "A     NOTE\nlong\nb     x\n" {
		t.Errorf("the table is\n%s", out.String())
	}
}

func TestRefusalsSayWhyAndLeaveNoFolder(t *testing.T) {
	inNewFolder(t)
	writeFile(t, "broken.yaml", "name: broken\nblocks:\n  - id: data\n    type: nonsense\n")
	writeFile(t, "bad.csv", "user,item,rating\nu1,i1,5\nu1,i2,many\n")
	writeFile(t, "bare.yaml", strings.Replace(output(t, "presets cdl"), "\nsample:", "\n#", 1))
	play(t, []scenario{
		{"tran cdl", 2, nil, says("tran", "studio --help")},
		{"train", 2, nil, says("<model>", "studio train --help")},
		{"train cdl --epochs many", 2, nil, says("--epochs")},
		{"train cdl --epochs 0", 2, nil, says("training.epochs", "out of range")},
		{"train cdl --threads=-1", 2, nil, says("--threads", "out of range")},
		{"train cdl --hinge xv", 2, nil, says("hinge.kind", "zv, hv, lv")},
		{"train pmf --hinge lv", 2, nil, says("no hinge")},
		{"train cdl --split sideways", 2, nil, says("training.split")},
		{"train cdl --set hinge.variance", 2, nil, says("no value")},
		{"train cdl --set nothing.rate=1 --set hinge.variance=-1", 2, nil, says(`no block "nothing"`, "hinge.variance")},
		{"train nothing", 2, nil, says("no such preset or file", "cdl")},
		{"train .", 2, nil, says("cannot be read")},
		{"train bare.yaml", 2, nil, says("--data ROLE=FILE")},
		{"train cdl --data items.csv", 2, nil, says("ROLE=FILE")},
		{"train pmf --data ratings=missing.csv --out new", 2, nil, says("missing.csv")},
		{"train pmf --data ratings=bad.csv", 2, nil, says("bad.csv, line 3")},
		{"train cdl --data ratings=likes,2.csv", 2, nil, says("reads content")},
		{"train cdl --split time --out new" + ownData, 2, nil, says("no times")},
		{"train cdl --out .", 2, nil, says("not empty")},
		{"check broken.yaml", 2, nil, says("broken.yaml, line 3", "nonsense", "no task block")},
		{"presets nothing", 2, nil, says("cdl")},
		{"blocks nothing", 2, nil, says("hinge")},
		{"resume .", 2, nil, says("not a run")},
		{"predict nothing", 2, nil, says("no such folder")},
		{"serve --data items.csv", 2, nil, says("ROLE=FILE")},
	})
	entries, _ := os.ReadDir(".")
	if at := slices.IndexFunc(entries, os.DirEntry.IsDir); at >= 0 {
		t.Errorf("the folder %s was left behind", entries[at].Name())
	}
}

// writerFunc lets a test react to output as it is written.
type writerFunc func(text string) error

func (f writerFunc) Write(p []byte) (int, error) {
	if err := f(string(p)); err != nil {
		return 0, err
	}
	return len(p), nil
}

func TestFailedWrites(t *testing.T) {
	for fault, want := range map[error]int{syscall.EPIPE: exitDone, syscall.ENOSPC: exitFailed} {
		var stderr strings.Builder
		status := execute(t.Context(), []string{"presets"}, writerFunc(func(string) error { return fault }), &stderr)
		if status != want || (stderr.Len() == 0) != (want == exitDone) {
			t.Errorf("%v: status %d, with %q", fault, status, stderr.String())
		}
	}
}

func TestServeIsTheDefault(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	answer := make(chan int, 1)
	visit := writerFunc(func(line string) error {
		go func() {
			defer cancel()
			defer close(answer)
			if response, err := http.Get(strings.TrimSpace(strings.TrimPrefix(line, "BDL Studio is at "))); err == nil {
				response.Body.Close()
				answer <- response.StatusCode
			}
		}()
		return nil
	})
	var stderr strings.Builder
	if status := execute(ctx, []string{"--addr", "127.0.0.1:0", "--no-open", "--dir", t.TempDir()}, visit, &stderr); status != exitDone {
		t.Fatalf("status %d: %s", status, stderr.String())
	}
	if code := <-answer; code != http.StatusOK {
		t.Errorf("the page answered %d", code)
	}
}

func TestTheReferenceHasEverySetting(t *testing.T) {
	page := string(BlockReference())
	for _, spec := range models.Blocks() {
		_, section, _ := strings.Cut(page, "\n## "+spec.Name+"\n")
		section, _, _ = strings.Cut(section, "\n## ")
		for _, param := range spec.Params {
			if !strings.Contains(section, "| `"+param.Name+"` | default ") {
				t.Errorf("%s.%s is missing", spec.Name, param.Name)
			}
		}
	}
}
