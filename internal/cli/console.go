package cli

import (
	"bufio"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"regexp"
	"runtime"
	"strings"
	"text/tabwriter"
	"unicode"

	"golang.org/x/term"

	"github.com/bdl-studio/studio/models/view"
)

// console is where a command writes. A failed write to out is reported once,
// when it is flushed.
type console struct {
	out                *bufio.Writer
	messages           io.Writer
	outIsTerminal      bool
	messagesOnTerminal bool
}

func isTerminal(w io.Writer) bool {
	file, ok := w.(*os.File)
	return ok && term.IsTerminal(int(file.Fd()))
}

// print writes a line of results.
func (c *console) print(format string, args ...any) { fmt.Fprintf(c.out, format+"\n", args...) }

// say writes a line of progress or a message.
func (c *console) say(format string, args ...any) { fmt.Fprintf(c.messages, format+"\n", args...) }

func (c *console) sayAll(notes []string) {
	for _, note := range notes {
		c.say("%s", note)
	}
}

// printTable writes rows in aligned columns.
func (c *console) printTable(indent string, rows [][]string) {
	var text strings.Builder
	table := tabwriter.NewWriter(&text, 0, 0, 2, ' ', 0)
	for _, row := range rows {
		for _, cell := range row {
			fmt.Fprint(table, printable(cell), "\t")
		}
		fmt.Fprintln(table)
	}
	table.Flush()
	for line := range strings.Lines(text.String()) {
		c.print("%s%s", indent, strings.TrimRight(line, " \n"))
	}
}

// printable keeps a file's control characters from the terminal.
func printable(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsControl(r) {
			return ' '
		}
		return r
	}, text)
}

// printSheet writes a sheet's header and at most so many rows.
func (c *console) printSheet(sheet *view.Sheet, most int) {
	rows := make([][]string, 1+min(len(sheet.Rows), most))
	for j, column := range sheet.Columns {
		rows[0] = append(rows[0], column.Label)
		for i := range rows[1:] {
			rows[i+1] = append(rows[i+1], sheet.Rows[i].Cells[j].Text)
		}
	}
	c.printTable("  ", rows)
	if more := len(sheet.Rows) - most; more > 0 {
		c.print("  and %d more rows", more)
	}
}

func (c *console) printJSON(value any) error {
	encoder := json.NewEncoder(c.out)
	encoder.SetEscapeHTML(false)
	return encoder.Encode(value)
}

var plainPath = regexp.MustCompile(`^[\pL\pN_./:-]+$`)

// shellWord quotes a path, if it needs that to be pasted into a command.
func shellWord(path string) string {
	switch {
	case plainPath.MatchString(path):
		return path
	case runtime.GOOS == "windows":
		return `"` + path + `"`
	}
	return "'" + strings.ReplaceAll(path, "'", `'\''`) + "'"
}
