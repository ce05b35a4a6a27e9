package timeline

import (
	"math"

	"github.com/bdl-studio/studio/models/data"
	"github.com/bdl-studio/studio/models/rng"
	"github.com/bdl-studio/studio/models/tensor"
)

// Question asks about one series' future. It holds the past only.
type Question struct {
	Line   int // among the training series, or -1
	Times  []float64
	Values []float32
	At     []float64 // rising times after the last
}

// Forecaster is a task that draws futures.
type Forecaster interface {
	// Plan returns the spacing, the number of steps to forecast and the paths to draw.
	Plan() (calendar Calendar, horizon, paths int)
	// Forecast gives each question's draws, with a row for each time and a column for each path.
	Forecast(questions []Question, paths int, key rng.Key, answer func(question int, draws tensor.Matrix))
}

// Series is the training values, but the first of each series, with what came before them.
type Series struct {
	Past
	Calendar Calendar
	Lines    *data.Timelines
	Values   []float32
	Frames   []Frame
	// LineOf has the series of each row.
	LineOf []int32

	typical []float64 // the size of a step in each series, or 0
}

// Frame is what the past says of a value's place and size.
type Frame struct {
	Last, Level, Scale float32
	Gap                float32 // since the last value, in steps
}

const (
	// seasonsKept is how far back the lags and the scale look, but for leastKept steps.
	seasonsKept, leastKept = 7, 32
	// priorSteps is the weight in the scale of the series' typical step, which keeps it above zero.
	priorSteps = 4
	// namedSeries is the most series that are told apart by an input each.
	namedSeries = 32
	// commonInputs is the number of inputs that Track.Read writes before those.
	commonInputs = 19
)

// NewSeries reads training series.
func NewSeries(lines *data.Timelines, calendar Calendar) *Series {
	s, rows, width := &Series{Calendar: calendar, Lines: lines}, 0, commonInputs
	for line := range lines.IDs {
		values := lines.Values[lines.Start[line]:lines.Start[line+1]]
		s.typical, rows = append(s.typical, typicalStep(values)), rows+max(len(values)-1, 0)
	}
	if len(lines.IDs) <= namedSeries {
		width += len(lines.IDs)
	}
	s.Own = 2
	s.Inputs = tensor.New(rows, width+s.Own)
	var track Track
	for line := range lines.IDs {
		from, to := lines.Start[line], lines.Start[line+1]
		for i := from; i < to; i++ {
			if i == from {
				s.Begin(&track, Question{Line: line, Times: lines.Times[from:to], Values: lines.Values[from:to]}, 0)
				continue
			}
			frame := track.Read(lines.Times[i], lines.Values[i], s.Inputs.Row(len(s.Values)))
			track.Add(lines.Values[i])
			s.Values, s.Frames = append(s.Values, lines.Values[i]), append(s.Frames, frame)
			s.First, s.LineOf = append(s.First, i == from+1), append(s.LineOf, int32(line))
		}
	}
	return s
}

// Plate names the rows.
func (s *Series) Plate() *data.Plate {
	return s.plate(func(row int) string { return s.Lines.IDs[s.LineOf[row]] })
}

func typicalStep(values []float32) (mean float64) {
	for i := 1; i < len(values); i++ {
		mean += math.Abs(float64(values[i])-float64(values[i-1])) / float64(len(values)-1)
	}
	return mean
}

// Memory returns the number of earlier values on which a row's inputs depend.
func (s *Series) Memory() int { return s.kept() + s.levelled() }

func (s *Series) kept() int     { return max(seasonsKept*s.Calendar.Season+1, leastKept) }
func (s *Series) levelled() int { return max(s.Calendar.Season, 4) }

// Track follows one series, and gives the inputs for its next value.
type Track struct {
	series         *Series
	line           int
	typical, place float64
	// The latest values, with any gaps filled, and how far each was from the level before it.
	values, misses        []float32
	recent, total, missed float64 // sums over the level's span and over all that is kept
}

