// Package header finds the header among the first rows of a table.
//
// The first row is the header unless there is evidence that it is a title. Taking a title for the
// header loses nothing and is soon noticed, whereas taking the header for a title loses a row.
package header

import (
	"bytes"
	"fmt"
	"slices"
	"strconv"

	"github.com/garner/garner/format"
	"github.com/garner/garner/record"
)

// SampleRows is how many rows Find can make use of.
const SampleRows = 100

// maxTitles is the most rows that are skipped unasked.
const maxTitles = 50

// Row is a row that is not blank.
type Row struct {
	// Line and LastLine are where the row starts and ends, counted from 1. LastLine may be 0 for Line.
	Line, LastLine int64
	Cells          []record.Value
	// Comment is set if the format's own mark for comments starts the row.
	Comment bool
	// Prose is set if the cells may be no more than the parts of a phrase, as in "Smith, John".
	Prose bool
}

// Find gives the index of the header in rows, which must not be empty. With NoHeader it is that of the first record.
// The caller has dropped any rows above options.HeaderRow.
func Find(rows []Row, options format.ReadOptions) int {
	if options.NoHeader || options.HeaderRow > 0 {
		return 0
	}
	if at, found := byKey(rows, options.Key); found {
		return at
	}
	for at := min(len(rows)-1, maxTitles); at > 0; at-- {
		if followsTitles(rows, at) {
			return at
		}
	}
	return 0
}

// Check refuses a HeaderRow that is not the first of rows, which are those from there on. The unit is "line" or "row".
func Check(rows []Row, options format.ReadOptions, unit string) error {
	if options.HeaderRow == 0 || len(rows) > 0 && rows[0].Line == int64(options.HeaderRow) {
		return nil
	}
	return &record.Error{
		Reason: fmt.Sprintf("%s %d is empty or does not exist", unit, options.HeaderRow),
		Hint:   fmt.Sprintf("give --header-row the %s that holds the column names, counted from 1", unit),
	}
}

// Fields gives the columns that a header names, as they are written. With NoHeader it numbers them.
func Fields(cells []record.Value, options format.ReadOptions) []record.Field {
	fields := make([]record.Field, len(cells))
	for i, cell := range cells {
		if options.NoHeader {
			fields[i].Name = "column_" + strconv.Itoa(i+1)
		} else {
			fields[i].Name = cell.String()
		}
	}
	return fields
}

// Notes says which rows were skipped above the header at rows[at], if any were.
func Notes(rows []Row, at int, unit string) []string {
	if at == 0 {
		return nil
	}
	title := bytes.Runes(firstText(rows[0])[:min(len(firstText(rows[0])), 200)])
	if len(title) > 40 {
		title = append(title[:40], '…')
	}
	skipped := fmt.Sprintf("the title %q", string(title))
	if at > 1 {
		skipped = fmt.Sprintf("%d %ss above it, from %q", at, unit, string(title))
	}
	return []string{fmt.Sprintf("header in %s %d; skipped %s", unit, rows[at].Line, skipped)}
}

// SetApart reports whether a blank row stands above rows[at], in a table that is not double-spaced.
func SetApart(rows []Row, at int) bool {
	gapAbove := func(i int) bool { return rows[i].Line > max(rows[i-1].Line, rows[i-1].LastLine)+1 }
	return at > 0 && gapAbove(at) && (at+1 == len(rows) || !gapAbove(at+1))
}

// IsList reports whether no row has more than one value, as in a page of notes.
func IsList(rows []Row) bool { return all(rows, func(row Row) bool { return filled(row) <= 1 }) }

// byKey finds the first row that names the key, unless that is a title or a record which happens to.
func byKey(rows []Row, key []string) (at int, found bool) {
	if len(key) == 0 {
		return 0, false
	}
	for i, row := range rows[:min(len(rows), maxTitles+1)] {
		if !Names(row, key) || found && !followsTitles(rows, i) {
			continue
		}
		peers := 0
		for _, above := range rows[:i] {
			if !above.Comment && filled(above) >= filled(row) {
				peers++
			}
		}
		if peers == 0 || SetApart(rows, i) || peers == 1 && i == 1 && typedColumns(rows, i) > 0 {
			at, found = i, true
			if filled(row) > 1 {
				break
			}
		}
	}
	return at, found
}

// Names reports whether the row names every column of the key.
func Names(row Row, key []string) bool {
	const longestName = 1000
	for _, column := range key {
		want := record.SnakeCase(column)
		if want == "" || !slices.ContainsFunc(row.Cells, func(cell record.Value) bool {
			return len(cell.Data) <= longestName && record.SnakeCase(cell.String()) == want
		}) {
			return false
		}
	}
	return true
}

// followsTitles reports whether rows[at] reads as a header, and all above it as titles.
func followsTitles(rows []Row, at int) bool {
	row, width, apart := rows[at], filled(rows[at]), SetApart(rows, at)
	for _, above := range rows[:at] {
		if !above.Comment && filled(above) >= width {
			return false
		}
	}
	if row.Comment && width == 1 || !spansTable(rows, at) {
		return false
	}
	if !allNames(row) {
		// Dates or numbers may head columns, but then only the layout can show it.
		wordy := func(above Row) bool { return filled(above) == 1 && bytes.ContainsRune(firstText(above), ' ') }
		return apart && width > 1 && !isTyped(firstCell(row)) && all(rows[:at], wordy)
	}
	if at > 1 && !labelled(rows[0]) && filled(rows[0]) > 1 && allNames(rows[0]) && typedColumns(rows[:at], 0) > 0 {
		return false // a narrower table of its own
	}
	typed := typedColumns(rows, at)
	return all(rows[:at], func(above Row) bool {
		switch cells := filled(above); {
		case cells >= width:
			return typed > 0 || (apart || bytes.ContainsRune(firstText(above), ':')) && cells == 1
		case labelled(above):
			return true
		case cells == 1:
			phrase := bytes.ContainsRune(firstText(above), ' ') && len(above.Cells) < len(row.Cells)
			return apart || typed > 0 || !row.Prose && !isIdentifier(firstText(above)) && (width > 2 || phrase)
		default:
			return typed > 1 || apart && (typed > 0 || cells*2 <= width)
		}
	})
}

// spansTable reports whether rows[at] is about as wide as most of the rows below it.
func spansTable(rows []Row, at int) bool {
	width, wider, single := filled(rows[at]), 0, 0
	for _, below := range rows[at+1:] {
		if filled(below) >= 2*width {
			wider++
		}
		if len(below.Cells) == 1 && width > 1 {
			single++
		}
	}
	below := len(rows) - at - 1
	if below == 0 {
		// With nothing under it, it may as well be the only record.
		return SetApart(rows, at) || rows[at-1].Comment
	}
	return wider*2 <= below && single*2 <= below
}

func all(rows []Row, holds func(Row) bool) bool {
	return !slices.ContainsFunc(rows, func(row Row) bool { return !holds(row) })
}
