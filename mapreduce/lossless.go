package mapreduce

import (
	"encoding"
	"encoding/json"
	"fmt"
	"reflect"
	"unicode/utf8"
)

func marshalsItself(t reflect.Type) bool {
	t = reflect.PointerTo(t)
	return t.Implements(reflect.TypeFor[json.Marshaler]()) || t.Implements(reflect.TypeFor[encoding.TextMarshaler]())
}

// checkFields fails for a type with a field that package json would drop without a word.
func checkFields(t reflect.Type, met map[reflect.Type]bool) error {
	if met[t] || marshalsItself(t) {
		return nil
	}
	switch met[t] = true; t.Kind() {
	case reflect.Pointer, reflect.Slice, reflect.Array, reflect.Map:
		return checkFields(t.Elem(), met)
	case reflect.Struct:
		for field := range t.Fields() {
			if field.Tag.Get("json") == "-" || field.Name == "_" {
				continue
			}
			if !field.IsExported() && (!field.Anonymous || field.Type.Kind() != reflect.Struct) {
				return fmt.Errorf(`JSON would lose the field %s of %s: export it, or tag it json:"-"`, field.Name, t)
			}
			if err := checkFields(field.Type, met); err != nil {
				return err
			}
		}
	}
	return nil
}

// isUTF8 reports whether all the strings that package json writes of v are, as it mends the others.
func isUTF8(v reflect.Value) bool {
	if !v.IsValid() || marshalsItself(v.Type()) {
		return true
	}
	valid := true
	switch v.Kind() {
	case reflect.String:
		return utf8.ValidString(v.String())
	case reflect.Pointer, reflect.Interface:
		return isUTF8(v.Elem())
	case reflect.Slice, reflect.Array, reflect.Map:
		for key, element := range v.Seq2() {
			valid = valid && isUTF8(key) && isUTF8(element)
		}
	case reflect.Struct:
		for field, value := range v.Fields() {
			valid = valid && (field.Tag.Get("json") == "-" || (!field.IsExported() && !field.Anonymous) || isUTF8(value))
		}
	}
	return valid
}
