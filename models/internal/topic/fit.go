// Package topic holds what topic models share: their fitted form, its views, and
// the inference of new documents.
package topic

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/bdl-studio/studio/models/block"
	"github.com/bdl-studio/studio/models/data"
	"github.com/bdl-studio/studio/models/refusal"
	"github.com/bdl-studio/studio/models/tensor"
	"github.com/bdl-studio/studio/models/view"
)

// MaxCount is the largest count that float32 holds exactly.
const MaxCount = 1 << 24

// CheckCounts refuses content that the block with the given id cannot take as words.
func CheckCounts(id string, words *data.Features) error {
	if !words.Counts {
		return refusal.New(id, "a topic model needs text or word counts, and these are other numbers", "give it text or whole counts")
	}
	if tensor.FirstAtLeast(words.Values.Value, MaxCount) < words.Values.Len() {
		return refusal.New(id, "a document has one word over 16 million times", "check that the file holds word counts")
	}
	return nil
}

// Fit is a topic model as its views see it. It may share memory with the model.
type Fit struct {
	Documents *data.Plate
	Words     *data.Features
	// The tokens that each topic has, or is expected to have: words × topics and documents × topics.
	ByWord, ByDocument tensor.Matrix
	// Smoothing is the pseudo-count of each word in a topic, and Prior that of each topic in a document.
	Smoothing float32
	Prior     []float32
	// Drift is set if the topics change over time. ByWord then sums over all times.
	Drift *Drift
}

// Model is a block that has topics.
type Model interface {
	Topics() Fit
}

// ID names topic k in every view and export.
func ID(k int) string { return fmt.Sprint("t", k+1) }

// Chances returns each topic's posterior mean: words × topics, with columns that sum to 1.
func (f Fit) Chances() tensor.Matrix {
	chances, totals := tensor.New(f.ByWord.Rows, f.ByWord.Cols), make([]float32, f.ByWord.Cols)
	tensor.AddColumnSums(totals, f.ByWord)
	tensor.Affine(totals, totals, 1, f.Smoothing*float32(chances.Rows))
	tensor.Affine(chances.Data, f.ByWord.Data, 1, f.Smoothing)
	for word := range chances.Rows {
		tensor.Div(chances.Row(word), chances.Row(word), totals)
	}
	return chances
}

// Summarise returns each topic's posterior mean, cut to its most probable words.
func (f Fit) Summarise(top int) []view.Topic {
	counts := tensor.New(f.ByWord.Cols, f.ByWord.Rows)
	tensor.Transpose(counts, f.ByWord)
	total, topics := max(tensor.LongSum(counts.Data), 1), make([]view.Topic, counts.Rows)
	for k := range topics {
		row, tokens := counts.Row(k), tensor.LongSum(counts.Row(k))
		// Most words have no token, and are in order already.
		var used, unused []int
		for word, count := range row {
			if count > 0 {
				used = append(used, word)
			} else if len(unused) < top {
				unused = append(unused, word)
			}
		}
		slices.SortFunc(used, func(a, b int) int { return cmp.Or(cmp.Compare(row[b], row[a]), a-b) })
		topic := view.Topic{ID: ID(k), Share: float32(tokens / total)}
		for _, word := range append(used, unused...)[:min(top, len(row))] {
			topic.Words = append(topic.Words, f.Words.Columns[word])
			topic.Probabilities = append(topic.Probabilities, (row[word]+f.Smoothing)/(float32(tokens)+f.Smoothing*float32(len(row))))
		}
		topics[k] = topic
	}
	return topics
}

// describingWords is the number of words that describe a topic to other blocks.
const describingWords = 8

// Describe names the dimensions of a hinge that has one for each topic.
func (f Fit) Describe() (dimensions []block.Dimension) {
	for _, topic := range f.Summarise(describingWords) {
		dimensions = append(dimensions, block.Dimension{ID: topic.ID, Words: topic.Words, Share: topic.Share})
	}
	return dimensions
}
