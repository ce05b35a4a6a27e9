package notebook

import (
	"cmp"
	"fmt"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"go.starlark.net/starlark"

	"github.com/bdl-studio/studio/internal/notebook/script"
	"github.com/bdl-studio/studio/models"
	"github.com/bdl-studio/studio/models/engine"
)

// program is a cell as code. Every kind of cell becomes Starlark, so that all
// are ordered, cached and run in one way.
type program struct {
	source string
	script.Names
	fault *script.Error
	// hint says what a cell that is not filled in yet needs.
	hint string
	// outputs are those of a cell that needs no code.
	outputs []script.Output
}

// translate returns the program of a cell that is not code. It looks up which
// names other cells define, and the controls that are bound to a model.
func translate(cell Cell, defined func(name string) bool, bound []Cell) (p program) {
	expression, err := "", error(nil)
	// A name that no cell defines is that of a preset or a data set.
	refer := func(name string) string {
		switch {
		case name == "":
			return "None"
		case name != cell.Name && defined(name):
			return name
		}
		return literal(name)
	}
	switch cell.Kind {
	case Control:
		var value starlark.Value
		if value, err = cell.controlValue(); err == nil {
			expression = value.String()
		}
	case Question:
		expression = literal(cell.Answer)
	case Model:
		if strings.TrimSpace(cell.Source) == "" {
			return program{hint: "Choose a model."}
		}
		expression, err = modelExpression(cell, bound)
	case Train, Compare:
		if cell.Model == "" {
			p.hint = "Choose a model."
		}
		expression = fmt.Sprintf("%s(%s, data=%s, seed=%d", script.Builtin(string(cell.Kind)), refer(cell.Model), refer(cell.Data), cmp.Or(cell.Seed, 1))
		if cell.Kind == Compare {
			expression += fmt.Sprintf(", against=%s, seeds=%d, budget=%d", refer(cell.Against), cmp.Or(cell.Seeds, 1), cell.Budget)
		}
		expression += ")"
	case View:
		return viewProgram(cell, defined)
	}
	if cell.Name != "" && !script.IsName(cell.Name) {
		err = faultf("%.60q cannot be a name. Start with a letter, and use only letters, digits and underscores.", cell.Name)
	}
	switch {
	case cell.Kind == Train || cell.Kind == Compare:
		p.source = fmt.Sprintf("%s = %s\n%[1]s", cmp.Or(cell.Name, "_result"), expression)
	case cell.Name != "" && expression != "":
		p.source = cell.Name + " = " + expression
	}
	if err != nil {
		p.source, p.fault = "", &script.Error{Message: err.Error(), Line: lineOf(cell, err)}
	}
	return p
}

// faultf returns sentences for a cell to show.
func faultf(format string, args ...any) *script.Error {
	return &script.Error{Message: fmt.Sprintf(format, args...)}
}

func literal(text string) string { return starlark.String(text).String() }

func viewProgram(cell Cell, defined func(string) bool) program {
	switch {
	case cell.Of != "" && !defined(cell.Of):
		return program{fault: faultf("No cell defines %s.", cell.Of)}
	case cell.Of != "":
		return program{source: fmt.Sprintf("%s.view(%s, user=%s)", cell.Of, literal(cell.View), literal(cell.User))}
	case cell.Run+cell.Study == "" || cell.View == "":
		return program{hint: "Choose what to view."}
	}
	live := &script.Live{Subject: script.Subject{Run: cell.Run, Study: cell.Study}, View: cell.View}
	live.Query.User = cell.User
	return program{outputs: []script.Output{{Kind: script.LiveOutput, Live: live}}}
}

var hingeKinds = []string{"hv", "zv", "lv"}

// controlValue gives a control that has no value its lowest, or its first choice.
func (c Cell) controlValue() (starlark.Value, error) {
	switch c.Widget {
	case Toggle:
		if c.Value != "" && c.Value != "true" && c.Value != "false" {
			return nil, faultf("%.60q is not one of the choices.", c.Value)
		}
		return starlark.Bool(c.Value == "true"), nil
	case Choice, HingePicker:
		choices := c.Choices
		if c.Widget == HingePicker {
			choices = hingeKinds
		}
		if c.Value == "" && len(choices) > 0 {
			return starlark.String(choices[0]), nil
		}
		if !slices.Contains(choices, c.Value) {
			return nil, faultf("%.60q is not one of the choices.", c.Value)
		}
		return starlark.String(c.Value), nil
	case Slider, Number, "":
		value, err := c.Min, error(nil)
		if c.Value != "" {
			value, err = strconv.ParseFloat(strings.TrimSpace(c.Value), 64)
		}
		whole := func(x float64) bool { return x == math.Trunc(x) && math.Abs(x) < 1<<53 }
		switch {
		case err != nil || math.IsNaN(0*value):
			return nil, faultf("%.60q is not a number.", c.Value)
		case c.Step > 0 && whole(c.Step) && whole(c.Min) && whole(value):
			return starlark.MakeInt64(int64(value)), nil
		}
		return starlark.Float(value), nil
	}
	return nil, faultf("There is no control %.60q. Use slider, number, choice, hinge or toggle.", c.Widget)
}

// Graph returns a model cell's graph, with the values of the controls that are bound to it.
func (d Document) Graph(model Cell) (engine.Graph, error) {
	return boundGraph(model, slices.DeleteFunc(slices.Clone(d.Cells), func(c Cell) bool {
		name, _, _ := strings.Cut(c.Bind, ".")
		return name == "" || name != model.Name
	}))
}

func boundGraph(cell Cell, bound []Cell) (engine.Graph, error) {
	graph, err := engine.Parse("model", []byte(cell.Source))
	if err != nil {
		return graph, err
	}
	graph.Name = cmp.Or(graph.Name, cell.Name)
	for _, control := range bound {
		value, err := control.controlValue()
		if err != nil {
			return graph, faultf("A control that is bound to this model has an error.")
		}
		text, isText := starlark.AsString(value)
		if !isText {
			text = strings.TrimSuffix(value.String(), ".0")
		}
		if control.Widget == Toggle {
			text = map[starlark.Bool]string{true: "on", false: "off"}[value.Truth()]
		}
		if _, setting, given := strings.Cut(control.Bind, "."); given {
			err = graph.Set(setting, text)
		} else {
			err = graph.SetHinges(models.Blocks(), text)
		}
		if err != nil {
			return graph, err
		}
	}
	return graph, nil
}

func modelExpression(cell Cell, bound []Cell) (string, error) {
	graph, err := boundGraph(cell, bound)
	if err != nil {
		return "", err
	}
	if _, problems := engine.Check(graph, models.Blocks()); problems != nil {
		return "", problems.Err()
	}
	text, err := graph.YAML()
	return fmt.Sprintf("%s(%s)", script.Builtin("parse_model"), literal(string(text))), err
}

var modelLine = regexp.MustCompile(`^model, line (\d+)`)

// lineOf finds the line of a model file that a refusal names.
func lineOf(cell Cell, err error) (line int) {
	if found := modelLine.FindStringSubmatch(err.Error()); found != nil && cell.Kind == Model {
		line, _ = strconv.Atoi(found[1])
	}
	return line
}
