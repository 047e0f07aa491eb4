package sqlitelib

import (
	"bytes"
	"time"

	"github.com/garner/garner/record"
)

// appendTime appends the canonical spelling of a stored time, if it is one of the given kind. It
// also takes what SQLite's own functions write: a space before the clock, and trailing zeros.
func appendTime(dst []byte, kind record.Kind, text []byte) ([]byte, bool) {
	const dateEnd, clockEnd = len(time.DateOnly), len(time.DateTime)
	if len(text) < dateEnd || !isDate(text) {
		return dst, false
	}
	if kind == record.Date {
		return append(dst, text[:dateEnd]...), len(text) == dateEnd
	}
	text, zoned := bytes.CutSuffix(text, []byte("Z"))
	if zoned != (kind == record.Instant) || len(text) < clockEnd || !isClock(text[dateEnd:]) {
		return dst, false
	}
	fraction, ok := trimFraction(text[clockEnd:])
	dst = append(append(dst, text[:dateEnd]...), 'T')
	dst = append(append(dst, text[dateEnd+1:clockEnd]...), fraction...)
	if zoned {
		dst = append(dst, 'Z')
	}
	return dst, ok
}

func isDate(t []byte) bool {
	century, year, month, day := pair(t), pair(t[2:]), pair(t[5:]), pair(t[8:])
	if t[4] != '-' || t[7] != '-' || max(century, year, day) > 99 || century+year == 0 || month < 1 || month > 12 || day < 1 {
		return false
	}
	return day <= 28 || time.Date(century*100+year, time.Month(month), day, 0, 0, 0, 0, time.UTC).Day() == day
}

func isClock(t []byte) bool {
	return (t[0] == 'T' || t[0] == ' ') && t[3] == ':' && t[6] == ':' && pair(t[1:]) < 24 && pair(t[4:]) < 60 && pair(t[7:]) < 60
}

// pair gives the number that two digits spell, or 100 if they are not digits.
func pair(t []byte) int {
	if t[0]-'0' > 9 || t[1]-'0' > 9 {
		return 100
	}
	return int(t[0]-'0')*10 + int(t[1]-'0')
}

// trimFraction drops trailing zeros from nothing, or from a point and a whole number of microseconds.
func trimFraction(t []byte) ([]byte, bool) {
	if len(t) == 0 {
		return nil, true
	}
	if t[0] != '.' || len(bytes.TrimLeft(t[1:], "0123456789")) > 0 {
		return nil, false
	}
	t = bytes.TrimRight(t, "0.")
	return t, len(t) <= len(".000001")
}
