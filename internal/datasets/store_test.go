package datasets

import (
	"context"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"testing/iotest"
	"time"

	"github.com/bdl-studio/studio/models"
	"github.com/bdl-studio/studio/models/data"
	"github.com/bdl-studio/studio/models/refusal"
	"github.com/bdl-studio/studio/samples"
)

const (
	stars  = "user,item,rating\nann,a,5\nann,b,2\nbo,b,4\nbo,c,5\n"
	blurbs = "id,text\na,comet dust\nb,comet tail\nc,violin dust\n"
)

func library() []data.File {
	return []data.File{data.FromBytes(data.Ratings, "in/stars.csv", []byte(stars)), data.FromBytes(data.Content, "blurbs.csv", []byte(blurbs))}
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// stored lists every file in a store but its lock, by folder.
func stored(s *Store) (folders []string) {
	filepath.WalkDir(s.dir, func(path string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() && entry.Name() != "lock" {
			first, _, _ := strings.Cut(must(filepath.Rel(s.dir, path)), string(filepath.Separator))
			folders = append(folders, first)
		}
		return nil
	})
	return folders
}

func wantRefusal(t *testing.T, err error, words string) {
	t.Helper()
	if !refusal.Is(err) || !strings.Contains(err.Error(), words) {
		t.Errorf("got %v, want a refusal with %q", err, words)
	}
}

func TestSetsShareFilesAndOutliveTheProcess(t *testing.T) {
	dir := t.TempDir()
	store := Open(dir)
	first, second := must(store.Add(t.Context(), "书", library())), must(store.Add(t.Context(), "书", library()[:1]))
	if first.Name != "书" || second.Name != "书-2" || first.Files[0].Name != "stars.csv" || first.Bytes() != int64(len(stars+blurbs)) {
		t.Fatalf("got %+v and %+v", first, second)
	}
	if got := stored(store); !slices.Equal(got, []string{"files", "files", "sets", "sets"}) {
		t.Errorf("the store holds %v", got)
	}

	store = Open(dir)
	loaded := must(store.Load("书", data.Options{MinRating: 4}))
	if loaded.Ratings.Len() != 3 || loaded.Items.Len() != 3 {
		t.Errorf("got %d likes of %d items", loaded.Ratings.Len(), loaded.Items.Len())
	}
	must(store.Rename("书", "books"))
	if set, found := store.Holding(loaded.Sources); !found || set.Name != "books" {
		t.Errorf("a run's hashes lead to %q", set.Name)
	}
	if err := store.Delete("books"); err != nil {
		t.Fatal(err)
	}
	if _, found := store.Holding(loaded.Sources); found || !slices.Equal(stored(store), []string{"files", "sets"}) {
		t.Errorf("after deleting, the store holds %v", stored(store))
	}
	must(store.Load("书-2", data.Options{}))
}

func TestFailedImportsLeaveNothing(t *testing.T) {
	store := Open(t.TempDir())
	broken := data.File{Role: data.Content, Name: "cut.csv", Open: func() (io.ReadCloser, error) {
		return io.NopCloser(io.MultiReader(strings.NewReader(blurbs), iotest.ErrReader(io.ErrUnexpectedEOF))), nil
	}}
	for words, file := range map[string]data.File{
		"other.csv":      data.FromBytes(data.Content, "other.csv", []byte("id,text\nx,no rated item\n")),
		"cannot be read": data.FromPath(data.Content, filepath.Join(t.TempDir(), "absent.csv")),
		"unexpected EOF": broken,
	} {
		if _, err := store.Add(t.Context(), "bad", append(library()[:1], file)); err == nil || !strings.Contains(err.Error(), words) {
			t.Errorf("got %v, want %q", err, words)
		}
	}
	cancelled, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := store.Add(cancelled, "late", library()); !errors.Is(err, context.Canceled) {
		t.Errorf("a cancelled import gave %v", err)
	}
	if got := stored(store); got != nil {
		t.Errorf("the store holds %v", got)
	}
}

func TestARefusedDraftCanBeCorrectedAndAnAbandonedOneGoes(t *testing.T) {
	store := Open(t.TempDir())
	abandoned, draft := must(store.Begin()), must(store.Begin())
	must(abandoned.Put(t.Context(), "blurbs.csv", strings.NewReader(blurbs)))
	blob := must(draft.Put(t.Context(), `..\..\stars.csv`, strings.NewReader(stars)))

	_, err := draft.Commit(t.Context(), Set{Name: "x", Files: []File{{Blob: blob, Role: data.Vocabulary}}})
	wantRefusal(t, err, "stars.csv: a vocabulary file needs")
	_, err = draft.Commit(t.Context(), Set{Name: "x", Files: []File{{Blob: Blob{Name: "a", SHA256: "../lock"}, Role: data.Ratings}}})
	wantRefusal(t, err, "no file with this hash")
	must(draft.Commit(t.Context(), Set{Name: "x", Files: []File{{Blob: blob, Role: data.Ratings}}}))

	old := time.Now().Add(-abandonedAfter - time.Minute)
	if err := os.Chtimes(abandoned.dir, old, old); err != nil {
		t.Fatal(err)
	}
	must(store.Begin())
	for _, id := range []string{abandoned.ID, draft.ID, "..", "../sets"} {
		if _, err := store.Draft(id); !errors.Is(err, ErrNotFound) {
			t.Errorf("import %q: %v", id, err)
		}
	}
	if got := stored(store); !slices.Equal(got, []string{"files", "sets"}) {
		t.Errorf("the store holds %v", got)
	}
}

func TestNames(t *testing.T) {
	store := Open(t.TempDir())
	if set := must(store.Add(t.Context(), "readers", library())); set.Name != "readers-2" {
		t.Errorf("a sample's name gave %q", set.Name)
	}
	for name, words := range map[string]string{"sotu": "other data", ServedFiles: "other data", "a/b": "cannot name", "": "cannot name", "-x": "cannot name"} {
		_, err := store.Rename("readers-2", name)
		wantRefusal(t, err, words)
	}
	for text, want := range map[string]string{"My ratings (2).csv.gz": "My-ratings-2", "评分.xlsx": "评分", ".hidden": "data", strings.Repeat("é", 99): strings.Repeat("é", 64)} {
		if got := NameFrom(text); got != want {
			t.Errorf("NameFrom(%q) = %q", text, got)
		}
	}
}

func TestDamageIsReportedAndSparesOtherSets(t *testing.T) {
	dir := t.TempDir()
	store := Open(dir)
	hurt, whole := must(store.Add(t.Context(), "hurt", library())), must(store.Add(t.Context(), "whole", library()[:1]))
	for text, words := range map[string]string{"": "does not describe", `{"format": 2, "files": 7}`: "format 2 is newer"} {
		os.WriteFile(hurt.path, []byte(text), 0o666)
		listed := must(store.List())
		wantRefusal(t, listed[1].Fault, words)
	}
	must(store.Load("whole", data.Options{}))
	must(store.Add(t.Context(), "third", library()[:1]))
	if _, err := os.Stat(store.pathOf(hurt.Files[1].Blob)); err != nil {
		t.Errorf("a file of the damaged set was dropped: %v", err)
	}

	os.WriteFile(store.pathOf(whole.Files[0].Blob), []byte(stars+"cy,a,5\n"), 0o666)
	_, err := Open(dir).Load("whole", data.Options{})
	wantRefusal(t, err, "has changed")
}

func TestAModelAdoptsOnlyWhatItLeavesOpen(t *testing.T) {
	settings := map[string]string{"data.min-rating": "4", "data.max-words": "50", SplitSetting: "cold"}
	cdl, _ := samples.Preset("cdl")
	cdl.Set("data.max-words", 9)
	if _, adopted := Adopt(cdl, settings, models.Blocks()); !slices.Equal(adopted, []string{"data.min-rating=4", "training.split=cold"}) {
		t.Errorf("cdl adopted %v", adopted)
	}
	topics, _ := samples.Preset("dpfa-sbn")
	if _, adopted := Adopt(topics, settings, models.Blocks()); slices.Contains(adopted, "training.split=cold") {
		t.Errorf("a topic model adopted %v", adopted)
	}
	for key, words := range map[string]string{"task.factors": "no such setting", "data.min-rating": "not a number", SplitSetting: "not a split"} {
		wantRefusal(t, CheckSettings(map[string]string{key: "x"}), words)
	}
}

func TestCacheReadsOnceAndForgetsTheOldest(t *testing.T) {
	var c cache
	var reads atomic.Int32
	load := func(source int) {
		must(c.load(source, data.Options{}, func() (*data.Set, error) { reads.Add(1); return &data.Set{}, nil }))
	}
	var asking sync.WaitGroup
	for range 8 {
		asking.Go(func() { load(0) })
	}
	asking.Wait()
	for source := range maxCachedSets + 1 {
		load(source)
	}
	load(1)
	if got := reads.Load(); got != maxCachedSets+1 {
		t.Errorf("%d reads", got)
	}
	if load(0); reads.Load() != maxCachedSets+2 {
		t.Error("the oldest set was kept")
	}
}

// Add stores files as a new data set, or leaves nothing if they do not load. The
// name gets a number if it is taken.
func (s *Store) Add(ctx context.Context, name string, files []data.File) (Set, error) {
	set, _, err := s.AddWith(ctx, Set{Name: name}, files)
	return set, err
}
