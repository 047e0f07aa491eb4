package postgresconn

import (
	"cmp"
	"context"
	"io"
	"strconv"
	"strings"
	"time"

	"github.com/jackc/pgx/v5/pgconn"
	"github.com/jackc/pgx/v5/pgtype"
	"github.com/jackc/pgx/v5/pgxpool"

	"github.com/garner/garner/internal/sqlconn"
	"github.com/garner/garner/record"
)

// Conn is one connection, for one goroutine at a time. All of its errors are explained.
type Conn struct {
	db      *DB
	raw     *pgconn.PgConn
	pooled  *pgxpool.Conn // nil outside the pool
	spoiled bool
}

// Spoil keeps the connection from being used again after Close.
func (c *Conn) Spoil() { c.spoiled = true }

// Close rolls back any transaction and gives up the connection. It is called once.
func (c *Conn) Close() {
	ctx, cancel := context.WithTimeout(context.Background(), 5*time.Second)
	defer cancel()
	if c.raw.TxStatus() != 'I' && c.raw.Exec(ctx, "ROLLBACK").Close() != nil || c.spoiled {
		_ = c.raw.Close(ctx) // the server rolls back what a closed connection leaves
	}
	if c.pooled != nil {
		c.pooled.Release()
	}
}

// Run runs statements that have no parameters, in one round trip.
func (c *Conn) Run(ctx context.Context, statements ...string) error {
	return c.db.explain(ctx, c.raw.Exec(ctx, strings.Join(statements, ";\n")).Close())
}

// Script is Run for statements of which the last gives a few rows. Null comes as "".
func (c *Conn) Script(ctx context.Context, script string) ([][]string, error) {
	results, err := c.raw.Exec(ctx, script).ReadAll()
	if err != nil {
		return nil, c.db.explain(ctx, err)
	}
	var rows [][]string
	for _, cells := range results[len(results)-1].Rows {
		row := make([]string, len(cells))
		for i, cell := range cells {
			row[i] = string(cell)
		}
		rows = append(rows, row)
	}
	return rows, nil
}

// Commit commits, and fails where an earlier error has doomed the transaction.
func (c *Conn) Commit(ctx context.Context) error {
	return c.Run(ctx, "SELECT", "COMMIT") // COMMIT alone would roll back and report success
}

// Exec runs a statement with a question mark for each of args, and gives how many rows it met.
func (c *Conn) Exec(ctx context.Context, sql string, args ...record.Value) (int64, error) {
	result, err := c.send(ctx, sql, args, nil)
	if err != nil {
		return 0, err
	}
	tag, err := result.Close()
	return tag.RowsAffected(), c.db.explain(ctx, err)
}

// Prepare has the server parse a statement once, under a name. It reads each of its count parameters as text of the
// type that the place calls for. The connection is not used again after Close.
func (c *Conn) Prepare(ctx context.Context, name, sql string, count int) (func(context.Context, []record.Value) error, error) {
	sql, _, err := bind(sql, make([]record.Value, count))
	if err != nil {
		return nil, err
	}
	c.Spoil()
	if _, err := c.raw.Prepare(ctx, name, sql, nil); err != nil {
		return nil, c.db.explain(ctx, err)
	}
	return func(ctx context.Context, args []record.Value) error {
		_, err := c.raw.ExecPrepared(ctx, name, parameters(args), nil, nil).Close()
		return c.db.explain(ctx, err)
	}, nil
}

// Query runs one statement, and streams its rows as [sqlconn.NewReader] does. Without args it runs
// as written. after, if not nil, is called when the statement has ended, with or without an error.
func (c *Conn) Query(ctx context.Context, sql string, types []record.Kind, args []record.Value, after func() error) (record.Reader, error) {
	r := &rows{ctx: ctx, db: c.db, after: after}
	kinds := types
	if types == nil {
		description, err := c.describe(ctx, sql, args)
		if err != nil {
			_ = r.Close() // the first error says more
			return nil, err
		}
		for _, field := range description {
			kinds = append(kinds, kindOf(field.DataTypeOID))
		}
	}
	formats := make([]int16, len(kinds))
	for i, kind := range kinds {
		if kind == record.Bytes {
			formats[i] = pgtype.BinaryFormatCode
		}
	}
	var err error
	if r.result, err = c.send(ctx, sql, args, formats); err != nil {
		_ = r.Close() // the first error says more
		return nil, err
	}
	var columns []sqlconn.Column
	for _, field := range r.result.FieldDescriptions() {
		columns = append(columns, sqlconn.Column{Name: field.Name, Kind: kindOf(field.DataTypeOID)})
	}
	return sqlconn.NewReader(r, columns, types)
}

