// Package parquet lets package data read Parquet files. Import it for that effect.
package parquet

import (
	"cmp"
	"encoding/binary"
	"fmt"
	"io"
	"math/big"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/parquet-go/parquet-go"
	"github.com/parquet-go/parquet-go/format"

	"github.com/bdl-studio/studio/models/data"
	"github.com/bdl-studio/studio/models/refusal"
)

func init() { data.RegisterFormat(data.Format{Name: "Parquet", Magic: "PAR1", Open: open}) }

// rows spreads a vector over columns, and joins other lists with bars.
type rows struct {
	reader  *parquet.GenericReader[any]
	columns []column
	batch   []parquet.Row
	waiting []parquet.Row
	err     error // of the last batch
	line    int
	cells   []string
}

type column struct {
	name   string
	write  func(parquet.Value) string
	spread int // the length of its lists of numbers, or 0
}

func open(source io.ReaderAt, size int64, _ string) (sheet data.Sheet, err error) {
	file, err := parquet.OpenFile(source, size, parquet.SkipPageIndex(true), parquet.SkipBloomFilters(true))
	if err != nil {
		return sheet, err
	}
	if unpacked(file) > data.MaxFileBytes || file.NumRows() > data.MaxEntries {
		return sheet, refusal.New("", "the table is above the limit of 4 GiB or 200 million rows", "use a part of it")
	}
	r := &rows{reader: parquet.NewGenericReader[any](file), batch: make([]parquet.Row, 64)}
	sheet.Rows, sheet.Close = r, func() { r.reader.Close() }
	if r.err = io.EOF; file.NumRows() > 0 { // the reader fails on a file with no row group
		r.refill()
	}
	leaves := slices.DeleteFunc(slices.Clone(file.Metadata().Schema), func(e format.SchemaElement) bool { return !e.Type.Valid })
	for i, path := range file.Schema().Columns() {
		leaf, _ := file.Schema().Lookup(path...)
		c := column{columnName(path), writerOf(leaf.Node.Type()), vectorLength(leaf, r.waiting)}
		if _, half := leaves[i].LogicalType.Value.(*format.Float16Type); half { // the library's types leave it out
			c.write = writeHalf
		}
		r.columns, sheet.Header = append(r.columns, c), append(sheet.Header, data.ListColumns(c.name, max(c.spread, 1))...)
	}
	return sheet, nil
}

// vectorLength returns the length of a column's first list of numbers, or 0. Lists of
// whole numbers that differ in length are ids or codes, and no vectors.
func vectorLength(leaf parquet.LeafColumn, first []parquet.Row) (length int) {
	kind := leaf.Node.Type().Kind()
	if leaf.MaxRepetitionLevel == 0 || kind == parquet.ByteArray {
		return 0
	}
	for _, row := range first {
		for index, values := range row.Range {
			if index != leaf.ColumnIndex || isAbsent(values) {
				continue
			}
			if length = cmp.Or(length, len(values)); length != len(values) && (kind == parquet.Int32 || kind == parquet.Int64) {
				return 0
			}
		}
	}
	return length
}

// isAbsent recognises a list that is null or empty, which the format writes as one null.
func isAbsent(list []parquet.Value) bool { return len(list) == 1 && list[0].IsNull() }

func unpacked(file *parquet.File) (bytes float64) {
	for _, group := range file.Metadata().RowGroups {
		for _, chunk := range group.Columns {
			bytes += float64(chunk.MetaData.TotalUncompressedSize)
		}
	}
	return bytes
}

// columnName leaves out the levels that only wrap a list, and gives a data
// frame's row numbers no name.
func columnName(path []string) string {
	name := strings.NewReplacer(".list.element", "", ".list.item", "").Replace(strings.Join(path, "."))
	if name == "__index_level_0__" {
		return ""
	}
	return name
}

func (r *rows) refill() {
	var n int
	if n, r.err = r.reader.ReadRows(r.batch); n == 0 && r.err == nil {
		r.err = io.ErrNoProgress
	}
	r.waiting = r.batch[:n]
}

