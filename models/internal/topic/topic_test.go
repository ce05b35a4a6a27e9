package topic

import (
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/bdl-studio/studio/models/data"
	"github.com/bdl-studio/studio/models/refusal"
	"github.com/bdl-studio/studio/models/rng"
	"github.com/bdl-studio/studio/models/tensor"
	"github.com/bdl-studio/studio/models/view"
)

func sparse(cols int, rows ...[]float32) tensor.Sparse {
	s := tensor.NewSparse(cols)
	for _, row := range rows {
		for col, value := range row {
			if value > 0 {
				s.Append(int32(col), value)
			}
		}
		s.EndRow()
	}
	return s
}

func near(t *testing.T, what string, got, want float64) {
	t.Helper()
	if !(math.Abs(got-want) < 1e-4) {
		t.Errorf("%s is %g, and should be %g", what, got, want)
	}
}

func TestCoherenceMatchesHandCalculations(t *testing.T) {
	// Word 0 is in three of the four documents that have words, 1 and 2 in two, 3 in one, and 4 and 5 in all.
	counts := sparse(6, []float32{5, 1, 0, 0, 1, 1}, []float32{1, 2, 1, 0, 1, 1}, nil, []float32{1, 0, 1, 0, 1, 1}, []float32{0, 0, 0, 1, 1, 1})
	together := math.Log(0.5/(0.75*0.5)) / math.Log(2)
	got := coherence(&counts, [][]int32{{0, 1}, {1, 2}, {0, 3}, {4, 5}, {0, 1, 3}, {0}})
	for i, want := range []float64{together, 0, -1, 1, (together - 2) / 3, 0} {
		near(t, "the coherence of "+ID(i), got[i], want)
	}
}

func TestDiversityCountsDistinctWords(t *testing.T) {
	f := Fit{ByWord: tensor.New(60, 2), Words: &data.Features{Values: sparse(60, slices.Repeat([]float32{1}, 60))}}
	for word := range 25 { // the topics share 10 of their 25 words
		f.ByWord.Row(word)[0], f.ByWord.Row(word + 15)[1] = 1, 1
	}
	near(t, "diversity", f.Quality().Diversity, 40.0/50)
	near(t, "the diversity of equal topics", f.Merged().Quality().Diversity, 0.5)
}

// bakery has a topic of bread and a larger one of comets, which share "the".
func bakery() Fit {
	const year = 365.25 * 24 * 3600
	return Fit{
		Documents: &data.Plate{IDs: []string{"a", "b", "empty", "c", "d", "one"}, Texts: []string{"The Bread's warm", "", "", "", "", ""}},
		Words: &data.Features{Counts: true, Columns: []string{"the", "bread", "rye", "comet", "彗星"},
			Values: sparse(5, []float32{20, 15, 5}, []float32{20, 15, 0, 15}, nil, []float32{20, 0, 0, 20, 10}, []float32{10, 0, 0, 14}, []float32{0, 0, 0, 1}),
			Times:  []int64{0, 0, 0, 2 * year, 2 * year, data.NoTime}},
		ByWord:     tensor.Matrix{Rows: 5, Cols: 2, Data: []float32{35, 35, 29, 1, 5, 0, 0, 50, 0, 10}},
		ByDocument: tensor.Matrix{Rows: 6, Cols: 2, Data: []float32{40, 0, 25, 25, 0, 0, 0, 50, 0, 24, 0, 1}},
		Smoothing:  0.01, Prior: []float32{0.1, 0.1},
	}
}

func explore(t *testing.T, query view.Query) *view.Explorer {
	t.Helper()
	v, err := bakery().View(ExplorerView, query)
	if err != nil {
		t.Fatal(err)
	}
	return v.(*view.Explorer)
}

func TestRelevanceGoesFromProbabilityToLift(t *testing.T) {
	for relevance, want := range map[float64]string{1: "the bread rye", 0.6: "bread the rye", 0: "rye bread the"} {
		if got := strings.Join(explore(t, view.Query{Relevance: &relevance}).Topics[0].Words[:3], " "); got != want {
			t.Errorf("at %g the words are %s", relevance, got)
		}
	}
}

func TestATopicHasItsDocumentsAndNeighbours(t *testing.T) {
	focus := explore(t, view.Query{}).Focus
	var ids []string
	for _, document := range focus.Documents {
		ids = append(ids, document.ID)
	}
	if focus.ID != "t2" || !slices.Equal(ids, []string{"c", "d", "one", "b"}) || len(focus.Neighbours) != 1 {
		t.Fatalf("the default focus is %+v", focus)
	}
	chances, overlap := bakery().Chances(), 0.0
	for word := range chances.Rows {
		overlap += math.Sqrt(float64(chances.Row(word)[0] * chances.Row(word)[1]))
	}
	near(t, "the overlap", float64(focus.Neighbours[0].Value), overlap)
	for _, query := range []view.Query{{Topic: "t3"}, {Item: "z"}, {Relevance: new(1.5)}} {
		if _, err := bakery().View(ExplorerView, query); !refusal.Is(err) {
			t.Errorf("%+v gave %v", query, err)
		}
	}
}

