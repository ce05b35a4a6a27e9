package perception

import (
	"math"

	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat"

	"github.com/bdl-studio/studio/models/block"
	"github.com/bdl-studio/studio/models/learn"
	"github.com/bdl-studio/studio/models/nn"
	"github.com/bdl-studio/studio/models/tensor"
)

// Principal components come from this many frames, in a subspace of this width.
const principalRows, principalWidth = 3000, 64

// velocitySpread is the standard deviation that a velocity starts with, where a position has 1.
const velocitySpread = 0.5

// startPrincipal starts the code as positions and velocities. The positions are principal
// components, and a velocity is the best linear guess, from one frame, of how far its
// position moves by the next.
func (f *frameVAE) startPrincipal(count int) {
	some := f.input
	some.Rows = min(some.Rows, principalRows)
	some.Start = some.Start[:some.Rows+1]
	some.Index, some.Value = some.Index[:some.Start[some.Rows]], some.Value[:some.Start[some.Rows]]
	width := min(principalWidth, some.Cols, some.Rows/4)
	if count = min(count, width); count == 0 {
		return
	}
	basis, scores := tensor.New(some.Cols, width), tensor.New(some.Rows, width)
	learn.LeadingDirections(f.tape.Pool, basis, tensor.New(some.Cols, width), &some, f.key.For("directions"))
	f.tape.Pool.MulSparse(scores, &some, basis)
	mean, covariance := centre(scores), tensor.New(width, width)
	f.tape.Pool.Mul(covariance, scores, scores, tensor.TransposeA)
	var eigen mat.EigenSym
	if !eigen.Factorize(covariance.Symmetric(), true) {
		return
	}
	var turns mat.Dense
	eigen.VectorsTo(&turns)
	values, centred := eigen.Values(nil), scores.Dense()
	for k := range min(2*count, f.code.Mean.Cols) {
		direction := mat.VecDenseCopyOf(turns.ColView(width - 1 - k%count))
		var along mat.VecDense
		if along.MulVec(centred, direction); k >= count {
			moves := mat.NewVecDense(some.Rows, nil)
			for row := 0; row < some.Rows; row += 2 {
				moves.SetVec(row, along.AtVec(row+1)-along.AtVec(row))
			}
			// Ridge regression on the first frames, in the basis where it is diagonal.
			var pulls, slopes mat.VecDense
			pulls.MulVec(centred.T(), moves)
			slopes.MulVec(turns.T(), &pulls)
			for i, value := range values {
				slopes.SetVec(i, slopes.AtVec(i)/(value+1e-3*values[width-1]+1e-12))
			}
			direction.MulVec(&turns, &slopes)
			along.MulVec(centred, direction)
		}
		sd, weights := math.Sqrt(stat.Variance(along.RawVector().Data, nil)+1e-12), make([]float32, width)
		if k >= count {
			sd /= velocitySpread
		}
		for i := range weights {
			weights[i] = float32(direction.AtVec(i) / sd)
		}
		f.carry(k, basis, weights, -tensor.Dot(mean, weights))
	}
}

// carry makes dimension k of the code p = x·basis·weights + bias. It takes two units of
// every layer, as ReLU(p) − ReLU(−p).
func (f *frameVAE) carry(k int, basis tensor.Matrix, weights []float32, bias float32) {
	last := len(f.encoder) - 1
	for i, sign := range [...]float32{1, -1} {
		unit := 2*k + i
		for pixel := range basis.Rows {
			f.first.Weights.Value.Row(pixel)[unit] = sign * tensor.Dot(basis.Row(pixel), weights)
		}
		f.first.Bias.Value.Data[unit] = sign * bias
		for _, layer := range f.encoder[:last] {
			for input := range layer.Weights.Value.Rows {
				layer.Weights.Value.Row(input)[unit] = 0
			}
			layer.Weights.Value.Row(unit)[unit] = 1
		}
		f.encoder[last].Weights.Value.Row(unit)[k] = sign
	}
}

// tether is the term −precision·‖mean − start‖²/2.
type tether struct {
	net         *block.Net
	precision   float32
	start, gaps tensor.Matrix
	y           *nn.Node
}

func newTether(net *block.Net, rows int, precision float64) *tether {
	width := net.Mean.Value.Cols
	t := &tether{net: net, precision: float32(precision), start: tensor.New(rows, width), gaps: tensor.New(net.Tape.MaxRows, width)}
	t.y = net.Tape.AddTerm(t, net.Mean)
	return t
}

func (t *tether) Forward() {
	t.gaps = t.gaps.Slice(0, t.y.Value.Rows)
	t.gaps.Gather(t.start, t.net.Tape.Batch.Rows)
	tensor.Add(t.gaps.Data, -1, t.net.Mean.Value.Data)
	for i := range t.gaps.Rows {
		t.y.Value.Data[i] = -t.precision * tensor.Dot(t.gaps.Row(i), t.gaps.Row(i)) / 2
	}
}

func (t *tether) Backward() { tensor.Add(t.net.Mean.Grad.Data, t.precision, t.gaps.Data) }
