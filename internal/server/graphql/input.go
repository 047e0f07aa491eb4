package graphql

import (
	"iter"

	"github.com/vektah/gqlparser/v2/ast"

	"github.com/garner/garner/record"
)

// valueBytes is what a value counts for beside its text.
const valueBytes = 16

// spend counts a value that is read, and reports whether to go on.
func (b *binder) spend(name string, v *ast.Value) bool {
	if b.bytes += int64(valueBytes + len(name) + len(v.Raw)); b.bytes > maxArgumentBytes {
		b.fail(pastLimit, "with each variable counted wherever it is used, the arguments are larger than the limit of %d MiB", maxArgumentBytes>>20)
	}
	return b.err == nil
}

// required resolves a value that must not be null. Validation lets one through if it is a variable with a default.
func (b *binder) required(v *ast.Value) *ast.Value {
	if v = b.resolve(v); isNull(v) {
		b.fail(invalid, "a variable is null where %s needs a value", b.field.Name)
		return &ast.Value{Kind: ast.NullValue}
	}
	return v
}

// items gives the items of a list, none of which may be null. A lone value is a list of one, and nil one of none.
func (b *binder) items(list *ast.Value) iter.Seq[*ast.Value] {
	return func(yield func(*ast.Value) bool) {
		if list == nil {
			return
		}
		if list.Kind != ast.ListValue {
			yield(list)
			return
		}
		for _, child := range list.Children {
			if item := b.required(child.Value); !b.spend("", item) || !yield(item) {
				return
			}
		}
	}
}

// members gives the fields of an object as they are written, but for those whose variable has no value.
func (b *binder) members(object *ast.Value) iter.Seq2[string, *ast.Value] {
	return func(yield func(string, *ast.Value) bool) {
		for _, child := range object.Children {
			if v := b.resolve(child.Value); v != nil && (!b.spend(child.Name, v) || !yield(child.Name, v)) {
				return
			}
		}
	}
}

// read gives a value that must not be null, as one of a column's type.
func (b *binder) read(kind record.Kind, v *ast.Value) record.Value {
	v = b.required(v)
	if kind == record.JSON && !isString(v) {
		v = &ast.Value{Kind: ast.StringValue, Raw: string(b.appendJSON(nil, v))}
	}
	if b.err != nil {
		return record.Value{}
	}
	value, err := readScalar(kind, v)
	if err != nil {
		b.fail(invalid, "%v", err)
	}
	return value
}

func (b *binder) readOrNull(kind record.Kind, v *ast.Value) record.Value {
	if isNull(b.resolve(v)) {
		return record.Value{}
	}
	return b.read(kind, v)
}

func (b *binder) appendJSON(out []byte, v *ast.Value) []byte {
	switch {
	case isNull(v):
		return append(out, "null"...)
	case v.Kind == ast.ObjectValue:
		out = append(out, '{')
		for name, member := range b.members(v) {
			out = append(record.AppendJSONString(out, []byte(name)), ':')
			out = append(b.appendJSON(out, member), ',')
		}
		return closeWith(out, '}')
	case v.Kind == ast.ListValue:
		out = append(out, '[')
		for _, child := range v.Children {
			if item := b.resolve(child.Value); item == nil || b.spend("", item) {
				out = append(b.appendJSON(out, item), ',')
			}
			if b.err != nil {
				break
			}
		}
		return closeWith(out, ']')
	case isString(v) || v.Kind == ast.EnumValue:
		return record.AppendJSONString(out, []byte(v.Raw))
	}
	return append(out, v.Raw...)
}

// closeWith ends a JSON object or array, each of whose members has a comma after it.
func closeWith(out []byte, bracket byte) []byte {
	if last := len(out) - 1; out[last] == ',' {
		out = out[:last]
	}
	return append(out, bracket)
}
