package mapreduce

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"reflect"
	"strconv"
	"unsafe"

	"github.com/garner/garner/mapreduce/internal/keys"
)

// None is the value of a pair that has only a key. A dump writes it as null.
type None = struct{}

// Binary is a key or value that the caller encodes, for speed. One that is handed to a function is
// valid only during that call, and a reducer may change its first value in place.
//
// As keys they sort by their bytes. None may be empty or start with another, and they cannot be dumped.
type Binary []byte

// codec turns a key or value into the bytes that tasks exchange, and back. It is for one goroutine.
type codec[T any] struct {
	encode func(dst []byte, v T) ([]byte, error)
	decode func(data []byte) (T, error)
}

var binaryCodec = codec[Binary]{
	func(dst []byte, v Binary) ([]byte, error) { return append(dst, v...), nil },
	func(data []byte) (Binary, error) { return data, nil },
}

func isBinary[T any]() bool { return reflect.TypeFor[T]() == reflect.TypeFor[Binary]() }

func keyCodec[K any]() codec[K] {
	for _, special := range []any{binaryCodec, stringKeys(), integerKeys[int](), integerKeys[int64]()} {
		if c, ok := special.(codec[K]); ok {
			return c
		}
	}
	return codec[K]{
		func(dst []byte, key K) ([]byte, error) {
			text, err := toJSON(key)
			if err != nil {
				return dst, err
			}
			return keys.FromJSON(dst, text)
		},
		jsonKey[K],
	}
}

func jsonKey[K any](key []byte) (K, error) { return fromJSON[K](keys.ToJSON(nil, key)) }

// stringKeys cuts the strings that it gives from small blocks, as a reducer is given one for each pair.
func stringKeys() codec[string] {
	var block []byte
	return codec[string]{
		func(dst []byte, key string) ([]byte, error) {
			return keys.AppendString(dst, unsafe.Slice(unsafe.StringData(key), len(key)))
		},
		func(key []byte) (string, error) {
			if !keys.IsString(key) {
				return jsonKey[string](key)
			}
			if cap(block) < len(key) {
				block = make([]byte, 0, max(len(key), 512))
			}
			text, _ := keys.CutString(block, key)
			block = text[len(text):]
			return unsafe.String(unsafe.SliceData(text), len(text)), nil
		},
	}
}

func integerKeys[K int | int64]() codec[K] {
	return codec[K]{
		func(dst []byte, key K) ([]byte, error) {
			dst, _ = keys.AppendNumber(dst, strconv.AppendInt(make([]byte, 0, 20), int64(key), 10))
			return dst, nil
		},
		func(key []byte) (K, error) {
			if keys.IsNumber(key) {
				text, _ := keys.CutNumber(make([]byte, 0, 24), key, true)
				if n, err := strconv.ParseInt(string(text), 10, 64); err == nil {
					return K(n), nil
				}
			}
			return jsonKey[K](key)
		},
	}
}

var stringValues = codec[string]{
	func(dst []byte, v string) ([]byte, error) { return append(dst, v...), nil },
	func(data []byte) (string, error) { return string(data), nil },
}

func valueCodec[V any]() codec[V] {
	for _, special := range []any{binaryCodec, stringValues} {
		if c, ok := special.(codec[V]); ok {
			return c
		}
	}
	if isFlat(reflect.TypeFor[V]()) {
		return codec[V]{
			func(dst []byte, v V) ([]byte, error) { return append(dst, memoryOf(&v)...), nil },
			func(data []byte) (v V, _ error) {
				copy(memoryOf(&v), data)
				return v, nil
			},
		}
	}
	return codec[V]{
		func(dst []byte, v V) ([]byte, error) {
			text, err := toJSON(v)
			return append(dst, text...), err
		},
		fromJSON[V],
	}
}

func memoryOf[V any](v *V) []byte { return unsafe.Slice((*byte)(unsafe.Pointer(v)), unsafe.Sizeof(*v)) }

// isFlat reports whether a type holds only numbers and booleans, so that its memory is its value.
func isFlat(t reflect.Type) bool {
	switch t.Kind() {
	case reflect.Array:
		return isFlat(t.Elem())
	case reflect.Struct:
		for field := range t.Fields() {
			if !isFlat(field.Type) {
				return false
			}
		}
		return true
	}
	return t.Kind() >= reflect.Bool && t.Kind() <= reflect.Float64
}

func toJSON(v any) ([]byte, error) {
	switch v := v.(type) {
	case None:
		return []byte("null"), nil
	case string:
		return keys.Quote(nil, []byte(v))
	case float64:
		if math.IsNaN(v) || math.IsInf(v, 0) {
			return []byte("null"), nil
		}
	}
	text, err := json.Marshal(v)
	// Package json puts U+FFFD in place of bad bytes, and may or may not escape it.
	if (bytes.Contains(text, []byte("\uFFFD")) || bytes.Contains(text, []byte(`\ufffd`))) && !isUTF8(reflect.ValueOf(v)) {
		return nil, errors.New("a string is not UTF-8")
	}
	return text, err
}

func fromJSON[T any](text []byte) (v T, err error) {
	if s, ok := any(&v).(*string); ok && text[0] == '"' {
		*s = string(keys.Unquote(nil, text))
		return v, nil
	}
	if t := reflect.TypeFor[T](); string(text) == "null" && t.Size() > 0 && (isFlat(t) || t.Kind() == reflect.String) {
		return v, Permanent(fmt.Errorf("null is no %s: use a pointer", t))
	}
	decoder := json.NewDecoder(bytes.NewReader(text))
	decoder.UseNumber()
	return v, Permanent(decoder.Decode(&v))
}
