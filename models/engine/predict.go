package engine

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"
	"sync"

	"github.com/bdl-studio/studio/models/block"
	"github.com/bdl-studio/studio/models/data"
	"github.com/bdl-studio/studio/models/eval"
	"github.com/bdl-studio/studio/models/refusal"
	"github.com/bdl-studio/studio/models/tensor"
	"github.com/bdl-studio/studio/models/view"
)

const (
	defaultTop = 10
	shownLikes = 20
	// usersAtOnce is how many users are ranked while the trainer is locked.
	usersAtOnce = 512
)

// audience is a set of users to rank for: the trained ones, or new ones.
type audience struct {
	users  *data.Plate
	liked  *tensor.Sparse
	ranker block.Ranker
}

func (t *Trainer) trainedUsers() audience {
	return audience{&t.Split.Train.Users, &t.Split.Train.Ratings, t.blocks[t.Plan.task].(block.Ranker)}
}

func (a audience) find(id string) (int32, error) {
	user := a.users.Find(id)
	if user < 0 {
		return 0, refusal.New("", fmt.Sprintf("there is no user %q", id),
			fmt.Sprintf("use an id from the ratings, such as %q", a.users.IDs[0]))
	}
	return int32(user), nil
}

// rank returns each user's best items, leaving out those they were trained on.
func (t *Trainer) rank(lister *eval.Lister, a audience, users []int32) [][]view.Ranked {
	lists := make([][]view.Ranked, len(users))
	lister.Each(a.ranker.Score, users, func(i int, best []eval.Scored) {
		lists[i] = make([]view.Ranked, len(best))
		for n, s := range best {
			lists[i][n] = view.Ranked{Entity: entity(&t.Split.Train.Items, s.Item), Score: s.Score, SD: a.ranker.SD(users[i], s.Item)}
		}
	}, a.liked)
	return lists
}

func entity(plate *data.Plate, row int32) view.Entity {
	return view.Entity{ID: plate.IDs[row], Title: plate.Title(int(row))}
}

func listLength(query view.Query) (int, error) {
	if query.Top < 0 {
		return 0, refusal.New("top", fmt.Sprintf("a list cannot have %d items", query.Top), "use 1 or more")
	}
	return cmp.Or(query.Top, defaultTop), nil
}

func (t *Trainer) lister(query view.Query, users int) (*eval.Lister, error) {
	top, err := listLength(query)
	if err != nil {
		return nil, err
	}
	return eval.NewLister(t.pool, users, t.Split.Train.Items.Len(), top), nil
}

func (t *Trainer) ranking(heading view.Heading, query view.Query) (view.View, error) {
	a, items := t.trainedUsers(), &t.Split.Train.Items
	user, err := a.find(cmp.Or(query.User, a.users.IDs[t.typicalUser()]))
	if err != nil {
		return nil, err
	}
	lister, err := t.lister(query, 1)
	if err != nil {
		return nil, err
	}
	liked, _ := a.liked.Row(int(user))
	r := &view.Ranking{Heading: heading, User: entity(a.users, user), Liked: []view.Entity{}, LikedCount: len(liked)}
	for _, item := range liked[:min(len(liked), shownLikes)] {
		r.Liked = append(r.Liked, entity(items, item))
	}
	r.Items = t.rank(lister, a, []int32{user})[0]
	t.explain(a.ranker, user, r.Items)
	a.ranker = eval.Popularity(a.liked)
	r.Popular = t.rank(lister, a, []int32{user})[0]

	r.Note = "Score ± its posterior standard deviation. Items the user was trained on are left out."
	if t.Split.Validation.Len() > 0 {
		hidden, _ := t.Split.Validation.Row(int(user))
		for _, list := range [][]view.Ranked{r.Items, r.Popular} {
			for i := range list {
				list[i].Hit = slices.ContainsFunc(hidden, func(item int32) bool { return items.IDs[item] == list[i].ID })
			}
		}
	}
	return r, nil
}

