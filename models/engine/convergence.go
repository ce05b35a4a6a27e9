package engine

import (
	"fmt"
	"slices"

	"github.com/bdl-studio/studio/models/block"
	"github.com/bdl-studio/studio/models/internal/mcmc"
	"github.com/bdl-studio/studio/models/view"
)

// ConvergenceView is the view of a sampler's diagnostics.
const ConvergenceView = "convergence"

// The most R-hat, and the least effective sample size for each chain, that Vehtari and others accept.
const goodRHat, goodSize = 1.01, 100

// Quantity is a number that a sampler gives in each epoch. None depends on the order of
// topics or factors, in which chains are free to differ.
type Quantity struct {
	Name, Label string
	Of          func(Point) view.Number
}

// Samples reports whether the model is learned by a sampler.
func (plan *Plan) Samples() bool { return plan.Objective == block.Trace }

// Quantities lists the trace, its terms, and each variance that is sampled.
func (plan *Plan) Quantities() []Quantity {
	list := []Quantity{{"total", plan.Objective.Label(), func(p Point) view.Number { return p.Total }}}
	for i, term := range plan.Terms {
		list = append(list, Quantity{term.Name, term.Label, func(p Point) view.Number { return p.Terms[i] }})
	}
	for i, hinge := range plan.hinges {
		if hinge.params.Text("kind") == "lv" {
			list = append(list, Quantity{hinge.id + ".variance", "hinge variance σ²", func(p Point) view.Number { return p.Variances[i] }})
		}
	}
	return list
}

// BurnIn returns the last epoch of the burn-in, which is the longest that a block
// asks for or, if none does, half of the run.
func (plan *Plan) BurnIn() int {
	var shares []float64
	for _, p := range plan.order {
		if share, ok := p.params["burn-in"].(float64); ok {
			shares = append(shares, share)
		}
	}
	if shares == nil {
		shares = []float64{0.5}
	}
	return int(slices.Max(shares) * float64(plan.Graph.Training.Int("epochs")))
}

// Convergence is the diagnostics of some chains.
type Convergence struct {
	Chains     int                   `json:"chains"`
	Draws      int                   `json:"draws"` // in each, after the burn-in
	Quantities []QuantityConvergence `json:"quantities"`
	Verdict    string                `json:"verdict"`
}

// QuantityConvergence is an mcmc.Diagnosis by name.
type QuantityConvergence struct {
	Name string      `json:"name"`
	Mean view.Number `json:"mean"`
	SD   view.Number `json:"sd"`
	RHat view.Number `json:"rhat"`
	Bulk view.Number `json:"essBulk"`
	Tail view.Number `json:"essTail"`
}

// Converge diagnoses the histories of chains, as far as all of them have come.
func (plan *Plan) Converge(histories [][]Point) Convergence {
	first, end := plan.BurnIn()+1, 0
	if len(histories) > 0 {
		end = len(slices.MinFunc(histories, func(a, b []Point) int { return len(a) - len(b) }))
	}
	c := Convergence{Chains: len(histories), Draws: max(end-first, 0), Quantities: []QuantityConvergence{}}
	if c.Draws < mcmc.MinDraws {
		c.Verdict = fmt.Sprintf("There is no diagnosis until each chain has %d draws after its burn-in, which ends at epoch %d.", mcmc.MinDraws, first-1)
		return c
	}
	for _, quantity := range plan.Quantities() {
		chains := make([][]float64, len(histories))
		for i, history := range histories {
			for _, point := range history[first:end] {
				chains[i] = append(chains[i], float64(quantity.Of(point)))
			}
		}
		d := mcmc.Diagnose(chains)
		c.Quantities = append(c.Quantities, QuantityConvergence{quantity.Name,
			view.Number(d.Mean), view.Number(d.SD), view.Number(d.RHat), view.Number(d.Bulk), view.Number(d.Tail)})
	}
	c.Verdict = c.verdict()
	return c
}

func (c Convergence) verdict() string {
	worst, fewest := QuantityConvergence{}, view.Number(c.Chains*c.Draws)
	for _, q := range c.Quantities { // a constant has NaNs, which fail every comparison
		if q.RHat > worst.RHat {
			worst = q
		}
		for _, size := range []view.Number{q.Bulk, q.Tail} {
			if size < fewest {
				fewest = size
			}
		}
	}
	switch {
	case worst.Name == "":
		return "Nothing varies from draw to draw, so there is nothing to diagnose."
	case worst.RHat > goodRHat:
		return fmt.Sprintf("Not converged: R-hat is %.3f for %s, and should be at most 1.01. Train for more epochs. If it stays high, the chains are in different modes.", worst.RHat, worst.Name)
	case fewest < view.Number(goodSize*c.Chains):
		return fmt.Sprintf("R-hat is at most 1.01, but the effective sample size is only %.0f, and should be %d. Train for more epochs.", fewest, goodSize*c.Chains)
	}
	return fmt.Sprintf("No sign of trouble: R-hat is at most %.3f, and the effective sample size at least %.0f.", worst.RHat, fewest)
}

// Sheet has a row for each quantity. Those whose R-hat is too high stand out.
func (c Convergence) Sheet(heading view.Heading) *view.Sheet {
	sheet := &view.Sheet{Heading: heading, Rows: []view.Row{}, Columns: []view.Column{
		{Name: "quantity", Label: "quantity"}, {Name: "mean", Label: "mean", Numeric: true}, {Name: "sd", Label: "sd", Numeric: true},
		{Name: "rhat", Label: "R-hat", Numeric: true}, {Name: "ess_bulk", Label: "ESS, bulk", Numeric: true}, {Name: "ess_tail", Label: "ESS, tail", Numeric: true},
	}}
	for _, q := range c.Quantities {
		format := "%.0f"
		if max(q.Mean, -q.Mean) < 1000 {
			format = "%.3g"
		}
		sheet.Rows = append(sheet.Rows, view.Row{Strong: q.RHat > goodRHat, Cells: []view.Cell{view.TextCell(q.Name), view.NumberCell(format, q.Mean),
			view.NumberCell(format, q.SD), view.NumberCell("%.3f", q.RHat), view.NumberCell("%.0f", q.Bulk), view.NumberCell("%.0f", q.Tail)}})
	}
	return sheet
}

// convergence compares the halves of the run's own chain.
func (t *Trainer) convergence(heading view.Heading) *view.Sheet {
	c := t.Plan.Converge([][]Point{t.progress.History})
	heading.Note = c.Verdict + " One chain can only be compared with itself; run several under Compare, or with studio chains."
	return c.Sheet(heading)
}
