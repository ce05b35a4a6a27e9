package drawn

import (
	"fmt"
	"math"
	"slices"

	"github.com/bdl-studio/studio/models/drawing"
	"github.com/bdl-studio/studio/models/tensor"
)

func isMissing(x float32) bool { return x != x }

func holds(r drawing.Range, x float32) bool {
	switch r {
	case drawing.Positive:
		return x > 0
	case drawing.Unit, drawing.Simplex:
		return x > 0 && x < 1
	case drawing.Binary:
		return x == 0 || x == 1
	case drawing.Count:
		return x >= 0 && float64(x) == math.Trunc(float64(x))
	}
	return math.Abs(float64(x)) <= largest
}

// largest keeps squares within float32.
const largest = 1e15

var rangeNames = map[drawing.Range]string{drawing.Real: "numbers up to 1e15", drawing.Positive: "numbers above 0", drawing.Unit: "numbers between 0 and 1",
	drawing.Simplex: "shares above 0 that add up to 1", drawing.Binary: "0 or 1", drawing.Count: "whole numbers from 0"}

// audit refuses training data that the drawing could not have made, or cannot use.
func (b *binding) audit() error {
	if target := b.Target.Columns[len(b.Target.Columns)-1]; !b.Ratings && column(&b.set.Table, target).Name != b.set.Table.Target.Name {
		return b.refuse(b.Target.Name, fmt.Sprintf("it is the drawing's target, but the data's target is %q", b.set.Table.Target.Name), "clear the data block's target, or mark that column's variable as the target")
	} else if ratings := b.set.Ratings.Value; b.Ratings && slices.Min(ratings) == slices.Max(ratings) {
		return b.refuse(b.Target.Name, "every user likes every item", "give ratings that differ")
	}
	for _, v := range b.Variables {
		if err := b.auditValues(v, b.own); err != nil {
			return err
		}
		if values := b.own.values[v]; (v.Kind == drawing.Given || b.HasChildren(v)) && slices.ContainsFunc(values.Data, isMissing) {
			return b.refuse(v.Name, "some training rows have no value for it, and other variables depend on it", "fill them in or remove those rows; the column * fills inputs in by itself")
		}
		if err := b.auditPlate(v); err != nil {
			return err
		}
	}
	return nil
}

func (b *binding) auditValues(v *drawing.Variable, t *table) error {
	values, wanted := t.values[v], v.Range
	if v.Trusted != "" {
		wanted = v.Trusted
	}
	for i, x := range values.Data {
		if isMissing(x) || holds(wanted, x) && (wanted != drawing.Simplex || !(math.Abs(float64(tensor.Sum(values.Row(i/values.Cols))-1)) > 0.01)) {
			continue
		}
		return b.refuse(v.Name, fmt.Sprintf("the data has the value %g, where it needs %s", x, rangeNames[wanted]), "change the distribution or the formula, or mend the data")
	}
	return nil
}

// auditPlate makes sure that all the rows of a member agree on what the variable reads.
func (b *binding) auditPlate(v *drawing.Variable) error {
	if !v.Indexed() {
		return nil
	}
	first, values := make([]int, b.plates[v.Group].Len()), b.own.values[v] // each member's first row, plus 1
	for row, member := range b.own.members[v.Group] {
		if first[member] == 0 {
			first[member] = row + 1
		}
		other, differs := first[member]-1, ""
		if v.Kind == drawing.Given && !slices.Equal(values.Row(row), values.Row(other)) {
			differs = v.Name
		}
		for _, parent := range v.Parents {
			if members := b.own.members[parent.Group]; parent.Indexed() && members[row] != members[other] {
				differs = parent.Name
			}
		}
		if differs != "" {
			return b.refuse(v.Name, fmt.Sprintf("the rows of %q in %s do not agree on %s", b.plates[v.Group].IDs[member], v.Plate, differs), "put the variable in rows")
		}
	}
	return nil
}
