package lda

import (
	"math"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat/distmv"

	"github.com/bdl-studio/studio/models/block"
	"github.com/bdl-studio/studio/models/data"
	"github.com/bdl-studio/studio/models/internal/gauss"
	"github.com/bdl-studio/studio/models/refusal"
	"github.com/bdl-studio/studio/models/rng"
	"github.com/bdl-studio/studio/models/tensor"
)

// The Wiener process has the covariance start + drift·min(s, t), which gives the posterior directly.
func TestTheSmootherMatchesTheDensePosterior(t *testing.T) {
	times, origin := []float64{0, 0.1, 0.15, 0.7, 1}, []float32{-2}
	column := func(values ...float32) tensor.Matrix { return tensor.Matrix{Rows: 5, Cols: 1, Data: values} }
	precision, mean := column(3, 0, 0.5, 20, 1), column(-1, 0, 2, -30, 0.5)
	covariance, start := mat.NewSymDense(5, nil), slices.Repeat([]float64{-2}, 5)
	for i, s := range times {
		for j, u := range times {
			covariance.SetSym(i, j, 4+3*min(s, u))
		}
	}
	var joint mat.Dense
	var shift, want mat.VecDense
	joint.Inverse(covariance)
	shift.MulVec(&joint, mat.NewVecDense(5, start))
	for i := range times {
		shift.SetVec(i, shift.AtVec(i)+float64(mean.Data[i]))
		joint.Set(i, i, joint.At(i, i)+float64(precision.Data[i]))
	}
	joint.Inverse(&joint)
	want.MulVec(&joint, &shift)
	p, _ := distmv.NewNormal(start, covariance, nil)
	q, _ := distmv.NewNormal(want.RawVector().Data, mat.NewSymDense(5, joint.RawMatrix().Data), nil)

	w, variance, scratch := gauss.NewWiener(times, 4, 3), tensor.New(5, 1), tensor.New(gauss.WienerScratch, 1)
	w.Filter(variance, precision, scratch)
	w.SmoothMeans(mean, precision, variance, origin, scratch)
	if got, want := w.Posterior(variance, mean, precision, origin, scratch), (distmv.KullbackLeibler{}).DistNormal(q, p); math.Abs(got-want) > 1e-4 {
		t.Errorf("the divergence is %g, and should be %g", got, want)
	}
	for i := range times {
		if math.Abs(float64(mean.Data[i])-want.AtVec(i))+math.Abs(float64(variance.Data[i])-joint.At(i, i)) > 1e-4 {
			t.Errorf("time %d has N(%g, %g), and should have N(%g, %g)", i, mean.Data[i], variance.Data[i], want.AtVec(i), joint.At(i, i))
		}
	}
}

// plantedChance gives two topics with ten words each. Over the times 0 to 100, word 0 fades
// from the first and word 1 takes its place.
func plantedChance(time float64, word int) float64 {
	weight := func(word int) float64 {
		return math.Exp(map[int]float64{0: 1.5 - 0.03*time, 1: 0.03*time - 1.5}[word])
	}
	if word >= 10 {
		return 0.1
	}
	return weight(word) / (weight(0) + weight(1) + 8)
}

// drifting draws documents at the given times, in turn.
func drifting(documents int, times ...int64) *data.Features {
	words, stream := &data.Features{Counts: true, Values: tensor.NewSparse(20)}, rng.Seed(3).Stream()
	for document := range documents {
		time, counts := times[document%len(times)], make([]float32, 20)
		first := 10 * stream.IntN(2)
		for range 40 {
			word := first
			for u := stream.Float64(); word < first+9; word++ {
				if u -= plantedChance(float64(max(time, 0)), word); u < 0 {
					break
				}
			}
			counts[word]++
		}
		for word, count := range counts {
			if count > 0 && document > 0 { // the first is empty
				words.Values.Append(int32(word), count)
			}
		}
		words.Values.EndRow()
		words.Times = append(words.Times, time)
	}
	return words
}

var driftingParams = block.Params{"topics": 2, "alpha": 0.1, "drift": 1.0, "spread": 4.0, "times": 20}

func fitDynamic(t *testing.T, words *data.Features) *dynamic {
	built, err := buildDynamic(&block.Setup{Params: driftingParams, Key: rng.Seed(1), Pool: tensor.NewPool(1), Inputs: map[string][]any{"counts": {words}}})
	if err != nil {
		t.Fatal(err)
	}
	m := built.(*dynamic)
	m.Start()
	for epoch := range 40 {
		before := m.terms[0] + m.terms[1]
		if m.Step(block.Clock{}); !(m.terms[0]+m.terms[1] > before+1e-6*before) {
			t.Errorf("epoch %d took the ELBO from %g to %v", epoch, before, m.terms)
		}
	}
	return m
}

func TestAPlantedDriftIsRecovered(t *testing.T) {
	words := drifting(900, 100, 5, 60, data.NoTime, 0, 60, 30, 90, 35)
	m := fitDynamic(t, words)
	if !slices.Equal(m.periods.Times, []float64{0, 5, 30, 35, 60, 90, 100}) {
		t.Fatalf("the times are %v", m.periods.Times)
	}
	covered, cases := 0, 0
	for period, time := range m.periods.Times {
		for word := range 20 {
			k := 0
			if row := m.chances[0].Row(word); row[1] > row[0] {
				k = 1
			}
			mean, low, high := m.chance(period, word, k)
			want := float32(plantedChance(time, word))
			if cases++; low < want && want < high {
				covered++
			}
			if mean < 0.7*want || mean > 1.4*want {
				t.Errorf("at time %g, word %d has the chance %g, and should have %g", time, word, mean, want)
			}
		}
	}
	if covered < cases*88/100 {
		t.Errorf("the bands cover %d of %d true values", covered, cases)
	}
	if tokens := m.byDocument.Row(3); slices.Max(tokens) < 39 {
		t.Errorf("an undated document of one topic has the tokens %v", tokens)
	}
	if notes := strings.Join(timeNotes(driftingParams, words), " "); !strings.Contains(notes, "800 documents have 7 different") || !strings.Contains(notes, "no time: 100.") {
		t.Errorf("the notes are %s", notes)
	}
}

func TestOneTimeOrNone(t *testing.T) {
	words := drifting(50, 7)
	if fitDynamic(t, words); !strings.Contains(timeNotes(driftingParams, words)[0], "cannot drift") {
		t.Error("one time is not reported")
	}
	fitDynamic(t, drifting(50, -1e10, 0, 1, 2))
	words.Times = nil
	if _, err := buildDynamic(&block.Setup{Params: driftingParams, Pool: tensor.NewPool(1), Inputs: map[string][]any{"counts": {words}}}); !refusal.Is(err) {
		t.Errorf("no times gave %v", err)
	}
}
