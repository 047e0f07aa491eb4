package sqldb

import (
	"bytes"
	"encoding/binary"
	"fmt"

	"github.com/zeebo/xxh3"

	"github.com/garner/garner/record"
)

// reader follows where an input stands, and leaves out what the last run gave.
type reader struct {
	record.Reader
	input *Input

	// keys holds those of the latest two batches that had rows.
	keys      [2]record.Batch
	keySchema record.Schema

	since           *record.Value
	atSince, atNull []uint64
	seen            map[uint64]int
	hasher          hasher
}

func newReader(in *Input, rows record.Reader) *reader {
	r := &reader{Reader: rows, input: in, since: in.start.Since, seen: map[uint64]int{}}
	r.keySchema.Fields = make([]record.Field, len(in.key))
	for _, sum := range in.start.Seen {
		r.seen[sum]++
	}
	return r
}

func (r *reader) Read(b *record.Batch) error {
	switch err := r.Reader.Read(b); {
	case err != nil || b.Len() == 0:
		return err
	case r.input.from.Since != "":
		return r.followSince(b)
	case r.input.key != nil:
		r.keepKeys(b)
	}
	return nil
}

func (r *reader) keepKeys(b *record.Batch) {
	r.keys[0], r.keys[1] = r.keys[1], r.keys[0]
	keys := &r.keys[0]
	keys.Reset(&r.keySchema)
	for i, line := range b.Lines {
		row, key := b.Row(i), keys.AddRow(line)
		for part, at := range r.input.key {
			key[part] = keys.Keep(row[at].Kind, row[at].Data)
		}
	}
}

func (r *reader) keyAt(line int64) []record.Value {
	for i := range r.keys {
		if keys := &r.keys[i]; keys.Len() > 0 && line >= keys.Lines[0] && line <= keys.Lines[keys.Len()-1] {
			return keys.Row(int(line - keys.Lines[0]))
		}
	}
	return nil
}

func (r *reader) followSince(b *record.Batch) error {
	names := make([]string, len(b.Schema.Fields))
	for i, f := range b.Schema.Fields {
		names[i] = f.Name
	}
	at := findName(names, r.input.from.Since)
	if at < 0 {
		return fmt.Errorf("there is no column %q for since", r.input.from.Since)
	}
	kept := 0
	for i, line := range b.Lines {
		row := b.Row(i)
		sum := r.hasher.row(0, row)
		switch v := row[at]; {
		case v.IsNull():
			r.atNull = append(r.atNull, sum)
		case r.since != nil && bytes.Equal(v.Data, r.since.Data):
			r.atSince = append(r.atSince, sum)
		default:
			r.since, r.atSince = new(v.Clone()), append(r.atSince[:0], sum)
		}
		if r.seen[sum] > 0 {
			r.seen[sum]--
			continue
		}
		copy(b.Row(kept), row)
		b.Lines[kept] = line
		kept++
	}
	b.Lines, b.Values = b.Lines[:kept], b.Values[:kept*len(names)]
	return nil
}

type hasher struct{ buffer []byte }

// row hashes a row onto the hash of those before it. It leaves out nulls, so that a new empty column is no change.
func (h *hasher) row(before uint64, row []record.Value) uint64 {
	out := binary.LittleEndian.AppendUint64(h.buffer[:0], before)
	for i, v := range row {
		if !v.IsNull() {
			out = append(binary.AppendUvarint(binary.AppendUvarint(out, uint64(i)), uint64(len(v.Data))), v.Data...)
		}
	}
	h.buffer = out
	return xxh3.Hash(out)
}
