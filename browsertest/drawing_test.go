package browsertest

import (
	"fmt"
	"math"
	"math/rand/v2"
	"strconv"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"
)

func circle(name string) string { return fmt.Sprintf(`.drawn-variable[data-name=%q]`, name) }

func (p *page) drawEdge(from, to string) {
	p.t.Helper()
	p.click(circle(from))
	p.drag(circle(from)+" .nib", circle(to), 0.5, 0.5)
	p.until(`document.querySelector('[data-edge="%s %s"]')`, from, to)
}

func (p *page) awaitFormula(parameter, formula string) {
	p.t.Helper()
	p.awaitValue(fmt.Sprintf("[data-slot=%s] [name=formula]", parameter), formula)
}

// keyIn presses a key that opens a list, and takes what the text finds in it.
func (p *page) keyIn(key, text string) {
	p.t.Helper()
	p.awaitFocus(".board")
	p.press(key + text + kb.Enter)
	p.count(".chooser", 0)
}

// plants has growth = 2 × dose + an effect of the field + noise of spread 0.3.
func plants() string {
	random, table := rand.New(rand.NewPCG(1, 2)), "field,dose,growth\n"
	for n := range 240 {
		dose := random.NormFloat64()
		table += fmt.Sprintf("f%d,%.3f,%.3f\n", n%6, dose, 2*dose+float64(n%6)/2-1+0.3*random.NormFloat64())
	}
	return table
}

func TestDrawAModelFromNothingAndTrainIt(t *testing.T) {
	p := openPage(t, "/data")
	p.do(chromedp.EmulateViewport(1280, 720))
	p.dropFiles(scratchFile(t, "plants.csv", plants()))
	p.commitImport()
	p.visit("/?preset=pmf")
	p.click("#models summary")
	p.click("#new-model")
	p.see(".canvas-hint", "Drag blocks here")
	p.click("#palette [data-type=drawn]")
	p.pickOption(".tray [name=data]", "plants")
	p.see("[data-column=growth]", "")

	p.drag("[data-column=growth]", ".board", 0.5, 0.62)
	p.see(circle("growth")+"[data-role=observed]", "")
	p.drag("[data-column=dose]", ".board", 0.25, 0.62)
	p.see(circle("dose")+"[data-role=input]", "")
	board := p.boxOf(".board")
	for name, x := range map[string]float64{"beta": 0.3, "theta": 0.7} {
		x, y := board.at(x, 0.2)
		p.do(chromedp.MouseClickXY(x, y), chromedp.MouseClickXY(x, y, chromedp.ClickCount(2)))
		p.awaitFocus(".chooser input")
		p.press(name + kb.Enter)
		p.see(circle(name), "")
	}
	left, top := board.at(0.6, 0.08)
	right, bottom := board.at(0.8, 0.32)
	p.do(chromedp.DragAndDropXY(left, top, right, bottom, 5))
	p.see(".chooser li", "One for each field")
	p.press(kb.Enter)
	p.see("[data-plate=field]", "one per field")
	for _, parent := range []string{"dose", "beta", "theta"} {
		p.drawEdge(parent, "growth")
	}
	p.awaitFormula("mean", "beta * dose + theta")
	p.picture("drawing")

	p.fill("[data-slot=sd] [name=formula]", "-1")
	p.see(circle("growth")+" p", "-1 is out of range")
	p.click("#undo")
	p.count(".drawn-variable p", 0)
	p.awaitFormula("sd", "learned")

	p.click("[data-command=draw-none]")
	p.fill(".drawn-details [name=title]", "Field trial")
	p.click(".drawn-details [name=save]")
	p.see(".saved-blocks", "Field trial version 1")
	p.see("#save-state", "Saved")
	p.reload()
	p.count(".drawn-variable", 4)
	p.click(".modes [data-command=yaml]")
	p.until(`%s?.includes("beta * dose + theta")`, yamlText)
	p.click(".modes [data-command=draw]")
	p.click("[data-command=sample]")
	p.see(".sampler [aria-current]", "1. ")
	p.click("[data-sample=next]")
	p.see(".sampler [aria-current]", "2. ")
	p.click(".sampler li:last-child button")
	p.see(".sampler [aria-current]", "growth")
	p.picture("drawing-sampled")

	p.train("model-1")
	_, slope, _ := strings.Cut(p.download("/api/runs/model-1/views/posterior"), "beta,,,")
	slope, _, _ = strings.Cut(slope, ",")
	if found, _ := strconv.ParseFloat(slope, 64); math.Abs(found-2) > 0.1 {
		t.Errorf("the slope is %q, and 2 was planted", slope)
	}
	p.picture("drawing-trained")
	p.click("[data-command=sample]")
	p.click("[data-sample=trained]")
	p.see(panel("story")+" bdl-chart svg", "")

	p.visit("/?preset=pmf")
	p.click("#models summary")
	p.click("#new-model")
	p.see(".canvas-hint", "Drag blocks here")
	p.click("#palette .saved")
	p.see(card("task"), "Field trial")
	p.countWires(1)
	p.click(".modes [data-command=draw]")
	p.click(".saved-blocks button")
	p.see(".saved-blocks button", "for good")
	p.click(".saved-blocks button")
	p.until(`!document.querySelector("#palette .saved")`)
	p.count(".drawn-variable", 4)
}

