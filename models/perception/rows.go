package perception

import (
	"math"
	"slices"

	"github.com/bdl-studio/studio/models/block"
	"github.com/bdl-studio/studio/models/data"
	"github.com/bdl-studio/studio/models/nn"
	"github.com/bdl-studio/studio/models/refusal"
	"github.com/bdl-studio/studio/models/tensor"
)

// The layers that may come between whole rows and the hidden layers.
const denseLayers, convolutionalLayers, recurrentLayers = "dense", "cnn", "rnn"

var (
	layersParam = block.Param{Name: "layers", Label: "First layers", Default: denseLayers,
		Help: "What reads an image or a signal before the hidden layers do. A decoder mirrors it.",
		Choices: []block.Choice{{Value: denseLayers, Label: "none"}, {Value: convolutionalLayers, Label: "convolutional"},
			{Value: recurrentLayers, Label: "recurrent"}}}
	channelsParam = block.Param{Name: "channels", Label: "Convolution channels", Default: []int{16, 32}, Min: 1, Max: 512,
		Help: "The number of filters in each convolutional layer. Each layer halves the sides of an image."}
	cellsParam = block.Param{Name: "cells", Label: "Memory cells", Default: 64, Min: 1, Max: 1024,
		Help: "The width of the recurrent layer. It reads an image line by line, and a text word by word."}
	dimensionsParam = block.Param{Name: "dimensions", Label: "Code dimensions", Default: 8, Min: 1, Max: 1024,
		Help: "The length of the code when the block stands alone. Otherwise the task sets it."}
	shapeParams = []block.Param{layersParam, channelsParam, cellsParam}
)

// withDefaults gives some settings other defaults.
func withDefaults(params []block.Param, defaults block.Params) []block.Param {
	for i, p := range params {
		if value, ok := defaults[p.Name]; ok {
			params[i].Default = value
		}
	}
	return params
}

// isImage reports whether the content's rows are pixels, as they were loaded.
func isImage(content *data.Features) bool {
	return nn.Shape(content.Image).Size() == content.Values.Cols && !content.Prepared
}

// rowNet is a learner that sees each row whole: pixels, which words are present, or
// numbers in units of their spread. A network instead weighs words, and samples them.
type rowNet struct {
	learner
	plate  *data.Plate
	labels data.Classes
	alone  bool // the block feeds nothing
	// binary rows hold the chances of bits.
	binary bool
	shape  nn.Shape
	own    *tensor.Sparse
	source *nn.Source

	// filters are the weights that touch the rows, and filter the shape of each column of them.
	filters *nn.Param
	filter  nn.Shape
	starts  []func()
}

// newRowNet reads the content. If binarise is set, training draws bits from binary rows.
func newRowNet(s *block.Setup, binarise bool) *rowNet {
	n := &rowNet{learner: newLearner(s), plate: s.Rows, alone: s.Width == 0}
	if s.Plate == block.Items {
		n.labels = s.Data.Labels
	}
	n.binary, n.shape = n.content.Counts, nn.Shape{Height: 1, Width: n.content.Values.Cols, Channels: 1}
	if isImage(n.content) {
		n.binary, n.shape = true, nn.Shape(n.content.Image)
	}
	n.own = n.observe(&n.content.Values)
	n.source = n.tape.NewSource(n.own, binarise && isImage(n.content))
	return n
}

func (n *rowNet) observe(values *tensor.Sparse) *tensor.Sparse {
	if n.content.Counts {
		return presence(values)
	} else if n.binary {
		return values
	}
	scaled := n.content.Scale(values)
	tensor.Scale(scaled.Value, float32(math.Sqrt(float64(values.Cols))))
	return &scaled
}

// read implements block.Generative's Read.
func (n *rowNet) read(rows *data.NewRows) (*tensor.Sparse, error) {
	if rows == nil {
		return n.own, nil
	}
	converted, err := n.content.Convert(rows)
	if err != nil {
		return nil, err
	}
	return n.observe(&converted.Values), nil
}

// swap puts other rows in place of the block's own, and returns what undoes that.
func (n *rowNet) swap(x *tensor.Sparse) (undo func()) {
	n.source.From = x
	resume := n.layers.suspend()
	return func() { n.source.From = n.own; resume() }
}

// evaluate returns a node's value for each of the rows, which are read as they are.
func (n *rowNet) evaluate(node *nn.Node, x *tensor.Sparse) tensor.Matrix {
	defer n.swap(x)()
	out := tensor.New(x.Rows, node.Value.Cols)
	n.loop.Fill([]nn.Sink{{Node: node, To: out}}, x.Rows, 0)
	return out
}

func (n *rowNet) encode(rows *data.NewRows) (block.Encoded, error) {
	x, err := n.read(rows)
	if err != nil {
		return block.Encoded{}, err
	}
	defer n.swap(x)()
	return n.encodeRows(x.Rows), nil
}

// maxActivations bounds the numbers in one layer of one batch.
const maxActivations = 1 << 26

