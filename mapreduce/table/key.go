package table

import (
	endian "encoding/binary"
	"math/bits"
	"strconv"
	"time"

	"github.com/garner/garner/mapreduce/internal/keys"
	"github.com/garner/garner/record"
)

// Null's keys. All others lie between them, in either direction.
const nullFirst, nullLast = 0x00, 0xFF

// cell is a typed value. Only a long number is not canonical. An Int may have just its number.
type cell struct {
	record.Value
	whole int64 // the number of an Int
}

// appendKey appends a value as bytes that sort as the values of its kind do.
func appendKey(dst []byte, v *cell) []byte {
	switch v.Kind {
	case record.Null:
		return append(dst, nullLast)
	case record.Int:
		return appendWhole(dst, v.whole)
	case record.Decimal, record.Float:
		dst, _ = keys.AppendNumber(dst, v.Data)
		return dst
	case record.Date, record.Timestamp, record.Instant:
		return appendTime(dst, v.Data)
	}
	return keys.AppendText(dst, v.Data)
}

// cutKey takes the value of a column that key starts with, and keeps it in b.
func cutKey(key []byte, c *column, b *record.Batch) (v record.Value, rest []byte) {
	text, kind := b.Buffer, c.kind
	switch {
	case key[0] == nullLast:
		return v, key[1:]
	case kind == record.Int:
		var n int64
		n, rest = cutWhole(key)
		text = strconv.AppendInt(text, n, 10)
	case kind == record.Float:
		text, rest = keys.CutNumber(make([]byte, 0, 32), key, false)
		text = record.AppendFloat(b.Buffer, record.Value{Kind: kind, Data: text}.Float())
	case kind == record.Decimal:
		if text, rest = keys.CutNumber(text, key, true); c.long {
			kind = record.Number
		}
	case kind >= record.Date && kind <= record.Instant:
		text, rest = cutTime(text, key, kind)
	default:
		text, rest = keys.CutText(text, key)
	}
	return b.Take(kind, text), rest
}

// appendWhole appends how many bytes a number needs, counted up or down from the middle, and those bytes.
func appendWhole(dst []byte, n int64) []byte {
	sign := n >> 63
	size := (bits.Len64(uint64(n^sign)) + 7) / 8
	start := len(dst)
	dst = endian.BigEndian.AppendUint64(append(dst, byte(0x80+size)^byte(sign)), uint64(n)<<((64-8*size)&63))
	return dst[:start+1+size]
}

func cutWhole(key []byte) (n int64, rest []byte) {
	size := int(key[0]) - 0x80
	if size < 0 {
		n, size = -1, ^size
	}
	for _, c := range key[1 : 1+size] {
		n = n<<8 | int64(c)
	}
	return n, key[1+size:]
}

// A time's key is one word: these many bits for each of its parts, under a bit that keeps it above nullFirst.
const (
	microBits = 20
	sixtyBits = 6
	hourBits  = 5
	dayBits   = 5
	monthBits = 4
	yearBits  = 14
)

func appendTime(dst, text []byte) []byte {
	two := func(at int) uint64 { return uint64(text[at]-'0')*10 + uint64(text[at+1]-'0') }
	date := ((1<<yearBits+two(0)*100+two(2))<<monthBits|two(5))<<dayBits | two(8)
	var clock, micros uint64
	if len(text) >= len(time.DateTime) {
		clock = (two(11)<<sixtyBits|two(14))<<sixtyBits | two(17)
	}
	for at, unit := len(time.DateTime)+1, uint64(100_000); at < len(text) && text[at] != 'Z'; at, unit = at+1, unit/10 {
		micros += uint64(text[at]-'0') * unit
	}
	return endian.BigEndian.AppendUint64(dst, (date<<(hourBits+2*sixtyBits)|clock)<<microBits|micros)
}

func cutTime(dst, key []byte, kind record.Kind) (text, rest []byte) {
	word, start := endian.BigEndian.Uint64(key), len(dst)
	dst = append(dst, "0000-00-00T00:00:00.000000"...)
	take := func(size int) (part uint) {
		part, word = uint(word&(1<<size-1)), word>>size
		return part
	}
	put := func(at int, n uint) { dst[start+at], dst[start+at+1] = byte('0'+n/10), byte('0'+n%10) }
	micros := take(microBits)
	put(17, take(sixtyBits))
	put(14, take(sixtyBits))
	put(11, take(hourBits))
	put(8, take(dayBits))
	put(5, take(monthBits))
	year := take(yearBits)
	put(2, year%100)
	put(0, year/100)
	switch {
	case kind == record.Date:
		dst = dst[:start+len(time.DateOnly)]
	case micros == 0:
		dst = dst[:start+len(time.DateTime)]
	default:
		put(20, micros/10000)
		put(22, micros/100%100)
		for put(24, micros%100); dst[len(dst)-1] == '0'; {
			dst = dst[:len(dst)-1]
		}
	}
	if kind == record.Instant {
		dst = append(dst, 'Z')
	}
	return dst, key[8:]
}

// appendCount appends a key for a number that is not negative.
func appendCount(dst []byte, n int) []byte {
	if uint(n) < 0x80 {
		return append(dst, byte(n))
	}
	return appendWhole(dst, int64(n))
}
