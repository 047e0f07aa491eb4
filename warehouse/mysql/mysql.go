// Package mysql keeps a warehouse in a database of MySQL 8 or MariaDB 10.6, or later.
//
// These servers commit at every change of schema, yet a load is all or nothing there too: it builds
// new and changed tables under other names, and swaps them in once it has committed.
package mysql

import (
	"context"
	"errors"
	"fmt"
	"strconv"
	"time"

	"github.com/garner/garner/internal/sqlconn"
	"github.com/garner/garner/internal/sqlconn/mysqlconn"
	"github.com/garner/garner/warehouse"
	"github.com/garner/garner/warehouse/internal/sqltext"
)

// Open gives the warehouse at a mysql:// or mariadb:// URL. It connects when it is first used.
func Open(url string) (*warehouse.Warehouse, error) {
	d, err := NewDialect(url)
	if err != nil {
		return nil, err
	}
	return warehouse.New(d), nil
}

// maxReaders keeps a busy program well below the server's max_connections, which is 151 by default.
const maxReaders = 16

// NewDialect gives the dialect that [Open] builds on.
func NewDialect(url string) (warehouse.Dialect, error) {
	db, err := mysqlconn.Open(url)
	if err != nil {
		return nil, err
	}
	return &dialect{db: db, readers: make(chan struct{}, maxReaders), askers: sqlconn.NewPool(db.NewAsker)}, nil
}

type dialect struct {
	db      *mysqlconn.DB
	readers chan struct{}
	askers  *sqlconn.Pool
}

func (d *dialect) Read(ctx context.Context) (warehouse.Session, error) {
	select {
	case d.readers <- struct{}{}:
	case <-ctx.Done():
		return nil, ctx.Err()
	}
	conn, err := d.db.Connect(ctx)
	if err != nil {
		<-d.readers
		if fault, ok := errors.AsType[*sqlconn.Error](err); ok && fault.NoDatabase {
			err = fmt.Errorf("%w: %w", warehouse.ErrNoDatabase, err)
		}
		return nil, err
	}
	s := &session{conn: conn, onClose: func() { <-d.readers }}
	if err := d.beginRead(ctx, s); err != nil {
		return nil, errors.Join(err, s.Close())
	}
	return s, nil
}

// beginRead takes a snapshot at a moment when no committed swap is waiting to be made.
func (d *dialect) beginRead(ctx context.Context, s *session) error {
	for {
		if err := takeSnapshot(ctx, s.conn); err != nil {
			return err
		}
		swapping, err := s.Exists(ctx, journal)
		if err == nil && swapping {
			swapping, err = d.helpSwap(ctx)
		}
		if err != nil || !swapping {
			return err
		}
		if err := s.conn.Run(ctx, "ROLLBACK"); err != nil {
			return err
		}
		time.Sleep(10 * time.Millisecond)
	}
}

// takeSnapshot does so by reading the upkeep, whose lock then keeps tables from being swapped under the reader.
func takeSnapshot(ctx context.Context, conn *mysqlconn.Conn) error {
	const isolation = "SET TRANSACTION ISOLATION LEVEL REPEATABLE READ"
	err := conn.Run(ctx, isolation, "START TRANSACTION READ ONLY", "SELECT 1 FROM "+sqltext.Upkeep+" LIMIT 1")
	if code := mysqlconn.Code(err); code == mysqlconn.NoSuchTable || code == mysqlconn.TableDenied {
		return conn.Run(ctx, "ROLLBACK", isolation, "START TRANSACTION READ ONLY, WITH CONSISTENT SNAPSHOT")
	}
	return err
}

// helpSwap reports whether a swap has been committed, and makes it if its writer has died.
func (d *dialect) helpSwap(ctx context.Context) (committed bool, err error) {
	conn, err := d.db.Connect(ctx)
	if err != nil {
		return false, err
	}
	defer conn.Close()
	steps, err := readJournal(ctx, conn)
	if err != nil || len(steps) == 0 {
		return false, err
	}
	conn.Spoil()
	if locked, err := tryLock(ctx, conn, 0); err != nil || !locked {
		return true, err
	}
	return true, settle(ctx, conn)
}

// tryLock takes the writers' lock, which the server frees with the connection. A lock's name has at
// most 64 characters, and is shared by all databases.
func tryLock(ctx context.Context, conn *mysqlconn.Conn, seconds int) (bool, error) {
	rows, err := conn.Strings(ctx, fmt.Sprintf("SELECT GET_LOCK('garner ' || SHA2(DATABASE(), 224), %d)", seconds))
	return err == nil && rows[0][0] == "1", err
}

// connectWriter gives a connection that the triggers leave alone, and that waits for locks as long as its context lets it.
func connectWriter(ctx context.Context, db *mysqlconn.DB) (*mysqlconn.Conn, error) {
	conn, err := db.Connect(ctx)
	if err != nil {
		return nil, err
	}
	conn.Spoil()
	err = conn.Run(ctx, "SET "+ownWrites+" = 1, innodb_lock_wait_timeout = 31536000, lock_wait_timeout = 31536000, wait_timeout = 2147483"+
		" /*M! , max_statement_time = 0 */ /*!50708 , max_execution_time = 0 */",
		"SET SESSION TRANSACTION ISOLATION LEVEL READ COMMITTED")
	if err != nil {
		conn.Close()
		return nil, err
	}
	// Strict InnoDB refuses a wide table whose rows merely could be too long. On MySQL, not every user may change that.
	_ = conn.Run(ctx, "SET innodb_strict_mode = 0")
	return conn, nil
}

func (d *dialect) Write(ctx context.Context) (warehouse.Tx, error) {
	conn, err := connectWriter(ctx, d.db)
	if err != nil {
		return nil, err
	}
	t := &tx{session: &session{conn: conn, shadows: map[string]string{}}, db: d.db, views: map[string][]string{}, claimed: map[int64]bool{}}
	if err := t.begin(ctx); err != nil {
		return nil, errors.Join(err, t.Close())
	}
	return t, nil
}

func (t *tx) begin(ctx context.Context) (err error) {
	for locked := false; !locked; {
		if locked, err = tryLock(ctx, t.conn, 60); err != nil {
			return err
		}
	}
	if err := settle(ctx, t.conn); err != nil {
		return err
	}
	rows, err := t.conn.Strings(ctx, "SELECT "+mysqlconn.Collation+", @@local_infile, @@max_allowed_packet")
	if err != nil {
		return err
	}
	t.collation, t.method = rows[0][0], rows[0][1] == "1"
	if t.maxPacket, err = strconv.Atoi(rows[0][2]); err != nil {
		return err
	}
	return t.conn.Run(ctx, "START TRANSACTION")
}

func (d *dialect) Close() error {
	d.askers.Close()
	return d.db.Close()
}
