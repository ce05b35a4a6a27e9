package wmf

import (
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/bdl-studio/studio/models/block"
	"github.com/bdl-studio/studio/models/data"
	"github.com/bdl-studio/studio/models/refusal"
	"github.com/bdl-studio/studio/models/rng"
	"github.com/bdl-studio/studio/models/tensor"
)

// likelihood is what the ratings say about the vectors.
type likelihood interface {
	// weigh sets a side's link weights and pulls, and the Shared part of its answer.
	weigh(s *side)
	// finish corrects the answer, after the links' sums have been written.
	finish(s *side)
	// learn updates the likelihood's own variables, and reports whether it has any.
	learn() bool
	// expected returns E log p(ratings | vectors), with the terms of those variables.
	expected() float64
}

type model struct {
	scorer
	likelihood likelihood
	key        rng.Key
	data       *data.Set
	// seen lists the items that users may have passed over. The others are new.
	seen []int32
}

func newModel(s *block.Setup, userVariance float64) *model {
	ratings, width := block.Input[*tensor.Sparse](s, "ratings"), s.Params.Int("factors")
	m := &model{key: s.Key, data: s.Data}
	m.owner, m.pool, m.points = m, s.Pool, s.MAP
	m.users = m.newSide(block.Users, *ratings, width, userVariance, block.Input[*block.Latent](s, "users"))
	m.items = m.newSide(block.Items, ratings.Transpose(), width, s.Params.Float("item-variance"), block.Input[*block.Latent](s, "items"))
	m.users.face(m.items)
	m.items.face(m.users)
	m.seen = tensor.Range(ratings.Cols)
	if s.Params.Text("unliked") == "new" {
		m.seen = slices.DeleteFunc(m.seen, func(item int32) bool { return m.items.ratings.RowLen(int(item)) == 0 })
		m.items.answer.SharedWeights = make([]float32, ratings.Cols)
		for _, item := range m.seen {
			m.items.answer.SharedWeights[item] = 1
		}
	}
	if m.items.hinge != nil {
		m.items.hinge.Imagine = m.imagine
	}
	s.Outputs["scores"] = m
	return m
}

func (m *model) Start() {
	if m.users.hinge == nil && m.items.hinge == nil { // all zeros would be a fixed point
		tensor.Normal(m.items.mean.Data, m.key)
		tensor.Scale(m.items.mean.Data, float32(math.Sqrt(float64(m.items.prior[0]))))
		m.items.changed()
	}
	m.sweep()
}

func (m *model) Steps() int { return 1 }

func (m *model) Step(block.Clock) error {
	m.sweep()
	return nil
}

// sweep updates the sides that no hinge owns, and then the likelihood.
func (m *model) sweep() {
	for _, s := range []*side{m.users, m.items} {
		if s.hinge == nil {
			s.solve()
			s.changed()
		}
	}
	if m.likelihood.learn() {
		m.users.changed()
		m.items.changed()
	}
}

func (m *model) State(state *block.State) {
	for _, s := range []*side{m.users, m.items} {
		if name := string(s.plate); s.hinge == nil {
			block.Keep(state, name+"/mean", s.mean.Data)
			block.Keep(state, name+"/variance", s.variance.Data)
			block.KeepValue(state, name+"/term", &s.term)
		}
		state.AfterLoad(s.changed)
	}
	if e, ok := m.likelihood.(*explicit); ok {
		e.state(state)
	}
}

func (m *model) Terms(bool) []float64 {
	return []float64{m.likelihood.expected(), m.users.term, m.items.term}
}

// sumOverRatings adds up a function of each training rating, in a fixed order.
func (m *model) sumOverRatings(f func(user, item int32, rating float32) float64) float64 {
	ratings := &m.users.ratings
	sums := make([]float64, tensor.Chunks(ratings.Rows, rowGrain))
	m.pool.For(ratings.Rows, rowGrain, func(lo, hi, _ int) {
		sum := 0.0
		for user := lo; user < hi; user++ {
			items, values := ratings.Row(user)
			for i, item := range items {
				sum += f(int32(user), item, values[i])
			}
		}
		sums[lo/rowGrain] = sum
	})
	return floats.Sum(sums)
}

// imagine answers about a new item that the given users rate as highly as anyone has.
func (m *model) imagine(likedBy []string) (*block.Quadratic, error) {
	var rows []int32
	for _, id := range likedBy {
		row := m.data.Users.Find(id)
		if row < 0 {
			return nil, refusal.New("", fmt.Sprintf("there is no user %q", id), "use an id from the ratings")
		}
		rows = append(rows, int32(row))
	}
	slices.Sort(rows)
	likes, top := tensor.NewSparse(m.users.mean.Rows), slices.Max(m.users.ratings.Value)
	for _, row := range slices.Compact(rows) {
		likes.Append(row, top)
	}
	likes.EndRow()
	item := m.newSide(block.Items, likes, m.items.mean.Cols, 1, nil)
	item.face(m.users)
	item.listen()
	return &item.answer, nil
}
