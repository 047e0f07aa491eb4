// Package sqldb reads and writes plain SQL tables, in batches and in constant memory.
//
// [Reader] and [Writer] move a program's own row type through database/sql, and fit job.Chunks.
// [From] and [Into] move records, as pipelines do, through the [Database] of the sqlite, postgres or
// mysql subpackage. Both writers commit a position with each batch, in the table _garner_positions
// of the target, so that a run which was killed goes on where it stood.
package sqldb

import (
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/garner/garner/internal/sqlconn"
	"github.com/garner/garner/record"
)

// Database is a place with tables.
type Database interface {
	// Connect opens a connection. One that only reads sees one moment throughout, and creates
	// nothing: where there is no database its error wraps [ErrNoDatabase].
	Connect(ctx context.Context, write bool) (Conn, error)
	Dialect() *Dialect
}

// ErrNoDatabase is wrapped in the error of reading a SQLite file that does not exist.
var ErrNoDatabase = errors.New("no such database")

// Conn is a connection, for one goroutine at a time. Its SQL has names in double quotes, and question
// marks for parameters. Each reader is closed before the next call.
type Conn interface {
	// Query runs a statement that only reads. Each value has the kind that the database gives it.
	Query(ctx context.Context, sql string, args ...record.Value) (record.Reader, error)
	// Exec runs a statement, and gives how many rows it met.
	Exec(ctx context.Context, sql string) (int64, error)
	// Describe gives the columns of a table or view, and none if it does not exist.
	Describe(ctx context.Context, table string) ([]Column, error)
	// Create creates a table, unless it exists.
	Create(ctx context.Context, table string, columns []Column) error
	// Prepare gives what adds rows to columns of a table or, with a key, replaces those that have it.
	Prepare(ctx context.Context, table string, columns []Column, key []string) (func(context.Context, *record.Batch) error, error)
	// Close rolls back what was not committed.
	Close() error
}

// Dialect says how a kind of database differs from the others.
type Dialect struct {
	// Begin starts a transaction that writes.
	Begin string
	// Types holds the SQL type for each kind.
	Types [record.Bytes + 1]string
	// Scale is how many digits its decimals keep after the point, or 0 for all.
	Scale int
	// Flexible says that any column can hold any value, and Schemas that a dot in a name follows a schema.
	Flexible, Schemas bool
}

// Name gives a table's name in quotes.
func (d *Dialect) Name(table string) string {
	if schema, name, found := strings.Cut(table, "."); found && d.Schemas {
		return sqlconn.Quote(schema) + "." + sqlconn.Quote(name)
	}
	return sqlconn.Quote(table)
}

// CreateSQL gives the statement for [Conn.Create].
func (d *Dialect) CreateSQL(table string, columns []Column) string {
	var parts []string
	for _, c := range columns {
		parts = append(parts, strings.TrimSpace(sqlconn.Quote(c.Name)+" "+c.Declared))
	}
	if key := primaryKey(columns); len(key) > 0 {
		parts = append(parts, "PRIMARY KEY ("+sqlconn.List(Names(key))+")")
	}
	return "CREATE TABLE IF NOT EXISTS " + d.Name(table) + " (" + strings.Join(parts, ", ") + ")"
}

// Column is a column of a table.
type Column struct {
	Name string
	// Declared is its type in SQL, and Kind what that stands for: Null if it holds anything as it is.
	Declared string
	Kind     record.Kind
	// Scale is how many digits it keeps after the point, of a number or of the seconds, or -1 for all.
	Scale int
	// Single marks a float of 32 bits.
	Single bool
	// Key is its place in the primary key, from 1, or 0.
	Key       int
	Generated bool
	// Select, if not empty, is the expression that reads it exactly.
	Select string
}

// Names gives the names of columns.
func Names(columns []Column) []string {
	names := make([]string, len(columns))
	for i, c := range columns {
		names[i] = c.Name
	}
	return names
}

func primaryKey(columns []Column) []Column {
	key := slices.DeleteFunc(slices.Clone(columns), func(c Column) bool { return c.Key == 0 })
	slices.SortFunc(key, func(a, b Column) int { return a.Key - b.Key })
	return key
}

// findName gives the position of a name: as it is, or else in any letter case or in snake_case.
func findName(names []string, name string) int {
	if at := slices.Index(names, name); at >= 0 {
		return at
	}
	snake := record.SnakeCase(name)
	return slices.IndexFunc(names, func(other string) bool {
		return strings.EqualFold(other, name) || (snake != "" && record.SnakeCase(other) == snake)
	})
}

// firstRow gives the values of a query's first row, or nil if it has none.
func firstRow(ctx context.Context, conn Conn, sql string, args ...record.Value) (first []record.Value, err error) {
	reader, err := conn.Query(ctx, sql, args...)
	if err != nil {
		return nil, err
	}
	err = record.EachRow(reader, func(row []record.Value) error {
		for _, v := range row[len(first):] {
			first = append(first, v.Clone())
		}
		return nil
	})
	return first, err
}
