package engine

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/bdl-studio/studio/models/block"
	"github.com/bdl-studio/studio/models/data"
	"github.com/bdl-studio/studio/models/refusal"
)

// link is a wire whose ends both exist.
type link struct {
	wire             Wire
	from, to         *part
	fromPort, toPort block.Port
}

func (l *link) problem() Problem { return Problem{Block: l.to.id, Wire: &l.wire} }

func (p *part) wired(input string) bool {
	return slices.ContainsFunc(p.in, func(l *link) bool { return l.toPort.Name == input })
}

var portNouns = map[block.PortKind]string{
	block.FeaturesPort: "words or numbers for each row",
	block.RatingsPort:  "ratings",
	block.LinksPort:    "links between rows",
	block.ScoresPort:   "scores of items",
	block.SeriesPort:   "values over time",
	block.EventsPort:   "the times of events",
	block.PastPort:     "the past of each step",
	block.ValuesPort:   "the next value of each step",
	block.SpellsPort:   "the waits between events",
	block.CodePort:     "a perception block's code",
	block.LatentPort:   "a hinge's variables",
	block.ActionsPort:  "actions",
	block.TargetPort:   "a target for each row",
}

func (c *checker) checkWires() {
	for _, wire := range c.graph.Wires {
		l := &link{wire: wire}
		if l.from, l.fromPort = c.end(&l.wire, wire.From, "output"); l.from == nil {
			continue
		}
		if l.to, l.toPort = c.end(&l.wire, wire.To, "input"); l.to == nil {
			continue
		}
		switch {
		case l.from == l.to || l.to.reaches(l.from, map[*part]bool{}):
			c.refuse(l.problem(), "this wire closes a cycle", "remove it: a task's answer already flows back along its wires")
		case l.fromPort.Kind != l.toPort.Kind:
			c.refuse(l.problem(), fmt.Sprintf("%s gives %s, but %s takes %s",
				wire.From, portNouns[l.fromPort.Kind], wire.To, portNouns[l.toPort.Kind]), c.bridge(l))
		case slices.ContainsFunc(l.to.in, func(other *link) bool { return other.wire == wire }):
			c.refuse(l.problem(), "this wire is there twice", "remove one")
		case !l.toPort.Many && l.to.wired(l.toPort.Name):
			c.refuse(l.problem(), wire.To+" takes one wire and has one already", "remove the other wire first")
		default:
			l.from.out, l.to.in = append(l.from.out, l), append(l.to.in, l)
		}
	}
}

// end finds one end of a wire, or refuses the wire and returns nil.
func (c *checker) end(wire *Wire, end, side string) (*part, block.Port) {
	id, name, ok := strings.Cut(end, ".")
	if !ok {
		c.refuse(Problem{Wire: wire}, "a wire names a port at each end", `write it as "block.port -> block.port"`)
		return nil, block.Port{}
	}
	p := c.find(id)
	if p == nil {
		if !slices.ContainsFunc(c.graph.Blocks, func(n Node) bool { return n.ID == id }) {
			c.refuse(Problem{Wire: wire}, fmt.Sprintf("there is no block %q", id), "add it, or remove the wire")
		}
		return nil, block.Port{}
	}
	ports := p.spec.Inputs
	if side == "output" {
		ports = p.spec.Outputs
	}
	if at := slices.IndexFunc(ports, func(port block.Port) bool { return port.Name == name }); at >= 0 {
		return p, ports[at]
	}
	fix := "remove the wire"
	if len(ports) > 0 {
		fix = "use " + strings.Join(names(ports, func(port block.Port) string { return port.Name }), " or ")
	}
	c.refuse(Problem{Block: id, Wire: wire}, fmt.Sprintf("%s (%s) has no %s %q", id, p.spec.Name, side, name), fix)
	return nil, block.Port{}
}

func (p *part) reaches(target *part, seen map[*part]bool) bool {
	if seen[p] {
		return false
	}
	seen[p] = true
	return slices.ContainsFunc(p.out, func(l *link) bool { return l.to == target || l.to.reaches(target, seen) })
}

func hasKind(ports []block.Port, kind block.PortKind) bool {
	return slices.ContainsFunc(ports, func(p block.Port) bool { return p.Kind == kind })
}

