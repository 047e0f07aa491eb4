package web

import (
	"fmt"
	"hash/crc32"
	"slices"

	"github.com/garner/garner/internal/store"
)

const (
	mostFacets = 16
	// openValues is how many values of a facet are seen before it is unfolded.
	openValues = 6
)

type facet struct {
	Name, Label  string
	Values, More []facetValue
}

type facetValue struct {
	// ID stays the same from one search to the next, so that the focus can too.
	ID, Text, URL string
	Rows          int64
	Picked, Null  bool
}

func (l *language) facets(c *criteria, found []store.Facet) (facets []facet) {
	for _, f := range found {
		inUse := c.base.params.Has(pickPrefix+f.Column.Name) || c.base.params.Has(nullPrefix+f.Column.Name)
		if inUse || (len(facets) < mostFacets && helps(f)) {
			facets = append(facets, l.facet(c.base, f))
		}
	}
	return facets
}

// helps reports whether a facet is worth its room. One with no rows stays, so that the page keeps its shape as a search narrows.
func helps(f store.Facet) bool {
	return !slices.ContainsFunc(f.Counts, func(count store.FacetCount) bool { return len(count.Value.Data) > inTable })
}

func (l *language) facet(base address, found store.Facet) facet {
	c := found.Column
	f := facet{Name: c.Name, Label: label(c)}
	for i, count := range found.Counts {
		v := facetValue{
			ID:   fmt.Sprintf("pick-%s-%d%08x", c.Name, count.Value.Kind, crc32.ChecksumIEEE(count.Value.Data)),
			Text: l.name(c, count.Value), URL: toggled(base, c, count.Value).String(),
			Rows: count.Rows, Picked: isPicked(base, c, count.Value), Null: count.Value.IsNull(),
		}
		if i < openValues || v.Picked || len(found.Counts) <= openValues+1 {
			f.Values = append(f.Values, v)
		} else {
			f.More = append(f.More, v)
		}
	}
	return f
}
