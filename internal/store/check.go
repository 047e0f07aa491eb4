package store

import (
	"bytes"
	"context"
	"math"
	"slices"
	"unicode/utf8"

	"github.com/garner/garner/record"
	"github.com/garner/garner/warehouse"
)

// The limits of a query, which keep it within those of every database.
const (
	// MaxFilterDepth counts a link as LinkDepth levels.
	MaxFilterDepth    = 32
	LinkDepth         = 6
	MaxFilterTerms    = 4000
	MaxFilterPatterns = 200
	MaxFilterLinks    = 12
	MaxFilterValues   = 10_000
	MaxFilterBytes    = 1 << 20
	MaxPatternLength  = 200
	MaxOrderColumns   = 16
	MaxSearchBytes    = 1000

	// unlimited is a limit or offset that no table reaches, and that the sum of two does not overflow.
	unlimited = 1 << 61
)

// reading is one attempt at a query, all of whose tables, columns and links are those of the view's own model.
type reading struct {
	ctx  context.Context
	view *View
	Query
	moments map[*warehouse.Source]warehouse.Moment
	// gave is set once the caller has been given a row.
	gave bool

	terms, links, patterns, values, bytes int
}

// newReading goes by names, so a query that was made from another model gets no more than this one has.
func (v *View) newReading(ctx context.Context, q Query) (r *reading, err error) {
	r = &reading{ctx: ctx, view: v, Query: q}
	if q.Table == nil {
		return nil, refuse(Invalid, "the query names no table")
	}
	if r.Table = v.Table(q.Table.Name); r.Table == nil || !r.Table.Readable {
		return nil, refuse(NotFound, "there is no table %s that you may read", q.Table.Name)
	}
	switch {
	case !r.Table.HasPast && (q.History || !q.AsOf.IsZero()):
		return nil, refuse(Forbidden, "log in to look at the past")
	case q.Limit < 0 || q.Offset < 0:
		return nil, refuse(Invalid, "limit and offset cannot be negative")
	case len(q.Search) > MaxSearchBytes:
		return nil, refuse(Invalid, "a search has at most %d bytes", MaxSearchBytes)
	case q.Near != nil && !q.Near.valid():
		return nil, refuse(Invalid, "a latitude is from -90 to 90, and a longitude from -180 to 180")
	case q.AsOf.Time.UTC().Year() < 1 || q.AsOf.Time.UTC().Year() > 9999:
		return nil, refuse(Invalid, "a year is from 1 to 9999")
	}
	r.Limit, r.Offset = min(q.Limit, unlimited), min(q.Offset, unlimited)
	if r.Columns, err = r.checkColumns(q.Columns); err != nil {
		return nil, err
	}
	if r.Order, err = r.checkOrder(q.Order); err != nil {
		return nil, err
	}
	if q.Where != nil {
		r.Where, err = r.checkFilter(r.Table, q.Where, 0)
	}
	return r, err
}

func (p Place) valid() bool { return math.Abs(p.Latitude) <= 90 && math.Abs(p.Longitude) <= 180 }

func (r *reading) checkColumn(t *Table, c *Column) (*Column, error) {
	switch {
	case c == nil:
		return nil, refuse(Invalid, "%s has no such column", t.Name)
	case c.table == t, c == Seq, c == Op, c == ValidFrom, c == RunNumber, c == Distance && r.Near != nil:
		return c, nil
	case c == Distance:
		return nil, refuse(Invalid, "a distance needs a point to count from")
	case c.Name == t.Key[0].Name:
		return t.Key[0], nil
	}
	if own := t.Column(c.Name); own != nil {
		return own, nil
	}
	return nil, refuse(Invalid, "%s has no column %s", t.Name, c.Name)
}

func (r *reading) checkColumns(columns []*Column) (own []*Column, err error) {
	// A table's columns, its staff columns and garner's own stay below the 1,664 that PostgreSQL can give.
	if len(columns) > record.MaxColumns*3/2 {
		return nil, refuse(Invalid, "a query gives at most %d columns", record.MaxColumns*3/2)
	}
	own = make([]*Column, len(columns))
	for i, c := range columns {
		if own[i], err = r.checkColumn(r.Table, c); err != nil {
			return nil, err
		}
	}
	return own, nil
}

func unsortable(c *Column) error {
	return refuse(Invalid, "%s is of type %s, which has no order", c.Name, c.Type)
}

func (r *reading) checkOrder(order []Order) (own []Order, err error) {
	for _, o := range order {
		if o.Column, err = r.checkColumn(r.Table, o.Column); err != nil {
			return nil, err
		}
		if !o.Column.Sortable() {
			return nil, unsortable(o.Column)
		}
		if !r.Table.lacks(o.Column) && !sortsBy(own, o.Column) {
			own = append(own, o)
		}
	}
	if len(own) > MaxOrderColumns {
		return nil, refuse(Invalid, "rows can be sorted by at most %d columns", MaxOrderColumns)
	}
	return own, nil
}

func sortsBy(order []Order, c *Column) bool {
	return slices.ContainsFunc(order, func(o Order) bool { return o.Column == c })
}

// lacks reports whether SQL has nothing for a column, which is then null in every row.
func (t *Table) lacks(c *Column) bool { return c.blank || c == Distance && t.Latitude == nil }

