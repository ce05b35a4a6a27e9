package browsertest

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"
)

// picture checks a screen's accessibility at a laptop's size, and saves it if -screens names a folder.
func (p *page) picture(name string) {
	p.t.Helper()
	p.do(chromedp.EmulateViewport(1280, 720))
	p.checkAccess()
	if *screensDir != "" {
		p.screenshot(filepath.Join(*screensDir, name+".png"))
	}
}

const quiz = `{title: "Three hinges", cells: [
	{id: "guess", kind: "question", source: "Wich hinge wins at $\\sigma^2 = 0.1$?", choices: ["ZV", "HV", "LV"]},
	{id: "sum", kind: "code", source: "6 * 7"},
	{id: "why", kind: "question", source: "Why?"}]}`

// The lecturer's hour, over plain HTTP and through nginx under a sub-path.
func TestALecturersHour(t *testing.T) {
	inParallel(t)
	n := startBehindNginx(t, "--classroom")
	teacher := n.owner("class")
	link := strings.TrimPrefix(teacher.text("#join-link"), "http://"+n.front())

	// The day before.
	id := evaluate[string](teacher, `fetch("api/notebooks", {method: "POST", body: JSON.stringify(%s)}).then(r => r.json()).then(n => n.id)`, quiz)
	teacher.reload()
	teacher.click("#hand-out button")
	teacher.see("#handouts", "Three hinges")
	for _, lock := range []string{"cells][value=locked", "seed][value=hidden", "blocks][value=locked", "settings][value=locked"} {
		teacher.click("#student-controls [name=" + lock + "]")
	}

	// Joining, and a recorded guess.
	ada := n.browser(link)
	ada.expected = []string{"WebSocket", "401", "403", "502"} // as the class ends, the teacher moves on, and the server restarts
	ada.fill("#joining [name=name]", "Ada")
	ada.picture("join")
	ada.click("#joining button")
	ada.see("#joined output", "-")
	code := ada.text("#joined output")
	ada.click("#joined button")
	ada.awaitScreen("notebook")
	ada.see("#cell-sum", "42")
	ada.count("#append", 0)
	ada.click(`#cell-guess [value="LV"]`)
	ada.fill("#cell-why textarea[name=answer]", "It learns its doubt")
	ada.click("#hand")
	teacher.see("#roster", "2 / 2")
	teacher.see("#roster", "Hand raised")
	ada.picture("handout")

	// A fix arrives in the open page, and the answer stays.
	teacher.visit("/notebooks/" + id)
	teacher.click("#cell-guess .question")
	teacher.click("#cell-guess [data-command=toggle-editing]")
	teacher.fill("#cell-guess textarea[name=source]", "Which hinge wins?")
	teacher.see("#saving", "Saved")
	teacher.click("#to-class")
	teacher.awaitScreen("class")
	teacher.picture("class")
	teacher.click("[data-push]")
	ada.see("#cell-guess", "Which hinge wins?")
	ada.count(`#cell-guess [value="LV"]:checked`, 1)

	// The class follows a notebook and a run, step by step, and then returns to its work.
	teacher.visit("/notebooks/" + id)
	teacher.click("#lead")
	ada.see("#class-bar", "Following the teacher")
	teacher.click(`#cell-guess [value="HV"]`)
	ada.count(`#cell-guess [value="HV"]:checked`, 1)
	teacher.visit("/?preset=cdl")
	teacher.click("#step")
	teacher.awaitStatus("cdl-1", "paused")
	ada.awaitStatus("cdl-1", "paused")
	teacher.click("#step")
	ada.awaitEpoch(1)
	ada.awaitViews("cdl-1")
	ada.count("#notice", 0)
	ada.picture("following")
	teacher.click("#stop")
	teacher.click("#lead")
	ada.awaitScreen("notebook")

	// The student trains, with the hinge as the one free control, and goes on the projector.
	ada.visit("/?preset=cdl")
	ada.count("#seed", 0)
	ada.click(card("task"))
	ada.do(chromedp.KeyEvent("\b"))
	ada.see("#notice", "teacher has locked this")
	ada.pickHinge("zv")
	ada.train("cdl-1")
	ada.picture("locked")
	teacher.visit("/class")
	teacher.click("#roster [data-lower]")
	teacher.click("#roster a")
	teacher.see("#class-bar", "Watching Ada")
	teacher.awaitStatus("cdl-1", "done")
	teacher.count(`.hinge-picker [value=zv]:checked`, 1)
	teacher.click("#stop-watching")
	teacher.awaitScreen("class")

	// One seed each.
	teacher.click("#start-pool button")
	teacher.see("#seeds-in", "0 of 1")
	ada.click("#to-pool")
	ada.click("#train-seed")
	teacher.see("#seeds-in", "1 of 1")
	teacher.count("#pooled bdl-panel", 4)
	ada.see("#own-seed", "Your seed is in")
	ada.picture("pool")

	// The server restarts, and the student comes back with the resume code.
	teacher.expected = []string{"502", "WebSocket"}
	n.studio.stop()
	n.studio.start()
	ada.click("#settings summary")
	ada.click("#sign-out")
	ada.awaitScreen("join")
	ada.fill("#resuming input", strings.ToLower(code))
	ada.click("#resuming button")
	ada.awaitScreen("notebook")
	ada.count(`#cell-guess [value="LV"]:checked`, 1)

	// Handing in, and the end of the class.
	teacher.visit("/class")
	teacher.choose("theme", "dark")
	teacher.choose("language", "zh-Hans")
	teacher.picture("class-dark")
	if answers := evaluate[string](teacher, `fetch(document.querySelector("#collect-answers").href).then(r => r.text())`); !strings.Contains(answers, "Ada,Three hinges,why,Why?,It learns its doubt") {
		t.Errorf("the answers: %s", answers)
	}
	teacher.click("#delete-class")
	teacher.click("#confirm .danger")
	ada.see("#class-bar", "no longer signed in")
	teacher.count("#roster tr", 0)
	teacher.visit("/class/invitation")
	teacher.picture("invitation")
}
