package browsertest

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/chromedp/cdproto/browser"
	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/chromedp"
)

// patience is how long a test waits for something that should happen at once. It allows for a loaded machine.
const patience = 60 * time.Second

func findChromium(t testing.TB) string {
	for _, name := range []string{os.Getenv("STUDIO_CHROMIUM"), "chromium", "chromium-browser", "google-chrome"} {
		if path, err := exec.LookPath(name); err == nil {
			return path
		}
	}
	const advice = "Chromium is not on PATH; install it, or set STUDIO_CHROMIUM"
	if os.Getenv("CI") == "true" {
		t.Fatal(advice)
	}
	t.Skip(advice)
	return ""
}

// page is a browser tab on a studio of its own. The test fails if the page writes
// to the console anything that it was not told to expect.
type page struct {
	t      testing.TB
	ctx    context.Context
	studio *studio
	// expected holds parts of console messages that the test provokes.
	expected []string
}

func openPage(t testing.TB, path string) *page {
	inParallel(t)
	served := startStudio(t)
	return newTab(t, startBrowser(t), served, path)
}

// parallel holds the tests that have called Parallel, which each may do once.
var parallel sync.Map

// inParallel lets a test wait for its page while others work. Each has its own studio and browser.
func inParallel(t testing.TB) {
	if test, ok := t.(*testing.T); ok {
		if _, called := parallel.LoadOrStore(test, true); !called {
			test.Parallel()
		}
	}
}

func startBrowser(t testing.TB, more ...chromedp.ExecAllocatorOption) context.Context {
	options := append(chromedp.DefaultExecAllocatorOptions[:], chromedp.ExecPath(findChromium(t)), chromedp.DisableGPU,
		chromedp.Flag("disable-quic", true), chromedp.Flag("disable-component-update", true),
		chromedp.Flag("no-sandbox", os.Geteuid() == 0), chromedp.WSURLReadTimeout(patience))
	browser, closeBrowser := chromedp.NewExecAllocator(context.Background(), append(options, more...)...)
	t.Cleanup(closeBrowser)
	return browser
}

// openTab opens another tab of the same browser on the same studio.
func (p *page) openTab(path string) *page { return newTab(p.t, p.ctx, p.studio, path) }

func newTab(t testing.TB, browser context.Context, served *studio, path string) *page {
	p := &page{t: t, studio: served}
	var closeTab context.CancelFunc
	p.ctx, closeTab = chromedp.NewContext(browser)

	var listening sync.WaitGroup
	var console []string
	messages := chromedp.Console(p.ctx)
	listening.Go(func() {
		for message, err := range messages {
			if err != nil {
				return
			}
			console = append(console, message.String())
		}
	})
	t.Cleanup(func() {
		closeTab()
		listening.Wait()
		p.checkConsole(console)
	})
	p.do(chromedp.EmulateViewport(1440, 900))
	p.setScheme("light")
	p.visit(path)
	return p
}

func (p *page) checkConsole(messages []string) {
next:
	for _, message := range messages {
		for _, part := range p.expected {
			if strings.Contains(message, part) {
				continue next
			}
		}
		p.t.Errorf("console: %s", message)
	}
}

func run[T any](p *page, action chromedp.Action[T]) T {
	p.t.Helper()
	ctx, cancel := context.WithTimeout(p.ctx, patience)
	defer cancel()
	value, err := chromedp.Run(ctx, action)
	if err != nil {
		p.t.Fatal(err)
	}
	return value
}

func (p *page) do(steps ...chromedp.Action[chromedp.Void]) {
	p.t.Helper()
	run(p, chromedp.Steps(steps...))
}

// call sends a command of the DevTools protocol.
func call[P, R any](p *page, command cdp.Command[P, R], params P) R {
	p.t.Helper()
	result, err := chromedp.Call(p.ctx, command, params)
	check(p.t, err)
	return result
}

func check(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// downloads has the browser save files in a new folder, and returns that.
func (p *page) downloads() string {
	p.t.Helper()
	dir := p.t.TempDir()
	_, err := chromedp.CallBrowser(p.ctx, browser.SetDownloadBehavior, browser.SetDownloadBehaviorParams{Behavior: "allow", DownloadPath: dir})
	check(p.t, err)
	return dir
}

func evaluate[T any](p *page, format string, args ...any) T {
	p.t.Helper()
	return run(p, chromedp.Evaluate[T](fmt.Sprintf(format, args...), chromedp.EvalAwaitPromise))
}

func (p *page) setScheme(scheme string) {
	p.t.Helper()
	features := []*emulation.MediaFeature{{Name: "prefers-color-scheme", Value: scheme}}
	call(p, emulation.SetEmulatedMedia, emulation.SetEmulatedMediaParams{Features: features})
}

// awaitReady waits for the screen's script to have run, and for the workbench's canvas to be drawn.
func (p *page) awaitReady() {
	p.t.Helper()
	p.see("[data-ready]:not([data-screen=workbench]), [data-ready] :is(.react-flow__pane, .pane:not([data-mode=blocks]))", "")
}

func (p *page) visit(path string) {
	p.t.Helper()
	p.do(chromedp.Navigate("http://" + p.studio.addr + path))
	p.awaitReady()
}

func (p *page) reload() {
	p.t.Helper()
	p.do(chromedp.Reload())
	p.awaitReady()
}

// until waits for a JavaScript expression to hold. It outlasts navigations.
func (p *page) until(format string, args ...any) {
	p.t.Helper()
	condition := fmt.Sprintf(format, args...)
	ctx, cancel := context.WithTimeout(p.ctx, patience)
	defer cancel()
	if !eventually(func() bool {
		holds, _ := chromedp.Run(ctx, chromedp.Evaluate[bool]("Boolean("+condition+")"))
		return holds
	}) {
		p.t.Fatalf("never true: %s\nThe page reads: %s", condition, strings.Join(strings.Fields(p.text("body")), " "))
	}
}

func eventually(holds func() bool) bool {
	for began := time.Now(); time.Since(began) < patience; time.Sleep(40 * time.Millisecond) {
		if holds() {
			return true
		}
	}
	return false
}

// visible is JavaScript for the visible elements that match a selector.
func visible(selector string) string {
	return fmt.Sprintf(`[...document.querySelectorAll(%q)].filter(e => e.checkVisibility({visibilityProperty: true}))`, selector)
}

// see waits for a visible element that contains the text.
func (p *page) see(selector, text string) {
	p.t.Helper()
	p.until(`%s.some(e => e.textContent.includes(%q))`, visible(selector), text)
}

// count waits until exactly n elements are visible.
func (p *page) count(selector string, n int) {
	p.t.Helper()
	p.until(`%s.length === %d`, visible(selector), n)
}

func (p *page) text(selector string) string {
	p.t.Helper()
	return evaluate[string](p, `document.querySelector(%q).innerText`, selector)
}

func (p *page) screenshot(path string) {
	p.t.Helper()
	evaluate[bool](p, `document.fonts.ready.then(() => new Promise(done => setTimeout(done, 400, true)))`)
	if err := os.WriteFile(path, run(p, chromedp.CaptureScreenshot()), 0o644); err != nil {
		p.t.Fatal(err)
	}
}
