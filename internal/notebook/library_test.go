package notebook

import (
	"flag"
	"os"
	"regexp"
	"strings"
	"testing"

	"github.com/bdl-studio/studio/internal/notebook/script"
	"github.com/bdl-studio/studio/models/view"
)

// scratch returns a function that runs code in one session.
func scratch(t *testing.T) func(source string) State {
	p := open(t, newHost(t), patient, code("setup", "m = array([[1, 2, 3], [4, 5, 6]])\nt = table({'name': ['b', 'a', 'c'], 'n': [2, 3, None]})"), code("try", ""))
	return func(source string) State {
		p.edit("try", source)
		p.Run("try")
		return p.state("try")
	}
}

func TestLibrary(t *testing.T) {
	run := scratch(t)
	for source, want := range map[string]string{
		"(10 - m * [1, 0, 2]).list()":                      "[[9.0, 10.0, 4.0], [6.0, 10.0, -2.0]]",
		"m / m.sum(axis=1).T":                              "[[0.1667, 0.3333, 0.5],\n [0.2667, 0.3333, 0.4]]",
		"m.mean(0), m.max(), m.min(1), m[0].sd()":          "([2.5, 3.5, 4.5], 6.0, [1, 4], 1.0)",
		"m.dot(m.T).list(), m.dot([1, 1, 1])":              "([[14.0, 32.0], [32.0, 77.0]], [6, 15])",
		"m[0].dot(m[1]), array([1, 1]).dot(m)":             "(32.0, [5, 7, 9])",
		"m[-1][::-1], m.column(1), (-m[0]).argsort()":      "([6, 5, 4], [2, 5], [2, 1, 0])",
		"m == m + 0, m.take([1, 1]).shape, len(m[:0])":     "(True, [2, 3], 0)",
		"round(2.5), round(1.256, 2), abs(-3), pow(2, 3)":  "(2, 1.26, 3, 8.0)",
		"sum([True, False, 2]), sum(m), linspace(0, 1, 3)": "(3, [5, 7, 9], [0, 0.5, 1])",
		"quantile(range(1, 11), 0.5), round(correlation(m[0], [6, 4, 2]), 9), round(gaussian(1, 1, 4), 4)":                 "(5.0, -1.0, 0.1995)",
		"normal(9) == normal(9), normal(9) == normal(9, 2), round(normal(40000).sd(), 1), round(uniform(40000).mean(), 1)": "(True, False, 1.0, 0.5)",
		"fmt('%.2f%% %3d %s', 1, 2.0, 'x')":                                                                  "1.00%   2 x",
		"t.sort('name')['n'], t.head(1)['name'], t.array().shape":                                            `([3, 2, NaN], ["b"], [3, 1])`,
		"load_data('readers').table('items')['ratings'].sum() == load_data('readers').table('ratings').size": "True",
		"simulate(variance=0.5, readers=20, books=60).table('truth')['variance'].mean()":                     "0.5",
		"d = load_data('moons')\nd, d.table('table')['moon'][:2], d.table('table')['x'][0]":                  `(Data(400 rows), ["upper", "lower"], -0.64)`,
		"s = load_data('us-unemployment').table('series')\ns.size, s.columns, s['time'][0] == 946684800":     `(1708, ["series", "time", "value"], True)`,
		"e = load_data('pump-logs').table('events')\ne.size, e['sequence'][0], e['time'][1], e['type'][1]":   `(6876, "pump 01", 3.498, "alarm")`,
		"a = preset('cdl')\nb = a.set({'perception.hidden': [8, 4], 'perception.type': 'vae'}).hinge('lv')\n" +
			"a.blocks['perception'], b.blocks['perception'], b.settings['perception.hidden'], b.settings['hinge.kind']": `("psdae", "vae", [8, 4], "lv")`,
		"a = preset('cdl')\na.remove('hinge').remove('perception').problems, len(a.unwire('data.ratings', 'task.ratings').problems)": "([], 1)",
		"[p for p in presets() if parse_model(preset(p).yaml).problems], 'hinge' in block_types()['type']":                           "([], True)",
	} {
		if got := run(source); got.Status != Idle || textOf(got) != want {
			t.Errorf("%s\ngot  %s%s\nwant %s", source, textOf(got), got.Message, want)
		}
	}
}

