package browsertest

import (
	"flag"
	"path/filepath"
	"testing"

	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/chromedp"
)

var picturesDir = flag.String("pictures", "", "write the documentation's screenshots to this `folder`")

// TestPictures takes the screenshots in docs/images.
func TestPictures(t *testing.T) {
	if *picturesDir == "" {
		t.Skip("screenshots are taken only with -pictures")
	}
	p := openPage(t, "/")
	p.do(chromedp.EmulateViewport(1440, 900, chromedp.EmulateScale(1.5)))
	shoot := func(name string) {
		p.do(chromedp.MouseEvent(input.DispatchMouseEventTypeMouseMoved, 0, 0))
		p.screenshot(filepath.Join(*picturesDir, name))
	}
	p.pickHinge("zv")
	p.train("cdl-1")
	p.pickHinge("lv")
	p.train("cdl-2")
	shoot("workbench.png")

	p.click("#open-map")
	p.see("bdl-map strong", "")
	shoot("map.png")

	p.visit("/?preset=cdl")
	p.click("#compare")
	p.awaitStudy("done")
	shoot("compare.png")

	p.visit("/")
	p.showPlates()
	p.pointAt(plateNode("task.ratings"))
	p.screenshot(filepath.Join(*picturesDir, "plates.png"))

	p.visit("/?preset=gcn-sbm")
	p.train("gcn-sbm-1")
	p.click(panel("graph") + " [data-action=enlarge]")
	shoot("graph.png")

	p.visit("/gallery")
	p.count("#shelf-0 figure:empty", 0)
	shoot("gallery.png")

	p.visit("/?preset=dpfa-sbn")
	p.train("dpfa-sbn-1")
	p.click("#open-explorer")
	p.see(".reading", "other words")
	shoot("topics.png")
}
