package record

import (
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"
)

// SnakeCase gives the column name for a header: its words in lower case, joined by underscores,
// with letters of any script kept. It is empty if the header has no letter or digit.
func SnakeCase(header string) string {
	runes := []rune(norm.NFC.String(header))
	var name strings.Builder
	gap := false
	for i, r := range runes {
		if !unicode.IsLetter(r) && !unicode.IsNumber(r) && !unicode.IsMark(r) {
			gap = true
			continue
		}
		if name.Len() > 0 && (gap || startsWord(runes, i)) {
			name.WriteByte('_')
		}
		gap = false
		name.WriteRune(unicode.ToLower(r))
	}
	return name.String()
}

// startsWord finds the humps of orderCount, line2Total and HTTPStatus, but none in IDs.
func startsWord(runes []rune, i int) bool {
	if !unicode.IsUpper(runes[i]) {
		return false
	}
	lowerAt := func(at int) bool { return at < len(runes) && unicode.IsLower(runes[at]) }
	if lowerAt(i - 1) {
		return true
	}
	plural := lowerAt(i+1) && runes[i+1] == 's' && !lowerAt(i+2)
	return lowerAt(i+1) && !plural
}
