package linked

import (
	"bytes"
	"iter"
	"strconv"

	"github.com/garner/garner/internal/jsonscan"
	"github.com/garner/garner/record"
)

// maxNesting is the most levels that one JSON value may have.
const maxNesting = 100

// Value is a valid JSON value, as the server spelled it. It is shared, and must not be changed.
// A nil Value is a missing one, such as a text that no language of a chain has.
type Value []byte

var null = Value("null")

func (v Value) starts(c byte) bool { return len(v) > 0 && v[0] == c }

// IsNull reports whether v is null or missing.
func (v Value) IsNull() bool { return len(v) == 0 || v[0] == 'n' }

// IsText reports whether v is a string.
func (v Value) IsText() bool { return v.starts('"') }

// IsList reports whether v is an array.
func (v Value) IsList() bool { return v.starts('[') }

// IsObject reports whether v is an object.
func (v Value) IsObject() bool { return v.starts('{') }

// IsNumber reports whether v is a number.
func (v Value) IsNumber() bool { return len(v) > 0 && (v[0] == '-' || v[0]-'0' <= 9) }

// Bool reports whether v is true.
func (v Value) Bool() bool { return v.starts('t') }

// Int gives the integer that v is, if it is one that fits.
func (v Value) Int() (int64, bool) {
	n, err := strconv.ParseInt(string(v), 10, 64)
	return n, err == nil
}

// Float gives the nearest float64 to a number, and 0 for any other value.
func (v Value) Float() float64 {
	f, _ := strconv.ParseFloat(string(v), 64)
	return f
}

// Text gives the text of a string, and "" for any other value.
func (v Value) Text() string { return string(v.text()) }

// text is Text without a copy, where there are no escapes.
func (v Value) text() []byte {
	if !v.IsText() {
		return nil
	}
	if bytes.IndexByte(v, '\\') < 0 {
		return v[1 : len(v)-1]
	}
	text, at, fault := jsonscan.AppendString(nil, v, 1)
	for fault == jsonscan.Surrogate {
		text, at, fault = jsonscan.AppendString(append(text, "\uFFFD"...), v, at+len(`\ud800`))
	}
	return text
}

// String gives v as JSON.
func (v Value) String() string { return string(v.orNull()) }

// MarshalJSON implements json.Marshaler.
func (v Value) MarshalJSON() ([]byte, error) { return v.orNull(), nil }

func (v Value) orNull() Value {
	if len(v) == 0 {
		return null
	}
	return v
}

// Get gives the member of an object, such as one language of a cell, or nil.
func (v Value) Get(key string) Value {
	for name, member := range v.Members() {
		if string(name.text()) == key {
			return member
		}
	}
	return nil
}

// Members gives the name, which is a string, and the value of each member of an object, in order.
func (v Value) Members() iter.Seq2[Value, Value] {
	return func(yield func(Value, Value) bool) {
		if !v.IsObject() {
			return
		}
		for at := jsonscan.Space(v, 1); jsonscan.At(v, at) == '"'; {
			var name, member Value
			name, at = v.next(at)
			if member, at = v.next(at); member == nil || !yield(name, member) {
				return
			}
		}
	}
}

// Items gives the items of a list, with their positions.
func (v Value) Items() iter.Seq2[int, Value] {
	return func(yield func(int, Value) bool) {
		if !v.IsList() {
			return
		}
		for i, at := 0, jsonscan.Space(v, 1); at < len(v)-1; i++ {
			var item Value
			if item, at = v.next(at); item == nil || !yield(i, item) {
				return
			}
		}
	}
}

// next gives the value at a place in v, and the place after the punctuation that follows it.
func (v Value) next(at int) (Value, int) {
	end, fault := jsonscan.Value(v, at, 2*maxNesting)
	if fault != jsonscan.OK {
		return nil, len(v)
	}
	return v[at:end:end], jsonscan.Space(v, jsonscan.Space(v, end)+1)
}

// linkID gives the row that a link points at, whether it is an object or a bare id.
func (v Value) linkID() (int64, bool) {
	if v.IsObject() {
		return v.Get("id").Int()
	}
	return v.Int()
}

// separate appends a comma, unless dst has just opened an object or a list.
func separate(dst []byte) []byte {
	if last := dst[len(dst)-1]; last == '{' || last == '[' {
		return dst
	}
	return append(dst, ',')
}

// appendName starts a member of an open object. name is a JSON string.
func appendName(dst []byte, name Value) []byte { return append(append(separate(dst), name...), ':') }

// appendMember adds a member to an open object, unless its value is missing.
func appendMember(dst []byte, name, value Value) []byte {
	if value == nil {
		return dst
	}
	return append(appendName(dst, name), value...)
}

func quote(text string) Value { return record.AppendJSONString(nil, []byte(text)) }

// appendQuoted appends an id as a string.
func appendQuoted(dst []byte, id int64) []byte {
	return append(strconv.AppendInt(append(dst, '"'), id, 10), '"')
}
