package eval

import (
	"fmt"
	"math"
	"slices"

	"github.com/bdl-studio/studio/models/block"
	"github.com/bdl-studio/studio/models/data"
	"github.com/bdl-studio/studio/models/internal/timeline"
	"github.com/bdl-studio/studio/models/rng"
	"github.com/bdl-studio/studio/models/tensor"
	"github.com/bdl-studio/studio/models/view"
)

var crps = Metric{"crps", "lower", "The continuous ranked probability score: a forecast's mean error in the values' units, with credit for honest spread."}

const (
	// The most forecasts in a result, and in a curve that is watched, with that curve's paths.
	testedOrigins, watchedOrigins, watchedPaths = 512, 64, 20
	// naiveDraws is the number of quantiles that stand for the baseline's errors.
	naiveDraws = 199
)

func forecastScheme() scheme {
	s := timeScheme(data.Series, "series", noteSeries)
	s.lead, s.views = crps, forecastViews
	s.judge = func(task block.Block, split *Split, _ *tensor.Pool) Judge {
		j := &forecastJudge{split: split, task: task.(timeline.Forecaster), whole: &split.Withheld.Series}
		j.calendar, j.horizon, j.paths = j.task.Plan()
		return j
	}
	return s
}

// noteSeries says what is unusual about the training series.
func noteSeries(train *data.Set) error {
	series := &train.Series
	calendar, skipped, constant, short := timeline.NewCalendar(series), 0, 0, 0
	for line := range series.IDs {
		from, to := series.Start[line], series.Start[line+1]
		for i := from + 1; i < to; i++ {
			skipped += calendar.Skipped(calendar.Place(series.Times[i-1]), calendar.Place(series.Times[i]))
		}
		if values := series.Values[from:to]; len(values) < 2 {
			short++
		} else if slices.Min(values) == slices.Max(values) {
			constant++
		}
	}
	note := func(count int, format string) {
		if count > 0 {
			train.Notes = append(train.Notes, fmt.Sprintf(format, count))
		}
	}
	if !calendar.Regular {
		train.Notes = append(train.Notes, "The times are irregular, so a step of a forecast is the median gap between values.")
	}
	if calendar.Season > 1 {
		note(calendar.Season, "The series seem to have a season of %d steps.")
	}
	note(skipped, "Steps with no value in the training data, which are filled in as inputs and never scored: %d.")
	note(constant, "Series that are constant in training, and so are forecast to stay so: %d.")
	note(short, "Series that begin too late to train on, and are forecast from what the others taught: %d.")
	return nil
}

// forecastJudge backtests: it forecasts from many origins, each from the values before it.
type forecastJudge struct {
	block.Inert
	split          *Split
	task           timeline.Forecaster
	whole          *data.Timelines
	calendar       timeline.Calendar
	horizon, paths int
	errors         map[int][]float32 // the baseline's, by series
}

// forecasts is a Forecaster's Forecast with its paths and key chosen.
type forecasts func(questions []timeline.Question, answer func(question int, draws tensor.Matrix))

func (j *forecastJudge) model(paths int) forecasts {
	return func(questions []timeline.Question, answer func(int, tensor.Matrix)) {
		if len(questions) == 0 {
			return
		}
		j.task.Forecast(questions, paths, rng.Seed(0).For("forecast"), func(i int, draws tensor.Matrix) {
			for step := range draws.Rows {
				slices.Sort(draws.Row(step))
			}
			answer(i, draws)
		})
	}
}

// ask returns the question about a line's first values, with no way to reach the rest.
func ask(lines *data.Timelines, line, known int) timeline.Question {
	from, to := lines.Start[line], lines.Start[line]+known
	return timeline.Question{Line: line, Times: lines.Times[from:to:to], Values: lines.Values[from:to:to]}
}

// backtests cuts a part of one series into forecasts. Their origins are a step more than the
// horizon apart, so that they fall all over a season.
func (j *forecastJudge) backtests(part Part, line int) (questions []timeline.Question) {
	from, until := j.split.during(part)
	end, times := timeline.Known(j.whole, line, until), j.whole.Times[j.whole.Start[line]:]
	for known := max(timeline.Known(j.whole, line, from), 1); known < end; known += j.horizon + 1 {
		q := ask(j.whole, line, known)
		q.At = times[known:min(known+j.horizon, end)]
		questions = append(questions, q)
	}
	return questions
}

func (j *forecastJudge) truth(q timeline.Question) []float32 {
	return j.whole.Values[j.whole.Start[q.Line]+len(q.Values):][:len(q.At)]
}

// sums adds up the scores of forecast values.
type sums struct{ crps, absolute, count float64 }

func (s *sums) add(sorted []float32, truth float32) {
	n := float64(len(sorted))
	for i, draw := range sorted { // twice the mean pinball loss, which is the draws' own CRPS
		miss, level := float64(draw)-float64(truth), (float64(i)+0.5)/n
		s.crps += 2 * max(miss*(1-level), -miss*level) / n
	}
	s.absolute, s.count = s.absolute+math.Abs(float64(timeline.Quantile(sorted, 0.5))-float64(truth)), s.count+1
}

