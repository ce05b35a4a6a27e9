package notebook

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/bdl-studio/studio/models/refusal"
)

// The Markdown form is front matter, and then each cell under a comment such as
// "<!-- cell code fit folded -->": its kind, its id and whether it is folded. A
// cell's source comes first, as prose or in a fence, and its settings last, in a
// fence of their own.

// layout says how a kind of cell is written.
type layout struct {
	prose    bool   // the source is written as it is
	language string // or in a fence of this language
}

var layouts = map[Kind]layout{
	Markdown: {prose: true}, Question: {prose: true}, Code: {language: "python"}, Model: {language: "yaml"},
	Train: {}, Compare: {}, View: {}, Control: {},
}

const (
	markerStart   = "<!-- cell "
	frontFence    = "---"
	fence         = "```"
	settingsFence = fence + "yaml settings"
)

var (
	// A line of source that would be read as structure gets one more backslash.
	structural = regexp.MustCompile(`(?m)^(\\*(?:` + markerStart + `|` + settingsFence + `))`)
	escaped    = regexp.MustCompile(`(?m)^\\(\\*(?:` + markerStart + `|` + settingsFence + `))`)
	backticks  = regexp.MustCompile("`{3,}")
)

// Markdown returns the document as a file, from which Parse gives it back.
func (d Document) Markdown() []byte {
	d.Format = Format
	text := []byte(frontFence + "\n" + writeSettings(d.settings()) + frontFence + "\n")
	for _, cell := range d.Cells {
		text = append(append(text, '\n'), cell.markdown()...)
	}
	return text
}

func (c Cell) markdown() string {
	text := markerStart + string(c.Kind) + " " + c.ID
	if c.Folded {
		text += " folded"
	}
	text += " -->\n"
	source := structural.ReplaceAllString(c.Source, `\$1`) + "\n"
	if l := layouts[c.Kind]; l.prose {
		text += source
	} else if l.language != "" {
		bar := fence
		for _, run := range backticks.FindAllString(source, -1) {
			bar = max(bar, run+"`")
		}
		text += bar + l.language + "\n" + source + bar + "\n"
	}
	if settings := writeSettings(c.settings()); settings != "" {
		text += settingsFence + "\n" + settings + fence + "\n"
	}
	return text
}

// Parse reads a notebook's file, whose name appears in refusals. Text before the
// first cell is a Markdown cell, and a cell with no id is given one, so any
// Markdown file is a notebook.
func Parse(name string, file []byte) (Document, error) {
	if len(file) > MaxBytes {
		return Document{}, tooLarge(name)
	}
	if !utf8.Valid(file) {
		return Document{}, notText(name)
	}
	text := strings.TrimPrefix(string(file), "\uFEFF")
	if first, _, _ := strings.Cut(text, "\n"); strings.HasSuffix(first, "\r") {
		text = strings.ReplaceAll(text, "\r\n", "\n")
	}
	p := parser{name: name, lines: strings.Split(strings.TrimSuffix(text, "\n"), "\n"), seen: map[string]bool{}}
	d := Document{Cells: []Cell{}}
	at, err := p.frontMatter(&d)
	if err != nil {
		return Document{}, err
	}
	end := p.nextMarker(at)
	if lead := strings.Trim(strings.Join(p.lines[at:end], "\n"), "\n"); strings.TrimSpace(lead) != "" {
		d.Cells = append(d.Cells, Cell{ID: NewID(), Kind: Markdown, Source: lead})
	}
	for at = end; at < len(p.lines); at = end {
		if len(d.Cells) == MaxCells {
			return Document{}, tooManyCells(name)
		}
		end = p.nextMarker(at + 1)
		cell, err := p.cell(at, end)
		if err != nil {
			return Document{}, err
		}
		d.Cells = append(d.Cells, cell)
	}
	return d, d.Check()
}

type parser struct {
	name  string
	lines []string
	seen  map[string]bool // ids
}

func (p *parser) refuse(at int, fault *refusal.Error) error {
	fault.Where = fmt.Sprintf("%s, line %d", p.name, at+1)
	return fault
}

