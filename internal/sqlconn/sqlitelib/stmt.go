package sqlitelib

import (
	"errors"
	"fmt"
	"math"
	"strings"
	"unsafe"

	"modernc.org/libc"
	lib "modernc.org/sqlite/lib"

	"github.com/garner/garner/record"
)

// Stmt is a prepared statement. Its parameters and columns count from 0.
type Stmt struct {
	conn   *Conn
	handle uintptr
	// params holds each parameter's text or blob, which SQLite reads in place.
	params []buffer
	// failed is the result code of the first binding that failed, for Step to report.
	failed  int32
	guarded bool
}

// Prepare compiles exactly one statement, and binds args, if there are any, to all its parameters.
func (c *Conn) Prepare(sql string, args ...record.Value) (*Stmt, error) {
	if strings.ContainsRune(sql, 0) {
		return nil, errors.New("the statement holds a zero byte")
	}
	text := cString(c.tls, sql)
	defer libc.Xfree(c.tls, text)
	handle, rest, err := c.compile(text)
	if err != nil {
		return nil, err
	}
	if handle == 0 {
		return nil, errors.New("the statement is empty")
	}
	s := &Stmt{conn: c, handle: handle, params: make([]buffer, lib.Xsqlite3_bind_parameter_count(c.tls, handle))}
	if *at[byte](rest) != 0 {
		if second, _, err := c.compile(rest); second != 0 || err != nil {
			lib.Xsqlite3_finalize(c.tls, second)
			s.Close()
			return nil, errors.New("there is more than one statement; run one at a time")
		}
	}
	if len(args) > 0 && len(args) != len(s.params) {
		defer s.Close()
		return nil, fmt.Errorf("the statement has %d parameters, but %d values were given", len(s.params), len(args))
	}
	s.BindRow(0, args)
	return s, nil
}

func (c *Conn) compile(text uintptr) (handle, rest uintptr, err error) {
	code := lib.Xsqlite3_prepare_v3(c.tls, c.db, text, -1, 0, c.shared, c.shared+sizeOf[uintptr]())
	return c.state().out[0], c.state().out[1], c.check(code)
}

// Close frees the statement. It may be called twice.
func (s *Stmt) Close() {
	if s.handle == 0 {
		return
	}
	c := s.conn
	lib.Xsqlite3_finalize(c.tls, s.handle)
	for i := range s.params {
		s.params[i].free(c.tls)
	}
	if s.guarded {
		c.unguard()
	}
	s.handle = 0
}

// Step moves to the next row and reports whether there is one. If not, the statement can be bound and run again.
func (s *Stmt) Step() (bool, error) {
	c := s.conn
	if s.failed != lib.SQLITE_OK {
		return false, c.check(s.failed)
	}
	code := lib.Xsqlite3_step(c.tls, s.handle)
	if code == lib.SQLITE_ROW {
		return true, nil
	}
	var err error
	if code != lib.SQLITE_DONE {
		err = c.check(code)
	}
	lib.Xsqlite3_reset(c.tls, s.handle)
	return false, err
}

// Run runs a statement that gives no rows.
func (s *Stmt) Run() error {
	_, err := s.Step()
	return err
}

func (s *Stmt) bound(code int32) {
	if s.failed == lib.SQLITE_OK {
		s.failed = code
	}
}

// BindRow binds canonical values to the parameters from first on.
func (s *Stmt) BindRow(first int, row []record.Value) {
	for i := range row {
		if kind := row[i].Kind; kind == record.Null || kind == record.Absent {
			s.BindNull(first + i)
		} else {
			s.Bind(first+i, row[i])
		}
	}
}

// plain gives a parameter's register if it can be set in place, which costs a fraction of sqlite3_bind_*.
// That is so while the statement is at rest, its plan depends on no parameter, and the register owns no memory.
func (s *Stmt) plain(i int) *lib.TMem {
	v := at[lib.TVdbe](s.handle)
	if i >= len(s.params) || v.FeVdbeState != lib.VDBE_READY_STATE || v.Fexpmask != 0 {
		return nil
	}
	cell := at[lib.TMem](v.FaVar + uintptr(i)*sizeOf[lib.TMem]())
	if cell.FszMalloc != 0 || cell.Fflags&lib.MEM_Dyn != 0 {
		return nil
	}
	return cell
}

