package linked

import (
	"fmt"
	"slices"
)

// ExcludeOptions says which columns and tables to remove.
type ExcludeOptions struct {
	// Paths holds {table, column} for a column, and {table} for a table with all links to it. Unknown names are ignored.
	Paths [][]string
	// Where, if not nil, removes each column for which it gives true.
	Where func(*Column, *Table) (bool, error)
	// DropConcats removes the concat columns too.
	DropConcats bool
}

// Validate reports what is wrong with the options whatever the tables are.
func (o ExcludeOptions) Validate() error {
	for _, path := range o.Paths {
		if len(path) != 1 && len(path) != 2 {
			return fmt.Errorf("a path is [table] or [table, column], not %q", path)
		}
	}
	return nil
}

func (o ExcludeOptions) lists(path ...string) bool {
	return slices.ContainsFunc(o.Paths, func(listed []string) bool { return slices.Equal(listed, path) })
}

// Exclude removes columns with their cells and annotations, and whole tables. It removes no rows.
// Copies of a cell inside concat, group and link cells stay, so it does not by itself hide a value.
func (ts Tables) Exclude(options ExcludeOptions) (Tables, error) {
	if err := options.Validate(); err != nil {
		return nil, err
	}
	kept := Tables{}
	for _, t := range ts {
		if options.lists(t.Name) {
			continue
		}
		out := *t
		out.Columns = nil
		for _, c := range t.Columns {
			if excluded, err := ts.excludes(options, t, c); err != nil {
				return nil, fmt.Errorf("table %s, column %s: %w", t.Name, c.Name, err)
			} else if excluded {
				out.reshaped = true
			} else {
				out.Columns = append(out.Columns, c)
			}
		}
		kept = append(kept, &out)
	}
	return kept, nil
}

func (ts Tables) excludes(options ExcludeOptions, t *Table, c *Column) (bool, error) {
	target := ts.ByID(c.ToTable)
	switch {
	case options.lists(t.Name, c.Name), c.Kind == Concat && options.DropConcats, c.Kind == Link && target != nil && options.lists(target.Name):
		return true, nil
	case options.Where == nil:
		return false, nil
	}
	return options.Where(c, t)
}
