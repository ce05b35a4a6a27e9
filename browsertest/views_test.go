package browsertest

import (
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"
)

func TestARowIsFollowedThroughEveryViewAndBackInTime(t *testing.T) {
	p := openPage(t, "/?preset=cdl")
	p.do(chromedp.EmulateViewport(1280, 720))
	p.train("cdl-1")
	heatmap, list := panel("hinge-variance"), panel("recommendations")

	// Charts are painted again in the colours of another theme.
	curve := picture(panel("held-out") + " canvas")
	light := evaluate[string](p, "%s", curve)
	p.choose("theme", "dark")
	p.until(`%s !== %q`, curve, light)

	// From the list to the heatmap and the text.
	p.click(list + " li:nth-child(2)")
	title := evaluate[string](p, `document.querySelector(%q).firstChild.textContent`, list+" li:nth-child(2) .name")
	p.see("#selected summary b", title)
	p.until(`document.querySelector("#selected summary .text").textContent.length > 40`)
	p.see(list+" .standing", "No. 2")
	p.count(heatmap+" .marker", 1)
	p.checkAccess()

	// Zooming keeps the selected row, and names the rows when they fit.
	for range 3 {
		p.click(heatmap + ` [data-zoom="0.25"]`)
	}
	p.click(heatmap + " [data-action=enlarge]")
	p.see(heatmap+" .row-names span", title)
	p.click(heatmap + " [data-action=enlarge]")
	p.do(chromedp.Focus(heatmap+" .cells"), chromedp.KeyEvent("0"))
	p.count(heatmap+" .row-names span", 0)
	p.drag(heatmap+" .cells", heatmap+" .cells", 0.5, 0.75)
	p.see(heatmap+" .row-label", "–")

	// From the heatmap to the list and the map.
	p.do(chromedp.Focus(heatmap+" select"), chromedp.KeyEvent(kb.ArrowDown))
	p.click(heatmap + " .cells")
	p.until(`document.querySelector("#selected b").textContent !== %q`, title)
	p.do(chromedp.KeyEvent(kb.ArrowDown))
	p.click("#open-map")
	p.until(`document.querySelector(".facts strong")?.textContent === document.querySelector("#selected b").textContent`)
	neighbour := p.text(".facts li button")
	p.click(".facts li button")
	p.see("#selected summary b", neighbour)
	p.click("#open-map")
	p.see(list+" .standing", neighbour)

	final := p.text(list + " ol")
	p.do(chromedp.Focus("#scrub"), chromedp.KeyEvent(kb.Home))
	p.see(list+" .note", "After epoch 0.")
	p.see(panel("objective")+" .axis", "epoch 0")
	if p.text(list+" ol") == final {
		t.Error("the list at epoch 0 is the final one")
	}
	p.do(chromedp.KeyEvent(kb.ArrowRight), chromedp.KeyEvent(kb.ArrowRight))
	p.see(heatmap+" .note", "After epoch 2.")
	p.click(list + " .menu summary")
	p.see(list+` a[href*="epoch=2"]`, "PDF")
	p.click("#latest")
	p.until(`document.querySelector(%q).innerText === %q`, list+" ol", final)

	p.click("#open-uncertainty")
	p.see("[data-source=perception]", "Point estimates")
	p.see("[data-source=hinge]", "% left")
	p.checkAccess()
}

func TestAFailureIsFixedInOneClick(t *testing.T) {
	p := openPage(t, "/?preset=cdl")
	p.click(card("perception") + " header")
	p.fill(setting("perception", "rate"), "1e6")
	p.click("#train")
	p.see("[data-failure=divergence]", "perception.rate")
	p.checkAccess()
	p.click("[data-fix]")
	p.awaitStatus("cdl-2", "done")
	p.count(".failure", 0)
	p.count("#stale", 0)
	p.click("#undo")
	p.see("#stale", "the model has changed")
}
