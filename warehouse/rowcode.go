package warehouse

import (
	"encoding/binary"
	"slices"

	"github.com/zeebo/xxh3"

	"github.com/garner/garner/record"
)

// appendCell appends one cell of an encoded row: position, length and canonical spelling.
func appendCell(dst []byte, position int, data []byte) []byte {
	if position < 0x80 && len(data) < 0x80 {
		dst = append(dst, byte(position), byte(len(data)))
	} else {
		dst = binary.AppendUvarint(binary.AppendUvarint(dst, uint64(position)), uint64(len(data)))
	}
	return append(dst, data...)
}

// appendRow encodes the cells that are not null. As it leaves out types, names and nulls, neither
// a widened nor a new column changes it. Stored hashes depend on this encoding.
func appendRow(dst []byte, row []record.Value) []byte {
	for i := range row {
		if v := &row[i]; !v.IsNull() {
			dst = appendCell(dst, i, v.Data)
		}
	}
	return dst
}

// decodeRow fills in the cells that appendRow wrote. They point into data.
func decodeRow(row []record.Value, columns []column, data []byte) {
	for len(data) > 0 {
		var position, size uint64
		position, data = cutUvarint(data)
		size, data = cutUvarint(data)
		row[position], data = record.Value{Kind: storedType(columns[position].Type), Data: data[:size:size]}, data[size:]
	}
}

func cutUvarint(data []byte) (n uint64, rest []byte) {
	n, size := binary.Uvarint(data)
	return n, data[size:]
}

func appendSized(dst, data []byte) []byte {
	if len(data) >= cap(dst)-len(dst) {
		dst = slices.Grow(dst, len(dst)+len(data)) // append alone would copy a large buffer again after each quarter
	}
	return append(binary.AppendUvarint(dst, uint64(len(data))), data...)
}

func cutSized(data []byte) (head, rest []byte) {
	size, data := cutUvarint(data)
	return data[:size:size], data[size:]
}

// rowCoder hashes whole rows, reusing its memory.
type rowCoder struct {
	encoded []byte
	scratch record.Batch
}

// hash gives HashColumn for a row: that of its encoding without garner's own columns.
func (c *rowCoder) hash(s *shape, row []record.Value) int64 {
	c.encoded = c.encoded[:0]
	for i := range row {
		if v := &row[i]; !v.IsNull() && !s.Columns[i].own() {
			c.encoded = appendCell(c.encoded, i, v.Data)
		}
	}
	return int64(xxh3.Hash(c.encoded))
}

// identity gives KeyColumn for a row's first occurrence. Unlike hash it is blind to what a
// trip through a file or a turn to text changes: empty text, and spelling.
func (c *rowCoder) identity(s *shape, row []record.Value) int64 {
	c.encoded, c.scratch.Buffer = c.encoded[:0], c.scratch.Buffer[:0]
	for i, v := range row {
		if column := &s.Columns[i]; len(v.Data) > 0 && !column.own() {
			c.encoded = appendCell(c.encoded, i, column.respell(v, &c.scratch).Data)
		}
	}
	// The top bit is left clear so that occurrences can be added.
	return int64(xxh3.Hash(c.encoded)) >> 1
}
