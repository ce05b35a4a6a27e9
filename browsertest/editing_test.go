package browsertest

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"
)

// press types as a keyboard does: a key's text comes with its keydown, so a handler may prevent it.
func (p *page) press(keys string) {
	p.t.Helper()
	for _, key := range keys {
		events := kb.Encode(key)
		if len(events) == 3 {
			events[0].Text = events[1].Text
			events = slices.Delete(events, 1, 2)
		}
		for _, event := range events {
			call(p, input.DispatchKeyEvent, *event)
		}
	}
}

func (p *page) pressCtrl(key string) {
	p.t.Helper()
	p.do(chromedp.KeyEvent(key, chromedp.KeyModifiers(kb.ModifierCtrl)))
}

func (p *page) awaitFocus(selector string) {
	p.t.Helper()
	p.until(`document.activeElement.matches(%q)`, selector)
}

// tabTo presses Tab until the focus is on an element.
func (p *page) tabTo(selector string) {
	p.t.Helper()
	for range 60 {
		if evaluate[bool](p, `document.activeElement.matches(%q)`, selector) {
			return
		}
		p.press(kb.Tab)
	}
	p.t.Fatalf("Tab does not reach %s", selector)
}

func (p *page) awaitSelected(id string) {
	p.t.Helper()
	p.see(card(id)+".selected", "")
}

const yamlText = `document.querySelector("#editor .code-field")?.shadowRoot.querySelector(".cm-content").innerText`

func TestBuildAndTrainByKeyboardAlone(t *testing.T) {
	p := openPage(t, "/?preset=cdl")
	p.tabTo("bdl-canvas")
	p.pressCtrl("a")
	p.press(kb.Delete)
	p.count(".card", 0)

	p.press("adata" + kb.Enter)
	p.awaitSelected("data")
	for i, step := range [][2]string{{"psdae", "perception"}, {"hinge", "hinge"}, {"wmf", "task"}} {
		p.press("w" + step[0] + kb.Enter)
		p.awaitSelected(step[1])
		p.countWires(i + 1)
	}
	p.see(card("task")+" .card-problem", "ratings")
	p.press("w")
	p.see(".chooser [aria-selected=true]", "data.ratings → task.ratings")
	p.checkAccess()
	p.press(kb.Enter)
	p.countWires(4)
	p.count(".card-problem", 0)

	p.press("l" + kb.ArrowLeft)
	p.awaitSelected("hinge")
	p.press(kb.Enter)
	p.awaitFocus(setting("hinge", "kind"))
	p.press(kb.End)
	p.see(".hinge-picker.style-lv", "")
	p.press(kb.Escape + kb.Escape + kb.Enter)
	p.awaitFocus(setting("training", "epochs"))
	p.pressCtrl("a")
	p.press("3")
	p.pressCtrl(kb.Enter)
	p.awaitStatus("cdl-1", "done")
	p.awaitEpoch(3)
	p.see(".halo-start", "")

	// An edit makes the results stale, and undoing it, or more, leaves the run alone.
	p.press(kb.Escape + kb.ArrowRight + kb.ArrowRight + "svae" + kb.Enter)
	p.see(card("perception"), "Variational")
	p.see("#results.stale #stale", "")
	p.pressCtrl("z")
	p.count("#stale", 0)
	p.pressCtrl("z")
	p.see("#results.stale #stale", "")
	p.reload()
	p.awaitStatus("cdl-1", "done")
}

func TestLooseWiresCopyingAndLayout(t *testing.T) {
	p := openPage(t, "/?preset=cdl")
	p.fill("#palette input", "variational auto")
	p.see("#palette [data-type=vae]", "")
	p.count("#palette [data-type=wmf]", 0)

	p.drag(card("data")+" [data-handleid=content]", "bdl-canvas", 0.3, 0.93)
	p.see(".chooser", "Variational")
	if offered := p.text(".chooser"); strings.Contains(offered, "wmf") {
		t.Errorf("content is offered to a block that cannot take it: %s", offered)
	}
	p.press("vae" + kb.Enter)
	p.awaitSelected("perception-2")
	p.countWires(5)
	p.press("lrreader" + kb.Enter)
	p.awaitSelected("reader")
	p.press("x" + kb.Enter)
	p.countWires(4)
	p.drag(card("data")+" [data-handleid=content]", card("reader")+" header", 0.5, 0.3)
	p.countWires(5)
	p.drag(card("reader")+" [data-handleid=code]", card("task")+" header", 0.5, 0.3)
	p.see("#notice", "Put a hinge block between them")
	p.press(kb.Delete)

	p.click(card("perception") + " header")
	p.do(chromedp.KeyEvent(kb.ArrowRight, chromedp.KeyModifiers(kb.ModifierShift)))
	p.awaitSelected("hinge")
	p.pressCtrl("c")
	p.pressCtrl("v")
	p.awaitSelected("hinge-2")
	p.see(`.react-flow__edge[data-id="data.content -> perception-2.input"]`, "")
	p.countWires(6)
	p.press("l")
	p.until(`%s.length === 0`, overlappingCards())
	p.pressCtrl("z")
	p.pressCtrl("z")
	p.count(".card", 4)
}

