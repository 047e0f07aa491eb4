package warehouse

import (
	"context"
	"errors"
	"fmt"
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
	// Origins, if not nil, gives the values in messages that the row at a line was made of, by which Forget finds them again.
	Origins func(line int64) []Origin
	// Resource is remembered, so that Forget finds mentions that made no row.
	Resource *Resource
	// Room, if not nil, saves a long run of loads from allocating for each.
	Room *Room
}

// Resource says where in messages a table's rows come from.
type Resource struct {
	// Keys lists the keys that they stand under. "" is the top of the message.
	Keys []string `json:"keys"`
	// ID is the field that makes an object a resource.
	ID string `json:"id"`
	// Types lists the keys of all types of resource.
	Types []string `json:"types,omitempty"`
}

func (l *load) reportEvents() {
	if l.Events == nil {
		return
	}
	for _, r := range l.rejects {
		l.Events.OnReject(r.fault)
	}
	l.rejects = nil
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
	r.replacing = true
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
	if err := r.dropOrigins(ctx, t); err != nil {
		return err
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
