package csv

import (
	"bytes"
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"unicode/utf8"

	"github.com/garner/garner/format"
	"github.com/garner/garner/format/internal/feed"
	"github.com/garner/garner/format/internal/header"
	"github.com/garner/garner/record"
)

// readHead settles the dialect and the schema, and leaves the input at the first record.
func (r *reader) readHead(options format.ReadOptions, usual byte) error {
	stated, err := parseDelimiter(options.Delimiter)
	if err != nil {
		return err
	}
	data := r.in.Fill(nil, 1<<10)
	if err := checkMagic(data); err != nil {
		return err
	}
	if declared, length := sepLine(data); length > 0 {
		stated, data = cmp.Or(stated, declared), data[length:]
		r.line++
	}
	r.in.Unread(data)
	if above := options.HeaderRow - int(r.line); above > 0 {
		r.skipLines(above)
		r.line += int64(above)
	}
	data = nil
	for size := feed.ChunkSize; ; size = min(4*size, format.MaxRecordBytes+len("\r\n")) {
		data = r.in.Fill(data, size)
		best := detect(sample{r.settled(data), r.line, r.in.Ended(), options}, stated, usual)
		if best.enough() || len(data) < size || size > format.MaxRecordBytes {
			if err := r.check(best, data, options); err != nil {
				return err
			}
			r.adopt(best, data, options, usual)
			return nil
		}
	}
}

// skipLines passes over up to count lines, whatever quotes they hold.
func (r *reader) skipLines(count int) {
	var buffer []byte
	for count > 0 {
		buffer = r.in.Fill(buffer[:0], feed.ChunkSize)
		data, at := r.settled(buffer), 0
		for ; at < len(data) && count > 0; at++ {
			if data[at] == '\n' || data[at] == '\r' && (at+1 == len(data) || data[at+1] != '\n') {
				count--
			}
		}
		r.in.Unread(buffer[at:])
		if len(buffer) < feed.ChunkSize {
			return
		}
	}
}

var sepPattern = regexp.MustCompile(`^(?i)(?:sep=(.)|"sep=([,;|\t])")[,;\t]*(?:\r\n|\r|\n)`)

// sepLine reads the first line by which Excel is told the separator, and gives its length.
func sepLine(data []byte) (separator byte, length int) {
	match := sepPattern.FindSubmatch(data)
	if match == nil {
		return 0, 0
	}
	if separator = slices.Concat(match[1], match[2])[0]; !canSeparate(separator) {
		return 0, 0
	}
	return separator, len(match[0])
}

var otherFormats = []struct{ magic, what, hint string }{
	{"PK\x03\x04", "an Excel workbook or a zip archive", "use --format xlsx for a workbook, and unpack an archive"},
	{"\xd0\xcf\x11\xe0", "an old Excel workbook (.xls)", "save it as .xlsx or CSV"},
	{"PAR1\x15", "Parquet", "use --format parquet"},
	{"%PDF-", "a PDF document", "export the table as CSV"},
	{"SQLite format 3\x00", "a SQLite database", "export the table as CSV"},
	{"\x1f\x8b", "compressed with gzip", "unpack it"},
}

func checkMagic(data []byte) error {
	for _, other := range otherFormats {
		if bytes.HasPrefix(data, []byte(other.magic)) {
			return &record.Error{Reason: "the file is not CSV but " + other.what, Hint: other.hint}
		}
	}
	return nil
}

// check refuses a file that has no usable header.
func (r *reader) check(t *trial, data []byte, options format.ReadOptions) error {
	if len(t.rows) == 0 {
		if err := r.in.Failure(); err != nil {
			return err
		}
		if t.rest < len(data) {
			return t.endless(data[t.rest:], t.restLine, t.last)
		}
	}
	if err := header.Check(t.rows, options, "line"); err != nil {
		return err
	}
	if len(t.rows) == 0 {
		return &record.Error{Reason: "the file is empty", Hint: "it needs at least a header"}
	}
	head, line := t.records[t.at], t.rows[t.at].Line
	isControl := func(c byte) bool { return c < '\t' && c != t.separator }
	switch {
	case slices.ContainsFunc(data[:head.start], isControl) || !options.NoHeader && slices.ContainsFunc(head.raw, isControl):
		return &record.Error{
			Reason: "the file holds binary data, not text",
			Hint:   "name its format with --format, or if it is UTF-16 use --encoding utf-16le",
		}
	case head.count > record.MaxColumns:
		return &record.Error{
			Line: line, Reason: fmt.Sprintf("%d columns are more than the limit of %d", head.count, record.MaxColumns),
			Hint: "split the file by columns",
		}
	case head.broken >= 0:
		return brokenQuote(head.raw, line, head.broken)
	case !options.NoHeader && !utf8.Valid(head.raw):
		return badEncoding(head.raw, line)
	}
	return nil
}

// adopt reads the rest of the file as the trial did its start.
func (r *reader) adopt(t *trial, data []byte, options format.ReadOptions, usual byte) {
	head := t.records[t.at]
	names := make([]record.Value, t.width)
	copy(names, t.rows[t.at].Cells)
	schema := &record.Schema{Fields: header.Fields(names, options), Semicolons: t.separator == ';'}
	r.parser = parser{dialect: t.dialect, schema: schema, lone: t.assumed && t.width == 1 && t.separator == ','}
	if options.NoHeader {
		r.in.Unread(data[head.start:])
		r.line = t.rows[t.at].Line
	} else {
		r.in.Unread(data[head.next:])
		r.line = t.rows[t.at].LastLine + 1
	}
	if t.separator != usual && options.Delimiter == "" {
		r.notes = append(r.notes, cmp.Or(separatorNames[t.separator], fmt.Sprintf("%q", t.separator))+"-separated")
	}
	if r.parser.lone && slices.ContainsFunc(t.records[t.at:], func(s sampled) bool { return s.count > 1 }) {
		r.notes = append(r.notes, "one column, whose values hold commas")
	}
	if t.spaced {
		r.notes = append(r.notes, "a space after each separator")
	}
	r.notes = append(r.notes, header.Notes(t.rows, t.at, "line")...)
}
