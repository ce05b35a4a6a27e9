//go:build long && linux

package main

import (
	"bytes"
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"go.yaml.in/yaml/v4"
)

// fault is a slip in the maths, and the tests that must notice it. Paths are from the folder models.
type fault struct{ Name, File, Old, New, Package, Tests string }

// TestLongPlantedFaultsAreCaught builds the tests with one fault at a time. An overlay leaves the files as they are.
func TestLongPlantedFaultsAreCaught(t *testing.T) {
	check := func(t *testing.T, err error) {
		if t.Helper(); err != nil {
			t.Fatal(err)
		}
	}
	list, err := os.ReadFile("testdata/faults.yaml")
	check(t, err)
	var faults []fault
	check(t, yaml.Unmarshal(list, &faults))
	root, err := filepath.Abs("../../models")
	check(t, err)
	for _, f := range faults {
		t.Run(f.Name, func(t *testing.T) {
			path, faulty, overlay := filepath.Join(root, f.File), filepath.Join(t.TempDir(), "faulty.go"), filepath.Join(t.TempDir(), "overlay.json")
			source, err := os.ReadFile(path)
			check(t, err)
			if n := strings.Count(string(source), f.Old); n != 1 {
				t.Fatalf("%s has %q %d times, and must have it once; update faults.yaml", f.File, f.Old, n)
			}
			check(t, os.WriteFile(faulty, []byte(strings.Replace(string(source), f.Old, f.New, 1)), 0o600))
			replace, err := json.Marshal(map[string]any{"Replace": map[string]string{path: faulty}})
			check(t, err)
			check(t, os.WriteFile(overlay, replace, 0o600))
			output, err := exec.Command("go", "test", "-overlay", overlay, "-vet=off", "-failfast", "-run", f.Tests, filepath.Join(root, f.Package)).CombinedOutput()
			if _, failure, failed := bytes.Cut(output, []byte("--- FAIL: ")); err == nil {
				t.Errorf("the fault survives:\n%s", output)
			} else if !failed {
				t.Errorf("no test ran to its end:\n%s", output)
			} else {
				t.Logf("caught by %s", bytes.Fields(failure)[0])
			}
		})
	}
}
