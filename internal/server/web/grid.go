package web

import (
	"slices"

	"github.com/garner/garner/internal/store"
	"github.com/garner/garner/record"
)

// row is a record in a table on a page.
type row struct {
	// Key is as keyQuery spells it, and Name is what to call the record.
	Key, Name, URL string
	// Place is latitude and longitude, or empty.
	Place string
	Cells []gridCell
	// Pinned marks a selected record that is shown though it belongs on another page.
	Selected, Pinned bool
}

type gridCell struct {
	cell
	IsKey bool
	// Staff is the column's name if it is a staff column, and else empty.
	Staff string
	// Editor is nil unless the user may change the cell.
	Editor *editor
}

// grid makes rows of what a query gives.
type grid struct {
	*language
	table *store.Table
	shown []*store.Column
	asOf  string
	// room is how much of a text to show.
	room     int
	readOnly bool
}

// columns gives those to ask for: the ones that are shown, then the others that a row needs.
func (g *grid) columns(more ...*store.Column) []*store.Column {
	columns := slices.Clone(g.shown)
	for _, c := range slices.Concat(g.table.Key, []*store.Column{g.table.Latitude, g.table.Longitude}, more) {
		if c != nil && !slices.Contains(columns, c) {
			columns = append(columns, c)
		}
	}
	return columns
}

// row takes the values of the columns that [grid.columns] gave.
func (g *grid) row(columns []*store.Column, values []record.Value) row {
	t := g.table
	of := func(c *store.Column) record.Value { return values[slices.Index(columns, c)] }
	key := make([]record.Value, len(t.Key))
	for i, c := range t.Key {
		key[i] = of(c)
	}
	r := row{Key: keyQuery(key), Name: g.keyName(t, key), URL: recordURL(t, key, g.asOf), Cells: make([]gridCell, len(g.shown))}
	if t.Latitude != nil && !of(t.Latitude).IsNull() && !of(t.Longitude).IsNull() {
		if place := of(t.Latitude).String() + "," + of(t.Longitude).String(); parsePlace(place) != nil {
			r.Place = place
		}
	}
	for i, c := range g.shown {
		r.Cells[i] = gridCell{cell: g.cell(c, values[i], g.room), IsKey: slices.Contains(t.Key, c)}
		if c.Staff {
			r.Cells[i].Staff = c.Name
		}
		if c.Editable && g.asOf == "" && !g.readOnly {
			r.Cells[i].Editor = g.editor(r.URL, c, values[i])
		}
	}
	return r
}

// rows runs a query, whose columns it sets.
func (r *request) rows(g *grid, q store.Query) (rows []row, err error) {
	q.Columns = g.columns()
	err = r.view.Rows(r.Context(), q, func(values []record.Value) error {
		rows = append(rows, g.row(q.Columns, values))
		return nil
	})
	return rows, err
}
