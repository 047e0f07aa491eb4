// Package sqlite keeps a warehouse in one SQLite file.
//
// The file is in WAL mode, so readers go on during a load, and commits are durable. A database that
// does not exist yet is built under another name and appears, whole, when its first write commits.
package sqlite

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"sync"
	"time"

	"github.com/garner/garner/internal/sqlconn"
	"github.com/garner/garner/internal/sqlconn/sqlitelib"
	"github.com/garner/garner/warehouse"
)

// Open gives the warehouse in the file at path. It creates nothing until a write commits.
func Open(path string) (*warehouse.Warehouse, error) {
	dialect, err := NewDialect(path, Options{})
	if err != nil {
		return nil, err
	}
	return warehouse.New(dialect), nil
}

// Options tunes a dialect. The zero value is right for all but tests.
type Options struct {
	// Plain turns the fast paths off: every row is written by SQL, and triggers keep the current table.
	Plain bool
}

// NewDialect gives the dialect for the file at path. It creates nothing until a write commits.
func NewDialect(path string, options Options) (warehouse.Dialect, error) {
	if path == "" {
		return nil, errors.New("the path of the database is empty; name a file, such as garner.db")
	}
	file, err := absolute(path)
	if err != nil {
		return nil, err
	}
	d := &dialect{name: path, path: file, options: options}
	d.askers = sqlconn.NewPool(d.openAsker)
	return d, nil
}

// maxIdle is how many connections are kept for later sessions, which then need not parse the schema.
const maxIdle = 4

type dialect struct {
	// name is the path as it was given, for messages.
	name, path string
	options    Options
	askers     *sqlconn.Pool

	mutex  sync.Mutex
	idle   []*connection
	closed bool
}

// connection is an open database.
type connection struct {
	*sqlitelib.Conn
	// file is what was opened, since the path may come to name another. It is nil if the connection is not to be reused.
	file fs.FileInfo
	// wrote is set once it has committed a change.
	wrote bool
}

// stat describes the database's file, or gives nil if there is none or it is empty.
func (d *dialect) stat() (fs.FileInfo, error) {
	info, err := os.Stat(d.path)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return nil, nil
	case err != nil:
		return nil, d.fileError(err)
	case !info.Mode().IsRegular():
		return nil, fmt.Errorf("%s is a folder or a device, not a database; name a file, such as garner.db", d.name)
	case info.Size() == 0:
		return nil, nil
	case info.Size() == 1: // SQLite would take it for empty, and overwrite it
		return nil, sqlitelib.NotADatabase(d.name)
	}
	return info, nil
}

func (d *dialect) open(path string, mode sqlitelib.Mode) (*sqlitelib.Conn, error) {
	conn, err := sqlitelib.Open(path, mode)
	if err == nil {
		conn.Rename(d.name)
	}
	return conn, err
}

// connect gives an idle connection to file, or a new one.
func (d *dialect) connect(file fs.FileInfo) (*connection, error) {
	d.mutex.Lock()
	defer d.mutex.Unlock()
	if d.closed {
		return nil, fmt.Errorf("%s has been closed", d.name)
	}
	for len(d.idle) > 0 {
		c := d.idle[len(d.idle)-1]
		d.idle = d.idle[:len(d.idle)-1]
		if os.SameFile(c.file, file) {
			return c, nil
		}
		_ = c.Close() // its file is gone
	}
	mode := sqlitelib.Bulk
	if d.options.Plain {
		mode = sqlitelib.Existing
	}
	conn, err := d.open(d.path, mode)
	if err != nil {
		return nil, err
	}
	return &connection{Conn: conn, file: file}, nil
}

// release ends a connection's transaction, and keeps or closes it.
func (d *dialect) release(c *connection) error {
	if c.InTransaction() {
		if err := c.Exec(context.Background(), "ROLLBACK"); err != nil {
			return errors.Join(err, c.Close())
		}
	}
	c.NarrowCache()
	d.mutex.Lock()
	keep := c.file != nil && !c.ReadOnly() && !d.closed && len(d.idle) < maxIdle
	if keep {
		d.idle = append(d.idle, c)
	}
	d.mutex.Unlock()
	if keep {
		return nil
	}
	return c.Close()
}

