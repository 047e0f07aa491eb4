package postgres

import (
	"context"
	"crypto/rand"
	"fmt"
	"strings"
	"time"

	"github.com/garner/garner/internal/sqlconn/postgresconn"
	"github.com/garner/garner/warehouse"
	"github.com/garner/garner/warehouse/internal/feed"
	"github.com/garner/garner/warehouse/internal/sqltext"
)

// stagePrefix starts the name of a table that no committed load has taken over.
const stagePrefix = "_garner_stage_"

// bulk fills the two tables at once, because one connection keeps only one of the server's cores busy.
//
// The transaction fills the history. A second connection fills the current table under a stage name
// and commits it, and the transaction then renames it, so that it still appears with the commit or
// never. A staged table that a crash leaves behind is dropped by the next writer.
type bulk struct {
	tx     *tx
	layout *warehouse.Layout
	feed   *feed.Feed
	second *postgresconn.Conn // nil if the server allows none
	stage  string
}

func (t *tx) Create(ctx context.Context, l *warehouse.Layout) (warehouse.Bulk, error) {
	if err := checkNames(l.Columns); err != nil {
		return nil, err
	}
	if err := t.conn.Run(ctx, "SAVEPOINT bulk", t.createTable(l, l.History)); err != nil {
		return nil, err
	}
	b := &bulk{tx: t, layout: l, stage: stagePrefix + strings.ToLower(rand.Text())}
	loaders := []func(feed.Next) error{func(chunks feed.Next) error { return b.fillHistory(ctx, chunks) }}
	var err error
	if b.second, err = t.db.Connect(ctx); err == nil {
		loaders = append(loaders, func(chunks feed.Next) error { return b.fillStage(ctx, chunks) })
	} else if postgresconn.Code(err) != "53300" { // too many connections
		return nil, err
	}
	b.feed = feed.Start(ctx, loaders...)
	t.bulk = b
	return b, nil
}

func (t *tx) createTable(l *warehouse.Layout, name string) string {
	var columns []string
	for i, column := range l.Stored() {
		definition := quote(column.Name) + " " + typeOf(column.Type)
		if sqltext.Required(l, i) {
			definition += " NOT NULL"
		}
		columns = append(columns, definition)
	}
	return fmt.Sprintf("CREATE TABLE %s (%s)", t.Name(name), strings.Join(columns, ", "))
}

func (b *bulk) NewWriter() func(*warehouse.Versions) error { return b.feed.NewWriter(encoder) }

func (b *bulk) fillHistory(ctx context.Context, chunks feed.Next) error {
	t, l := b.tx, b.layout
	if err := copyChunks(ctx, t.conn, t.Name(l.History), sqltext.Stored(l, ""), true, chunks); err != nil {
		return err
	}
	return explainLimit(t.conn.Run(ctx, t.historyIndexes(l)...))
}

func (b *bulk) fillStage(ctx context.Context, chunks feed.Next) error {
	t, l := b.tx, b.layout
	if err := b.second.Run(ctx, beginWrite, t.createTable(l, b.stage)); err != nil {
		return err
	}
	if err := copyChunks(ctx, b.second, t.Name(b.stage), sqltext.Stored(l, ""), true, chunks); err != nil {
		return err
	}
	return explainLimit(b.second.Run(ctx, t.keyIndex(l, b.stage, b.stage+"_key"), t.analyze(b.stage)))
}

func (b *bulk) Finish(ctx context.Context, _ warehouse.SortedKeys) error {
	t, l := b.tx, b.layout
	defer b.stop()
	if err := b.feed.Finish(); err != nil {
		return err
	}
	current, err := b.makeCurrent(ctx)
	if err != nil {
		return err
	}
	if err := t.conn.Run(ctx, append(current, t.historyDefaults(l), t.analyze(l.History),
		"SELECT "+t.raiseSequence(l, "(SELECT max(_seq) FROM "+t.Name(l.History)+")"), "RELEASE bulk")...); err != nil {
		return err
	}
	return t.install(ctx, l)
}

// makeCurrent gives the statements by which the transaction gets its current table.
func (b *bulk) makeCurrent(ctx context.Context) ([]string, error) {
	t, l := b.tx, b.layout
	index := sqltext.ObjectName(l, keyIndex)
	if b.second == nil {
		return []string{
			t.createTable(l, l.Current),
			fmt.Sprintf("INSERT INTO %s SELECT * FROM %s", t.Name(l.Current), t.Name(l.History)),
			t.keyIndex(l, l.Current, index), t.analyze(l.Current),
		}, nil
	}
	t.staged = append(t.staged, b.stage)
	// The transaction's own commit comes later in the log, and so makes this one durable.
	err := b.second.Run(ctx, "SET LOCAL synchronous_commit = off", "COMMIT")
	return []string{
		fmt.Sprintf("ALTER TABLE %s RENAME TO %s", t.Name(b.stage), quote(l.Current)),
		fmt.Sprintf("ALTER INDEX %s RENAME TO %s", t.Name(b.stage+"_key"), quote(index)),
	}, err
}

func (b *bulk) Abort(ctx context.Context) error {
	b.stop()
	return b.tx.conn.Run(ctx, "ROLLBACK TO bulk", "RELEASE bulk")
}

func (b *bulk) stop() {
	b.feed.Stop()
	if b.second != nil {
		b.second.Close()
	}
	b.second, b.tx.bulk = nil, nil
}

// dropStaged clears up after a rollback. What it cannot drop, the next writer does.
func (t *tx) dropStaged() {
	if len(t.staged) == 0 {
		return
	}
	ctx, cancel := context.WithTimeout(context.Background(), 5*time.Second)
	defer cancel()
	if conn, err := t.db.Connect(ctx); err == nil {
		for _, table := range t.staged {
			_ = conn.Run(ctx, "DROP TABLE IF EXISTS "+t.Name(table))
		}
		conn.Close()
	}
	t.staged = nil
}

func (t *tx) dropLeftovers(ctx context.Context) error {
	drops, err := t.column(ctx, fmt.Sprintf(`SELECT 'DROP TABLE IF EXISTS ' || oid::regclass FROM pg_class
WHERE relname BETWEEN '%[1]s' AND '%[1]s~' AND relnamespace = %s AND relkind = 'r' AND pg_has_role(relowner, 'USAGE')`,
		stagePrefix, t.namespace()))
	if err != nil || len(drops) == 0 {
		return err
	}
	return t.conn.Run(ctx, drops...)
}
