package store

import (
	"cmp"
	"context"
	"slices"

	"github.com/garner/garner/record"
	"github.com/garner/garner/warehouse"
)

// past gives the view's own copy of a table, if the user may look back at it.
func (v *View) past(t *Table, limit, offset int64) (*Table, error) {
	own := v.Table(t.Name)
	switch {
	case own == nil || !own.Readable:
		return nil, refuse(NotFound, "there is no table %s that you may read", t.Name)
	case !own.HasPast:
		return nil, refuse(Forbidden, "log in to look at the past")
	case limit < 1 || offset < 0:
		return nil, refuse(Invalid, "the limit must be positive, and the offset cannot be negative")
	}
	return own, nil
}

// storedVersion is a row of a table's history.
type storedVersion struct {
	seq, validFrom record.Value
	op             warehouse.Op
	run            int64
	// cells is in the order of loadedColumns.
	key, cells []record.Value
}

func (t *Table) loadedColumns() []*Column {
	return slices.DeleteFunc(slices.Clone(t.Columns), func(c *Column) bool { return c.Staff })
}

var newestFirst = []Order{{Column: ValidFrom, Descending: true}, {Column: Seq, Descending: true}}

// versions gives those of a query's table that the user may see.
func (v *View) versions(ctx context.Context, q Query) (versions []storedVersion, err error) {
	own := []*Column{Seq, ValidFrom, Op, RunNumber}
	q.History, q.Columns = true, slices.Concat(own, q.Table.Key, q.Table.loadedColumns())
	err = v.Rows(ctx, q, func(row []record.Value) error {
		row, keyEnd := cloneRow(row), len(own)+len(q.Table.Key)
		versions = append(versions, storedVersion{row[0], row[1], warehouse.Op(row[2].String()), row[3].Int(), row[len(own):keyEnd], row[keyEnd:]})
		return nil
	})
	return versions, err
}

// changesSince compares a version with the one before it that the user may see, which may be nil.
func (s *storedVersion) changesSince(before *storedVersion, columns []*Column) (changes []CellChange) {
	old, next := make([]record.Value, len(columns)), s.cells
	if before != nil && before.op != warehouse.Delete && s.op != warehouse.Insert {
		old = before.cells
	}
	if s.op == warehouse.Delete {
		next = make([]record.Value, len(columns))
	}
	for i, c := range columns {
		if !sameCell(old[i], next[i]) {
			changes = append(changes, CellChange{c, old[i], next[i]})
		}
	}
	return changes
}

// Timeline gives the latest versions of a record, with the edits of its staff columns, newest first.
func (v *View) Timeline(ctx context.Context, t *Table, key []record.Value, limit int) ([]Version, error) {
	t, err := v.past(t, int64(limit), 0)
	if err != nil {
		return nil, err
	}
	where, err := keyFilter(t, key)
	if err != nil {
		return nil, err
	}
	versions, err := v.timeline(ctx, t, where, limit)
	if err != nil {
		return nil, err
	} else if len(versions) == 0 {
		return nil, noSuchRecord(t)
	}
	edits, err := v.staffTimeline(ctx, t, key, limit)
	if err != nil {
		return nil, err
	}
	all := append(edits, versions...)
	slices.SortStableFunc(all, func(a, b Version) int { return b.At.Compare(a.At) })
	return all[:min(len(all), limit)], nil
}

// timeline gives the latest versions of the one key that a filter picks.
func (v *View) timeline(ctx context.Context, t *Table, key Filter, limit int) (timeline []Version, err error) {
	stored, err := v.versions(ctx, Query{Table: t, Where: key, Order: newestFirst, Limit: min(int64(limit), unlimited) + 1})
	if err != nil || len(stored) == 0 {
		return nil, err
	}
	runs := make([]int64, len(stored))
	for i, s := range stored {
		runs[i] = s.run
	}
	entries, err := v.store.db.RunEntriesOf(ctx, t.Name, runs...)
	if err != nil {
		return nil, err
	}
	columns := t.loadedColumns()
	for i, s := range stored[:min(len(stored), limit)] {
		var before *storedVersion
		if i+1 < len(stored) {
			before = &stored[i+1]
		}
		pipeline, source := v.namesOf(t, entries[s.run])
		timeline = append(timeline, Version{
			At: s.validFrom.Time(), Op: string(s.op), Run: s.run, By: pick(byPerson(pipeline), source, cmp.Or(pipeline, source)),
			Changes: s.changesSince(before, columns),
		})
	}
	return timeline, nil
}

