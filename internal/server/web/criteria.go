package web

import (
	"errors"
	"maps"
	"math"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/garner/garner/internal/store"
	"github.com/garner/garner/record"
	"github.com/garner/garner/warehouse"
)

// A facet's parameters are these, followed by its column's name.
const (
	pickPrefix = "is."
	nullPrefix = "null."
)

const (
	// maxAddress bounds the size of a page too, as its links repeat the address.
	maxAddress = 16 << 10
	allColumns = "*"
	// butPrefix, before a name, leaves that column out of all.
	butPrefix = "-"
)

// criteria is a search as its URL states it. The page, its map and its download all read it here.
type criteria struct {
	// Query has no columns and no limit.
	store.Query
	// base is where a change to the search starts from: the first page, with no record selected.
	base address
	// chosen is nil unless the user has chosen columns.
	chosen []*store.Column
	chips  []chip
	// fault is the first thing that makes no sense. Its chip says so, and takes it out.
	fault error
}

// chip is one criterion in words, with the address that lacks it.
type chip struct{ Label, Text, Fault, Remove string }

func (r *request) criteria(t *store.Table, a address) (*criteria, error) {
	if len(a.Query()) > maxAddress {
		return nil, invalid(r.say("This search is too long. Use fewer words, filters or chosen columns."))
	}
	c := &criteria{Table: t, Search: strings.TrimSpace(a.params.Get("q")), base: a.without("page", "key")}
	if t.Latitude != nil {
		c.Near = parsePlace(a.params.Get("near"))
	}
	if text := a.params.Get("as_of"); text != "" {
		var err error
		if c.AsOf, err = r.point(t, text); err != nil && !refused(err, store.Invalid) {
			return nil, err
		}
		c.note(chip{Label: r.say("As of"), Text: r.describePoint(c.AsOf)}, c.base.without("as_of"), err)
	}
	if len(c.Search) > store.MaxSearchBytes {
		c.note(chip{Label: r.say("Words"), Text: record.Shorten(c.Search)}, c.base.without("q"), r.tooLong(store.MaxSearchBytes))
	}
	var all store.And
	for _, name := range filteredNames(a.params) {
		column := c.column(name)
		if column == nil {
			without := c.base.without(valuePrefix+name, operatorPrefix+name, upToPrefix+name, pickPrefix+name, nullPrefix+name)
			c.note(chip{Label: record.Shorten(name)}, without, errors.New(r.say("There is no such column.")))
			continue
		}
		all = append(all, c.readFilter(r.language, column)...)
		all = append(all, c.readPicks(r.language, column)...)
	}
	if len(all) > 0 {
		c.Where = all
	}
	if column := c.column(a.params.Get("sort")); column != nil && column.Sortable() {
		c.Order = []store.Order{{Column: column, Descending: a.params.Get("order") == "desc"}}
	}
	c.chosen = chosenColumns(t, a.params["col"])
	return c, nil
}

// sound gives the request's criteria, for an answer that has no place to show a fault.
func (r *request) sound() (*criteria, error) {
	t, err := r.readableTable()
	if err != nil {
		return nil, err
	}
	c, err := r.criteria(t, r.address())
	if err == nil && c.fault != nil {
		err = invalid(c.fault.Error())
	}
	return c, err
}

func (c *criteria) column(name string) *store.Column {
	if name == store.Distance.Name && c.Near != nil {
		return store.Distance
	}
	return c.Table.Column(name)
}

// byDistance reports whether the distance decides the rows or their order.
func (c *criteria) byDistance() bool {
	name := store.Distance.Name
	return c.Near != nil && (c.base.params.Get("sort") == name || slices.Contains(filteredNames(c.base.params), name))
}

func (c *criteria) note(criterion chip, without address, fault error) {
	if criterion.Remove = without.String(); fault != nil {
		criterion.Fault = fault.Error()
		if c.fault == nil {
			c.fault = errors.New(criterion.Label + ": " + criterion.Fault)
		}
	}
	c.chips = append(c.chips, criterion)
}

// filteredNames lists, in order, the names of the columns that some parameter filters.
func filteredNames(params url.Values) []string {
	names := map[string]bool{}
	for param := range params {
		for _, prefix := range []string{valuePrefix, operatorPrefix, upToPrefix, pickPrefix, nullPrefix} {
			if name, ok := strings.CutPrefix(param, prefix); ok {
				names[name] = true
			}
		}
	}
	return slices.Sorted(maps.Keys(names))
}

func (c *criteria) readFilter(l *language, column *store.Column) []store.Filter {
	f := l.filterOf(column, c.base)
	if !f.Active() {
		return nil
	}
	condition, err := l.condition(f)
	c.note(chip{Label: l.heading(column), Text: l.describe(f)}, f.removeFrom(c.base), err)
	if f.Operator == "eq" || f.Operator == "empty" {
		// Facets would take the plain test for one of their own picks, and count the rows that it leaves out.
		condition = store.Not{Filter: store.Not{Filter: condition}}
	}
	return []store.Filter{condition}
}