// bridge suggests the fix for a wire between ports of different kinds.
func (c *checker) bridge(l *link) string {
	for _, spec := range c.registry {
		if hasKind(spec.Inputs, l.fromPort.Kind) && hasKind(spec.Outputs, l.toPort.Kind) {
			return fmt.Sprintf("put a %s block between them", spec.Role)
		}
	}
	return "wire " + c.supplier(l.toPort.Kind) + " to it instead"
}

func (c *checker) supplier(kind block.PortKind) string {
	for _, spec := range c.registry {
		for _, port := range spec.Outputs {
			if port.Kind == kind {
				return fmt.Sprintf("the %s output of a %s block", port.Name, spec.Role)
			}
		}
	}
	return portNouns[kind]
}

// checkOpenPorts refuses required ports with no wire. It passes over a port
// whose wire was refused already.
func (c *checker) checkOpenPorts() {
	for _, p := range c.parts {
		c.checkOptionalData(p)
		for _, port := range p.spec.Inputs {
			end := p.id + "." + port.Name
			if !port.Optional && !c.graph.feeds(end) {
				c.refuse(Problem{Block: p.id}, fmt.Sprintf("nothing is wired to %s", end), "wire "+c.supplier(port.Kind)+" to it")
			}
		}
		for _, port := range p.spec.Outputs {
			end := p.id + "." + port.Name
			if !port.Optional && p != c.judged() && !slices.ContainsFunc(c.graph.Wires, func(w Wire) bool { return w.From == end }) {
				c.refuse(Problem{Block: p.id}, end+" goes nowhere", "wire it on towards a task, or delete the block")
			}
		}
	}
}

// order returns the blocks with each after all of its inputs. Ties go by role
// and id, so the order in which blocks were drawn does not change a result.
func (c *checker) order() []*part {
	roles := []block.Role{block.Data, block.Perception, block.Hinge, block.Task}
	var order []*part
	var visit func(p *part)
	visit = func(p *part) {
		if slices.Contains(order, p) {
			return
		}
		slices.SortFunc(p.in, func(a, b *link) int { return cmp.Compare(a.wire.From, b.wire.From) })
		for _, l := range p.in {
			visit(l.from)
		}
		order = append(order, p)
	}
	for _, p := range slices.SortedFunc(slices.Values(c.parts), func(a, b *part) int {
		return cmp.Or(slices.Index(roles, a.spec.Role)-slices.Index(roles, b.spec.Role), cmp.Compare(a.id, b.id))
	}) {
		visit(p)
	}
	return order
}

// checkPlates gives each block the plate of its inputs or, failing that, of
// what it feeds, and refuses wires that join different plates.
func (c *checker) checkPlates(order []*part) {
	from := func(l *link) block.Plate { return cmp.Or(l.fromPort.Plate, l.from.plate) }
	to := func(l *link) block.Plate { return cmp.Or(l.toPort.Plate, l.to.plate) }
	for _, p := range order {
		for _, l := range p.in {
			if l.toPort.Plate == "" {
				p.plate = cmp.Or(p.plate, from(l))
			}
		}
	}
	for _, p := range slices.Backward(order) {
		for _, l := range p.out {
			if l.fromPort.Plate == "" {
				p.plate = cmp.Or(p.plate, to(l))
			}
			if from(l) != "" && to(l) != "" && from(l) != to(l) {
				c.refuse(l.problem(), fmt.Sprintf("%s describes %s, but %s is about %s", l.wire.From, from(l), l.wire.To, to(l)),
					fmt.Sprintf("wire it to an input for %s", from(l)))
			}
		}
	}
}

// checkHinges makes sure that the blocks on the two sides of each hinge can
// read each other's messages.
func (c *checker) checkHinges() {
	for _, hinge := range c.parts {
		if hinge.spec.Role != block.Hinge {
			continue
		}
		for _, source := range hinge.in {
			if source.fromPort.Sends == block.Sample && (len(hinge.in) > 1 || len(source.from.out) > 1) {
				c.refuse(source.problem(), source.from.id+" learns by sampling and needs one hinge to itself", "remove the other wires")
			}
			for _, task := range hinge.out {
				if task.toPort.Sends == block.Likelihood && len(hinge.in)+len(hinge.out) > 2 && source == hinge.in[0] {
					c.refuse(task.problem(), task.to.id+" trains with its perception block, and needs a hinge that joins only those two",
						"remove the hinge's other wires; one perception block can feed several hinges")
				}
				c.checkMessage(task, source.from, source.fromPort, task.to, task.toPort)
				c.checkMessage(task, task.to, task.toPort, source.from, source.fromPort)
			}
		}
	}
}

