package graphql

import (
	"fmt"
	"slices"

	"github.com/vektah/gqlparser/v2/ast"
	"github.com/vektah/gqlparser/v2/gqlerror"
	"github.com/vektah/gqlparser/v2/validator"
	"github.com/vektah/gqlparser/v2/validator/rules"

	"github.com/garner/garner/internal/suggest"
	"github.com/garner/garner/record"
)

// maxMistakes is where validation stops, as the suggestions for each mistake take time.
const maxMistakes = 20

// parserRules holds the parser's rules but those that are checked here: the types of values and variables by [checker], which
// knows the scalars; fragments' names and cycles by [measure]; and the merging of fields by [planner], in linear time.
var parserRules = []validator.Rule{
	rules.FieldsOnCorrectTypeRule, rules.FragmentsOnCompositeTypesRule, rules.KnownArgumentNamesRule, rules.KnownDirectivesRule,
	rules.KnownFragmentNamesRule, rules.KnownRootTypeRule, rules.KnownTypeNamesRule, rules.LoneAnonymousOperationRule,
	rules.MaxIntrospectionDepth, rules.NoUndefinedVariablesRule, rules.NoUnusedFragmentsRule, rules.NoUnusedVariablesRule,
	rules.PossibleFragmentSpreadsRule, rules.ProvidedRequiredArgumentsRule, rules.ScalarLeafsRule, rules.UniqueArgumentNamesRule,
	rules.UniqueDirectivesPerLocationRule, rules.UniqueOperationNamesRule, rules.UniqueVariableNamesRule, rules.VariablesAreInputTypesRule,
}

// mistakes gathers what validation finds.
type mistakes struct{ list gqlerror.List }

// add drops a mistake that it has already, as a fragment is walked once for each use. With enough, it leaves the walk by a panic.
func (m *mistakes) add(err *gqlerror.Error) {
	same := func(other *gqlerror.Error) bool {
		return other.Message == err.Message && slices.Equal(other.Locations, err.Locations)
	}
	if err != nil && !slices.ContainsFunc(m.list, same) {
		if m.list = append(m.list, err); len(m.list) == maxMistakes {
			panic(m)
		}
	}
}

func (m *mistakes) addFromRule(options ...validator.ErrorOption) {
	err := problem(invalid, nil, "")
	for _, option := range options {
		option(err)
	}
	m.add(err)
}

// validate also links the document's fields to their definitions.
func (s *schema) validate(doc *ast.QueryDocument) (list gqlerror.List) {
	found := &mistakes{}
	defer func() {
		if cause := recover(); cause != nil && cause != any(found) {
			panic(cause)
		}
		list = found.list
	}()
	events, add := &validator.Events{}, found.addFromRule
	for _, rule := range parserRules {
		rule.RuleFunc(events, add)
	}
	checkArguments := func(w *validator.Walker, given ast.ArgumentList) {
		for _, a := range given {
			if a.Value.ExpectedType != nil {
				found.add(checker{schema: s, operation: w.CurrentOperation}.check(a.Value, a.Value.ExpectedType))
			}
		}
	}
	events.OnField(func(w *validator.Walker, f *ast.Field) { checkArguments(w, f.Arguments) })
	events.OnDirective(func(w *validator.Walker, d *ast.Directive) { checkArguments(w, d.Arguments) })
	events.OnVariable(func(_ *validator.Walker, v *ast.VariableDefinition) {
		if v.DefaultValue != nil && v.Definition != nil && v.Definition.IsInputType() {
			found.add(checker{schema: s}.check(v.DefaultValue, v.Type))
		}
	})
	validator.Walk(s.Schema, doc, events)
	return nil
}

// checker checks values against their types: those in a document, and those of its variables.
type checker struct {
	*schema
	// operation declares the variables that a value may hold. It is nil for a fragment on its own.
	operation *ast.OperationDefinition
	fromJSON  bool
}

func (c checker) check(v *ast.Value, t *ast.Type) *gqlerror.Error {
	switch {
	case v.Kind == ast.Variable:
		return c.checkVariable(v, t)
	case v.Kind == ast.NullValue && t.NonNull:
		return misfit(v, "Expected value of type %q, found null.", t)
	case v.Kind == ast.NullValue:
		return nil
	case t.Elem != nil && v.Kind != ast.ListValue:
		return c.check(v, t.Elem) // a lone value is a list of one
	case t.Elem != nil:
		for _, item := range v.Children {
			if err := c.check(item.Value, t.Elem); err != nil {
				return err
			}
		}
		return nil
	}
	switch def := c.Types[t.NamedType]; def.Kind {
	case ast.InputObject:
		return c.checkObject(v, def)
	case ast.Enum:
		return c.checkEnum(v, def)
	}
	if err := checkScalar(t.NamedType, v, c.fromJSON); err != nil {
		return misfit(v, "%v", err)
	}
	return nil
}

