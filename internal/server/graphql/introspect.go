package graphql

import (
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/vektah/gqlparser/v2/ast"

	"github.com/garner/garner/record"
)

// introspect writes a field of a part of the schema, or of the query if part is nil.
func (e *execution) introspect(part any, f *field) error {
	var value any
	switch part := part.(type) {
	case nil:
		value = e.aboutQuery(f)
	case *ast.Schema:
		value = aboutSchema(part, f.Name)
	case *ast.Type:
		value = e.aboutType(part, f.Name)
	case item:
		value = part.about(f.Name)
	}
	if err, failed := value.(error); failed {
		return err
	}
	return e.writePart(value, f)
}

func (e *execution) writePart(value any, f *field) error {
	switch value := value.(type) {
	case nil:
		e.out = append(e.out, "null"...)
	case bool:
		e.out = strconv.AppendBool(e.out, value)
	case string:
		e.out = record.AppendJSONString(e.out, []byte(value))
	case []any:
		return e.writeList(len(value), func(i int) error { return e.writePart(value[i], f) })
	default:
		if len(e.out) > maxAnswerBytes {
			return e.stop(errTooLarge)
		}
		return e.writeObject(f.fields, func(inner *field) error { return e.introspect(value, inner) })
	}
	return nil
}

func (e *execution) aboutQuery(f *field) any {
	if f.Name == "__schema" {
		return e.schema.Schema
	}
	name := e.variables.argument(f.Arguments, "name")
	if name == nil {
		return problem(invalid, nil, "the argument name of __type must not be null")
	}
	return typeOrNil(e.schema.Types[name.Raw])
}

func typeOrNil(def *ast.Definition) any {
	if def == nil {
		return nil
	}
	return optional(def.Name)
}

func textOrNil(text string) any {
	if text == "" {
		return nil
	}
	return text
}

func listOf[T, U any](items []T, describe func(T) U) []any {
	list := make([]any, len(items))
	for i, item := range items {
		list[i] = describe(item)
	}
	return list
}

func aboutSchema(s *ast.Schema, name string) any {
	switch name {
	case "types":
		return listOf(slices.Sorted(maps.Keys(s.Types)), optional)
	case "queryType":
		return typeOrNil(s.Query)
	case "mutationType":
		return typeOrNil(s.Mutation)
	case "directives":
		return listOf(slices.Sorted(maps.Keys(s.Directives)), func(name string) item {
			d := s.Directives[name]
			return item{name: name, description: d.Description, arguments: d.Arguments, locations: d.Locations}
		})
	}
	return nil
}

func (e *execution) aboutType(t *ast.Type, name string) any {
	var kind string
	var inner *ast.Type
	switch {
	case t.NonNull:
		kind, inner = "NON_NULL", &ast.Type{NamedType: t.NamedType, Elem: t.Elem}
	case t.Elem != nil:
		kind, inner = "LIST", t.Elem
	default:
		return aboutDefinition(e.schema.Types[t.NamedType], name)
	}
	switch name {
	case "kind":
		return kind
	case "ofType":
		return inner
	}
	return nil
}

func aboutDefinition(def *ast.Definition, name string) any {
	switch {
	case name == "kind":
		return string(def.Kind)
	case name == "name":
		return def.Name
	case name == "description":
		return textOrNil(def.Description)
	case name == "fields" && def.Kind == ast.Object, name == "inputFields" && def.Kind == ast.InputObject:
		fields := slices.DeleteFunc(slices.Clone(def.Fields), func(f *ast.FieldDefinition) bool { return strings.HasPrefix(f.Name, "__") })
		return listOf(fields, func(f *ast.FieldDefinition) item {
			return item{name: f.Name, description: f.Description, of: f.Type, arguments: f.Arguments}
		})
	case name == "interfaces" && def.Kind == ast.Object:
		return []any{}
	case name == "enumValues" && def.Kind == ast.Enum:
		return listOf(def.EnumValues, func(v *ast.EnumValueDefinition) item { return item{name: v.Name, description: v.Description} })
	case name == "isOneOf" && def.Kind == ast.InputObject:
		return false
	}
	return nil
}

// item is a field, an argument, a value of an enum or a directive. None is deprecated or repeatable.
type item struct {
	name, description string
	of                *ast.Type
	byDefault         *ast.Value
	arguments         ast.ArgumentDefinitionList
	locations         []ast.DirectiveLocation
}

func (i item) about(name string) any {
	switch name {
	case "name":
		return i.name
	case "description":
		return textOrNil(i.description)
	case "type":
		return i.of
	case "defaultValue":
		if i.byDefault != nil {
			return i.byDefault.String()
		}
	case "args":
		return listOf(i.arguments, func(a *ast.ArgumentDefinition) item {
			return item{name: a.Name, description: a.Description, of: a.Type, byDefault: a.DefaultValue}
		})
	case "locations":
		return listOf(i.locations, func(l ast.DirectiveLocation) string { return string(l) })
	case "isDeprecated", "isRepeatable":
		return false
	}
	return nil
}
