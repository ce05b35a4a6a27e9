package topic

import (
	"fmt"
	"math"
	"math/bits"
	"slices"

	"gonum.org/v1/gonum/stat"

	"github.com/bdl-studio/studio/models/data"
	"github.com/bdl-studio/studio/models/tensor"
)

// The numbers of each topic's most probable words that the two measures look at.
const coherenceWords, diversityWords = 10, 25

// Quality says how readable topics are.
type Quality struct {
	// Each has every topic's mean NPMI over pairs of its words (Lau, Newman and Baldwin,
	// 2014), and Coherence is the mean of those.
	Each      []float64
	Coherence float64
	// Diversity is the share of the topics' words that are distinct (Dieng, Ruiz and Blei, 2020).
	Diversity float64
}

// Quality measures the topics on the documents that they were trained on.
func (f Fit) Quality() Quality {
	counts, lists := transposed(f.ByWord), make([][]int32, f.ByWord.Cols)
	distinct, listed := map[int32]bool{}, 0
	for k := range lists {
		words := largest(counts.Row(k), diversityWords)
		for _, word := range words {
			distinct[word] = true
		}
		lists[k], listed = words[:min(len(words), coherenceWords)], listed+len(words)
	}
	each := coherence(&f.Words.Values, lists)
	return Quality{each, stat.Mean(each, nil), float64(len(distinct)) / float64(listed)}
}

// Merged returns as many topics, each of which is the word frequencies of the whole corpus.
func (f Fit) Merged() Fit {
	f.ByWord = tensor.New(f.ByWord.Rows, f.ByWord.Cols)
	for word, count := range Frequencies(&f.Words.Values) {
		tensor.Fill(f.ByWord.Row(word), count/float32(f.ByWord.Cols))
	}
	return f
}

// Frequencies returns the tokens of each word.
func Frequencies(counts *tensor.Sparse) []float32 {
	frequencies := make([]float32, counts.Cols)
	for i, word := range counts.Index {
		frequencies[word] += counts.Value[i]
	}
	return frequencies
}

// coherence returns the mean NPMI of the pairs in each list, by the documents that have
// words. A pair that never meets scores −1, and one that is in every document 1.
func coherence(counts *tensor.Sparse, lists [][]int32) []float64 {
	present := make([][]uint64, counts.Cols) // a bit for each document, of the listed words only
	for _, word := range slices.Concat(lists...) {
		if present[word] == nil {
			present[word] = make([]uint64, tensor.Chunks(counts.Rows, 64))
		}
	}
	documents := 0.0
	for document := range counts.Rows {
		words, _ := counts.Row(document)
		documents += float64(min(len(words), 1))
		for _, word := range words {
			if set := present[word]; set != nil {
				set[document/64] |= 1 << (document % 64)
			}
		}
	}
	chance := func(a, b int32) float64 {
		both := 0
		for i, set := range present[a] {
			both += bits.OnesCount64(set & present[b][i])
		}
		return float64(both) / documents
	}
	means := make([]float64, len(lists))
	for k, words := range lists {
		for i, a := range words {
			for _, b := range words[:i] {
				switch joint := chance(a, b); joint {
				case 0:
					means[k]--
				case 1:
					means[k]++
				default:
					means[k] += math.Log(joint/(chance(a, a)*chance(b, b))) / -math.Log(joint)
				}
			}
		}
		means[k] /= float64(max(len(words)*(len(words)-1)/2, 1))
	}
	return means
}

// ShortDocuments returns notes that count the documents with no word, and with one.
func ShortDocuments(words *data.Features) (notes []string) {
	var short [2]int
	for document := range words.Values.Rows {
		if _, counts := words.Values.Row(document); words.Counts && tensor.Sum(counts) < 2 {
			short[len(counts)]++
		}
	}
	if short[0] > 0 {
		notes = append(notes, fmt.Sprintf("Documents with no word in the vocabulary: %d. They keep their ids, and have no topics.", short[0]))
	}
	if short[1] > 0 {
		notes = append(notes, fmt.Sprintf("Documents with one word: %d. They are kept, but cannot show which words go together.", short[1]))
	}
	return notes
}

// largest returns the positions of the n largest values, largest first. Ties go to the earlier.
func largest(values []float32, n int) []int32 {
	best := make([]int32, 0, n+1)
	for i, value := range values {
		at := len(best)
		for at > 0 && values[best[at-1]] < value {
			at--
		}
		if at < n {
			best = slices.Insert(best, at, int32(i))
			best = best[:min(len(best), n)]
		}
	}
	return best
}

func transposed(m tensor.Matrix) tensor.Matrix {
	out := tensor.New(m.Cols, m.Rows)
	tensor.Transpose(out, m)
	return out
}
