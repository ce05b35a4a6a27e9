package compare

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/bdl-studio/studio/models/block"
	"github.com/bdl-studio/studio/models/engine"
	"github.com/bdl-studio/studio/models/refusal"
	"github.com/bdl-studio/studio/models/view"
)

// scene is a study at one moment, with what a viewer asked for.
type scene struct {
	record
	study   *Study
	heading view.Heading
	query   view.Query
}

// offer is a view and the way to make it.
type offer struct {
	view.Spec
	make func(scene) (view.View, error)
}

// The views that each arm's own model has under the same name.
const heatmapView, listsView = "hinge-variance", "recommendations"

func (s *Study) offers() (offers []offer) {
	if s.Design.Kind == OfChains {
		return s.chainOffers()
	}
	add := func(name string, kind view.Kind, title string, main bool, make func(scene) (view.View, error)) {
		offers = append(offers, offer{view.Spec{Name: name, Kind: kind, Title: title, Main: main}, make})
	}
	chart := func(name, title string, main bool, make func(scene) *view.Chart) {
		add(name, view.KindChart, title, main, func(c scene) (view.View, error) { return make(c), nil })
	}
	sheet := func(name, title string, main bool, make func(scene) *view.Sheet) {
		add(name, view.KindSheet, title, main, func(c scene) (view.View, error) { return make(c), nil })
	}
	d := &s.Design
	sweep, ranks, metric := d.Kind == OfSettings, s.plans[d.Arms[0].Key].Judged == block.ByRanking, d.Metric.Name

	sheet("results", "Test "+metric, true, scene.results)
	if !sweep {
		sheet("differences", "Paired differences in test "+metric, !d.Quick, scene.differences)
		chart("scores", "Test "+metric+" of each seed", !d.Quick, scene.scores)
	}
	for _, r := range d.Swept {
		chart("sweep-"+r.Key, "Validation "+metric+" against "+r.Key, true, func(c scene) *view.Chart { return c.against(r.Key) })
	}
	chart("held-out", "Validation "+metric+" over training", !sweep, scene.heldOut)
	if d.Kind == OfHinges {
		chart("variance-curve", "Validation "+metric+" against the hinge's variance", !d.Quick, scene.varianceCurve)
	}
	if !sweep && s.anyArmHas(heatmapView) {
		chart("hinge-trace", "Hinge variance σ² over training", d.Kind == OfHinges, scene.hingeTrace)
		add(heatmapView, view.KindHeatmaps, "Posterior variance of the hinge", d.Kind == OfHinges, scene.heatmaps)
	}
	if ranks {
		add(listsView, view.KindLists, "Recommendations", !sweep, scene.lists)
		chart("popularity", "Test results by item popularity", !sweep, scene.popularity)
	}
	if ranks || s.plans[d.Arms[0].Key].Judged == block.ByLinks {
		chart("calibration", "Calibration on test data", !sweep, scene.calibration)
	}
	if s.plans[frozen] != nil {
		sheet("joint-training", "What joint training does to each half", true, scene.jointTraining)
	}
	for i, arm := range d.Arms {
		if !sweep {
			chart("objective-"+arm.Key, arm.Label+": "+objectiveName(s.plans[arm.Key]), false, func(c scene) *view.Chart { return c.objective(&d.Arms[i]) })
		}
	}
	if !sweep {
		sheet("diff", "Where the arms differ", d.Kind == OfModels, scene.diff)
	}
	sheet("trials", "Tuning trials", sweep, scene.tuningTrials)
	sheet("metrics", "Every test metric", false, scene.metrics)
	sheet("seeds", "Every seed", false, scene.seeds)
	if ranks {
		sheet("per-user", "Test "+metric+" of each user", false, scene.perRow)
	} else if judged := s.plans[d.Arms[0].Key].Judged; judged == block.ByLinks || judged == block.ByTags {
		sheet("per-item", "Test "+metric+" of each item", false, scene.perRow)
	} else if judged == block.ByCompletion {
		sheet("per-document", "Test "+metric+" of each document", false, scene.perRow)
	} else {
		sheet("per-row", "Test "+metric+" of each row", false, scene.perRow)
	}
	add("methods", view.KindProse, "Methods", false, func(c scene) (view.View, error) { return c.methods(), nil })
	return offers
}

