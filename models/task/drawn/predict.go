package drawn

import (
	"fmt"
	"math"
	"slices"

	"github.com/bdl-studio/studio/models/block"
	"github.com/bdl-studio/studio/models/data"
	"github.com/bdl-studio/studio/models/drawing"
	"github.com/bdl-studio/studio/models/learn"
	"github.com/bdl-studio/studio/models/nn"
	"github.com/bdl-studio/studio/models/refusal"
	"github.com/bdl-studio/studio/models/tensor"
	"github.com/bdl-studio/studio/models/view"
)

// leastDraws is the fewest behind a prediction, since weighing a handful says little.
const leastDraws = 32

func prediction(b learn.Belief) block.Prediction {
	return block.Prediction{Mean: b.Mean, Weights: b.Spread, Noise: b.Noise}
}

// foresee predicts the target in each row of the machine's data, where it is missing, by likelihood
// weighting: what the row lacks is drawn, and each draw counts by the density of what it has.
// A target with no children is not drawn, and then truths, if given, get their densities.
func (m *machine) foresee(draws int, truths []float64) []learn.Belief {
	g, target, size := m.predicting, m.Target, m.sizes.Of[m.Target]
	f, leaf, nodes := families[target.Distribution], !m.HasChildren(target), slices.Clone(g.weights)
	parameters, values := make([][]value, len(g.weights)), make([]value, len(g.weights))
	for world := range g.weights {
		if parameters[world], values[world] = g.parametersOf(target, world), g.value(target, world); !leaf {
			nodes = append(nodes, values[world].Node)
		}
	}
	forecasts, rows := make([]learn.Belief, m.data.rows), make([]int32, 0, m.batch)
	tallies := make([]learn.Tally, len(forecasts))
	for row := range tallies {
		tallies[row].Beliefs = forecasts[row : row+1]
	}
	for first := 0; first < len(forecasts)*draws; first += m.batch {
		rows = rows[:0]
		for at := first; at < min(first+m.batch, len(forecasts)*draws); at++ {
			rows = append(rows, int32(at/draws))
		}
		m.tape.Evaluate(nn.Batch{Rows: rows, Key: m.key.For("predict").At(first)}, nodes...)
		for world, weights := range g.weights {
			source := values[world]
			if leaf {
				source = parameters[world][0]
			}
			for i, row := range rows {
				out, last := &forecasts[row], (i+1)*size-1
				weight, mean, variance := tallies[row].Admit(float64(weights.Value.Data[i])), float64(source.Value.Data[last]), 0.0
				if p := pointAt(parameters[world], last); leaf {
					if mean, variance = f.moments(p); truths != nil {
						score, _, _ := f.score(truths[row], p)
						out.Density += weight * math.Exp(score)
					}
				}
				if out.Add(weight, mean, variance); target.Range == drawing.Class {
					out.AddChances(weight, source.Value.Row(i))
				}
			}
		}
	}
	for row := range tallies {
		tallies[row].Finish()
	}
	return forecasts
}

// ask reads rows with the target hidden. With nil, they are the training rows.
func (t *task) ask(rows *data.NewRows) *table {
	examples := data.Examples{Inputs: t.set.Table.Inputs, Target: t.set.Table.Target}
	if rows != nil {
		examples.Inputs = rows.Frame()
	}
	examples.Target.Values = slices.Repeat([]float64{math.NaN()}, examples.Inputs.Rows)
	asked := t.read(&examples)
	for v, values := range asked.values {
		for k := 0; v.Kind == drawing.Given && k < values.Cols; k++ {
			mean := missing
			for row := range values.Rows {
				if x := &values.Row(row)[k]; isMissing(*x) {
					if isMissing(mean) {
						mean, _ = t.describe(v, k)
					}
					*x = mean
				}
			}
		}
	}
	return asked
}

