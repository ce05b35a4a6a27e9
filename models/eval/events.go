package eval

import (
	"fmt"
	"math"
	"slices"

	"github.com/bdl-studio/studio/models/block"
	"github.com/bdl-studio/studio/models/data"
	"github.com/bdl-studio/studio/models/internal/timeline"
	"github.com/bdl-studio/studio/models/refusal"
	"github.com/bdl-studio/studio/models/tensor"
	"github.com/bdl-studio/studio/models/view"
)

const maxEventTypes = 200

var eventLikelihood = Metric{logLikelihood.Name, "higher", "The log-likelihood of the held-out times and types, for each event. It counts the waits in which nothing came."}

func eventsScheme() scheme {
	s := timeScheme(data.Events, "events", func(train *data.Set) error {
		if types := len(train.Events.TypeNames); types > maxEventTypes {
			return refusal.New(string(data.Events), fmt.Sprintf("the events have %d types, and the limit is %d", types, maxEventTypes), "merge the rare types, or leave the column out")
		}
		train.Notes = append(train.Notes, "Each sequence is taken to be watched from its first event until the last event of all.")
		return nil
	})
	s.lead, s.views = eventLikelihood, eventViews
	s.judge = func(task block.Block, split *Split, _ *tensor.Pool) Judge {
		return &eventJudge{split: split, task: task.(timeline.Process)}
	}
	return s
}

// eventJudge scores each wait by the intensity that the events before it gave.
type eventJudge struct {
	block.Inert
	split  *Split
	task   timeline.Process
	hawkes *hawkes // fitted when it is first needed
}

// tally adds up a process's scores.
type tally struct {
	scores, counts []float64 // by line
	// watched is all the time, and typeScore the part of the scores that the types gave.
	watched, typeScore, right float64
	byType                    []float64
	// rescaled has the intensity's integral between events. The lines are laid end to end, so that
	// the waits which they cut short count too. Under the true intensity each is Exp(1).
	rescaled []float64
	pending  float64
}

func newTally(lines *data.Timelines) *tally {
	return &tally{scores: make([]float64, len(lines.IDs)), counts: make([]float64, len(lines.IDs)), byType: make([]float64, len(lines.TypeNames))}
}

func (t *tally) wait(line int32, length, integral float64) {
	t.scores[line] -= integral
	t.watched, t.pending = t.watched+length, t.pending+integral
}

func (t *tally) event(line, kind int32, rate float64, chances []float32) {
	score := math.Log(max(float64(chances[kind]), 1e-30))
	t.scores[line] += math.Log(rate) + score
	t.counts[line]++
	t.byType[kind]++
	if t.typeScore, t.rescaled, t.pending = t.typeScore+score, append(t.rescaled, t.pending), 0; slices.Index(chances, slices.Max(chances)) == int(kind) {
		t.right++
	}
}

// upTo returns the events and the signal as they were at a time.
func (j *eventJudge) upTo(until float64) (events, signal *data.Timelines) {
	return new(timeline.Until(&j.split.Withheld.Events, until)), new(timeline.Until(&j.split.Withheld.Series, until))
}

func (j *eventJudge) tally(part Part) *tally {
	from, until := j.split.during(part)
	events, signal := j.upTo(until)
	t := newTally(events)
	j.task.Expect(events, signal, from, func(s timeline.Spell, o *timeline.Outlook) {
		first := events.Start[s.Line]
		if s.End <= from || first == events.Start[s.Line+1] || s.Start < events.Times[first] {
			return // no model is scored before a sequence's first event
		}
		rate, integral := o.Hazard(s.End - s.Start)
		if s.Start < from {
			_, before := o.Hazard(from - s.Start)
			integral -= before
		}
		if t.wait(s.Line, s.End-max(s.Start, from), integral); s.Type >= 0 {
			t.event(s.Line, s.Type, rate, o.Types)
		}
	})
	return t
}

func (j *eventJudge) hawkesTally(part Part) *tally {
	if j.hawkes == nil {
		j.hawkes = fitHawkes(&j.split.Train.Events)
	}
	from, until := j.split.during(part)
	events, _ := j.upTo(until)
	t := newTally(events)
	j.hawkes.score(events, from, t)
	return t
}

// constantScore is a tally's log-likelihood under each type's constant training rate.
func (j *eventJudge) constantScore(t *tally) (score float64) {
	train, watched := &j.split.Train.Events, 0.0
	counts := slices.Repeat([]float64{hawkesCount}, len(t.byType))
	for line := range train.IDs {
		if from, to := train.Start[line], train.Start[line+1]; from < to {
			watched += train.End - train.Times[from]
			for _, kind := range train.Types[from+1 : to] {
				counts[kind]++
			}
		}
	}
	for kind, count := range counts {
		score += t.byType[kind]*math.Log(count/watched) - t.watched*count/watched
	}
	return score
}

// uniform returns the rescaled waits as sorted chances, which should be uniform, and their
// Kolmogorov–Smirnov distance from that.
func (t *tally) uniform() (chances []float64, distance float64) {
	n := float64(len(t.rescaled))
	for i, integral := range slices.Sorted(slices.Values(t.rescaled)) {
		chance := -math.Expm1(-integral)
		chances, distance = append(chances, chance), max(distance, chance-float64(i)/n, float64(i+1)/n-chance)
	}
	return chances, distance
}

func (j *eventJudge) metrics(part Part, score func(Part) *tally) Metrics {
	if j.split.part(part).Len() == 0 {
		return Metrics{}
	}
	t, total := score(part), 0.0
	for _, own := range t.scores {
		total += own
	}
	n := float64(len(t.rescaled))
	if n == 0 {
		return Metrics{}
	}
	_, distance := t.uniform()
	m := Metrics{eventLikelihood.Name: view.Number(total / n), "over-constant": view.Number((total - j.constantScore(t)) / n), "rescaling-ks": view.Number(distance)}
	if len(t.byType) > 1 {
		m["type-log-likelihood"], m["type-accuracy"] = view.Number(t.typeScore/n), view.Number(t.right/n)
	}
	return m
}

func (j *eventJudge) Lead() Metric               { return eventLikelihood }
func (j *eventJudge) Observe() float64           { return j.Measure(Watched).value(eventLikelihood.Name) }
func (j *eventJudge) Measure(part Part) Metrics  { return j.metrics(part, j.tally) }
func (j *eventJudge) Baseline(part Part) Metrics { return j.metrics(part, j.hawkesTally) }
func (j *eventJudge) BaselineName() string       { return "Hawkes process" }

func (j *eventJudge) Detail() (d Detail) {
	if j.split.Test.Len() == 0 {
		return d
	}
	t := j.tally(Test)
	for _, line := range j.split.TestRows() {
		d.Scores = append(d.Scores, view.Number(t.scores[line]/max(t.counts[line], 1)))
	}
	chances, _ := t.uniform()
	for _, level := range nominalLevels {
		low, _ := slices.BinarySearch(chances, (1-level)/2)
		high, _ := slices.BinarySearch(chances, (1+level)/2)
		d.Calibration = append(d.Calibration, Bin{view.Number(level), view.Number(high-low) / view.Number(len(chances)), len(chances)})
	}
	return d
}
