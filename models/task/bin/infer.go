package bin

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/bdl-studio/studio/models/block"
	"github.com/bdl-studio/studio/models/data"
	"github.com/bdl-studio/studio/models/learn"
	"github.com/bdl-studio/studio/models/tensor"
)

const (
	// maxCombinations bounds the joint values of the unknown categories that are summed over. Further ones are drawn.
	maxCombinations = 32
	// drawsPerNet share one draw of the weights.
	drawsPerNet  = 16
	rowsPerChunk = 16
	// An answer that rests on fewer than scarceDraws effective ones is tried again with more.
	answerDraws, retryDraws, scarceDraws = 1024, 16384, 100
)

// answer has a belief for each variable, in the network's units, and the effective number of draws behind them.
type answer struct {
	beliefs   []learn.Belief
	effective float64 // infinite if the answer is exact
}

// hinges holds h for some rows: N(mean, sd²) around the mean or, if there are any, around each of the codes.
type hinges struct {
	mean, sd tensor.Matrix
	codes    []tensor.Matrix
}

// perceive gives h from the columns that perception reads.
func (m *model) perceive(inputs data.Frame, draws int) (hinges, error) {
	if m.joint == nil {
		return hinges{}, nil
	}
	b, err := m.joint.Infer(data.NewFrameRows(inputs), min(draws, block.ManyDraws))
	if err != nil {
		return hinges{}, err
	}
	if m.gaussian() {
		b.Draws = nil
	}
	if b.Draws == nil {
		tensor.Add(b.Noise.Data, 1, b.Variance.Data)
	}
	tensor.Sqrt(b.Noise.Data, b.Noise.Data)
	return hinges{b.Mean, b.Noise, b.Draws}, nil
}

// gaussian reports whether the variables are jointly Gaussian.
func (m *model) gaussian() bool {
	return !slices.ContainsFunc(m.variables, func(v *variable) bool { return v.levels != nil || v.first != nil })
}

// inference answers about one row of some hinges, given the values that are not missing.
type inference func(h hinges, row int, given []float32) answer

// inferWith returns exact inference if there is one, and otherwise a sampler of about that many draws.
func (m *model) inferWith(draws int) inference {
	if m.gaussian() {
		return m.condition
	}
	return m.newSampler(draws).infer
}

// inferCarefully is inferWith for an answer that a user reads.
func (m *model) inferCarefully() inference {
	usual, longer := m.inferWith(answerDraws), inference(nil)
	return func(h hinges, row int, given []float32) answer {
		if a := usual(h, row, given); a.effective >= scarceDraws {
			return a
		} else if longer == nil {
			longer = m.inferWith(retryDraws)
		}
		return longer(h, row, given)
	}
}

// eachRow shares rows among the threads, each with an inference of its own.
func (m *model) eachRow(rows int, start func(*model) inference, visit func(infer inference, row int)) {
	infers := make([]inference, m.pool.Threads())
	m.pool.For(rows, rowsPerChunk, func(lo, hi, worker int) {
		if infers[worker] == nil {
			own := *m
			own.pool = m.pool.Serial(worker)
			infers[worker] = start(&own)
		}
		for row := lo; row < hi; row++ {
			visit(infers[worker], row)
		}
	})
}

// condition builds the joint Gaussian of the hinge and the variables, and conditions it on each given value.
func (m *model) condition(h hinges, row int, given []float32) answer {
	n := m.width + len(m.variables)
	mean, covariance := make([]float64, n), make([][]float64, n)
	for i := range covariance {
		if covariance[i] = make([]float64, n); i < m.width {
			mean[i], covariance[i][i] = float64(h.mean.Row(row)[i]), math.Pow(float64(h.sd.Row(row)[i]), 2)
		}
	}
	for k, v := range m.variables {
		at, slopes, input := m.width+k, make([]float64, n), 1
		for ; v.reads && input <= m.width; input++ {
			slopes[input-1] = float64(v.direct.Value.Row(input)[0])
		}
		for j, parent := range v.parents {
			slopes[m.width+parent] = float64(v.direct.Value.Row(input + j)[0])
		}
		mean[at] = float64(v.direct.Value.Data[0]) + floats.Dot(slopes, mean)
		for i := range at {
			covariance[at][i] = floats.Dot(slopes, covariance[i])
			covariance[i][at] = covariance[at][i]
		}
		covariance[at][at] = floats.Dot(slopes, covariance[at]) + v.variance(v.direct.Value.Data[1])
	}
	for k, x := range given {
		if at := m.width + k; !isMissing(x) {
			with := slices.Clone(covariance[at])
			floats.AddScaled(mean, (float64(x)-mean[at])/with[at], with)
			for i := range covariance {
				floats.AddScaled(covariance[i], -with[i]/with[at], with)
			}
		}
	}
	a := answer{effective: math.Inf(1)}
	for at := m.width; at < n; at++ {
		a.beliefs = append(a.beliefs, learn.Belief{Mean: mean[at], Noise: max(covariance[at][at], 0)})
	}
	return a
}
