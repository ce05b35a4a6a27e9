package drawn

import (
	"slices"

	"github.com/bdl-studio/studio/models/nn"
	"github.com/bdl-studio/studio/models/tensor"
)

// value is a node whose rows each hold a vector for every member of a plate that has a size.
type value struct {
	*nn.Node
	members int
}

func (v value) size() int { return v.Value.Cols / v.members }

// regroup sees a node's matrix as one row for each vector of the given size.
func regroup(m tensor.Matrix, size int) tensor.Matrix {
	return tensor.Matrix{Rows: len(m.Data) / size, Cols: size, Data: m.Data}
}

// closures is an op whose passes are given the node's value and its gradient. Either may be nil.
type closures struct {
	node              *nn.Node
	forward, backward func(y, grad tensor.Matrix)
}

func (c *closures) Forward() {
	if c.forward != nil {
		c.forward(c.node.Value, c.node.Grad)
	}
}

func (c *closures) Backward() {
	if c.backward != nil {
		c.backward(c.node.Value, c.node.Grad)
	}
}

// ops adds the arithmetic of formulas to a tape.
type ops struct{ tape *nn.Tape }

func (o ops) add(width int, forward, backward func(y, grad tensor.Matrix), inputs ...*nn.Node) *nn.Node {
	op := &closures{forward: forward, backward: backward}
	op.node = o.tape.Add(op, width, inputs...)
	return op.node
}

func (o ops) constant(numbers ...float32) value {
	node := o.add(len(numbers), nil, nil)
	for row := range node.Value.Rows {
		copy(node.Value.Row(row), numbers)
	}
	return value{node, 1}
}

// widen repeats a value over members and dimensions that it lacks.
func (o ops) widen(x value, members, size int) value {
	width, had := members*size, x.size()
	switch {
	case x.Value.Cols == width && had == size:
		return value{x.Node, members}
	case x.members == members || x.Value.Cols == 1: // each number fills a run
		run := width / x.Value.Cols
		return value{o.add(width, func(y, _ tensor.Matrix) {
			for i, number := range x.Value.Data {
				tensor.Fill(y.Data[i*run:(i+1)*run], number)
			}
		}, func(_, grad tensor.Matrix) {
			for i := range x.Grad.Data {
				x.Grad.Data[i] += tensor.Sum(grad.Data[i*run : (i+1)*run])
			}
		}, x.Node), members}
	}
	return value{o.add(width, func(y, _ tensor.Matrix) {
		for i := range y.Rows * members {
			copy(y.Data[i*size:], x.Value.Row(i/members))
		}
	}, func(_, grad tensor.Matrix) {
		for i := range grad.Rows * members {
			tensor.Add(x.Grad.Row(i/members), 1, grad.Data[i*size:])
		}
	}, x.Node), members}
}

func (o ops) arithmetic(sign string, a, b value) value {
	members, size := max(a.members, b.members), max(a.size(), b.size())
	a, b = o.widen(a, members, size), o.widen(b, members, size)
	var forward, backward func(y, grad tensor.Matrix)
	switch sign {
	case "*":
		forward = func(y, _ tensor.Matrix) { tensor.Mul(y.Data, a.Value.Data, b.Value.Data) }
		backward = func(_, grad tensor.Matrix) {
			tensor.AddProduct(a.Grad.Data, grad.Data, b.Value.Data)
			tensor.AddProduct(b.Grad.Data, grad.Data, a.Value.Data)
		}
	case "/":
		forward = func(y, _ tensor.Matrix) { tensor.Div(y.Data, a.Value.Data, b.Value.Data) }
		backward = func(y, grad tensor.Matrix) {
			tensor.Div(grad.Data, grad.Data, b.Value.Data)
			tensor.Add(a.Grad.Data, 1, grad.Data)
			tensor.Mul(grad.Data, grad.Data, y.Data)
			tensor.Add(b.Grad.Data, -1, grad.Data)
		}
	default:
		factor := map[string]float32{"+": 1, "-": -1}[sign]
		forward = func(y, _ tensor.Matrix) { tensor.AddScaled(y.Data, a.Value.Data, factor, b.Value.Data) }
		backward = func(_, grad tensor.Matrix) {
			tensor.Add(a.Grad.Data, 1, grad.Data)
			tensor.Add(b.Grad.Data, factor, grad.Data)
		}
	}
	return value{o.add(members*size, forward, backward, a.Node, b.Node), members}
}

func (o ops) dot(a, b value) value {
	members, size := max(a.members, b.members), a.size()
	a, b = o.widen(a, members, size), o.widen(b, members, size)
	return value{o.add(members, func(y, _ tensor.Matrix) {
		for i := range y.Data {
			y.Data[i] = tensor.Dot(a.Value.Data[i*size:(i+1)*size], b.Value.Data[i*size:])
		}
	}, func(_, grad tensor.Matrix) {
		for i, g := range grad.Data {
			tensor.Add(a.Grad.Data[i*size:(i+1)*size], g, b.Value.Data[i*size:])
			tensor.Add(b.Grad.Data[i*size:(i+1)*size], g, a.Value.Data[i*size:])
		}
	}, a.Node, b.Node), members}
}

