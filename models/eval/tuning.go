package eval

import (
	"github.com/bdl-studio/studio/models/data"
	"github.com/bdl-studio/studio/models/rng"
	"github.com/bdl-studio/studio/models/tensor"
)

// ForTuning returns the split with no test rows, so that nothing can be chosen by
// them. If ratings or a table have no validation data, a tenth of the training data stands in.
func (s *Split) ForTuning(seed int64) *Split {
	tuning, key := *s, rng.Seed(seed).For("tuning")
	tuning.Test, tuning.Train = tensor.Sparse{}, new(*s.Train)
	if s.Withheld != nil {
		tuning.Withheld = new(*s.Withheld)
		tuning.Withheld.Test, tuning.Withheld.TestRows = tensor.Sparse{}, data.Examples{}
	}
	if s.Validation.Len() == 0 && s.Role == data.Ratings {
		tuning.spareRatings(key)
	} else if s.Validation.Len() == 0 && s.Role == data.Table {
		tuning.spareRows(key)
	}
	return &tuning
}

// spareRatings takes a tenth of each user's ratings, and at least one from a user who has two.
func (s *Split) spareRatings(key rng.Key) {
	ratings := s.Train.Ratings
	parts := make([]Part, ratings.Len())
	for user := range ratings.Rows {
		if own := parts[ratings.Start[user]:ratings.Start[user+1]]; len(own) > 1 {
			deal(own, max(share(len(own), validationShare), 1), 0, key.At(user))
		}
	}
	s.Train.Ratings, s.Validation, _ = divide(&ratings, parts)
}

func (s *Split) spareRows(key rng.Key) {
	table := s.Train.Table
	parts := make([]Part, table.Inputs.Rows)
	deal(parts, share(len(parts), validationShare), 0, key)
	s.Train.Table, s.Withheld.ValidationRows = table.Select(rowsIn(parts, train)), table.Select(rowsIn(parts, Validation))
	targets := s.targetsByRow(&s.Withheld.ValidationRows)
	s.Validation = targetsOf(targets, make([]Part, len(targets)), train)
}
