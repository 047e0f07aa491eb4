package warehouse

import (
	"context"

	"github.com/garner/garner/record"
)

// Diff visits, in order of key, each row of a table that differs between two points. If from is
// zero it is just before the table's last run up to to; if both are, the diff is that of the last run.
func (w *Warehouse) Diff(ctx context.Context, name string, from, to Point, visit func(Change) error) error {
	return w.read(ctx, func(v *view) error {
		t, err := v.table(ctx, name)
		if err != nil {
			return err
		}
		start, err := v.boundOf(ctx, t, from)
		if err != nil {
			return err
		}
		end, err := v.boundOf(ctx, t, to)
		if err != nil {
			return err
		}
		if from.IsZero() {
			if start, end, err = v.lastRunUpTo(ctx, t, to); err != nil {
				return err
			}
		}
		return t.diff(ctx, v, start, end, visit)
	})
}

// lastRunUpTo gives the bounds before and after a table's last run up to a point.
func (v *view) lastRunUpTo(ctx context.Context, t *table, p Point) (before, after bound, err error) {
	column, limit := "run", now.seq
	if p.Run != 0 {
		limit = p.Run
	} else if !p.Time.IsZero() {
		column, limit = "valid_from", p.Time.UnixMicro()
	}
	sql := `SELECT "after_seq", "last_seq" FROM ` + v.Name(runsTable.name) +
		` WHERE "table_id" = ? AND ` + quote(column) + ` <= ? ORDER BY "run" DESC LIMIT 1`
	seqs, err := queryInts(ctx, v, sql, 2, t.ID, limit)
	if len(seqs) == 0 {
		return afterSeq(0), afterSeq(0), err
	}
	return afterSeq(seqs[0]), afterSeq(seqs[1]), err
}

func (t *table) diff(ctx context.Context, s Session, from, to bound, visit func(Change) error) error {
	// Only a key with a version inside one bound and outside the other can differ.
	where, args := `"_seq" > ? AND "_seq" <= ?`, ints(min(from.seq, to.seq), max(from.seq, to.seq))
	if from.time != now.time || to.time != now.time {
		first, firstArgs := from.condition()
		second, secondArgs := to.condition()
		where, args = "("+first+") <> ("+second+")", append(firstArgs, secondArgs...)
	}
	columns, positions := t.userColumns()
	change := Change{Table: t.Name, Schema: schemaOf(columns)}
	if !t.keyless() {
		change.Key = make([]int, len(t.Key))
		for i, at := range t.Key {
			for positions[change.Key[i]] != at {
				change.Key[i]++
			}
		}
	}
	project := func(dst []record.Value, v *version) []record.Value {
		if v == nil {
			return nil
		}
		for _, at := range positions {
			dst = append(dst, v.values[at])
		}
		return dst
	}
	oldRow, newRow := make([]record.Value, 0, len(columns)), make([]record.Value, 0, len(columns))
	return t.eachTimeline(ctx, s, where, args, func(timeline []version) error {
		old, next := newest(timeline, from), newest(timeline, to)
		op, differs := t.opBetween(old, next)
		if !differs {
			return nil
		}
		change.Op, change.Old, change.New = op, project(oldRow, old), project(newRow, next)
		return visit(change)
	})
}

// opBetween says what turns one state of a key into another. Either is nil where the key does not exist.
func (t *table) opBetween(old, next *version) (op Op, differs bool) {
	switch {
	case old == nil:
		return Insert, next != nil
	case next == nil:
		return Delete, true
	}
	return Update, !sameValues(&t.shape, old.values, next.values)
}
