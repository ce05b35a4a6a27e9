package engine

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/bdl-studio/studio/models/block"
	"github.com/bdl-studio/studio/models/data"
	"github.com/bdl-studio/studio/models/eval"
	"github.com/bdl-studio/studio/models/refusal"
)

// DataOptions returns the options with which the model's data must be loaded.
func (plan *Plan) DataOptions() data.Options {
	options := plan.source.spec.Reads(plan.source.params)
	plan.askForColumns(&options)
	for _, p := range plan.order {
		if p.spec.Prepares != nil && p.plate == block.Users {
			options.UserContent = p.spec.Prepares(p.params)
		} else if p.spec.Prepares != nil {
			options.Content = p.spec.Prepares(p.params)
		}
	}
	return options
}

// Split checks that a data set has what the model reads, and holds out rows as
// the training settings ask.
func (plan *Plan) Split(set *data.Set, seed int64) (_ *eval.Split, err error) {
	defer rescue(&err)
	for _, role := range plan.Needs {
		if !set.Has(role) {
			return nil, refusal.New(plan.source.id, "the model reads "+string(role)+", but the data has none",
				"add a file with the role "+string(role)+", or choose other data")
		}
	}
	kind, fault := eval.ParseSplit(plan.Graph.Training.Text("split"), plan.Judged)
	if fault != nil {
		return nil, fault
	}
	if plan.task.spec.Rejudge != "" {
		kind.Rejudge = plan.task.id + "." + plan.task.spec.Rejudge
	}
	role := data.Content
	if plan.task.plate == block.Users {
		role = data.UserContent
	} else if plan.task.plate == block.Examples {
		role = data.Table
	}
	noted := *set
	noted.Notes = slices.Clone(set.Notes)
	for _, role := range plan.Optional {
		note := "The model trains without the optional %s, as the data has none."
		if set.Has(role) {
			note = "The model trains with the optional %s."
		}
		noted.Notes = append(noted.Notes, fmt.Sprintf(note, role))
	}
	noted.Notes = append(noted.Notes, plan.blockNotes(set)...)
	split, err := kind.Apply(&noted, role, seed)
	if err != nil {
		return nil, err
	}
	added, _ := block.AddedRows(plan.source.params) // checked with the plan
	return split, split.AddRows(plan.source.id+"."+block.AddedParam, added)
}

// askForColumns has the table read with the columns that tasks name.
func (plan *Plan) askForColumns(options *data.Options) {
	var read []string
	for _, p := range plan.order {
		read = append(read, p.spec.Columns.Read...)
	}
	options.Named = strings.Join(read, "\n")
	options.Target = cmp.Or(options.Target, plan.task.spec.Columns.Target)
}

// setApart returns the set with the columns that tasks explain hidden from perception.
// Models that share a split differ in those.
func (plan *Plan) setApart(set *data.Set) *data.Set {
	if !set.Has(data.Table) {
		return set
	}
	own := *set
	own.Table.Apart = nil
	for _, p := range plan.order {
		own.Table.Apart = append(own.Table.Apart, p.spec.Columns.Modelled...)
	}
	return &own
}

// blockNotes gathers what the blocks have to say about a data set.
func (plan *Plan) blockNotes(set *data.Set) (notes []string) {
	for _, p := range plan.order {
		content := &set.Content
		if p.plate == block.Users {
			content = &set.UserContent
		}
		if p.spec.Notes != nil {
			notes = append(notes, p.spec.Notes(p.params, content)...)
		}
	}
	return notes
}
