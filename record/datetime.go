package record

import (
	"bytes"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"
)

func (r *Reading) convertTime(v Value, b *Batch) (Value, bool) {
	switch v.Kind {
	case Untyped, Text, Date, Timestamp, Instant:
	default:
		return Value{}, false
	}
	if data, ok := r.isoTime(v.Data, b); ok {
		return Value{Kind: r.Type, Data: data}, true
	}
	s := timeScanner{rest: v.Data}
	t, kind, ok := s.scan(r)
	if !ok || t.Year() < 1 || t.Year() > 9999 {
		return Value{}, false
	}
	switch {
	case kind == r.Type, kind == Date && r.Type == Timestamp:
	case r.Asked && r.Type == Instant: // a time with no zone is taken as UTC
	case r.Asked && r.Type == Date && kind == Timestamp && t.Equal(t.Truncate(24*time.Hour)):
	default:
		return Value{}, false
	}
	return b.Take(r.Type, AppendTime(b.Buffer, r.Type, t)), true
}

// isoTime is the fast path, for whole seconds that are canonical but for a space in place of the T.
func (r *Reading) isoTime(d []byte, b *Batch) ([]byte, bool) {
	switch {
	case r.Type == Date:
		return d, len(d) == dateEnd && isISODate(d)
	case r.Type == Timestamp && len(d) == secondsEnd:
	case r.Type == Instant && len(d) == secondsEnd+1 && d[secondsEnd] == 'Z':
	default:
		return nil, false
	}
	if !isISODate(d) || !isISOClock(d[dateEnd+1:]) {
		return nil, false
	}
	if d[dateEnd] == ' ' {
		d = b.Keep(r.Type, d).Data
		d[dateEnd] = 'T'
	}
	return d, d[dateEnd] == 'T'
}

func isISODate(d []byte) bool {
	_ = d[9]
	return d[4] == '-' && d[7] == '-' &&
		max(d[0]-'0', d[1]-'0', d[2]-'0', d[3]-'0', d[5]-'0', d[6]-'0', d[8]-'0', d[9]-'0') <= 9 &&
		isDate(twoDigits(d)*100+twoDigits(d[2:]), twoDigits(d[5:]), twoDigits(d[8:]))
}

func isISOClock(d []byte) bool {
	_ = d[7]
	return d[2] == ':' && d[5] == ':' && max(d[0]-'0', d[1]-'0', d[4]-'0', d[7]-'0') <= 9 &&
		max(d[3]-'0', d[6]-'0') <= 5 && twoDigits(d) < 24
}

var monthDays = [...]int{0, 31, 29, 31, 30, 31, 30, 31, 31, 30, 31, 30, 31}

func isDate(year, month, day int) bool {
	if year < 1 || month < 1 || month > 12 || day < 1 || day > monthDays[month] {
		return false
	}
	return day != 29 || month != 2 || (year%4 == 0 && (year%100 != 0 || year%400 == 0))
}

// monthNames holds the English and German names and their short forms.
var monthNames = func() map[string]int {
	names := map[string]int{}
	for i, spellings := range []string{
		"jan january januar", "feb february februar", "mar march mär mrz märz", "apr april", "may mai",
		"jun june juni", "jul july juli", "aug august", "sep sept september", "oct october okt oktober",
		"nov november", "dec december dez dezember",
	} {
		for name := range strings.FieldsSeq(spellings) {
			names[name] = i + 1
		}
	}
	return names
}()

// timeScanner reads a date, then perhaps a time of day, then perhaps a zone.
type timeScanner struct {
	rest   []byte
	failed bool
}

// scan gives the time, and Date, Timestamp or Instant for how much of it was written.
func (s *timeScanner) scan(r *Reading) (t time.Time, kind Kind, ok bool) {
	weekday := s.weekday()
	year, month, day := s.date(r)
	if s.failed || !isDate(year, month, day) {
		return t, Null, false
	}
	t = time.Date(year, time.Month(month), day, 0, 0, 0, 0, time.UTC)
	if weekday != "" && !strings.HasPrefix(strings.ToLower(t.Weekday().String()), weekday) {
		return t, Null, false
	}
	if len(s.rest) == 0 {
		return t, Date, true
	}
	s.require(s.skip("T") || s.skip(", ") || s.skip(" "))
	t, kind = t.Add(s.clock()), Timestamp
	if len(s.rest) > 0 {
		t, kind = t.Add(-s.zone()), Instant
	}
	return t, kind, !s.failed && len(s.rest) == 0
}

func (s *timeScanner) require(ok bool) { s.failed = s.failed || !ok }

func (s *timeScanner) skip(text string) bool {
	if len(s.rest) < len(text) || string(s.rest[:len(text)]) != text {
		return false
	}
	s.rest = s.rest[len(text):]
	return true
}