func TestYAMLAndCanvasAreOneDocument(t *testing.T) {
	p := openPage(t, "/?preset=cdl")
	p.click(".modes [data-command=yaml]")
	p.until(`%s?.includes("type: psdae")`, yamlText)
	p.awaitFocus(".code-field")
	p.press("# 我的 note" + kb.Enter + "oops" + kb.Enter)
	p.see(".marks", "Line")
	p.checkAccess()
	p.see("#save-state", "Saved")
	p.reload()
	p.until(`%s?.includes("oops")`, yamlText)

	p.click(".modes [data-command=blocks]")
	p.count(".card", 4)
	p.click(".draft-note [data-command=yaml]")
	p.awaitFocus(".code-field")
	p.press(kb.ArrowDown + strings.Repeat(kb.Delete, len("oops\n")))
	p.count(".marks li", 0)
	p.click(".modes [data-command=blocks]")
	p.count(".draft-note", 0)
	p.pickHinge("zv")
	p.click(card("hinge") + " header")
	p.press("3")
	p.until(`%[1]s.includes("kind: zv") && %[1]s.includes("# 我的 note")`, yamlText)

	evaluate[bool](p, `(navigator.clipboard.writeText = async text => { window.copied = text }, true)`)
	p.click("[data-command=link]")
	p.until(`window.copied`)
	link := evaluate[string](p, `new URL(copied).search`)
	if strings.Contains(link, "model=") {
		t.Errorf("the link needs this studio's store: %s", link)
	}
	p.visit("/" + link)
	p.until(`%[1]s?.includes("kind: zv") && %[1]s.includes("# 我的 note")`, yamlText)
	p.see("#inspector .crumbs", "hinge")
}

func TestEstimateAndMessages(t *testing.T) {
	p := openPage(t, "/?preset=cdl")
	p.see("#estimate", " MB")
	p.click("#step")
	p.awaitStatus("cdl-1", "paused")
	p.count(".exchange li", 4)
	before := p.text(".exchange ol")
	p.click("#step")
	p.until(`document.querySelector(".exchange ol").innerText !== %q`, before)
	p.see(".crossing.back", "")
	p.checkAccess()
	p.click("#pause")
	p.awaitStatus("cdl-1", "done")
	p.count(".exchange", 0)
}

func TestEditorsOnOnePageAreIndependent(t *testing.T) {
	p := openPage(t, "/notebooks")
	p.click("#new-notebook")
	p.see("[data-ready] .cell", "")
	for _, cell := range []string{nthCell(2), nthCell(3)} {
		p.addCell("model")
		p.see(cell+" .react-flow__pane", "")
		p.pickOption(cell+" .cell-form select", "cdl")
		p.count(cell+" .card", 4)
	}
	p.until(`(ids => new Set(ids).size === ids.length)([...document.querySelectorAll(".editor [id]")].map(e => e.id))`)
	evaluate[bool](p, `(document.querySelector(%q).focus(), true)`, nthCell(3)+" bdl-canvas")
	p.press(kb.ArrowRight + kb.ArrowRight)
	p.pressCtrl("d")
	p.count(nthCell(3)+" .card", 5)
	p.count(nthCell(2)+" .card", 4)
	p.click(nthCell(3) + " .hinge-picker [value=zv]")
	p.see(nthCell(2)+" .hinge-picker label:has(:checked)", "HV")
	p.click(nthCell(3) + " .editor [data-command=remove]")
	p.count(nthCell(3)+" .card", 4)
	p.count(".cell", 3)
}

func TestCanvasPictures(t *testing.T) {
	if *picturesDir == "" {
		t.Skip("screenshots are taken only with -pictures")
	}
	p := openPage(t, "/?preset=cdl")
	p.do(chromedp.EmulateViewport(1280, 780, chromedp.EmulateScale(1.5)))
	p.pickHinge("lv")
	for epoch := range 3 {
		p.click("#step")
		p.awaitStatus("cdl-1", "paused")
		p.awaitEpoch(epoch)
	}
	p.click("#enlarge-canvas")
	p.drag(card("data")+" [data-handleid=links]", "bdl-canvas", 0.3, 0.69)
	p.see(".chooser li", "")
	p.screenshot(filepath.Join(*picturesDir, "canvas.png"))
}

// overlappingCards is JavaScript for a list of the cards that cover another.
func overlappingCards() string {
	return fmt.Sprintf(`%s.flatMap((a, i, all) => all.slice(0, i).filter(b => {
		const [p, q] = [a, b].map(e => e.getBoundingClientRect());
		return p.left < q.right && q.left < p.right && p.top < q.bottom && q.top < p.bottom;
	}).map(b => a.dataset.id + " covers " + b.dataset.id))`, visible(".react-flow__node"))
}
