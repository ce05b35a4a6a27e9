// Package hinge joins perception to tasks. It is the only code that knows ZV
// from HV from LV.
//
// Perception sends z for each row, and the hinge is h ~ N(z, σ²). Tasks answer
// with Gaussian evidence about h. The hinge combines the two into a posterior
// for the tasks, and integrates h out to tell perception what the tasks say of z.
// A task with any other likelihood joins perception's tape through the hinge.
package hinge

import (
	"fmt"

	"github.com/bdl-studio/studio/models/block"
	"github.com/bdl-studio/studio/models/data"
	"github.com/bdl-studio/studio/models/refusal"
	"github.com/bdl-studio/studio/models/tensor"
	"github.com/bdl-studio/studio/models/view"
)

// The kinds of hinge, and the ways in which LV shares its variance.
const (
	zero, fixed, learned         = "zv", "hv", "lv"
	shared, perDimension, perRow = "shared", "dimension", "row"
)

// The range of σ², inside which float32 arithmetic is safe.
const minVariance, maxVariance = 1e-12, 1e4

const usualVariance = 0.05

// Spec declares the hinge block.
var Spec = &block.Spec{
	Name: "hinge", Title: "Hinge", Role: block.Hinge, Learns: block.Combining, Batched: true,
	Summary: "Passes perception's code to the task with some doubt, the variance σ², and passes the task's answer back.",
	Inputs: []block.Port{{Name: "code", Kind: block.CodePort, Many: true,
		Help: "Where perception puts each row. Several codes add."}},
	Outputs: []block.Port{{Name: "latent", Kind: block.LatentPort,
		Help: "The hinge variables. The evidence of several tasks adds."}},
	Params: []block.Param{
		{Name: "kind", Label: "Variance type", Default: fixed,
			Help:    "ZV trusts perception completely, HV doubts it by a set amount, and LV learns how much to doubt it.",
			Choices: []block.Choice{{Value: zero, Label: "zero"}, {Value: fixed, Label: "fixed"}, {Value: learned, Label: "learned"}}},
		{Name: "variance", Label: "Variance σ²", Default: usualVariance, Min: 0, Max: maxVariance,
			Help: "HV's value, or where LV starts. ZV ignores it."},
		{Name: "sharing", Label: "LV learns", Default: shared,
			Help: "How many variances LV learns. Per row, a net predicts each row's variance from its content.",
			Choices: []block.Choice{{Value: shared, Label: "one variance"}, {Value: perDimension, Label: "one per dimension"},
				{Value: perRow, Label: "one per row"}}},
		{Name: "feedback", Label: "Feedback", Default: "on",
			Help:    "With it off, perception trains alone and is then frozen, so the task cannot teach it.",
			Choices: []block.Choice{{Value: "on", Label: "on"}, {Value: "off", Label: "off"}}},
	},
	Variables: variables,
	Terms:     []block.Term{{Name: "exchange", Label: "hinge", Objective: block.ELBO, Of: "latent code"}},
	Views: []view.Spec{
		{Name: varianceView, Kind: view.KindMatrix, Title: "Posterior variance of the hinge", Main: true},
		{Name: meanView, Kind: view.KindMatrix, Title: "Posterior mean of the hinge"},
		{Name: mapView, Kind: view.KindMap, Title: "Map of the hinge"},
	},
	Check: func(p block.Params) *block.ParamError {
		if variance := p.Float("variance"); p.Text("kind") != zero && variance < minVariance {
			return &block.ParamError{Param: "variance", What: fmt.Sprintf("a variance of %g is no variance at all", variance),
				Fix: fmt.Sprintf("choose ZV for that, or use %g or more", minVariance)}
		}
		return nil
	},
	Build: build,
}

const varianceView, meanView, mapView = "hinge-variance", "hinge-mean", "hinge-map"

// hinge is what the variational, the sampled and the joined hinge have in common. The
// variance of row j and dimension k is level · rowScale[j] · shape[k].
type hinge struct {
	kind, sharing string
	plate         block.Plate
	rows          *data.Plate
	pool          *tensor.Pool
	latent        *block.Latent

	level           float64
	rowScale, shape []float32
	term            float64
}

func build(s *block.Setup) (block.Block, error) {
	h := hinge{
		kind: s.Params.Text("kind"), sharing: shared, plate: s.Plate, rows: s.Rows, pool: s.Pool,
		latent:   &block.Latent{Mean: tensor.New(s.Rows.Len(), s.Width)},
		rowScale: make([]float32, s.Rows.Len()), shape: make([]float32, s.Width),
	}
	if h.kind != zero {
		h.level = s.Params.Float("variance")
	}
	if h.kind == learned {
		h.sharing = s.Params.Text("sharing")
	}
	tensor.Fill(h.rowScale, 1)
	tensor.Fill(h.shape, 1)
	s.Outputs["latent"] = h.latent
	codes := block.Inputs[*block.Code](s, "code")
	for _, code := range codes {
		code.Alone, code.Latent = s.Params.Text("feedback") == "off", h.latent
	}
	if s.Joined {
		return newJoined(h, codes[0], s), nil
	}
	if codes[0].Message == block.Sample {
		if codes[0].Alone && codes[0].Net == nil {
			return nil, refusal.New(s.ID+".feedback", "this perception block learns only from the hinge's feedback", "leave it on")
		}
		return newSampled(h, codes[0], s.Key, s.Batch), nil
	}
	return newVariational(h, codes, s.ID, s.MAP), nil
}

func (h *hinge) Kind() string { return h.kind }

func (h *hinge) Variance() float64 {
	mean := func(x []float32) float64 { return tensor.LongSum(x) / float64(len(x)) }
	return h.level * mean(h.rowScale) * mean(h.shape)
}

// priorVariance writes σ² for each dimension of a row.
func (h *hinge) priorVariance(row int, out []float32) {
	tensor.Affine(out, h.shape, float32(h.level)*h.rowScale[row], 0)
}

func (h *hinge) Steps() int { return 1 }

func (h *hinge) Terms(bool) []float64 { return []float64{h.term} }

func (h *hinge) State(s *block.State) {
	block.Keep(s, "mean", h.latent.Mean.Data)
	block.Keep(s, "variance", h.latent.Variance.Data)
	block.KeepValue(s, "level", &h.level)
	block.Keep(s, "row-scale", h.rowScale)
	block.Keep(s, "shape", h.shape)
	block.KeepValue(s, "term", &h.term)
}

func (h *hinge) announce() {
	for _, listener := range h.latent.Listeners {
		listener()
	}
}

// heatmap makes either view from values that it takes over.
func (h *hinge) heatmap(name string, values []float32, note string) *view.Matrix {
	m := &view.Matrix{
		Heading:  view.Heading{Title: "Posterior variance of the hinge", Note: note},
		RowLabel: string(h.plate), ColumnLabel: "dimension", ValueLabel: "variance",
		IDs: h.rows.IDs, Titles: h.rows.Titles, Columns: view.Numbered(len(h.shape)), Values: values,
	}
	if name == meanView {
		m.Title, m.ValueLabel, m.Signed = "Posterior mean of the hinge", "mean", true
	} else if h.kind == zero && tensor.LongSum(values) == 0 {
		m.Note = "ZV has no variance: every row sits exactly where perception put it."
	}
	return m
}
