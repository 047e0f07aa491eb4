package graphql

import (
	"slices"

	"github.com/vektah/gqlparser/v2/ast"
	"github.com/vektah/gqlparser/v2/gqlerror"

	"github.com/garner/garner/internal/store"
	"github.com/garner/garner/record"
)

// plan is an operation with its fragments spread and its fields merged.
type plan struct {
	fields []*field
	// calls is how many of its fields have a [call].
	calls int
	// conditional says that it has @skip or @include, and introspective that it asks about the schema.
	conditional, introspective bool
}

// field is one member of the objects in an answer.
type field struct {
	// Field is the first of those that were merged, and others holds the rest.
	*ast.Field
	others []*ast.Field
	meaning
	fields []*field

	// constant is the JSON of a field that always gives the same.
	constant []byte
	// call is the field's place among a request's calls.
	call int
	// columns are those to read for the fields within, and links holds those of the fields that are links.
	columns []*store.Column
	links   []*field
	// at is the place of the field's column, or of the one that its link leads from, among the columns of the field around it.
	at int
}

// planner plans an operation that has passed validation.
type planner struct {
	*schema
	plan
	// obeys says to heed @skip and @include, by variables.
	obeys     bool
	variables variables

	size, queries int
	err           *gqlerror.Error
}

func (p *planner) planOperation(o *ast.OperationDefinition) (*plan, *gqlerror.Error) {
	root := p.Query
	if o.Operation == ast.Mutation {
		root = p.Mutation
	}
	top := &field{Field: &ast.Field{SelectionSet: o.SelectionSet}}
	p.planWithin(top, root, 1, maxDepth)
	p.fields = top.fields
	return &p.plan, p.err
}

func (p *planner) fail(err *gqlerror.Error) {
	if p.err == nil {
		p.err = err
	}
}

// planWithin plans the fields within one whose type is an object. They are at depth.
func (p *planner) planWithin(outer *field, object *ast.Definition, depth, deepest int) {
	byAlias := make(map[string]*field, len(outer.SelectionSet))
	outer.fields = make([]*field, 0, len(outer.SelectionSet))
	p.collect(outer, outer.SelectionSet, byAlias)
	for _, other := range outer.others {
		p.collect(outer, other.SelectionSet, byAlias)
	}
	for _, f := range outer.fields {
		switch p.size++; {
		case depth > deepest:
			p.fail(problem(pastLimit, f.Position, "the query is nested deeper than the limit of %d levels", deepest))
		case p.size > maxFields:
			p.fail(problem(pastLimit, f.Position, "the query has more fields than the limit of %d", maxFields))
		}
		if p.err != nil {
			return
		}
		p.planField(f, object, depth, deepest)
		outer.place(f)
	}
	if outer.rows != nil && len(outer.columns) == 0 {
		outer.columns = outer.rows.table.Key // rows are wanted, if only to be counted
	}
}

func (p *planner) planField(f *field, object *ast.Definition, depth, deepest int) {
	f.meaning = p.meanings[f.Definition]
	switch {
	case f.Name == "__typename":
		f.role, f.constant = isConstant, record.AppendJSONString(nil, []byte(object.Name))
	case object.Name == "submission":
		f.role, f.constant = isConstant, []byte("1")
	case f.role == isConstant:
		f.constant = record.AppendJSONString(nil, []byte(noTables))
	case f.role == introspects:
		p.introspective, deepest = true, maxSchemaDepth
	case f.role == readsColumn || f.role == groupsFigures || f.role == isFigure:
	default:
		f.call = p.calls
		p.calls++
		if f.role != aggregates {
			p.queries++
		}
		if p.queries > maxQueries {
			p.fail(problem(pastLimit, f.Position, "the query asks for more tables and links than the limit of %d, each alias counted", maxQueries))
		}
	}
	if len(f.SelectionSet) > 0 {
		p.planWithin(f, p.Types[f.Definition.Type.Name()], depth+1, deepest)
	}
}

// place sees to it that the column of an inner field is read.
func (f *field) place(inner *field) {
	column := inner.column
	switch inner.role {
	case readsColumn:
	case followsLink:
		column, f.links = inner.link.From, append(f.links, inner)
	default:
		return
	}
	if inner.at = slices.Index(f.columns, column); inner.at < 0 {
		inner.at, f.columns = len(f.columns), append(f.columns, column)
	}
}

// collect adds a set of fields. Every fragment applies, as the schema has no interfaces or unions.
func (p *planner) collect(outer *field, set ast.SelectionSet, byAlias map[string]*field) {
	for _, selection := range set {
		switch s := selection.(type) {
		case *ast.Field:
			if !p.includes(s.Directives) {
				continue
			}
			if f := byAlias[s.Alias]; f != nil {
				p.merge(f, s)
			} else {
				f = &field{Field: s}
				byAlias[s.Alias], outer.fields = f, append(outer.fields, f)
			}
		case *ast.InlineFragment:
			if p.includes(s.Directives) {
				p.collect(outer, s.SelectionSet, byAlias)
			}
		case *ast.FragmentSpread:
			if p.includes(s.Directives) {
				p.collect(outer, s.Definition.SelectionSet, byAlias)
			}
		}
	}
}

func (p *planner) includes(directives ast.DirectiveList) bool {
	for _, d := range directives {
		if p.conditional = true; !p.obeys {
			continue
		}
		condition := p.variables.argument(d.Arguments, "if")
		if condition == nil {
			p.fail(problem(invalid, d.Position, "the argument if of @%s must not be null", d.Name))
		} else if (condition.Raw == "true") == (d.Name == "skip") {
			return false
		}
	}
	return true
}

func (p *planner) merge(f *field, other *ast.Field) {
	if f.Name == other.Name && sameArguments(f.Arguments, other.Arguments) {
		f.others = append(f.others, other)
	} else if p.err == nil {
		p.err = problem(invalid, f.Position, "Fields %q conflict, as they are different fields or have different arguments. Use different aliases to fetch both.", f.Alias)
		p.err.Locations = append(p.err.Locations, locate(other.Position)...)
	}
}

func sameArguments(a, b ast.ArgumentList) bool {
	return len(a) == len(b) && !slices.ContainsFunc(a, func(one *ast.Argument) bool {
		other := b.ForName(one.Name)
		return other == nil || !sameValue(one.Value, other.Value, one.Name == "order_by")
	})
}

// sameValue compares two literals. If they are ordered, so are the fields of their objects.
func sameValue(a, b *ast.Value, ordered bool) bool {
	if (a.Kind != b.Kind && (!isString(a) || !isString(b))) || a.Raw != b.Raw || len(a.Children) != len(b.Children) {
		return false
	}
	for i, child := range a.Children {
		other := b.Children[i].Value
		if b.Children[i].Name != child.Name {
			if other = b.Children.ForName(child.Name); other == nil || ordered {
				return false
			}
		}
		if !sameValue(child.Value, other, ordered) {
			return false
		}
	}
	return true
}
