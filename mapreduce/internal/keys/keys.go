// Package keys spells keys as bytes that sort as the keys do: null, booleans, numbers, strings, arrays.
// No key starts with another whole key, so several can be joined.
//
// Strings may hold half of a surrogate pair, in the three bytes that UTF-8 would give it.
package keys

import (
	"bytes"
	"encoding/binary"
	"errors"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/garner/garner/mapreduce/internal/short"
)

const (
	tagEnd = iota
	tagNull
	tagFalse
	tagTrue
	tagNegative
	tagZero
	tagPositive
	tagString
	tagArray
)

var errEncoding = errors.New("a string is not UTF-8")

// Invert reverses the order of a key.
func Invert(key []byte) {
	for i := range key {
		key[i] = ^key[i]
	}
}

// AppendText appends a string key that sorts by its bytes.
func AppendText(dst, text []byte) []byte {
	if key, ok := appendShort(dst, text); ok {
		return key
	}
	dst = append(dst, tagString)
	if bytes.IndexByte(text, 0) < 0 && bytes.IndexByte(text, 1) < 0 {
		return append(append(dst, text...), tagEnd)
	}
	for _, c := range text {
		if c <= 1 {
			dst = append(dst, 1, c+1)
		} else {
			dst = append(dst, c)
		}
	}
	return append(dst, tagEnd)
}

// appendShort appends the key of a short text that is plain, if both slices have room to spare.
func appendShort(dst, text []byte) (key []byte, ok bool) {
	const twos, highs = 0x0202020202020202, 0x8080808080808080
	start := len(dst)
	if len(text) > short.Size || cap(text) < short.Size || cap(dst)-start < short.Size+2 {
		return dst, false
	}
	from, m := (*short.Bytes)(text[:short.Size]), &short.Masks[len(text)]
	a, b, c, d := from.Word(0), from.Word(1), from.Word(2), from.Word(3)
	room := (*[short.Size + 2]byte)(dst[start : start+short.Size+2])
	(*short.Bytes)(room[1:]).Set(from[:])
	room[0], room[1+len(text)] = tagString, tagEnd
	return dst[:start+len(text)+2], ((a|(a-twos))&m[0]|(b|(b-twos))&m[1]|(c|(c-twos))&m[2]|(d|(d-twos))&m[3])&highs == 0
}

// isPlain reports whether text is ASCII, without the two bytes that need an escape.
func isPlain(text []byte) bool {
	const twos, highs = 0x0202020202020202, 0x8080808080808080
	var seen uint64
	if len(text) < 8 {
		for _, c := range text {
			seen |= uint64(c | (c - 2))
		}
		return seen&highs == 0
	}
	for rest := text; len(rest) > 8; rest = rest[8:] {
		word := binary.LittleEndian.Uint64(rest)
		seen |= word | (word - twos)
	}
	word := binary.LittleEndian.Uint64(text[len(text)-8:])
	return (seen|word|(word-twos))&highs == 0
}

// CutText appends the text that AppendText put at the start of key.
func CutText(dst, key []byte) (text, rest []byte) {
	end := bytes.IndexByte(key, tagEnd)
	for text = key[1:end]; ; {
		at := bytes.IndexByte(text, 1)
		if at < 0 {
			return append(dst, text...), key[end+1:]
		}
		dst, text = append(append(dst, text[:at]...), text[at+1]-1), text[at+2:]
	}
}

// AppendString appends a string key that sorts by UTF-16 code unit.
func AppendString(dst, text []byte) ([]byte, error) {
	if isPlain(text) {
		return append(append(append(dst, tagString), text...), tagEnd), nil
	}
	units := make([]byte, 0, 128)
	for len(text) > 0 {
		r, size := decodeRune(text)
		if size == 0 {
			return dst, errEncoding
		}
		if high, low := utf16.EncodeRune(r); r > 0xFFFF {
			units = appendRune(appendRune(units, high), low)
		} else {
			units = append(units, text[:size]...)
		}
		text = text[size:]
	}
	return AppendText(dst, units), nil
}

// IsString reports whether key starts with a string.
func IsString(key []byte) bool { return key[0] == tagString }

// CutString appends the text that AppendString put at the start of key.
func CutString(dst, key []byte) (text, rest []byte) {
	start := len(dst)
	if dst, rest = CutText(dst, key); bytes.IndexByte(dst[start:], 0xED) < 0 {
		return dst, rest
	}
	// Joining the pairs only shortens the text, so it is done in place.
	units, text := dst[start:], dst[:start]
	for len(units) > 0 {
		r, size := decodeRune(units)
		if low, _ := decodeRune(units[size:]); utf16.DecodeRune(r, low) != utf8.RuneError {
			r, size = utf16.DecodeRune(r, low), 2*size
		}
		text, units = appendRune(text, r), units[size:]
	}
	return text, rest
}

// decodeRune takes surrogates too. It gives a size of 0 for anything else that is not UTF-8.
func decodeRune(text []byte) (r rune, size int) {
	if r, size = utf8.DecodeRune(text); r != utf8.RuneError || size > 1 {
		return r, size
	}
	if len(text) >= 3 && text[0] == 0xED && text[1]&0xE0 == 0xA0 && text[2]&0xC0 == 0x80 {
		return 0xD000 | rune(text[1]&0x3F)<<6 | rune(text[2]&0x3F), 3
	}
	return 0, 0
}

func appendRune(dst []byte, r rune) []byte {
	if utf16.IsSurrogate(r) {
		return append(dst, 0xED, 0x80|byte(r>>6)&0x3F, 0x80|byte(r)&0x3F)
	}
	return utf8.AppendRune(dst, r)
}
