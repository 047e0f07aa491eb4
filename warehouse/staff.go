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

// StaffPipeline is the pipeline of the runs that [Run.EditStaff] makes.
const StaffPipeline = "(edit)"

// StaffOrigin gives the Origin of the table that holds another's staff cells.
func StaffOrigin(table string) string { return "staff of " + table }

// StaffTable names the table that holds another's staff cells.
func StaffTable(table string) string { return table + "_staff" }

// CheckStaffTable reports, as a *UsageError, why a table cannot have staff cells.
func CheckStaffTable(table string) error {
	if most := maxNameBytes - len(StaffTable("")+"_versions"); len(table) > most {
		return usagef("the name of a table with staff columns has at most %d bytes", most)
	}
	return nil
}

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

// StaffEdit sets some staff cells of one row.
type StaffEdit struct {
	// Table has the row. Key holds its key in that table's types.
	Table string
	Key   []record.Value
	// Columns describes Values.
	Columns []ColumnType
	Values  []record.Value
	// By is the editor.
	By string
	// Owned says that the table's rows have owners, and Owner is this one's, which may be null.
	Owned bool
	Owner record.Value
}

// EditStaff stores an edit, and creates the table for it if need be. The row's other staff cells
// keep their values, unless they were written for another owner.
func (r *Run) EditStaff(ctx context.Context, edit StaffEdit) error {
	t, err := r.catalog.require(ctx, r.tx, edit.Table)
	if err != nil {
		return err
	}
	options, columns, err := r.staffOptions(t)
	if err != nil {
		return err
	}
	row := append(slices.Clone(edit.Key), edit.Values...)
	columns, row = append(append(columns, edit.Columns...), ColumnType{StaffEditor, record.Text}), append(row, readable(edit.By))
	if edit.Owned {
		if !edit.Owner.IsNull() {
			edit.Owner.Kind = record.Text
		}
		columns, row = append(columns, ColumnType{StaffOwner, record.Text}), append(row, edit.Owner)
		where := map[string]record.Value{}
		for i, name := range options.Key {
			where[name] = edit.Key[i]
		}
		err := r.Find(ctx, options.Table, where, func(staff *Table, stored []record.Value) {
			var was record.Value
			if at := slices.IndexFunc(staff.Columns, func(c Column) bool { return c.Name == StaffOwner }); at >= 0 {
				was = stored[at]
			}
			if was.IsNull() != edit.Owner.IsNull() || was.String() != edit.Owner.String() {
				options.Missing = "null"
			}
		})
		if err != nil {
			return err
		}
	}
	return r.loadStaff(ctx, options, edit.By, columns, row)
}

// staffOptions gives the options of a load into t's staff table, and the columns of its key.
func (r *Run) staffOptions(t *table) (LoadOptions, []ColumnType, error) {
	options := LoadOptions{Table: StaffTable(t.Name), Origin: StaffOrigin(t.Name), Pipeline: StaffPipeline, Missing: "keep"}
	if other := r.catalog.named(options.Table); other != nil && other != r.catalog.staffOf(t) {
		return options, nil, fmt.Errorf("the staff cells of %s need the name %s, which a loaded table has; drop that, and load it under another", t.Name, other.Name)
	}
	key := t.keyColumns()
	if t.keyless() {
		key[0].Name = StaffRowKey
	}
	if options.Key = namesOf(key); slices.Contains(options.Key, StaffEditor) || slices.Contains(options.Key, StaffOwner) {
		return options, nil, fmt.Errorf("%s cannot have staff cells, as its key has a column named %s or %s", t.Name, StaffEditor, StaffOwner)
	}
	return options, key, nil
}

// loadStaff loads one row, or none if that is nil, into columns of just the given types.
func (r *Run) loadStaff(ctx context.Context, options LoadOptions, by string, columns []ColumnType, row []record.Value) error {
	options.Types = map[string]record.Kind{}
	for _, c := range columns {
		options.Types[c.Name] = storedType(c.Type)
	}
	_, err := r.Load(ctx, options, sourceOf(by, record.Record{Schema: schemaOf(columns), Values: row}))
	return err
}

// retypeStaffKey gives the key of the table's staff cells the types that the load has given the table's own.
func (l *load) retypeStaffKey(ctx context.Context) error {
	t := l.table
	if l.Created || l.run.catalog.staffOf(t) == nil || slices.Equal(typesOf(l.before.keyColumns()), typesOf(t.keyColumns())) {
		return nil
	}
	options, key, err := l.run.staffOptions(t)
	if err != nil {
		return err
	}
	if staff, err := l.run.catalog.find(ctx, l.tx, options.Table); staff == nil {
		return err
	}
	return l.run.loadStaff(ctx, options, l.source, key, nil)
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
	// Its key may have other types, if the table has been made anew.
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
