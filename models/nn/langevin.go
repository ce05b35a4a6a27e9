package nn

import (
	"math"

	"github.com/bdl-studio/studio/models/rng"
	"github.com/bdl-studio/studio/models/tensor"
)

// Langevin samples a tape's weights, and the noise in its activations, from the
// density whose log is the sum of the terms and the priors. It has no Metropolis
// step, so it is exact only as the rate tends to zero.
//
// Weights follow stochastic gradient Langevin dynamics with Adam's second moment
// as the preconditioner (Li, Chen, Carlson and Carin, 2016).
type Langevin struct {
	*Adam
	key rng.Key
	// Batches is the number of steps in an epoch, and WarmUp the number of first
	// steps that only climb, by Adam.
	Batches, WarmUp int
	// Noises lists the activations that Noisy made.
	Noises []*Noise
	// With Momentum, weights follow stochastic gradient Hamiltonian Monte Carlo (Chen, Fox
	// and Guestrin, 2014), with the friction 1 − Momentum. Temperature scales the variance
	// of their noise.
	Momentum, Temperature float32
	// Cold draws nothing: weights climb by Adam, and activations by gradient steps.
	Cold bool
	// While Suspended is set, activations equal their means.
	Suspended bool

	noise                 *Noise
	stepKey               rng.Key
	damping               float32
	scratch               []tensor.Matrix // by worker
	lazy, dense, activate func(lo, hi, worker int)
}

// Noise is the state of a layer's activations x = mean + sd·ε. Sampling ε in
// place of x has the same target, and lets a weight move without waiting for the
// activations of every row to follow.
type Noise struct {
	Epsilon tensor.Matrix // rows × width
	// For each row: its number of updates, and their mean squared gradient, which
	// estimates the trace of the curvature.
	Visits    []int32
	Curvature []float32

	sampler *Langevin
	sd      float32
	x, y    *Node
}

const (
	// BiasPrecision is the precision of the wide prior that Langevin gives to free
	// weights, whose posterior could otherwise be improper.
	BiasPrecision = 0.01
	// maxContraction bounds the step size where gradients have been tiny: it is the
	// most that the weights' prior alone may shrink a weight in a step.
	maxContraction = 0.1
	sliceLen       = 4096
)

// NewLangevin returns a sampler for every weight on the tape, present or to come.
func NewLangevin(tape *Tape, key rng.Key) *Langevin {
	l := &Langevin{Adam: NewAdam(tape), key: key, Temperature: 1}
	for range tape.Pool.Threads() {
		l.scratch = append(l.scratch, tensor.New(2, sliceLen))
	}
	l.lazy, l.dense, l.activate = l.lazyRows, l.denseSlice, l.moveNoise
	return l
}

// Noisy returns a node that is N(x, 1/precision) for each of a plate's rows.
func (l *Langevin) Noisy(x *Node, rows int, precision float64) *Node {
	n := &Noise{Epsilon: tensor.New(rows, x.Value.Cols), Visits: make([]int32, rows), Curvature: make([]float32, rows),
		sampler: l, sd: float32(1 / math.Sqrt(precision)), x: x}
	n.y, l.Noises = l.tape.Add(n, x.Value.Cols, x), append(l.Noises, n)
	return n.y
}

// Forward implements Op.
func (n *Noise) Forward() {
	if n.sampler.Suspended {
		copy(n.y.Value.Data, n.x.Value.Data)
		return
	}
	for i, row := range n.sampler.tape.Batch.Rows {
		tensor.AddScaled(n.y.Value.Row(i), n.x.Value.Row(i), n.sd, n.Epsilon.Row(int(row)))
	}
}

// Backward implements Op.
func (n *Noise) Backward() { tensor.Add(n.x.Grad.Data, 1, n.y.Grad.Data) }

// Step is as for Adam, and also moves the activations of the batch's rows. No
// layer may be wider than 4096.
func (l *Langevin) Step(step int, rate, decay float32) {
	if step <= l.WarmUp {
		l.Adam.Step(step, rate, decay)
		return
	} else if l.Cold {
		l.Adam.Step(step, rate, decay)
	} else {
		l.moveWeights(step, rate, decay)
	}
	for i, noise := range l.Noises {
		l.noise, l.stepKey = noise, l.key.At(i)
		l.tape.Pool.For(len(l.tape.Batch.Rows), RowGrain, l.activate)
	}
}