func (r *rows) Next() (int, []string, error) {
	if len(r.waiting) == 0 && r.err == nil {
		r.refill()
	}
	if len(r.waiting) == 0 {
		return 0, nil, r.err
	}
	row := r.waiting[0]
	r.line, r.waiting, r.cells = r.line+1, r.waiting[1:], r.cells[:0]
	for index, values := range row.Range {
		c, start := r.columns[index], len(r.cells)
		if c.spread > 0 && isAbsent(values) {
			r.cells = append(r.cells, make([]string, c.spread)...)
			continue
		} else if c.spread > 0 && len(values) != c.spread {
			return 0, nil, refusal.New("", fmt.Sprintf("the list %q has %d numbers in row %d, but %d in the first", c.name, len(values), r.line, c.spread), "give every row a list of the same length")
		}
		for _, value := range values {
			if r.cells = append(r.cells, ""); !value.IsNull() {
				r.cells[len(r.cells)-1] = c.write(value)
			}
		}
		if c.spread == 0 && len(values) > 1 {
			r.cells = append(r.cells[:start], strings.Join(r.cells[start:], "|"))
		}
	}
	return r.line, r.cells, nil
}

func writerOf(t parquet.Type) func(parquet.Value) string {
	var logical format.LogicalTypeValue
	if annotated := t.LogicalType(); annotated != nil {
		logical = annotated.Value
	}
	switch logical := logical.(type) {
	case *format.DateType:
		return func(v parquet.Value) string {
			return time.Unix(int64(v.Int32())*secondsInDay, 0).UTC().Format(time.DateOnly)
		}
	case *format.TimestampType:
		perSecond := int64(time.Second / logical.Unit.Value.Duration())
		return func(v parquet.Value) string {
			return writeTime(v.Int64()/perSecond, v.Int64()%perSecond*(1e9/perSecond))
		}
	case *format.DecimalType:
		return func(v parquet.Value) string { return unscaled(v) + "e" + strconv.Itoa(-int(logical.Scale)) }
	case *format.UUIDType:
		return func(v parquet.Value) string {
			id := v.ByteArray()
			return fmt.Sprintf("%x-%x-%x-%x-%x", id[:4], id[4:6], id[6:8], id[8:10], id[10:])
		}
	case *format.IntType:
		if !logical.IsSigned {
			return func(v parquet.Value) string {
				return strconv.FormatUint(v.Uint64()<<(64-logical.BitWidth)>>(64-logical.BitWidth), 10)
			}
		}
	}
	return writePlain
}

const secondsInDay = 24 * 60 * 60

func writeTime(seconds, nanoseconds int64) string {
	return time.Unix(seconds, nanoseconds).UTC().Format("2006-01-02 15:04:05.999999999")
}

// unscaled returns the digits of a decimal, which bytes hold in two's complement.
func unscaled(v parquet.Value) string {
	if v.Kind() == parquet.Int32 || v.Kind() == parquet.Int64 {
		return writePlain(v)
	}
	bytes := v.ByteArray()
	n := new(big.Int).SetBytes(bytes)
	if len(bytes) > 0 && bytes[0] >= 0x80 {
		n.Sub(n, new(big.Int).Lsh(big.NewInt(1), uint(8*len(bytes))))
	}
	return n.String()
}

func writeHalf(v parquet.Value) string {
	return strconv.FormatFloat(data.HalfPrecision(binary.LittleEndian.Uint16(v.ByteArray())), 'f', -1, 32)
}

func writePlain(v parquet.Value) string {
	switch v.Kind() {
	case parquet.Boolean:
		return strconv.FormatBool(v.Boolean())
	case parquet.Int32:
		return strconv.Itoa(int(v.Int32()))
	case parquet.Int64:
		return strconv.FormatInt(v.Int64(), 10)
	case parquet.Int96: // Spark's times: nanoseconds, then a Julian day
		const julian1970 = 2_440_588
		stamp := v.Int96()
		return writeTime((int64(stamp[2])-julian1970)*secondsInDay, stamp.Int64())
	case parquet.Float:
		return strconv.FormatFloat(float64(v.Float()), 'f', -1, 32)
	case parquet.Double:
		return strconv.FormatFloat(v.Double(), 'f', -1, 64)
	}
	return strings.ToValidUTF8(string(v.ByteArray()), "?")
}
