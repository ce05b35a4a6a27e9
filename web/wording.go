package web

import (
	"context"
	"fmt"
	"math"
	"strconv"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"

	"github.com/bdl-studio/studio/models/view"
	"github.com/bdl-studio/studio/samples"
	"github.com/bdl-studio/studio/web/i18n"
)

// sentence ends a clause with a full stop and starts it with a capital, unless it
// starts with a name such as hinge.code.
func sentence(clause string) string {
	if strings.ContainsFunc(clause, func(r rune) bool { return unicode.Is(unicode.Han, r) }) && !strings.HasSuffix(clause, ".") {
		return strings.TrimSuffix(clause, "。") + "。"
	}
	word, _, _ := strings.Cut(clause, " ")
	if first, size := utf8.DecodeRuneInString(clause); size > 0 && !strings.ContainsAny(word, "._:/") {
		clause = string(unicode.ToUpper(first)) + clause[size:]
	}
	return strings.TrimSuffix(clause, ".") + "."
}

func dataLabel(ctx context.Context, card samples.Card) string {
	title := card.Title
	if !card.Own {
		title = i18n.Message(ctx, title)
	}
	if card.Simulated && !strings.Contains(strings.ToLower(card.Title), "simulated") {
		return i18n.T(ctx, "{0} (simulated)", title)
	}
	return title
}

// formatMetric gives shares three decimals, and larger numbers fewer.
func formatMetric(value view.Number) string {
	size := math.Abs(float64(value))
	switch {
	case !value.Finite():
		return "–"
	case value < 0:
		return "−" + formatMetric(-value)
	case size >= 100:
		return fmt.Sprintf("%.0f", value)
	case size >= 0.01 || size == 0:
		return fmt.Sprintf("%.3f", value)
	}
	return fmt.Sprintf("%.2g", value)
}

func formatCell(cell any) string {
	switch value := cell.(type) {
	case float32:
		return strconv.FormatFloat(float64(value), 'g', 4, 32)
	case float64:
		return strconv.FormatFloat(value, 'g', 7, 64)
	}
	return fmt.Sprint(cell)
}

// formatTime uses the server's time zone, which on loopback is the user's.
func formatTime(t time.Time) string { return t.Local().Format("2006-01-02 15:04") }

func counted(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return fmt.Sprintf("%d %s", n, noun)
}
