// Package sqlite gives package sqldb the tables of a SQLite file.
package sqlite

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"strings"

	"github.com/garner/garner/connector/sqldb"
	"github.com/garner/garner/connector/sqldb/internal/statement"
	"github.com/garner/garner/internal/sqlconn"
	"github.com/garner/garner/internal/sqlconn/sqlitelib"
	"github.com/garner/garner/record"
)

var dialect = &sqldb.Dialect{
	Begin: "BEGIN IMMEDIATE", Flexible: true,
	Types: [...]string{
		record.Bool: "INTEGER", record.Int: "INTEGER", record.Decimal: "REAL", record.Float: "REAL", record.Date: "DATE",
		record.Timestamp: "DATETIME", record.Instant: "DATETIME", record.Text: "TEXT", record.JSON: "TEXT", record.Bytes: "BLOB",
	},
}

// File is the path of a database, which is created, in WAL mode, when it is first written to.
type File string

// Dialect implements sqldb.Database.
func (File) Dialect() *sqldb.Dialect { return dialect }

// Connect implements sqldb.Database.
func (f File) Connect(ctx context.Context, write bool) (sqldb.Conn, error) {
	info, err := os.Stat(string(f))
	missing := errors.Is(err, fs.ErrNotExist)
	switch {
	case missing && !write:
		return nil, fmt.Errorf("%s: %w", f, sqldb.ErrNoDatabase)
	case missing:
		created, err := os.OpenFile(string(f), os.O_CREATE|os.O_WRONLY, 0o666)
		if err != nil {
			return nil, err
		}
		_ = created.Close() // nothing was written
	case err == nil && info.Size() == 1: // SQLite would take it for empty
		return nil, sqlitelib.NotADatabase(string(f))
	}
	raw, err := sqlitelib.Open(string(f), sqlitelib.Existing)
	if err != nil {
		return nil, err
	}
	raw.SetQuotedStrings(write) // old triggers and defaults may have them
	c := &conn{raw: raw}
	if write {
		err = c.setUpWriter(ctx, missing)
	} else {
		err = raw.Exec(ctx, "BEGIN")
	}
	if err != nil {
		return nil, errors.Join(err, raw.Close())
	}
	return c, nil
}

// setUpWriter makes commits cheap. A power cut may then undo the latest, but rows and position go together.
func (c *conn) setUpWriter(ctx context.Context, fresh bool) error {
	raw, ask := c.raw, "PRAGMA journal_mode"
	if fresh {
		// Larger pages take fewer writes.
		if err := raw.Exec(ctx, "PRAGMA page_size = 16384"); err != nil {
			return err
		}
		ask += " = WAL"
	}
	mode, err := raw.Text(ctx, ask)
	switch {
	case errors.Is(err, sqlitelib.ErrBusy): // another run is creating the file
		return nil
	case mode == "delete": // this connection keeps its journal file from one commit to the next
		c.persists = true
		return raw.Exec(ctx, "PRAGMA journal_mode = PERSIST")
	case mode == "wal":
		const logBytes = 32 << 20
		pageSize, err := raw.Int(ctx, "PRAGMA page_size")
		if err != nil {
			return err
		}
		return raw.ExecAll(ctx, "PRAGMA synchronous = NORMAL", fmt.Sprint("PRAGMA wal_autocheckpoint = ", logBytes/pageSize))
	}
	return err
}

type conn struct {
	raw        *sqlitelib.Conn
	statements []*sqlitelib.Stmt
	persists   bool
}

func (c *conn) Query(ctx context.Context, sql string, args ...record.Value) (rows record.Reader, err error) {
	err = c.raw.Do(ctx, func() error {
		stmt, err := c.raw.PrepareQuery(sql, args...)
		if err == nil {
			rows, err = stmt.Rows(ctx, nil, nil)
		}
		return err
	})
	return rows, err
}

func (c *conn) Exec(ctx context.Context, sql string) (int64, error) {
	err := c.raw.Exec(ctx, sql)
	return c.raw.Changes(), err
}

func (c *conn) Describe(ctx context.Context, table string) (columns []sqldb.Column, err error) {
	err = c.raw.Each(ctx, "SELECT name, type, pk, hidden FROM pragma_table_xinfo(?) WHERE hidden <> 1", func(row *sqlitelib.Stmt) {
		column := sqldb.Column{Name: row.Text(0), Declared: row.Text(1), Scale: -1, Key: int(row.Int(2)), Generated: row.Int(3) > 1}
		if column.Kind = affinity(column.Declared); column.Declared == "ANY" { // in a strict table it keeps all
			column.Declared, column.Kind = "", record.Null
		}
		columns = append(columns, column)
	}, record.TextValue(table))
	return columns, err
}

// affinity follows the rules by which SQLite reads a declared type.
func affinity(declared string) record.Kind {
	has := func(words ...string) (found bool) {
		for _, word := range words {
			found = found || strings.Contains(strings.ToUpper(declared), word)
		}
		return found
	}
	switch {
	case has("INT"):
		return record.Int
	case has("CHAR", "CLOB", "TEXT"):
		return record.Text
	case declared == "" || has("BLOB"):
		return record.Null
	case has("REAL", "FLOA", "DOUB"):
		return record.Float
	}
	return record.Decimal
}

func (c *conn) Create(ctx context.Context, table string, columns []sqldb.Column) error {
	return c.raw.Exec(ctx, dialect.CreateSQL(table, columns))
}

func (c *conn) Prepare(ctx context.Context, table string, columns []sqldb.Column, key []string) (func(context.Context, *record.Batch) error, error) {
	// One statement for many rows saves most of SQLite's work for each.
	width := len(columns)
	groups := []int{max(1, min(50, 2000/width)), 1}
	var prepared []*sqlitelib.Stmt
	for _, rows := range groups {
		err := c.raw.Do(ctx, func() error {
			stmt, err := c.raw.Prepare("INSERT INTO " + dialect.Name(table) + " (" + sqlconn.List(sqldb.Names(columns)) + ") VALUES " +
				statement.Parameters(rows, width) + statement.OnConflict(sqldb.Names(columns), key))
			if err == nil {
				prepared, c.statements = append(prepared, stmt), append(c.statements, stmt)
			}
			return err
		})
		if err != nil {
			return nil, err
		}
	}
	return func(ctx context.Context, b *record.Batch) error {
		return c.raw.Do(ctx, func() error {
			values := b.Values
			for i, stmt := range prepared {
				for size := groups[i] * width; len(values) >= size; values = values[size:] {
					stmt.BindRow(0, values[:size])
					if err := stmt.Run(); err != nil {
						return err
					}
				}
			}
			return nil
		})
	}, nil
}

func (c *conn) Close() error {
	for _, stmt := range c.statements {
		stmt.Close()
	}
	if c.persists { // a journal that stays is harmless
		c.raw.SetWaiting(false)
		_ = c.raw.Exec(context.Background(), "ROLLBACK")
		_ = c.raw.Exec(context.Background(), "PRAGMA journal_mode = DELETE")
	}
	return c.raw.Close()
}
