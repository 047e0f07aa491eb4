// Package record holds what moves through garner: values, batches of them, the
// readers and writers of batches, and the one type inference.
package record

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
)

// Kind says what a value is. The kinds from Null to Bytes are also the types of columns.
type Kind uint8

// The comment beside a kind gives its canonical spelling, which a [Reading] produces and
// which every [Writer] receives.
const (
	Null      Kind = iota // no value; as a type, a column that has held none yet
	Bool                  // true, false
	Int                   // -12; fits 64 bits
	Decimal               // -1234.5; no exponent or trailing zeros, and a float64 gives every digit back
	Float                 // as AppendFloat writes it; finite
	Date                  // 2024-02-29; years 0001 to 9999
	Timestamp             // 2024-02-29T09:50:00.25; to the microsecond, no trailing zeros
	Instant               // 2024-02-29T09:50:00.25Z; as Timestamp, in UTC
	Text                  // UTF-8, possibly empty
	JSON                  // an array or object: no spaces, members sorted by name, digits kept
	Bytes                 // \x00ff

	// Untyped is a cell as somebody typed it, in a format that has no types. It is never empty.
	Untyped
	// Number is a number in JSON syntax, in a format that has only one kind of number.
	Number
	// Absent is a field that this record does not mention, though others do.
	Absent
)

var kindNames = []string{
	"empty", "bool", "int", "decimal", "float", "date", "timestamp", "instant", "text", "json", "bytes",
	"untyped", "number", "absent",
}

// String gives the kind's name as --type takes it.
func (k Kind) String() string { return kindNames[k] }

// MarshalText implements encoding.TextMarshaler.
func (k Kind) MarshalText() ([]byte, error) { return []byte(k.String()), nil }

// UnmarshalText reads the name of a column type.
func (k *Kind) UnmarshalText(name []byte) error {
	at := slices.Index(kindNames[:Untyped], strings.ToLower(string(name)))
	if at < 0 {
		return fmt.Errorf("unknown type %q: use one of %s", name, strings.Join(kindNames[Bool:Untyped], ", "))
	}
	*k = Kind(at)
	return nil
}

// Value is one cell. Every kind is held as text, so that no value is ever rounded on its way
// and any column can fall back to what was typed.
//
// A reader need not spell a value canonically (2.50 is a fine Decimal, and an Instant may carry an
// offset), nor keep to a kind's range: what does not fit makes its column text.
type Value struct {
	Data []byte
	Kind Kind
}

// TextValue gives s as a Text value.
func TextValue(s string) Value { return Value{Kind: Text, Data: []byte(s)} }

// IntValue gives n as an Int value.
func IntValue(n int64) Value { return Value{Kind: Int, Data: strconv.AppendInt(nil, n, 10)} }

// IsNull reports whether v is Null or Absent.
func (v Value) IsNull() bool { return v.Kind == Null || v.Kind == Absent }

// String gives the value's spelling, which is empty for null.
func (v Value) String() string { return string(v.Data) }

// Clone gives a copy that outlives the batch that v came from.
func (v Value) Clone() Value { return Value{Kind: v.Kind, Data: slices.Clone(v.Data)} }
