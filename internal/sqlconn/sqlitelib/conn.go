// Package sqlitelib is a thin, typed wrapper over SQLite's C interface, as modernc.org/sqlite/lib
// gives it. It binds and reads record values without database/sql, which would box each of them.
package sqlitelib

import (
	"context"
	"errors"
	"net/url"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"modernc.org/libc"
	lib "modernc.org/sqlite/lib"

	"github.com/garner/garner/record"
)

// Mode says how a database is opened.
type Mode int

const (
	// Existing opens a file for writing or, where that is not allowed, for reading.
	Existing Mode = iota
	// Bulk is as Existing, and quicker for large transactions in WAL mode. It needs synchronous to stay FULL.
	Bulk
	// Frozen reads a file that nobody changes. It takes no locks, and so needs no files beside it.
	Frozen
)

// Conn is a connection, for one goroutine at a time. It waits for other connections' locks for as
// long as the context of the call lets it.
type Conn struct {
	tls  *libc.TLS
	db   uintptr
	path string
	// shared points to a sharedState.
	shared uintptr
	// ctx is the context of the call in progress, or nil.
	ctx context.Context
	// wide is set between WidenCache and NarrowCache.
	wide bool
}

// sharedState is the part of a connection that SQLite's callbacks and out-parameters reach.
type sharedState struct {
	out       [4]uintptr
	cancelled atomic.Int32
	impatient bool
	refused   bool
}

var setUp = sync.OnceFunc(func() {
	lib.PatchIssue199()
	installPool()
})

// Open opens the database at path, which is never taken for a URI or for ":memory:".
func Open(path string, mode Mode) (*Conn, error) {
	setUp()
	name, err := filepath.Abs(path)
	if err != nil {
		return nil, err
	}
	flags, vfs := int32(lib.SQLITE_OPEN_READWRITE), uintptr(0)
	switch mode {
	case Bulk:
		vfs = bulkVFS()
	case Frozen:
		flags = lib.SQLITE_OPEN_READONLY | lib.SQLITE_OPEN_URI
		uri := url.URL{Scheme: "file", Path: "/" + strings.TrimPrefix(filepath.ToSlash(name), "/"), RawQuery: "immutable=1"}
		name = uri.String()
	}
	c := &Conn{tls: libc.NewTLS(), path: path}
	c.shared = allocate[sharedState](c.tls)
	cName := cString(c.tls, name)
	defer libc.Xfree(c.tls, cName)
	code := lib.Xsqlite3_open_v2(c.tls, cName, c.shared, flags|lib.SQLITE_OPEN_NOMUTEX|lib.SQLITE_OPEN_EXRESCODE, vfs)
	c.db = c.state().out[0]
	if err := c.check(code); err != nil {
		return nil, errors.Join(err, c.Close())
	}
	lib.Xsqlite3_busy_handler(c.tls, c.db, funcPointer(onBusy), c.shared)
	lib.Xsqlite3_progress_handler(c.tls, c.db, 10_000, funcPointer(onProgress), c.shared)
	// Otherwise a misspelt "name" is silently taken for a string.
	c.configure(lib.SQLITE_DBCONFIG_DQS_DML, false)
	c.configure(lib.SQLITE_DBCONFIG_DQS_DDL, false)
	return c, nil
}

func (c *Conn) state() *sharedState { return at[sharedState](c.shared) }

func (c *Conn) configure(option int32, on bool) {
	lib.Xsqlite3_db_config(c.tls, c.db, option, libc.VaList(c.shared, libc.Bool32(on), uintptr(0)))
}

// SetTriggers says whether this connection's statements fire triggers.
func (c *Conn) SetTriggers(on bool) { c.configure(lib.SQLITE_DBCONFIG_ENABLE_TRIGGER, on) }

// Triggers reports whether they do.
func (c *Conn) Triggers() bool { return at[lib.Tsqlite3](c.db).Fflags&lib.SQLITE_EnableTrigger != 0 }

// SetQuotedStrings says whether "text" that names no column is a string, as old schemas may expect.
func (c *Conn) SetQuotedStrings(on bool) {
	c.configure(lib.SQLITE_DBCONFIG_DQS_DML, on)
	c.configure(lib.SQLITE_DBCONFIG_DQS_DDL, on)
}

// SetWaiting says whether the connection waits for locks, as it does at first, or gives ErrBusy.
func (c *Conn) SetWaiting(on bool) { c.state().impatient = !on }

// ReadOnly reports whether the file could be opened only for reading.
func (c *Conn) ReadOnly() bool { return lib.Xsqlite3_db_readonly(c.tls, c.db, 0) == 1 }

// InTransaction reports whether a transaction is open. Some errors end one: a full disk, an interrupt.
func (c *Conn) InTransaction() bool { return lib.Xsqlite3_get_autocommit(c.tls, c.db) == 0 }

