// Package bpmf is Bayesian probabilistic matrix factorisation (Salakhutdinov and
// Mnih, 2008), learned by Gibbs sampling.
package bpmf

import (
	"cmp"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/bdl-studio/studio/models/block"
	"github.com/bdl-studio/studio/models/internal/feedback"
	"github.com/bdl-studio/studio/models/rng"
	"github.com/bdl-studio/studio/models/tensor"
)

// Spec declares the block.
var Spec = &block.Spec{
	Name: "bpmf", Title: "Sampled matrix factorisation", Role: block.Task, Learns: block.Sampler, Judged: block.ByRanking,
	Summary: "Draws many sets of user and item vectors that could explain the ratings, and averages what they predict.",
	Inputs: []block.Port{
		{Name: "items", Kind: block.LatentPort, Plate: block.Items, Optional: true, Width: "factors",
			Accepts: []block.Message{block.Sample}, Sends: block.CoupledAnswer,
			Help: "The item vectors. With no wire, they have a prior like that of the users."},
		{Name: "ratings", Kind: block.RatingsPort, Plate: block.Users, Help: "Each user's likes or ratings."},
	},
	Outputs: []block.Port{{Name: "scores", Kind: block.ScoresPort, Plate: block.Users, Optional: true, Help: "Each user's score for every item."}},
	Params: slices.Concat([]block.Param{
		{Name: "factors", Label: "Dimensions K", Default: 32, Min: 1, Max: 256,
			Help: "The length of each user's and item's vector, and so the width of the hinge."},
	}, feedback.Params("auto"), []block.Param{
		{Name: "unliked", Label: "Items with no like are", Default: "new",
			Help:    "For likes, with a hinge. New items are placed by their content alone. Passed-over items count as weak dislikes for every user.",
			Choices: []block.Choice{{Value: "new", Label: "new"}, {Value: "passed", Label: "passed over"}}},
		{Name: "noise", Label: "Sampled precisions", Default: "user",
			Help:    "For explicit ratings whose τ is 0: whether some users may be more erratic than others.",
			Choices: []block.Choice{{Value: "user", Label: "one for each user"}, {Value: "shared", Label: "one for all"}}},
		{Name: "prior", Label: "Prior of the vectors", Default: "wishart",
			Help:    "Normal-Wishart samples the mean and covariance of the users, and of the items. Fixed keeps N(0, the prior variance).",
			Choices: []block.Choice{{Value: "wishart", Label: "Normal-Wishart"}, {Value: "fixed", Label: "fixed"}}},
		{Name: "user-variance", Label: "Prior variance of users", Default: 0.0, Min: 0, Max: 1e3,
			Help: "The fixed variance, or the centre of the Wishart prior. 0 picks 0.001 for likes and 1/K for explicit ratings."},
		{Name: "item-variance", Label: "Prior variance of items", Default: 0.0, Min: 0, Max: 1e3,
			Help: "The same for items that have no hinge. 0 picks 0.05 for likes and 1/K for explicit ratings."},
		{Name: "sweeps", Label: "Sweeps an epoch", Default: 0, Min: 0, Max: 1000,
			Help: "Predictions average every sweep after the burn-in. 0 picks 1 with a hinge, and otherwise 3, since the priors move slowly."},
		{Name: "burn-in", Label: "Burn-in share", Default: 0.25, Min: 0, Max: 1,
			Help: "The share of the epochs that predictions leave out."},
		{Name: "samples", Label: "Kept samples", Default: 0, Min: 0, Max: 1000,
			Help: "The most epochs, evenly spaced after the burn-in, whose vectors are kept for uncertainties and new users. 0 keeps up to 30, as far as they fit in 128 MB."},
	}),
	Variables: variables,
	Terms: []block.Term{
		{Name: "ratings", Label: "ratings", Objective: block.Trace, Of: "ratings"},
		{Name: "users", Label: "user prior", Objective: block.Trace, Of: "users"},
		{Name: "items", Label: "item prior", Objective: block.Trace, Of: "items", Unless: "items"},
	},
	Build: build,
}

type model struct {
	*average
	key   rng.Key
	users *side
	// items has no prior if a hinge draws it. The hinge then reads its answer.
	items *side
	hinge *block.Latent
	terms [3]float64
	// sweeps is the number in an epoch.
	sweeps int
}

