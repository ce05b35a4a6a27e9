package drawn

import (
	"fmt"
	"math"
	"slices"

	"github.com/bdl-studio/studio/models/block"
	"github.com/bdl-studio/studio/models/drawing"
	"github.com/bdl-studio/studio/models/learn"
	"github.com/bdl-studio/studio/models/nn"
	"github.com/bdl-studio/studio/models/rng"
	"github.com/bdl-studio/studio/models/tensor"
)

// settings is what a machine is built with.
type settings struct {
	key          rng.Key
	rate         float64
	batch, draws int
	hidden       []int
	points       bool // MAP
	// noisy is set if the hinge has a variance.
	noisy bool
	// likes is set if the ratings were all the same, and so have had zeros added.
	likes bool
}

// posterior is a diagonal Gaussian over a variable, before its link. LogSD is nil for a point.
type posterior struct{ mean, logSD *cells }

func (q *posterior) parts() []*cells {
	if q.logSD == nil {
		return []*cells{q.mean}
	}
	return []*cells{q.mean, q.logSD}
}

// machine holds a drawing on a tape. Everything is computed row by row of the data: a row takes
// its own draw of each variable that it shares with others, and its share of that variable's prior.
type machine struct {
	*binding
	settings
	ops
	weights learn.Loop // of linear and net, on the tape

	posteriors map[*drawing.Variable]*posterior
	learned    map[*drawing.Expr]*cells
	nets       map[*drawing.Expr]*network
	cells      []*cells

	// What the tape reads, and how it draws.
	data  *table
	codes codes
	way   way

	training, predicting, telling *graph
	terms                         [][]*nn.Node // of the spec, less the weights' prior; each is a sum
	zeros                         []int32
}

// way is how variables are drawn. In the zero value, each row draws them anew from their posteriors.
type way struct {
	centre bool // take the centre of each distribution in place of a draw
	tied   bool // the rows that share a variable see one draw of it
	prior  bool // ignore the posteriors
}

// The units of the steps of a posterior's mean, in its spreads, and of its log spread.
const meanUnit, logSDUnit = 20, 3

func newMachine(b *binding, s settings) *machine {
	tape := nn.NewTape(tensor.NewPool(1), s.batch)
	m := &machine{binding: b, settings: s, ops: ops{tape}, data: b.own, weights: learn.Loop{Tape: tape, Optimiser: nn.NewAdam(tape), Decay: 1},
		posteriors: map[*drawing.Variable]*posterior{}, learned: map[*drawing.Expr]*cells{}, nets: map[*drawing.Expr]*network{}, zeros: make([]int32, s.batch)}
	for _, v := range b.Variables {
		if v.Kind == drawing.Latent || v.Kind == drawing.Hinged && v.Indexed() && s.noisy {
			m.addPosterior(v)
		}
		m.eachFitted(v, func(name string, formula int, e *drawing.Expr) {
			if e.Op == drawing.Learned {
				m.learned[e] = m.addCells(name, 1, b.sizes.Parts[e], true)
				m.learned[e].bounded = isLinked(v.Formulas[formula], e)
			} else {
				m.nets[e] = m.newNetwork(name, e)
			}
		})
	}
	m.training, m.predicting, m.telling = m.newGraph(training), m.newGraph(predicting), m.newGraph(telling)
	m.terms = m.training.objective()
	return m
}

// eachFitted visits the parts of a variable's formulas that have weights.
func (m *machine) eachFitted(v *drawing.Variable, visit func(name string, formula int, e *drawing.Expr)) {
	for i, formula := range v.Formulas {
		name, count := v.Name+"."+v.Field(i), 0
		for e := range formula.Parts() {
			if e.Op == drawing.Learned || e.Op == drawing.Linear || e.Op == drawing.Net {
				if count++; count > 1 {
					name = fmt.Sprintf("%s.%s.%d", v.Name, v.Field(i), count)
				}
				visit(name, i, e)
			}
		}
	}
}

func (m *machine) addCells(name string, rows, width int, shared bool) *cells {
	m.cells = append(m.cells, newCells(name, rows, width, shared))
	return m.cells[len(m.cells)-1]
}

// freeSize is the length of a variable before its link.
func (m *machine) freeSize(v *drawing.Variable) int {
	if v.Range == drawing.Simplex {
		return m.sizes.Of[v] - 1
	}
	return m.sizes.Of[v]
}

func (m *machine) addPosterior(v *drawing.Variable) {
	rows, width, shared := 1, v.Members()*m.freeSize(v), !v.InRows() && !v.Indexed()
	if v.InRows() {
		rows = m.own.rows
	} else if v.Indexed() {
		rows = m.plates[v.Group].Len()
	}
	q := &posterior{mean: m.addCells(v.Name+"/mean", rows, width, shared)}
	if q.mean.bounded = v.Range != drawing.Real; !m.points || v.Kind == drawing.Hinged { // a point would drive LV to zero
		q.logSD = m.addCells(v.Name+"/log-sd", rows, width, shared)
		q.mean.unit, q.mean.logSD, q.logSD.unit, q.logSD.bounded = meanUnit, q.logSD, logSDUnit, true
	}
	m.posteriors[v] = q
}

