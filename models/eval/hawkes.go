package eval

import (
	"math"

	"gonum.org/v1/gonum/stat"

	"github.com/bdl-studio/studio/models/data"
	"github.com/bdl-studio/studio/models/internal/timeline"
	"github.com/bdl-studio/studio/models/tensor"
)

const (
	// hawkesKernels is the number of exponential decays that each pair of types has.
	hawkesKernels = 6
	// EM stops when a round gains less than hawkesGain nats an event, or when it has
	// run hawkesRounds or handled hawkesWork weights.
	hawkesGain, hawkesRounds, hawkesWork = 2e-5, 500, 2e10
	// hawkesCount is the events that the prior adds to each weight, so that none is zero.
	hawkesCount = 0.01
)

// hawkes is a multivariate Hawkes process: every event raises every type's intensity, by
// a sum of exponentials. With the decays fixed the likelihood is concave, and EM finds its top.
type hawkes struct {
	unit   float64 // of time, the mean gap
	decays [hawkesKernels]float64
	// weights has a row for each type: a weight for each decay and type, then the base rate.
	weights tensor.Matrix
}

// stride is a time with no event in it, and the event that ends it, or -1.
type stride struct {
	line, kind int32
	length     float32
	kept       [hawkesKernels]float32 // the share of each kernel that is left after it
	// Heard strides only excite later ones. The first of a line is one.
	heard, first bool
}

// strides cuts lines at their events and at a time, before which they are only heard.
func (h *hawkes) strides(lines *data.Timelines, from float64) (all []stride) {
	for line := range lines.IDs {
		now, start, end := 0.0, lines.Start[line], lines.Start[line+1]
		add := func(until float64, kind int32, first bool) {
			s := stride{line: int32(line), kind: kind, length: float32((until - now) / h.unit), heard: first || until <= from, first: first}
			for d, decay := range h.decays {
				s.kept[d] = float32(math.Exp(-min(decay*float64(s.length), 30)))
			}
			all, now = append(all, s), until
		}
		for i := start; i <= end && start < end; i++ {
			until, kind := lines.End, int32(-1)
			if i < end {
				until, kind = lines.Times[i], lines.Types[i]
			}
			if i == start {
				now = until
			} else if now < from && from < until {
				add(from, -1, false)
			}
			add(until, kind, i == start)
		}
	}
	return all
}

// follow visits the strides that are not only heard, with the excitations at their ends. If
// integrals is not nil, it holds their integrals over the stride.
func (h *hawkes) follow(strides []stride, integrals []float32, visit func(s *stride, excited []float32)) {
	types, excited := h.weights.Rows, make([]float32, h.weights.Cols)
	for i := range strides {
		s := &strides[i]
		if s.first {
			clear(excited)
			excited[len(excited)-1] = 1
		}
		for d, kept := range s.kept {
			own := excited[d*types:][:types]
			if integrals != nil {
				tensor.Affine(integrals[d*types:][:types], own, float32(-math.Expm1(-h.decays[d]*float64(s.length))/h.decays[d]), 0)
				integrals[len(integrals)-1] = s.length
			}
			tensor.Affine(own, own, kept, 1e-15) // never denormal, which is slow
		}
		if !s.heard {
			visit(s, excited)
		}
		for d := 0; d < hawkesKernels && s.kind >= 0; d++ {
			excited[d*types+int(s.kind)] += float32(h.decays[d])
		}
	}
}

// fitHawkes spreads the decays from the shortest gaps to thirty mean ones.
func fitHawkes(train *data.Timelines) *hawkes {
	gaps, types := timeline.Gaps(train), len(train.TypeNames)
	h := &hawkes{unit: stat.Mean(gaps, nil), weights: tensor.New(types, hawkesKernels*types+1)}
	fastest, slowest := min(h.unit/timeline.Quantile(gaps, 0.02), 1e6), 1.0/30
	for d := range h.decays {
		h.decays[d] = slowest * math.Pow(fastest/slowest, float64(d)/(hawkesKernels-1))
	}
	strides, width := h.strides(train, math.Inf(-1)), h.weights.Cols
	integrals, totals, exposure := make([]float32, width), make([]float64, width), make([]float32, width)
	h.follow(strides, integrals, func(*stride, []float32) {
		for k, integral := range integrals {
			totals[k] += float64(integral)
		}
	})
	for k, total := range totals {
		exposure[k] = float32(total + 1)
	}
	tensor.Fill(h.weights.Data, 0.5/float32(width))
	for kind := range types {
		h.weights.Row(kind)[width-1] = 0.5 / float32(types)
	}
	shares, last := tensor.New(types, width), math.Inf(-1)
	for range min(hawkesRounds, max(int(hawkesWork/float64(len(strides)*width)), 20)) {
		clear(shares.Data)
		score := 0.0
		h.follow(strides, nil, func(s *stride, excited []float32) {
			if s.kind >= 0 {
				rate := tensor.Dot(excited, h.weights.Row(int(s.kind)))
				tensor.Add(shares.Row(int(s.kind)), 1/rate, excited)
				score += math.Log(float64(rate))
			}
		})
		for kind := range types {
			own := h.weights.Row(kind)
			score -= tensor.LongDot(own, exposure)
			tensor.Mul(own, own, shares.Row(kind))
			tensor.Affine(own, own, 1, hawkesCount)
			tensor.Div(own, own, exposure)
		}
		if score-last < hawkesGain*float64(len(train.Times)) {
			break
		}
		last = score
	}
	return h
}

// score tells a tally of everything after a time.
func (h *hawkes) score(lines *data.Timelines, from float64, t *tally) {
	integrals, all, chances := make([]float32, h.weights.Cols), make([]float32, h.weights.Cols), make([]float32, h.weights.Rows)
	tensor.AddColumnSums(all, h.weights)
	kinds := tensor.Range(h.weights.Rows)
	h.follow(h.strides(lines, from), integrals, func(s *stride, excited []float32) {
		if t.wait(s.line, float64(s.length)*h.unit, float64(tensor.Dot(all, integrals))); s.kind >= 0 {
			tensor.DotRows(chances, excited, h.weights, kinds)
			rate := tensor.Sum(chances)
			tensor.Scale(chances, 1/rate)
			t.event(s.line, s.kind, float64(rate)/h.unit, chances)
		}
	})
}
