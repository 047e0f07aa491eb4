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

// Entry is a value, with how many rows have it, and the first that was added with it.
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
func (d *Dictionary) Rows(wanted []uint16) Set { return d.among(FullSet(len(d.codes)), wanted) }

// denseRows is from how many of a word's 64 rows it is quicker to look at them all.
const denseRows = 24

func (d *Dictionary) among(rows Set, wanted []uint16) Set {
	var bit [maxEntries]uint8
	for _, code := range wanted {
		bit[code] = 1
	}
	has := func(code uint16) uint64 { return uint64(bit[code%maxEntries]) }
	found := make(Set, len(rows))
	for i, word := range rows {
		var passed uint64
		if codes := d.codes[i*64:]; len(codes) >= 64 && bits.OnesCount64(word) >= denseRows {
			for at := 60; at >= 0; at -= 4 {
				four := codes[at : at+4]
				passed = passed<<4 | has(four[3])<<3 | has(four[2])<<2 | has(four[1])<<1 | has(four[0])
			}
		} else {
			for rest := word; rest != 0; rest &= rest - 1 {
				passed |= rest & -rest & -has(codes[bits.TrailingZeros64(rest)])
			}
		}
		found[i] = passed & word
	}
	return found
}

// Counts counts some rows by their code.
func (d *Dictionary) Counts(rows Set) []int {
	counts, step := make([]int, len(d.Entries)), 1
	if rows.Count() > len(d.codes)/2 { // the others are fewer
		for code, entry := range d.Entries {
			counts[code] = entry.Rows
		}
		rows, step = FullSet(len(d.codes)).Without(rows), -1
	}
	for i, word := range rows {
		for codes := d.codes[i*64:]; word != 0; word &= word - 1 {
			counts[codes[bits.TrailingZeros64(word)]] += step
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
	d.pad(row)
	d.codes = append(d.codes, code)
	return true
}

func (d *Dictionary) pad(row int) {
	if row > len(d.codes) {
		d.Entries[0].Rows += row - len(d.codes)
		d.codes = padded(d.codes, row)
	}
}

// padded adds zeros, which stand for null, up to a row.
func padded[T any](cells []T, row int) []T {
	if missing := row - len(cells); missing > 0 {
		return append(cells, make([]T, missing)...)
	}
	return cells
}
