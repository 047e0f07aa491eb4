package search

import (
	"maps"
	"math/bits"
	"slices"

	"github.com/garner/garner/record"
)

// A column has a dictionary until it has too many values, or a long one.
const (
	maxEntries    = 1 << 14
	maxEntryBytes = 200
)

// Dictionary is a column that has few values.
type Dictionary struct {
	// Entries starts with null. A value's position is its code.
	Entries []Entry

	codes  []uint16
	byText map[string]uint16
}

// Entry is a value, with how many rows were added with it, and the first of them.
type Entry struct {
	Value       record.Value
	Rows, First int
}

// Code gives that of a value, which may be null, if a row has had it.
func (d *Dictionary) Code(v record.Value) (code uint16, known bool) {
	if v.IsNull() {
		return 0, true
	}
	code, known = d.byText[string(v.Data)]
	return code, known
}

// Rows gives the rows that have one of some codes.
func (d *Dictionary) Rows(wanted []uint16) Set {
	var bit [maxEntries]uint8
	for _, code := range wanted {
		bit[code] = 1
	}
	rows := NewSet(len(d.codes))
	for i := range rows {
		var word uint64
		for _, code := range slices.Backward(d.codes[i*64 : min(i*64+64, len(d.codes))]) {
			word = word<<1 | uint64(bit[code%maxEntries])
		}
		rows[i] = word
	}
	return rows
}

// Counts counts some rows by their code.
func (d *Dictionary) Counts(rows Set) []int {
	counts := make([]int, len(d.Entries))
	for i, word := range rows {
		for codes := d.codes[i*64:]; word != 0; word &= word - 1 {
			counts[codes[bits.TrailingZeros64(word)]]++
		}
	}
	return counts
}

// successor shares the codes, which are only ever added to.
func (d *Dictionary) successor() *Dictionary {
	return &Dictionary{Entries: slices.Clone(d.Entries), codes: d.codes, byText: maps.Clone(d.byText)}
}

// add reports whether the dictionary could take the value.
func (d *Dictionary) add(row int, v record.Value) bool {
	code, known := d.Code(v)
	if !known {
		if len(d.Entries) == maxEntries || len(v.Data) > maxEntryBytes {
			return false
		}
		code = uint16(len(d.Entries))
		d.byText[v.String()], d.Entries = code, append(d.Entries, Entry{Value: v.Clone(), First: row})
	}
	d.Entries[code].Rows++
	d.codes = append(padded(d.codes, row), code)
	return true
}

// padded adds zeros, which stand for null, up to a row.
func padded[T any](cells []T, row int) []T {
	if missing := row - len(cells); missing > 0 {
		return append(cells, make([]T, missing)...)
	}
	return cells
}
