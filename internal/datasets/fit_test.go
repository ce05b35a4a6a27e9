package datasets

import (
	"slices"
	"strings"
	"testing"

	"github.com/bdl-studio/studio/models"
	"github.com/bdl-studio/studio/models/data"
	"github.com/bdl-studio/studio/models/engine"
	"github.com/bdl-studio/studio/samples"
)

func TestPresetsFitByWhatTheContentIs(t *testing.T) {
	const ratings = "user,item\n0,0\n0,1\n1,1\n1,2\n"
	for kind, c := range map[string]struct{ content, fits, misfits string }{
		"text":    {"id,text\n0,comet dust\n1,violin bow\n2,comet tail\n", "crae", ""},
		"counts":  {"2 0:1 1:2\n1 2:1\n2 0:1 3:1\n", "lda", "crae"},
		"numbers": {"id,a,b\n0,0.5,-1.5\n1,0.25,2.5\n2,-0.5,0.1\n", "cdl", "lda"},
	} {
		set, err := data.Load([]data.File{data.FromBytes(data.Ratings, "r", []byte(ratings)), data.FromBytes(data.Content, "c", []byte(c.content))}, data.Options{})
		if err != nil {
			t.Fatal(err)
		}
		var names []string
		for _, plan := range Fitting(set, nil) {
			names = append(names, plan.Graph.Name)
		}
		if !slices.Contains(names, c.fits) || slices.Contains(names, c.misfits) {
			t.Errorf("%s: got %v, want %s and not %q", kind, names, c.fits, c.misfits)
		}
	}
}

func TestEverySampleIsOfferedItsOwnPresets(t *testing.T) {
	offered := map[string][]string{}
	for _, preset := range samples.Presets() {
		if offered[preset.Sample] == nil {
			set, err := samples.Load(preset.Sample, data.Options{})
			if err != nil {
				t.Fatal(err)
			}
			for _, plan := range Fitting(set, nil) {
				offered[preset.Sample] = append(offered[preset.Sample], plan.Graph.Name)
			}
		}
		if !slices.Contains(offered[preset.Sample], preset.Name) {
			t.Errorf("%s is not offered for its sample: %v", preset.Name, offered[preset.Sample])
		}
	}
	for sample, want := range map[string]string{"moons": "bbb-classifier", "concrete-mixes": "npn bbb pbp mc-dropout bdk bin"} {
		if got := strings.Join(offered[sample], " "); got != want {
			t.Errorf("%s: got %s, want %s", sample, got, want)
		}
	}
	if first := offered["linked-books"][0]; first != "rsdae" { // and not lda, which would leave the links unread
		t.Errorf("a graph is first offered %s", first)
	}
}

func TestEveryPresetReadsTextAsTheAuditDoes(t *testing.T) {
	settings := map[string]string{"text.leave-out": "wizard", "text.stop-words": "none", "data.max-words": "50"}
	audited, err := Options(settings)
	if err != nil {
		t.Fatal(err)
	}
	for _, preset := range samples.Presets() {
		adopted, _ := Adopt(preset, settings, models.Blocks())
		plan, problems := engine.Check(adopted, models.Blocks())
		if plan == nil {
			t.Errorf("%s: %v", preset.Name, problems.Err())
		} else if got := plan.DataOptions().Content; slices.Contains(plan.Needs, data.Content) && got != audited.Content {
			t.Errorf("%s reads text with %+v, and the audit with %+v", preset.Name, got, audited.Content)
		}
		if _, again := Adopt(adopted, settings, models.Blocks()); again != nil {
			t.Errorf("%s adopts %v twice", preset.Name, again)
		}
	}
}

func TestTheTextGroupHasOnlySettingsOfText(t *testing.T) {
	var names []string
	for _, param := range ParamsOf(TextGroup) {
		names = append(names, param.Name)
	}
	if want := []string{"data.max-words", "text.stop-words", "text.leave-out"}; !slices.Equal(names, want) {
		t.Errorf("got %v, want %v", names, want)
	}
}
