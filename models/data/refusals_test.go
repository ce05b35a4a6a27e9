package data

import (
	"io"
	"path/filepath"
	"strings"
	"testing"
)

func TestRefusals(t *testing.T) {
	long := zipped(strings.Repeat("user,item\nu,a\n", 20_000))
	for _, c := range []struct {
		name        string
		texts       texts
		where, says string
	}{
		{"no files", texts{}, "", "no data files"},
		{"unknown role", texts{"stars": "u,a"}, "stars", "not a data role"},
		{"test alone", texts{Test: "u,a"}, "test", "needs a ratings file"},
		{"vocabulary alone", texts{Ratings: "u,a", Vocabulary: "oak"}, "vocabulary", "needs a content file"},
		{"empty", texts{Ratings: " \n"}, "ratings", "empty"},
		{"only a header", texts{Ratings: "user,item\n"}, "ratings", "no rows"},
		{"gzip header", texts{Ratings: "\x1f\x8bnonsense here"}, "ratings", "gzip"},
		{"gzip cut short", texts{Ratings: long[:len(long)-30]}, "ratings", "gzip"},
		{"gzip checksum", texts{Ratings: long[:len(long)-8] + "12345678"}, "ratings", "gzip"},
		{"GBK", texts{Ratings: "\xd3\xc3\xbb\xa7,\xce\xef\xc6\xb7\n\xbc\xd7,a"}, "ratings, line 1", "save it as UTF-8"},
		{"late Latin-1", texts{Ratings: "\ufeff" + strings.Repeat("u,a\n", 50_000) + "caf\xe9,a\n"}, "ratings, line 50001", "save it as UTF-8"},
		{"UTF-16 with no mark", texts{Ratings: "u\x00,\x00a\x00"}, "ratings, line 1", "save it as UTF-8"},
		{"prose", texts{Ratings: "\nhello there\n"}, "ratings, line 2", "not in a known format"},

		{"short row", texts{Ratings: "user,item,rating\n\nu,a,1\nu,b\n"}, "ratings, line 4", "2 cells"},
		{"short first row", texts{Ratings: "u\nu,a\nu,b\n"}, "ratings, line 1", "1 cell"},
		{"long row", texts{Ratings: "user,item,rating\nu,a,4,5\n"}, "ratings, line 2", "4 cells"},
		{"open quote", texts{Ratings: "u,a\nu,\"b\nu,c\n"}, "ratings, line 2", "quotation mark"},
		{"open quote among tabs", texts{Content: "id\ttext\na\t\"oak\nb\telm\n"}, "content, line 2", "quotation mark"},
		{"empty id", texts{Ratings: "u,a\n,b\n"}, "ratings, line 2", "user id is empty"},
		{"long id", texts{Ratings: "u," + strings.Repeat("a", maxIDBytes+1)}, "ratings, line 1", "longer than 1,024 bytes"},
		{"too many columns", texts{Content: "a" + strings.Repeat(",1", maxColumns)}, "content, line 1", "100,000 columns"},
		{"unclear header", texts{Ratings: "user,x,y\nu,a,b\n"}, "ratings, line 1", "which columns"},
		{"column twice", texts{Ratings: "user,item,rating,Rating\nu,a,1,2\n"}, "ratings, line 1", "two columns"},
		{"NaN", texts{Ratings: "u,a,NaN\nu,b,1\n"}, "ratings, line 1", "finite"},
		{"infinity", texts{Ratings: "u,a,1\nu,b,-inf\n"}, "ratings, line 2", "finite"},
		{"overflow", texts{Ratings: "u,a,1\nu,b,1e39\n"}, "ratings, line 2", "finite"},
		{"word for a rating", texts{Ratings: "u1,a,good\nu2,b,1\nu3,b,1\n"}, "ratings, line 1", "not a number"},
		{"no positive", texts{Ratings: "u,a,0\nu,b,-1\n"}, "ratings", "no rating above 0"},
		{"thousands or decimals", texts{Ratings: "u\ta\t1,234\n"}, "ratings, line 1", "decimals or thousands"},
		{"two decimal marks", texts{Ratings: "u;a;1.25\nu;b;4,5\n"}, "ratings, line 2", "has a point"},
		{"day or month", texts{Ratings: "user,item,date\nu,a,1/1/2024\nu,b,03/04/2024\n"}, "ratings, line 3", "day or the month"},
		{"day then month", texts{Ratings: "user,item,date\nu,a,13/04/2024\nu,b,04/13/2024\n"}, "ratings, line 3", "written like"},
		{"two layouts", texts{Ratings: "user,item,date\nu,a,2024-04-13\nu,b,1700000000\n"}, "ratings, line 3", "written like"},
		{"no such day", texts{Ratings: "user,item,date\nu,a,2024-02-30\n"}, "ratings, line 2", "not a time"},
		{"spreadsheet days", texts{Ratings: "user,item,date\nu,a,45325.5\n"}, "ratings, line 2", "day numbers"},

		{"wrong list length", texts{Ratings: "1 4\n3 1 2\n"}, "ratings, line 2", "count 3 but lists 2 items"},
		{"word in a list", texts{Ratings: "1 x\n1 2\n1 3\n"}, "ratings, line 1", "not an item number"},
		{"blank list", texts{Ratings: "1 4\n\n1 2\n"}, "ratings, line 2", "write 0"},
		{"empty lists", texts{Ratings: "0\n0\n"}, "ratings", "no ratings"},
		{"test overlaps", texts{Ratings: "u,a,1\nu,b,0", Test: "u,b,5"}, "test", `1 pair with ratings, such as user "u" and item "b"`},
		{"held-out files overlap", texts{Ratings: "u,a", Validation: "u,b", Test: "u,b"}, "test", "with validation"},

		{"wrong LDA-C length", texts{Content: "2 1:1 2:1\n3 1:1 2:1\n1 4:1\n"}, "content, line 2", "count 3 but has 2 pairs"},
		{"only a wrong length", texts{Content: "3 0:1 2:1\n"}, "content, line 1", "count 3"},
		{"svmlight from 0", texts{Content: "1 1:1 2:1\n-1 0:1\n"}, "content, line 2", "from 1"},
		{"bad pair", texts{Content: "1 1:1\n2 1:1 7\n"}, "content, line 2", `"7" is not a word:value pair`},
		{"NaN in a pair", texts{Content: "1 1:nan\n"}, "content, line 1", "finite"},
		{"huge word number", texts{Content: "1 2000000000:1\n"}, "content, line 1", "above the limit"},
		{"no words", texts{Content: "0\n0\n"}, "content", "every row is empty"},
		{"beyond the vocabulary", texts{Content: "1 0:1\n0\n1 2:1\n", Vocabulary: "oak\nelm\n"}, "content, line 3", "word 2 is beyond the 2 words"},
		{"blank word", texts{Content: "1 0:1\n", Vocabulary: "oak\n\nelm\n"}, "vocabulary, line 2", "blank"},
		{"foreign vocabulary", texts{Content: "a,oak", Vocabulary: "cod"}, "vocabulary", "none of the words"},
		{"vocabulary for numbers", texts{Content: "id,x\na,1", Vocabulary: "cod"}, "vocabulary", "numeric columns"},
		{"only stop words", texts{Content: "id,text\na,of the 12"}, "content", "stop words"},
		{"no id", texts{Ratings: "u,0", Content: "text,title\noak,Trees"}, "content, line 1", "no id column"},
		{"two rows of numbers", texts{Content: "id,x\na,1\na,2"}, "content, line 3", "already has a row"},
		{"units", texts{Content: "id,x,y,z\na,1,2,12 kg"}, "content, line 2", `"12 kg" is not a number`},
		{"unrelated files", texts{Ratings: "u,a", Content: "1 0:1"}, "content", "none of its ids"},
	} {
		t.Run(c.name, func(t *testing.T) {
			_, err := Load(c.texts.files(), Options{})
			expectRefusal(t, err, c.where, c.says)
		})
	}
}

