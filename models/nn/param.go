package nn

import (
	"math"
	"math/bits"

	"github.com/bdl-studio/studio/models/tensor"
)

// Param is a matrix of weights, with its gradient and Adam's moments.
//
// A batch reaches only a few rows of a lazy Param. Its gradient is then kept in
// slots, one for each row reached, and Adam moves those rows alone.
type Param struct {
	Name                 string
	Value, First, Second tensor.Matrix
	// Clocks has two numbers for each row of a lazy Param, or for the whole of
	// another: how many updates it has had, and the step of the last one.
	Clocks []int32
	// Free weights have no prior.
	Free bool

	grad    tensor.Matrix
	slots   []int32  // by row: its slot plus one, or 0; nil unless lazy
	reached []int32  // by slot: its row
	marks   []uint64 // scratch of reachInOrder, a bit for each row
}

// NewParam adds a matrix of zeros to the tape's weights.
func (t *Tape) NewParam(name string, rows, cols int) *Param {
	p := &Param{
		Name: name, Clocks: make([]int32, 2), grad: tensor.New(rows, cols),
		Value: tensor.New(rows, cols), First: tensor.New(rows, cols), Second: tensor.New(rows, cols),
	}
	t.Params = append(t.Params, p)
	return p
}

func (t *Tape) newBias(name string, cols int) *Param {
	p := t.NewParam(name+"/bias", 1, cols)
	p.Free = true
	return p
}

func (t *Tape) newLazyParam(name string, rows, cols int) *Param {
	p := t.NewParam(name, rows, cols)
	p.Clocks, p.slots, p.reached = make([]int32, 2*rows), make([]int32, rows), make([]int32, 0, rows)
	p.marks = make([]uint64, tensor.Chunks(rows, 64))
	return p
}

// reach returns the slot of a lazy row's gradient.
func (p *Param) reach(row int32) int {
	if p.slots[row] == 0 {
		p.reached = append(p.reached, row)
		p.slots[row] = int32(len(p.reached))
	}
	return int(p.slots[row] - 1)
}

// reachInOrder gives slots to rows in ascending order. Threads take slots from the two
// ends, so a row's weights and moments stay in one processor's cache from step to step.
func (p *Param) reachInOrder(lists ...[]int32) {
	for _, rows := range lists {
		for _, row := range rows {
			p.marks[row>>6] |= 1 << (row & 63)
		}
	}
	for word, marks := range p.marks {
		for ; marks != 0; marks &= marks - 1 {
			p.reach(int32(word<<6 + bits.TrailingZeros64(marks)))
		}
	}
	clear(p.marks)
}

// Gradient returns the gradient gathered for a row, or nil if nothing reached it.
func (p *Param) Gradient(row int) []float32 {
	if p.slots == nil {
		return p.grad.Row(row)
	}
	if p.slots[row] == 0 {
		return nil
	}
	return p.grad.Row(int(p.slots[row] - 1))
}

// Gradients returns the gradient gathered for all of a Param that is not lazy.
func (p *Param) Gradients() tensor.Matrix { return p.grad }

// DropGradient forgets the gradient gathered so far.
func (p *Param) DropGradient() {
	if p.slots == nil {
		clear(p.grad.Data)
	} else {
		clear(p.grad.Slice(0, len(p.reached)).Data)
		p.release()
	}
}

// prefetch readies the row of a slot for an optimiser.
func (p *Param) prefetch(slot int) {
	row := int(p.reached[slot])
	tensor.PrefetchToWrite(p.Value.Row(row))
	tensor.PrefetchToWrite(p.First.Row(row))
	tensor.PrefetchToWrite(p.Second.Row(row))
}

func (p *Param) release() {
	for _, row := range p.reached {
		p.slots[row] = 0
	}
	p.reached = p.reached[:0]
}

// Adam is the optimiser of Kingma and Ba (2015), with a Gaussian prior on the weights.
type Adam struct {
	tape  *Tape
	step  int32
	rate  float32
	decay float32
	// correction[n] undoes the bias of the moments after n+1 updates.
	correction []float32

	param               *Param
	moveRows, moveSlice func(lo, hi, worker int)
}

const (
	beta1, beta2 = 0.9, 0.999
	epsilon      = 1e-8
	// lookAhead is how many lazy rows ahead to prefetch: they lie all over memory.
	lookAhead = 6
)

// NewAdam returns an optimiser for every weight on the tape, present or to come.
func NewAdam(tape *Tape) *Adam {
	a := &Adam{tape: tape, correction: make([]float32, 8192)}
	for n, first, second := 0, beta1, beta2; n < len(a.correction); n, first, second = n+1, max(first*beta1, 1e-30), second*beta2 {
		a.correction[n] = float32(math.Sqrt(1-second) / (1 - first))
	}
	a.moveRows, a.moveSlice = a.lazyRows, a.denseSlice
	return a
}

// Step moves the weights uphill and clears their gradients. Steps count from 1.
// Decay is this step's share of the prior's precision; a lazy row makes up for
// the steps that it missed.
func (a *Adam) Step(step int, rate, decay float32) {
	a.step, a.rate = int32(step), rate
	for _, p := range a.tape.Params {
		a.param, a.decay = p, decay
		if p.Free {
			a.decay = 0
		}
		if p.slots == nil {
			a.tape.Pool.For(len(p.Value.Data), 8192, a.moveSlice)
			p.Clocks[0], p.Clocks[1] = p.Clocks[0]+1, a.step
		} else {
			a.tape.Pool.For(len(p.reached), 64, a.moveRows)
			p.release()
		}
	}
}

func (a *Adam) constants(clock []int32) tensor.AdamStep {
	correction := a.correction[min(int(clock[0]), len(a.correction)-1)]
	return tensor.AdamStep{Rate: a.rate * correction, Decay: a.decay * float32(a.step-clock[1]), Beta1: beta1, Beta2: beta2, Epsilon: epsilon}
}

func (a *Adam) denseSlice(lo, hi, _ int) {
	p := a.param
	tensor.Adam(p.Value.Data[lo:hi], p.grad.Data[lo:hi], p.First.Data[lo:hi], p.Second.Data[lo:hi], a.constants(p.Clocks))
}

func (a *Adam) lazyRows(lo, hi, _ int) {
	p := a.param
	for slot := lo; slot < hi; slot++ {
		if slot+lookAhead < hi {
			p.prefetch(slot + lookAhead)
		}
		row := int(p.reached[slot])
		clock := p.Clocks[2*row : 2*row+2]
		tensor.Adam(p.Value.Row(row), p.grad.Row(slot), p.First.Row(row), p.Second.Row(row), a.constants(clock))
		clock[0], clock[1] = clock[0]+1, a.step
	}
}
