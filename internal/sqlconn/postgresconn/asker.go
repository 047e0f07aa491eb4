package postgresconn

import (
	"bytes"
	"context"
	"crypto/rand"
	"errors"
	"slices"
	"time"

	"github.com/jackc/pgx/v5/pgconn"

	"github.com/garner/garner/internal/sqlconn"
	"github.com/garner/garner/record"
)

// askerSettings last for the connection. At read committed, a query that has waited for a table's rewrite sees the new rows.
const askerSettings = "SET extra_float_digits = 3; SET bytea_output = hex; SET jit = off; SET default_transaction_isolation = 'read committed'"

// asker is a connection that runs the same queries again and again, each in one round trip and a transaction of its own.
type asker struct {
	conn       *Conn
	statements map[string]*pgconn.StatementDescription
	batch      record.Batch
	row        []record.Value
	kinds      []record.Kind
}

// NewAsker connects outside the pool.
func (db *DB) NewAsker(ctx context.Context) (sqlconn.Asker, error) {
	conn, err := db.Connect(ctx)
	if err != nil {
		return nil, err
	}
	if err := conn.Run(ctx, askerSettings); err != nil {
		conn.Close()
		return nil, err
	}
	return &asker{conn: conn, statements: map[string]*pgconn.StatementDescription{}}, nil
}

func (a *asker) Ask(ctx context.Context, sql string, types []record.Kind, args []record.Value, visit func([]record.Value) error) error {
	for {
		err := a.ask(ctx, sql, types, args, visit)
		// A statement that was prepared before a column changed its type is refused, before it gives any row.
		if fault, is := errors.AsType[*pgconn.PgError](err); !is || fault.Routine != "RevalidateCachedQuery" {
			return err
		}
		if err := a.forget(ctx); err != nil {
			return err
		}
	}
}

func (a *asker) forget(ctx context.Context) error {
	clear(a.statements)
	return a.conn.Run(ctx, "DEALLOCATE ALL")
}

func (a *asker) ask(ctx context.Context, sql string, types []record.Kind, args []record.Value, visit func([]record.Value) error) error {
	result, err := a.start(ctx, sql, args)
	if err != nil {
		return a.conn.db.explain(ctx, err)
	}
	a.kinds = a.kinds[:0]
	for i, field := range result.FieldDescriptions() {
		if a.kinds = append(a.kinds, types[i]); types[i] != record.Text && field.DataTypeOID != parameterTypes[types[i]] {
			a.kinds[i] = sqlconn.Widened(types[i], kindOf(field.DataTypeOID))
		}
	}
	for result.NextRow() {
		a.batch.Buffer, a.row = a.batch.Buffer[:0], a.row[:0]
		for i, cell := range result.Values() {
			v := record.Value{Kind: a.kinds[i], Data: cell}
			switch {
			case cell == nil:
				v.Kind = record.Null
			case v.Kind == record.Text, v.Kind == record.Bytes && bytes.HasPrefix(cell, []byte(`\x`)):
			default:
				v = sqlconn.Canonical(&a.batch, v.Kind, cell)
			}
			a.row = append(a.row, v)
		}
		if err := visit(a.row); err != nil {
			return err
		}
	}
	_, err = result.Close()
	return a.conn.db.explain(ctx, err)
}

func (a *asker) start(ctx context.Context, sql string, args []record.Value) (*pgconn.ResultReader, error) {
	if len(sql) > sqlconn.KeptStatementBytes {
		return a.conn.send(ctx, sql, args, nil)
	}
	fits := func(oid uint32, arg record.Value) bool {
		return arg.Kind == record.Text || parameterTypes[arg.Kind] == oid
	}
	statement := a.statements[sql]
	if statement == nil || !slices.EqualFunc(statement.ParamOIDs, args, fits) {
		var err error
		if statement, err = a.prepare(ctx, sql, args); err != nil {
			return nil, err
		}
	}
	return a.conn.raw.ExecStatement(ctx, statement, parameters(args), nil, nil), nil
}

func (a *asker) prepare(ctx context.Context, sql string, args []record.Value) (*pgconn.StatementDescription, error) {
	if len(a.statements) == sqlconn.KeptStatements || a.statements[sql] != nil {
		if err := a.forget(ctx); err != nil {
			return nil, err
		}
	}
	bound, oids, err := bind(sql, args)
	if err != nil {
		return nil, err
	}
	a.statements[sql], err = a.conn.raw.Prepare(ctx, rand.Text(), bound, oids)
	return a.statements[sql], err
}

// Close closes the connection, which stops a query whose rows have not all been read.
func (a *asker) Close() {
	ctx, cancel := context.WithTimeout(context.Background(), 5*time.Second)
	defer cancel()
	_ = a.conn.raw.Close(ctx) // it has written nothing
	select {
	case <-a.conn.raw.CleanupDone(): // which asks the server to cancel a query whose context has ended
	case <-ctx.Done():
	}
}
