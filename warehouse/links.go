package warehouse

import (
	"context"
	"slices"

	"github.com/garner/garner/record"
)

// Link leads from the rows of a table to rows of another, or of the same. Without Through, a row is
// linked to the target's rows whose ToColumn equals its Column. With Through, a link table pairs the
// values of those two columns. Nothing enforces a link: a value may match no row.
type Link struct {
	// Name is what the link is called in queries.
	Name string `json:"name" yaml:"name" garner:"required"`
	// Column is the column of this table that the link starts from.
	Column string `json:"column" yaml:"column" garner:"required"`
	// To is the target table.
	To string `json:"to" yaml:"to" garner:"required"`
	// ToColumn is the column of the target that the link ends at.
	ToColumn string `json:"to_column" yaml:"to_column" garner:"required"`
	// Through names the link table, if there is one.
	Through *LinkTable `json:"through,omitempty" yaml:"through,omitempty"`
}

// LinkTable is a table of the warehouse that has a row for each pair of linked rows.
type LinkTable struct {
	// Table names the link table.
	Table string `json:"table" yaml:"table" garner:"required"`
	// From is its column that holds values of the link's column.
	From string `json:"from" yaml:"from" garner:"required"`
	// To is its column that holds values of the target's column.
	To string `json:"to" yaml:"to" garner:"required"`
	// Order is its column by which the links of one row are sorted.
	Order string `json:"order,omitempty" yaml:"order,omitempty"`
}

// Validate reports, as a *UsageError, a part that the link lacks.
func (l Link) Validate() error {
	if l.Name == "" || l.Column == "" || l.To == "" || l.ToColumn == "" {
		return usagef("the link %q needs a name, a column, a target table and a column of that", l.Name)
	}
	if t := l.Through; t != nil && (t.Table == "" || t.From == "" || t.To == "") {
		return usagef("the link %q needs a link table with its two columns", l.Name)
	}
	return nil
}

func checkLinks(links []Link) error {
	for i, link := range links {
		if err := link.Validate(); err != nil {
			return err
		}
		if slices.ContainsFunc(links[:i], func(other Link) bool { return other.Name == link.Name }) {
			return usagef("two links are named %q", link.Name)
		}
	}
	return nil
}

// relate records in the catalog what the options say of the table's place among others.
func (l *load) relate() {
	if l.Links != nil {
		l.table.Links = slices.Clone(l.Links)
	}
	if l.Origin != "" {
		l.table.Origin = l.Origin
	}
}

// declare starts each column from the type that its source declares.
func (l *load) declare(p *plan, parts []*part) {
	if !l.Declared {
		return
	}
	for _, part := range parts {
		for _, f := range part.fields {
			if f.column < 0 || p.Columns[f.column].Fixed {
				continue
			}
			if c := &p.Columns[f.column]; c.Type == record.Null || f.Type == record.Text {
				c.Type = f.Type
			}
		}
	}
}

// Tables lists the tables as the run has left them so far, oldest first. The counts leave out what
// other clients have written to a table that the run has not loaded.
func (r *Run) Tables() []*Table {
	tables := make([]*Table, len(r.catalog.tables))
	for i, t := range r.catalog.tables {
		tables[i] = t.public()
	}
	return tables
}

// LoadedBy names the tables that a pipeline has ever loaded, oldest first.
func (r *Run) LoadedBy(ctx context.Context, pipeline string) ([]string, error) {
	sql := `SELECT DISTINCT "table_id" FROM ` + r.tx.Name(runsTable.name) + ` WHERE "pipeline" = ?`
	ids, err := queryIntsBy(ctx, r.tx, sql, 1, []record.Value{readable(pipeline)})
	var names []string
	for _, t := range r.catalog.tables {
		if slices.Contains(ids, t.ID) {
			names = append(names, t.Name)
		}
	}
	return names, err
}
