package script

import (
	"github.com/bdl-studio/studio/models/compare"
	"github.com/bdl-studio/studio/models/engine"
	"github.com/bdl-studio/studio/models/sim"
	"github.com/bdl-studio/studio/models/view"
)

// The two processes exchange gobs over the child's standard streams. One cell
// computes at a time, so whatever the child sends is from the cell that the
// parent addressed last.

// order goes to the child. It starts a cell, answers its request, or cancels it.
type order struct {
	Execution int
	Start     *start
	Reply     *Reply
	Refusal   string // in place of a Reply
	Cancel    bool
}

type start struct {
	Source  string
	Inputs  map[string]int // the execution that defined each name
	Defines []string
	Forget  []int
}

// report comes from the child: a request, or else the end of the cell.
type report struct {
	Request *Request
	Outputs []sentOutput
	Shapes  map[string]Shape
	Fault   *Error
	Lost    bool // an input was forgotten
}

// sentOutput carries its view as JSON, which every kind of view has.
type sentOutput struct {
	Output   Output
	ViewKind view.Kind
	ViewJSON []byte
}

// Shape is what completion knows of a value.
type Shape struct {
	Type  string
	Words []string // strings that its methods take, such as the names of views
}

// Verb is what a request asks for.
type Verb int

// The verbs. They are all that code can do outside its own process.
const (
	DescribeData Verb = iota // Data
	ReadData                 // Data, Part
	Train                    // Model, Data, Seed
	Compare                  // those, and Against, Seeds, Budget and Baselines
	ReadView                 // View
	Yield                    // nothing: the cell is still computing, and can be made to wait
)

// Trains reports whether the verb may take long. That time does not count against the cell.
func (v Verb) Trains() bool { return v == Train || v == Compare }

// Request is a cell's call on its session. Each verb uses the fields that it names.
type Request struct {
	Verb           Verb
	Model, Against []byte // model files
	Data           Data
	Part           string
	Seed           int64
	Seeds, Budget  int
	Baselines      bool
	View           Live
}

// Data names a data set, or says how to simulate one. The zero value is a model's sample.
type Data struct {
	Name      string
	Simulated *sim.ReadersConfig
}

// Reply answers a request.
type Reply struct {
	Columns []Column // ReadData, ReadView

	Sizes map[string]int // DescribeData
	Parts []string
	Notes []string

	Subject Subject // Train, Compare
	Views   []string
	Lead    string // the view that sums it up
	Metric  string
	Result  engine.Result
	Report  compare.Report
}

// Column is a column of a table: numbers or, if Texts is not nil, text.
type Column struct {
	Name    string
	Numbers []float64
	Texts   []string
}
