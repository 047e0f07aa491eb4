package postgres

import (
	"context"
	"crypto/rand"
	"fmt"
	"slices"
	"strings"
	"sync"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/garner/garner/internal/sqlconn/postgresconn"
	"github.com/garner/garner/record"
	"github.com/garner/garner/warehouse"
	"github.com/garner/garner/warehouse/internal/feed"
	"github.com/garner/garner/warehouse/internal/sqltext"
)

// stagePrefix starts the name of a table that no committed load has taken over.
const stagePrefix = "_garner_stage_"

// bulk fills the two tables at once, because one connection keeps only one of the server's cores busy.
//
// The transaction fills the current table. A second connection fills the history under a stage name
// and commits it, and the transaction then renames it, so that it still appears with the commit or
// never. What a crash leaves staged, the next writer drops.
//
// While all rows share _op, _valid_from and _run, the tables go without those columns. Adding them
// later with a default touches no row, which saves the server much of its work on them.
type bulk struct {
	tx     *tx
	layout *warehouse.Layout
	ctx    context.Context
	second *postgresconn.Conn // nil if the server allows none
	stage  string

	first  sync.Once
	shared warehouse.Stamp // of the first row

	mu    sync.RWMutex // held alone to add the shared columns
	feed  *feed.Feed
	whole bool // the tables have them
}

func (t *tx) Create(ctx context.Context, l *warehouse.Layout) (warehouse.Bulk, error) {
	if err := t.conn.Run(ctx, "SAVEPOINT bulk", t.createSlim(l, l.Current)); err != nil {
		return nil, err
	}
	b := &bulk{tx: t, layout: l, ctx: ctx, stage: stagePrefix + strings.ToLower(rand.Text())}
	var err error
	if b.second, err = t.db.Connect(ctx); err == nil {
		if err := b.second.Run(ctx, beginStage, t.createSlim(l, b.stage)); err != nil {
			b.second.Close()
			return nil, err
		}
	} else if postgresconn.Code(err) != "53300" { // too many connections
		return nil, err
	}
	b.start(sqltext.List(sqltext.Names(l.Columns)) + ", _seq, _hash")
	t.bulk = b
	return b, nil
}

// beginStage need not wait for the disk: the main transaction's commit comes later in the log.
const beginStage = beginWrite + "; SET LOCAL synchronous_commit = off"

// createSlim creates a table without the shared columns.
func (t *tx) createSlim(l *warehouse.Layout, name string) string {
	var columns []string
	for i, column := range l.Columns {
		definition := quote(column.Name) + " " + typeOf(column.Type)
		if slices.Contains(l.Key, i) {
			definition += " NOT NULL"
		}
		columns = append(columns, definition)
	}
	create := fmt.Sprintf("CREATE TABLE %s (%s, _seq bigint NOT NULL, _hash bigint)", t.Name(name), strings.Join(columns, ", "))
	if name == l.Current {
		// With a little room in each page, an update stays in its page and leaves the index alone.
		create += " WITH (fillfactor = 94)"
	}
	return create
}

// tables gives, by its quoted name, the connection that fills each table.
func (b *bulk) tables() map[string]*postgresconn.Conn {
	tables := map[string]*postgresconn.Conn{b.tx.Name(b.layout.Current): b.tx.conn}
	if b.second != nil {
		tables[b.tx.Name(b.stage)] = b.second
	}
	return tables
}

func (b *bulk) start(columns string) {
	var loaders []func(feed.Next) error
	for table, conn := range b.tables() {
		loaders = append(loaders, func(chunks feed.Next) error { return copyChunks(b.ctx, conn, table, columns, true, chunks) })
	}
	b.feed = feed.Start(b.ctx, loaders...)
}

func (b *bulk) NewWriter() func(*warehouse.Versions) error { return b.write }

func (b *bulk) write(versions *warehouse.Versions) error {
	if len(versions.Stamps) == 0 {
		return nil
	}
	b.first.Do(func() { b.shared = versions.Stamps[0] })
	if slices.ContainsFunc(versions.Stamps, func(s warehouse.Stamp) bool { return s.ValidFrom != b.shared.ValidFrom || s.Run != b.shared.Run }) {
		b.goOnWhole()
	}
	b.mu.RLock()
	defer b.mu.RUnlock()
	if b.whole {
		return b.feed.Write(encoder, versions)
	}
	return b.feed.Write(slimEncoder, versions)
}

// goOnWhole pauses the load to add the shared columns. If that fails, so does every later write.
func (b *bulk) goOnWhole() {
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.whole {
		return
	}
	if err := b.endCopy(); err != nil {
		b.feed = feed.Failed(err)
		return
	}
	b.start(sqltext.Stored(b.layout, ""))
}

// endCopy waits for the rows so far, and adds the shared columns if the tables lack them.
func (b *bulk) endCopy() error {
	if err := b.feed.Finish(); err != nil || b.whole {
		return err
	}
	b.whole = true
	for table, conn := range b.tables() {
		if err := conn.Run(b.ctx, b.addShared(table)); err != nil {
			return err
		}
	}
	return nil
}

func (b *bulk) addShared(table string) string {
	return fmt.Sprintf(`ALTER TABLE %s ADD _op %s NOT NULL DEFAULT 'insert', ADD _valid_from timestamptz NOT NULL DEFAULT '%s',
ADD _run bigint DEFAULT nullif(%d, 0); ALTER TABLE %[1]s ALTER _valid_from DROP DEFAULT, ALTER _run DROP DEFAULT`,
		table, typeOf(record.Text), record.AppendTime(nil, record.Instant, time.UnixMicro(b.shared.ValidFrom)), b.shared.Run)
}

func (b *bulk) Finish(ctx context.Context, _ warehouse.SortedKeys) error {
	t, l := b.tx, b.layout
	defer b.stop()
	if err := b.endCopy(); err != nil {
		return err
	}
	if err := b.index(ctx); err != nil {
		return explainLimit(err)
	}
	if err := t.conn.Run(ctx, "ALTER TABLE "+t.Name(b.stage)+" RENAME TO "+quote(t.actual(l.History)),
		"ALTER INDEX "+t.Name(b.stage+versionsIndex)+" RENAME TO "+sqltext.ObjectName(l, versionsIndex),
		t.historyDefaults(l), t.catchUpSequence(l), "RELEASE bulk"); err != nil {
		return err
	}
	return t.install(ctx, l)
}

// index shares the three indexes between the connections.
func (b *bulk) index(ctx context.Context) error {
	t, l := b.tx, b.layout
	current := t.indexCurrent(l) + ";" + t.analyze(l.Current)
	versions, arrival := t.indexVersions(l, b.stage, b.stage+versionsIndex), t.indexArrival(l, b.stage)
	if b.second == nil {
		return t.conn.Run(ctx, t.createSlim(l, b.stage), b.addShared(t.Name(b.stage)),
			"INSERT INTO "+t.Name(b.stage)+" TABLE "+t.Name(l.Current), current, versions, arrival, t.analyze(b.stage))
	}
	t.staged = append(t.staged, b.stage)
	if err := b.second.Run(ctx, t.analyze(b.stage), "COMMIT"); err != nil {
		return err
	}
	const alone = "SET LOCAL max_parallel_maintenance_workers = 0" // helpers cost more than they give while both work
	both, ctx := errgroup.WithContext(ctx)
	both.Go(func() error { return b.second.Run(ctx, beginStage, alone, versions, "COMMIT") })
	both.Go(func() error {
		return t.conn.Run(ctx, alone, current, "RESET max_parallel_maintenance_workers", arrival)
	})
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
