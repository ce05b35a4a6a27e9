package browsertest

import (
	"fmt"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"
)

func TestBuildFromEmptyCanvasAndTrainEachHinge(t *testing.T) {
	p := openPage(t, "/")
	p.click("#models summary")
	p.click("#new-model")
	p.see(".canvas-hint", "Drag blocks here")

	for i, kind := range []string{"data", "psdae", "hinge", "wmf"} {
		p.drag(fmt.Sprintf("#palette [data-type=%s]", kind), "bdl-canvas", 0.125+0.25*float64(i), 0.22)
		p.count(".card", i+1)
	}
	p.see(card("hinge")+" .card-problem", "nothing is wired to hinge.code")
	for i, wire := range [][2]string{
		{"data.content", "perception.input"}, {"perception.code", "hinge.code"},
		{"hinge.latent", "task.items"}, {"data.ratings", "task.ratings"},
	} {
		p.dragWire(wire[0], wire[1])
		p.countWires(i + 1)
	}
	p.count(".card-problem", 0)
	p.count("bdl-panel", 4)
	p.click("#inspector [data-select='']")
	p.fill(setting("training", "epochs"), "3")

	for i, kind := range []string{"zv", "hv", "lv"} {
		run := fmt.Sprintf("model-%d", i+1)
		p.pickHinge(kind)
		p.click("#step")
		p.awaitStatus(run, "paused")
		p.awaitViews(run)
		before := p.pictures()
		p.click("#pause")
		p.awaitStatus(run, "done")
		p.awaitEpoch(3)
		p.awaitViews(run)

		p.see(".run .kind.style-"+kind, "V")
		p.see(".run .score", "for popularity")
		p.see(panel("objective")+" .swatch.style-"+kind, "")
		for view, after := range p.pictures() {
			if kind == "zv" && view == "hinge-variance" {
				p.see(panel(view), "0 everywhere")
				p.see(panel(view)+" .note", "ZV")
			} else if after == before[view] {
				t.Errorf("%s: the view %s did not change during training", kind, view)
			}
		}
	}
	p.see(panel("held-out")+" .legend", "model-2 (HV)")
}

// pictures returns what each view has drawn: the pixels of its first canvas, or else its text.
func (p *page) pictures() map[string]string {
	p.t.Helper()
	return evaluate[map[string]string](p, `Object.fromEntries(%s.map(panel => [panel.dataset.view,
		panel.querySelector(".chart canvas, canvas.cells")?.toDataURL() ?? panel.querySelector(".picture").innerText]))`, visible("bdl-panel"))
}

func TestMistakesAreExplainedAndUndone(t *testing.T) {
	p := openPage(t, "/")
	p.countWires(4)
	p.dragWire("perception.code", "task.users")
	p.see("#notice", "Put a hinge block between them")
	p.countWires(4)
	p.see("#save-state", "Preset")

	p.click(card("hinge") + " header")
	p.fill(setting("hinge", "variance"), "0")
	p.see("#inspector .field .fault", "no variance at all")
	p.see(card("hinge")+" .card-problem", "variance")
	p.click("#train")
	p.see("#notice", "The model cannot train yet")
	p.click("#undo")
	p.count(".card-problem", 0)

	p.click(card("perception") + " header")
	p.do(chromedp.KeyEvent(kb.Delete))
	p.count(".card", 3)
	p.countWires(2)
	p.do(chromedp.KeyEvent("z", chromedp.KeyModifiers(kb.ModifierCtrl)))
	p.countWires(4)

	p.click(`.react-flow__edge[data-id="hinge.latent -> task.items"]`)
	p.click("#remove")
	p.countWires(3)
	p.see(card("hinge")+" .card-problem", "goes nowhere")

	p.do(chromedp.Focus(chromedp.CSS("#palette [data-type=vae]")), chromedp.KeyEvent(kb.Enter))
	p.see(card("perception-2"), "Variational")
	p.see("#save-state", "Saved")
	p.reload()
	p.count(".card", 5)
	p.countWires(3)
}

func TestEnterDuringCompositionSubmitsNothing(t *testing.T) {
	p := openPage(t, "/")
	p.click(card("hinge") + " header")
	p.fill("#model-title", "<b>铰链</b>")
	stillTyping := evaluate[bool](p, `(() => {
		const field = document.activeElement;
		for (const key of ["Backspace", "Enter"]) field.dispatchEvent(new KeyboardEvent("keydown", {key, isComposing: true, bubbles: true}));
		return document.activeElement === field;
	})()`)
	if !stillTyping {
		t.Error("Enter ended the renaming during a composition")
	}
	p.count(".card", 4)
	p.do(chromedp.KeyEvent(kb.Enter))
	p.see("#save-state", "Saved")
	p.click("#models summary")
	p.see("#models .entries", "<b>铰链</b>")
}

func TestEveryPresetIsLaidOut(t *testing.T) {
	p := openPage(t, "/")
	p.click("#models summary")
	p.see(".presets a", "")
	for _, path := range evaluate[[]string](p, `[...document.querySelectorAll(".presets a")].map(a => a.getAttribute("href"))`) {
		p.visit(path)
		p.see(".card", "")
		if overlaps := evaluate[[]string](p, "%s", overlappingCards()); len(overlaps) > 0 {
			t.Errorf("%s: %v", path, overlaps)
		}
	}
}

func TestTheDataCardShowsThePortsThatMatter(t *testing.T) {
	p := openPage(t, "/?preset=cdl")
	port := func(name string) string { return card("data") + " [data-handleid=" + name + "]" }
	p.count(port("content"), 1)
	p.count(port("table"), 0)
	p.click(card("data") + " .spare")
	p.count(port("table"), 1)
	p.click(card("data") + " .spare")
	p.count(port("series"), 0)

	p.pickOption("#data", "curve")
	p.count(port("table"), 1)
	p.count(port("ratings"), 1) // it is wired
	p.countWires(4)
}
