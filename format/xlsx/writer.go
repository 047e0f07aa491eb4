package xlsx

import (
	"archive/zip"
	"bytes"
	"fmt"
	"io"
	"strconv"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/klauspost/compress/flate"

	"github.com/garner/garner/format"
	"github.com/garner/garner/format/internal/feed"
	"github.com/garner/garner/record"
)

type writer struct {
	archive   *zip.Writer
	sheet     io.Writer
	fields    []record.Field
	starts    [][]byte // of each column's cells, up to the row's number
	buffer    []byte
	row       int64
	emptyRows int
}

func newWriter(out io.Writer, schema *record.Schema, options format.WriteOptions) (record.Writer, error) {
	w := &writer{archive: zip.NewWriter(out), fields: schema.Fields}
	w.archive.RegisterCompressor(zip.Deflate, func(out io.Writer) (io.WriteCloser, error) { return flate.NewWriter(out, 2) })
	for _, part := range fixedParts(options.Name) {
		content, err := w.archive.Create(part.name)
		if err == nil {
			_, err = io.WriteString(content, declaration+part.content)
		}
		if err != nil {
			return nil, err
		}
	}
	var err error
	if w.sheet, err = w.archive.Create(sheetPart); err != nil {
		return nil, err
	}
	names := make([]record.Value, len(schema.Fields))
	for i, field := range schema.Fields {
		names[i] = record.TextValue(field.Name)
		w.starts = append(w.starts, appendColumnName([]byte(`<c r="`), i))
	}
	w.buffer = appendSheetStart(w.buffer, schema.Fields)
	if err := w.appendRow(names); err != nil {
		return nil, err
	}
	return w, nil
}

// Write implements record.Writer.
func (w *writer) Write(b *record.Batch) error {
	for i := range b.Len() {
		if err := w.appendRow(b.Row(i)); err != nil {
			return err
		}
		if len(w.buffer) >= feed.ChunkSize {
			if _, err := w.sheet.Write(w.buffer); err != nil {
				return err
			}
			w.buffer = w.buffer[:0]
		}
	}
	return nil
}

const otherFormat = "export to another format, such as CSV"

func (w *writer) appendRow(row []record.Value) error {
	if w.row++; w.row > maxRows {
		return &record.Error{Reason: fmt.Sprintf("a sheet holds at most %d rows below its header", maxRows-1), Hint: otherFormat}
	}
	var room [20]byte
	number := strconv.AppendInt(room[:0], w.row, 10)
	out := append(append(append(w.buffer, `<row r="`...), number...), `">`...)
	empty := len(out)
	for i, value := range row {
		if len(value.Data) == 0 {
			continue
		}
		if len(value.Data) > maxCellChars && len(utf16.Encode(bytes.Runes(value.Data))) > maxCellChars {
			return &record.Error{
				Unit: unit, Line: w.row, Column: w.fields[i].Name,
				Reason: fmt.Sprintf("a cell holds at most %d characters", maxCellChars), Hint: otherFormat,
			}
		}
		if out = append(append(out, w.starts[i]...), number...); w.row == 1 {
			out = append(out, headerStyle...)
		}
		out = appendValue(out, value)
	}
	if len(out) == empty && w.row > 1 {
		w.emptyRows++
	}
	w.buffer = append(out, "</row>"...)
	return nil
}

// appendValue appends a cell from the closing quote of its name on.
func appendValue(dst []byte, value record.Value) []byte {
	const exactDigits, firstTrueDate = 15, "1900-03-01"
	switch value.Kind {
	case record.Bool:
		if value.Bool() {
			return append(dst, `" t="b"><v>1</v></c>`...)
		}
		return append(dst, `" t="b"><v>0</v></c>`...)
	case record.Int, record.Decimal, record.Float:
		if value.Kind != record.Int || len(bytes.TrimPrefix(value.Data, []byte("-"))) <= exactDigits {
			return append(append(append(dst, `"><v>`...), value.Data...), "</v></c>"...)
		}
	case record.Date, record.Timestamp:
		if string(value.Data[:len(firstTrueDate)]) >= firstTrueDate && len(value.Data) <= len("2006-01-02T15:04:05.000") {
			return appendDays(dst, value)
		}
	}
	if value.Data[0] <= ' ' || value.Data[len(value.Data)-1] <= ' ' || bytes.IndexByte(value.Data, '\n') >= 0 {
		dst = append(dst, `" t="inlineStr"><is><t xml:space="preserve">`...)
	} else {
		dst = append(dst, `" t="inlineStr"><is><t>`...)
	}
	return append(appendEscaped(dst, value.Data), "</t></is></c>"...)
}

func appendDays(dst []byte, value record.Value) []byte {
	millis := value.Time().UnixMilli() + dayOf1970*millisPerDay
	switch {
	case value.Kind == record.Date:
		return append(strconv.AppendInt(append(dst, dateStyle+`"><v>`...), millis/millisPerDay, 10), "</v></c>"...)
	case millis%1000 == 0:
		dst = append(dst, secondsStyle+`"><v>`...)
	default:
		dst = append(dst, millisStyle+`"><v>`...)
	}
	return append(record.AppendDecimal(dst, float64(millis)/millisPerDay), "</v></c>"...)
}

// mayNeedEscape marks the first byte of each character that appendEscaped has to look at.
var mayNeedEscape = func() (set [256]bool) {
	for c := range set {
		set[c] = c < ' ' && c != '\n' && c != '\t' || c == '&' || c == '<' || c == '>' || c == '_' || c == 0xef
	}
	return set
}()

func appendEscaped(dst, text []byte) []byte {
	done := 0
	for i, c := range text {
		if !mayNeedEscape[c] {
			continue
		}
		r, size := utf8.DecodeRune(text[i:])
		dst, done = append(dst, text[done:i]...), i+size
		switch {
		case r == '&':
			dst = append(dst, "&amp;"...)
		case r == '<':
			dst = append(dst, "&lt;"...)
		case r == '>':
			dst = append(dst, "&gt;"...)
		case r < ' ' || r == 0xfffe || r == 0xffff || startsEscape(text[i:]):
			dst = fmt.Appendf(dst, "_x%04X_", r)
		default:
			done = i
		}
	}
	return append(dst, text[done:]...)
}

// startsEscape reports whether text would be misread as _xHHHH_, whose last underscore another escape may supply.
func startsEscape(text []byte) bool {
	return len(text) >= escapeLength && hasPrefix(text, "_x") && mayNeedEscape[text[escapeLength-1]] &&
		escaped(append(text[:escapeLength-1:escapeLength-1], '_')) >= 0
}

// Close implements record.Writer.
func (w *writer) Close() error {
	if _, err := w.sheet.Write(append(w.buffer, "</sheetData></worksheet>"...)); err != nil {
		return err
	}
	return w.archive.Close()
}

// Notes implements record.Describer.
func (w *writer) Notes() []string {
	if w.emptyRows == 0 {
		return nil
	}
	return []string{fmt.Sprintf("rows with no value at all became blank rows, which do not load back: %d", w.emptyRows)}
}
