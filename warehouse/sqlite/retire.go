package sqlite

import (
	"context"
	"fmt"

	"github.com/garner/garner/internal/sqlconn"
	"github.com/garner/garner/warehouse"
	"github.com/garner/garner/warehouse/internal/sqltext"
)

// Retire drops the tables at once: readers keep their own view of the file.
func (t *tx) Retire(ctx context.Context, l *warehouse.Layout) error {
	return t.do(ctx, func() error {
		if err := t.refuseUsersColumns(ctx, l); err != nil {
			return err
		}
		found, err := t.objects(ctx, l)
		if err != nil {
			return err
		}
		t.inherited = append(t.inherited, usersObjects(l, found)...)
		return t.conn.ExecAll(ctx, view(l).drop(), tables(l)[0].drop(), tables(l)[1].drop())
	})
}

func (t *tx) Index(ctx context.Context, l *warehouse.Layout, column int) error {
	_, err := t.Exec(ctx, fmt.Sprintf("CREATE INDEX IF NOT EXISTS %s ON %s (%s)",
		sqltext.IndexName(l, column), sqlconn.Quote(l.Current), sqlconn.Quote(l.Columns[column].Name)))
	return err
}
