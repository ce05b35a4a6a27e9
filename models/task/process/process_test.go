package process

import (
	"fmt"
	"math"
	"math/rand/v2"
	"testing"

	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat/distmv"
	"gonum.org/v1/gonum/stat/distuv"

	"github.com/bdl-studio/studio/models/block"
	"github.com/bdl-studio/studio/models/data"
	"github.com/bdl-studio/studio/models/hinge"
	"github.com/bdl-studio/studio/models/internal/timeline"
	"github.com/bdl-studio/studio/models/nn"
	"github.com/bdl-studio/studio/models/perception"
	"github.com/bdl-studio/studio/models/rng"
	"github.com/bdl-studio/studio/models/sim"
	"github.com/bdl-studio/studio/models/source"
	"github.com/bdl-studio/studio/models/tensor"
)

func near(t *testing.T, what string, got, want, within float64) {
	t.Helper()
	if !(math.Abs(got-want) <= within) {
		t.Errorf("%s is %g, want %g", what, got, want)
	}
}

func TestDensitiesMatchTheirDrawsAndGonum(t *testing.T) {
	frame, h, slope := timeline.Frame{Last: 6, Level: 5, Scale: 2}, []float32{0.4, -0.3, -0.5}, make([]float32, 3)
	centre, spread, _ := locate(frame, h)
	nu, _ := freedom(h)
	near(t, "the Gaussian", scoreGaussian(9, frame, h, slope), distuv.Normal{Mu: centre, Sigma: spread}.LogProb(9), 1e-9)
	near(t, "Student's t", scoreStudent(9, frame, h, slope), distuv.StudentsT{Mu: centre, Sigma: spread, Nu: nu}.LogProb(9), 1e-5)
	for name, family := range families {
		start, step := -200.005, 0.01
		if name == "negative-binomial" {
			start, step = 0, 1
		}
		var all, below, drawn float64
		for value := start; value < 200; value += step {
			mass := step * math.Exp(family.score(value, frame, h, slope))
			if all += mass; value <= 8 {
				below += mass
			}
		}
		p := &path{frame: frame}
		p.random = rand.New(&p.stream)
		for range 20000 {
			if family.draw(p, h) <= 8 {
				drawn += 1.0 / 20000
			}
		}
		near(t, name+"'s total", all, 1, 1e-4)
		near(t, name+"'s share of draws up to 8", drawn, below, 0.012)
	}
}

// chain builds a preparing block, a net, an LV hinge and a task, with weights far from their start.
func chain(t *testing.T, files []data.File, prepare, net, task *block.Spec, settings block.Params) (block.Block, *nn.Tape, func() float64) {
	set, err := data.Load(files, data.Options{})
	if err != nil {
		t.Fatal(err)
	}
	for i, value := range set.Series.Values {
		set.Series.Values[i] = float32(math.Round(float64(value)))
	}
	set.Events.End = 900
	wires, plates := map[string][]any{"series": {&set.Series}, "events": {&set.Events}}, map[block.Plate]*data.Plate{}
	params := block.Params{}
	for _, spec := range []*block.Spec{prepare, net, hinge.Spec, task} {
		for _, p := range spec.Params {
			params[p.Name] = p.Default
		}
	}
	params["kind"], params["cells"], params["run"], params["hidden"], params["bins"] = "lv", 3, 5, []int{}, 4
	for name, value := range settings {
		params[name] = value
	}
	var built []block.Block
	for _, spec := range []*block.Spec{prepare, net, hinge.Spec, task} {
		s := &block.Setup{ID: spec.Name, Params: params, Key: rng.Seed(1), Pool: tensor.NewPool(1), Data: set, Rows: plates[block.Times], Plates: plates,
			Width: task.Width(params, set), Joined: true, Inputs: wires, Outputs: map[string]any{}}
		b, err := spec.Build(s)
		if err != nil {
			t.Fatal(err)
		}
		for port, value := range s.Outputs {
			wires[port] = []any{value}
		}
		wires["steps"], built = wires["latent"], append(built, b)
	}
	tape := wires["latent"][0].(*block.Latent).Joint.Tape
	for _, p := range tape.Params {
		tensor.Normal(p.Value.Data, rng.Seed(2).For(p.Name))
		tensor.Scale(p.Value.Data, 0.15)
	}
	terms := []*nn.Node{}
	switch b := built[3].(type) {
	case *forecaster:
		terms = append(terms, b.term)
	case *wiener:
		terms = append(terms, b.term)
	case *points:
		terms = append(terms, b.term)
	}
	return built[3], tape, func() (sum float64) {
		tape.Evaluate(testBatch, terms...)
		return tensor.LongSum(terms[0].Value.Data)
	}
}

