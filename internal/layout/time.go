// Package layout reads dates and numbers that are written as the user says they are.
package layout

import (
	"bytes"
	"errors"
	"fmt"
	"strconv"
	"strings"
	"time"
	"unicode"

	"github.com/garner/garner/record"
)

// Time is a layout such as DD.MM.YYYY HH:mm. Goroutines may share it.
type Time struct {
	// Kind is Date, Timestamp or Instant, for how much of a time the layout holds.
	Kind   record.Kind
	tokens []token
}

type part uint8

const (
	year part = iota
	month
	day
	hour
	minute
	second
	fraction
	half
	offset
	monthName
	weekday
	literal
	space
	unixSeconds
	unixMillis
)

type token struct {
	part        part
	least, most int // digits
	text        string
}

var tokens = map[string]token{
	"YYYY": {year, 4, 4, ""}, "yyyy": {year, 4, 4, ""}, "YY": {year, 2, 2, ""}, "yy": {year, 2, 2, ""},
	"MM": {month, 1, 2, ""}, "M": {month, 1, 2, ""}, "MMM": {part: monthName}, "MMMM": {part: monthName},
	"DD": {day, 1, 2, ""}, "D": {day, 1, 2, ""}, "dd": {day, 1, 2, ""}, "d": {day, 1, 2, ""},
	"ddd": {part: weekday}, "dddd": {part: weekday},
	"HH": {hour, 1, 2, ""}, "H": {hour, 1, 2, ""}, "hh": {hour, 1, 2, ""}, "h": {hour, 1, 2, ""},
	"mm": {minute, 2, 2, ""}, "m": {minute, 1, 2, ""}, "ss": {second, 2, 2, ""}, "s": {second, 1, 2, ""},
	"A": {part: half}, "a": {part: half}, "Z": {part: offset}, "ZZ": {part: offset}, "T": {part: literal, text: "T"},
}

// ParseTime checks a layout.
func ParseTime(layout string) (*Time, error) {
	switch layout {
	case "unix":
		return &Time{record.Instant, []token{{part: unixSeconds}}}, nil
	case "unix_ms":
		return &Time{record.Instant, []token{{part: unixMillis}}}, nil
	}
	if strings.Contains(layout, "%Y") || strings.Contains(layout, "%y") || strings.Contains(layout, "2006") {
		return nil, errors.New("write its parts as letters, as in DD.MM.YYYY or YYYY-MM-DD HH:mm:ss")
	}
	l := &Time{Kind: record.Date}
	var has [unixMillis + 1]int
	for rest := strings.TrimSpace(layout); rest != ""; {
		t, size, err := nextToken(rest)
		if err != nil {
			return nil, err
		}
		if rest = rest[size:]; t.part == minute && has[hour] == 0 {
			return nil, errors.New("mm is the minute, and needs an hour before it; the month is MM")
		}
		// Where nothing parts two numbers, only their widths can.
		if last := len(l.tokens) - 1; last >= 0 && t.most > 0 && l.tokens[last].most > 0 && t.part != fraction {
			l.tokens[last].least, t.least = l.tokens[last].most, t.most
		}
		has[t.part]++
		l.tokens = append(l.tokens, t)
	}
	switch months := has[month] + has[monthName]; {
	case months > 1 || max(has[year], has[day], has[hour], has[minute], has[second]) > 1:
		return nil, errors.New("it has a part twice; MM is the month, and mm the minute")
	case has[year] == 0 || months == 0:
		return nil, errors.New("it needs a year and a month, as in DD.MM.YYYY or YYYY-MM-DD HH:mm:ss")
	case has[offset] > 0:
		l.Kind = record.Instant
	case has[hour] > 0:
		l.Kind = record.Timestamp
	}
	return l, nil
}

func nextToken(text string) (t token, size int, err error) {
	switch c := text[0]; {
	case c == '[':
		words, _, closed := strings.Cut(text[1:], "]")
		if !closed {
			return t, 0, errors.New("a [ is not closed")
		}
		return token{part: literal, text: words}, len(words) + 2, nil
	case c == ' ':
		return token{part: space}, len(text) - len(strings.TrimLeft(text, " ")), nil
	case c|0x20 < 'a' || c|0x20 > 'z':
		return token{part: literal, text: text[:1]}, 1, nil
	}
	size = len(text) - len(strings.TrimLeft(text, text[:1]))
	if text[0] == 'S' {
		return token{part: fraction, least: 1, most: 9}, size, nil
	}
	t, known := tokens[text[:size]]
	if !known {
		return t, 0, fmt.Errorf("%q stands for nothing; use YYYY, MM, DD, HH, mm and ss, and put words in [brackets]", text[:size])
	}
	return t, size, nil
}

// Read gives the time that text spells, and reports whether it fits. A time without an offset is given as if in UTC.
func (l *Time) Read(text []byte) (time.Time, bool) {
	if unit := l.tokens[0].part; unit >= unixSeconds {
		return readUnix(bytes.TrimSpace(text), unit)
	}
	var s scanner
	if !s.scanAll(l.tokens, text) {
		return time.Time{}, false
	}
	p := &s.parts
	return time.Date(p[year], time.Month(p[month]), p[day], p[hour], p[minute]-p[offset], p[second], p[fraction], time.UTC), true
}

