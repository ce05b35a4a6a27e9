package eval

import (
	"fmt"
	"math"
	"slices"

	"github.com/bdl-studio/studio/models/block"
	"github.com/bdl-studio/studio/models/data"
	"github.com/bdl-studio/studio/models/internal/timeline"
	"github.com/bdl-studio/studio/models/refusal"
	"github.com/bdl-studio/studio/models/view"
)

var eventViews = []view.Spec{
	{Name: "intensity", Kind: view.KindChart, Title: "Intensity over the events", Main: true},
	{Name: "rescaling", Kind: view.KindChart, Title: "Time-rescaling check", Main: true},
}

// The most events and samples of a signal that the intensity is drawn over, and the points of a check.
const shownEvents, shownSamples, checkedPoints = 25, 200, 100

// View implements block.Viewer.
func (j *eventJudge) View(name string, query view.Query) (view.View, error) {
	if name == eventViews[1].Name {
		return j.rescaling(), nil
	}
	whole := &j.split.Withheld.Events
	chart := newChart(eventViews[0], "The rate at which the model expected events, up to the end of the validation data. Each dot is an event that came.", "time", "events per unit of time")
	line, err := chart.Choose(whole.IDs, query.Series)
	if err != nil {
		return nil, err
	}
	events, signal := only(whole, whole.IDs[line], j.split.ValidatedUntil), only(&j.split.Withheld.Series, whole.IDs[line], j.split.ValidatedUntil)
	if len(events.Times) == 0 {
		return chart, nil
	}
	from, unit := events.Times[max(len(events.Times)-shownEvents, 0)], 1.0
	if len(signal.Times) > shownSamples {
		from = max(from, signal.Times[len(signal.Times)-shownSamples])
	}
	if whole.Dated {
		unit, chart.X.Label, chart.Y.Label = 24*3600, "days", "events per day"
	}
	intensity := view.Trace{Label: "intensity", Style: view.Lead, Shape: view.Line}
	dots := view.Trace{Label: "events", Style: view.Second, Shape: view.Points}
	var rates []float64
	j.task.Expect(events, signal, from, func(s timeline.Spell, o *timeline.Outlook) {
		start := max(from-s.Start, 0)
		for _, end := range append(slices.Clip(o.Edges), math.Inf(1)) {
			// Pieces too short to see are drawn at their mean.
			if end = min(end, s.End-s.Start); end > start && (end-start > (events.End-from)/400 || end == s.End-s.Start) {
				_, before := o.Hazard(start)
				_, after := o.Hazard(end)
				rate := max(unit*(after-before)/(end-start), 1e-30)
				intensity.Marks = append(intensity.Marks, plainMark((s.Start+start-from)/unit, rate), plainMark((s.Start+end-from)/unit, rate))
				start, rates = end, append(rates, rate)
			}
		}
		if s.Type >= 0 {
			dots.Marks = append(dots.Marks, plainMark((s.End-from)/unit, 0))
		}
	})
	if rates == nil {
		return chart, nil
	}
	chart.Traces = []view.Trace{intensity, dots}
	if len(signal.Times) > 0 {
		chart.Traces = append(chart.Traces, signalTrace(signal, from, unit, slices.Max(rates)))
		chart.Remark("The signal is drawn above, on a scale of its own.")
	}
	return chart, nil
}

// signalTrace lays a signal in a strip above a height.
func signalTrace(signal *data.Timelines, from, unit, height float64) view.Trace {
	trace, first := view.Trace{Label: "signal", Style: view.Baseline, Shape: view.Line}, min(timeline.Known(signal, 0, from), len(signal.Times)-1)
	low, high := slices.Min(signal.Values[first:]), slices.Max(signal.Values[first:])
	for i := first; i < len(signal.Times); i++ {
		trace.Marks = append(trace.Marks, plainMark((signal.Times[i]-from)/unit, height*(1.1+0.8*float64((signal.Values[i]-low)/max(high-low, 1e-30)))))
	}
	return trace
}

// only returns the line with an id, if there is one, as it was at a time.
func only(lines *data.Timelines, id string, until float64) *data.Timelines {
	one := *lines
	if line := slices.Index(lines.IDs, id); line >= 0 {
		one.IDs, one.Start = lines.IDs[line:line+1], lines.Start[line:line+2]
	} else {
		one.IDs = nil
	}
	return new(timeline.Until(&one, until))
}

func (j *eventJudge) rescaling() *view.Chart {
	chart := newChart(eventViews[1], noValidation, "expected share of waits", "observed less expected")
	if j.split.Validation.Len() == 0 {
		return chart
	}
	chances, distance := j.tally(Validation).uniform()
	if chances == nil {
		return chart
	}
	reach := view.Number(1.36 / math.Sqrt(float64(len(chances))))
	chart.Note = fmt.Sprintf("Measured by the right intensity, validation waits are exponential, and the line stays in the band 95 times in 100. Its largest distance is %s.", fmt.Sprintf("%.3f", distance))
	model := view.Trace{Label: "this model", Style: view.Lead, Shape: view.Line}
	for point := range checkedPoints + 1 {
		share := float64(point) / checkedPoints
		below, _ := slices.BinarySearch(chances, share)
		model.Marks = append(model.Marks, plainMark(share, float64(below)/float64(len(chances))-share))
	}
	chart.Traces = []view.Trace{model, {Label: "a perfect fit", Style: view.Guide, Shape: view.Line, Marks: []view.Mark{{X: 0, Low: -reach, High: reach}, {X: 1, Low: -reach, High: reach}}}}
	return chart
}

// Predict gives, for each sequence, the wait from the end of the data to its next event, and that event's likeliest type.
func (j *eventJudge) Predict(view.Query) (view.Table, error) {
	return j.next(j.upTo(j.split.Withheld.Events.End)), nil
}

// PredictNew does the same for other sequences, or later events of the same ones.
func (j *eventJudge) PredictNew(in block.NewInput, _ view.Query) (view.Table, []string, error) {
	if j.split.Withheld.Has(data.Series) {
		return view.Table{}, nil, refusal.New(in.File.Name, "this model was given a signal, which new sequences lack", "train again with the new events and their signal")
	}
	set, err := readLines(in, data.Events)
	if err != nil {
		return view.Table{}, nil, err
	}
	events, names := &set.Events, j.split.Withheld.Events.TypeNames
	for i, kind := range events.Types {
		if events.Types[i] = int32(slices.Index(names, events.TypeNames[kind])); events.Types[i] < 0 {
			return view.Table{}, nil, refusal.New(in.File.Name, fmt.Sprintf("the model knows no type %q", events.TypeNames[kind]), fmt.Sprintf("use the types that it was trained on, such as %q", names[0]))
		}
	}
	events.TypeNames, events.End = names, slices.Max(events.Times)
	return j.next(events, &data.Timelines{}), set.Notes, nil
}

func (j *eventJudge) next(events, signal *data.Timelines) view.Table {
	rows := make([][]any, len(events.IDs))
	j.task.Expect(events, signal, events.End, func(s timeline.Spell, o *timeline.Outlook) { // a line's last spell has the last word
		waited, chance := s.End-s.Start, slices.Max(o.Types)
		rows[s.Line] = []any{events.IDs[s.Line], float32(o.Wait(waited, 0.05)), float32(o.Wait(waited, 0.5)), float32(o.Wait(waited, 0.95)), events.TypeNames[slices.Index(o.Types, chance)], chance}
	})
	return view.Table{Header: []string{"sequence", "q05", "q50", "q95", "type", "probability"}, Rows: slices.Values(slices.DeleteFunc(rows, func(row []any) bool { return row == nil }))}
}