// explain says what each place in a list rests on, if the ranker can tell.
func (t *Trainer) explain(ranker block.Ranker, user int32, list []view.Ranked) {
	explainer, ok := ranker.(block.Explainer)
	if !ok {
		return
	}
	items, rows := &t.Split.Train.Items, make([]int32, len(list))
	for i, place := range list {
		rows[i] = int32(items.Find(place.ID))
	}
	for i, reason := range explainer.Why(user, rows) {
		var clauses []string
		if reason.Like >= 0 {
			like := entity(items, reason.Like)
			clauses = append(clauses, fmt.Sprintf("goes with “%s”", cmp.Or(like.Title, "item "+like.ID)))
		}
		if !math.IsNaN(float64(reason.Content)) {
			clauses = append(clauses, fmt.Sprintf("%.0f%% from its content", 100*min(max(reason.Content, 0), 1)))
		}
		list[i].Why = strings.Join(clauses, "; ")
	}
}

// typicalUser returns the first user with at least the mean number of ratings.
func (t *Trainer) typicalUser() int {
	ratings := &t.Split.Train.Ratings
	user := 0
	for ratings.RowLen(user)*ratings.Rows < ratings.Len() {
		user++
	}
	return user
}

// Predict returns the model's predictions for its training rows. A recommender
// lists every user's best items, or those of the query's user.
func (t *Trainer) Predict(query view.Query) (view.Table, error) {
	switch t.Plan.Judged {
	case block.ByRanking:
		return t.rankingTable(t.trainedUsers(), query)
	case block.ByLinks:
		return t.newLinks(query)
	case block.ByTags:
		table, _, err := t.predictTags(nil, query)
		return table, err
	}
	if query.User != "" {
		return view.Table{}, refusal.New("", "this model has no users", "leave the user out")
	}
	var table view.Table
	err := t.started(func() (err error) {
		if teller, ok := t.judge.(eval.Teller); ok {
			table, err = teller.Predict(query)
			return err
		}
		v, err := t.blocks[t.Plan.task].(block.Viewer).View(t.Plan.task.spec.Prediction, query)
		if err == nil {
			table = v.Table()
		}
		return err
	})
	return table, err
}

// Answer is PredictNew or, if the input is empty, Predict.
func (t *Trainer) Answer(in block.NewInput, query view.Query) (table view.Table, notes []string, err error) {
	if in.File.Open == nil && in.Texts == nil {
		table, err = t.Predict(query)
		return table, nil, err
	}
	return t.PredictNew(in, query)
}

// rankingTable ranks users as its rows are read. A table has no way to fail, so the
// first users, who need as much memory as any later ones, are ranked at once.
func (t *Trainer) rankingTable(a audience, query view.Query) (view.Table, error) {
	users := tensor.Range(a.users.Len())
	if query.User != "" {
		user, err := a.find(query.User)
		if err != nil {
			return view.Table{}, err
		}
		users = []int32{user}
	}
	var lister *eval.Lister
	var first [][]view.Ranked
	if err := t.started(func() (err error) {
		if lister, err = t.lister(query, len(users)); err == nil {
			first = t.rank(lister, a, users[:min(len(users), usersAtOnce)])
		}
		return err
	}); err != nil {
		return view.Table{}, err
	}
	header := view.RankingHeader()
	return view.Table{Header: header, Rows: func(yield func([]any) bool) {
		row, next := make([]any, len(header)), func() [][]view.Ranked { return first }
		for done := 0; done < len(users); done += usersAtOnce {
			lists := next()
			if rest := users[done+len(lists):]; len(rest) > 0 {
				next = t.rankAhead(lister, a, rest[:min(len(rest), usersAtOnce)])
			}
			for i, list := range lists {
				for n, place := range list {
					if place.Fill(row, a.users.IDs[users[done+i]], n+1); !yield(row) {
						return
					}
				}
			}
		}
	}}, nil
}

// rankAhead starts to rank users, and returns a function that waits for their lists.
func (t *Trainer) rankAhead(lister *eval.Lister, a audience, users []int32) func() [][]view.Ranked {
	lists := sync.OnceValue(func() [][]view.Ranked {
		t.mu.Lock()
		defer t.mu.Unlock()
		return t.rank(lister, a, users)
	})
	go func() {
		defer func() { _ = recover() }() // OnceValue panics again in whoever waits
		lists()
	}()
	return lists
}
