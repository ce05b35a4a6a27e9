package process

import (
	"math"
	"math/rand/v2"

	"github.com/bdl-studio/studio/models/block"
	"github.com/bdl-studio/studio/models/internal/timeline"
	"github.com/bdl-studio/studio/models/rng"
	"github.com/bdl-studio/studio/models/tensor"
)

var (
	seriesPorts = []block.Port{stepsPort, {Name: "values", Kind: block.ValuesPort, Help: "The value that came next."}}
	pathParams  = []block.Param{
		{Name: "horizon", Label: "Horizon", Default: 24, Min: 1, Max: 2000, Help: "The number of steps to forecast, past the end and in backtests."},
		{Name: "paths", Label: "Paths", Default: 200, Min: 20, Max: 2000, Help: "The number of futures that are drawn for a forecast's quantiles."},
	}
)

// pathsAtOnce is about how many paths walk side by side.
const pathsAtOnce = 1536

// path is one series as it is followed, and then drawn.
type path struct {
	track  timeline.Track
	frame  timeline.Frame
	level  level
	stream rng.Stream
	random *rand.Rand
}

// forecaster draws futures by feeding each draw back to the net.
type forecaster struct {
	task
	series         *timeline.Series
	horizon, paths int
	// draw gives a path's next value, from the mean and variance of its hinge, which it may spoil.
	draw func(p *path, mean, variance []float32) float64
	// see, if set, is told of each value that is seen or drawn, before the track is.
	see func(p *path, mean, variance []float32, value float32)
}

func newForecaster(s *block.Setup) forecaster {
	return forecaster{task: newTask(s), series: block.Input[*timeline.Series](s, "values"), horizon: s.Params.Int("horizon"), paths: s.Params.Int("paths")}
}

// Plan implements timeline.Forecaster.
func (f *forecaster) Plan() (timeline.Calendar, int, int) {
	return f.series.Calendar, f.horizon, f.paths
}

// Forecast implements timeline.Forecaster.
func (f *forecaster) Forecast(questions []timeline.Question, paths int, key rng.Key, answer func(int, tensor.Matrix)) {
	group := min(max(pathsAtOnce/paths, 1), len(questions))
	futures, walk := make([]path, group*paths), newWalk(&f.series.Past, group*paths)
	for i := range futures {
		futures[i].random = rand.New(&futures[i].stream)
	}
	for first := 0; first < len(questions); first += group {
		asked := questions[first:min(first+group, len(questions))]
		origins, states := f.warmUp(asked, key.For("past").At(first))
		walk.Inputs, walk.States = walk.Inputs.Slice(0, len(asked)*paths), walk.States.Slice(0, len(asked)*paths)
		draws, steps := make([]tensor.Matrix, len(asked)), 0
		for i, q := range asked {
			draws[i], steps = tensor.New(len(q.At), paths), max(steps, len(q.At))
			for n := i * paths; n < (i+1)*paths; n++ {
				futures[n].track.Fork(&origins[i].track)
				futures[n].level, futures[n].stream = origins[i].level, key.At(first*paths+n).Stream()
				copy(walk.States.Row(n), states.Row(i))
			}
		}
		for step := range steps {
			each := func(work func(n int, p *path)) {
				f.joint.Tape.Pool.For(len(asked)*paths, 128, func(lo, hi, _ int) {
					for n := lo; n < hi; n++ {
						if step < len(asked[n/paths].At) {
							work(n, &futures[n])
						}
					}
				})
			}
			each(func(n int, p *path) {
				p.frame = p.track.Read(asked[n/paths].At[step], float32(math.NaN()), walk.Inputs.Row(n))
			})
			belief := f.step(walk, key.For("future").At(first).At(step))
			each(func(n int, p *path) {
				value := float32(min(max(f.draw(p, belief.Mean.Row(n), belief.Noise.Row(n)), -largest), largest))
				f.add(p, belief, n, value)
				draws[n/paths].Row(step)[n%paths] = value
			})
		}
		for i := range asked {
			answer(first+i, draws[i])
		}
	}
}

// largest keeps a path that runs away within float32.
const largest = 1e35

func (f *forecaster) add(p *path, belief block.Belief, row int, value float32) {
	if f.see != nil {
		f.see(p, belief.Mean.Row(row), belief.Noise.Row(row), value)
	}
	p.track.Add(value)
}

// warmUp follows each question's past, and shows its last values to the net.
func (f *forecaster) warmUp(questions []timeline.Question, key rng.Key) (origins []path, states tensor.Matrix) {
	origins, walk, shown := make([]path, len(questions)), newWalk(&f.series.Past, len(questions)), f.series.Run/2
	for i, q := range questions {
		start := max(len(q.Values)-shown-f.series.Memory(), 0)
		f.series.Begin(&origins[i].track, q, start)
		for at := start + 1; at < len(q.Values)-shown; at++ {
			origins[i].track.Read(q.Times[at], q.Values[at], walk.Inputs.Row(i))
			origins[i].track.Add(q.Values[at])
		}
	}
	for back := shown; back > 0; back-- {
		for i, q := range questions {
			if at := len(q.Values) - back; at > 0 {
				origins[i].frame = origins[i].track.Read(q.Times[at], q.Values[at], walk.Inputs.Row(i))
			}
		}
		belief := f.step(walk, key.At(back))
		for i, q := range questions {
			if at := len(q.Values) - back; at > 0 {
				f.add(&origins[i], belief, i, q.Values[at])
			} else {
				clear(walk.States.Row(i))
			}
		}
	}
	return origins, walk.States
}
