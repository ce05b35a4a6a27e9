package eval

import (
	"math"
	"slices"
	"sort"

	"gonum.org/v1/gonum/stat/distuv"

	"github.com/bdl-studio/studio/models/rng"
	"github.com/bdl-studio/studio/models/tensor"
	"github.com/bdl-studio/studio/models/view"
)

// Detail takes a test result apart.
type Detail struct {
	// Scores has the lead metric of each of the split's TestRows.
	Scores []view.Number `json:"scores"`
	// Groups has a value for the test ratings in each of the PopularityGroups: the
	// share that reach their user's top 50 or, for explicit ratings, the RMSE.
	Groups []view.Number `json:"groups,omitempty"`
	// Calibration is empty if the model states no uncertainty.
	Calibration []Bin `json:"calibration,omitempty"`
}

// Bin sets a probability that a model stated against how often it came true.
type Bin struct {
	Stated   view.Number `json:"stated"`
	Observed view.Number `json:"observed"`
	Cases    int         `json:"cases"`
}

// TestRows returns the users or documents that have test data.
func (s *Split) TestRows() []int32 { return filledRows(&s.Test) }

// RowIDs returns the ids of the rows that TestRows counts in.
func (s *Split) RowIDs() []string {
	_, rows, _ := s.scheme().training(s)
	return rows
}

// groupFloors are the fewest training ratings of an item in each popularity group.
var groupFloors = []int{0, 1, 3, 10, 30, 100}

// PopularityGroups names the groups of items by their number of training
// ratings, cold items first, and counts the test ratings of each.
func (s *Split) PopularityGroups() (labels []string, cases []int) {
	groups, cases := s.itemGroups(), make([]int, len(groupFloors))
	for _, item := range s.Test.Index {
		cases[groups[item]]++
	}
	return []string{"cold", "1–2", "3–9", "10–29", "30–99", "100+"}, cases
}

func (s *Split) itemGroups() []int {
	groups := make([]int, s.Train.Ratings.Cols)
	for item, count := range s.Train.Ratings.ColumnLens() {
		groups[item] = sort.SearchInts(groupFloors, int(count)+1) - 1
	}
	return groups
}

// groupMeans divides each popularity group's sum by its number of test ratings.
func (s *Split) groupMeans(sums []float64) (means []view.Number) {
	_, cases := s.PopularityGroups()
	for g, sum := range sums {
		means = append(means, view.Number(sum/float64(cases[g])))
	}
	return means
}

func (j *rankingJudge) Detail() Detail {
	users, held := j.users[Test], &j.split.Test
	if len(users) == 0 {
		return Detail{}
	}
	known := []*tensor.Sparse{&j.split.Train.Ratings}
	if j.split.Validation.Len() > 0 {
		known = append(known, &j.split.Validation)
	}
	d, found := Detail{Scores: make([]view.Number, len(users))}, make([][]int32, len(users))
	bins := make([]Bin, confidenceBins)
	score := func(batch []int32, out tensor.Matrix) {
		j.ranker.Score(batch, out)
		for i, user := range batch {
			j.duel(user, out.Row(i), known, bins)
		}
	}
	NewLister(j.pool, len(users), held.Cols, leadCutoff).Each(score, users, func(i int, best []Scored) {
		relevant, _ := held.Row(int(users[i]))
		d.Scores[i] = view.Number(scoreList(best, relevant, leadCutoff).Recall)
		for _, scored := range best {
			if _, hit := slices.BinarySearch(relevant, scored.Item); hit {
				found[i] = append(found[i], scored.Item)
			}
		}
	}, known...)

	groups, hits := j.split.itemGroups(), make([]float64, len(groupFloors))
	for _, item := range slices.Concat(found...) {
		hits[groups[item]]++
	}
	d.Groups = j.split.groupMeans(hits)
	if slices.ContainsFunc(bins, func(b Bin) bool { return b.Cases > 0 }) {
		for _, b := range bins {
			d.Calibration = append(d.Calibration, Bin{b.Stated / view.Number(b.Cases), b.Observed / view.Number(b.Cases), b.Cases})
		}
	}
	return d
}

