package graphql

import (
	"time"

	"github.com/vektah/gqlparser/v2/ast"
	"github.com/vektah/gqlparser/v2/gqlerror"
)

// The limits of a request's text, which hold before it is validated.
const (
	maxBodyBytes = 1 << 20
	maxTokens    = 50_000
	maxVariables = 1_000
	maxNameBytes = 500
	// maxParts counts fields, directives and values, with each fragment counted wherever it is spread.
	maxParts = 100_000
)

// The limits of what an operation asks for, which hold before it runs.
const (
	defaultLimit = 100
	maxLimit     = 10_000
	maxDepth     = 12
	// maxSchemaDepth holds within introspection, whose standard query is 15 deep.
	maxSchemaDepth = 30
	maxFields      = 10_000
	maxQueries     = 200
	// maxCost bounds the rows that nested limits allow. A link with no stated limit counts as usualLinkRows.
	maxCost       = 5_000_000
	usualLinkRows = 5
	// maxArgumentBytes holds with a variable counted wherever it is used. The store limits each filter.
	maxArgumentBytes = 4 << 20
)

// The limits of an operation as it runs.
const (
	maxRows        = 250_000
	maxAnswerBytes = 64 << 20
	maxErrors      = 100
	maxTime        = 20 * time.Second
)

// meter sizes a document that has not been validated, as validation takes time by the size that it has with its fragments spread.
type meter struct {
	fragments map[string]*ast.FragmentDefinition
	// open holds the fragments that are being spread.
	open  map[string]bool
	parts int
	err   *gqlerror.Error
}

// measure gives the number of a document's parts.
func measure(doc *ast.QueryDocument) (int, *gqlerror.Error) {
	var m meter
	if len(doc.Fragments) > 0 {
		m.fragments, m.open = map[string]*ast.FragmentDefinition{}, map[string]bool{}
	}
	for _, fragment := range doc.Fragments {
		if m.fragments[fragment.Name] != nil {
			return 0, problem(invalid, fragment.Position, "There can be only one fragment named %q.", fragment.Name)
		}
		m.fragments[fragment.Name] = fragment
	}
	for _, operation := range doc.Operations {
		if len(operation.VariableDefinitions) > maxVariables {
			return 0, problem(pastLimit, operation.Position, "the operation has more variables than the limit of %d", maxVariables)
		}
		for _, variable := range operation.VariableDefinitions {
			m.count(variable.Type.Name(), variable.Position)
		}
		m.selections(operation.SelectionSet)
	}
	for _, fragment := range doc.Fragments {
		m.spread(fragment.Name, fragment.Position)
	}
	return m.parts, m.err
}

// count adds one part, and reports whether to go on.
func (m *meter) count(name string, at *ast.Position) bool {
	m.parts++
	switch {
	case m.err != nil:
	case m.parts > maxParts:
		m.err = problem(pastLimit, at, "with its fragments spread, the query is larger than the limit of %d fields and values", maxParts)
	case len(name) > maxNameBytes:
		m.err = problem(pastLimit, at, "a name is longer than the limit of %d characters", maxNameBytes)
	}
	return m.err == nil
}

func (m *meter) selections(set ast.SelectionSet) {
	for _, selection := range set {
		if m.err != nil {
			return
		}
		switch s := selection.(type) {
		case *ast.Field:
			m.count(s.Name, s.Position)
			m.arguments(s.Arguments)
			m.directives(s.Directives)
			m.selections(s.SelectionSet)
		case *ast.InlineFragment:
			m.count(s.TypeCondition, s.Position)
			m.directives(s.Directives)
			m.selections(s.SelectionSet)
		case *ast.FragmentSpread:
			m.directives(s.Directives)
			m.spread(s.Name, s.Position)
		}
	}
}

func (m *meter) spread(name string, at *ast.Position) {
	fragment := m.fragments[name]
	switch {
	case !m.count(name, at) || fragment == nil:
	case m.open[name]:
		m.err = problem(invalid, at, "Cannot spread fragment %q within itself.", name)
	default:
		m.open[name] = true
		m.count(fragment.TypeCondition, at)
		m.directives(fragment.Directives)
		m.selections(fragment.SelectionSet)
		m.open[name] = false
	}
}

func (m *meter) directives(directives ast.DirectiveList) {
	for _, directive := range directives {
		m.count(directive.Name, directive.Position)
		m.arguments(directive.Arguments)
	}
}

func (m *meter) arguments(arguments ast.ArgumentList) {
	for _, argument := range arguments {
		m.value(argument.Name, argument.Value)
	}
}

func (m *meter) value(name string, v *ast.Value) {
	if m.count(name, v.Position) {
		for _, child := range v.Children {
			m.value(child.Name, child.Value)
		}
	}
}
