package csv

import (
	"bytes"
	"cmp"
	"io"
	"regexp"

	"github.com/garner/garner/format"
	"github.com/garner/garner/format/internal/feed"
	"github.com/garner/garner/record"
)

type writer struct {
	out       io.Writer
	buffer    []byte
	separator byte
	exact     bool
	special   byteSet // what puts a cell in quotes
	plain     bool    // the separator is in no number, date or truth value
	defused   int
}

type byteSet [256]bool

func setOf(members string) (set byteSet) {
	for _, c := range []byte(members) {
		set[c] = true
	}
	return set
}

func (s *byteSet) anyIn(data []byte) bool {
	for _, c := range data {
		if s[c] {
			return true
		}
	}
	return false
}

func newWriter(out io.Writer, schema *record.Schema, options format.WriteOptions, usual byte) (record.Writer, error) {
	separator, err := parseDelimiter(options.Delimiter)
	if err != nil {
		return nil, err
	}
	w := &writer{out: out, separator: cmp.Or(separator, usual), exact: options.Exact}
	w.plain = bytes.IndexByte([]byte(separators), w.separator) >= 0
	syntax := "\"\r\n" + string(w.separator)
	// A reader goes by the header to tell the separator, and by the rows too if the header has none.
	w.special = setOf(syntax + separators)
	w.appendHeader(schema.Fields)
	if len(schema.Fields) > 1 {
		w.special = setOf(syntax)
	}
	return w, nil
}

// misleading matches a first name that would read as a comment, a sep= line, a byte-order mark or another format.
var misleading = regexp.MustCompile(`^(?i:#|sep=|\x{feff}|%PDF-|$)`)

func (w *writer) appendHeader(fields []record.Field) {
	for i, field := range fields {
		if i > 0 {
			w.buffer = append(w.buffer, w.separator)
		}
		w.appendText([]byte(field.Name), i == 0 && misleading.MatchString(field.Name))
	}
	if len(fields) > 0 {
		w.buffer = append(w.buffer, '\n')
	}
}

// Write implements record.Writer.
func (w *writer) Write(b *record.Batch) error {
	for i := range b.Len() {
		w.appendRow(b.Row(i))
		if len(w.buffer) >= feed.ChunkSize {
			if err := w.flush(); err != nil {
				return err
			}
		}
	}
	return nil
}

func (w *writer) appendRow(row []record.Value) {
	start := len(w.buffer)
	for i, cell := range row {
		if i > 0 {
			w.buffer = append(w.buffer, w.separator)
		}
		switch {
		case len(cell.Data) == 0:
		case cell.Kind == record.Text || cell.Kind == record.Untyped:
			w.appendText(cell.Data, false)
		case cell.Kind == record.JSON || !w.plain:
			w.appendField(cell.Data, false)
		case w.separator == ';' && cell.LooksGrouped():
			w.buffer = append(append(w.buffer, cell.Data...), '0')
		default:
			w.buffer = append(w.buffer, cell.Data...)
		}
	}
	if len(w.buffer)-start == len(row)-1 {
		// Bare separators would read as a blank row, which is no record.
		w.buffer = append(append(w.buffer[:start], `""`...), bytes.Repeat([]byte{w.separator}, len(row)-1)...)
	}
	w.buffer = append(w.buffer, '\n')
}

func (w *writer) appendText(text []byte, quote bool) {
	if len(text) > 0 && !w.exact && isFormula(text) {
		w.defused++
		text = append([]byte{'\''}, text...)
	}
	// Quotes keep leading white space from reading as padding or as a blank row.
	w.appendField(text, quote || len(text) > 0 && text[0] <= ' ')
}

func (w *writer) appendField(data []byte, quote bool) {
	if !quote && !w.special.anyIn(data) {
		w.buffer = append(w.buffer, data...)
		return
	}
	w.buffer = append(w.buffer, '"')
	for {
		through := bytes.IndexByte(data, '"') + 1
		if through == 0 {
			break
		}
		w.buffer = append(append(w.buffer, data[:through]...), '"')
		data = data[through:]
	}
	w.buffer = append(append(w.buffer, data...), '"')
}

// harmless matches what may follow a sign: a phone number, a number or more dashes. None can name a function or a cell.
var harmless = regexp.MustCompile(`^(?:\+[\d ().\-/]*|-[\d .,]*\d(?:[eE][-+]?\d+)? ?%?|-+)$`)

// isFormula reports whether a spreadsheet would run the text.
func isFormula(text []byte) bool {
	switch text[0] {
	case '=', '@', '\t', '\r':
		return true
	case '+', '-':
		return !harmless.Match(text)
	}
	return false
}

func (w *writer) flush() error {
	_, err := w.out.Write(w.buffer)
	w.buffer = w.buffer[:0]
	return err
}

// Close implements record.Writer.
func (w *writer) Close() error { return w.flush() }

// Notes implements record.Describer.
func (w *writer) Notes() []string {
	if w.defused == 0 {
		return nil
	}
	return []string{countOf(w.defused, "cell") + " that a spreadsheet would run as a formula got a leading apostrophe; --exact leaves it out"}
}
