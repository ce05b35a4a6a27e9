package drawn

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/bdl-studio/studio/models/block"
	"github.com/bdl-studio/studio/models/data"
	"github.com/bdl-studio/studio/models/drawing"
	"github.com/bdl-studio/studio/models/tensor"
	"github.com/bdl-studio/studio/models/view"
)

var (
	intervalsView   = view.Spec{Name: "posterior-intervals", Kind: view.KindChart, Title: "Posterior intervals", Main: true}
	posteriorView   = view.Spec{Name: "posterior", Kind: view.KindSheet, Title: "Posterior and learned values", Main: true}
	predictionsView = view.Spec{Name: "predictions", Kind: view.KindSheet, Title: "Predictions for the training rows"}
)

const (
	// maxListed is the most numbers of a variable in a plate of data that the sheet lists, and
	// maxIntervals the most that the chart shows.
	maxListed, maxIntervals = 500, 24
	meanSuffix, sdSuffix    = "-mean", "-sd"
	casesSuffix             = "-probabilities"
)

// offerViews gives each hidden variable in a plate of data heatmaps of its own.
func offerViews(spec *block.Spec, m *drawing.Model) {
	if spec.Views = []view.Spec{intervalsView, posteriorView}; !m.Ratings {
		spec.Views, spec.Prediction = append(spec.Views, predictionsView), predictionsView.Name
	}
	for _, v := range m.Variables {
		if v.Kind == drawing.Summed {
			spec.Views = append(spec.Views, heatmapSpec(v, casesSuffix))
		} else if v.Kind == drawing.Latent && (v.InRows() || v.Indexed()) {
			spec.Views = append(spec.Views, heatmapSpec(v, meanSuffix), heatmapSpec(v, sdSuffix))
		}
	}
}

func heatmapSpec(v *drawing.Variable, suffix string) view.Spec {
	spec := view.Spec{Name: v.Name + suffix, Kind: view.KindMatrix, Title: fmt.Sprintf("Posterior mean of %s", v.Name)}
	if suffix == sdSuffix {
		spec.Title = fmt.Sprintf("Posterior sd of %s", v.Name)
	} else if suffix == casesSuffix {
		spec.Title = fmt.Sprintf("Posterior probabilities of %s", v.Name)
	}
	return spec
}

func (t *task) View(name string, _ view.Query) (view.View, error) {
	switch name {
	case intervalsView.Name:
		return t.intervals(), nil
	case posteriorView.Name:
		return t.posteriorSheet(), nil
	case predictionsView.Name:
		return t.predictionSheet()
	}
	variable, suffix, _ := strings.Cut(name, "-")
	return t.heatmap(t.Find(variable), "-"+suffix), nil
}

// copies names the rows of a variable's posterior.
func (t *task) copies(v *drawing.Variable) *data.Plate {
	switch {
	case v.Indexed():
		return t.plates[v.Group]
	case !v.InRows():
		return &data.Plate{IDs: view.Numbered(v.Members())}
	case !t.Ratings:
		return t.set.Table.Plate()
	}
	var pairs data.Plate
	for user, id := range t.set.Users.IDs {
		items, _ := t.set.Ratings.Row(user)
		for _, item := range items {
			pairs.IDs = append(pairs.IDs, id+", "+t.set.Items.IDs[item])
		}
	}
	return &pairs
}

// dimensions names a variable's numbers, by the data's columns where it has their size.
func (t *task) dimensions(v *drawing.Variable) []string {
	if names := t.names[cmp.Or(t.Find(v.Like), v)]; names != nil {
		return names
	}
	return view.Numbered(t.sizes.Of[v])
}

// trained reports whether any training row has a say in one copy of a variable.
func (t *task) trained(v *drawing.Variable, row int) bool {
	return !v.Indexed() || t.counts[v.Group][row] > 0
}

