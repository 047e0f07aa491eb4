// Package suggest finds what a mistyped name was meant to be.
package suggest

import (
	"fmt"
	"strings"
	"unicode"
)

// longest bounds the work: the cost of a comparison is the product of two lengths.
const longest = 200

// Nearest gives the known name that is most like word, or "" if none is close. Of equals it gives the first.
func Nearest(word string, known []string) string {
	typed := letters(word)
	best, least := "", max(len(typed)/3, 1)+1
	begun := ""
	for _, name := range known {
		other := letters(name)
		if d := distance(typed, other); d < least && d < max(len(typed), len(other), 1) {
			best, least = name, d
		}
		if shorter := min(len(typed), len(other)); begun == "" && shorter >= 3 && string(typed[:shorter]) == string(other[:shorter]) {
			begun = name
		}
	}
	if best == "" {
		return begun
	}
	return best
}

// DidYouMean gives `; did you mean "name"?` for the end of a message, or "" if no known name is close.
func DidYouMean(word string, known []string) string {
	if name := Nearest(word, known); name != "" {
		return fmt.Sprintf("; did you mean %q?", name)
	}
	return ""
}

// letters leaves out case and punctuation, in which a near miss often differs.
func letters(name string) []rune {
	var kept []rune
	for _, r := range strings.ToLower(name) {
		if len(kept) < longest && (unicode.IsLetter(r) || unicode.IsDigit(r)) {
			kept = append(kept, r)
		}
	}
	return kept
}

// distance counts the letters to add, drop, change or swap with a neighbour.
func distance(a, b []rune) int {
	older, last, row := make([]int, len(b)+1), make([]int, len(b)+1), make([]int, len(b)+1)
	for j := range row {
		row[j] = j
	}
	for i := range a {
		older, last, row = last, row, older
		row[0] = i + 1
		for j := range b {
			change := last[j]
			if a[i] != b[j] {
				change++
			}
			row[j+1] = min(change, last[j+1]+1, row[j]+1)
			if i > 0 && j > 0 && a[i] == b[j-1] && a[i-1] == b[j] {
				row[j+1] = min(row[j+1], older[j-1]+1)
			}
		}
	}
	return row[len(b)]
}
