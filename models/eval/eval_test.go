package eval

import (
	"cmp"
	"math"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/bdl-studio/studio/models/block"
	"github.com/bdl-studio/studio/models/data"
	"github.com/bdl-studio/studio/models/refusal"
	"github.com/bdl-studio/studio/models/rng"
	"github.com/bdl-studio/studio/models/tensor"
)

func lists(cols int, rows ...[]int32) tensor.Sparse {
	m := tensor.NewSparse(cols)
	for _, row := range rows {
		for _, col := range row {
			m.Append(col, 1)
		}
		m.EndRow()
	}
	return m
}

func near(got, want float64) bool { return math.Abs(got-want) < 1e-4 }

func TestListMetricsByHand(t *testing.T) {
	ranking := []Scored{{Item: 0}, {Item: 1}, {Item: 2}, {Item: 3}, {Item: 4}}
	if s := scoreList(ranking, []int32{0, 3}, 5); !near(s.Recall, 1) || !near(s.NDCG, 0.8772) || !near(s.AP, (1+2.0/4)/2) {
		t.Errorf("two of two found: %+v", s)
	}
	if s := scoreList(ranking, []int32{0, 3, 7, 8, 9}, 3); !near(s.Recall, 0.2) || !near(s.NDCG, 0.4693) || !near(s.AP, 1.0/3) {
		t.Errorf("one of five found: %+v", s)
	}
}

func TestTiesDoNotFavourTheRightAnswer(t *testing.T) {
	var scratch listScratch
	var recall, ndcg float64
	for relevant := range int32(20) {
		s := scoreList(scratch.pick(make([]float32, 20), 5), []int32{relevant}, 5)
		recall, ndcg = recall+s.Recall/20, ndcg+s.NDCG/20
	}
	if !near(recall, 0.25) || !near(ndcg, 0.1474) {
		t.Errorf("a constant model has recall %g and NDCG %g", recall, ndcg)
	}
}

func TestPickMatchesSorting(t *testing.T) {
	var scratch listScratch
	rapid.Check(t, func(t *rapid.T) {
		scores, top := make([]float32, rapid.IntRange(1, 3000).Draw(t, "items")), rapid.IntRange(1, 80).Draw(t, "top")
		levels, hidden := rapid.SampledFrom([]int{1, 5, 1 << 20}).Draw(t, "levels"), rapid.Float32Range(0, 1).Draw(t, "hidden")
		stream := rng.Seed(rapid.Int64().Draw(t, "seed")).Stream()
		var want []Scored
		for item := range scores {
			if scores[item] = float32(stream.IntN(levels) - levels/2); stream.Float32() < hidden {
				scores[item] = float32(math.Inf(-1))
			} else {
				want = append(want, Scored{int32(item), scores[item]})
			}
		}
		slices.SortFunc(want, func(a, b Scored) int {
			return cmp.Or(cmp.Compare(b.Score, a.Score), cmp.Compare(uint32(b.Item)*scramble, uint32(a.Item)*scramble))
		})
		if got := scratch.pick(scores, top); !slices.Equal(got, want[:min(top, len(want))]) {
			t.Fatalf("picked %v", got)
		}
	})
}

func TestRankingLeavesOutKnownItemsAndUsersWithNothingHeldOut(t *testing.T) {
	pool := tensor.NewPool(0)
	defer pool.Close()
	descending := make(popularity, 60)
	for item := range descending {
		descending[item] = -float32(item)
	}
	split := &Split{
		Train:      &data.Set{Ratings: lists(60, []int32{0}, []int32{5})},
		Validation: lists(60, []int32{1}, nil), Test: lists(60, []int32{2, 55}, nil),
	}
	for _, ranker := range []block.Ranker{descending, struct{ popularity }{descending}} { // the second is asked for each user
		judge := newRankingJudge(ranker, split, pool)
		test, validation := judge.Measure(Test), judge.Measure(Validation)
		if test["recall@10"] != 0.5 || test["recall@100"] != 1 || test["map@10"] != 0.5 || validation["ndcg@10"] != 1 {
			t.Errorf("%T: test %v, validation %v", ranker, test, validation)
		}
	}
}

func randomSet(t *rapid.T) *data.Set {
	users, items := rapid.IntRange(1, 30).Draw(t, "users"), rapid.IntRange(12, 40).Draw(t, "items")
	set, stream := &data.Set{Ratings: tensor.NewSparse(items)}, rng.Seed(rapid.Int64().Draw(t, "data")).Stream()
	for user := range users {
		for item := range int32(items) {
			if user == 0 || stream.Float32() < 0.3 {
				set.Ratings.Append(item, float32(1+stream.IntN(9)))
				set.Times = append(set.Times, int64(stream.IntN(50)))
			}
		}
		set.Ratings.EndRow()
	}
	set.Content = data.Features{Values: set.Ratings, Counts: true}
	return set
}

