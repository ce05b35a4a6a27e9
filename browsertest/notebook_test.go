package browsertest

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/input"
	cdppage "github.com/chromedp/cdproto/page"
	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"
)

// nthCell counts from 1.
func nthCell(n int) string { return fmt.Sprintf("#cells > :nth-child(%d)", n) }

// chord presses a key that types nothing, with modifiers held.
func (p *page) chord(key string, modifiers kb.Modifier) {
	p.t.Helper()
	for _, event := range kb.Encode([]rune(key)[0]) {
		if event.Modifiers = int64(modifiers); event.Type == "char" {
			continue
		}
		call(p, input.DispatchKeyEvent, *event)
	}
}

// writeSource waits for a code field to have the focus, and types there.
func (p *page) writeSource(text string) {
	p.t.Helper()
	p.until(`document.activeElement.matches(".code-field")`)
	call(p, input.InsertText, input.InsertTextParams{Text: text})
}

// addCell uses the keyboard, since outputs that arrive above the button move it from under a pointer.
func (p *page) addCell(kind string) {
	p.t.Helper()
	button := fmt.Sprintf("#append [data-add=%s]", kind)
	p.see(button, "")
	evaluate[bool](p, `(document.querySelector(%q).focus(), true)`, button)
	p.press(" ")
}

func (p *page) awaitSaved() {
	p.t.Helper()
	p.see("#saving", "Saved")
}

// importNotebook picks a Markdown file on the page of notebooks.
func (p *page) importNotebook(file string) {
	p.t.Helper()
	path := filepath.Join(p.t.TempDir(), "imported.md")
	if err := os.WriteFile(path, []byte(file), 0o644); err != nil {
		p.t.Fatal(err)
	}
	p.do(chromedp.SetUploadFiles("#notebook-file", []string{path}))
	p.see("[data-ready] .cell", "")
}

func (p *page) awaitCells(texts string) {
	p.t.Helper()
	p.until(`%s.map(e => e.textContent.trim()).join(" ") === %q`, visible("#cells .writing"), texts)
}

const hostile = `<script>window.ran = 1</script><img src=x onerror='window.ran = 1'><a href='javascript:window.ran = 1'>link</a>`

