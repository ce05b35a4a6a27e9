package workspace

import (
	"cmp"
	"errors"
	"fmt"
	"iter"
	"maps"
	"math"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/bdl-studio/studio/internal/runs"
	"github.com/bdl-studio/studio/internal/studies"
	"github.com/bdl-studio/studio/models/compare"
	"github.com/bdl-studio/studio/models/engine"
	"github.com/bdl-studio/studio/models/refusal"
	"github.com/bdl-studio/studio/models/view"
)

// History is a workspace's runs, comparisons and sweeps as one list. It is safe
// for concurrent use.
type History struct {
	runs      *Runs
	studies   *Studies
	labelling sync.Mutex
}

// OpenHistory reads the workspace in a folder without creating anything.
func OpenHistory(dir string) *History {
	shared, dir := &tenancy{root: dir}, filepath.Join(dir, "runs")
	return &History{runs: &Runs{tenancy: shared, dir: dir}, studies: &Studies{tenancy: shared, dir: dir}}
}

// The kinds of entry.
const (
	KindRun        = "run"
	KindComparison = "comparison"
	KindSweep      = "sweep"
)

// Damaged is the status of an entry that cannot be read. Its Message says why.
const Damaged runs.Status = "damaged"

// Entry is a line of the history.
type Entry struct {
	Name string `json:"name"` // of the folder
	Label
	Kind    string      `json:"kind"`
	Model   string      `json:"model"`
	Title   string      `json:"title"` // of the model
	Data    string      `json:"data"`
	Created time.Time   `json:"created"`
	Status  runs.Status `json:"status"`
	Message string      `json:"message,omitempty"`

	// A run has these. Metric and Value are its lead test metric.
	Seed   *int64      `json:"seed,omitempty"`
	Hinge  string      `json:"hinge,omitempty"`
	Metric string      `json:"metric,omitempty"`
	Value  view.Number `json:"value"`

	// A comparison or a sweep has these.
	Progress *compare.Progress `json:"progress,omitempty"`
	Verdict  string            `json:"verdict,omitempty"`
}

// Filter picks entries and orders them. An empty field picks all.
type Filter struct {
	// Search has words that must each occur in the name, label, note, model or data.
	Search              string
	Kind, Status, Hinge string
	// Sort is one of SortKeys, after a minus sign to descend. The default is -created.
	Sort string
}

// orders has a comparison for each key that a list sorts by.
var orders = map[string]func(a, b Entry) int{
	"name":   func(a, b Entry) int { return compareNames(a.Called(), b.Called()) },
	"model":  func(a, b Entry) int { return strings.Compare(a.Title, b.Title) },
	"data":   func(a, b Entry) int { return strings.Compare(a.Data, b.Data) },
	"hinge":  func(a, b Entry) int { return strings.Compare(a.Hinge, b.Hinge) },
	"status": func(a, b Entry) int { return cmp.Compare(a.Status, b.Status) },
	"metric": func(a, b Entry) int {
		return cmp.Or(strings.Compare(a.Metric, b.Metric), cmp.Compare(a.Value, b.Value))
	},
	"created": func(a, b Entry) int { return a.Created.Compare(b.Created) },
}

// SortKeys lists what a Filter can sort by.
func SortKeys() []string { return slices.Sorted(maps.Keys(orders)) }

// Statuses lists the statuses that an entry can have.
func Statuses() []string {
	return []string{string(runs.Running), string(runs.Paused), string(runs.Stopped), string(runs.Done), string(runs.Diverged), string(runs.Failed), string(Damaged)}
}

// compareNames puts cdl-9 before cdl-10.
func compareNames(a, b string) int {
	stem := func(name string) string { return strings.ToLower(strings.TrimRight(name, "0123456789")) }
	return cmp.Or(strings.Compare(stem(a), stem(b)), len(a)-len(b), strings.Compare(a, b))
}

// Called returns the user's name for the entry, or else its folder's.
func (e Entry) Called() string { return cmp.Or(e.Label.Label, e.Name) }

func (f Filter) check() error {
	for _, field := range []struct {
		name, value string
		allowed     []string
	}{
		{"kind", f.Kind, []string{KindRun, KindComparison, KindSweep}},
		{"status", f.Status, Statuses()},
		{"hinge", f.Hinge, []string{"zv", "hv", "lv"}},
		{"sort", strings.TrimPrefix(f.Sort, "-"), SortKeys()},
	} {
		if field.value != "" && !slices.Contains(field.allowed, field.value) {
			return refusal.New(field.name, fmt.Sprintf("%q is not a choice", field.value), "use one of "+strings.Join(field.allowed, ", "))
		}
	}
	return nil
}

