package perception

import (
	"fmt"
	"slices"

	"github.com/bdl-studio/studio/models/block"
	"github.com/bdl-studio/studio/models/data"
	"github.com/bdl-studio/studio/models/internal/timeline"
	"github.com/bdl-studio/studio/models/nn"
	"github.com/bdl-studio/studio/models/refusal"
	"github.com/bdl-studio/studio/models/rng"
	"github.com/bdl-studio/studio/models/tensor"
)

var (
	pastInputs  = []block.Port{{Name: "past", Kind: block.PastPort, Help: "What is known before each prediction."}}
	nextOutputs = []block.Port{{Name: "code", Kind: block.CodePort, Help: "What the past says of the next step.",
		Sends: block.Moments, Accepts: []block.Message{block.Likelihood}}}
	memoryParams = []block.Param{
		{Name: "cells", Label: "Cells", Default: 32, Min: 1, Max: 1024, Help: "The width of the LSTM."},
		{Name: "hidden", Label: "Hidden layers", Default: []int{64}, Min: 1, Max: 4096,
			Help: "The sizes of the dense layers between the LSTM and the code. The first also reads the step's inputs."},
		{Name: "run", Label: "Steps in a run", Default: 32, Min: 1, Max: 512,
			Help: "The number of steps through which the state is carried in training. A prediction warms up on half as many."},
		{Name: block.RateParam, Label: "Learning rate", Default: 0.005, Min: 1e-8, Max: 1e6, Help: "Adam's step size. It falls in a straight line to a tenth by the last epoch."},
		{Name: "batch", Label: "Batch size", Default: 768, Min: 1, Max: 8192,
			Help: "The most rows in a gradient step. Small data uses smaller batches, so that an epoch has 16 steps."},
		{Name: "decay", Label: "Weight precision λw", Default: 30.0, Min: 0, Max: 1e9, Help: "The precision of the Gaussian prior on the weights."},
	}
)

// LSTM reads the past one step at a time.
var LSTM = &block.Spec{
	Name: "lstm", Title: "LSTM over time", Role: block.Perception, Learns: block.Gradient,
	Summary: "Carries a memory along a series or a sequence of events, and gives a code for each next step.",
	Inputs:  pastInputs, Outputs: nextOutputs, Params: memoryParams,
	Variables: []block.Variable{decay, weights,
		{ID: "state", Symbol: "s", Name: "memory", Kind: block.Computed, In: "rows", Law: `\mathrm{LSTM}(@state[t-1], @past; @W)`, Story: "Update the memory"},
		{ID: "code", Symbol: "z", Name: "code", Kind: block.Computed, In: "rows", Law: `f(@state, @past; @W)`, Story: "Read the next step's code from it"},
	},
	Terms: []block.Term{weightsTerm},
	Build: func(s *block.Setup) (block.Block, error) { return newMemory(s, 0), nil },
}

// VRNN is the variational recurrent net of Chung and others (2015).
var VRNN = &block.Spec{
	Name: "vrnn", Title: "Variational RNN", Role: block.Perception, Learns: block.Gradient,
	Summary: "An LSTM with a latent variable at each step, so that the next value can have several modes.",
	Inputs:  pastInputs, Outputs: nextOutputs,
	Params: slices.Concat([]block.Param{{Name: "latents", Label: "Latent dimensions", Default: 2, Min: 1, Max: 256, Help: "The width of each step's latent variable."}}, memoryParams),
	Variables: []block.Variable{decay, weights,
		{ID: "state", Symbol: "s", Name: "memory", Kind: block.Computed, In: "rows", Law: `\mathrm{LSTM}(@state[t-1], u_{t-1}, @past; @W)`, Story: "Update the memory"},
		{ID: "u", Symbol: "u", Name: "latent variable", In: "rows", Law: `\mathcal{N}(g(@state; @W))`, Story: "Draw the step's latent variable from a prior that the memory sets"},
		{ID: "code", Symbol: "z", Name: "code", Kind: block.Computed, In: "rows", Law: `f(@u, @state, @past; @W)`, Story: "Decode it"},
	},
	Terms: []block.Term{{Name: "latents", Label: "−KL of the latent variables", Objective: block.ELBO, Of: "u", Estimated: true}, weightsTerm},
	Build: func(s *block.Setup) (block.Block, error) {
		if block.Input[*timeline.Past](s, "past").Own == 0 {
			return nil, refusal.New(s.ID, "a variational RNN reads series, and not events", "use the type lstm")
		}
		return newMemory(s, s.Params.Int("latents")), nil
	},
}

// memory is an LSTM along the rows. Its state is [h, cell, last latent variable].
type memory struct {
	learner
	past                   *timeline.Past
	cells, latents         int
	gates, readout         nn.Layer
	hidden                 []nn.Layer
	prior, guess, inferred nn.Layer // of the latent variable: its prior, and its posterior's two layers
	recurrence             *nn.Recurrence
	kl                     *eased
}

// eased is a term that is always measured in full, but that pulls with less weight at first.
type eased struct {
	x, y   *nn.Node
	weight float32
}

func (e *eased) Forward()  { copy(e.y.Value.Data, e.x.Value.Data) }
func (e *eased) Backward() { tensor.Fill(e.x.Grad.Data, e.weight) }

