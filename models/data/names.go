package data

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
)

// nameFile gives one text to each of some ids: a title, a label or a name.
type nameFile struct {
	*input
	ids, names []string
	lines      []int32
}

// numberedName matches a row such as "12,Nice Answer".
var numberedName = regexp.MustCompile(`^\d+(\s*[,;\t]|::)\s*[^\d\s]|^[^\t]+\t[^\t]+$`)

// parse reads a table of id,name, or a name on each line.
func (f *nameFile) parse() error {
	use, usual := UseTitle, titleNames+" word term token tag type"
	if f.file.Role == Labels {
		use, usual = UseLabel, labelNames+" category target y"
	}
	names := namesOf(itemIDNames, usual)
	names.narrow = true
	if f.isTable() || f.file.Role == Labels || f.mostLines(numberedName.Match) || f.hasHeader(names) {
		return f.parseTable(names, use, usual)
	}
	err := f.eachLine("remove it, or put a name there", func(line int, text []byte) error {
		f.names, f.lines = append(f.names, string(text)), append(f.lines, int32(line))
		return nil
	})
	f.ids = lineIDs(len(f.names))
	return err
}

// hasHeader reports whether text starts with a header of usual names.
func (in *input) hasHeader(names headerNames) bool {
	s, found := findSeparator(in.head, names)
	return found && s.name != "space" && findNamedHeader(firstRows(in.head, s), names) >= 0
}

func (f *nameFile) parseTable(names headerNames, use Use, usual string) error {
	t, err := openTable(f.input, names, "give a table of id,"+string(use)+", or one "+string(use)+" on each line")
	if err != nil {
		return err
	}
	p := t.pickColumns()
	id, name := p.pick(UseID, itemIDNames), p.pick(use, usual)
	if free := p.free(); name < 0 && (len(free) == 0 || len(free) > 2 || len(free) == 2 && id >= 0) {
		return p.refuseColumns("no header says which column holds the "+string(use), fmt.Sprintf(`name the columns "id" and %q`, use))
	} else if name < 0 {
		name = p.take(free[len(free)-1])
	}
	id = p.orNext(id)
	if err := p.settle(one(UseID, id), one(use, name)); err != nil {
		return err
	}
	var ids interner
	err = t.each(func(cells []string) error {
		row := int32(len(f.names))
		if id < 0 && row > 0 && t.line != int(f.lines[row-1])+1 {
			return f.refuse(t.line-1, "the line is blank, and in this format a line's position is its id", "remove it, or fill it in")
		} else if id >= 0 {
			if row, err = f.numberID(&ids, cells[id], "item", t.line); err != nil {
				return err
			}
		} else if row == maxIDs {
			return f.refuseExcess(t.line, maxIDs, "row")
		}
		switch {
		case int(row) == len(f.names):
			f.names, f.lines = append(f.names, strings.Clone(cells[name])), append(f.lines, int32(t.line))
		case f.names[row] == cells[name]:
			f.audit.drop(Duplicate, t.line)
		default:
			return f.refuse(t.line, fmt.Sprintf("the id %s already has the %s %s", quote(cells[id]), use, quote(f.names[row])), "keep one row for each id")
		}
		return nil
	})
	if f.ids = ids.texts; id < 0 {
		f.ids = lineIDs(len(f.names))
	}
	return err
}

// arrange returns the name of each of ids, or "". noun says what they are.
func (f *nameFile) arrange(ids []string, noun string) ([]string, error) {
	names, found := make([]string, len(ids)), 0
	for i, row := range placesAmong(f.ids, ids) {
		if row < 0 {
			f.audit.drop(UnknownID, int(f.lines[i]))
		} else {
			names[row] = f.names[i]
			found++
		}
	}
	if found == 0 {
		return nil, f.refuse(0, fmt.Sprintf("none of its ids (%s) is among the %ss of the other files (%s)", quoteSome(f.ids), noun, quoteSome(ids)),
			"write ids the same way in both files; in a format with no ids they are line numbers from 0")
	}
	if f.file.Role == Labels && !slices.Contains(f.uses, UseID) && len(f.ids) != len(ids) {
		return nil, f.refuse(0, fmt.Sprintf("it has %s for %s", count(len(f.ids), "label"), count(len(ids), noun)), "give one label for each, in order, or a table of id,label")
	}
	f.note("matched %s of %s", withCommas(found), count(len(ids), noun))
	return names, nil
}

// rename returns ids with their names in their place. The file may be nil.
func (f *nameFile) rename(ids []string, noun string) ([]string, error) {
	if f == nil {
		return ids, nil
	}
	names, err := f.arrange(ids, noun)
	for i, name := range names {
		if name == "" {
			names[i] = ids[i]
		}
	}
	return names, err
}

// newClasses numbers labels, of which an empty one is none.
func newClasses(labels []string) Classes {
	names, rows := mergeIDs(labels)
	classes := Classes{names, rows[0]}
	if blank := int32(slices.Index(names, "")); blank >= 0 {
		classes.Names = slices.Delete(names, int(blank), int(blank)+1)
		for i, class := range classes.Of {
			if class == blank {
				classes.Of[i] = -1
			} else if class > blank {
				classes.Of[i]--
			}
		}
	}
	return classes
}

// noteLookalikes points out values that differ only in case, width, the coding of
// accents or a full stop. They are kept apart, as they were typed.
func (in *input) noteLookalikes(values []string) {
	seen, n := map[string]string{}, 0
	var first, second string
	for _, value := range values {
		key := strings.TrimSuffix(string(fold([]byte(value))), ".")
		if other, alike := seen[key]; !alike {
			seen[key] = value
		} else if n++; n == 1 {
			first, second = other, value
		}
	}
	if n > 0 {
		in.note("%s spelled almost like another, such as %s and %s, stayed apart", count(n, "value"), quote(first), quote(second))
	}
}
