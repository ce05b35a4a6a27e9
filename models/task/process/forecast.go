package process

import (
	"fmt"
	"math"

	"gonum.org/v1/gonum/mathext"
	"gonum.org/v1/gonum/stat/distuv"

	"github.com/bdl-studio/studio/models/block"
	"github.com/bdl-studio/studio/models/data"
	"github.com/bdl-studio/studio/models/internal/timeline"
	"github.com/bdl-studio/studio/models/refusal"
	"github.com/bdl-studio/studio/models/rng"
)

var valuesTerm = block.Term{Name: "values", Label: "values", Objective: block.ELBO, Estimated: true, Of: "y",
	TeX: `\sum_{#} \mathbb{E}_q \log \mathbb{E}_{@steps}\, p(@y \mid @steps)`}

// Forecast is DeepAR's output: the hinge holds the parameters of the next value's distribution.
var Forecast = &block.Spec{
	Name: "forecast", Title: "Forecast", Role: block.Task, Learns: block.Gradient, Judged: block.ByForecast,
	Summary: "Takes the hinge as the parameters of the next value's distribution, and forecasts by feeding its own draws back.",
	Inputs:  seriesPorts,
	Params: append([]block.Param{{Name: "likelihood", Label: "Distribution", Default: "student",
		Help:    "Student's t forgives outliers. The negative binomial is for counts.",
		Choices: []block.Choice{{Value: "gaussian", Label: "Gaussian"}, {Value: "student", Label: "Student's t"}, {Value: "negative-binomial", Label: "negative binomial"}}}},
		pathParams...),
	Variables: []block.Variable{
		{ID: "y", Symbol: "y", Name: "value", Kind: block.Observed, In: "rows", When: "likelihood=gaussian", Law: `\mathcal{N}(\mu(@steps), \sigma^2(@steps))`, Story: "Draw the next value"},
		{ID: "y", Symbol: "y", Name: "value", Kind: block.Observed, In: "rows", When: "likelihood=student", Law: `\mathrm{Student}(\mu(@steps), \sigma(@steps), \nu(@steps))`, Story: "Draw the next value"},
		{ID: "y", Symbol: "y", Name: "value", Kind: block.Observed, In: "rows", Law: `\mathrm{NegBin}(\mu(@steps), \alpha(@steps))`, Story: "Draw the next value"},
	},
	Terms: []block.Term{valuesTerm},
	Width: func(p block.Params, _ *data.Set) int { return families[p.Text("likelihood")].width },
	Build: buildForecast,
}

// family is a distribution of a value, given the hinge and the value's frame.
type family struct {
	width int
	// score returns the log density, and writes its gradient with respect to h.
	score func(value float64, f timeline.Frame, h, slope []float32) float64
	draw  func(p *path, h []float32) float64
}

var families = map[string]family{
	"gaussian":          {2, scoreGaussian, drawGaussian},
	"student":           {3, scoreStudent, drawStudent},
	"negative-binomial": {2, scoreCount, drawCount},
}

func buildForecast(s *block.Setup) (block.Block, error) {
	f, name := newForecaster(s), s.Params.Text("likelihood")
	for row, value := range f.series.Values {
		if name == "negative-binomial" && (value < 0 || float64(value) != math.Floor(float64(value))) {
			return nil, refusal.New(s.ID+".likelihood", fmt.Sprintf("the negative binomial needs counts, but the series %q has the value %g", f.series.Lines.IDs[f.series.LineOf[row]], value),
				"use student or gaussian")
		}
	}
	family := families[name]
	f.integrate(func(row int32, h, slope []float32) float64 {
		return family.score(float64(f.series.Values[row]), f.series.Frames[row], h, slope)
	})
	f.draw = func(p *path, h, variance []float32) float64 {
		for k := range h {
			h[k] += float32(math.Sqrt(float64(variance[k])) * p.random.NormFloat64())
		}
		return family.draw(p, h)
	}
	return &f, nil
}

// leastSpread is the floor of a standard deviation, as a share of the scale.
const leastSpread = 0.01

// locate returns the centre and the spread, and the spread's slope in h[1].
func locate(f timeline.Frame, h []float32) (centre, spread, slope float64) {
	scale := float64(f.Scale)
	spread, slope = softplus(float64(h[1]))
	return float64(f.Last) + scale*float64(h[0]), scale * (spread + leastSpread), scale * slope
}

