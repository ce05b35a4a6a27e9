package main

import (
	"bytes"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

var noticeName = regexp.MustCompile(`(?i)^((un)?licen[cs]e|copying|notice|patents|third.party)`)

// opening has the credit that FreeType's licence asks for.
const opening = `BDL Studio includes the following works.

Portions of this software are copyright © The FreeType Project (www.freetype.org). All rights reserved.
Of the two licences that Freetype-Go offers, it is used under the FreeType License.
`

// notices gathers the terms of all that a binary holds: Go, each package that is linked, the
// page's packages, the fonts and the samples. It fails if a module has none.
func (t target) notices() ([]byte, error) {
	goRoot, err := t.goTool("env", "GOROOT")
	if err != nil {
		return nil, err
	}
	listing, err := t.goTool("list", "-deps", "-f", "{{with .Module}}{{if not .Main}}{{.Path}} {{.Version}}\t{{.Dir}}\t{{$.Dir}}{{end}}{{end}}", "./cmd/studio")
	if err != nil {
		return nil, err
	}
	files := map[string]string{ // by title
		"Go":                           filepath.Join(goRoot, "LICENSE"),
		"Droid Sans Fallback":          filepath.Join(root, "viz", "fonts", "LICENSE"),
		"The pages' scripts and fonts": filepath.Join(root, "web", "static", "licences.txt"),
		"The samples":                  filepath.Join(root, "docs", "samples.md"),
	}
	for line := range strings.FieldsFuncSeq(listing, func(r rune) bool { return r == '\n' }) {
		fields := strings.Split(line, "\t")
		module, top, found := fields[0], fields[1], []string{}
		// Code that a module took from elsewhere has its terms beside it.
		for dir := fields[2]; len(dir) >= len(top); dir = filepath.Dir(dir) {
			found = append(found, noticesIn(dir, noticeName.MatchString)...)
		}
		if len(found) == 0 {
			return nil, fmt.Errorf("%s has no licence file", module)
		}
		for _, path := range found {
			files[module+": "+filepath.ToSlash(path[len(top)+1:])] = path
		}
	}
	all := bytes.NewBufferString(opening)
	for _, title := range slices.Sorted(maps.Keys(files)) {
		text, err := os.ReadFile(files[title])
		if err != nil {
			return nil, err
		}
		fmt.Fprintf(all, "\n%s\n%s\n\n%s\n", strings.Repeat("=", 72), title, bytes.TrimSpace(text))
	}
	return all.Bytes(), nil
}

// noticesIn lists a folder's files with a wanted name, and all those in a folder with one.
func noticesIn(dir string, wanted func(name string) bool) (paths []string) {
	entries, _ := os.ReadDir(dir) // go list has just read it
	for _, entry := range entries {
		switch path := filepath.Join(dir, entry.Name()); {
		case !wanted(entry.Name()) || filepath.Ext(path) == ".go":
		case entry.IsDir():
			paths = append(paths, noticesIn(path, func(string) bool { return true })...)
		default:
			paths = append(paths, path)
		}
	}
	return paths
}
