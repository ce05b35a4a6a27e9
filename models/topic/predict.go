package topic

import (
	"github.com/bdl-studio/studio/models/block"
	"github.com/bdl-studio/studio/models/tensor"
	"github.com/bdl-studio/studio/models/view"
)

// foldingRounds is the number of rounds of EM that infer a new document.
const foldingRounds = 50

// Fold returns the tokens that each topic is expected to have in new documents, with
// the topics held at their posterior means.
func (f Fit) Fold(counts *tensor.Sparse) tensor.Matrix { return f.FoldWith(f.Chances(), counts) }

// FoldWith is Fold for a caller that has the Chances already.
func (f Fit) FoldWith(chances tensor.Matrix, counts *tensor.Sparse) tensor.Matrix {
	tokens, weights := tensor.New(counts.Rows, len(f.Prior)), make([]float32, len(f.Prior))
	ratios := counts.WithValues(make([]float32, counts.Len()))
	for document := range counts.Rows {
		words, values := counts.Row(document)
		_, ratio := ratios.Row(document)
		tensor.Fill(weights, 1)
		for range foldingRounds {
			own := tokens.Row(document)
			tensor.DotRows(ratio, weights, chances, words)
			tensor.Div(ratio, values, ratio)
			clear(own)
			tensor.AddRows(own, chances, words, ratio)
			tensor.Mul(own, own, weights)
			tensor.AddScaled(weights, own, 1, f.Prior)
		}
	}
	return tokens
}

// PredictNew gives the topic shares of new documents.
func (f Fit) PredictNew(in block.NewInput, _ view.Query) (view.Table, []string, error) {
	rows, words, err := in.Rows(f.Words)
	if err != nil {
		return view.Table{}, nil, err
	}
	return shares(f.Fold(&words.Values), rows.IDs, rows.Titles).Table(), rows.Notes, nil
}
