package browsertest

import (
	"fmt"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"
)

// makeBrief edits the open model so that a run takes a moment.
func (p *page) makeBrief() {
	p.t.Helper()
	p.fill(setting("training", "epochs"), "1")
	p.until(`location.search.includes("model=") && document.querySelector("#save-state").textContent === "Saved"`)
}

// planStudy opens the Compare menu at a kind of study.
func (p *page) planStudy(kind string) {
	p.t.Helper()
	p.click("#compare-menu summary")
	p.see("#preview", "runs:")
	p.click(fmt.Sprintf(".tabs label:has([value=%s])", kind))
}

const startStudy = "#compare-menu [type=submit]"

func TestCompareHingesToAVerdict(t *testing.T) {
	p := openPage(t, "/")
	p.makeBrief()
	p.planStudy("hinges")
	p.fill("[name=budget]", "0")
	p.fill("[name=seeds]", "2")
	p.see("#preview", "Too few seeds")
	p.fill("[name=seeds]", "3")
	p.see("#preview", "3 seeds for each arm")
	p.click(startStudy)
	p.awaitStudy("done")
	p.see("#verdict:not(.pending)", "ZV")
	p.see(panel("results"), "(baseline)")
	p.see(panel("differences"), "HV − ZV")
	p.count("bdl-heatmaps .cells", 4)
	p.count("bdl-heatmaps .scale", 1)
	p.until(`document.querySelector(%q).points.length > 0`, panel("held-out")+" .band.style-lv")

	p.fill(panel("recommendations")+" .query input", "r017")
	p.see(panel("recommendations")+" .query b", "(r017)")
	p.count("bdl-lists li", 40)
	if !evaluate[bool](p, `Promise.all([...document.querySelectorAll("#exports a:is([href$=csv], [href$=tex], [href$=svg])")].map(a => fetch(a.href)))
		.then(all => all.length > 30 && all.every(response => response.ok))`) {
		t.Error("a download is missing or fails")
	}

	p.click("#sections a:first-child")
	p.until(`document.querySelector(%q)?.value === "1"`, setting("training", "epochs"))
	p.visit("/runs")
	p.click("#entries [data-kind=comparison] a")
	p.click(".about a.style-lv")
	p.see(".hinge-picker.style-lv", "")
}

func TestComparisonStopsResumesAndSurvivesARestart(t *testing.T) {
	p := openPage(t, "/")
	p.expected = []string{"WebSocket connection", "ERR_CONNECTION_REFUSED"}
	p.makeEndless()
	p.see("#save-state", "Saved")
	p.click("#compare")
	p.see(panel("held-out")+" .trace", "")
	p.click("#stop")
	p.awaitStudy("stopped")
	p.reload()
	p.click("#resume")
	p.see(".study .status", "running")

	p.studio.stop()
	p.see("#offline", "Reconnecting")
	p.studio.start()
	p.until(`document.querySelector("#offline").hidden`)
	p.see(".study .status", "running") // it resumes by itself
	p.click("#stop")
	p.awaitStudy("stopped")
	list := p.openTab("/runs")
	list.click("#entries [data-action=delete]")
	list.click("#delete-dialog [value=yes]")
	p.see("#notice", "deleted")
}

func TestModelWithNoHingeIsComparedWithAnother(t *testing.T) {
	p := openPage(t, "/?preset=popularity")
	p.click("#compare")
	p.see("#preview .diff", "task.type")
	evaluate[bool](p, `(e => (e.value = "item-knn", e.dispatchEvent(new Event("input", {bubbles: true}))))(document.querySelector("[name=against]"))`)
	p.click("[value=quick]")
	p.see("#preview .diff", "item-knn")
	p.click(startStudy)
	p.awaitStudy("done")
	p.see(panel("diff"), "neighbours")
}

func TestSweepSortsAndItsSettingsCanBeUsed(t *testing.T) {
	p := openPage(t, "/")
	p.makeBrief()
	p.planStudy("sweep")
	p.click("[value=random]")
	p.see("#preview", "12 settings")
	p.click("[value=grid]")
	p.fill(".range input", "much")
	p.see("#preview .fault", "much")
	p.fill(".range input", "0.5, 0.02, 2")
	p.see("#preview", "4 runs")
	p.click(startStudy)
	p.awaitStudy("done")
	p.count(panel("sweep-hinge.variance")+" .chart .hollow circle", 3)

	trials := panel("trials")
	for _, order := range []string{"0.02,0.5,2", "2,0.5,0.02"} {
		p.click(trials + " th:nth-child(2) button")
		p.until(`String(%s.map(e => e.textContent)) === %q`, visible(trials+" tbody td:nth-child(2)"), order)
	}
	p.click(trials + " tbody a")
	p.until(`document.querySelector(".hinge-picker output")?.textContent === "2"`)
}

func TestHingeMapAndReasons(t *testing.T) {
	p := openPage(t, "/")
	p.makeBrief()
	p.click("#enlarge-canvas")
	p.count("#results", 0)
	p.train("cdl-1")
	p.click("bdl-ranking li:nth-child(3)")
	p.see(".reason", "Why no. 3")

	p.click("#open-map")
	p.fill(".find-row input", "wizard")
	p.do(chromedp.KeyEvent(kb.Enter))
	p.see(".facts strong", "Wizard")
	nearest := p.text(".facts .link")
	p.click(".facts .link")
	p.see(".facts strong", nearest)
	p.click("bdl-map .row.near")
	p.until(`document.querySelector(".facts strong").textContent !== %q`, nearest)

	const area = `(e => e.getAttribute("rx") * e.getAttribute("ry"))(document.querySelector("ellipse.%s"))`
	p.fill(".focus textarea", "wizard dragon")
	p.see(".facts strong", "Your text")
	p.click("[data-action=add-fan]")
	p.count(".chip", 1)
	p.until(area+" < 0.99 * "+area, "posterior", "content")

	evaluate[bool](p, `(document.querySelector(".focus textarea").focus(), document.execCommand("insertText", false, "x".repeat(300000)))`)
	p.see(".focus .fault", "over 10000 characters")
	p.count("#offline", 0)
}
