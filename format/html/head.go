package html

import (
	"bytes"
	"slices"
	"unicode/utf8"

	"github.com/garner/garner/format"
	"github.com/garner/garner/format/internal/header"
	"github.com/garner/garner/record"
)

// readHeader settles the columns from the first rows, and leaves the others of them waiting.
func (r *reader) readHeader(options format.ReadOptions) error {
	top := r.waiting
	sample := make([]header.Row, len(top))
	for i, row := range top {
		sample[i] = header.Row{Line: row.number, Cells: make([]record.Value, len(row.places))}
		for at, p := range row.places {
			if !p.copied {
				sample[i].Cells[at] = p.value
			}
		}
	}
	if err := header.Check(sample, options, unit); err != nil || len(top) == 0 {
		return err
	}
	first, end := markedHeader(top)
	if end == 0 || options.HeaderRow > 0 || options.NoHeader {
		first = header.Find(sample, options)
		end = first + 1
	}
	width := 0
	for _, row := range top[first:] {
		_, reach := row.filled()
		width = max(width, reach)
	}
	names := joinNames(top[first:end], width)
	if slices.ContainsFunc(names, func(name record.Value) bool { return !utf8.Valid(name.Data) }) {
		return inRow(top[first].number, notUTF8())
	}
	if r.schema.Fields = header.Fields(names, options); options.NoHeader {
		end = first
	}
	r.notes = append(r.notes, header.Notes(sample, first, unit)...)
	r.headers, r.waiting = top[first:end], top[end:]
	return nil
}

// markedHeader gives the rows that the markup calls the header, past any titles. end is 0 if there are none.
func markedHeader(rows []row) (first, end int) {
	first = slices.IndexFunc(rows, func(r row) bool { return !r.isBanner() })
	if first < 0 || !rows[first].marked && !rows[first].inHead {
		return 0, 0
	}
	for end = first + 1; end < len(rows); end++ {
		above, next := rows[end-1], rows[end]
		belongs := next.marked && next.inHead || above.spans && (next.marked || next.inHead)
		if next.isBanner() || !belongs {
			break
		}
	}
	return first, end
}

// joinNames names each column by the cells above it, as in "Price Net".
func joinNames(rows []row, width int) []record.Value {
	names := make([]record.Value, width)
	for column := range names {
		var parts [][]byte
		for _, r := range rows {
			if column < len(r.places) && !r.places[column].value.IsNull() {
				parts = append(parts, r.places[column].value.Data)
			}
		}
		names[column].Data = bytes.Join(slices.CompactFunc(parts, bytes.Equal), []byte{' '})
	}
	return names
}

// repeatsHeader reports whether a row is the header again, as long tables have it.
func (r *reader) repeatsHeader(candidate *row) bool {
	return slices.ContainsFunc(r.headers, func(h row) bool {
		return (candidate.marked || candidate.inHead || len(h.places) > 1 && !h.marked) &&
			slices.EqualFunc(h.places, candidate.places, func(a, b place) bool { return bytes.Equal(a.value.Data, b.value.Data) })
	})
}
