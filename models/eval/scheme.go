package eval

import (
	"maps"
	"slices"

	"github.com/bdl-studio/studio/models/block"
	"github.com/bdl-studio/studio/models/data"
	"github.com/bdl-studio/studio/models/rng"
	"github.com/bdl-studio/studio/models/tensor"
	"github.com/bdl-studio/studio/models/view"
)

// scheme is one way of judging: what it holds out, and how it measures on that.
type scheme struct {
	of string // what is split, in the plural
	// kinds are the splits that it takes, besides auto and none. The first is the usual one.
	kinds []string
	lead  Metric
	// hold moves entries from s.Train, a shallow copy of the set, to s.Validation and
	// s.Test, and sets s.Role. It is called for every kind of split.
	hold  func(s *Split, set *data.Set, kind SplitKind, content data.Role, key rng.Key) error
	judge func(task block.Block, s *Split, pool *tensor.Pool) Judge
	// views are those of a judge that is a Teller.
	views []view.Spec
	// summary says what a split that is not empty holds out, as a clause.
	summary func(s *Split) string
	// training returns what is left of the matrix that was split, and the ids of its
	// rows and columns.
	training func(s *Split) (m *tensor.Sparse, rows, columns []string)
}

func schemes() map[block.Judging]scheme {
	return map[block.Judging]scheme{
		block.ByLinks:      linksScheme(),
		block.ByTags:       tagsScheme(),
		block.ByForecast:   forecastScheme(),
		block.ByEvents:     eventsScheme(),
		block.ByRanking:    rankingScheme(),
		block.ByNewRows:    generationScheme(),
		block.ByControl:    controlScheme(),
		block.ByCompletion: completionScheme(),
		block.ByValue:      examplesScheme(valueScorer),
		block.ByClass:      examplesScheme(classScorer),
	}
}

func (s *Split) scheme() scheme {
	switch {
	case s.Judged != "":
		return schemes()[s.Judged]
	case s.Role == data.Ratings: // the first stored splits name no judging
		return rankingScheme()
	}
	return completionScheme()
}

// NewJudge returns the judge of a task.
func NewJudge(judged block.Judging, task block.Block, split *Split, pool *tensor.Pool) Judge {
	return schemes()[judged].judge(task, split, pool)
}

// leadMetric returns the metric that usually stands for a kind of task. A judge may
// lead with another, as for explicit ratings.
func leadMetric(judged block.Judging) Metric { return schemes()[judged].lead }

// LeadNames returns the name of every scheme's lead metric.
func LeadNames() (names []string) {
	for _, judged := range slices.Sorted(maps.Keys(schemes())) {
		names = append(names, leadMetric(judged).Name)
	}
	return names
}
