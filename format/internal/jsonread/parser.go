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
}

// found is a record in a chunk.
type found struct {
	raw  []byte
	line int64
}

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
		}
		if err := p.fill(b); err != nil || p.schema != nil {
			return err
		}
	}
}

func (p *parser) fill(b *record.Batch) error {
	b.Reset(p.schema)
	b.Values = slices.Grow(b.Values, len(p.found)*len(p.absent))
	p.buffer = b.Buffer
	for _, f := range p.found {
		start := len(b.Values)
		if p.schema != nil {
			b.Values = append(b.Values, p.absent...)
			p.row = slices.Clip(b.Values[start:])
		} else {
			for i := range p.row {
				p.row[i].Kind = record.Absent
			}
		}
		switch at, fault := p.flatten(f.raw); fault {
		case scan.OK:
			b.Lines, b.Raw = append(b.Lines, f.line), append(b.Raw, f.raw)
		case tooWide:
			return flatten.TooWide(f.line)
		default:
			b.Rejects, b.Values = append(b.Rejects, p.reject(f, at, fault)), b.Values[:start]
		}
	}
	b.Buffer = p.buffer
	return nil
}

func (p *parser) reject(f found, at int, fault scan.Fault) record.Reject {
	reject := record.Reject{Raw: f.raw, Err: describe(fault, f.raw[at:], f.line+countLines(f.raw[:at]))}
	// After broken syntax no cell is certain: a number may be cut short, or two records run together.
	if fault == scan.Encoding || fault == scan.Surrogate {
		reject.Values = slices.Clone(p.row)
		for i, v := range reject.Values {
			if v.IsNull() {
				reject.Values[i] = record.Value{}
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
