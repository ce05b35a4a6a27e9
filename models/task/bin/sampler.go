package bin

import (
	"slices"

	"github.com/bdl-studio/studio/models/learn"
	"github.com/bdl-studio/studio/models/tensor"
)

// sampler is likelihood weighting: it draws what is unknown from the parents down, and weighs each draw by the
// density of what is given. Every row gets the same random numbers, so none depends on its place in a file.
type sampler struct {
	*model
	nets             [][]net       // by draw of the weights, then by variable
	normals, uniform tensor.Matrix // draws × (hinge and variables); draws × variables
	passes           []*pass
	// A particle is a draw with one combination of the categories that are summed over.
	particles, h tensor.Matrix
	logWeights   []float64
	// scores and scratch have a number for each particle.
	scores, scratch []float32
}

func (m *model) newSampler(draws int) *sampler {
	const most = drawsPerNet * maxCombinations
	nets, key, count := tensor.Chunks(draws, drawsPerNet), m.key.For("infer"), len(m.variables)
	s := &sampler{model: m, nets: make([][]net, nets), normals: tensor.New(nets*drawsPerNet, m.width+count), uniform: tensor.New(nets*drawsPerNet, count),
		particles: tensor.New(most, count), h: tensor.New(most, max(m.width, 1)), logWeights: make([]float64, most),
		scores: make([]float32, most), scratch: make([]float32, most)}
	half := len(s.normals.Data) / 2
	tensor.Normal(s.normals.Data[:half], key.For("normal"))
	tensor.Affine(s.normals.Data[half:], s.normals.Data[:half], -1, 0)
	tensor.Uniform(s.uniform.Data, key.For("uniform"))
	for _, v := range m.variables {
		s.passes = append(s.passes, v.newPass(most))
		for i := range s.nets {
			draw := func(w *weights) tensor.Matrix {
				return w.draw(tensor.New(w.drawn.Rows, w.drawn.Cols), make([]float32, len(w.drawn.Data)), key.At(i))
			}
			if v.first == nil {
				s.nets[i] = append(s.nets[i], net{})
			} else {
				s.nets[i] = append(s.nets[i], net{draw(v.first), draw(v.second)})
			}
		}
	}
	return s
}

func (s *sampler) infer(h hinges, row int, given []float32) answer {
	strides, combinations := make([]int, len(given)), 1 // a stride of 0 is not summed over
	sums := learn.Tally{Beliefs: make([]learn.Belief, len(given))}
	for k, v := range s.variables {
		sums.Beliefs[k].Chances = make([]float64, len(v.levels))
		if v.levels != nil && !v.leaf && isMissing(given[k]) && combinations*len(v.levels) <= maxCombinations {
			strides[k], combinations = combinations, combinations*len(v.levels)
		}
	}
	s.particles = s.particles.Slice(0, drawsPerNet*combinations)
	logWeights := s.logWeights[:s.particles.Rows]
	for n, nets := range s.nets {
		clear(logWeights)
		for i := 0; s.width > 0 && i < s.particles.Rows; i++ {
			draw, centre := n*drawsPerNet+i/combinations, h.mean
			if h.codes != nil {
				centre = h.codes[draw%len(h.codes)]
			}
			copy(s.h.Row(i), centre.Row(row))
			tensor.AddProduct(s.h.Row(i), h.sd.Row(row), s.normals.Row(draw))
		}
		for k, v := range s.variables {
			s.apply(v, s.passes[k], nets[k], s.particles, s.h)
			if v.levels == nil {
				s.stepNumber(k, given[k], n*drawsPerNet, combinations)
			} else {
				s.stepCategory(k, given[k], n*drawsPerNet, combinations, strides[k])
			}
		}
		s.gather(&sums, given, logWeights, combinations)
	}
	effective := sums.Finish()
	return answer{sums.Beliefs, effective}
}

// stepNumber weighs the particles by a number, but for a constant, or else draws it. First is
// their first draw. It leaves each particle's variance in the place of its logarithm.
func (s *sampler) stepNumber(k int, given float32, first, combinations int) {
	out := s.passes[k].out
	variances, scores := s.scratch[:out.Rows], s.scores[:out.Rows]
	for i := range variances {
		variances[i] = min(out.Data[2*i+1], greatestLogVariance)
	}
	tensor.Exp(variances, variances)
	tensor.Affine(variances, variances, 1, float32(s.variables[k].floor))
	if isMissing(given) {
		tensor.Sqrt(scores, variances)
	} else {
		tensor.Log(scores, variances)
	}
	for i, variance := range variances {
		x, mean := given, out.Data[2*i]
		if miss := float64(x - mean); isMissing(x) {
			x = mean + scores[i]*s.normals.Row(first + i/combinations)[s.width+k]
		} else {
			s.logWeights[i] -= (float64(scores[i]) + miss*miss/float64(variance)) / 2
		}
		s.particles.Row(i)[k], out.Data[2*i+1] = x, variance
	}
}

// stepCategory is stepNumber for a category, which a stride above 0 sums over. It leaves chances in the place of logits.
func (s *sampler) stepCategory(k int, given float32, first, combinations, stride int) {
	out := s.passes[k].out
	sums := s.scratch[:out.Rows]
	for i := range out.Rows {
		logits, x := out.Row(i), given
		tensor.Affine(logits, logits, 1, -slices.Max(logits))
		if stride > 0 {
			x = float32(i / stride % out.Cols)
		}
		if s.particles.Row(i)[k] = x; !isMissing(x) {
			s.logWeights[i] += float64(logits[int(x)])
		}
	}
	tensor.Exp(out.Data, out.Data)
	for i := range sums {
		sums[i] = tensor.Sum(out.Row(i))
		tensor.Scale(out.Row(i), 1/sums[i])
	}
	tensor.Log(sums, sums)
	for i, normaliser := range sums {
		if x := &s.particles.Row(i)[k]; isMissing(*x) {
			*x = pick(out.Row(i), s.uniform.Row(first + i/combinations)[k])
		} else {
			s.logWeights[i] -= float64(normaliser)
		}
	}
}

func pick(chances []float32, uniform float32) (level float32) {
	for _, chance := range chances[:len(chances)-1] {
		if uniform -= chance; uniform < 0 {
			break
		}
		level++
	}
	return level
}

// gather adds the particles. An unknown leaf counts by its conditional, which is steadier than its draw.
func (s *sampler) gather(t *learn.Tally, given []float32, logWeights []float64, combinations int) {
	for i, logWeight := range logWeights {
		weight, values := t.Admit(logWeight), s.particles.Row(i)
		if (i+1)%combinations == 0 {
			t.EndDraw()
		}
		for k, v := range s.variables {
			switch b, whole := &t.Beliefs[k], v.leaf && isMissing(given[k]); {
			case v.levels == nil && whole:
				out := s.passes[k].out.Row(i)
				b.Add(weight, float64(out[0]), float64(out[1]))
			case v.levels == nil:
				b.Add(weight, float64(values[k]), 0)
			case whole:
				b.AddChances(weight, s.passes[k].out.Row(i))
			default:
				b.Chances[int(values[k])] += weight
			}
		}
	}
}
