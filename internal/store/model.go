// Package store is the warehouse as one user may read and write it. GraphQL and the site both stand on it, and
// reach the database in no other way, so that the rule of who sees which row is written once.
//
// A [Store] follows the catalog. [Store.View] gives a user's [View], whose [Model] holds only what they may use.
package store

import (
	"slices"

	"github.com/garner/garner/pipeline"
	"github.com/garner/garner/record"
	"github.com/garner/garner/warehouse"
)

// Model is the tables that one kind of user can use. It never changes: views share one for as long as the
// catalog's shape and the settings stay the same, so what is made of it can be kept by its pointer.
type Model struct {
	// Tables is in order of name.
	Tables []*Table

	byName map[string]*Table
}

// Table gives the table of a name, or nil.
func (m *Model) Table(name string) *Table { return m.byName[name] }

// Table is a table of the warehouse, with what garner.yaml adds to it.
type Table struct {
	Name string
	// Readable is false for a table that the user knows only by its form. It then has nothing else.
	Readable bool
	// HasPast says that the user may look back: by AsOf, History, Timeline and Runs. Visitors without a login may not.
	HasPast bool
	// Columns holds the loaded columns, then the staff columns.
	Columns []*Column
	// Key is never empty. In a Keyless table it is garner's own _key, which is not among Columns.
	Key     []*Column
	Keyless bool
	// Links includes, for each link that leads here, the one back.
	Links []*Link
	// Latitude and Longitude are nil if the rows have no place.
	Latitude, Longitude *Column
	// Form is nil unless the user may submit.
	Form *Form

	// stored is nil until the table is first loaded, and staff until one of its staff cells is first edited.
	stored, staff *warehouse.Source
	served        pipeline.ServedTable
	// owner is nil if the rows have none.
	owner *Column
}

// Column gives the one of Columns that has a name, or nil.
func (t *Table) Column(name string) *Column {
	return find(t.Columns, func(c *Column) bool { return c.Name == name })
}

// Column is a column of one table, or one of those below that all tables have.
type Column struct {
	// Header is what the input called the column.
	Name, Header string
	// Group is the heading that the settings put over the column, if any.
	Group string
	// Type is never Null: a column that has had no value is Text.
	Type record.Kind
	// Staff marks a column that is filled in on the site, and Editable that this user may.
	Staff, Editable bool

	table *Table
	// blank marks a staff column that no edit has created yet.
	blank bool
}

// Sortable reports whether the column's values have an order, as Order, Min, Max and the operators from Greater to LessOrEqual need.
func (c *Column) Sortable() bool { return c.Type != record.JSON }

// The columns that a query of any table may name.
var (
	Seq       = &Column{Name: "_seq", Type: record.Int}
	Op        = &Column{Name: "_op", Type: record.Text}
	ValidFrom = &Column{Name: "_valid_from", Type: record.Instant}
	RunNumber = &Column{Name: "_run", Type: record.Int}
	// Distance is the great-circle distance in km from Query.Near, or null for a row with no place.
	Distance = &Column{Name: "_distance", Type: record.Float}
)

// Link leads from a row to rows of a table that the user can read.
type Link struct {
	// Name differs from those of the table's columns and other links.
	Name string
	// From is the column of this table whose values [View.Linked] takes.
	From *Column
	To   *Table
	// Many is false if a row leads to one row at most.
	Many bool

	// end is the column of To that the link ends at.
	end     *Column
	through *pairs
}

// pairs is a link table. Its order may be nil.
type pairs struct {
	table           *Table
	from, to, order *Column
}

func find[T any](items []*T, match func(*T) bool) *T {
	if at := slices.IndexFunc(items, match); at >= 0 {
		return items[at]
	}
	return nil
}
