package mysqlconn

import (
	"context"
	"database/sql"
	"database/sql/driver"
	"fmt"
	"strings"
	"time"

	"github.com/garner/garner/internal/sqlconn"
	"github.com/garner/garner/record"
)

// Conn is one connection, for one goroutine at a time. All of its errors are explained.
type Conn struct {
	db      *DB
	raw     *sql.Conn
	id      int64
	spoiled bool
	// abandoned is set once a context has ended during a statement, which the server may still be running.
	abandoned bool
	open      *sql.Rows
}

// killDelay lets an abandoned statement finish opening its tables. MariaDB parses their triggers
// then, and after a kill has been seen to refuse later writes for a syntax error in a sound trigger.
const killDelay = 300 * time.Millisecond

// Spoil keeps the connection from being used again after Close.
func (c *Conn) Spoil() { c.spoiled = true }

// Close rolls back any transaction and gives up the connection. It is called once.
func (c *Conn) Close() {
	ctx, cancel := context.WithTimeout(context.Background(), 5*time.Second)
	defer cancel()
	if c.abandoned {
		time.Sleep(killDelay)
		_, _ = c.db.pool.ExecContext(ctx, fmt.Sprint("KILL ", c.id)) // it may have ended by itself
	}
	if c.open != nil {
		_ = c.open.Close() // database/sql would wait for it
	}
	if c.Run(ctx, "ROLLBACK") != nil || c.spoiled {
		c.discard()
	}
	_ = c.raw.Close()
}

func (c *Conn) discard() { _ = c.raw.Raw(func(any) error { return driver.ErrBadConn }) }

func (c *Conn) explain(ctx context.Context, err error) error {
	c.abandoned = c.abandoned || err != nil && ctx.Err() != nil
	return c.db.explain(ctx, err)
}

// Run runs statements that have no parameters, up to the first that fails.
func (c *Conn) Run(ctx context.Context, statements ...string) error {
	for _, statement := range statements {
		if _, err := c.Exec(ctx, statement); err != nil {
			return err
		}
	}
	return nil
}

// Exec runs a statement with a question mark for each of args, and gives how many rows it met.
func (c *Conn) Exec(ctx context.Context, statement string, args ...record.Value) (int64, error) {
	statement, err := Bind(statement, args)
	if err != nil {
		return 0, err
	}
	result, err := c.raw.ExecContext(ctx, statement)
	if err != nil {
		return 0, c.explain(ctx, err)
	}
	return result.RowsAffected()
}

// Prepare has the server parse a statement once. The connection is not used again after Close, which frees it.
func (c *Conn) Prepare(ctx context.Context, statement string) (func(context.Context, []record.Value) error, error) {
	c.Spoil()
	prepared, err := c.raw.PrepareContext(ctx, statement) //nolint:sqlclosecheck // it ends with the connection
	if err != nil {
		return nil, c.explain(ctx, err)
	}
	var args []any
	return func(ctx context.Context, values []record.Value) error {
		args = args[:0]
		for _, v := range values {
			args = append(args, parameter(v))
		}
		_, err := prepared.ExecContext(ctx, args...)
		return c.explain(ctx, err)
	}, nil
}

// parameter is [AppendLiteral] for a prepared statement.
func parameter(v record.Value) any {
	switch v.Kind {
	case record.Null, record.Absent:
		return nil
	case record.Bool:
		return v.Bool()
	case record.Int:
		return v.Int()
	case record.Float:
		return v.Float()
	case record.Timestamp, record.Instant:
		return appendDatetime(nil, v.Data)
	case record.Bytes:
		return v.AppendRaw([]byte{}) // nil would be null
	}
	return v.String()
}

// Bind puts args in place of a statement's question marks. Without args it leaves it as written.
func Bind(statement string, args []record.Value) (string, error) {
	if len(args) == 0 {
		return statement, nil
	}
	return sqlconn.Bind(statement, len(args), func(dst []byte, i int) []byte { return AppendLiteral(dst, args[i]) })
}

// Strings runs a query that gives a few rows. Null comes as "".
func (c *Conn) Strings(ctx context.Context, query string) (table [][]string, err error) {
	reader, err := c.Query(ctx, []string{query}, nil, nil)
	if err != nil {
		return nil, err
	}
	err = record.EachRow(reader, func(row []record.Value) error {
		cells := make([]string, len(row))
		for i, v := range row {
			if cells[i] = v.String(); v.Kind == record.Bytes { // as some of information_schema is
				cells[i] = string(v.AppendRaw(nil))
			}
		}
		table = append(table, cells)
		return nil
	})
	return table, err
}

// Query streams the rows of one or more queries with the same columns, as [sqlconn.NewReader] does.
// after, if not nil, is called when they have ended, with or without an error.
func (c *Conn) Query(ctx context.Context, queries []string, types []record.Kind, after func() error) (record.Reader, error) {
	r := &rows{ctx: ctx, conn: c, queries: queries, after: after}
	columns, err := r.start()
	if err != nil {
		_ = r.Close() // the first error says more
		return nil, c.explain(ctx, err)
	}
	return sqlconn.NewReader(r, columns, types)
}

func kindOf(sqlType string) record.Kind {
	switch strings.TrimPrefix(sqlType, "UNSIGNED ") {
	case "TINYINT", "SMALLINT", "MEDIUMINT", "INT", "BIGINT", "YEAR":
		return record.Int
	case "DECIMAL":
		return record.Decimal
	case "FLOAT", "DOUBLE":
		return record.Float
	case "DATE":
		return record.Date
	case "DATETIME":
		return record.Timestamp
	case "TIMESTAMP":
		return record.Instant
	case "JSON":
		return record.JSON
	case "BINARY", "VARBINARY", "TINYBLOB", "BLOB", "MEDIUMBLOB", "LONGBLOB", "BIT", "GEOMETRY", "VECTOR":
		return record.Bytes
	}
	return record.Text
}

type rows struct {
	ctx     context.Context
	conn    *Conn
	queries []string // yet to be run
	after   func() error
	cells   [][]byte
	targets []any
}

func (r *rows) start() ([]sqlconn.Column, error) {
	if err := r.advance(); err != nil {
		return nil, err
	}
	types, err := r.conn.open.ColumnTypes()
	columns := make([]sqlconn.Column, len(types))
	r.cells = make([][]byte, len(types))
	for i, t := range types {
		columns[i] = sqlconn.Column{Name: t.Name(), Kind: kindOf(t.DatabaseTypeName())}
		r.targets = append(r.targets, (*sql.RawBytes)(&r.cells[i]))
	}
	return columns, err
}

func (r *rows) advance() (err error) {
	r.conn.open, err = r.conn.raw.QueryContext(r.ctx, r.queries[0]) //nolint:rowserrcheck // Next does
	r.queries = r.queries[1:]
	return err
}

func (r *rows) Next() ([][]byte, error) {
	for !r.conn.open.Next() {
		err := r.conn.open.Err()
		if err != nil || len(r.queries) == 0 {
			return nil, r.conn.explain(r.ctx, err)
		}
		if err := r.advance(); err != nil {
			return nil, r.conn.explain(r.ctx, err)
		}
	}
	if err := r.conn.open.Scan(r.targets...); err != nil {
		return nil, r.conn.explain(r.ctx, err)
	}
	return r.cells, nil
}

func (r *rows) Close() (err error) {
	if r.conn.open != nil {
		err, r.conn.open = r.conn.open.Close(), nil
	}
	if r.after != nil {
		if afterErr := r.after(); err == nil {
			err = afterErr
		}
	}
	return r.conn.explain(r.ctx, err)
}
