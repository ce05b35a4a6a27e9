package eval

import (
	"math"
	"slices"
	"sync"

	"github.com/bdl-studio/studio/models/tensor"
)

// Scored is an item with its score.
type Scored struct {
	Item  int32
	Score float32
}

// Lister finds each user's best items. Ties go by a fixed scrambling of the
// catalogue, so they favour neither the right answer nor the order of ids.
type Lister struct {
	pool    *tensor.Pool
	top     int
	scores  tensor.Matrix
	workers []listScratch
}

type listScratch struct {
	peaks []float32
	keys  []uint64
	best  []Scored
}

// maxScores bounds the scores held at once, so that they stay in cache.
const maxScores = 3 << 20

// NewLister returns a lister for up to the given number of users at a time.
func NewLister(pool *tensor.Pool, users, items, top int) *Lister {
	rows := min(users, max(maxScores/items, 48), 512)
	return &Lister{pool, min(top, items), tensor.New(rows, items), make([]listScratch, pool.Threads())}
}

// Each calls visit with the best items of users[i], best first, leaving out the
// user's entries in known. Calls run concurrently, and must not keep the list.
// A user with no entry in the first of known, whose scores are all equal, gets its most popular items.
func (l *Lister) Each(score func(users []int32, out tensor.Matrix), users []int32, visit func(i int, best []Scored), known ...*tensor.Sparse) {
	popular := sync.OnceValue(func() popularity { return countUsers(known[0]) })
	for first := 0; first < len(users); first += l.scores.Rows {
		batch := users[first:min(first+l.scores.Rows, len(users))]
		score(batch, l.scores.Slice(0, len(batch)))
		l.pool.For(len(batch), 8, func(lo, hi, worker int) {
			for i := lo; i < hi; i++ {
				scores := l.scores.Row(i)
				tie := scores[0]
				stranger := len(known) > 0 && known[0].RowLen(int(batch[i])) == 0 && !slices.ContainsFunc(scores, func(s float32) bool { return s != tie })
				if stranger {
					copy(scores, popular())
				}
				for _, m := range known {
					items, _ := m.Row(int(batch[i]))
					for _, item := range items {
						scores[item] = float32(math.Inf(-1))
					}
				}
				best := l.workers[worker].pick(scores, l.top)
				for n := 0; stranger && n < len(best); n++ {
					best[n].Score = tie
				}
				visit(first+i, best)
			}
		})
	}
}

// eachAlike is Each for scores that all users share, which it sorts once.
func eachAlike(pool *tensor.Pool, scores []float32, top int, users []int32, visit func(i int, best []Scored), known ...*tensor.Sparse) {
	order := new(listScratch).pick(scores, len(scores))
	pool.For(len(users), 256, func(lo, hi, _ int) {
		best, knownTo := make([]Scored, 0, top), make([]int32, len(scores)) // the last i to know each item, plus one
		for i := lo; i < hi; i++ {
			for _, m := range known {
				items, _ := m.Row(int(users[i]))
				for _, item := range items {
					knownTo[item] = int32(i + 1)
				}
			}
			best = best[:0]
			for place := 0; place < len(order) && len(best) < top; place++ {
				if knownTo[order[place].Item] != int32(i+1) {
					best = append(best, order[place])
				}
			}
			visit(i, best)
		}
	})
}

// pick returns the top highest scores above −∞.
func (s *listScratch) pick(scores []float32, top int) []Scored {
	s.keys = s.keys[:0]
	floor := s.floor(scores, top)
	for item := tensor.FirstAtLeast(scores, floor); item < len(scores); item += 1 + tensor.FirstAtLeast(scores[item+1:], floor) {
		s.keys = append(s.keys, sortKey(scores[item], item))
	}
	best := largest(s.keys, top)
	slices.Sort(best)
	s.best = s.best[:0]
	for _, key := range slices.Backward(best) {
		item := int32(uint32(key) * unscramble)
		s.best = append(s.best, Scored{item, scores[item]})
	}
	return s.best
}

// floor returns a score that at least top items reach, and not many more. It
// folds the scores into groups and takes the top-th highest of their peaks.
func (s *listScratch) floor(scores []float32, top int) float32 {
	groups := (4*top + 63) &^ 63
	if len(scores) < 2*groups {
		return -math.MaxFloat32
	}
	s.peaks = append(s.peaks[:0], scores[:groups]...)
	for rest := range slices.Chunk(scores[groups:], groups) {
		tensor.Max(s.peaks[:len(rest)], s.peaks[:len(rest)], rest)
	}
	for group, peak := range s.peaks {
		s.keys = append(s.keys, sortKey(peak, group))
	}
	lowest := slices.Min(largest(s.keys, top))
	s.keys = s.keys[:0]
	return max(s.peaks[uint32(lowest)*unscramble], -math.MaxFloat32)
}

// Multiplying by scramble permutes 32-bit numbers, and unscramble undoes it.
const scramble, unscramble uint32 = 0x9e3779b1, 0x0e8b2f51

// sortKey packs a score and an index into a distinct number that sorts by score.
func sortKey(score float32, index int) uint64 {
	bits := math.Float32bits(score + 0) // adding 0 turns −0 into 0
	bits ^= uint32(int32(bits)>>31) | 1<<31
	return uint64(bits)<<32 | uint64(uint32(index)*scramble)
}

// largest reorders distinct keys and returns the n largest, in no order.
func largest(keys []uint64, n int) []uint64 {
	if len(keys) <= n {
		return keys
	}
	for lo, hi := 0, len(keys); lo < n && n < hi; {
		middle := (lo + hi) / 2
		pivot := keys[middle]
		keys[middle] = keys[hi-1]
		above := lo
		for i := lo; i < hi-1; i++ {
			key := keys[i]
			keys[i], keys[above] = keys[above], key
			if key > pivot {
				above++
			}
		}
		keys[hi-1], keys[above] = keys[above], pivot
		if above < n {
			lo = above + 1
		} else {
			hi = above
		}
	}
	return keys[:n]
}
