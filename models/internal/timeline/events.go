package timeline

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/stat"

	"github.com/bdl-studio/studio/models/data"
	"github.com/bdl-studio/studio/models/tensor"
)

// Spell is a stretch of a sequence in which nothing is seen. It begins at an event or at a
// sample of the signal, and ends at the next, or when the data does.
type Spell struct {
	Start, End float64
	Line       int32
	Type       int32 // of the event that ends it, or -1
}

// Process is a task that gives the intensity of events.
type Process interface {
	// Expect visits, in order, every spell that ends at or after a time, with what was
	// expected at its start. The outlook is good only during the visit.
	Expect(events, signal *data.Timelines, from float64, visit func(Spell, *Outlook))
}

// Events is the spells of some sequences, with what came before each.
type Events struct {
	Past
	Spells []Spell
	Lines  *data.Timelines
	reader
}

// reader holds what the inputs take from the training data.
type reader struct {
	unit         float64 // the mean time between events
	signal       bool
	ahead        int
	centre, size float64 // of the signal
}

// memories are the times over which events are counted, in mean gaps.
var memories = [...]float64{0.03, 0.3, 3, 30}

const (
	// samplesBehind is the number of earlier samples of a signal that are read.
	samplesBehind = 5
	// timingInputs is the number of inputs that say when events came.
	timingInputs = 4 + len(memories)
)

// NewEvents reads training sequences. The signal may be nil; ahead is the number of its
// later samples that a spell may read.
func NewEvents(lines, signal *data.Timelines, ahead int) *Events {
	r := reader{unit: stat.Mean(Gaps(lines), nil), signal: signal != nil, ahead: ahead, size: 1}
	if r.signal {
		values := tensor.Matrix{Rows: len(signal.Values), Cols: 1, Data: signal.Values}
		if r.centre = values.Mean(); values.ColumnVariances()[0] > 0 {
			r.size = math.Sqrt(values.ColumnVariances()[0])
		}
	}
	return r.Read(lines, signal)
}

// Plate names the rows.
func (e *Events) Plate() *data.Plate {
	return e.plate(func(row int) string { return e.Lines.IDs[e.Spells[row].Line] })
}

// Read reads sequences as the training ones were read. Each is watched from its first
// event or sample until the End of all of them.
func (r reader) Read(lines, signal *data.Timelines) *Events {
	e, types := &Events{Lines: lines, reader: r}, len(lines.TypeNames)
	rows, width, signalOf := len(lines.Times), timingInputs+2*types, map[string]int{}
	if r.signal {
		rows, width = rows+len(signal.Times), width+samplesBehind+1+r.ahead
		for line, id := range signal.IDs {
			signalOf[id] = line
		}
	}
	e.Inputs, e.Spells, e.First = tensor.New(rows, width), make([]Spell, 0, rows), make([]bool, 0, rows)
	for line, id := range lines.IDs {
		var times []float64
		var values []float32
		if at, ok := signalOf[id]; ok {
			times, values = signal.Times[signal.Start[at]:signal.Start[at+1]], signal.Values[signal.Start[at]:signal.Start[at+1]]
		}
		e.readLine(line, times, values)
	}
	e.Inputs = e.Inputs.Slice(0, len(e.Spells))
	return e
}

func (e *Events) readLine(line int, sampled []float64, samples []float32) {
	lines, types, first := e.Lines, len(e.Lines.TypeNames), len(e.Spells)
	next, end, sample := lines.Start[line], lines.Start[line+1], 0
	var counts [len(memories)]float64
	var seen, lastEvent float64
	byType := make([]float32, types)
	for next < end || sample < len(sampled) {
		now, kind := 0.0, int32(-1)
		if sample == len(sampled) || next < end && lines.Times[next] <= sampled[sample] {
			now, kind, next = lines.Times[next], lines.Types[next], next+1
		} else {
			now, sample = sampled[sample], sample+1
		}
		row := len(e.Spells)
		e.Spells, e.First = append(e.Spells, Spell{now, lines.End, int32(line), -1}), append(e.First, row == first)
		passed := 0.0
		if row > first {
			before := &e.Spells[row-1]
			before.End, before.Type, passed = now, kind, (now-before.Start)/e.unit
		} else {
			lastEvent = now
		}

		out := e.Inputs.Row(row)
		since := (now - lastEvent) / e.unit
		out[0], out[1] = tame(math.Log(since+1e-5)/3), tame(since/2)
		for i, memory := range memories {
			counts[i] *= math.Exp(-passed / memory)
			if out[4+i] = float32(math.Log((counts[i] + 1) / (memory + 1))); kind >= 0 {
				counts[i]++
			}
		}
		if kind >= 0 {
			byType[kind]++
			seen, lastEvent, out[2], out[timingInputs+int(kind)] = seen+1, now, 1, 1
		}
		out[3] = tame(math.Log((seen + 1) / ((now-e.Spells[first].Start)/e.unit + 1)))
		shares := out[timingInputs+types:][:types]
		tensor.Affine(shares, byType, float32(1/(seen+1)), 0)
		if tensor.Sqrt(shares, shares); sample > 0 {
			e.readSignal(out[timingInputs+2*types:], samples, sample-1)
		}
	}
}

