package data

import "slices"

// Sequences holds the words of each row in the order written, as columns of the
// row's Features. Words outside the vocabulary are left out. The zero value has
// no rows.
type Sequences struct {
	Start []int // row i is Words[Start[i]:Start[i+1]]
	Words []int32
}

// Rows returns the number of rows.
func (s *Sequences) Rows() int { return max(len(s.Start)-1, 0) }

// Row returns the words of row i, sharing memory with s.
func (s *Sequences) Row(i int) []int32 { return s.Words[s.Start[i]:s.Start[i+1]] }

// endRow closes the row made of the words appended since the last call.
func (s *Sequences) endRow() {
	if s.Start == nil {
		s.Start = []int{0}
	}
	s.Start = append(s.Start, len(s.Words))
}

// appendRenamed adds the rows of from, with word w as columnOf[w], or left out
// if that is -1.
func (s *Sequences) appendRenamed(from *Sequences, columnOf []int32) {
	for row := range from.Rows() {
		for _, word := range from.Row(row) {
			if column := columnOf[word]; column >= 0 {
				s.Words = append(s.Words, column)
			}
		}
		s.endRow()
	}
}

// moved returns s with row i at rowOf(i). Rows that meet are joined in the order
// of their words, so that their order in the file does not matter.
func (s *Sequences) moved(rowOf func(i int) int32, rows int) Sequences {
	pieces := make([][][]int32, rows)
	for i := range s.Rows() {
		pieces[rowOf(i)] = append(pieces[rowOf(i)], s.Row(i))
	}
	moved := Sequences{Words: make([]int32, 0, len(s.Words))}
	for _, row := range pieces {
		slices.SortFunc(row, slices.Compare)
		for _, piece := range row {
			moved.Words = append(moved.Words, piece...)
		}
		moved.endRow()
	}
	return moved
}

// readWords returns the columns of a new text's words, in order, as loading
// would have found them. Features that are not word counts match no word.
func (f *Features) readWords(columns map[string]int32, text string) (words []int32) {
	if !f.Counts {
		return nil
	}
	eachTerm(fold([]byte(text)), func(term []byte) {
		if column, ok := columns[string(term)]; ok {
			words = append(words, column)
		}
	})
	return words
}

// CountWords returns the row that a new text would have in Values.
func (f *Features) CountWords(text string) (words []int32, counts []float32) {
	return tally(f.readWords(columnsByWord(f.Columns), text))
}

func tally(written []int32) (words []int32, counts []float32) {
	for _, word := range slices.Sorted(slices.Values(written)) {
		if len(words) == 0 || word != words[len(words)-1] {
			words, counts = append(words, word), append(counts, 0)
		}
		counts[len(counts)-1]++
	}
	return words, counts
}
