package eval

import (
	"fmt"
	"math"
	"slices"
	"strconv"

	"github.com/bdl-studio/studio/models/block"
	"github.com/bdl-studio/studio/models/data"
	"github.com/bdl-studio/studio/models/refusal"
	"github.com/bdl-studio/studio/models/rng"
	"github.com/bdl-studio/studio/models/tensor"
)

const (
	maxClasses  = 1000
	minExamples = 2
)

var logLikelihood = Metric{"log-likelihood", "higher", "The mean log probability of a held-out target. It rewards being right, and being unsure when wrong."}

// examplesScheme holds out rows of a table, or labels of items. Validation and Test
// have one column, with the target of each row that is theirs. A table's held-out
// inputs are withheld; an item's content stays, and only its label is hidden.
func examplesScheme(judge func(task block.Block, s *Split) rowScorer) scheme {
	return scheme{
		of: "rows", kinds: []string{"random", "files"}, lead: logLikelihood,
		hold: func(s *Split, set *data.Set, kind SplitKind, content data.Role, key rng.Key) error {
			if content == data.Table {
				s.holdRows(kind.name, key)
			} else if err := s.holdLabels(kind.name, key); err != nil {
				return err
			}
			return s.checkTarget(kind.Rejudge)
		},
		judge: func(task block.Block, s *Split, _ *tensor.Pool) Judge { return newExampleJudge(s, judge(task, s)) },
		summary: func(s *Split) string {
			return fmt.Sprintf("%d rows are for training, %d for validation and %d for test", len(s.trainingTargets()), s.Validation.Len(), s.Test.Len())
		},
		training: func(s *Split) (*tensor.Sparse, []string, []string) {
			ids, targets := s.Train.Items.IDs, s.Train.Labels.Column().Values
			if s.Role == data.Table {
				ids, targets = s.Withheld.Items.IDs, s.targetsByRow(&s.Train.Table)
			}
			known := targetsOf(targets, make([]Part, len(targets)), train)
			return &known, ids, []string{"target"}
		},
	}
}

// targetsByRow puts the targets of some of a table's rows in their places among all, with NaN between.
func (s *Split) targetsByRow(some *data.Examples) []float64 {
	targets := slices.Repeat([]float64{math.NaN()}, s.Withheld.Items.Len())
	for i, id := range some.IDs {
		row, _ := strconv.Atoi(id)
		targets[row] = some.Target.Values[i]
	}
	return targets
}

// targetsOf lists the known targets of the rows that are in a part.
func targetsOf(targets []float64, parts []Part, part Part) tensor.Sparse {
	m := tensor.NewSparse(1)
	for row, target := range targets {
		if parts[row] == part && !math.IsNaN(target) {
			m.Append(0, float32(target))
		}
		m.EndRow()
	}
	return m
}

func (s *Split) target() *data.Column {
	if s.Role == data.Table {
		return &s.Train.Table.Target
	}
	return s.Train.Labels.Column()
}

func (s *Split) trainingTargets() []float64 {
	return slices.DeleteFunc(slices.Clone(s.target().Values), math.IsNaN)
}

func (s *Split) holdRows(kind string, key rng.Key) {
	s.Role, s.Withheld = data.Table, &data.Set{ValidationRows: s.Train.ValidationRows, TestRows: s.Train.TestRows}
	s.Train.ValidationRows, s.Train.TestRows = data.Examples{}, data.Examples{}
	tables := [...]*data.Examples{train: &s.Train.Table, Validation: &s.Withheld.ValidationRows, Test: &s.Withheld.TestRows}
	if target := &tables[train].Target; s.Judged == block.ByClass && target.Kind != data.UseCategory {
		data.Categorise(target, &tables[Validation].Target, &tables[Test].Target)
	}
	var parts []Part
	var targets []float64
	for part, table := range tables {
		parts, targets = append(parts, slices.Repeat([]Part{Part(part)}, table.Inputs.Rows)...), append(targets, table.Target.Values...)
	}
	s.Withheld.Items = *(&data.Examples{Inputs: data.Frame{Rows: len(parts)}}).Plate()
	whole := s.Train.Table
	if whole.IDs = s.Withheld.Items.IDs[:whole.Inputs.Rows]; kind == "random" {
		dealShares(parts, key)
		for part, table := range tables {
			*table = whole.Select(rowsIn(parts, Part(part)))
		}
	} else {
		s.Train.Table = whole
	}
	s.Validation, s.Test = targetsOf(targets, parts, Validation), targetsOf(targets, parts, Test)
}

func (s *Split) holdLabels(kind string, key rng.Key) error {
	if s.Role = data.Labels; kind == "files" {
		return refusal.New("split", "labels have no held-out files", "use the split random or none")
	}
	labels := &s.Train.Labels
	targets, parts := labels.Column().Values, make([]Part, len(labels.Of))
	if kind == "random" {
		dealShares(parts, key)
	}
	labels.Of = slices.Clone(labels.Of)
	for row, part := range parts {
		if part != train {
			labels.Of[row] = -1
		}
	}
	s.Validation, s.Test = targetsOf(targets, parts, Validation), targetsOf(targets, parts, Test)
	return nil
}

// checkTarget refuses a target that the task cannot learn.
func (s *Split) checkTarget(rejudge string) error {
	fix := "give the target a distribution that suits it, or model another column"
	if rejudge != "" {
		fix = fmt.Sprintf("use --set %s, or name another column with --set data.target=NAME", rejudge)
	}
	target, known := s.target(), s.trainingTargets()
	switch where := string(s.Role); {
	case s.Judged == block.ByValue && target.Kind == data.UseCategory:
		return refusal.New(where, fmt.Sprintf("the target %q is a category, and regression needs numbers", target.Name), fix)
	case len(target.Levels) > maxClasses:
		return refusal.New(where, fmt.Sprintf("the target %q has %d different values, and the limit is %d classes", target.Name, len(target.Levels), maxClasses), fix)
	case len(known) < minExamples:
		return refusal.New(where, "fewer than two rows are left to train on", "give more rows")
	case slices.Min(known) == slices.Max(known):
		return refusal.New(where, fmt.Sprintf("the target %q is the same in every training row", target.Name), "name another column with --set data.target=NAME")
	}
	return nil
}
