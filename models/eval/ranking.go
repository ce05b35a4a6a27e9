package eval

import (
	"fmt"
	"maps"
	"math"
	"slices"

	"github.com/bdl-studio/studio/models/block"
	"github.com/bdl-studio/studio/models/tensor"
	"github.com/bdl-studio/studio/models/view"
)

var cutoffs = []int{10, 50, 100, 300}

const (
	leadCutoff = 50
	// maxWatchedUsers bounds the cost of measuring after every epoch.
	maxWatchedUsers = 4000
)

// listScores are the metrics of one ranked list.
type listScores struct {
	Recall float64 // hits ÷ relevant items
	NDCG   float64 // Σ 1/log₂(rank+1) over hits, ÷ the most that the cutoff allows
	AP     float64 // Σ precision at each hit, ÷ min(relevant items, cutoff)
}

// scoreList measures the first cutoff places of a list against the relevant
// items, which must be sorted and not empty.
func scoreList(list []Scored, relevant []int32, cutoff int) listScores {
	var s listScores
	hits, ideal, possible := 0.0, 0.0, min(len(relevant), cutoff)
	for place, scored := range list[:min(cutoff, len(list))] {
		if _, hit := slices.BinarySearch(relevant, scored.Item); hit {
			hits++
			s.NDCG += 1 / math.Log2(float64(place+2))
			s.AP += hits / float64(place+1)
		}
	}
	for place := range possible {
		ideal += 1 / math.Log2(float64(place+2))
	}
	return listScores{hits / float64(len(relevant)), s.NDCG / ideal, s.AP / float64(possible)}
}

func rankingScheme() scheme {
	return scheme{
		of: "ratings", kinds: []string{"user", "given:P", "time", "cold", "random", "files"},
		lead: Metric{"recall@50", "higher", "The share of a user's hidden favourites that reach their top 50."},
		hold: holdRatings,
		judge: func(task block.Block, s *Split, pool *tensor.Pool) Judge {
			lists := newRankingJudge(task.(block.Ranker), s, pool)
			if rater, ok := task.(block.Rater); ok && rater.Explicit() {
				return errorJudge{lists, rater}
			}
			return lists
		},
		summary: func(s *Split) string {
			return fmt.Sprintf("%d ratings to train on, %d for validation and %d for test; %d of %d users have a test item",
				s.Train.Ratings.Len(), s.Validation.Len(), s.Test.Len(), len(s.TestRows()), s.Train.Users.Len())
		},
		training: func(s *Split) (*tensor.Sparse, []string, []string) {
			return &s.Train.Ratings, s.Train.Users.IDs, s.Train.Items.IDs
		},
	}
}

type rankingJudge struct {
	ranker    block.Ranker
	split     *Split
	pool      *tensor.Pool
	users     map[Part][]int32 // those with a held-out item
	baselines map[Part]Metrics
	lister    *Lister // made at its first use, and kept
}

func newRankingJudge(ranker block.Ranker, split *Split, pool *tensor.Pool) *rankingJudge {
	users := map[Part][]int32{Validation: filledRows(&split.Validation), Test: filledRows(&split.Test)}
	all := users[Validation]
	watched := min(len(all), maxWatchedUsers)
	for i := range watched {
		users[Watched] = append(users[Watched], all[i*len(all)/watched])
	}
	return &rankingJudge{ranker: ranker, split: split, pool: pool, users: users, baselines: map[Part]Metrics{}}
}

func (j *rankingJudge) Lead() Metric { return leadMetric(block.ByRanking) }

func (j *rankingJudge) Observe() float64 { return j.Measure(Watched).value(j.Lead().Name) }

func (j *rankingJudge) Measure(part Part) Metrics { return j.measure(j.ranker, part) }

func (j *rankingJudge) Baseline(part Part) Metrics {
	if j.baselines[part] == nil {
		j.baselines[part] = j.measure(Popularity(&j.split.Train.Ratings), part)
	}
	return maps.Clone(j.baselines[part])
}

func (j *rankingJudge) BaselineName() string { return "popularity" }

func (j *rankingJudge) State(*block.State) {}

// measure ranks the whole catalogue, less the items that each user is already
// known to like, and averages over the users who have a held-out item.
func (j *rankingJudge) measure(ranker block.Ranker, part Part) Metrics {
	users, held, metrics := j.users[part], j.split.part(part), Metrics{}
	if len(users) == 0 {
		return metrics
	}
	known := []*tensor.Sparse{&j.split.Train.Ratings}
	if part == Test && j.split.Validation.Len() > 0 {
		known = append(known, &j.split.Validation)
	}
	cuts := cutoffs
	if part == Watched {
		cuts = []int{leadCutoff}
	}

	scores := make([]listScores, len(users)*len(cuts))
	visit := func(i int, best []Scored) {
		relevant, _ := held.Row(int(users[i]))
		for c, cutoff := range cuts {
			scores[c*len(users)+i] = scoreList(best, relevant, cutoff)
		}
	}
	if shared, alike := ranker.(popularity); alike {
		eachAlike(j.pool, shared, slices.Max(cuts), users, visit, known...)
	} else {
		if j.lister == nil {
			j.lister = NewLister(j.pool, held.Rows, held.Cols, 0)
		}
		j.lister.top = min(slices.Max(cuts), held.Cols)
		j.lister.Each(ranker.Score, users, visit, known...)
	}
	for c, cutoff := range cuts {
		var sum listScores
		for _, s := range scores[c*len(users) : (c+1)*len(users)] {
			sum = listScores{sum.Recall + s.Recall, sum.NDCG + s.NDCG, sum.AP + s.AP}
		}
		for name, total := range map[string]float64{"recall": sum.Recall, "ndcg": sum.NDCG, "map": sum.AP} {
			metrics[fmt.Sprintf("%s@%d", name, cutoff)] = view.Number(total / float64(len(users)))
		}
	}
	return metrics
}

type popularity []float32

// Popularity returns the ranker that scores an item by its number of users.
func Popularity(ratings *tensor.Sparse) block.Ranker { return countUsers(ratings) }

func countUsers(ratings *tensor.Sparse) popularity {
	counts := make(popularity, ratings.Cols)
	for _, item := range ratings.Index {
		counts[item]++
	}
	return counts
}

func (p popularity) Score(users []int32, out tensor.Matrix) {
	for i := range users {
		copy(out.Row(i), p)
	}
}

func (p popularity) SD(_, _ int32) float32 { return 0 }

func (p popularity) ForUsers(*tensor.Sparse) block.Ranker { return p }
