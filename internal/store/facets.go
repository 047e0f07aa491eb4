package store

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/garner/garner/internal/search"
	"github.com/garner/garner/record"
)

// MaxFacetValues is the most values, beside null, that a facet has.
const MaxFacetValues = 50

// Facets counts all rows of a query, whatever its limit: in total, and by each column that has few values.
// That is a boolean, or a text, integer or date of which some value repeats among all the rows that the user may see.
func (v *View) Facets(ctx context.Context, q Query) (total int64, facets []Facet, err error) {
	q.Columns, q.Order = nil, nil
	err = v.read(ctx, q, func(r *reading) error {
		f, err := r.selectRows(r.Where)
		if err != nil {
			return err
		}
		total, facets = int64(f.rows.Count()), nil
		for _, c := range f.facetColumns() {
			facets = append(facets, f.facet(c))
		}
		return nil
	})
	return total, facets, err
}

// facetColumns goes by all rows, so that a facet does not come and go as a search is narrowed.
func (f *selection) facetColumns() (columns []*Column) {
	t := f.Table
	key := fmt.Sprintf("facets %d %q %v %v %v %d %s", f.view.User.Role, f.view.User.Organisation, f.History, f.AsOf.Run, f.AsOf.Time, f.LastSeq, f.staffStamp)
	few := recall[map[string]bool](f.versions, key)
	if few == nil {
		few = map[string]bool{}
		for _, c := range t.Columns {
			few[c.Name] = f.hasFewValues(c)
		}
		f.remember(key, few, 64*len(few))
	}
	for _, c := range t.Columns {
		if few[c.Name] && f.dictionary(c) != nil {
			columns = append(columns, c)
		}
	}
	return columns
}

func (f *selection) hasFewValues(c *Column) bool {
	d, t := f.dictionary(c), f.Table
	switch {
	case d == nil, len(t.Key) == 1 && c == t.Key[0], c == t.Latitude, c == t.Longitude:
		return false
	case c.Type != record.Text && c.Type != record.Int && c.Type != record.Date:
		return c.Type == record.Bool
	}
	counts := slices.DeleteFunc(d.Counts(f.all)[1:], func(n int) bool { return n == 0 })
	return len(counts) > 0 && len(counts) <= MaxFacetValues && slices.Max(counts) > 1
}

func (f *selection) facet(c *Column) Facet {
	d, rows, facet := f.dictionary(c), f.rows, Facet{Column: c}
	if f.picks[c] != nil {
		rows = f.without(c)
	}
	for code, n := range d.Counts(rows) {
		if n > 0 {
			facet.Counts = append(facet.Counts, FacetCount{d.Entries[code].Value.Clone(), int64(n)})
		}
	}
	slices.SortFunc(facet.Counts, func(a, b FacetCount) int {
		return cmp.Or(cmp.Compare(b.Rows, a.Rows), cmp.Compare(b.Value.Kind, a.Value.Kind), search.Compare(a.Value, b.Value))
	})
	return facet
}
