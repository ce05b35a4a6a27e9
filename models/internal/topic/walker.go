package topic

import (
	"github.com/bdl-studio/studio/models/rng"
	"github.com/bdl-studio/studio/models/tensor"
)

// walker samples the tokens of one cell. Of the other cells on its diagonal, it misses
// only what they do to the topics' totals.
type walker struct {
	*Tokens
	smoothing float32
	priorOf   func(document int) Prior
	stream    rng.Stream
	runs      []run // those after the current one

	base, change, inverse, weights, sums []float32

	// The token in hand, which is out of every count. ByWord is nil when none is left.
	token, end     int32
	byWord, counts []float32
	prior          Prior
}

func (w *walker) begin(t *Tokens, part, diagonal int, smoothing float32, priorOf func(int) Prior, key rng.Key) {
	scratch := t.parts[part]
	*w = walker{Tokens: t, smoothing: smoothing, priorOf: priorOf, stream: key.Stream(), runs: t.cell(part, diagonal),
		base: scratch.Row(baseRow), change: scratch.Row(changeRow), inverse: scratch.Row(inverseRow), weights: scratch.Row(weightRow), sums: scratch.Row(pickRow)}
	t.smoothedTotals(w.base, smoothing)
	clear(w.change)
	tensor.Fill(w.inverse, 1)
	tensor.Div(w.inverse, w.inverse, w.base)
	w.takeNext()
}

// step draws the topic of the token in hand, if there is one, and takes up the next.
func (w *walker) step() {
	if w.byWord == nil {
		return
	}
	k := min(tensor.Pick(w.sums, w.byWord, w.weights, w.smoothing, w.stream.Float32()), w.topics-1)
	w.move(k, 1, w.prior.Used[k])
	w.Assigned[w.token] = uint16(k)
	w.takeNext()
}

func (w *walker) takeNext() {
	if w.token++; w.token >= w.end && !w.nextDocument() {
		w.byWord = nil
		return
	}
	k := int(w.Assigned[w.token])
	w.byWord = w.ByWord.Row(int(w.words[w.token]))
	w.move(k, -1, PseudoCount(w.counts[k]-1, w.prior.Used[k], w.prior.Unused[k]))
}

func (w *walker) nextDocument() bool {
	if len(w.runs) == 0 {
		return false
	}
	r := w.runs[0]
	if w.runs = w.runs[1:]; len(w.runs) > 0 {
		tensor.PrefetchToWrite(w.ByDocument.Row(int(w.runs[0].document)))
	}
	w.token, w.end, w.counts, w.prior = r.first, r.end, w.ByDocument.Row(int(r.document)), w.priorOf(int(r.document))
	w.prior.Weigh(w.weights, w.counts)
	tensor.Mul(w.weights, w.weights, w.inverse)
	return true
}

func (w *walker) move(k int, by, pseudo float32) {
	count, change := w.counts[k]+by, w.change[k]+by
	inverse := 1 / (w.base[k] + change)
	w.byWord[k] += by
	w.counts[k], w.change[k], w.inverse[k], w.weights[k] = count, change, inverse, (count+pseudo)*inverse
}
