// Package warehouse keeps every version of every row in SQL tables that any client can read.
//
// It is one front that owns the rules (types, identity, what counts as a change) over a narrow
// [Dialect] for each database. Open one with the sqlite, postgres or mysql subpackage.
package warehouse

import (
	"context"
	"errors"

	"github.com/garner/garner/record"
)

// Warehouse is a database of tables with their history. It is safe for concurrent use.
type Warehouse struct {
	dialect Dialect
}

// New gives the warehouse in a database. Programs call the Open of a dialect's package instead.
func New(dialect Dialect) *Warehouse { return &Warehouse{dialect: dialect} }

// Close frees the database.
func (w *Warehouse) Close() error { return w.dialect.Close() }

// view is a read-only session whose catalog has been read.
type view struct {
	Session
	catalog *catalog
}

func (w *Warehouse) openView(ctx context.Context) (*view, error) {
	session, err := w.dialect.Read(ctx)
	if err != nil {
		return nil, err
	}
	catalog, err := readCatalog(ctx, session)
	if err != nil {
		return nil, errors.Join(err, session.Close())
	}
	return &view{Session: session, catalog: catalog}, nil
}

// read runs look in a view of its own.
func (w *Warehouse) read(ctx context.Context, look func(*view) error) error {
	v, err := w.openView(ctx)
	if err != nil {
		return err
	}
	return errors.Join(look(v), v.Close())
}

// stream gives the reader that open makes, in a view that ends when the reader is closed.
func (w *Warehouse) stream(ctx context.Context, open func(*view) (record.Reader, error)) (record.Reader, error) {
	v, err := w.openView(ctx)
	if err != nil {
		return nil, err
	}
	reader, err := open(v)
	if err != nil {
		return nil, errors.Join(err, v.Close())
	}
	return &viewReader{Reader: reader, view: v}, nil
}

type viewReader struct {
	record.Reader
	view *view
}

func (r *viewReader) Close() error { return errors.Join(r.Reader.Close(), r.view.Close()) }

// Query runs one read-only SQL statement, in the database's own dialect.
func (w *Warehouse) Query(ctx context.Context, sql string) (record.Reader, error) {
	return w.stream(ctx, func(v *view) (record.Reader, error) { return v.Query(ctx, sql, nil) })
}