// design gives the layers that the settings ask for.
func (n *rowNet) design(s *block.Setup, layers string) (nn.Design, error) {
	d, widest := nn.Design{Shape: n.shape, Hidden: s.Params.Sizes("hidden")}, 0
	switch {
	case layers == denseLayers:
	case n.content.Counts:
		return d, refusal.New(s.ID+".layers", "these layers read images or signals, and the content is words", "use dense layers, or the drae block")
	case layers == convolutionalLayers:
		d.Channels = s.Params.Sizes("channels")
		widest = slices.Max(append([]int{0}, d.Channels...)) * n.shape.Height * n.shape.Width
	default:
		d.Cells = s.Params.Int("cells")
		widest = 8 * d.Cells * max(n.shape.Height, n.shape.Width)
	}
	if widest*n.tape.MaxRows > maxActivations {
		return d, refusal.New(s.ID+".batch", "these layers need too much memory for a batch of such rows", "use a smaller batch, or narrower layers")
	}
	return d, nil
}

// sparseShare is the mean share of a row's entries below which skipping its zeros pays.
const sparseShare = 0.2

// addEncoder returns the last hidden layer of the masked rows.
func (n *rowNet) addEncoder(d nn.Design, noise float64) *nn.Node {
	filled := float64(n.own.Len())
	if n.source.Binarises {
		filled = tensor.LongSum(n.own.Value)
	}
	var x *nn.Node
	if d.Channels == nil && d.Cells == 0 && len(d.Hidden) > 0 && filled < sparseShare*float64(n.own.Rows*n.own.Cols) {
		first := n.tape.NewSparseLayer("first", n.own.Cols, d.Hidden[0])
		if x = first.Read(n.source, float32(noise), nn.ReLU); d.Between != nil {
			x = d.Between(x)
		}
		n.filters, n.filter = first.Weights, n.shape
		n.starts = append(n.starts, func() {
			meanSquare := tensor.LongDot(n.own.Value, n.own.Value) / float64(n.own.Rows)
			tensor.Normal(first.Weights.Value.Data, n.key.For("first"))
			tensor.Scale(first.Weights.Value.Data, float32(0.5/math.Sqrt(meanSquare+1)))
		})
		d.Shape, d.Hidden = nn.Shape{Height: 1, Width: 1, Channels: d.Hidden[0]}, d.Hidden[1:]
	} else {
		x = n.tape.Mask(n.source.Node, float32(noise))
	}
	return n.addStack(n.tape.NewEncoder("encoder", d)).Apply(x)
}

func (n *rowNet) addStack(stack *nn.Stack) *nn.Stack {
	if n.filters == nil {
		n.filters, n.filter = stack.Filters, stack.Filter
	}
	n.starts = append(n.starts, func() { stack.Randomise(n.key) })
	return stack
}

// addLinear adds a layer that starts with a fraction of the spread of its input.
func (n *rowNet) addLinear(name string, inputs, outputs int, gain float64) nn.Layer {
	layer := n.tape.NewLayer(name, inputs, outputs)
	n.starts = append(n.starts, func() { layer.Randomise(n.key, gain) })
	return layer
}

// addDecoder returns layers from a code to the rows' outputs, which start at their means.
func (n *rowNet) addDecoder(name string, width int, d nn.Design) *nn.Stack {
	decoder := n.addStack(n.tape.NewDecoder(name, width, d))
	n.starts = append(n.starts, func() { n.matchMeans(decoder.Bias.Value.Data) })
	return decoder
}

// matchMeans sets the biases with which the outputs have the rows' means.
func (n *rowNet) matchMeans(biases []float32) {
	for col, mean := range n.own.ColumnMeans() {
		if rows := float64(n.own.Rows); n.binary {
			mean = nn.Bernoulli{}.Output((rows*mean + 0.5) / (rows + 1))
		}
		biases[col] = float32(mean)
	}
}

// means turns outputs into the means of their rows, in place.
func (n *rowNet) means(outputs tensor.Matrix) tensor.Matrix {
	if n.binary {
		tensor.Sigmoid(outputs.Data, outputs.Data)
	}
	return outputs
}

// decoding returns a function that runs a decoder on any codes, and gives the rows' means.
func (n *rowNet) decoding(decoder *nn.Stack, width int) func(codes tensor.Matrix) tensor.Matrix {
	room := tensor.New(n.tape.MaxRows, width)
	defer n.layers.suspend()()
	outputs := decoder.Apply(nn.Constant(n.tape.Input(room)))
	return func(codes tensor.Matrix) tensor.Matrix {
		out := tensor.New(codes.Rows, decoder.Width)
		for lo := 0; lo < codes.Rows; lo += room.Rows {
			count := copy(room.Data, codes.Data[lo*width:]) / width
			n.loop.Fill([]nn.Sink{{Node: outputs, To: out.Slice(lo, lo+count)}}, count, 0)
		}
		return n.means(out)
	}
}

func (n *rowNet) Start() {
	for _, start := range n.starts {
		start()
	}
	n.begin()
}
