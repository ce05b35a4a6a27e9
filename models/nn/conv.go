package nn

import "github.com/bdl-studio/studio/models/tensor"

// Shape folds a node's row into an image: line by line, with the channels of a
// pixel together. A signal is an image of height 1.
type Shape struct{ Height, Width, Channels int }

// Size returns the length of a row.
func (s Shape) Size() int { return s.Height * s.Width * s.Channels }

// window ties each pixel of a coarse image to a patch of a fine one. Patches
// that cross the border read zeros there.
type window struct {
	fine, coarse          Shape
	height, width, stride int
}

func newWindow(fine Shape, channels, size, stride int) window {
	w := window{fine, Shape{tensor.Chunks(fine.Height, stride), tensor.Chunks(fine.Width, stride), channels}, size, size, stride}
	if fine.Height == 1 {
		w.height = 1
	}
	return w
}

func (w window) patchSize() int { return w.height * w.width * w.fine.Channels }

// each visits the runs of numbers that are the same in one image and in its patches.
func (w window) each(image, patches []float32, visit func(inImage, inPatch []float32)) {
	channels := w.fine.Channels
	for y := range w.coarse.Height {
		top := y*w.stride - (w.height-1)/2
		for x := range w.coarse.Width {
			left := x*w.stride - (w.width-1)/2
			from, patch := max(left, 0), patches[(y*w.coarse.Width+x)*w.patchSize():]
			run := (min(left+w.width, w.fine.Width) - from) * channels
			for line := max(top, 0); line < min(top+w.height, w.fine.Height); line++ {
				visit(image[(line*w.fine.Width+from)*channels:][:run], patch[((line-top)*w.width+from-left)*channels:][:run])
			}
		}
	}
}

// unfold copies images into their patches, whose parts past the border it leaves alone.
func (w window) unfold(patches, images tensor.Matrix) {
	for i := range images.Rows {
		w.each(images.Row(i), patches.Row(i), func(inImage, inPatch []float32) { copy(inPatch, inImage) })
	}
}

// fold adds patches to their images.
func (w window) fold(images, patches tensor.Matrix) {
	for i := range images.Rows {
		w.each(images.Row(i), patches.Row(i), func(inImage, inPatch []float32) { tensor.Add(inImage, 1, inPatch) })
	}
}

// byPixel reshapes a matrix that has a row for each coarse image, to have one for each of their pixels.
func (w window) byPixel(m tensor.Matrix) tensor.Matrix {
	pixels := w.coarse.Height * w.coarse.Width
	return tensor.Matrix{Rows: m.Rows * pixels, Cols: m.Cols / pixels, Data: m.Data}
}

// Conv is the weights of a convolution, or of its transpose. It can be applied
// to several inputs, which then share them.
type Conv struct {
	Layer // Weights is patch × coarse channels
	Out   Shape

	window
	transposed bool
}

// NewConv adds a convolution of zeros, with square filters of the given size.
// It divides the height and the width by stride, rounding up.
func (t *Tape) NewConv(name string, in Shape, channels, size, stride int) Conv {
	w := newWindow(in, channels, size, stride)
	return Conv{Layer: t.NewLayer(name, w.patchSize(), channels), Out: w.coarse, window: w}
}

// newTransposedConv adds the transpose of NewConv: it reads what that writes, and
// writes images of the shape out. Each number of those has a bias of its own.
func (t *Tape) newTransposedConv(name string, out Shape, channels, size, stride int) Conv {
	w := newWindow(out, channels, size, stride)
	layer := Layer{t.NewParam(name+"/weights", w.patchSize(), channels), t.newBias(name, out.Size()), t}
	return Conv{Layer: layer, Out: out, window: w, transposed: true}
}

// Filter returns the shape of one column of the weights.
func (c Conv) Filter() Shape { return Shape{c.height, c.width, c.fine.Channels} }

// Apply returns the node activation(filters ∗ x + bias).
func (c Conv) Apply(x *Node, activation Activation) *Node {
	t, size := c.tape, c.coarse.Height*c.coarse.Width*c.patchSize()
	op := &convOp{Conv: c, x: x, activation: activation, patches: tensor.New(t.MaxRows, size), spread: tensor.New(t.Pool.Threads()*imageGrain, size)}
	op.forwardRows, op.backwardRows = op.forward, op.backward
	op.y = t.Add(op, c.Out.Size(), x)
	return op.y
}

