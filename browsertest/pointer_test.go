package browsertest

import (
	"testing"

	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/chromedp"
)

type box struct {
	X      float64 `json:"x"`
	Y      float64 `json:"y"`
	Width  float64 `json:"width"`
	Height float64 `json:"height"`
}

// at returns a point of the box, by shares of its width and height.
func (b box) at(x, y float64) (float64, float64) { return b.X + x*b.Width, b.Y + y*b.Height }

// aimAt is JavaScript that waits for one of some elements to be enabled and to stand still for
// three frames, or for a second if it is animated. It resolves to where that is, or to null.
const aimAt = `(async () => {
	let last = null, still = 0;
	for (const began = performance.now(); still < 2 && performance.now() - began < 1000;) {
		await new Promise(requestAnimationFrame);
		const element = %s.find(e => !e.disabled);
		if (!element) return null;
		if (!element.closest("bdl-canvas")) element.scrollIntoView({block: "nearest"});
		const {x, y, width, height} = element.getBoundingClientRect();
		still = last?.x === x && last.y === y ? still + 1 : 0;
		last = {x, y, width, height};
	}
	return last;
})()`

// boxOf waits for the page's script and for an element, and returns where that is.
func (p *page) boxOf(selector string) box {
	p.t.Helper()
	for {
		p.until(`"ready" in document.body.dataset && %s.some(e => !e.disabled)`, visible(selector))
		if found := evaluate[*box](p, aimAt, visible(selector)); found != nil {
			return *found
		}
	}
}

// guardPress is JavaScript that keeps the next press from the page unless it lands on one of some
// elements, and leaves the reason in window.missed. A control must also get the click, if one is due.
const guardPress = `((targets, clicks) => {
	const guard = new AbortController(), options = {capture: true, signal: guard.signal};
	const isControl = e => e.matches("a, button, input, label, summary");
	const covers = ({left, right, top, bottom}, {x, y}) => left <= x && x <= right && top <= y && y <= bottom;
	let pressed;
	window.missed = "the page heard no press";
	window.unguard = () => guard.abort();
	addEventListener("pointerdown", down => {
		pressed = targets().find(e => !e.disabled && (isControl(e) ? e.contains(down.target) : covers(e.getBoundingClientRect(), down)));
		missed = !pressed ? "the press landed on " + down.target.cloneNode().outerHTML : clicks && isControl(pressed) ? "it moved while the button was down" : "";
	}, options);
	addEventListener("click", ({target}) => { if (pressed?.contains(target)) missed = "" }, options);
	for (const type of ["pointerdown", "mousedown", "pointerup", "mouseup", "click"])
		addEventListener(type, event => { if (!pressed) event.preventDefault(), event.stopImmediatePropagation() }, options);
	return true;
})(() => %s, %t)`

// pressOn aims and makes a gesture that begins on an element. Results that arrive can move the
// element from under the pointer; the page then hears nothing, and the aim is taken again, as a person's is.
func (p *page) pressOn(selector string, clicks bool, aim func() chromedp.Action[chromedp.Void]) {
	p.t.Helper()
	var missed string
	if !eventually(func() bool {
		gesture := aim()
		evaluate[bool](p, guardPress, visible(selector), clicks)
		p.do(gesture)
		// This fails, or finds nothing, only if the press has opened another page.
		missed, _ = chromedp.Run(p.ctx, chromedp.Evaluate[string](`window.unguard?.(), window.missed ?? ""`))
		return missed == ""
	}) {
		p.t.Fatalf("%s cannot be pressed: %s", selector, missed)
	}
}

func (p *page) click(selector string) {
	p.t.Helper()
	p.pressOn(selector, true, func() chromedp.Action[chromedp.Void] {
		return chromedp.MouseClickXY(p.boxOf(selector).at(0.5, 0.5))
	})
}

// drag moves the mouse, with its button down, from the middle of one element to a point of another.
func (p *page) drag(from, to string, x, y float64) {
	p.t.Helper()
	p.pressOn(from, false, func() chromedp.Action[chromedp.Void] {
		fromX, fromY := p.boxOf(from).at(0.5, 0.5)
		toX, toY := p.boxOf(to).at(x, y)
		return chromedp.DragAndDropXY(fromX, fromY, toX, toY, 5)
	})
}

func (p *page) pointAt(selector string) {
	p.t.Helper()
	x, y := p.boxOf(selector).at(0.5, 0.5)
	p.do(chromedp.MouseEvent(input.DispatchMouseEventTypeMouseMoved, x, y))
}

// fill types over the text of a field.
func (p *page) fill(selector, text string) {
	p.t.Helper()
	p.click(selector)
	evaluate[bool](p, `(field => (field.focus(), field.select(), true))(%s.find(e => e.select) ?? document.activeElement)`, visible(selector))
	p.do(chromedp.KeyEvent(text))
}

func TestAClickFollowsAButtonThatMoves(t *testing.T) {
	p := openPage(t, "/help")
	// The button leaves as the first press arrives, and another takes its place.
	evaluate[bool](p, `(() => {
		const [wanted, other] = ["wanted", "other"].map(id => Object.assign(document.createElement("button"), {id, textContent: id, onclick: () => clicked.push(id)}));
		window.clicked = [];
		document.querySelector("main").prepend(wanted);
		addEventListener("pointerdown", () => wanted.before(other), {capture: true, once: true});
		return true;
	})()`)
	p.click("#wanted")
	if clicked := evaluate[string](p, `String(clicked)`); clicked != "wanted" {
		t.Errorf("the clicks went to %q", clicked)
	}
}
