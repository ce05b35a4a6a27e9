package nn

import (
	"fmt"
	"math"
	"slices"

	"github.com/bdl-studio/studio/models/rng"
	"github.com/bdl-studio/studio/models/tensor"
)

// Design lists the layers between data and a code, from the data's side. Any may be absent.
type Design struct {
	Shape Shape
	// Channels has the width of each convolution. Each halves the image.
	Channels []int
	// Cells is the width of an LSTM that goes down the lines of the image, or along a signal.
	Cells int
	// Hidden has the width of each dense layer.
	Hidden []int
	// Between, if set, gives what the next layer sees of a hidden layer's output.
	Between func(*Node) *Node
}

// Stack is a chain of ReLU layers. It can be applied to several inputs, which then share them.
type Stack struct {
	// Width is that of the output.
	Width int
	// Filters are the weights that touch the data, and Filter the shape of each column
	// of them. Only an encoder that starts with a convolution or a dense layer has any.
	Filters *Param
	Filter  Shape
	// Bias has a number for each column of a decoder's output.
	Bias *Param

	tape   *Tape
	name   string
	layers []func(*Node) *Node
	starts []func(rng.Key)
}

const (
	filterSize, filterStride = 4, 2
	// reluGain keeps the spread of a signal through a ReLU layer (He and others, 2015).
	reluGain = math.Sqrt2
)

// Apply returns the output of the last layer.
func (s *Stack) Apply(x *Node) *Node {
	for _, layer := range s.layers {
		x = layer(x)
	}
	return x
}

// Randomise draws the starting weights.
func (s *Stack) Randomise(key rng.Key) {
	for _, start := range s.starts {
		start(key)
	}
}

func (s *Stack) nextName() string { return fmt.Sprint(s.name, len(s.starts)+1) }

func (s *Stack) add(width int, apply func(*Node) *Node, start func(rng.Key)) {
	s.Width, s.layers, s.starts = width, append(s.layers, apply), append(s.starts, start)
}

// activation returns what follows a layer, and the gain of its starting weights.
func activation(last bool) (Activation, float64) {
	if last {
		return Identity, 0.5
	}
	return ReLU, reluGain
}

func (s *Stack) addDense(width int, last bool) Layer {
	layer := s.tape.NewLayer(s.nextName(), s.Width, width)
	after, gain := activation(last)
	s.add(width, func(x *Node) *Node { return layer.Apply(x, after) }, func(key rng.Key) { layer.Randomise(key, gain) })
	return layer
}

func (s *Stack) addHidden(d Design, width int) Layer {
	layer := s.addDense(width, false)
	if d.Between != nil {
		s.layers = append(s.layers, d.Between)
	}
	return layer
}

func (s *Stack) addConv(c Conv, last bool) {
	after, gain := activation(last)
	if c.transposed { // an output hears the coarse channels, at those places of the filter that reach it
		gain *= math.Sqrt(float64(c.fine.Size()) / float64(c.coarse.Size()))
	}
	s.add(c.Out.Size(), func(x *Node) *Node { return c.Apply(x, after) }, func(key rng.Key) { c.Randomise(key, gain) })
}

// lines returns the number of steps in which an LSTM goes through an image.
func (s Shape) lines() int {
	if s.Height == 1 {
		return s.Width
	}
	return s.Height
}

// Randomise draws an LSTM's weights, and opens its forget gates.
func (l LSTM) Randomise(key rng.Key) {
	l.Recurrent.Randomise(key, 0.5)
	tensor.Fill(ForgetGate.Of(l.Recurrent.Bias.Value.Data), 2)
	if l.Input != nil {
		Layer{Weights: l.Input}.Randomise(key, 1)
	}
}

// NewEncoder adds the layers from rows of the design's shape to the last hidden layer.
func (t *Tape) NewEncoder(name string, d Design) *Stack {
	s, shape := &Stack{tape: t, name: name, Width: d.Shape.Size()}, d.Shape
	for i, channels := range d.Channels {
		c := t.NewConv(s.nextName(), shape, channels, filterSize, filterStride)
		s.addConv(c, false)
		if shape = c.Out; i == 0 {
			s.Filters, s.Filter = c.Weights, c.Filter()
		}
	}
	if d.Cells > 0 {
		lstm, packing := t.NewLSTM(s.nextName(), s.Width/shape.lines(), d.Cells), t.newEvenPacking(shape.lines())
		s.add(2*d.Cells, func(x *Node) *Node {
			steps := packing.Split(x)
			return Last(lstm.Apply(packing, &steps, nil))
		}, lstm.Randomise)
	}
	for _, width := range d.Hidden {
		if layer := s.addHidden(d, width); len(s.starts) == 1 {
			s.Filters, s.Filter = layer.Weights, d.Shape
		}
	}
	return s
}

// NewDecoder adds the mirror of NewEncoder, from a code of the given width to rows
// of the design's shape. Its last layer is linear, so it gives logits or means.
func (t *Tape) NewDecoder(name string, inputs int, d Design) *Stack {
	s, shapes := &Stack{tape: t, name: name, Width: inputs}, []Shape{d.Shape}
	for i, channels := range d.Channels {
		shapes = append(shapes, newWindow(shapes[i], channels, filterSize, filterStride).coarse)
	}
	for _, width := range slices.Backward(d.Hidden) {
		s.addHidden(d, width)
	}
	if coarsest := shapes[len(d.Channels)]; d.Cells > 0 {
		s.addWriter(coarsest, d.Cells, len(d.Channels) == 0)
	} else {
		s.Bias = s.addDense(coarsest.Size(), len(d.Channels) == 0).Bias
	}
	for i, channels := range slices.Backward(d.Channels) {
		c := t.newTransposedConv(s.nextName(), shapes[i], channels, filterSize, filterStride)
		s.addConv(c, i == 0)
		s.Bias = c.Bias
	}
	return s
}

// addWriter adds an LSTM that starts from its input, and writes a line at each step.
func (s *Stack) addWriter(out Shape, cells int, last bool) {
	t, steps := s.tape, out.lines()
	s.addDense(2*cells, true)
	lstm, packing := t.NewLSTM(s.nextName(), 0, cells), t.newEvenPacking(steps)
	s.add(steps*cells, func(x *Node) *Node { return lstm.Apply(packing, nil, x).Outputs.Join() }, lstm.Randomise)
	line := t.newTransposedConv(s.nextName(), Shape{1, steps, out.Size() / steps}, cells, 1, 1)
	s.addConv(line, last)
	s.Bias = line.Bias
}
