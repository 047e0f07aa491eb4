package record

import (
	"encoding/binary"
	"encoding/hex"
	"math"
	"slices"
	"strconv"
	"time"
)

// The accessors below take canonical values, as a Reading or a warehouse gives them, and so cannot fail.

// Bool gives the truth of a canonical Bool.
func (v Value) Bool() bool { return len(v.Data) == len("true") }

// Int gives the number of a canonical Int, and 0 for null.
func (v Value) Int() int64 {
	digits, negative := cutMinus(v.Data)
	var n int64
	for _, c := range digits {
		n = n*10 + int64(c-'0')
	}
	if negative {
		return -n
	}
	return n
}

var powersOfTen = [...]float64{1, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14, 1e15}

// Float gives the number of a canonical Int, Decimal or Float.
func (v Value) Float() float64 {
	digits, negative := cutMinus(v.Data)
	if len(digits) >= len(powersOfTen) || v.Kind == Float {
		f, _ := strconv.ParseFloat(string(v.Data), 64)
		return f
	}
	// Both operands are exact, so the one division rounds correctly.
	var n int64
	scale := 0
	for i, c := range digits {
		if c == '.' {
			scale = len(digits) - i - 1
		} else {
			n = n*10 + int64(c-'0')
		}
	}
	if negative {
		n = -n
	}
	return float64(n) / powersOfTen[scale]
}

// Time gives a canonical Date, Timestamp or Instant as a time in UTC.
func (v Value) Time() time.Time {
	d := v.Data
	year, month, day := twoDigits(d)*100+twoDigits(d[2:]), time.Month(twoDigits(d[5:])), twoDigits(d[8:])
	if len(d) < secondsEnd {
		return time.Date(year, month, day, 0, 0, 0, 0, time.UTC)
	}
	nanos, unit := 0, int(time.Second)
	for _, c := range d[secondsEnd:] {
		if isDigit(c) {
			unit /= 10
			nanos += int(c-'0') * unit
		}
	}
	return time.Date(year, month, day, twoDigits(d[11:]), twoDigits(d[14:]), twoDigits(d[17:]), nanos, time.UTC)
}

// LooksGrouped reports whether v is a number such as 1.234, which a reader of decimal commas takes
// for over a thousand. A further zero ends the doubt.
func (v Value) LooksGrouped() bool {
	digits, _ := cutMinus(v.Data)
	point := len(digits) - len(".234")
	return (v.Kind == Decimal || v.Kind == Float) && point >= 1 && point <= 3 && digits[point] == '.' && digits[0] != '0'
}

// AppendRaw appends the bytes that a canonical Bytes value stands for.
func (v Value) AppendRaw(dst []byte) []byte {
	digits := v.Data[len(bytesPrefix):]
	dst = slices.Grow(dst, len(digits)/2)
	// Eight digits at a time, as they need no checking: a reload reads megabytes of them.
	for ; len(digits) >= 8; digits = digits[8:] {
		x := binary.BigEndian.Uint64(digits)
		x = x&(0x0F*eachByte) + 9*(x>>6&eachByte)
		x = (x | x>>4) & 0x00FF00FF00FF00FF
		x = (x | x>>8) & 0x0000FFFF0000FFFF
		dst = binary.BigEndian.AppendUint32(dst, uint32(x|x>>16))
	}
	dst, _ = hex.AppendDecode(dst, digits)
	return dst
}

const (
	bytesPrefix = `\x`
	eachByte    = 0x0101010101010101
	dateEnd     = len("2006-01-02")
	secondsEnd  = len("2006-01-02T15:04:05")
)

// AppendBytes appends the canonical spelling of raw as Bytes.
func AppendBytes(dst, raw []byte) []byte {
	dst = append(slices.Grow(dst, len(bytesPrefix)+2*len(raw)), bytesPrefix...)
	for ; len(raw) >= 4; raw = raw[4:] {
		x := uint64(binary.BigEndian.Uint32(raw))
		x = (x | x<<16) & 0x0000FFFF0000FFFF
		x = (x | x<<8) & 0x00FF00FF00FF00FF
		x = (x | x<<4) & (0x0F * eachByte)
		letters := (x + 6*eachByte) >> 4 & eachByte
		dst = binary.BigEndian.AppendUint64(dst, x+'0'*eachByte+('a'-'0'-10)*letters)
	}
	return hex.AppendEncode(dst, raw)
}

// AppendDecimal appends the canonical spelling of f as a Decimal.
func AppendDecimal(dst []byte, f float64) []byte {
	if f == 0 {
		return append(dst, '0')
	}
	return strconv.AppendFloat(dst, f, 'f', -1, 64)
}

// AppendFloat appends the shortest spelling that gives f back, with an exponent only below 1e-6 and from 1e21.
func AppendFloat(dst []byte, f float64) []byte {
	if size := math.Abs(f); size != 0 && (size < 1e-6 || size >= 1e21) {
		return strconv.AppendFloat(dst, f, 'e', -1, 64)
	}
	return AppendDecimal(dst, f)
}

// AppendTime appends t, taken in UTC, as a Date, Timestamp or Instant. It keeps nanoseconds, which are not canonical.
func AppendTime(dst []byte, kind Kind, t time.Time) []byte {
	if kind == Date {
		return t.UTC().AppendFormat(dst, time.DateOnly)
	}
	dst = t.UTC().AppendFormat(dst, time.RFC3339Nano)
	if kind == Timestamp {
		return dst[:len(dst)-1]
	}
	return dst
}

func cutMinus(text []byte) (rest []byte, negative bool) {
	if len(text) > 0 && text[0] == '-' {
		return text[1:], true
	}
	return text, false
}

func isDigit(c byte) bool { return c-'0' <= 9 }

func twoDigits(text []byte) int { return int(text[0]-'0')*10 + int(text[1]-'0') }
