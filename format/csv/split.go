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
	// The bits of ahead mark the separators yet to come in the block of raw that starts at base.
	base, ahead := -blockSize, uint64(0)
	for start := 0; ; count++ {
		var cell []byte
		var end int
		if start < len(raw) && raw[start] == '"' {
			if cell, end = d.unquote(raw, start, b); end < 0 {
				return count, start
			}
			if passed := end + 1 - base; passed < blockSize {
				ahead &= ^uint64(0) << uint(passed)
			} else {
				base, ahead = end+1-blockSize, 0
			}
		} else {
			for ahead == 0 && base+blockSize < len(raw) {
				base += blockSize
				ahead = positions(raw[base:], d.separator)
			}
			end = min(base+bits.TrailingZeros64(ahead), len(raw))
			ahead &= ahead - 1
			cell = raw[start:end:end]
		}
		if count < len(row) {
			row[count] = untyped(cell)
		}
		if end == len(raw) {
			return count + 1, -1
		}
		start = end + 1
		if d.spaced && start < len(raw) && raw[start] == ' ' {
			start++
		}
	}
}

func untyped(cell []byte) record.Value {
	if len(cell) == 0 {
		return record.Value{}
	}
	return record.Value{Kind: record.Untyped, Data: cell}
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
