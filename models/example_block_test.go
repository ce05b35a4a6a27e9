package models_test

import (
	"context"
	"fmt"
	"log"

	"github.com/bdl-studio/studio/models"
	"github.com/bdl-studio/studio/models/block"
	"github.com/bdl-studio/studio/models/data"
	"github.com/bdl-studio/studio/models/engine"
	"github.com/bdl-studio/studio/models/learn"
	"github.com/bdl-studio/studio/models/nn"
	"github.com/bdl-studio/studio/models/tensor"
	"github.com/bdl-studio/studio/samples"
)

// Linear declares a perception block whose code is a linear map of the content.
var Linear = &block.Spec{
	Name: "linear", Title: "Linear map", Role: block.Perception, Learns: block.Gradient,
	Summary: "Multiplies each row's content by a matrix.",
	Inputs:  []block.Port{{Name: "input", Kind: block.FeaturesPort, Help: "The content of each row."}},
	Outputs: []block.Port{{Name: "code", Kind: block.CodePort, Help: "Where the content puts each row.",
		Sends: block.Moments, Accepts: []block.Message{block.QuadraticAnswer, block.Likelihood}}},
	Params: []block.Param{{Name: block.RateParam, Label: "Learning rate", Default: 0.02, Min: 1e-8, Max: 1e6,
		Help: "The size of the first step."}},
	Variables: []block.Variable{
		{Symbol: "W", Name: "weights", Kind: block.Fitted, Law: `\mathcal{N}(0, I)`, Story: "Draw the weights"},
		{ID: "code", Symbol: "z", Name: "code", Kind: block.Computed, In: "rows", Law: `@W @input`, Story: "Map each row's content"},
	},
	Terms: []block.Term{{Name: "weights", Label: "weight prior", Objective: block.MAP, Of: "W"}},
	Build: buildLinear,
}

type linear struct {
	loop    learn.Loop
	content *data.Features
	rows    tensor.Sparse // what the tape reads
	layer   nn.Layer
	code    block.Code
}

// buildLinear allocates, and puts the layer on a tape. The hinge and the task add their terms to it.
func buildLinear(s *block.Setup) (block.Block, error) {
	const batch, precision = 32, 1
	l := &linear{loop: learn.NewLoop(s, batch, s.Params.Float(block.RateParam), precision), content: block.Input[*data.Features](s, "input")}
	l.rows = l.content.Scaled()
	tape := l.loop.Tape
	l.layer = tape.NewLayer("map", l.rows.Cols, s.Width)
	z := l.layer.Apply(tape.NewSource(&l.rows, false).Node, nn.Identity)
	l.code = block.Code{Message: block.Moments, Mean: tensor.New(l.rows.Rows, s.Width), Draw: l.encode,
		Encode: func(rows *data.NewRows) (block.Encoded, error) { return l.encode(rows, 1) }}
	l.code.Net = &block.Net{Tape: tape, Mean: z, Features: z, Measure: l.loop.Measure, Sent: []nn.Sink{{Node: z, To: l.code.Mean}}}
	s.Outputs["code"] = &l.code
	return l, nil
}

func (l *linear) Start() {
	l.layer.Randomise(l.loop.Key, 1)
	l.send()
}

func (l *linear) Steps() int {
	if l.code.Alone { // feedback is off, and the block has no data of its own to learn
		return 0
	}
	return l.loop.Batches()
}

func (l *linear) Step(clock block.Clock) error {
	if l.loop.Learn(clock); clock.Step == l.Steps()-1 {
		l.send()
	}
	return learn.Check(l.code.Net.Mean)
}

func (l *linear) send() { l.loop.Fill(l.code.Net.Sent, l.rows.Rows, l.loop.Key) }

// encode gives the codes of new rows or, if rows is nil, of the block's own.
func (l *linear) encode(rows *data.NewRows, _ int) (block.Encoded, error) {
	if rows != nil {
		content, err := l.content.Convert(rows)
		if err != nil {
			return block.Encoded{}, err
		}
		defer func(own tensor.Sparse) { l.rows = own }(l.rows)
		l.rows = l.content.Scale(&content.Values)
	}
	return l.loop.Encode(l.code.Net, l.rows.Rows, l.loop.Key), nil
}

func (l *linear) Terms(bool) []float64 { return []float64{l.loop.LogPrior()} }

func (l *linear) State(s *block.State) {
	block.Keep(s, "code/mean", l.code.Mean.Data)
	l.loop.State(s)
}

// Put a block of your own in the place of a preset's own.
func Example_newBlock() {
	graph, _ := samples.Preset("bbb-classifier")
	exitOn(graph.Set("perception.type", "linear"))
	files, err := samples.Files("moons")
	exitOn(err)
	trainer, err := models.New(graph, files, engine.Options{Seed: 1}, Linear)
	exitOn(err)
	defer trainer.Close()
	result, err := trainer.Train(context.Background(), nil)
	exitOn(err)
	fmt.Println("over 75% right:", result.Metrics["accuracy"] > 0.75)
	// Output: over 75% right: true
}

func exitOn(err error) {
	if err != nil {
		log.Fatal(err)
	}
}
