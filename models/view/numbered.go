package view

import "strconv"

// Numbered labels some rows or columns from 1.
func Numbered(count int) []string {
	names := make([]string, count)
	for i := range names {
		names[i] = strconv.Itoa(i + 1)
	}
	return names
}
