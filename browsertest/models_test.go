package browsertest

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"
)

func TestDownloadAndOpenYAML(t *testing.T) {
	p := openPage(t, "/")
	downloads := p.downloads()
	p.pickHinge("lv")
	p.click("#models summary")
	p.click("#download-model")

	file := filepath.Join(downloads, "cdl.yaml")
	var text []byte
	if !eventually(func() bool { text, _ = os.ReadFile(file); return len(text) > 0 }) {
		t.Fatal("no file was downloaded")
	}
	misspelt := strings.Replace(string(text), "task.items", "task.itmes", 1)
	if err := os.WriteFile(file, []byte(misspelt), 0o644); err != nil {
		t.Fatal(err)
	}
	p.do(chromedp.SetUploadFiles(chromedp.CSS("#model-file"), []string{file}, chromedp.NodeReady))
	p.see("#inspector .problems", `no input "itmes"`)
	p.see(".hinge-picker label:has(:checked)", "LV")
	p.click("#inspector [data-remove]")
	p.dragWire("hinge.latent", "task.items")
	p.count("bdl-panel", 4)
}

func TestEditsInTwoWindowsAreBothKept(t *testing.T) {
	p := openPage(t, "/")
	before := p.boxOf(card("data"))
	p.drag(card("data")+" header", "bdl-canvas", 0.12, 0.3)
	p.until(`location.search.includes("model=")`)
	if after := p.boxOf(card("data")); after.Y >= before.Y {
		t.Errorf("dragging upwards moved the card from %v to %v", before, after)
	}

	// The other window saves first.
	evaluate[bool](p, `(async () => {
		const path = "/api/models/" + new URLSearchParams(location.search).get("model");
		return (await fetch(path, {method: "PUT", body: await (await fetch(path)).text()})).ok;
	})()`)
	p.pickHinge("zv")
	p.see("#notice", "Both versions are kept")
	p.reload()
	p.see(".hinge-picker label:has(:checked)", "ZV")
	p.click("#models summary")
	p.count("#models [data-delete]", 2)
}
