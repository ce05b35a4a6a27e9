// Package drawing is the form in which users draw a graphical model: plates, variables
// and formulas. It checks a drawing and resolves it; package drawn trains it.
package drawing

import (
	"maps"
	"slices"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v4"
)

// Drawing is a task block as a user drew it. It may be invalid; Resolve says why.
type Drawing struct {
	Title string `json:"title,omitempty" yaml:"title,omitempty"`
	// Data is what the plate Rows runs over: Table, which is the default, or Ratings.
	Data      string     `json:"data,omitempty" yaml:"data,omitempty"`
	Switches  []Switch   `json:"switches,omitempty" yaml:"switches,omitempty"`
	Plates    []Group    `json:"plates,omitempty" yaml:"plates,omitempty"`
	Variables []Quantity `json:"variables,omitempty" yaml:"variables,omitempty"`
}

// The kinds of data, the plate that every drawing has, and the columns with a meaning of their own.
const (
	Table, Ratings = "table", "ratings"
	Rows           = "rows"
	// OtherInputs is every input that the drawing does not name, scaled as perception gets them.
	OtherInputs = "*"
	// TargetColumn is the table's target, whatever its name.
	TargetColumn = "target"
	// Ratings have these three columns.
	UserColumn, ItemColumn, RatingColumn = "user", "item", "rating"
)

// Switch is a setting of the block that chooses among variables. Its first choice is the default.
type Switch struct {
	Name    string   `json:"name" yaml:"name"`
	Choices []string `json:"choices" yaml:"choices,flow"`
}

// Group is a drawn plate. It has a member for each value of Column, to which that
// column leads each row, or else Size members, among which a categorical variable picks.
type Group struct {
	Name   string `json:"name" yaml:"name"`
	Column string `json:"column,omitempty" yaml:"column,omitempty"`
	Size   int    `json:"size,omitempty" yaml:"size,omitempty"`
}

// Quantity is a drawn variable. Its edges come from the variables that its formulas mention.
type Quantity struct {
	// Name is ASCII letters, digits and _. Its symbol follows from it, as σ_y from sigma_y.
	Name  string `json:"name" yaml:"name"`
	Label string `json:"label,omitempty" yaml:"label,omitempty"` // plain words, in any language
	// When is empty, or "switch=choice". Variables for different choices may share a name.
	When  string `json:"when,omitempty" yaml:"when,omitempty"`
	Plate string `json:"plate,omitempty" yaml:"plate,omitempty"` // empty, Rows or a Group's name
	// Size is the length of a vector, or a categorical's classes. Like takes it from another variable.
	Size int    `json:"size,omitempty" yaml:"size,omitempty"`
	Like string `json:"like,omitempty" yaml:"like,omitempty"`

	// Column, or Columns for a vector, makes it observed. With no Distribution it is then an input.
	Column  string   `json:"column,omitempty" yaml:"column,omitempty"`
	Columns []string `json:"columns,omitempty" yaml:"columns,omitempty,flow"`
	// Target marks the variable that is predicted and judged. The default is the last observed one.
	Target bool `json:"target,omitempty" yaml:"target,omitempty"`
	// Hinge makes it the variable at the block's input "hinge". With a Distribution, the task draws it.
	Hinge bool `json:"hinge,omitempty" yaml:"hinge,omitempty"`

	Distribution string `json:"distribution,omitempty" yaml:"distribution,omitempty"`
	// Parameters that are left out have their Parameter's Default.
	Parameters map[string]Formula `json:"parameters,omitempty" yaml:"parameters,omitempty"`
	// Value makes it a function of its parents.
	Value Formula `json:"value,omitempty" yaml:"value,omitempty"`

	At []float64 `json:"at,omitempty" yaml:"at,omitempty,flow"` // x and y in the editor
}

// Formula is the text of an Expr.
type Formula string

// MarshalYAML writes a number without quotes.
func (f Formula) MarshalYAML() (any, error) {
	if _, err := strconv.ParseFloat(string(f), 64); err == nil {
		return &yaml.Node{Kind: yaml.ScalarNode, Value: string(f)}, nil
	}
	return string(f), nil
}

// Clone returns a copy that shares nothing that an edit changes. It takes nil.
func (d *Drawing) Clone() *Drawing {
	if d == nil {
		return nil
	}
	c := *d
	c.Switches, c.Plates, c.Variables = slices.Clone(d.Switches), slices.Clone(d.Plates), slices.Clone(d.Variables)
	for i := range c.Variables {
		v := &c.Variables[i]
		v.Parameters, v.Columns = maps.Clone(v.Parameters), slices.Clone(v.Columns)
	}
	return &c
}

// Entries writes each plate and variable on a line, by name, without what only the editor shows. It takes nil.
func (d *Drawing) Entries() map[string]string {
	if d == nil {
		return nil
	}
	entries := map[string]string{}
	add := func(name string, entry any) {
		var node yaml.Node
		_ = node.Encode(entry)                                      // strings and numbers cannot fail
		node.Style, node.Content = yaml.FlowStyle, node.Content[2:] // less its name
		text, _ := yaml.Dump(&node, yaml.WithLineWidth(-1))
		entries[name] = strings.TrimSpace(entries[name] + " " + string(text))
	}
	for _, plate := range d.Plates {
		add(plate.Name, plate)
	}
	for _, q := range d.Variables {
		q.At, q.Label = nil, ""
		add(q.Name, q)
	}
	return entries
}

// Fault is a reason to refuse a drawing. It stands on a variable, on a plate, or on neither.
type Fault struct {
	Variable, Plate string
	Field           string // a key of the YAML form, or the name of a parameter
	What, Fix       string
}