// readSignal writes a sample, and how those around it differ from it.
func (r reader) readSignal(out, samples []float32, at int) {
	for i := range out {
		out[i] = tame(float64(samples[min(max(at+i-samplesBehind, 0), len(samples)-1)]-samples[at]) / r.size)
	}
	out[samplesBehind] = tame((float64(samples[at]) - r.centre) / r.size)
}

// Bins divides the time since a spell began. The intensity is constant in each part.
type Bins struct {
	Edges []float64 // rising; the last bin has no end
}

// NewBins spaces edges evenly in the logarithm, over nearly all the lengths of the spells.
func NewBins(spells []Spell, count int) (b Bins) {
	var lengths []float64
	for _, s := range spells {
		if s.End > s.Start {
			lengths = append(lengths, s.End-s.Start)
		}
	}
	slices.Sort(lengths)
	high := 1.05 * Quantile(lengths, 0.99) // a regular signal's spells then end inside a bin
	low := min(Quantile(lengths, 0.01), high/8)
	for k := 1; k < count; k++ {
		b.Edges = append(b.Edges, high*math.Pow(low/high, float64(count-1-k)/float64(max(count-2, 1))))
	}
	return b
}

// Expose writes the time spent in each bin during a wait, and returns the bin where it ends.
func (b Bins) Expose(out []float32, wait float64) (bin int) {
	clear(out)
	start := 0.0
	for ; bin < len(b.Edges) && b.Edges[bin] < wait; bin++ {
		out[bin], start = float32(b.Edges[bin]-start), b.Edges[bin]
	}
	out[bin] = float32(wait - start)
	return bin
}

// Outlook is what is expected of the next event: an even mixture of intensities.
type Outlook struct {
	Bins
	Rates tensor.Matrix // a row for each intensity, and a column for each bin
	Types []float32     // the chance of each

	exposure []float32
}

// Hazard returns the mixture's intensity after a wait with no event, and its integral so far.
func (o *Outlook) Hazard(wait float64) (rate, integral float64) {
	o.exposure = slices.Grow(o.exposure[:0], o.Rates.Cols)[:o.Rates.Cols]
	bin, least, weights := o.Expose(o.exposure, wait), math.Inf(1), 0.0
	for i := range o.Rates.Rows {
		own := float64(tensor.Dot(o.Rates.Row(i), o.exposure))
		if own < least {
			shrink := math.Exp(own - least)
			rate, weights, least = rate*shrink, weights*shrink, own
		}
		weight := math.Exp(least - own)
		rate, weights = rate+weight*float64(o.Rates.Row(i)[bin]), weights+weight
	}
	return rate / weights, least - math.Log(weights/float64(o.Rates.Rows))
}

// Wait returns the further wait within which an event comes with the given chance.
func (o *Outlook) Wait(waited, chance float64) float64 {
	_, spent := o.Hazard(waited)
	low, high := -30.0, 30.0 // logarithms, around the first bin's mean wait
	unit := 1 / float64(o.Rates.Data[0])
	for range 40 {
		middle := (low + high) / 2
		if _, integral := o.Hazard(waited + unit*math.Exp(middle)); integral-spent < -math.Log1p(-chance) {
			low = middle
		} else {
			high = middle
		}
	}
	return unit * math.Exp(high)
}