func hasView(plan *engine.Plan, name string) bool {
	return slices.ContainsFunc(plan.Views, func(s view.Spec) bool { return s.Name == name })
}

func (s *Study) anyArmHas(name string) bool {
	return slices.ContainsFunc(s.Design.Arms, func(a Arm) bool { return hasView(s.plans[a.Key], name) })
}

// Views lists the study's views, which are the same from start to finish.
func (s *Study) Views() (specs []view.Spec) {
	for _, o := range s.offers() {
		specs = append(specs, o.Spec)
	}
	return specs
}

// View computes a view from the trials so far. One with nothing to show yet is empty.
func (s *Study) View(name string, query view.Query) (view.View, error) {
	var names []string
	for _, o := range s.offers() {
		if o.Name == name {
			return o.make(scene{s.record(), s, view.Heading{Title: o.Title}, query})
		}
		names = append(names, o.Name)
	}
	return nil, refusal.New(name, "the study has no such view", "use one of "+strings.Join(names, ", "))
}

func (c scene) noted(format string, args ...any) view.Heading {
	return view.Heading{Title: c.heading.Title, Note: fmt.Sprintf(format, args...)}
}

// eachFirst calls use with a view of each arm's first seed, where there is one. It must not change them.
func (c scene) eachFirst(name string, query view.Query, use func(Arm, view.View)) error {
	for _, arm := range c.Arms {
		if v, err := c.study.firstView(arm.Key, name, query); err != nil && !errors.Is(err, engine.ErrNotStarted) {
			return err
		} else if err == nil && v != nil {
			use(arm, v)
		}
	}
	return nil
}

const awaitingFirstSeed = "This appears when tuning is over and the first seed trains."

func (c scene) heatmaps() (view.View, error) {
	h := &view.Heatmaps{Heading: c.noted(awaitingFirstSeed), Panels: []view.Panel{}}
	err := c.eachFirst(heatmapView, view.Query{}, func(arm Arm, v view.View) {
		m := v.(*view.Matrix)
		if len(h.Panels) > 0 && m.RowLabel != h.Panels[0].Matrix.RowLabel {
			return // one hinge is on users and the other on items
		}
		h.Panels, h.High = append(h.Panels, view.Panel{Label: arm.Label, Style: arm.Style, Matrix: m}), max(h.High, slices.Max(m.Values))
		h.Heading = c.noted("How unsure each row still is after the task's evidence, on seed %d and one colour scale. "+
			"ZV adds no variance of its own, so its panel shows only what perception sends.", c.Seeds[0])
	})
	return h, err
}

// trackedPlaces is how far down the first arm's list an item's former rank is looked for.
const trackedPlaces = 300

func (c scene) lists() (view.View, error) {
	l := &view.Lists{Heading: c.noted(awaitingFirstSeed), Liked: []view.Entity{}, Lists: []view.List{}}
	top, deep := cmp.Or(c.query.Top, 10), c.query
	if top > 0 {
		deep.Top = max(top, trackedPlaces)
	}
	ranks := map[string]int{}
	err := c.eachFirst(listsView, deep, func(arm Arm, v view.View) {
		r := v.(*view.Ranking)
		if len(l.Lists) == 0 {
			l.User, l.Liked, l.LikedCount = r.User, r.Liked, r.LikedCount
			l.Heading = c.noted("One user under each arm, on seed %d. Moves are against %s's list.", c.Seeds[0], arm.Label)
			for i, item := range r.Items {
				ranks[item.ID] = i + 1
			}
		}
		list := view.List{Label: arm.Label, Style: arm.Style, Places: []view.Place{}}
		for _, item := range r.Items[:min(top, len(r.Items))] {
			list.Places = append(list.Places, view.Place{Ranked: item, Was: ranks[item.ID]})
		}
		l.Lists = append(l.Lists, list)
	})
	return l, err
}
