// Package warehouse keeps every version of every row in SQL tables.
package warehouse

// Table is what the catalog knows of a table.
type Table struct{ Name string }

// Warehouse is a database of tables with their history.
type Warehouse struct{ dialect Dialect }

// New gives the warehouse in a database. Programs call the Open of a dialect's package instead.
func New(dialect Dialect) *Warehouse { return &Warehouse{dialect: dialect} }

// Close frees the database.
func (w *Warehouse) Close() error { return w.dialect.Close() }
