package graphql

import (
	"strings"

	"github.com/vektah/gqlparser/v2/ast"
	"github.com/vektah/gqlparser/v2/gqlerror"
	"github.com/vektah/gqlparser/v2/parser"
)

// document is a request's text that is valid for a schema. It never changes, and requests share it.
type document struct {
	operations []*operation
	bytes      int
}

func (d *document) weight() int { return d.bytes }

// partBytes is about the memory that a field or value takes, parsed and planned.
const partBytes = 500

type operation struct {
	*ast.OperationDefinition
	// plan holds every field, whatever @skip and @include say.
	plan *plan
}

// document parses, validates and plans a text, unless that has been done.
func (s *schema) document(text string) (*document, gqlerror.List) {
	if d, found := s.documents.get(text); found {
		return d, nil
	}
	parsed, err := parse(text)
	if err != nil {
		return nil, gqlerror.List{err}
	}
	parts, err := measure(parsed)
	if err != nil {
		return nil, gqlerror.List{err}
	}
	if list := s.validate(parsed); list != nil {
		return nil, list
	}
	d := &document{bytes: len(text) + parts*partBytes}
	for _, definition := range parsed.Operations {
		p, err := (&planner{schema: s}).planOperation(definition)
		if err != nil {
			return nil, gqlerror.List{err}
		}
		d.operations = append(d.operations, &operation{definition, p})
	}
	s.documents.put(text, d)
	return d, nil
}

func parse(text string) (*ast.QueryDocument, *gqlerror.Error) {
	// The parser counts a column too many after CRLF, which means the same as LF wherever it stands.
	parsed, err := parser.ParseQueryWithTokenLimit(&ast.Source{Input: strings.ReplaceAll(text, "\r\n", "\n")}, maxTokens)
	if err != nil {
		cause := gqlerror.WrapIfUnwrapped(err)
		if len(cause.Locations) == 0 {
			return nil, problem(pastLimit, nil, "the query has more tokens than the limit of %d", maxTokens)
		}
		syntax := problem(unparsed, nil, "Syntax error: %s", cause.Message)
		syntax.Locations = cause.Locations
		return nil, syntax
	}
	if len(parsed.Operations) == 0 {
		return nil, problem(unparsed, nil, "the query has no operation")
	}
	return parsed, nil
}

// operation picks one by its name, which may be empty if there is only one.
func (d *document) operation(name string) (*operation, *gqlerror.Error) {
	if name == "" && len(d.operations) > 1 {
		return nil, problem(badRequest, nil, "the query has several operations; name one as operationName")
	}
	for _, o := range d.operations {
		if name == "" || o.Name == name {
			return o, nil
		}
	}
	return nil, problem(badRequest, nil, "the query has no operation named %q", name)
}
