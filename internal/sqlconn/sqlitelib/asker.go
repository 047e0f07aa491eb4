package sqlitelib

import (
	"context"

	"github.com/garner/garner/internal/sqlconn"
	"github.com/garner/garner/record"
)

// Asker is a connection that runs the same queries again and again, and so keeps them compiled.
type Asker struct {
	conn       *Conn
	statements map[string]*Stmt
	batch      record.Batch
	schema     record.Schema
}

// NewAsker takes over a connection.
func NewAsker(conn *Conn) *Asker { return &Asker{conn: conn, statements: map[string]*Stmt{}} }

// Ask visits the rows of a query, as values of the given types. After an error the Asker must be closed.
func (a *Asker) Ask(ctx context.Context, sql string, types []record.Kind, args []record.Value, visit func([]record.Value) error) error {
	a.schema.Fields = a.schema.Fields[:0]
	for _, kind := range types {
		a.schema.Fields = append(a.schema.Fields, record.Field{Type: kind})
	}
	return a.conn.Do(ctx, func() (err error) {
		s := a.statements[sql]
		if s == nil {
			if s, err = a.conn.Prepare(sql); err != nil {
				return err
			}
			if len(sql) > sqlconn.KeptStatementBytes {
				defer s.Close()
			} else {
				a.keep(sql, s)
			}
		}
		s.BindRow(0, args)
		for {
			if more, err := s.Step(); !more {
				return err
			}
			a.batch.Reset(&a.schema)
			row := a.batch.AddRow(1)
			s.scan(&a.batch, row, a.schema.Fields)
			if err := visit(row); err != nil {
				return err
			}
		}
	})
}

func (a *Asker) keep(sql string, s *Stmt) {
	if len(a.statements) == sqlconn.KeptStatements {
		a.forget()
	}
	a.statements[sql] = s
}

func (a *Asker) forget() {
	for _, s := range a.statements {
		s.Close()
	}
	clear(a.statements)
}

// Close closes the connection.
func (a *Asker) Close() error {
	a.forget()
	return a.conn.Close()
}
