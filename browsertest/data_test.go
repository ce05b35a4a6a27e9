package browsertest

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/chromedp/cdproto/input"
)

// The researcher's files are those of the command line's test, which describes them.
const (
	starsFile     = "../internal/cli/testdata/story/stars.csv"
	abstractsFile = "../internal/cli/testdata/story/abstracts.csv"
)

// dropFiles drags files from outside the browser onto the page.
func (p *page) dropFiles(paths ...string) {
	p.t.Helper()
	dragged := &input.DragData{Items: []*input.DragDataItem{}, DragOperationsMask: 1}
	for _, path := range paths {
		whole, err := filepath.Abs(path)
		if err != nil {
			p.t.Fatal(err)
		}
		dragged.Files = append(dragged.Files, whole)
	}
	for _, stage := range []input.DispatchDragEventType{"dragEnter", "dragOver", "drop"} {
		call(p, input.DispatchDragEvent, input.DispatchDragEventParams{Type: stage, X: 600, Y: 400, Data: dragged})
	}
}

// pickOption chooses a value in a select.
func (p *page) pickOption(selector, value string) {
	p.t.Helper()
	p.until(`document.querySelector(%q)`, fmt.Sprintf("%s option[value=%q]", selector, value))
	evaluate[bool](p, `(e => (e.value = %q, ["input", "change"].every(type => e.dispatchEvent(new Event(type, {bubbles: true})))))(document.querySelector(%q))`, value, selector)
}

func (p *page) awaitValue(selector, value string) {
	p.t.Helper()
	p.until(`document.querySelector(%q)?.value === %q`, selector, value)
}

// download returns the body at an address of the studio.
func (p *page) download(address string) string {
	p.t.Helper()
	return evaluate[string](p, `fetch(%q).then(async r => r.ok ? r.text() : Promise.reject(new Error(await r.text())))`, address)
}

func (p *page) commitImport() {
	p.t.Helper()
	p.click("#import-commit")
	p.see("[data-ready] #read", "")
}

func scratchFile(t *testing.T, name, content string) string {
	path := filepath.Join(t.TempDir(), name)
	if err := os.WriteFile(path, []byte(content), 0o644); err != nil {
		t.Fatal(err)
	}
	return path
}

func TestDroppedFilesTrainInTwoClicks(t *testing.T) {
	ratings := "user,item\n"
	for n := range 120 {
		ratings += fmt.Sprintf("u%d,%03d\n", n/10, 1+n*7%60)
	}
	p := openPage(t, "/?preset=cdl")
	p.dropFiles(abstractsFile, scratchFile(t, "likes.csv", ratings))
	p.commitImport()
	p.click("#train-first")
	p.awaitStatus("cdl-1", "done")
	p.awaitValue("#data", "likes")

	p.visit("/data/likes")
	p.fill("#data-name", "书\r")
	p.until(`decodeURI(location.pathname) === "/data/书"`)
	p.visit("/data")
	p.checkAccess()
	p.click(`[data-remove="书"]`)
	p.click("#remove-data .danger")
	p.count("[data-remove]", 0)
	p.visit("/?run=cdl-1")
	p.see("#notice", "is not in this workspace")
	p.awaitViews("cdl-1")
}

func TestAFailedImportLeavesNothing(t *testing.T) {
	p := openPage(t, "/data")
	p.expected = []string{"422"}
	// The fault lies beyond the rows that the preview reads.
	p.dropFiles(scratchFile(t, "<b>late.csv", "user,item,rating\n"+strings.Repeat("u1,a,5\n", 50_000)+"u1,b,many\n"))
	p.click("#import-commit")
	p.see("#import-fault", "<b>late.csv, line 50002")
	p.click("#import-cancel")
	var left []string
	if !eventually(func() bool {
		left, _ = filepath.Glob(filepath.Join(p.studio.dir, "data", "*", "*"))
		return left == nil
	}) {
		t.Errorf("%v is left", left)
	}
}

func TestCatalogueShowsProgressAndRefusesAChangedFile(t *testing.T) {
	finish := make(chan struct{})
	mirror := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Length", "4000")
		fmt.Fprint(w, strings.Repeat("x", 2000))
		w.(http.Flusher).Flush()
		select {
		case <-finish:
			fmt.Fprint(w, strings.Repeat("x", 2000))
		case <-r.Context().Done():
		}
	}))
	t.Cleanup(mirror.Close)
	p := openPage(t, "/data")
	p.studio.stop()
	p.studio.flags = []string{"--mirror", mirror.URL}
	p.studio.start()
	p.visit("/catalogue")
	p.see("#benchmark-ml-latest-small", "No commercial use")

	p.click("[data-get=etth1]")
	p.until(`document.querySelector("#benchmark-etth1 progress")?.position === 0.5`)
	p.checkAccess()
	p.click("[data-cancel=etth1]")
	p.click("[data-get=etth1]")
	close(finish)
	p.see("#benchmark-etth1 .fault", "checksum")
}
