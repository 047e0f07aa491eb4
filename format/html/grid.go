package html

import (
	"fmt"
	"slices"

	"github.com/garner/garner/record"
)

// row is a table's row with each span spread over the places that it covers.
type row struct {
	number int64
	places []place
	inHead bool // of <thead>
	marked bool // all that it holds is in <th>
	spans  bool // one of its cells covers several places
}

// place is where a row meets a column.
type place struct {
	value record.Value
	// copied is set right of a cell's first column.
	copied bool
}

// grid lays the rows of one table out.
type grid struct {
	section int
	above   []hanging // by column
}

// hanging is a cell that reaches down into later rows.
type hanging struct {
	place
	until int64 // the last row that it covers
}

// lay fills r with the row that has just ended in t. It points into t, and reuses r's memory.
func (g *grid) lay(t *table, r *row) error {
	if t.section != g.section {
		g.section, g.above = t.section, g.above[:0]
	}
	*r = row{number: t.rows, places: r.places[:0], inHead: t.inHead, marked: allHeadings(t.cells)}
	covered := func() bool { return len(r.places) < len(g.above) && g.above[len(r.places)].until >= r.number }
	for _, c := range t.cells {
		for covered() {
			r.places = append(r.places, g.above[len(r.places)].place)
		}
		if len(r.places) >= record.MaxColumns && !c.value.IsNull() {
			return tooWide(r.number)
		}
		if r.spans = r.spans || c.columns > 1 || c.rows > 1; c.rows > 1 {
			c.value = c.value.Clone()
		}
		// A cell that runs into one from above ends there.
		for i := 0; i < c.columns && len(r.places) < record.MaxColumns && !covered(); i++ {
			p := place{value: c.value, copied: i > 0}
			if r.places = append(r.places, p); c.rows > 1 {
				g.above = append(g.above, make([]hanging, max(len(r.places)-len(g.above), 0))...)
				g.above[len(r.places)-1] = hanging{p, r.number + int64(c.rows) - 1}
			}
		}
	}
	for len(r.places) < len(g.above) {
		var p place
		if covered() {
			p = g.above[len(r.places)].place
		}
		r.places = append(r.places, p)
	}
	return nil
}

func allHeadings(cells []cell) bool {
	return slices.ContainsFunc(cells, func(c cell) bool { return c.heading }) &&
		!slices.ContainsFunc(cells, func(c cell) bool { return !c.heading && !c.value.IsNull() })
}

// filled counts the cells that hold something, and width the columns up to the last of them.
func (r *row) filled() (count, width int) {
	for i, p := range r.places {
		if !p.copied && !p.value.IsNull() {
			count, width = count+1, i+1
		}
	}
	return count, width
}

// isBanner reports whether the row is one cell across several columns, as a title is.
func (r *row) isBanner() bool {
	count, width := r.filled()
	return count == 1 && width == 1 && len(r.places) > 1 && r.places[len(r.places)-1].copied
}

func (r *row) clone() row {
	copied := *r
	copied.places = slices.Clone(r.places)
	for i, p := range r.places {
		if p.copied && i > 0 {
			copied.places[i].value = copied.places[i-1].value
		} else {
			copied.places[i].value = p.value.Clone()
		}
	}
	return copied
}

func tooWide(number int64) error {
	return &record.Error{Unit: unit, Line: number, Reason: fmt.Sprintf("the table has more than %d columns", record.MaxColumns)}
}