func (t *task) heatmap(v *drawing.Variable, suffix string) *view.Matrix {
	m := &view.Matrix{Heading: view.Heading{Title: heatmapSpec(v, suffix).Title}, RowLabel: v.Plate, ColumnLabel: "dimension", ValueLabel: suffix[1:],
		Signed: suffix == meanSuffix && v.Range == drawing.Real, Columns: t.dimensions(v)}
	var values tensor.Matrix
	if suffix == casesSuffix {
		values = t.chancesOf(v)
	} else if summary := t.summarise(v); suffix == meanSuffix {
		values = summary.mean
	} else {
		values = summary.sd
	}
	rows := t.copies(v)
	for row, id := range rows.IDs {
		if !t.trained(v, row) {
			m.Note = "Members with no training row are left out: their posterior is their prior."
			continue
		}
		if m.IDs, m.Values = append(m.IDs, id), append(m.Values, values.Row(row)...); rows.Titles != nil {
			m.Titles = append(m.Titles, rows.Titles[row])
		}
	}
	return m
}

// estimate is one number of the model. Only a posterior has more than a mean.
type estimate struct {
	variable, member, dimension string
	mean, sd, low, high         float32
}

func (e estimate) label() string {
	if indices := slices.DeleteFunc([]string{e.member, e.dimension}, func(s string) bool { return s == "" }); len(indices) > 0 {
		return e.variable + "[" + strings.Join(indices, ", ") + "]"
	}
	return e.variable
}

// estimates lists the hidden and the learned numbers, and reports whether it left any variable out.
func (t *task) estimates() (list []estimate, partial bool) {
	for _, v := range t.Variables {
		t.eachFitted(v, func(name string, formula int, e *drawing.Expr) { list = append(list, t.fitted(name, v, formula, e)...) })
		if v.Kind != drawing.Latent {
			continue
		} else if (v.InRows() || v.Indexed()) && len(t.posteriors[v].mean.value.Data) > maxListed {
			partial = true
			continue
		}
		summary, rows, dimensions := t.summarise(v), t.copies(v), t.dimensions(v)
		for i, mean := range summary.mean.Data {
			e := estimate{v.Name, "", "", mean, summary.sd.Data[i], summary.low.Data[i], summary.high.Data[i]}
			if v.Plate != "" {
				e.member = rows.IDs[i/len(dimensions)]
			}
			if len(dimensions) > 1 {
				e.dimension = dimensions[i%len(dimensions)]
			}
			if t.trained(v, i/len(dimensions)) {
				list = append(list, e)
			}
		}
	}
	return list, partial
}

// fitted lists a learned value, on its parameter's scale if it is the whole of it, or the
// coefficients of a linear function, in the data's units.
func (t *task) fitted(name string, v *drawing.Variable, formula int, e *drawing.Expr) (list []estimate) {
	add := func(member string, values []float32) {
		for k, x := range values {
			if list = append(list, estimate{name, member, "", x, missing, missing, missing}); len(values) > 1 {
				list[len(list)-1].dimension = strconv.Itoa(k + 1)
			}
		}
	}
	switch whole := v.Formulas[formula]; e.Op {
	case drawing.Learned:
		values := slices.Clone(t.learned[e].value.Data)
		if isLinked(whole, e) && v.Family != nil {
			link(v.Family.Parameters[formula].Range, values, values)
		}
		add("", values)
	case drawing.Linear:
		n, at := t.nets[e], 0
		intercept, slopes := slices.Clone(n.last().Bias.Value.Data), make([]float32, len(n.unit))
		tensor.Mul(intercept, intercept, n.unit)
		for _, arg := range e.Args {
			names := t.dimensions(t.Find(arg.Name))
			for _, dimension := range names {
				tensor.Mul(slopes, n.unit, n.last().Weights.Value.Row(at))
				tensor.Scale(slopes, n.scale[at])
				tensor.Add(intercept, -n.shift[at], slopes)
				if at++; len(names) == 1 {
					add(arg.Name, slopes)
				} else {
					add(arg.Name+" "+dimension, slopes)
				}
			}
		}
		add("1", intercept)
	}
	return list
}