// owners returns a function that gives, for each row of the batch, which copy of a variable is its own.
func (m *machine) owners(v *drawing.Variable) func() []int32 {
	if v == nil || !v.InRows() && !v.Indexed() {
		return func() []int32 { return m.zeros[:len(m.tape.Batch.Rows)] }
	} else if v.InRows() {
		return func() []int32 { return m.tape.Batch.Rows }
	}
	owners := make([]int32, m.batch)
	return func() []int32 {
		members := m.data.members[v.Group]
		for i, row := range m.tape.Batch.Rows {
			owners[i] = members[row]
		}
		return owners[:len(m.tape.Batch.Rows)]
	}
}

// gather reads each row's copy of a variable's cells, or zeros if it has none.
func (m *machine) gather(c *cells, v *drawing.Variable) *nn.Node {
	owners, width := m.owners(v), c.value.Cols
	return m.add(width, func(y, _ tensor.Matrix) {
		all := owners()
		for i, owner := range all {
			if next := i + lookAhead; width > 1 && c.value.Rows > 1 && next < len(all) && all[next] != unknown {
				if tensor.Prefetch(c.value.Row(int(all[next]))); m.tape.Learning {
					tensor.Prefetch(c.grad.Row(int(all[next])))
				}
			}
			if owner == unknown {
				clear(y.Row(i))
			} else if width == 1 {
				y.Data[i] = c.value.Data[owner]
			} else {
				copy(y.Row(i), c.value.Row(int(owner)))
			}
		}
	}, func(_, grad tensor.Matrix) {
		if m.tape.Batch.Frozen {
			return
		} else if len(c.value.Data) == 1 {
			c.gradient(0)[0] += tensor.Sum(grad.Data)
			return
		} else if c.value.Rows == 1 {
			tensor.AddColumnSums(c.gradient(0), grad)
			return
		}
		for i, owner := range owners() {
			if width == 1 {
				c.gradient(owner)[0] += grad.Data[i]
			} else {
				tensor.Add(c.gradient(owner), 1, grad.Row(i))
			}
		}
	})
}

// noise returns standard normal draws for a variable.
func (m *machine) noise(v *drawing.Variable, width int) *nn.Node {
	owners := m.owners(v)
	return m.add(width, func(y, _ tensor.Matrix) {
		switch key := m.tape.Batch.Key.At(v.Index); {
		case m.way.centre:
			clear(y.Data)
		case m.way.tied:
			for i, owner := range owners() {
				tensor.Normal(y.Row(i), key.At(int(owner)))
			}
		default:
			tensor.Normal(y.Data, key)
		}
	}, nil)
}

// term makes a part of the objective from a variable's log density, of which each row has its share.
func (m *machine) term(v *drawing.Variable, density *nn.Node) *nn.Node {
	owners, shares := m.owners(v), make([]float32, m.batch)
	if tensor.Fill(shares, 1); !v.InRows() {
		tensor.Fill(shares, 1/float32(m.own.rows))
	}
	op := &closures{backward: func(_, _ tensor.Matrix) { tensor.Add(density.Grad.Data, 1, shares) }}
	op.forward = func(y, _ tensor.Matrix) {
		if counts := m.counts[v.Group]; v.Indexed() {
			for i, owner := range owners() {
				shares[i] = 1 / float32(counts[owner])
			}
		}
		tensor.Mul(y.Data, density.Value.Data, shares)
	}
	op.node = m.tape.AddTerm(op, density)
	return op.node
}

// move takes a step along the gathered gradient. Progress is the share of training that is done.
// Early on, Adam must forget the huge gradients of a poor start.
func (m *machine) move(learning []*cells, progress float64) {
	rate, memory := float32(m.rateAt(progress)), float32(1-max(0.1*(1-2*progress), 0.005))
	for _, c := range learning {
		c.step(rate, memory)
	}
}

func (m *machine) rateAt(progress float64) float64 {
	return m.rate * (0.01 + 0.99*math.Pow(max(1-progress, 0), 2))
}

// learn moves everything, after a gradient over some number of rows.
func (m *machine) learn(step, steps, rows int) {
	progress := float64(step) / float64(steps)
	m.move(m.cells, progress)
	m.weights.Optimiser.Step(step+1, float32(m.rateAt(progress)), float32(rows)/float32(m.own.rows))
}

// measure visits the parts of each term for each of some rows.
func (m *machine) measure(rows []int32, key rng.Key, visit func(term int, row int32, value float32)) {
	nodes := slices.Concat(m.terms...)
	for first := 0; first < len(rows); first += m.batch {
		batch := rows[first:min(first+m.batch, len(rows))]
		m.tape.Evaluate(nn.Batch{Rows: batch, Key: key.At(first)}, nodes...)
		for term, parts := range m.terms {
			for _, node := range parts {
				for i, value := range node.Value.Data {
					visit(term, batch[i], value)
				}
			}
		}
	}
}

// with runs work on other rows, codes or ways of drawing.
func (m *machine) with(t *table, c codes, w way, work func()) {
	defer func(t *table, c codes, w way) { m.data, m.codes, m.way = t, c, w }(m.data, m.codes, m.way)
	m.data, m.codes, m.way = t, c, w
	work()
}

func (m *machine) state(s *block.State) {
	for _, c := range m.cells {
		c.state(s)
	}
	m.weights.State(s)
}
