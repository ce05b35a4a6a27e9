package data

import (
	"bytes"
	"cmp"
	"errors"
	"slices"
	"strconv"

	"github.com/bdl-studio/studio/models/refusal"
)

// Preview shows how the start of one file would be read.
type Preview struct {
	Format string `json:"format"` // such as "CSV", "Parquet" or "LDA-C"
	// Role is the file's own or, if it has none, a proposal.
	Role Role `json:"role"`
	// Reading is the file's own with the separator, header and sheet that were
	// found. Its columns are left as they were given.
	Reading Reading `json:"reading"`
	// Sheets lists the choices of Reading.Sheet, if there are any.
	Sheets []string `json:"sheets"`
	// Columns is empty unless the file is a table.
	Columns []PreviewColumn `json:"columns"`
	// Rows holds the first rows, with long cells cut. A line format has one cell a row.
	Rows []PreviewRow `json:"rows"`
	// Problem is set if the file cannot be read so. The rest is filled in as far as
	// reading got, so that the choices can be corrected.
	Problem *refusal.Error `json:"problem,omitempty"`
	// NeedsEncoding says that the problem is to choose one of Encodings.
	NeedsEncoding bool `json:"needsEncoding,omitempty"`
}

// PreviewColumn is a column and the use that it would have.
type PreviewColumn struct {
	Name string `json:"name"` // its header, or "column 3"
	Key  string `json:"key"`  // what to call it in a ColumnChoice
	Use  Use    `json:"use"`
}

// PreviewRow is a row of data.
type PreviewRow struct {
	Line  int      `json:"line"`
	Cells []string `json:"cells"`
}

// The size of a preview.
const (
	shownRows = 20
	shownCell = 200 // characters
)

// PreviewFile reads the start of a file, whose role may be empty. It then opens
// the file twice.
func PreviewFile(file File) Preview {
	p := Preview{Role: file.Role, Reading: file.Reading, Sheets: []string{}, Columns: []PreviewColumn{}, Rows: []PreviewRow{}}
	in := &input{file: file, preview: &p}
	var err error
	if file.Role == "" {
		err = in.read(func() (err error) {
			p.Role, err = in.proposeRole()
			return err
		})
	} else {
		err = checkRole(file.Role, file.Name)
	}
	if file.Role = p.Role; err == nil {
		var parse func() error
		in, parse = new(loader).add(file, Options{})
		in.preview = &p
		err = in.read(parse)
	}
	p.Problem, _ = errors.AsType[*refusal.Error](err)
	p.NeedsEncoding = needsEncoding(err)
	p.fill(in)
	return p
}

// fill shows as much as was found.
func (p *Preview) fill(in *input) {
	p.Format, p.Sheets = in.audit.Format, append(p.Sheets, in.members...)
	p.Reading.Sheet = cmp.Or(in.member, p.Reading.Sheet)
	if in.sheet != nil && in.member == "" {
		p.Sheets, p.Reading.Sheet = append(p.Sheets, in.sheet.Choices...), cmp.Or(in.sheet.Name, p.Reading.Sheet)
	}
	t := in.table
	if t == nil {
		for i, line := range bytes.SplitN(in.head, []byte{'\n'}, shownRows+1) {
			if i < shownRows && len(line) > 0 {
				p.Rows = append(p.Rows, PreviewRow{i + 1, []string{shorten(string(bytes.ToValidUTF8(line, nil)), shownCell)}})
			}
		}
		return
	}
	if p.Reading.Separator = t.separator; in.sheet == nil || in.sheet.Header == nil {
		if p.Reading.Header = "none"; in.headerLine > 0 {
			p.Reading.Header = strconv.Itoa(in.headerLine)
		}
	}
	for column := range min(t.width, shownColumns) {
		name := t.columnName(column)
		shown := PreviewColumn{Name: shorten(name, shownCell), Key: "#" + strconv.Itoa(column+1), Use: UseIgnore}
		if t.header != nil && plainName(name) != "" && name == shown.Name && name[0] != '#' && !isWhole(name) &&
			slices.Index(t.header, name) == column && !slices.Contains(t.header[column+1:], name) {
			shown.Key = name
		}
		if in.uses != nil {
			shown.Use = in.uses[column]
		}
		p.Columns = append(p.Columns, shown)
	}
	for _, r := range t.sample[:min(len(t.sample), shownRows)] {
		cells := make([]string, len(p.Columns))
		for i := range min(len(cells), len(r.cells)) {
			cells[i] = shorten(r.cells[i], shownCell)
		}
		p.Rows = append(p.Rows, PreviewRow{r.line, cells})
	}
}
