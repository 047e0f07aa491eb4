package table

import (
	"math/bits"

	"github.com/garner/garner/mapreduce/internal/keys"
	"github.com/garner/garner/record"
)

// Null's keys. All others lie between them, in either direction.
const nullFirst, nullLast = 0x00, 0xFF

// appendKey appends a canonical value as bytes that sort as the values of its type do.
func appendKey(dst []byte, v *record.Value) []byte {
	switch v.Kind {
	case record.Null:
		return append(dst, nullLast)
	case record.Int, record.Decimal, record.Float:
		dst, _ = keys.AppendNumber(dst, v.Data)
		return dst
	case record.Instant: // its Z would sort after a fraction
		return keys.AppendText(dst, v.Data[:len(v.Data)-1])
	}
	return keys.AppendText(dst, v.Data)
}

// cutKey takes the value that key starts with, and keeps it in b.
func cutKey(key []byte, kind record.Kind, b *record.Batch) (v record.Value, rest []byte) {
	var text []byte
	switch {
	case key[0] == nullLast:
		return v, key[1:]
	case kind == record.Float:
		text, rest = keys.CutNumber(make([]byte, 0, 32), key, false)
		text = record.AppendFloat(b.Buffer, record.Value{Kind: kind, Data: text}.Float())
	case isNumber(kind):
		text, rest = keys.CutNumber(b.Buffer, key, true)
	default:
		if text, rest = keys.CutText(b.Buffer, key); kind == record.Instant {
			text = append(text, 'Z')
		}
	}
	return b.Take(kind, text), rest
}

// appendCount appends a key for a number that is not negative.
func appendCount(dst []byte, n int) []byte {
	if uint(n) < 0xF0 {
		return append(dst, byte(n))
	}
	size := (bits.Len(uint(n)) + 7) / 8
	dst = append(dst, byte(0xF0+size))
	for size--; size >= 0; size-- {
		dst = append(dst, byte(n>>(8*size)))
	}
	return dst
}