// AppendPlain is a quicker Read, for a layout whose Kind is Date or Timestamp. It appends the canonical spelling.
func (l *Time) AppendPlain(dst, text []byte) ([]byte, bool) {
	var s scanner
	if !s.scanAll(l.tokens, text) {
		return dst, false
	}
	p := &s.parts
	two := func(dst []byte, n int) []byte { return append(dst, '0'+byte(n)/10, '0'+byte(n)%10) }
	dst = two(append(two(append(two(two(dst, p[year]/100), p[year]%100), '-'), p[month]), '-'), p[day])
	if l.Kind == record.Date {
		return dst, true
	}
	dst = two(append(two(append(two(append(dst, 'T'), p[hour]), ':'), p[minute]), ':'), p[second])
	if p[fraction] > 0 {
		dst = bytes.TrimRight(fmt.Appendf(dst, ".%09d", p[fraction]), "0")
	}
	return dst, true
}

// scanAll reports whether text fits the tokens, and is a time that exists and that a column can hold.
func (s *scanner) scanAll(tokens []token, text []byte) bool {
	p := &s.parts
	s.rest, p[day] = bytes.TrimSpace(text), 1
	for i := range tokens {
		if !s.scan(&tokens[i]) {
			return false
		}
	}
	if p[half] != 0 {
		if p[hour] < 1 || p[hour] > 12 {
			return false
		}
		p[hour] = p[hour]%12 + (p[half]-1)*12
	}
	return len(s.rest) == 0 && p[year] > 0 && p[month] >= 1 && p[month] <= 12 && p[hour] < 24 && p[minute] < 60 && p[second] < 60 &&
		p[fraction]%1000 == 0 && p[day] >= 1 &&
		(p[day] <= 28 || time.Date(p[year], time.Month(p[month]), p[day], 0, 0, 0, 0, time.UTC).Day() == p[day])
}

func readUnix(text []byte, unit part) (time.Time, bool) {
	n, err := strconv.ParseInt(string(text), 10, 50)
	if unit == unixSeconds {
		n *= 1000
	}
	t := time.UnixMilli(n).UTC()
	return t, err == nil && t.Year() >= 1 && t.Year() <= 9999
}

type scanner struct {
	rest  []byte
	parts [offset + 1]int
}

func (s *scanner) scan(t *token) bool {
	switch t.part {
	case literal:
		if len(t.text) == 1 && len(s.rest) > 0 && s.rest[0] == t.text[0] { // spares most a call to compare
			s.rest = s.rest[1:]
			return true
		}
		return s.skip(t.text)
	case space:
		before := len(s.rest)
		s.rest = bytes.TrimLeftFunc(s.rest, unicode.IsSpace)
		return len(s.rest) < before
	case weekday:
		return len(s.word()) > 0
	case monthName:
		return s.monthName()
	case half:
		word := s.word()
		if s.parts[half] = 1; bytes.EqualFold(word, []byte("pm")) {
			s.parts[half] = 2
		}
		return s.parts[half] == 2 || bytes.EqualFold(word, []byte("am"))
	case offset:
		return s.offset()
	}
	n, count := s.number(t.most)
	switch {
	case t.part == year && t.most == 2:
		n = 1969 + (n+31)%100
	case t.part == fraction:
		for range t.most - count {
			n *= 10
		}
	}
	s.parts[t.part] = n
	return count >= t.least
}

func (s *scanner) skip(text string) bool {
	if len(s.rest) < len(text) || string(s.rest[:len(text)]) != text {
		return false
	}
	s.rest = s.rest[len(text):]
	return true
}

func (s *scanner) number(most int) (n, count int) {
	rest := s.rest
	for ; count < most && count < len(rest) && rest[count]-'0' <= 9; count++ {
		n = n*10 + int(rest[count]-'0')
	}
	s.rest = rest[count:]
	return n, count
}

func (s *scanner) word() []byte {
	start := s.rest
	s.rest = bytes.TrimLeftFunc(s.rest, unicode.IsLetter)
	return start[:len(start)-len(s.rest)]
}

// monthName knows the names that a plain load does.
func (s *scanner) monthName() bool {
	reading := record.Reading{Type: record.Date}
	date, ok := reading.Convert(record.TextValue("1 "+string(s.word())+" 2000"), &record.Batch{})
	if ok {
		s.parts[month] = int(date.Time().Month())
	}
	return ok
}

func (s *scanner) offset() bool {
	if (s.skip("Z") || s.skip("UTC") || s.skip("GMT")) && len(s.rest) == 0 {
		return true
	}
	sign := 1
	if s.skip("-") {
		sign = -1
	} else if !s.skip("+") {
		return false
	}
	hours, count := s.number(2)
	colon := s.skip(":")
	minutes, more := s.number(2)
	s.parts[offset] = sign * (hours*60 + minutes)
	return count == 2 && (more == 2 || more == 0 && !colon) && hours <= 14 && minutes < 60
}
