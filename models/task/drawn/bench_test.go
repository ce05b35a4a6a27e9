package drawn

import (
	"testing"

	"github.com/bdl-studio/studio/models/block"
	"github.com/bdl-studio/studio/models/data"
	"github.com/bdl-studio/studio/models/drawing"
	"github.com/bdl-studio/studio/models/rng"
	"github.com/bdl-studio/studio/models/tensor"
	"github.com/bdl-studio/studio/models/view"
)

// A step of matrix factorisation with 16 factors, on 1,024 of 70,000 random ratings.
func BenchmarkRatingsStep(b *testing.B) {
	const users, items = 610, 9724
	set, stream := data.Set{Users: data.Plate{IDs: view.Numbered(users)}, Items: data.Plate{IDs: view.Numbered(items)}, Ratings: tensor.NewSparse(items)}, rng.Seed(1).Stream()
	for range users {
		for item := int32(stream.IntN(170)); item < items; item += 1 + int32(stream.IntN(170)) {
			set.Ratings.Append(item, float32(stream.IntN(5)))
		}
		set.Ratings.EndRow()
	}
	model, _ := drawing.Factorisation(16, "").Resolve(nil)
	bound, err := bind(model, "task", &set)
	if err != nil {
		b.Fatal(err)
	}
	t := newTask(bound, settings{rate: 0.02, batch: 1024})
	t.Start()
	for step := 0; b.Loop(); step++ {
		if err := t.Step(block.Clock{Epoch: 1 + step/t.Steps(), Epochs: 1000, Step: step % t.Steps()}); err != nil {
			b.Fatal(err)
		}
	}
}
