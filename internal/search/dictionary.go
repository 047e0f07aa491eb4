package search

import (
	"maps"
	"math/bits"
	"slices"

	"github.com/garner/garner/record"
)

// A column has a dictionary until it has more values than a byte can name, or a long one.
const (
	maxEntries    = 256
	maxEntryBytes = 200
)

// Dictionary is a column that has few values.
type Dictionary struct {
	// Entries starts with null. A value's position is its code.
	Entries []Entry

	codes  []uint8
	byText map[string]uint8
}

// Entry is a value, with how many rows were added with it, and the first of them.
type Entry struct {
	Value       record.Value
	Rows, First int
}

// Codes marks some of a dictionary's values.
type Codes [maxEntries]bool

// Code gives that of a value, which may be null, if a row has had it.
func (d *Dictionary) Code(v record.Value) (code uint8, known bool) {
	if v.IsNull() {
		return 0, true
	}
	code, known = d.byText[string(v.Data)]
	return code, known
}

// Rows gives the rows that have one of some values.
func (d *Dictionary) Rows(wanted *Codes) Set {
	var bit [maxEntries]uint64
	for code, is := range wanted {
		if is {
			bit[code] = 1
		}
	}
	rows := NewSet(len(d.codes))
	for i := range rows {
		var word uint64
		for at, code := range d.codes[i*64 : min(i*64+64, len(d.codes))] {
			word |= bit[code] << (at & 63)
		}
		rows[i] = word
	}
	return rows
}

// Counts counts some rows by their code.
func (d *Dictionary) Counts(rows Set) []int {
	var counts [maxEntries]int
	for i, word := range rows {
		for codes := d.codes[i*64:]; word != 0; word &= word - 1 {
			counts[codes[bits.TrailingZeros64(word)]]++
		}
	}
	return slices.Clone(counts[:len(d.Entries)])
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
		code = uint8(len(d.Entries))
		d.byText[v.String()], d.Entries = code, append(d.Entries, Entry{Value: v.Clone(), First: row})
	}
	d.Entries[code].Rows++
	d.pad(row)
	d.codes = append(d.codes, code)
	return true
}

// pad adds nulls up to a row.
func (d *Dictionary) pad(row int) {
	if missing := row - len(d.codes); missing > 0 {
		d.codes = append(d.codes, make([]uint8, missing)...)
	}
}
