package data

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/bdl-studio/studio/models/tensor"
)

// Simulator stands for transitions that are recorded when the data is split.
type Simulator struct {
	Name  string
	Count int
	Noise float64
}

const minSimulated, maxSimulated = 20, 200_000

// Len returns the number of transitions, recorded or not.
func (s *Steps) Len() int { return cmp.Or(s.States.Rows, s.Simulator.Count) }

// Select returns some of the transitions.
func (s *Steps) Select(rows []int32) Steps {
	some := *s
	for _, m := range []*tensor.Matrix{&some.States, &some.Actions, &some.Next} {
		all := *m
		*m = tensor.New(len(rows), all.Cols)
		m.Gather(all, rows)
	}
	some.Episodes, some.Simulator.Count = nil, 0
	return some
}

// Frames names the states: 0 and its next state 0′, then 1 and 1′, and so on.
func (s *Steps) Frames() *Plate {
	frames := &Plate{}
	for _, id := range lineIDs(s.States.Rows) {
		frames.IDs = append(frames.IDs, id, id+"′")
	}
	return frames
}

func (t *table) isSimulator() bool {
	return slices.Equal(t.header, []string{"simulator", "transitions"})
}

// parseSimulator reads a table that names a simulator and a number of transitions.
func (f *transitionFile) parseSimulator(t *table) error {
	cells := t.sample[0].cells
	number, _ := wholeNumber(cells[1])
	if len(t.sample) > 1 || number < minSimulated || number > maxSimulated {
		return f.refuse(t.sample[0].line, fmt.Sprintf("a simulator takes one row, with %d to %d transitions", minSimulated, maxSimulated), "write it as planar,5000")
	}
	f.Simulator = Simulator{Name: cells[0], Count: int(number)}
	f.note("a simulator records %s", count(int(number), "transition"))
	t.uses = []Use{UseState, UseAction}
	return nil
}

const imagesFix = "name the arrays images, actions and next_images, with a row of each for every transition"

// holdsImages reports whether the file is arrays, of which one has images.
func (f *transitionFile) holdsImages() bool {
	return slices.ContainsFunc(f.arrays, func(a *array) bool { return len(a.shape) > 2 })
}

// parseImages reads arrays of images, actions and next images.
func (f *transitionFile) parseImages(t *table) error {
	var images, actions, next *array
	var uses []columnUse
	p, first := t.pickColumns(), 0
	for _, a := range f.arrays {
		name, use := plainName(a.name), Use("")
		switch {
		case !a.numeric():
		case len(a.shape) > 2 && next == nil && (nextName.MatchString(name) || name == "after"):
			next, use = a, UseNext
		case len(a.shape) > 2 && images == nil:
			images, use = a, UseState
		case len(a.shape) > 2:
			return f.refuse(0, fmt.Sprintf("it is not clear what the arrays %s and %s hold", quote(images.name), quote(a.name)), imagesFix)
		case actions == nil && actionName.MatchString(name):
			actions, use = a, UseAction
		case isNamed(name, episodeNames):
			use = UseEpisode
			var episodes interner
			for row := range a.rows {
				episode, err := f.numberID(&episodes, a.cell(row, 0), "episode", row+1)
				if f.Episodes = append(f.Episodes, episode); err != nil {
					return err
				}
			}
		}
		if first += a.width; use != "" {
			columns := make([]int, a.width)
			for i := range columns {
				columns[i] = p.take(first - a.width + i)
			}
			uses = append(uses, columnUse{use, columns})
		}
	}
	if images == nil || actions == nil || next == nil {
		return f.refuse(0, "the images, the actions or the next images are missing", imagesFix)
	} else if !slices.Equal(images.shape, next.shape) {
		return f.refuse(0, fmt.Sprintf("the images have the shape %v, but the next images have %v", images.shape, next.shape), "save both in one shape")
	} else if err := p.settle(uses...); err != nil || f.preview != nil {
		return err
	}
	for i, to := range []*tensor.Matrix{&f.States, &f.Actions, &f.Next} {
		a := []*array{images, actions, next}[i]
		*to = tensor.New(a.rows, a.width)
		for at := range to.Data {
			value := a.number(at/a.width, at%a.width)
			if to.Data[at] = float32(value); !(math.Abs(value) <= maxMagnitude) {
				return f.refuseUnusable(at/a.width, value)
			}
		}
	}
	f.StateNames, f.ActionNames, f.audit.Read = ListColumns("pixel", images.width), ListColumns(actions.name, actions.width), images.rows
	f.note("%s of images", count(images.rows, "transition"))
	f.setLevels(images)
	return nil
}

// setLevels brings the pixels between 0 and 1. Frames that are stacked on the second
// axis are shown one above the other, and those on the last as interleaved columns.
func (f *transitionFile) setLevels(images *array) {
	if f.Image = images.imageShape(); f.Image.Height == 0 {
		width := images.shape[len(images.shape)-1]
		if len(images.shape) > 3 && width <= 4 {
			width *= images.shape[len(images.shape)-2]
		}
		f.Image = ImageShape{images.width / width, width, 1}
	}
	low := min(slices.Min(f.States.Data), slices.Min(f.Next.Data), 0)
	span := max(slices.Max(f.States.Data), slices.Max(f.Next.Data), 1) - low
	for _, pixels := range [][]float32{f.States.Data, f.Next.Data} {
		for i, level := range pixels {
			pixels[i] = (level - low) / span
		}
	}
}
