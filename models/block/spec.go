// Package block defines what a block is: how it declares itself (Spec), what
// the training loop asks of it (Block), and the messages that cross a hinge.
//
// Blocks know each other only through this package.
package block

import (
	"slices"

	"github.com/bdl-studio/studio/models/data"
	"github.com/bdl-studio/studio/models/drawing"
	"github.com/bdl-studio/studio/models/view"
)

// Spec declares a type of block. The palette, the inspector, the checker, the
// command line's help and the reference page all derive from it.
type Spec struct {
	Name    string `json:"name"`
	Title   string `json:"title"`
	Summary string `json:"summary"`
	Role    Role   `json:"role"`
	Learns  Method `json:"learns"`

	Inputs  []Port  `json:"inputs"`
	Outputs []Port  `json:"outputs"`
	Params  []Param `json:"params"`

	// Variables is the block in plate notation. Package diagram joins it to the other blocks'.
	Variables []Variable `json:"-"`
	// Unroll, if set, gives further variables whose number depends on the settings.
	Unroll func(Params) []Variable `json:"-"`
	// Plates declares the inner plates that are not among CommonPlates.
	Plates []Axis `json:"-"`

	Terms []Term      `json:"terms"`
	Views []view.Spec `json:"views"`

	// Judged says how a task is measured on held-out data.
	Judged Judging `json:"judged,omitempty"`
	// Rejudge is the setting, as in "type=regression", that suits a task to the other kind of target: numbers or classes.
	Rejudge string `json:"-"`
	// Prediction names the view that holds a task's predictions, unless it ranks.
	Prediction string `json:"-"`

	// Width, if set, gives the width of a task's latent input where no parameter does, or that is 0.
	Width func(Params, *data.Set) int `json:"-"`
	// Objective, if set, is the strongest kind that a graph with this block can have.
	Objective Objective `json:"-"`

	// Derive, if set, makes the block a drawn one: it gives the spec that stands for this one,
	// from a drawing, which may be nil, and settings that have not been checked.
	Derive func(*drawing.Drawing, Params) (*Spec, []drawing.Fault) `json:"-"`
	// Drawing, if set, draws the block's model, for users to edit. Hinged is the plate that a hinge feeds, or empty.
	Drawing func(p Params, hinged Plate) *drawing.Drawing `json:"-"`
	// Adapt, if set, fits a copy of the spec to settings that have not been checked. It leaves the ports alone.
	Adapt func(*Spec, Params) `json:"-"`
	// Columns is what a task reads of a table by name.
	Columns Columns `json:"-"`

	// Check, if set, looks at parameters together, after each has passed alone.
	Check func(Params) *ParamError `json:"-"`
	// Reads gives a data block's loading options.
	Reads func(Params) data.Options `json:"-"`
	// Prepares gives the options with which the content that a block reads is loaded.
	Prepares func(Params) data.ContentOptions `json:"-"`
	// Notes says, before training, what the block will make of the content that it reads.
	Notes func(Params, *data.Features) []string `json:"-"`
	// Batches gives the number of rows that a task takes at a time, or 0 if it takes all at once.
	Batches func(Params) int `json:"-"`
	// Uncertain is set if the built block implements the interface of that name.
	Uncertain bool `json:"-"`
	// Batched is set if the built block is a Member, and so can sit above such a task.
	Batched bool `json:"-"`
	// Build allocates the block and connects it to its inputs. It must be
	// cheap: initial values belong in Start, which a reopened run skips.
	Build func(*Setup) (Block, error) `json:"-"`
}

// Role is a block's place in the survey's framework.
type Role string

// The roles.
const (
	Data       Role = "data"
	Perception Role = "perception"
	Hinge      Role = "hinge"
	Task       Role = "task"
)

// Method is how a block learns.
type Method string

// The methods.
const (
	Fixed      Method = "nothing"
	Gradient   Method = "gradient steps"
	Coordinate Method = "coordinate updates"
	Sampler    Method = "sampling"
	Filtering  Method = "assumed density filtering"
	Combining  Method = "combining messages"
)

// Judging is a way to measure a task on held-out data.
type Judging string