func apply(set *data.Set, name string, judged block.Judging, seed int64) (*Split, error) {
	kind, fault := ParseSplit(name, judged)
	if fault != nil {
		return nil, fault
	}
	return kind.Apply(set, data.Content, seed)
}

func valueAt(m *tensor.Sparse, row int, col int32) float32 {
	cols, values := m.Row(row)
	if at := slices.Index(cols, col); at >= 0 {
		return values[at]
	}
	return 0
}

func TestRatingSplitsArePartitions(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		set, name := randomSet(t), rapid.SampledFrom([]string{"user", "given:3", "time", "cold", "random"}).Draw(t, "kind")
		split, err := apply(set, name, block.ByRanking, rapid.Int64().Draw(t, "seed"))
		if err != nil {
			t.Fatal(err)
		}
		parts := []*tensor.Sparse{&split.Train.Ratings, &split.Validation, &split.Test}
		if parts[0].Len()+parts[1].Len()+parts[2].Len() != set.Ratings.Len() || split.Train.Times != nil {
			t.Fatal("the parts do not add up")
		}
		latest, trained := int64(-1), parts[0].ColumnLens()
		for p, part := range parts {
			before := latest
			for user := range set.Ratings.Rows {
				for i := set.Ratings.Start[user]; i < set.Ratings.Start[user+1]; i++ {
					item := set.Ratings.Index[i]
					if valueAt(parts[0], user, item)+valueAt(parts[1], user, item)+valueAt(parts[2], user, item) != set.Ratings.Value[i] {
						t.Fatalf("user %d, item %d is not in exactly one part", user, item)
					}
					if valueAt(part, user, item) == 0 {
						continue
					}
					latest = max(latest, set.Times[i])
					if name == "time" && set.Times[i] <= before || name == "cold" && p > 0 && trained[item] > 0 {
						t.Fatalf("user %d, item %d does not belong in part %d", user, item, p)
					}
				}
				all, kept := set.Ratings.RowLen(user), parts[0].RowLen(user)
				if name == "given:3" && kept != min(all, 3) || name == "user" && math.Abs(float64(kept)-0.7*float64(all)) > 1 {
					t.Fatalf("user %d trains on %d of %d", user, kept, all)
				}
			}
		}
	})
}

func TestHiddenWordsLeaveTheTrainingCounts(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		set := randomSet(t)
		split, err := apply(set, AutoSplit, block.ByCompletion, 1)
		if err != nil {
			t.Fatal(err)
		}
		for document := range set.Ratings.Rows {
			for word := range int32(set.Ratings.Cols) {
				sum := valueAt(&split.Train.Content.Values, document, word) + valueAt(&split.Validation, document, word) + valueAt(&split.Test, document, word)
				if sum != valueAt(&set.Content.Values, document, word) || split.Validation.RowLen(document)*split.Test.RowLen(document) > 0 {
					t.Fatalf("document %d, word %d", document, word)
				}
			}
		}
	})
}

func TestSplitsThatDoNotFitAreRefused(t *testing.T) {
	plain := &data.Set{Ratings: lists(3, []int32{0, 1})}
	withFiles := &data.Set{Ratings: plain.Ratings, Test: lists(3, []int32{2})}
	for _, c := range []struct {
		set        *data.Set
		name, want string
		judged     block.Judging
	}{
		{plain, "given:0", "1 or more", block.ByRanking},
		{plain, "leave-one-out", "not a split of ratings", block.ByRanking},
		{plain, "time", "no times", block.ByRanking},
		{plain, "files", "needs held-out files", block.ByRanking},
		{withFiles, "none", "would ignore", block.ByRanking},
		{plain, "cold", "not a split of documents", block.ByCompletion},
	} {
		if _, err := apply(c.set, c.name, c.judged, 1); !refusal.Is(err) || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%s: got %v, want %q", c.name, err, c.want)
		}
	}
}

// twoWords gives word 0 the rate first and word 1 the rate 1.
type twoWords struct {
	first    float32
	burnedIn bool
}

func (m *twoWords) Rate(_, word int32) float32 { return []float32{m.first, 1}[word] }
func (m *twoWords) TotalRate(int32) float32    { return m.first + 1 }
func (m *twoWords) BurnedIn() bool             { return m.burnedIn }

func TestPerplexityAveragesRatesAfterBurnIn(t *testing.T) {
	task := &twoWords{}
	judge := newCompletionJudge(task, &Split{Validation: lists(2, []int32{0})})
	for i, c := range []struct {
		sample twoWords
		want   float64
	}{{twoWords{99, false}, 100.0 / 99}, {twoWords{1, true}, 2}, {twoWords{5, true}, 8.0 / 6}} {
		*task = c.sample
		if got := judge.Observe(); !near(got, c.want) {
			t.Errorf("sweep %d: perplexity %g, want %g", i, got, c.want)
		}
	}
}
