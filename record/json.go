package record

import (
	"bytes"
	"slices"
	"strconv"
	"unicode/utf8"

	"github.com/garner/garner/internal/jsonscan"
)

const (
	maxJSONDepth = 256 // above what any reader lets through
	maxJSONZeros = 20  // a number that needs more padding than this takes an exponent
)

// AppendJSON appends a canonical value as JSON: numbers, booleans and JSON bare, null as null,
// and all else as a string.
func AppendJSON(dst []byte, v Value) []byte {
	switch v.Kind {
	case Null, Absent:
		return append(dst, "null"...)
	case Bool, Int, Decimal, Float, Number, JSON:
		return append(dst, v.Data...)
	default:
		return AppendJSONString(dst, v.Data)
	}
}

// AppendJSONString appends text in quotes, escaping only what JSON demands.
// A byte that is not UTF-8 becomes U+FFFD.
func AppendJSONString(dst, text []byte) []byte {
	dst = append(dst, '"')
	for {
		end := jsonscan.Run(text, 0)
		dst = append(dst, text[:end]...)
		if end == len(text) {
			return append(dst, '"')
		}
		r, size := utf8.DecodeRune(text[end:])
		dst, text = appendJSONRune(dst, r), text[end+size:]
	}
}

var shortEscapes = [...]byte{'\b': 'b', '\t': 't', '\n': 'n', '\f': 'f', '\r': 'r', '"': '"', '\\': '\\'}

func appendJSONRune(dst []byte, r rune) []byte {
	switch {
	case int(r) < len(shortEscapes) && shortEscapes[r] != 0:
		return append(dst, '\\', shortEscapes[r])
	case r < ' ':
		return append(dst, '\\', 'u', '0', '0', "01"[r>>4], "0123456789abcdef"[r&15])
	}
	return utf8.AppendRune(dst, r)
}

// AppendCanonicalJSON appends the one spelling of the array or object in src: no spaces, members
// sorted by name, no needless escapes, and numbers with all of their digits but no spare zeros.
//
// It gives dst as it was, and false, if src is anything else or has no such spelling: one name with
// two values, half a surrogate pair, an exponent beyond 32 bits, or hundreds of levels.
func AppendCanonicalJSON(dst, src []byte) (out []byte, ok bool) {
	c := canonicalizer{src: src, out: dst}
	if first := c.peek(); first != '[' && first != '{' {
		return dst, false
	}
	if !c.value(maxJSONDepth) || jsonscan.Space(src, c.at) != len(src) {
		return dst, false
	}
	return c.out, true
}

type canonicalizer struct {
	src, out []byte
	at       int
}

// peek passes over white space and gives the next byte.
func (c *canonicalizer) peek() byte {
	c.at = jsonscan.Space(c.src, c.at)
	return jsonscan.At(c.src, c.at)
}

// take copies the next byte if it is the wanted one.
func (c *canonicalizer) take(want byte) bool {
	if c.peek() != want {
		return false
	}
	c.out = append(c.out, want)
	c.at++
	return true
}

func (c *canonicalizer) value(depth int) bool {
	first := c.peek()
	switch {
	case first == '"':
		return c.text()
	case c.take('['):
		return depth > 0 && c.array(depth-1)
	case c.take('{'):
		return depth > 0 && c.object(depth-1)
	}
	end, fault := jsonscan.Value(c.src, c.at, 0)
	if fault != jsonscan.OK {
		return false
	}
	token := c.src[c.at:end]
	c.at = end
	if first == '-' || isDigit(first) {
		return c.number(token)
	}
	c.out = append(c.out, token...)
	return true
}

func (c *canonicalizer) text() bool {
	if !c.take('"') {
		return false
	}
	for {
		end := jsonscan.Run(c.src, c.at)
		c.out = append(c.out, c.src[c.at:end]...)
		if jsonscan.At(c.src, end) == '"' {
			c.out, c.at = append(c.out, '"'), end+1
			return true
		}
		r, next, fault := jsonscan.Escape(c.src, end)
		if fault != jsonscan.OK {
			return false
		}
		c.out, c.at = appendJSONRune(c.out, r), next
	}
}

