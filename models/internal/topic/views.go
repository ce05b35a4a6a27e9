package topic

import (
	"github.com/bdl-studio/studio/models/tensor"
	"github.com/bdl-studio/studio/models/view"
)

// The names of the views of a Fit.
const (
	TopicsView    = "topics"
	DocumentsView = "document-topics"
	ExplorerView  = "explorer"
	TimeView      = "topics-over-time"
)

// Views declares the views of a Fit.
func Views() []view.Spec {
	return []view.Spec{
		{Name: TopicsView, Kind: view.KindTopics, Title: "Topics", Main: true},
		{Name: DocumentsView, Kind: view.KindMatrix, Title: "Topic shares of each document"},
		{Name: ExplorerView, Kind: view.KindExplorer, Title: "Topic explorer"},
		{Name: TimeView, Kind: view.KindBands, Title: "Topics over time"},
	}
}

// SideViews is Views for a block that serves another task, so that none is on show by default.
func SideViews() []view.Spec {
	specs := Views()
	for i := range specs {
		specs[i].Main = false
	}
	return specs
}

// View makes one of Views.
func (f Fit) View(name string, query view.Query) (view.View, error) {
	switch name {
	case DocumentsView:
		return shares(f.ByDocument, f.Documents.IDs, f.Documents.Titles), nil
	case ExplorerView:
		return f.explore(query)
	case TimeView:
		return f.sharesOverTime(), nil
	case DriftView:
		return f.wordsOverTime(query)
	}
	return &view.Topics{
		Heading: view.Heading{Title: "Topics", Note: "Each topic's most probable words."},
		Topics:  f.Summarise(f.ByWord.Rows),
	}, nil
}

// shares divides each document's tokens by their number. An empty document has all zeros.
func shares(tokens tensor.Matrix, ids, titles []string) *view.Matrix {
	shares := tensor.New(tokens.Rows, tokens.Cols)
	for document := range shares.Rows {
		row := tokens.Row(document)
		tensor.Affine(shares.Row(document), row, 1/max(tensor.Sum(row), 0.5), 0)
	}
	v := &view.Matrix{
		Heading:  view.Heading{Title: "Topic shares of each document", Note: "The share of a document's tokens that goes to each topic."},
		RowLabel: "documents", ColumnLabel: "topic", ValueLabel: "share",
		IDs: ids, Titles: titles, Values: shares.Data,
	}
	for k := range shares.Cols {
		v.Columns = append(v.Columns, ID(k))
	}
	return v
}
