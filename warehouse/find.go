package warehouse

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/garner/garner/record"
)

// Find is [Run.FindAny] with one value for each column.
func (r *Run) Find(ctx context.Context, name string, where map[string]record.Value, visit func(t *Table, row []record.Value)) error {
	choices := make(map[string][]record.Value, len(where))
	for column, v := range where {
		choices[column] = []record.Value{v}
	}
	return r.FindAny(ctx, name, choices, visit)
}

// FindAny visits the current rows of a table, as the run has left them so far, in which each named column
// has one of the given values. Null matches null, and a table or column that does not exist matches nothing.
// The first column in alphabetical order that is given a value is indexed, unless the key's first is among them.
func (r *Run) FindAny(ctx context.Context, name string, where map[string][]record.Value, visit func(t *Table, row []record.Value)) error {
	t, err := r.catalog.find(ctx, r.tx, name)
	if t == nil {
		return err
	}
	terms, indexAt, byKey := []string{"1 = 1"}, -1, false
	var args []record.Value
	for _, column := range slices.Sorted(maps.Keys(where)) {
		at, orNull := t.lookUp(column), slices.ContainsFunc(where[column], record.Value.IsNull)
		if at < 0 && orNull {
			continue
		} else if at < 0 {
			return nil
		}
		var ways []string
		if orNull {
			ways = append(ways, quote(t.Columns[at].Name)+" IS NULL")
		}
		if values := r.storedForms(&t.Columns[at], where[column]); len(values) > 0 {
			ways = append(ways, quote(t.Columns[at].Name)+" IN (?"+strings.Repeat(", ?", len(values)-1)+")")
			if args, byKey = append(args, values...), byKey || at == t.Key[0]; indexAt < 0 {
				indexAt = at
			}
		}
		if ways == nil {
			return nil
		}
		terms = append(terms, "("+strings.Join(ways, " OR ")+")")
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

// storedForms gives those of the values that a column can hold, as it would.
func (r *Run) storedForms(c *column, values []record.Value) (stored []record.Value) {
	var scratch record.Batch
	reading := record.Reading{Type: c.Type, Known: true, Whole: true}
	for _, v := range values {
		if v.IsNull() {
			continue
		}
		if v.Kind == record.Text && c.Type != record.Text {
			v.Kind = record.Untyped // "12" finds 12
		}
		if v, fits := reading.Convert(v, &scratch); fits && !v.IsNull() && (v.Kind != record.Text || r.tx.Storable(v, false) == nil) {
			stored = append(stored, v)
		}
	}
	return stored
}

// Table describes a table as the run has left it so far, or gives an error that wraps ErrNoTable.
func (r *Run) Table(ctx context.Context, name string) (*Table, error) {
	t, err := r.catalog.require(ctx, r.tx, name)
	if err != nil {
		return nil, err
	}
	return t.public(), nil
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
