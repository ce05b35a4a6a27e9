// Package notebook holds a notebook's document, its Markdown form, and the
// session that keeps its cells' results in step with it. It knows nothing of HTTP.
package notebook

import (
	"crypto/rand"
	"fmt"
	"math"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/bdl-studio/studio/models/refusal"
)

// Format is the version of a document, as JSON and as Markdown.
const Format = 1

// The limits of a document.
const (
	MaxBytes = 4 << 20 // as Markdown
	MaxCells = 1000
)

// Document is a notebook as it is stored. It holds no results.
type Document struct {
	Format   int    `json:"format"`
	Title    string `json:"title"`
	Summary  string `json:"summary,omitempty"`
	Language string `json:"language,omitempty"` // of the prose, such as "en" or "zh"
	Cells    []Cell `json:"cells"`
}

// Kind names a type of cell.
type Kind string

// The kinds of cell.
const (
	Markdown Kind = "markdown"
	Code     Kind = "code"
	Model    Kind = "model"
	Train    Kind = "train"
	Compare  Kind = "compare"
	View     Kind = "view"
	Control  Kind = "control"
	Question Kind = "question"
)

// Widget names a type of control.
type Widget string

// The controls. A slider or number defines a number, a toggle a bool, and the
// others a string.
const (
	Slider      Widget = "slider"
	Number      Widget = "number"
	Choice      Widget = "choice"
	HingePicker Widget = "hinge"
	Toggle      Widget = "toggle"
)

// Cell is one cell. Each kind uses the fields that name it, and leaves the rest zero.
type Cell struct {
	// ID is unique in the document, and stays the same through edits and export.
	ID   string `json:"id"`
	Kind Kind   `json:"kind"`
	// Source is Markdown (markdown, question), Starlark (code) or a model file (model).
	Source string `json:"source,omitempty"`
	// Name is what other cells call the value of a model, train, compare, control
	// or question cell. It may be empty.
	Name string `json:"name,omitempty"`
	// Folded asks that only the cell's outputs be shown at first.
	Folded bool `json:"folded,omitempty"`

	// Train and compare. Model, Against and Data are names that cells define or,
	// failing that, the names of presets and data sets.
	Model   string `json:"model,omitempty"`
	Data    string `json:"data,omitempty"`    // by default the model's sample
	Seed    int    `json:"seed,omitempty"`    // 0 stands for 1
	Against string `json:"against,omitempty"` // compare: by default ZV, HV and LV
	Seeds   int    `json:"seeds,omitempty"`   // compare: 0 is a quick look, on one seed
	Budget  int    `json:"budget,omitempty"`  // compare: tuning trials an arm

	// View. Its subject is a name that a cell defines (Of), or a stored Run or Study.
	Of    string `json:"of,omitempty"`
	Run   string `json:"run,omitempty"`
	Study string `json:"study,omitempty"`
	View  string `json:"view,omitempty"`
	User  string `json:"user,omitempty"` // whose recommendations

	// Control.
	Widget Widget  `json:"widget,omitempty"`
	Label  string  `json:"label,omitempty"`
	Value  string  `json:"value,omitempty"` // as typed: "0.01", "lv", "true"
	Min    float64 `json:"min,omitempty"`
	Max    float64 `json:"max,omitempty"`
	Step   float64 `json:"step,omitempty"` // a whole Step and Min give whole numbers
	Log    bool    `json:"log,omitempty"`  // the slider's scale
	// Bind is a setting of a model cell that follows the control: MODEL.BLOCK.SETTING,
	// or MODEL alone for the kind of every hinge.
	Bind string `json:"bind,omitempty"`

	// Choices are those of a choice control or a question. A question with none takes free text.
	Choices []string `json:"choices,omitempty"`
	Answer  string   `json:"answer,omitempty"` // question: the reader's
	// Explanation is Markdown that a question shows once it has an answer.
	Explanation string `json:"explanation,omitempty"`
}

// NewID returns an id for a new cell.
func NewID() string { return strings.ToLower(rand.Text()[:8]) }

// Equal reports whether two cells are the same in all that their kind uses.
func (c Cell) Equal(other Cell) bool { return c.markdown() == other.markdown() }

// Find returns the position of the cell with an id, or -1.
func (d Document) Find(id string) int {
	return slices.IndexFunc(d.Cells, func(c Cell) bool { return c.ID == id })
}

var validID = regexp.MustCompile(`^[A-Za-z0-9][A-Za-z0-9_-]{0,63}$`)

// Check refuses a document that cannot be stored. A cell that merely cannot run,
// as with a syntax error, is no reason: a session reports that on the cell.
func (d Document) Check() error {
	if d.Format > Format {
		return refusal.Newer("", d.Format)
	}
	if len(d.Cells) > MaxCells {
		return tooManyCells("")
	}
	seen := map[string]bool{}
	for i, cell := range d.Cells {
		if fault := cell.check(seen); fault != nil {
			fault.Where = fmt.Sprintf("cell %d", i+1)
			return fault
		}
	}
	if text := d.Markdown(); len(text) > MaxBytes {
		return tooLarge("")
	} else if !utf8.Valid(text) {
		return notText("")
	}
	return nil
}

// check adds the cell's id to those seen.
func (c Cell) check(seen map[string]bool) *refusal.Error {
	switch _, known := layouts[c.Kind]; {
	case !known:
		return refusal.New("", fmt.Sprintf("there is no kind of cell %q", c.Kind), "use markdown, code, model, train, compare, view, control or question")
	case !validID.MatchString(c.ID):
		return refusal.New("", fmt.Sprintf("%q is not a cell's id", c.ID), "use up to 64 letters, digits and dashes")
	case seen[c.ID]:
		return refusal.New("", fmt.Sprintf("two cells have the id %q", c.ID), "give one of them another")
	case math.IsNaN(0*c.Min + 0*c.Max + 0*c.Step):
		return refusal.New("", "the control's range is not finite", "give min, max and step as plain numbers")
	}
	seen[c.ID] = true
	return nil
}

func tooManyCells(where string) error {
	return refusal.New(where, fmt.Sprintf("the notebook has over %d cells", MaxCells), "split it in two")
}

func tooLarge(where string) error {
	return refusal.New(where, fmt.Sprintf("the notebook is over %d MiB", MaxBytes>>20), "split it in two, and add large tables as data sets")
}

func notText(where string) error {
	return refusal.New(where, "the notebook is not UTF-8 text", "save it as a Markdown file in UTF-8")
}
