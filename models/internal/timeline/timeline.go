// Package timeline holds what models of time share: how the past becomes a net's
// inputs, and what a judge may ask of a task. Every input of a row is a function of
// earlier values and of training data alone.
package timeline

import (
	"math"
	"sort"
	"strconv"

	"github.com/bdl-studio/studio/models/data"
	"github.com/bdl-studio/studio/models/tensor"
)

// Past is what a recurrent net reads, with a row for each prediction.
type Past struct {
	Inputs tensor.Matrix
	// First marks the rows at which a series or sequence begins.
	First []bool
	// Own is the number of last columns that are not past: the row's own value, and a 1
	// if that is known. Only a posterior may read them.
	Own int
	// Run and State are set by the net: the number of rows through which it learns to
	// carry its state, and that state's width.
	Run, State int
}

// plate names each row by its line and its place in it.
func (p *Past) plate(lineOf func(row int) string) *data.Plate {
	ids, place := make([]string, len(p.First)), 0
	for row, first := range p.First {
		if place++; first {
			place = 1
		}
		ids[row] = lineOf(row) + " #" + strconv.Itoa(place)
	}
	return &data.Plate{IDs: ids}
}

// Known returns how many entries of a line lie at or before a time.
func Known(l *data.Timelines, line int, until float64) int {
	times := l.Times[l.Start[line]:l.Start[line+1]]
	return sort.Search(len(times), func(i int) bool { return times[i] > until })
}

// Until returns a copy of the lines that ends at a time. It keeps lines that become empty.
func Until(l *data.Timelines, until float64) data.Timelines {
	cut := data.Timelines{IDs: l.IDs, Start: make([]int, 1, len(l.Start)+1), Dated: l.Dated, TypeNames: l.TypeNames, End: until}
	for line := range l.IDs {
		from := l.Start[line]
		to := from + Known(l, line, until)
		if cut.Times = append(cut.Times, l.Times[from:to]...); l.Values != nil {
			cut.Values = append(cut.Values, l.Values[from:to]...)
		} else {
			cut.Types = append(cut.Types, l.Types[from:to]...)
		}
		cut.Start = append(cut.Start, len(cut.Times))
	}
	return cut
}

// Gaps returns the positive times between neighbours, in rising order.
func Gaps(l *data.Timelines) (gaps []float64) {
	for line := range l.IDs {
		for i := l.Start[line] + 1; i < l.Start[line+1]; i++ {
			if gap := l.Times[i] - l.Times[i-1]; gap > 0 {
				gaps = append(gaps, gap)
			}
		}
	}
	sort.Float64s(gaps)
	return gaps
}

// Quantile returns the sorted draw below which a fresh one falls with about that chance.
func Quantile[T any](sorted []T, chance float64) T {
	return sorted[min(max(int(math.Round(chance*float64(len(sorted)+1)))-1, 0), len(sorted)-1)]
}

// inputLimit keeps one wild value from saturating a net.
const inputLimit = 8

func tame(x float64) float32 {
	if x > inputLimit {
		return inputLimit
	} else if x < -inputLimit {
		return -inputLimit
	}
	return float32(x)
}