// Bind binds a canonical value, as the storage class that its kind has in a table.
func (s *Stmt) Bind(i int, v record.Value) {
	tls := s.conn.tls
	switch v.Kind {
	case record.Null, record.Absent:
		s.BindNull(i)
	case record.Bool:
		s.BindInt(i, int64(libc.Bool32(v.Bool())))
	case record.Int:
		s.BindInt(i, v.Int())
	case record.Decimal, record.Float:
		s.bound(lib.Xsqlite3_bind_double(tls, s.handle, int32(i+1), v.Float()))
	case record.Bytes:
		s.bindBlob(i, len(v.AppendRaw(s.params[i].room(tls, len(v.Data)/2)[:0])))
	default:
		s.BindText(i, v.Data)
	}
}

// BindNull binds null.
func (s *Stmt) BindNull(i int) {
	if cell := s.plain(i); cell != nil {
		cell.Fflags = lib.MEM_Null
		return
	}
	s.bound(lib.Xsqlite3_bind_null(s.conn.tls, s.handle, int32(i+1)))
}

// BindInt binds an integer.
func (s *Stmt) BindInt(i int, n int64) {
	if cell := s.plain(i); cell != nil {
		*(*int64)(unsafe.Pointer(&cell.Fu)), cell.Fflags = n, lib.MEM_Int
		return
	}
	s.bound(lib.Xsqlite3_bind_int64(s.conn.tls, s.handle, int32(i+1), n))
}

// BindText binds a copy of text.
func (s *Stmt) BindText(i int, text []byte) {
	tls, param := s.conn.tls, &s.params[i]
	copy(param.room(tls, len(text)), text)
	if cell := s.plain(i); cell != nil && len(text) <= math.MaxInt32 && at[lib.Tsqlite3](s.conn.db).Fenc == lib.SQLITE_UTF8 {
		cell.Fz, cell.Fn, cell.Fenc, cell.Fflags = param.address, int32(len(text)), lib.SQLITE_UTF8, lib.MEM_Str|lib.MEM_Static
		return
	}
	s.bound(lib.Xsqlite3_bind_text64(tls, s.handle, int32(i+1), param.address, uint64(len(text)), 0, lib.SQLITE_UTF8))
}

// BindBlob binds a copy of data.
func (s *Stmt) BindBlob(i int, data []byte) {
	s.bindBlob(i, copy(s.params[i].room(s.conn.tls, len(data)), data))
}

func (s *Stmt) bindBlob(i, size int) {
	s.bound(lib.Xsqlite3_bind_blob64(s.conn.tls, s.handle, int32(i+1), s.params[i].address, uint64(size), 0))
}

// Columns gives the names of the result's columns.
func (s *Stmt) Columns() []string {
	names := make([]string, lib.Xsqlite3_column_count(s.conn.tls, s.handle))
	for i := range names {
		names[i] = libc.GoString(lib.Xsqlite3_column_name(s.conn.tls, s.handle, int32(i)))
	}
	return names
}

// Int gives a column of the current row as an integer.
func (s *Stmt) Int(i int) int64 { return lib.Xsqlite3_column_int64(s.conn.tls, s.handle, int32(i)) }

// Text gives a column of the current row as text.
func (s *Stmt) Text(i int) string { return string(s.text(i)) }

func (s *Stmt) text(i int) []byte {
	address := lib.Xsqlite3_column_text(s.conn.tls, s.handle, int32(i))
	return bytesAt(address, int(lib.Xsqlite3_column_bytes(s.conn.tls, s.handle, int32(i))))
}

// Blob gives a column of the current row as bytes, which are valid until the next Step.
func (s *Stmt) Blob(i int) []byte {
	address := lib.Xsqlite3_column_blob(s.conn.tls, s.handle, int32(i))
	return bytesAt(address, int(lib.Xsqlite3_column_bytes(s.conn.tls, s.handle, int32(i))))
}
