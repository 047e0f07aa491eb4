package graphql

import (
	"fmt"
	"slices"

	"github.com/vektah/gqlparser/v2/ast"

	"github.com/garner/garner/internal/store"
	"github.com/garner/garner/record"
)

// addQueries adds the types of a table, or of its history, and the fields that read it.
func (b *builder) addQueries(t *rowType) {
	what := "rows of the table " + t.table.Name
	if t.history {
		what = "versions of the " + what
	}
	b.addRowTypes(t, what)
	arguments := listArguments(t)
	if t.table.HasPast {
		arguments = append(arguments, asOfArgument("as_of"))
	}
	b.addField(b.query, meaning{role: listsRows, rows: t}, t.stem, requiredList(t.name), "The "+what+".", arguments...)
	b.addField(b.query, meaning{role: aggregates, rows: t}, b.queries.claim(t.stem+"_aggregate"), required(b.addAggregate(t)),
		"Figures over the "+what+": over all that match, unless a limit is stated.", arguments...)
	if len(t.key) > 0 {
		b.addField(b.query, meaning{role: findsRow, rows: t}, b.queries.claim(t.stem+"_by_pk"), optional(t.name),
			"One of the "+what+", by its key.", keyArguments(t)...)
	}
}

func (b *builder) addRowTypes(t *rowType, what string) {
	object := b.define(ast.Object, t.name, "One of the "+what+".")
	filter := b.define(ast.InputObject, t.filter, "Conditions, all of which must hold.")
	addInput(filter, "_and", optionalList(t.filter), "")
	addInput(filter, "_or", optionalList(t.filter), "")
	addInput(filter, "_not", optional(t.filter), "")
	for _, m := range t.members {
		if m.link != nil {
			b.addLink(object, m)
			addInput(filter, m.name, optional(m.to.filter), "Holds if a linked row meets the conditions.")
			continue
		}
		b.addField(object, meaning{role: readsColumn, column: m.column}, m.name,
			&ast.Type{NamedType: scalarOf[m.column.Type], NonNull: t.neverNull(m.column)}, m.describe())
		addInput(filter, m.name, optional(comparisonOf(m.column.Type)), "")
	}
	if t.order == "" {
		return
	}
	order := b.define(ast.InputObject, t.order, "Columns to sort by, in the order in which they are written.")
	for _, m := range t.members {
		if m.column != nil && m.column.Sortable() {
			addInput(order, m.name, optional("order_by"), "")
		}
	}
}

func (b *builder) addLink(object *ast.Definition, m *member) {
	follows := meaning{role: followsLink, rows: m.to, link: m.link}
	if m.link.Many {
		b.addField(object, follows, m.name, requiredList(m.to.name), m.describe(), listArguments(m.to)...)
	} else {
		b.addField(object, follows, m.name, optional(m.to.name), m.describe(), nearArguments(m.to, "near")...)
	}
}

func listArguments(t *rowType) []*ast.ArgumentDefinition {
	arguments := []*ast.ArgumentDefinition{argument("where", optional(t.filter), "")}
	if t.order != "" {
		arguments = append(arguments, argument("order_by", optionalList(t.order), ""))
	}
	arguments = append(arguments,
		argument("limit", optional("Int"), fmt.Sprintf("The most rows to give: %d if it is not stated, and %d at most.", defaultLimit, maxLimit)),
		argument("offset", optional("Int"), "How many rows to pass over."),
		argument("search", optional("String"), "Words, each of which must start a word in some column, whatever the case and accents."),
	)
	return append(arguments, nearArguments(t, "near")...)
}

func nearArguments(t *rowType, name string) []*ast.ArgumentDefinition {
	if !t.hasPlace() {
		return nil
	}
	return []*ast.ArgumentDefinition{argument(name, optional(placeInput), "The point from which _distance counts.")}
}

const placeInput = "place_input"

func asOfArgument(name string) *ast.ArgumentDefinition {
	return argument(name, optional(pointInTime), "Reads this table, and those that its links lead to, as they were then.")
}

// keyArguments gives the key's columns, and then the other arguments, which give way to a column of their name.
func keyArguments(t *rowType) (arguments []*ast.ArgumentDefinition) {
	names := scope{}
	for _, m := range t.key {
		arguments = append(arguments, argument(names.claim(m.name), required(scalarOf[m.column.Type]), m.describe()))
	}
	if t.table.HasPast {
		arguments = append(arguments, asOfArgument(names.claim("as_of")))
	}
	return append(arguments, nearArguments(t, names.claim("near"))...)
}

