package store

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"time"

	"github.com/garner/garner/record"
	"github.com/garner/garner/warehouse"
)

// Edit changes one staff cell from the value that the editor saw. Either may be null.
type Edit struct {
	Column    *Column
	Seen, New record.Value
}

// Conflict is the error of an edit whose cell somebody else has changed since it was seen.
type Conflict struct {
	Column *Column
	Now    record.Value
	// By and At are zero if the user may not see that edit.
	By string
	At time.Time
}

func (c *Conflict) Error() string {
	return cmp.Or(c.By, "somebody") + " has changed " + c.Column.Name + " meanwhile; look at it, and edit again"
}

// Edit changes staff cells of a record, all or none. Its error may be a *Conflict.
func (v *View) Edit(ctx context.Context, t *Table, key []record.Value, edits ...Edit) error {
	if _, _, err := v.checkEdits(t.Name, edits); err != nil {
		return err
	}
	return v.store.write(ctx, func(ctx context.Context, run *warehouse.Run) error {
		// Under the lock, what is read stays true until the commit.
		if err := v.store.Refresh(ctx); err != nil {
			return err
		}
		return v.store.viewOf(v.User).edit(ctx, run, t.Name, key, edits)
	})
}

// checkEdits gives the view's own table of a name, and the edits in its columns and types.
func (v *View) checkEdits(table string, edits []Edit) (t *Table, own []Edit, err error) {
	if v.User.Role < Editor {
		return nil, nil, refuse(Forbidden, "only editors and admins may edit")
	}
	if t = v.Table(table); t == nil || !t.Readable {
		return nil, nil, refuse(NotFound, "there is no table %s that you may read", table)
	}
	for _, e := range edits {
		if e.Column == nil {
			return nil, nil, refuse(Invalid, "the edit names no column")
		}
		c := t.Column(e.Column.Name)
		switch {
		case c == nil || !c.Editable:
			return nil, nil, refuse(Forbidden, "%s is not a staff column of %s", e.Column.Name, table)
		case slices.ContainsFunc(own, func(other Edit) bool { return other.Column == c }):
			return nil, nil, refuse(Invalid, "%s is edited twice", c.Name)
		}
		if err := checkText(c.Name, e.New.String()); err != nil {
			return nil, nil, err
		}
		if e.New, err = c.parseCell(e.New); err != nil {
			return nil, nil, err
		}
		if e.Seen, err = c.parseCell(e.Seen); err != nil {
			return nil, nil, err
		}
		own = append(own, Edit{c, e.Seen, e.New})
	}
	return t, own, nil
}

// parseCell gives null, or a value in the column's type and canonical spelling.
func (c *Column) parseCell(v record.Value) (record.Value, error) {
	if v.IsNull() {
		return record.Value{}, nil
	}
	return c.Parse(v.String())
}

func sameCell(a, b record.Value) bool {
	return a.IsNull() == b.IsNull() && string(a.Data) == string(b.Data)
}

// edit does the work of Edit, under the lock.
func (v *View) edit(ctx context.Context, run *warehouse.Run, table string, key []record.Value, edits []Edit) error {
	t, edits, err := v.checkEdits(table, edits)
	if err != nil {
		return err
	}
	columns := slices.Clone(t.Key)
	for _, e := range edits {
		columns = append(columns, e.Column)
	}
	if t.owner != nil {
		columns = append(columns, t.owner)
	}
	row, err := v.row(ctx, t, key, columns)
	if err != nil {
		return err
	}
	note := warehouse.StaffEdit{Table: t.Name, Key: row[:len(key)], By: v.User.Name, Owned: t.owner != nil}
	if note.Owned {
		note.Owner = row[len(row)-1]
	}
	for i, e := range edits {
		switch now := row[len(key)+i]; {
		case sameCell(now, e.New):
		case now.String() != e.Seen.String(): // a page shows null and empty text alike
			return v.conflict(ctx, t, note.Key, e.Column, now)
		default:
			note.Columns, note.Values = append(note.Columns, warehouse.ColumnType{Name: e.Column.Name, Type: e.Column.Type}), append(note.Values, e.New)
		}
	}
	if len(note.Columns) == 0 {
		return errNothing
	}
	err = run.EditStaff(ctx, note)
	if fault, is := errors.AsType[*record.Error](err); is && fault.Column != "" {
		return refuse(Invalid, "%s: %s", fault.Column, fault.Reason)
	}
	return err
}

// conflictDepth is how many of a record's edits are searched for the one that changed a cell.
const conflictDepth = 1000

// conflict finds who changed a cell last.
func (v *View) conflict(ctx context.Context, t *Table, key []record.Value, c *Column, now record.Value) error {
	edits, err := v.staffTimeline(ctx, t, key, conflictDepth)
	if err != nil {
		return err
	}
	found := &Conflict{Column: c, Now: now}
	if at := slices.IndexFunc(edits, func(edit Version) bool {
		return slices.ContainsFunc(edit.Changes, func(change CellChange) bool { return change.Column == c })
	}); at >= 0 {
		found.By, found.At = edits[at].By, edits[at].At
	}
	return found
}

// staffView gives a view of just the table that holds t's staff cells, whose rows belong to the owner that they were edited for.
func (v *View) staffView(t *Table) (*View, *Table) {
	staff := &Table{Name: t.staff.Name, Readable: true, HasPast: true, stored: t.staff}
	column := func(name string) *Column {
		kind := storedType(t.staff, name)
		return &Column{Name: name, Type: cmp.Or(kind, record.Text), table: staff, blank: kind == record.Null}
	}
	for _, c := range t.Key {
		staff.Key = append(staff.Key, column(pick(t.Keyless, warehouse.StaffRowKey, c.Name)))
	}
	for _, c := range t.Columns {
		if c.Staff {
			staff.Columns = append(staff.Columns, column(c.Name))
		}
	}
	if t.owner != nil {
		staff.owner = column(warehouse.StaffOwner)
	}
	return &View{User: v.User, Model: &Model{byName: map[string]*Table{staff.Name: staff}}, store: v.store, pinned: true}, staff
}

// staffTimeline gives the latest edits of a record that the user may see, newest first.
func (v *View) staffTimeline(ctx context.Context, t *Table, key []record.Value, limit int) ([]Version, error) {
	if t.staff == nil {
		return nil, nil
	}
	view, staff := v.staffView(t)
	where, err := keyFilter(staff, key)
	if err != nil {
		return nil, nil // the staff table has no such key
	}
	edits, err := view.timeline(ctx, staff, where, limit)
	for i := range edits {
		edit := &edits[i]
		edit.Op, edit.Run, edit.Staff = string(warehouse.Update), 0, true
		for j := range edit.Changes {
			edit.Changes[j].Column = t.Column(edit.Changes[j].Column.Name)
		}
	}
	return slices.DeleteFunc(edits, func(edit Version) bool { return len(edit.Changes) == 0 }), err
}
