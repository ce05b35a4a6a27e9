package classroom

import (
	"maps"
	"regexp"
	"slices"
	"time"

	"github.com/bdl-studio/studio/internal/datasets"
	"github.com/bdl-studio/studio/internal/notebook"
	"github.com/bdl-studio/studio/models/engine"
)

// Lent returns the teacher's data sets that students may read, as in Handout.Data.
func (c *Class) Lent() map[string]time.Time {
	lent := map[string]time.Time{}
	for _, h := range c.Record().Handouts {
		maps.Copy(lent, h.Data)
	}
	return lent
}

var comment, dataInCode = regexp.MustCompile(`#.*`), regexp.MustCompile(`\b(?:load_data\(|data\s*=)\s*["']([^"']+)["']`)

// namedSets finds the sets that cells use as data. A name in prose lends nothing.
func namedSets(document notebook.Document, stored []datasets.Set) map[string]time.Time {
	var names []string
	for _, cell := range document.Cells {
		switch cell.Kind {
		case notebook.Train, notebook.Compare:
			if at := slices.IndexFunc(document.Cells, func(other notebook.Cell) bool { return other.Name == cell.Data && other.ID != cell.ID }); at < 0 {
				names = append(names, cell.Data)
			} else if chooser := document.Cells[at]; cell.Data != "" && chooser.Kind == notebook.Control {
				names = append(names, chooser.Choices...)
			}
		case notebook.Model:
			graph, _ := engine.Parse(cell.Name, []byte(cell.Source)) // one that cannot be read names nothing
			names = append(names, graph.Sample)
		case notebook.Code:
			for _, match := range dataInCode.FindAllStringSubmatch(comment.ReplaceAllString(cell.Source, ""), -1) {
				names = append(names, match[1])
			}
		}
	}
	named := map[string]time.Time{}
	for _, set := range stored {
		if set.Fault == nil && slices.Contains(names, set.Name) {
			named[set.Name] = set.Created
		}
	}
	return named
}
