package workspace

import (
	"database/sql"
	"errors"
	"fmt"
	"math/rand/v2"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/bdl-studio/studio/internal/notebook"
	"github.com/bdl-studio/studio/models/engine"
	"github.com/bdl-studio/studio/models/refusal"
)

// texts makes a document of words such as "a" and "b2": a cell's id is its first letter.
func texts(words string) (d notebook.Document) {
	for _, word := range strings.Fields(words) {
		d.Cells = append(d.Cells, notebook.Cell{ID: word[:1], Kind: notebook.Markdown, Source: word})
	}
	return d
}

func sources(n Notebook) (cells, conflicts []string) {
	for _, cell := range n.Document.Cells {
		cells = append(cells, cell.Source)
	}
	for _, conflict := range n.Conflicts {
		conflicts = append(conflicts, conflict.Other.Source)
	}
	return cells, conflicts
}

func TestTwoTabsMerge(t *testing.T) {
	for _, c := range []struct{ first, second, want, conflicts string }{
		{"a1 b c", "a b2 c", "a1 b2 c", ""},
		{"a1 b c", "a2 b c", "a2 b c", "a1"},
		{"a1 b c", "a1 b c", "a1 b c", ""},
		{"a x b c", "a b y c", "a x b y c", ""},
		{"a c", "a b2 c", "a b2 c", ""},
		{"a b1 c", "a c", "a b1 c", ""},
		{"a c", "a2 b c", "a2 c", ""},
		{"c a b", "a b2 c", "c a b2", ""},
		{"a1 b x c", "b c a", "b x c a1", ""},
	} {
		n := Notebook{Document: texts(c.first)}
		n.apply(NotebookEdit{Base: texts("a b c"), Edited: texts(c.second)})
		if cells, conflicts := sources(n); strings.Join(cells, " ") != c.want || strings.Join(conflicts, " ") != c.conflicts {
			t.Errorf("%q, then %q: got %v with conflicts %v", c.first, c.second, cells, conflicts)
		}
	}
}

// Whatever two tabs do to one revision, all that either wrote is in a cell or a conflict.
func TestNothingWrittenIsLost(t *testing.T) {
	random, base := rand.New(rand.NewPCG(6, 1)), strings.Fields("a b c d e")
	for range 500 {
		n, written := Notebook{Document: texts(strings.Join(base, " "))}, []string{}
		for tab, added := range []string{"x", "y"} {
			words := slices.Insert(slices.Clone(base), random.IntN(6), added+"!")
			words[random.IntN(6)] += fmt.Sprint(tab)
			i, k, gone := random.IntN(6), random.IntN(6), random.IntN(6)
			words[i], words[k] = words[k], words[i]
			words = slices.Delete(words, gone, gone+1)
			n.apply(NotebookEdit{Base: texts(strings.Join(base, " ")), Edited: texts(strings.Join(words, " "))})
			written = append(written, slices.DeleteFunc(words, func(word string) bool { return len(word) == 1 })...)
		}
		cells, conflicts := sources(n)
		for _, word := range written {
			if !slices.Contains(cells, word) && !slices.Contains(conflicts, word) || n.Document.Check() != nil {
				t.Fatalf("of %v there remain %v and %v", written, cells, conflicts)
			}
		}
	}
}

func TestARepeatedEditIsAppliedOnce(t *testing.T) {
	store, ctx := open(t, t.TempDir()).Notebooks, t.Context()
	id := must(store.Create(ctx, texts("a"))).ID
	first := NotebookEdit{ID: "once", Base: texts("a"), Edited: texts("a1")}
	must(store.Save(ctx, id, first))
	must(store.Save(ctx, id, NotebookEdit{Base: texts("a1"), Edited: texts("a2")}))
	if cells, conflicts := sources(must(store.Save(ctx, id, first))); cells[0] != "a2" || conflicts != nil {
		t.Errorf("got %v and %v", cells, conflicts)
	}
}