func TestWordsAreColouredInTheirContext(t *testing.T) {
	written := func(query view.Query) (text string) {
		reading := explore(t, query).Document
		for _, piece := range slices.Concat(reading.Text, reading.Rest) {
			text += "[" + piece.Text + "|" + piece.Topic + "]"
		}
		return text
	}
	for want, query := range map[string]view.Query{
		"[The|t1][ |][Bread's|t1][ warm|][rye|t1]": {Item: "a"},
		"[the|t2][ 看|][彗|t2][星|t2]":                {Text: "the 看彗星"},
		"[nothing known|]":                         {Text: "nothing known"},
		"":                                         {Item: "empty"},
	} {
		if got := written(query); got != want {
			t.Errorf("%+v reads as %s", query, got)
		}
	}
}

func TestShortDocumentsAreCounted(t *testing.T) {
	words := &data.Features{Counts: true, Values: sparse(2, nil, []float32{1}, []float32{2}, nil, []float32{1, 1})}
	if notes := ShortDocuments(words); len(notes) != 2 || !strings.Contains(notes[0], "vocabulary: 2.") || !strings.Contains(notes[1], "one word: 1.") {
		t.Errorf("the notes are %q", notes)
	}
}

func TestSharesOverTimeLeaveOutEmptyAndUndatedDocuments(t *testing.T) {
	v := bakery().sharesOverTime()
	if !slices.Equal(v.Dates, []string{"1970", "1972"}) || !slices.Equal(v.Bands[0].Mean, []float32{0.75, 0}) || v.Bands[0].High[1] != 0 {
		t.Errorf("the view is %+v", v)
	}
	f := bakery()
	f.Words.Times = []int64{0, 0, 0, 0, 0, 99}
	// Shares of 0.1, 0.05, 0 and 0 have a standard error of 0.023936, and Student's quantile is 3.1824.
	copy(f.ByDocument.Data, []float32{1, 9, 1, 19, 0, 0, 0, 10, 0, 10})
	near(t, "the band's top", float64(f.sharesOverTime().Bands[0].High[0]), 0.0375+3.1824*0.023936)
}

func TestTheMapKeepsFamiliesTogetherAndCirclesApart(t *testing.T) {
	for _, n := range []int{1, 2, 40} {
		roots, topics := tensor.New(n, 400), make([]view.ChartedTopic, n)
		stream := rng.Seed(int64(n)).Stream()
		for k := range n {
			row := roots.Row(k)
			for range 40 { // each of four families has a hundred words of its own
				row[k%4*100+stream.IntN(100)] += 1.0 / 40
			}
			tensor.Sqrt(row, row)
			topics[k].Share = 2 * float32(k+1) / float32(n*(n+1))
		}
		placeTopics(topics, roots, tensor.Range(n))
		strays := 0
		for i, a := range topics {
			nearest, least := i, math.Inf(1)
			for j, b := range topics {
				if gap := math.Hypot(float64(a.X-b.X), float64(a.Y-b.Y)) - float64(a.Radius+b.Radius); j != i && gap < least {
					nearest, least = j, gap
				}
			}
			if inside := max(a.X, -a.X, a.Y, -a.Y)+a.Radius < 1.001; !inside || least < 0 {
				t.Errorf("of %d, topic %d at %+v is %g from topic %d", n, i, a, least, nearest)
			}
			if n > 4 && nearest%4 != i%4 {
				strays++
			}
		}
		// Families touch at their borders, and rounding decides where. By chance, three in four would stray.
		if strays > n/10 {
			t.Errorf("%d of %d topics are nearest to another family", strays, n)
		}
	}
}

// Each topic's tokens are its share, by (tokens + prior)·φ, of every count.
func TestANewDocumentsTokensAreTheFixedPointOfEM(t *testing.T) {
	f := bakery()
	f.Prior = []float32{0.5, 3}
	counts := sparse(5, []float32{6, 2, 0, 1})
	tokens, chances, want := f.Fold(&counts).Row(0), f.Chances(), 0.0
	for i, word := range counts.Index {
		first, second := (tokens[0]+0.5)*chances.Row(int(word))[0], (tokens[1]+3)*chances.Row(int(word))[1]
		want += float64(counts.Value[i] * first / (first + second))
	}
	near(t, "the first topic's tokens", float64(tokens[0]), want)
	near(t, "all the tokens", float64(tokens[0]+tokens[1]), 9)
}
