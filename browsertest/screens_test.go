package browsertest

import (
	"flag"
	"path/filepath"
	"slices"
	"testing"

	"github.com/chromedp/chromedp"
)

var screensDir = flag.String("screens", "", "photograph every screen, in every look, into this `folder`")

// A look is the settings and the window in which a screen is seen.
type look struct {
	name, language, theme, projector string
	width, height                    int64
}

// TestEveryScreen checks each screen with axe-core, in both themes and both languages.
func TestEveryScreen(t *testing.T) {
	looks := []look{{"en-light", "en", "light", "off", 1280, 720}, {"zh-dark-tablet", "zh-Hans", "dark", "off", 820, 1180},
		{"phone", "en", "light", "off", 390, 844}}
	if *screensDir != "" {
		looks = append(looks, look{"en-dark", "en", "dark", "off", 1280, 720}, look{"zh-light", "zh-Hans", "light", "off", 1280, 720},
			look{"projector", "en", "light", "on", 1280, 720})
	}
	p := openPage(t, "/?preset=cdl")
	study := evaluate[string](p, `fetch("/api/studies", {method: "POST", body: JSON.stringify(
		{kind: "hinges", graph: JSON.parse(document.querySelector("#boot").text).document.graph, seed: 1, quick: true})})
		.then(response => response.json()).then(study => study.name)`)
	notebook := evaluate[string](p, `fetch("/api/notebooks/import", {method: "POST", body: %q}).then(response => response.json()).then(made => made.id)`,
		"<!-- cell markdown -->\n# Doubt\nThe variance is $\\sigma^2$.\n\n<!-- cell code -->\n```python\nprint(1 + 1)\n```\n")

	screens := []screen{
		{"workbench", "/", func() { p.see("#stored", ""); p.awaitViews("stored-example") }},
		{"plates", "/?run=stored-example&mode=plates", func() { p.see("svg.plates", ""); p.see(".katex", "") }},
		{"comparison", "/studies/" + study, func() { p.see(".study .status.done", ""); p.awaitStudy("") }},
		{"gallery", "/gallery", func() { p.see("figure svg", "") }},
		{"runs", "/runs", func() { p.see("#entries tbody tr", "") }},
		{"data", "/data", func() {}},
		{"data-set", "/data/readers", func() {}},
		{"help", "/help", func() {}},
		{"help-page", "/help/compare.md", func() {}},
		{"catalogue", "/catalogue", func() {}},
		{"notebooks", "/notebooks", func() {}},
		{"notebook", "/notebooks/" + notebook, func() { p.see(".cell", "") }},
	}
	for _, path := range evaluate[[]string](p, `[...document.querySelectorAll("#sections a")].map(link => link.pathname)`) {
		if !slices.ContainsFunc(screens, func(s screen) bool { return s.path == path }) {
			t.Errorf("the navigation has %s, and this table does not", path)
		}
	}
	for _, look := range looks {
		p.do(chromedp.EmulateViewport(look.width, look.height))
		for name, value := range map[string]string{"language": look.language, "theme": look.theme, "projector": look.projector} {
			evaluate[string](p, `document.cookie = "%s=%s; path=/"`, name, value)
		}
		for _, screen := range screens {
			p.visit(screen.path)
			screen.await()
			p.checkAccess()
			if evaluate[bool](p, `document.documentElement.scrollWidth > innerWidth`) {
				t.Errorf("%s is wider than the window in %s", screen.name, look.name)
			}
			if *screensDir != "" {
				p.screenshot(filepath.Join(*screensDir, screen.name+"-"+look.name+".png"))
			}
		}
	}
}

// A screen is an address, and how to wait until it has filled.
type screen struct {
	name, path string
	await      func()
}