func build(s *block.Setup) (block.Block, error) {
	ratings, width := block.Input[*tensor.Sparse](s, "ratings"), s.Params.Int("factors")
	m := &model{key: s.Key, hinge: block.Input[*block.Latent](s, "items")}
	l := newLikelihood(ratings, s.Params)
	userVariance, itemVariance := 0.001, 0.05
	if l.explicit {
		userVariance, itemVariance = 1/float64(width), 1/float64(width)
	}
	sampled := s.Params.Text("prior") == "wishart"
	targets := l.targets(ratings)
	m.users, m.items = newSide(s.Pool, l, block.Users, targets, width), newSide(s.Pool, l, block.Items, targets.Transpose(), width)
	m.users.own(newPrior(width, cmp.Or(s.Params.Float("user-variance"), userVariance), sampled))
	if m.hinge == nil {
		m.items.own(newPrior(width, cmp.Or(s.Params.Float("item-variance"), itemVariance), sampled))
	} else {
		m.items.vectors, m.hinge.Answers = m.hinge.Mean, append(m.hinge.Answers, &m.items.answer)
		m.items.answer.Vectors = m.users.vectors
		if !l.explicit && s.Params.Text("unliked") == "new" {
			m.leaveNewItemsToTheHinge(l)
		}
	}
	if m.sweeps = s.Params.Int("sweeps"); m.sweeps == 0 {
		if m.sweeps = 1; m.hinge == nil {
			m.sweeps = 3
		}
	}
	m.average = newAverage(s, m.users, ratings.Cols)
	s.Outputs["scores"] = m
	return m, nil
}

// leaveNewItemsToTheHinge stops the unrated pairs of items with no like from counting.
func (m *model) leaveNewItemsToTheHinge(l *likelihood) {
	m.items.answer.SharedWeights = make([]float32, m.items.targets.Rows)
	for item := range m.items.targets.Rows {
		if m.items.targets.RowLen(item) > 0 {
			m.items.answer.SharedWeights[item], l.known = 1, append(l.known, int32(item))
		}
	}
}

func (m *model) Start() {
	if m.hinge == nil { // all zeros would leave the first users to their prior alone
		tensor.Normal(m.items.vectors.Data, m.key.For("start"))
		tensor.Scale(m.items.vectors.Data, float32(math.Sqrt(m.items.prior.variance)))
		if m.likelihood.explicit && m.items.prior.sampled && m.items.vectors.Cols > 1 {
			m.startWithBiases()
		}
	}
	m.sweep(m.key.At(0))
	m.mean.reset(m.users.vectors, m.items.vectors)
	m.keep(0, m.users, m.items.vectors)
}

// startWithBiases puts the chain where u·v holds a bias for each user and item:
// u = (bias, 1, …) and v = (1, bias, …). The priors can say that, but from a
// random start the chain takes dozens of sweeps to find it.
func (m *model) startWithBiases() {
	const imagined = 3 // ratings at the centre, which steady an item's mean
	for item := range m.items.vectors.Rows {
		_, targets := m.items.targets.Row(item)
		v := m.items.vectors.Row(item)
		v[0], v[1] = 1, tensor.Sum(targets)/float32(len(targets)+imagined)
	}
	m.items.prior.mean[0], m.users.prior.mean[1] = 1, 1
	for _, p := range []*prior{m.users.prior, m.items.prior} {
		for k, mean := range p.mean[:2] {
			p.precision.Row(k)[k] = 6 + 1000*mean
		}
	}
}

func (m *model) Steps() int { return m.sweeps }

func (m *model) Step(clock block.Clock) error {
	m.sweep(m.key.At(clock.Epoch).At(clock.Step))
	if math.IsNaN(floats.Sum(m.terms[:])) || !m.observe(clock.Epoch, m.users.vectors, m.items.vectors) {
		return block.ErrDiverged
	}
	if clock.Step == m.sweeps-1 {
		m.keep(clock.Epoch, m.users, m.items.vectors)
	}
	return nil
}

// sweep draws each variable once, given all the others.
func (m *model) sweep(key rng.Key) {
	if m.hinge == nil && m.users.prior.sampled {
		rescale(m.users, m.items, key.For("scale"))
	}
	m.terms[1] = m.users.sweep(m.items.vectors, key.For("users"))
	if m.hinge == nil {
		m.terms[2] = m.items.sweep(m.users.vectors, key.For("items"))
	}
	m.terms[0] = m.likelihood.sweep(m.users, m.items.vectors, key.For("precision"))
	m.answerHinge()
}

func (m *model) answerHinge() {
	if m.hinge != nil {
		m.items.listen(m.users.vectors)
		m.hinge.Revision++
	}
}

func (m *model) Terms(bool) []float64 { return []float64{m.terms[0], m.terms[1], m.terms[2]} }

func (m *model) State(s *block.State) {
	m.users.state(s, "users")
	if m.hinge == nil {
		m.items.state(s, "items")
	}
	m.likelihood.noise.state(s, "noise")
	block.Keep(s, "terms", m.terms[:])
	m.average.state(s)
	s.AfterLoad(m.answerHinge)
}
