package compare

import (
	"fmt"
	"strings"

	"github.com/bdl-studio/studio/models/block"
	"github.com/bdl-studio/studio/models/view"
)

// methods describes the study as a paper would: what was done, and then what came of it.
func (c scene) methods() *view.Prose {
	report := c.report()
	sentences := []string{c.armsSentence(), c.dataSentence(), c.study.Split.Summary(), c.study.Split.Protocol().Sentence(),
		c.metricSentence(), c.tuningSentence(), c.seedsSentence(), c.looksSentence(), c.baselineSentence(report)}
	if c.study.Split.Validation.Len() == 0 && c.study.tuning.Validation.Len() > 0 {
		sentences = append(sentences, innerSplitNote)
	}
	if report.Test != "" {
		sentences = append(sentences, fmt.Sprintf("We tested %s by a %s; the unit is the seed, and users or documents were never pooled as samples.",
			count(len(report.Pairs), "pair"), testName))
	}
	sentences = append(sentences, report.Scope)
	return &view.Prose{Heading: c.heading, Paragraphs: []string{strings.Join(strings.Fields(strings.Join(sentences, " ")), " "), report.Verdict}}
}

func (c scene) armsSentence() string {
	switch c.Kind {
	case OfModels:
		return fmt.Sprintf("We compared two models, %s and %s.", c.Arms[0].Label, c.Arms[1].Label)
	case OfSettings:
		return fmt.Sprintf("We searched the settings of the model %s.", c.Model)
	}
	sentence := fmt.Sprintf("We compared three forms of the model %s that differ, before tuning, only in the variance of the hinge between perception and task: "+
		"zero (ZV), a hyperparameter (HV), or learned (LV).", c.Model)
	if c.arm(frozen) != nil {
		sentence += " A fourth arm (Frozen) is HV with no feedback: perception was trained alone, and the task could not change it."
	}
	return sentence
}

func (c scene) dataSentence() string {
	var files []string
	for _, source := range c.study.Split.Train.Sources {
		files = append(files, fmt.Sprintf("%s (SHA-256 %.12s)", source.Name, source.SHA256))
	}
	if files == nil {
		return fmt.Sprintf("All runs shared one split, made with seed %d.", c.Seeds[0])
	}
	return fmt.Sprintf("All runs shared one split of %s, made with seed %d.", listed(files), c.Seeds[0])
}

func (c scene) metricSentence() string {
	switch {
	case c.explicit():
		return "The metric is the root mean squared error over all held-out ratings."
	case c.study.plans[c.Arms[0].Key].Judged == block.ByRanking:
		return fmt.Sprintf("The metric is %s: the share of a user's held-out likes in the top 50 of the whole catalogue, less the items already known to be liked, "+
			"averaged over the users who have one.", c.Metric.Name)
	case c.study.Split.Judged == block.ByForecast:
		return "The metric is the mean continuous ranked probability score of forecasts of the last fifth of the values, each made from the values before it."
	case c.study.Split.Judged == block.ByEvents:
		return "The metric is the log-likelihood of the last fifth of the events, for each event, given those before."
	case c.study.plans[c.Arms[0].Key].Judged == block.ByCompletion:
		return fmt.Sprintf("The metric is %s on the hidden words of held-out documents.", c.Metric.Name)
	case c.study.Split.Judged == block.ByTags:
		return "The metric is recall@50: the share of an item's held-out tags in its top 50, less the tags already known, averaged over the items that have one."
	case c.study.Split.Judged == block.ByLinks:
		return "The metric is the area under the ROC curve, over held-out links and as many unlinked pairs drawn uniformly."
	}
	return fmt.Sprintf("The metric is %s.", c.Metric.Name) + " " + c.Metric.Meaning
}

func (c scene) tuningSentence() string {
	if c.Budget == 0 {
		return "No arm was tuned: each kept the model's stored settings."
	}
	var parts []string
	if c.Kind == OfSettings {
		for _, r := range c.Swept {
			parts = append(parts, r.describe())
		}
		return fmt.Sprintf("We ran %s on seed %d, without the test rows, over %s, and chose by validation %s.",
			count(c.Budget, "trial"), c.TuningSeed, listed(parts), c.Metric.Name)
	}
	for _, arm := range c.Arms {
		if arm.Dials == nil {
			parts = append(parts, arm.Label+" had nothing to tune")
		} else {
			parts = append(parts, fmt.Sprintf("%s could tune %s (%s)", arm.Label, arm.tuned(), c.chosen(&arm)))
		}
	}
	return fmt.Sprintf("Each arm had a budget of %s, a compass search on a logarithmic grid from the stored settings, run on seed %d without the test rows and judged by validation %s: %s.",
		count(c.Budget, "tuning trial"), c.TuningSeed, c.Metric.Name, strings.Join(parts, "; "))
}

func (r Range) describe() string {
	switch {
	case r.Values != nil:
		return fmt.Sprintf("%s in {%s}", r.Key, strings.Join(r.Values, ", "))
	case logarithmic(r.Low, r.High):
		return fmt.Sprintf("%s drawn log-uniformly from %g to %g", r.Key, r.Low, r.High)
	}
	return fmt.Sprintf("%s drawn uniformly from %g to %g", r.Key, r.Low, r.High)
}

func (c scene) seedsSentence() string {
	who, seeds := "Each arm was", fmt.Sprintf("seed %d", c.Seeds[0])
	if c.Kind == OfSettings {
		who = "Only the chosen settings were"
	}
	if len(c.Seeds) > 1 {
		seeds = fmt.Sprintf("each of the seeds %d to %d", c.Seeds[0], c.Seeds[len(c.Seeds)-1])
	}
	return fmt.Sprintf("%s then trained on %s and scored once on the test rows; any early stopping used validation data.", who, seeds)
}

func (c scene) baselineSentence(report Report) string {
	if report.Baseline == nil {
		return ""
	}
	if c.strongest() == nil {
		return fmt.Sprintf("The baseline is %s.", report.Baseline.Label)
	}
	meeting := ""
	if report.Test != "" && report.Arms[report.Order[0]].Validation.Finite() {
		meeting = " It was tested against the arm that led on validation data."
	}
	var names []string
	for _, arm := range c.Baselines {
		names = append(names, arm.Label)
	}
	return fmt.Sprintf("The baseline is %s, the best on validation data of %s, each with its stored settings.", report.Baseline.Label, listed(names)) + meeting
}
