package runs

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
)

// The files of a run.
const (
	manifestFile   = "run.json"
	modelFile      = "model.yaml"
	eventsFile     = "events.jsonl"
	CheckpointFile = "checkpoint.zip"
	panicFile      = "panic.txt"
)

// ExampleName names the run that the program trains by itself, for the first screen.
const ExampleName = "stored-example"

// Listed names the user's runs and studies in a folder, which need not exist. These alone are
// in the history, count as looks at test rows, and are resumed. Hidden folders are work under way.
func Listed(parent string) (names []string, err error) {
	entries, err := os.ReadDir(parent)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	for _, entry := range entries {
		if name := entry.Name(); entry.IsDir() && !strings.HasPrefix(name, ".") && name != ExampleName {
			names = append(names, name)
		}
	}
	return names, err
}

const maxStem = 40

var unsafeInName = regexp.MustCompile(`[^a-z0-9]+`)

// Stem returns a folder's name without its number.
func Stem(dir string) string { return strings.TrimRight(filepath.Base(dir), "-0123456789") }

// NewDir creates the empty folder parent/model-N, with N above every number in
// use. Concurrent callers get different folders, and any model name is safe.
func NewDir(parent, model string) (string, error) {
	stem := unsafeInName.ReplaceAllString(strings.ToLower(model), "-")
	if stem = strings.Trim(stem[:min(len(stem), maxStem)], "-"); stem == "" {
		stem = "model"
	}
	if err := os.MkdirAll(parent, 0o777); err != nil {
		return "", err
	}
	entries, err := os.ReadDir(parent)
	if err != nil {
		return "", err
	}
	var highest uint64
	for _, entry := range entries {
		if suffix, ok := strings.CutPrefix(entry.Name(), stem+"-"); ok {
			if n, err := strconv.ParseUint(suffix, 10, 32); err == nil {
				highest = max(highest, n)
			}
		}
	}
	for n := highest + 1; ; n++ {
		dir := filepath.Join(parent, fmt.Sprintf("%s-%d", stem, n))
		if err := os.Mkdir(dir, 0o777); err == nil {
			return dir, nil
		} else if !errors.Is(err, fs.ErrExist) {
			return "", err
		}
	}
}
