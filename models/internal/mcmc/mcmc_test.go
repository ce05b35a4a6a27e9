package mcmc

import (
	"math"
	"math/rand/v2"
	"testing"
)

// autoregressive returns four stationary AR(1) chains of variance 1.
func autoregressive(phi float64, n int) [][]float64 {
	source, chains := rand.New(rand.NewPCG(1, 2)), make([][]float64, 4)
	for i := range chains {
		for x := source.NormFloat64(); len(chains[i]) < n; x = phi*x + math.Sqrt(1-phi*phi)*source.NormFloat64() {
			chains[i] = append(chains[i], x)
		}
	}
	return chains
}

func TestEffectiveSizeOfAR1(t *testing.T) {
	for _, phi := range []float64{-0.3, 0, 0.5, 0.9} {
		d, want := Diagnose(autoregressive(phi, 10000)), 40000*(1-phi)/(1+phi)
		if math.Abs(d.Bulk/want-1) > 0.12 || d.RHat > 1.01 || phi == 0 && math.Abs(d.Tail/want-1) > 0.12 {
			t.Errorf("φ = %g gives %+v; the effective size should be %.0f", phi, d, want)
		}
	}
}

func TestRHatSeesEachWayOfDisagreeing(t *testing.T) {
	for name, spoil := range map[string]func(chain, i int, x float64) float64{
		"one is shifted":          func(chain, _ int, x float64) float64 { return x + float64(chain/3) },
		"one is wider":            func(chain, _ int, x float64) float64 { return x * float64(1+2*(chain/3)) },
		"all rise alike":          func(_, i int, x float64) float64 { return x + float64(i)/500 },
		"a shift with wild tails": func(chain, _ int, x float64) float64 { return math.Sinh(9 * (x + float64(chain/3))) },
	} {
		chains := autoregressive(0, 1000)
		for c, chain := range chains {
			for i, x := range chain {
				chain[i] = spoil(c, i, x)
			}
		}
		if d := Diagnose(chains); !(d.RHat > 1.05) {
			t.Errorf("%s: %+v", name, d)
		}
	}
}

// The values are ArviZ's, from rhat and ess.
func TestKnownValues(t *testing.T) {
	chains := make([][]float64, 3)
	for c := range chains {
		for i := range 101 {
			chains[c] = append(chains[c], math.Sin(0.3*float64(i*(c+1)))+float64((i*i*7+c*13)%23)/10+0.2*float64(c))
		}
	}
	if d := Diagnose(chains); math.Abs(d.RHat-1.006489) > 1e-5 || math.Abs(d.Bulk-140.203) > 1e-2 || math.Abs(d.Tail-236.963) > 1e-2 {
		t.Errorf("got %+v", d)
	}
}

func TestNothingIsEstimatedFromTooLittle(t *testing.T) {
	for _, chains := range [][][]float64{nil, {{1, 2, 3}}, {make([]float64, 50), make([]float64, 50)}} {
		if d := Diagnose(chains); !math.IsNaN(d.RHat) || !math.IsNaN(d.Bulk) {
			t.Errorf("%v gives %+v", chains, d)
		}
	}
}
