package table

import (
	"bytes"
	endian "encoding/binary"

	"github.com/garner/garner/internal/jsonscan"
	"github.com/garner/garner/mapreduce/internal/keys"
	"github.com/garner/garner/record"
)

// shortWhole reads up to eight digits that do not start with a spare zero, all at once.
func shortWhole(text []byte) (n int64, ok bool) {
	var word uint64
	switch {
	case uint(len(text)-1) >= 8:
		return 0, false
	case cap(text) >= 8:
		word = endian.LittleEndian.Uint64(text[:8])
	default:
		for i, c := range text {
			word |= uint64(c) << (8 * i & 63)
		}
	}
	word ^= 0x3030303030303030
	spareZero := byte(word) == 0 && len(text) > 1
	word <<= (64 - 8*len(text)) & 63
	if ((word+0x7676767676767676)|word)&0x8080808080808080 != 0 || spareZero {
		return 0, false
	}
	word = (word * (1 + 10<<8) >> 8) & 0x00FF00FF00FF00FF
	word = (word * (1 + 100<<16) >> 16) & 0x0000FFFF0000FFFF
	return int64(word * (1 + 10000<<32) >> 32), true
}

// maxLongBytes, with an exponent of two digits, keeps the mean of long numbers within a float64.
const maxLongBytes = 200

// longNumber reads a value of a column that has too many digits for any type, such as unsigned 64-bit IDs
// or the output of an exact sum. It takes only plain numbers, and gives them without an exponent.
func (v *view) longNumber(raw *record.Value, scratch *record.Batch) (text []byte, ok bool) {
	text = raw.Data
	switch raw.Kind {
	case record.Untyped:
		text = bytes.TrimSpace(text)
		doubtful := v.cells.Decimal == record.Comma || (v.traits.Semicolons && v.cells.Decimal != record.Point)
		if bytes.ContainsAny(text, "eE") || (doubtful && record.Value{Kind: record.Decimal, Data: text}.LooksGrouped()) ||
			(bytes.HasPrefix(text, []byte("-0")) && len(bytes.Trim(text, "-0.")) == 0) {
			return nil, false
		}
	case record.Number, record.Int, record.Decimal, record.Float:
	default:
		return nil, false
	}
	if end, fault := jsonscan.Number(text, 0); fault != jsonscan.OK || end < len(text) || end > maxLongBytes {
		return nil, false
	}
	at := bytes.IndexAny(text, "eE")
	if at < 0 {
		return text, true
	}
	if len(bytes.TrimLeft(text[at+1:], "+-0")) > 2 {
		return nil, false
	}
	key, _ := keys.AppendNumber(make([]byte, 0, 32), text)
	text, _ = keys.CutNumber(scratch.Buffer, key, true)
	return scratch.Take(record.Decimal, text).Data, true
}

// showsDecimalComma reports whether a cell is a number only if a comma is its decimal mark.
func showsDecimalComma(v *record.Value, scratch *record.Batch) bool {
	if v.Kind != record.Untyped || bytes.IndexByte(v.Data, ',') < 0 {
		return false
	}
	_, comma := (&record.Reading{Type: record.Float, Style: record.Comma}).Convert(*v, scratch)
	_, point := (&record.Reading{Type: record.Float, Style: record.Point}).Convert(*v, scratch)
	return comma && !point
}
