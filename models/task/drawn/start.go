package drawn

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/stat"

	"github.com/bdl-studio/studio/models/drawing"
	"github.com/bdl-studio/studio/models/nn"
	"github.com/bdl-studio/studio/models/tensor"
)

// network is linear( ) or net( ). Its layers see standardised data and give a standardised answer.
type network struct {
	layers       []nn.Layer
	shift, scale []float32 // of its inputs
	unit         []float32 // of its outputs
}

func (m *machine) newNetwork(name string, e *drawing.Expr) *network {
	n := &network{unit: slices.Repeat([]float32{1}, m.sizes.Parts[e])}
	for _, arg := range e.Args {
		parent := m.Find(arg.Name)
		for k := range m.sizes.Of[parent] {
			mean, sd := m.describe(parent, k)
			n.shift, n.scale = append(n.shift, mean), append(n.scale, 1/sd)
		}
	}
	widths := []int{len(n.shift), len(n.unit)}
	if e.Op == drawing.Net {
		widths = slices.Insert(widths, 1, m.hidden...)
	}
	for i := range widths[1:] {
		n.layers = append(n.layers, m.tape.NewLayer(fmt.Sprint(name, "/layer", i+1), widths[i], widths[i+1]))
		n.layers[i].Weights.Free = e.Op == drawing.Linear
	}
	if v := m.locatedBy(e); v != nil && len(n.unit) == m.sizes.Of[v] {
		for k := range n.unit {
			_, n.unit[k] = m.describe(v, k)
		}
	}
	return n
}

func (n *network) last() nn.Layer { return n.layers[len(n.layers)-1] }

func (n *network) apply(o ops, inputs []value) value {
	x := o.join(inputs, n.shift, n.scale)
	for _, layer := range n.layers[:len(n.layers)-1] {
		x = layer.Apply(x, nn.Tanh)
	}
	return o.arithmetic("*", value{n.last().Apply(x, nn.Identity), 1}, value{o.add(len(n.unit), func(y, _ tensor.Matrix) {
		for row := range y.Rows {
			copy(y.Row(row), n.unit)
		}
	}, nil), 1})
}

// describe returns the mean and spread of one dimension of a variable's data, or else 0 and 1.
func (m *machine) describe(v *drawing.Variable, k int) (mean, sd float32) {
	var known []float64
	for values, row := m.own.values[v], 0; row < values.Rows; row++ {
		if x := values.Row(row)[k]; !isMissing(x) {
			known = append(known, float64(x))
		}
	}
	if known == nil {
		return 0, 1
	}
	centre, spread := stat.PopMeanStdDev(known, nil)
	return float32(centre), cmp.Or(float32(spread), 1)
}

func located(v *drawing.Variable) bool { return v.Kind == drawing.Observed && v.Range == drawing.Real }

// locatedBy returns the observed variable to whose mean a formula adds, or nil.
func (m *machine) locatedBy(e *drawing.Expr) *drawing.Variable {
	for _, v := range m.Variables {
		if located(v) && slices.Contains(v.Formulas[0].Summands(), e) {
			return v
		}
	}
	return nil
}

// startingSpread is a posterior's first spread, and that of its first means, as a share of the prior's or of 1.
const startingSpread = 0.1

// start puts each variable near the centre of its prior, and then the means and spreads of observed ones at the data's.
func (m *machine) start() {
	for _, v := range m.Variables {
		m.eachFitted(v, func(_ string, _ int, e *drawing.Expr) {
			if c := m.learned[e]; c != nil && e.Args != nil {
				tensor.Fill(c.value.Data, float32(e.Args[0].Value))
			} else if c == nil {
				for _, layer := range m.nets[e].layers {
					layer.Randomise(m.key, 1)
				}
				tensor.Scale(m.nets[e].last().Weights.Value.Data, startingSpread)
			}
		})
		if v.Kind == drawing.Latent {
			m.startPosterior(v)
		}
	}
	for _, v := range m.Variables {
		if located(v) {
			m.startAtData(v)
		}
	}
}

