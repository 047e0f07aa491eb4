package store

import (
	"fmt"
	"math"
	"regexp"
	"slices"
	"strings"

	"github.com/garner/garner/internal/search"
	"github.com/garner/garner/record"
	"github.com/garner/garner/warehouse"
)

// column gives the index's copy of a column, or nil if it has none.
func (f *selection) column(c *Column) *search.Column {
	switch at, loaded := slices.Index(f.Table.Columns, c), len(f.cells.Columns); {
	case c == Distance && f.places != nil:
		return f.distances()
	case at < 0:
		return nil
	case at < loaded:
		return f.cells.Columns[at]
	default:
		return f.staff.Columns[at-loaded]
	}
}

func (f *selection) dictionary(c *Column) *search.Dictionary {
	if column := f.column(c); column != nil {
		return column.Dictionary
	}
	return nil
}

// distances works out for each version what [statement.distance] does.
func (f *selection) distances() *search.Column {
	if f.distance != nil {
		return f.distance
	}
	key := fmt.Sprint("distances", *f.Near, len(f.places))
	if f.distance = recall[*search.Column](f.versions, key); f.distance != nil {
		return f.distance
	}
	const radians = math.Pi / 180
	from, narrowing := *f.Near, math.Cos(f.Near.Latitude*radians)
	f.distance = search.Floats(len(f.places), func(row int) float64 {
		to := f.places[row]
		if !to.valid() {
			return math.NaN()
		}
		north, east := math.Sin((to.Latitude-from.Latitude)*radians/2), math.Sin((to.Longitude-from.Longitude)*radians/2)
		chord := math.Sqrt(math.Abs(north*north + math.Cos(to.Latitude*radians)*narrowing*east*east))
		return math.Floor(0.5+12742017600*math.Asin(0.999999999999999*chord)) / 1e6
	})
	f.remember(key, f.distance, f.distance.Size())
	return f.distance
}

// mostPasses is how many passes over columns a query's filter may take, beyond which one scan by SQL is quicker.
const mostPasses = 64

// passes gives how many passes over columns it takes to answer a filter from the index: more than mostPasses if it cannot.
func passes(filter Filter, columnOf func(*Column) *search.Column) (n int) {
	anyTerm(filter, func(term Filter) bool {
		test, is := term.(Compare)
		var column *search.Column
		if is {
			column = columnOf(test.Column)
		}
		switch {
		case column.Sorts() && (column.Dictionary != nil || test.Operator == IsNull):
			n++
		case column.Exact() && test.Operator < Like:
			n += len(test.Values)
		default:
			n += mostPasses + 1
		}
		return n > mostPasses
	})
	return n
}

// passing gives the versions that meet a filter which the index can answer. A page asks twice: for its facets, and for its rows.
func (f *selection) passing(filter Filter) search.Set {
	if uses(filter, func(c *Column) bool { return c.Staff }) { // whose cells differ by user and by time
		return f.rowsWhere(filter, true)
	}
	s := f.statement()
	s.filter(s.scope(f.Table, allVersions, false), filter)
	key := s.key(fmt.Sprint("passing ", len(f.seqs)))
	rows := recall[search.Set](f.versions, key)
	if rows == nil {
		rows = f.rowsWhere(filter, true)
		f.remember(key, rows, 8*len(rows))
	}
	return rows
}

// rowsWhere gives the versions for which a filter that the index can answer is true, or else false. For others it is null.
func (f *selection) rowsWhere(filter Filter, truth bool) search.Set {
	switch filter := filter.(type) {
	case And:
		return f.rowsWhereParts(filter, truth, truth)
	case Or:
		return f.rowsWhereParts(filter, truth, !truth)
	case Not:
		return f.rowsWhere(filter.Filter, !truth)
	}
	return f.compared(filter.(Compare), truth)
}

// rowsWhereParts gives the versions for which every part has a truth, or else some part.
func (f *selection) rowsWhereParts(parts []Filter, truth, every bool) search.Set {
	rows := pick(every, search.FullSet, search.NewSet)(len(f.seqs))
	for _, part := range parts {
		rows = pick(every, rows.And, rows.Or)(f.rowsWhere(part, truth))
	}
	return rows
}

func (f *selection) compared(test Compare, truth bool) search.Set {
	column, open := f.column(test.Column), record.Value{}
	var rows search.Set
	switch test.Operator {
	case IsNull:
		rows, truth = column.Between(open, open), !truth
	case Like, ILike:
		pattern := patternOf(test)
		rows = column.Matching(func(v record.Value) bool { return pattern.Match(v.Data) })
	case GreaterOrEqual, Less:
		rows, truth = column.Between(test.Values[0], open), truth == (test.Operator == GreaterOrEqual)
	case LessOrEqual, Greater:
		rows, truth = column.Between(open, test.Values[0]), truth == (test.Operator == LessOrEqual)
	default:
		rows, truth = f.having(column, test.Values), truth == (test.Operator != NotEqual)
	}
	switch {
	case truth:
		return rows
	case test.Operator == IsNull || len(test.Values) == 0:
		return search.FullSet(len(f.seqs)).Without(rows)
	}
	return column.Between(open, open).Without(rows)
}

// having gives the versions that have one of some values. Only with a dictionary may one of them be null.
func (f *selection) having(column *search.Column, values []record.Value) search.Set {
	if d := column.Dictionary; d != nil {
		var codes []uint16
		for _, v := range values {
			if code, known := d.Code(v); known {
				codes = append(codes, code)
			}
		}
		return d.Rows(codes)
	}
	rows := search.NewSet(len(f.seqs))
	for _, v := range values {
		rows = rows.Or(column.Between(v, v))
	}
	return rows
}

func patternOf(test Compare) *regexp.Regexp {
	pattern, _ := parsePattern(test) // it has been checked
	var expression strings.Builder
	for _, r := range pattern.Parts {
		switch r {
		case warehouse.AnyOne:
			expression.WriteString(".")
		case warehouse.AnyRun:
			expression.WriteString(".*")
		default:
			expression.WriteString(regexp.QuoteMeta(string(r)))
		}
	}
	return regexp.MustCompile(pick(pattern.Blind, "(?is)^", "(?s)^") + expression.String() + "$")
}
