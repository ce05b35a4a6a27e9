package bin

import (
	"fmt"
	"slices"
	"strings"

	"github.com/bdl-studio/studio/models/block"
	"github.com/bdl-studio/studio/models/data"
	"github.com/bdl-studio/studio/models/learn"
	"github.com/bdl-studio/studio/models/nn"
	"github.com/bdl-studio/studio/models/refusal"
	"github.com/bdl-studio/studio/models/rng"
	"github.com/bdl-studio/studio/models/tensor"
)

const (
	maxLevels = 100
	ownBatch  = 128
	// hingeDraws integrate a row's hinge variables out in a training step.
	hingeDraws = 8
)

type model struct {
	id        string
	key       rng.Key
	pool      *tensor.Pool
	table     *data.Examples
	variables []*variable
	target    int
	values    tensor.Matrix // training rows × variables

	// The model joins perception's tape or, with no hinge, has a loop of its own.
	joint *block.Joint
	loop  *learn.Loop
	tape  *nn.Tape
	width int // of the hinge

	slopes      tensor.Matrix // room for the gradients of a batch's hidden units
	prior       *nn.Node
	likelihoods []*nn.Node
}

func build(s *block.Setup) (block.Block, error) {
	if s.Plate != block.Examples {
		return nil, refusal.New(s.ID, "this block reads a table's columns", "wire the data block's output table to it")
	}
	m := &model{id: s.ID, key: s.Key, pool: s.Pool, table: &s.Data.Table}
	if latent := block.Input[*block.Latent](s, hingePort); latent != nil {
		if latent.Joint.Sampling {
			return nil, refusal.New(s.ID, "its conditionals are fitted, and this perception block would sample them", "use a perception block that learns by gradient steps, such as cnn")
		}
		m.joint, m.tape, m.width = latent.Joint, latent.Joint.Tape, latent.Joint.Mean.Value.Cols
	} else {
		loop := learn.NewLoop(s, ownBatch, s.Params.Float(block.RateParam), 0)
		loop.Fall, m.loop, m.tape = 1, &loop, loop.Tape
	}
	if err := m.bind(s.Params); err != nil {
		return nil, err
	}
	m.values = m.read(m.table.Inputs, m.table.Target.Values)
	m.addConditionals(s.Params)
	m.slopes = tensor.New(m.tape.MaxRows, s.Params.Int("units"))
	m.addTerms()
	return m, nil
}

// bind finds each variable's column.
func (m *model) bind(p block.Params) error {
	columns, where := m.table.Columns(), m.id+"."+networkParam
	var names []string
	for _, c := range columns {
		names = append(names, c.Name)
	}
	listed := strings.Join(names[max(len(names)-maxVariables, 0):], ", ")
	nodes, _ := parseNetwork(p)
	if nodes == nil {
		if m.joint != nil || len(names) > maxVariables {
			return refusal.New(where, "the network has no variables", "name some of the columns "+listed+", as in a; b: a; c: a, b")
		}
		nodes = chain(names)
		if fault := mark(nodes, p); fault != nil {
			return refusal.New(m.id+"."+fault.Param, fault.What, fault.Fix)
		}
	}
	m.target = -1
	for i, n := range nodes {
		v := &variable{node: n, column: data.FindColumn(columns, n.name), leaf: true}
		if v.column == len(columns)-1 {
			m.target = i
		}
		switch {
		case v.column < 0:
			return refusal.New(where, fmt.Sprintf("the table has no column %q", n.name), "name some of the columns "+listed+", as in a; b: a; c: a, b")
		case slices.ContainsFunc(m.variables, func(other *variable) bool { return other.column == v.column }):
			return refusal.New(where, fmt.Sprintf("the variable %q is listed twice", n.name), "list each variable once, after its parents, as in a; b: a; c: a, b")
		case !v.describe(&columns[v.column], m.target == i):
			return refusal.New(where, fmt.Sprintf("the variable %q does not vary among the training rows", v.name), "leave it out of the network")
		case len(v.levels) > maxLevels:
			return refusal.New(where, fmt.Sprintf("the variable %q has over %d different values", v.name, maxLevels), "leave it out of the network")
		}
		for _, parent := range v.parents {
			m.variables[parent].leaf = false
		}
		v.reads, m.variables = v.reads && m.joint != nil, append(m.variables, v)
	}
	if m.target < 0 {
		return refusal.New(where, fmt.Sprintf("the target %q is not a variable of the network", m.table.Target.Name), "add it, or name another column with --set data.target=NAME")
	} else if m.joint != nil && len(m.variables) == len(columns) {
		return refusal.New(where, "no column is left for perception", "leave some columns out of the network, or remove perception and the hinge")
	}
	return nil
}

