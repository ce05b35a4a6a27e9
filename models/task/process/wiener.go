package process

import (
	"math"
	"slices"

	"github.com/bdl-studio/studio/models/block"
	"github.com/bdl-studio/studio/models/data"
	"github.com/bdl-studio/studio/models/internal/gauss"
	"github.com/bdl-studio/studio/models/internal/timeline"
	"github.com/bdl-studio/studio/models/nn"
	"github.com/bdl-studio/studio/models/tensor"
	"github.com/bdl-studio/studio/models/view"
)

const pathView = "path"

// Wiener is a level that drifts and diffuses in continuous time, seen through noise.
var Wiener = &block.Spec{
	Name: "wiener", Title: "Wiener process", Role: block.Task, Learns: block.Gradient, Judged: block.ByForecast,
	Summary: "Follows a hidden level through values that come at any times. The hinge is its drift, and the longer the gap, the further it may wander.",
	Inputs:  seriesPorts, Params: pathParams,
	Variables: []block.Variable{
		{ID: "q", Symbol: "q", Name: "diffusion", Kind: block.Fitted, Story: "Learn how fast the level wanders"},
		{ID: "r", Symbol: "r", Name: "noise variance", Kind: block.Fitted, Story: "Learn the variance of the noise"},
		{ID: "level", Symbol: `\ell`, Name: "level", In: "rows", Law: `\mathcal{N}(@level[t-1] + \Delta_t @steps, \Delta_t @q)`, Story: "Move the level on, by more after a longer gap"},
		{ID: "y", Symbol: "y", Name: "value", Kind: block.Observed, In: "rows", Law: `\mathcal{N}(@level, @r)`, Story: "Draw the value around the level"},
	},
	Terms: []block.Term{{Name: "values", Label: "values", Objective: block.ELBO, Estimated: true, Of: "y level", TeX: `\sum_{#} \log p(@y \mid y_{<t})`}},
	Views: []view.Spec{{Name: pathView, Kind: view.KindChart, Title: "The hidden level", Main: true}},
	Width: func(block.Params, *data.Set) int { return 1 },
	Build: buildWiener,
}

// level is the Kalman filter's belief. Its zero value has seen nothing.
type level struct{ mean, variance float64 }

// prediction is one step of the filter: the level before a value, and the noise around it.
type prediction struct {
	level
	noise float64
}

// wiener's term is exact: the filter integrates out the level and the hinge.
// Diffusion, drift and noise are in units of each row's scale.
type wiener struct {
	forecaster
	logs  *nn.Param    // of the diffusion and the noise
	steps []prediction // by row of the batch
}

// leastNoise keeps the likelihood of a constant series finite.
const leastNoise = leastSpread * leastSpread

func buildWiener(s *block.Setup) (block.Block, error) {
	w := &wiener{forecaster: newForecaster(s)}
	tape := w.joint.Tape
	w.logs, w.steps = tape.NewParam(s.ID+"-log-variances", 1, 2), make([]prediction, tape.MaxRows)
	w.logs.Free = true
	w.term = tape.AddTerm(w, w.joint.Mean)
	w.draw = func(p *path, drift, variance []float32) float64 {
		next := w.predict(p.level, p.frame, drift[0], variance[0])
		return next.mean + math.Sqrt(next.variance+next.noise)*p.random.NormFloat64()
	}
	w.see = func(p *path, drift, variance []float32, value float32) {
		p.level = w.predict(p.level, p.frame, drift[0], variance[0]).given(value)
	}
	return w, nil
}

func (w *wiener) Start() { tensor.Fill(w.logs.Value.Data, -0.25) }

// logGain makes the two variances learn as fast as a net's many weights do together.
const logGain = 4

// variances returns the diffusion and the noise, before its floor.
func (w *wiener) variances() (diffusion, noise float64) {
	return math.Exp(logGain * float64(w.logs.Value.Data[0])), math.Exp(logGain * float64(w.logs.Value.Data[1]))
}

// predict starts a filter that has seen nothing at the last value, as a flat prior would.
func (w *wiener) predict(l level, f timeline.Frame, drift, driftVariance float32) prediction {
	diffusion, noise := w.variances()
	scale, gap := float64(f.Scale), float64(f.Gap)
	if noise = scale * scale * (noise + leastNoise); l.variance == 0 {
		l = level{float64(f.Last), noise}
	}
	return prediction{level{l.mean + scale*gap*float64(drift), l.variance + scale*scale*gap*(diffusion+gap*float64(driftVariance))}, noise}
}

func (p prediction) given(value float32) level {
	gain := p.variance / (p.variance + p.noise)
	return level{p.mean + gain*(float64(value)-p.mean), gain * p.noise}
}

