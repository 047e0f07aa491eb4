package warehouse

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/garner/garner/internal/sqlconn"
	"github.com/garner/garner/record"
)

// Events describes a load of rows from messages. Rows with one key and time are versions in turn, and no duplicates.
type Events struct {
	// Undated, if not nil, reports whether the time of the row at a line is only that of its arrival.
	// Such a row is a version only if it changes something else.
	Undated func(line int64) bool
	// OnReject is given each bad row, within MaxRejects, in place of the table of rejects.
	OnReject func(record.Error)
	// Resource, if not nil, is remembered, so that Forget finds the table's rows in the archive.
	Resource *Resource
}

// Resource says where in messages a table's rows come from.
type Resource struct {
	// Keys lists the keys that they stand under. "" is the top of the message.
	Keys []string `json:"keys"`
	// ID is the field that makes an object a resource.
	ID string `json:"id"`
}

func (l *load) reportEvents() {
	if l.Events == nil {
		return
	}
	for _, r := range l.rejects {
		l.Events.OnReject(r.fault)
	}
	if l.rejects = nil; l.Events.Resource != nil {
		l.table.Resource = l.Events.Resource
	}
}

// Refused reports whether a load failed for what is in its rows, so that one without them may succeed.
func Refused(err error) bool {
	_, fault := errors.AsType[*record.Error](err)
	state := sqlState(err)
	// The standard's classes for bad data, broken constraints and limits, then errors that triggers raise.
	return fault || slices.ContainsFunc([]string{"22", "23", "54", "45", "P0001"}, func(class string) bool { return strings.HasPrefix(state, class) })
}

// Away reports whether an error is that of a server which cannot be reached or cannot work for now.
func Away(err error) bool {
	fault, ok := errors.AsType[*sqlconn.Error](err)
	state := sqlState(err)
	return ok && !fault.NoDatabase && !strings.HasPrefix(state, "28") && !strings.HasPrefix(state, "42")
}

func sqlState(err error) string {
	if coded, ok := errors.AsType[interface {
		error
		SQLState() string
	}](err); ok {
		return coded.SQLState()
	}
	return ""
}

// Find visits the current rows of a table, as the run has left them so far, whose columns have the
// given values. Null matches null, and a table or column that does not exist matches nothing.
// The first column in alphabetical order that is given a value is indexed, unless the key's first is among them.
func (r *Run) Find(ctx context.Context, name string, where map[string]record.Value, visit func(t *Table, row []record.Value)) error {
	t, err := r.catalog.find(ctx, r.tx, name)
	if t == nil {
		return err
	}
	terms, indexAt, byKey := []string{"1 = 1"}, -1, false
	var args []record.Value
	var scratch record.Batch
	for _, column := range slices.Sorted(maps.Keys(where)) {
		at, v := t.lookUp(column), where[column]
		if v.IsNull() {
			if at >= 0 {
				terms = append(terms, quote(t.Columns[at].Name)+" IS NULL")
			}
			continue
		}
		if at < 0 {
			return nil
		}
		c := t.Columns[at]
		if v.Kind == record.Text && c.Type != record.Text {
			v.Kind = record.Untyped // "12" finds 12
		}
		v, fits := (&record.Reading{Type: c.Type, Known: true, Whole: true}).Convert(v, &scratch)
		if !fits || v.IsNull() || (v.Kind == record.Text && r.tx.Storable(v, false) != nil) {
			return nil
		}
		terms, args, byKey = append(terms, quote(c.Name)+" = ?"), append(args, v), byKey || at == t.Key[0]
		if indexAt < 0 {
			indexAt = at
		}
	}
	if indexAt >= 0 && !byKey {
		if err := r.index(ctx, t, indexAt); err != nil {
			return err
		}
	}
	columns, _ := t.userColumns()
	sql := fmt.Sprintf("SELECT %s FROM %s WHERE %s", quoteAll("", namesOf(columns)), r.tx.Name(t.Current), strings.Join(terms, " AND "))
	public := t.public()
	return eachRow(ctx, r.tx, sql, typesOf(columns), args, func(row []record.Value) error {
		visit(public, row)
		return nil
	})
}

// ReadTable gives the current rows of a table as the run has left them so far. It is closed before the run goes on.
func (r *Run) ReadTable(ctx context.Context, name string) (record.Reader, error) {
	t, err := r.catalog.require(ctx, r.tx, name)
	if err != nil {
		return nil, err
	}
	columns, _ := t.userColumns()
	return queryColumns(ctx, r.tx, "SELECT "+quoteAll("", namesOf(columns))+" FROM "+r.tx.Name(t.Current), columns)
}

func (r *Run) index(ctx context.Context, t *table, column int) error {
	id := [2]int64{t.ID, int64(column)}
	if slices.Contains(r.indexed, id) {
		return nil
	}
	if _, err := r.enter(ctx, t); err != nil {
		return err
	}
	r.indexed = append(r.indexed, id)
	if err := r.tx.Index(ctx, t.layout(), column); err != nil {
		return err
	}
	return r.catalog.save(ctx, r.tx, t)
}

// Replace runs fill with the named tables gone, for its loads to create anew. One that it does not
// load is left empty. Readers see the old tables until the run commits. Unless force is set, it
// refuses a table that any but the pipeline has written to.
func (r *Run) Replace(ctx context.Context, pipeline string, names []string, force bool, fill func() error) error {
	var retired []*table
	for _, name := range names {
		t, err := r.catalog.find(ctx, r.tx, name)
		if err == nil && t != nil {
			retired, err = append(retired, t), r.retire(ctx, t, pipeline, force)
		}
		if err != nil {
			return err
		}
	}
	if err := fill(); err != nil {
		return err
	}
	for _, old := range retired {
		if r.catalog.named(old.Name) == old {
			if err := r.createEmpty(ctx, old, pipeline); err != nil {
				return err
			}
		}
	}
	return nil
}

func (r *Run) retire(ctx context.Context, t *table, pipeline string, force bool) error {
	if _, err := r.enter(ctx, t); err != nil {
		return err
	}
	sql := `SELECT max("run") FROM ` + r.tx.Name(runsTable.name) + ` WHERE "table_id" = ? AND "pipeline" <> ? AND "last_seq" > "after_seq"`
	other, err := queryInt(ctx, r.tx, sql, record.IntValue(t.ID), readable(pipeline))
	if err != nil {
		return err
	}
	if (other > 0 || t.Foreign) && !force {
		return fmt.Errorf("%s has rows from another pipeline or client, which the archive does not hold; --force drops them", t.Name)
	}
	t.replaced = true
	return r.tx.Retire(ctx, t.layout())
}

func (r *Run) createEmpty(ctx context.Context, old *table, pipeline string) error {
	t := &table{Name: old.Name, shape: old.clone(), Resource: old.Resource}
	if err := r.reserve(ctx, t); err != nil {
		return err
	}
	bulk, err := r.tx.Create(ctx, t.layout())
	if err != nil {
		return err
	}
	if err := bulk.Finish(ctx, &sortedKeys{index: &keyIndex{}, types: typesOf(t.keyColumns())}); err != nil {
		return err
	}
	e := r.newEntry(t)
	e.pipeline = pipeline
	return e.finish(ctx)
}
