package store

import (
	"context"

	"github.com/garner/garner/record"
	"github.com/garner/garner/warehouse"
)

type indexes struct{}

func newIndexes() *indexes                    { return &indexes{} }
func (*indexes) close()                       {}
func (*indexes) keepOnly(*warehouse.Contents) {}

type counter struct{}

func (counter) Count() int { return 0 }

type selection struct{ rows counter }

func (*selection) has(int64) bool { return false }

func (r *reading) searches() bool   { return r.Search != "" }
func (r *reading) needsIndex() bool { return r.searches() }

func (r *reading) selectRows(Filter) (*selection, error) { return nil, errUnbuilt }

func (r *reading) foundRows([]*Column, bool, func([]record.Value) error) error { return errUnbuilt }

// Facets counts all rows of a query, whatever its limit: in total, and by each column that has few values.
func (v *View) Facets(ctx context.Context, q Query) (total int64, facets []Facet, err error) {
	q.Limit, q.Offset = 0, 0
	values, err := v.Aggregate(ctx, q, Aggregate{})
	if err != nil {
		return 0, nil, err
	}
	return values[0].Int(), nil, nil
}

// Clusters gathers the rows of a query that lie in an area, whatever its limit, in a grid of square cells of so many degrees.
func (v *View) Clusters(ctx context.Context, q Query, area Area, cell float64) ([]Cluster, error) {
	return nil, errUnbuilt
}
