package warehouse

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strconv"

	"github.com/garner/garner/record"
)

// Undo appends, as a run of its own, the opposite of each change that a run made, and puts that
// run's cursors back. It refuses if later runs, not themselves undone, changed any of the same keys.
// Columns that the run added or widened stay. If it wrote to several tables, the result has no Table,
// and a note for each that changed.
func (w *Warehouse) Undo(ctx context.Context, number int64) (*Result, error) {
	// Looking first keeps a mistyped path from creating a database.
	if err := w.read(ctx, func(v *view) error { return requireRun(ctx, v, v.catalog, number) }); err != nil {
		return nil, err
	}
	var total Result
	err := w.Write(ctx, false, func(r *Run) error {
		cancelled, err := r.cancelledAfter(ctx, number)
		if err != nil {
			return err
		}
		targets, err := r.undoTargets(ctx, number)
		if err != nil {
			return err
		}
		for _, u := range targets {
			u.cancelled = cancelled
			if err := u.apply(ctx, r); err != nil {
				return err
			}
			if total.Add(&u.Result); len(targets) > 1 {
				total.Table = nil
				if u.Inserted+u.Updated+u.Deleted > 0 {
					total.Notes = append(total.Notes, fmt.Sprintf("%s: %d new, %d changed, %d deleted", u.table.Name, u.Inserted, u.Updated, u.Deleted))
				}
			}
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	return &total, nil
}

// cancelledAfter gives the later runs that have left no effect: those undone, and their undoing.
func (r *Run) cancelledAfter(ctx context.Context, number int64) (map[int64]bool, error) {
	sql := `SELECT DISTINCT "run", "undoes" FROM ` + r.tx.Name(runsTable.name) + ` WHERE "undoes" >= ? ORDER BY "run" DESC`
	pairs, err := queryInts(ctx, r.tx, sql, 2, number)
	if err != nil {
		return nil, err
	}
	cancelled := map[int64]bool{}
	for pair := range slices.Chunk(pairs, 2) {
		switch undoer, undone := pair[0], pair[1]; {
		case cancelled[undoer]:
		case undone == number:
			return nil, fmt.Errorf("run %d has already been undone, by run %d", number, undoer)
		default:
			cancelled[undoer], cancelled[undone] = true, true
		}
	}
	return cancelled, nil
}

// undoing is the undo of what a run did to one table.
type undoing struct {
	*appender
	tableID, target int64
	targetPipeline  string
	before, after   bound
	cancelled       map[int64]bool
	// inTheWay holds the later runs that changed the same keys, and clashes the first few of those keys.
	inTheWay map[int64]bool
	clashes  []string
}

func (r *Run) undoTargets(ctx context.Context, number int64) (targets []*undoing, err error) {
	sql := `SELECT "table_id", "after_seq", "last_seq", "pipeline" FROM ` + r.tx.Name(runsTable.name) + ` WHERE "run" = ? AND "table_id" > 0 ORDER BY "table_id"`
	err = eachRow(ctx, r.tx, sql, []record.Kind{record.Int, record.Int, record.Int, record.Text}, ints(number), func(row []record.Value) error {
		targets = append(targets, &undoing{
			tableID: row[0].Int(), target: number, before: afterSeq(row[1].Int()), after: afterSeq(row[2].Int()),
			targetPipeline: row[3].String(), inTheWay: map[int64]bool{},
		})
		return nil
	})
	return targets, err
}

func (u *undoing) apply(ctx context.Context, r *Run) error {
	at := slices.IndexFunc(r.catalog.tables, func(t *table) bool { return t.ID == u.tableID })
	if at < 0 {
		return fmt.Errorf("%w: the one that run %d wrote to", ErrNoTable, u.target)
	}
	t, err := r.catalog.require(ctx, r.tx, r.catalog.tables[at].Name)
	if err != nil {
		return err
	}
	e, err := r.enter(ctx, t)
	if err != nil {
		return err
	}
	e.pipeline, e.undoes, e.source = u.targetPipeline, u.target, fmt.Sprintf("undo of run %d", u.target)
	u.appender = e.newAppender()
	defer u.close()
	if err := t.eachTimeline(ctx, e.tx, `"_seq" > ? AND "_seq" <= ?`, ints(u.before.seq, u.after.seq), u.undoKey); err != nil {
		return err
	}
	if len(u.inTheWay) > 0 {
		return u.refusal()
	}
	if err := u.write(ctx, func(_, _ int64) {}); err != nil {
		return err
	}
	if err := e.dropDigest(ctx); err != nil {
		return err
	}
	// A source that later runs took further must go back too, or the undone records would never come again.
	_, err = cursorsTable.remove(ctx, e.tx, `"table_id" = ? AND ("run" = ? OR ("run" > ? AND "kind" = ? AND "pipeline" = ?))`,
		append(ints(t.ID, u.target, u.target), record.TextValue(sourceCursor), record.TextValue(e.pipeline))...)
	if err != nil {
		return err
	}
	return e.finish(ctx)
}

func (u *undoing) undoKey(timeline []version) error {
	t, clash := u.table, false
	for _, v := range timeline {
		if v.Seq > u.after.seq && !u.cancelled[v.Run] {
			u.inTheWay[v.Run], clash = true, true
		}
	}
	if clash {
		u.clashes = append(u.clashes, t.describeKey(timeline[0].values))
		return nil
	}
	if t.TimeColumn != "" {
		return u.undoStatements(timeline)
	}
	current, wanted := newest(timeline, now), newest(timeline, u.before)
	op, differs := t.opBetween(current, wanted)
	var err error
	switch {
	case !differs:
	case op == Insert:
		_, err = u.change(op, wanted.values, 0)
	case op == Update:
		_, err = u.change(op, wanted.values, current.Seq)
	default:
		_, err = u.change(op, current.values, current.Seq)
	}
	return err
}

// undoStatements puts back, at each moment that the run wrote to, what was stated there before, if anything.
func (u *undoing) undoStatements(timeline []version) error {
	givenAt := u.table.position(givenColumn)
	earlier := map[int64]statement{}
	for _, s := range statementsOf(slices.DeleteFunc(slices.Clone(timeline), func(v version) bool { return v.Seq > u.before.seq }), givenAt) {
		earlier[s.time] = s
	}
	written := map[int64]bool{}
	for _, v := range timeline {
		written[v.ValidFrom] = written[v.ValidFrom] || (v.Seq > u.before.seq && v.Seq <= u.after.seq)
	}
	statements := statementsOf(timeline, givenAt)
	for i := range statements {
		s, was := &statements[i], earlier[statements[i].time]
		// A version that the run only corrected states what it did before, and is corrected back.
		onlyCorrected := s.values != nil && was.values != nil && s.deletes == was.deletes && sameValues(&u.table.shape, s.values, was.values)
		if written[s.time] && !onlyCorrected {
			s.values, s.deletes, s.fresh = was.values, was.deletes, true
		}
	}
	return u.restate(statements, timeline)
}

func (u *undoing) refusal() error {
	var later []string
	for _, number := range slices.Sorted(maps.Keys(u.inTheWay)) {
		if number == 0 {
			later = append(later, "another client")
		} else {
			later = append(later, "run "+strconv.FormatInt(number, 10))
		}
	}
	return fmt.Errorf("run %d cannot be undone, as %s since changed %s of the same in %s: %s; undo the later runs first, newest first",
		u.target, listSome(later), plural(len(u.clashes), "key"), u.table.Name, listSome(u.clashes))
}
