package drawn

import (
	"math"
	"testing"

	"github.com/bdl-studio/studio/models/block"
	"github.com/bdl-studio/studio/models/data"
	"github.com/bdl-studio/studio/models/drawing"
	"github.com/bdl-studio/studio/models/rng"
	"github.com/bdl-studio/studio/models/tensor"
	"github.com/bdl-studio/studio/models/view"
)

func TestAProductScoresAsTheTapeDoes(t *testing.T) {
	const users, items = 7, 150 // the last ten items have no rating
	set, stream := data.Set{Users: data.Plate{IDs: view.Numbered(users)}, Items: data.Plate{IDs: view.Numbered(items)}, Ratings: tensor.NewSparse(items)}, rng.Seed(1).Stream()
	for range users {
		for item := int32(stream.IntN(3)); item < items-10; item += 1 + int32(stream.IntN(3)) {
			set.Ratings.Append(item, float32(stream.IntN(2)))
		}
		set.Ratings.EndRow()
	}
	for _, c := range []struct {
		distribution, parameter string
		mean                    drawing.Formula
		bilinear                bool
	}{
		{"normal", "mean", "learned + a + b + dot(u, v)", true},
		{"normal", "mean", "-(dot(tanh(v), 2*u) - exp(b)) - (a*b + net(u))", true},
		{"student-t", "mean", "taste - a", true},
		{"poisson", "rate", "b + dot(u, v)", true},
		{"bernoulli", "probability", "sigmoid(a + taste)", true},
		{"normal", "mean", "a + net(u, v)", false},
		{"normal", "mean", "a + tanh(taste)", false},
		{"normal", "mean", "dot(u + v, v)", false},
		{"normal", "mean", "a * taste", false},
	} {
		d := drawing.Factorisation(3, "")
		d.Variables[4].Distribution, d.Variables[4].Parameters = c.distribution, map[string]drawing.Formula{c.parameter: c.mean}
		d.Variables = append(d.Variables, drawing.Quantity{Name: "taste", Plate: drawing.Rows, Value: "dot(u, v) + b"})
		model, faults := d.Resolve(nil)
		if faults != nil {
			t.Fatal(c.mean, faults)
		}
		bound, err := bind(model, "task", &set)
		if err != nil {
			t.Fatal(err)
		}
		fitted := newTask(bound, settings{rate: 0.05, batch: 64, hidden: []int{4}})
		fitted.Start()
		for step := range 50 {
			if err := fitted.Step(block.Clock{Epoch: 1, Epochs: 1, Step: step}); err != nil {
				t.Fatal(err)
			}
		}
		if (fitted.bilinear != nil) != c.bilinear {
			t.Errorf("%s: bilinear is %v", c.mean, !c.bilinear)
		}
		asked, scores := []int32{5, 0, 3}, tensor.New(3, items)
		fitted.Score(asked, scores)
		for i, user := range asked {
			for item, want := range fitted.foreseePairs(user, tensor.Range(items), way{centre: true}, 1) {
				if got := float64(scores.Row(i)[item]); !(math.Abs(got-want.Mean) < 1e-4) {
					t.Fatalf("%s: user %d, item %d: got %g, want %g", c.mean, user, item, got, want.Mean)
				}
			}
		}
	}
}
