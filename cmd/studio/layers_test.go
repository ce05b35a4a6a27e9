package main

import (
	"os/exec"
	"slices"
	"strings"
	"testing"
)

const module = "github.com/bdl-studio/studio/"

// layers lists the packages from the top down. A package belongs to the entry
// that is the longest prefix of its path, and imports only from later layers.
var layers = [][]string{
	{"cmd/studio", "samples/rebuild"},
	{"internal/cli"},
	{"internal/bench"},
	{"server", "internal/rehearsal"},
	{"web"},
	{"internal/classroom"},
	{"internal/workspace", "internal/cluster"},
	{"internal/queue"},
	{"internal/notebook"},
	{"internal/bundle"},
	{"internal/studies", "internal/catalogue"},
	{"internal/runs", "viz", "internal/datasets"},
	{"samples", "models/compare", "internal/folder"},
	{"models"},
	{"models/diagram"},
	{"models/engine"},
	// Blocks and evaluation are side by side, so that neither can import the other.
	{"models/source", "models/perception", "models/perception/sbn", "models/hinge", "models/task/wmf", "models/task/pfa", "models/task/lda", "models/task/process",
		"models/perception/linked", "models/task/baseline", "models/task/bin", "models/task/blend", "models/task/bpmf", "models/task/linkprior", "models/task/links", "models/task/supervised", "models/perception/bayes", "models/task/drawn", "models/eval", "models/task/control"},
	{"models/internal/gauss", "models/sim", "models/internal/timeline", "models/internal/network", "models/learn", "models/internal/feedback", "models/internal/draw", "models/internal/topic"},
	{"models/block"},
	{"models/data", "models/drawing", "models/nn", "models/view"},
	{"models/tensor"},
	{"docs", "internal/prose", "models/rng", "models/internal/mcmc", "models/refusal"},
}

func place(path string) (layer int, entry string) {
	for i, entries := range layers {
		for _, candidate := range entries {
			if strings.HasPrefix(path+"/", candidate+"/") && len(candidate) > len(entry) {
				layer, entry = i, candidate
			}
		}
	}
	return layer, entry
}

func TestImportsRunDownwards(t *testing.T) {
	listing, err := exec.Command("go", "list", "-f", `{{.ImportPath}} {{join .Imports " "}}`, module+"...").Output()
	if err != nil {
		t.Fatal(err)
	}
	for line := range strings.Lines(string(listing)) {
		paths := slices.DeleteFunc(strings.Fields(line), func(path string) bool { return !strings.HasPrefix(path, module) })
		from, fromEntry := place(strings.TrimPrefix(paths[0], module))
		if fromEntry == "" || fromEntry == "models" && paths[0] != module+"models" {
			t.Errorf("%s has no layer", paths[0])
		}
		for _, path := range paths[1:] {
			if to, toEntry := place(strings.TrimPrefix(path, module)); to <= from && toEntry != fromEntry {
				t.Errorf("%s imports %s", paths[0], path)
			}
		}
	}
}
