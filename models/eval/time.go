package eval

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"time"

	"github.com/bdl-studio/studio/models/block"
	"github.com/bdl-studio/studio/models/data"
	"github.com/bdl-studio/studio/models/internal/timeline"
	"github.com/bdl-studio/studio/models/refusal"
	"github.com/bdl-studio/studio/models/rng"
	"github.com/bdl-studio/studio/models/tensor"
	"github.com/bdl-studio/studio/models/view"
)

// The shares of all values or events that come before the end of training, and of validation.
const trainedShare, validatedShare = 0.7, 0.8

// Teller is a judge that shows and predicts for its task, since only it has the data up to the end.
type Teller interface {
	block.Viewer
	block.Predictor
	Predict(view.Query) (view.Table, error)
}

// Views lists the views of a way of judging whose judge is a Teller.
func Views(judged block.Judging) []view.Spec { return schemes()[judged].views }

// timeScheme cuts all lines at the same two times, so that no line tells of another's future.
// Validation and Test have a row for each line, and a column for each place in it.
func timeScheme(role data.Role, of string, check func(train *data.Set) error) scheme {
	return scheme{
		of: of, kinds: []string{"time"},
		hold: func(s *Split, set *data.Set, kind SplitKind, _ data.Role, _ rng.Key) error {
			s.Role, s.Withheld = role, &data.Set{Series: set.Series, Events: set.Events}
			whole := s.lines(s.Withheld)
			times := slices.Sorted(slices.Values(whole.Times))
			whole.End = times[len(times)-1]
			trained := whole.End
			if s.ValidatedUntil = whole.End; kind.name == "time" {
				trained, s.ValidatedUntil = timeline.Quantile(times, trainedShare), timeline.Quantile(times, validatedShare)
			}
			s.Train.Series, s.Train.Events = timeline.Until(&set.Series, trained), timeline.Until(&set.Events, trained)
			s.Validation, s.Test = entries(whole, trained, s.ValidatedUntil), entries(whole, s.ValidatedUntil, whole.End)
			if timeline.Gaps(s.lines(s.Train)) == nil {
				return refusal.New(string(role), "no series or sequence has two different times to train on", "give longer ones, or use the split none")
			}
			return check(s.Train)
		},
		summary: func(s *Split) string {
			train := s.lines(s.Train)
			return fmt.Sprintf("%d entries up to %s are for training, the next %d for validation and the last %d for test",
				len(train.Times), formatTime(train, train.End), s.Validation.Len(), s.Test.Len())
		},
		training: func(s *Split) (*tensor.Sparse, []string, []string) {
			whole := s.lines(s.Withheld)
			known := entries(whole, math.Inf(-1), s.lines(s.Train).End)
			places := make([]string, known.Cols)
			for i := range places {
				places[i] = strconv.Itoa(i)
			}
			return &known, whole.IDs, places
		},
	}
}

func (s *Split) lines(set *data.Set) *data.Timelines {
	if s.Role == data.Events {
		return &set.Events
	}
	return &set.Series
}

// during returns the times after which a part begins, and at which it ends.
func (s *Split) during(part Part) (from, until float64) {
	if part == Test {
		return s.ValidatedUntil, s.lines(s.Withheld).End
	}
	return s.lines(s.Train).End, s.ValidatedUntil
}

func entries(lines *data.Timelines, from, until float64) tensor.Sparse {
	m := tensor.NewSparse(0)
	for line := range lines.IDs {
		start := lines.Start[line]
		for i, end := timeline.Known(lines, line, from), timeline.Known(lines, line, until); i < end; i++ {
			if lines.Values != nil {
				m.Append(int32(i), lines.Values[start+i])
			} else {
				m.Append(int32(i), float32(lines.Types[start+i]))
			}
		}
		m.EndRow()
		m.Cols = max(m.Cols, lines.Start[line+1]-start)
	}
	return m
}

func formatTime(lines *data.Timelines, at float64) string {
	if lines.Dated {
		return time.Unix(int64(at), 0).UTC().Format("2006-01-02 15:04")
	}
	return strconv.FormatFloat(at, 'g', 10, 64)
}

// readLines reads a file of new series or sequences.
func readLines(in block.NewInput, role data.Role) (*data.Set, error) {
	if in.File.Open == nil || in.File.Role != "" && in.File.Role != role {
		return nil, refusal.New(in.File.Name, "this model predicts for a file of "+string(role), "give one, or leave the input out")
	}
	in.File.Role = role
	return data.Load([]data.File{in.File}, data.Options{})
}

func plainMark(x, y float64) view.Mark {
	return view.Mark{X: x, Y: y, Low: view.Number(math.NaN()), High: view.Number(math.NaN())}
}

func newChart(spec view.Spec, note, x, y string) *view.Chart {
	return &view.Chart{Heading: view.Heading{Title: spec.Title, Note: note}, X: view.Axis{Label: x}, Y: view.Axis{Label: y}, Traces: []view.Trace{}}
}

const noValidation = "This run holds out no validation data, so there is nothing to draw."
