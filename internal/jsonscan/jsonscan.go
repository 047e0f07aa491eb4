// Package jsonscan passes over and checks JSON in memory, without allocating.
//
// Each function takes a place in the data and gives the place after what it read or, with a
// Fault, the place of the fault.
package jsonscan

import (
	"encoding/binary"
	"math/bits"
	"unicode/utf16"
	"unicode/utf8"
)

// Fault is what is wrong with a text.
type Fault uint8

// The faults. Input that ends too early is Unexpected, at its end.
const (
	OK         Fault = iota
	Unexpected       // a byte that the syntax does not allow there
	Control          // a bare control character in a string
	Encoding         // bytes that are not UTF-8
	BadEscape        // a backslash that starts no escape
	Surrogate        // half of a UTF-16 pair, which is no character
	TooDeep          // more levels than allowed
)

// At gives d[i], or 0 past the end.
func At(d []byte, i int) byte {
	if uint(i) < uint(len(d)) {
		return d[i]
	}
	return 0
}

// Space passes over white space.
func Space(d []byte, i int) int {
	for uint(i) < uint(len(d)) && d[i] <= ' ' && (d[i] == ' ' || d[i] == '\n' || d[i] == '\r' || d[i] == '\t') {
		i++
	}
	return i
}

// Special gives the offset in a little-endian word of the first quote, backslash, control
// character or byte beyond ASCII, or 8 if there is none.
func Special(word uint64) int {
	const ones, highs = 0x0101010101010101, 0x8080808080808080
	// Flipping bit 1 moves the quote next to the control characters, so that one test finds both.
	return bits.TrailingZeros64((((word^(ones*2))-ones*0x21)|((word^(ones*'\\'))-ones)|word)&highs) >> 3
}

// Run passes over the characters that stand for themselves in a string.
func Run(d []byte, i int) int {
	for {
		n := 8
		for ; n == 8 && i+8 <= len(d); i += n {
			n = Special(binary.LittleEndian.Uint64(d[i:]))
		}
		if n == 8 && i < len(d) && len(d) >= 8 {
			// The last word is moved down to i, and the zeros that come in behind it end the run.
			i += Special(binary.LittleEndian.Uint64(d[len(d)-8:]) >> (8 * (i + 8 - len(d)) & 63))
		}
		switch c := At(d, i); {
		case c < ' ' || c == '"' || c == '\\':
			return i
		case c < utf8.RuneSelf:
			i++
		case c-0xC2 <= 0xDF-0xC2 && At(d, i+1)&0xC0 == 0x80:
			i += 2
		default:
			_, size := utf8.DecodeRune(d[i:])
			if size == 1 {
				return i
			}
			i += size
		}
	}
}

// String passes over the rest of a string whose opening quote is before i. It lets half a
// surrogate pair pass, as the syntax does.
func String(d []byte, i int) (int, Fault) {
	for {
		if i = Run(d, i); At(d, i) == '"' {
			return i + 1, OK
		}
		_, next, fault := Escape(d, i)
		if fault != OK && fault != Surrogate {
			return i, fault
		}
		i = next
	}
}

// AppendString appends what the rest of a string stands for.
func AppendString(dst, d []byte, i int) ([]byte, int, Fault) {
	for {
		end := Run(d, i)
		dst = append(dst, d[i:end]...)
		if At(d, end) == '"' {
			return dst, end + 1, OK
		}
		r, next, fault := Escape(d, end)
		if fault != OK {
			return dst, end, fault
		}
		dst, i = utf8.AppendRune(dst, r), next
	}
}

var escapes = [256]byte{'"': '"', '\\': '\\', '/': '/', 'b': '\b', 'f': '\f', 'n': '\n', 'r': '\r', 't': '\t'}

