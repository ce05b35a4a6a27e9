package docs

import (
	"io/fs"
	"os"
	"path"
	"slices"
	"strings"
	"testing"

	"github.com/bdl-studio/studio/internal/prose"
)

func TestEveryLinkLeadsSomewhereAndEveryPageIsListed(t *testing.T) {
	names, _ := fs.Glob(Files, "*.md")
	deeper, _ := fs.Glob(Files, "*/*.md")
	pages := map[string]prose.Page{}
	for _, name := range slices.Concat(names, deeper, []string{"../README.md", "../CHANGELOG.md"}) {
		text, err := os.ReadFile(name)
		if err != nil {
			t.Fatal(err)
		}
		pages[name] = prose.Manual(name, text, "")
	}
	linked := map[string]bool{}
	for name, page := range pages {
		for _, link := range page.Links {
			file := strings.TrimPrefix(link.File, "../docs/")
			if _, err := os.Stat(file); err != nil || link.Anchor != "" && !slices.Contains(pages[file].Anchors, link.Anchor) {
				t.Errorf("%s links to %s#%s, which does not exist", name, file, link.Anchor)
			}
			linked[file] = linked[file] || name == Contents || path.Ext(file) != ".md"
		}
	}
	pictures, _ := fs.Glob(Files, "images/*")
	for _, name := range slices.Concat(names, deeper, pictures) {
		if !linked[name] && name != Contents {
			t.Errorf("%s is neither listed in %s nor shown", name, Contents)
		}
	}
}

func TestTheBlockInTheManualIsTheOneThatCompiles(t *testing.T) {
	page, _ := fs.ReadFile(Files, "extending.md")
	source, err := os.ReadFile("../models/example_block_test.go")
	_, code, _ := strings.Cut(string(page), "```go\n")
	if code, _, _ = strings.Cut(code, "```"); err != nil || code == "" || !strings.Contains(string(source), code) {
		t.Errorf("the page's code is not in the example (%v)", err)
	}
}