// byPerson reports whether a pipeline's runs each write one row, and have a person as their source.
func byPerson(pipeline string) bool {
	return pipeline == warehouse.FormPipeline || pipeline == warehouse.StaffPipeline
}

// namesOf gives the pipeline and source of a run that wrote a version which the user may see. Those of an import could tell of other owners.
func (v *View) namesOf(t *Table, entry warehouse.RunEntry) (pipeline, source string) {
	if v.visible(t) != nil && !byPerson(entry.Pipeline) {
		return "", ""
	}
	return entry.Pipeline, entry.Source
}

// between picks the versions above one Seq, up to another.
func between(after, last int64) Filter {
	return And{Compare{Seq, Greater, []record.Value{record.IntValue(after)}}, Compare{Seq, LessOrEqual, []record.Value{record.IntValue(last)}}}
}

// Changes gives some of the versions that a run wrote to a table, in order. A run that wrote none that the user may see has none.
func (v *View) Changes(ctx context.Context, run int64, t *Table, limit, offset int64) (changes []RowChange, err error) {
	if t, err = v.past(t, limit, offset); err != nil {
		return nil, err
	}
	entries, err := v.store.db.RunEntriesOf(ctx, t.Name, run)
	if err != nil {
		return nil, err
	}
	written, err := v.versions(ctx, Query{Table: t, Where: between(entries[run].AfterSeq, entries[run].LastSeq), Limit: limit, Offset: offset})
	if err != nil {
		return nil, err
	}
	columns := t.loadedColumns()
	for _, s := range written {
		before, err := v.versionBefore(ctx, t, s)
		if err != nil {
			return nil, err
		}
		changes = append(changes, RowChange{Key: s.key, Op: string(s.op), Changes: s.changesSince(before, columns)})
	}
	return changes, nil
}

// versionBefore gives the last version of the same key before one, of those that the user may see, or nil.
func (v *View) versionBefore(ctx context.Context, t *Table, s storedVersion) (*storedVersion, error) {
	where, err := keyFilter(t, s.key)
	if err != nil || s.op == warehouse.Insert {
		return nil, nil // a key of the wrong type is another client's, and has no past
	}
	at := []record.Value{s.validFrom}
	where = append(where, Or{Compare{ValidFrom, Less, at}, And{Compare{ValidFrom, Equal, at}, Compare{Seq, Less, []record.Value{s.seq}}}})
	found, err := v.versions(ctx, Query{Table: t, Where: where, Order: newestFirst, Limit: 1})
	if len(found) == 0 {
		return nil, err
	}
	return &found[0], err
}

// Rejects gives some of the records that a run set aside from a table. A user who sees only some of its rows
// gets none: a record that could not be read has no certain owner, and its reason may quote another.
func (v *View) Rejects(ctx context.Context, run int64, t *Table, limit, offset int64) (rejects []Reject, err error) {
	if t, err = v.past(t, limit, offset); err != nil || v.visible(t) != nil {
		return nil, err
	}
	err = v.store.db.EachReject(ctx, run, t.Name, min(limit, unlimited), min(offset, unlimited), func(fault record.Error, raw string) {
		reason := record.Error{Column: fault.Column, Reason: fault.Reason}
		rejects = append(rejects, Reject{Source: fault.Source, Line: fault.Line, Reason: reason.Error(), Raw: raw})
	})
	return rejects, err
}
