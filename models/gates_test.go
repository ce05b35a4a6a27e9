package models_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/bdl-studio/studio/models/block"
	"github.com/bdl-studio/studio/models/data"
	"github.com/bdl-studio/studio/models/hinge"
	"github.com/bdl-studio/studio/models/internal/draw"
	"github.com/bdl-studio/studio/models/perception/sbn"
	"github.com/bdl-studio/studio/models/rng"
	"github.com/bdl-studio/studio/models/tensor"
)

// The tiny network has two gates, two units above them and one above those.
var tinyGates = [][2]float64{{1, 1}, {1, 1}, {1, 0}, {0, 0}, {1, 0}}

// gateStatistics reads z and h of each row, and does not change when units are renumbered.
func gateStatistics(z, h func(row, k int) float64) [6]float64 {
	return [...]float64{z(0, 0), z(3, 0), z(0, 1), z(2, 1), h(3, 0), math.Abs(z(0, 1) - z(3, 1))}
}

// exactGateStatistics draws weights and the hinge's noise from their priors, and sums over
// the eight states of each row's units.
func exactGateStatistics(undirected bool, variance float64) (means [6]float64) {
	random, total := rand.New(rand.NewPCG(1, 2)), 0.0
	chance := func(on, logit float64) float64 { return math.Exp(on*logit) / (1 + math.Exp(logit)) }
	for range 150000 {
		var w [11]float64
		for i := range w {
			w[i] = random.NormFloat64()
		}
		var priors [8]float64
		var codes [8][2]float64
		sum := 0.0
		for state := range priors {
			top, a, b := float64(state&1), float64(state>>1&1), float64(state>>2)
			z := [2]float64{w[5]*a + w[6]*b + w[7], w[8]*a + w[9]*b + w[10]}
			priors[state], codes[state] = chance(top, w[0])*chance(a, w[1]*top+w[2])*chance(b, w[3]*top+w[4]), z
			if undirected {
				priors[state] = math.Exp(top*w[0]+a*(w[1]*top+w[2])+b*(w[3]*top+w[4])) * (1 + math.Exp(z[0])) * (1 + math.Exp(z[1]))
			}
			sum += priors[state]
		}
		var z, h [5][2]float64
		weight := 1.0
		for row, gates := range tinyGates {
			noise, evidence := [2]float64{math.Sqrt(variance) * random.NormFloat64(), math.Sqrt(variance) * random.NormFloat64()}, 0.0
			for state, code := range codes {
				joint := priors[state] / sum * chance(gates[0], code[0]+noise[0]) * chance(gates[1], code[1]+noise[1])
				if evidence += joint; random.Float64()*evidence < joint {
					z[row], h[row] = code, [2]float64{code[0] + noise[0], code[1] + noise[1]}
				}
			}
			weight *= evidence
		}
		total += weight
		for i, value := range gateStatistics(func(row, k int) float64 { return z[row][k] }, func(row, k int) float64 { return h[row][k] }) {
			means[i] += weight * value
		}
	}
	for i := range means {
		means[i] /= total
	}
	return means
}

// A network and its hinge must sample their posterior given fixed gates. The minibatch samplers
// are exact when the batch is the plate, the thermostat's steps are small and the contrast is long.
func TestGateNetworksMatchEnumeration(t *testing.T) {
	for _, c := range []struct {
		spec           *block.Spec
		variance       float64
		sampler        string
		sweeps, within float64
	}{
		{sbn.Spec, 0, "gibbs", 20000, 0.04}, {sbn.Spec, 2, "gibbs", 20000, 0.04}, {sbn.Spec, 2, "bcdf", 20000, 0.04},
		{sbn.Spec, 2, "sgnht", 40000, 0.07}, {sbn.Boltzmann, 0, "gibbs", 30000, 0.07}, {sbn.Boltzmann, 2, "sgnht", 30000, 0.07},
	} {
		t.Run(fmt.Sprint(c.spec.Name, " ", c.variance, " ", c.sampler), func(t *testing.T) {
			pool := tensor.NewPool(1)
			defer pool.Close()
			setup := block.Setup{Pool: pool, Key: 1, Rows: &data.Plate{IDs: make([]string, len(tinyGates))}, Width: 2, Outputs: map[string]any{},
				Params: block.Params{"hidden": []int{2, 1}, "rate": 0.35, "contrast": 6, "kind": "hv", "variance": c.variance, "feedback": "on"}}
			if c.variance == 0 {
				setup.Params["kind"] = "zv"
			}
			if c.sampler != "gibbs" {
				setup.Batch = &block.Batch{Rows: *setup.Rows, Total: len(tinyGates), Thermostat: c.sampler == "sgnht", Samples: 1}
			}
			network, err := c.spec.Build(&setup)
			must(t, err)
			setup.Key, setup.Inputs = 2, map[string][]any{"code": {setup.Outputs["code"]}}
			joint, err := hinge.Spec.Build(&setup)
			must(t, err)
			code, latent := setup.Outputs["code"].(*block.Code), setup.Outputs["latent"].(*block.Latent)
			answer := &block.Quadratic{Shift: tensor.New(len(tinyGates), 2), Diagonal: tensor.New(len(tinyGates), 2), Coins: true}
			for row, gates := range tinyGates {
				copy(answer.Shift.Row(row), []float32{float32(gates[0] - 0.5), float32(gates[1] - 0.5)})
			}
			latent.Answers = append(latent.Answers, answer)
			network.Start()
			joint.Start()

			var got [6]float64
			var sampler draw.Sampler
			at := func(m tensor.Matrix) func(row, k int) float64 {
				return func(row, k int) float64 { return float64(m.Row(row)[k]) }
			}
			for sweep := range int(c.sweeps) {
				sampler.PolyaGamma(answer.Diagonal.Data, latent.Mean.Data, rng.Seed(3).At(sweep))
				network.(block.Member).Sweep(sweep+1, true)
				joint.(block.Member).Sweep(sweep+1, true)
				for i, value := range gateStatistics(at(code.Mean), at(latent.Mean)) {
					got[i] += value / c.sweeps
				}
			}
			want := exactGateStatistics(c.spec == sbn.Boltzmann, c.variance)
			if !slices.EqualFunc(got[:], want[:], func(a, b float64) bool { return math.Abs(a-b) < c.within }) {
				t.Errorf("got  %.3f\nwant %.3f", got, want)
			}
		})
	}
}
