package table

import (
	endian "encoding/binary"

	"github.com/garner/garner/mapreduce"
	"github.com/garner/garner/record"
)

// row is one record, as an operator sees it.
type row struct {
	// typed has a cell for each typed column.
	typed []cell
	raw   []record.Value
	// places has, for each field of the view, its position in raw or -1.
	places []int
	batch  *mapreduce.Batch
	index  int
	// large is set by an operator once it has met a number whose sums might not fit an int.
	large bool
	// room is where an operator builds its pairs.
	room []byte
}

// appendPosition appends a key for where the row stands in its input.
func (r *row) appendPosition(key []byte) []byte {
	line := 0
	if r.batch.Split { // the other tasks count batches differently
		line = int(r.batch.Lines[r.index])
	}
	return appendCount(appendCount(appendCount(appendCount(key, r.batch.SourceIndex), line), r.batch.Sequence), r.index)
}

// emitCells emits all of the row, as it was read, under a key that starts its room.
func (r *row) emitCells(key []byte, emit emit) {
	dst := key
	for _, at := range r.places {
		if at < 0 {
			dst = append(dst, byte(record.Absent), 0)
			continue
		}
		v := &r.raw[at]
		dst = append(endian.AppendUvarint(append(dst, byte(v.Kind)), uint64(len(v.Data))), v.Data...)
	}
	if cap(dst) > cap(r.room) {
		r.room = dst
	}
	emit(dst[:len(key)], dst[len(key):])
}

// cutCell takes one cell from what emitCells gave.
func cutCell(v *record.Value, cells []byte) (rest []byte) {
	size, start := uint64(cells[1]), 2
	if size >= 0x80 {
		size, start = endian.Uvarint(cells[1:])
		start++
	}
	end := start + int(size)
	v.Kind, v.Data = record.Kind(cells[0]), cells[start:end:end]
	return cells[end:]
}
