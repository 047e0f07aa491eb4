package graphql

import (
	"fmt"
	"slices"

	"github.com/garner/garner/internal/store"
)

// rowType is what the rows of a table, or of its history, are called in GraphQL.
type rowType struct {
	table   *store.Table
	history bool
	// stem starts the names that are made for the table. The others are those of its types; order is empty if nothing sorts.
	stem, name, filter, order string
	members                   []*member
	byName                    map[string]*member
	// byEnum holds the columns by their values in the enum of columns.
	byEnum map[string]*store.Column
	// key is empty if a row cannot be picked by it.
	key []*member
	// inputs holds the form's fields by their names in GraphQL.
	inputs map[string]*store.Field
}

// member is a column or a link.
type member struct {
	name   string
	column *store.Column
	link   *store.Link
	// to is the type of the link's rows.
	to *rowType
}

// ownColumns describes the columns that garner adds.
var ownColumns = map[*store.Column]string{
	store.Seq:       "The version's place in the order of arrival.",
	store.Op:        "insert, update or delete.",
	store.ValidFrom: "When the version became true.",
	store.RunNumber: "The run that wrote the version.",
	store.Distance:  "The great-circle distance in km from the argument near.",
}

// nameMembers gives the type its columns and links. types holds those of the readable tables.
func (t *rowType) nameMembers(types map[*store.Table]*rowType) {
	var names []string
	for _, column := range t.columns() {
		t.members, names = append(t.members, &member{column: column}), append(names, column.Name)
	}
	// A history has no links, as each of its rows is of another time.
	if !t.history {
		for _, link := range t.table.Links {
			t.members, names = append(t.members, &member{link: link, to: types[link.To]}), append(names, link.Name)
		}
	}
	taken := newScope("_and", "_or", "_not")
	for column := range ownColumns {
		taken.claim(column.Name)
	}
	for i, name := range taken.claimAll(names) {
		t.members[i].name = name
	}
	for _, column := range t.addedColumns() {
		t.members = append(t.members, &member{name: column.Name, column: column})
	}
	t.byName = map[string]*member{}
	for _, m := range t.members {
		t.byName[m.name] = m
	}
	for _, column := range t.table.Key {
		if name := t.nameOf(column); name != "" && !t.history {
			t.key = append(t.key, t.byName[name])
		}
	}
}

func (t *rowType) columns() []*store.Column {
	columns := slices.Clone(t.table.Columns)
	switch {
	case t.history:
		return slices.DeleteFunc(columns, func(c *store.Column) bool { return c.Staff })
	case t.table.Keyless && slices.ContainsFunc(columns, func(c *store.Column) bool { return c.Staff }):
		return append(columns, t.table.Key...) // an edit must name its row
	}
	return columns
}

func (t *rowType) addedColumns() []*store.Column {
	switch {
	case t.history:
		return []*store.Column{store.Seq, store.Op, store.ValidFrom, store.RunNumber}
	case t.hasPlace():
		return []*store.Column{store.Distance}
	}
	return nil
}

func (t *rowType) hasPlace() bool { return t.table.Latitude != nil && !t.history }

func (t *rowType) neverNull(c *store.Column) bool {
	return c == store.Seq || c == store.Op || c == store.ValidFrom || slices.Contains(t.table.Key, c)
}

// nameOf gives the name of a column's field, or "" if it has none.
func (t *rowType) nameOf(c *store.Column) string {
	for _, m := range t.members {
		if m.column == c {
			return m.name
		}
	}
	return ""
}

// inputFor gives the name in GraphQL of a field of the form.
func (t *rowType) inputFor(field string) string {
	for name, input := range t.inputs {
		if input.Name == field {
			return name
		}
	}
	return field
}

func (m *member) describe() string {
	c := m.column
	switch {
	case c == nil:
		return fmt.Sprintf("The link %s, to %s.", m.link.Name, m.link.To.Name)
	case ownColumns[c] != "":
		return ownColumns[c]
	case c.Staff:
		return fmt.Sprintf("The staff column %s.", c.Name)
	case c.Header != "" && c.Header != c.Name:
		return fmt.Sprintf("The column %s, loaded from “%s”.", c.Name, c.Header)
	case m.name != c.Name:
		return fmt.Sprintf("The column %s.", c.Name)
	}
	return ""
}
