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

func TestAStrangerWithEqualScoresGetsThePopularItems(t *testing.T) {
	known, validation := tensor.NewSparse(4), tensor.NewSparse(4)
	for user, items := range [][]int32{{1, 2, 3}, {2, 3}, {2}, {}, {}, {}} {
		for _, item := range items {
			known.Append(item, 1)
		}
		if user == 4 {
			validation.Append(3, 1)
		}
		known.EndRow()
		validation.EndRow()
	}
	score := func(_ []int32, out tensor.Matrix) {
		tensor.Fill(out.Data, 0.5)
		copy(out.Row(2), []float32{4, 3, 2, 1}) // the model knows this stranger by other means
	}
	want := [][]Scored{{{2, 0.5}, {3, 0.5}, {1, 0.5}}, {{2, 0.5}, {1, 0.5}, {0, 0.5}}, {{0, 4}, {1, 3}, {2, 2}}}
	NewLister(tensor.NewPool(1), 3, 4, 3).Each(score, []int32{3, 4, 5}, func(i int, best []Scored) {
		if !slices.Equal(best, want[i]) {
			t.Errorf("stranger %d gets %v, want %v", i, best, want[i])
		}
	}, &known, &validation)
}
