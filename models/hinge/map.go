package hinge

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/bdl-studio/studio/models/block"
	"github.com/bdl-studio/studio/models/data"
	"github.com/bdl-studio/studio/models/internal/gauss"
	"github.com/bdl-studio/studio/models/refusal"
	"github.com/bdl-studio/studio/models/tensor"
	"github.com/bdl-studio/studio/models/view"
)

const neighbours = 5

// focus is one row before and after the tasks' evidence.
type focus struct{ content, doubt, mean, variance []float32 }

// drawMap projects the means on their two principal axes. Imagine gives the
// focus for a new text, and is nil if the hinge cannot.
func (h *hinge) drawMap(means tensor.Matrix, query view.Query, focusOn func(row int) focus, imagine func(view.Query) (focus, error)) (view.View, error) {
	m := &view.Map{Hinge: view.Style(h.kind), Heading: view.Heading{Title: "Map of the hinge",
		Note: "Where its content put one row, and where the task moved it. The map shows the two directions in which rows differ most."}}
	var f focus
	row := -1
	switch {
	case query.Text == "":
		if row = h.rows.Find(cmp.Or(query.Item, h.rows.IDs[0])); row < 0 {
			return nil, refusal.New("", fmt.Sprintf("%q is not one of the %s", query.Item, h.plate), fmt.Sprintf("use an id such as %q", h.rows.IDs[0]))
		}
		f, m.Focus = focusOn(row), h.entity(row)
	case imagine == nil:
		return nil, block.ErrNoContent
	default:
		var err error
		if f, err = imagine(query); err != nil {
			return nil, err
		}
		m.Focus.Title = "Your text"
	}

	centre, axes, shares := h.principalAxes(means)
	m.XLabel, m.YLabel = fmt.Sprintf("first axis (%.0f%% of the spread)", 100*shares[0]), fmt.Sprintf("second axis (%.0f%%)", 100*shares[1])
	x, y := axes.Row(0), axes.Row(1)
	originX, originY := tensor.Dot(x, centre), tensor.Dot(y, centre)
	closeness := make([]float32, means.Rows)
	for i := range means.Rows {
		mean := means.Row(i)
		m.Points = append(m.Points, view.Point{Entity: h.entity(i), X: tensor.Dot(x, mean) - originX, Y: tensor.Dot(y, mean) - originY})
		closeness[i] = tensor.Dot(mean, f.mean) / float32(math.Sqrt(float64(tensor.Dot(mean, mean))+1e-30))
	}
	others := slices.DeleteFunc(tensor.Range(means.Rows), func(i int32) bool { return int(i) == row })
	m.Neighbours = []view.Point{}
	for range min(neighbours, len(others)) {
		nearest := slices.MaxFunc(others, func(a, b int32) int { return cmp.Compare(closeness[a], closeness[b]) })
		m.Neighbours, closeness[nearest] = append(m.Neighbours, m.Points[nearest]), float32(math.Inf(-1))
	}
	both := make([]float32, means.Cols)
	tensor.Mul(both, x, y)
	spot := func(mean, variance []float32) view.Spot {
		return view.Spot{X: tensor.Dot(x, mean) - originX, Y: tensor.Dot(y, mean) - originY,
			XX: tensor.WeightedSquares(x, variance), XY: tensor.Dot(both, variance), YY: tensor.WeightedSquares(y, variance),
			Variance: tensor.Sum(variance) / float32(len(variance))}
	}
	m.Content, m.Posterior = spot(f.content, f.doubt), spot(f.mean, f.variance)
	return m, nil
}

func (h *hinge) entity(row int) view.Entity {
	return view.Entity{ID: h.rows.IDs[row], Title: h.rows.Title(row)}
}

// principalAxes returns the mean row, two unit axes and their shares of the
// variance. A hinge of width 1 has zeros for its second axis.
func (h *hinge) principalAxes(means tensor.Matrix) (centre []float32, axes tensor.Matrix, shares [2]float64) {
	width := means.Cols
	centre, axes = make([]float32, width), tensor.New(2, width)
	tensor.AddColumnSums(centre, means)
	tensor.Scale(centre, 1/float32(means.Rows))
	scatter := tensor.New(width, width)
	h.pool.Mul(scatter, means, means, tensor.TransposeA)
	for k, mean := range centre {
		tensor.Add(scatter.Row(k), -float32(means.Rows)*mean, centre)
	}
	var eigen mat.EigenSym
	if !eigen.Factorize(scatter.Symmetric(), true) {
		return centre, axes, shares
	}
	var vectors mat.Dense
	eigen.VectorsTo(&vectors)
	for i := range min(2, width) {
		axes.Slice(i, i+1).Set(vectors.ColView(width - 1 - i).T())
		if axis := axes.Row(i); -slices.Min(axis) > slices.Max(axis) { // a fixed sign keeps the map from flipping
			tensor.Scale(axis, -1)
		}
		shares[i] = max(eigen.RawValues()[width-1-i], 0) / max(floats.Sum(eigen.RawValues()), 1e-30)
	}
	return centre, axes, shares
}

func (v *variational) focusOn(row int) focus {
	f := focus{make([]float32, len(v.shape)), make([]float32, len(v.shape)), v.latent.Mean.Row(row), v.latent.Variance.Row(row)}
	v.priorVariance(row, f.doubt)
	v.sumCodes(f.content, f.doubt, int32(row), nil)
	return f
}

// imagine infers a new row from its text and the users who like it, with
// everything else held fixed.
func (v *variational) imagine(query view.Query) (focus, error) {
	width := len(v.shape)
	solver := gauss.NewSolver(v.pool.Serial(0), width)
	code, scales, err := v.encode(data.NewTexts([]string{query.Text}))
	if err != nil {
		return focus{}, err
	}
	w, spread := solver.Work(0), code.Variance.Data
	copy(w.Prior.Row(0), code.Mean.Data)
	w.Scale[0] = scales[0]
	// With no like yet, nobody has seen the item, so its unrated pairs say nothing.
	var answers []*block.Quadratic
	if len(query.LikedBy) > 0 {
		if v.latent.Imagine == nil {
			return focus{}, refusal.New("", "this model's task cannot take likes for a new row", "give the text alone")
		}
		answer, err := v.latent.Imagine(query.LikedBy)
		if err != nil {
			return focus{}, err
		}
		answers = append(answers, answer)
	}
	solver.Prepare(answers, v.shape)
	solver.Solve(0, []int32{0}, false)

	f := focus{w.Prior.Row(0), w.Variance.Row(0), w.Mean.Row(0), make([]float32, width)}
	w.Settle(tensor.Matrix{Rows: 1, Cols: width, Data: f.variance}, v.points)
	tensor.Add(f.doubt, 1, spread)
	tensor.Mul(spread, spread, w.Shrink.Row(0))
	tensor.AddProduct(f.variance, spread, w.Shrink.Row(0))
	return f, nil
}