// readPicks reads the values that were picked from a column's facet.
func (c *criteria) readPicks(l *language, column *store.Column) []store.Filter {
	var values []record.Value
	for _, text := range c.base.params[pickPrefix+column.Name] {
		v, err := column.Parse(text)
		if err != nil || v.IsNull() {
			v, err = record.TextValue(text), errors.New(l.misfit(column.Type))
			c.note(chip{Label: label(column), Text: record.Shorten(text)}, toggled(c.base, column, v), err)
			continue
		}
		values = append(values, v)
		c.note(chip{Label: label(column), Text: l.name(column, v)}, toggled(c.base, column, record.TextValue(text)), nil)
	}
	var either store.Or
	if len(values) > 0 {
		either = append(either, compare(column, store.In, values...))
	}
	if c.base.params.Has(nullPrefix + column.Name) {
		either = append(either, compare(column, store.IsNull))
		c.note(chip{Label: label(column), Text: l.name(column, record.Value{})}, toggled(c.base, column, record.Value{}), nil)
	}
	if len(either) > 1 {
		return []store.Filter{either}
	}
	return either
}

func isPicked(a address, c *store.Column, v record.Value) bool {
	if v.IsNull() {
		return a.params.Has(nullPrefix + c.Name)
	}
	return slices.Contains(a.params[pickPrefix+c.Name], v.String())
}

// toggled picks a value of a facet, or drops it if it is picked.
func toggled(a address, c *store.Column, v record.Value) address {
	picked := isPicked(a, c, v)
	switch {
	case v.IsNull() && picked:
		return a.without(nullPrefix + c.Name)
	case v.IsNull():
		return a.set(nullPrefix+c.Name, "1")
	}
	values := slices.Clone(a.params[pickPrefix+c.Name])
	if picked {
		return a.set(pickPrefix+c.Name, slices.DeleteFunc(values, func(text string) bool { return text == v.String() })...)
	}
	return a.set(pickPrefix+c.Name, append(values, v.String())...)
}

// chosenColumns gives the columns that are named, in the table's order, or nil.
func chosenColumns(t *store.Table, names []string) (chosen []*store.Column) {
	named := map[string]bool{}
	for _, name := range names {
		named[name] = true
	}
	for _, c := range t.Columns {
		if named[c.Name] || named[allColumns] && !named[butPrefix+c.Name] {
			chosen = append(chosen, c)
		}
	}
	return chosen
}

// heading is label for any column of a search.
func (l *language) heading(c *store.Column) string {
	if c == store.Distance {
		return l.say("Distance")
	}
	return label(c)
}

// numbers reads so many finite numbers between commas, or gives nil.
func numbers(text string, n int) []float64 {
	var all []float64
	for _, part := range strings.SplitN(text, ",", n) {
		number, err := strconv.ParseFloat(strings.TrimSpace(part), 64)
		if err != nil || math.IsNaN(number) || math.IsInf(number, 0) {
			return nil
		}
		all = append(all, number)
	}
	if len(all) != n {
		return nil
	}
	return all
}

func parsePlace(text string) *store.Place {
	if at := numbers(text, 2); at != nil && math.Abs(at[0]) <= 90 && math.Abs(at[1]) <= 180 {
		return &store.Place{Latitude: at[0], Longitude: at[1]}
	}
	return nil
}

// point reads the parameter as_of, which may be empty.
func (r *request) point(t *store.Table, text string) (warehouse.Point, error) {
	if text == "" {
		return warehouse.Point{}, nil
	}
	if !t.HasPast {
		return warehouse.Point{}, r.forbidden()
	}
	point, err := warehouse.ParsePoint(text)
	if err != nil {
		return point, invalid(r.say("Give the number of a run, or a date such as 2024-03-01."))
	}
	if point.Run > 0 {
		// Only a query can tell, as a user may look back to a run that they do not see in the list.
		if _, err = r.one(store.Query{Table: t, Columns: t.Key, Where: store.Or{}, AsOf: point, Limit: 1}); refused(err, store.Invalid) {
			err = invalid(r.say("There is no such run."))
		}
	}
	return point, err
}

func (l *language) describePoint(p warehouse.Point) string {
	switch {
	case p.IsZero():
		return ""
	case p.Run > 0:
		return l.say("Run %s", strconv.FormatInt(p.Run, 10))
	case p.Time.Equal(endOfDay(p.Time.Truncate(24 * time.Hour))):
		return p.Time.UTC().Format(l.dayLayout)
	}
	return l.moment(p.Time)
}
