package viz

import (
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/bdl-studio/studio/models/view"
)

// latexEscapes covers TeX's special characters, those that its default font
// draws wrongly, and the symbols in our own text that pdfLaTeX lacks. Brackets and
// stars are in braces because, after a row's end, they would be its argument.
var latexEscapes = strings.NewReplacer(
	`\`, `\textbackslash{}`, `{`, `\{`, `}`, `\}`, `$`, `\$`, `&`, `\&`, `#`, `\#`, `%`, `\%`, `_`, `\_`,
	`^`, `\textasciicircum{}`, `~`, `\textasciitilde{}`, `<`, `\textless{}`, `>`, `\textgreater{}`, `|`, `\textbar{}`,
	`[`, `{[}`, `]`, `{]}`, `*`, `{*}`, `−`, `$-$`, `–`, `--`, `σ²`, `$\sigma^2$`, `σ`, `$\sigma$`, `λ`, `$\lambda$`,
)

// LaTeX makes any text one line that TeX reads as text.
func LaTeX(text string) string { return latexEscapes.Replace(strings.Join(words(text), " ")) }

// floatLines is the most lines of a float, which loses those that pass the foot of its page.
const floatLines = 45

// longCell is the length from which a column's text is wrapped.
const longCell = 36

// A sheet of over wideSheet columns is cut into tables that each have its first and up to partColumns others.
const wideSheet, partColumns = 12, 5

func writeSheetTeX(w io.Writer, s *view.Sheet, _ string, bare bool) error {
	if len(s.Columns) <= wideSheet {
		_, err := io.WriteString(w, tableTeX(s, bare))
		return err
	}
	var parts []string
	for from := 1; from < len(s.Columns); from += partColumns {
		to := min(from+partColumns, len(s.Columns))
		part := view.Sheet{Heading: s.Heading, Columns: slices.Concat(s.Columns[:1], s.Columns[from:to])}
		if from > 1 {
			part.Note = "Continued."
		}
		for _, row := range s.Rows {
			row.Cells = slices.Concat(row.Cells[:1], row.Cells[from:to])
			part.Rows = append(part.Rows, row)
		}
		parts = append(parts, tableTeX(&part, bare))
	}
	_, err := io.WriteString(w, strings.Join(parts, "\n"))
	return err
}

// tableTeX returns a table that needs the package booktabs. A bare one has no
// caption and no float.
func tableTeX(s *view.Sheet, bare bool) string {
	var columns string
	header := make([]string, len(s.Columns))
	for k, column := range s.Columns {
		header[k] = LaTeX(column.Shown())
		columns += columnType(s, k)
	}
	var out strings.Builder
	lines := 0 // about, once long cells have wrapped
	for _, row := range s.Rows {
		cells, longest := make([]string, len(row.Cells)), 0
		for k, cell := range row.Cells {
			longest = max(longest, len(cell.Text))
			if cells[k] = LaTeX(cell.Text); row.Strong && cell.Text != "" {
				cells[k] = `\textbf{` + cells[k] + `}`
			}
		}
		lines += 1 + longest/longCell
		fmt.Fprintf(&out, "%s \\\\\n", strings.Join(cells, " & "))
	}
	head, body := "\\toprule\n"+strings.Join(header, " & ")+" \\\\\n\\midrule\n", out.String()+"\\bottomrule\n"
	needs, caption := "% Needs \\usepackage{booktabs}.\n", "\\caption{"+LaTeX(s.Title+". "+s.Note)+"}"
	text := "\\begin{tabular}{" + columns + "}\n" + head + body + "\\end{tabular}\n"
	if lines > floatLines {
		if head += "\\endhead\n"; !bare {
			head = caption + " \\\\\n" + strings.Replace(head, "endhead", "endfirsthead", 1) + head
		}
		needs = "% Needs \\usepackage{booktabs,longtable}, and pages of one column.\n"
		text = "\\begin{longtable}{" + columns + "}\n" + head + body + "\\end{longtable}\n"
	} else if !bare {
		text = "\\begin{table*}\n\\centering\\small\n" + caption + "\n" + text + "\\end{table*}\n"
	}
	return needs + text
}

func columnType(s *view.Sheet, k int) string {
	if s.Columns[k].Numeric {
		return "r"
	}
	for _, row := range s.Rows {
		if len(row.Cells[k].Text) > longCell {
			return `p{0.3\linewidth}`
		}
	}
	return "l"
}

func writeProse(w io.Writer, p *view.Prose, format string, _ bool) error {
	paragraphs := make([]string, len(p.Paragraphs))
	for i, text := range p.Paragraphs {
		if paragraphs[i] = text; format == TeX {
			paragraphs[i] = LaTeX(text)
		}
	}
	_, err := io.WriteString(w, strings.Join(paragraphs, "\n\n")+"\n")
	return err
}
