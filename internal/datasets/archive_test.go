package datasets

import (
	"archive/tar"
	"archive/zip"
	"bytes"
	"compress/gzip"
	"fmt"
	"os"
	"slices"
	"testing"

	"github.com/bdl-studio/studio/models/refusal"
)

// zipOf and tgzOf give each member its name as content.
func zipOf(names ...string) []byte {
	var out bytes.Buffer
	archive := zip.NewWriter(&out)
	for _, name := range names {
		fmt.Fprint(must(archive.Create(name)), name) // a folder takes none
	}
	must(0, archive.Close())
	return out.Bytes()
}

func tgzOf(names ...string) []byte {
	var out bytes.Buffer
	zipped := gzip.NewWriter(&out)
	archive := tar.NewWriter(zipped)
	must(0, archive.WriteHeader(&tar.Header{Name: "link.csv", Typeflag: tar.TypeSymlink, Linkname: "../lock"}))
	for _, name := range names {
		must(0, archive.WriteHeader(&tar.Header{Name: name, Size: int64(len(name))}))
		fmt.Fprint(archive, name)
	}
	must(0, archive.Close())
	must(0, zipped.Close())
	return out.Bytes()
}

func unpack(t testing.TB, content []byte) (*Draft, []Blob, error) {
	draft := must(Open(t.TempDir()).Begin())
	blobs, err := draft.Unpack(t.Context(), must(draft.Put(t.Context(), "whole", bytes.NewReader(content))))
	return draft, blobs, err
}

func TestUnpack(t *testing.T) {
	for _, c := range []struct {
		content []byte
		want    []string
	}{
		{zipOf("ml/", "ml/ratings.csv", "ml/README.txt", "__MACOSX/ml/x", "ml/.DS_Store"), []string{"ratings.csv", "README.txt"}},
		{tgzOf("cora/cora.cites", "../../cora.content"), []string{"cora.cites", "cora.content"}},
		{zipOf("ratings.txt"), []string{"ratings.txt"}},
		{zipOf("a.txt", "b.txt"), []string{"whole"}},
		{zipOf("a.tif", "b.webp"), []string{"whole"}},
		{zipOf("[Content_Types].xml", "xl/workbook.xml"), []string{"whole"}},
		{[]byte(stars), []string{"whole"}},
	} {
		draft, blobs, err := unpack(t, c.content)
		var names []string
		for _, blob := range blobs {
			names = append(names, blob.Name)
			if content := must(os.ReadFile(must(draft.locate(&blob)))); blob.Name != "whole" && !bytes.HasSuffix(content, []byte(blob.Name)) {
				t.Errorf("%s holds %q", blob.Name, content)
			}
		}
		if err != nil || !slices.Equal(names, c.want) {
			t.Errorf("got %v (%v), want %v", names, err, c.want)
		}
	}
}

func TestUnpackRefusesAtOnce(t *testing.T) {
	var huge bytes.Buffer
	archive := zip.NewWriter(&huge)
	must(archive.CreateRaw(&zip.FileHeader{Name: "a.csv", UncompressedSize64: MaxFileBytes + 1}))
	must(0, archive.Close())
	many := make([]string, MaxFiles+1)
	for i := range many {
		many[i] = fmt.Sprint(i, ".csv")
	}
	whole := tgzOf(many[:40]...)
	for words, content := range map[string][]byte{
		"unpacks to more than 4 GiB": huge.Bytes(), "more than 64 files": tgzOf(many...), "cut short": whole[:len(whole)*2/3], "no files": tgzOf(),
	} {
		_, _, err := unpack(t, content)
		wantRefusal(t, err, words)
	}
}

func FuzzUnpack(f *testing.F) {
	f.Add(zipOf("a.csv", "b.txt"))
	f.Add(tgzOf("a.csv"))
	f.Fuzz(func(t *testing.T, content []byte) {
		if _, blobs, err := unpack(t, content); err != nil && !refusal.Is(err) || err == nil && len(blobs) == 0 {
			t.Errorf("got %v and %v", blobs, err)
		}
	})
}
