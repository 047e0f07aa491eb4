package warehouse

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/garner/garner/record"
)

// The cells that staff fill in for a table's rows live in a table of their own, so that no load touches
// them. It has the first table's key, the staff's columns, and these.
const (
	// StaffRowKey stands for the KeyColumn of a table that has no key.
	StaffRowKey = "row_key"
	// StaffEditor names who edited the row last.
	StaffEditor = "edited_by"
	// StaffOwner holds, where rows have owners, the row's owner at that time.
	StaffOwner = "edited_for"
)

// StaffOrigin gives the Origin of the table that holds another's staff cells.
func StaffOrigin(table string) string { return "staff of " + table }

// CheckStaffColumn reports, as a *UsageError, why a staff column cannot have a name or type.
func CheckStaffColumn(name string, kind record.Kind) error {
	switch snake := record.SnakeCase(name); {
	case name != snake || name == "" || len(name) > maxNameBytes:
		return usagef("%q cannot name a column; try %s", name, numbered(cmp.Or(snake, "note"), 1))
	// The last six are PostgreSQL's own.
	case slices.Contains([]string{StaffRowKey, StaffEditor, StaffOwner, "ctid", "xmin", "xmax", "cmin", "cmax", "tableoid"}, name):
		return usagef("the name %s is reserved; give the staff column another", name)
	case kind == record.Null:
		return usagef("the staff column %s needs a type, such as text", name)
	}
	return nil
}

// staffOf gives the table that holds another's staff cells, or nil.
func (c *catalog) staffOf(t *table) *table {
	at := slices.IndexFunc(c.tables, func(other *table) bool { return strings.EqualFold(other.Origin, StaffOrigin(t.Name)) })
	if at < 0 {
		return nil
	}
	return c.tables[at]
}

// eraseStaffCells erases all that staff have ever noted of a key.
func (e *entry) eraseStaffCells(ctx context.Context, key []record.Value) error {
	t := e.run.catalog.staffOf(e.table)
	if t == nil {
		return nil
	}
	if found, err := e.run.catalog.find(ctx, e.tx, t.Name); found == nil {
		return err
	}
	if len(t.Key) != len(key) {
		return fmt.Errorf("%s holds staff cells under another key than that of %s; drop it", t.Name, e.table.Name)
	}
	// Its key may still have the narrower types that it was made with.
	narrow := make([]record.Value, len(key))
	for i, c := range t.keyColumns() {
		var fits bool
		narrow[i], fits = (&record.Reading{Type: c.Type, Known: true}).Convert(record.TextValue(key[i].String()), &record.Batch{})
		if !fits || narrow[i].String() != key[i].String() {
			return nil
		}
	}
	staff, err := e.run.enter(ctx, t)
	if err != nil {
		return err
	}
	if _, err := staff.eraseVersions(ctx, narrow); err != nil {
		return err
	}
	return e.run.catalog.save(ctx, e.tx, t)
}
