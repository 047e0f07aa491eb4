package sqlitelib

import (
	"errors"
	"fmt"

	"modernc.org/libc"
	lib "modernc.org/sqlite/lib"
)

// The kinds of failure that callers act on. An error of this package may wrap one.
var (
	ErrBusy = errors.New("is locked by another program")
	// ErrReadOnly is also given for reading a WAL database whose side files cannot be made.
	ErrReadOnly   = errors.New("cannot be written")
	ErrCannotOpen = errors.New("cannot be opened")
)

// check gives the error for a result code, with what to do about it, or nil for success.
func (c *Conn) check(code int32) error {
	if code == lib.SQLITE_OK {
		return nil
	}
	if c.ctx != nil && c.ctx.Err() != nil {
		return c.ctx.Err()
	}
	detail := libc.GoString(lib.Xsqlite3_errmsg(c.tls, c.db))
	if lib.Xsqlite3_extended_errcode(c.tls, c.db) != code {
		detail = libc.GoString(lib.Xsqlite3_errstr(c.tls, code))
	}
	switch code & 0xff {
	case lib.SQLITE_BUSY:
		return fmt.Errorf("%s %w; try again when that has finished", c.path, ErrBusy)
	case lib.SQLITE_READONLY:
		return ReadOnly(c.path)
	case lib.SQLITE_CANTOPEN:
		return fmt.Errorf("%s %w; check that it is a file, and the permissions on it and its folder", c.path, ErrCannotOpen)
	case lib.SQLITE_FULL:
		return DiskFull(c.path)
	case lib.SQLITE_NOTADB:
		return NotADatabase(c.path)
	case lib.SQLITE_CORRUPT:
		return fmt.Errorf("%s is damaged (%s); restore it from a backup", c.path, detail)
	case lib.SQLITE_CONSTRAINT, lib.SQLITE_TOOBIG:
		return refusal(detail)
	case lib.SQLITE_IOERR:
		return fmt.Errorf("%s: %s (SQLite code %d); check that the disk works and is not full", c.path, detail, code)
	}
	return errors.New(detail)
}

// refusal is the error for a value that breaks a constraint or a limit.
type refusal string

func (r refusal) Error() string { return string(r) }

// SQLState gives the standard's code for it.
func (refusal) SQLState() string { return "23000" }

// ReadOnly gives the error for a database that may not be written.
func ReadOnly(path string) error {
	return fmt.Errorf("%s %w: it or its folder is read-only; check their permissions", path, ErrReadOnly)
}

// DiskFull gives the error for a database that cannot grow.
func DiskFull(path string) error {
	return fmt.Errorf("%s cannot grow: the disk is full; free some space and try again", path)
}

// NotADatabase gives the error for a file of another kind.
func NotADatabase(path string) error {
	return fmt.Errorf("%s is not a SQLite database; name another file", path)
}

// Rename makes errors call the database by another path.
func (c *Conn) Rename(path string) { c.path = path }
