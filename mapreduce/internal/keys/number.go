package keys

import (
	"encoding/binary"
	"strconv"
)

// A number is 0.DIGITS times ten to an exponent. Its key is a tag for the sign, the exponent, the digits in
// pairs and a zero, with all after the tag inverted if it is negative. No digit is ever rounded.
const (
	shortExponent = 120
	maxExponent   = 30000
	tinyMark      = 1   // before a long exponent below the short ones
	hugeMark      = 254 // before one above them
)

// AppendNumber appends the key of a number in JSON syntax, and reports whether its exponent is within reason.
func AppendNumber(dst, text []byte) ([]byte, bool) {
	negative := text[0] == '-'
	if negative {
		text = text[1:]
	}
	var room [40]byte
	digits, exponent, ok := significant(room[:0], text)
	if !ok {
		return dst, false
	}
	if len(digits) == 0 {
		return append(dst, tagZero), true
	}
	start := len(dst)
	switch {
	case exponent < -shortExponent:
		dst = binary.BigEndian.AppendUint16(append(dst, tagPositive, tinyMark), uint16(exponent+1<<15))
	case exponent > shortExponent:
		dst = binary.BigEndian.AppendUint16(append(dst, tagPositive, hugeMark), uint16(exponent+1<<15))
	default:
		dst = append(dst, tagPositive, byte(exponent+128))
	}
	for ; len(digits) > 1; digits = digits[2:] {
		dst = append(dst, 1+digits[0]*10+digits[1])
	}
	if len(digits) == 1 {
		dst = append(dst, 1+digits[0]*10)
	}
	if dst = append(dst, 0); negative {
		dst[start] = tagNegative
		Invert(dst[start+1:])
	}
	return dst, true
}

// significant appends the values of the digits from the first to the last that is not zero.
func significant(digits, text []byte) (_ []byte, exponent int, ok bool) {
	whole := true
	for i, c := range text {
		if c|0x20 == 'e' {
			power, err := strconv.ParseInt(string(text[i+1:]), 10, 32)
			if err != nil {
				return nil, 0, false
			}
			exponent += int(power)
			break
		}
		switch {
		case c == '.':
			whole = false
		case c != '0' || len(digits) > 0:
			if digits = append(digits, c-'0'); whole {
				exponent++
			}
		case !whole:
			exponent--
		}
	}
	for len(digits) > 0 && digits[len(digits)-1] == 0 {
		digits = digits[:len(digits)-1]
	}
	return digits, exponent, -maxExponent < exponent && exponent < maxExponent
}

// IsNumber reports whether key starts with a number.
func IsNumber(key []byte) bool { return key[0] >= tagNegative && key[0] <= tagPositive }

// CutNumber appends the text of the number that key starts with. Unless it is to be plain, it has an
// exponent where JavaScript would write one.
func CutNumber(dst, key []byte, plain bool) (text, rest []byte) {
	var flip byte
	switch key[0] {
	case tagZero:
		return append(dst, '0'), key[1:]
	case tagNegative:
		dst, flip = append(dst, '-'), 0xFF
	}
	point, at := int(key[1]^flip)-128, 2
	if mark := key[1] ^ flip; mark == tinyMark || mark == hugeMark {
		point, at = int(key[2]^flip)<<8+int(key[3]^flip)-1<<15, 4
	}
	var room [40]byte
	digits := room[:0]
	for ; key[at] != flip; at++ {
		pair := key[at] ^ flip - 1
		digits = append(digits, '0'+pair/10, '0'+pair%10)
	}
	if digits[len(digits)-1] == '0' {
		digits = digits[:len(digits)-1]
	}
	if plain || (point > -6 && point <= 21) {
		return appendPlain(dst, digits, point), key[at+1:]
	}
	if dst = append(appendPlain(dst, digits, 1), 'e'); point > 0 {
		dst = append(dst, '+')
	}
	return strconv.AppendInt(dst, int64(point-1), 10), key[at+1:]
}

func appendPlain(dst, digits []byte, point int) []byte {
	switch {
	case point <= 0:
		return append(appendZeros(append(dst, "0."...), -point), digits...)
	case point < len(digits):
		return append(append(append(dst, digits[:point]...), '.'), digits[point:]...)
	}
	return appendZeros(append(dst, digits...), point-len(digits))
}

func appendZeros(dst []byte, count int) []byte {
	for range count {
		dst = append(dst, '0')
	}
	return dst
}