func (l *Langevin) moveWeights(step int, rate, decay float32) {
	l.step, l.rate, l.damping = int32(step), rate, decay/maxContraction
	for _, p := range l.tape.Params {
		l.param, l.decay, l.stepKey = p, decay, l.key.For(p.Name).At(step)
		if p.Free {
			l.decay = BiasPrecision / float32(l.Batches)
		}
		if p.slots == nil {
			l.tape.Pool.For(len(p.Value.Data), sliceLen, l.dense)
			p.Clocks[0], p.Clocks[1] = p.Clocks[0]+1, l.step
		} else {
			l.tape.Pool.For(len(p.reached), 64, l.lazy)
			p.release()
		}
	}
}

func (l *Langevin) denseSlice(lo, hi, worker int) {
	p := l.param
	l.move(p.Value.Data[lo:hi], p.grad.Data[lo:hi], p.First.Data[lo:hi], p.Second.Data[lo:hi], p.Clocks, l.stepKey.At(lo), worker)
}

func (l *Langevin) lazyRows(lo, hi, worker int) {
	p := l.param
	for slot := lo; slot < hi; slot++ {
		if slot+lookAhead < hi {
			p.prefetch(slot + lookAhead)
		}
		row := int(p.reached[slot])
		clock := p.Clocks[2*row : 2*row+2]
		l.move(p.Value.Row(row), p.grad.Row(slot), p.First.Row(row), p.Second.Row(row), clock, l.stepKey.At(row), worker)
		clock[0], clock[1] = clock[0]+1, l.step
	}
}

// move does w += h·∇log p + N(0, 2h). The gradient stands for the steps since
// the weights last moved, and so is that share of an epoch's whole gradient.
func (l *Langevin) move(w, grad, first, second []float32, clock []int32, key rng.Key, worker int) {
	gap := float32(l.step - clock[1])
	// Adam's correction also undoes the bias of the first moment, which is gone after a few updates.
	rate := l.rate * l.correction[min(max(int(clock[0]), 20), len(l.correction)-1)]
	s := tensor.AdamStep{Rate: rate, Decay: l.decay * gap, Beta1: l.Momentum, Beta2: beta2, Epsilon: rate * gap * l.damping}
	tensor.Adam(w, grad, first, second, s)

	sd, noise, share := l.scratch[worker].Row(0)[:len(w)], l.scratch[worker].Row(1)[:len(w)], gap/float32(l.Batches)
	tensor.Sqrt(sd, second)
	friction := 1 - l.Momentum
	variance := 2 * rate * share * l.Temperature * friction * friction
	tensor.Affine(sd, sd, 1/variance, s.Epsilon/variance)
	tensor.Sqrt(sd, sd)
	tensor.Normal(noise, key)
	tensor.Div(noise, noise, sd)
	tensor.Add(w, 1, noise)
	if l.Momentum > 0 { // the velocity is rate·first/(√second + ε), and keeps the noise
		tensor.Mul(noise, noise, sd)
		tensor.Mul(noise, noise, sd)
		tensor.Add(first, variance/rate, noise)
	}
}

// moveNoise takes a step of Leimkuhler and Matthews (2013) for each row's ε. It
// averages two successive draws, which makes it exact for a Gaussian at any
// stable step size.
func (l *Langevin) moveNoise(lo, hi, worker int) {
	n := l.noise
	draw := l.scratch[worker].Row(0)[:n.Epsilon.Cols]
	for i := lo; i < hi; i++ {
		row := int(l.tape.Batch.Rows[i])
		epsilon, grad := n.Epsilon.Row(row), n.y.Grad.Row(i)
		n.Visits[row]++
		n.Curvature[row] += (n.sd*n.sd*tensor.Dot(grad, grad) - n.Curvature[row]) / float32(n.Visits[row])
		h := 1 / (2 + n.Curvature[row]/2)
		tensor.Scale(epsilon, 1-h)
		tensor.Add(epsilon, h*n.sd, grad)
		for visit := 0; visit < 2 && !l.Cold; visit++ {
			tensor.Normal(draw, l.stepKey.At(row).At(int(n.Visits[row])+visit))
			tensor.Add(epsilon, float32(math.Sqrt(float64(h)/2)), draw)
		}
	}
}
