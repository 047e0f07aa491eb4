// Package postgresconn opens PostgreSQL databases by URL, and moves values to and from them.
package postgresconn

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"net"
	"strconv"
	"strings"

	"github.com/jackc/pgx/v5/pgconn"
	"github.com/jackc/pgx/v5/pgxpool"

	"github.com/garner/garner/internal/sqlconn"
)

// settings make text to and from the server mean one thing, whatever its own are. They are those
// that a pooler such as PgBouncer passes on; LocalSettings has the rest.
var settings = map[string]string{
	"client_encoding": "UTF8", "DateStyle": "ISO, YMD", "TimeZone": "UTC", "standard_conforming_strings": "on",
}

// LocalSettings must be run in each transaction that calls [Conn.Query].
const LocalSettings = "SET LOCAL extra_float_digits = 3; SET LOCAL bytea_output = hex; SET LOCAL IntervalStyle = postgres"

const defaultConnections = 16

// DB is a pool of connections to one database.
type DB struct {
	pool           *pgxpool.Pool
	server         string
	user, database string
}

// Open reads a postgres:// URL, and libpq's variables and files for what it leaves out. It does not connect yet.
func Open(url string) (*DB, error) {
	if sqlconn.SplitsPassword(url) {
		return nil, sqlconn.BadURL("postgres")
	}
	config, err := pgxpool.ParseConfig(url)
	if unread, ok := errors.AsType[*fs.PathError](err); ok {
		return nil, fmt.Errorf("a file that the database URL needs cannot be read: %w", unread)
	} else if err != nil {
		return nil, fmt.Errorf("%w; options after a ? are libpq's", sqlconn.BadURL("postgres"))
	}
	if !strings.Contains(url, "pool_max_conns") {
		config.MaxConns = defaultConnections
	}
	c := config.ConnConfig
	c.ConnectTimeout = cmp.Or(c.ConnectTimeout, sqlconn.ConnectTimeout)
	for name := range settings {
		maps.DeleteFunc(c.RuntimeParams, func(given, _ string) bool { return strings.EqualFold(given, name) })
	}
	maps.Copy(c.RuntimeParams, settings)
	c.RuntimeParams["application_name"] = cmp.Or(c.RuntimeParams["application_name"], "garner")
	pool, err := pgxpool.NewWithConfig(context.Background(), config)
	if err != nil {
		return nil, err
	}
	server := "PostgreSQL at " + net.JoinHostPort(c.Host, strconv.Itoa(int(c.Port)))
	return &DB{pool: pool, server: server, user: c.User, database: cmp.Or(c.Database, c.User)}, nil
}

// Close waits for the connections that are in use, and closes all.
func (db *DB) Close() { db.pool.Close() }

// Begin takes a connection from the pool and runs a script on it that starts a transaction, giving
// the script's last rows. It passes over connections that have died while they were idle.
func (db *DB) Begin(ctx context.Context, script string) (*Conn, [][]string, error) {
	for tries := db.pool.Stat().IdleConns(); ; tries-- {
		pooled, err := db.pool.Acquire(ctx)
		if err != nil {
			return nil, nil, db.explainConnect(ctx, err)
		}
		conn := &Conn{db: db, raw: pooled.Conn().PgConn(), pooled: pooled}
		rows, err := conn.Script(ctx, script)
		if err == nil {
			return conn, rows, nil
		}
		died := conn.raw.IsClosed()
		conn.Spoil()
		conn.Close()
		if !died || tries <= 0 || ctx.Err() != nil {
			return nil, nil, err
		}
	}
}

// Connect opens a connection outside the pool, for which one who holds another need not wait.
func (db *DB) Connect(ctx context.Context) (*Conn, error) {
	raw, err := pgconn.ConnectConfig(ctx, &db.pool.Config().ConnConfig.Config)
	if err != nil {
		return nil, db.explainConnect(ctx, err)
	}
	return &Conn{db: db, raw: raw, spoiled: true}, nil
}

// Code gives the SQLSTATE of a server's error, or "".
func Code(err error) string {
	if fault, ok := errors.AsType[*pgconn.PgError](err); ok {
		return fault.Code
	}
	return ""
}

func (db *DB) explainConnect(ctx context.Context, err error) error {
	err = db.explain(ctx, err)
	if _, explained := errors.AsType[*sqlconn.Error](err); explained || ctx.Err() != nil {
		return err
	}
	return &sqlconn.Error{Server: db.server, Message: err.Error(), Cause: err}
}

func (db *DB) explain(ctx context.Context, err error) error {
	return sqlconn.Explain(ctx, db.server, err, db.describe)
}

func (db *DB) describe(err error) (message string, noDatabase bool) {
	if errors.Is(err, pgconn.ErrConnClosed) {
		return sqlconn.Lost, false
	}
	fault, ok := errors.AsType[*pgconn.PgError](err)
	if !ok {
		return "", false
	}
	switch fault.Code {
	case "28P01":
		return fmt.Sprintf("password authentication failed for user %q; check the user and password in the URL", db.user), false
	case "3D000":
		return fmt.Sprintf("database %q does not exist; create it, or correct the URL", db.database), true
	case "42501":
		return fmt.Sprintf("user %q lacks a privilege: %s; have it granted, or connect as another user", db.user, fault.Message), false
	case "57P01", "57P02":
		return sqlconn.Lost, false
	case "2BP01", "0A000": // the detail names the object in the way; other details may quote rows
		return fault.Message + " " + fault.Detail, false
	}
	return fault.Message, false
}