// warmUpShare is the part of training in which the KL's weight rises to 1. With no such
// start, the decoder learns to do without the latent variables.
const warmUpShare = 0.4

func (m *memory) Step(clock block.Clock) error {
	if m.kl != nil {
		m.kl.weight = min(float32(clock.Epoch)/(warmUpShare*float32(clock.Epochs)), 1)
	}
	return m.learner.Step(clock)
}

func newMemory(s *block.Setup, latents int) *memory {
	m := &memory{learner: newLearner(s), past: block.Input[*timeline.Past](s, "past"), cells: s.Params.Int("cells"), latents: latents}
	m.past.Run, m.past.State, m.loop.Shuffle = min(s.Params.Int("run"), m.tape.MaxRows), 2*m.cells+latents, m.shuffle
	width := m.past.Inputs.Cols - m.past.Own + m.cells + latents
	if m.gates = m.tape.NewLayer("gates", width, 4*m.cells); latents > 0 {
		m.prior, m.inferred = m.tape.NewLayer("prior", m.cells, 2*latents), m.tape.NewLayer("posterior2", m.cells, 2*latents)
		m.guess = m.tape.NewLayer("posterior1", m.past.Inputs.Cols+m.cells, m.cells)
	}
	m.recurrence = m.tape.Recur(m.past.Inputs, m.past.First, m.past.Run, m.past.State, m.step)
	top := m.recurrence.Output
	if latents > 0 {
		m.kl = &eased{x: m.tape.Beside(nn.Span{Node: top, From: width, To: width + 1})}
		m.kl.y = m.tape.AddTerm(m.kl, m.kl.x)
		m.terms = []*nn.Node{m.kl.y}
		top = m.tape.Beside(nn.Span{Node: top, To: width})
	}
	for i, size := range s.Params.Sizes("hidden") {
		m.hidden = append(m.hidden, m.tape.NewLayer(fmt.Sprint("hidden", i+1), top.Value.Cols, size))
		top = m.hidden[i].Apply(top, nn.ReLU)
	}
	m.readout = m.tape.NewLayer("readout", top.Value.Cols, s.Width)
	m.offer(s, m.readout.Apply(top, nn.Identity), top, m.walk)
	m.code.Mean = tensor.Matrix{} // its tasks are on the tape
	return m
}

// step gives [inputs, h] and, with latent variables, [u, −KL] after them.
func (m *memory) step(t *nn.Tape, x, state *nn.Node) (output, next *nn.Node) {
	past := nn.Span{Node: x, To: x.Value.Cols - m.past.Own}
	read := t.Beside(past, nn.Span{Node: state, To: m.cells}, nn.Span{Node: state, From: 2 * m.cells, To: state.Value.Cols})
	next = t.Remember(m.gates.On(t).Apply(read, nn.Identity), state)
	h := nn.Span{Node: next, To: m.cells}
	if m.latents == 0 {
		return t.Beside(past, h), next
	}
	posterior := m.inferred.On(t).Apply(m.guess.On(t).Apply(t.Beside(nn.Whole(x), h), nn.Tanh), nn.Identity)
	u := t.Infer(m.prior.On(t).Apply(t.Beside(h), nn.Identity), posterior, x)
	return t.Beside(past, h, nn.Whole(u)), t.Beside(nn.Whole(next), nn.Span{Node: u, To: m.latents})
}

// shuffle keeps stretches of two runs together, and cuts them elsewhere each time.
func (m *memory) shuffle(rows []int32, key rng.Key) {
	stream, length := key.Stream(), 2*m.past.Run
	stretches, offset, at := tensor.Range(tensor.Chunks(len(rows), length)), stream.IntN(length), 0
	rng.Shuffle(&stream, stretches)
	for _, stretch := range stretches {
		for row := int(stretch) * length; row < min(int(stretch+1)*length, len(rows)); row, at = row+1, at+1 {
			rows[at] = int32((row + offset) % len(rows))
		}
	}
}

func (m *memory) Start() {
	m.gates.Randomise(m.key, 1)
	tensor.Fill(nn.ForgetGate.Of(m.gates.Bias.Value.Data), 1)
	for _, layer := range m.hidden {
		layer.Randomise(m.key, 1)
	}
	if m.readout.Randomise(m.key, 0.1); m.latents > 0 {
		m.guess.Randomise(m.key, 1)
		m.inferred.Randomise(m.key, 0.3)
		tensor.Normal(m.guess.Weights.Value.Row(m.past.Inputs.Cols-m.past.Own), m.key.For("own")) // the step's own value counts most
		tensor.Fill(m.inferred.Bias.Value.Data[m.latents:], -1)
	}
	m.begin()
}

// walk takes one step along each of some paths.
func (m *memory) walk(rows *data.NewRows) (block.Encoded, error) {
	walk, ok := rows.Made.(*nn.Walk)
	if !ok {
		return block.Encoded{}, block.ErrNoContent
	}
	m.recurrence.Walk = walk
	defer func() { m.recurrence.Walk = nil }()
	return m.encodeRows(walk.Inputs.Rows), nil
}
