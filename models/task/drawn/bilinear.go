package drawn

import (
	"slices"

	"github.com/bdl-studio/studio/models/drawing"
	"github.com/bdl-studio/studio/models/nn"
	"github.com/bdl-studio/studio/models/tensor"
)

// bilinear is a rating's mean as link(Σ ±left·right), where each left reads only the user and each right
// only the item. One matrix product then ranks a catalogue, where the tape would visit every pair.
type bilinear struct {
	link         func(y, x []float32) // may be nil
	users, items []*nn.Node           // nil stands for 1
	signs        []float32
	width        int
	left, right  tensor.Matrix // scratch
}

// side has a bit for each thing on which a value depends.
type side int

const (
	ofUser side = 1 << iota
	ofItem
	ofPair = ofUser | ofItem
)

// asBilinear returns nil if the target's mean has another form.
func (g *graph) asBilinear() *bilinear {
	// The mean of each of these is its first parameter.
	if !g.Ratings || g.worlds() > 1 || g.HasChildren(g.Target) || !slices.Contains([]string{"normal", "student-t", "bernoulli", "poisson"}, g.Target.Distribution) {
		return nil
	}
	b, mean := &bilinear{}, g.Target.Formulas[0]
	if f, linked := elementwise[mean.Op]; linked {
		b.link, mean = f.apply, mean.Args[0]
	}
	if !b.add(g, mean, 1) {
		return nil
	}
	return b
}

func (g *graph) sideOf(e *drawing.Expr) (s side) {
	for part := range e.Parts() {
		switch v := g.Find(part.Name); {
		case v == nil:
		case v.Kind == drawing.Computed:
			s |= g.sideOf(v.Formulas[0])
		case v.InRows():
			s |= ofPair
		case v.Indexed() && v.Group.Column == drawing.UserColumn:
			s |= ofUser
		case v.Indexed():
			s |= ofItem
		}
	}
	return s
}

// add appends the products that make up a formula, and reports whether it is a sum of such.
func (b *bilinear) add(g *graph, e *drawing.Expr, sign float32) bool {
	whole := g.formula(e, 0).Node
	product := func(user, item *nn.Node, width int) bool {
		b.users, b.items, b.signs, b.width = append(b.users, user), append(b.items, item), append(b.signs, sign), b.width+width
		return true
	}
	switch s := g.sideOf(e); {
	case whole.Value.Cols != 1:
		return false
	case s == ofItem:
		return product(nil, whole, 1)
	case s != ofPair:
		return product(whole, nil, 1)
	}
	switch e.Op {
	case "+":
		return b.add(g, e.Args[0], sign) && b.add(g, e.Args[1], sign)
	case "-":
		return b.add(g, e.Args[0], sign) && b.add(g, e.Args[1], -sign)
	case drawing.Negate:
		return b.add(g, e.Args[0], -sign)
	case drawing.Mention:
		v := g.Find(e.Name)
		return v.Kind == drawing.Computed && b.add(g, v.Formulas[0], sign)
	case "*", "dot":
		user, item := e.Args[0], e.Args[1]
		if g.sideOf(user) != ofUser {
			user, item = item, user
		}
		left, right := g.formula(user, 0), g.formula(item, 0)
		return g.sideOf(user) == ofUser && g.sideOf(item) == ofItem && left.Value.Cols == right.Value.Cols && product(left.Node, right.Node, left.Value.Cols)
	}
	return false
}

// scoreByProduct fills users × items. The caller holds t.scoring.
func (t *task) scoreByProduct(users []int32, out tensor.Matrix) {
	b := t.bilinear
	t.fillSide(&b.left, users, make([]int32, len(users)), b.users, b.signs)
	t.fillSide(&b.right, make([]int32, out.Cols), tensor.Range(out.Cols), b.items, slices.Repeat([]float32{1}, len(b.signs)))
	scores := out.Slice(0, len(users))
	if t.tape.Pool.Mul(scores, b.left, b.right, tensor.TransposeB); b.link != nil {
		b.link(scores.Data, scores.Data)
	}
}

// fillSide sets the nodes of one side next to each other, with a row for each pair.
func (t *task) fillSide(side *tensor.Matrix, users, items []int32, nodes []*nn.Node, signs []float32) {
	if side.Rows != len(users) {
		*side = tensor.New(len(users), t.bilinear.width)
	}
	computed := slices.DeleteFunc(slices.Clone(nodes), func(node *nn.Node) bool { return node == nil })
	t.with(t.pairs(users, items, nil), t.settled, way{centre: true}, func() {
		for rows := range slices.Chunk(tensor.Range(len(users)), t.batch) {
			t.tape.Evaluate(nn.Batch{Rows: rows}, computed...)
			at := 0
			for n, node := range nodes {
				for i, row := range rows {
					if out := side.Row(int(row))[at:]; node == nil {
						out[0] = signs[n]
					} else {
						for k, x := range node.Value.Row(i) {
							out[k] = signs[n] * x
						}
					}
				}
				if at++; node != nil {
					at += node.Value.Cols - 1
				}
			}
		}
	})
}
