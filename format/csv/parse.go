package csv

import (
	"bytes"
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"unicode/utf8"

	"github.com/garner/garner/record"
)

// parser is all that bears on what a record means. It never changes, so goroutines share it.
type parser struct {
	dialect
	schema *record.Schema
	// lone is set for a single column whose separator is only assumed, so that a comma may be part of a value.
	lone bool
	// part, if not nil, is the schema of the batches, and places is where its fields are in a record.
	part   *record.Schema
	places []int
}

// Parse implements record.Parser.
func (p *parser) Parse(c *record.Chunk, b *record.Batch, skip func(raw []byte) bool) error {
	b.Reset(cmp.Or(p.part, p.schema))
	width := len(p.schema.Fields)
	reach := width // how many fields become cells
	if p.part != nil {
		reach = p.places[len(p.places)-1] + 1
	}
	encoding := validator{data: c.Data}
	s := p.scan(c.Data, c.Line)
	for s.more() {
		line, start := s.line, s.at
		raw, _ := s.next()
		if p.isBlank(raw) || skip != nil && skip(raw) {
			continue
		}
		used := len(b.Values)
		if cap(b.Values)-used < width {
			b.Values = slices.Grow(b.Values, max(width, used))
		}
		row := b.Values[used : used+width]
		count, broken := p.split(raw, row[:reach], b)
		if count > 1 && p.lone && broken < 0 && isOneValue(raw) {
			count, row[0] = 1, untyped(raw)
		}
		if count != width || broken >= 0 || !encoding.valid(start, start+len(raw)) {
			if reach < width {
				p.split(raw, row, b)
			}
			reject := p.reject(raw, line, row, count, broken)
			// If it is short and has no line end, as when a file is cut off, nobody can tell what is missing.
			if (count < width && start+len(raw) == len(c.Data)) || p.part != nil {
				reject.Values = nil
			}
			b.Rejects = append(b.Rejects, reject)
			continue
		}
		for i, at := range p.places {
			row[i].Data, row[i].Kind = row[at].Data, row[at].Kind
		}
		b.Values, b.Lines, b.Raw = b.Values[:used+len(b.Schema.Fields)], append(b.Lines, line), append(b.Raw, raw)
	}
	return nil
}

var numberWithCommas = regexp.MustCompile(`^[-+]?(\d+|\d{1,3}([. ]\d{3})+),\d+$|^[-+]?\d{1,3}(,\d{3})+(\.\d+)?$`)

// isOneValue reports whether the commas of a line read as those of a phrase or a number.
func isOneValue(raw []byte) bool {
	return raw[0] != '"' && isProse(raw, ',') || numberWithCommas.Match(raw)
}

// isProse reports whether a space follows every separator.
func isProse(raw []byte, separator byte) bool {
	return bytes.Count(raw, []byte{separator}) == bytes.Count(raw, []byte{separator, ' '})
}

// reject explains why a record, as split gave it, cannot be used.
func (p *parser) reject(raw []byte, line int64, row []record.Value, count, broken int) record.Reject {
	fault := &record.Error{Line: line}
	certain := min(count, 1)
	switch {
	case broken >= 0:
		fault = brokenQuote(raw, line, broken)
		fault.Column = p.column(count)
	case count != len(row):
		fault.Reason = fmt.Sprintf("the row has %s, but the header has %d", countOf(count, "field"), len(row))
		fault.Hint = p.raggedHint(count)
	default:
		certain = count
		fault = badEncoding(raw, line)
		fault.Column = p.column(slices.IndexFunc(row, func(cell record.Value) bool { return !utf8.Valid(cell.Data) }))
	}
	if (broken >= 0 || count != len(row)) && countLines(raw) > 0 {
		certain = 0 // a stray quote may have swallowed other rows, whose keys nobody can tell
	}
	values := slices.Clone(row[:certain])
	for i, cell := range values {
		if !utf8.Valid(cell.Data) {
			values[i] = record.Value{}
		}
	}
	return record.Reject{Err: fault, Raw: raw, Values: values}
}

func (p *parser) column(at int) string {
	if at < 0 || at >= len(p.schema.Fields) {
		return ""
	}
	return p.schema.Fields[at].Name
}

func (p *parser) raggedHint(count int) string {
	if count < len(p.schema.Fields) {
		return "add the missing separators, or remove it if it is a total or a footer"
	}
	return fmt.Sprintf("put values that hold %q in quotes, or correct the header with --header-row or --delimiter", string(p.separator))
}

func brokenQuote(raw []byte, line int64, start int) *record.Error {
	return &record.Error{
		Line:   line + countLines(raw[:start]),
		Reason: "a quote opens a field, but the next one does not end it",
		Hint:   `close the quote, and write a quote inside quotes as ""`,
	}
}

func badEncoding(raw []byte, line int64) *record.Error {
	at := 0
	for at < len(raw)-1 {
		r, size := utf8.DecodeRune(raw[at:])
		if r == utf8.RuneError && size == 1 {
			break
		}
		at += size
	}
	return &record.Error{
		Line:   line + countLines(raw[:at]),
		Reason: fmt.Sprintf("the text is not UTF-8 (byte 0x%02X)", raw[at]),
		Hint:   "name its character set, as in --encoding windows-1252",
	}
}

func countOf(n int, thing string) string {
	if n == 1 {
		return "1 " + thing
	}
	return fmt.Sprintf("%d %ss", n, thing)
}
