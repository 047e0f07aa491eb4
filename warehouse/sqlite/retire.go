package sqlite

import (
	"context"
	"errors"
	"fmt"

	"github.com/garner/garner/internal/sqlconn"
	"github.com/garner/garner/warehouse"
	"github.com/garner/garner/warehouse/internal/sqltext"
)

// Retire sets the tables aside until the commit. Readers would not mind a drop, as they keep their own view of the
// file. But SQLite reads and copies each page that a transaction has freed before it uses it again.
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
		// In the old way of renaming, users' views and triggers go on naming what takes the table's place.
		statements := []string{view(l).drop(), "PRAGMA legacy_alter_table = ON"}
		for _, o := range found {
			if o.isTrigger() {
				statements = append(statements, o.drop())
			}
		}
		for i, o := range tables(l) {
			aside := object{kind: o.kind, name: sqltext.ObjectName(l, fmt.Sprint("retired_", i))}
			statements = append(statements, "ALTER TABLE "+sqlconn.Quote(o.name)+" RENAME TO "+aside.name)
			t.retired = append(t.retired, aside.drop())
		}
		return errors.Join(t.conn.ExecAll(ctx, statements...), t.conn.Exec(context.WithoutCancel(ctx), "PRAGMA legacy_alter_table = OFF"))
	})
}

func (t *tx) Index(ctx context.Context, l *warehouse.Layout, column int) error {
	_, err := t.Exec(ctx, fmt.Sprintf("CREATE INDEX IF NOT EXISTS %s ON %s (%s)",
		sqltext.IndexName(l, column), sqlconn.Quote(l.Current), sqlconn.Quote(l.Columns[column].Name)))
	return err
}