func scoreGaussian(value float64, f timeline.Frame, h, slope []float32) float64 {
	centre, spread, rise := locate(f, h)
	z := (value - centre) / spread
	slope[0], slope[1] = float32(z*float64(f.Scale)/spread), float32((z*z-1)*rise/spread)
	return -z*z/2 - math.Log(spread*math.Sqrt(2*math.Pi))
}

func drawGaussian(p *path, h []float32) float64 {
	centre, spread, _ := locate(p.frame, h)
	return centre + spread*p.random.NormFloat64()
}

// freedom keeps the degrees of freedom above 2, so that the variance exists.
func freedom(h []float32) (nu, slope float64) {
	nu, slope = softplus(float64(h[2]) + 1)
	return 2 + 2*nu, 2 * slope
}

func scoreStudent(value float64, f timeline.Frame, h, slope []float32) float64 {
	centre, spread, rise := locate(f, h)
	nu, nuRise := freedom(h)
	z := (value - centre) / spread
	weight, tail := (nu+1)/(nu+z*z), math.Log(1+z*z/nu)
	ratio, ratioSlope := logHalfStep(nu / 2)
	slope[0], slope[1] = float32(weight*z*float64(f.Scale)/spread), float32((weight*z*z-1)*rise/spread)
	slope[2] = float32(nuRise * (ratioSlope - tail + (weight*z*z-1)/nu) / 2)
	return ratio - math.Log(spread*math.Sqrt(math.Pi*nu)) - (nu+1)/2*tail
}

// logHalfStep returns log Γ(x + ½) − log Γ(x) and its slope, for x ≥ 1. It moves x up by two and
// sums the asymptotic series, which is within 1e-6 and far quicker than four special functions.
func logHalfStep(x float64) (value, slope float64) {
	r, shift := 1/(x+2), x*(x+1)/((x+0.5)*(x+1.5))
	value = math.Log(shift*math.Sqrt(x+2)) - r*(1.0/8-r*r*(1.0/192-r*r/640))
	return value, 1/x + 1/(x+1) - 1/(x+0.5) - 1/(x+1.5) + r/2 + r*r*(1.0/8-r*r*(1.0/64-r*r/128))
}

func drawStudent(p *path, h []float32) float64 {
	centre, spread, _ := locate(p.frame, h)
	nu, _ := freedom(h)
	// Bailey's (1994) polar method.
	return centre + spread*math.Sqrt(nu*math.Expm1(-2/nu*math.Log(p.stream.Float64())))*math.Cos(2*math.Pi*p.stream.Float64())
}

// counting returns a negative binomial's mean and shape 1/α, and the slopes of their
// logarithms in h. A step of h[0] moves the mean by about one scale.
func counting(f timeline.Frame, h []float32) (mean, shape, meanRise, shapeRise float64) {
	scale := float64(f.Scale)
	usual := max(float64(f.Last+f.Level)/2, 0) + scale/4
	share := min(scale/usual, 1)
	lift, rise := softplus(share*float64(h[0]) + math.Log(math.E-1))
	spread, spreadRise := softplus(float64(h[1]))
	lift, spread = lift+1e-6, spread+leastSpread
	return usual * lift, 1 / (share * share * spread * spread), share * rise / lift, -2 * spreadRise / spread
}

func scoreCount(count float64, f timeline.Frame, h, slope []float32) float64 {
	mean, shape, meanRise, shapeRise := counting(f, h)
	logGamma := func(x float64) float64 { y, _ := math.Lgamma(x); return y }
	none := -math.Log1p(mean / shape)
	slope[0] = float32(meanRise * shape * (count - mean) / (shape + mean))
	slope[1] = float32(shapeRise * shape * (mathext.Digamma(count+shape) - mathext.Digamma(shape) + none + (mean-count)/(shape+mean)))
	return logGamma(count+shape) - logGamma(count+1) - logGamma(shape) + shape*none + count*math.Log(mean/(shape+mean))
}

func drawCount(p *path, h []float32) float64 {
	mean, shape, _, _ := counting(p.frame, h)
	return poisson(distuv.Gamma{Alpha: shape, Beta: shape / mean, Src: &p.stream}.Rand(), &p.stream)
}

func poisson(mean float64, stream *rng.Stream) float64 {
	if mean > 1e9 { // float32 cannot hold the difference
		return math.Round(mean)
	}
	return distuv.Poisson{Lambda: mean, Src: stream}.Rand()
}
