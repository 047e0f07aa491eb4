package btree

import (
	"encoding/binary"
	"math"
	"math/bits"
)

// Record encodes the values of a row or an index entry, in order.
type Record struct {
	// head starts with room for its own size.
	head, body []byte
}

const headRoom = 3

// Reset starts a record. It must be called before the first, too.
func (r *Record) Reset() {
	r.head = r.head[:0]
	r.head = append(r.head, 0, 0, 0)
	r.body = r.body[:0]
}

// Null adds null, which also stands for an INTEGER PRIMARY KEY.
func (r *Record) Null() { r.head = append(r.head, 0) }

// intForms gives, by the bytes that an integer needs, its serial type and the bytes that this has.
var intForms = [9]struct{ serial, size byte }{{}, {1, 1}, {2, 2}, {3, 3}, {4, 4}, {5, 6}, {5, 6}, {6, 8}, {6, 8}}

// Int adds an integer.
func (r *Record) Int(n int64) {
	if uint64(n) <= 1 {
		r.head = append(r.head, 8+byte(n))
		return
	}
	form := intForms[bits.Len64(uint64(n^n>>63))/8+1]
	r.head = append(r.head, form.serial)
	end := len(r.body) + int(form.size)
	r.addWord(uint64(n) << (64 - 8*form.size))
	r.body = r.body[:end]
}

// addWord appends in place, so that the slice's pointer is stored only when it grows.
func (r *Record) addWord(word uint64) {
	r.body = append(r.body, 0, 0, 0, 0, 0, 0, 0, 0)
	binary.BigEndian.PutUint64(r.body[len(r.body)-8:], word)
}

// Real adds a value of a REAL column. As SQLite does, it stores a small whole number as an integer.
func (r *Record) Real(f float64) {
	if math.Abs(f) < 1<<47 && f == float64(int64(f)) {
		r.Int(int64(f))
		return
	}
	r.head = append(r.head, 7)
	r.addWord(math.Float64bits(f))
}

// Text adds UTF-8 text.
func (r *Record) Text(text []byte) {
	if serial := uint64(len(text))*2 + 13; serial < 0x80 {
		r.head = append(r.head, byte(serial))
	} else {
		r.head = appendVarint(r.head, serial)
	}
	r.body = append(r.body, text...)
}

// Blob adds bytes.
func (r *Record) Blob(data []byte) {
	r.head = appendVarint(r.head, uint64(len(data))*2+12)
	r.body = append(r.body, data...)
}

// Size gives about how many bytes the record has.
func (r *Record) Size() int { return len(r.head) + len(r.body) }

// payload ends the record, and gives it in two parts.
func (r *Record) payload() payload {
	// The size of the header counts the bytes that spell it.
	types, own := len(r.head)-headRoom, 1
	for types+own >= 1<<(7*own) {
		own++
	}
	head := r.head[headRoom-own:]
	appendVarint(head[:0], uint64(types+own))
	return payload{head, r.body}
}

// payload is a record's bytes: head, then body.
type payload struct{ head, body []byte }

func (p payload) size() int { return len(p.head) + len(p.body) }

func (p payload) appendTo(dst []byte) []byte { return append(append(dst, p.head...), p.body...) }

// appendVarint appends n, which is below 1<<56: seven bits to a byte, the highest first.
func appendVarint(dst []byte, n uint64) []byte {
	if n >= 0x80 {
		for shift := (bits.Len64(n) - 1) / 7 * 7; shift > 0; shift -= 7 {
			dst = append(dst, byte(n>>shift)|0x80)
		}
	}
	return append(dst, byte(n)&0x7f)
}

func varintSize(n uint64) int { return (bits.Len64(n|1) + 6) / 7 }
