package xlsx

import (
	"bytes"
	"math"
	"strconv"
	"time"

	"github.com/garner/garner/record"
)

var trueText, falseText = []byte("true"), []byte("false")

// value gives what a cell with a stored value means. Whatever is not as its type says stays text.
func (p *parser) value(c *cell, b *record.Batch) (record.Value, error) {
	shown := asNumber
	if uint(c.style) < uint(len(p.book.styles)) {
		shown = p.book.styles[c.style]
	}
	switch string(c.kind) {
	case "s":
		return p.sharedString(trim(c.value))
	case "", "n":
		if shown == asNumber {
			return number(trim(c.value), b), nil
		}
		return moment(trim(c.value), shown, p.book.from1904, b), nil
	case "b":
		switch string(trim(c.value)) {
		case "1", "true":
			return record.Value{Kind: record.Bool, Data: trueText}, nil
		case "0", "false":
			return record.Value{Kind: record.Bool, Data: falseText}, nil
		}
	case "d":
		return isoMoment(trim(c.value), shown), nil
	}
	return record.Value{Kind: record.Text, Data: c.value}, nil
}

func trim(text []byte) []byte {
	if text[0] > ' ' && text[len(text)-1] > ' ' {
		return text
	}
	return bytes.TrimSpace(text)
}

func (p *parser) sharedString(index []byte) (_ record.Value, err error) {
	i := wholeNumber(index)
	if i >= len(p.strings.ends) {
		if p.strings, err = p.book.strings.waitFor(i); err != nil {
			return record.Value{}, err
		}
	}
	if i < 0 || i >= len(p.strings.ends) {
		return record.Value{}, damaged("a cell refers to string %.20q, which is missing", index)
	}
	return record.Value{Kind: record.Text, Data: p.strings.at(i)}, nil
}

func number(text []byte, b *record.Batch) record.Value {
	if isShortest(text) {
		return record.Value{Kind: record.Number, Data: text}
	}
	f, ok := parseFloat(text)
	if !ok {
		return record.Value{Kind: record.Text, Data: text}
	}
	return b.Take(record.Number, record.AppendFloat(b.Buffer, f))
}

func parseFloat(text []byte) (float64, bool) {
	f, err := strconv.ParseFloat(string(text), 64)
	return f, err == nil && !math.IsNaN(f) && !math.IsInf(f, 0)
}

// isShortest reports whether text is an integer, which keeps all its digits, or a decimal that a float64 would give back as it is.
func isShortest(text []byte) bool {
	const exactDigits = 15
	digits := text
	if hasPrefix(text, "-") {
		digits = text[1:]
	}
	fraction := skipDigits(digits)
	whole := len(digits) - len(fraction)
	switch {
	case whole == 0 || whole > 1 && digits[0] == '0':
		return false
	case len(fraction) == 0:
		return string(text) != "-0"
	}
	last := fraction[len(fraction)-1]
	return fraction[0] == '.' && last != '0' && last != '.' && len(digits) <= exactDigits+1 &&
		len(skipDigits(fraction[1:])) == 0 && !hasPrefix(digits, "0.000000")
}

// A workbook counts days. These are its numbers in the 1900 system.
const (
	dayOf1970     = 25569
	dayOf1904     = 1462
	firstDay      = -693593 // 0001-01-01; some programs count backwards
	afterLastDay  = 2958466 // 10000-01-01
	falseLeapDay  = 60      // Excel takes 1900 for a leap year
	millisPerDay  = 24 * 60 * 60 * 1000
	longestPeriod = 366 // under a format for the time of day, more days than this are a date
)

// moment reads a count of days. Rounding to the millisecond, Excel's finest unit, removes the noise of the binary fraction.
func moment(text []byte, shown display, from1904 bool, b *record.Batch) record.Value {
	days, ok := parseFloat(text)
	if !ok || days < firstDay || days >= afterLastDay {
		return number(text, b)
	}
	millis := int64(math.Round(days * millisPerDay))
	noDate := !from1904 && millis >= 0 && millis < millisPerDay
	switch {
	case noDate && millis == 0 && shown == asDate:
		return number(text, b)
	case shown == asDuration || shown == asTime && days <= longestPeriod || noDate:
		return b.Take(record.Text, appendDuration(b.Buffer, millis))
	case from1904:
		millis += dayOf1904 * millisPerDay
	case millis/millisPerDay == falseLeapDay:
		return number(text, b)
	case millis > 0 && millis < falseLeapDay*millisPerDay:
		millis += millisPerDay
	}
	if millis >= afterLastDay*millisPerDay {
		return number(text, b)
	}
	year, month, day := time.UnixMilli(millis - dayOf1970*millisPerDay).UTC().Date()
	date := appendPair(appendPair(b.Buffer, year/100), year%100)
	date = appendPair(append(appendPair(append(date, '-'), int(month)), '-'), day)
	clock := (millis - firstDay*millisPerDay) % millisPerDay
	if clock == 0 && shown == asDate {
		return b.Take(record.Date, date)
	}
	return b.Take(record.Timestamp, appendMinutes(appendPair(append(date, 'T'), int(clock/3_600_000)), clock))
}

func appendDuration(dst []byte, millis int64) []byte {
	if millis < 0 {
		dst, millis = append(dst, '-'), -millis
	}
	return appendMinutes(strconv.AppendInt(dst, millis/3_600_000, 10), millis)
}

// appendMinutes appends what follows the hours.
func appendMinutes(dst []byte, millis int64) []byte {
	dst = appendPair(append(dst, ':'), int(millis/60_000%60))
	dst = appendPair(append(dst, ':'), int(millis/1000%60))
	if fraction := int(millis % 1000); fraction > 0 {
		dst = bytes.TrimRight(appendPair(append(dst, '.', byte('0'+fraction/100)), fraction%100), "0")
	}
	return dst
}

func appendPair(dst []byte, n int) []byte { return append(dst, byte('0'+n/10), byte('0'+n%10)) }

// isoMoment reads a cell that spells its date or time out.
func isoMoment(text []byte, shown display) record.Value {
	const dateLength = len(time.DateOnly)
	if len(text) < dateLength || text[4] != '-' {
		return record.Value{Kind: record.Text, Data: text}
	}
	switch clock := text[dateLength:]; {
	case len(clock) == 0 || shown == asDate && len(bytes.Trim(clock, "T0:.Z")) == 0:
		return record.Value{Kind: record.Date, Data: text[:dateLength]}
	case bytes.ContainsAny(clock, "Z+-"):
		return record.Value{Kind: record.Instant, Data: text}
	}
	return record.Value{Kind: record.Timestamp, Data: text}
}
