package topic

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/bdl-studio/studio/models/refusal"
	"github.com/bdl-studio/studio/models/tensor"
	"github.com/bdl-studio/studio/models/view"
)

const (
	// defaultRelevance is the λ that readers did best with in Sievert and Shirley (2014).
	defaultRelevance = 0.6
	// How many of each the explorer lists.
	labelWords, focusWords, focusDocuments, focusNeighbours, driftingWords = 12, 20, 8, 4, 3
)

// lexicon is the topics' words, ready to be ranked.
type lexicon struct {
	Fit
	chances, tokens tensor.Matrix // topics × words
	wordChances     tensor.Matrix // words × topics
	frequencies     []float32
	shares          []float32 // of each topic
	relevance       float32
}

// lexicon also returns the query's topic.
func (f Fit) lexicon(query view.Query) (l lexicon, focus int, err error) {
	chances := f.Chances()
	l = lexicon{f, transposed(chances), transposed(f.ByWord), chances, Frequencies(&f.Words.Values), make([]float32, f.ByWord.Cols), defaultRelevance}
	tensor.AddColumnSums(l.shares, f.ByWord)
	tensor.Scale(l.shares, 1/max(tensor.Sum(l.shares), 1))
	if given := query.Relevance; given != nil {
		if l.relevance = float32(*given); *given < 0 || *given > 1 {
			return l, 0, refusal.New("relevance", fmt.Sprintf("%g is out of range", *given), "use 0 to 1")
		}
	}
	for k := range l.shares {
		if ID(k) == cmp.Or(query.Topic, ID(int(largest(l.shares, 1)[0]))) {
			return l, k, nil
		}
	}
	return l, 0, refusal.New("topic", fmt.Sprintf("there is no topic %q", query.Topic), fmt.Sprintf("use t1 to t%d", len(l.shares)))
}

// relevant ranks a topic's words by λ log p(w | k) + (1 − λ) log lift. Words that it has
// less than a token of come last, since their lift is only smoothing.
func (l lexicon) relevant(k, n int) []int32 {
	scores, common := make([]float32, l.chances.Cols), make([]float32, l.chances.Cols)
	tensor.Affine(scores, l.chances.Row(k), 1, 1e-30)
	tensor.Log(scores, scores)
	tensor.Fill(common, 1)
	tensor.Max(common, common, l.frequencies)
	tensor.Log(common, common)
	tensor.Add(scores, l.relevance-1, common)
	for word, tokens := range l.tokens.Row(k) {
		if tokens < 1 {
			scores[word] = tokens - 1000
		}
	}
	return largest(scores, n)
}

func (f Fit) spell(words []int32) (spelled []string) {
	for _, word := range words {
		spelled = append(spelled, f.Words.Columns[word])
	}
	return spelled
}

func (f Fit) explore(query view.Query) (view.View, error) {
	l, focus, err := f.lexicon(query)
	if err != nil {
		return nil, err
	}
	quality, roots := f.Quality(), tensor.New(l.chances.Rows, l.chances.Cols)
	tensor.Sqrt(roots.Data, l.chances.Data)
	e := &view.Explorer{
		Heading:   view.Heading{Title: "Topic explorer", Note: "On the map, topics with like words lie close, and a circle's area is its share of the text."},
		Relevance: l.relevance, Coherence: view.Number(quality.Coherence), Diversity: view.Number(quality.Diversity),
		Focus: view.TopicDetail{ID: ID(focus), Documents: f.documentsOf(focus), Neighbours: neighbours(roots, focus)},
	}
	for k, share := range l.shares {
		e.Topics = append(e.Topics, view.ChartedTopic{ID: ID(k), Share: share, Words: f.spell(l.relevant(k, labelWords)), Coherence: view.Number(quality.Each[k])})
	}
	if placeTopics(e.Topics, roots, largest(l.shares, mappedTopics)); len(l.shares) > mappedTopics {
		e.Remark(fmt.Sprintf("The map has the %d largest topics.", mappedTopics))
	}
	for _, word := range l.relevant(focus, focusWords) {
		tokens := f.ByWord.Row(int(word))
		e.Focus.Words = append(e.Focus.Words, view.TopicWord{Word: f.Words.Columns[word], Tokens: tokens[focus], Overall: tensor.Sum(tokens), Topics: mainTopics(tokens)})
	}
	if all := f.sharesOverTime(); all.Bands != nil {
		e.Focus.OverTime = &view.Bands{Times: all.Times, Dates: all.Dates, Bands: slices.Concat(all.Bands[focus:focus+1], l.drifting(focus, driftingWords))}
	}

	switch {
	case query.Text != "":
		e.Document = f.readNew(l.wordChances, query.Text)
	case query.Item != "":
		row := f.Documents.Find(query.Item)
		if row < 0 {
			return nil, refusal.New("item", fmt.Sprintf("there is no document %q", query.Item), fmt.Sprintf("use an id from the data, such as %q", f.Documents.IDs[0]))
		}
		e.Document = f.readStored(l.wordChances, row)
	case e.Focus.Documents != nil:
		e.Document = f.readStored(l.wordChances, f.Documents.Find(e.Focus.Documents[0].ID))
	}
	return e, nil
}

// steadying is the number of tokens added to each document's length when documents are
// ranked, so that a few words of one topic do not outrank a page of it.
const steadying = 20

func (f Fit) documentsOf(k int) (documents []view.TopicDocument) {
	scores := make([]float32, f.ByDocument.Rows)
	for row := range scores {
		scores[row] = f.ByDocument.Row(row)[k] / (tensor.Sum(f.ByDocument.Row(row)) + steadying)
	}
	for _, row := range largest(scores, focusDocuments) {
		if tokens := f.ByDocument.Row(int(row)); tokens[k] > 0 {
			documents = append(documents, view.TopicDocument{Entity: f.entity(int(row)), Share: tokens[k] / tensor.Sum(tokens)})
		}
	}
	slices.SortStableFunc(documents, func(a, b view.TopicDocument) int { return cmp.Compare(b.Share, a.Share) })
	return documents
}

func (f Fit) entity(row int) view.Entity {
	return view.Entity{ID: f.Documents.IDs[row], Title: f.Documents.Title(row)}
}

// neighbours takes the square roots of the topics' probabilities.
func neighbours(roots tensor.Matrix, k int) (nearest []view.TopicValue) {
	overlaps := make([]float32, roots.Rows)
	tensor.DotRows(overlaps, roots.Row(k), roots, tensor.Range(roots.Rows))
	overlaps[k] = -1
	for _, other := range largest(overlaps, min(focusNeighbours, roots.Rows-1)) {
		nearest = append(nearest, view.TopicValue{ID: ID(int(other)), Value: overlaps[other]})
	}
	return nearest
}
