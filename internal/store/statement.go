package store

import (
	"errors"
	"slices"
	"strconv"

	"github.com/garner/garner/record"
	"github.com/garner/garner/warehouse"
)

// statement is SQL as it is written, from left to right.
type statement struct {
	r      *reading
	syntax *warehouse.Syntax
	sql    []byte
	args   []record.Value
	// types are those of the result's columns.
	types   []record.Kind
	aliases int
	err     error
}

// reach is which rows of a table a scope has.
type reach uint8

const (
	// rowsThen are the table's rows at the query's point in time.
	rowsThen reach = iota
	// versionsThen are the versions up to that point.
	versionsThen
	allVersions
)

// scope is a table as one part of a statement reads it.
type scope struct {
	table *Table
	alias string
	reach reach
	// staff says that the staff table is joined, as the alias with an s at its end.
	staff bool
}

func (r *reading) statement() *statement {
	return &statement{r: r, syntax: r.view.store.syntax, sql: make([]byte, 0, 512)}
}

func (s *statement) write(parts ...string) {
	for _, part := range parts {
		s.sql = append(s.sql, part...)
	}
}

// clause writes SQL that has parameters.
func (s *statement) clause(sql string, args []record.Value) {
	s.sql, s.args = append(s.sql, sql...), append(s.args, args...)
}

func (s *statement) number(n int64) { s.sql = strconv.AppendInt(s.sql, n, 10) }

// comma goes before item i of a list.
func (s *statement) comma(i int) {
	if i > 0 {
		s.write(", ")
	}
}

func (s *statement) run(visit func([]record.Value) error) error {
	if s.err != nil {
		return s.err
	}
	return s.r.view.store.live.Ask(s.r.ctx, string(s.sql), s.types, s.args, visit)
}

func (s *statement) scope(t *Table, reach reach, staff bool) scope {
	s.aliases++
	return scope{t, "t" + strconv.Itoa(s.aliases), reach, staff && t.staff != nil}
}

// queried gives the scope of the query's own table, from which columns are to be selected.
func (s *statement) queried(columns []*Column) scope {
	q, reach := &s.r.Query, rowsThen
	if q.History {
		reach = versionsThen
	}
	return s.scope(q.Table, reach, slices.ContainsFunc(columns, isStaff) || ordersByStaff(q.Order) || uses(q.Where, isStaff))
}

func isStaff(c *Column) bool { return c.Staff && !c.blank }

func ordersByStaff(order []Order) bool {
	return slices.ContainsFunc(order, func(o Order) bool { return isStaff(o.Column) })
}

func named(alias, column string) string { return alias + `."` + column + `"` }

// column writes a column's value.
func (s *statement) column(in scope, c *Column) {
	switch {
	case in.table.lacks(c):
		s.write("NULL")
	case c == Distance:
		s.distance(in)
	case c.Staff:
		s.write(in.alias, `s."`, c.Name, `"`)
	default:
		s.write(in.alias, `."`, c.Name, `"`)
	}
}

// expression gives the SQL of any column but Distance, which has parameters.
func (s *statement) expression(in scope, c *Column) string {
	start := len(s.sql)
	s.column(in, c)
	expression := string(s.sql[start:])
	s.sql = s.sql[:start]
	return expression
}

// comparable writes a column so that it sorts as its values do.
func (s *statement) comparable(in scope, c *Column) {
	if c == Distance || c == ValidFrom {
		s.column(in, c)
	} else {
		s.write(s.syntax.Comparable(s.expression(in, c), c.Type))
	}
}

// selects starts a statement that gives columns.
func (s *statement) selects(in scope, columns []*Column) {
	s.write("SELECT ")
	s.types = slices.Grow(s.types, len(columns))
	for i, c := range columns {
		s.comma(i)
		s.column(in, c)
		s.types = append(s.types, c.Type)
	}
	if len(columns) == 0 {
		s.write("1")
		s.types = append(s.types, record.Int)
	}
}

// distance writes the haversine formula, rounded to millimetres so that all databases agree. The added
// turn keeps tiny angles from underflowing, and the factor below 1 keeps asin's argument in its range.
func (s *statement) distance(in scope) {
	latitude, longitude := named(in.alias, in.table.Latitude.Name), named(in.alias, in.table.Longitude.Name)
	north, east := floatValue(s.r.Near.Latitude+360), floatValue(s.r.Near.Longitude+360)
	s.clause("CASE WHEN "+latitude+" BETWEEN -90 AND 90 AND "+longitude+" BETWEEN -180 AND 180 THEN "+
		"floor(0.5 + 12742017600 * asin(0.999999999999999 * sqrt(abs(power(sin(radians("+latitude+" + 360e0 - ?) / 2), 2) + "+
		"cos(radians("+latitude+" + 360e0)) * cos(radians(?)) * power(sin(radians("+longitude+" + 360e0 - ?) / 2), 2))))) / 1e6 END",
		[]record.Value{north, north, east})
}

func floatValue(f float64) record.Value {
	return record.Value{Kind: record.Float, Data: record.AppendFloat(nil, f)}
}

// moment finds the query's point in time in a table.
func (r *reading) moment(source *warehouse.Source) (warehouse.Moment, error) {
	if m, known := r.moments[source]; known {
		return m, nil
	}
	m, err := r.view.store.db.Moment(r.ctx, source, r.AsOf)
	if errors.Is(err, warehouse.ErrFutureRun) {
		return m, refuse(Invalid, "there is no run %d", r.AsOf.Run)
	} else if err != nil {
		return m, err
	}
	if r.moments == nil {
		r.moments = map[*warehouse.Source]warehouse.Moment{}
	}
	r.moments[source] = m
	return m, nil
}

