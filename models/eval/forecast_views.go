package eval

import (
	"slices"

	"github.com/bdl-studio/studio/models/block"
	"github.com/bdl-studio/studio/models/data"
	"github.com/bdl-studio/studio/models/internal/timeline"
	"github.com/bdl-studio/studio/models/tensor"
	"github.com/bdl-studio/studio/models/view"
)

var forecastViews = []view.Spec{
	{Name: "forecast", Kind: view.KindChart, Title: "Forecast past the end", Main: true},
	{Name: "backtest", Kind: view.KindChart, Title: "Backtest", Main: true},
	{Name: "error-by-step", Kind: view.KindChart, Title: "Error by steps ahead"},
}

const shownBacktests = 4

// beyond asks about the steps after the end of a series.
func (j *forecastJudge) beyond(lines *data.Timelines, line int) timeline.Question {
	q := ask(lines, line, lines.Start[line+1]-lines.Start[line])
	for step := range j.horizon {
		q.At = append(q.At, j.calendar.After(q.Times[len(q.Times)-1], step+1))
	}
	return q
}

// Predict gives every series' quantiles for the steps after its end.
func (j *forecastJudge) Predict(view.Query) (view.Table, error) { return j.quantiles(j.whole), nil }

// PredictNew does the same for other series, or later values of the same ones.
func (j *forecastJudge) PredictNew(in block.NewInput, _ view.Query) (view.Table, []string, error) {
	set, err := readLines(in, data.Series)
	if err != nil {
		return view.Table{}, nil, err
	}
	return j.quantiles(&set.Series), set.Notes, nil
}

func (j *forecastJudge) quantiles(lines *data.Timelines) view.Table {
	trained := map[string]int{}
	for line, id := range j.whole.IDs {
		trained[id] = line + 1
	}
	questions := make([]timeline.Question, len(lines.IDs))
	for line, id := range lines.IDs {
		questions[line] = j.beyond(lines, line)
		questions[line].Line = trained[id] - 1
	}
	var rows [][]any
	j.model(j.paths)(questions, func(line int, draws tensor.Matrix) {
		for step := range draws.Rows {
			sorted := draws.Row(step)
			rows = append(rows, []any{lines.IDs[line], step + 1, timeline.Quantile(sorted, 0.05), timeline.Quantile(sorted, 0.5), timeline.Quantile(sorted, 0.95)})
		}
	})
	return view.Table{Header: []string{"series", "step", "q05", "q50", "q95"}, Rows: slices.Values(rows)}
}

// View implements block.Viewer.
func (j *forecastJudge) View(name string, query view.Query) (view.View, error) {
	if name == forecastViews[2].Name {
		return j.errorsByStep(), nil
	}
	chart := newChart(forecastViews[0], "The median of the drawn futures, with bands that hold 50% and 90% of them.", "steps from the end", "value")
	if name == forecastViews[1].Name {
		chart = newChart(forecastViews[1], "Forecasts of the validation data, each from the values before it. The outer band should hold 90% of the values.", "steps from the end of training", "value")
	}
	line, err := chart.Choose(j.whole.IDs, query.Series)
	if err != nil {
		return nil, err
	}
	questions := []timeline.Question{j.beyond(j.whole, line)}
	if name == forecastViews[1].Name {
		if questions = j.backtests(Validation, line); questions == nil {
			chart.Note = noValidation
			return chart, nil
		}
	}
	j.drawFans(chart, questions[:min(len(questions), shownBacktests)])
	return chart, nil
}

func (j *forecastJudge) drawFans(chart *view.Chart, questions []timeline.Question) {
	first, last := questions[0], questions[len(questions)-1]
	origin, start := j.calendar.Place(first.Times[len(first.Times)-1]), j.whole.Start[first.Line]
	observed := view.Trace{Label: "observed", Style: view.Baseline, Shape: view.Line}
	before := max(2*j.horizon, 2*j.calendar.Season, 24)
	for i := start + max(len(first.Times)-before, 0); i < min(start+len(last.Times)+len(last.At), j.whole.Start[first.Line+1]); i++ {
		observed.Marks = append(observed.Marks, plainMark(j.calendar.Place(j.whole.Times[i])-origin, float64(j.whole.Values[i])))
	}
	chart.Traces = append(chart.Traces, observed)
	j.model(j.paths)(questions, func(i int, draws tensor.Matrix) {
		for _, tail := range []float64{0.05, 0.25} {
			fan := view.Trace{Label: "forecast", Style: view.Lead, Shape: view.Line}
			for step, at := range questions[i].At {
				quantile := func(chance float64) float64 { return float64(timeline.Quantile(draws.Row(step), chance)) }
				fan.Marks = append(fan.Marks, view.Mark{X: j.calendar.Place(at) - origin, Y: quantile(0.5), Low: view.Number(quantile(tail)), High: view.Number(quantile(1 - tail))})
			}
			chart.Traces = append(chart.Traces, fan)
		}
	})
}

func (j *forecastJudge) errorsByStep() *view.Chart {
	chart := newChart(forecastViews[2], "The mean CRPS of forecasts of the validation data.", "steps ahead", crps.Name)
	chart.X.Whole, chart.Y.Better = true, crps.Better
	if j.split.Validation.Len() == 0 {
		chart.Note = noValidation
		return chart
	}
	chart.Traces = []view.Trace{{Label: "this model", Style: view.Lead, Shape: view.Line}, {Label: j.BaselineName(), Style: view.Baseline, Shape: view.Line}}
	for i, forecast := range []forecasts{j.model(2 * watchedPaths), j.naive} {
		_, _, steps := j.score(Watched, forecast)
		for step, s := range steps {
			if s.count > 0 {
				chart.Traces[i].Marks = append(chart.Traces[i].Marks, plainMark(float64(step+1), s.crps/s.count))
			}
		}
	}
	return chart
}
