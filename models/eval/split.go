// Package eval holds data out and measures models on it.
package eval

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/bdl-studio/studio/models/block"
	"github.com/bdl-studio/studio/models/data"
	"github.com/bdl-studio/studio/models/refusal"
	"github.com/bdl-studio/studio/models/rng"
	"github.com/bdl-studio/studio/models/tensor"
)

// Split is a data set with some of its entries held out.
type Split struct {
	Kind   string
	Judged block.Judging
	Train  *data.Set
	// Validation and Test hold the entries, such as ratings or word counts, in the
	// shape of the matrix that they were taken from. Either may be empty.
	Validation, Test tensor.Sparse
	// Role is the data that they were taken from.
	Role data.Role
	// Withheld is nil, or has what else a judge needs and no block may see, such as
	// the inputs of held-out rows.
	Withheld *data.Set
	// ValidatedUntil is the time at which validation ends, if series or events were split.
	ValidatedUntil float64
}

// AutoSplit stands for the user's own held-out files if there are any, and for
// the task's usual split otherwise.
const AutoSplit = "auto"

// SplitKind is a way to hold data out for one kind of task.
type SplitKind struct {
	name   string
	given  int // P, in given:P
	judged block.Judging
	// Rejudge is the setting, if any, that a refusal of the target's kind suggests.
	Rejudge string
}

// splitKinds lists the splits that fit a kind of task, the usual one first.
func splitKinds(judged block.Judging) []string { return append(schemes()[judged].kinds, "none") }

// ParseSplit reads the name of a split, and refuses one that does not fit the task.
func ParseSplit(text string, judged block.Judging) (SplitKind, *refusal.Error) {
	kind, kinds := SplitKind{name: text, judged: judged}, splitKinds(judged)
	if count, ok := strings.CutPrefix(text, "given:"); ok && slices.Contains(kinds, "given:P") {
		kind.name = "given"
		if kind.given, _ = strconv.Atoi(count); kind.given < 1 {
			return kind, refusal.New("split", fmt.Sprintf("%q is not a number of training items", count), "use 1 or more, as in given:10")
		}
	} else if text != AutoSplit && !slices.Contains(kinds, text) {
		return kind, refusal.New("split", fmt.Sprintf("%q is not a split of %s", text, schemes()[judged].of),
			"use "+strings.Join(kinds[:len(kinds)-1], ", ")+" or none")
	}
	return kind, nil
}

// Apply splits a set. Content is the role that describes the task's rows. The
// result depends on the set, the kind and the seed alone.
func (kind SplitKind) Apply(set *data.Set, content data.Role, seed int64) (*Split, error) {
	scheme := schemes()[kind.judged]
	ownFiles := set.Validation.Len()+set.Test.Len()+set.ValidationRows.Inputs.Rows+set.TestRows.Inputs.Rows > 0
	if kind.name == AutoSplit {
		if kind.name = scheme.kinds[0]; ownFiles && slices.Contains(scheme.kinds, "files") {
			kind.name = "files"
		}
	}
	if ownFiles && kind.name != "files" {
		fix := "leave those files out"
		if slices.Contains(scheme.kinds, "files") {
			fix = "use the split files, or leave those files out"
		}
		return nil, refusal.New("split", fmt.Sprintf("the split %q would ignore the validation and test files", kind.name), fix)
	}
	if !ownFiles && kind.name == "files" {
		return nil, refusal.New("split", "the split files needs held-out files", "add files with the roles validation and test")
	}
	train := *set
	train.Validation, train.Test, train.Times = tensor.Sparse{}, tensor.Sparse{}, nil
	split := &Split{Kind: kind.name, Judged: kind.judged, Train: &train}
	if kind.given > 0 {
		split.Kind = fmt.Sprintf("given:%d", kind.given)
	}
	if err := scheme.hold(split, set, kind, content, rng.Seed(seed).For("split")); err != nil {
		return nil, err
	}
	return split, nil
}

// source returns the training side of the data that was split.
func (s *Split) source() *data.Features {
	if s.Role == data.UserContent {
		return &s.Train.UserContent
	}
	return &s.Train.Content
}

// Summary says in a sentence what the split holds out.
func (s *Split) Summary() string {
	if s.Validation.Len()+s.Test.Len() == 0 {
		return fmt.Sprintf("Split %s: nothing is held out, so there is no held-out metric.", s.Kind)
	}
	return fmt.Sprintf("Split %s: %s.", s.Kind, s.scheme().summary(s))
}

func filledRows(m *tensor.Sparse) (rows []int32) {
	for row := range m.Rows {
		if m.RowLen(row) > 0 {
			rows = append(rows, int32(row))
		}
	}
	return rows
}