func (m *machine) startPosterior(v *drawing.Variable) {
	q, parameters, size := m.posteriors[v], m.telling.parametersOf(v, 0), m.sizes.Of[v]
	m.with(m.own, m.codes, way{centre: true}, func() { m.tape.Evaluate(nn.Batch{Rows: []int32{0}}, nodesOf(parameters)...) })
	tensor.Normal(q.mean.value.Data, m.key.For("start").For(v.Name))
	for k := range q.mean.value.Cols {
		p := pointAt(parameters, k/m.freeSize(v)*size+k%m.freeSize(v))
		mean, _ := families[v.Distribution].moments(p)
		centre, spread := drawing.Unlink(v.Range, mean), startingSpread
		if v.Range == drawing.Simplex {
			centre = 0
		} else if v.Range == drawing.Real {
			spread *= min(p[1], 1)
		}
		for row := range q.mean.value.Rows {
			if q.mean.value.Row(row)[k] = float32(centre + spread*float64(q.mean.value.Row(row)[k])); q.logSD != nil {
				q.logSD.value.Row(row)[k] = float32(math.Log(spread))
			}
		}
	}
}

// startAtData lets the first free part of a variable's mean take the data's, and a fitted spread too.
func (m *machine) startAtData(v *drawing.Variable) {
	means, logSDs := make([]float32, m.sizes.Of[v]), make([]float32, m.sizes.Of[v])
	for k := range means {
		means[k], logSDs[k] = m.describe(v, k)
	}
	tensor.Log(logSDs, logSDs)
	if spread := v.Formulas[1]; spread.Op == "exp" {
		m.startAt(spread.Args[0], logSDs)
	}
	for _, e := range v.Formulas[0].Summands() {
		if e.Op == drawing.Pick && m.startClusters(m.Find(e.Args[0].Name), v) || m.startAt(e, means) {
			return
		}
	}
}

// startAt gives a formula some values if it is free to take them.
func (m *machine) startAt(e *drawing.Expr, values []float32) bool {
	if m.sizes.Parts[e] != len(values) {
		return false
	}
	switch v := m.Find(e.Name); {
	case m.learned[e] != nil && e.Args == nil:
		copy(m.learned[e].value.Data, values)
	case m.nets[e] != nil:
		tensor.Div(m.nets[e].last().Bias.Value.Data, values, m.nets[e].unit)
	case v != nil && v.Kind == drawing.Latent && v.Range == drawing.Real && v.Plate == "":
		copy(m.posteriors[v].mean.value.Data, values)
	default:
		return false
	}
	return true
}

// startClusters spreads the members of a plate over the data by k-means, from rows that lie far
// apart. Begun together, they would stay together.
func (m *machine) startClusters(centres, v *drawing.Variable) bool {
	values := m.own.values[v]
	if centres.Kind != drawing.Latent || centres.Range != drawing.Real || m.sizes.Of[centres] != values.Cols || slices.ContainsFunc(values.Data, isMissing) {
		return false
	}
	const tries, rounds, mostRows = 8, 8, 2000
	stream, best := m.key.For("clusters").Stream(), math.Inf(1)
	rows := tensor.New(min(values.Rows, mostRows), values.Cols)
	for i := range rows.Rows {
		copy(rows.Row(i), values.Row(i*values.Rows/rows.Rows))
	}
	for range tries {
		found := tensor.New(centres.Members(), values.Cols)
		nearest, distances := make([]int, rows.Rows), slices.Repeat([]float32{1}, rows.Rows)
		for k := range found.Rows {
			at := 0
			for left := stream.Float32()*tensor.Sum(distances) - distances[0]; left > 0 && at < rows.Rows-1; left -= distances[at] {
				at++
			}
			copy(found.Row(k), rows.Row(at))
			assign(rows, found.Slice(0, k+1), nearest, distances)
		}
		for range rounds {
			counts := make([]float32, found.Rows)
			for i, k := range nearest {
				counts[k]++
				tensor.Scale(found.Row(k), 1-1/counts[k])
				tensor.Add(found.Row(k), 1/counts[k], rows.Row(i))
			}
			assign(rows, found, nearest, distances)
		}
		if cost := tensor.LongSum(distances); cost < best {
			best = cost
			copy(m.posteriors[centres].mean.value.Data, found.Data)
		}
	}
	return true
}

// assign finds each row's nearest centre, and its squared distance.
func assign(rows, centres tensor.Matrix, nearest []int, distances []float32) {
	gap := make([]float32, rows.Cols)
	for i := range rows.Rows {
		for k := range centres.Rows {
			tensor.AddScaled(gap, rows.Row(i), -1, centres.Row(k))
			if distance := tensor.Dot(gap, gap); k == 0 || distance < distances[i] {
				nearest[i], distances[i] = k, distance
			}
		}
	}
}