func (c checker) checkEnum(v *ast.Value, def *ast.Definition) *gqlerror.Error {
	if v.Kind != ast.EnumValue && (!c.fromJSON || !isString(v)) {
		return misfit(v, "Enum %q cannot represent %s; its values have no quotes.", def.Name, show(v))
	}
	if def.EnumValues.ForName(v.Raw) != nil {
		return nil
	}
	var known []string
	for _, value := range def.EnumValues {
		known = append(known, value.Name)
	}
	return misfit(v, "Value %s does not exist in the enum %q%s", show(v), def.Name, suggest.DidYouMean(record.Shorten(v.Raw), known))
}

func (c checker) checkObject(v *ast.Value, def *ast.Definition) *gqlerror.Error {
	if v.Kind != ast.ObjectValue {
		return misfit(v, "Expected value of type %q, found %s.", def.Name, show(v))
	}
	for i, child := range v.Children {
		if err := c.checkMember(child, v.Children[:i], def); err != nil {
			if c.forms[def] {
				err.Extensions["field"] = child.Name
			}
			return err
		}
	}
	for _, field := range def.Fields {
		if field.Type.NonNull && v.Children.ForName(field.Name) == nil {
			return misfit(v, `Field "%s.%s" of required type %q was not provided.`, def.Name, field.Name, field.Type)
		}
	}
	return nil
}

func (c checker) checkMember(child *ast.ChildValue, before ast.ChildValueList, def *ast.Definition) *gqlerror.Error {
	field := def.Fields.ForName(child.Name)
	if field == nil {
		var known []string
		for _, field := range def.Fields {
			known = append(known, field.Name)
		}
		name := record.Shorten(child.Name)
		return problem(invalid, child.Position, "Field %q is not defined by type %q%s", name, def.Name, suggest.DidYouMean(name, known))
	}
	if before.ForName(child.Name) != nil {
		return problem(invalid, child.Position, "There can be only one input field named %q.", child.Name)
	}
	// A form takes what is typed: a postcode may well come as a number.
	if v := child.Value; c.forms[def] && field.Type.NamedType == "String" && (isNumber(v) || v.Kind == ast.BooleanValue) {
		return nil
	}
	err := c.check(child.Value, field.Type)
	if err != nil && c.fromJSON {
		err.Message = fmt.Sprintf("%s: %s", child.Name, err.Message) // JSON has no locations
	}
	return err
}

func (c checker) checkVariable(v *ast.Value, t *ast.Type) *gqlerror.Error {
	if c.operation == nil {
		return nil
	}
	declared := c.operation.VariableDefinitions.ForName(v.Raw)
	if declared == nil {
		return nil // another rule says so
	}
	has := *declared.Type
	has.NonNull = has.NonNull || declared.DefaultValue != nil && declared.DefaultValue.Kind != ast.NullValue
	// An object, such as one of order_by, is a list of one in a variable too.
	if has.Elem == nil && t.Elem != nil && c.Types[t.Name()].Kind == ast.InputObject {
		t = optional(t.Name())
	}
	if !mayStandFor(&has, t) {
		return misfit(v, `Variable "$%s" of type %q used in position expecting type %q.`, v.Raw, declared.Type, t)
	}
	return nil
}

func mayStandFor(has, wanted *ast.Type) bool {
	switch {
	case wanted.NonNull && !has.NonNull, (has.Elem == nil) != (wanted.Elem == nil):
		return false
	case has.Elem != nil:
		return mayStandFor(has.Elem, wanted.Elem)
	}
	return has.NamedType == wanted.NamedType || slices.Contains(standIns[wanted.NamedType], has.NamedType)
}

// misfit makes an error at a value.
func misfit(v *ast.Value, format string, args ...any) *gqlerror.Error {
	err := problem(invalid, v.Position, format, args...)
	if v.Position != nil && v.Kind == ast.StringValue {
		err.Locations[0].Column-- // the parser counts from after the quote
	}
	return err
}
