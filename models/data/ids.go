package data

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
)

// interner numbers strings in the order they first appear. The zero value is
// ready to use.
type interner struct {
	texts   []string
	numbers map[string]int32
	// short holds texts of up to 15 bytes, then their length, with no pointer to follow.
	short map[[16]byte]int32
	// Most ids are small whole numbers, which an array finds several times faster
	// than a map. byValue holds the number of each plus 1, or 0.
	byValue []int32
}

const smallValues = 1 << 20

// number copies text if it is new, so that no file buffer is kept alive.
func (t *interner) number(text string) int32 {
	if value, ok := wholeNumber(text); ok && value < smallValues && (text[0] != '0' || len(text) == 1) {
		if missing := int(value) + 1 - len(t.byValue); missing > 0 {
			t.byValue = append(t.byValue, make([]int32, missing)...)
		}
		if t.byValue[value] == 0 {
			t.texts = append(t.texts, strings.Clone(text))
			t.byValue[value] = int32(len(t.texts))
		}
		return t.byValue[value] - 1
	}
	if len(text) < 16 {
		var key [16]byte
		key[15] = byte(copy(key[:], text))
		n, ok := t.short[key]
		if !ok {
			if t.short == nil {
				t.short = map[[16]byte]int32{}
			}
			n, t.texts = int32(len(t.texts)), append(t.texts, strings.Clone(text))
			t.short[key] = n
		}
		return n
	}
	if n, ok := t.numbers[text]; ok {
		return n
	}
	if t.numbers == nil {
		t.numbers = map[string]int32{}
	}
	n, kept := int32(len(t.texts)), strings.Clone(text)
	t.texts = append(t.texts, kept)
	t.numbers[kept] = n
	return n
}

// numberID interns an id from the file, where kind is "user" or "item".
func (in *input) numberID(ids *interner, id, kind string, line int) (int32, error) {
	switch {
	case id == "":
		return 0, in.refuse(line, "the "+kind+" id is empty", "fill it in or remove the row")
	case len(id) > maxIDBytes:
		return 0, in.refuse(line, "the "+kind+" id "+quote(id)+" is longer than "+count(maxIDBytes, "byte"), "check which column holds the ids")
	}
	n := ids.number(id)
	if n >= maxIDs {
		return 0, in.refuseExcess(line, maxIDs, kind)
	}
	return n, nil
}

// lineIDs returns the ids of n lines.
func lineIDs(n int) []string {
	ids := make([]string, n)
	for i := range ids {
		ids[i] = strconv.Itoa(i)
	}
	return ids
}

// mergeIDs returns the union of lists in canonical order: whole numbers by
// value, then all else by bytes. rows[l][i] is where lists[l][i] went.
func mergeIDs(lists ...[]string) (ids []string, rows [][]int32) {
	type mention struct {
		value       int64
		list, index int32
	}
	var mentions []mention
	rows = make([][]int32, len(lists))
	for l, list := range lists {
		rows[l] = make([]int32, len(list))
		mentions = slices.Grow(mentions, len(list))
		for i, id := range list {
			value, ok := wholeNumber(id)
			if !ok {
				value = hugeNumber + 1
			}
			mentions = append(mentions, mention{value, int32(l), int32(i)})
		}
	}
	slices.SortFunc(mentions, func(a, b mention) int {
		if a.value != b.value {
			return cmp.Compare(a.value, b.value)
		}
		x, y := lists[a.list][a.index], lists[b.list][b.index]
		if a.value == hugeNumber && len(x) != len(y) {
			return cmp.Compare(len(x), len(y))
		}
		return strings.Compare(x, y)
	})
	for _, m := range mentions {
		if id := lists[m.list][m.index]; len(ids) == 0 || id != ids[len(ids)-1] {
			ids = append(ids, id)
		}
		rows[m.list][m.index] = int32(len(ids) - 1)
	}
	return ids, rows
}

// firstPlaces returns where each text first stands.
func firstPlaces(texts []string) map[string]int32 {
	places := make(map[string]int32, len(texts))
	for i, text := range slices.Backward(texts) {
		places[text] = int32(i)
	}
	return places
}

// placesAmong returns where each of texts first stands in all, or -1.
func placesAmong(texts, all []string) []int32 {
	known, places := firstPlaces(all), slices.Repeat([]int32{-1}, len(texts))
	for i, text := range texts {
		if place, ok := known[text]; ok {
			places[i] = place
		}
	}
	return places
}
