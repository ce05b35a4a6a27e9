package timeline

import (
	"math"
	"slices"
	"testing"
	"time"

	"github.com/bdl-studio/studio/models/data"
)

func TestARowsInputsKnowOnlyEarlierValues(t *testing.T) {
	const length = 60
	lines := &data.Timelines{IDs: []string{"a"}, Start: []int{0, length}}
	for i := range length {
		lines.Times, lines.Values = append(lines.Times, float64(i+i/25)), append(lines.Values, float32(math.Sin(float64(i*i))))
	}
	s := NewSeries(lines, Calendar{Step: 1, Regular: true, Season: 4})
	// A forecast reads the same past with no value, and must get the same inputs.
	var track Track
	s.Begin(&track, Question{Times: lines.Times[:1], Values: lines.Values[:1]}, 0)
	inputs, past := make([]float32, s.Inputs.Cols), s.Inputs.Cols-s.Own
	for row, value := range s.Values {
		frame := track.Read(lines.Times[row+1], float32(math.NaN()), inputs)
		if frame != s.Frames[row] || !slices.Equal(inputs[:past], s.Inputs.Row(row)[:past]) || inputs[past] != 0 || inputs[past+1] != 0 {
			t.Fatalf("row %d has %v in training, and %v in a forecast", row, s.Inputs.Row(row), inputs)
		}
		track.Add(value)
	}
}

func TestSpellsCoverEachSequenceUntilTheDataEnds(t *testing.T) {
	lines := &data.Timelines{IDs: []string{"a", "b"}, Start: []int{0, 2, 3}, Times: []float64{1, 4, 2}, Types: []int32{0, 1, 0}, TypeNames: []string{"x", "y"}, End: 9}
	signal := &data.Timelines{IDs: []string{"b"}, Start: []int{0, 1}, Times: []float64{5}, Values: []float32{1}}
	want := []Spell{{1, 4, 0, 1}, {4, 9, 0, -1}, {2, 5, 1, -1}, {5, 9, 1, -1}}
	if got := NewEvents(lines, signal, 0).Spells; !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestMonthlyForecastsKeepTheirDay(t *testing.T) {
	for from, want := range map[string]string{"2023-11-01": "2024-02-01", "2023-11-15": "2024-02-15", "2023-11-30": "2024-02-29",
		"2024-02-29": "2024-05-31", "2024-01-31": "2024-04-30", "2022-11-29": "2023-02-28"} {
		at, _ := time.Parse(time.DateOnly, from)
		if got := time.Unix(int64(Calendar{Months: 1}.After(float64(at.Unix()), 3)), 0).UTC().Format(time.DateOnly); got != want {
			t.Errorf("three months after %s is %s, want %s", from, got, want)
		}
	}
}
