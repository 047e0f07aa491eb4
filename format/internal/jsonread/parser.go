package jsonread

import (
	"bytes"
	"fmt"
	"slices"
	"unicode/utf8"

	"github.com/garner/garner/format/internal/flatten"
	scan "github.com/garner/garner/internal/jsonscan"
	"github.com/garner/garner/record"
)

type parser struct {
	flattener
	reader *reader
	found  []found
	// whole is the row of the flattener, where the batch has only some of its cells.
	whole []record.Value
}

// found is a record in a chunk.
type found struct {
	raw  []byte
	line int64
}

// firstCredit lets a few records miss a mold. Once they cost more than those that fit it have saved, the chunk goes on without.
const firstCredit = 16

// Parse implements record.Parser.
func (p *parser) Parse(c *record.Chunk, b *record.Batch, skip func(raw []byte) bool) error {
	p.found = p.reader.cutter.split(p.found[:0], c)
	if skip != nil {
		p.found = slices.DeleteFunc(p.found, func(f found) bool { return skip(f.raw) })
	}
	// A pass that meets new fields only collects them, so a chunk is parsed twice however many it brings.
	for {
		if p.schema == nil {
			p.settle()
			p.reader.width.Store(max(p.reader.width.Load(), int64(len(p.leaves))))
			p.mold.slots = p.mold.slots[:0]
		}
		if err := p.fill(c, b); err != nil || p.schema != nil {
			return err
		}
	}
}

func (p *parser) fill(c *record.Chunk, b *record.Batch) error {
	b.Reset(p.schema)
	b.Values = slices.Grow(b.Values, len(p.found)*len(p.given))
	b.Lines, b.Raw = slices.Grow(b.Lines, len(p.found)), slices.Grow(b.Raw, len(p.found))
	p.buffer = b.Buffer
	credit, count := firstCredit, 8
	for rest := p.found; len(rest) > 0; {
		if len(p.mold.slots) > 0 && credit > 0 && p.schema != nil {
			count = min(count, len(rest))
			fitted := p.cast(c.Data, rest[:count], p.nextRows(b, count))
			p.keep(b, rest[:fitted])
			rest, credit = rest[fitted:], credit+fitted
			all := fitted == count
			if count = min(2*fitted+2, maxCast); all {
				continue
			}
			credit -= 4
		}
		p.tracing = len(p.mold.slots) == 0 && credit > 0
		if err := p.add(b, rest[:1]); err != nil {
			return err
		}
		rest, credit = rest[1:], credit-1
	}
	if credit <= 0 {
		p.mold.slots = p.mold.slots[:0]
	}
	b.Buffer = p.buffer
	return nil
}

// nextRows gives the room behind the batch's rows, ready for the mold.
func (p *parser) nextRows(b *record.Batch, count int) []record.Value {
	rows := b.Values[len(b.Values):][:count*len(p.given)]
	for i := 0; p.mold.sparse && i < len(rows); i += len(p.given) {
		copy(rows[i:], p.absent[:len(p.given)])
	}
	return rows
}

// keep adds the rows that have been filled for some records.
func (p *parser) keep(b *record.Batch, records []found) {
	start, end := b.Len(), b.Len()+len(records)
	b.Values, b.Lines, b.Raw = b.Values[:end*len(p.given)], b.Lines[:end], b.Raw[:end]
	lines, raws := b.Lines[start:], b.Raw[start:]
	for i := range records {
		lines[i], raws[i] = records[i].line, records[i].raw
	}
}

// add flattens a record of any shape.
func (p *parser) add(b *record.Batch, one []found) error {
	f := &one[0]
	partial := len(p.given) < len(p.absent)
	switch {
	case p.schema == nil:
		for i := range p.row {
			p.row[i].Kind = record.Absent
		}
	case partial:
		p.whole = append(p.whole[:0], p.absent...)
		p.row = p.whole
	default:
		p.row = slices.Clip(append(b.Values[len(b.Values):], p.absent...))
	}
	at, fault := p.flatten(f.raw)
	switch {
	case fault == tooWide:
		return flatten.TooWide(f.line)
	case p.schema == nil:
		return nil
	case fault != scan.OK:
		b.Rejects = append(b.Rejects, p.reject(f, at, fault))
		return nil
	case partial:
		row := p.nextRows(b, 1)
		for i, field := range p.given {
			row[i] = p.row[field]
		}
	}
	if p.keep(b, one); p.tracing {
		p.shape(f.raw)
	}
	return nil
}

func (p *parser) reject(f *found, at int, fault scan.Fault) record.Reject {
	reject := record.Reject{Raw: f.raw, Err: describe(fault, f.raw[at:], f.line+countLines(f.raw[:at]))}
	// After broken syntax no cell is certain: a number may be cut short, or two records run together.
	if fault == scan.Encoding || fault == scan.Surrogate {
		reject.Values = make([]record.Value, len(p.given))
		for i, field := range p.given {
			if v := p.row[field]; !v.IsNull() {
				reject.Values[i] = v
			}
		}
	}
	return reject
}

func countLines(data []byte) int64 { return int64(bytes.Count(data, []byte{'\n'})) }

// describe words a fault that was met where rest begins.
func describe(fault scan.Fault, rest []byte, line int64) *record.Error {
	err := &record.Error{Line: line}
	switch {
	case fault == scan.TooDeep:
		return flatten.TooDeep(line)
	case fault == scan.Encoding:
		return flatten.NotUTF8(line)
	case fault == notObject:
		err.Reason = "a record must be an object with named fields, but this is " + excerpt(rest)
	case fault == scan.Surrogate:
		err.Reason = fmt.Sprintf("%s is half of a surrogate pair, and so no character", rest[:len(`\uD800`)])
	case len(rest) == 0:
		err.Reason, err.Hint = "invalid JSON: it ends too early", "it may be truncated, or lack a closing quote or bracket"
	case fault == scan.BadEscape:
		err.Reason, err.Hint = "invalid JSON: unknown escape at "+excerpt(rest), `write a backslash as \\`
	case rest[0] == 0:
		err.Reason, err.Hint = "invalid JSON: a NUL byte", "if the file is UTF-16, give --encoding utf-16le or utf-16be"
	case fault == scan.Control:
		err.Reason = fmt.Sprintf("invalid JSON: a string holds a bare %q", rest[0])
		err.Hint = "escape it, or add the missing closing quote"
	default:
		err.Reason, err.Hint = "invalid JSON: unexpected "+excerpt(rest), syntaxHint(rest)
	}
	return err
}

func syntaxHint(rest []byte) string {
	switch r, _ := utf8.DecodeRune(rest); r {
	case ']', '}':
		return "look for a trailing comma, a missing value or a bracket too many"
	case '/', '#':
		return "JSON has no comments"
	case '\'', '“', '”', '„':
		return "JSON takes only straight double quotes"
	case '"', '{':
		return "look for a missing comma, colon or bracket before it"
	case 'N', 'I', 'T', 'F':
		return "the only bare words in JSON are true, false and null"
	}
	return ""
}

// excerpt quotes the start of a text.
func excerpt(text []byte) string {
	text = text[:min(len(text), 80)]
	if end := bytes.IndexAny(text, "\r\n"); end > 0 {
		text = text[:end]
	}
	return fmt.Sprintf("%#.20q", text)
}
