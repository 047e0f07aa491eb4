package graphql

import (
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/vektah/gqlparser/v2/ast"
	"github.com/vektah/gqlparser/v2/gqlerror"

	"github.com/garner/garner/internal/store"
	"github.com/garner/garner/record"
	"github.com/garner/garner/warehouse"
)

// call is what a field asks of the store in one request.
type call struct {
	query   store.Query
	figures []store.Aggregate
	// values is a submitted record. key and edits are those of an update.
	values map[string]string
	key    []record.Value
	edits  []store.Edit
}

// binder turns the arguments of all fields into calls before any is made, so that a request with a bad argument does nothing.
// After an error its methods give values that mean nothing.
type binder struct {
	variables
	calls []call
	// field is the one whose arguments are being read.
	field       *field
	cost, bytes int64
	err         *gqlerror.Error
}

func bind(p *plan, values variables) ([]call, *gqlerror.Error) {
	b := binder{variables: values, calls: make([]call, p.calls)}
	for _, f := range p.fields {
		if f.rows != nil {
			b.bindRoot(f)
		}
	}
	return b.calls, b.err
}

func (b *binder) fail(code, format string, args ...any) {
	if b.err == nil {
		b.err = problem(code, b.field.Position, format, args...)
	}
}

func (b *binder) argument(name string) *ast.Value {
	return b.variables.argument(b.field.Arguments, name)
}

func (b *binder) bindRoot(f *field) {
	b.field = f
	c, rows := &b.calls[f.call], int64(1)
	c.query = store.Query{Table: f.rows.table, History: f.rows.history}
	switch f.role {
	case listsRows:
		b.readArguments(&c.query, f.Definition.Arguments)
		rows = b.limitList(&c.query, defaultLimit)
	case findsRow:
		keyed := len(f.rows.key)
		b.readArguments(&c.query, f.Definition.Arguments[keyed:])
		c.query.Where = byKey(f.rows.table, b.readKey(b.argument))
	case aggregates:
		b.readArguments(&c.query, f.Definition.Arguments)
		b.bindAggregate(f, c.query)
		return
	case inserts:
		c.values = b.readRecord()
	case updates:
		c.key, c.edits = b.readEdits()
	}
	b.bindRows(f, rows)
}

// bindRows completes the query of a field that gives so many rows at most, and makes those of its links.
func (b *binder) bindRows(f *field, rows int64) {
	q := &b.calls[f.call].query
	q.Columns = f.columns
	if slices.Contains(q.Columns, store.Distance) {
		b.needPlace(q.Near != nil)
	}
	if b.cost += rows; b.cost > maxCost {
		b.fail(pastLimit, "the query's cost is past the limit: its nested limits multiply to more than %d rows; lower them", maxCost)
	}
	for _, link := range f.links {
		if b.err != nil {
			return
		}
		b.field = link
		inner, each := &b.calls[link.call].query, int64(1)
		*inner = store.Query{Table: link.rows.table, AsOf: q.AsOf}
		b.readArguments(inner, link.Definition.Arguments)
		if link.link.Many {
			each = b.limitList(inner, usualLinkRows)
		}
		b.bindRows(link, rows*each)
	}
}

func (b *binder) needPlace(has bool) {
	if !has {
		b.fail(invalid, "_distance counts from a point: give %s the argument near: {latitude: …, longitude: …}", b.field.Name)
	}
}

// readArguments reads those of the declared arguments that pick rows.
func (b *binder) readArguments(q *store.Query, declared ast.ArgumentDefinitionList) {
	none := false
	// Backwards, as where and order_by need to know of near.
	for _, a := range slices.Backward(declared) {
		v := b.argument(a.Name)
		if v == nil {
			continue
		}
		switch strings.TrimRight(a.Name, "_") { // which it has where a key's column took its name
		case "as_of":
			q.AsOf = b.readPoint(v)
		case "near":
			q.Near = b.readPlace(v)
		case "search":
			q.Search = b.read(record.Text, v).String()
		case "offset":
			q.Offset = b.readCount(a.Name, v)
		case "limit":
			q.Limit = b.readCount(a.Name, v)
			none = q.Limit == 0
		case "order_by":
			q.Order = b.readOrder(v, q.Near != nil)
		case "where":
			q.Where = b.readFilter(b.field.rows, v, q.Near != nil)
		}
	}
	if none { // to the store, a limit of 0 is no limit
		q.Where, q.Limit = store.Or{}, 1
	}
}

// limitList holds a list's query to the limits, and gives how many rows to reckon with: usual, unless a limit is stated.
func (b *binder) limitList(q *store.Query, usual int64) int64 {
	switch {
	case q.Limit == 0:
		q.Limit = defaultLimit
		return usual
	case q.Limit > maxLimit:
		b.fail(pastLimit, "limit is %d, but the maximum is %d; ask for the rest with offset or where", q.Limit, maxLimit)
	}
	return q.Limit
}

