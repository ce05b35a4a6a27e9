package drawn

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/stat"
	"gonum.org/v1/gonum/stat/distuv"

	"github.com/bdl-studio/studio/models/drawing"
	"github.com/bdl-studio/studio/models/nn"
	"github.com/bdl-studio/studio/models/tensor"
)

// link takes free numbers into a range. A simplex may have one number more than they.
func link(r drawing.Range, out, free []float32) {
	switch r {
	case drawing.Positive:
		tensor.Exp(out, free)
	case drawing.Unit:
		tensor.Sigmoid(out, free)
	case drawing.Simplex:
		softmaxInto(out, free)
	default:
		copy(out, free)
	}
}

// isLinked reports whether a formula is nothing but a link around a part.
func isLinked(formula, part *drawing.Expr) bool {
	return slices.Contains([]string{"exp", "sigmoid", "softmax"}, formula.Op) && formula.Args[0] == part
}

// summary has a row for each copy of a variable. Low and high hold 90% of its posterior.
type summary struct{ mean, sd, low, high tensor.Matrix }

// summarise is exact for real and positive variables, and draws for the others.
func (m *machine) summarise(v *drawing.Variable) summary {
	q, size := m.posteriors[v], m.sizes.Of[v]
	centres := regroup(q.mean.value, m.freeSize(v))
	s := summary{tensor.New(centres.Rows, size), tensor.New(centres.Rows, size), tensor.New(centres.Rows, size), tensor.New(centres.Rows, size)}
	spreads := tensor.New(centres.Rows, centres.Cols)
	if q.logSD != nil {
		tensor.Exp(spreads.Data, q.logSD.value.Data)
	}
	if v.Range == drawing.Real || v.Range == drawing.Positive {
		reach := float32(distuv.UnitNormal.Quantile(0.95))
		tensor.AddScaled(s.low.Data, centres.Data, -reach, spreads.Data)
		tensor.AddScaled(s.high.Data, centres.Data, reach, spreads.Data)
		link(v.Range, s.low.Data, s.low.Data)
		link(v.Range, s.high.Data, s.high.Data)
		for i, centre := range centres.Data {
			if s.mean.Data[i], s.sd.Data[i] = centre, spreads.Data[i]; v.Range == drawing.Positive {
				law := distuv.LogNormal{Mu: float64(centre), Sigma: float64(spreads.Data[i])}
				s.mean.Data[i], s.sd.Data[i] = float32(law.Mean()), float32(law.StdDev())
			}
		}
		return s
	}
	const fewest, most, budget = 100, 20000, 200_000
	draws := tensor.New(min(max(budget/len(centres.Data), fewest), most), size)
	free, column := make([]float32, centres.Cols), make([]float64, draws.Rows)
	for row := range centres.Rows {
		for draw := range draws.Rows {
			tensor.Normal(free, m.key.For("summary").At(draw))
			tensor.Mul(free, free, spreads.Row(row))
			tensor.Add(free, 1, centres.Row(row))
			link(v.Range, draws.Row(draw), free)
		}
		for k := range size {
			for draw := range column {
				column[draw] = float64(draws.Row(draw)[k])
			}
			slices.Sort(column)
			mean, sd := stat.MeanStdDev(column, nil)
			s.mean.Row(row)[k], s.sd.Row(row)[k] = float32(mean), float32(sd)
			s.low.Row(row)[k], s.high.Row(row)[k] = float32(column[len(column)/20]), float32(column[len(column)-1-len(column)/20])
		}
	}
	return s
}

// priorVariance averages the variance of a variable given its parents, at their centres, over some rows.
func (t *task) priorVariance(v *drawing.Variable) (mean float64) {
	parameters, f, size := t.telling.parametersOf(v, 0), families[v.Distribution], t.sizes.Of[v]
	t.with(t.own, t.settled, way{centre: true}, func() {
		t.tape.Evaluate(nn.Batch{Rows: tensor.Range(min(t.own.rows, t.batch))}, nodesOf(parameters)...)
	})
	first := parameters[0].Value.Data
	for i := range first {
		_, variance := f.moments(pointAt(parameters, i))
		if f.whole != nil { // a share of a Dirichlet is a beta
			rest := tensor.Sum(first[i-i%size:][:size]) - first[i]
			_, variance = families["beta"].moments(point{float64(first[i]), float64(rest)})
		}
		mean += variance / float64(len(first))
	}
	return mean
}

// chancesOf averages, over draws of the others, a summed variable's posterior in each training row.
func (t *task) chancesOf(v *drawing.Variable) tensor.Matrix {
	const draws = 16
	g, chances := t.training, tensor.New(t.own.rows, t.sizes.Of[v])
	shares, cases := make([]float32, len(g.weights)), make([][]float32, len(g.weights))
	for world := range cases {
		cases[world] = caseValue(v, chances.Cols, g.caseOf(v, world))
	}
	t.with(t.own, t.settled, way{}, func() {
		for n, rows := range slices.Collect(slices.Chunk(slices.Repeat(tensor.Range(t.own.rows), draws), t.batch)) {
			t.tape.Evaluate(nn.Batch{Rows: rows, Key: t.key.For("chances").At(n)}, g.weights...)
			for i, row := range rows {
				for world, weights := range g.weights {
					shares[world] = max(weights.Value.Data[i], -math.MaxFloat32)
				}
				softmaxInto(shares, shares)
				for world, share := range shares {
					tensor.Add(chances.Row(int(row)), share/draws, cases[world])
				}
			}
		}
	})
	return chances
}
