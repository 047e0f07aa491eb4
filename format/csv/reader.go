package csv

import (
	"bytes"
	"fmt"
	"io"
	"slices"

	"github.com/garner/garner/format"
	"github.com/garner/garner/format/internal/feed"
	"github.com/garner/garner/format/internal/text"
	"github.com/garner/garner/record"
)

type reader struct {
	in      *feed.Input
	line    int64 // of the next byte of in
	parser  parser
	notes   []string
	started bool // a chunk has been given
}

func newReader(source io.Reader, options format.ReadOptions, usual byte) (record.Reader, error) {
	source, err := text.Decode(source, options.Encoding)
	if err != nil {
		return nil, err
	}
	r := &reader{in: feed.New(source), line: 1}
	if err := r.readHead(options, usual); err != nil {
		return nil, err
	}
	return r, nil
}

// Read implements record.Reader.
func (r *reader) Read(b *record.Batch) error { return feed.Read(r, &r.parser, b) }

// Cut implements record.Splitter.
func (r *reader) Cut(c *record.Chunk) error {
	data := c.Data[:0]
	for size := feed.ChunkSize; ; size = min(2*size, format.MaxRecordBytes+len("\r\n")) {
		data = r.in.Fill(data, size)
		end, line, last := r.wholeRecords(r.settled(data))
		if end > 0 || len(data) == 0 && r.in.Ended() && !r.started {
			r.in.Unread(data[end:])
			c.Data, c.Line = data[:end], r.line
			r.line, r.started = line, true
			return nil
		}
		switch {
		case r.in.Failure() != nil:
			return r.in.Failure()
		case len(data) == 0:
			return io.EOF
		case r.in.Ended() || len(data) > format.MaxRecordBytes:
			return r.parser.endless(data, r.line, last)
		}
	}
}

// wholeRecords gives where the last whole record of data ends, up to a batch's worth, and the line after it.
func (r *reader) wholeRecords(data []byte) (end int, line int64, last ending) {
	rows := int64(2 * record.BatchCells / (len(r.parser.schema.Fields) + 1))
	// Mostly the last line end will do, which can be told from behind.
	whole := data[:bytes.LastIndexAny(data, "\r\n")+1]
	if lines := countLines(whole); lines > 0 && lines <= rows && !r.in.Ended() &&
		!r.parser.endsQuoted(whole, indexFrom(whole, 0, '"'), false) {
		return len(whole), r.line + lines, lineEnd
	}
	s := r.parser.scan(data, r.line)
	for line = r.line; rows > 0 && s.more(); rows-- {
		_, last = s.next()
		if last == openQuote || last == dataEnd && !r.in.Ended() {
			break
		}
		end, line = s.at, s.line
	}
	return end, line, last
}

// settled gives data without a last CR, if an LF may yet follow it.
func (r *reader) settled(data []byte) []byte {
	if last := len(data) - 1; last >= 0 && data[last] == '\r' && !r.in.Ended() {
		return data[:last]
	}
	return data
}

// endless explains a record that starts data and does not end in it.
func (d dialect) endless(data []byte, line int64, last ending) error {
	limit := fmt.Sprintf("%d MiB", format.MaxRecordBytes>>20)
	if last != openQuote {
		return &record.Error{Line: line, Reason: "the record is longer than the limit of " + limit, Hint: "check that the file is CSV"}
	}
	_, start := d.split(data, nil, new(record.Batch))
	fault := brokenQuote(data, line, max(start, 0))
	fault.Reason = "a quote is opened and never closed"
	if len(data) > format.MaxRecordBytes {
		fault.Reason = "a quote is opened and not closed within a record's limit of " + limit
	}
	return fault
}

// NewParser implements record.Splitter.
func (r *reader) NewParser() record.Parser { return &r.parser }

// Project implements record.Projector.
func (r *reader) Project(wanted func(record.Field) bool) {
	p, part := &r.parser, *r.parser.schema
	part.Fields = nil
	for at, field := range p.schema.Fields {
		if wanted(field) || (at == 0 && !slices.ContainsFunc(p.schema.Fields, wanted)) {
			part.Fields, p.places = append(part.Fields, field), append(p.places, at)
		}
	}
	if p.part = &part; len(p.places) == len(p.schema.Fields) {
		p.part, p.places = nil, nil
	}
}

// Signature implements record.Splitter.
func (r *reader) Signature() string {
	p := r.parser
	signature := fmt.Appendf(nil, "csv %q spaced=%t lone=%t", p.separator, p.spaced, p.lone)
	for _, field := range p.schema.Fields {
		signature = fmt.Appendf(signature, " %q", field.Name)
	}
	return string(signature)
}

// Notes implements record.Describer.
func (r *reader) Notes() []string { return r.notes }

// Close implements record.Reader.
func (r *reader) Close() error { return nil }