func (t *task) forecasts(rows *data.NewRows, draws int, truths []float64) (forecasts []learn.Belief, err error) {
	known := t.settled
	if rows != nil && t.Hinge != nil && t.Hinge.InRows() {
		belief, err := t.bridge.joint.Infer(rows, draws)
		if err != nil {
			return nil, err
		}
		known = t.believe(belief)
	}
	t.with(t.ask(rows), known, way{}, func() { forecasts = t.foresee(max(draws, leastDraws), truths) })
	return forecasts, nil
}

// PredictValues implements block.Regressor.
func (t *task) PredictValues(rows *data.NewRows, draws int) ([]block.Prediction, error) {
	return t.ScoreValues(rows, draws, nil)
}

// ScoreValues implements block.DensityScorer.
func (t *task) ScoreValues(rows *data.NewRows, draws int, truths []float64) ([]block.Prediction, error) {
	forecasts, err := t.forecasts(rows, draws, truths)
	predictions := make([]block.Prediction, len(forecasts))
	for i, f := range forecasts {
		if predictions[i] = prediction(f); truths != nil && !t.HasChildren(t.Target) {
			if predictions[i].Density = f.Density; !(predictions[i].Density > 0 && holds(t.Target.Range, float32(truths[i]))) {
				predictions[i].Density = math.SmallestNonzeroFloat64
			}
		}
	}
	return predictions, err
}

// PredictClasses implements block.Classifier.
func (t *task) PredictClasses(rows *data.NewRows, draws int) (tensor.Matrix, error) {
	forecasts, err := t.forecasts(rows, draws, nil)
	chances := tensor.New(len(forecasts), max(t.sizes.Of[t.Target], 2))
	for i, f := range forecasts {
		if f.Chances == nil {
			f.Chances = []float64{1 - f.Mean, f.Mean}
		}
		for k, chance := range f.Chances {
			chances.Row(i)[k] = float32(max(chance, tiny))
		}
	}
	return chances, err
}

// answer gives a mean and an sd for each row, or the probability of each class.
func (t *task) answer(rows *data.NewRows, draws int) (names []string, answers [][]float64, err error) {
	if !classifies(t.Target) {
		predictions, err := t.PredictValues(rows, draws)
		for _, p := range predictions {
			answers = append(answers, []float64{p.Mean, math.Sqrt(p.Weights + p.Noise)})
		}
		return []string{"mean", "sd"}, answers, err
	}
	chances, err := t.PredictClasses(rows, draws)
	answers = make([][]float64, chances.Rows)
	for i, chance := range chances.Data {
		answers[i/chances.Cols] = append(answers[i/chances.Cols], float64(chance))
	}
	return t.set.Table.Target.Levels, answers, err
}

// PredictNew implements block.Predictor.
func (t *task) PredictNew(in block.NewInput, _ view.Query) (view.Table, []string, error) {
	if in.File.Open == nil {
		return view.Table{}, nil, refusal.New(t.id, "a drawn block predicts only for new rows of its table", "give a file with the columns that it was trained on")
	}
	examples, notes, err := data.ReadNewExamples(in.File, &t.set.Table)
	if err != nil {
		return view.Table{}, nil, err
	}
	examples.Target = t.set.Table.Target
	examples.Target.Values = slices.Repeat([]float64{math.NaN()}, examples.Inputs.Rows)
	given := t.read(&examples)
	for _, v := range t.Variables {
		if err := t.auditValues(v, given); err != nil {
			return view.Table{}, nil, err
		} else if v.Kind == drawing.Given && slices.ContainsFunc(given.values[v].Data, isMissing) {
			notes = append(notes, fmt.Sprintf("Where %s is missing, its training mean stands in.", v.Name))
		}
	}
	names, answers, err := t.answer(data.NewFrameRows(examples.Inputs), 4*block.ManyDraws)
	return view.Table{Header: names, Rows: func(yield func([]any) bool) {
		cells := make([]any, len(names))
		for _, answer := range answers {
			for k := range cells {
				cells[k] = answer[k]
			}
			if !yield(cells) {
				return
			}
		}
	}}, notes, err
}
