package workspace

import (
	"strings"
	"testing"

	"github.com/bdl-studio/studio/internal/notebook"
)

func TestAFullDatabaseRefusesOneSaveAndKeepsTheRest(t *testing.T) {
	w := must(Open(t.Context(), t.TempDir(), nil))
	defer w.Close()
	kept := must(w.Notebooks.Create(t.Context(), notebook.Document{Title: "kept"}))
	must(w.Models.db.Exec(`PRAGMA max_page_count = 1`)) // which stands for the pages in use
	large := notebook.Document{Title: "large", Cells: []notebook.Cell{{ID: "a", Kind: "markdown", Source: strings.Repeat("word ", 10000)}}}
	if _, err := w.Notebooks.Create(t.Context(), large); !DiskFull(err) {
		t.Errorf("got %v", err)
	}
	if list := must(w.Notebooks.List(t.Context())); len(list) != 1 || list[0].ID != kept.ID {
		t.Errorf("the notebooks are %v", list)
	}
}

func TestACommitWaitsForTheDisk(t *testing.T) {
	const full = 2
	var level int
	if must(0, open(t, t.TempDir()).Models.db.QueryRow(`PRAGMA synchronous`).Scan(&level)); level != full {
		t.Errorf("synchronous is %d", level)
	}
}