func TestOnlySoManyNotebooksAreInUse(t *testing.T) {
	store, ctx := open(t, t.TempDir()).Notebooks, t.Context()
	var ids []string
	for range maxBusySessions + 1 {
		ids = append(ids, must(store.Create(ctx, texts("a"))).ID)
	}
	first := must(store.Acquire(ctx, ids[0]))
	for _, id := range ids[1:maxBusySessions] {
		defer must(store.Acquire(ctx, id)).Release()
	}
	if _, err := store.Acquire(ctx, ids[maxBusySessions]); !refusal.Is(err) {
		t.Fatalf("one too many: %v", err)
	}
	must(store.Acquire(ctx, ids[1])).Release() // a second tab shares its session
	first.Release()
	must(store.Acquire(ctx, ids[maxBusySessions])).Release()
}

func TestADamagedRevisionLeavesTheEarlierOnes(t *testing.T) {
	store, ctx := open(t, t.TempDir()).Notebooks, t.Context()
	id, other := must(store.Create(ctx, texts("a"))).ID, must(store.Create(ctx, texts("b"))).ID
	must(store.Save(ctx, id, NotebookEdit{Base: texts("a"), Edited: texts("a1")}))
	must(store.db.ExecContext(ctx, `UPDATE notebook_revisions SET content = x'' WHERE revision = 2`))
	if _, err := store.Get(ctx, id); !errors.Is(err, ErrDamaged) {
		t.Fatalf("got %v", err)
	}
	must(store.Get(ctx, other))
	if listed := must(store.Revisions(ctx, id)); !listed[0].Damaged || listed[1].Damaged {
		t.Errorf("got %+v", listed)
	}
	must(store.Restore(ctx, id, 1))
	if saved := must(store.Get(ctx, id)); saved.Revision != 3 || saved.Document.Cells[0].Source != "a" {
		t.Errorf("got %+v", saved)
	}
}

func TestThinningKeepsWhatADeletionRemoved(t *testing.T) {
	store, ctx := open(t, t.TempDir()).Notebooks, t.Context()
	clock := time.Unix(1_800_000_000, 0)
	store.now = func() time.Time { clock = clock.Add(time.Second); return clock }
	id := must(store.Create(ctx, texts("a b"))).ID
	must(store.Save(ctx, id, NotebookEdit{Base: texts("b"), Edited: texts("b!")}))
	must(store.Save(ctx, id, NotebookEdit{Base: texts("a b!"), Edited: texts("a0")}))
	for i := range 40 {
		must(store.Save(ctx, id, NotebookEdit{Base: texts(fmt.Sprint("a", i)), Edited: texts(fmt.Sprint("a", i+1))}))
	}
	if listed := must(store.Revisions(ctx, id)); len(listed) != recentRevisions+1 {
		t.Errorf("%d revisions are kept", len(listed))
	}
	if cells, _ := sources(must(store.Revision(ctx, id, 2))); !slices.Equal(cells, []string{"a", "b!"}) {
		t.Errorf("got %v", cells)
	}
}

func TestAWorkspaceFromBeforeNotebooksGainsThem(t *testing.T) {
	dir := t.TempDir()
	db := must(sql.Open("sqlite3", "file:"+filepath.ToSlash(filepath.Join(dir, "workspace.db"))))
	must(db.ExecContext(t.Context(), migrations()[0]+"; PRAGMA user_version = 1"))
	model := must((&Models{db}).Create(t.Context(), engine.Graph{Title: "Mine"}))
	must(0, db.Close())
	space := open(t, dir)
	must(space.Notebooks.Create(t.Context(), texts("a")))
	must(space.Models.Get(t.Context(), model.ID))
}

// BenchmarkNotebookSave changes one cell of 300 in a notebook that is open.
func BenchmarkNotebookSave(b *testing.B) {
	space, document := must(Open(b.Context(), b.TempDir(), nil)), texts("a0")
	defer space.Close()
	for i := range 299 {
		document.Cells = append(document.Cells, notebook.Cell{ID: fmt.Sprint(i), Kind: notebook.Markdown, Source: strings.Repeat("Some words. ", 20)})
	}
	id := must(space.Notebooks.Create(b.Context(), document)).ID
	defer must(space.Notebooks.Acquire(b.Context(), id)).Release()
	for i := 0; b.Loop(); i++ {
		must(space.Notebooks.Save(b.Context(), id, NotebookEdit{Base: texts(fmt.Sprint("a", i)), Edited: texts(fmt.Sprint("a", i+1))}))
	}
}
