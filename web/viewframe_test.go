package web

import (
	"strings"
	"testing"

	"github.com/bdl-studio/studio/models/view"
	"github.com/bdl-studio/studio/web/i18n"
)

func TestASheetTranslatesOnlyItsOwnWords(t *testing.T) {
	for _, worded := range []bool{false, true} {
		sheet := &view.Sheet{Columns: []view.Column{{Label: "Name"}}, Rows: []view.Row{{Cells: []view.Cell{view.TextCell("Train")}}}, Worded: worded}
		frame, err := ViewFrame(i18n.With(t.Context(), i18n.Chinese), sheet, FrameOptions{})
		if err != nil || strings.Contains(frame.HTML, "Name") || strings.Contains(frame.HTML, "训练") != worded {
			t.Errorf("worded %t: %v\n%s", worded, err, frame.HTML)
		}
	}
}
