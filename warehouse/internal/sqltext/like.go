package sqltext

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/garner/garner/record"
	"github.com/garner/garner/warehouse"
)

// Cases gives a letter in all its cases, the lowest code first.
func Cases(r rune) []rune {
	all := []rune{r}
	for other := unicode.SimpleFold(r); other != r; other = unicode.SimpleFold(other) {
		all = append(all, other)
	}
	slices.Sort(all)
	return all
}

// Like is warehouse.Syntax.Like for a server. Each has its own idea of letter case, so the letters of a blind pattern
// are replaced one by one in the text. upperASCII says that the expression has no small ASCII letters.
func Like(expression string, pattern warehouse.Pattern, upperASCII bool) (string, []record.Value) {
	var text strings.Builder
	var args []record.Value
	replaced := map[rune]bool{}
	for _, r := range pattern.Parts {
		switch {
		case r == warehouse.AnyOne:
			r = '_'
		case r == warehouse.AnyRun:
			r = '%'
		case r == '_' || r == '%' || r == '!':
			text.WriteByte('!')
		case pattern.Blind:
			cases := Cases(r)
			r = cases[0]
			for _, other := range cases[1:] {
				if !replaced[other] && (!upperASCII || other >= utf8.RuneSelf) {
					replaced[other], expression = true, "replace("+expression+", ?, ?)"
					args = append(args, record.TextValue(string(other)), record.TextValue(string(r)))
				}
			}
		}
		text.WriteRune(r)
	}
	return expression + " LIKE ? ESCAPE '!'", append(args, record.TextValue(text.String()))
}