// begin runs the statements that start a transaction. SQLite does not wait where that might
// deadlock, as in a change of journal mode, so it starts over until it has had its turn.
func (c *connection) begin(ctx context.Context, statements ...string) error {
	for {
		err := c.ExecAll(ctx, statements...)
		if !errors.Is(err, sqlitelib.ErrBusy) {
			return err
		}
		if c.InTransaction() {
			if err := c.Exec(ctx, "ROLLBACK"); err != nil {
				return err
			}
		}
		if err := pause(ctx); err != nil {
			return err
		}
	}
}

// pause waits before another try at a lock.
func pause(ctx context.Context) error {
	select {
	case <-ctx.Done():
		return ctx.Err()
	case <-time.After(10 * time.Millisecond):
		return nil
	}
}

// The last of these reads, which fixes the moment that the session sees.
var beginRead = []string{"PRAGMA query_only = ON", "PRAGMA cache_size = -4000", "BEGIN", "PRAGMA schema_version"}

func (d *dialect) Read(ctx context.Context) (warehouse.Session, error) {
	file, err := d.stat()
	if err != nil {
		return nil, err
	}
	if file == nil {
		return nil, fmt.Errorf("%s: %w", d.name, warehouse.ErrNoDatabase)
	}
	c, err := d.connect(file)
	if err != nil {
		return nil, err
	}
	// Side files made by one who cannot write the database would stay, and keep its owner out.
	if c.ReadOnly() && d.atRest() {
		err = sqlitelib.ReadOnly(d.name)
	} else if err = c.begin(ctx, beginRead...); err == nil {
		return &session{dialect: d, conn: c}, nil
	}
	_ = c.Close() // it has done nothing
	if (errors.Is(err, sqlitelib.ErrReadOnly) || errors.Is(err, sqlitelib.ErrCannotOpen)) && d.atRest() {
		return d.readFrozen(ctx, file)
	}
	return nil, err
}

var beginWrite = []string{
	"PRAGMA query_only = OFF",
	"PRAGMA journal_mode = WAL",
	"PRAGMA synchronous = FULL",
	"PRAGMA fullfsync = ON",
	"PRAGMA cache_size = -8000",
	"PRAGMA journal_size_limit = 8388608",
	"PRAGMA wal_autocheckpoint = 0",
	"BEGIN IMMEDIATE",
}

func (d *dialect) Write(ctx context.Context) (warehouse.Tx, error) {
	file, draft, err := d.fileOrDraft(ctx)
	if err != nil {
		return nil, err
	}
	t := &tx{dialect: d, writes: true, draft: draft}
	if draft != nil {
		err = t.openDraft(ctx)
	} else if t.conn, err = d.connect(file); err == nil {
		err = t.beginInFile(ctx)
	}
	if err != nil {
		return nil, errors.Join(err, t.Close())
	}
	return t, nil
}

func (t *tx) beginInFile(ctx context.Context) error {
	if t.conn.ReadOnly() {
		return sqlitelib.ReadOnly(t.dialect.name)
	}
	t.conn.SetTriggers(false)
	return t.conn.begin(ctx, beginWrite...)
}

// Close closes the idle connections. The last connection of all takes the write-ahead log with it.
func (d *dialect) Close() error {
	d.askers.Close()
	d.mutex.Lock()
	defer d.mutex.Unlock()
	var err error
	for _, c := range d.idle {
		// A server keeps the log in being, and SQLite would apply what it holds to a file that takes this one's place.
		if file, _ := d.stat(); c.wrote && os.SameFile(c.file, file) {
			c.SetWaiting(false)
			_ = c.Exec(context.Background(), "PRAGMA wal_checkpoint(TRUNCATE)") // the commits stand without it
		}
		err = errors.Join(err, c.Close())
	}
	d.idle, d.closed = nil, true
	return err
}
