package drawing

import "slices"

// Term is one summand of a formula, in a form that an editor can offer without the syntax.
type Term struct {
	// Kind is constant, learned, variable, product, dot, pick, linear, net or formula.
	Kind  string   `json:"kind"`
	Names []string `json:"names,omitempty"` // the variables that it mentions
	Text  Formula  `json:"text"`
}

// Slot is a place for a formula: a parameter, or the value of a function.
type Slot struct {
	Parameter
	Terms []Term `json:"terms"`
}

// valueSlot names the only slot of a variable that is a function of its parents.
const valueSlot = "value"

// Slots lists the variable's formulas as they are written, with defaults for those left out.
func (q *Quantity) Slots() (slots []Slot) {
	for _, p := range q.parameters() {
		slot := Slot{Parameter: p}
		e, err := q.formula(p).Parse()
		if err != nil {
			slot.Terms = []Term{{Kind: "formula", Text: q.formula(p)}}
		} else {
			for _, summand := range e.Summands() {
				slot.Terms = append(slot.Terms, Term{summand.kind(), summand.mentions(), Formula(summand.String())})
			}
		}
		slots = append(slots, slot)
	}
	return slots
}

func (q *Quantity) parameters() []Parameter {
	if family := findFamily(q.Distribution); family != nil {
		return family.Parameters
	} else if q.Value != "" {
		return []Parameter{{valueSlot, Real, "0"}}
	}
	return nil
}

func (q *Quantity) formula(p Parameter) Formula {
	if p.Name == valueSlot {
		return q.Value
	} else if given := q.Parameters[p.Name]; given != "" {
		return given
	}
	return p.Default
}

// Summands lists the parts of a sum.
func (e *Expr) Summands() []*Expr {
	if e.Op == "+" {
		return append(e.Args[0].Summands(), e.Args[1].Summands()...)
	}
	return []*Expr{e}
}

func (e *Expr) mentions() (names []string) {
	for part := range e.Parts() {
		if part.Op == Mention {
			names = append(names, part.Name)
		}
	}
	return names
}

func (e *Expr) kind() string {
	kinds := map[string]string{Number: "constant", Mention: "variable", "*": "product", "dot": "dot", Pick: Pick, Linear: Linear, Net: Net}
	if e.Op == Learned {
		return Learned
	} else if kind, named := kinds[e.Op]; named && !slices.ContainsFunc(e.Args, func(arg *Expr) bool { return arg.Op != Mention }) {
		return kind
	}
	return "formula"
}
