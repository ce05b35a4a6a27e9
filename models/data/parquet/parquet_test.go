package parquet

import (
	"bytes"
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/parquet-go/parquet-go"

	"github.com/bdl-studio/studio/models/data"
	"github.com/bdl-studio/studio/models/refusal"
)

func fileOf[T any](t *testing.T, rows ...T) []byte {
	var out bytes.Buffer
	if err := parquet.Write(&out, rows, parquet.Compression(&parquet.Snappy), parquet.MaxRowsPerRowGroup(100)); err != nil {
		t.Fatal(err)
	}
	return out.Bytes()
}

func load(role data.Role, content []byte) (*data.Set, error) {
	return data.Load([]data.File{data.FromBytes(role, "a.parquet", content)}, data.Options{})
}

func TestTypedColumns(t *testing.T) {
	type rating struct {
		User   uint64    `parquet:"user"`
		Item   string    `parquet:"item,dict"`
		Rating int32     `parquet:"rating,decimal(1:3)"`
		Time   time.Time `parquet:"time,timestamp(microsecond)"`
	}
	var rows []rating
	for i := range 250 {
		rows = append(rows, rating{1<<63 + 1, fmt.Sprintf("i%03d", i), 45, time.Unix(1e9+int64(i), 5e8)})
	}
	content := fileOf(t, rows...)
	set, err := load(data.Ratings, content)
	if err != nil {
		t.Fatal(err)
	}
	if got, want := fmt.Sprint(set.Users.IDs, set.Ratings.Len(), set.Ratings.Value[249], set.Times[249]), "[9223372036854775809] 250 4.5 1000000249"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
	if _, err := load(data.Ratings, content[:len(content)-20]); !refusal.Is(err) {
		t.Errorf("a cut file gave %v", err)
	}
}

func TestLists(t *testing.T) {
	type item struct {
		ID     string    `parquet:"id"`
		Vector []float32 `parquet:"vector,list"`
		Title  *string   `parquet:"title,optional"`
	}
	set, err := load(data.Content, fileOf(t, item{ID: "a", Vector: []float32{0.1, -2}}))
	if err != nil {
		t.Fatal(err)
	}
	if got := fmt.Sprint(set.Content.Columns, set.Content.Values.Value); got != "[vector[0] vector[1]] [0.1 -2]" {
		t.Errorf("got %s", got)
	}
	_, err = load(data.Content, fileOf(t, item{ID: "a", Vector: []float32{1, 2}}, item{ID: "b", Vector: []float32{1}}))
	if !refusal.Is(err) || !strings.Contains(err.Error(), "in row 2") {
		t.Errorf("lists of two lengths gave %v", err)
	}
}

// pandas wrote these with pyarrow: a frame less its second row, and one with no rows.
func TestFilesFromPandas(t *testing.T) {
	set, err := data.Load([]data.File{data.FromPath(data.Table, "testdata/filtered.parquet")}, data.Options{})
	if err != nil {
		t.Fatal(err)
	}
	const want = "[{half number [0.5 -2 NaN] []} {codes category [1 0 NaN] [3 1|2]} {vector[0] number [NaN 1 3] []} {vector[1] number [NaN 2 4] []}] {y number [10 30 40] []}"
	if got := fmt.Sprint(set.Table.Inputs.Columns, set.Table.Target); got != want {
		t.Errorf("got  %s\nwant %s", got, want)
	}
	if _, err = data.Load([]data.File{data.FromPath(data.Table, "testdata/empty.parquet")}, data.Options{}); !strings.Contains(fmt.Sprint(err), "no rows") {
		t.Errorf("an empty table gave %v", err)
	}
}
