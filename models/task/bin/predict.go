package bin

import (
	"fmt"
	"math"
	"slices"
	"sync/atomic"

	"github.com/bdl-studio/studio/models/block"
	"github.com/bdl-studio/studio/models/data"
	"github.com/bdl-studio/studio/models/learn"
	"github.com/bdl-studio/studio/models/refusal"
	"github.com/bdl-studio/studio/models/tensor"
	"github.com/bdl-studio/studio/models/view"
)

const (
	// leastNets keeps the held-out curve of Bayesian nets near their final score.
	leastNets = 8
	// farthest is the most standard deviations from its mean at which a number may be fixed.
	farthest  = 1e4
	leastOdds = 1e-12
)

// targets infers the target of each row from its other variables, but for those that are to be unknown.
func (m *model) targets(rows *data.NewRows, draws int) ([]learn.Belief, error) {
	inputs := m.table.Inputs
	if rows != nil {
		inputs = rows.Frame()
	}
	h, err := m.perceive(inputs, draws)
	if err != nil {
		return nil, err
	}
	if m.variables[m.target].first != nil { // the weights are drawn too
		draws = max(2*draws, leastNets*drawsPerNet)
	}
	values, beliefs := m.read(inputs, nil), make([]learn.Belief, inputs.Rows)
	m.eachRow(inputs.Rows, func(own *model) inference { return own.inferWith(draws) }, func(infer inference, row int) {
		for k, v := range m.variables {
			if v.unknown {
				values.Row(row)[k] = missing
			}
		}
		beliefs[row] = infer(h, row, values.Row(row)).beliefs[m.target]
	})
	return beliefs, nil
}

// PredictValues implements block.Regressor.
func (m *model) PredictValues(rows *data.NewRows, draws int) ([]block.Prediction, error) {
	beliefs, err := m.targets(rows, draws)
	v, predictions := m.variables[m.target], make([]block.Prediction, len(beliefs))
	for i, b := range beliefs {
		square := v.scale * v.scale
		predictions[i] = block.Prediction{Mean: v.centre + v.scale*b.Mean, Weights: square * b.Spread, Noise: square * max(b.Noise, v.floor)}
	}
	return predictions, err
}

// Values implements block.CodeReader, with no variable known.
func (m *model) Values(code tensor.Matrix) []float64 {
	h, infer, values := hinges{mean: code, sd: tensor.New(code.Rows, code.Cols)}, m.inferWith(2*drawsPerNet), make([]float64, code.Rows)
	nothing := m.nothing()
	for row := range values {
		values[row] = m.variables[m.target].numbers(infer(h, row, nothing).beliefs[m.target])[0]
	}
	return values
}

// nothing returns a row in which every variable is missing.
func (m *model) nothing() []float32 { return slices.Repeat([]float32{missing}, len(m.variables)) }

// PredictClasses implements block.Classifier.
func (m *model) PredictClasses(rows *data.NewRows, draws int) (tensor.Matrix, error) {
	beliefs, err := m.targets(rows, draws)
	chances := tensor.New(len(beliefs), len(m.variables[m.target].levels))
	for i, b := range beliefs {
		for k, chance := range b.Chances {
			chances.Row(i)[k] = float32(max(chance, leastOdds))
		}
	}
	return chances, err
}

// header names the numbers that describe a belief about the variable.
func (v *variable) header() (names []string) {
	if v.levels == nil {
		return []string{v.name + "-mean", v.name + "-sd"}
	}
	for _, level := range v.levels {
		names = append(names, v.name+"="+level)
	}
	return names
}

// numbers gives a belief in the column's units.
func (v *variable) numbers(b learn.Belief) []float64 {
	if v.levels == nil {
		return []float64{v.centre + v.scale*b.Mean, v.scale * math.Sqrt(b.Variance())}
	}
	return b.Chances
}

// report is numbers, but gives a fixed number back exactly as it came.
func (v *variable) report(b learn.Belief, fixed float64) []float64 {
	if v.levels == nil && !math.IsNaN(fixed) {
		return []float64{fixed, 0}
	}
	return v.numbers(b)
}

// admits reports whether the variable can be fixed at a column's value.
func (v *variable) admits(x float64) bool { return math.Abs(float64(v.encode(x))) <= farthest }

func (v *variable) refuse(where, value string) error {
	what := fmt.Sprintf("%s cannot be %q", v.name, value)
	if v.levels != nil {
		return refusal.New(where, what, "use one of "+joined(v.levels))
	}
	return refusal.New(where, what, fmt.Sprintf("use a number near those of the training rows, which run from %.4g to %.4g", v.low, v.high))
}

// PredictNew implements block.Predictor. A row's filled cells are fixed, and its empty ones inferred.
func (m *model) PredictNew(in block.NewInput, _ view.Query) (table view.Table, notes []string, err error) {
	if in.File.Open == nil {
		return table, nil, refusal.New(m.id, "this block reads a table's columns", "give a file with the columns that it was trained on")
	}
	rows, notes, err := data.ReadNewExamples(in.File, m.table)
	if err != nil {
		return table, nil, err
	}
	columns := rows.Columns()
	for _, v := range m.variables {
		table.Header = append(table.Header, v.header()...)
		for _, x := range columns[v.column].Values {
			if !math.IsNaN(x) && !v.admits(x) {
				return table, nil, v.refuse(in.File.Name, fmt.Sprint(x))
			}
		}
	}
	h, err := m.perceive(rows.Inputs, answerDraws)
	if err != nil {
		return table, nil, err
	}
	values, answers := m.read(rows.Inputs, rows.Target.Values), make([][]any, rows.Inputs.Rows)
	var scarce atomic.Int32
	m.eachRow(len(answers), (*model).inferCarefully, func(infer inference, row int) {
		a := infer(h, row, values.Row(row))
		if a.effective < scarceDraws {
			scarce.Add(1)
		}
		for k, v := range m.variables {
			for _, number := range v.report(a.beliefs[k], columns[v.column].Values[row]) {
				answers[row] = append(answers[row], number)
			}
		}
	})
	if table.Rows = slices.Values(answers); scarce.Load() > 0 {
		notes = append(notes, fmt.Sprintf("In %d of the rows, the model finds the given values so unlikely that its answers are rough.", scarce.Load()))
	}
	return table, notes, nil
}

// sheet sets the belief about each training row's target beside its value.
func (m *model) sheet() (view.View, error) {
	beliefs, err := m.targets(nil, block.FewDraws)
	v, ids := m.variables[m.target], m.table.Plate().IDs
	sheet := &view.Sheet{Heading: view.Heading{Title: "Predictions for the training rows", Note: "From each row's other columns. The model has seen these targets, so new rows will fare worse."},
		Columns: []view.Column{{Name: "id"}, {Name: "target", Numeric: v.levels == nil}}}
	for _, name := range v.header() {
		sheet.Columns = append(sheet.Columns, view.Column{Name: name, Numeric: true})
	}
	for row, b := range beliefs {
		target := m.table.Target.Values[row]
		cells := []view.Cell{view.TextCell(ids[row]), {Text: v.text(target), Value: view.Number(target)}}
		for _, number := range v.numbers(b) {
			cells = append(cells, view.NumberCell("%.4g", view.Number(number)))
		}
		sheet.Rows = append(sheet.Rows, view.Row{Cells: cells})
	}
	return sheet, err
}
