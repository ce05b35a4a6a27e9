// Package xlsx lets package data read Excel workbooks. Import it for that effect.
package xlsx

import (
	"fmt"
	"io"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/xuri/excelize/v2"

	"github.com/bdl-studio/studio/models/data"
	"github.com/bdl-studio/studio/models/refusal"
)

func init() { data.RegisterFormat(data.Format{Name: "xlsx", Member: "xl/workbook.xml", Open: open}) }

// shownRows is how many rows are also read as they are shown, to find the dates.
const shownRows = 200

// rows reads cells as they are stored, so that no format rounds a number.
type rows struct {
	stored, shown *excelize.Rows
	line          int
	dates         map[int]bool // the columns whose last number was shown as one
	from1904      bool
}

func open(file io.ReaderAt, size int64, name string) (sheet data.Sheet, err error) {
	book, err := excelize.OpenReader(io.NewSectionReader(file, 0, size), excelize.Options{UnzipSizeLimit: data.MaxHeldBytes, UnzipXMLSizeLimit: data.MaxHeldBytes})
	if err != nil {
		return sheet, err
	}
	sheet.Choices, sheet.Name, sheet.Close = book.GetSheetList(), name, func() { book.Close() }
	if name == "" {
		if sheet.Name = dataSheet(book); sheet.Name == "" {
			return sheet, refusal.New("", "the workbook has no sheet with data", "choose a file that holds the data")
		}
	} else if !slices.Contains(sheet.Choices, name) {
		return sheet, refusal.New("", fmt.Sprintf("there is no sheet named %q", name), "use one of "+strings.Join(sheet.Choices, ", "))
	}
	properties, err := book.GetWorkbookProps()
	if err != nil {
		return sheet, err
	}
	r := &rows{dates: map[int]bool{}, from1904: properties.Date1904 != nil && *properties.Date1904}
	if r.stored, err = book.Rows(sheet.Name); err == nil {
		r.shown, err = book.Rows(sheet.Name)
	}
	sheet.Rows = r
	return sheet, err
}

// dataSheet passes over hidden sheets and short ones, such as a cover: it returns the
// first of fullSheet rows or, if there is none, the longest.
func dataSheet(book *excelize.File) (best string) {
	most := 0
	for _, name := range book.GetSheetList() {
		if visible, _ := book.GetSheetVisible(name); visible && most < fullSheet {
			if n := filledRows(book, name); n > most {
				best, most = name, n
			}
		}
	}
	return best
}

const fullSheet = 100

// filledRows counts up to fullSheet.
func filledRows(book *excelize.File, name string) (n int) {
	rows, err := book.Rows(name)
	if err != nil {
		return 0
	}
	defer rows.Close()
	for n < fullSheet && rows.Next() {
		if cells, _ := rows.Columns(); len(cells) > 0 {
			n++
		}
	}
	return n
}

var shownDate = regexp.MustCompile(`\d[-/.年]\d\d?[-/.月]\d|\d月|^\d{4}[-/年]\d|^\d\d?[-/]\d+$|(?i:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*([-, ]+\d|$)`)

func (r *rows) Next() (int, []string, error) {
	if !r.stored.Next() {
		if err := r.stored.Error(); err != nil {
			return 0, nil, err
		}
		return 0, nil, io.EOF
	}
	if r.line++; r.line > excelize.TotalRows {
		return 0, nil, excelize.ErrMaxRows
	}
	cells, err := r.stored.Columns(excelize.Options{RawCellValue: true})
	if err != nil {
		return 0, nil, err
	}
	if r.line <= shownRows && r.shown.Next() {
		shown, _ := r.shown.Columns() // it has just been read without fault
		for i := range min(len(cells), len(shown)) {
			if days, _ := strconv.ParseFloat(cells[i], 64); days > 0 {
				r.dates[i] = r.showsDate(cells[i], shown[i])
			}
		}
	}
	for column, dated := range r.dates {
		if dated && column < len(cells) {
			cells[column] = r.date(cells[column])
		}
	}
	return r.line, cells, nil
}

var notDigit = regexp.MustCompile(`\D`)

// showsDate tells a date's format from a number's. That of an ISBN or a telephone
// number has dashes too, but keeps the digits.
func (r *rows) showsDate(stored, shown string) bool {
	if shown == stored || strings.TrimLeft(notDigit.ReplaceAllString(shown, ""), "0") == stored {
		return false
	}
	day, _, _ := strings.Cut(r.date(stored), " ")
	return shownDate.MatchString(shown) || day != stored && shown == strings.ReplaceAll(day, "-", "")
}

// date writes a count of days as a date, and leaves other text as it is.
func (r *rows) date(cell string) string {
	const year10000 = 2_958_466
	days, err := strconv.ParseFloat(cell, 64)
	if err != nil || !(days >= 0 && days < year10000) {
		return cell
	}
	date, _ := excelize.ExcelDateToTime(days, r.from1904) // it fails only below 0
	return strings.TrimSuffix(date.Round(time.Second).Format(time.DateTime), " 00:00:00")
}