// elementwise holds each function of one number, and what multiplies a gradient by its slope.
var elementwise = map[string]struct {
	apply func(y, x []float32)
	slope func(grad, x, y []float32)
}{
	"exp":     {tensor.Exp, func(grad, _, y []float32) { tensor.Mul(grad, grad, y) }},
	"log":     {tensor.Log, func(grad, x, _ []float32) { tensor.Div(grad, grad, x) }},
	"sqrt":    {tensor.Sqrt, func(grad, _, y []float32) { tensor.Div(grad, grad, y); tensor.Scale(grad, 0.5) }},
	"sigmoid": {tensor.Sigmoid, func(grad, _, y []float32) { tensor.MulSlope(grad, y, 0, 1, -1) }},
	"tanh":    {tensor.Tanh, func(grad, _, y []float32) { tensor.MulSlope(grad, y, 1, 0, -1) }},
	// The value has had its last use by now, so it can hold the slope.
	"softplus": {tensor.Softplus, func(grad, x, y []float32) { tensor.Sigmoid(y, x); tensor.Mul(grad, grad, y) }},
}

func (o ops) apply(name string, x value) value {
	f := elementwise[name]
	return value{o.add(x.Value.Cols, func(y, _ tensor.Matrix) { f.apply(y.Data, x.Value.Data) }, func(y, grad tensor.Matrix) {
		f.slope(grad.Data, x.Value.Data, y.Data)
		tensor.Add(x.Grad.Data, 1, grad.Data)
	}, x.Node), x.members}
}

// softmaxInto fills shares from logits, taking any that it lacks to be 0.
func softmaxInto(shares, logits []float32) {
	clear(shares[copy(shares, logits):])
	tensor.Softmax(shares)
}

// softmax gives shares of the given size, which may be one more than that of the logits.
func (o ops) softmax(x value, size int) value {
	had := x.size()
	return value{o.add(x.members*size, func(y, _ tensor.Matrix) {
		for i := range y.Rows * x.members {
			softmaxInto(regroup(y, size).Row(i), regroup(x.Value, had).Row(i))
		}
	}, func(y, grad tensor.Matrix) {
		for i := range y.Rows * x.members {
			shares, g := regroup(y, size).Row(i), regroup(grad, size).Row(i)
			tensor.Affine(g, g, 1, -tensor.Dot(g, shares))
			tensor.AddProduct(regroup(x.Grad, had).Row(i), g, shares)
		}
	}, x.Node), x.members}
}

// pick takes the member that a class names.
func (o ops) pick(from, class value) value {
	size := from.size()
	start := func(row int) int { return max(slices.Index(class.Value.Row(row), 1), 0) * size }
	return value{o.add(size, func(y, _ tensor.Matrix) {
		for row := range y.Rows {
			copy(y.Row(row), from.Value.Row(row)[start(row):])
		}
	}, func(_, grad tensor.Matrix) {
		for row := range grad.Rows {
			tensor.Add(from.Grad.Row(row)[start(row):][:size], 1, grad.Row(row))
		}
	}, from.Node, class.Node), 1}
}

// total adds up every number in a row of the nodes, and a constant.
func (o ops) total(constant float32, nodes ...*nn.Node) *nn.Node {
	return o.add(1, func(y, _ tensor.Matrix) {
		tensor.Fill(y.Data, constant)
		for _, x := range nodes {
			if x.Value.Cols == 1 {
				tensor.Add(y.Data, 1, x.Value.Data)
				continue
			}
			for row := range y.Data {
				y.Data[row] += tensor.Sum(x.Value.Row(row))
			}
		}
	}, func(_, grad tensor.Matrix) {
		for _, x := range nodes {
			if x.Value.Cols == 1 {
				tensor.Add(x.Grad.Data, 1, grad.Data)
				continue
			}
			for row, g := range grad.Data {
				tensor.Affine(x.Grad.Row(row), x.Grad.Row(row), 1, g)
			}
		}
	}, nodes...)
}

// join sets values side by side, as (x − shift)·scale.
func (o ops) join(parts []value, shift, scale []float32) *nn.Node {
	nodes := nodesOf(parts)
	return o.add(len(shift), func(y, _ tensor.Matrix) {
		for row := range y.Rows {
			out, at := y.Row(row), 0
			for _, x := range nodes {
				for _, number := range x.Value.Row(row) {
					out[at], at = (number-shift[at])*scale[at], at+1
				}
			}
		}
	}, func(_, grad tensor.Matrix) {
		for row := range grad.Rows {
			at := 0
			for _, x := range nodes {
				tensor.AddProduct(x.Grad.Row(row), grad.Row(row)[at:], scale[at:])
				at += x.Value.Cols
			}
		}
	}, nodes...)
}
