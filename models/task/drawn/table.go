package drawn

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/bdl-studio/studio/models/data"
	"github.com/bdl-studio/studio/models/drawing"
	"github.com/bdl-studio/studio/models/refusal"
	"github.com/bdl-studio/studio/models/tensor"
)

// unknown is the member of a row whose value of the plate's column training never met.
const unknown = -1

var missing = float32(math.NaN())

// table is some rows of data, as a drawing reads them.
type table struct {
	rows    int
	values  map[*drawing.Variable]tensor.Matrix // NaN where missing; a class has a column for each level
	members map[*drawing.Group][]int32
}

func newTable(rows int) *table {
	return &table{rows, map[*drawing.Variable]tensor.Matrix{}, map[*drawing.Group][]int32{}}
}

// binding is a model tied to its training data.
type binding struct {
	*drawing.Model
	id     string
	set    *data.Set
	own    *table
	sizes  drawing.Sizes
	plates map[*drawing.Group]*data.Plate
	counts map[*drawing.Group][]int32 // of each member's rows
	// names labels the dimensions of the variables that read data.
	names map[*drawing.Variable][]string

	named  []string // the columns that are not among the other inputs
	others data.Encoder
}

func (b *binding) refuse(name, what, fix string) error { return refusal.New(b.id+"."+name, what, fix) }

func bind(m *drawing.Model, id string, set *data.Set) (b *binding, err error) {
	b = &binding{Model: m, id: id, set: set, plates: map[*drawing.Group]*data.Plate{}, counts: map[*drawing.Group][]int32{}, names: map[*drawing.Variable][]string{}}
	if m.Ratings {
		b.readRatings()
	} else if err := b.readOwnTable(); err != nil {
		return nil, err
	}
	for plate, members := range b.own.members {
		b.counts[plate] = make([]int32, b.plates[plate].Len())
		for _, member := range members {
			b.counts[plate][member]++
		}
	}
	read := map[*drawing.Variable]int{}
	for v, values := range b.own.values {
		read[v] = values.Cols
	}
	var faults []drawing.Fault
	if b.sizes, faults = m.Sizes(read); faults != nil {
		return nil, b.refuse(faults[0].Variable, faults[0].What, faults[0].Fix)
	}
	return b, nil
}

func (b *binding) readRatings() {
	ratings := &b.set.Ratings
	users := make([]int32, 0, ratings.Len())
	for user := range ratings.Rows {
		users = append(users, slices.Repeat([]int32{int32(user)}, ratings.RowLen(user))...)
	}
	b.own = b.pairs(users, ratings.Index, ratings.Value)
	for plate := range b.own.members {
		if b.plates[plate] = &b.set.Items; plate.Column == drawing.UserColumn {
			b.plates[plate] = &b.set.Users
		}
	}
}

// pairs makes rows of ratings. It keeps the slices.
func (b *binding) pairs(users, items []int32, ratings []float32) *table {
	t := newTable(len(users))
	t.values[b.Target] = tensor.Matrix{Rows: t.rows, Cols: 1, Data: ratings}
	for _, plate := range b.Plates {
		if plate.Column != "" {
			t.members[plate] = map[string][]int32{drawing.UserColumn: users, drawing.ItemColumn: items}[plate.Column]
		}
	}
	return t
}

// column finds a column of a table, or returns nil.
func column(rows *data.Examples, name string) *data.Column {
	all := rows.Columns()
	if at := data.FindColumn(all, name); at >= 0 {
		return &all[at]
	} else if name == drawing.TargetColumn {
		return &rows.Target
	}
	return nil
}

// cell returns a value as the id of a plate's member.
func cell(c *data.Column, row int) string {
	if value := c.Values[row]; math.IsNaN(value) {
		return ""
	} else if c.Kind == data.UseCategory {
		return c.Levels[int(value)]
	}
	return strconv.FormatFloat(c.Values[row], 'f', -1, 64)
}

func (b *binding) findColumn(reader, name string) (*data.Column, error) {
	if c := column(&b.set.Table, name); c != nil {
		return c, nil
	}
	var names []string
	for _, c := range b.set.Table.Inputs.Columns[:min(len(b.set.Table.Inputs.Columns), 20)] {
		names = append(names, c.Name)
	}
	return nil, b.refuse(reader, fmt.Sprintf("there is no column %q", name), "use one of "+strings.Join(append(names, b.set.Table.Target.Name), ", "))
}

