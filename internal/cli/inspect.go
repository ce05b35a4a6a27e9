package cli

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/bdl-studio/studio/internal/datasets"
	"github.com/bdl-studio/studio/models/data"
)

type dataInspectCommand struct {
	Files []string `arg:"" sep:"none" name:"role=file" help:"Files, each with a role, or the name of a stored data set or a sample."`
	Set   []string `sep:"none" placeholder:"data.PARAMETER=VALUE" help:"A setting of the data block, such as data.min-rating=4. Repeatable."`
	Text  string   `help:"Show how this text is cut into the content's words."`
	readingFlags
	workspaceFlag
	JSON bool `help:"Print the audit as one JSON object."`
}

func (i *dataInspectCommand) Run(c *console) error {
	chosen, err := i.choose(i.Files, &i.readingFlags)
	if err != nil {
		return err
	}
	settings := map[string]string{}
	if err := changeSettings(settings, slices.Concat(datasets.Listed(chosen.settings), i.Set)); err != nil {
		return err
	}
	options, err := datasets.Options(settings)
	if err != nil {
		return err
	}
	var set *data.Set
	if chosen.name != "" {
		set, err = chosen.load(options, nil)
	} else {
		set, err = data.Inspect(chosen.files, options)
	}
	if err != nil {
		return err
	}
	report := struct {
		data.Audit
		Tokens []data.Token `json:"tokens,omitempty"`
	}{set.Audit, set.Content.Tokens(i.Text)}
	if i.JSON {
		return c.printJSON(report)
	}
	printAudit(c, report.Audit)
	if i.Text != "" {
		c.print("")
		rows := [][]string{{"TERM", "FATE"}}
		for _, token := range report.Tokens {
			rows = append(rows, []string{token.Term, string(token.Fate)})
		}
		c.printTable("", rows)
	}
	return nil
}

func printAudit(c *console, audit data.Audit) {
	for _, file := range audit.Files {
		c.print("%s: %s (%s), %d read, %d kept, %d dropped", file.Role, file.Name, file.Format, file.Read, file.Kept, file.Dropped)
		for _, drop := range file.Drops {
			c.print("  %d dropped: %s (line %s)", drop.Count, drop.Reason, listSome(drop.Lines, drop.Count, strconv.Itoa))
		}
		for _, note := range file.Notes {
			c.print("  %s", note)
		}
	}
	var rows [][]string
	for _, count := range append([]data.Count{{Name: "users", Count: audit.Users}, {Name: "items", Count: audit.Items}, {Name: "ratings", Count: audit.Ratings}}, audit.Counts...) {
		if count.Count > 0 {
			rows = append(rows, []string{count.Name, strconv.Itoa(count.Count)})
		}
	}
	names := []string{"items with no content", "items with no ratings", "documents with no words", "users with no content"}
	for i, gap := range []data.IDSample{audit.NoContent, audit.NoRatings, audit.Empty, audit.NoUserContent} {
		if gap.Count > 0 {
			rows = append(rows, []string{names[i], fmt.Sprintf("%d (%s)", gap.Count, listSome(gap.IDs, gap.Count, strconv.Quote))})
		}
	}
	c.print("")
	c.printTable("", rows)
	for _, distribution := range audit.Distributions {
		c.print("\n%s", distribution.Title)
		c.printTable("  ", bars(distribution.Bins))
	}
}

// listSome writes the first few of so many things.
func listSome[T any](first []T, all int, write func(T) string) string {
	first = first[:min(len(first), 5)]
	if all > len(first) {
		return joinNames(first, write) + ", …"
	}
	return joinNames(first, write)
}

func bars(bins []data.Bin) (rows [][]string) {
	const longest = 40
	most := max(slices.MaxFunc(bins, func(a, b data.Bin) int { return a.Count - b.Count }).Count, 1)
	for _, bin := range bins {
		rows = append(rows, []string{bin.Label, strconv.Itoa(bin.Count), strings.Repeat("█", (bin.Count*longest+most-1)/most)})
	}
	return rows
}

type dataPreviewCommand struct {
	Files []string `arg:"" sep:"none" name:"[role=]file" help:"Files. One with no role gets a proposal."`
	readingFlags
	JSON bool `help:"Print the previews as a JSON array."`
}

func (p *dataPreviewCommand) Run(c *console) error {
	files, err := p.proposable(p.Files)
	if err != nil {
		return err
	}
	var previews []data.Preview
	var errs []error
	for _, file := range files {
		preview := data.PreviewFile(file)
		if previews = append(previews, preview); preview.Problem != nil {
			errs = append(errs, preview.Problem)
		}
		if !p.JSON && len(preview.Rows) > 0 {
			printPreview(c, file.Name, preview)
		}
	}
	if p.JSON {
		errs = append(errs, c.printJSON(previews))
	}
	return errors.Join(errs...)
}

func printPreview(c *console, name string, preview data.Preview) {
	const mostRows, mostColumns, longestCell = 5, 8, 30
	c.print("%s=%s (%s)", cmp.Or(preview.Role, "?"), shellWord(name), cmp.Or(preview.Format, "text"))
	if len(preview.Sheets) > 1 {
		c.print("  --sheet is %q, of %s", preview.Reading.Sheet, listSome(preview.Sheets, len(preview.Sheets), strconv.Quote))
	}
	var rows [][]string
	add := func(head string, cells []string) {
		row := []string{head}
		for i, cell := range cells {
			if text := []rune(cell); i >= mostColumns-1 && i < len(cells)-1 {
				row = append(row[:mostColumns], "…")
			} else if len(text) > longestCell && len(cells) > 1 {
				row = append(row, string(text[:longestCell])+"…")
			} else {
				row = append(row, string(text))
			}
		}
		rows = append(rows, row)
	}
	if len(preview.Columns) > 0 {
		var keys, uses []string
		for _, column := range preview.Columns {
			keys, uses = append(keys, column.Key), append(uses, string(column.Use))
		}
		add("column", keys)
		add("use", uses)
	}
	for _, row := range preview.Rows[:min(len(preview.Rows), mostRows)] {
		add(strconv.Itoa(row.Line), row.Cells)
	}
	c.printTable("  ", rows)
	c.print("")
}
