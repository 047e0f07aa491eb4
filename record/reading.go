package record

import (
	"bytes"
	"fmt"
	"slices"
	"strings"
)

// Style is a way to spell numbers or dates that cannot be told from one value alone.
type Style uint8

// The styles.
const (
	Plain      Style = iota // only spellings that mean the same in every style
	Point                   // 1,234.5
	Comma                   // 1.234,5
	DayFirst                // 29/02/2024
	MonthFirst              // 02/29/2024
	Mixed                   // as a memory: inputs have used both Point and Comma
)

var styleNames = []string{"", "point", "comma", "dmy", "mdy", "mixed"}

// String gives the style's name as --decimal and --date-order take it.
func (s Style) String() string { return styleNames[s] }

// MarshalText implements encoding.TextMarshaler.
func (s Style) MarshalText() ([]byte, error) { return []byte(s.String()), nil }

// UnmarshalText reads what String gives.
func (s *Style) UnmarshalText(name []byte) error {
	at := slices.Index(styleNames, strings.ToLower(string(name)))
	if at < 0 {
		return fmt.Errorf("unknown style %q", name)
	}
	*s = Style(at)
	return nil
}

// Reading is one way to read the values of a column.
type Reading struct {
	Type  Kind
	Style Style
	// Known says that the column has this type already. Text in the canonical spelling then counts
	// as the value, which is how formats without the type carry it.
	Known bool
	// Whole lets an Int be written with a fraction of zero, as in 12.0.
	Whole bool
	// Asked says that the user named the type, so that 007 is 7 and yes is true.
	Asked bool
}

// Convert gives v as a canonical value of the reading's type, or null, and reports whether that
// loses nothing. The result points into v or into the buffer of b.
func (r *Reading) Convert(v Value, b *Batch) (Value, bool) {
	if v.IsNull() {
		return Value{}, true
	}
	if out, ok := r.convert(v, b); ok {
		return out, true
	}
	// Padding means nothing in a column of numbers or dates.
	if v.Kind == Untyped && r.Type != Null {
		if trimmed := bytes.TrimSpace(v.Data); len(trimmed) == 0 {
			return Value{}, true
		} else if len(trimmed) < len(v.Data) {
			return r.convert(Value{Kind: Untyped, Data: trimmed}, b)
		}
	}
	return Value{}, false
}

// ConvertInto is Convert for hot loops: it takes the commonest cells straight through, and copies
// no Value, which a processor is slow to do just after it has written one. v is not null.
func (r *Reading) ConvertInto(out, v *Value, b *Batch) bool {
	data, ok := v.Data, false
	switch kind := v.Kind; r.Type {
	case Text:
		ok = kind != JSON
	case Int, Decimal:
		switch kind {
		case Untyped:
			data, ok = r.shortNumber(data, r.Style)
		case Number, Int:
			data, ok = r.shortNumber(data, Point)
		}
	case Date, Timestamp, Instant:
		if kind == Untyped || kind == Text {
			data, ok = r.isoTime(data, b)
		}
	case Bool:
		ok = (kind == Untyped || kind == Bool) && (string(data) == "true" || string(data) == "false")
	}
	if ok {
		out.Data, out.Kind = data, r.Type
	} else {
		*out, ok = r.Convert(*v, b)
	}
	return ok
}

func (r *Reading) convert(v Value, b *Batch) (Value, bool) {
	switch r.Type {
	case Text:
		if v.Kind == JSON {
			if out, ok := convertJSON(v, b); ok {
				v = out
			}
		}
		return Value{Kind: Text, Data: v.Data}, true
	case Int, Decimal, Float:
		return r.convertNumber(v, b)
	case Date, Timestamp, Instant:
		return r.convertTime(v, b)
	case Bool:
		return r.convertBool(v)
	case JSON:
		if v.Kind == JSON || r.carries(v) {
			return convertJSON(v, b)
		}
	case Bytes:
		return r.convertBytes(v, b)
	}
	return Value{}, false
}

// carries reports whether v is text that may stand for a value of the reading's type.
func (r *Reading) carries(v Value) bool {
	return (r.Known || r.Asked) && (v.Kind == Text || v.Kind == Untyped)
}

func convertJSON(v Value, b *Batch) (Value, bool) {
	if start := bytes.TrimLeft(v.Data, " \t\r\n"); len(start) == 0 || (start[0] != '[' && start[0] != '{') {
		return Value{}, false
	}
	grown, ok := AppendCanonicalJSON(b.Buffer, v.Data)
	if !ok {
		return Value{}, false
	}
	return b.Take(JSON, grown), true
}

var (
	trueValue  = Value{Kind: Bool, Data: []byte("true")}
	falseValue = Value{Kind: Bool, Data: []byte("false")}
	askedBools = map[string]Value{
		"1": trueValue, "t": trueValue, "y": trueValue, "yes": trueValue,
		"0": falseValue, "f": falseValue, "n": falseValue, "no": falseValue,
	}
)

// BoolValue gives b as a Bool value.
func BoolValue(b bool) Value {
	if b {
		return trueValue
	}
	return falseValue
}

func (r *Reading) convertBool(v Value) (Value, bool) {
	switch {
	case v.Kind != Untyped && v.Kind != Bool && !r.Known && !r.Asked:
		return Value{}, false
	case string(v.Data) == "true":
		return trueValue, true
	case string(v.Data) == "false":
		return falseValue, true
	case v.Kind == Text && !r.Asked:
		return Value{}, false
	case bytes.EqualFold(v.Data, trueValue.Data):
		return trueValue, true
	case bytes.EqualFold(v.Data, falseValue.Data):
		return falseValue, true
	case r.Asked:
		out, ok := askedBools[strings.ToLower(v.String())]
		return out, ok
	}
	return Value{}, false
}

func (r *Reading) convertBytes(v Value, b *Batch) (Value, bool) {
	if v.Kind == Bytes {
		return v, true
	}
	digits, spelled := bytes.CutPrefix(v.Data, []byte(bytesPrefix))
	if r.carries(v) && spelled && len(digits)%2 == 0 && len(bytes.TrimLeft(digits, "0123456789abcdef")) == 0 {
		return Value{Kind: Bytes, Data: v.Data}, true
	}
	if r.Asked {
		return b.Take(Bytes, AppendBytes(b.Buffer, v.Data)), true
	}
	return Value{}, false
}