func (r *reading) checkFilter(t *Table, f Filter, depth int) (Filter, error) {
	if r.terms++; r.terms > MaxFilterTerms || depth > MaxFilterDepth {
		return nil, refuse(Invalid, "a filter has at most %d terms, nested %d deep, where a link counts as %d", MaxFilterTerms, MaxFilterDepth, LinkDepth)
	}
	var err error
	switch f := f.(type) {
	case And:
		parts, err := r.checkFilters(t, f, depth+1)
		return And(parts), err
	case Or:
		parts, err := r.checkFilters(t, f, depth+1)
		return Or(parts), err
	case Not:
		f.Filter, err = r.checkFilter(t, f.Filter, depth+1)
		return f, err
	case Exists:
		if r.links++; r.links > MaxFilterLinks {
			return nil, refuse(Invalid, "a filter follows at most %d links", MaxFilterLinks)
		}
		if f.Link, err = t.checkLink(f.Link); err == nil {
			f.Where, err = r.checkFilter(f.Link.To, f.Where, depth+LinkDepth)
		}
		return f, err
	case Compare:
		return r.checkCompare(t, f)
	}
	return And{}, nil
}

func (r *reading) checkFilters(t *Table, filters []Filter, depth int) (own []Filter, err error) {
	own = make([]Filter, len(filters))
	for i, f := range filters {
		if own[i], err = r.checkFilter(t, f, depth); err != nil {
			return nil, err
		}
	}
	return own, nil
}

func (t *Table) checkLink(link *Link) (*Link, error) {
	if t != nil && link != nil {
		if own := find(t.Links, func(l *Link) bool { return l.Name == link.Name && l.To.Name == link.To.Name }); own != nil {
			return own, nil
		}
	}
	return nil, refuse(Invalid, "there is no such link")
}

func (r *reading) checkCompare(t *Table, f Compare) (_ Filter, err error) {
	if f.Column, err = r.checkColumn(t, f.Column); err != nil {
		return nil, err
	}
	c, ranges, likes := f.Column, f.Operator >= Greater && f.Operator <= LessOrEqual, f.Operator >= Like
	if likes {
		r.patterns++
	}
	switch r.values += len(f.Values); {
	case r.patterns > MaxFilterPatterns:
		return nil, refuse(Invalid, "a filter has at most %d patterns", MaxFilterPatterns)
	case r.values > MaxFilterValues:
		return nil, refuse(Invalid, "a filter has at most %d values", MaxFilterValues)
	case f.Operator > ILike, f.Operator != In && f.Operator != IsNull && len(f.Values) != 1:
		return nil, refuse(Invalid, "the filter on %s needs an operator and one value", c.Name)
	case ranges && !c.Sortable():
		return nil, unsortable(c)
	case likes && c.Type != record.Text:
		return nil, refuse(Invalid, "%s is of type %s, and only text can match a pattern", c.Name, c.Type)
	}
	values := make([]record.Value, len(f.Values))
	for i, v := range f.Values {
		if r.bytes += len(v.Data); r.bytes > MaxFilterBytes {
			return nil, refuse(Invalid, "the values of a filter have at most %d bytes", MaxFilterBytes)
		}
		if values[i], err = c.checkValue(v); err != nil {
			return nil, err
		}
		if (ranges || likes) && !portable(values[i]) {
			return nil, refuse(Invalid, "%s cannot be compared with %q: it has a NUL character, or too many digits", c.Name, record.Shorten(v.String()))
		}
	}
	if f.Values = values; likes {
		_, err = parsePattern(f)
	}
	return f, err
}

// checkValue reads a value anew, whatever kind it claims to be.
func (c *Column) checkValue(v record.Value) (record.Value, error) {
	switch {
	case v.IsNull():
		return v, refuse(Invalid, "%s cannot be compared with null; ask whether it is null", c.Name)
	case !utf8.Valid(v.Data):
		return v, refuse(Invalid, "the value for %s is not UTF-8", c.Name)
	}
	return c.Parse(v.String())
}

// portable reports whether every database can compare with a value: PostgreSQL has no NUL, and MySQL's decimals have a length.
func portable(v record.Value) bool {
	whole, fraction, _ := bytes.Cut(v.Data, []byte("."))
	return bytes.IndexByte(v.Data, 0) < 0 && (v.Kind != record.Decimal || len(whole) <= 35 && len(fraction) <= 30)
}

func parsePattern(f Compare) (warehouse.Pattern, error) {
	pattern, escaped := warehouse.Pattern{Blind: f.Operator == ILike}, false
	if utf8.RuneCount(f.Values[0].Data) > MaxPatternLength {
		return pattern, refuse(Invalid, "a pattern has at most %d characters", MaxPatternLength)
	}
	for _, r := range string(f.Values[0].Data) {
		switch {
		case escaped:
			escaped = false
		case r == '\\':
			escaped = true
			continue
		case r == '_':
			r = warehouse.AnyOne
		case r == '%':
			r = warehouse.AnyRun
		}
		pattern.Parts = append(pattern.Parts, r)
	}
	if escaped {
		return pattern, refuse(Invalid, `the pattern for %s ends in a backslash; write \\ to match one`, f.Column.Name)
	}
	return pattern, nil
}
