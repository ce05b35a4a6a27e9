package cli

import (
	"io"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/alecthomas/kong"

	"github.com/bdl-studio/studio/samples"
)

var (
	wholeCommand  = regexp.MustCompile(`(?m)^(?:    )?(?:[A-Z_]+=\S+ )?studio ([^#>\n]*)`)
	quotedCommand = regexp.MustCompile("`studio ([^`|]*)`")
	shellWords    = regexp.MustCompile(`(?:[^\s"]|"[^"]*")+`)
	incomplete    = regexp.MustCompile(`^expected |missing (flags|value)`)
	notation      = strings.NewReplacer("[", "", "]", "", "…", "x", " N ", " 1 ", "\n", " ")
	shellVariable = regexp.MustCompile(`(?m)^([A-Z]+)="(--.*)"$`)
)

func TestTheManualsCommandsParse(t *testing.T) {
	top, _ := filepath.Glob("../../docs/*.md")
	deeper, _ := filepath.Glob("../../docs/*/*.md")
	parsed := 0
	for _, page := range slices.Concat(top, deeper, []string{"../../README.md"}) {
		file, err := os.ReadFile(page)
		if err != nil {
			t.Fatal(err)
		}
		text := strings.ReplaceAll(string(file), "\\\n", "")
		for _, variable := range shellVariable.FindAllStringSubmatch(text, -1) {
			text = strings.ReplaceAll(text, "$"+variable[1], variable[2])
		}
		for _, pattern := range []*regexp.Regexp{wholeCommand, quotedCommand} {
			for _, found := range pattern.FindAllStringSubmatch(text, -1) {
				if err := parseExample(found[1], pattern == wholeCommand); err != nil {
					t.Errorf("%s: studio %s: %v", page, found[1], err)
				}
				parsed++
			}
		}
	}
	if parsed < 100 {
		t.Errorf("only %d commands were found", parsed)
	}
}

// parseExample also checks the settings of a preset. Prose may leave out what a command needs.
func parseExample(command string, whole bool) error {
	words := shellWords.FindAllString(notation.Replace(command+" "), -1)
	for i, word := range words {
		words[i] = strings.ReplaceAll(word, `"`, "")
	}
	parsed, err := newParser(kong.Writers(io.Discard, io.Discard), kong.Exit(func(int) {})).Parse(words)
	if err != nil && !whole && incomplete.MatchString(err.Error()) {
		return nil
	} else if err != nil {
		return err
	}
	if train, ok := parsed.Selected().Target.Interface().(trainCommand); ok {
		flags := train.modelFlags
		if _, isPreset := samples.Preset(flags.Model); isPreset && (flags.Split == nil || *flags.Split != "KIND") {
			_, err = flags.plan()
		}
	}
	return err
}
