package eval

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/bdl-studio/studio/models/data"
	"github.com/bdl-studio/studio/models/refusal"
	"github.com/bdl-studio/studio/models/rng"
	"github.com/bdl-studio/studio/models/sim"
	"github.com/bdl-studio/studio/models/tensor"
)

const (
	minTransitions = 20
	// minEpisodes is the fewest episodes that are held out whole.
	minEpisodes = 10
)

// controlScheme holds out transitions. Validation and Test have one column, with the
// first number of each action that is theirs, and Withheld has every transition.
func controlScheme() scheme {
	return scheme{
		of: "transitions", kinds: []string{"random"}, lead: success, hold: holdTransitions, judge: newControlJudge,
		summary: func(s *Split) string {
			return fmt.Sprintf("%d transitions are for training, %d for validation and %d for test", s.Train.Transitions.Len(), s.Validation.Len(), s.Test.Len())
		},
		training: func(s *Split) (*tensor.Sparse, []string, []string) {
			steps := &s.Withheld.Transitions
			ids, parts := make([]string, steps.Len()), make([]Part, steps.Len())
			for row := range ids {
				ids[row] = strconv.Itoa(row)
			}
			for _, row := range slices.Concat(filledRows(&s.Validation), filledRows(&s.Test)) {
				parts[row] = Test
			}
			known := targetsOf(firstActions(steps), parts, train)
			return &known, ids, []string{"action"}
		},
	}
}

func firstActions(steps *data.Steps) []float64 {
	first := make([]float64, steps.Len())
	for row := range first {
		first[row] = float64(steps.Actions.Row(row)[0])
	}
	return first
}

func holdTransitions(s *Split, set *data.Set, kind SplitKind, _ data.Role, key rng.Key) error {
	s.Role, s.Withheld = data.Transitions, &data.Set{Transitions: set.Transitions}
	steps, where := &s.Withheld.Transitions, string(data.Transitions)
	if world := sim.WorldOf(steps); world != nil {
		steps.States, steps.Actions, steps.Next = world.Record(steps.Len(), key.For("record"))
	} else if name := steps.Simulator.Name; name != "" {
		return refusal.New(where, fmt.Sprintf("there is no simulator named %q", name), "use one of "+strings.Join(sim.WorldNames, ", "))
	} else if steps.Simulator.Noise > 0 {
		return refusal.New("data.noise", "only a simulator has a dial for noise", "set it to 0 for recorded transitions")
	}
	if steps.Len() < minTransitions {
		return refusal.New(where, fmt.Sprintf("there are %d transitions, and a model needs %d or more", steps.Len(), minTransitions), "give more rows")
	}
	parts := make([]Part, steps.Len())
	if kind.name == "random" {
		dealTransitions(parts, steps.Episodes, key)
	}
	s.Train.Transitions = steps.Select(rowsIn(parts, train))
	if m := s.Train.Transitions.States; slices.Equal(m.Slice(1, m.Rows).Data, m.Slice(0, m.Rows-1).Data) {
		return refusal.New(where, "the state is the same in every training row", "check which columns or arrays hold the states")
	}
	first := firstActions(steps)
	s.Validation, s.Test = targetsOf(first, parts, Validation), targetsOf(first, parts, Test)
	return nil
}

// dealTransitions keeps episodes whole if there are enough, since the steps of one share their frames.
func dealTransitions(parts []Part, episodes []int32, key rng.Key) {
	names := slices.Compact(slices.Sorted(slices.Values(episodes)))
	if len(names) < minEpisodes {
		dealShares(parts, key)
		return
	}
	whole := make([]Part, len(names))
	dealShares(whole, key)
	for row, episode := range episodes {
		at, _ := slices.BinarySearch(names, episode)
		parts[row] = whole[at]
	}
}
