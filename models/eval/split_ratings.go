package eval

import (
	"math"
	"slices"

	"github.com/bdl-studio/studio/models/data"
	"github.com/bdl-studio/studio/models/refusal"
	"github.com/bdl-studio/studio/models/rng"
	"github.com/bdl-studio/studio/models/tensor"
)

// Part is a part of a split.
type Part uint8

// The parts. Watched is the validation data that is measured after every
// epoch: all of it, unless there are very many users.
const (
	train Part = iota
	Validation
	Test
	Watched
)

const (
	validationShare = 0.1
	testShare       = 0.2
	// Under given:P, the share of the held-out ratings that go to validation.
	givenValidationShare = 0.2
)

func holdRatings(s *Split, set *data.Set, kind SplitKind, _ data.Role, key rng.Key) error {
	s.Role, s.Validation, s.Test = data.Ratings, set.Validation, set.Test
	if kind.name == "none" || kind.name == "files" {
		return nil
	}
	parts, err := kind.assignRatings(set, key)
	if err != nil {
		return err
	}
	if s.Train.Ratings, s.Validation, s.Test = divide(&set.Ratings, parts); s.Train.Ratings.Len() == 0 {
		return refusal.New("split", "no rating is left to train on", "use more data, or the split none")
	}
	return nil
}

func share(n int, fraction float64) int { return int(math.Round(float64(n) * fraction)) }

// deal marks the given numbers of entries, chosen at random, as held out.
func deal(parts []Part, validation, test int, key rng.Key) {
	for i := range validation + test {
		parts[i] = Test
		if i < validation {
			parts[i] = Validation
		}
	}
	stream := key.Stream()
	rng.Shuffle(&stream, parts)
}

func rowsIn(parts []Part, part Part) []int32 {
	return slices.DeleteFunc(tensor.Range(len(parts)), func(row int32) bool { return parts[row] != part })
}

func dealShares(parts []Part, key rng.Key) {
	deal(parts, share(len(parts), validationShare), share(len(parts), testShare), key)
}

// assignRatings returns the part of each rating.
func (kind SplitKind) assignRatings(set *data.Set, key rng.Key) ([]Part, error) {
	ratings := &set.Ratings
	parts := make([]Part, ratings.Len())
	switch kind.name {
	case "random":
		dealShares(parts, key)
	case "user", "given":
		for user := range ratings.Rows {
			own := parts[ratings.Start[user]:ratings.Start[user+1]]
			if kind.name == "user" {
				dealShares(own, key.At(user))
				continue
			}
			held := max(len(own)-kind.given, 0)
			validation := share(held, givenValidationShare)
			deal(own, validation, held-validation, key.At(user))
		}
	case "cold":
		items := make([]Part, ratings.Cols)
		dealShares(items, key)
		for i, item := range ratings.Index {
			parts[i] = items[item]
		}
	case "time":
		if set.Times == nil {
			return nil, refusal.New("split", "the ratings have no times", "add a time column, or use another split")
		}
		// Cutting at times, not at ranks, keeps simultaneous ratings together.
		sorted := slices.Sorted(slices.Values(set.Times))
		last := len(sorted) - 1
		validationAfter, testAfter := sorted[share(last, 1-validationShare-testShare)], sorted[share(last, 1-testShare)]
		for i, at := range set.Times {
			if at > testAfter {
				parts[i] = Test
			} else if at > validationAfter {
				parts[i] = Validation
			}
		}
	}
	return parts, nil
}

// divide sends each entry of m to the matrix of its part.
func divide(m *tensor.Sparse, parts []Part) (training, validation, test tensor.Sparse) {
	out := [...]tensor.Sparse{tensor.NewSparse(m.Cols), tensor.NewSparse(m.Cols), tensor.NewSparse(m.Cols)}
	for row := range m.Rows {
		for i := m.Start[row]; i < m.Start[row+1]; i++ {
			out[parts[i]].Append(m.Index[i], m.Value[i])
		}
		for p := range out {
			out[p].EndRow()
		}
	}
	return out[train], out[Validation], out[Test]
}
