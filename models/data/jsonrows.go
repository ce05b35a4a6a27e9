package data

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// jsonStart allows comments before the first record, so that they are refused as JSON.
var jsonStart = regexp.MustCompile(`^(\s*(#|//|\x60).*\n)*\s*(\[\s*)?\{\s*"`)

// jsonRows reads JSON Lines, or one array of objects, as a table. Its columns are
// the keys of the first records. Inner objects give "a.b", a list of numbers gives
// a column each, and other lists are joined with bars. Numbers stay as written.
type jsonRows struct {
	in      *input
	array   *json.Decoder // nil for JSON Lines
	line    int
	header  []string
	columns map[string]int
	first   []row // read ahead, to find the columns
	settled bool  // the columns are final
	noted   bool
	cells   []string
}

func (in *input) openJSON() (*Sheet, error) {
	r := &jsonRows{in: in, columns: map[string]int{}}
	in.audit.Format = "JSON Lines"
	if bytes.TrimSpace(in.head)[0] == '[' {
		in.audit.Format, r.array = "JSON", json.NewDecoder(in.text)
		if _, err := r.array.Token(); err != nil {
			return nil, r.refuseSyntax(err)
		}
	}
	for len(r.first) < sampleRows {
		if err := r.read(); err == io.EOF {
			break
		} else if err != nil {
			return nil, err
		}
		r.first = append(r.first, row{r.line, slices.Clone(r.cells)})
	}
	r.settled = true
	return &Sheet{Rows: r, Header: r.header}, nil
}

func (r *jsonRows) Next() (int, []string, error) {
	if len(r.first) > 0 {
		first := r.first[0]
		r.first = r.first[1:]
		return first.line, first.cells, nil
	}
	err := r.read()
	return r.line, r.cells, err
}

// read fills cells from the next record.
func (r *jsonRows) read() error {
	record, err := r.record()
	if err != nil {
		return err
	}
	r.in.pending = 0
	if record[0] != '{' {
		return r.refuseSyntax(errors.New("not an object"))
	}
	clear(r.cells)
	_, err = r.value(string(record), "", 0)
	return err
}

// record returns the next value, which is valid JSON with no space around it.
func (r *jsonRows) record() (record json.RawMessage, err error) {
	if r.array != nil {
		r.line++
		if r.array.More() {
			return record, r.refuseSyntax(r.array.Decode(&record))
		}
		if end, err := r.array.Token(); end != json.Delim(']') {
			return nil, r.refuseSyntax(errors.Join(io.ErrUnexpectedEOF, err))
		}
		if _, err := r.array.Token(); err != io.EOF {
			return nil, r.refuseSyntax(errors.Join(errors.New("text follows the array"), err))
		}
		r.array = nil // what is left of the text, nothing, then reads as no lines
		return nil, io.EOF
	}
	for len(record) == 0 {
		record, err = r.in.text.ReadBytes('\n')
		if r.line++; err != nil && (err != io.EOF || len(record) == 0) {
			return nil, err
		}
		record, r.in.pending = bytes.TrimSpace(record), 0
	}
	if !json.Valid(record) {
		return nil, r.refuseSyntax(json.Unmarshal(record, new(any)))
	}
	return record, nil
}

func (r *jsonRows) refuseSyntax(err error) error {
	if err == nil {
		return nil
	} else if r.in.err != nil && errors.Is(err, r.in.err) && r.in.err != io.EOF {
		return r.in.err
	}
	return r.in.refuse(r.line, fmt.Sprintf("the record is not a JSON object (%v)", err), `write one object on each line, such as {"id": "a", "text": "oak"}`)
}

// value stores the value at the start of valid JSON, and returns what follows it.
func (r *jsonRows) value(text, name string, depth int) (rest string, err error) {
	if depth > maxNesting {
		return "", r.in.refuse(r.line, fmt.Sprintf("the record is nested more than %d deep", maxNesting), "keep only the fields that are needed")
	}
	if text[0] != '{' && text[0] != '[' {
		cell, rest := jsonScalar(text)
		return rest, r.store(name, cell)
	}
	object := text[0] == '{'
	text = skipPunctuation(text[1:])
	for i := 0; text[0] != '}' && text[0] != ']'; i++ {
		inner := name
		if object {
			if inner, text = jsonScalar(text); name != "" {
				inner = name + "." + inner
			}
		} else if text[0] == '-' || text[0]-'0' <= 9 {
			inner += "[" + strconv.Itoa(i) + "]"
		}
		if text, err = r.value(text, inner, depth+1); err != nil {
			return "", err
		}
	}
	return skipPunctuation(text[1:]), nil
}

func (r *jsonRows) store(name, cell string) error {
	column, known := r.columns[name]
	switch {
	case known:
	case r.settled:
		if !r.noted {
			r.noted = true
			r.in.note("keys that the first %s lack, such as %s, were not read", count(sampleRows, "record"), quote(name))
		}
		return nil
	case len(r.header) == maxColumns:
		return r.in.refuseExcess(r.line, maxColumns, "column")
	default:
		column = len(r.header)
		r.columns[name], r.header, r.cells = column, append(r.header, name), append(r.cells, "")
	}
	if r.cells[column] != "" {
		if len(r.cells[column]) > 1<<16 { // joining is quadratic
			return r.in.refuse(r.line, "the list "+quote(name)+" is longer than 64 KiB", "write it as one string")
		}
		cell = r.cells[column] + "|" + cell
	}
	r.cells[column] = cell
	return nil
}

// jsonScalar returns the string, number or constant at the start of valid JSON.
func jsonScalar(text string) (cell, rest string) {
	if text[0] != '"' {
		end := strings.IndexAny(text, ",}] \t\n")
		if cell = text[:end]; cell == "null" {
			cell = ""
		}
		return cell, skipPunctuation(text[end:])
	}
	end, escaped := 1, false
	for ; text[end] != '"'; end++ {
		if text[end] == '\\' {
			end, escaped = end+1, true
		}
	}
	if cell = text[1:end]; escaped {
		var plain string
		json.Unmarshal([]byte(text[:end+1]), &plain) // valid, so it cannot fail
		cell = plain
	}
	return cell, skipPunctuation(text[end+1:])
}

func skipPunctuation(text string) string { return strings.TrimLeft(text, ",: \t\n") }