func (s *statement) source(source *warehouse.Source, alias string, reach reach) {
	if reach == rowsThen && s.r.AsOf.IsZero() {
		s.write(source.Current, " ", alias)
	} else {
		s.write(source.History, " ", alias)
	}
}

// then narrows what source has written to the query's point in time.
func (s *statement) then(source *warehouse.Source, alias string, reach reach) {
	if reach == allVersions || s.r.AsOf.IsZero() {
		return
	}
	moment, err := s.r.moment(source)
	if err != nil {
		s.err = err
		return
	}
	s.write(" AND ")
	if reach == rowsThen {
		s.clause(moment.Rows(alias))
	} else {
		s.clause(moment.Versions(alias))
	}
}

// from writes FROM, and a WHERE that leaves only the rows which the user may see and which meet a filter, if there
// is one. More conditions may follow, each after AND. Every statement that gives a user rows reads its tables by this.
func (s *statement) from(in scope, where Filter) {
	s.tables(in)
	s.restrict(in, where)
}

// tables writes the first half of from. Joins may follow, and restrict must.
func (s *statement) tables(in scope) {
	s.write(" FROM ")
	s.source(in.table.stored, in.alias, in.reach)
	if in.staff {
		s.write(" LEFT JOIN ")
		s.source(in.table.staff, in.alias+"s", rowsThen)
		s.write(" ON ")
		s.sameRecord(in)
	}
}

func (s *statement) restrict(in scope, where Filter) {
	s.write(" WHERE ")
	if visible := s.r.view.visible(in.table); visible != nil {
		s.filter(in, visible)
	} else {
		s.write(always)
	}
	s.then(in.table.stored, in.alias, in.reach)
	if where != nil {
		s.write(" AND ")
		s.filter(in, where)
	}
}

// sameRecord writes the condition that joins staff cells to their row, for as long as that has the owner that they were written for.
func (s *statement) sameRecord(in scope) {
	t, staff := in.table, in.alias+"s"
	s.write(always)
	for _, c := range t.Key {
		name := c.Name
		if t.Keyless {
			name = warehouse.StaffRowKey
		}
		s.write(" AND ")
		s.match(named(in.alias, c.Name), c.Type, named(staff, name), storedType(t.staff, name))
	}
	if t.owner != nil {
		owner, editedFor, kind := named(in.alias, t.owner.Name), named(staff, warehouse.StaffOwner), storedType(t.staff, warehouse.StaffOwner)
		s.write(" AND (", owner, " IS NULL")
		if kind != record.Null {
			s.write(" AND ", editedFor, " IS NULL OR ")
			s.match(owner, t.owner.Type, editedFor, kind)
		}
		s.write(")")
	}
	s.then(t.staff, staff, rowsThen)
}

// match writes that two linked columns are equal.
func (s *statement) match(a string, aKind record.Kind, b string, bKind record.Kind) {
	if matchingOf(aKind, bKind) == never {
		s.write(nowhere)
	} else {
		s.write(s.matchable(a, aKind, bKind), " = ", s.matchable(b, bKind, aKind))
	}
}

// matchable gives an expression in the form in which it is compared with one of another type.
func (s *statement) matchable(expression string, own, other record.Kind) string {
	if own != record.Text && matchingOf(own, other) == asText {
		return "CAST(" + expression + " AS " + s.syntax.TextType + ")"
	}
	return expression
}

// orderBy writes the query's order, and after it that of first, which may be empty, and of the key.
func (s *statement) orderBy(in scope, first string) {
	q := &s.r.Query
	s.write(" ORDER BY ")
	for _, o := range q.Order {
		nullable := o.Column != Seq && o.Column != ValidFrom && !slices.Contains(q.Table.Key, o.Column)
		s.sortTerm(func() { s.comparable(in, o.Column) }, o, nullable)
		s.write(", ")
	}
	if first != "" {
		s.sortTerm(func() { s.write(first) }, Order{}, true)
		s.write(", ")
	}
	for _, c := range q.tieBreakers() {
		if !sortsBy(q.Order, c) {
			s.comparable(in, c)
			s.write(", ")
		}
	}
	s.sql = s.sql[:len(s.sql)-len(", ")]
}

// tieBreakers gives the columns with which every order ends.
func (q *Query) tieBreakers() []*Column {
	if q.History || q.Table.Keyless {
		return []*Column{Seq}
	}
	return q.Table.Key
}

// sortTerm says nothing of nulls where there are none, as that would keep an index from giving the order.
func (s *statement) sortTerm(expression func(), o Order, nullable bool) {
	if nullable && !s.syntax.NullsClause {
		s.write("(")
		expression()
		s.write(pick(o.NullsFirst, ") IS NOT NULL, ", ") IS NULL, "))
	}
	expression()
	s.write(pick(o.Descending, " DESC", ""))
	if nullable && s.syntax.NullsClause {
		s.write(pick(o.NullsFirst, " NULLS FIRST", " NULLS LAST"))
	}
}

func pick[T any](condition bool, yes, no T) T {
	if condition {
		return yes
	}
	return no
}

// page spells the limit out, so that a plan which is made once is made for it.
func (s *statement) page(limit, offset int64) {
	if limit > 0 || offset > 0 {
		s.write(" LIMIT ")
		s.number(pick(limit > 0, limit, unlimited))
	}
	if offset > 0 {
		s.clause(" OFFSET ?", []record.Value{record.IntValue(offset)})
	}
}
