package topic

import (
	"cmp"
	"math"
	"slices"
	"time"

	"gonum.org/v1/gonum/stat/distuv"

	"github.com/bdl-studio/studio/models/data"
	"github.com/bdl-studio/studio/models/tensor"
	"github.com/bdl-studio/studio/models/view"
)

// DriftView is the view of a Fit that has a Drift.
const DriftView = "topic-drift"

// Drift is how topics change over time.
type Drift struct {
	Periods
	// Chance returns a word's probability in a topic in one period, and its 95% interval.
	Chance func(period, word, topic int) (mean, low, high float32)
}

// Periods groups documents by time, earliest first.
type Periods struct {
	Times     []float64 // the mean of each period's documents, in Unix seconds
	Documents [][]int32
	Undated   []int32
	Distinct  int // the number of different times
}

// NewPeriods gives each distinct time a period or, if there are more than the most, joins
// neighbours into periods of about equally many times. Equal times are never parted.
func NewPeriods(words *data.Features, most int) (p Periods) {
	byTime := map[int64][]int32{}
	var times []int64
	for _, row := range tensor.Range(words.Values.Rows) {
		if words.Times == nil || words.Times[row] == data.NoTime {
			p.Undated = append(p.Undated, row)
			continue
		}
		at := words.Times[row]
		if byTime[at] = append(byTime[at], row); len(byTime[at]) == 1 {
			times = append(times, at)
		}
	}
	slices.Sort(times)
	p.Distinct = len(times)
	count := min(most, len(times))
	for period := range count {
		own, after := times[period*len(times)/count:(period+1)*len(times)/count], 0.0
		var rows []int32
		for _, at := range own {
			rows, after = append(rows, byTime[at]...), after+float64(at-own[0])*float64(len(byTime[at]))
		}
		p.Times, p.Documents = append(p.Times, float64(own[0])+after/float64(len(rows))), append(p.Documents, rows)
	}
	return p
}

// dates writes the times in the shortest form that tells them apart.
func (p Periods) dates() (dates []string) {
	for _, layout := range []string{"2006", "2006-01", time.DateOnly, time.DateTime} {
		dates = dates[:0]
		for _, seconds := range p.Times {
			dates = append(dates, time.Unix(int64(seconds), 0).UTC().Format(layout))
		}
		if len(slices.Compact(slices.Clone(dates))) == len(dates) {
			break
		}
	}
	return dates
}

// shownPeriods is the most periods in which the shares of topics that do not drift are shown.
const shownPeriods = 24

func (f Fit) periods() Periods {
	if f.Drift != nil {
		return f.Drift.Periods
	}
	return NewPeriods(f.Words, shownPeriods)
}

// sharesOverTime gives the mean of each topic's share over a period's documents, with
// Student's interval. It has no bands unless there are two periods.
func (f Fit) sharesOverTime() *view.Bands {
	periods := f.periods()
	v := &view.Bands{Heading: view.Heading{Title: "Topics over time", Note: "The documents need at least two different times, as in a column named time or year."}}
	if len(periods.Times) < 2 {
		return v
	}
	v.Times, v.Dates = periods.Times, periods.dates()
	v.Note = "Each topic's mean share of a period's documents, with the 95% interval of that mean. Each has its own scale, from 0."
	counts := transposed(f.ByWord)
	for k := range counts.Rows {
		v.Bands = append(v.Bands, view.Band{Topic: ID(k), About: f.spell(largest(counts.Row(k), 4))})
	}
	shares := make([]float32, counts.Rows)
	for _, rows := range periods.Documents {
		sums, squares, n := make([]float32, len(shares)), make([]float32, len(shares)), float32(0)
		for _, row := range rows {
			if tokens := f.ByDocument.Row(int(row)); tensor.Sum(tokens) > 0 {
				tensor.Affine(shares, tokens, 1/tensor.Sum(tokens), 0)
				tensor.Add(sums, 1, shares)
				tensor.AddProduct(squares, shares, shares)
				n++
			}
		}
		student := distuv.StudentsT{Sigma: 1, Nu: float64(max(n-1, 1))}.Quantile(0.975)
		for k := range v.Bands {
			band, mean, reach := &v.Bands[k], sums[k]/cmp.Or(n, 1), float32(1) // one document says nothing of the spread
			if n > 1 {
				reach = float32(student * math.Sqrt(float64(max(squares[k]/n-mean*mean, 0)/(n-1))))
			}
			band.Mean, band.Low, band.High = append(band.Mean, mean), append(band.Low, max(mean-reach, 0)), append(band.High, min(mean+reach, 1))
		}
	}
	return v
}

func (f Fit) wordsOverTime(query view.Query) (view.View, error) {
	l, k, err := f.lexicon(query)
	if err != nil {
		return nil, err
	}
	return &view.Bands{
		Heading: view.Heading{Title: "A topic's words over time", Note: "The words of the selected topic that change most, with 95% posterior intervals. Each has its own scale, from 0."},
		Times:   f.Drift.Times, Dates: f.Drift.dates(), Bands: l.drifting(k, labelWords),
	}, nil
}

// driftCandidates is the number of a topic's most relevant words among which changes are sought.
const driftCandidates = 60

// drifting returns the n words of a topic whose probabilities change most, on the scale of square roots.
func (l lexicon) drifting(k, n int) (bands []view.Band) {
	if l.Drift == nil {
		return nil
	}
	var all []view.Band
	var changes []float32
	for _, word := range l.relevant(k, driftCandidates) {
		band := view.Band{Topic: ID(k), Word: l.Words.Columns[word]}
		for period := range l.Drift.Times {
			mean, low, high := l.Drift.Chance(period, int(word), k)
			band.Mean, band.Low, band.High = append(band.Mean, mean), append(band.Low, low), append(band.High, high)
		}
		all = append(all, band)
		changes = append(changes, float32(math.Sqrt(float64(slices.Max(band.Mean)))-math.Sqrt(float64(slices.Min(band.Mean)))))
	}
	for _, i := range largest(changes, n) {
		bands = append(bands, all[i])
	}
	return bands
}
