package engine

import (
	"slices"

	"github.com/bdl-studio/studio/models/block"
	"github.com/bdl-studio/studio/models/data"
	"github.com/bdl-studio/studio/models/eval"
	"github.com/bdl-studio/studio/models/refusal"
	"github.com/bdl-studio/studio/models/tensor"
	"github.com/bdl-studio/studio/models/view"
)

// PredictNew answers about rows that the model was not trained on. A recommender takes
// the ratings of new users, unless it is given texts or a file of content, which are new
// items. The notes say what was read and dropped.
func (t *Trainer) PredictNew(in block.NewInput, query view.Query) (table view.Table, notes []string, err error) {
	defer rescue(&err)
	predictor, predicts := t.blocks[t.Plan.task].(block.Predictor)
	if teller, ok := t.judge.(eval.Teller); ok {
		predictor, predicts = teller, true
	}
	switch role := in.File.Role; {
	case predicts && t.Plan.Judged != block.ByRanking:
		err = t.started(func() (err error) { table, notes, err = predictor.PredictNew(in, query); return err })
		return table, notes, err
	case t.Plan.Judged == block.ByLinks:
		return t.predictPairs(in)
	case t.Plan.Judged == block.ByTags:
		return t.predictTags(&in, query)
	case t.Plan.Judged != block.ByRanking:
		return table, nil, refusal.New(in.File.Name, "this model does not predict for new rows", "leave the input out")
	case in.File.Open == nil || role == data.Content:
		return t.predictItems(in, query)
	case role == "" || role == data.Ratings:
		in.File.Role = data.Ratings
		return t.predictUsers(in.File, query)
	}
	return table, nil, refusal.New(in.File.Name, "a recommender takes no new "+string(in.File.Role), "give the ratings of new users, or the content of new items")
}

// predictUsers infers new users from their ratings alone.
func (t *Trainer) predictUsers(file data.File, query view.Query) (table view.Table, notes []string, err error) {
	users, ratings, notes, err := data.ReadNewRatings(file, &t.Split.Train.Items, t.Plan.DataOptions())
	if err != nil {
		return table, nil, err
	}
	a := audience{users: &users, liked: &ratings}
	if err := t.started(func() error { a.ranker = t.trainedUsers().ranker.ForUsers(&ratings); return nil }); err != nil {
		return table, nil, err
	}
	table, err = t.rankingTable(a, query)
	return table, notes, err
}

// predictItems lists the likeliest users of each new item or, for the query's user, the best new items.
func (t *Trainer) predictItems(in block.NewInput, query view.Query) (table view.Table, notes []string, err error) {
	trained := t.trainedUsers()
	source, ok := trained.ranker.(block.ItemScorer)
	if !ok || !t.Split.Train.Has(data.Content) {
		return table, nil, block.ErrNoContent
	}
	items, _, err := in.Rows(&t.Split.Train.Content)
	if err != nil {
		return table, nil, err
	}
	top, err := listLength(query)
	if err != nil {
		return table, nil, err
	}
	var rows [][]any
	table = view.Table{Header: []string{"item", "rank", "user", "score", "sd"}}
	err = t.started(func() error {
		scorer, err := source.ForItems(items)
		if err != nil {
			return err
		}
		if query.User == "" {
			rows = t.usersOfItems(scorer, &items.Plate, top)
			return nil
		}
		user, err := trained.find(query.User)
		if err == nil {
			table.Header, rows = view.RankingHeader(), t.itemsOfUser(scorer, &items.Plate, user, top)
		}
		return err
	})
	table.Rows = slices.Values(rows)
	return table, items.Notes, err
}

func (t *Trainer) usersOfItems(scorer block.Scorer, items *data.Plate, top int) [][]any {
	users, lists := &t.Split.Train.Users, make([][][]any, items.Len())
	eval.NewLister(t.pool, items.Len(), users.Len(), top).Each(scorer.Score, tensor.Range(items.Len()), func(item int, best []eval.Scored) {
		for n, s := range best {
			lists[item] = append(lists[item], []any{items.IDs[item], n + 1, users.IDs[s.Item], s.Score, scorer.SD(int32(item), s.Item)})
		}
	})
	return slices.Concat(lists...)
}

func (t *Trainer) itemsOfUser(scorer block.Scorer, items *data.Plate, user int32, top int) (rows [][]any) {
	users := &t.Split.Train.Users
	column := func(_ []int32, out tensor.Matrix) {
		all := tensor.New(min(items.Len(), 64), users.Len())
		for batch := range slices.Chunk(tensor.Range(items.Len()), all.Rows) {
			scorer.Score(batch, all.Slice(0, len(batch)))
			for i, item := range batch {
				out.Data[item] = all.Row(i)[user]
			}
		}
	}
	eval.NewLister(t.pool, 1, items.Len(), top).Each(column, []int32{0}, func(_ int, best []eval.Scored) {
		for n, s := range best {
			rows = append(rows, make([]any, len(view.RankingHeader())))
			view.Ranked{Entity: entity(items, s.Item), Score: s.Score, SD: scorer.SD(s.Item, user)}.Fill(rows[n], users.IDs[user], n+1)
		}
	})
	return rows
}
