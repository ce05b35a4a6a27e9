// Package refusal marks errors that the user's input caused, so that callers
// can tell them from failures and show what went wrong, where, and the fix.
package refusal

import (
	"errors"
	"fmt"
)

// Error is a refusal of input.
type Error struct {
	Where string `json:"where"` // "ratings.csv, line 7" or "hinge.variance"; may be empty
	What  string `json:"what"`
	Fix   string `json:"fix"`
}

// New returns a refusal. What and fix are clauses with no final full stop.
func New(where, what, fix string) *Error { return &Error{where, what, fix} }

func (e *Error) Error() string {
	if e.Where == "" {
		return fmt.Sprintf("%s; %s", e.What, e.Fix)
	}
	return fmt.Sprintf("%s: %s; %s", e.Where, e.What, e.Fix)
}

// Is reports whether err is or wraps a refusal.
func Is(err error) bool {
	_, ok := errors.AsType[*Error](err)
	return ok
}

// Newer refuses something stored in a format that a later version wrote.
func Newer(where string, format int) *Error {
	return &Error{Where: where, What: fmt.Sprintf("format %d is newer than this program reads", format), Fix: "upgrade BDL Studio"}
}
