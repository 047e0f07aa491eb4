package graphql

import (
	"bytes"
	"fmt"

	"github.com/vektah/gqlparser/v2/ast"
	"github.com/vektah/gqlparser/v2/gqlerror"

	"github.com/garner/garner/internal/jsontree"
)

// variables holds the variables that have a value. They are kept as literals, in which numbers keep their digits and objects their order.
type variables map[string]*ast.Value

// readVariables checks the members of a JSON object, which may be None, against an operation's variables.
func (s *schema) readVariables(operation *ast.OperationDefinition, tree *jsontree.Tree, object jsontree.Node) (variables, *gqlerror.Error) {
	if len(operation.VariableDefinitions) == 0 {
		return nil, nil
	}
	values := variables{}
	for _, declared := range operation.VariableDefinitions {
		switch node := tree.Member(object, declared.Variable); {
		case node != jsontree.None:
			value := literal(tree, node)
			if err := (checker{schema: s, fromJSON: true}).check(value, declared.Type); err != nil {
				err.Message = fmt.Sprintf(`Variable "$%s" got an invalid value: %s`, declared.Variable, err.Message)
				err.Locations = locate(declared.Position)
				return nil, err
			}
			values[declared.Variable] = value
		case declared.DefaultValue != nil:
			values[declared.Variable] = declared.DefaultValue
		case declared.Type.NonNull:
			return nil, problem(invalid, declared.Position, `Variable "$%s" of required type %q was not provided.`, declared.Variable, declared.Type)
		}
	}
	return values, nil
}

func literal(tree *jsontree.Tree, node jsontree.Node) *ast.Value {
	v := &ast.Value{Raw: string(tree.Text(node))}
	switch tree.Kind(node) {
	case '{':
		v.Kind = ast.ObjectValue
	case '[':
		v.Kind = ast.ListValue
	case '"':
		v.Kind = ast.StringValue
	case 't', 'f':
		v.Kind = ast.BooleanValue
	case 'n':
		v.Kind = ast.NullValue
	default:
		v.Kind = ast.IntValue
		if bytes.ContainsAny(tree.Text(node), ".eE") {
			v.Kind = ast.FloatValue
		}
	}
	if tree.Nested(node) {
		for member := range tree.Members(node) {
			v.Children = append(v.Children, &ast.ChildValue{Name: string(tree.Name(member)), Value: literal(tree, member)})
		}
	}
	return v
}

// resolve gives the value that v stands for, or nil if it is nil or a variable that has none.
func (values variables) resolve(v *ast.Value) *ast.Value {
	if v != nil && v.Kind == ast.Variable {
		return values[v.Raw]
	}
	return v
}

// argument gives the value of an argument, or nil if it is null or left out.
func (values variables) argument(given ast.ArgumentList, name string) *ast.Value {
	if a := given.ForName(name); a != nil {
		if v := values.resolve(a.Value); !isNull(v) {
			return v
		}
	}
	return nil
}

func isNull(v *ast.Value) bool { return v == nil || v.Kind == ast.NullValue }