func TestANotebookOfEveryKindOfCell(t *testing.T) {
	p := openPage(t, "/notebooks")
	p.checkAccess()
	p.click("#new-notebook")
	p.see("[data-ready] .cell", "")
	p.fill("#notebook-title", "Every kind")

	p.addCell("control")
	p.click(nthCell(1) + " .code-field")
	p.writeSource("y = 2 * x1\nprint('twice', z)")
	p.chord(kb.Enter, kb.ModifierCtrl)
	p.click(nthCell(1) + " .state [data-line='2']")
	p.press(kb.Backspace + kb.Backspace)
	p.writeSource(fmt.Sprintf("y, %q)\nmarkdown(%[1]q)", hostile))
	p.chord(kb.Enter, kb.ModifierShift)
	p.see(nthCell(1)+" .text-output", "twice 10 <script>")
	p.see(nthCell(1)+" .markdown-output", "link")
	evaluate[bool](p, `(document.querySelector("[type=range]").focus(), true)`)
	p.press(kb.ArrowRight)
	p.see(nthCell(1)+" .text-output", "twice 12")

	p.addCell("markdown")
	p.writeSource("## The hinge\n\nIts variance is $\\lambda_v^{-1}$. " + hostile)
	p.chord(kb.Enter, kb.ModifierCtrl)
	p.see(nthCell(3)+" .katex", "λ")
	p.see("#outline", "The hinge")

	p.addCell("model")
	p.see(nthCell(4)+" .react-flow__pane", "")
	p.pickOption(nthCell(4)+" .cell-form select", "cdl")
	p.see(nthCell(4)+" "+card("hinge"), "")
	p.awaitSaved()
	p.addCell("control")
	p.pickOption(nthCell(5)+" [name=bind]", "model1.training.epochs")
	p.pickOption(nthCell(5)+" [name=widget]", "number")
	p.fill(nthCell(5)+" .widget input", "2")
	p.see(nthCell(4), "model1.training.epochs = 2")
	p.addCell("train")
	p.click(nthCell(6) + " .state [data-command=run]")
	p.see(nthCell(6)+"[data-status=idle] bdl-panel[data-epoch='2']", "")
	p.addCell("view")
	p.pickOption(nthCell(7)+" [name=view]", "objective")
	p.see(nthCell(7)+" "+panel("objective")+" canvas", "")
	p.addCell("compare")
	p.chord(kb.Enter, kb.ModifierCtrl)
	p.see(nthCell(8)+"[data-status=idle] bdl-panel[data-epoch]", "")

	p.addCell("question")
	p.fill(nthCell(9)+" [name=source]", "Which wins?")
	p.fill(nthCell(9)+" [name=choices]", "ZV\rLV")
	p.fill(nthCell(9)+" [name=explanation]", "It depends.")
	p.press(kb.Escape)
	p.count(".explanation", 0)
	p.click(nthCell(9) + " [value=LV]")
	p.see(".explanation", "It depends.")
	p.awaitSaved()

	p.reload()
	p.count(".cell", 9)
	p.see(nthCell(9)+" label:has(:checked)", "LV")
	p.see(nthCell(1)+" .text-output", "twice 12")
	p.see(nthCell(6)+"[data-status=idle] bdl-panel[data-epoch='2']", "")
	p.checkAccess()
	p.until(`!window.ran && !document.querySelector("#cells :is(script, img, [href^=javascript])")`)

	// Two tabs change one cell, while one of them cannot reach the server.
	other := p.openTab(evaluate[string](p, "location.pathname"))
	evaluate[bool](other, `(window.realFetch = fetch, window.fetch = () => Promise.reject(), true)`)
	other.click(nthCell(3))
	other.press(kb.Enter)
	other.writeSource("Second tab\n")
	other.see("#saving", "Not saved")
	p.toFront()
	p.click(nthCell(3))
	p.press(kb.Enter)
	p.writeSource("First tab\n")
	p.awaitSaved()
	other.toFront()
	evaluate[bool](other, `(window.fetch = realFetch, true)`)
	other.see(nthCell(3)+" .callout", "First tab")
	p.toFront()
	p.see(nthCell(3)+" .writing", "Second tab")
	p.click(".callout [name=both]")
	p.see(nthCell(4)+" .writing", "First tab")
	other.count(".callout", 0)

	file := filepath.Join(t.TempDir(), "notebook.html")
	exported := evaluate[string](p, `fetch("/api" + location.pathname + "/html").then(r => r.text())`)
	if err := os.WriteFile(file, []byte(exported), 0o644); err != nil {
		t.Fatal(err)
	}
	other.do(chromedp.Navigate("about:blank"))
	p.do(chromedp.Navigate("about:blank"))
	p.studio.stop()
	p.do(chromedp.Navigate("file://" + file))
	for _, text := range []string{"Every kind", "twice 12", "First tab", "Second tab", "It depends."} {
		p.see("main", text)
	}
	p.see(".katex", "λ")
	p.until(`[...document.fonts].some(f => f.family === "KaTeX_Math" && f.status === "loaded")`)
	p.until(`document.querySelector("[data-kind=view] img") && [...document.images].every(image => image.naturalWidth > 0)`)
	p.until(`!window.ran && document.scripts.length === 1 && performance.getEntriesByType("resource").length === 0`)
}

func (p *page) toFront() {
	p.t.Helper()
	call(p, cdppage.BringToFront, cdp.Empty{})
}

