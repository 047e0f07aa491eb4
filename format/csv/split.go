package csv

import (
	"bytes"
	"math/bits"

	"github.com/garner/garner/record"
)

// split puts the fields of a record into row, as far as they fit, and counts them. Only a field with
// doubled quotes is copied, into b. If a quoted field does not end as it should, the count is of
// the fields before it and broken is where it starts; otherwise broken is -1.
func (d dialect) split(raw []byte, row []record.Value, b *record.Batch) (count, broken int) {
	for start := 0; ; {
		if start == len(raw) || raw[start] != '"' {
			if count, start = d.splitBare(raw, start, row, count); start < 0 {
				return count, -1
			}
		}
		cell, end := d.unquote(raw, start, b)
		if end < 0 {
			return count, start
		}
		if count < len(row) {
			set(&row[count], cell)
		}
		if count++; end == len(raw) {
			return count, -1
		}
		start = d.fieldAfter(raw, end)
	}
}

// splitBare adds the fields from start on, up to one in quotes. It gives the new count, and where that field starts or -1.
func (d dialect) splitBare(raw []byte, start int, row []record.Value, count int) (int, int) {
	for base := start; base < len(raw); base += blockSize {
		for ahead := positions(raw[base:], d.separator); ahead != 0; ahead &= ahead - 1 {
			end := base + bits.TrailingZeros64(ahead)
			if uint(count) < uint(len(row)) {
				set(&row[count], raw[start:end:end])
			} else if count == len(row) && bytes.IndexByte(raw[end:], '"') < 0 {
				return count + 1 + bytes.Count(raw[end:], []byte{d.separator}), -1
			}
			count++
			if start = d.fieldAfter(raw, end); uint(start) < uint(len(raw)) && raw[start] == '"' {
				return count, start
			}
		}
	}
	if count < len(row) {
		set(&row[count], raw[start:len(raw):len(raw)])
	}
	return count + 1, -1
}

// fieldAfter gives where the field after a separator starts.
func (d dialect) fieldAfter(raw []byte, separator int) int {
	if d.spaced && separator+1 < len(raw) && raw[separator+1] == ' ' {
		return separator + 2
	}
	return separator + 1
}

// set takes no branch, as empty cells follow no pattern that a processor could learn.
func set(value *record.Value, cell []byte) {
	value.Data, value.Kind = cell, record.Untyped*record.Kind(uint64(-int64(len(cell)))>>63)
}

func untyped(cell []byte) (value record.Value) {
	set(&value, cell)
	return value
}

// unquote reads the quoted field at start. It gives where the field ends, or -1 if it is not
// closed or more than spaces follow the closing quote.
func (d dialect) unquote(raw []byte, start int, b *record.Batch) (cell []byte, end int) {
	from, buffer := start+1, b.Buffer
	for {
		length := bytes.IndexByte(raw[from:], '"')
		if length < 0 {
			return nil, -1
		}
		end = from + length + 1
		if end == len(raw) || raw[end] != '"' {
			break
		}
		buffer = append(buffer, raw[from:end]...)
		from = end + 1
	}
	cell = raw[from : end-1 : end-1]
	if from > start+1 {
		cell = b.Take(record.Untyped, append(buffer, cell...)).Data
	}
	for ; end < len(raw) && raw[end] != d.separator; end++ {
		if raw[end] != ' ' {
			return nil, -1
		}
	}
	return cell, end
}
