package engine

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"math/rand/v2"
	"strings"

	"gonum.org/v1/gonum/stat/distuv"

	"github.com/bdl-studio/studio/models/block"
	"github.com/bdl-studio/studio/models/data"
	"github.com/bdl-studio/studio/models/eval"
	"github.com/bdl-studio/studio/models/internal/topic"
	"github.com/bdl-studio/studio/models/refusal"
	"github.com/bdl-studio/studio/models/rng"
	"github.com/bdl-studio/studio/models/tensor"
	"github.com/bdl-studio/studio/models/view"
)

// StoryView is the name of the view that samples forwards.
const StoryView = "story"

// Untrained returns a trainer at its starting point, from which the priors can be sampled. Close it when done.
func Untrained(ctx context.Context, plan *Plan, split *eval.Split, options Options) (*Trainer, error) {
	t, err := New(plan, split, options)
	if err != nil {
		return nil, err
	}
	if _, err := t.Epoch(ctx); err != nil {
		t.Close()
		return nil, err
	}
	return t, nil
}

// Tell samples each line of the generative story that can be, in order, and names the blocks
// that have lines that cannot.
func (t *Trainer) Tell(prior bool) (lines []block.Told, silent []string, err error) {
	err = t.started(func() error { lines, silent = t.tell(prior); return nil })
	return lines, silent, err
}

func (t *Trainer) tell(prior bool) (lines []block.Told, silent []string) {
	for _, p := range t.Plan.order {
		var told []block.Told
		key := rng.Seed(t.options.Seed).For(StoryView).For(p.id)
		teller, tells := t.blocks[p].(block.Storyteller)
		if stream := key.Stream(); tells {
			told = teller.Tell(key, prior)
		} else if line, ok := t.retell(p, rand.New(&stream)); ok {
			line.Note = "This block cannot draw from its priors, so the line uses its present values."
			told = []block.Told{line}
		}
		if !tells && p.spec.Learns != block.Fixed && (p.spec.Role != block.Hinge || told == nil && !p.joined()) {
			silent = append(silent, p.id)
		}
		for _, line := range told {
			line.Variable = p.id + "." + line.Variable
			lines = append(lines, line)
		}
	}
	return lines, silent
}

// toldBy reports whether a task tells its own lines, among which is its hinge's.
func (t *Trainer) toldBy(task *part) bool {
	_, tells := t.blocks[task].(block.Storyteller)
	return tells
}

// retell draws the one line of a block that its messages or predictions describe: a hinge
// around its codes, or the data of the judged task.
func (t *Trainer) retell(p *part, random *rand.Rand) (line block.Told, ok bool) {
	var draws []func() float64
	add := func(datum float64, draw func() float64) {
		if draws = append(draws, draw); !math.IsNaN(datum) {
			line.Data = append(line.Data, float32(datum))
		}
	}
	normal := func(mean, variance float64) func() float64 {
		return func() float64 { return mean + math.Sqrt(variance)*random.NormFloat64() }
	}
	train, built := t.Split.Train, t.blocks[p]
	switch rater, _ := built.(block.Rater); {
	case p.spec.Role == block.Hinge && len(p.in) == 1 && !t.toldBy(p.out[0].to):
		line = block.Told{Variable: "latent", Text: "Draw the hinge variables around the code"}
		code, variance := t.outputs[p.in[0].from][p.in[0].fromPort.Name].(*block.Code).Current().Mean, built.(block.Variance).Variance()
		for _, at := range tensor.Spaced(len(code.Data), block.ToldRows) {
			add(math.NaN(), normal(float64(code.Data[at]), variance))
		}
	case p != t.Plan.task:
	case t.Plan.Judged == block.ByValue && t.Split.Role == data.Table:
		line = block.Told{Variable: "target", Text: "Draw each row's target around its prediction"}
		predictions, _ := built.(block.Regressor).PredictValues(nil, block.FewDraws) // its own rows cannot be refused
		for _, row := range tensor.Spaced(len(predictions), block.ToldRows) {
			add(train.Table.Target.Values[row], normal(predictions[row].Mean, predictions[row].Weights+predictions[row].Noise))
		}
	case t.Plan.Judged == block.ByClass:
		target := &train.Table.Target
		if t.Split.Role != data.Table {
			target = train.Labels.Column()
		}
		line = block.Told{Variable: "target", Text: "Draw each row's class", Levels: target.Levels}
		chances, _ := built.(block.Classifier).PredictClasses(nil, block.FewDraws)
		for _, row := range tensor.Spaced(chances.Rows, block.ToldRows) {
			add(target.Values[row], func() float64 {
				class := 0
				for left := random.Float32() - chances.Row(int(row))[0]; left > 0 && class < chances.Cols-1; left -= chances.Row(int(row))[class] {
					class++
				}
				return float64(class)
			})
		}
	case t.Plan.Judged == block.ByRanking && rater != nil && rater.Explicit():
		line = block.Told{Variable: "ratings", Text: "Draw each rating around its prediction"}
		user := 0
		for _, at := range tensor.Spaced(train.Ratings.Len(), block.ToldRows) {
			for int(train.Ratings.Start[user+1]) <= int(at) {
				user++
			}
			mean, variance := rater.Rating(int32(user), train.Ratings.Index[at])
			add(float64(train.Ratings.Value[at]), normal(float64(mean), float64(variance)))
		}
	case t.Plan.Judged == block.ByCompletion && t.Split.Role == data.Content:
		line = block.Told{Variable: "words", Text: "Draw each document's words, and count the different ones"}
		const documents = 40
		fit, counts := built.(topic.Model).Topics(), train.Content.Values.Select(tensor.Spaced(train.Content.Values.Rows, documents))
		chances := fit.Chances()
		shares := fit.FoldWith(chances, &counts)
		for document := range counts.Rows {
			_, values := counts.Row(document)
			tensor.Add(shares.Row(document), 1, fit.Prior)
			weights := make([]float64, counts.Cols)
			for word := range weights {
				weights[word] = float64(tensor.Dot(chances.Row(word), shares.Row(document)))
			}
			words := distuv.NewCategorical(weights, random)
			add(float64(len(values)), func() float64 {
				seen := map[float64]bool{}
				for range min(int(tensor.Sum(values)), counts.Cols*documents) {
					seen[words.Rand()] = true
				}
				return float64(len(seen))
			})
		}
	}
	line.Draws = make([][]float32, block.Tellings)
	for telling := range line.Draws {
		for _, draw := range draws {
			line.Draws[telling] = append(line.Draws[telling], float32(draw()))
		}
	}
	return line, draws != nil
}

func (t *Trainer) story(heading view.Heading, query view.Query) (view.View, error) {
	lines, silent := t.tell(query.Prior)
	s := &view.Story{Heading: heading, Lines: []string{}, Line: cmp.Or(query.Line, len(lines)), Prior: query.Prior}
	if s.Line < min(len(lines), 1) || s.Line > len(lines) {
		return nil, refusal.New("line", fmt.Sprintf("the story has no line %d", s.Line), fmt.Sprintf("use 1 to %d", len(lines)))
	}
	for _, line := range lines {
		s.Lines = append(s.Lines, line.Text)
	}
	if lines != nil {
		s.Chart = histogram(lines[s.Line-1])
		s.Remark(lines[s.Line-1].Note)
	}
	if silent != nil {
		s.Remark(fmt.Sprintf("Other lines of %s cannot be sampled.", strings.Join(silent, ", ")))
	}
	s.Chart.Heading = s.Heading
	return s, nil
}
