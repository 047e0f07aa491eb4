package sqlconn

import (
	"bytes"
	"fmt"
	"io"
	"math"
	"strconv"
	"time"

	"github.com/garner/garner/record"
)

// Rows is a result on its way from a server.
type Rows interface {
	// Next gives the next row, valid until the one after, or nil at the end. A cell is nil for null,
	// the raw bytes for Bytes, and else the server's text, with times in ISO style and in UTC.
	Next() ([][]byte, error)
	// Close passes over what is left, and gives the statement's error. It is called once.
	Close() error
}

// Column is a column of a result, with the kind that its type on the server stands for.
type Column struct {
	Name string
	Kind record.Kind
}

// NewReader gives rows as canonical values of the given types or, if that is nil, of their columns'
// own kinds. A value that does not fit its kind, such as NaN or a year past 9999, comes as Text.
func NewReader(rows Rows, columns []Column, types []record.Kind) (record.Reader, error) {
	if types != nil && len(types) != len(columns) {
		if err := rows.Close(); err != nil {
			return nil, err
		}
		return nil, fmt.Errorf("the query gives %d columns, but %d types are given", len(columns), len(types))
	}
	r := &reader{rows: rows, schema: &record.Schema{EmptyText: true, Unit: "row"}}
	for i, column := range columns {
		field := record.Field{Name: column.Name}
		if types != nil {
			field.Type, column.Kind = types[i], types[i]
		}
		r.schema.Fields = append(r.schema.Fields, field)
		r.kinds = append(r.kinds, column.Kind)
	}
	return r, nil
}

type reader struct {
	rows   Rows // nil once closed
	schema *record.Schema
	kinds  []record.Kind
	count  int64
	err    error
}

func (r *reader) Read(b *record.Batch) error {
	b.Reset(r.schema)
	if r.err != nil {
		return r.err
	}
	for !b.Full() {
		cells, err := r.rows.Next()
		if cells == nil {
			return r.end(b, err)
		}
		r.count++
		row := b.AddRow(r.count)
		for i, cell := range cells {
			if cell != nil {
				row[i] = Canonical(b, r.kinds[i], cell)
			}
		}
	}
	return nil
}

func (r *reader) end(b *record.Batch, err error) error {
	if closeErr := r.Close(); err == nil {
		err = closeErr
	}
	if err != nil {
		r.err = err
		return err
	}
	if b.Len() == 0 && r.count > 0 {
		return io.EOF
	}
	return nil
}

func (r *reader) Close() error {
	if r.rows == nil {
		return nil
	}
	rows := r.rows
	r.rows, r.err = nil, io.EOF
	return rows.Close()
}

// Widened gives the kind in which to read a column that was expected to be of one kind, and that the server says is of
// another. They differ if a load has just widened it, and reading it as expected would make 7 of 007.
func Widened(expected, found record.Kind) record.Kind {
	switch {
	case found == record.Text && expected != record.JSON, // which MySQL keeps as text
		expected == record.Int && found == record.Decimal,
		found == record.Float && (expected == record.Int || expected == record.Decimal),
		expected == record.Date && (found == record.Timestamp || found == record.Instant):
		return found
	}
	return expected
}

// Canonical keeps in b a cell, as [Rows] gives it, as a value of a kind, or as Text if it is none.
func Canonical(b *record.Batch, kind record.Kind, cell []byte) record.Value {
	if grown, ok := appendCanonical(b.Buffer, kind, cell); ok {
		return b.Take(kind, grown)
	}
	if kind == record.Decimal && isPlainNumber(cell) {
		cell = trimFraction(cell)
	}
	return b.Keep(record.Text, cell)
}

