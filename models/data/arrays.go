package data

import (
	"bytes"
	"cmp"
	"encoding/binary"
	"fmt"
	"io"
	"math"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// array is an array from an npy or IDX file, seen as a matrix with a row for each
// step of its first axis.
type array struct {
	name        string
	shape       []int
	rows, width int
	kind        byte // as in NumPy: f, i, u, b, or U and S for text
	size        int  // bytes in an element
	order       binary.ByteOrder
	byColumn    bool
	content     []byte
}

const npyMagic = "\x93NUMPY"

// npyHeader is read here, and not by npyio, so that a shape is checked before
// anything is allocated for it and no pickle is ever opened.
var npyHeader = regexp.MustCompile(`^\{'descr': '([<>|=])([fiubUS])(\d{1,6})', 'fortran_order': (True|False), 'shape': \(([\d, L]*)\)`)

func (in *input) readNPY(content []byte) (*array, error) {
	start, length := 10, 0
	if len(content) > 12 && bytes.HasPrefix(content, []byte(npyMagic)) {
		if length = int(binary.LittleEndian.Uint16(content[8:])); content[6] > 1 {
			start, length = 12, int(binary.LittleEndian.Uint32(content[8:])&math.MaxInt32)
		}
	}
	if length == 0 || length > len(content)-start {
		return nil, in.refuseDamagedArray()
	}
	const fix = "save a plain array of numbers or text, as with astype(float) or astype(str)"
	field := npyHeader.FindStringSubmatch(string(content[start : start+length]))
	if field == nil {
		return nil, in.refuse(0, "the array holds objects, records or another type that is not read", fix)
	}
	a := &array{kind: field[2][0], order: binary.LittleEndian, byColumn: field[4] == "True", content: content[start+length:]}
	if field[1] == ">" {
		a.order = binary.BigEndian
	}
	a.size, _ = strconv.Atoi(field[3])
	if a.kind == 'U' {
		a.size *= 4
	}
	if a.size == 0 || a.numeric() && (!slices.Contains([]int{1, 2, 4, 8}, a.size) || a.kind == 'f' && a.size == 1) {
		return nil, in.refuse(0, "the array holds objects, records or another type that is not read", fix)
	}
	for _, digits := range strings.FieldsFunc(field[5], func(r rune) bool { return r < '0' || r > '9' }) {
		n, _ := wholeNumber(digits)
		a.shape = append(a.shape, int(min(n, MaxEntries+1)))
	}
	return a, in.checkArray(a)
}

var idxTypes = map[byte]struct {
	kind byte
	size int
}{0x08: {'u', 1}, 0x09: {'i', 1}, 0x0b: {'i', 2}, 0x0c: {'i', 4}, 0x0d: {'f', 4}, 0x0e: {'f', 8}}

func isIDX(magic string) bool {
	return len(magic) >= 4 && magic[:2] == "\x00\x00" && idxTypes[magic[2]].size > 0 && magic[3] >= 1 && magic[3] <= 4
}

func (in *input) readIDX(content []byte) (*array, error) {
	start := 4 + 4*int(content[3])
	if len(content) < start {
		return nil, in.refuseDamagedArray()
	}
	element := idxTypes[content[2]]
	a := &array{kind: element.kind, size: element.size, order: binary.BigEndian, content: content[start:]}
	for at := 4; at < start; at += 4 {
		a.shape = append(a.shape, int(min(a.order.Uint32(content[at:]), MaxEntries+1)))
	}
	return a, in.checkArray(a)
}

// checkArray sets the rows and width, and compares them with the content. An array
// with no axes gets no rows.
func (in *input) checkArray(a *array) error {
	elements := int64(1)
	for _, n := range a.shape {
		if elements *= int64(n); elements > MaxEntries {
			return in.refuseExcess(0, MaxEntries, "value")
		}
	}
	if int64(len(a.content)) != elements*int64(a.size) {
		return in.refuseDamagedArray()
	}
	if len(a.shape) > 0 && elements > 0 {
		a.rows, a.width = a.shape[0], int(elements)/a.shape[0]
	}
	if a.width > maxColumns*2 { // room for an image of 256 × 256 × 3
		return in.refuseExcess(0, maxColumns*2, "column")
	}
	return nil
}

func (in *input) refuseDamagedArray() error {
	return in.refuse(0, "the array is damaged or cut short", "save or download it again")
}

// refuseUnusable refuses a number of an array that is not finite or is too large.
func (in *input) refuseUnusable(row int, value float64) error {
	return in.refuse(row+1, fmt.Sprintf("the value %v is not a finite number of usable size", value), "correct it or remove the row")
}

func (a *array) numeric() bool { return a.kind != 'U' && a.kind != 'S' }

// element returns the bytes at a row and a column, which runs over the later axes
// with the last fastest.
func (a *array) element(row, column int) []byte {
	at := row*a.width + column
	if a.byColumn {
		at = 0
		for _, n := range slices.Backward(a.shape[1:]) {
			at, column = at*n+column%n, column/n
		}
		at = at*a.rows + row
	}
	return a.content[at*a.size:][:a.size]
}

func (a *array) bits(element []byte) uint64 {
	switch a.size {
	case 1:
		return uint64(element[0])
	case 2:
		return uint64(a.order.Uint16(element))
	case 4:
		return uint64(a.order.Uint32(element))
	}
	return a.order.Uint64(element)
}

func (a *array) signed(bits uint64) int64 { return int64(bits<<(64-8*a.size)) >> (64 - 8*a.size) }

func (a *array) number(row, column int) float64 {
	bits := a.bits(a.element(row, column))
	switch {
	case a.kind == 'i':
		return float64(a.signed(bits))
	case a.kind != 'f':
		return float64(bits)
	case a.size == 2:
		return HalfPrecision(uint16(bits))
	case a.size == 4:
		return float64(math.Float32frombits(uint32(bits)))
	}
	return math.Float64frombits(bits)
}

// HalfPrecision decodes an IEEE 754 number of 16 bits.
func HalfPrecision(bits uint16) float64 {
	sign, exponent, fraction := 1-2*float64(bits>>15), int(bits>>10&31), float64(bits&1023)
	switch {
	case exponent == 0:
		return sign * math.Ldexp(fraction, -24)
	case exponent < 31:
		return sign * math.Ldexp(1024+fraction, exponent-25)
	case fraction == 0:
		return math.Inf(int(sign))
	}
	return math.NaN()
}

// cell writes an element as text. Whole numbers keep every digit.
func (a *array) cell(row, column int) string {
	element := a.element(row, column)
	switch a.kind {
	case 'S':
		return strings.ToValidUTF8(string(bytes.TrimRight(element, "\x00")), "?")
	case 'U':
		var text []rune
		for ; len(element) > 0 && a.order.Uint32(element) != 0; element = element[4:] {
			text = append(text, rune(a.order.Uint32(element)))
		}
		return string(text)
	case 'i':
		return strconv.FormatInt(a.signed(a.bits(element)), 10)
	case 'f':
		return strconv.FormatFloat(a.number(row, column), 'f', -1, max(8*a.size, 32))
	}
	return strconv.FormatUint(a.bits(element), 10)
}

// arrayRows shows arrays of equal length, side by side, as a table.
type arrayRows struct {
	arrays []*array
	next   int
	cells  []string
}

func (r *arrayRows) Next() (int, []string, error) {
	if r.next == r.arrays[0].rows {
		return 0, nil, io.EOF
	}
	r.cells = r.cells[:0]
	for _, a := range r.arrays {
		for column := range a.width {
			r.cells = append(r.cells, a.cell(r.next, column))
		}
	}
	r.next++
	return r.next, r.cells, nil
}

func (in *input) readLoneArray(format string, decode func([]byte) (*array, error), stream io.Reader, parse func() error) error {
	in.audit.Format = format
	content, err := in.readUpTo(stream, MaxHeldBytes)
	if err != nil {
		return err
	}
	a, err := decode(content)
	if err != nil {
		return err
	} else if a.rows == 0 {
		return in.refuse(0, "the array has no rows", "save an array with a row for each entry")
	}
	in.arrays = []*array{a}
	in.sheet = &Sheet{Rows: &arrayRows{arrays: in.arrays}, Header: []string{}}
	return parse()
}

func (in *input) readNPZ(members []member, parse func() error) error {
	in.audit.Format = "npz"
	in.sheet = &Sheet{Name: in.file.Reading.Sheet, Header: []string{}}
	for _, m := range members {
		in.sheet.Choices = append(in.sheet.Choices, strings.TrimSuffix(path.Base(m.name), path.Ext(m.name)))
	}
	names := in.sheet.Choices
	if in.sheet.Name != "" {
		names = strings.Split(in.sheet.Name, ",")
	} else if slices.Contains(names, "format") && slices.Contains(names, "shape") {
		return in.refuse(0, "this is a SciPy sparse matrix", "save it in the svmlight format, or as a dense array")
	}
	places := firstPlaces(in.sheet.Choices)
	for _, name := range names {
		at, found := places[strings.TrimSpace(name)]
		if !found {
			return in.refuse(0, "it holds no array named "+quote(name), "use one of "+quoteSome(in.sheet.Choices))
		}
		content, err := in.readMember(members[at], MaxHeldBytes-in.size)
		if err != nil {
			return err
		}
		a, err := in.inside(name).readNPY(content)
		if err != nil {
			return err
		}
		if a.name = in.sheet.Choices[at]; a.rows > 0 {
			in.arrays = append(in.arrays, a)
		}
	}
	if len(in.arrays) == 0 {
		return in.refuse(0, "the array has no rows", "save an array with a row for each entry")
	}
	// By the usual names, y follows x, and so becomes a table's target.
	slices.SortStableFunc(in.arrays, func(a, b *array) int { return cmp.Compare(min(b.width, 2), min(a.width, 2)) })
	for _, a := range in.arrays {
		if first := in.arrays[0]; a.rows != first.rows {
			return in.refuse(0, fmt.Sprintf("the array %s has %s, but %s has %s", quote(a.name), count(a.rows, "row"), quote(first.name), count(first.rows, "row")),
				"name the arrays to read with --sheet, with commas between")
		}
		in.sheet.Header = append(in.sheet.Header, ListColumns(a.name, a.width)...)
	}
	in.sheet.Rows = &arrayRows{arrays: in.arrays}
	return parse()
}

// ListColumns names the columns that a list of n numbers is spread over.
func ListColumns(name string, n int) []string {
	if n == 1 {
		return []string{name}
	}
	names := make([]string, n)
	for i := range names {
		names[i] = name + "[" + strconv.Itoa(i) + "]"
	}
	return names
}
