// Package postgres keeps a warehouse in a schema of a PostgreSQL database, of version 13 or later.
//
// The schema is the first of the connection's search path, which the URL may set:
//
//	postgres://me:secret@db.example/shop?search_path=warehouse
package postgres

import (
	"context"
	"errors"
	"fmt"

	"github.com/garner/garner/internal/sqlconn"
	"github.com/garner/garner/internal/sqlconn/postgresconn"
	"github.com/garner/garner/warehouse"
)

// Open gives the warehouse at a postgres:// or postgresql:// URL. It connects when it is first used.
func Open(url string) (*warehouse.Warehouse, error) {
	d, err := NewDialect(url)
	if err != nil {
		return nil, err
	}
	return warehouse.New(d), nil
}

// NewDialect gives the dialect that [Open] builds on.
func NewDialect(url string) (warehouse.Dialect, error) {
	db, err := postgresconn.Open(url)
	if err != nil {
		return nil, err
	}
	return &dialect{db: db, askers: sqlconn.NewPool(db.NewAsker)}, nil
}

type dialect struct {
	db     *postgresconn.DB
	askers *sqlconn.Pool
}

// The keys of two advisory locks. The server keeps them apart by database, and frees them with their connection.
const (
	schemaNumber = "pg_catalog.hashtext(current_schema())"
	// writerLock is held by the one garner that writes.
	writerLock = "1734439534, " + schemaNumber
	// rewriteLock is shared by readers and held alone by a rewrite, after which an older snapshot would find the table empty.
	rewriteLock = "1734439535, " + schemaNumber
)

// Compiling the expressions of a wide table takes longer than running them.
const settings = postgresconn.LocalSettings + "; SET LOCAL jit = off"

// beginRead has the lock before it takes its snapshot, which needs a transaction of its own.
const beginRead = `BEGIN; SELECT pg_advisory_lock_shared(` + rewriteLock + `); COMMIT;
BEGIN ISOLATION LEVEL REPEATABLE READ, READ ONLY; ` + settings + `;
SELECT current_schema(), pg_advisory_xact_lock_shared(` + rewriteLock + `), pg_advisory_unlock_shared(` + rewriteLock + `)`

// writeSettings leave it to the caller's context how long a load may take.
const writeSettings = settings + `; SET LOCAL statement_timeout = 0; SET LOCAL lock_timeout = 0;
SET LOCAL idle_in_transaction_session_timeout = 0; SET LOCAL maintenance_work_mem = '256MB'; SET LOCAL ` + ownWrites + ` = on`

const beginWrite = `BEGIN ISOLATION LEVEL READ COMMITTED; ` + writeSettings

func (d *dialect) Read(ctx context.Context) (warehouse.Session, error) {
	s, err := d.begin(ctx, beginRead)
	if fault, ok := errors.AsType[*sqlconn.Error](err); ok && fault.NoDatabase {
		return nil, fmt.Errorf("%w: %w", warehouse.ErrNoDatabase, err)
	} else if err != nil {
		return nil, err
	}
	return s, nil
}

func (d *dialect) Write(ctx context.Context) (warehouse.Tx, error) {
	s, err := d.begin(ctx, beginWrite+"; SELECT current_schema(), pg_advisory_xact_lock("+writerLock+")")
	if err != nil {
		return nil, err
	}
	t := &tx{session: s, db: d.db}
	if err := t.dropLeftovers(ctx); err != nil {
		return nil, errors.Join(err, t.Close())
	}
	return t, nil
}

func (d *dialect) begin(ctx context.Context, script string) (*session, error) {
	conn, rows, err := d.db.Begin(ctx, script)
	if err != nil {
		return nil, err
	}
	if rows[0][0] == "" {
		conn.Close()
		return nil, errors.New("PostgreSQL: no schema of the search path exists, or the user lacks the USAGE privilege on it; " +
			"create or grant it, or name another by ?search_path=NAME in the URL")
	}
	return &session{conn: conn, schema: rows[0][0]}, nil
}

func (d *dialect) Close() error {
	d.askers.Close()
	d.db.Close()
	return nil
}
