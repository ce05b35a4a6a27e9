package drawing

import (
	"fmt"
	"slices"

	"github.com/bdl-studio/studio/models/refusal"
)

// connect draws an edge, by writing the parent into one of the child's formulas in the way that a statistician would read the picture.
func (d *Drawing) connect(name string, child *Quantity, parameter string) error {
	parent := d.find(name)
	if parent == nil || !Usable(name) {
		return refusal.New("", fmt.Sprintf("there is no variable %q", name), "add it, or take it out of the formula")
	} else if name == child.Name {
		return refusal.New(name, "a variable cannot be its own parent", "end the edge on another variable")
	} else if child.parameters() == nil {
		child.Distribution = "normal"
	}
	slots := child.Slots()
	at := slices.IndexFunc(slots, func(s Slot) bool { return s.Name == parameter })
	if at < 0 {
		if slices.ContainsFunc(slots, func(s Slot) bool { return slices.Contains(s.mentions(), name) }) {
			return nil
		}
		// A positive parent is the spread of a bell, unless that has a parent already.
		if at = 0; parent.support() == Positive && child.support() == Real && len(slots) > 1 && slots[1].mentions() == nil {
			at = 1
		}
	}
	if _, err := child.formula(slots[at].Parameter).Parse(); err != nil {
		return refusal.New(child.Name, err.Error(), formulaFix)
	}
	if parent.support() == Simplex && child.support() == Class {
		child.Size = 0 // it has as many classes as its parent
	}
	child.rewrite(slots[at].Name, func(e *Expr) *Expr {
		if e.mentions() == nil {
			return d.alone(parent, child)
		}
		terms := d.joined(e.Summands(), parent, child)
		sum := terms[0]
		for _, term := range terms[1:] {
			sum = &Expr{Op: "+", Args: []*Expr{sum, term}}
		}
		return sum
	})
	return nil
}

func (s Slot) mentions() (names []string) {
	for _, term := range s.Terms {
		names = append(names, term.Names...)
	}
	return names
}

func (q *Quantity) support() Range {
	if family := findFamily(q.Distribution); family != nil {
		return family.Support
	}
	return Real
}

func (q *Quantity) reads() bool { return q.Column != "" || len(q.Columns) > 0 }

func (q *Quantity) vector() bool {
	return q.Size > 1 || q.Like != "" || len(q.Columns) > 1 || q.Column == OtherInputs
}

// feature reports whether a variable enters its children through weights.
func (q *Quantity) feature() bool {
	return q.reads() || q.Hinge && q.Plate == Rows || q.support() == Class
}

func (q *Quantity) weight() bool {
	return q.Plate == "" && q.support() == Real && q.Value == "" && !q.feature()
}

// choosable reports whether the child sees many copies of the variable, of which a class must pick one.
func (d *Drawing) choosable(q, child *Quantity) bool {
	return q.Plate != child.Plate && slices.ContainsFunc(d.Plates, func(p Group) bool { return p.Name == q.Plate && p.Size > 0 })
}

func mention(q *Quantity) *Expr { return &Expr{Op: Mention, Name: q.Name} }

// alone is the term of a parent that pairs with no other.
func (d *Drawing) alone(parent, child *Quantity) *Expr {
	if parent.feature() || parent.vector() && !child.vector() && parent.Plate == Rows && parent.support() == Real {
		return &Expr{Op: Linear, Args: []*Expr{mention(parent)}}
	}
	return mention(parent)
}

// joined pairs the parent with the last term that it fits, or else adds it as a term.
func (d *Drawing) joined(terms []*Expr, parent, child *Quantity) []*Expr {
	for i, term := range slices.Backward(terms) {
		if names := term.mentions(); len(names) == 1 && (term.Op == Mention || term.Op == Linear) && d.find(names[0]) != nil {
			other := d.find(names[0])
			for _, both := range [][2]*Quantity{{other, parent}, {parent, other}} {
				if paired := d.pair(both[0], both[1], child); paired != nil {
					terms[i] = paired
					return terms
				}
			}
		}
	}
	fitted := slices.IndexFunc(terms, func(e *Expr) bool { return e.Op == Linear || e.Op == Net })
	if term := d.alone(parent, child); term.Op != Linear || fitted < 0 {
		return append(terms, term)
	}
	terms[fitted].Args = append(terms[fitted].Args, mention(parent))
	return terms
}

// pair returns the term that two parents make together, or nil. A weight takes its feature's size.
func (d *Drawing) pair(a, b, child *Quantity) *Expr {
	e := &Expr{Op: "dot", Args: []*Expr{mention(a), mention(b)}}
	switch {
	case d.choosable(a, child) && b.support() == Class:
		e.Op = Pick
	case a.weight() && b.feature() && b.support() != Class && !b.vector():
		e.Op = "*"
	case a.weight() && b.feature() && b.support() != Class && b.reads():
		a.Size, a.Like = 0, b.Name
	case a.weight() && b.feature() && b.support() != Class:
		a.Size, a.Like = b.Size, ""
	case !a.vector() || a.Size != b.Size || a.feature() || b.feature() || child.vector():
		return nil
	}
	return e
}
