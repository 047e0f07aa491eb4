package warehouse

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/garner/garner/record"
)

// RunEntry is what one run did to one table.
type RunEntry struct {
	Run                                  int64
	Table                                string
	Started                              time.Time
	Pipeline, Source                     string
	Inserted, Updated, Deleted, Rejected int64
	// The run's versions are those with a Seq above AfterSeq, up to LastSeq.
	AfterSeq, LastSeq int64
}

// RunEntries gives, newest first, the entries of the latest count runs before a number, or before none if that is 0.
// It leaves out those of a table that was dropped and made anew. next is the number from which to go on, or 0 at the end.
func (w *Warehouse) RunEntries(ctx context.Context, before int64, count int) (entries []RunEntry, next int64, err error) {
	err = w.readRuns(ctx, func(v *view) error {
		last, err := lastRun(ctx, v)
		if err != nil {
			return err
		}
		if before > 0 {
			last = min(last, before-1)
		}
		first := last - int64(count) + 1
		if first > 1 {
			next = first
		}
		entries, err = v.runEntries(ctx, `"run" BETWEEN ? AND ?`, ints(first, last))
		return err
	})
	return entries, next, err
}

// RunEntriesOf gives, by number, the entries that some runs have for a table.
func (w *Warehouse) RunEntriesOf(ctx context.Context, table string, runs ...int64) (map[int64]RunEntry, error) {
	byNumber := map[int64]RunEntry{}
	return byNumber, w.readRuns(ctx, func(v *view) error {
		t := v.catalog.named(table)
		if t == nil {
			return nil
		}
		for some := range slices.Chunk(runs, 500) {
			entries, err := v.runEntries(ctx, `"run" IN (?`+strings.Repeat(", ?", len(some)-1)+`) AND "table_id" = ?`, append(ints(some...), ints(t.ID)...))
			if err != nil {
				return err
			}
			for _, entry := range entries {
				byNumber[entry.Run] = entry
			}
		}
		return nil
	})
}

// readRuns calls look unless there has been no run yet.
func (w *Warehouse) readRuns(ctx context.Context, look func(*view) error) error {
	err := w.read(ctx, func(v *view) error {
		if !v.catalog.exists {
			return nil
		}
		return look(v)
	})
	if errors.Is(err, ErrNoDatabase) {
		return nil
	}
	return err
}

func (v *view) runEntries(ctx context.Context, where string, args []record.Value) (entries []RunEntry, err error) {
	names := map[int64]string{}
	for _, t := range v.catalog.tables {
		names[t.ID] = t.Name
	}
	sql := `SELECT "run", "table_id", "started_at", "pipeline", "source", "inserted", "updated", "deleted", "rejected", "after_seq", "last_seq" ` +
		"FROM " + v.Name(runsTable.name) + " WHERE " + where + ` ORDER BY "run" DESC, "table_id"`
	types := append([]record.Kind{record.Int, record.Int, record.Instant, record.Text, record.Text}, slices.Repeat([]record.Kind{record.Int}, 6)...)
	err = eachRow(ctx, v, sql, types, args, func(row []record.Value) error {
		if name, found := names[row[1].Int()]; found {
			entries = append(entries, RunEntry{
				Run: row[0].Int(), Table: name, Started: row[2].Time(), Pipeline: row[3].String(), Source: row[4].String(),
				Inserted: row[5].Int(), Updated: row[6].Int(), Deleted: row[7].Int(), Rejected: row[8].Int(),
				AfterSeq: row[9].Int(), LastSeq: row[10].Int(),
			})
		}
		return nil
	})
	return entries, err
}

// EachReject visits, in order, some of the records that a run set aside from a table.
func (w *Warehouse) EachReject(ctx context.Context, run int64, table string, limit, offset int64, visit func(fault record.Error, raw string)) error {
	return w.readRuns(ctx, func(v *view) error {
		t := v.catalog.named(table)
		if t == nil {
			return nil
		}
		sql := fmt.Sprintf(`SELECT "source", "line", "column_name", "reason", "raw" FROM %s WHERE "run" = ? AND "table_id" = ? `+
			`ORDER BY "id" LIMIT %d OFFSET %d`, v.Name(rejectsTable.name), limit, offset)
		types := []record.Kind{record.Text, record.Int, record.Text, record.Text, record.Text}
		return eachRow(ctx, v, sql, types, ints(run, t.ID), func(row []record.Value) error {
			visit(record.Error{Source: row[0].String(), Line: row[1].Int(), Column: row[2].String(), Reason: row[3].String()}, row[4].String())
			return nil
		})
	})
}
