package postgres

import (
	"context"
	"crypto/rand"
	"fmt"
	"strings"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/garner/garner/internal/sqlconn/postgresconn"
	"github.com/garner/garner/warehouse"
	"github.com/garner/garner/warehouse/internal/feed"
	"github.com/garner/garner/warehouse/internal/sqltext"
)

// stagePrefix starts the name of a table that no committed load has taken over.
const stagePrefix = "_garner_stage_"

// bulk works on two connections, because one keeps only one of the server's cores busy.
//
// The second fills the history under a stage name and commits it. It then indexes it, while the
// transaction copies it to the current table and indexes that. Last the transaction renames it, so
// that it still appears with the commit or never. What a crash leaves staged, the next writer drops.
type bulk struct {
	tx     *tx
	layout *warehouse.Layout
	feed   *feed.Feed
	second *postgresconn.Conn // nil if the server allows none, and the transaction does it all
	stage  string
}

func (t *tx) Create(ctx context.Context, l *warehouse.Layout) (warehouse.Bulk, error) {
	if err := checkNames(l.Columns); err != nil {
		return nil, err
	}
	if err := t.conn.Run(ctx, "SAVEPOINT bulk"); err != nil {
		return nil, err
	}
	b := &bulk{tx: t, layout: l, stage: stagePrefix + strings.ToLower(rand.Text())}
	conn, begin := t.conn, ""
	var err error
	if b.second, err = t.db.Connect(ctx); err == nil {
		conn, begin = b.second, beginStage
	} else if postgresconn.Code(err) != "53300" { // too many connections
		return nil, err
	}
	t.bulk = b
	b.feed = feed.Start(ctx, func(chunks feed.Next) error {
		if err := conn.Run(ctx, begin, t.createHistory(l, b.stage)); err != nil {
			return err
		}
		return copyChunks(ctx, conn, t.Name(b.stage), sqltext.Stored(l, ""), true, chunks)
	})
	return b, nil
}

// beginStage need not wait for the disk: the transaction's own commit comes later in the log.
const beginStage = beginWrite + "; SET LOCAL synchronous_commit = off"

func (t *tx) createHistory(l *warehouse.Layout, name string) string {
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

func (b *bulk) NewWriter() func(*warehouse.Versions) error {
	return func(versions *warehouse.Versions) error { return b.feed.Write(encoder, versions) }
}

func (b *bulk) Finish(ctx context.Context, _ warehouse.SortedKeys) error {
	t, l := b.tx, b.layout
	defer b.stop()
	if err := b.feed.Finish(); err != nil {
		return err
	}
	if err := b.copyAndIndex(ctx); err != nil {
		return explainLimit(err)
	}
	statements := []string{fmt.Sprintf("ALTER TABLE %s RENAME TO %s", t.Name(b.stage), quote(l.History))}
	for _, role := range []string{versionsIndex, arrivalIndex} {
		statements = append(statements, fmt.Sprintf("ALTER INDEX %s RENAME TO %s", t.Name(b.stage+role), sqltext.ObjectName(l, role)))
	}
	if err := t.conn.Run(ctx, append(statements, t.historyDefaults(l), t.catchUpSequence(l), "RELEASE bulk")...); err != nil {
		return err
	}
	return t.install(ctx, l)
}

func (b *bulk) copyAndIndex(ctx context.Context) error {
	t, l := b.tx, b.layout
	history := append(t.indexHistory(l, b.stage, b.stage), t.analyze(b.stage))
	current := []string{"CREATE TABLE " + t.Name(l.Current) + " AS TABLE " + t.Name(b.stage), t.indexCurrent(l), t.analyze(l.Current)}
	if b.second == nil {
		return t.conn.Run(ctx, append(history, current...)...)
	}
	t.staged = append(t.staged, b.stage)
	if err := b.second.Commit(ctx); err != nil {
		return err
	}
	both, ctx := errgroup.WithContext(ctx)
	both.Go(func() error { return b.second.Run(ctx, beginStage, strings.Join(history, ";"), "COMMIT") })
	both.Go(func() error { return t.conn.Run(ctx, current...) })
	return both.Wait()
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
