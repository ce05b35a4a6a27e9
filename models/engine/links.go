package engine

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/bdl-studio/studio/models/block"
	"github.com/bdl-studio/studio/models/data"
	"github.com/bdl-studio/studio/models/internal/network"
	"github.com/bdl-studio/studio/models/refusal"
	"github.com/bdl-studio/studio/models/tensor"
	"github.com/bdl-studio/studio/models/view"
)

const (
	graphView = "graph"
	// drawnLinks is how many new links the graph shows while no node is selected.
	drawnLinks = 50
)

func linksHeader() []string { return []string{"source", "target", "probability"} }

func (t *Trainer) linker() block.Linker {
	return t.Split.Calibrated(t.blocks[t.Plan.task].(block.Linker))
}

func (t *Trainer) graph(heading view.Heading, query view.Query) view.View {
	nodes, links, content := t.Split.Graph()
	if t.drawing == nil {
		t.drawing = network.Draw(links)
	}
	d, linker := t.drawing, t.linker()
	g := &view.Graph{Heading: heading, Links: d.Links, Predicted: []view.NewLink{}, Communities: []view.Community{}, Plate: string(t.Plan.task.plate)}
	g.Note = "Grey lines are the training links, which alone decide the layout. Dashed lines are the likeliest new links."
	if len(d.Rows) < nodes.Len() || len(d.Links) < links.Len() {
		g.Remark(fmt.Sprintf("It shows %d of %d nodes and %d of %d links, around the best-linked nodes.", len(d.Rows), nodes.Len(), len(d.Links)/2, links.Len()/2))
	}
	communityOf := make([]int, nodes.Len())
	if memberships := linker.Memberships(); !memberships.Empty() {
		var labels data.Classes
		if t.Plan.task.plate == block.Items {
			labels = t.Split.Train.Labels
		}
		communityOf, g.Communities = network.Communities(memberships, content, labels)
	}
	focus, top := int32(-1), drawnLinks
	for n, row := range d.Rows {
		g.Nodes = append(g.Nodes, view.GraphNode{Entity: entity(nodes, row), X: d.Places[n][0], Y: d.Places[n][1],
			Degree: links.RowLen(int(row)), Community: communityOf[row]})
		if nodes.IDs[row] == query.Item {
			g.Focus, focus, top = query.Item, row, defaultTop
		}
	}
	if query.Top > 0 {
		top = min(query.Top, network.MaxLinks)
	}
	for _, c := range network.Likeliest(linker, links, d.Rows, focus, top) {
		source, _ := slices.BinarySearch(d.Rows, c.Source)
		target, _ := slices.BinarySearch(d.Rows, c.Target)
		hit := t.Split.Validation.Len() > 0 && t.Split.Validation.Has(int(min(c.Source, c.Target)), max(c.Source, c.Target))
		g.Predicted = append(g.Predicted, view.NewLink{Source: int32(source), Target: int32(target), Probability: c.Probability, Hit: hit})
	}
	return g
}

// newLinks lists the likeliest links that training did not have: of the whole graph, or
// of the node that the query names.
func (t *Trainer) newLinks(query view.Query) (view.Table, error) {
	nodes, links, _ := t.Split.Graph()
	focus := -1
	if id := cmp.Or(query.Item, query.User); id != "" {
		if focus = nodes.Find(id); focus < 0 {
			return view.Table{}, refusal.New("", fmt.Sprintf("there is no node %q", id), fmt.Sprintf("use an id such as %q", nodes.IDs[0]))
		}
	}
	top, err := listLength(query)
	if err != nil {
		return view.Table{}, err
	}
	var rows [][]any
	err = t.started(func() error {
		for _, c := range network.Likeliest(t.linker(), links, tensor.Range(nodes.Len()), int32(focus), top) {
			rows = append(rows, []any{nodes.IDs[c.Source], nodes.IDs[c.Target], c.Probability})
		}
		return nil
	})
	return view.Table{Header: linksHeader(), Rows: slices.Values(rows)}, err
}

// predictPairs keeps a row for every pair asked about, with an empty probability where there is none.
func (t *Trainer) predictPairs(in block.NewInput) (table view.Table, notes []string, err error) {
	if role := in.File.Role; in.File.Open == nil || role != "" && role != data.Links && role != data.UserLinks {
		return table, nil, refusal.New(in.File.Name, "a model of links predicts for pairs of its own nodes", "give a table of source,target")
	}
	nodes, _, _ := t.Split.Graph()
	in.File.Role = t.Split.Role
	pairs, notes, err := data.ReadPairs(in.File, nodes)
	if err != nil {
		return table, nil, err
	}
	rows := make([][]any, len(pairs))
	err = t.started(func() error {
		linker := t.linker()
		for n, pair := range pairs {
			if rows[n] = []any{pair.Source, pair.Target, ""}; min(pair.SourceRow, pair.TargetRow) >= 0 && pair.SourceRow != pair.TargetRow {
				rows[n][2] = linker.Probability(pair.SourceRow, pair.TargetRow)
			}
		}
		return nil
	})
	return view.Table{Header: linksHeader(), Rows: slices.Values(rows)}, notes, err
}
