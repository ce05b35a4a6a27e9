package engine

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/bdl-studio/studio/models/block"
	"github.com/bdl-studio/studio/models/eval"
	"github.com/bdl-studio/studio/models/refusal"
	"github.com/bdl-studio/studio/models/view"
)

// ErrNotStarted is the error of a view or prediction asked for before the first epoch.
var ErrNotStarted = errors.New("the run has not reached its first epoch")

// started runs work under the lock, if the model has a state to read.
func (t *Trainer) started(work func() error) error {
	return t.locked(func() error {
		if len(t.progress.History) == 0 {
			return ErrNotStarted
		}
		return work()
	})
}

// View computes one of the plan's views. It never changes the training state.
func (t *Trainer) View(name string, query view.Query) (v view.View, err error) {
	at := slices.IndexFunc(t.Plan.Views, func(s view.Spec) bool { return s.Name == name })
	if at < 0 {
		return nil, refusal.New(name, "the run has no such view",
			"use one of "+strings.Join(names(t.Plan.Views, func(s view.Spec) string { return s.Name }), ", "))
	}
	defer func() {
		if err == nil {
			err = t.name(v)
		}
	}()
	if query.Epoch != nil {
		return t.pastView(name, query)
	}
	heading, source := view.Heading{Title: t.Plan.Views[at].Title}, t.Plan.published[name]
	err = t.started(func() (err error) {
		if source.name != "" {
			v, err = t.blocks[source.owner].(block.Viewer).View(source.name, query)
		} else {
			v, err = t.ownView(name, heading, query)
		}
		if err == nil {
			t.link(v, source.owner, query)
			err = t.addHierarchy(v)
		}
		return err
	})
	return v, err
}

// ownView makes a view that no block publishes.
func (t *Trainer) ownView(name string, heading view.Heading, query view.Query) (v view.View, err error) {
	switch name {
	case objectiveView:
		v = t.objectiveCurve(heading)
	case heldOutView:
		v = t.heldOutCurve(heading)
	case varianceView:
		v = t.varianceCurve(heading)
	case rankingView:
		v, err = t.ranking(heading, query)
	case ConvergenceView:
		v = t.convergence(heading)
	case graphView:
		v = t.graph(heading, query)
	case tagsView:
		v = t.tagSheet(heading)
	case StoryView:
		v, err = t.story(heading, query)
	case fitView:
		v, err = t.fit(heading, query)
	case surfaceView:
		v, err = t.surface(heading, query)
	case calibrationView:
		v = t.calibration(heading)
	case layersView:
		v, err = t.layers(heading)
	case weightMeansView, weightVariancesView:
		v, err = t.weights(heading, query, name == weightVariancesView)
	case uncertaintyView:
		v = t.uncertainty(heading)
	default:
		v, err = t.judge.(eval.Teller).View(name, query)
	}
	return v, err
}

func (t *Trainer) curve(heading view.Heading, yLabel, better string) *view.Curve {
	c := &view.Curve{Heading: heading, YLabel: yLabel, Better: better, Series: []view.Series{}}
	for _, point := range t.progress.History {
		c.Epochs, c.Steps = append(c.Epochs, point.Epoch), append(c.Steps, point.Step)
	}
	return c
}

func (t *Trainer) addSeries(c *view.Curve, name, label string, style view.Style, value func(Point) view.Number) {
	s := view.Series{Name: name, Label: label, Style: style}
	for _, point := range t.progress.History {
		s.Values = append(s.Values, value(point))
	}
	c.Series = append(c.Series, s)
}

func (t *Trainer) leadStyle() view.Style {
	if t.Plan.hinges == nil {
		return view.Lead
	}
	return view.Style(t.hingeKind())
}

func (t *Trainer) objectiveCurve(heading view.Heading) *view.Curve {
	label := t.Plan.Objective.Label()
	c := t.curve(heading, label+" (nats)", "higher")
	if t.Plan.Objective == block.Trace {
		c.Better, c.Note = "", "The log density of each sample. It should level off, not keep rising."
	}
	t.addSeries(c, "total", label, t.leadStyle(), func(p Point) view.Number { return p.Total })
	for i, term := range t.Plan.Terms {
		if term.Estimated {
			term.Label += " (estimate)"
			c.Series[0].Label = label + " (estimate)"
			c.Note = "Estimates use a fixed subsample; the run's final value uses all the data."
		}
		t.addSeries(c, term.Name, term.Label, view.Part, func(p Point) view.Number { return p.Terms[i] })
	}
	return c
}

func (t *Trainer) heldOutCurve(heading view.Heading) *view.Curve {
	metric := t.Metric()
	heading.Title = "Held-out " + metric.Name
	c := t.curve(heading, metric.Name, metric.Better)
	if t.Split.Validation.Len() == 0 {
		c.Note = "This run holds out no validation data, so there is nothing to draw."
		return c
	}
	c.Note = metric.Meaning + " Measured on validation data."
	t.addSeries(c, metric.Name, "this model", t.leadStyle(), func(p Point) view.Number { return p.HeldOut })
	baseline := t.judge.Baseline(eval.Watched)[metric.Name]
	t.addSeries(c, t.judge.BaselineName(), t.judge.BaselineName(), view.Baseline, func(Point) view.Number { return baseline })
	return c
}

func (t *Trainer) varianceCurve(heading view.Heading) *view.Curve {
	c := t.curve(heading, "hinge variance σ²", "")
	c.Note = "How far the task may move a row from where perception put it. Only LV changes."
	for i, p := range t.Plan.hinges {
		kind := t.blocks[p].(block.Variance).Kind()
		t.addSeries(c, p.id, fmt.Sprintf("%s (%s)", p.id, strings.ToUpper(kind)), view.Style(kind),
			func(point Point) view.Number { return point.Variances[i] })
	}
	return c
}