// Escape reads the escape at which a Run stopped, or says why else it stopped.
func Escape(d []byte, i int) (r rune, next int, fault Fault) {
	switch {
	case i >= len(d):
		return 0, i, Unexpected
	case d[i] < ' ':
		return 0, i, Control
	case d[i] != '\\':
		return 0, i, Encoding
	}
	if c := escapes[At(d, i+1)]; c != 0 {
		return rune(c), i + 2, OK
	}
	if r = codeUnit(d, i); r < 0 {
		return 0, i, BadEscape
	}
	if !utf16.IsSurrogate(r) {
		return r, i + 6, OK
	}
	if r = utf16.DecodeRune(r, codeUnit(d, i+6)); r == utf8.RuneError {
		return 0, i + 6, Surrogate
	}
	return r, i + 12, OK
}

var hexValues = func() (values [256]int8) {
	for c := range values {
		values[c] = -1
	}
	for n := range int8(16) {
		values["0123456789abcdef"[n]], values["0123456789ABCDEF"[n]] = n, n
	}
	return values
}()

// codeUnit reads \uXXXX, and is negative for anything else.
func codeUnit(d []byte, i int) rune {
	if i+6 > len(d) {
		return -1
	}
	e := d[i : i+6]
	if e[0] != '\\' || e[1] != 'u' {
		return -1
	}
	return rune(hexValues[e[2]])<<12 | rune(hexValues[e[3]])<<8 | rune(hexValues[e[4]])<<4 | rune(hexValues[e[5]])
}

// Digits passes over decimal digits.
func Digits(d []byte, i int) int {
	for i+8 <= len(d) {
		word := binary.LittleEndian.Uint64(d[i:]) ^ 0x3030303030303030
		if others := ((word + 0x7676767676767676) | word) & 0x8080808080808080; others != 0 {
			return i + bits.TrailingZeros64(others)>>3
		}
		i += 8
	}
	for At(d, i)-'0' <= 9 {
		i++
	}
	return i
}

// Number passes over a number.
func Number(d []byte, i int) (int, Fault) {
	if At(d, i) == '-' {
		i++
	}
	end := Digits(d, i)
	if end == i {
		return i, Unexpected
	}
	if end > i+1 && d[i] == '0' {
		return i + 1, Unexpected
	}
	if At(d, end) == '.' {
		i = end + 1
		if end = Digits(d, i); end == i {
			return i, Unexpected
		}
	}
	if At(d, end)|0x20 == 'e' {
		if i = end + 1; At(d, i) == '+' || At(d, i) == '-' {
			i++
		}
		if end = Digits(d, i); end == i {
			return i, Unexpected
		}
	}
	return end, OK
}

// Word passes over the given word.
func Word(d []byte, i int, word string) (int, Fault) {
	if i+len(word) <= len(d) && string(d[i:i+len(word)]) == word {
		return i + len(word), OK
	}
	return i, Unexpected
}

// Value passes over any value that nests no deeper than depth.
func Value(d []byte, i, depth int) (int, Fault) {
	switch c := At(d, i); c {
	case '"':
		return String(d, i+1)
	case '[', '{':
		return container(d, i, c+2, depth)
	case 't':
		return Word(d, i, "true")
	case 'f':
		return Word(d, i, "false")
	case 'n':
		return Word(d, i, "null")
	}
	return Number(d, i)
}

func container(d []byte, i int, closer byte, depth int) (int, Fault) {
	if depth <= 0 {
		return i, TooDeep
	}
	if i = Space(d, i+1); At(d, i) == closer {
		return i + 1, OK
	}
	for {
		var fault Fault
		if closer == '}' {
			if i, fault = name(d, i); fault != OK {
				return i, fault
			}
		}
		if i, fault = Value(d, i, depth-1); fault != OK {
			return i, fault
		}
		switch i = Space(d, i); At(d, i) {
		case closer:
			return i + 1, OK
		case ',':
			i = Space(d, i+1)
		default:
			return i, Unexpected
		}
	}
}

func name(d []byte, i int) (int, Fault) {
	if At(d, i) != '"' {
		return i, Unexpected
	}
	i, fault := String(d, i+1)
	if fault != OK {
		return i, fault
	}
	return Colon(d, i)
}

// Colon passes over the colon after a name, and the white space around it.
func Colon(d []byte, i int) (int, Fault) {
	if i = Space(d, i); At(d, i) != ':' {
		return i, Unexpected
	}
	return Space(d, i+1), OK
}