func (w *wiener) Forward() {
	rows := w.joint.Tape.Batch.Rows
	var l level
	for i, row := range rows {
		if !nn.Follows(rows, w.series.First, i) {
			l = level{}
		}
		var variance float32
		if w.joint.Variance != nil {
			variance = w.joint.Variance.Value.Data[i]
		}
		p, value := w.predict(l, w.series.Frames[row], w.joint.Mean.Value.Data[i], variance), w.series.Values[row]
		miss, total := float64(value)-p.mean, p.variance+p.noise
		w.steps[i], l, w.term.Value.Data[i] = p, p.given(value), float32(-(math.Log(2*math.Pi*total)+miss*miss/total)/2)
	}
}

func (w *wiener) Backward() {
	rows := w.joint.Tape.Batch.Rows
	var later level // the slopes of later rows' terms in the filter's belief
	var byDiffusion, byNoise float64
	for i, row := range slices.Backward(rows) {
		p, f := w.steps[i], w.series.Frames[row]
		total, scale, gap := p.variance+p.noise, float64(f.Scale), float64(f.Gap)
		pull, gain := (float64(w.series.Values[row])-p.mean)/total, p.variance/total
		own := (pull*pull - 1/total) / 2
		noise := own - later.mean*pull*gain + later.variance*gain*gain
		later = level{pull + later.mean*(1-gain), own + (later.mean*pull+later.variance*(1-gain))*(1-gain)}
		if w.joint.Mean.Grad.Data[i] += float32(later.mean * scale * gap); w.joint.Variance != nil {
			w.joint.Variance.Grad.Data[i] += float32(later.variance * scale * scale * gap * gap)
		}
		if byDiffusion += later.variance * scale * scale * gap; !nn.Follows(rows, w.series.First, i) {
			noise, later = noise+later.variance, level{}
		}
		byNoise += noise * scale * scale
	}
	if diffusion, noise := w.variances(); !w.joint.Tape.Batch.Frozen {
		w.logs.Gradient(0)[0] += float32(logGain * diffusion * byDiffusion)
		w.logs.Gradient(0)[1] += float32(logGain * noise * byNoise)
	}
}

// shownValues is the number of a series' last training values in the view.
const shownValues = 80

// View smooths the end of one training series.
func (w *wiener) View(_ string, query view.Query) (view.View, error) {
	s := w.series
	chart := &view.Chart{Heading: view.Heading{Title: "The hidden level", Note: "The last training values, and the level behind them with its 90% interval. It uses later values too, so it is no forecast."},
		X: view.Axis{Label: "steps"}, Y: view.Axis{Label: "value"}, Traces: []view.Trace{}}
	line, err := chart.Choose(s.Lines.IDs, query.Series)
	end, _ := slices.BinarySearch(s.LineOf, int32(line+1))
	first, _ := slices.BinarySearch(s.LineOf, int32(line))
	if first = max(first, end-shownValues); err != nil || first == end {
		return chart, err
	}
	// The smoother takes what is left after the drift, in units of the first scale.
	n, unit, walk := end-first, float64(s.Frames[first].Scale), newWalk(&s.Past, 1)
	prior, drifted := gauss.Wiener{Gaps: make([]float32, n)}, make([]float64, n)
	mean, precision, variance, scratch := tensor.New(n, 1), tensor.New(n, 1), tensor.New(n, 1), tensor.New(gauss.WienerScratch, 1)
	var l level
	for i := range n {
		copy(walk.Inputs.Data, s.Inputs.Row(first+i))
		h := w.step(walk, w.key.At(i))
		p := w.predict(l, s.Frames[first+i], h.Mean.Data[0], h.Noise.Data[0])
		prior.Gaps[i], precision.Data[i] = float32((p.variance-l.variance)/unit/unit), float32(unit*unit/p.noise)
		mean.Data[i], drifted[i], l = precision.Data[i]*float32((float64(s.Values[first+i])-p.mean)/unit), p.mean, p.level
	}
	prior.Filter(variance, precision, scratch)
	prior.SmoothMeans(mean, precision, variance, []float32{0}, scratch)
	prior.SmoothVariances(variance, scratch)
	levels, values := view.Trace{Label: "level", Style: view.Lead, Shape: view.Line}, view.Trace{Label: "observed", Style: view.Baseline, Shape: view.Points, Hollow: true}
	x, none := 0.0, view.Number(math.NaN())
	for i := range n {
		y, reach := drifted[i]+unit*float64(mean.Data[i]), 1.645*unit*math.Sqrt(float64(variance.Data[i]))
		x += float64(s.Frames[first+i].Gap)
		levels.Marks = append(levels.Marks, view.Mark{X: x, Y: y, Low: view.Number(y - reach), High: view.Number(y + reach)})
		values.Marks = append(values.Marks, view.Mark{X: x, Y: float64(s.Values[first+i]), Low: none, High: none})
	}
	chart.Traces = []view.Trace{levels, values}
	return chart, nil
}