func TestNotebookKeysSlidesAndRecovery(t *testing.T) {
	p := openPage(t, "/notebooks")
	p.importNotebook("<!-- cell markdown -->\n# A\n\n<!-- cell markdown -->\nB\n\n<!-- cell markdown -->\n## C\n")
	p.press("jjdd")
	p.awaitCells("A C")
	p.press("z")
	p.awaitCells("A B C")
	p.chord(kb.ArrowUp, kb.ModifierCtrl|kb.ModifierShift)
	p.awaitCells("B A C")
	p.press("zbm\r")

	// Enter that confirms an input method's candidate runs nothing.
	p.writeSource("铰链")
	evaluate[bool](p, `document.activeElement.dispatchEvent(new KeyboardEvent("keydown", {key: "Enter", shiftKey: true, isComposing: true, bubbles: true}))`)
	p.count(nthCell(3)+"[data-editing]", 1)
	p.chord(kb.Enter, kb.ModifierShift)
	p.count("[data-editing]", 0)
	p.awaitCells("A B 铰链 C")

	p.click("[data-command=present]")
	p.awaitCells("C")
	p.press(kb.ArrowLeft)
	p.awaitCells("A B 铰链")
	p.press(kb.Escape)

	p.click("#notebook-menu summary")
	p.click("[data-command=revisions]")
	p.pickOption("#revisions select", "1")
	p.checkAccess()
	p.click("[data-restore]")
	p.awaitCells("A B C")

	// An edit made while the server is dead is saved when it is back.
	p.expected = []string{"ERR_CONNECTION"}
	if err := p.studio.process.Process.Kill(); err != nil {
		t.Fatal(err)
	}
	_ = p.studio.process.Wait() // it reports the kill
	evaluate[bool](p, `["dragstart", "drop", "dragend"].every(type =>
		document.querySelector(".grip").dispatchEvent(new DragEvent(type, {bubbles: true, clientY: innerHeight})))`)
	p.see("#saving", "Not saved")
	p.studio.start()
	p.awaitSaved()
	p.reload()
	p.awaitCells("B C A")

	p.visit("/notebooks")
	p.click(".own [data-command=rename]")
	p.press("Letters\r")
	p.see("[data-ready] .own a", "Letters")
	p.click(".own .delete")
	p.click(".own .delete.armed")
	p.count(".own li", 0)
}

func TestTheWorkbenchSendsToANotebook(t *testing.T) {
	p := openPage(t, "/?preset=cdl&set=training.epochs=2")
	p.train("cdl-1")
	p.click(".stage-bar [data-action=clip]")
	p.see(".clip-toast", "From the workbench")
	evaluate[bool](p, `(document.querySelector(".clip-toast").remove(), true)`)
	p.click(panel("objective") + " [data-action=clip]")
	p.click(".clip-toast a")
	p.see(nthCell(3)+" "+panel("objective")+"[data-run=cdl-1] canvas", "")

	// The canvas and a bound control follow each other.
	p.addCell("control")
	p.pickOption(nthCell(4)+" [name=bind]", "model1")
	p.click(nthCell(4) + " .widget [value=zv]")
	p.until(`document.querySelector(".hinge-picker :checked").value === "zv"`)
	p.click(nthCell(1) + " .model-canvas .modes [data-command=blocks]")
	p.pickHinge("lv")
	p.see(nthCell(4)+" .segments label:has(:checked)", "LV")
	p.until(`(fetch("/api" + location.pathname + "/markdown").then(r => r.text()).then(text => window.file = text), /kind: "?lv/.test(window.file))`)
}

// timeSlider resolves to the milliseconds from moving the slider to the end of the
// frame in which the cell that depends on it shows the new value.
const timeSlider = `new Promise(done => {
	const [slider, outputs] = [document.querySelector("[type=range]"), document.querySelector("[data-kind=code] .outputs")];
	slider.value = %d;
	const began = performance.now();
	new MutationObserver((_, observer) => {
		if (!outputs.textContent.includes("at " + slider.value + ".")) return;
		observer.disconnect();
		requestAnimationFrame(() => setTimeout(() => done(performance.now() - began)));
	}).observe(outputs, {childList: true, subtree: true});
	slider.dispatchEvent(new Event("input"));
})`

// BenchmarkSlider includes the save to disk, the Starlark process and the painting.
func BenchmarkSlider(b *testing.B) {
	const cells = "<!-- cell control -->\n```yaml settings\nname: x\nwidget: slider\nvalue: 0\nmax: 100000\nstep: 1\n```\n\n" +
		"<!-- cell code -->\n```python\nxs = list(range(200))\nprint('at %d.' % x)\nplot(line(xs, [(i - x) * (i - x) for i in xs]))\n```\n"
	p := openPage(b, "/notebooks")
	for _, texts := range []int{0, 300} {
		b.Run(fmt.Sprint(texts+2, "cells"), func(b *testing.B) {
			p.visit("/notebooks")
			p.importNotebook(cells + strings.Repeat("\n<!-- cell markdown -->\n"+strings.Repeat("Some words on $x^2$. ", 10)+"\n", texts))
			p.see(".outputs", "at 0.")
			var times []float64
			for b.Loop() {
				times = append(times, evaluate[float64](p, timeSlider, len(times)+1))
			}
			reportMedian(b, times)
			b.ReportMetric(times[len(times)*95/100], "p95-ms")
		})
	}
}