func comparisonOf(kind record.Kind) string { return scalarOf[kind] + "_comparison_exp" }

func (b *builder) addComparison(kind record.Kind) {
	scalar := scalarOf[kind]
	def := b.define(ast.InputObject, b.types.claim(comparisonOf(kind)), "Tests of a column, all of which must hold. A null passes only _is_null.")
	for _, o := range operators {
		switch o.Operator {
		case store.In:
			addInput(def, o.name, optionalList(scalar), "")
		case store.IsNull:
			addInput(def, o.name, optional("Boolean"), "")
		case store.Like, store.ILike:
			if kind == record.Text {
				addInput(def, o.name, optional(scalar), "A pattern, in which % is any text, _ any one character, and a backslash escapes.")
			}
		case store.Equal, store.NotEqual:
			addInput(def, o.name, optional(scalar), "")
		default:
			if (&store.Column{Type: kind}).Sortable() {
				addInput(def, o.name, optional(scalar), "")
			}
		}
	}
}

// addAggregate adds the types of figures, and gives the name of the outermost.
func (b *builder) addAggregate(t *rowType) string {
	outer := b.define(ast.Object, b.types.claim(t.stem+"_aggregate"), "")
	figures := b.define(ast.Object, b.types.claim(t.stem+"_aggregate_fields"), "")
	b.addField(outer, meaning{role: worksOutFigures, rows: t}, "aggregate", optional(figures.Name), "")
	b.addField(outer, meaning{role: listsNodes, rows: t}, "nodes", requiredList(t.name), "")
	b.addField(figures, meaning{role: isFigure, rows: t, function: store.Count}, "count", required("Int"), "How many rows there are.",
		argument("columns", optionalList(b.addColumnEnum(t)), "One column, to count its values that are not null."),
		argument("distinct", optional("Boolean"), "Counts each value of that column once."))
	b.addFigures(figures, t, "sum", store.Sum)
	b.addFigures(figures, t, "avg", store.Mean)
	b.addFigures(figures, t, "min", store.Min)
	b.addFigures(figures, t, "max", store.Max)
	return outer.Name
}

func (b *builder) addColumnEnum(t *rowType) string {
	enum := b.define(ast.Enum, b.types.claim(t.stem+"_select_column"), "")
	columns := slices.DeleteFunc(slices.Clone(t.members), func(m *member) bool { return m.column == nil })
	var names []string
	for _, m := range columns {
		names = append(names, m.name)
	}
	t.byEnum = map[string]*store.Column{}
	for i, name := range newScope("true", "false", "null").claimAll(names) {
		t.byEnum[name] = columns[i].column
		described := member{name: name, column: columns[i].column}
		enum.EnumValues = append(enum.EnumValues, &ast.EnumValueDefinition{Name: name, Description: described.describe()})
	}
	return enum.Name
}

// addFigures adds a function, if there is a column that it applies to.
func (b *builder) addFigures(to *ast.Definition, t *rowType, name string, function store.Function) {
	var group *ast.Definition
	for _, m := range t.members {
		if m.column == nil || figureScalar(function, m.column.Type) == "" {
			continue
		}
		if group == nil {
			group = b.define(ast.Object, b.types.claim(t.stem+"_"+name+"_fields"), "")
			b.addField(to, meaning{role: groupsFigures}, name, optional(group.Name), "")
		}
		b.addField(group, meaning{role: isFigure, column: m.column, function: function}, m.name, optional(figureScalar(function, m.column.Type)), "")
	}
}

// figureScalar gives the scalar of a function's result, or "" if it does not apply to a type.
func figureScalar(function store.Function, kind record.Kind) string {
	switch {
	case kind == record.Bool || kind == record.JSON || kind == record.Bytes:
		return ""
	case function == store.Min || function == store.Max:
		return scalarOf[kind]
	case !isNumeric(kind):
		return ""
	case function == store.Mean:
		return "Float"
	case kind == record.Float:
		return scalarOf[kind]
	}
	return scalarOf[record.Decimal] // a sum of integers may have more than 64 bits
}
