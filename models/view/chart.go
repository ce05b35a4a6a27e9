package view

import (
	"fmt"
	"slices"
	"strconv"

	"github.com/bdl-studio/studio/models/refusal"
)

// The styles of a comparison's arms, besides the hinge's kinds and Baseline.
const (
	Frozen Style = "frozen"
	First  Style = "a"
	Second Style = "b"
	Guide  Style = "guide" // a line to read the others against, such as y = x
)

// Chart is lines and points on shared axes.
type Chart struct {
	Heading
	X      Axis    `json:"x"`
	Y      Axis    `json:"y"`
	Traces []Trace `json:"traces"` // empty until there is something to draw
	// A chart of one series among several names it, and offers some others for Query.Series.
	Series string   `json:"series,omitempty"`
	Others []string `json:"others,omitempty"`
}

const offeredSeries = 500

// Choose makes the chart that of one of the ids, by default the first, and returns its place.
func (c *Chart) Choose(ids []string, id string) (int, error) {
	at := 0
	if id != "" {
		if at = slices.Index(ids, id); at < 0 {
			return 0, refusal.New("series", fmt.Sprintf("there is no series or sequence %q", id), fmt.Sprintf("use an id from the data, such as %q", ids[0]))
		}
	}
	c.Series, c.Others = ids[at], ids[:min(len(ids), offeredSeries)]
	return at, nil
}

// KindChart is the kind of a Chart.
const KindChart Kind = "chart"

// Kind returns KindChart.
func (*Chart) Kind() Kind { return KindChart }

// Axis describes one direction of a chart.
type Axis struct {
	Label  string `json:"label" say:""`
	Better string `json:"better,omitempty"` // "higher", "lower" or ""
	Log    bool   `json:"log,omitempty"`
	Whole  bool   `json:"whole,omitempty"` // ticks belong at whole numbers
	// Ticks, if any, are the only ones. An axis of categories has one at each of
	// 0, 1, 2 and so on.
	Ticks []Tick `json:"ticks,omitempty"`
}

// Tick is a labelled place on an axis.
type Tick struct {
	At    float64 `json:"at"`
	Label string  `json:"label" say:""`
}

// Shape says how a trace is drawn.
type Shape string

// The shapes. A line's range is a band, and a point's is a bar.
const (
	Line       Shape = "line"
	Points     Shape = "points"
	MarkedLine Shape = "marked-line"
)

// Trace is a line or a set of points.
type Trace struct {
	Label string `json:"label" say:""`
	Style Style  `json:"style"`
	Shape Shape  `json:"shape"`
	// Hollow points are of less weight than filled ones of the same style.
	Hollow bool   `json:"hollow,omitempty"`
	Marks  []Mark `json:"marks"` // in order of X, for a line
}

// Mark is a finite value, with a range that is not finite if there is none.
type Mark struct {
	X    float64 `json:"x"`
	Y    float64 `json:"y"`
	Low  Number  `json:"low"`
	High Number  `json:"high"`
}

// Table has the columns series, x, y, low and high. An x that has a tick of its
// own is written as that tick's label, which on a logarithmic axis is a number.
func (c *Chart) Table() Table {
	named := map[float64]any{}
	for _, tick := range c.X.Ticks {
		named[tick.At] = tick.Label
		if value, err := strconv.ParseFloat(tick.Label, 64); err == nil && c.X.Log {
			named[tick.At] = value
		}
	}
	return Table{[]string{"series", "x", "y", "low", "high"}, func(yield func([]any) bool) {
		for _, trace := range c.Traces {
			for _, m := range trace.Marks {
				row := []any{trace.Label, m.X, m.Y, float64(m.Low), float64(m.High)}
				if label, ok := named[m.X]; ok {
					row[1] = label
				}
				if !yield(row) {
					return
				}
			}
		}
	}}
}

// Thin keeps every loose point, and the spikes of each line and its band.
func (c *Chart) Thin(rows int) View {
	thin := *c
	thin.Traces = slices.Clone(c.Traces)
	for t, trace := range c.Traces {
		if marks := trace.Marks; trace.Shape == Line && len(marks) > pointsPerRow*rows {
			thin.Traces[t].Marks = pick(marks, spikes(len(marks), stretchesPerRow*rows, 3, func(line, i int) Number {
				return [...]Number{Number(marks[i].Y), marks[i].Low, marks[i].High}[line]
			}))
		}
	}
	return &thin
}