func TestErrorsPointAtTheLine(t *testing.T) {
	run := scratch(t)
	for _, c := range []struct {
		source, message string
		line            int
	}{
		{"x = 1\ny = x ** 2", "pow(x, y)", 2},
		{"x = 1\nif x\n  pass\ny = 2", "Syntax error", 2},
		{"import os", "cannot import", 1},
		{"\nload('/etc/passwd', 'x')", "cannot import", 2},
		{"\n\nopen('file')", "undefined: open", 3},
		{"load_data('../readers')", "../readers", 1},
		{"def f(x):\n  return 1 // x\n\nf(0)", "division by zero", 2},
		{"\nm + [1, 2]", "[2 3] and [2] do not fit", 2},
		{"m.meen()", "did you mean .mean", 1},
		{"array([[1], [1, 2]])", "differ in length", 1},
		{"linspace(0, 1, 1 << 40)", "an array holds", 1},
		{"m.take([2])", "not a position", 1},
		{"t['x']", "use one of name, n", 1},
		{"line([1, 2], [1])", "x has 2 values", 1},
		{"plot(line([0], [1]), log_x=True)", "above zero", 1},
		{"train('cdll')", "no model \"cdll\"", 1},
		{"train(preset('cdl').set({'hinge.variance': -1}))", "train: hinge.variance", 1},
		{"train(preset('als'), 'sotu')", "ratings", 1},
		{"claim('text', 0.3)", "want bool", 1},
		{"x = " + strings.Repeat("(", 100_000), "Syntax error", 1},
	} {
		if got := run(c.source); got.Status != Failed || got.Line != c.line || !strings.Contains(got.Message, c.message) {
			t.Errorf("%.60s\ngot  %s at line %d: %s\nwant line %d: %s", c.source, got.Status, got.Line, got.Message, c.line, c.message)
		}
	}
	if got := run("print('before')\nfail('no')"); textOf(got) != "before" {
		t.Errorf("a cell that fails shows %q", textOf(got))
	}
}

func TestPlotsAndTablesAreViews(t *testing.T) {
	got := scratch(t)("show(plot(points(['a', 'b'], [1, 2]), [line(['c', 'b', 'a'], [3, log(0), 5])]), histogram([0, 1, 1, 4], 2), t, heatmap(m - 2))")
	if len(got.Outputs) != 4 {
		t.Fatalf("%+v", got)
	}
	chart, bins := got.Outputs[0].View.(*view.Chart), got.Outputs[1].View.(*view.Chart).Traces[0].Marks
	if marks := chart.Traces[1].Marks; len(chart.X.Ticks) != 3 || len(marks) != 2 || marks[0].Y != 5 || marks[1].X != 2 {
		t.Errorf("the traces should share their categories, and drop what is not finite: %+v", chart)
	}
	if bins[0].X != 1 || bins[0].Y != 0.375 || bins[1].Y != 0.125 {
		t.Errorf("the histogram is %+v", bins)
	}
	if rows := got.Outputs[2].View.(*view.Sheet).Rows; rows[1].Cells[1].Value != 3 || rows[2].Cells[1].Value.Finite() {
		t.Errorf("the table is %+v", rows)
	}
	if matrix := got.Outputs[3].View.(*view.Matrix); !matrix.Signed || len(matrix.IDs) != 2 || matrix.Values[5] != 4 {
		t.Errorf("the heatmap is %+v", matrix)
	}
}

var update = flag.Bool("update", false, "rewrite the reference in docs/code.md")

func TestCodePageIsCurrentAndRuns(t *testing.T) {
	const path, marker = "../../docs/code.md", "-update`. -->\n"
	page, err := os.ReadFile(path)
	guide, reference, found := strings.Cut(string(page), marker)
	if err != nil || !found {
		t.Fatal("no reference to check:", err)
	}
	if *update {
		if err := os.WriteFile(path, []byte(guide+marker+script.Reference()), 0o644); err != nil {
			t.Fatal(err)
		}
	} else if reference != script.Reference() {
		t.Error("docs/code.md is out of date; run go test ./internal/notebook -run CodePage -update")
	}
	var document Document
	for _, example := range regexp.MustCompile("(?s)```python\n(.*?)```").FindAllStringSubmatch(guide, -1) {
		document.Cells = append(document.Cells, code(NewID(), example[1]))
	}
	cells, err := RunDocument(t.Context(), newHost(t), document)
	if err != nil || len(cells) == 0 || Faults(path, cells) != nil {
		t.Error(len(cells), err, Faults(path, cells))
	}
}