// number reads from least to most digits.
func (s *timeScanner) number(least, most int) int {
	count := min(countDigits(s.rest), most)
	s.require(count >= least)
	n := Value{Data: s.rest[:count]}.Int()
	s.rest = s.rest[count:]
	return int(n)
}

// word reads letters, and gives them in lower case.
func (s *timeScanner) word() string {
	end := 0
	for end < min(len(s.rest), len("wednesday")+1) {
		letter, size := utf8.DecodeRune(s.rest[end:])
		if !unicode.IsLetter(letter) {
			break
		}
		end += size
	}
	word := s.rest[:end]
	s.rest = s.rest[end:]
	return strings.ToLower(string(word))
}

func (s *timeScanner) weekday() string {
	start := s.rest
	if word := s.word(); len(word) >= 3 && s.skip(", ") {
		return word
	}
	s.rest = start
	return ""
}

func (s *timeScanner) monthName() int {
	month := monthNames[s.word()]
	s.skip(".")
	return month
}

// year takes two digits only when the type was asked for, as the century is a guess.
func (s *timeScanner) year(r *Reading) int {
	if !r.Asked || countDigits(s.rest) != 2 {
		return s.number(4, 4)
	}
	return 1969 + (s.number(2, 2)+31)%100
}

func (s *timeScanner) date(r *Reading) (year, month, day int) {
	switch countDigits(s.rest) {
	case 0: // March 28, 2024
		month = s.monthName()
		s.require(s.skip(" "))
		day = s.number(1, 2)
		s.require(s.skip(", ") || s.skip(" "))
		return s.year(r), month, day
	case 4: // 2024-03-28
		year = s.number(4, 4)
		mark := s.dateMark()
		least := 1
		if mark == "." {
			least = 2 // 2024.1.3 is a version
		}
		month = s.number(least, 2)
		s.require(s.skip(mark))
		return year, month, s.number(least, 2)
	case 8: // 20240328
		s.require(r.Asked)
		return s.number(4, 4), s.number(2, 2), s.number(2, 2)
	}
	day = s.number(1, 2)
	mark := " "
	if !s.skip(". ") && !s.skip(" ") {
		mark = s.dateMark()
	}
	if countDigits(s.rest) == 0 { // 28 Mar 2024
		month = s.monthName()
		s.require(s.skip(mark) || mark == ".")
		return s.year(r), month, day
	}
	month = s.number(1, 2) // 28/03/2024
	s.require(mark != " " && s.skip(mark))
	s.require(day == month || r.Style == DayFirst || r.Style == MonthFirst)
	if r.Style == MonthFirst {
		day, month = month, day
	}
	return s.year(r), month, day
}

func (s *timeScanner) dateMark() string {
	for _, mark := range []string{"-", "/", "."} {
		if s.skip(mark) {
			return mark
		}
	}
	s.failed = true
	return ""
}

func (s *timeScanner) clock() time.Duration {
	hour := s.number(1, 2)
	s.require(s.skip(":"))
	minute, second, fraction := s.number(2, 2), 0, time.Duration(0)
	if s.skip(":") {
		second = s.number(2, 2)
		if s.skip(".") || s.skip(",") {
			fraction = s.fraction()
		}
	}
	start := s.rest
	_ = s.skip(" ") || s.skip("\u202f")
	if half := s.word(); half == "am" || half == "pm" {
		s.require(hour >= 1 && hour <= 12)
		if hour %= 12; half == "pm" {
			hour += 12
		}
	} else {
		s.rest = start
	}
	s.require(hour < 24 && minute < 60 && second < 60)
	return time.Duration((hour*60+minute)*60+second)*time.Second + fraction
}

// fraction refuses what is finer than a microsecond, which PostgreSQL and MySQL would round.
func (s *timeScanner) fraction() time.Duration {
	count := countDigits(s.rest)
	digits := bytes.TrimRight(s.rest[:count], "0")
	s.rest = s.rest[count:]
	s.require(count > 0 && len(digits) <= 6)
	fraction, unit := time.Duration(0), time.Second
	for _, c := range digits {
		unit /= 10
		fraction += time.Duration(c-'0') * unit
	}
	return fraction
}

func (s *timeScanner) zone() time.Duration {
	s.skip(" ")
	if (s.skip("Z") || s.skip("UTC") || s.skip("GMT")) && len(s.rest) == 0 {
		return 0
	}
	sign := 1
	if !s.skip("+") {
		s.require(s.skip("-"))
		sign = -1
	}
	hours, minutes := s.number(2, 2), 0
	if s.skip(":") || len(s.rest) > 0 {
		minutes = s.number(2, 2)
	}
	// A wider offset is more likely the end of a span, as in 09:00-17:00.
	s.require(minutes < 60 && (hours <= 12 || (sign > 0 && hours <= 14)))
	return time.Duration(sign*(hours*60+minutes)) * time.Minute
}