func TestUnusablePathsAreRefused(t *testing.T) {
	folder := t.TempDir()
	missing := filepath.Join(folder, "missing.csv")
	_, err := Load([]File{FromPath(Ratings, missing)}, Options{})
	expectRefusal(t, err, missing, "no such file")
	_, err = Load([]File{FromPath(Ratings, folder)}, Options{})
	expectRefusal(t, err, folder, "no files in it")
	_, err = Load([]File{FromPath(Ratings, "a.csv"), FromPath(Ratings, "b.csv")}, Options{})
	expectRefusal(t, err, "b.csv", "already taken by a.csv")
}

// endless repeats one byte for ever.
type endless byte

func (b endless) Read(p []byte) (int, error) {
	for i := range p {
		p[i] = byte(b)
	}
	return len(p), nil
}

func TestEndlessLineIsRefused(t *testing.T) {
	for _, start := range []string{"1 2\n1 3\n", "u,a\nu,b\n"} {
		open := func() (io.ReadCloser, error) {
			return io.NopCloser(io.MultiReader(strings.NewReader(start), endless('7'))), nil
		}
		_, err := Load([]File{{Role: Ratings, Name: "endless", Open: open}}, Options{})
		expectRefusal(t, err, "endless, line 3", "longer than 16 MiB")
	}
}

func TestUnzippedSizeIsLimited(t *testing.T) {
	in := &input{file: File{Name: "huge"}, decoded: endless('\n'), size: MaxFileBytes - 10}
	_, err := io.ReadAll(in)
	expectRefusal(t, err, "huge", "4 GiB")
}
