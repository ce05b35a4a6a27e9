// Package mcmc judges Markov chains by the rank-normalised split R-hat and the effective
// sample sizes of Vehtari, Gelman, Simpson, Carpenter and Bürkner (2021).
package mcmc

import (
	"math"
	"slices"
	"sort"

	"gonum.org/v1/gonum/dsp/fourier"
	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"
	"gonum.org/v1/gonum/stat/distuv"
)

// MinDraws is the fewest draws in a chain from which anything is estimated.
const MinDraws = 8

// Diagnosis sums up the draws of one quantity. What cannot be estimated is NaN.
type Diagnosis struct {
	Mean, SD float64
	// RHat is the larger of the values for location and for scale. Near 1, the chains agree.
	RHat float64
	// Bulk and Tail are the effective sample sizes for the centre, and for the 5% and 95% quantiles.
	Bulk, Tail float64
}

// Diagnose takes chains of equal length. Each is split in half, so one chain is enough.
func Diagnose(chains [][]float64) Diagnosis {
	nan := math.NaN()
	d, all := Diagnosis{nan, nan, nan, nan, nan}, slices.Sorted(slices.Values(slices.Concat(chains...)))
	if len(chains) == 0 || len(chains[0]) < MinDraws {
		return d
	}
	if d.Mean, d.SD = stat.MeanStdDev(all, nil); !(all[0] < all[len(all)-1]) {
		return d
	}
	var halves [][]float64
	for _, chain := range chains {
		halves = append(halves, chain[:len(chain)/2], chain[len(chain)-len(chain)/2:])
	}
	median, ranked := quantile(all, 0.5), normalScores(halves)
	d.RHat, d.Bulk = rHat(ranked), effectiveSize(ranked)
	if folded := rHat(normalScores(mapped(halves, func(x float64) float64 { return math.Abs(x - median) }))); folded > d.RHat {
		d.RHat = folded
	}
	below := func(p float64) float64 {
		bound := quantile(all, p)
		return effectiveSize(mapped(halves, func(x float64) float64 {
			if x <= bound {
				return 1
			}
			return 0
		}))
	}
	d.Tail = min(below(0.05), below(0.95))
	return d
}

// quantile interpolates between order statistics, as R and NumPy do.
func quantile(sorted []float64, p float64) float64 {
	whole, part := math.Modf(p * float64(len(sorted)-1))
	return sorted[int(whole)] + part*(sorted[int(whole)+1]-sorted[int(whole)])
}

func mapped(chains [][]float64, f func(float64) float64) [][]float64 {
	out := make([][]float64, len(chains))
	for i, chain := range chains {
		for _, x := range chain {
			out[i] = append(out[i], f(x))
		}
	}
	return out
}

// normalScores replaces each draw by the normal quantile of its rank among all. Ties share their mean rank.
func normalScores(chains [][]float64) [][]float64 {
	all := slices.Sorted(slices.Values(slices.Concat(chains...)))
	return mapped(chains, func(x float64) float64 {
		below, upTo := sort.SearchFloat64s(all, x), sort.SearchFloat64s(all, math.Nextafter(x, math.Inf(1)))
		return distuv.UnitNormal.Quantile((float64(below+upTo+1)/2 - 3.0/8) / (float64(len(all)) + 0.25))
	})
}

// variances returns the mean variance within chains, and the estimate that adds the variance between them.
func variances(chains [][]float64) (within, pooled float64) {
	means, n := make([]float64, len(chains)), float64(len(chains[0]))
	for i, chain := range chains {
		var variance float64
		means[i], variance = stat.MeanVariance(chain, nil)
		within += variance / float64(len(chains))
	}
	return within, within*(n-1)/n + stat.Variance(means, nil)
}

func rHat(chains [][]float64) float64 {
	within, pooled := variances(chains)
	return math.Sqrt(pooled / within)
}

// autocovariances returns the mean over chains at each lag.
func autocovariances(chains [][]float64) []float64 {
	n, size := len(chains[0]), 2
	for size < 2*n {
		size *= 2
	}
	transform, means := fourier.NewFFT(size), make([]float64, n)
	for _, chain := range chains {
		padded := make([]float64, size)
		copy(padded, chain)
		floats.AddConst(-stat.Mean(chain, nil), padded[:n])
		power := transform.Coefficients(nil, padded)
		for i, c := range power {
			power[i] = complex(real(c)*real(c)+imag(c)*imag(c), 0)
		}
		floats.AddScaled(means, 1/float64(size*n*len(chains)), transform.Sequence(padded, power)[:n])
	}
	return means
}

// effectiveSize sums autocorrelations by Geyer's initial monotone sequence, ending as Stan does.
func effectiveSize(chains [][]float64) float64 {
	within, pooled := variances(chains)
	if pooled == 0 {
		return math.NaN()
	}
	rho := autocovariances(chains)
	for lag, covariance := range rho {
		rho[lag] = 1 - (within-covariance)/pooled
	}
	rho[0] = 1
	time, lag := -1.0, 0
	for least := math.Inf(1); lag < len(rho)-4 && rho[lag]+rho[lag+1] > 0; lag += 2 {
		least = min(least, rho[lag]+rho[lag+1])
		time += 2 * least
	}
	draws := float64(len(chains) * len(rho))
	return draws / max(time+max(rho[lag], 0), 1/math.Log10(draws))
}
