package topic

import (
	"math"
	"math/cmplx"

	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat/mds"

	"github.com/bdl-studio/studio/models/tensor"
	"github.com/bdl-studio/studio/models/view"
)

const (
	mappedTopics = 256
	// inked is the share of the map's disc that the circles cover, and leastRadius keeps a rare topic in sight.
	inked, leastRadius = 0.6, 0.012
	layoutRounds       = 60
)

// placeTopics puts the chosen topics on the map. It starts from classical scaling of their
// Hellinger distances, which heaps most topics together, so it then favours the short
// distances and parts the circles. Roots has the square roots of the topics' probabilities.
func placeTopics(topics []view.ChartedTopic, roots tensor.Matrix, chosen []int32) {
	n := len(chosen)
	distances, overlaps, radii := mat.NewSymDense(n, nil), make([]float32, n), make([]float64, n)
	for i, k := range chosen {
		radii[i] = max(math.Sqrt(inked*float64(topics[k].Share)), leastRadius)
		tensor.DotRows(overlaps[:i], roots.Row(int(k)), roots, chosen[:i])
		for j, overlap := range overlaps[:i] {
			distances.SetSym(i, j, math.Sqrt(max(1-float64(overlap), 0)))
		}
	}
	places := classical(distances)
	keepNeighbours(places, distances)
	frame(places, make([]float64, n))
	part(places, radii)
	frame(places, radii)
	for i, k := range chosen {
		topics[k].X, topics[k].Y, topics[k].Radius = float32(real(places[i])), float32(imag(places[i])), float32(radii[i])
	}
}

// classical returns points of the plane as complex numbers. No two are the same.
func classical(distances *mat.SymDense) []complex128 {
	var coordinates mat.Dense
	found, _ := mds.TorgersonScaling(&coordinates, nil, distances)
	places := make([]complex128, distances.SymmetricDim())
	for axis, direction := range []complex128{1, 1i}[:min(found, 2)] {
		values, skew := mat.Col(nil, axis, &coordinates), 0.0
		for _, value := range values {
			skew += value * value * value
		}
		for i, value := range values { // an axis has no sign of its own, and must not flip between epochs
			places[i] += direction * complex(value*math.Copysign(1, skew), 0)
		}
	}
	for i := range places {
		places[i] += cmplx.Rect(1e-4, float64(i))
	}
	return places
}

// keepNeighbours lowers the stress, weighted by 1/d², against the distances to the fourth
// power: topics that share few words are all nearly 1 apart.
func keepNeighbours(places []complex128, distances *mat.SymDense) {
	for range layoutRounds {
		for i := range places {
			sum, weights := places[i]*1e-9, 1e-9
			for j, other := range places {
				d, away := distances.At(i, j), places[i]-other
				if apart := length(away); apart > 0 {
					want := d*d*d*d + 0.01
					weight := 1 / (want * want)
					sum, weights = sum+scaled(other+scaled(away, want/apart), weight), weights+weight
				}
			}
			places[i] = scaled(sum, 1/weights)
		}
	}
}

// part pushes overlapping circles away from each other.
func part(places []complex128, radii []float64) {
	const gap = 0.012
	for range layoutRounds {
		for i := range places {
			for j := range i {
				away := places[i] - places[j]
				if apart, need := length(away), radii[i]+radii[j]+gap; 0 < apart && apart < need {
					push := scaled(away, (need/apart-1)/2)
					places[i], places[j] = places[i]+push, places[j]-push
				}
			}
		}
	}
}

// frame centres the circles, and scales them to fill the square from −1 to 1.
func frame(places []complex128, radii []float64) {
	left, right, bottom, top := math.Inf(1), math.Inf(-1), math.Inf(1), math.Inf(-1)
	for i, p := range places {
		left, right = min(left, real(p)-radii[i]), max(right, real(p)+radii[i])
		bottom, top = min(bottom, imag(p)-radii[i]), max(top, imag(p)+radii[i])
	}
	scale := 2 / max(right-left, top-bottom, 1e-9)
	for i, p := range places {
		places[i], radii[i] = scaled(p-complex((left+right)/2, (bottom+top)/2), scale), radii[i]*scale
	}
}

func length(p complex128) float64 { return math.Sqrt(real(p)*real(p) + imag(p)*imag(p)) }

func scaled(p complex128, by float64) complex128 { return complex(real(p)*by, imag(p)*by) }
