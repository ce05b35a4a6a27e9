package eval

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/bdl-studio/studio/models/data"
	"github.com/bdl-studio/studio/models/internal/timeline"
)

func TestCRPSIsTheEnergyScoreOfTheDraws(t *testing.T) {
	draws, want := []float32{-1, 0.5, 2, 7}, 0.0
	for _, a := range draws {
		want += math.Abs(float64(a-1)) / 4
		for _, b := range draws {
			want -= math.Abs(float64(a-b)) / 32
		}
	}
	var s sums
	if s.add(draws, 1); math.Abs(s.crps-want) > 1e-9 {
		t.Errorf("got %g, want %g", s.crps, want)
	}
}

// The truth has the base rate 0.5, and each event has 0.6 children on average, after Exp(2).
func TestTheHawkesBaselineScoresAsWellAsTheTruth(t *testing.T) {
	random, lines := rand.New(rand.NewPCG(1, 2)), &data.Timelines{IDs: []string{"a"}, TypeNames: []string{"event"}, End: 4000}
	for now := 0.0; now < lines.End; now += 2 * random.ExpFloat64() {
		lines.Times = append(lines.Times, now)
	}
	for i := 0; i < len(lines.Times); i++ {
		for spent := random.ExpFloat64(); spent < 0.6; spent += random.ExpFloat64() {
			lines.Times = append(lines.Times, lines.Times[i]+random.ExpFloat64()/2)
		}
	}
	slices.Sort(lines.Times)
	lines.Start, lines.Types = []int{0, len(lines.Times)}, make([]int32, len(lines.Times))
	whole, from := timeline.Until(lines, lines.End), 3000.0
	truth, excited := -0.5*(whole.End-from), 0.0
	for i, at := range whole.Times[1:] {
		if excited = (excited + 1.2) * math.Exp(-2*(at-whole.Times[i])); at > from {
			truth += math.Log(0.5 + excited)
		}
		truth -= 0.6 * (math.Exp(-2*max(from-at, 0)) - math.Exp(-2*(whole.End-at)))
	}
	fitted := newTally(&whole)
	fitHawkes(new(timeline.Until(lines, from))).score(&whole, from, fitted)
	if _, distance := fitted.uniform(); math.Abs(fitted.scores[0]-truth) > 0.01*fitted.counts[0] || distance > 0.05 {
		t.Errorf("it scores %g against %g on %g events, with a rescaling distance of %g", fitted.scores[0], truth, fitted.counts[0], distance)
	}
}
