package yamlconf

import (
	"cmp"
	"reflect"
	"slices"
	"strings"
)

// Field is a key of a struct.
type Field struct {
	reflect.StructField
	Key string
	// Owner is the struct that declares the field, which may be an inlined one.
	Owner reflect.Type
}

// Has reports whether the field's garner tag holds a word.
func (f Field) Has(word string) bool {
	return slices.Contains(strings.Split(f.Tag.Get("garner"), ","), word)
}

// Words lists the values that the field takes, or is nil if it takes any.
func (f Field) Words() []string {
	if words := f.Tag.Get("enum"); words != "" {
		return strings.Split(words, "|")
	}
	return nil
}

// Fields lists the keys of a struct, in order. Their Index leads from t.
func Fields(t reflect.Type) (fields []Field) {
	for f := range t.Fields() {
		key, options, _ := strings.Cut(f.Tag.Get("yaml"), ",")
		switch {
		case strings.Contains(options, "inline") && f.Type.Kind() == reflect.Struct:
			for _, inner := range Fields(f.Type) {
				inner.Index = slices.Concat(f.Index, inner.Index)
				fields = append(fields, inner)
			}
		case key != "-" && f.IsExported():
			fields = append(fields, Field{StructField: f, Key: cmp.Or(key, strings.ToLower(f.Name)), Owner: t})
		}
	}
	return fields
}

// Short gives the field that a struct's short form sets.
func Short(t reflect.Type) (Field, bool) {
	for _, f := range Fields(t) {
		if f.Has("short") {
			return f, true
		}
	}
	return Field{}, false
}

// NameField gives the field that takes the key, where a list of t is written as a mapping.
func NameField(t reflect.Type) (reflect.StructField, bool) {
	if t.Kind() == reflect.Struct {
		for f := range t.Fields() {
			if (Field{StructField: f}).Has("name") {
				return f, true
			}
		}
	}
	return reflect.StructField{}, false
}

// Keys lists the keys of a struct.
func Keys(t reflect.Type) (keys []string) {
	for t.Kind() == reflect.Pointer {
		t = t.Elem()
	}
	if t.Kind() != reflect.Struct {
		return nil
	}
	for _, f := range Fields(t) {
		keys = append(keys, f.Key)
	}
	return keys
}
