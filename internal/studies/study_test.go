package studies

import (
	"context"
	"encoding/json"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/bdl-studio/studio/internal/folder"
	"github.com/bdl-studio/studio/internal/runs"
	"github.com/bdl-studio/studio/models/compare"
	"github.com/bdl-studio/studio/models/data"
	"github.com/bdl-studio/studio/models/refusal"
	"github.com/bdl-studio/studio/models/view"
	"github.com/bdl-studio/studio/samples"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func create(t *testing.T, o compare.Options) (*Study, string) {
	model, _ := samples.Preset("cdl")
	for key, value := range map[string]int{"training.epochs": 2, "task.factors": 8, "perception.hidden": 16} {
		check(t, model.Set(key, value))
	}
	dir := filepath.Join(t.TempDir(), "study")
	designed := must(compare.Hinges(model, must(samples.Load(model.Sample, data.Options{MaxWords: 8000})), o))
	return must(Create(dir, designed, model.Sample)), dir
}

// outcome is the report and every view.
func outcome(s *Study) string {
	all := []any{s.Report()}
	for _, spec := range s.Views() {
		all = append(all, must(s.View(spec.Name, view.Query{})))
	}
	return string(must(json.Marshal(all)))
}

func TestStoppingAndReopeningRedoesNothingAndChangesNothing(t *testing.T) {
	options := compare.Options{Seeds: 2, Budget: 2}
	whole, _ := create(t, options)
	check(t, whole.Run(t.Context(), 1))

	_, dir := create(t, options)
	ran := map[string]int{}
	for must(Summarize(dir)).Status != runs.Done {
		ctx, stop := context.WithCancel(t.Context())
		ended := 0
		check(t, must(Open(dir)).RunWatching(ctx, 2, func(name string, _ compare.Trial) {
			if ran[name], ended = ran[name]+1, ended+1; ended == 3 {
				stop()
			}
		}))
		stop()
	}
	for name, times := range ran {
		if times != 1 {
			t.Errorf("%s ran %d times", name, times)
		}
	}
	// A lost trial in the middle of a search is run again, and no other.
	check(t, os.Remove(filepath.Join(dir, trialsFolder, "zv-tuning-1.json")))
	check(t, must(Open(dir)).RunWatching(t.Context(), 1, func(name string, _ compare.Trial) {
		if name != "ZV, tuning trial 1" {
			t.Fatalf("%s ran again", name)
		}
	}))
	reopened := must(Open(dir))
	if len(ran) != 16 || outcome(reopened) != outcome(whole) || must(Summarize(dir)).Verdict != whole.Report().Verdict {
		t.Errorf("%d trials gave %+v, not %+v", len(ran), reopened.Report(), whole.Report())
	}
	if first := must(runs.Summarize(filepath.Join(dir, runsFolder, "lv"))); first.Result.Metrics["recall@50"] != whole.Report().Arms["lv"].Values[0] {
		t.Errorf("the first seed's run is %+v", first)
	}
}

func TestAKilledStudyIsStoppedAndResumes(t *testing.T) {
	s, dir := create(t, compare.Options{Quick: true})
	check(t, s.Run(t.Context(), 2))
	want := outcome(s)

	// What a kill can leave: a live state, a torn trial, a finished run whose trial
	// was not kept, and half a run.
	check(t, folder.ReplaceJSON(filepath.Join(dir, stateFile), state{Status: runs.Running}))
	check(t, os.Rename(filepath.Join(dir, trialsFolder, "zv-seed-1.json"), filepath.Join(dir, trialsFolder, "zv-seed-1.json.tmp")))
	check(t, os.Remove(filepath.Join(dir, trialsFolder, "hv-seed-1.json")))
	check(t, os.Remove(filepath.Join(dir, runsFolder, "hv", "run.json")))
	if summary := must(Summarize(dir)); summary.Status != runs.Stopped || !strings.Contains(summary.Message, "resume") {
		t.Errorf("%+v", summary)
	}
	s = must(Open(dir))
	changed := s.Changed()
	if done := s.Progress().Done; done != 2 {
		t.Errorf("%d trials are done", done)
	}
	check(t, s.Run(t.Context(), 2))
	<-changed
	if s.Summary().Status != runs.Done || outcome(s) != want {
		t.Errorf("%+v", s.Report())
	}
}

func TestRefusals(t *testing.T) {
	s, dir := create(t, compare.Options{Quick: true})
	refused := func(says string, err error) {
		t.Helper()
		if !refusal.Is(err) || !strings.Contains(err.Error(), says) {
			t.Errorf("wanted %q, got %v", says, err)
		}
	}
	_, err := Create(dir, s.Study, "")
	refused("not empty", err)

	lock := must(folder.Lock(dir, noun))
	refused("already training", s.Run(t.Context(), 1))
	check(t, lock.Close())

	for _, damage := range []struct{ file, content, says string }{
		{filepath.Join(trialsFolder, "zv-seed-1.json"), "", "resume to run the trial again"},
		{folder.DataFile, "other", "has changed"},
		{manifestFile, `{"format": 99, "design": 1}`, "newer"},
	} {
		check(t, os.WriteFile(filepath.Join(dir, damage.file), []byte(damage.content), 0o666))
		_, err := Open(dir)
		refused(damage.says, err)
	}
}

func TestAFrugalStudyDrawsAgainWithoutItsModels(t *testing.T) {
	s, dir := create(t, compare.Options{Quick: true})
	s.Frugal = true
	check(t, s.Run(t.Context(), 1))
	runtime.GC()
	want := outcome(must(Open(dir)))
	if outcome(s) != want {
		t.Error("the views differ from those of a study that keeps its models")
	}
	check(t, os.RemoveAll(filepath.Join(dir, runsFolder)))
	if runtime.GC(); outcome(s) != want {
		t.Error("the views changed")
	}
	if _, err := s.View("recommendations", view.Query{User: "r017"}); err == nil {
		t.Error("the models are still in memory")
	}
}
