package engine

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/bdl-studio/studio/models/block"
	"github.com/bdl-studio/studio/models/eval"
	"github.com/bdl-studio/studio/models/refusal"
)

// Problem is one reason why a graph cannot train. Block, Param and Wire point
// at its cause, where there is one; the block of a training setting is "training".
type Problem struct {
	refusal.Error
	Block string `json:"block,omitempty"`
	Param string `json:"param,omitempty"`
	Wire  *Wire  `json:"wire,omitempty"`
	// In a drawn block, Variable or Plate is the one at fault, and Field its key or parameter.
	Variable string `json:"variable,omitempty"`
	Plate    string `json:"plate,omitempty"`
	Field    string `json:"field,omitempty"`
}

// Problems is everything that Check found wrong.
type Problems []Problem

// Err returns the problems as one refusal with a line each, or nil.
func (p Problems) Err() error {
	errs := make([]error, len(p))
	for i := range p {
		errs[i] = &p[i].Error
	}
	return errors.Join(errs...)
}

const (
	maxBlocks = 64
	maxWires  = 256
)

var validID = regexp.MustCompile(`^[\pL\pN_-]+$`)

// checker gathers what is known about a graph on the way to its plan.
type checker struct {
	graph    Graph
	registry Registry
	problems Problems
	parts    []*part // in the graph's order
}

// part is a block with its resolved settings and its valid wires.
type part struct {
	id      string
	spec    *block.Spec
	params  block.Params
	in, out []*link
	plate   block.Plate
	width   int
	// batcher is the task whose minibatches the block works on, or nil.
	batcher *part
}

// Check resolves a graph against the registry. It returns either a plan or
// every problem that it found.
func Check(g Graph, blocks Registry) (*Plan, Problems) {
	c := &checker{graph: g.Clone(), registry: blocks}
	c.graph.Text, c.graph.Draft = "", nil
	if len(g.Blocks) > maxBlocks || len(g.Wires) > maxWires {
		c.refuse(Problem{}, "the model is too large", fmt.Sprintf("use at most %d blocks and %d wires", maxBlocks, maxWires))
		return nil, c.problems
	}
	c.checkBlocks()
	c.graph.Training = c.resolve(trainingID, trainingSpec, g.Training)
	for _, id := range g.swapped {
		c.graph.rewireLinks(blocks, id)
	}
	c.graph.swapped = nil
	c.checkWires()
	c.checkOpenPorts()
	order := c.order()
	c.checkPlates(order)
	c.checkHinges()
	c.checkBatches()
	c.checkRoles()
	if c.problems == nil {
		c.widenForRebuilders(g)
		c.checkWidths(order)
	}
	if c.problems != nil {
		return nil, c.problems
	}
	return newPlan(c.graph, order, c.judged()), nil
}

func (c *checker) refuse(at Problem, what, fix string) {
	where := at.Block
	if at.Wire != nil {
		where = at.Wire.String()
	} else if at.part() != "" {
		where += "." + at.part()
	}
	if origin := c.graph.origins[where]; origin != "" {
		where = strings.TrimSuffix(origin+": "+where, ": ")
	}
	at.Error = refusal.Error{Where: where, What: what, Fix: fix}
	c.problems = append(c.problems, at)
}

func (c *checker) checkBlocks() {
	for i := range c.graph.Blocks {
		node := &c.graph.Blocks[i]
		spec, faults := c.registry.derive(*node)
		switch {
		case !validID.MatchString(node.ID) || utf8.RuneCountInString(node.ID) > 40 || node.ID == trainingID:
			c.refuse(Problem{Block: node.ID}, fmt.Sprintf("%q cannot be a block's id", node.ID),
				`use up to 40 letters, digits, - and _, other than "training"`)
		case c.find(node.ID) != nil:
			c.refuse(Problem{Block: node.ID}, "two blocks have this id", "rename one")
		case spec == nil:
			c.refuse(Problem{Block: node.ID, Param: "type"}, fmt.Sprintf("there is no block type %q", node.Type),
				"use one of "+strings.Join(names(c.registry, func(s *block.Spec) string { return s.Name }), ", "))
		default:
			c.refuseDrawing(node.ID, faults)
			node.Params = c.resolve(node.ID, spec, node.Params)
			c.parts = append(c.parts, &part{id: node.ID, spec: spec, params: node.Params})
		}
	}
}

// resolve returns a value for every declared setting: the given one if it is
// valid, else the default.
func (c *checker) resolve(id string, spec *block.Spec, given block.Params) block.Params {
	resolved := block.Params{}
	for _, param := range spec.Params {
		resolved[param.Name] = param.Default
	}
	for _, name := range slices.Sorted(maps.Keys(given)) {
		at := slices.IndexFunc(spec.Params, func(p block.Param) bool { return p.Name == name })
		if at < 0 {
			c.refuse(Problem{Block: id, Param: name}, fmt.Sprintf("%s has no setting %q", spec.Name, name),
				"use one of "+strings.Join(names(spec.Params, func(p block.Param) string { return p.Name }), ", "))
		} else if value, fault := spec.Params[at].Parse(given[name]); fault != nil {
			c.refuse(Problem{Block: id, Param: name}, fault.What, fault.Fix)
		} else {
			resolved[name] = value
		}
	}
	if spec.Check != nil {
		if fault := spec.Check(resolved); fault != nil {
			c.refuse(Problem{Block: id, Param: fault.Param}, fault.What, fault.Fix)
		}
	}
	return resolved
}

func (c *checker) find(id string) *part {
	if at := slices.IndexFunc(c.parts, func(p *part) bool { return p.id == id }); at >= 0 {
		return c.parts[at]
	}
	return nil
}

// judged returns the block that stands for the model: the first that can be judged and
// feeds no other. That is a task, or else a perception block that trains on its own.
func (c *checker) judged() *part {
	for _, role := range []block.Role{block.Task, block.Perception} {
		for _, p := range c.parts {
			if p.spec.Role == role && p.spec.Judged != "" && p.out == nil {
				return p
			}
		}
	}
	return nil
}

// checkRoles wants one data block, and a task whose split fits it.
func (c *checker) checkRoles() {
	var source *part
	for _, p := range c.parts {
		if p.spec.Role == block.Data {
			if source != nil {
				c.refuse(Problem{Block: p.id}, "a model has one data block", "delete this one and wire from "+source.id)
			}
			source = cmp.Or(source, p)
		}
	}
	if source == nil {
		c.refuse(Problem{}, "the model has no data block", "add one")
	}
	if task := c.judged(); task == nil {
		c.refuse(Problem{}, "the model has no task block that can be judged", "add one, and wire a hinge or the data to it")
	} else if _, fault := eval.ParseSplit(c.graph.Training.Text("split"), task.spec.Judged); fault != nil {
		c.refuse(Problem{Block: trainingID, Param: "split"}, fault.What, fault.Fix)
	}
}