// describe gives the columns of a query without running it, and refuses a statement that has none.
func (c *Conn) describe(ctx context.Context, sql string, args []record.Value) ([]pgconn.FieldDescription, error) {
	sql, oids, err := bind(sql, args)
	if err != nil {
		return nil, err
	}
	statement, err := c.raw.Prepare(ctx, "", sql, oids)
	if err != nil {
		return nil, c.db.explain(ctx, err)
	}
	if len(statement.Fields) == 0 {
		return nil, sqlconn.ErrNotAQuery
	}
	return statement.Fields, nil
}

func (c *Conn) send(ctx context.Context, sql string, args []record.Value, resultFormats []int16) (*pgconn.ResultReader, error) {
	sql, oids, err := bind(sql, args)
	if err != nil {
		return nil, err
	}
	return c.raw.ExecParams(ctx, sql, parameters(args), oids, nil, resultFormats), nil
}

func parameters(args []record.Value) [][]byte {
	values := make([][]byte, len(args))
	for i, arg := range args {
		if arg.IsNull() {
			continue
		}
		if values[i] = arg.Data; arg.Data == nil {
			values[i] = []byte{} // nil would be null
		}
	}
	return values
}

func bind(sql string, args []record.Value) (bound string, oids []uint32, err error) {
	if len(args) == 0 {
		return sql, nil, nil
	}
	bound, err = sqlconn.Bind(sql, len(args), func(dst []byte, i int) []byte {
		oids = append(oids, parameterTypes[args[i].Kind])
		return strconv.AppendInt(append(dst, '$'), int64(i+1), 10)
	})
	return bound, oids, err
}

// parameterTypes leaves the type of Text and Null to the server, which takes it from the context.
var parameterTypes = map[record.Kind]uint32{
	record.Bool: pgtype.BoolOID, record.Int: pgtype.Int8OID, record.Decimal: pgtype.NumericOID,
	record.Float: pgtype.Float8OID, record.Date: pgtype.DateOID, record.Timestamp: pgtype.TimestampOID,
	record.Instant: pgtype.TimestamptzOID, record.JSON: pgtype.JSONBOID, record.Bytes: pgtype.ByteaOID,
}

func kindOf(oid uint32) record.Kind {
	switch oid {
	case pgtype.Int2OID, pgtype.Int4OID, pgtype.OIDOID:
		return record.Int
	case pgtype.Float4OID:
		return record.Float
	case pgtype.JSONOID:
		return record.JSON
	}
	for kind, itsOID := range parameterTypes {
		if itsOID == oid {
			return kind
		}
	}
	return record.Text
}

type rows struct {
	ctx    context.Context
	db     *DB
	result *pgconn.ResultReader
	after  func() error
}

func (r *rows) Next() ([][]byte, error) {
	if !r.result.NextRow() {
		return nil, nil
	}
	return r.result.Values(), nil
}

func (r *rows) Close() (err error) {
	if r.result != nil {
		_, err = r.result.Close()
	}
	if r.after != nil {
		if afterErr := r.after(); err == nil {
			err = afterErr
		}
	}
	return r.db.explain(r.ctx, err)
}

// Copy adds rows to the quoted columns of a table. next gives chunks of rows, each row begun by
// [AppendRowStart], and then io.EOF. freeze may be set if the transaction has created the table,
// and saves its first readers from writing it all again.
func (c *Conn) Copy(ctx context.Context, table, columns string, freeze bool, next func() ([]byte, error)) error {
	const header, trailer = "PGCOPY\n\xff\r\n\x00" + "\x00\x00\x00\x00" + "\x00\x00\x00\x00", "\xff\xff"
	rows := &sqlconn.ChunkReader{Next: next}
	data := io.MultiReader(strings.NewReader(header), rows, strings.NewReader(trailer))
	_, err := c.raw.CopyFrom(ctx, data, "COPY "+table+" ("+columns+") FROM STDIN (FORMAT binary, FREEZE "+strconv.FormatBool(freeze)+")")
	return cmp.Or(rows.Err, c.db.explain(ctx, err))
}

// Literal gives text as a string constant.
func Literal(text string) string { return "'" + strings.ReplaceAll(text, "'", "''") + "'" }
