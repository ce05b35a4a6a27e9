package engine

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"strings"

	"go.yaml.in/yaml/v4"

	"github.com/bdl-studio/studio/models/refusal"
)

// MaxGraphBytes is the size limit of a model file.
const MaxGraphBytes = 1 << 20

// Unreadable is the refusal of text that is not a model file.
type Unreadable struct {
	Reason *refusal.Error
	Line   int // from 1, or 0 if unknown
}

func (u *Unreadable) Error() string { return u.Reason.Error() }

func (u *Unreadable) Unwrap() error { return u.Reason }

// Parse reads a model file. The name appears in refusals, here and from Check.
func Parse(name string, text []byte) (Graph, error) {
	var g Graph
	if len(text) > MaxGraphBytes {
		return g, refusal.New(name, "the file is over 1 MiB, too large for a model", "name a model's YAML file")
	}
	var document yaml.Node
	err := yaml.Load(text, &document)
	if err == nil {
		err = yaml.Load(text, &g, yaml.WithKnownFields())
	}
	if err != nil {
		where, what, line := name, err.Error(), 0
		if fault, ok := errors.AsType[*yaml.LoadError](err); ok && fault.Mark.Line > 0 {
			where, what, line = fmt.Sprintf("%s, line %d", name, fault.Mark.Line), fault.Message, fault.Mark.Line
		}
		if what, _, drawn := strings.Cut(what, " in type drawing."); drawn {
			return g, &Unreadable{refusal.New(where, what, "a variable has name, label, plate, size, column, distribution and parameters, or a value"), line}
		}
		what, _, _ = strings.Cut(what, " in type engine.")
		return g, &Unreadable{refusal.New(where, what, "a model has format, name, blocks (id, type, params), wires and training"), line}
	}
	if g.Format > GraphFormat {
		return g, refusal.Newer(name, g.Format)
	}
	g.Format = GraphFormat
	g.noteOrigins(name, &document)
	if bytes.ContainsRune(text, '#') {
		g.Text = string(text)
	}
	return g, nil
}

// noteOrigins records the line of each block, setting and wire.
func (g *Graph) noteOrigins(file string, root *yaml.Node) {
	if root.Kind == yaml.DocumentNode {
		root = root.Content[0]
	}
	g.origins, g.lines = map[string]string{"": file}, map[string]int{}
	note := func(key string, at *yaml.Node) {
		g.origins[key], g.lines[key] = fmt.Sprintf("%s, line %d", file, at.Line), at.Line
	}
	noteParams := func(id string, params *yaml.Node) {
		for i := 0; i < len(params.Content); i += 2 {
			note(id+"."+params.Content[i].Value, params.Content[i])
		}
	}
	if blocks := field(root, "blocks").Content; len(blocks) == len(g.Blocks) {
		for i, node := range blocks {
			note(g.Blocks[i].ID, node)
			note(g.Blocks[i].ID+".type", node)
			noteParams(g.Blocks[i].ID, field(node, "params"))
			for _, list := range []string{"plates", "variables"} {
				for _, entry := range field(field(node, "drawing"), list).Content {
					note(g.Blocks[i].ID+"."+field(entry, "name").Value, entry)
				}
			}
		}
	}
	if wires := field(root, "wires").Content; len(wires) == len(g.Wires) {
		for i, wire := range wires {
			note(g.Wires[i].String(), wire)
		}
	}
	noteParams(trainingID, field(root, "training"))
}

// Line returns the line that a problem points at in the text that the graph was parsed from, or 0.
func (g Graph) Line(p Problem) int {
	if p.Wire != nil {
		return g.lines[p.Wire.String()]
	}
	return cmp.Or(g.lines[p.Block+"."+p.part()], g.lines[p.Block])
}

// field returns the value of a key in a mapping, or an empty node.
func field(mapping *yaml.Node, key string) *yaml.Node {
	for i := 0; i+1 < len(mapping.Content); i += 2 {
		if mapping.Content[i].Value == key {
			return mapping.Content[i+1]
		}
	}
	return &yaml.Node{}
}

// YAML returns the graph as a model file. That is its Text if the text still says
// the same, and otherwise has the text's comments.
func (g Graph) YAML() ([]byte, error) {
	g.Format = GraphFormat
	plain, err := dump(g)
	written, unreadable := Parse("", []byte(g.Text))
	if err != nil || unreadable != nil {
		return plain, err
	}
	if same, _ := dump(written); bytes.Equal(same, plain) {
		return []byte(g.Text), nil
	}
	var old, next yaml.Node
	if err := errors.Join(yaml.Load([]byte(g.Text), &old), yaml.Load(plain, &next)); err != nil {
		return nil, err
	}
	carryLayout(&next, &old)
	return dump(&next)
}

func dump(value any) ([]byte, error) {
	return yaml.Dump(value, yaml.WithCompactSeqIndent(false), yaml.WithLineWidth(-1))
}

// MarshalYAML writes a wire as "block.port -> block.port".
func (w Wire) MarshalYAML() (any, error) { return w.String(), nil }

// UnmarshalYAML reads what MarshalYAML writes. Check refuses a wire with a missing end.
func (w *Wire) UnmarshalYAML(node *yaml.Node) error {
	from, to, _ := strings.Cut(node.Value, "->")
	w.From, w.To = strings.TrimSpace(from), strings.TrimSpace(to)
	return nil
}
