package xlsx

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/xuri/excelize/v2"

	"github.com/bdl-studio/studio/models/data"
	"github.com/bdl-studio/studio/models/refusal"
)

// workbook has an empty sheet, and then ratings under a title, shown rounded.
func workbook() []byte {
	book := excelize.NewFile()
	book.NewSheet("评分")
	book.SetCellValue("评分", "A1", "Ratings, March")
	for i, row := range [][]any{
		{"User", "Item", "Rating", "Date"},
		{"007", 9780140449136, 4.25, time.Date(2024, 3, 4, 0, 0, 0, 0, time.UTC)},
		{"u", "b", 3, time.Date(2024, 4, 3, 14, 5, 0, 0, time.UTC)},
		{"Total", nil, 7.25},
	} {
		book.SetSheetRow("评分", fmt.Sprint("A", i+3), &row)
	}
	whole, _ := book.NewStyle(&excelize.Style{NumFmt: 1})
	book.SetCellStyle("评分", "C4", "C5", whole)
	content, _ := book.WriteToBuffer()
	return content.Bytes()
}

func TestCellsAreReadAsStored(t *testing.T) {
	file := data.FromBytes(data.Ratings, "r.xlsx", workbook())
	set, err := data.Load([]data.File{file}, data.Options{})
	if err != nil {
		t.Fatal(err)
	}
	got := fmt.Sprint(set.Users.IDs, set.Items.IDs, set.Ratings.Value, set.Times, set.Audit.Files[0].Drops)
	if want := "[007 u] [9780140449136 b] [4.25 3] [1709510400 1712153100] [{row of totals 1 [6]}]"; got != want {
		t.Errorf("got  %s\nwant %s", got, want)
	}
	file.Reading.Sheet = "Other"
	if p := data.PreviewFile(file); p.Problem == nil || strings.Join(p.Sheets, " ") != "Sheet1 评分" {
		t.Errorf("a wrong sheet gave %+v", p)
	}
}

func TestACutWorkbookIsRefused(t *testing.T) {
	content := workbook()
	if _, err := data.Load([]data.File{data.FromBytes(data.Ratings, "r.xlsx", content[:len(content)/2])}, data.Options{}); !refusal.Is(err) {
		t.Errorf("got %v", err)
	}
}

func TestOnlyTheDataSheetsDatesBecomeDates(t *testing.T) {
	book, day := excelize.NewFile(), time.Date(1970, 1, 2, 0, 0, 0, 0, time.UTC)
	book.SetSheetRow("Sheet1", "A1", &[]any{"user", "who rated"})
	book.NewSheet("Hidden")
	book.SetSheetCol("Hidden", "A1", &[]any{1, 2, 3, 4, 5})
	book.SetSheetVisible("Hidden", false)
	book.NewSheet("Data")
	for i, row := range [][]any{{day, "Export"}, {"user", "item", "time"}, {7, 123456, day}} {
		book.SetSheetRow("Data", fmt.Sprint("A", i+1), &row)
	}
	for cell, format := range map[string]string{"B3": "0-00-000", "C3": "yyyymmdd"} {
		style, _ := book.NewStyle(&excelize.Style{CustomNumFmt: &format})
		book.SetCellStyle("Data", cell, cell, style)
	}
	content, _ := book.WriteToBuffer()
	set, err := data.Load([]data.File{data.FromBytes(data.Ratings, "r.xlsx", content.Bytes())}, data.Options{})
	if err != nil {
		t.Fatal(err)
	}
	if got := fmt.Sprint(set.Users.IDs, set.Items.IDs, set.Times); got != "[7] [123456] [86400]" {
		t.Error(got)
	}
}
