package linked

import (
	"fmt"
	"slices"
)

// FilterOptions says which rows a filter keeps.
type FilterOptions struct {
	// Path names the root table, then the link columns that lead to the rows that Where looks at.
	// If it is empty nothing is filtered.
	Path []string
	// Where is called at most once for each row at the end of the path. Nil accepts all.
	Where func(Row) (bool, error)
	// FilterBacklinks keeps links into the root table from bringing in rows that did not match, and
	// drops those links. ExcludeBacklinks is another name for it.
	FilterBacklinks, ExcludeBacklinks bool
	// IgnoreMissing gives no warning for links to tables and rows that are absent.
	IgnoreMissing bool
	// Warn, if not nil, gets the warnings.
	Warn func(message string)
}

// Filter keeps each row of the root table from which the path leads to a row that Where accepts, and
// all rows that those link to, however far. Tables that are left without rows are dropped.
// It takes time in proportion to the rows and links that it passes.
func (ts Tables) Filter(options FilterOptions) (Tables, error) {
	if len(options.Path) == 0 {
		return ts, nil
	}
	if options.Warn == nil {
		options.Warn = func(string) {}
	}
	if options.FilterBacklinks && options.ExcludeBacklinks {
		options.Warn("both backlink options are set; they do the same, so one is enough")
	}
	root := ts.Named(options.Path[0])
	if root == nil {
		return Tables{}, nil
	}
	matches, err := ts.match(root, options)
	if err != nil {
		return nil, err
	}
	if options.FilterBacklinks || options.ExcludeBacklinks {
		ts = ts.pruning(root.ID, new(root.rows.subset(matches)))
	}
	c := newClosure(ts)
	c.spread(ts.position(root.ID), matches)
	if !options.IgnoreMissing {
		c.warn(options.Warn)
	}
	return c.kept(), nil
}

// hop is one link column of a path, with the rows of its table that the path reaches.
type hop struct {
	from, to *Table
	column   *Column
	reached  []bool
}

// targets calls visit with the position of each row that a row links to, until it gives true.
func (h *hop) targets(row int, visit func(target int) bool) bool {
	for id := range h.from.At(row).Links(h.column) {
		if at := h.to.rows.find(id); at >= 0 && visit(at) {
			return true
		}
	}
	return false
}

// match marks the root's rows that match. It goes down the path to find the rows to look at, and
// back up with the verdicts, so that a row that many others lead to is looked at only once.
func (ts Tables) match(root *Table, options FilterOptions) ([]bool, error) {
	var hops []hop
	table, marks := root, slices.Repeat([]bool{true}, root.Len())
	for _, name := range options.Path[1:] {
		column := table.Column(name)
		if column == nil || column.Kind != Link || ts.ByID(column.ToTable) == nil {
			return make([]bool, root.Len()), nil
		}
		h := hop{from: table, to: ts.ByID(column.ToTable), column: column, reached: marks}
		hops, table, marks = append(hops, h), h.to, make([]bool, h.to.Len())
		for row, reached := range h.reached {
			if reached {
				h.targets(row, func(target int) bool { marks[target] = true; return false })
			}
		}
	}
	for row, reached := range marks {
		if reached && options.Where != nil {
			var err error
			if marks[row], err = options.Where(table.At(row)); err != nil {
				return nil, fmt.Errorf("table %s, row %d: %w", table.Name, table.At(row).ID(), err)
			}
		}
	}
	for _, h := range slices.Backward(hops) {
		for row, reached := range h.reached {
			h.reached[row] = reached && h.targets(row, func(target int) bool { return marks[target] })
		}
		marks = h.reached
	}
	return marks, nil
}

// pruning gives the tables with all links into one of them kept to some rows.
func (ts Tables) pruning(table int64, rows *rowSet) Tables {
	out := make(Tables, len(ts))
	for i, t := range ts {
		pruned := *t
		pruned.Columns = make([]*Column, len(t.Columns))
		for j, c := range t.Columns {
			pruned.Columns[j] = c.pruning(table, rows)
			pruned.reshaped = pruned.reshaped || pruned.Columns[j].pruned
		}
		out[i] = &pruned
	}
	return out
}

// closure finds all rows that can be reached from some.
type closure []*reach

// reach is what has been reached of one table.
type reach struct {
	*Table
	marks []bool
	// pending holds the marked rows whose links have yet to be followed.
	pending []int32
	edges   []*edge
}

// edge is a link column. to is nil if its target is absent.
type edge struct {
	*Column
	to *reach
	// missing counts the links that led nowhere, and example is the least of their ids.
	missing int
	example int64
}

func newClosure(ts Tables) closure {
	c := make(closure, len(ts))
	for i, t := range ts {
		c[i] = &reach{Table: t, marks: make([]bool, t.Len())}
	}
	for _, r := range c {
		for _, column := range r.Columns {
			if column.Kind != Link {
				continue
			}
			e := &edge{Column: column}
			if at := ts.position(column.ToTable); at >= 0 {
				e.to = c[at]
			}
			r.edges = append(r.edges, e)
		}
	}
	return c
}

func (c closure) spread(root int, matches []bool) {
	// waiting holds the tables that have pending rows.
	var waiting []*reach
	mark := func(r *reach, row int) {
		if r.marks[row] {
			return
		}
		if len(r.pending) == 0 {
			waiting = append(waiting, r)
		}
		r.marks[row], r.pending = true, append(r.pending, int32(row))
	}
	for row, matched := range matches {
		if matched {
			mark(c[root], row)
		}
	}
	for ; len(waiting) > 0; waiting = waiting[1:] {
		r := waiting[0]
		rows := r.pending
		r.pending = nil
		slices.Sort(rows) // memory is far quicker to read in order
		for _, row := range rows {
			for _, e := range r.edges {
				for id := range r.At(int(row)).Links(e.Column) {
					if at := e.find(id); at >= 0 {
						mark(e.to, at)
					}
				}
			}
		}
	}
}

// find gives the position of a link's target, or counts it as missing.
func (e *edge) find(id int64) int {
	if e.to != nil {
		if at := e.to.rows.find(id); at >= 0 {
			return at
		}
	}
	if e.missing++; e.missing == 1 || id < e.example {
		e.example = id
	}
	return -1
}

func (c closure) warn(warn func(string)) {
	for _, r := range c {
		for _, e := range r.edges {
			switch {
			case e.missing == 0:
			case e.to == nil:
				warn(fmt.Sprintf("%s.%s links to table %d, which is absent (links: %d)", r.Name, e.Name, e.ToTable, e.missing))
			default:
				warn(fmt.Sprintf("%s.%s links to absent rows of %s, such as %d (links: %d)", r.Name, e.Name, e.to.Name, e.example, e.missing))
			}
		}
	}
}

func (c closure) kept() Tables {
	kept := Tables{}
	for _, r := range c {
		t := *r.Table
		if t.rows = t.rows.subset(r.marks); t.Len() > 0 {
			kept = append(kept, &t)
		}
	}
	return kept
}
