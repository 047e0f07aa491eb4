package header

import (
	"bytes"
	"slices"
	"unicode"
	"unicode/utf8"

	"github.com/garner/garner/record"
)

func isBlank(cell record.Value) bool { return len(bytes.TrimSpace(cell.Data)) == 0 }

// filled counts the cells that hold something.
func filled(row Row) int {
	count := 0
	for _, cell := range row.Cells {
		if !isBlank(cell) {
			count++
		}
	}
	return count
}

func firstCell(row Row) record.Value {
	for _, cell := range row.Cells {
		if !isBlank(cell) {
			return cell
		}
	}
	return record.Value{}
}

func firstText(row Row) []byte { return bytes.TrimSpace(firstCell(row).Data) }

// labelled reports whether the row is a comment, or starts as "Exported:" does.
func labelled(row Row) bool {
	labels := 0
	for _, cell := range row.Cells {
		if bytes.HasSuffix(bytes.TrimSpace(cell.Data), []byte(":")) {
			labels++
		}
	}
	return row.Comment || bytes.HasSuffix(firstText(row), []byte(":")) && (labels == 1 || labels*2 <= filled(row))
}

// isIdentifier reports whether text is one word that starts in lower case, as names often do and titles seldom.
func isIdentifier(text []byte) bool {
	first, _ := utf8.DecodeRune(text)
	return unicode.IsLower(first) && !bytes.ContainsRune(text, ' ')
}

// isPlaceholder reports whether a cell stands for a missing value, and so is no name even above numbers.
func isPlaceholder(cell record.Value) bool {
	return slices.ContainsFunc([]string{"na", "n/a", "#n/a", "nan", "null", "none", "unknown", "tbd", "-", "?"},
		func(word string) bool { return bytes.EqualFold(bytes.TrimSpace(cell.Data), []byte(word)) })
}

// isTyped reports whether a cell looks like a number, date or truth value, and so not like a name.
func isTyped(cell record.Value) bool {
	if cell.Kind != record.Untyped && cell.Kind != record.Text {
		return !cell.IsNull()
	}
	text := bytes.TrimSpace(cell.Data)
	if bytes.EqualFold(text, []byte("true")) || bytes.EqualFold(text, []byte("false")) {
		return true
	}
	isWordLetter := func(r rune) bool { return unicode.IsLetter(r) && r != 'T' && r != 'Z' }
	return !bytes.ContainsFunc(text, isWordLetter) && bytes.ContainsFunc(text, unicode.IsDigit) && text[0] != 'T' && text[0] != 'Z'
}

// allNames reports whether the row's cells are words, or years in sequence, and mostly differ.
func allNames(row Row) bool {
	distinct := map[string]bool{}
	for i, cell := range row.Cells {
		if isBlank(cell) {
			continue
		}
		inSequence := i > 0 && nextYears(row.Cells[i-1], cell) || i+1 < len(row.Cells) && nextYears(cell, row.Cells[i+1])
		if isTyped(cell) && !inSequence {
			return false
		}
		distinct[cell.String()] = true
	}
	return len(distinct)*2 > filled(row)
}

func nextYears(a, b record.Value) bool {
	isYear := func(cell record.Value) bool {
		return len(cell.Data) == 4 && !slices.ContainsFunc(cell.Data, func(c byte) bool { return c < '0' || c > '9' }) &&
			cell.Int() >= 1900 && cell.Int() < 2100
	}
	return isYear(a) && isYear(b) && (a.Int()+1 == b.Int() || a.Int()-1 == b.Int())
}

// typedColumns counts the columns in which rows[at] has a word, and the rows below have only typed values.
func typedColumns(rows []Row, at int) int {
	count := 0
	for column, name := range rows[at].Cells {
		if isBlank(name) || isTyped(name) || isPlaceholder(name) {
			continue
		}
		typed, words := 0, 0
		for _, row := range rows[at+1:] {
			switch {
			case column >= len(row.Cells) || isBlank(row.Cells[column]) || isPlaceholder(row.Cells[column]):
			case isTyped(row.Cells[column]):
				typed++
			default:
				words++
			}
		}
		// A word under the name of a column may be the true header, or show that both are values such as "n/a".
		if typed > 0 && words == 0 {
			count++
		}
	}
	return count
}
