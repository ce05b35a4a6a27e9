// Package supervised holds regression and classification: tasks that predict one
// target for each row from the hinge.
package supervised

import (
	"math"
	"slices"

	"github.com/bdl-studio/studio/models/block"
	"github.com/bdl-studio/studio/models/data"
	"github.com/bdl-studio/studio/models/nn"
	"github.com/bdl-studio/studio/models/rng"
	"github.com/bdl-studio/studio/models/view"
)

const predictionsView = "predictions"

var (
	ports = []block.Port{
		{Name: "rows", Kind: block.LatentPort, Accepts: []block.Message{block.Moments}, Sends: block.Likelihood, Width: "dimensions",
			Help: "The hinge variables of each row."},
		{Name: "target", Kind: block.TargetPort, Help: "What to predict for each row."},
	}
	dimensionsParam = block.Param{Name: "dimensions", Label: "Hinge dimensions", Default: 0, Min: 0, Max: 1024,
		Help: "At 0, the hinge holds the prediction itself. Otherwise it has this width, and the task learns a linear map from it. Unless you set it, it is 16 behind a block that rebuilds its content."}
	readoutVariable = block.Variable{ID: "map", Symbol: "A", Name: "map to the prediction", Kind: block.Fitted, When: "!dimensions=0",
		Story: "Learn a linear map from the hinge"}
	terms = []block.Term{{Name: "targets", Label: "targets", Objective: block.ELBO, Estimated: true, Of: "target",
		TeX: `\sum_{#} \mathbb{E}_q \log \mathbb{E}_{@rows}\, p(@target \mid @rows)`}}
	views = []view.Spec{{Name: predictionsView, Kind: view.KindSheet, Title: "Predictions for the training rows"}}
)

// task is what regression and classification have in common.
type task struct {
	block.Inert
	joint   *block.Joint
	key     rng.Key
	plate   block.Plate
	set     *data.Set
	rows    *data.Plate
	target  *data.Column
	readout *nn.Layer // nil if the hinge is the prediction
	term    *nn.Node
}

func newTask(s *block.Setup, outputs int) task {
	t := task{joint: block.Input[*block.Latent](s, "rows").Joint, key: s.Key, plate: s.Plate, set: s.Data, rows: s.Rows, target: block.Input[*data.Column](s, "target")}
	if width := s.Params.Int(dimensionsParam.Name); width > 0 {
		layer := t.joint.Tape.NewLayer(s.ID+"-map", width, outputs)
		t.readout = &layer
	}
	return t
}

func (t *task) Start() {
	if t.readout != nil {
		t.readout.Randomise(t.key, 1)
	}
}

func (t *task) Terms(exact bool) []float64 { return t.joint.Measure(exact, t.term) }

// read reads new rows of a table, or new content.
func (t *task) read(in block.NewInput) (rows *data.NewRows, notes []string, err error) {
	if t.plate == block.Examples && in.File.Open != nil {
		table, notes, err := data.ReadNewExamples(in.File, &t.set.Table)
		return data.NewFrameRows(table.Inputs), notes, err
	}
	if rows, _, err = in.Rows(&t.set.Content); err != nil {
		return nil, nil, err
	}
	return rows, rows.Notes, nil
}

// answers is a table with named numbers for each row.
type answers struct {
	names []string
	rows  [][]float64
}

// predictNew keeps the input's order. Items get their ids too; a table's rows have none.
func (t *task) predictNew(in block.NewInput, answer func(*data.NewRows) (answers, error)) (table view.Table, notes []string, err error) {
	rows, notes, err := t.read(in)
	if err != nil {
		return table, nil, err
	}
	a, err := answer(rows)
	if table.Header = a.names; t.plate != block.Examples {
		table.Header = slices.Concat([]string{"id"}, a.names)
	}
	table.Rows = func(yield func([]any) bool) {
		for i, values := range a.rows {
			cells := []any{rows.IDs[i]}
			for _, value := range values {
				cells = append(cells, value)
			}
			if !yield(cells[len(cells)-len(table.Header):]) {
				return
			}
		}
	}
	return table, notes, err
}

// sheet sets the answers for the training rows beside their targets.
func (t *task) sheet(answer func(*data.NewRows) (answers, error)) (view.View, error) {
	a, err := answer(nil)
	sheet := &view.Sheet{Heading: view.Heading{Title: views[0].Title, Note: "From the inputs alone. The model has seen these targets, so new rows will fare worse."},
		Columns: []view.Column{{Name: "id"}, {Name: "target", Numeric: t.target.Levels == nil}}}
	for _, name := range a.names {
		sheet.Columns = append(sheet.Columns, view.Column{Name: name, Numeric: true})
	}
	for i, values := range a.rows {
		target := t.target.Values[i]
		cells := []view.Cell{view.TextCell(t.rows.IDs[i]), view.NumberCell("%.5g", view.Number(target))}
		if t.target.Levels != nil && !math.IsNaN(target) {
			cells[1] = view.TextCell(t.target.Levels[int(target)])
		}
		for _, value := range values {
			cells = append(cells, view.NumberCell("%.4g", view.Number(value)))
		}
		sheet.Rows = append(sheet.Rows, view.Row{Cells: cells})
	}
	return sheet, err
}
