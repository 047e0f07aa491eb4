package store

import (
	"slices"

	"github.com/garner/garner/record"
	"github.com/garner/garner/warehouse"
)

// In SQLite a column may be named true.
const (
	always  = "1 = 1"
	nowhere = "1 = 0"
	unknown = "1 = NULL"
)

// anyTerm reports whether a filter has a Compare or Exists that meets a test. It does not look into an Exists.
func anyTerm(f Filter, test func(Filter) bool) bool {
	within := func(part Filter) bool { return anyTerm(part, test) }
	switch f := f.(type) {
	case nil:
		return false
	case And:
		return slices.ContainsFunc(f, within)
	case Or:
		return slices.ContainsFunc(f, within)
	case Not:
		return within(f.Filter)
	}
	return test(f)
}

// uses reports whether a filter compares a column of its own table that meets a test.
func uses(f Filter, test func(*Column) bool) bool {
	return anyTerm(f, func(term Filter) bool {
		compare, is := term.(Compare)
		return is && test(compare.Column)
	})
}

// filter writes a condition that can stand beside AND or OR.
func (s *statement) filter(in scope, f Filter) {
	switch f := f.(type) {
	case And:
		s.joined(in, f, " AND ", always)
	case Or:
		s.joined(in, f, " OR ", nowhere)
	case Not:
		s.write("NOT (")
		s.filter(in, f.Filter)
		s.write(")")
	case Exists:
		s.exists(in, f)
	case Compare:
		s.compare(in, f)
	}
}

// joined nests by halves, since SQLite limits the depth of an expression and a chain is as deep as it is long.
func (s *statement) joined(in scope, parts []Filter, word, empty string) {
	switch half := len(parts) / 2; len(parts) {
	case 0:
		s.write(empty)
	case 1:
		s.filter(in, parts[0])
	default:
		s.write("(")
		s.joined(in, parts[:half], word, empty)
		s.write(word)
		s.joined(in, parts[half:], word, empty)
		s.write(")")
	}
}

var signs = [...]string{Equal: " = ", NotEqual: " <> ", Greater: " > ", GreaterOrEqual: " >= ", Less: " < ", LessOrEqual: " <= "}

func (s *statement) compare(in scope, f Compare) {
	c := f.Column
	switch {
	case f.Operator == In && len(f.Values) == 0:
		s.write(nowhere)
	case in.table.lacks(c):
		s.write(pick(f.Operator == IsNull, always, unknown))
	case f.Operator == IsNull:
		s.column(in, c)
		s.write(" IS NULL")
	case f.Operator == Like || f.Operator == ILike:
		pattern, _ := parsePattern(f) // it has been checked
		s.clause(s.syntax.Like(s.expression(in, c), pattern))
	case f.Operator == In || f.Operator == Equal:
		s.among(in, c, f.Values)
	case f.Operator == NotEqual:
		s.filter(in, Not{Compare{c, Equal, f.Values}})
	default:
		s.comparable(in, c)
		s.write(signs[f.Operator])
		s.parameter(c, f.Values[0], c != ValidFrom)
	}
}

// among writes that a column has one of some values.
func (s *statement) among(in scope, c *Column, values []record.Value) {
	unheld := func(v record.Value) bool { return !s.syntax.Holds(v) }
	if slices.ContainsFunc(values, unheld) {
		values = slices.DeleteFunc(slices.Clone(values), unheld)
	}
	if len(values) == 0 {
		s.write("CASE WHEN ")
		s.column(in, c)
		s.write(" IS NOT NULL THEN 0 END = 1")
		return
	}
	s.column(in, c)
	s.write(" IN (")
	for i, v := range values {
		s.comma(i)
		s.parameter(c, v, false)
	}
	s.write(")")
}

func (s *statement) parameter(c *Column, v record.Value, comparable bool) {
	switch {
	case c == ValidFrom:
		v.Data = v.Time().AppendFormat(nil, warehouse.ValidFromLayout)
	case c.table != nil && c.table.owner == c:
		// A load may just have turned the column to text, which MySQL would compare with a number loosely.
		v.Kind = record.Text
	}
	s.args = append(s.args, v)
	if comparable {
		s.write(s.syntax.Comparable("?", c.Type))
	} else {
		s.write("?")
	}
}

func (s *statement) exists(in scope, f Exists) {
	link := f.Link
	target := func(in scope, from *Column) {
		to := s.scope(link.To, rowsThen, uses(f.Where, isStaff))
		s.semiJoin(in, from, to, link.end, func() { s.from(to, f.Where) })
	}
	if link.through == nil {
		target(in, link.From)
		return
	}
	pair := s.scope(link.through.table, rowsThen, false)
	s.semiJoin(in, link.From, pair, link.through.from, func() {
		s.from(pair, nil)
		s.write(" AND ")
		target(pair, link.through.to)
	})
}

// semiJoin writes a condition, never null, that a column equals one of the inner rows that from gives.
func (s *statement) semiJoin(outer scope, start *Column, inner scope, end *Column, from func()) {
	a := s.matchable(named(outer.alias, start.Name), start.Type, end.Type)
	b := s.matchable(named(inner.alias, end.Name), end.Type, start.Type)
	switch {
	case matchingOf(start.Type, end.Type) == never:
		s.write(nowhere)
	case s.syntax.PlansExists:
		s.write("EXISTS (SELECT 1")
		from()
		s.write(" AND ", a, " = ", b, ")")
	default:
		s.write("(", a, " IS NOT NULL AND ", a, " IN (SELECT ", b)
		from()
		s.write(" AND ", b, " IS NOT NULL))")
	}
}
