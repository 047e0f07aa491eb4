package mysqlconn

import (
	"context"

	"github.com/garner/garner/internal/sqlconn"
	"github.com/garner/garner/record"
)

// asker is a connection that runs queries, each in one round trip and a transaction of its own.
type asker struct {
	conn  *Conn
	batch record.Batch
	row   []record.Value
}

// NewAsker takes a connection for good.
func (db *DB) NewAsker(ctx context.Context) (sqlconn.Asker, error) {
	conn, err := db.Connect(ctx)
	if err != nil {
		return nil, err
	}
	conn.Spoil()
	// Trying every order of a few dozen joined tables would take the planner hours.
	err = conn.Run(ctx, "SET SESSION TRANSACTION ISOLATION LEVEL REPEATABLE READ, READ ONLY", "SET optimizer_search_depth = 3")
	if err != nil {
		conn.Close()
		return nil, err
	}
	return &asker{conn: conn}, nil
}

func (a *asker) Ask(ctx context.Context, sql string, types []record.Kind, args []record.Value, visit func([]record.Value) error) error {
	sql, err := Bind(sql, args)
	if err != nil {
		return err
	}
	r := &rows{ctx: ctx, conn: a.conn, queries: []string{sql}}
	columns, err := r.start()
	if err != nil {
		return a.conn.explain(ctx, err)
	}
	for {
		cells, err := r.Next()
		if err != nil {
			return err
		} else if cells == nil {
			return r.Close()
		}
		a.batch.Buffer, a.row = a.batch.Buffer[:0], a.row[:0]
		for i, cell := range cells {
			var v record.Value
			if cell != nil {
				v = sqlconn.Canonical(&a.batch, sqlconn.Widened(types[i], columns[i].Kind), cell)
			}
			a.row = append(a.row, v)
		}
		if err := visit(a.row); err != nil {
			a.conn.abandoned = true // or else Close would read all the other rows
			return err
		}
	}
}

// Close closes the connection, and stops a query that has not ended.
func (a *asker) Close() { a.conn.Close() }