// Begin starts a track at the question's i-th value.
func (s *Series) Begin(t *Track, q Question, i int) {
	*t = Track{series: s, line: q.Line, place: s.Calendar.Place(q.Times[i]), values: t.values[:0], misses: t.misses[:0]}
	if q.Line >= 0 {
		t.typical = s.typical[q.Line]
	}
	if t.typical == 0 {
		t.typical = typicalStep(q.Values[i:])
	}
	if t.typical == 0 { // a constant series
		t.typical = 1e-3 * max(math.Abs(float64(q.Values[i])), 1)
	}
	t.Add(q.Values[i])
}

// Fork makes the track a copy of another.
func (t *Track) Fork(from *Track) {
	values, misses, start := t.values[:0], t.misses[:0], max(len(from.values)-from.series.kept(), 0)
	*t = *from
	t.values, t.misses = append(values, from.values[start:]...), append(misses, from.misses[start:]...)
}

func (t *Track) level() float64 { return t.recent / float64(min(len(t.values), t.series.levelled())) }

// lag returns an earlier value or, if the track is too short, the last one.
func (t *Track) lag(steps int) float64 {
	if steps > len(t.values) {
		steps = 1
	}
	return float64(t.values[len(t.values)-steps])
}

// Add appends the value at the time that was last read.
func (t *Track) Add(value float32) {
	n, kept, miss := len(t.values), t.series.kept(), float32(0)
	if n > 0 {
		miss = float32(math.Abs(float64(value) - t.level()))
	}
	if span := t.series.levelled(); n >= span {
		t.recent -= t.lag(span)
	}
	if n >= kept {
		t.total, t.missed = t.total-t.lag(kept), t.missed-float64(t.misses[n-kept])
	}
	if n >= 2*kept {
		t.values, t.misses = append(t.values[:0], t.values[n-kept:]...), append(t.misses[:0], t.misses[n-kept:]...)
	}
	t.values, t.misses = append(t.values, value), append(t.misses, miss)
	t.recent, t.total, t.missed = t.recent+float64(value), t.total+float64(value), t.missed+float64(miss)
}

// Read moves to a time, and writes the inputs for its value, which is NaN if unknown.
// Steps that were skipped are filled from a season before.
func (t *Track) Read(at float64, value float32, out []float32) Frame {
	calendar, kept := t.series.Calendar, t.series.kept()
	place, season, seen := calendar.Place(at), calendar.Season, t.lag(1)
	skipped := calendar.Skipped(t.place, place)
	for range min(skipped, season+skipped%season) { // further seasons would only repeat it
		t.Add(float32(t.lag(season)))
	}
	count := float64(min(len(t.values), kept))
	gap, level, scale := max(place-t.place, 1e-6), t.level(), (max(t.missed, 0)+priorSteps*t.typical)/(count+priorSteps)
	t.place = place

	clear(out)
	per := 1 / scale
	for i, lag := range [...]int{1, 2, 3, 4, max(season-1, 1), season, season + 1, 2 * season, seasonsKept * season, seasonsKept*season + 1} {
		out[i] = tame((t.lag(lag) - level) * per)
	}
	var now, before float64
	for back := season; back <= seasonsKept*season; back += season {
		now, before = now+t.lag(back), before+t.lag(back+1)
	}
	out[10], out[11], out[12] = tame((now/seasonsKept-level)*per), tame((before/seasonsKept-level)*per), tame((t.total/count-level)*per)
	if out[13] = tame(level*per) / inputLimit; gap != 1 {
		out[14] = tame(math.Log(gap))
	}
	if season > 1 {
		turns := place / float64(season)
		sin, cos := math.Sincos(2 * math.Pi * (turns - math.Floor(turns)))
		out[15], out[16], out[17], out[18] = float32(sin), float32(cos), float32(2*sin*cos), float32(cos*cos-sin*sin)
	}
	own := len(out) - t.series.Own
	if t.line >= 0 && own > commonInputs {
		out[commonInputs+t.line] = 1
	}
	if !math.IsNaN(float64(value)) {
		out[own], out[own+1] = tame((float64(value)-seen)*per), 1
	}
	return Frame{Last: float32(seen), Level: float32(level), Scale: float32(scale), Gap: float32(gap)}
}
