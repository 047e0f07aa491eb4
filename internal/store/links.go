package store

import (
	"slices"
	"strconv"

	"github.com/garner/garner/internal/suggest"
	"github.com/garner/garner/record"
	"github.com/garner/garner/warehouse"
)

// plannedLink is a link of an outline, whose tables and columns are all there.
type plannedLink struct {
	warehouse.Link
	from, to, through *Table
	// loaded marks a link from the catalog. Its pairs are cells of the table that it starts from, and as public as that.
	loaded bool
}

// planLinks names the links, the same for every user. Those back come last, so that they take no name from another.
func (o *outline) planLinks() {
	for _, t := range o.tables {
		for _, link := range t.served.Links {
			if o.taken(t, link.Name) {
				o.faultf(t.Name, "the link %s has the name of a column or another link; rename it", link.Name)
			} else {
				o.plan(t, link, false)
			}
		}
		for _, link := range t.stored.Links {
			if !slices.ContainsFunc(t.served.Links, func(l warehouse.Link) bool { return l.Name == link.Name }) {
				link.Name = o.freeName(t, link.Name, link.Name+"_link")
				o.plan(t, link, true)
			}
		}
	}
	forward := slices.Clone(o.links)
	for _, link := range forward {
		back := plannedLink{from: link.to, to: link.from, through: link.through, loaded: link.loaded}
		back.Column, back.ToColumn = link.ToColumn, link.Column
		if link.through != nil {
			back.Through = &warehouse.LinkTable{From: link.Through.To, To: link.Through.From}
		}
		short, long := link.from.Name, link.from.Name+"_by_"+link.Name
		rival := func(l plannedLink) bool { return l.from == link.from && l.to == link.to && l.Name != link.Name }
		if link.from == link.to || slices.ContainsFunc(forward, rival) {
			short = long
		}
		back.Name = o.freeName(link.to, short, long)
		o.links = append(o.links, back)
	}
}

func (o *outline) taken(t *Table, name string) bool {
	return t.Column(name) != nil || slices.ContainsFunc(o.links, func(l plannedLink) bool { return l.from == t && l.Name == name })
}

func (o *outline) freeName(t *Table, first, second string) string {
	if !o.taken(t, first) {
		return first
	}
	name := second
	for n := 2; o.taken(t, name); n++ {
		name = second + "_" + strconv.Itoa(n)
	}
	return name
}

// plan adds a link, unless a table of it has yet to be loaded. Only the settings can be at fault.
func (o *outline) plan(t *Table, link warehouse.Link, loaded bool) {
	complete := true
	need := func(name string, columns ...string) *Table {
		table := o.table(name)
		if table == nil {
			complete = false
			if hint := suggest.DidYouMean(name, o.names()); hint != "" && !loaded {
				o.faultf(t.Name, "the link %s: there is no table %q%s", link.Name, name, hint)
			}
			return nil
		}
		for _, column := range columns {
			if column != "" && (loaded && table.Column(column) == nil || o.require(t.Name, table, column) == nil) {
				complete = false
			}
		}
		return table
	}
	planned := plannedLink{Link: link, from: need(t.Name, link.Column), to: need(link.To, link.ToColumn), loaded: loaded}
	if through := link.Through; through != nil {
		planned.through = need(through.Table, through.From, through.To, through.Order)
	}
	if complete {
		o.links = append(o.links, planned)
	}
}

func (o *outline) names() (names []string) {
	for _, t := range o.tables {
		names = append(names, t.Name)
	}
	return names
}

// addTo adds the link to a user's copies of the tables, if they may follow it.
func (l plannedLink) addTo(copies map[*Table]*Table) {
	from, to := copies[l.from], copies[l.to]
	if from == nil || to == nil || !from.Readable || !to.Readable {
		return
	}
	link := &Link{Name: l.Name, From: from.Column(l.Column), To: to, end: to.Column(l.ToColumn)}
	link.Many = l.through != nil || len(to.Key) > 1 || to.Key[0] != link.end
	if l.through != nil {
		through := copies[l.through]
		if through == nil || !through.Readable && (!l.loaded || through.owner != nil) {
			return
		}
		link.through = &pairs{through, through.Column(l.Through.From), through.Column(l.Through.To), through.Column(l.Through.Order)}
		if order := link.through.order; order != nil && !hasExtremes(order.Type) {
			link.through.order = nil
		}
	}
	from.Links = append(from.Links, link)
}

// hasExtremes reports whether SQL's min and max are right for a type on every database.
func hasExtremes(kind record.Kind) bool {
	return kind != record.Bool && kind != record.JSON && kind != record.Bytes
}

// matching is how the values of two linked columns are compared. A load may have widened one and not the other.
type matching uint8

const (
	never matching = iota
	directly
	asText
)

func matchingOf(a, b record.Kind) matching {
	spelled := func(kind record.Kind) bool { return kind == record.Int || kind == record.Date || kind == record.Text }
	switch {
	case a == b, isNumber(a) && isNumber(b):
		return directly
	case spelled(a) && spelled(b):
		return asText
	}
	return never
}