// read returns the variables' values in some rows. With no targets, those are missing.
func (m *model) read(inputs data.Frame, targets []float64) tensor.Matrix {
	values := tensor.New(inputs.Rows, len(m.variables))
	tensor.Fill(values.Data, missing)
	for k, v := range m.variables {
		column := targets
		if k != m.target {
			column = inputs.Columns[v.column].Values
		}
		for row, x := range column {
			values.Row(row)[k] = v.encode(x)
		}
	}
	return values
}

func (m *model) addConditionals(p block.Params) {
	for i, v := range m.variables {
		name, inputs, outputs := m.id+"-"+variableID(i), 1, max(len(v.levels), 2)
		if v.reads {
			inputs += m.width
		}
		for _, parent := range v.parents {
			inputs += m.variables[parent].width()
		}
		v.direct, v.floor = m.tape.NewParam(name+"/direct", inputs, outputs), linearFloor
		if v.direct.Free = true; p.Text("conditionals") == "net" {
			v.first, v.second = newWeights(m.tape, name+"/first", inputs, p.Int("units")), newWeights(m.tape, name+"/second", p.Int("units"), outputs)
			v.floor = netFloor
		}
	}
}

func (m *model) Start() {
	for k, v := range m.variables {
		if v.levels != nil {
			m.startFromCounts(k)
		}
		if v.reads { // so that the first gradients reach perception
			hinged := v.direct.Value.Slice(1, 1+m.width)
			tensor.Normal(hinged.Data, m.key.For(v.direct.Name))
			tensor.Scale(hinged.Data, 0.3)
			v.keepVarianceConstant(v.direct.Value)
		}
		if v.first != nil {
			v.first.start(m.key, 1)
			v.second.start(m.key, 0.1)
		}
	}
}

// startFromCounts gives a category its table of frequencies, or the mean logits of one for each
// parent that is a category. Perception's small steps would take long to get there.
func (m *model) startFromCounts(k int) {
	v := m.variables[k]
	counts, at, tables := v.direct.Value, v.direct.Value.Rows, 0
	clear(counts.Data)
	for _, parent := range slices.Backward(v.parents) {
		if at -= m.variables[parent].width(); m.variables[parent].levels == nil {
			continue
		}
		table := counts.Slice(at, at+m.variables[parent].width())
		tensor.Fill(table.Data, 1)
		for row := range m.values.Rows {
			if values := m.values.Row(row); !isMissing(values[k]) && !isMissing(values[parent]) {
				table.Row(int(values[parent]))[int(values[k])]++
			}
		}
		tensor.Log(table.Data, table.Data)
		tables++
	}
	tensor.Scale(counts.Data, 1/float32(max(tables, 1)))
}

// keepVarianceConstant clears the direct weights, or their gradients, from the parents to a log variance.
func (v *variable) keepVarianceConstant(direct tensor.Matrix) {
	for row := 1; v.levels == nil && row < direct.Rows; row++ {
		direct.Row(row)[1] = 0
	}
}

func (m *model) Steps() int {
	if m.loop == nil {
		return 0
	}
	return m.loop.Batches()
}

func (m *model) Step(clock block.Clock) error {
	m.loop.Learn(clock)
	return nil
}

func (m *model) State(s *block.State) {
	if m.loop != nil {
		m.loop.State(s)
	}
}

func (m *model) Terms(exact bool) []float64 {
	var sums []float64
	if m.loop != nil {
		sums = m.loop.Measure(exact, m.likelihoods...)
	} else {
		sums = m.joint.Measure(exact, m.likelihoods...)
	}
	terms := make([]float64, 2)
	for _, sum := range sums {
		terms[0] += sum
	}
	m.eachWeights(func(w *weights) { terms[1] -= w.divergence() })
	return terms
}

func (m *model) eachWeights(visit func(*weights)) {
	for _, v := range m.variables {
		if v.first != nil {
			visit(v.first)
			visit(v.second)
		}
	}
}
