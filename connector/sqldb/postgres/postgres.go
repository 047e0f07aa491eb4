// Package postgres gives package sqldb the tables of a PostgreSQL database.
package postgres

import (
	"context"
	"encoding/binary"
	"slices"
	"strconv"
	"strings"

	"github.com/garner/garner/connector/sqldb"
	"github.com/garner/garner/connector/sqldb/internal/statement"
	"github.com/garner/garner/internal/sqlconn"
	"github.com/garner/garner/internal/sqlconn/postgresconn"
	"github.com/garner/garner/record"
)

var dialect = &sqldb.Dialect{
	Begin: "BEGIN ISOLATION LEVEL READ COMMITTED", Schemas: true,
	Types: [...]string{
		record.Bool: "boolean", record.Int: "bigint", record.Decimal: "numeric", record.Float: "double precision", record.Date: "date",
		record.Timestamp: "timestamp", record.Instant: "timestamptz", record.Text: "text", record.JSON: "jsonb", record.Bytes: "bytea",
	},
}

// URL is the postgres:// address of a database.
type URL string

// Dialect implements sqldb.Database.
func (URL) Dialect() *sqldb.Dialect { return dialect }

// Connect implements sqldb.Database.
func (u URL) Connect(ctx context.Context, write bool) (sqldb.Conn, error) {
	db, err := postgresconn.Open(string(u))
	if err != nil {
		return nil, err
	}
	script := "BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY; " + postgresconn.LocalSettings
	if write {
		script = "SELECT"
	}
	raw, _, err := db.Begin(ctx, script)
	if err != nil {
		db.Close()
		return nil, err
	}
	return &conn{db, raw}, nil
}

type conn struct {
	db  *postgresconn.DB
	raw *postgresconn.Conn
}

func (c *conn) Query(ctx context.Context, sql string, args ...record.Value) (record.Reader, error) {
	return c.raw.Query(ctx, sql, nil, untyped(slices.Clone(args)), nil)
}

// untyped has the server read each value as its column's type, and so refuse one that it would otherwise cast.
func untyped(values []record.Value) []record.Value {
	for i := range values {
		if !values[i].IsNull() {
			values[i].Kind = record.Text
		}
	}
	return values
}

func (c *conn) Exec(ctx context.Context, sql string) (int64, error) { return c.raw.Exec(ctx, sql) }

var kinds = map[string]record.Kind{
	"bool": record.Bool, "int2": record.Int, "int4": record.Int, "int8": record.Int, "numeric": record.Decimal,
	"float4": record.Float, "float8": record.Float, "date": record.Date, "timestamp": record.Timestamp, "timestamptz": record.Instant,
	"json": record.JSON, "jsonb": record.JSON, "bytea": record.Bytes, "text": record.Text, "varchar": record.Text, "bpchar": record.Text,
}

// Describe declares a type of the database's own, such as an enum, as text, which any other database has too.
func (c *conn) Describe(ctx context.Context, table string) (columns []sqldb.Column, err error) {
	rows, err := c.raw.Script(ctx, `SELECT a.attname, t.typname,
	CASE WHEN t.typnamespace = 'pg_catalog'::regnamespace THEN format_type(a.atttypid, a.atttypmod) ELSE 'text' END,
	(SELECT k.n FROM pg_index i, unnest(i.indkey::int2[]) WITH ORDINALITY k (attnum, n)
		WHERE i.indrelid = a.attrelid AND i.indisprimary AND k.attnum = a.attnum AND k.n <= i.indnkeyatts), a.attgenerated <> ''
FROM pg_attribute a JOIN pg_type t ON t.oid = a.atttypid
WHERE a.attrelid = to_regclass(`+postgresconn.Literal(dialect.Name(table))+`) AND a.attnum > 0 AND NOT a.attisdropped ORDER BY a.attnum`)
	for _, row := range rows {
		column := sqldb.Column{Name: row[0], Declared: row[2], Kind: kinds[row[1]], Single: row[1] == "float4", Generated: row[4] == "t"}
		column.Key, _ = strconv.Atoi(row[3]) // it is empty outside the key
		column.Scale = scale(column)
		columns = append(columns, column)
	}
	return columns, err
}

// scale takes the last number of numeric(10,2) or timestamp(3).
func scale(c sqldb.Column) int {
	if c.Kind == record.Int {
		return 0
	}
	head, _, limited := strings.Cut(c.Declared, ")")
	if !limited || c.Kind == record.Text || c.Kind == record.Null {
		return -1
	}
	digits, _ := strconv.Atoi(head[strings.LastIndexAny(head, "(,")+1:])
	return max(digits, 0)
}

func (c *conn) Create(ctx context.Context, table string, columns []sqldb.Column) error {
	return c.raw.Run(ctx, dialect.CreateSQL(table, columns))
}

func (c *conn) Prepare(_ context.Context, table string, columns []sqldb.Column, key []string) (func(context.Context, *record.Batch) error, error) {
	names, width := sqldb.Names(columns), len(columns)
	head := "INSERT INTO " + dialect.Name(table) + " (" + sqlconn.List(names) + ") OVERRIDING SYSTEM VALUE VALUES "
	tail := statement.OnConflict(names, key)
	insert := statement.InGroups(width, func(ctx context.Context, rows int) (func(context.Context, []record.Value) error, error) {
		return c.raw.Prepare(ctx, "insert_"+strconv.Itoa(rows), head+statement.Parameters(rows, width)+tail, rows*width)
	})
	return func(ctx context.Context, b *record.Batch) error {
		if key != nil {
			keepLast(b, names, key)
		}
		return insert(ctx, b.Values)
	}, nil
}

// keepLast leaves in b.Values the last row of each key, as one upsert cannot meet a row twice.
func keepLast(b *record.Batch, names, key []string) {
	places := make(map[string]int, b.Len())
	var id []byte
	for i := range b.Len() {
		id = id[:0]
		for _, name := range key {
			data := b.Row(i)[slices.Index(names, name)].Data
			id = append(binary.AppendUvarint(id, uint64(len(data))), data...)
		}
		at, repeated := places[string(id)]
		if !repeated {
			at = len(places)
			places[string(id)] = at
		}
		copy(b.Row(at), b.Row(i))
	}
	b.Values = b.Values[:len(places)*len(names)]
}

func (c *conn) Close() error {
	c.raw.Close()
	c.db.Close()
	return nil
}