func appendCanonical(dst []byte, kind record.Kind, cell []byte) ([]byte, bool) {
	switch kind {
	case record.Bool:
		switch string(cell) {
		case "t", "1":
			return append(dst, "true"...), true
		case "f", "0":
			return append(dst, "false"...), true
		}
	case record.Int:
		cell = trimFraction(cell)
		if len(cell) < len("9223372036854775807") && isPlainNumber(cell) && bytes.IndexByte(cell, '.') < 0 {
			return append(dst, cell...), true
		}
		n, err := strconv.ParseInt(string(cell), 10, 64)
		return strconv.AppendInt(dst, n, 10), err == nil
	case record.Decimal:
		return appendDecimal(dst, cell)
	case record.Float:
		if f, ok := parseFinite(cell); ok {
			return record.AppendFloat(dst, f), true
		}
	case record.Date, record.Timestamp, record.Instant:
		return appendTime(dst, kind, cell)
	case record.JSON:
		return record.AppendCanonicalJSON(dst, cell)
	case record.Bytes:
		return record.AppendBytes(dst, cell), true
	}
	return dst, false
}

func appendDecimal(dst, cell []byte) ([]byte, bool) {
	const alwaysExact = 15 // digits that any float64 gives back
	plain := isPlainNumber(cell)
	if plain {
		if cell = trimFraction(cell); len(cell) <= alwaysExact {
			return append(dst, cell...), true
		}
	}
	f, ok := parseFinite(cell)
	grown := record.AppendDecimal(dst, f)
	if !ok || bytes.Equal(grown[len(dst):], cell) {
		return grown, ok
	}
	// Any other spelling is that of a float, or has lost no digit only if it is short.
	return grown, !plain && (bytes.IndexByte(cell, 'e') >= 0 || len(trimFraction(cell)) <= alwaysExact)
}

func parseFinite(cell []byte) (float64, bool) {
	f, err := strconv.ParseFloat(string(cell), 64)
	return f, err == nil && !math.IsNaN(f) && !math.IsInf(f, 0)
}

// isPlainNumber reports whether text is digits with at most a sign and a point, and no spare zero in front.
func isPlainNumber(text []byte) bool {
	digits := bytes.TrimPrefix(text, []byte("-"))
	whole, fraction, _ := bytes.Cut(digits, []byte("."))
	if len(whole) == 0 || (whole[0] == '0' && len(whole) > 1) || !isDigits(whole) || !isDigits(fraction) {
		return false
	}
	negativeZero := len(digits) < len(text) && len(bytes.Trim(digits, "0.")) == 0
	return !negativeZero
}

func isDigits(text []byte) bool {
	for _, c := range text {
		if c-'0' > 9 {
			return false
		}
	}
	return true
}

// trimFraction drops the zeros that end a fraction, and then a bare point.
func trimFraction(text []byte) []byte {
	if bytes.IndexByte(text, '.') < 0 {
		return text
	}
	return bytes.TrimSuffix(bytes.TrimRight(text, "0"), []byte("."))
}

func appendTime(dst []byte, kind record.Kind, cell []byte) ([]byte, bool) {
	const shape = "0000-00-00 00:00:00.000000"
	const dateEnd, secondsEnd = len(time.DateOnly), len(time.DateTime)
	cell = bytes.TrimSuffix(cell, []byte("+00"))
	if kind == record.Date && len(cell) != dateEnd || kind != record.Date && len(cell) < secondsEnd || len(cell) > len(shape) {
		return dst, false
	}
	for i, c := range cell {
		if shape[i] == '0' && c-'0' > 9 || shape[i] != '0' && c != shape[i] {
			return dst, false
		}
	}
	// MySQL can hold dates that no calendar has, such as 0000-00-00 and 2023-02-31.
	if t := (record.Value{Data: cell[:dateEnd]}).Time(); t.Year() < 1 || !spells(cell[5:], int(t.Month())) || !spells(cell[8:], t.Day()) {
		return dst, false
	}
	dst = append(dst, cell[:dateEnd]...)
	if kind != record.Date {
		dst = append(append(dst, 'T'), trimFraction(cell[dateEnd+1:])...)
	}
	if kind == record.Instant {
		dst = append(dst, 'Z')
	}
	return dst, true
}

// spells reports whether text starts with n in two digits.
func spells(text []byte, n int) bool { return int(text[0]-'0')*10+int(text[1]-'0') == n }
