package data

import (
	"fmt"
	"math"
	"slices"

	"github.com/bdl-studio/studio/models/tensor"
)

// Frame is a table of typed columns, each with a value for every row.
type Frame struct {
	Rows    int
	Columns []Column
}

// Column is one column of a Frame.
type Column struct {
	Name string
	Kind Use // UseNumber, UseCategory or UseTime
	// Values holds numbers, indexes into Levels, or Unix seconds. NaN is missing.
	Values []float64
	Levels []string // of a category, in the order of ids
}

func (f *Frame) names() (names []string) {
	for _, column := range f.Columns {
		names = append(names, column.Name)
	}
	return names
}

// Select returns a copy of the given rows.
func (f *Frame) Select(rows []int32) Frame {
	chosen := Frame{Rows: len(rows)}
	for _, column := range f.Columns {
		chosen.Columns = append(chosen.Columns, column.selected(rows))
	}
	return chosen
}

// selected gives a row of -1 a missing value.
func (c Column) selected(rows []int32) Column {
	values := make([]float64, len(rows))
	for i, row := range rows {
		if values[i] = math.NaN(); row >= 0 {
			values[i] = c.Values[row]
		}
	}
	c.Values = values
	return c
}

// Examples is the data of regression or classification, in the file's order.
type Examples struct {
	Inputs Frame
	Target Column   // never missing, but in new rows
	IDs    []string // nil, or where each row was before some were selected
	Apart  []string // the inputs that Features leaves out
}

// Columns returns the inputs and then the target. They share their values with e.
func (e *Examples) Columns() []Column { return append(slices.Clone(e.Inputs.Columns), e.Target) }

// Select returns a copy of the given rows.
func (e *Examples) Select(rows []int32) Examples {
	return Examples{e.Inputs.Select(rows), e.Target.selected(rows), chosen(e.IDs, rows), e.Apart}
}

// Classes gives entities one label each.
type Classes struct {
	Names []string // in the order of ids
	Of    []int32  // an index into Names for each row of the plate, or -1
}

// Timelines holds sequences in time: series of values, or events. Sequence i is
// the entries from Start[i] to Start[i+1]-1, in order of time.
type Timelines struct {
	IDs   []string
	Start []int
	// Times are Unix seconds if Dated, and otherwise the numbers in the file.
	Times []float64
	Dated bool
	// End is the time until which the lines were watched. A split sets it.
	End float64
	// Values is set for series. A missing value has no entry.
	Values []float32
	// Types is set for events, and indexes TypeNames.
	Types     []int32
	TypeNames []string
}

// Steps holds transitions: row i of Actions took row i of States to row i of Next.
type Steps struct {
	States, Actions, Next   tensor.Matrix
	StateNames, ActionNames []string
	Episodes                []int32 // of each row, from 0; all 0 if the file has none
	Image                   ImageShape
	// Simulator has no name for recorded transitions. With one, the states are its true ones.
	Simulator Simulator
}

// ImageShape says how a row of content folds into an image: row by row, with the
// channels of a pixel together, each from 0 to 1. It is zero for other content.
type ImageShape struct{ Height, Width, Channels int }

// sizes gives the width, the height and the channels.
func (s ImageShape) sizes() string {
	return fmt.Sprintf("%d × %d × %d", s.Width, s.Height, s.Channels)
}
