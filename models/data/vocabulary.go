package data

import (
	"cmp"
	"fmt"
	"slices"
	"sort"
	"strings"
)

// vocabularyFile names the columns of the content.
type vocabularyFile struct {
	input
	words []string
}

func (f *vocabularyFile) parse() error {
	if f.isTable() {
		names := nameFile{input: &f.input}
		err := names.parse()
		f.words = names.names
		return err
	}
	err := f.eachLine("remove it, or put a word there", func(_ int, text []byte) error {
		f.words = append(f.words, string(text))
		return nil
	})
	if err == nil {
		f.dropNumbers()
	}
	return err
}

// dropNumbers handles a file in which every line is "word number". Numbers that
// count up from 0 or 1, in any order, place the words; others are frequencies.
func (f *vocabularyFile) dropNumbers() {
	var words []string
	var numbers []int64
	for _, line := range f.words {
		word, rest := cutField([]byte(line))
		number, ok := wholeNumber(rest)
		if !ok {
			return
		}
		words, numbers = append(words, string(word)), append(numbers, number)
	}
	f.words = words
	sorted := slices.Sorted(slices.Values(numbers))
	for i, number := range sorted {
		if sorted[0] > 1 || number != sorted[0]+int64(i) {
			f.note("the number after each word is not a consecutive id, so words keep the order of their lines")
			return
		}
	}
	f.words = make([]string, len(words))
	for i, word := range words {
		f.words[numbers[i]-sorted[0]] = word
	}
	f.note("the number after each word was read as its id")
}

// nameWords gives the numbered words of a line format their names.
func (f *contentFile) nameWords(vocabulary *vocabularyFile) error {
	for i, number := range f.Values.Index {
		if int(number-f.firstWord) >= len(vocabulary.words) {
			line := 0
			if f.rowLines != nil {
				line = int(f.rowLines[sort.SearchInts(f.Values.Start, i+1)-1])
			}
			return f.refuse(line, fmt.Sprintf("word %d is beyond the %s of %s, numbered from %d",
				number, count(len(vocabulary.words), "word"), vocabulary.file.Name, f.firstWord), "give the vocabulary that this file was made with")
		}
		f.Values.Index[i] -= f.firstWord
	}
	f.Values.Cols, f.Columns = len(vocabulary.words), vocabulary.words
	return nil
}

func folded(words []string) []string {
	terms := make([]string, len(words))
	for i, word := range words {
		terms[i] = string(fold([]byte(word)))
	}
	return terms
}

// columnsByWord finds words by their folded form. The first of two equal words wins.
func columnsByWord(words []string) map[string]int32 { return firstPlaces(folded(words)) }

// matchTerms keeps the terms of text that are in a vocabulary, stop words or not.
func (f *contentFile) matchTerms(vocabulary *vocabularyFile) error {
	columnOf, matched := placesAmong(f.Columns, folded(vocabulary.words)), 0
	for _, column := range columnOf {
		if column >= 0 {
			matched++
		}
	}
	if matched == 0 {
		return vocabulary.refuse(0, "none of the words occurs in "+f.file.Name, "write one word on each line, or leave the vocabulary out")
	}
	if unseen := len(vocabulary.words) - matched; unseen > 0 {
		vocabulary.note("the text has no use of %s", count(unseen, "word"))
	}
	f.renameColumns(columnOf, vocabulary.words)
	return nil
}

// chooseTerms keeps the content words found in the most rows, in byte order.
func (f *contentFile) chooseTerms(maxWords int) error {
	var kept []int
	judge := f.Options.termJudge()
	for i, term := range f.Columns {
		if judge(term) == Kept {
			kept = append(kept, i)
		}
	}
	if len(kept) == 0 {
		return f.refuse(0, "the text has nothing but stop words, numbers and single letters", "check which column holds the text, or give a vocabulary")
	}
	if f.Options.KeepEnglish {
		f.note("numbers and single letters were left out")
	} else {
		f.note("English stop words, numbers and single letters were left out")
	}
	byBytes := func(a, b int) int { return strings.Compare(f.Columns[a], f.Columns[b]) }
	if maxWords > 0 && len(kept) > maxWords {
		rows := f.Values.ColumnLens()
		slices.SortFunc(kept, func(a, b int) int { return cmp.Or(rows[b]-rows[a], byBytes(a, b)) })
		f.note("of %s, the vocabulary keeps the %s found in the most rows", count(len(kept), "different word"), count(maxWords, "word"))
		kept = kept[:maxWords]
	}
	slices.SortFunc(kept, byBytes)
	columnOf, names := slices.Repeat([]int32{-1}, len(f.Columns)), make([]string, len(kept))
	for column, term := range kept {
		columnOf[term], names[column] = int32(column), f.Columns[term]
	}
	f.renameColumns(columnOf, names)
	return nil
}
