package notebook

import (
	"math"

	"github.com/bdl-studio/studio/models/data"
	"github.com/bdl-studio/studio/models/tensor"
	"github.com/bdl-studio/studio/models/view"
)

// partsOf lists the tables that a cell can read of a set.
func partsOf(set *data.Set) map[string]view.Table {
	parts := map[string]view.Table{}
	plate := func(name string, p *data.Plate, ratings func(int) int) {
		if p.Len() > 0 {
			parts[name] = rowsOf([]string{"id", "title", "text", "ratings"}, p.Len(), func(i int) []any { return []any{p.IDs[i], p.Title(i), p.Text(i), ratings(i)} })
		}
	}
	byUser, byItem := make([]int, set.Users.Len()), make([]int, set.Items.Len())
	for user := range set.Ratings.Rows {
		items, _ := set.Ratings.Row(user)
		byUser[user] = len(items)
		for _, item := range items {
			byItem[item]++
		}
	}
	plate("users", &set.Users, func(i int) int { return byUser[i] })
	plate("items", &set.Items, func(i int) int { return byItem[i] })

	entries := func(name string, matrix *tensor.Sparse, rows, columns []string, header ...string) {
		if len(matrix.Index) == 0 {
			return
		}
		parts[name] = view.Table{Header: header, Rows: func(yield func([]any) bool) {
			for i := range matrix.Rows {
				at, values := matrix.Row(i)
				for k, j := range at {
					if !yield([]any{rows[i], columns[j], values[k]}) {
						return
					}
				}
			}
		}}
	}
	entries("ratings", &set.Ratings, set.Users.IDs, set.Items.IDs, "user", "item", "rating")
	entries("content", &set.Content.Values, set.Items.IDs, set.Content.Columns, "item", "word", "value")
	entries("user-content", &set.UserContent.Values, set.Users.IDs, set.UserContent.Columns, "user", "word", "value")
	entries("tags", &set.Tags.Values, set.Items.IDs, set.Tags.Columns, "item", "tag", "value")
	entries("links", &set.Links, set.Items.IDs, set.Items.IDs, "from", "to", "value")
	entries("user-links", &set.UserLinks, set.Users.IDs, set.Users.IDs, "from", "to", "value")

	if set.Has(data.Table) {
		parts["table"] = examplesTable(&set.Table)
	}
	if lines := &set.Series; set.Has(data.Series) {
		parts["series"] = timelinesTable(lines, func(i int) any { return lines.Values[i] }, "series", "time", "value")
	}
	if lines := &set.Events; set.Has(data.Events) {
		parts["events"] = timelinesTable(lines, func(i int) any { return lines.TypeNames[lines.Types[i]] }, "sequence", "time", "type")
	}
	return parts
}

// examplesTable has the inputs that were read, and then the target.
func examplesTable(examples *data.Examples) view.Table {
	columns := examples.Columns()
	header := make([]string, len(columns))
	for j, column := range columns {
		header[j] = column.Name
	}
	return rowsOf(header, examples.Inputs.Rows, func(i int) []any {
		row := make([]any, len(columns))
		for j, column := range columns {
			switch value := column.Values[i]; {
			case column.Kind != data.UseCategory:
				row[j] = value
			case math.IsNaN(value):
				row[j] = ""
			default:
				row[j] = column.Levels[int(value)]
			}
		}
		return row
	})
}

func timelinesTable(lines *data.Timelines, value func(entry int) any, header ...string) view.Table {
	return view.Table{Header: header, Rows: func(yield func([]any) bool) {
		for line, id := range lines.IDs {
			for i := lines.Start[line]; i < lines.Start[line+1]; i++ {
				if !yield([]any{id, lines.Times[i], value(i)}) {
					return
				}
			}
		}
	}}
}

func rowsOf(header []string, rows int, row func(int) []any) view.Table {
	return view.Table{Header: header, Rows: func(yield func([]any) bool) {
		for i := 0; i < rows && yield(row(i)); i++ {
		}
	}}
}
