package network

import (
	"cmp"
	"slices"
	"strings"

	"github.com/bdl-studio/studio/models/data"
	"github.com/bdl-studio/studio/models/tensor"
	"github.com/bdl-studio/studio/models/view"
)

const tellingWords = 3

// Communities returns each node's likeliest community, from 1, and describes each by
// its commonest label or, with no labels, by the words that set it apart.
func Communities(memberships tensor.Matrix, content *data.Features, labels data.Classes) (of []int, communities []view.Community) {
	names, named := labels.Names, 1
	if len(names) == 0 && content.Counts {
		names, named = content.Columns, tellingWords
	}
	of, communities = make([]int, memberships.Rows), make([]view.Community, memberships.Cols)
	counts, totals := tensor.New(len(communities), len(names)), make([]float32, len(names))
	for row := range of {
		shares := memberships.Row(row)
		g := max(slices.Index(shares, slices.Max(shares)), 0)
		of[row] = g + 1
		communities[g].Size++
		var present []int32
		if labels.Names != nil {
			present = labels.Of[row : row+1]
		} else if names != nil {
			present, _ = content.Values.Row(row)
		}
		for _, name := range present {
			if name >= 0 {
				counts.Row(g)[name]++
			}
		}
	}
	if labels.Names == nil {
		tensor.AddColumnSums(totals, counts)
	}
	for g := range communities {
		excess := counts.Row(g)
		tensor.Add(excess, -float32(communities[g].Size)/float32(len(of)), totals)
		order := slices.DeleteFunc(tensor.Range(len(names)), func(name int32) bool { return excess[name] <= 0 })
		slices.SortStableFunc(order, func(a, b int32) int { return cmp.Compare(excess[b], excess[a]) })
		var about []string
		for _, name := range order[:min(named, len(order))] {
			about = append(about, names[name])
		}
		communities[g].About = strings.Join(about, ", ")
	}
	return of, communities
}
