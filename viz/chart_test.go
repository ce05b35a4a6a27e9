package viz

import (
	"bytes"
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/bdl-studio/studio/models/view"
)

const awkward = `<b>&"R_2" 50% $x^2$ \input{a} [1]`

func TestComparisonFiguresKeepTextAsText(t *testing.T) {
	none := view.Number(math.NaN())
	heading := view.Heading{Title: "Title", Note: "Note"}
	one := []view.Trace{{Label: awkward, Style: "hv", Shape: view.Line, Marks: []view.Mark{{X: 0.1, Y: 2, Low: none, High: none}}}}
	matrix := &view.Matrix{IDs: []string{"a"}, Columns: []string{"1"}, Values: []float32{0}}
	for name, v := range map[string]view.View{
		"one point":  &view.Chart{Heading: heading, Traces: one},
		"log":        &view.Chart{Heading: heading, X: view.Axis{Log: true}, Traces: one},
		"categories": &view.Chart{Heading: heading, X: view.Axis{Ticks: []view.Tick{{Label: "first"}}}, Traces: one},
		"all zero":   &view.Heatmaps{Heading: heading, Panels: []view.Panel{{Label: awkward, Matrix: matrix}}},
		"lists":      &view.Lists{Heading: heading, Lists: []view.List{{Label: awkward, Places: []view.Place{{}}}}},
		"ZV map":     &view.Map{Heading: heading, Focus: view.Entity{Title: awkward}},
	} {
		if text := svgText(t, v); !strings.Contains(text, `<b>&"R_2"`) {
			t.Errorf("%s says %q", name, text)
		}
		export(t, v, PDF)
		export(t, v, CSV)
		var bare bytes.Buffer
		if err := (Options{Bare: true}).Write(&bare, v, SVG); err != nil || strings.Contains(bare.String(), "Title") {
			t.Errorf("%s keeps its title when bare: %v", name, err)
		}
	}
	for _, empty := range []view.View{&view.Chart{Heading: heading}, &view.Heatmaps{Heading: heading}, &view.Lists{Heading: heading}} {
		if text := svgText(t, empty); !strings.Contains(text, "Note") {
			t.Errorf("an empty %T says %q", empty, text)
		}
	}
}

func TestArmsCanBeToldApartInGrey(t *testing.T) {
	styles := []view.Style{"zv", "hv", "lv", view.Frozen, view.Baseline}
	seen := map[[3]float64]view.Style{}
	for _, style := range styles {
		line := lineStyle(style)
		look := [3]float64{float64(line.Width), float64(len(line.Dashes))}
		if line.Dashes != nil {
			look[2] = float64(line.Dashes[0])
		}
		if other, taken := seen[look]; taken {
			t.Errorf("%s and %s differ only in colour", style, other)
		}
		seen[look] = style
	}
}

func TestSheetsAreEscapedInLaTeXAndExactInCSV(t *testing.T) {
	sheet := &view.Sheet{
		Heading: view.Heading{Title: "σ² & more"},
		Columns: []view.Column{{Name: "arm", Label: "Arm"}, {Name: "mean", Label: "95% low", Numeric: true}},
		Rows: []view.Row{
			{Cells: []view.Cell{view.TextCell(awkward), view.NumberCell("%.2f", -0.123456789)}},
			{Cells: []view.Cell{view.TextCell("=1+1\n\nx"), view.NumberCell("%.2f", view.Number(math.NaN()))}, Strong: true},
		},
	}
	tex := string(export(t, sheet, TeX))
	for _, want := range []string{
		`\caption{$\sigma^2$ \& more.}`, `{lr}`, `\toprule`, `Arm & 95\% low \\`, `\textbf{=1+1 x} & \textbf{--} \\`,
		`\textless{}b\textgreater{}\&"R\_2" 50\% \$x\textasciicircum{}2\$ \textbackslash{}input\{a\} {[}1{]} & $-$0.12 \\`,
	} {
		if !strings.Contains(tex, want) {
			t.Errorf("there is no %s in\n%s", want, tex)
		}
	}
	if csv := string(export(t, sheet, CSV)); !strings.HasPrefix(csv, "arm,mean\n") || !strings.Contains(csv, ",-0.123456789\n") || !strings.Contains(csv, "'=1+1") {
		t.Error(csv)
	}
	if prose := string(export(t, &view.Prose{Paragraphs: []string{"5% of a_b", "Two"}}, TeX)); prose != "5\\% of a\\_b\n\nTwo\n" {
		t.Error(prose)
	}
}

func TestLongSheetsRunOverPagesAndColumnsHaveHeadings(t *testing.T) {
	sheet := &view.Sheet{Columns: []view.Column{{Name: "mean"}}, Rows: slices.Repeat([]view.Row{{Cells: []view.Cell{view.TextCell("x")}}}, floatLines+1)}
	if tex := string(export(t, sheet, TeX)); !strings.Contains(tex, `\begin{longtable}`) || !strings.Contains(tex, `mean \\`) || !strings.Contains(svgText(t, sheet), "mean") {
		t.Error(tex)
	}
}

func TestAWideSheetIsCutIntoTablesThatKeepItsFirstColumn(t *testing.T) {
	sheet := &view.Sheet{Rows: make([]view.Row, 1)}
	for _, name := range strings.Split("abcdefghijklm", "") {
		sheet.Columns, sheet.Rows[0].Cells = append(sheet.Columns, view.Column{Name: name}), append(sheet.Rows[0].Cells, view.TextCell(strings.ToUpper(name)))
	}
	tex := string(export(t, sheet, TeX))
	for _, line := range []string{"a & b & c & d & e & f", "A & G & H & I & J & K", "a & l & m", "A & L & M"} {
		if !strings.Contains(tex, "\n"+line+` \\`) {
			t.Fatalf("no line %q in\n%s", line, tex)
		}
	}
}

func TestManyCategoriesStayLegible(t *testing.T) {
	for n, want := range map[int]int{3: 3, 20: 20, 200: 23} {
		chart := &view.Chart{Traces: []view.Trace{{Shape: view.Points, Marks: []view.Mark{{}}}}}
		for i := range n {
			chart.X.Ticks = append(chart.X.Ticks, view.Tick{At: float64(i), Label: fmt.Sprint("category ", i)})
		}
		if got := strings.Count(svgText(t, chart), "category "); got != want {
			t.Errorf("%d of %d names are whole, want %d", got, n, want)
		}
	}
}

func TestALogarithmicAxisKeepsItsNumbers(t *testing.T) {
	chart := &view.Chart{X: view.Axis{Log: true, Ticks: []view.Tick{{At: 0.03, Label: "0"}, {At: 0.1, Label: "0.1"}}},
		Traces: []view.Trace{{Marks: []view.Mark{{X: 0.03}, {X: 0.1}}}}}
	var xs []any
	for row := range chart.Table().Rows {
		xs = append(xs, row[1])
	}
	if !slices.Equal(xs, []any{0.0, 0.1}) {
		t.Errorf("NumPy would get %#v", xs)
	}
}
