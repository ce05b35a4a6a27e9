package bin

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/bdl-studio/studio/models/block"
	"github.com/bdl-studio/studio/models/refusal"
	"github.com/bdl-studio/studio/models/tensor"
	"github.com/bdl-studio/studio/models/view"
)

const (
	// searchedCases are looked through for the default one.
	searchedCases = 64
	shownInputs   = 12
)

func joined(names []string) string { return strings.Join(names, ", ") }

// text writes a column's value, or nothing if it is missing.
func (v *variable) text(x float64) string {
	if math.IsNaN(x) {
		return ""
	} else if v.levels != nil {
		return v.levels[int(x)]
	}
	return strconv.FormatFloat(x, 'g', -1, 64)
}

// parseGiven reads "name=value" texts. It returns each variable's value in its column's units, or NaN.
func (m *model) parseGiven(texts []string) ([]float64, error) {
	fixed := slices.Repeat([]float64{math.NaN()}, len(m.variables))
	for _, text := range texts {
		var names []string
		found, value := -1, ""
		for k, v := range m.variables { // a name may hold "=" too, so the longest wins
			names = append(names, v.name)
			if n := len(v.name) + 1; len(text) >= n && strings.EqualFold(text[:n], v.name+"=") && (found < 0 || len(text[n:]) < len(value)) {
				found, value = k, text[n:]
			}
		}
		if found < 0 {
			return nil, refusal.New("given", fmt.Sprintf("%q fixes no variable", text), "write NAME=VALUE, with one of "+joined(names))
		}
		v := m.variables[found]
		x, err := strconv.ParseFloat(strings.TrimSpace(value), 64)
		if v.levels != nil {
			x, err = float64(slices.Index(v.levels, value)), nil
		}
		if err != nil || !v.admits(x) {
			return nil, v.refuse("given", value)
		}
		fixed[found] = x
	}
	return fixed, nil
}

// chooseCase returns the training row that was asked for. The default is the one whose
// target perception is least sure of, if that is a category, and otherwise the first.
func (m *model) chooseCase(asked int, nothing []float32) (row int, err error) {
	if asked < 0 || asked > m.values.Rows {
		return 0, refusal.New("case", fmt.Sprintf("there is no case %d", asked), fmt.Sprintf("use one from 1 to %d", m.values.Rows))
	} else if asked > 0 || m.variables[m.target].levels == nil || m.joint == nil {
		return max(asked-1, 0), nil
	}
	first := m.table.Inputs.Select(tensor.Range(min(m.values.Rows, searchedCases)))
	h, err := m.perceive(first, block.FewDraws)
	infer, least := m.inferWith(drawsPerNet), math.Inf(1)
	for i := 0; err == nil && i < first.Rows; i++ {
		if sure := slices.Max(infer(h, i, nothing).beliefs[m.target].Chances); sure < least {
			row, least = i, sure
		}
	}
	return row, err
}

// View implements block.Viewer.
func (m *model) View(name string, query view.Query) (view.View, error) {
	if name == predictionsView {
		return m.sheet()
	}
	fixed, err := m.parseGiven(query.Given)
	if err != nil {
		return nil, err
	}
	nothing, given := m.nothing(), make([]float32, len(fixed))
	for k, v := range m.variables {
		given[k] = v.encode(fixed[k])
	}
	row, err := m.chooseCase(query.Case, nothing)
	if err != nil {
		return nil, err
	}
	one := m.table.Select([]int32{int32(row)})
	h, err := m.perceive(one.Inputs, answerDraws)
	if err != nil {
		return nil, err
	}
	infer, columns := m.inferCarefully(), one.Columns()
	before, after := infer(h, 0, nothing), infer(h, 0, given)

	shown := &view.Beliefs{Heading: view.Heading{Title: "Fix some variables, infer the rest",
		Note: "Thin grey marks are the beliefs before anything was fixed. A number shows as its mean ± 2 standard deviations."}}
	if after.effective < scarceDraws {
		shown.Warning = "The model finds these values so unlikely that its answers are rough."
	}
	for k, v := range m.variables {
		b := view.Belief{Name: v.name, Levels: v.levels, Low: v.low, High: v.high, Fixed: v.text(fixed[k]),
			Before: asNumbers(v.numbers(before.beliefs[k])), After: asNumbers(v.report(after.beliefs[k], fixed[k]))}
		for _, parent := range v.parents {
			b.Parents = append(b.Parents, m.variables[parent].name)
		}
		if m.joint != nil {
			b.Recorded = v.text(columns[v.column].Values[0])
		}
		shown.Variables = append(shown.Variables, b)
	}
	if m.joint != nil {
		m.showCase(shown, row)
	}
	return shown, nil
}

func asNumbers(values []float64) (numbers []view.Number) {
	for _, x := range values {
		numbers = append(numbers, view.Number(x))
	}
	return numbers
}

// showCase adds what perception reads of a training row: its picture, or its first columns.
func (m *model) showCase(shown *view.Beliefs, row int) {
	shown.Case, shown.Cases = row+1, m.values.Rows
	seen := m.table.Inputs.Without(m.table.Apart)
	if shape, white := seen.Picture(); white > 0 {
		var pixels []float32
		for _, c := range seen.Columns {
			pixels = append(pixels, float32(c.Values[row]/white))
		}
		shown.Image = view.Images{Height: shape.Height, Width: shape.Width, Channels: shape.Channels, Groups: []view.ImageGroup{{Values: pixels}}}
		return
	}
	for _, c := range seen.Columns[:min(len(seen.Columns), shownInputs)] {
		shown.Inputs = append(shown.Inputs, view.CaseInput{Name: c.Name, Value: (&variable{levels: c.Levels}).text(c.Values[row])})
	}
}