// testBatch has a break, and a short last lane.
var testBatch = nn.Batch{Rows: []int32{20, 21, 22, 23, 24, 25, 26, 40, 41, 42, 43, 44}, Key: 7}

func TestGradientsMatchFiniteDifferences(t *testing.T) {
	gauges := sim.Gauges(1, 260, 1)
	for i, c := range []struct {
		files              []data.File
		prepare, net, task *block.Spec
		settings           block.Params
	}{
		{gauges, source.Lags, perception.LSTM, Forecast, nil},
		{gauges, source.Lags, perception.LSTM, Forecast, block.Params{"likelihood": "negative-binomial", "sharing": "row"}},
		{gauges, source.Lags, perception.VRNN, Forecast, block.Params{"likelihood": "gaussian"}}, // its KL has no weight before the first step
		{gauges, source.Lags, perception.LSTM, Wiener, nil},
		{sim.Pumps(1, 900, 1), source.History, perception.LSTM, Poisson, nil},
	} {
		_, tape, value := chain(t, c.files, c.prepare, c.net, c.task, c.settings)
		tape.Gradient(testBatch)
		for _, p := range tape.Params {
			direction, slope := make([]float32, len(p.Value.Data)), 0.0
			tensor.Normal(direction, rng.Seed(3))
			for row := range p.Value.Rows {
				slope += float64(tensor.Dot(p.Gradient(row), direction[row*p.Value.Cols:]))
			}
			const step = 1e-3
			tensor.Add(p.Value.Data, step, direction)
			above := value()
			tensor.Add(p.Value.Data, -2*step, direction)
			near(t, fmt.Sprint("case ", i, ", the slope of ", p.Name), slope, (above-value())/(2*step), 0.01+0.01*math.Abs(slope))
			tensor.Add(p.Value.Data, step, direction)
		}
	}
}

// Given the value before them, a Wiener process's values are jointly Gaussian.
func TestTheFilterGivesTheExactLikelihood(t *testing.T) {
	built, _, value := chain(t, sim.Gauges(1, 260, 1), source.Lags, perception.LSTM, Wiener, nil)
	w, n := built.(*wiener), 7
	value()
	diffusion, noise := w.variances()
	frames := w.series.Frames[20:]
	square := func(i int) float64 { return float64(frames[i].Scale * frames[i].Scale) }
	mean, variance := float64(frames[0].Last), square(0)*(noise+leastNoise)
	means, values, covariance := make([]float64, n), make([]float64, n), mat.NewSymDense(n, nil)
	for i := range n {
		gap := float64(frames[i].Gap)
		mean += gap * float64(frames[i].Scale*w.joint.Mean.Value.Data[i])
		variance += square(i) * (gap*diffusion + gap*gap*float64(w.joint.Variance.Value.Data[i]))
		for later := i; later < n; later++ {
			covariance.SetSym(i, later, variance)
		}
		covariance.SetSym(i, i, variance+square(i)*(noise+leastNoise))
		means[i], values[i] = mean, float64(w.series.Values[20+i])
	}
	joint, _ := distmv.NewNormal(means, covariance, nil)
	near(t, "the log-likelihood", tensor.LongSum(w.term.Value.Data[:n]), joint.LogProb(values), 1e-4)
}

func TestAWaitHasItsExactLikelihood(t *testing.T) {
	p := &points{bins: timeline.Bins{Edges: []float64{1, 3}}, count: 3, usual: make([]float32, 5),
		events: &timeline.Events{Spells: []timeline.Spell{{Start: 10, End: 12.5, Type: 1}, {Start: 0, End: 5, Type: -1}}}}
	h := []float32{math.Ln2, 0, -math.Ln2, 0, float32(math.Log(3))} // rates 2, 1 and ½; types ¼ and ¾
	near(t, "an event's score", p.score(0, h, make([]float32, 5)), math.Log(1*0.75)-2-1.5, 1e-5)
	near(t, "the last, empty wait's score", p.score(1, h, make([]float32, 5)), -2-2-1, 1e-5)

	o := &timeline.Outlook{Rates: tensor.Matrix{Rows: 2, Cols: 1, Data: []float32{3, 1}}}
	rate, integral := o.Hazard(0.7)
	near(t, "a mixture's density", rate*math.Exp(-integral), (3*math.Exp(-2.1)+math.Exp(-0.7))/2, 1e-6)
	median := o.Wait(0, 0.5)
	near(t, "its chance of outlasting the median", (math.Exp(-3*median)+math.Exp(-median))/2, 0.5, 1e-5)
}