// imageGrain is the number of images that a thread takes at a time.
const imageGrain = 6

type convOp struct {
	Conv
	x, y       *Node
	activation Activation
	// patches unfolds the input or, if the layer is transposed, the output's gradient.
	patches                   tensor.Matrix
	spread                    tensor.Matrix // by worker: patches on their way to being folded
	forwardRows, backwardRows func(lo, hi, worker int)
}

// gather adds the filters' responses to the fine images lo to hi-1 to the coarse ones.
func (op *convOp) gather(coarse, fine tensor.Matrix, lo, hi, worker int) {
	patches := op.patches.Slice(lo, hi)
	op.unfold(patches, fine.Slice(lo, hi))
	if !coarse.Empty() {
		op.tape.Pool.Serial(worker).Mul(op.byPixel(coarse.Slice(lo, hi)), op.byPixel(patches), op.Weights.Value, tensor.Accumulate)
	}
}

// scatter is the transpose of gather.
func (op *convOp) scatter(fine, coarse tensor.Matrix, lo, hi, worker int) {
	if !fine.Empty() {
		patches := op.spread.Slice(worker*imageGrain, worker*imageGrain+hi-lo)
		op.tape.Pool.Serial(worker).Mul(op.byPixel(patches), op.byPixel(coarse.Slice(lo, hi)), op.Weights.Value, tensor.TransposeB)
		op.fold(fine.Slice(lo, hi), patches)
	}
}

// byBias reshapes the output, or its gradient, to rows that are as long as the bias.
func (op *convOp) byBias(m tensor.Matrix) tensor.Matrix {
	if op.transposed {
		return m
	}
	return op.byPixel(m)
}

func (op *convOp) Forward() { op.tape.Pool.For(op.y.Value.Rows, imageGrain, op.forwardRows) }

func (op *convOp) forward(lo, hi, worker int) {
	y := op.byBias(op.y.Value.Slice(lo, hi))
	for filled := copy(y.Data, op.Bias.Value.Data); filled < len(y.Data); filled *= 2 {
		copy(y.Data[filled:], y.Data[:filled])
	}
	if op.transposed {
		op.scatter(op.y.Value, op.x.Value, lo, hi, worker)
	} else {
		op.gather(op.y.Value, op.x.Value, lo, hi, worker)
	}
	op.activation.forward(y.Data)
}

func (op *convOp) Backward() {
	op.tape.Pool.For(op.y.Value.Rows, imageGrain, op.backwardRows)
	if op.tape.Batch.Frozen {
		return
	}
	coarse := op.y.Grad
	if op.transposed {
		coarse = op.x.Value
	}
	op.tape.Pool.Mul(op.Weights.grad, op.byPixel(op.patches.Slice(0, coarse.Rows)), op.byPixel(coarse), tensor.TransposeA|tensor.Accumulate)
	tensor.AddColumnSums(op.Bias.grad.Data, op.byBias(op.y.Grad))
}

func (op *convOp) backward(lo, hi, worker int) {
	op.activation.backward(op.y.Grad.Slice(lo, hi).Data, op.y.Value.Slice(lo, hi).Data)
	if op.transposed {
		op.gather(op.x.Grad, op.y.Grad, lo, hi, worker)
	} else {
		op.scatter(op.x.Grad, op.y.Grad, lo, hi, worker)
	}
}

// MaxPool returns the node that has the largest value of each channel of x.
func (t *Tape) MaxPool(x *Node, channels int) *Node {
	op := &maxPoolOp{x: x}
	op.y = t.Add(op, channels, x)
	return op.y
}

type maxPoolOp struct{ x, y *Node }

func (op *maxPoolOp) Forward() {
	for i := range op.y.Value.Rows {
		top, image := op.y.Value.Row(i), op.x.Value.Row(i)
		for at := copy(top, image); at < len(image); at += len(top) {
			tensor.Max(top, top, image[at:])
		}
	}
}

func (op *maxPoolOp) Backward() {
	for i := range op.y.Value.Rows {
		top, image := op.y.Value.Row(i), op.x.Value.Row(i)
		for channel, grad := range op.y.Grad.Row(i) {
			at := channel
			for at+len(top) < len(image) && image[at] != top[channel] {
				at += len(top)
			}
			op.x.Grad.Row(i)[at] += grad
		}
	}
}