func (b *binding) readOwnTable() error {
	b.named = columnsOf(b.Model).Read
	others := b.set.Table.Inputs.Without(b.named)
	b.others = data.FitEncoder(&others, nil, data.TableOptions{})
	for _, plate := range b.Plates {
		if plate.Column == "" {
			continue
		}
		c, err := b.findColumn(plate.Name, plate.Column)
		if err != nil {
			return err
		} else if slices.ContainsFunc(c.Values, math.IsNaN) {
			return b.refuse(plate.Name, fmt.Sprintf("some rows have no value of %q, and so no place in the plate", c.Name), "fill them in, or remove those rows")
		}
		if b.plates[plate] = (&data.Plate{IDs: levelsOf(c)}); b.Hinge != nil && b.Hinge.Group == plate {
			b.plates[plate] = &b.set.Items
		}
	}
	for _, v := range b.Variables {
		if err := b.nameDimensions(v); err != nil {
			return err
		}
	}
	b.own = b.read(&b.set.Table)
	for _, plate := range b.Plates {
		if row := slices.Index(b.own.members[plate], unknown); row >= 0 {
			return b.refuse(plate.Name, fmt.Sprintf("the content has no item %q", cell(column(&b.set.Table, plate.Column), row)), "give content for every item that the column names")
		}
	}
	return nil
}

func levelsOf(c *data.Column) []string {
	if c.Kind == data.UseCategory {
		return c.Levels
	}
	known := data.Column{Values: slices.DeleteFunc(slices.Clone(c.Values), math.IsNaN)}
	data.Categorise(&known)
	return known.Levels
}

// spreads reports whether a variable has a dimension for each level of a column.
func spreads(v *drawing.Variable, c *data.Column) bool {
	return v.Range == drawing.Class || v.Kind == drawing.Given && c.Kind == data.UseCategory
}

func (b *binding) nameDimensions(v *drawing.Variable) error {
	for _, name := range v.Columns {
		if name == drawing.OtherInputs {
			if b.names[v] = b.others.Names; b.others.Names == nil {
				return b.refuse(v.Name, "the table has no other inputs", "remove the variable, or name its columns")
			}
			continue
		}
		c, err := b.findColumn(v.Name, name)
		switch {
		case err != nil:
			return err
		case spreads(v, c):
			b.names[v] = append(b.names[v], levelsOf(c)...)
		case c.Kind == data.UseCategory && (v.Range != drawing.Binary || len(c.Levels) != 2):
			return b.refuse(v.Name, fmt.Sprintf("the column %q has %d categories, which %s cannot draw", c.Name, len(c.Levels), v.Distribution), "use categorical, or bernoulli for two")
		default:
			b.names[v] = append(b.names[v], c.Name)
		}
	}
	if len(b.names[v]) > maxDimensions {
		return b.refuse(v.Name, fmt.Sprintf("it holds over %d numbers", maxDimensions), "use a smaller size, or the plate of a column")
	}
	return nil
}

const maxDimensions = 4096

// places returns the place of each row's value among some ids.
func places(c *data.Column, ids []string) []int32 {
	known := make(map[string]int32, len(ids))
	for i, id := range ids {
		known[id] = int32(i) + 1
	}
	found := make([]int32, len(c.Values))
	for row := range found {
		found[row] = known[cell(c, row)] - 1
	}
	return found
}

// read takes rows that have the columns and levels of the training table.
func (b *binding) read(rows *data.Examples) *table {
	t := newTable(rows.Inputs.Rows)
	for plate, members := range b.plates {
		t.members[plate] = places(column(rows, plate.Column), members.IDs)
	}
	for v, names := range b.names {
		if v.Columns[0] == drawing.OtherInputs {
			others := rows.Inputs.Without(b.named)
			t.values[v] = b.others.Encode(&others)
			continue
		}
		values, first := tensor.New(t.rows, len(names)), 0
		for _, name := range v.Columns {
			c := column(rows, name)
			if !spreads(v, c) {
				for row, value := range c.Values {
					values.Row(row)[first] = float32(value)
				}
				first++
				continue
			}
			levels := levelsOf(column(&b.set.Table, name))
			for row, level := range places(c, levels) {
				if level != unknown {
					values.Row(row)[first+int(level)] = 1
				} else if v.Kind == drawing.Observed {
					tensor.Fill(values.Row(row), missing)
				}
			}
			first += len(levels)
		}
		t.values[v] = values
	}
	return t
}
