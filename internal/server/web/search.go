package web

import (
	"net/http"
	"slices"
	"time"

	"github.com/garner/garner/internal/store"
	"github.com/garner/garner/pipeline"
)

const (
	pageRows = 50
	// usualColumns is how many loaded columns are shown unless the user chooses, and mostColumns how many if they do.
	usualColumns = 30
	mostColumns  = 250
)

type searchPage struct {
	Table *store.Table
	Tiles *pipeline.Tiles
	// Words and Day fill the search box and the date to look back to.
	Words, Day string
	// Rest is the search as its forms send it, and Query the part of it that the map needs.
	Rest, Query string
	// These lead to the search with no criteria, with all or the usual columns, and as of now.
	Clear, ShowAll, ShowUsual, Today string

	Chips     []chip
	Refused   *refusedFilter
	Downloads []download
	// These say why there may be no rows.
	Faulty, Narrowed, Past bool
	// Excess is the store's word on a search that is past one of its rarer limits.
	Excess string

	Choices []choice
	Groups  []group
	Headers []header
	// Shown and Width count the columns on the page and in the table.
	Shown, Width int64

	Total  int64
	Facets []facet
	Rows   []row
	Pager  pager
}

// header is the top of a column.
type header struct {
	Name, Label string
	Number      bool
	Staff       bool
	// Sorted is as aria-sort takes it. Sort leads to the next order, and is empty if the values have none.
	Sorted, Sort string
	Filter       filter
	// Unfilter is empty if the column has no filter.
	Unfilter string
}

// group is a heading over neighbouring columns. Its name is empty over those that are in none.
type group struct {
	Name    string
	Columns int
}

// groupsOf gives nil if no column is in a group.
func groupsOf(columns []*store.Column) (groups []group) {
	for i, c := range columns {
		if i == 0 || c.Group != columns[i-1].Group {
			groups = append(groups, group{Name: c.Group})
		}
		groups[len(groups)-1].Columns++
	}
	if !slices.ContainsFunc(groups, func(g group) bool { return g.Name != "" }) {
		return nil
	}
	return groups
}

type choice struct {
	*store.Column
	Chosen bool
}

func (r *request) search() error {
	t, err := r.readableTable()
	if err != nil {
		return err
	}
	here := r.address()
	var refusedFilter *refusedFilter
	if r.params.Has(restParam) {
		if here, refusedFilter, err = r.refine(t); err != nil {
			return err
		}
		if refusedFilter == nil {
			return r.redirect(here.String())
		}
	}
	c, err := r.criteria(t, here)
	if err != nil {
		return err
	}
	p, shown := r.searchPage(c, refusedFilter)
	status := http.StatusOK
	if c.fault == nil {
		if err := r.find(p, c, shown); refused(err, store.Invalid) {
			p.Faulty, p.Excess = true, err.Error()
		} else if err != nil {
			return err
		}
	}
	if p.Faulty || refusedFilter != nil {
		status = http.StatusBadRequest
	}
	return r.show(page{Template: "search", Content: p, Title: t.Name, Section: "tables", Status: status, Map: t.Latitude != nil})
}

