package graphql

import (
	"slices"

	"github.com/vektah/gqlparser/v2/ast"

	"github.com/garner/garner/internal/store"
	"github.com/garner/garner/record"
)

type operator struct {
	name string
	store.Operator
	negated bool
}

var operators = []operator{
	{"_eq", store.Equal, false}, {"_neq", store.NotEqual, false},
	{"_gt", store.Greater, false}, {"_gte", store.GreaterOrEqual, false},
	{"_lt", store.Less, false}, {"_lte", store.LessOrEqual, false},
	{"_in", store.In, false}, {"_nin", store.In, true},
	{"_like", store.Like, false}, {"_nlike", store.Like, true},
	{"_ilike", store.ILike, false}, {"_nilike", store.ILike, true},
	{"_is_null", store.IsNull, false},
}

// readFilter reads a T_bool_exp. hasPlace says that _distance has a point to count from.
func (b *binder) readFilter(t *rowType, object *ast.Value, hasPlace bool) store.Filter {
	var all store.And
	for name, v := range b.members(object) {
		switch m := t.byName[name]; {
		case isNull(v):
			b.refuseNull(name)
		case name == "_and":
			all = append(all, b.readFilters(t, v, hasPlace)...)
		case name == "_or":
			all = append(all, store.Or(b.readFilters(t, v, hasPlace)))
		case name == "_not":
			all = append(all, store.Not{Filter: b.readFilter(t, v, hasPlace)})
		case m.link != nil:
			all = append(all, store.Exists{Link: m.link, Where: b.readFilter(m.to, v, false)})
		case m.column == store.Distance && !hasPlace && t != b.field.rows:
			b.fail(invalid, "a filter through a link cannot test _distance")
		default:
			b.needPlace(hasPlace || m.column != store.Distance)
			all = b.appendTests(all, m.column, v)
		}
	}
	return simplest(all)
}

func simplest(all store.And) store.Filter {
	if len(all) == 1 {
		return all[0]
	}
	return all
}

func (b *binder) readFilters(t *rowType, list *ast.Value, hasPlace bool) (filters []store.Filter) {
	for item := range b.items(list) {
		filters = append(filters, b.readFilter(t, item, hasPlace))
	}
	return filters
}

// appendTests reads the operators of one column.
func (b *binder) appendTests(all store.And, column *store.Column, tests *ast.Value) store.And {
	for name, v := range b.members(tests) {
		o := operators[slices.IndexFunc(operators, func(o operator) bool { return o.name == name })]
		test := store.Compare{Column: column, Operator: o.Operator}
		switch {
		case isNull(v):
			b.refuseNull(name)
		case o.Operator == store.IsNull:
			o.negated = v.Raw == "false"
		case o.Operator == store.In:
			for item := range b.items(v) {
				test.Values = append(test.Values, b.read(column.Type, item))
			}
		default:
			test.Values = []record.Value{b.read(column.Type, v)}
		}
		if o.negated {
			all = append(all, store.Not{Filter: test})
		} else {
			all = append(all, test)
		}
	}
	return all
}

// refuseNull is for a null in a filter, which would otherwise match every row or none, and seldom what was meant.
func (b *binder) refuseNull(name string) {
	b.fail(invalid, "%s is null in where; use {_is_null: true} to find empty cells, or leave the condition out", name)
}
