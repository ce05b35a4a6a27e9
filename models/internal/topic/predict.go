package topic

import (
	"github.com/bdl-studio/studio/models/block"
	"github.com/bdl-studio/studio/models/tensor"
	"github.com/bdl-studio/studio/models/view"
)

// Expect is the E step for a row of counts, which is a document or a word. It shares each count
// among the topics in proportion to θ∘φ, and writes their sums to tokens. Own is the row's θ or φ,
// and others has the other for each column. Ratios is scratch, at least as long as the row.
func Expect(tokens, own []float32, others tensor.Matrix, counts *tensor.Sparse, row int, ratios []float32) {
	columns, values := counts.Row(row)
	ratios = ratios[:len(columns)]
	tensor.DotRows(ratios, own, others, columns)
	tensor.Div(ratios, values, ratios)
	clear(tokens)
	tensor.AddRows(tokens, others, columns, ratios)
	tensor.Mul(tokens, tokens, own)
}

// foldingRounds is the number of rounds of EM that infer a new document.
const foldingRounds = 50

// Fold returns the tokens that each topic is expected to have in new documents, with
// the topics held at their posterior means.
func (f Fit) Fold(counts *tensor.Sparse) tensor.Matrix { return f.FoldWith(f.Chances(), counts) }

// FoldWith is Fold for a caller that has the Chances already.
func (f Fit) FoldWith(chances tensor.Matrix, counts *tensor.Sparse) tensor.Matrix {
	tokens, weights := tensor.New(counts.Rows, len(f.Prior)), make([]float32, len(f.Prior))
	ratios := make([]float32, counts.Cols)
	for document := range counts.Rows {
		tensor.Fill(weights, 1)
		for range foldingRounds {
			Expect(tokens.Row(document), weights, chances, counts, document, ratios)
			tensor.AddScaled(weights, tokens.Row(document), 1, f.Prior)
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
