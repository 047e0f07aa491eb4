package sqlite

import (
	"context"
	"sync"

	"github.com/garner/garner/warehouse"
)

func (t *tx) Create(ctx context.Context, l *warehouse.Layout) (warehouse.Bulk, error) {
	var shape fileShape
	err := t.do(ctx, func() (err error) {
		// SQLite judges the names and the columns now, even if the tables are then built without it.
		err = t.conn.ExecAll(ctx, watchTableSQL, "SAVEPOINT bulk", tables(l)[0].sql, tables(l)[1].sql)
		if err != nil || t.dialect.options.Plain {
			return err
		}
		if shape, err = t.shape(ctx); err != nil || !shape.ordinary {
			return err
		}
		return t.conn.Exec(ctx, "ROLLBACK TO bulk")
	})
	switch {
	case err != nil:
		return nil, err
	case shape.ordinary:
		return t.newPageBulk(ctx, l, shape.pageSize)
	}
	return &sqlBulk{ctx: ctx, tx: t, layout: l}, nil
}

// sqlBulk fills a new table by SQL, one writer at a time.
type sqlBulk struct {
	ctx    context.Context
	tx     *tx
	layout *warehouse.Layout
	mutex  sync.Mutex
}

func (b *sqlBulk) NewWriter() func(*warehouse.Versions) error {
	return func(versions *warehouse.Versions) error {
		b.mutex.Lock()
		defer b.mutex.Unlock()
		return b.tx.do(b.ctx, func() error { return b.tx.insertVersions(b.layout, versions) })
	}
}

func (b *sqlBulk) Finish(ctx context.Context, _ warehouse.SortedKeys) error {
	t, l := b.tx, b.layout
	return t.do(ctx, func() error {
		index := indexes(l)
		err := t.conn.ExecAll(ctx, copyAllSQL(l), index[0].sql, index[1].sql, "RELEASE bulk")
		if err != nil {
			return err
		}
		return t.equip(ctx, l)
	})
}

func (b *sqlBulk) Abort(ctx context.Context) error { return b.tx.undoBulk(ctx) }

func (t *tx) undoBulk(ctx context.Context) error {
	return t.do(ctx, func() error { return t.conn.ExecAll(ctx, "ROLLBACK TO bulk", "RELEASE bulk") })
}

// equip adds the triggers and the view to new tables.
func (t *tx) equip(ctx context.Context, l *warehouse.Layout) error {
	if _, err := t.watch(ctx, l); err != nil {
		return err
	}
	t.claimed = append(t.claimed, l.ID)
	return t.make(ctx, triggersAndView(l)...)
}
