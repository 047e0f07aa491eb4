package sqlitelib

import (
	"context"
	"errors"
	"fmt"
	"io"
	"math"
	"strconv"
	"unicode/utf8"

	lib "modernc.org/sqlite/lib"

	"github.com/garner/garner/record"
)

// Rows is a record.Reader of a statement's result.
type Rows struct {
	ctx    context.Context
	stmt   *Stmt
	schema *record.Schema
	// next binds the statement for another run, or reports that there is none.
	next           func() bool
	running, ended bool
	line           int64
	err            error
}

// Rows runs the statement, which it takes over, once for each time that next gives true, or just
// once if next is nil. If types is not nil the values come as those kinds, spelled canonically, or
// as Text where they do not fit. Otherwise they come as they are stored.
func (s *Stmt) Rows(ctx context.Context, types []record.Kind, next func() bool) (*Rows, error) {
	names := s.Columns()
	if types != nil && len(types) != len(names) {
		s.Close()
		return nil, fmt.Errorf("the statement gives %d columns, but %d were expected", len(names), len(types))
	}
	schema := &record.Schema{Fields: make([]record.Field, len(names)), EmptyText: true, Unit: "row"}
	for i, name := range names {
		schema.Fields[i].Name = name
		if types != nil {
			schema.Fields[i].Type = types[i]
		}
	}
	r := &Rows{ctx: ctx, stmt: s, schema: schema, next: next}
	if next == nil {
		r.running, r.next = true, func() bool { return false }
	}
	return r, nil
}

// Read implements record.Reader. It gives at least one batch.
func (r *Rows) Read(b *record.Batch) error {
	b.Reset(r.schema)
	if r.err != nil {
		return r.err
	}
	if r.err = r.stmt.conn.Do(r.ctx, func() error { return r.fill(b) }); r.err != nil {
		return r.err
	}
	if r.ended {
		r.err = io.EOF
	}
	return nil
}

func (r *Rows) fill(b *record.Batch) (err error) {
	for !b.Full() {
		if !r.running && !r.next() {
			r.ended = true
			return nil
		}
		if r.running, err = r.stmt.Step(); err != nil {
			return err
		}
		if r.running {
			r.line++
			r.stmt.scan(b, b.AddRow(r.line), r.schema.Fields)
		}
	}
	return nil
}

var errClosed = errors.New("the result has been closed")

// Close implements record.Reader. A second call does nothing, even after the connection is closed.
func (r *Rows) Close() error {
	r.err = errClosed
	r.stmt.Close()
	return nil
}

// scan fills row from the current result. It reads SQLite's registers in place, since the three
// calls a value that sqlite3_column_* needs would cost as much as the query.
func (s *Stmt) scan(b *record.Batch, row []record.Value, fields []record.Field) {
	registers := at[lib.TVdbe](s.handle).FpResultRow
	for i := range row {
		address := registers + uintptr(i)*sizeOf[lib.TMem]()
		cell, want := at[lib.TMem](address), fields[i].Type
		switch flags := cell.Fflags; {
		case flags&lib.MEM_Null != 0:
		case flags&lib.MEM_IntReal != 0:
			row[i] = floatAs(b, want, float64(*at[int64](address)))
		case flags&lib.MEM_Int != 0:
			row[i] = intAs(b, want, *at[int64](address))
		case flags&lib.MEM_Real != 0:
			row[i] = floatAs(b, want, *at[float64](address))
		case flags&(lib.MEM_Str|lib.MEM_Blob) == lib.MEM_Str && cell.Fenc == lib.SQLITE_UTF8:
			row[i] = textAs(b, want, bytesAt(cell.Fz, int(cell.Fn)))
		case lib.Xsqlite3_column_type(s.conn.tls, s.handle, int32(i)) == lib.SQLITE_TEXT:
			row[i] = textAs(b, want, s.text(i))
		default:
			row[i] = blobAs(b, want, s.Blob(i))
		}
	}
}

// kindOr gives Text for a value that does not fit the kind that is wanted, or its own if none is.
func kindOr(want, own record.Kind) record.Kind {
	if want == record.Null || want == own {
		return own
	}
	return record.Text
}

func intAs(b *record.Batch, want record.Kind, n int64) record.Value {
	switch {
	case want == record.Bool && (n == 0 || n == 1):
		return b.Take(want, strconv.AppendBool(b.Buffer, n == 1))
	case (want == record.Decimal || want == record.Float) && -1<<53 <= n && n <= 1<<53:
		return b.Take(want, strconv.AppendInt(b.Buffer, n, 10))
	}
	return b.Take(kindOr(want, record.Int), strconv.AppendInt(b.Buffer, n, 10))
}

func floatAs(b *record.Batch, want record.Kind, f float64) record.Value {
	switch {
	case math.IsInf(f, 0):
		return b.Take(record.Text, strconv.AppendFloat(b.Buffer, f, 'g', -1, 64))
	case want == record.Decimal:
		return b.Take(want, record.AppendDecimal(b.Buffer, f))
	case want == record.Int && f == math.Trunc(f) && math.Abs(f) <= 1<<53:
		return intAs(b, want, int64(f))
	}
	return b.Take(kindOr(want, record.Float), record.AppendFloat(b.Buffer, f))
}

func textAs(b *record.Batch, want record.Kind, text []byte) record.Value {
	if !utf8.Valid(text) {
		return blobAs(b, want, text)
	}
	v := b.Keep(record.Text, text)
	switch want {
	case record.Date, record.Timestamp, record.Instant, record.JSON:
		reading := record.Reading{Type: want}
		if typed, ok := reading.Convert(record.Value{Kind: want, Data: v.Data}, b); ok {
			return typed
		}
	}
	return v
}

func blobAs(b *record.Batch, want record.Kind, data []byte) record.Value {
	return b.Take(kindOr(want, record.Bytes), record.AppendBytes(b.Buffer, data))
}
