package timeline

import (
	"math"
	"time"

	"github.com/bdl-studio/studio/models/data"
)

// Calendar is the spacing of some series.
type Calendar struct {
	// Step is the median time between values. Months is that in months, if it is whole ones.
	Step   float64
	Months int
	// Regular series have most of their values on a grid of steps.
	Regular bool
	// Season is the number of steps after which a pattern repeats, or 1.
	Season int
}

const (
	hour, day, month = 3600.0, 24 * 3600.0, 30.44 * 24 * 3600
	// MaxSeason is the longest season, in steps.
	MaxSeason = 400
	// A gap is on the grid if it is within gridSlack steps of it, and series are
	// regular if the share regularShare of their gaps is.
	gridSlack, regularShare = 0.1, 0.8
)

// NewCalendar finds the spacing of series that have at least one gap.
func NewCalendar(series *data.Timelines) Calendar {
	gaps := Gaps(series)
	c := Calendar{Step: Quantile(gaps, 0.5), Season: 1}
	onGrid := 0.0
	for _, gap := range gaps {
		if c.onGrid(gap / c.Step) {
			onGrid++
		}
	}
	if c.Regular = onGrid >= regularShare*float64(len(gaps)); !c.Regular {
		return c
	}
	if months := math.Round(c.Step / month); series.Dated && months > 0 && math.Abs(c.Step-months*month) < 2.5*day {
		c.Months = int(months)
	}
	switch {
	case !series.Dated:
		c.Season = c.strongestSeason(series)
	case c.Months > 0:
		c.Season = max(12/c.Months, 1)
	default:
		for _, period := range []float64{day, 7 * day, 364 * day, hour, 60} {
			if steps := period / c.Step; c.Season == 1 && steps >= 2 && steps <= MaxSeason && c.onGrid(steps) {
				c.Season = int(math.Round(steps))
			}
		}
	}
	return c
}

func (Calendar) onGrid(steps float64) bool {
	return steps > 0.5 && math.Abs(steps-math.Round(steps)) <= gridSlack
}

// strongestSeason returns the lag at which values differ least, if that is a clear
// dip after a rise, and otherwise 1. Of dips that are about as deep it takes the first.
func (c Calendar) strongestSeason(series *data.Timelines) int {
	const pairs, clear, asDeep = 4000, 0.8, 0.1
	differences, peak, deepest := []float64{0}, 0.0, math.Inf(1)
	for lag := 1; lag <= MaxSeason; lag++ {
		var sum, count float64
		for line := 0; line < len(series.IDs) && count < pairs; line++ {
			times, values := series.Times[series.Start[line]:], series.Values[series.Start[line]:series.Start[line+1]]
			for i := lag; i < min(len(values), lag+pairs) && 3*lag <= len(values); i++ {
				if math.Round((times[i]-times[i-lag])/c.Step) == float64(lag) { // no step between them is missing
					sum, count = sum+math.Abs(float64(values[i]-values[i-lag])), count+1
				}
			}
		}
		if count < 30 {
			break
		}
		differences = append(differences, sum/count)
	}
	var dips []int
	for lag := 2; lag < len(differences)-1; lag++ {
		d := differences[lag]
		if peak = max(peak, differences[lag-1]); d < clear*peak && d < differences[lag-1] && d <= differences[lag+1] {
			dips, deepest = append(dips, lag), min(deepest, d)
		}
	}
	for _, lag := range dips {
		if differences[lag] <= deepest+asDeep*(peak-deepest) {
			return lag
		}
	}
	return 1
}

// Place returns a time in steps.
func (c Calendar) Place(at float64) float64 {
	if c.Months == 0 {
		return at / c.Step
	}
	year, month, _ := time.Unix(int64(at), 0).UTC().Date()
	return float64(12*year+int(month)) / float64(c.Months)
}

// After returns a time that is some steps later. Months keep their day, or their end.
func (c Calendar) After(at float64, steps int) float64 {
	if c.Months == 0 {
		return at + float64(steps)*c.Step
	}
	from := time.Unix(int64(at), 0).UTC()
	to := from.AddDate(0, steps*c.Months+1, -from.Day()) // the last day of its month
	if endsMonth := from.AddDate(0, 0, 1).Day() == 1; !endsMonth && from.Day() < to.Day() {
		to = to.AddDate(0, 0, from.Day()-to.Day())
	}
	return float64(to.Unix())
}

// Skipped returns the number of steps with no value between two places of a regular series.
func (c Calendar) Skipped(from, to float64) int {
	if !c.Regular {
		return 0
	}
	return int(min(max(math.Round(to-from)-1, 0), math.MaxInt32))
}
