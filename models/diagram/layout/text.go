package layout

import (
	"strings"
	"unicode"

	"github.com/bdl-studio/studio/models/diagram"
)

// The sizes of type.
const (
	SymbolSize = 17
	ScriptSize = 12
	TextSize   = 13

	textHeight = 16
)

// ems estimates the width of text generously, since the page, the exports and
// TeX each have their own fonts.
func ems(text string) (width float64) {
	for _, r := range text {
		switch {
		case unicode.Is(unicode.Mn, r):
		case r > '\u2e80' || strings.ContainsRune("MWmw@%", r):
			width++
		case strings.ContainsRune(" ,.'′()ijlt", r):
			width += 0.38
		case unicode.IsUpper(r):
			width += 0.8
		default:
			width += 0.6
		}
	}
	return width
}

// textWidth returns the room that a label gets.
func textWidth(text string) float64 { return TextSize * ems(text) }

// SymbolWidth returns the room that a variable's symbol gets.
func SymbolWidth(s diagram.Symbol) float64 {
	base, sub, sup := s.Plain()
	return SymbolSize*ems(base) + ScriptSize*max(ems(sub), ems(sup))
}

func plateLabelWidth(p diagram.Plate) float64 {
	return SymbolWidth(diagram.ParseSymbol(p.Count)) + textWidth(" "+p.Name)
}
