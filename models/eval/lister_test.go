package eval

import (
	"slices"
	"testing"

	"pgregory.net/rapid"

	"github.com/bdl-studio/studio/models/rng"
	"github.com/bdl-studio/studio/models/tensor"
)

func TestSharedScoresGiveEachUsersOwnList(t *testing.T) {
	pool := tensor.NewPool(1)
	rapid.Check(t, func(t *rapid.T) {
		items, top := rapid.IntRange(1, 1500).Draw(t, "items"), rapid.IntRange(1, 300).Draw(t, "top")
		stream, known, users := rng.Seed(rapid.Int64().Draw(t, "seed")).Stream(), tensor.NewSparse(items), tensor.Range(5)
		for range users {
			for item := range int32(items) {
				if stream.IntN(3) == 0 {
					known.Append(item, 1)
				}
			}
			known.EndRow()
		}
		ranker, lists := Popularity(&known), make([][]Scored, len(users))
		NewLister(pool, len(users), items, top).Each(ranker.Score, users, func(i int, best []Scored) { lists[i] = slices.Clone(best) }, &known)
		eachAlike(pool, ranker.(popularity), top, users, func(i int, best []Scored) {
			if !slices.Equal(best, lists[i]) {
				t.Errorf("user %d gets %v, and alone %v", i, best, lists[i])
			}
		}, &known)
	})
}

func BenchmarkPick(b *testing.B) {
	scores, scratch := tensor.New(64, 25000), listScratch{}
	tensor.Normal(scores.Data, 1)
	for i := 0; b.Loop(); i++ {
		scratch.pick(scores.Row(i%scores.Rows), 300)
	}
}
