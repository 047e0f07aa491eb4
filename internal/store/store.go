package store

import (
	"context"

	"github.com/garner/garner/pipeline"
	"github.com/garner/garner/record"
	"github.com/garner/garner/warehouse"
)

// Options is what garner.yaml says. The zero value serves every table, read-only, to those who have logged in.
type Options struct {
	Config pipeline.ServeConfig
	// Pipelines holds those of the forms by name, and Registry runs them.
	Pipelines map[string]*pipeline.Pipeline
	Registry  *pipeline.Registry
}

// Store serves one warehouse. It is safe for concurrent use.
type Store struct {
	db      *warehouse.Warehouse
	options Options
}

// Open reads the catalog. It fails where the settings name a column that a table lacks. A warehouse that does not exist yet has no tables.
func Open(ctx context.Context, db *warehouse.Warehouse, options Options) (*Store, error) {
	return &Store{db: db, options: options}, nil
}

// Close frees what the store holds, but not the warehouse.
func (s *Store) Close() error { return nil }

// Refresh reads the catalog now. Views otherwise follow it within a moment, so call it before refusing an unknown name.
func (s *Store) Refresh(ctx context.Context) error { return errUnbuilt }

// View is what one user can do, for the time of a request. Rows are always read as they are now.
// A value given to a visit function is valid only during the call, which must not use the view.
type View struct {
	User User
	*Model
	store *Store
}

// View gives the view of the user of ctx. It is cheap.
func (s *Store) View(ctx context.Context) (*View, error) {
	return &View{User: UserOf(ctx), Model: &Model{}, store: s}, nil
}

// Rows visits the rows of a query.
func (v *View) Rows(ctx context.Context, q Query, visit func(row []record.Value) error) error {
	return errUnbuilt
}

// Linked visits, by one query, the rows that a link leads to from each of some values of its From column. q is of
// link.To, and its order, limit and offset hold for each value. from holds no null and nothing twice; at is a position in it.
func (v *View) Linked(ctx context.Context, link *Link, from []record.Value, q Query, visit func(at int, row []record.Value) error) error {
	return errUnbuilt
}

// Aggregate gives figures over the rows of a query, within its limit and offset.
func (v *View) Aggregate(ctx context.Context, q Query, figures ...Aggregate) ([]record.Value, error) {
	return nil, errUnbuilt
}

// Facets counts all rows of a query, whatever its limit: in total, and by each column that has few values.
func (v *View) Facets(ctx context.Context, q Query) (total int64, facets []Facet, err error) {
	return 0, nil, errUnbuilt
}

// Clusters gathers the rows of a query that lie in an area, whatever its limit, in a grid of square cells of so many degrees.
func (v *View) Clusters(ctx context.Context, q Query, area Area, cell float64) ([]Cluster, error) {
	return nil, errUnbuilt
}