func (c *canonicalizer) array(depth int) bool {
	if c.take(']') {
		return true
	}
	for c.value(depth) {
		if !c.take(',') {
			return c.take(']')
		}
	}
	return false
}

// jsonMember is a place in the output: the opening quote of a name, its closing quote, and the end of its value.
type jsonMember struct{ start, quote, end int }

func (c *canonicalizer) object(depth int) bool {
	if c.take('}') {
		return true
	}
	members := make([]jsonMember, 0, 16)
	sorted := true
	for more := true; more; more = c.take(',') {
		m := jsonMember{start: len(c.out)}
		if !c.text() {
			return false
		}
		m.quote = len(c.out) - 1
		if !c.take(':') || !c.value(depth) {
			return false
		}
		m.end = len(c.out)
		sorted = sorted && (len(members) == 0 || c.compareNames(members[len(members)-1], m) < 0)
		members = append(members, m)
	}
	return (sorted || c.sort(members)) && c.take('}')
}

func (c *canonicalizer) compareNames(a, b jsonMember) int {
	return bytes.Compare(c.out[a.start:a.quote], c.out[b.start:b.quote])
}

// sort puts in order the members that end the output, using the room behind them.
func (c *canonicalizer) sort(members []jsonMember) bool {
	start, end := members[0].start, len(c.out)
	slices.SortFunc(members, c.compareNames)
	for i, m := range members {
		if i == 0 || c.compareNames(members[i-1], m) != 0 {
			c.out = append(append(c.out, c.out[m.start:m.end]...), ',')
		} else if twin := members[i-1]; !bytes.Equal(c.out[twin.start:twin.end], c.out[m.start:m.end]) {
			return false
		}
	}
	c.out = append(c.out[:start], c.out[end:len(c.out)-1]...)
	return true
}

// number spells a number by its value alone, so that it survives a database that respells it.
func (c *canonicalizer) number(token []byte) bool {
	mantissa, negative := cutMinus(token)
	var exponent int64
	if at := slices.IndexFunc(mantissa, func(b byte) bool { return b|0x20 == 'e' }); at >= 0 {
		var err error
		if exponent, err = strconv.ParseInt(string(mantissa[at+1:]), 10, 32); err != nil {
			return false
		}
		mantissa = mantissa[:at]
	} else if len(mantissa) <= maxJSONZeros && mantissa[len(mantissa)-1] != '0' {
		c.out = append(c.out, token...)
		return true
	}
	whole, fraction, _ := bytes.Cut(mantissa, []byte("."))
	digits := bytes.TrimLeft(append(append(make([]byte, 0, 32), whole...), fraction...), "0")
	point := int64(len(digits)-len(fraction)) + exponent
	if digits = bytes.TrimRight(digits, "0"); len(digits) == 0 {
		c.out = append(c.out, '0')
		return true
	}
	if negative {
		c.out = append(c.out, '-')
	}
	c.out = appendDigits(c.out, digits, point)
	return int64(int32(point-1)) == point-1
}

// appendDigits spells the number whose decimal point comes after the given count of its digits.
func appendDigits(dst, digits []byte, point int64) []byte {
	const zeros = "00000000000000000000"
	switch count := int64(len(digits)); {
	case point > count+maxJSONZeros || point < -maxJSONZeros:
		return strconv.AppendInt(append(appendDigits(dst, digits, 1), 'e'), point-1, 10)
	case point >= count:
		return append(append(dst, digits...), zeros[:point-count]...)
	case point > 0:
		return append(append(append(dst, digits[:point]...), '.'), digits[point:]...)
	default:
		return append(append(append(dst, "0."...), zeros[:-point]...), digits...)
	}
}
