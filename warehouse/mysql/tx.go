package mysql

import (
	"context"
	"fmt"
	"strings"
	"time"

	"github.com/garner/garner/internal/sqlconn/mysqlconn"
	"github.com/garner/garner/record"
	"github.com/garner/garner/warehouse"
	"github.com/garner/garner/warehouse/internal/feed"
	"github.com/garner/garner/warehouse/internal/sqltext"
)

// tx is a transaction on the connection that holds the writers' lock.
type tx struct {
	*session
	db        *mysqlconn.DB
	collation string
	method    mysqlconn.Method
	maxPacket int

	// side changes the schema, which would commit the transaction. It is opened when first needed.
	side *mysqlconn.Conn
	// journaled is set while the journal, and maybe shadows, wait to be settled.
	journaled bool
	// views gives, by the name of each new view, what is left to run once its tables have been swapped in.
	views   map[string][]string
	claimed map[int64]bool
	bulk    *bulk // the one that is being filled, if any
}

func (t *tx) Exec(ctx context.Context, sql string, args ...record.Value) (int64, error) {
	return t.conn.Exec(ctx, sql, args...)
}

func (t *tx) createTable(name string, parts, key []string) string {
	if len(key) > 0 {
		parts = append(parts, "PRIMARY KEY ("+sqltext.List(key)+")")
	}
	return fmt.Sprintf("CREATE TABLE %s (%s) ENGINE = InnoDB ROW_FORMAT = DYNAMIC CHARACTER SET utf8mb4 COLLATE %s",
		quote(name), strings.Join(parts, ", "), t.collation)
}

func (t *tx) createPlain(name string, columns []warehouse.ColumnType, key []string) string {
	var parts []string
	for _, column := range columns {
		parts = append(parts, quote(column.Name)+" "+sqlTypes[column.Type])
	}
	return t.createTable(name, parts, key)
}

func (t *tx) CreatePlain(ctx context.Context, table string, columns []warehouse.ColumnType, key []string) error {
	if taken, err := t.Exists(ctx, table); err != nil {
		return err
	} else if taken {
		return fmt.Errorf("table %q exists already", table)
	}
	shadow := newShadowName()
	if err := t.buildShadows(ctx, t.createPlain(shadow, columns, key)); err != nil {
		return err
	}
	t.shadows[table] = shadow
	return nil
}

func (t *tx) Insert(ctx context.Context, table string, rows *record.Batch) error {
	chunks := feed.Rows(rows.Len(), func(dst []byte, i int) ([]byte, error) { return t.method.AppendRow(dst, rows.Row(i)), nil })
	return t.conn.Load(ctx, t.method, t.Name(table), sqltext.List(sqltext.FieldNames(rows)), chunks)
}

func (t *tx) loadVersions(ctx context.Context, conn *mysqlconn.Conn, l *warehouse.Layout, table string, chunks feed.Next) error {
	return explainLimit(conn.Load(ctx, t.method, table, sqltext.Stored(l, ""), chunks))
}

func (t *tx) Append(ctx context.Context, l *warehouse.Layout, versions *warehouse.Versions) error {
	if len(versions.Stamps) == 0 {
		return nil
	}
	if err := t.addToHistory(ctx, l, versions); err != nil {
		return err
	}
	return t.applyNewest(ctx, l, sqltext.NewestOf(l, t.Name(l.History), versions))
}

func (t *tx) addToHistory(ctx context.Context, l *warehouse.Layout, versions *warehouse.Versions) error {
	if err := t.admitKeys(ctx, l, versions); err != nil {
		return err
	}
	return t.loadVersions(ctx, t.conn, l, t.Name(l.History), t.encoder(l).Chunks(versions))
}

// applyNewest brings into the current table those versions h that meet a condition, each of which
// must be its key's newest. It updates in place, for the sake of users' foreign keys.
func (t *tx) applyNewest(ctx context.Context, l *warehouse.Layout, condition string) error {
	history, current := t.Name(l.History), t.Name(l.Current)
	return explainLimit(t.conn.Run(ctx,
		fmt.Sprintf("DELETE c FROM %s h STRAIGHT_JOIN %s c FORCE INDEX (PRIMARY) ON %s WHERE h._op = 'delete' AND %s",
			history, current, sqltext.SameKey(l, "c", "h"), condition),
		fmt.Sprintf("INSERT INTO %s (%s) SELECT %s FROM %s h WHERE h._op <> 'delete' AND %s ON DUPLICATE KEY UPDATE %s",
			current, sqltext.Stored(l, ""), sqltext.Stored(l, "h."), history, condition, sqltext.Each(sqltext.NotKey(l), "@ = h.@", ", "))))
}

func (t *tx) Refresh(ctx context.Context, l *warehouse.Layout) error {
	history := t.Name(l.History)
	if err := t.conn.Run(ctx, fmt.Sprintf("DELETE c FROM %s c LEFT JOIN %s h ON %s WHERE h._seq IS NULL",
		t.Name(l.Current), history, sqltext.SameKey(l, "c", "h"))); err != nil {
		return err
	}
	return t.applyNewest(ctx, l, sqltext.IsNewest(l, history))
}

// Scrub can do nothing: deleted rows stay in the files until the server reuses their room, and in its logs.
func (*tx) Scrub(context.Context) error { return nil }

func (t *tx) Commit(ctx context.Context) error {
	if err := t.writeJournal(ctx); err != nil {
		return err
	}
	if err := t.conn.Run(ctx, "COMMIT"); err != nil || !t.journaled {
		return err
	}
	if err := settle(ctx, t.conn); err != nil {
		return fmt.Errorf("the load is committed, and garner's next command will put its tables in place: %w", err)
	}
	t.journaled = false
	return nil
}

func (t *tx) Close() error {
	if t.closed {
		return nil
	}
	if t.bulk != nil {
		t.bulk.stop()
	}
	if t.side != nil {
		t.side.Close()
	}
	err := t.session.Close()
	if t.journaled {
		_ = t.clearUp() // what it leaves is harmless, and the next writer clears that
	}
	return err
}

// clearUp settles on a new connection, since the transaction's may have died.
func (t *tx) clearUp() error {
	ctx, cancel := context.WithTimeout(context.Background(), 10*time.Second)
	defer cancel()
	conn, err := t.db.Connect(ctx)
	if err != nil {
		return err
	}
	conn.Spoil()
	defer conn.Close()
	if locked, err := tryLock(ctx, conn, 1); !locked {
		return err
	}
	return settle(ctx, conn)
}