func (f Filter) picks(e Entry, words []string) bool {
	text := strings.ToLower(strings.Join([]string{e.Name, e.Label.Label, e.Note, e.Model, e.Title, e.Data}, "\n"))
	is := func(wanted, value string) bool { return wanted == "" || wanted == value }
	return is(f.Kind, e.Kind) && is(f.Status, string(e.Status)) && is(f.Hinge, e.Hinge) &&
		!slices.ContainsFunc(words, func(word string) bool { return !strings.Contains(text, word) })
}

// List returns the entries that the filter picks.
func (h *History) List(filter Filter) ([]Entry, error) {
	if err := filter.check(); err != nil {
		return nil, err
	}
	names, err := runs.Listed(h.runs.dir)
	entries, words := []Entry{}, strings.Fields(strings.ToLower(filter.Search))
	for _, name := range names {
		entry := readEntry(filepath.Join(h.runs.dir, name))
		if entry.Status.Live() && entry.Hinge == "" {
			entry.Hinge = h.runs.hingeOf(name)
		}
		if filter.picks(entry, words) {
			entries = append(entries, entry)
		}
	}
	key, descends := strings.CutPrefix(filter.Sort, "-")
	if key == "" {
		key, descends = "created", true
	}
	slices.SortStableFunc(entries, func(a, b Entry) int {
		newestFirst := b.Created.Compare(a.Created)
		if descends {
			a, b = b, a
		}
		return cmp.Or(orders[key](a, b), newestFirst)
	})
	return entries, err
}

// Graphs yields the model of each run that can be read.
func (h *History) Graphs() iter.Seq[engine.Graph] {
	return func(yield func(engine.Graph) bool) {
		names, _ := runs.Listed(h.runs.dir)
		for _, name := range names {
			if graph, err := runs.ReadGraph(filepath.Join(h.runs.dir, name)); err == nil && !yield(graph) {
				return
			}
		}
	}
}

// hingeOf returns the type of hinge of a run that is being trained here, and so has no result yet.
func (rs *Runs) hingeOf(name string) string {
	run := rs.use(name, (*Run).training)
	if run == nil {
		return ""
	}
	defer run.Release()
	return run.HingeType()
}

func readEntry(dir string) Entry {
	e := Entry{Name: filepath.Base(dir), Kind: KindRun, Value: view.Number(math.NaN())}
	read := e.readRun
	if studies.Is(dir) {
		read = e.readStudy
	}
	if err := read(dir); err != nil {
		e.Status, e.Message = Damaged, err.Error()
		return e
	}
	var err error
	if e.Label, err = readLabel(dir); err != nil {
		e.Message = err.Error()
	}
	return e
}

func (e *Entry) readRun(dir string) error {
	s, err := runs.Summarize(dir)
	if err != nil {
		return err
	}
	e.Model, e.Title, e.Data, e.Created, e.Status, e.Message, e.Seed = s.Model, s.Title, s.Data, s.Created, s.Status, s.Message, &s.Seed
	if s.Result == nil {
		return nil
	}
	if s.Result.Hinge != nil {
		e.Hinge = s.Result.Hinge.Type
	}
	if e.Metric = s.Result.Metrics.Lead(); e.Metric != "" {
		e.Value = s.Result.Metrics[e.Metric]
	}
	return nil
}

func (e *Entry) readStudy(dir string) error {
	s, err := studies.Summarize(dir)
	if e.Kind = KindComparison; s.Kind == compare.OfSettings {
		e.Kind = KindSweep
	}
	e.Model, e.Title, e.Data, e.Created, e.Status, e.Message = s.Model, s.Title, s.Data, s.Created, s.Status, s.Message
	e.Progress, e.Verdict = &s.Progress, s.Verdict
	return err
}

// Delete stops and removes the named entries. If any is missing or damaged, it
// removes none. Otherwise it removes all that it can, and returns their names.
func (h *History) Delete(names []string) (deleted []string, err error) {
	names = slices.Compact(slices.Sorted(slices.Values(names)))
	for _, name := range names {
		if _, err := h.find(name); err != nil {
			return nil, err
		}
	}
	for _, name := range names {
		remove := h.runs.Delete
		if studies.Is(filepath.Join(h.runs.dir, name)) {
			remove = h.studies.Delete
		}
		if failure := remove(name); failure != nil {
			err = errors.Join(err, failure)
		} else {
			deleted = append(deleted, name)
		}
	}
	return deleted, err
}

// find returns the folder of an entry that can be read.
func (h *History) find(name string) (string, error) {
	dir, found := folderIn(h.runs.dir, name)
	if !found {
		return "", notFound("run", name)
	}
	if readEntry(dir).Status == Damaged {
		return "", refusal.New(name, "this folder cannot be read as a run", "look at what it holds, and move or remove it by hand")
	}
	return dir, nil
}