// confidenceBins divide the probabilities from ½ to 1 evenly.
const confidenceBins = 5

// duel sets each of a user's test likes against an unrated item, drawn the same
// way for every model. It sums, by bin, how sure the model is of the order of the
// two scores and whether that order puts the like first. The scores are taken to
// be independent Gaussians.
func (j *rankingJudge) duel(user int32, scores []float32, known []*tensor.Sparse, bins []Bin) {
	likes, _ := j.split.Test.Row(int(user))
	rated := slices.Clone(likes)
	for _, m := range known {
		items, _ := m.Row(int(user))
		rated = append(rated, items...)
	}
	if len(rated) >= len(scores) {
		return
	}
	slices.Sort(rated)
	stream := rng.Seed(0).For("duel").At(int(user)).Stream()
	for _, like := range likes {
		// The n-th unrated item is n plus the number of rated items before it.
		n := stream.IntN(len(scores) - len(rated))
		other := int32(n + sort.Search(len(rated), func(k int) bool { return int(rated[k])-k > n }))
		gap := float64(scores[like] - scores[other])
		z := math.Abs(gap) / math.Hypot(float64(j.ranker.SD(user, like)), float64(j.ranker.SD(user, other)))
		if !view.Number(z).Finite() {
			continue
		}
		sure := distuv.UnitNormal.CDF(z)
		b := &bins[min(int((2*sure-1)*confidenceBins), confidenceBins-1)]
		b.Stated, b.Cases = b.Stated+view.Number(sure), b.Cases+1
		if gap > 0 {
			b.Observed++
		} else if gap == 0 {
			b.Observed += 0.5
		}
	}
}

// nominalLevels are the central predictive intervals whose coverage is measured.
var nominalLevels = []float64{0.1, 0.3, 0.5, 0.7, 0.8, 0.9, 0.95, 0.99}

func (j errorJudge) Detail() (d Detail) {
	held := &j.split.Test
	groups, squares := j.split.itemGroups(), make([]float64, len(groupFloors))
	misses := make([]float64, 0, held.Len()) // in predictive SDs
	for _, user := range j.users[Test] {
		items, values := held.Row(int(user))
		own := 0.0
		for i, item := range items {
			mean, variance := j.rater.Rating(user, item)
			miss := math.Abs(float64(values[i] - mean))
			own += miss * miss
			squares[groups[item]] += miss * miss
			misses = append(misses, miss/math.Sqrt(float64(variance)))
		}
		d.Scores = append(d.Scores, view.Number(math.Sqrt(own/float64(len(items)))))
	}
	for _, mean := range j.split.groupMeans(squares) {
		d.Groups = append(d.Groups, view.Number(math.Sqrt(float64(mean))))
	}
	d.Calibration = coverages(misses)
	return d
}

// coverages sorts misses, which are in predictive SDs, and counts those within each interval.
func coverages(misses []float64) (bins []Bin) {
	slices.Sort(misses)
	for _, level := range nominalLevels {
		covered := sort.SearchFloat64s(misses, distuv.UnitNormal.Quantile((1+level)/2))
		bins = append(bins, Bin{view.Number(level), view.Number(covered) / view.Number(len(misses)), len(misses)})
	}
	return bins
}

func (j *completionJudge) Detail() (d Detail) {
	held := &j.split.Test
	for _, document := range j.split.TestRows() {
		first, end := held.Start[document], held.Start[document+1]
		var logSum, tokens float64
		for i := first; i < end; i++ {
			probability := 1 / float64(held.Cols)
			if total := j.totals[Test][document]; total > 0 {
				probability = j.rates[Test][i] / total
			}
			logSum, tokens = logSum+float64(held.Value[i])*math.Log(probability), tokens+float64(held.Value[i])
		}
		d.Scores = append(d.Scores, view.Number(math.Exp(-logSum/tokens)))
	}
	return d
}
