package hinge

import (
	"fmt"

	"github.com/bdl-studio/studio/models/block"
	"github.com/bdl-studio/studio/models/tensor"
	"github.com/bdl-studio/studio/models/view"
)

// collapsedShare is the share of the variance between rows below which a learned
// σ² moves no row visibly.
const collapsedShare = 1e-4

// Failures names a learned variance that has fallen to nothing.
func (h *hinge) Failures(p block.Params) []block.Failure {
	between := 0.0
	for _, variance := range h.latent.Mean.ColumnVariances() {
		between += variance / float64(len(h.shape))
	}
	if h.kind != learned || h.Variance() >= collapsedShare*between {
		return nil
	}
	f := block.Failure{Name: "collapsed-hinge", Title: "Collapsed hinge",
		Evidence: fmt.Sprintf("LV ended at σ² = %.2g, against %.2g between rows, so it acts as ZV and the task can move no row.", h.Variance(), between),
		Advice:   "It started too low to recover. Start it higher.", Fix: []block.Change{p.Change("variance", usualVariance)}}
	if p.Float("variance") >= collapsedShare*between {
		f.Advice, f.Fix = "If the content explains the rows, that is right. Hold σ² fixed to find out.", []block.Change{p.Change("kind", fixed)}
	}
	return []block.Failure{f}
}

func doubt(own, sent float64, posterior tensor.Matrix) view.Doubt {
	d := view.NewDoubt("hinge variables", own+sent, posterior)
	if d.Prior == 0 {
		d.Remark = "ZV passes the code on as it is, with no doubt."
	} else if sent > 0 {
		d.Remark = fmt.Sprintf("The prior is σ² = %.2g, plus %.2g that perception sends.", own, sent)
	}
	return d
}

func (v *variational) Doubts() []view.Doubt {
	sent := 0.0
	for _, code := range v.codes {
		sent += code.Variance.Mean()
	}
	d := doubt(v.Variance(), sent, v.latent.Variance)
	if v.points && d.Prior > 0 {
		d.Remark = "MAP keeps one point for each row, so only perception's own variance shows."
	}
	return []view.Doubt{d}
}

func (s *sampled) Doubts() []view.Doubt {
	_, variance := s.conditionals()
	d := doubt(s.Variance(), 0, variance)
	if d.Prior > 0 {
		d.Remark = "Given the sampler's latest draw of every other variable."
	}
	return []view.Doubt{d}
}
