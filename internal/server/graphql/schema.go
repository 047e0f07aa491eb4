package graphql

import (
	_ "embed"
	"slices"

	"github.com/vektah/gqlparser/v2/ast"
	"github.com/vektah/gqlparser/v2/parser"
	"github.com/vektah/gqlparser/v2/validator"

	"github.com/garner/garner/internal/store"
	"github.com/garner/garner/record"
)

// schema is the API over one model. Only its cache changes.
type schema struct {
	*ast.Schema
	meanings map[*ast.FieldDefinition]meaning
	// forms holds the input types of the forms.
	forms     map[*ast.Definition]bool
	documents cache[string, *document]
}

func (*schema) weight() int { return 1 }

// meaning says how a field is answered.
type meaning struct {
	role role
	// rows is the type of the rows that the field gives or sums up.
	rows     *rowType
	column   *store.Column
	link     *store.Link
	function store.Function
}

type role uint8

const (
	introspects role = iota
	// isConstant is a field whose answer is known from the plan.
	isConstant
	readsColumn
	followsLink
	listsRows
	findsRow
	aggregates
	listsNodes
	// worksOutFigures is the field aggregate, groupsFigures one such as sum within it, and isFigure a leaf.
	worksOutFigures
	groupsFigures
	isFigure
	inserts
	updates
)

//go:embed common.graphql
var commonTypes string

// cacheBytes is about the memory that each of a schema's two generations of documents takes.
const cacheBytes = 4 << 20

// builder makes a schema.
type builder struct {
	*schema
	doc                       *ast.SchemaDocument
	query, mutation           *ast.Definition
	types, queries, mutations scope
}

func newSchema(model *store.Model) (*schema, error) {
	doc, err := parser.ParseSchemas(validator.Prelude, &ast.Source{Input: commonTypes})
	if err != nil {
		return nil, err
	}
	keepSpecified(doc)
	b := &builder{
		schema: &schema{meanings: map[*ast.FieldDefinition]meaning{}, forms: map[*ast.Definition]bool{}},
		doc:    doc, types: newScope("Query", "Mutation", "Subscription"), queries: scope{}, mutations: scope{},
	}
	b.documents.capacity = cacheBytes
	for _, def := range doc.Definitions {
		b.types[def.Name] = true
	}
	b.query = &ast.Definition{Kind: ast.Object, Name: b.types.claim("query_root")}
	b.mutation = &ast.Definition{Kind: ast.Object, Name: b.types.claim("mutation_root")}
	for kind := record.Bool; kind <= record.Bytes; kind++ {
		b.addComparison(kind)
	}
	b.addTables(model.Tables)
	b.addRoots()
	if b.Schema, err = validator.ValidateSchemaDocument(doc); err != nil {
		return nil, err
	}
	return b.schema, nil
}

// keepSpecified takes out of the parser's prelude what is only proposed for the specification.
func keepSpecified(doc *ast.SchemaDocument) {
	doc.Directives = slices.DeleteFunc(doc.Directives, func(d *ast.DirectiveDefinition) bool { return d.Name == "defer" })
	for _, d := range doc.Directives {
		d.Locations = slices.DeleteFunc(d.Locations, func(l ast.DirectiveLocation) bool { return l == "DIRECTIVE_DEFINITION" })
	}
}

func (b *builder) addRoots() {
	if len(b.query.Fields) == 0 {
		b.addField(b.query, meaning{role: isConstant}, "no_queries_available", required("String"), noTables)
	}
	roots := ast.OperationTypeDefinitionList{{Operation: ast.Query, Type: b.query.Name}}
	b.doc.Definitions = append(b.doc.Definitions, b.query)
	if len(b.mutation.Fields) > 0 {
		roots = append(roots, &ast.OperationTypeDefinition{Operation: ast.Mutation, Type: b.mutation.Name})
		b.doc.Definitions = append(b.doc.Definitions, b.mutation)
	}
	b.doc.Schema = ast.SchemaDefinitionList{{OperationTypes: roots}}
}

const noTables = "There is no table that you may read. Load one, or log in."

// addTables names the tables before all that is made for them, so that a table called a_aggregate keeps its name beside one called a.
func (b *builder) addTables(tables []*store.Table) {
	names := make([]string, len(tables))
	for i, table := range tables {
		names[i] = table.Name
	}
	stems := b.queries.claimAll(names)
	types := map[*store.Table]*rowType{}
	for i, name := range b.types.claimAll(stems) {
		types[tables[i]] = &rowType{table: tables[i], stem: stems[i], name: name}
		b.nameInputs(types[tables[i]])
	}
	for _, table := range tables {
		t := types[table]
		if table.Readable {
			t.nameMembers(types)
			b.addQueries(t)
			b.addUpdate(t)
		}
		if table.Readable && table.HasPast {
			past := &rowType{table: table, history: true, stem: b.queries.claim(t.stem + "_history"), name: b.types.claim(t.stem + "_history")}
			b.nameInputs(past)
			past.nameMembers(types)
			b.addQueries(past)
		}
		b.addInsert(t)
	}
}

func (b *builder) nameInputs(t *rowType) {
	t.filter = b.types.claim(t.stem + "_bool_exp")
	if t.history || slices.ContainsFunc(t.table.Columns, (*store.Column).Sortable) {
		t.order = b.types.claim(t.stem + "_order_by")
	}
}

// define adds a type whose name has been claimed.
func (b *builder) define(kind ast.DefinitionKind, name, description string) *ast.Definition {
	def := &ast.Definition{Kind: kind, Name: name, Description: description}
	b.doc.Definitions = append(b.doc.Definitions, def)
	return def
}

func (b *builder) addField(to *ast.Definition, m meaning, name string, t *ast.Type, description string, arguments ...*ast.ArgumentDefinition) {
	field := addInput(to, name, t, description)
	field.Arguments = arguments
	b.meanings[field] = m
}

func addInput(to *ast.Definition, name string, t *ast.Type, description string) *ast.FieldDefinition {
	field := &ast.FieldDefinition{Name: name, Type: t, Description: description}
	to.Fields = append(to.Fields, field)
	return field
}

func argument(name string, t *ast.Type, description string) *ast.ArgumentDefinition {
	return &ast.ArgumentDefinition{Name: name, Type: t, Description: description}
}

func optional(name string) *ast.Type     { return ast.NamedType(name, nil) }
func required(name string) *ast.Type     { return ast.NonNullNamedType(name, nil) }
func optionalList(name string) *ast.Type { return ast.ListType(required(name), nil) }
func requiredList(name string) *ast.Type { return ast.NonNullListType(required(name), nil) }