func TestDrawAHingeByKeyboardInChinese(t *testing.T) {
	p := openPage(t, "/?preset=pmf")
	p.click("#models summary")
	p.click("#new-model")
	p.see(".canvas-hint", "Drag blocks here")
	p.tabTo("bdl-canvas")
	p.press("adrawn" + kb.Enter)
	p.pickOption(".tray [name=data]", "curve")
	p.see("[data-column=y]", "")
	p.keyIn("a", "y")
	p.see(circle("y")+"[data-role=observed]", "")
	p.keyIn("a", "h")
	p.see(circle("h")+"[data-picked=true]", "")
	p.keyIn("e", "y")
	p.awaitFormula("mean", "h")
	p.press(kb.ArrowUp)
	p.see(circle("h")+"[data-picked=true]", "")
	p.keyIn("h", "bbb")
	p.see(circle("h")+" em", "")
	p.see(".drawn-details", "Perception → task")
	p.count(".drawn-variable p", 0)
	p.see("#save-state", "Saved")

	p.setScheme("dark")
	p.choose("language", "zh-Hans")
	p.see(".tray", "变量")
	p.click(circle("y"))
	p.pickOption("[data-slot=mean] [name=kind]", "net")
	p.awaitFormula("mean", "net(h)")
	p.picture("drawing-hinge")
	p.click(".modes [data-command=blocks]")
	p.countWires(4)
	p.picture("drawing-blocks")
	p.click(".open-drawing")
	p.click(circle("h"))
	p.press(kb.Delete)
	p.count(".drawn-variable", 1)
	p.click(".modes [data-command=blocks]")
	p.count(".card", 2)
}

func TestDrawingsOfPresetsAndLessons(t *testing.T) {
	p := openPage(t, "/?preset=pmf&block=task")
	p.click("#inspector [data-command=drawn-copy]")
	p.count(".drawn-variable", 5)
	p.click(circle("R"))
	p.awaitFormula("mean", "learned + a + b + dot(u, v)")
	p.picture("drawing-ratings")

	p.visit("/?preset=generic&mode=draw")
	p.until(`document.querySelector('[data-edge="H A"]')`)
	p.pickOption(".tray select", "unsupervised")
	p.until(`document.querySelector('[data-edge="A H"]') && !document.querySelector('[data-edge="H A"]')`)
	p.picture("drawing-generic")

	p.visit("/lessons/designing")
	p.showPlates()
	story := p.text("bdl-story")
	p.click(".modes [data-command=draw]")
	p.click(circle("y"))
	p.pickOption("[name=distribution]", "student-t")
	p.see(circle("y"), "Student-t")
	p.awaitFormula("mean", "a + b * x")
	p.picture("drawing-lesson")
	p.showPlates()
	p.until(`document.querySelector("bdl-story").innerText !== %q`, story)
}
