//go:build long && linux

package main

import (
	"bytes"
	"encoding/csv"
	"flag"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"
)

var dataFolder = flag.String("data", "", "the folder of the benchmark data")

// program is the built binary, run as a user would run it.
type program struct {
	*testing.T
	path string
}

func buildProgram(t *testing.T) program {
	p := program{t, filepath.Join(t.TempDir(), "studio")}
	if output, err := exec.Command("go", "build", "-o", p.path, ".").CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, output)
	}
	return p
}

// command reads DATA in an argument as the data folder.
func (p program) command(args ...string) *exec.Cmd {
	cmd := exec.Command(p.path)
	for _, arg := range args {
		cmd.Args = append(cmd.Args, strings.Replace(arg, "DATA", *dataFolder, 1))
	}
	return cmd
}

// run returns the standard output and the peak memory, and logs the time taken.
func (p program) run(args ...string) (output []byte, megabytes int64) {
	p.Helper()
	var messages bytes.Buffer
	cmd, began := p.command(args...), time.Now()
	cmd.Stderr = &messages
	output, err := cmd.Output()
	if err != nil {
		p.Fatalf("%v: %v\n%s", args, err, &messages)
	}
	state := cmd.ProcessState
	megabytes = state.SysUsage().(*syscall.Rusage).Maxrss >> 10
	p.Logf("%s: %.2f s, %.2f CPU-s, %d MB", args[0], time.Since(began).Seconds(), (state.UserTime() + state.SystemTime()).Seconds(), megabytes)
	return output, megabytes
}

// recalls scores the lists of a run against a CiteULike test file, with none of the product's own metrics.
func (p program) recalls(run, testFile string) (at50, at300 float64) {
	text, err := os.ReadFile(filepath.Join(*dataFolder, testFile))
	if err != nil {
		p.Fatal(err)
	}
	var liked [][]string
	users := 0.0
	for line := range strings.Lines(string(text)) {
		items := strings.Fields(line)[1:]
		liked, users = append(liked, items), users+float64(min(len(items), 1))
	}
	// The lists are streamed, because a child's peak memory starts from this process's.
	predict := p.command("predict", run, "--top", "300")
	output, err := predict.StdoutPipe()
	if err == nil {
		err = predict.Start()
	}
	if err != nil {
		p.Fatal(err)
	}
	rows := csv.NewReader(output)
	rows.ReuseRecord = true
	for {
		row, err := rows.Read()
		if err == io.EOF {
			if err := predict.Wait(); err != nil {
				p.Fatal(err)
			}
			return at50, at300
		} else if err != nil {
			p.Fatal(err)
		}
		user, isHeader := strconv.Atoi(row[0])
		if rank, _ := strconv.Atoi(row[1]); isHeader == nil && slices.Contains(liked[user], row[2]) {
			hit := 1 / float64(len(liked[user])) / users
			if at300 += hit; rank <= 50 {
				at50 += hit
			}
		}
	}
}

func citeulikeT(trainingItems string) []string {
	return []string{"--split", "none", "--data", "content=DATA/citeulike-t/mult.dat.gz",
		"--data", "ratings=DATA/citeulike-t/splits/cf-train-" + trainingItems + "-users.dat"}
}

func TestLongRecallOnCiteULike(t *testing.T) {
	built := buildProgram(t)
	for _, c := range []struct {
		model, trainingItems string
		at50, at300          float64
		megabytes            int64
	}{
		{"cdl", "10", 0.25, 0.52, 400},
		{"cvae", "10", 0.24, 0.50, 400},
		{"cdl --epochs 2", "10", 0.24, 0.52, 325}, // where the peers end, in half their memory
		{"cvae --epochs 1", "10", 0.21, 0.49, 325},
		{"cdr", "10", 0.24, 0.50, 1000},
		{"cdl-encoder", "10", 0.24, 0.50, 400},
		{"marginalized-cdl", "10", 0.24, 0.50, 1000},
		{"bayesian-cdl", "10", 0.24, 0.50, 2000},
		{"ctr", "10", 0.21, 0.45, 1000},
		{"popularity", "10", 0.05, 0.15, 400},
		{"tfidf", "10", 0.17, 0.40, 400},
		{"als", "10", 0.22, 0.42, 400},
		{"item-knn", "10", 0.26, 0.47, 400},
		{"blend", "10", 0.28, 0.54, 400},
		{"hybrid", "10", 0.305, 0.57, 1000},
		{"hybrid --data links=DATA/citeulike-t/citations.dat", "10", 0.32, 0.59, 1000},
		{"hybrid", "1", 0.13, 0.295, 1000}, // it falls just short of the goal of 0.30
	} {
		t.Run(c.model+", P="+c.trainingItems, func(t *testing.T) {
			p, run, words := program{t, built.path}, t.TempDir(), strings.Fields(c.model)
			_, megabytes := p.run(slices.Concat([]string{"train", "--out", run}, words, citeulikeT(c.trainingItems))...)
			at50, at300 := p.recalls(run, "citeulike-t/splits/cf-test-"+c.trainingItems+"-users.dat")
			t.Logf("recall@50 %.4f, recall@300 %.4f", at50, at300)
			if at50 < c.at50 || at300 < c.at300 || megabytes > c.megabytes {
				t.Errorf("want at least %g and %g, in %d MB", c.at50, c.at300, c.megabytes)
			}
		})
	}
}

func TestLongKillsChangeNothing(t *testing.T) {
	p, unbroken, killed := buildProgram(t), t.TempDir(), t.TempDir()
	train := append([]string{"train", "cdl", "--hinge", "lv", "--epochs", "40"}, citeulikeT("10")...)
	p.run(append(train, "--out", unbroken)...)

	args := append(train, "--out", killed)
	for _, epoch := range []string{"0", "3", "30", "35"} {
		cmd := p.command(args...)
		if err := cmd.Start(); err != nil {
			t.Fatal(err)
		}
		for deadline := time.Now().Add(5 * time.Minute); time.Now().Before(deadline); time.Sleep(20 * time.Millisecond) {
			if log, _ := os.ReadFile(filepath.Join(killed, "events.jsonl")); bytes.Contains(log, []byte(`"epoch":`+epoch+`,`)) {
				break
			}
		}
		if _ = cmd.Process.Kill(); cmd.Wait() == nil {
			t.Fatalf("the run ended before it was killed at epoch %s", epoch)
		}
		args = []string{"resume", killed}
	}
	p.run(args...)
	for _, name := range []string{"objective", "hinge-mean"} {
		want, _ := p.run("export", unbroken, name)
		if got, _ := p.run("export", killed, name); !bytes.Equal(got, want) {
			t.Errorf("%s differs after four kills", name)
		}
	}
}
