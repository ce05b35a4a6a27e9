package eval

import (
	"maps"
	"slices"
	"sort"

	"gonum.org/v1/gonum/stat"

	"github.com/bdl-studio/studio/models/block"
	"github.com/bdl-studio/studio/models/tensor"
	"github.com/bdl-studio/studio/models/view"
)

type linkJudge struct {
	linker    block.Linker
	split     *Split
	pool      *tensor.Pool
	baselines map[Part]Metrics
}

func (j *linkJudge) Lead() Metric { return leadMetric(block.ByLinks) }

func (j *linkJudge) Observe() float64 { return j.Measure(Watched).value(j.Lead().Name) }

func (j *linkJudge) BaselineName() string { return "smoothed cosine" }

func (j *linkJudge) State(*block.State) {}

// scores returns the scores of a part's links and of its non-links.
func (j *linkJudge) scores(part Part, score func([]pair) []float64) (links, others []float64) {
	held := j.split.part(part)
	if held.Len() == 0 {
		return nil, nil
	}
	absent := &j.split.Withheld.Validation
	if part == Test {
		absent = &j.split.Withheld.Test
	}
	all := score(append(pairsOf(held), pairsOf(absent)...))
	return all[:held.Len()], all[held.Len():]
}

func (j *linkJudge) probabilities(pairs []pair) []float64 {
	scores := make([]float64, len(pairs))
	for n, p := range pairs {
		scores[n] = j.linker.Probability(p[0], p[1])
	}
	return scores
}

func (j *linkJudge) Measure(part Part) Metrics { return separation(j.scores(part, j.probabilities)) }

func (j *linkJudge) Baseline(part Part) Metrics {
	if j.baselines[part] == nil {
		_, links, content := j.split.Graph()
		j.baselines[part] = separation(j.scores(part, func(pairs []pair) []float64 { return smoothedCosines(j.pool, content, links, pairs) }))
	}
	return maps.Clone(j.baselines[part])
}

// wins returns, for each link, the share of the others that it beats. A tie counts half.
func wins(links, others []float64) []float64 {
	others, shares := slices.Sorted(slices.Values(others)), make([]float64, len(links))
	for n, score := range links {
		above := sort.Search(len(others), func(k int) bool { return others[k] > score })
		shares[n] = float64(sort.SearchFloat64s(others, score)+above) / float64(2*len(others))
	}
	return shares
}

// separation gives the area under the ROC curve, and the average precision: the mean,
// over links, of the share of links among the pairs that score at least as much.
func separation(links, others []float64) Metrics {
	if len(links) == 0 {
		return Metrics{}
	}
	slices.Sort(links)
	slices.Sort(others)
	precision := 0.0
	for _, score := range links {
		hits, misses := len(links)-sort.SearchFloat64s(links, score), len(others)-sort.SearchFloat64s(others, score)
		precision += float64(hits) / float64(hits+misses)
	}
	return Metrics{"auc": view.Number(stat.Mean(wins(links, others), nil)), "average-precision": view.Number(precision / float64(len(links)))}
}

// Detail gives each node the AUC of its test links to later nodes, and bins the probabilities.
func (j *linkJudge) Detail() (d Detail) {
	links, others := j.scores(Test, (&linkJudge{linker: j.split.Calibrated(j.linker)}).probabilities)
	shares, held := wins(links, others), &j.split.Test
	for _, row := range j.split.TestRows() {
		d.Scores = append(d.Scores, view.Number(stat.Mean(shares[held.Start[row]:held.Start[row+1]], nil)))
	}
	bins := make([]Bin, 2*confidenceBins)
	for n, probability := range slices.Concat(links, others) {
		b := &bins[min(max(int(probability*float64(len(bins))), 0), len(bins)-1)]
		if b.Stated, b.Cases = b.Stated+view.Number(probability), b.Cases+1; n < len(links) {
			b.Observed++
		}
	}
	for _, b := range bins {
		d.Calibration = append(d.Calibration, Bin{b.Stated / view.Number(b.Cases), b.Observed / view.Number(b.Cases), b.Cases})
	}
	return d
}