// Close rolls back an open transaction and closes the connection. Its statements must be closed first.
func (c *Conn) Close() error {
	if c.tls == nil {
		return nil
	}
	c.NarrowCache()
	err := c.check(lib.Xsqlite3_close_v2(c.tls, c.db))
	libc.Xfree(c.tls, c.shared)
	c.tls.Close()
	c.tls = nil
	return err
}

// Do calls work, whose statements are interrupted, and give ctx's error, when ctx ends.
// Within work, further calls go by the same context.
func (c *Conn) Do(ctx context.Context, work func() error) error {
	if err := ctx.Err(); err != nil {
		return err
	}
	if c.ctx != nil {
		return work()
	}
	interrupted := make(chan struct{})
	stop := context.AfterFunc(ctx, func() {
		defer close(interrupted)
		// SQLite forgets an interrupt that comes between two statements; the flag stays.
		c.state().cancelled.Store(1)
		tls := libc.NewTLS()
		defer tls.Close()
		lib.Xsqlite3_interrupt(tls, c.db)
	})
	c.ctx = ctx
	defer func() {
		if !stop() {
			<-interrupted
			c.state().cancelled.Store(0)
		}
		c.ctx = nil
	}()
	return work()
}

func onProgress(_ *libc.TLS, shared uintptr) int32 { return at[sharedState](shared).cancelled.Load() }

func onBusy(_ *libc.TLS, shared uintptr, tries int32) int32 {
	if state := at[sharedState](shared); state.impatient || state.cancelled.Load() != 0 {
		return 0
	}
	time.Sleep(time.Duration(min(1+tries, 25)) * time.Millisecond)
	return 1
}

// Exec runs one statement to its end.
func (c *Conn) Exec(ctx context.Context, sql string, args ...record.Value) error {
	return c.Each(ctx, sql, func(*Stmt) {}, args...)
}

// ExecAll runs statements in turn, up to the first that fails.
func (c *Conn) ExecAll(ctx context.Context, statements ...string) error {
	for _, sql := range statements {
		if err := c.Exec(ctx, sql); err != nil {
			return err
		}
	}
	return nil
}

// Each runs one statement and calls visit at each of its rows.
func (c *Conn) Each(ctx context.Context, sql string, visit func(row *Stmt), args ...record.Value) error {
	return c.Do(ctx, func() error {
		s, err := c.Prepare(sql, args...)
		if err != nil {
			return err
		}
		defer s.Close()
		for {
			if more, err := s.Step(); !more {
				return err
			}
			visit(s)
		}
	})
}

// Int gives the first value of a statement's last row, or 0 if it has none.
func (c *Conn) Int(ctx context.Context, sql string, args ...record.Value) (n int64, err error) {
	err = c.Each(ctx, sql, func(row *Stmt) { n = row.Int(0) }, args...)
	return n, err
}

// Text gives the first value of a statement's last row, or "" if it has none.
func (c *Conn) Text(ctx context.Context, sql string, args ...record.Value) (text string, err error) {
	err = c.Each(ctx, sql, func(row *Stmt) { text = row.Text(0) }, args...)
	return text, err
}

// Changes gives how many rows the last INSERT, UPDATE or DELETE met.
func (c *Conn) Changes() int64 { return lib.Xsqlite3_changes64(c.tls, c.db) }

// DropCache makes the connection forget the pages that it holds, after writing out those that it changed.
func (c *Conn) DropCache() error {
	if err := c.check(lib.Xsqlite3_db_cacheflush(c.tls, c.db)); err != nil {
		return err
	}
	return c.check(lib.Xsqlite3_db_release_memory(c.tls, c.db))
}

// CopyToEmpty copies the database over that of to, in one transaction, if empty still holds once
// to is locked. It reports whether it did.
func (c *Conn) CopyToEmpty(ctx context.Context, to *Conn, empty func() bool) (copied bool, err error) {
	main := cString(c.tls, "main")
	defer libc.Xfree(c.tls, main)
	err = to.Do(ctx, func() error {
		backup := lib.Xsqlite3_backup_init(c.tls, to.db, main, c.db, main)
		if backup == 0 {
			return to.check(lib.Xsqlite3_extended_errcode(to.tls, to.db))
		}
		code := lib.Xsqlite3_backup_step(c.tls, backup, 0)
		if code == lib.SQLITE_OK && empty() {
			for code == lib.SQLITE_OK && ctx.Err() == nil {
				code = lib.Xsqlite3_backup_step(c.tls, backup, 1024)
			}
		}
		copied = code == lib.SQLITE_DONE
		if err := to.check(lib.Xsqlite3_backup_finish(c.tls, backup)); err != nil || copied {
			return err
		}
		return ctx.Err()
	})
	return copied, err
}