func (b *binder) readCount(name string, v *ast.Value) int64 {
	n := b.read(record.Int, v)
	if b.err != nil {
		return 0
	}
	if n.Int() < 0 || n.Int() > math.MaxInt32 {
		b.fail(invalid, "%s is %s, but must be from 0 to %d", name, n, math.MaxInt32)
	}
	return n.Int()
}

func (b *binder) readPoint(v *ast.Value) warehouse.Point {
	point, err := readPoint(v)
	if err != nil {
		b.fail(invalid, "as_of: %v", err)
	}
	return point
}

func (b *binder) readPlace(v *ast.Value) *store.Place {
	degrees := func(name string, most float64) float64 {
		n, _ := strconv.ParseFloat(b.read(record.Float, v.Children.ForName(name)).String(), 64)
		if math.Abs(n) > most {
			b.fail(invalid, "the %s of near is %v, but must be from %v to %v", name, n, -most, most)
		}
		return n
	}
	return &store.Place{Latitude: degrees("latitude", 90), Longitude: degrees("longitude", 180)}
}

// readOrder leaves out a column that has been named before, which could change nothing.
func (b *binder) readOrder(v *ast.Value, hasPlace bool) (order []store.Order) {
	named := map[*store.Column]bool{}
	for item := range b.items(v) {
		for name, direction := range b.members(item) {
			column := b.field.rows.byName[name].column
			if isNull(direction) || named[column] {
				continue
			}
			if named[column] = true; column == store.Distance {
				b.needPlace(hasPlace)
			}
			order = append(order, store.Order{
				Column:     column,
				Descending: strings.HasPrefix(direction.Raw, "desc"),
				NullsFirst: direction.Raw == "desc" || strings.HasSuffix(direction.Raw, "first"),
			})
		}
	}
	return order
}

func (b *binder) bindAggregate(f *field, q store.Query) {
	for _, part := range f.fields {
		switch b.field = f; part.role {
		case listsNodes:
			b.calls[part.call].query = q
			b.bindRows(part, b.limitList(&b.calls[part.call].query, defaultLimit))
		case worksOutFigures:
			figures := b.appendFigures(nil, part)
			if b.field = f; slices.ContainsFunc(figures, func(a store.Aggregate) bool { return a.Column == store.Distance }) {
				b.needPlace(q.Near != nil)
			}
			b.calls[part.call] = call{query: q, figures: figures}
		}
	}
}

// appendFigures appends the figures within a field, in the order in which they are written out.
func (b *binder) appendFigures(figures []store.Aggregate, outer *field) []store.Aggregate {
	for _, f := range outer.fields {
		switch {
		case f.role == groupsFigures:
			figures = b.appendFigures(figures, f)
		case f.role == isFigure && f.function == store.Count:
			figures = append(figures, b.readCounted(f))
		case f.role == isFigure:
			figures = append(figures, store.Aggregate{Function: f.function, Column: f.column})
		}
	}
	return figures
}

func (b *binder) readCounted(f *field) (count store.Aggregate) {
	b.field = f
	for item := range b.items(b.argument("columns")) {
		column := f.rows.byEnum[item.Raw]
		if count.Column != nil && count.Column != column {
			b.fail(invalid, "count takes one column at a time; ask for each under an alias")
		}
		count.Column = column
	}
	if distinct := b.argument("distinct"); distinct != nil && distinct.Raw == "true" && count.Column != nil {
		count.Function = store.CountDistinct
	}
	return count
}

// readKey reads the value that find gives for each column of the key.
func (b *binder) readKey(find func(name string) *ast.Value) []record.Value {
	key := make([]record.Value, len(b.field.rows.key))
	for i, m := range b.field.rows.key {
		key[i] = b.read(m.column.Type, find(m.name))
	}
	return key
}

func byKey(t *store.Table, key []record.Value) store.Filter {
	all := make(store.And, len(key))
	for i, column := range t.Key {
		all[i] = store.Compare{Column: column, Operator: store.Equal, Values: key[i : i+1]}
	}
	return simplest(all)
}

func (b *binder) readRecord() map[string]string {
	values := map[string]string{}
	for name, v := range b.members(b.required(b.argument("object"))) {
		if field := b.field.rows.inputs[name]; !isNull(v) {
			if values[field.Name] = b.read(typeOfField(field), v).String(); b.err != nil {
				b.err.Extensions["field"] = name
			}
		}
	}
	return values
}

func (b *binder) readEdits() (key []record.Value, edits []store.Edit) {
	key = b.readKey(b.required(b.argument("pk_columns")).Children.ForName)
	seen := b.argument("_seen")
	for name, v := range b.members(b.required(b.argument("_set"))) {
		edit := store.Edit{Column: b.field.rows.byName[name].column}
		edit.New = b.readOrNull(edit.Column.Type, v)
		if seen != nil {
			edit.Seen = b.readOrNull(edit.Column.Type, seen.Children.ForName(name))
		}
		edits = append(edits, edit)
	}
	if len(edits) == 0 {
		b.fail(invalid, "_set names no column to edit")
	}
	return key, edits
}
