//go:build long && linux

package main

import (
	"bufio"
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/bdl-studio/studio/models/data"
)

func (p program) inspect(args ...string) (audit data.Audit, megabytes int64) {
	p.Helper()
	output, megabytes := p.run(append([]string{"data", "inspect", "--json"}, args...)...)
	if err := json.Unmarshal(output, &audit); err != nil {
		p.Fatal(err)
	}
	return audit, megabytes
}

func TestLongBenchmarksLoadAsPublished(t *testing.T) {
	p := buildProgram(t)
	for files, want := range map[string]string{
		"ratings=DATA/ml-latest-small/ratings.csv.gz content=DATA/ml-latest-small/movies.csv":                                "610 9742 100836 [{words 8000}]",
		"ratings=DATA/citeulike-a/users.dat.gz links=DATA/citeulike-a/citations.dat":                                         "5551 16980 204986 [{links 44661} {isolated items 5299}]",
		"ratings=DATA/citeulike-t/users.dat content=DATA/citeulike-t/mult.dat.gz vocabulary=DATA/citeulike-t/vocabulary.dat": "7947 25975 134860 [{words 20000}]",
		"content=DATA/cora/cora.content.gz links=DATA/cora/cora.cites":                                                       "0 2708 0 [{words 1433} {links 5278} {labels 7}]",
		"content=DATA/mnist/t10k-images-idx3-ubyte.gz labels=DATA/mnist/t10k-labels-idx1-ubyte.gz":                           "0 10000 0 [{columns 784} {labels 10}]",
		"events=DATA/stackoverflow/time-1-test.txt.gz event-types=DATA/stackoverflow/event-1-test.txt":                       "0 0 0 [{sequences 1326} {events 97233} {types 22}]",
		"series=DATA/etth1/ETTh1.csv.gz":   "0 0 0 [{series 7} {values 121940}]",
		"table=DATA/uci/concrete/data.txt": "0 0 0 [{rows 1030} {inputs 8}]",
	} {
		if a, _ := p.inspect(strings.Fields(files)...); fmt.Sprint(a.Users, a.Items, a.Ratings, a.Counts) != want {
			t.Errorf("%s: got %v, want %s", files, fmt.Sprint(a.Users, a.Items, a.Ratings, a.Counts), want)
		}
	}
}

// writeLarge writes ratings by as many users as there are items, 100 each on
// average and in no order, and an abstract of 150 words for each item.
func writeLarge(t *testing.T, items int) (ratings, content string) {
	random := rand.New(rand.NewPCG(1, 2))
	write := func(role, header string, rows int, row func(w *bufio.Writer, i int)) string {
		file, err := os.Create(filepath.Join(t.TempDir(), role+".csv"))
		if err != nil {
			t.Fatal(err)
		}
		defer file.Close()
		w := bufio.NewWriter(file)
		w.WriteString(header)
		for i := range rows {
			row(w, i)
		}
		if err := w.Flush(); err != nil {
			t.Fatal(err)
		}
		return role + "=" + file.Name()
	}
	ratings = write("ratings", "user,item,rating,time\n", 100*items, func(w *bufio.Writer, _ int) {
		fmt.Fprintf(w, "%d,%d,%d.5,%d\n", random.IntN(items), random.IntN(1+random.IntN(items)), random.IntN(5), 1e9+random.IntN(1e8))
	})
	content = write("content", "id,abstract\n", items, func(w *bufio.Writer, item int) {
		fmt.Fprintf(w, `%d,"`, item)
		for range 150 {
			w.WriteString("con")
			for word := random.IntN(1 + random.IntN(1+random.IntN(60_000))); word > 0; word /= 26 {
				w.WriteByte(byte('a' + word%26))
			}
			w.WriteString([]string{". ", ", ", "-", " "}[min(random.IntN(25), 3)])
		}
		w.WriteString("\"\n")
	})
	return ratings, content
}

// The times are logged, and not judged.
func TestLongLargeDataFitsInLinearMemory(t *testing.T) {
	p := buildProgram(t)
	var peaks [2][3]int64
	for i, items := range []int{10_000, 100_000} {
		ratings, content := writeLarge(t, items)
		audit, megabytes := p.inspect(ratings)
		if peaks[i][0] = megabytes; audit.Files[0].Read != 100*items {
			t.Errorf("read %d ratings", audit.Files[0].Read)
		}
		_, peaks[i][1] = p.inspect(content)
		_, peaks[i][2] = p.run("train", "cdl", "--data", ratings, "--data", content, "--epochs", "1", "--out", filepath.Join(t.TempDir(), "run"))
	}
	for i, limit := range []int64{500, 1000, 2000} {
		if small, large := peaks[0][i], peaks[1][i]; large > limit || large > 11*small {
			t.Errorf("%s took %d MB, and %d MB at a tenth of the size", []string{"reading ratings", "tokenising", "training"}[i], large, small)
		}
	}
}