func (t *task) posteriorSheet() *view.Sheet {
	sheet := &view.Sheet{Heading: view.Heading{Title: posteriorView.Title,
		Note: "The posterior treats all numbers as independent, which makes it too narrow where they are not. A learned value is one best number."},
		Columns: []view.Column{{Name: "variable", Label: "Variable"}, {Name: "member", Label: "Member"}, {Name: "dimension", Label: "Dimension"},
			{Name: "mean", Label: "Mean", Numeric: true}, {Name: "sd", Label: "SD", Numeric: true},
			{Name: "q05", Label: "5%", Numeric: true}, {Name: "q95", Label: "95%", Numeric: true}}}
	if t.likes {
		sheet.Remark("The ratings are likes, so the drawing reads each as 1, and a sample of unrated items as 0.")
	}
	list, partial := t.estimates()
	if partial {
		sheet.Remark("Large variables are in heatmaps of their own.")
	}
	for _, e := range list {
		cells := []view.Cell{view.TextCell(e.variable), view.TextCell(e.member), view.TextCell(e.dimension)}
		for _, x := range []float32{e.mean, e.sd, e.low, e.high} {
			cells = append(cells, view.NumberCell("%.4g", view.Number(x)))
		}
		sheet.Rows = append(sheet.Rows, view.Row{Cells: cells})
	}
	return sheet
}

func (t *task) intervals() *view.Chart {
	chart := &view.Chart{Heading: view.Heading{Title: intervalsView.Title, Note: "A bar holds 90% of the posterior. A hollow point is a learned value."},
		X: view.Axis{Label: "variable"}, Y: view.Axis{Label: "value"}}
	traces := []view.Trace{{Label: "posterior", Style: view.Lead, Shape: view.Points}, {Label: "learned", Style: view.Second, Shape: view.Points, Hollow: true}}
	list, _ := t.estimates()
	if len(list) > maxIntervals {
		chart.Remark(fmt.Sprintf("These are the first %d of %d numbers.", maxIntervals, len(list)))
	}
	for i, e := range list[:min(len(list), maxIntervals)] {
		trace := &traces[0]
		if isMissing(e.sd) {
			trace = &traces[1]
		}
		if chart.X.Ticks = append(chart.X.Ticks, view.Tick{At: float64(i), Label: e.label()}); view.Number(e.mean).Finite() {
			trace.Marks = append(trace.Marks, view.Mark{X: float64(i), Y: float64(e.mean), Low: view.Number(e.low), High: view.Number(e.high)})
		}
	}
	chart.Traces = slices.DeleteFunc(traces, func(trace view.Trace) bool { return trace.Marks == nil })
	return chart
}

func (t *task) predictionSheet() (view.View, error) {
	names, answers, err := t.answer(nil, leastDraws)
	target := &t.set.Table.Target
	sheet := &view.Sheet{Heading: view.Heading{Title: predictionsView.Title, Note: "From the inputs alone. The model has seen these targets, so new rows will fare worse."},
		Columns: []view.Column{{Name: "id"}, {Name: "target", Numeric: target.Levels == nil}}}
	for _, name := range names {
		sheet.Columns = append(sheet.Columns, view.Column{Name: name, Numeric: true})
	}
	for row, id := range t.set.Table.Plate().IDs[:len(answers)] {
		cells := []view.Cell{view.TextCell(id), {Text: cell(target, row), Value: view.Number(target.Values[row])}}
		for _, x := range answers[row] {
			cells = append(cells, view.NumberCell("%.4g", view.Number(x)))
		}
		sheet.Rows = append(sheet.Rows, view.Row{Cells: cells})
	}
	return sheet, err
}

// Doubts implements block.Doubter.
func (t *task) Doubts() (doubts []view.Doubt) {
	for _, v := range t.Variables {
		if v.Kind != drawing.Latent {
			continue
		}
		sd := t.summarise(v).sd
		variances := tensor.Matrix{Cols: sd.Cols}
		for row := range sd.Rows {
			if t.trained(v, row) {
				variances.Rows, variances.Data = variances.Rows+1, append(variances.Data, sd.Row(row)...)
			}
		}
		tensor.Mul(variances.Data, variances.Data, variances.Data)
		doubt := view.NewDoubt(cmp.Or(v.Label, v.Name), t.priorVariance(v), variances)
		if t.points {
			doubt.Remark = "Point estimates: one best value of each, and no uncertainty."
		}
		doubts = append(doubts, doubt)
	}
	if doubts == nil && len(t.learned)+len(t.nets) > 0 {
		return []view.Doubt{{Of: "learned", Prior: view.Number(math.NaN()), Remark: "Point estimates: one best value of each, and no uncertainty."}}
	}
	return doubts
}
