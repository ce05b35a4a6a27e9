package process

import (
	"math"
	"slices"

	"github.com/bdl-studio/studio/models/block"
	"github.com/bdl-studio/studio/models/data"
	"github.com/bdl-studio/studio/models/internal/timeline"
	"github.com/bdl-studio/studio/models/tensor"
)

// Poisson is a marked point process whose intensity the hinge sets after each event.
var Poisson = &block.Spec{
	Name: "poisson-process", Title: "Point process", Role: block.Task, Learns: block.Gradient, Judged: block.ByEvents,
	Summary: "Takes the hinge as the log intensity of a Poisson process until the next event, and as the log odds of that event's type.",
	Inputs:  []block.Port{stepsPort, {Name: "waits", Kind: block.SpellsPort, Help: "How long each wait was, and what ended it."}},
	Params: []block.Param{{Name: "bins", Label: "Pieces of the intensity", Default: 24, Min: 1, Max: 256,
		Help: "The number of constant pieces during a wait, each longer than the last. With 1, the intensity changes only when something is seen."}},
	Variables: []block.Variable{
		{ID: "rate", Symbol: `\lambda`, Name: "intensity", Kind: block.Computed, In: "rows", Law: `\exp(@steps)`, Story: "Set the intensity until the next event"},
		{ID: "e", Symbol: "e", Name: "wait and type of the next event", Kind: block.Observed, In: "rows", Law: `\mathrm{FirstArrival}(@rate)\, \mathrm{Cat}(\mathrm{softmax}(@steps))`, Story: "Wait for the next event, and draw its type"},
	},
	Terms: []block.Term{{Name: "events", Label: "events", Objective: block.ELBO, Estimated: true, Of: "e",
		TeX: `\sum_{#} \log \mathbb{E}_{@steps}\, p(@e \mid @steps)`}},
	Width: func(p block.Params, set *data.Set) int { return p.Int("bins") + len(set.Events.TypeNames) },
	Build: buildPoisson,
}

// outlookDraws is the number of draws of the hinge that an outlook mixes.
const outlookDraws = 16

// points adds the hinge to the logarithms of the training data's own rates and
// shares of types, so that h = 0 is a renewal process.
type points struct {
	task
	events *timeline.Events
	bins   timeline.Bins
	count  int // of bins
	usual  []float32
}

func buildPoisson(s *block.Setup) (block.Block, error) {
	p := &points{task: newTask(s), events: block.Input[*timeline.Events](s, "waits"), count: s.Params.Int("bins")}
	p.bins = timeline.NewBins(p.events.Spells, p.count)
	width := p.joint.Mean.Value.Cols
	hits, exposed, exposure := make([]float64, width), make([]float64, p.count), make([]float32, p.count)
	events, watched := 1.0, 0.0
	for _, spell := range p.events.Spells {
		bin := p.bins.Expose(exposure, spell.End-spell.Start)
		for k, time := range exposure[:bin+1] {
			exposed[k], watched = exposed[k]+float64(time), watched+float64(time)
		}
		if spell.Type >= 0 {
			hits[bin]++
			hits[p.count+int(spell.Type)]++
			events++
		}
	}
	for k, hit := range hits {
		among := events
		if k < p.count {
			among = exposed[k] + watched/events
		}
		p.usual = append(p.usual, float32(math.Log((hit+1)/among)))
	}
	p.integrate(p.score)
	return p, nil
}

// spread writes the rates, and the chances of the types.
func (p *points) spread(out, h []float32) {
	tensor.AddScaled(out, h, 1, p.usual)
	tensor.Exp(out, out)
	tensor.Scale(out[p.count:], 1/tensor.Sum(out[p.count:]))
}

// score is exact: log λ(end) + log p(type) − ∫λ.
func (p *points) score(row int32, h, slope []float32) (score float64) {
	var room [256]float32
	spell, exposure := p.events.Spells[row], room[:p.count]
	bin := p.bins.Expose(exposure, spell.End-spell.Start)
	p.spread(slope, h)
	kind := p.count + int(spell.Type)
	if spell.Type >= 0 {
		score = math.Log(float64(slope[bin]) * float64(max(slope[kind], 1e-30)))
	}
	for k, time := range exposure {
		slope[k] *= time
		score -= float64(slope[k])
	}
	if tensor.Scale(slope, -1); spell.Type < 0 {
		clear(slope[p.count:])
		return score
	}
	slope[bin]++
	slope[kind]++
	return score
}

// Expect implements timeline.Process. It cuts the spells into pieces of half a run, and
// warms the net up on the half before each.
func (p *points) Expect(events, signal *data.Timelines, from float64, visit func(timeline.Spell, *timeline.Outlook)) {
	e, half, width := p.events.Read(events, signal), max(p.events.Run/2, 1), len(p.usual)
	var pieces [][2]int // first row and length
	for row, spell := range e.Spells {
		if last := len(pieces) - 1; spell.End < from {
			continue
		} else if last >= 0 && !e.First[row] && pieces[last][0]+pieces[last][1] == row && pieces[last][1] < half {
			pieces[last][1]++
		} else {
			pieces = append(pieces, [2]int{row, 1})
		}
	}
	draws := 1
	if p.joint.Variance != nil {
		draws = outlookDraws
	}
	outlook := &timeline.Outlook{Bins: p.bins, Rates: tensor.New(draws, p.count), Types: make([]float32, width-p.count)}
	noise, h := tensor.New(draws, width), make([]float32, width)
	tensor.Normal(noise.Data, p.key.For("outlook"))
	tensor.Affine(noise.Slice(draws/2, draws).Data[:draws/2*width], noise.Data, -1, 0) // opposite pairs
	for group := range slices.Chunk(pieces, pathsAtOnce/4) {
		walk, beliefs := newWalk(&p.events.Past, len(group)), make([]block.Belief, half)
		for step := -half; step < half; step++ {
			for i, piece := range group {
				row := min(max(piece[0]+step, 0), piece[0]+piece[1]-1)
				if copy(walk.Inputs.Row(i), e.Inputs.Row(row)); e.First[row] {
					clear(walk.States.Row(i))
				}
			}
			beliefs[max(step, 0)] = p.step(walk, p.key)
		}
		for i, piece := range group {
			for step, belief := range beliefs[:piece[1]] {
				sd := belief.Noise.Row(i)
				tensor.Sqrt(sd, sd)
				clear(outlook.Types)
				for draw := range draws {
					copy(h, belief.Mean.Row(i))
					tensor.AddProduct(h, sd, noise.Row(draw))
					p.spread(h, h)
					copy(outlook.Rates.Row(draw), h)
					tensor.Add(outlook.Types, 1/float32(draws), h[p.count:])
				}
				visit(e.Spells[piece[0]+step], outlook)
			}
		}
	}
}
