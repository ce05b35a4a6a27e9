package prose

import (
	"slices"
	"strings"
	"testing"

	"golang.org/x/net/html"
)

func TestMathsPassesThrough(t *testing.T) {
	for markdown, want := range map[string]string{
		`$a*b*c$ and $x_1 < y_1$`:            `<p><span class="maths">a*b*c</span> and <span class="maths">x_1 &lt; y_1</span></p>`,
		`$\{a\} \\ \$$`:                      `<p><span class="maths">\{a\} \\ \$</span></p>`,
		"$a +\nb$":                           "<p><span class=\"maths\">a +\nb</span></p>",
		`方差$\sigma^2$为零`:                     `<p>方差<span class="maths">\sigma^2</span>为零</p>`,
		`$$ a_1 b_1 $$`:                      `<p><span class="maths display">a_1 b_1</span></p>`,
		"so\n$$\na\n- b\n=\nc\n$$\nend":      "<p>so</p>\n<p><span class=\"maths display\">a\n- b\n=\nc</span></p>\n<p>end</p>",
		"$$a\nb$$ where":                     "<p><span class=\"maths display\">a\nb</span></p>\n<p>where</p>",
		`from $5 to $10, or $5-$10`:          `<p>from $5 to $10, or $5-$10</p>`,
		`\$a$ b`:                             `<p>$a$ b</p>`,
		"`$a$`":                              `<p><code>$a$</code></p>`,
		"It ends.\nThe\n*next* is\n$x$":      "<p>It ends.\nThe\n<em>next</em> is\n<span class=\"maths\">x</span></p>",
		"中文\n换行":                             `<p>中文换行</p>`,
		`![plot](https://example.org/a.png)`: `<p><a href="https://example.org/a.png" rel="noreferrer noopener" target="_blank">plot</a></p>`,
	} {
		if got := strings.TrimSpace(HTML(markdown)); got != want {
			t.Errorf("%q:\n got %s\nwant %s", markdown, got, want)
		}
	}
}

// FuzzNothingRuns reads the result as a browser would.
func FuzzNothingRuns(f *testing.F) {
	for _, seed := range []string{
		`<script>alert(1)</script>`, `<img src=x onerror=alert(1)>`, `[a](javascript:alert(1))`, `[a](JaVa&#115;cript:alert(1))`,
		`![a](javascript:alert(1))`, `<a href="data:text/html,x" onclick="x()">a</a>`, `<svg onload=x()><style>*{}</style>`,
		`$</span><script>x()</script>$`, "$$\n</span><img src=//example.org/a>\n$$", `<details open ontoggle=x()>`,
		`<iframe src=/></iframe><form action=/><input autofocus>`, `<p id="notebook" style="position:fixed" class="sheet">`,
		"> $$\n>\ta\n>\t$$ b", "- $$\n\ta$$",
	} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, markdown string) {
		page, err := html.Parse(strings.NewReader(HTML(markdown)))
		if err != nil {
			t.Skip("nested too deeply for the parser")
		}
		for node := range page.Descendants() {
			if node.Type == html.ElementNode && slices.Contains([]string{"script", "style", "img", "svg", "iframe", "form", "input"}, node.Data) {
				t.Errorf("kept <%s>", node.Data)
			}
			for _, attribute := range node.Attr {
				value := strings.ToLower(strings.TrimSpace(attribute.Val))
				switch attribute.Key {
				case "title", "rel", "target", "align", "start":
				case "class":
					if !strings.HasPrefix(value, "maths") {
						t.Errorf("kept class %q", value)
					}
				case "href":
					if strings.HasPrefix(value, "javascript:") || strings.HasPrefix(value, "data:") {
						t.Errorf("kept a link to %q", value)
					}
				default:
					t.Errorf("kept %s=%q", attribute.Key, value)
				}
			}
		}
	})
}
