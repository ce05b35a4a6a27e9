package nn

import (
	"math"
	"testing"

	"github.com/bdl-studio/studio/models/rng"
	"github.com/bdl-studio/studio/models/tensor"
)

func normals(rows, cols int, key rng.Key) tensor.Matrix {
	m := tensor.New(rows, cols)
	tensor.Normal(m.Data, key)
	return m
}

// matchDifferences compares the gradient of every weight, and fails if more than
// the given share are off: a difference may straddle a kink.
func matchDifferences(t *testing.T, tape *Tape, batch Batch, kinks float64, terms ...*Node) {
	t.Helper()
	tape.Gradient(batch)
	for _, p := range tape.Params {
		off, size := 0.0, 0.0
		for i := range p.Value.Data {
			got := 0.0
			if gradient := p.Gradient(i / p.Value.Cols); gradient != nil {
				got = float64(gradient[i%p.Value.Cols])
			}
			want := slope(&p.Value.Data[i], func() float64 { return total(tape, batch, terms) })
			if size += math.Abs(want); math.Abs(got-want) > 0.01*(1+math.Abs(want)) {
				off++
			}
		}
		if off > math.Ceil(kinks*float64(len(p.Value.Data))) || size == 0 {
			t.Errorf("%s: %g of %d gradients differ from the finite differences, whose sizes sum to %g", p.Name, off, len(p.Value.Data), size)
		}
	}
}

func TestConvolutionMatchesItsDefinition(t *testing.T) {
	tape, in := newTestTape(t), Shape{5, 4, 2}
	x, conv := normals(1, in.Size(), 1), tape.NewConv("conv", in, 3, 3, 2)
	y := conv.Apply(tape.Input(x), Identity)
	randomise(tape)
	tape.Evaluate(Batch{Rows: []int32{0}}, y)
	if conv.Out != (Shape{3, 2, 3}) {
		t.Fatalf("the output is %v", conv.Out)
	}
	for at, got := range y.Value.Data {
		line, column, filter := at/6, at/3%2, at%3
		want := conv.Bias.Value.Data[filter]
		for k := range 18 {
			if i, j := 2*line+k/6-1, 2*column+k/2%3-1; i >= 0 && i < 5 && j >= 0 && j < 4 {
				want += x.Data[(i*4+j)*2+k%2] * conv.Weights.Value.Row(k)[filter]
			}
		}
		if math.Abs(float64(got-want)) > 1e-5 {
			t.Errorf("output %d is %g, want %g", at, got, want)
		}
	}
}

func TestSmoothImageLayersMatchFiniteDifferences(t *testing.T) {
	tape, in := newTestTape(t), Shape{5, 3, 2}
	x := Constant(tape.Input(normals(testRows, in.Size(), 1)))
	first := tape.NewConv("first", in, 3, 4, 2)
	second := tape.NewConv("second", first.Out, 2, 3, 1)
	coarse := second.Apply(first.Apply(x, Tanh), Tanh)
	rebuilt := tape.newTransposedConv("back", in, 2, 4, 2).Apply(coarse, Identity)
	term := tape.Reconstruct(rebuilt, x, Gaussian{Precision: 0.5})
	randomise(tape)
	matchDifferences(t, tape, Batch{Rows: tensor.Range(imageGrain + 2)}, 0, term)
}

func TestStacksMatchFiniteDifferences(t *testing.T) {
	for name, d := range map[string]Design{
		"dense":           {Shape: Shape{3, 2, 1}, Hidden: []int{5, 4}},
		"convolutional":   {Shape: Shape{5, 6, 1}, Channels: []int{3, 4}, Hidden: []int{6}},
		"recurrent":       {Shape: Shape{4, 3, 1}, Cells: 3},
		"both, on signal": {Shape: Shape{1, 7, 2}, Channels: []int{4}, Cells: 3},
	} {
		t.Run(name, func(t *testing.T) {
			tape := newTestTape(t)
			x := Constant(tape.Input(normals(testRows, d.Shape.Size(), 1)))
			encoder := tape.NewEncoder("encoder", d)
			decoder := tape.NewDecoder("decoder", encoder.Width, d)
			term := tape.Reconstruct(decoder.Apply(encoder.Apply(x)), x, Gaussian{Precision: 1})
			randomise(tape)
			if decoder.Width != d.Shape.Size() || decoder.Bias.Value.Cols != decoder.Width {
				t.Fatalf("the decoder writes %d numbers", decoder.Width)
			}
			matchDifferences(t, tape, Batch{Rows: tensor.Range(3)}, 0.1, term)
		})
	}
}

func TestMaxPoolOverWordsMatchesFiniteDifferences(t *testing.T) {
	tape, texts := newTestTape(t), [][]int32{{0, 1}, {2, 0, 3, 1}, {3}}
	packing := tape.NewPacking(4, func(row int32) int { return len(texts[row]) })
	vectors := tape.NewEmbedding("words", 4, 3).Apply(packing, func(row int32) []int32 { return texts[row] }, 0).Join()
	pooled := tape.MaxPool(tape.NewConv("conv", Shape{1, 4, 3}, 2, 3, 1).Apply(vectors, Tanh), 2)
	term := tape.Reconstruct(pooled, tape.Input(normals(3, 2, 2)), Gaussian{Precision: 3})
	randomise(tape)
	matchDifferences(t, tape, Batch{Rows: tensor.Range(3)}, 0, term)
}
