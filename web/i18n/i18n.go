// Package i18n puts the page's words into the reader's language. English is the
// source: a catalogue is keyed by the English text, with {0}, {1} for its values.
package i18n

import (
	"context"
	"fmt"
	"net/http"

	"golang.org/x/text/language"

	"github.com/bdl-studio/studio/models/refusal"
)

// Language is a BCP 47 tag, as the page's lang attribute has it.
type Language string

// The languages of the page.
const (
	English Language = "en"
	Chinese Language = "zh-Hans"
)

// Cookie names the cookie that holds the language which the user picked.
const Cookie = "language"

type contextKey struct{}

// With returns a context whose texts are in the language.
func With(ctx context.Context, spoken Language) context.Context {
	return context.WithValue(ctx, contextKey{}, spoken)
}

// Of returns the context's language, which is English unless With said otherwise.
func Of(ctx context.Context) Language {
	if spoken, ok := ctx.Value(contextKey{}).(Language); ok {
		return spoken
	}
	return English
}

// Negotiate gives each request the language of its cookie, else of Accept-Language.
func Negotiate(next http.Handler) http.Handler {
	offered := []Language{English, Chinese}
	matcher := language.NewMatcher([]language.Tag{language.English, language.SimplifiedChinese})
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		var picked string
		if cookie, err := r.Cookie(Cookie); err == nil {
			picked = cookie.Value
		}
		_, index := language.MatchStrings(matcher, picked, r.Header.Get("Accept-Language"))
		next.ServeHTTP(w, r.WithContext(With(r.Context(), offered[index])))
	})
}

// T translates a literal, and puts the values in for {0}, {1} and so on.
func T(ctx context.Context, literal string, values ...any) string {
	if Of(ctx) == Chinese {
		if translated, ok := chinese().exact[literal]; ok {
			literal = translated
		}
	}
	if len(values) == 0 {
		return literal
	}
	texts := make([]string, len(values))
	for i, value := range values {
		texts[i] = fmt.Sprint(value)
	}
	return fill(literal, texts, func(text string) string { return Message(ctx, text) })
}

// Message translates finished English text that the engine made: by the entry
// that equals it, else by one whose placeholders it fills, else sentence by
// sentence. Unknown text passes through. It is not for users' text.
func Message(ctx context.Context, text string) string {
	if Of(ctx) == English {
		return text
	}
	return chinese().read().message(text)
}

// Refusal returns a translated copy, or nil for nil.
func Refusal(ctx context.Context, reason *refusal.Error) *refusal.Error {
	if reason == nil {
		return nil
	}
	translated := *reason
	translated.Where, translated.What, translated.Fix = Message(ctx, reason.Where), Message(ctx, reason.What), Message(ctx, reason.Fix)
	return &translated
}

// Translator returns Message for one context, for packages that know no language.
func Translator(ctx context.Context) func(english string) string {
	return func(english string) string { return Message(ctx, english) }
}
