package datasets

import (
	"cmp"
	"slices"
	"strings"
	"sync"

	"github.com/bdl-studio/studio/models"
	"github.com/bdl-studio/studio/models/block"
	"github.com/bdl-studio/studio/models/data"
	"github.com/bdl-studio/studio/models/engine"
	"github.com/bdl-studio/studio/models/eval"
	"github.com/bdl-studio/studio/samples"
)

// Fitting returns the presets that can train on a set, each with the settings adopted.
// Those that read its ratings, or else its links or tags, come first.
func Fitting(set *data.Set, settings map[string]string) (plans []*engine.Plan) {
	blocks := models.Blocks()
	for _, preset := range samples.Presets() {
		adopted, _ := Adopt(preset, settings, blocks)
		plan, _ := engine.Check(adopted, blocks)
		if plan == nil || len(plan.Needs) == 0 || slices.ContainsFunc(plan.Needs, func(role data.Role) bool { return !set.Has(role) }) {
			continue
		}
		if slices.Contains(plan.Needs, data.Table) && !suitsTable(plan, &set.Table) {
			continue
		}
		if !slices.Contains(plan.Needs, data.Content) || takes(preset, traitsOf(&set.Content)) {
			plans = append(plans, plan)
		}
	}
	for _, role := range []data.Role{data.Ratings, data.Links, data.Tags} {
		if reads := func(plan *engine.Plan) bool { return slices.Contains(plan.Needs, role) }; set.Has(role) {
			others := slices.DeleteFunc(slices.Clone(plans), reads)
			return append(slices.DeleteFunc(plans, func(plan *engine.Plan) bool { return !reads(plan) }), others...)
		}
	}
	return plans
}

// suitsTable reports whether a table has the columns that a plan names, and its kind of target.
func suitsTable(plan *engine.Plan, table *data.Examples) bool {
	options, columns := plan.DataOptions(), table.Columns()
	for name := range strings.SplitSeq(options.Target+"\n"+options.Named, "\n") {
		if name != "" && data.FindColumn(columns, name) < 0 {
			return false
		}
	}
	target := table.Target
	if options.Target != "" {
		target = columns[data.FindColumn(columns, options.Target)]
	}
	if target.Kind == data.UseCategory {
		return plan.Judged != block.ByValue
	}
	return plan.Judged != block.ByClass || len(slices.Compact(slices.Sorted(slices.Values(target.Values)))) <= fewValues
}

// fewValues is the most different numbers that a target may have for a classifier to be offered.
const fewValues = 50

// traits is what content may have beyond its values, and some blocks need.
type traits struct{ counts, order, image, times bool }

func traitsOf(content *data.Features) traits {
	return traits{content.Counts, content.Sequences.Rows() > 0, content.Image != data.ImageShape{}, content.Times != nil}
}

// answers remembers the answers of takes, by preset and traits.
var answers sync.Map

// takes asks a preset's blocks whether they can do with content of these traits.
func takes(preset engine.Graph, has traits) bool {
	answer, _ := answers.LoadOrStore([2]any{preset.Name, has}, sync.OnceValue(func() bool { return buildsWithOnly(preset, has) }))
	return answer.(func() bool)()
}

// buildsWithOnly tries a preset on its own sample, stripped of other traits, so
// that the cost does not grow with the user's data.
func buildsWithOnly(preset engine.Graph, has traits) bool {
	plan, _ := engine.Check(preset, models.Blocks())
	sample, err := samples.Load(preset.Sample, plan.DataOptions())
	if err != nil { // with no sample to try, training will tell
		return true
	}
	content := &sample.Content
	before := traitsOf(content)
	content.Counts = content.Counts && has.counts
	if !has.order {
		content.Sequences = data.Sequences{}
	}
	if !has.image {
		content.Image = data.ImageShape{}
	}
	if !has.times {
		content.Times = nil
	}
	if traitsOf(content) == before {
		return true
	}
	split, err := plan.Split(sample, 1)
	if err != nil {
		return false
	}
	trainer, err := engine.New(plan, split, engine.Options{Threads: 1})
	if err == nil {
		trainer.Close()
	}
	return err == nil
}

// SplitOf returns the split that the settings give a model of likes or, without
// ratings, of topics. It is nil for data that has neither ratings nor words.
func SplitOf(set *data.Set, settings map[string]string, seed int64) (*eval.Split, error) {
	judged := block.ByRanking
	if !set.Has(data.Ratings) {
		if judged = block.ByCompletion; !set.Content.Counts {
			return nil, nil
		}
	}
	kind, fault := eval.ParseSplit(cmp.Or(settings[SplitSetting], eval.AutoSplit), judged)
	if fault != nil {
		return nil, fault
	}
	return kind.Apply(set, data.Content, seed)
}

// checkSplit refuses settings that name a split which the data cannot have.
func checkSplit(set *data.Set, settings map[string]string) (err error) {
	if _, named := settings[SplitSetting]; named {
		_, err = SplitOf(set, settings, 1)
	}
	return err
}
