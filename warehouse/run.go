package warehouse

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/garner/garner/record"
)

// runsTable has a row for each table that a run wrote to, or found nothing to change in.
var runsTable = ownTable{"_garner_runs", []string{"run", "table_id"}, []ColumnType{
	{"run", record.Int}, {"table_id", record.Int}, {"table_name", record.Text}, {"started_at", record.Instant},
	{"pipeline", record.Text}, {"source", record.Text}, {"undoes", record.Int},
	{"inserted", record.Int}, {"updated", record.Int}, {"deleted", record.Int}, {"unchanged", record.Int},
	{"rejected", record.Int}, {"valid_from", record.Int}, {"after_seq", record.Int}, {"last_seq", record.Int},
}}

// Run is one write transaction, for one goroutine at a time.
type Run struct {
	tx        Tx
	warehouse *Warehouse
	catalog   *catalog
	number    int64
	started   time.Time
	dry       bool
	failure   error
	// totals holds, by ID, what the run has done so far to each table.
	totals map[int64]*total
	// indexed holds the table's ID and the column of each index that Find has made sure of.
	indexed [][2]int64
	// fates holds, for tables with forgotten keys, whether the row made of a value in a message had one.
	fates map[place]bool
	// replacing is set by Replace, whose messages are stored already.
	replacing bool
}

type total struct {
	Result
	afterSeq int64
	cursors  int
	recorded bool
}

// Write waits for its turn and calls change, whose loads count as one run. They commit together,
// unless one of them or change fails, or the run is dry.
func (w *Warehouse) Write(ctx context.Context, dry bool, change func(*Run) error) (err error) {
	tx, err := w.dialect.Write(ctx)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, tx.Close()) }()
	r := &Run{tx: tx, warehouse: w, dry: dry, totals: map[int64]*total{}, started: time.Now().Truncate(time.Microsecond)}
	if r.catalog, err = readCatalog(ctx, tx); err != nil {
		return err
	}
	if !r.catalog.exists {
		if err := r.catalog.create(ctx, tx); err != nil {
			return err
		}
	}
	if r.number, err = lastRun(ctx, tx); err != nil {
		return err
	}
	r.number++
	if err := change(r); err != nil {
		return err
	}
	if err := cmp.Or(r.failure, ctx.Err()); err != nil || dry {
		return err
	}
	// A commit that has begun is seen through, so that the caller learns which state holds.
	return tx.Commit(context.WithoutCancel(ctx))
}

// Number gives the run's number.
func (r *Run) Number() int64 { return r.number }

func lastRun(ctx context.Context, s Session) (int64, error) {
	return queryInt(ctx, s, `SELECT max("run") FROM `+s.Name(runsTable.name))
}

// requireRun checks that a run number that a user gave exists.
func requireRun(ctx context.Context, s Session, c *catalog, number int64) (err error) {
	var last int64
	if c.exists {
		if last, err = lastRun(ctx, s); err != nil {
			return err
		}
	}
	if number < 1 || number > last {
		return fmt.Errorf("there is no run %d: the warehouse has had %s, which `garner runs` lists", number, plural(last, "run"))
	}
	return nil
}

// entry is what a run does to one table.
type entry struct {
	run *Run
	tx  Tx
	Result
	table     *table
	pipeline  string
	source    string
	undoes    int64
	validFrom int64 // of the run's versions that carry no time of their own
	afterSeq  int64 // the table's LastSeq before the run
}

// enter starts work on a table that exists.
func (r *Run) enter(ctx context.Context, t *table) (*entry, error) {
	e := r.newEntry(t)
	if r.totals[t.ID] == nil {
		if err := e.claim(ctx); err != nil {
			return nil, err
		}
	}
	// Claiming may have waited for other clients, whose versions must not be newer than this run's.
	e.afterSeq, e.validFrom = t.LastSeq, max(time.Now().UnixMicro(), t.Newest)
	return e, nil
}

func (r *Run) newEntry(t *table) *entry {
	e := &entry{run: r, tx: r.tx, table: t, validFrom: r.started.UnixMicro()}
	if !r.dry {
		e.Run = r.number
	}
	return e
}

// total gives the run's totals for the entry's table.
func (e *entry) total() *total {
	if e.run.totals[e.table.ID] == nil {
		e.run.totals[e.table.ID] = &total{afterSeq: e.afterSeq}
	}
	return e.run.totals[e.table.ID]
}

func (e *entry) notef(format string, args ...any) {
	e.Notes = append(e.Notes, fmt.Sprintf(format, args...))
}

func (e *entry) count(op Op) {
	switch op {
	case Insert:
		e.Inserted++
	case Update:
		e.Updated++
	case Delete:
		e.Deleted++
	}
}

// finish saves the table's catalog entry and the run's record.
func (e *entry) finish(ctx context.Context) error {
	t := e.table
	e.Table = t.public()
	if err := e.run.catalog.save(ctx, e.tx, t); err != nil {
		return err
	}
	return e.record(ctx)
}

// record adds what the entry did to the run's row for its table.
func (e *entry) record(ctx context.Context) error {
	t, sum := e.table, e.total()
	if sum.recorded {
		if _, err := runsTable.remove(ctx, e.tx, `"run" = ? AND "table_id" = ?`, ints(e.run.number, t.ID)...); err != nil {
			return err
		}
	}
	sum.Add(&e.Result)
	sum.recorded = true
	row := append(ints(e.run.number, t.ID),
		record.TextValue(t.Name),
		record.Value{Kind: record.Instant, Data: record.AppendTime(nil, record.Instant, e.run.started)},
		readable(e.pipeline), readable(e.source), optionalInt(e.undoes))
	row = append(row, ints(sum.Inserted, sum.Updated, sum.Deleted, sum.Unchanged, sum.Rejected, e.validFrom, sum.afterSeq, t.LastSeq)...)
	return runsTable.insert(ctx, e.tx, row)
}

// Runs lists the runs that committed, oldest first, with a row for each table of each.
func (w *Warehouse) Runs(ctx context.Context) (record.Reader, error) {
	columns := []ColumnType{
		{"run", record.Int}, {"table", record.Text}, {"started_at", record.Instant},
		{"inserted", record.Int}, {"updated", record.Int}, {"deleted", record.Int}, {"unchanged", record.Int},
		{"rejected", record.Int}, {"pipeline", record.Text}, {"source", record.Text},
	}
	return w.stream(ctx, func(v *view) (record.Reader, error) {
		if !v.catalog.exists {
			return &noRows{schemaOf(columns)}, nil
		}
		sql := `SELECT "run", "table_name", "started_at", "inserted", "updated", "deleted", "unchanged", "rejected", ` +
			`NULLIF("pipeline", ''), "source" FROM ` + v.Name(runsTable.name) + ` ORDER BY "run", "table_id"`
		return queryColumns(ctx, v, sql, columns)
	})
}
