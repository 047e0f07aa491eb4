package rest

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"math/big"
	"strconv"
	"strings"
	"time"

	"github.com/garner/garner/format"
	scan "github.com/garner/garner/internal/jsonscan"
	"github.com/garner/garner/record"
)

// mark is a value of the since field.
type mark struct {
	text string // as the server spelled it
	bare bool   // it was a JSON number

	kind record.Kind // what it is compared as: Int, Decimal, Instant or Text
	n    int64
	time time.Time
}

// secondsEnd is where the seconds of an ISO 8601 time end.
const secondsEnd = len("2006-01-02T15:04:05")

func isISOTime[T string | []byte](text T) bool {
	return len(text) >= secondsEnd && text[4] == '-' && text[7] == '-' && text[13] == ':' && text[16] == ':'
}

func newMark(text string, bare bool) mark {
	m := mark{text: text, bare: bare, kind: record.Text}
	if end, fault := scan.Number([]byte(text), 0); fault == scan.OK && end == len(text) {
		var err error
		if m.n, err = strconv.ParseInt(text, 10, 64); err == nil {
			m.kind = record.Int
		} else if m.number() != nil {
			m.kind = record.Decimal
		}
	} else if t, ok := parseTime(text); ok {
		m.kind, m.time = record.Instant, t
	}
	return m
}

// parseTime keeps nanoseconds in the usual spelling, and leaves the others to the type inference.
func parseTime(text string) (time.Time, bool) {
	if isISOTime(text) {
		iso := text[:10] + "T" + text[11:]
		if !strings.ContainsAny(text[secondsEnd:], "Z+-") {
			iso += "Z"
		}
		if t, err := time.Parse(time.RFC3339, iso); err == nil {
			return t, true
		}
	}
	reading := record.Reading{Type: record.Instant, Asked: true}
	canonical, _ := reading.Convert(record.TextValue(text), new(record.Batch))
	t, err := time.Parse(time.RFC3339, canonical.String())
	return t, err == nil
}

func (m *mark) number() *big.Float {
	n, _, _ := big.ParseFloat(m.text, 10, 512, big.ToNearestEven)
	return n
}

func (m *mark) isNumber() bool { return m.kind == record.Int || m.kind == record.Decimal }

// compare falls back on the spelling. That may pick a value short of the newest, which only asks for more than is needed.
func (m *mark) compare(other *mark) int {
	switch {
	case m.kind == record.Int && other.kind == record.Int:
		return cmp.Compare(m.n, other.n)
	case m.isNumber() && other.isNumber():
		return m.number().Cmp(other.number())
	case m.kind == record.Instant && other.kind == record.Instant:
		return m.time.Compare(other.time)
	case m.kind == record.Instant: // a time outranks a word such as "never"
		return 1
	case other.kind == record.Instant:
		return -1
	case m.bare != other.bare && m.bare:
		return 1
	case m.bare != other.bare:
		return -1
	}
	return strings.Compare(m.text, other.text)
}

// plainlyCovers reports whether the spelling alone shows that text is not newer, which spares most records the parsing.
func (m *mark) plainlyCovers(text []byte) bool {
	if len(text) != len(m.text) || string(text) > m.text {
		return false
	}
	if m.kind != record.Instant || !isISOTime(text) || text[10] != m.text[10] {
		return string(text) == m.text
	}
	zone := secondsEnd
	for zone < len(text) && (text[zone] == '.' || text[zone]-'0' <= 9) {
		zone++
	}
	return isISOTime(m.text) && string(text[zone:]) == m.text[zone:] && !strings.ContainsAny(m.text[secondsEnd:zone], "Z+- ")
}

// newer gives the greater of two marks, of which either may be nil.
func newer(a, b *mark) *mark {
	if a == nil || b != nil && b.compare(a) > 0 {
		return b
	}
	return a
}

// value gives the mark as a parameter.
func (m *mark) value() any {
	if m.bare {
		return json.Number(m.text)
	}
	return m.text
}

// cursor gives the mark as JSON.
func (m *mark) cursor() string {
	switch {
	case m == nil:
		return ""
	case m.bare:
		return m.text
	}
	return string(record.AppendJSONString(nil, []byte(m.text)))
}

func parseCursor(cursor string) *mark {
	if text := ""; json.Unmarshal([]byte(cursor), &text) == nil {
		return new(newMark(text, false))
	}
	return startMark(cursor)
}

func startMark(text string) *mark {
	if text == "" {
		return nil
	}
	m := newMark(text, false)
	m.bare = m.isNumber()
	return &m
}

// tracker finds the greatest value of the since field in one page.
type tracker struct {
	field   string
	newest  *mark
	scratch []byte
}

func newTracker(since *Since) *tracker {
	if since == nil {
		return &tracker{}
	}
	return &tracker{field: strings.TrimPrefix(since.Field, "$.")}
}

func (t *tracker) see(text []byte, bare bool) {
	if len(text) > 0 && (t.newest == nil || !t.newest.plainlyCovers(text)) {
		if m := newMark(string(text), bare); t.newest == nil || m.compare(t.newest) > 0 {
			t.newest = new(m)
		}
	}
}

// seeLines looks into records, one on each line, whose syntax has been checked.
func (t *tracker) seeLines(block []byte) error {
	for line := range bytes.Lines(block) {
		if err := t.seeJSON(line); err != nil {
			return err
		}
	}
	return nil
}

func (t *tracker) seeJSON(raw []byte) error {
	switch value := t.find(raw, t.field); scan.At(value, 0) {
	case 0, 'n':
	case '"':
		t.scratch, _, _ = scan.AppendString(t.scratch[:0], value, 1)
		t.see(t.scratch, false)
	case '{', '[', 't', 'f':
		return fmt.Errorf("%q holds no time, number or text; check since.field", t.field)
	default:
		t.see(value, true)
	}
	return nil
}

// find gives the value at a path of names joined by dots, or nil.
func (t *tracker) find(object []byte, path string) []byte {
	if scan.At(object, 0) != '{' {
		return nil
	}
	for at := scan.Space(object, 1); scan.At(object, at) == '"'; {
		after := scan.Run(object, at+1)
		name := object[at+1 : after]
		if after++; object[after-1] != '"' {
			var fault scan.Fault
			if t.scratch, after, fault = scan.AppendString(t.scratch[:0], object, at+1); fault != scan.OK {
				return nil
			}
			name = t.scratch
		}
		start, _ := scan.Colon(object, after)
		end, _ := scan.Value(object, start, format.MaxDepth)
		if n := len(name); n <= len(path) && string(name) == path[:n] {
			if n == len(path) {
				return object[start:end]
			}
			if path[n] == '.' {
				if value := t.find(object[start:end], path[n+1:]); value != nil {
					return value
				}
			}
		}
		at = scan.Space(object, scan.Space(object, end)+1)
	}
	return nil
}

func (t *tracker) seeBatch(b *record.Batch) {
	for column, field := range b.Schema.Fields {
		if t.field != "" && field.Name == t.field {
			for i := range b.Len() {
				t.see(bytes.TrimSpace(b.Row(i)[column].Data), false)
			}
		}
	}
}
