package topic

import (
	"strings"

	"github.com/bdl-studio/studio/models/tensor"
	"github.com/bdl-studio/studio/models/view"
)

// restWords is the most words that a reading lists beyond its text.
const restWords = 120

// mainTopics returns the shares of the few topics that have most of some tokens.
func mainTopics(tokens []float32) (shares []view.TopicValue) {
	const most, leastShare = 6, 0.04
	total := tensor.Sum(tokens)
	for i, k := range largest(tokens, most) {
		if tokens[k] > leastShare*total || i == 0 && total > 0 {
			shares = append(shares, view.TopicValue{ID: ID(int(k)), Value: tokens[k] / total})
		}
	}
	return shares
}

func (f Fit) readNew(chances tensor.Matrix, text string) *view.Reading {
	counts := tensor.NewSparse(f.ByWord.Rows)
	counts.Index, counts.Value = f.Words.CountWords(text)
	counts.EndRow()
	return f.read(chances, text, f.FoldWith(chances, &counts).Row(0), nil)
}

func (f Fit) readStored(chances tensor.Matrix, row int) *view.Reading {
	words, counts := f.Words.Values.Row(row)
	commonest := largest(counts, restWords)
	for i, at := range commonest {
		commonest[i] = words[at]
	}
	reading := f.read(chances, f.Documents.Text(row), f.ByDocument.Row(row), commonest)
	reading.Entity = f.entity(row)
	return reading
}

// read gives each word the topic that is likeliest for it in a document with these tokens.
func (f Fit) read(chances tensor.Matrix, text string, tokens []float32, more []int32) *view.Reading {
	reading := &view.Reading{Shares: mainTopics(tokens)}
	weights, shown := make([]float32, len(tokens)), map[int32]bool{}
	piece := func(text string, word int32) view.Piece {
		shown[word] = true
		tensor.AddScaled(weights, tokens, 1, f.Prior)
		tensor.Mul(weights, weights, chances.Row(int(word)))
		return view.Piece{Text: text, Topic: ID(int(largest(weights, 1)[0]))}
	}
	var between strings.Builder
	flush := func() {
		if between.Len() > 0 {
			reading.Text = append(reading.Text, view.Piece{Text: between.String()})
			between.Reset()
		}
	}
	for _, stretch := range f.Words.Stretches(text) {
		if stretch.Word < 0 {
			between.WriteString(stretch.Text)
			continue
		}
		flush()
		reading.Text = append(reading.Text, piece(stretch.Text, stretch.Word))
	}
	flush()
	for _, word := range more {
		if !shown[word] {
			reading.Rest = append(reading.Rest, piece(f.Words.Columns[word], word))
		}
	}
	return reading
}