// searchPage gives all of the page that needs no query, and the columns to show.
func (r *request) searchPage(c *criteria, refused *refusedFilter) (*searchPage, []*store.Column) {
	t := c.Table
	shown := c.chosen
	if shown == nil {
		shown = defaultColumns(t)
	}
	p := &searchPage{
		Table: t, Words: c.base.params.Get("q"), Rest: c.base.Query(), Query: c.base.without("sort", "order", "col", "zoom").Query(),
		Chips: c.chips, Refused: refused, Faulty: c.fault != nil, Past: !c.AsOf.IsZero(),
		Narrowed: c.Search != "" || c.Where != nil, Tiles: r.site.Tiles, Downloads: r.site.downloadsOf(c),
		ShowAll: c.base.set("col", allColumns).String(), ShowUsual: c.base.without("col").String(), Today: c.base.without("as_of").String(),
		Width: int64(len(t.Columns)),
	}
	cleared := address{path: c.base.path}
	for _, name := range []string{"col", "sort", "order", "near", "zoom"} {
		cleared = cleared.set(name, c.base.params[name]...)
	}
	p.Clear = cleared.String()
	if !c.AsOf.Time.IsZero() {
		p.Day = c.AsOf.Time.UTC().Format(time.DateOnly)
	}
	for _, column := range t.Columns {
		p.Choices = append(p.Choices, choice{column, slices.Contains(shown, column)})
	}
	shown = shown[:min(len(shown), mostColumns)]
	p.Shown = int64(len(shown))
	if c.Near != nil {
		shown = slices.Insert(slices.Clone(shown), min(1, len(shown)), store.Distance)
	}
	p.Groups = groupsOf(shown)
	for _, column := range shown {
		p.Headers = append(p.Headers, r.header(c, column, refused))
	}
	return p, shown
}

// defaultColumns gives the first of the loaded columns, and all staff columns.
func defaultColumns(t *store.Table) (columns []*store.Column) {
	for i, c := range t.Columns {
		if i < usualColumns || c.Staff {
			columns = append(columns, c)
		}
	}
	return columns
}

func (l *language) header(c *criteria, column *store.Column, refused *refusedFilter) header {
	h := header{
		Name: column.Name, Label: l.heading(column), Number: isNumber(column.Type), Staff: column.Staff,
		Filter: l.spelt(l.filterOf(column, c.base)),
	}
	if h.Filter.Active() {
		h.Unfilter = h.Filter.removeFrom(c.base).String()
	}
	if refused != nil && refused.Column == column {
		h.Filter = refused.filter
	}
	next := c.base.without("order").set("sort", column.Name)
	switch {
	case len(c.Order) == 0 || c.Order[0].Column != column:
	case c.Order[0].Descending:
		h.Sorted, next = "descending", next.without("sort")
	default:
		h.Sorted, next = "ascending", next.set("order", "desc")
	}
	if column.Sortable() {
		h.Sort = next.String()
	}
	return h
}

// find fills in the counts and the rows.
func (r *request) find(p *searchPage, c *criteria, shown []*store.Column) error {
	total, facets, err := r.view.Facets(r.Context(), c.Query)
	if err != nil {
		return err
	}
	p.Total, p.Facets = total, r.facets(c, facets)

	last := max(1, (total+pageRows-1)/pageRows)
	number := min(r.pageNumber("page"), last)
	g := &grid{language: r.language, table: c.Table, shown: shown, asOf: c.base.params.Get("as_of"), room: inTable}
	q := c.Query
	q.Limit, q.Offset, q.Indexed = pageRows, (number-1)*pageRows, true
	if p.Rows, err = r.rows(g, q); err != nil {
		return err
	}
	p.Pager = newPager(c.base, "page", number, pageRows, len(p.Rows), number < last)
	if p.Pager.Total = max(total, p.Pager.To); number < last {
		p.Pager.Last = c.base.page("page", last)
	}
	p.Rows, err = r.withSelected(p.Rows, g, c)
	return err
}

// withSelected marks the record that the address names, and puts it first if the page lacks it.
func (r *request) withSelected(rows []row, g *grid, c *criteria) ([]row, error) {
	key, ok := parseKey(c.Table, r.params)
	if !ok {
		return rows, nil
	}
	wanted := keyQuery(key)
	if at := slices.IndexFunc(rows, func(r row) bool { return r.Key == wanted }); at >= 0 {
		rows[at].Selected = true
		return rows, nil
	}
	pinned, err := r.rows(g, store.Query{Table: c.Table, Where: hasKey(c.Table, key), Near: c.Near, AsOf: c.AsOf, Limit: 1})
	for i := range pinned {
		pinned[i].Selected, pinned[i].Pinned = true, true
	}
	return append(pinned, rows...), err
}