// fits reports whether a type of block could stand in for p, with the same wires,
// and talk with the far port through its port of the given name.
func (c *checker) fits(p *part, spec *block.Spec, name string, far block.Port) bool {
	ports := slices.Concat(spec.Inputs, spec.Outputs)
	for _, port := range spec.Inputs {
		if !port.Optional && !c.graph.feeds(p.id+"."+port.Name) {
			return false
		}
	}
	for _, l := range p.in {
		if !slices.ContainsFunc(ports, func(port block.Port) bool { return port.Name == l.toPort.Name }) {
			return false
		}
	}
	return slices.ContainsFunc(ports, func(port block.Port) bool {
		return port.Name == name && slices.Contains(far.Accepts, port.Sends) && slices.Contains(port.Accepts, far.Sends)
	})
}

func (c *checker) checkMessage(at *link, sender *part, from block.Port, receiver *part, to block.Port) {
	message, accepts := from.Sends, to.Accepts
	if slices.Contains(accepts, message) {
		return
	}
	var fitting []string
	for _, spec := range c.registry {
		if c.fits(sender, spec, from.Name, to) {
			fitting = append(fitting, spec.Name)
		}
	}
	fix := fmt.Sprintf("swap %s for %s", sender.id, strings.Join(fitting, " or "))
	if fitting == nil {
		fix = "use blocks that learn in the same way on both sides of the hinge"
	}
	c.refuse(at.problem(), fmt.Sprintf("%s (%s) learns by %s and sends %s, but %s (%s) learns by %s and needs %s",
		sender.id, sender.spec.Name, sender.spec.Learns, message, receiver.id, receiver.spec.Name, receiver.spec.Learns,
		strings.Join(names(accepts, func(m block.Message) string { return string(m) }), " or ")),
		fix)
}

// fromData is the width of a part until the data decides it.
const fromData = -1

// widthOn returns the width of the part's output for a data set, or refuses tasks that disagree.
func (p *part) widthOn(set *data.Set) (width int, err error) {
	if p.width != fromData {
		return p.width, nil
	}
	for _, l := range p.out {
		wanted, err := l.to.widthOn(set)
		if l.to.spec.Width != nil {
			wanted = l.to.spec.Width(l.to.params, set)
		}
		if width = cmp.Or(width, wanted); err != nil || wanted != 0 && wanted != width {
			return 0, cmp.Or[error](err, refusal.New(p.id, "its tasks need different numbers of dimensions on this data", "give the tasks the same number of dimensions"))
		}
	}
	return width, nil
}

// joined reports whether all that the part feeds ends in tasks that join a tape.
func (p *part) joined() bool {
	return p.out != nil && !slices.ContainsFunc(p.out, func(l *link) bool { return l.toPort.Sends != block.Likelihood && !l.to.joined() })
}

// checkWidths passes each task's number of dimensions back along its wires.
func (c *checker) checkWidths(order []*part) {
	for _, p := range slices.Backward(order) {
		for _, l := range p.out {
			if l.fromPort.Kind != block.CodePort && l.fromPort.Kind != block.LatentPort {
				continue
			}
			width := cmp.Or(l.toPort.Size, l.to.width)
			if l.toPort.Width != "" {
				width = l.to.params.Int(l.toPort.Width)
			}
			if width == 0 && l.to.spec.Width != nil {
				width = fromData
			}
			if p.width = cmp.Or(p.width, width); p.width != width && min(p.width, width) == fromData {
				c.refuse(l.problem(), p.id+" feeds one task whose dimensions depend on the data, and another", "give the tasks the same number of dimensions")
			} else if width != 0 && p.width != width {
				c.refuse(l.problem(), fmt.Sprintf("%s needs %d dimensions, but %s gives %d to another block", l.to.id, width, p.id, p.width),
					"give the tasks the same number of dimensions")
			}
		}
		if p.spec.Role == block.Hinge && p.width == 0 {
			c.refuse(Problem{Block: p.id}, "none of this hinge's tasks sets its number of dimensions", "wire it to a task that does, such as wmf")
		}
	}
}