// The ways of judging, and the interface that each asks of the built block.
const (
	ByRanking    Judging = "ranking"        // Ranker
	ByCompletion Judging = "completion"     // Completer
	ByValue      Judging = "regression"     // Regressor
	ByClass      Judging = "classification" // Classifier
)

// Port is a typed end of a wire.
type Port struct {
	Name string   `json:"name"`
	Kind PortKind `json:"kind"`
	// Plate is one of RowPlates. Ports that leave it empty share one plate, which
	// the block takes from what it is wired to.
	Plate    Plate  `json:"plate,omitempty"`
	Help     string `json:"help"`
	Optional bool   `json:"optional,omitempty"`
	Many     bool   `json:"many,omitempty"` // an input that takes several wires

	// Sends and Accepts are the messages of a port that faces a hinge.
	Sends   Message   `json:"sends,omitempty"`
	Accepts []Message `json:"accepts,omitempty"`
	// Width names the parameter that sets the width of a task's latent input.
	// The hinge and the perception blocks behind it follow.
	Width string `json:"width,omitempty"`
	// Size is that width where no parameter sets it.
	Size int `json:"size,omitempty"`
	// Draws is set on a task's latent input if the task gives it a prior.
	Draws bool `json:"draws,omitempty"`
	// Reads is the role that an output of a data block needs.
	Reads data.Role `json:"reads,omitempty"`
}

// PortKind is the type of what a wire carries.
type PortKind string

// The kinds of port, with the Go type that each carries.
const (
	FeaturesPort PortKind = "features" // *data.Features
	RatingsPort  PortKind = "ratings"  // *tensor.Sparse
	LinksPort    PortKind = "links"    // *tensor.Sparse, square and symmetric
	ScoresPort   PortKind = "scores"   // Ranker
	CodePort     PortKind = "code"     // *Code
	LatentPort   PortKind = "latent"   // *Latent
	TargetPort   PortKind = "target"   // *data.Column, missing where a row has no target
)

// Plate names a set of rows.
type Plate string

// The plates. Documents are items.
const (
	Items    Plate = "items"
	Users    Plate = "users"
	Examples Plate = "examples" // the rows of a table
)

// Term is a part of the objective. Each has one owner, and higher is better.
type Term struct {
	Name      string    `json:"name"`
	Label     string    `json:"label"`
	Objective Objective `json:"objective"`
	// Of lists the IDs of the variables whose distributions the term scores, with
	// spaces between. Its formula follows from them and from the inference.
	Of string `json:"-"`
	// TeX, if set, replaces that formula. It is written like a Variable's Law, and
	// its mentions have all their indices.
	TeX string `json:"-"`
	// DrawnTeX, if set, replaces TeX when a task gives the block's code its prior.
	DrawnTeX string `json:"-"`
	// Estimated terms come from a subsample during training, and from all the
	// data at the end.
	Estimated bool `json:"estimated,omitempty"`
	// Unless names an input; when that is wired, a hinge owns this term instead.
	Unless string `json:"unless,omitempty"`
}

// Objective is the kind of quantity that a term belongs to.
type Objective string

// The kinds of objective, strongest first.
const (
	ELBO Objective = "elbo"
	MAP  Objective = "map"
	// Predictive is the log-likelihood of a net's predictions, less any penalty. It is no bound.
	Predictive Objective = "predictive"
	Trace      Objective = "trace"
)

// The proxies, which stand in for an objective in a graph that has no other term.
const (
	LogLikelihood Objective = "log-likelihood"
	Similarity    Objective = "similarity"
)

// Proxy reports whether the kind only stands in for an objective.
func (o Objective) Proxy() bool { return o == LogLikelihood || o == Similarity }

// Weaker returns the weaker of two kinds: a sum of terms is only as good as that.
func (o Objective) Weaker(other Objective) Objective {
	strength := []Objective{ELBO, MAP, Predictive, Trace, LogLikelihood, Similarity}
	return strength[max(slices.Index(strength, o), slices.Index(strength, other))]
}

// Label returns the name to show for the kind.
func (o Objective) Label() string {
	return map[Objective]string{ELBO: "ELBO", MAP: "MAP log joint", Predictive: "Predictive objective", Trace: "Sampler trace",
		LogLikelihood: "Log-likelihood", Similarity: "Similarity of likes"}[o]
}