// score returns the metrics, the detail and the mean CRPS of each step ahead.
func (j *forecastJudge) score(part Part, forecast forecasts) (Metrics, Detail, []sums) {
	var all, questions []timeline.Question
	for _, line := range filledRows(j.split.part(part)) {
		all = append(all, j.backtests(part, int(line))...)
	}
	if all == nil {
		return Metrics{}, Detail{}, nil
	}
	most := testedOrigins
	if part == Watched {
		most = watchedOrigins
	} else if part == Test { // every series gets a score
		most = max(most, 2*len(j.whole.IDs))
	}
	for _, i := range tensor.Spaced(len(all), min(most, len(all))) {
		questions = append(questions, all[i])
	}
	var total sums
	byLine, byStep, covered := make([]sums, len(j.whole.IDs)), make([]sums, j.horizon), make([]float64, len(nominalLevels))
	forecast(questions, func(i int, draws tensor.Matrix) {
		for step, truth := range j.truth(questions[i]) {
			var own sums
			own.add(draws.Row(step), truth)
			for _, s := range []*sums{&total, &byLine[questions[i].Line], &byStep[step]} {
				*s = sums{s.crps + own.crps, s.absolute + own.absolute, s.count + 1}
			}
			for k, level := range nominalLevels {
				if timeline.Quantile(draws.Row(step), (1-level)/2) <= truth && truth <= timeline.Quantile(draws.Row(step), (1+level)/2) {
					covered[k]++
				}
			}
		}
	})
	var d Detail
	for _, line := range filledRows(j.split.part(part)) {
		d.Scores = append(d.Scores, view.Number(byLine[line].crps/byLine[line].count))
	}
	for k, level := range nominalLevels {
		d.Calibration = append(d.Calibration, Bin{view.Number(level), view.Number(covered[k] / total.count), int(total.count)})
	}
	return Metrics{crps.Name: view.Number(total.crps / total.count), "mae": view.Number(total.absolute / total.count),
		"coverage@90": d.Calibration[slices.Index(nominalLevels, 0.9)].Observed}, d, byStep
}

func (j *forecastJudge) Lead() Metric { return crps }

func (j *forecastJudge) Observe() float64 {
	metrics, _, _ := j.score(Watched, j.model(watchedPaths))
	return metrics.value(crps.Name)
}

func (j *forecastJudge) Measure(part Part) Metrics {
	metrics, _, _ := j.score(part, j.model(j.paths))
	return metrics
}

func (j *forecastJudge) Detail() Detail {
	_, detail, _ := j.score(Test, j.model(j.paths))
	return detail
}

func (j *forecastJudge) BaselineName() string { return "seasonal naive" }

func (j *forecastJudge) Baseline(part Part) Metrics {
	metrics, _, _ := j.score(part, j.naive)
	return metrics
}

// seasonBefore returns the last of some values that lies whole seasons before a time, with how
// many. If there is none nearby, it returns the last value.
func (j *forecastJudge) seasonBefore(times []float64, values []float32, at float64) (value float32, seasons float64) {
	c, last := j.calendar, len(values)-1
	place, season := c.Place(at), float64(c.Season)
	for i := last; i >= 0 && i > last-2*c.Season && c.Season > 1; i-- {
		if steps := math.Round(place - c.Place(times[i])); steps > 0 && math.Mod(steps, season) == 0 {
			return values[i], steps / season
		}
	}
	return values[last], math.Max(place-c.Place(times[last]), 1e-6) / season
}

// naive repeats the last season. Its spread is that of its own errors on the series' training
// values, and grows with the root of the seasons ahead (Hyndman and Athanasopoulos, 2021).
func (j *forecastJudge) naive(questions []timeline.Question, answer func(int, tensor.Matrix)) {
	for i, q := range questions {
		draws := tensor.New(len(q.At), naiveDraws)
		for step, at := range q.At {
			value, seasons := j.seasonBefore(q.Times, q.Values, at)
			tensor.Affine(draws.Row(step), j.naiveErrors(q.Line), float32(math.Sqrt(seasons)), value)
		}
		answer(i, draws)
	}
}

func (j *forecastJudge) naiveErrors(line int) []float32 {
	if known, ok := j.errors[line]; ok {
		return known
	} else if j.errors == nil {
		j.errors = map[int][]float32{}
	}
	train := &j.split.Train.Series
	q, errors, quantiles := ask(train, line, train.Start[line+1]-train.Start[line]), []float32{0}, make([]float32, naiveDraws)
	for i := min(j.calendar.Season, max(len(q.Values)/2, 1)); i < len(q.Values); i++ {
		value, seasons := j.seasonBefore(q.Times[:i], q.Values[:i], q.Times[i])
		miss := (q.Values[i] - value) / float32(math.Sqrt(seasons))
		errors = append(errors, miss, -miss) // so that the median stays the naive value
	}
	slices.Sort(errors)
	for i := range quantiles {
		quantiles[i] = timeline.Quantile(errors, (float64(i)+0.5)/naiveDraws)
	}
	j.errors[line] = quantiles
	return quantiles
}
