package engine

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/bdl-studio/studio/models/block"
	"github.com/bdl-studio/studio/models/data"
	"github.com/bdl-studio/studio/models/eval"
	"github.com/bdl-studio/studio/models/tensor"
	"github.com/bdl-studio/studio/models/view"
)

// The views of predictions for examples, and of nets with uncertain weights.
const (
	fitView             = "fit"
	surfaceView         = "surface"
	calibrationView     = "calibration"
	layersView          = "layers"
	weightMeansView     = "weight-means"
	weightVariancesView = "weight-variances"
)

// uncertain returns the first block with uncertain weights, or nil.
func (plan *Plan) uncertain() *part {
	if at := slices.IndexFunc(plan.order, func(p *part) bool { return p.spec.Uncertain }); at >= 0 {
		return plan.order[at]
	}
	return nil
}

func (plan *Plan) netViews() (views []view.Spec) {
	offer := func(when bool, name string, kind view.Kind, title string, main bool) {
		if when {
			views = append(views, view.Spec{Name: name, Kind: kind, Title: title, Main: main})
		}
	}
	net, values, classes := plan.uncertain(), plan.Judged == block.ByValue, plan.Judged == block.ByClass
	table, hinged := plan.task.plate == block.Examples, plan.hinges != nil
	leads := !slices.ContainsFunc(plan.task.spec.Views, func(s view.Spec) bool { return s.Kind == view.KindBeliefs })
	offer(table && hinged && values, fitView, view.KindFit, "The prediction and its doubt", leads)
	offer(table && hinged && classes, surfaceView, view.KindSurface, "Decision surface", leads)
	offer(values || classes, calibrationView, view.KindChart, "Calibration on validation data", false)
	offer(table && net != nil && net.plate == block.Examples, layersView, view.KindChart, "Distributions, layer by layer", false)
	offer(net != nil, weightMeansView, view.KindMatrix, "Means of the weights", false)
	offer(net != nil, weightVariancesView, view.KindMatrix, "Variances of the weights", false)
	return views
}

func (t *Trainer) calibration(heading view.Heading) *view.Chart {
	heading.Note = "A calibrated model follows the diagonal. The range is 90% of what chance allows."
	c := &view.Chart{Heading: heading, X: view.Axis{Label: "stated probability"}, Y: view.Axis{Label: "share that came true"}}
	bins := t.judge.(eval.Calibrator).Calibration()
	if bins == nil {
		c.Note = "This run holds out no validation data, so there is nothing to draw."
		return c
	}
	none := view.Number(math.NaN())
	model := view.Trace{Label: "this model", Style: t.leadStyle(), Shape: view.MarkedLine}
	for _, bin := range bins { // Wilson's interval
		share, n, z := float64(bin.Observed), float64(bin.Cases), view.FitReach
		centre, reach := (share+z*z/(2*n))/(1+z*z/n), z*math.Sqrt(share*(1-share)/n+z*z/(4*n*n))/(1+z*z/n)
		model.Marks = append(model.Marks, view.Mark{X: float64(bin.Stated), Y: share, Low: view.Number(centre - reach), High: view.Number(centre + reach)})
	}
	c.Traces = []view.Trace{model, {Label: "calibrated", Style: view.Guide, Shape: view.Line,
		Marks: []view.Mark{{Low: none, High: none}, {X: 1, Y: 1, Low: none, High: none}}}}
	return c
}

// shownUnits is the most units of one layer that the layers view draws.
const shownUnits = 20

// layers passes two rows through the net: a typical one, and one far outside the data.
func (t *Trainer) layers(heading view.Heading) (view.View, error) {
	heading.Note = "Each unit's mean and one standard deviation, for up to 20 units of a layer."
	inputs := &t.Split.Train.Table.Inputs
	rows := typicalRows(inputs, 2)
	for _, k := range varying(inputs) {
		_, rows.Columns[k].Values[1] = edges(inputs.Columns[k].Values, inputs.Rows)
	}
	layers, err := t.blocks[t.Plan.uncertain()].(block.Uncertain).Layers(data.NewFrameRows(rows))
	c := &view.Chart{Heading: heading, X: view.Axis{Label: "units, by layer"}, Y: view.Axis{Label: "output"}, Traces: []view.Trace{
		{Label: "a typical row", Style: view.First, Shape: view.Points, Hollow: true},
		{Label: "a row beyond the data", Style: view.Second, Shape: view.Points, Hollow: true}}}
	for l, layer := range layers {
		c.X.Ticks = append(c.X.Ticks, view.Tick{At: float64(l), Label: fmt.Sprintf("layer %d", l+1)})
		units := tensor.Range(layer.Mean.Cols)
		size := func(unit int32) float32 { return layer.Mean.Row(0)[unit] + layer.Mean.Row(1)[unit] }
		slices.SortStableFunc(units, func(a, b int32) int { return cmp.Compare(size(a), size(b)) })
		count := min(len(units), shownUnits)
		for i := range count {
			unit := units[(i+1)*len(units)/count-1]
			for row := range c.Traces {
				mean, sd := float64(layer.Mean.Row(row)[unit]), math.Sqrt(float64(max(layer.Variance.Row(row)[unit], 0)))
				x := float64(l) + 0.8*((float64(i)+0.3+0.4*float64(row))/float64(count)-0.5)
				c.Traces[row].Marks = append(c.Traces[row].Marks, view.Mark{X: x, Y: mean, Low: view.Number(mean - sd), High: view.Number(mean + sd)})
			}
		}
	}
	return c, err
}

func (t *Trainer) weights(heading view.Heading, query view.Query, variances bool) (view.View, error) {
	net := t.Plan.uncertain()
	layers, at := t.blocks[net].(block.Uncertain).Weights(), max(query.Layer, 1)
	at = min(at, len(layers))
	heading.Note = fmt.Sprintf("Layer %d of %d. The last row holds the biases.", at, len(layers))
	w := layers[at-1]
	m := &view.Matrix{Heading: heading, RowLabel: "inputs", ColumnLabel: "unit", ValueLabel: "mean", Signed: true, Ordered: true, Layers: len(layers), Values: w.Mean.Data}
	if variances {
		m.ValueLabel, m.Signed, m.Values = "variance", false, w.Variance.Data
	}
	m.Columns, m.IDs = view.Numbered(w.Mean.Cols), view.Numbered(w.Mean.Rows-1)
	if content, ok := t.outputs[net.in[0].from][net.in[0].fromPort.Name].(*data.Features); ok && at == 1 && len(content.Columns) == len(m.IDs) {
		copy(m.IDs, content.Columns)
	}
	m.IDs = append(m.IDs, "(bias)")
	return m, nil
}