func (p *parser) nextMarker(at int) int {
	for at < len(p.lines) && !strings.HasPrefix(p.lines[at], markerStart) {
		at++
	}
	return at
}

// frontMatter returns the line after it. Another program's is left as prose.
func (p *parser) frontMatter(d *Document) (int, error) {
	d.Format = Format
	if len(p.lines) < 2 || p.lines[0] != frontFence || !strings.HasPrefix(p.lines[1], "notebook:") {
		return 0, nil
	}
	end := 1 + slices.Index(p.lines[1:], frontFence)
	if end == 0 {
		return 0, p.refuse(0, refusal.New("", "the front matter does not end", "close it with a line of three dashes"))
	}
	at, fault := readSettings(p.lines[1:end], d.settings())
	if d.Format > Format { // before any setting that the newer format added
		return 0, p.refuse(1, refusal.Newer("", d.Format))
	} else if fault != nil {
		return 0, p.refuse(1+at, fault)
	}
	d.Format = Format
	return end + 1, nil
}

// cell reads the lines from a marker up to the next.
func (p *parser) cell(marker, end int) (c Cell, err error) {
	inner, closed := strings.CutSuffix(strings.TrimSpace(p.lines[marker][len(markerStart):]), "-->")
	words := strings.Fields(inner)
	if c.Folded = len(words) == 3 && words[2] == "folded"; !closed || len(words) == 0 || len(words) > 2 && !c.Folded {
		return c, p.refuse(marker, refusal.New("", "the cell's comment cannot be read", "write it as in <!-- cell code my-id -->"))
	}
	c.Kind, c.ID = Kind(words[0]), append(words, NewID())[1]

	first := marker + 1
	if end < len(p.lines) && end > first && p.lines[end-1] == "" {
		end-- // the blank line between cells
	}
	if at := slices.Index(p.lines[first:end], settingsFence); at >= 0 && c.settings() != nil {
		body, start, err := p.fenced(first+at, end)
		if err != nil {
			return c, err
		}
		if line, fault := readSettings(body, c.settings()); fault != nil {
			return c, p.refuse(start+line, fault)
		}
		end = first + at
	}
	if fault := c.check(p.seen); fault != nil {
		return c, p.refuse(marker, fault)
	}
	source := p.lines[first:end]
	if l := layouts[c.Kind]; l.language != "" {
		if source, _, err = p.fenced(first, end); err != nil {
			return c, err
		}
	} else if !l.prose {
		if at := slices.IndexFunc(source, notBlank); at >= 0 {
			return c, p.refuse(first+at, refusal.New("", fmt.Sprintf("a %s cell has only settings", c.Kind), "put them under "+settingsFence+", and other text in a markdown cell"))
		}
		return c, nil
	}
	c.Source = escaped.ReplaceAllString(strings.Join(source, "\n"), "$1")
	return c, nil
}

func notBlank(line string) bool { return strings.TrimSpace(line) != "" }

// fenced returns what is inside the one fence that a range of lines holds, and where that starts.
func (p *parser) fenced(first, end int) (body []string, start int, err error) {
	for first < end && !notBlank(p.lines[first]) {
		first++
	}
	if first == end {
		return nil, first, nil
	}
	opening := p.lines[first]
	bar := opening[:len(opening)-len(strings.TrimLeft(opening, "`"))]
	length := slices.IndexFunc(p.lines[first+1:end], func(line string) bool { return strings.TrimRight(line, " \t") == bar })
	if len(bar) < len(fence) || length < 0 {
		return nil, 0, p.refuse(first, refusal.New("", "the cell's text is not inside a fence", "put a line of three backticks before it and after it"))
	}
	after := first + length + 2
	if at := slices.IndexFunc(p.lines[after:end], notBlank); at >= 0 {
		return nil, 0, p.refuse(after+at, refusal.New("", "this text belongs to no cell", "put <!-- cell markdown --> on the line before it"))
	}
	return p.lines[first+1 : after-1], first + 1, nil
}
