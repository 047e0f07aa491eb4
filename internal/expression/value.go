package expression

import (
	"bytes"
	"encoding/json"
	"fmt"
	"maps"
	"math"
	"math/big"
	"reflect"
	"slices"
	"strconv"
	"time"

	"github.com/garner/garner/record"
)

type kind uint8

const (
	null kind = iota
	boolean
	number
	text
	date
	timestamp
	instant
	duration
	list
	object
)

var kindNames = [...]string{"nil", "bool", "number", "text", "date", "timestamp", "instant", "duration", "list", "object"}

// Value is what expressions work on. The zero value is null.
type Value struct {
	kind kind
	// float marks a number that is, or was computed from, a binary float.
	float bool
	// doubt marks text in a column of numbers or dates.
	doubt Doubt
	// input is the position of the input that the value is, counted from 1, or 0 if it was computed.
	input uint16
	// A number is n/d with d > 0, unless it is big. A time or a duration is n microseconds.
	n, d int64
	// text is the text, or else a cell as it was written.
	text []byte
	more *more
}

// more holds what is rare and large.
type more struct {
	big     *big.Rat
	items   []Value
	members map[string]Value
	weight  int
}

// Doubt says why a cell in a column of numbers or dates is text.
type Doubt uint8

// The doubts.
const (
	// Stray is a value that does not fit its column.
	Stray Doubt = iota + 1
	// Unsettled is a value such as 1.234 or 01/02/2024, whose column does not settle what it means.
	Unsettled
)

// Doubtful gives a cell's text, which + will not take for text to join.
func Doubtful(cell []byte, why Doubt) Value { return Value{kind: text, text: cell, doubt: why} }

// IsNull reports whether v is null.
func (v Value) IsNull() bool { return v.kind == null }

func textValue(data []byte) Value { return Value{kind: text, text: data} }

func intValue(n int64) Value { return Value{kind: number, n: n, d: 1} }

func boolValue(b bool) Value {
	if b {
		return Value{kind: boolean, n: 1}
	}
	return Value{kind: boolean}
}

func timeValue(k kind, t time.Time) Value { return Value{kind: k, n: t.UnixMicro()} }

func (v *Value) isTime() bool { return v.kind >= date && v.kind <= instant }

func (v *Value) time() time.Time { return time.UnixMicro(v.n).UTC() }

// weight is about how much work it is to visit all of a value.
func (v *Value) weight() int {
	if v.more != nil {
		return v.more.weight
	}
	return 1 + len(v.text)/bytesPerStep
}

func listValue(items []Value) Value {
	all := &more{items: items, weight: 1}
	for i := range items {
		all.weight += items[i].weight()
	}
	return Value{kind: list, more: all}
}

func objectValue(members map[string]Value) Value {
	all := &more{members: members, weight: 1}
	for name, v := range members {
		all.weight += v.weight() + len(name)/bytesPerStep
	}
	return Value{kind: object, more: all}
}

// SetCell makes v a cell, and written what text functions see of it. An untyped cell is text. v points into both.
func (v *Value) SetCell(cell record.Value, written []byte, scratch *record.Batch) {
	*v = Value{kind: text, text: written}
	switch cell.Kind {
	case record.Null, record.Absent:
		*v = Value{}
	case record.Int, record.Decimal, record.Float, record.Number:
		if v.setNumber(cell.Data) {
			v.float = v.float || cell.Kind == record.Float
		}
	case record.Bool:
		if v.kind = boolean; cell.Bool() {
			v.n = 1
		}
	case record.Date, record.Timestamp, record.Instant:
		reading := record.Reading{Type: cell.Kind}
		if canonical, ok := reading.Convert(cell, scratch); ok {
			v.kind, v.n = date+kind(cell.Kind-record.Date), canonical.Time().UnixMicro()
		}
	case record.JSON:
		if decoded, err := fromJSON(cell.Data); err == nil {
			*v = decoded
		}
	}
}

func fromJSON(data []byte) (Value, error) {
	if !json.Valid(data) {
		return Value{}, fmt.Errorf("%q is not JSON", record.Shorten(string(data)))
	}
	decoder := json.NewDecoder(bytes.NewReader(data))
	decoder.UseNumber()
	var decoded any
	if err := decoder.Decode(&decoded); err != nil {
		return Value{}, err
	}
	return Of(decoded)
}

// deepest keeps a Go value that holds itself from being followed for ever.
const deepest = 200

// Of gives the value for nil, a bool, number, string, time, duration, json.Number or record.Value,
// or for a pointer to, or a slice or string-keyed map of, such values.
func Of(x any) (Value, error) { return of(x, 0) }

func of(x any, depth int) (v Value, err error) {
	switch x := x.(type) {
	case nil:
		return v, nil
	case Value:
		return x, nil
	case record.Value:
		v.SetCell(x, x.Data, &record.Batch{})
		return v, nil
	case string:
		return textValue([]byte(x)), nil
	case []byte:
		return textValue(x), nil
	case json.Number:
		return of(record.Value{Kind: record.Number, Data: []byte(x)}, depth)
	case json.RawMessage:
		return fromJSON(x)
	case time.Time:
		return timeValue(instant, x), nil
	case time.Duration:
		return Value{kind: duration, n: x.Microseconds()}, nil
	}
	if depth > deepest {
		return v, fmt.Errorf("a value is nested deeper than %d levels", deepest)
	}
	return ofReflected(reflect.ValueOf(x), depth+1)
}

func ofReflected(r reflect.Value, depth int) (v Value, err error) {
	switch k := r.Kind(); {
	case k == reflect.Bool:
		return boolValue(r.Bool()), nil
	case k == reflect.String:
		return textValue([]byte(r.String())), nil
	case r.CanInt():
		return intValue(r.Int()), nil
	case r.CanUint():
		return ratValue(new(big.Rat).SetUint64(r.Uint())), nil
	case r.CanFloat():
		if math.IsNaN(r.Float()) || math.IsInf(r.Float(), 0) {
			return v, fmt.Errorf("%v is not a number", r.Float())
		}
		v.setNumber(strconv.AppendFloat(nil, r.Float(), 'g', -1, r.Type().Bits()))
		v.float = true
		return v, nil
	case k == reflect.Pointer && r.IsNil():
		return v, nil
	case k == reflect.Pointer:
		return of(r.Elem().Interface(), depth)
	case k == reflect.Slice || k == reflect.Array:
		items := make([]Value, r.Len())
		for i := range items {
			if items[i], err = of(r.Index(i).Interface(), depth); err != nil {
				return v, err
			}
		}
		return listValue(items), nil
	case k == reflect.Map && r.Type().Key().Kind() == reflect.String:
		members := make(map[string]Value, r.Len())
		for key, member := range r.Seq2() {
			if members[key.String()], err = of(member.Interface(), depth); err != nil {
				return v, err
			}
		}
		return objectValue(members), nil
	}
	return v, fmt.Errorf("a value of type %s cannot be used", r.Type())
}

// Go gives v as nil, bool, int64, float64, string, time.Time, time.Duration, []any or map[string]any.
func (v Value) Go() any {
	switch v.kind {
	case boolean:
		return v.n != 0
	case number:
		if n, whole := v.whole(); whole && !v.float {
			return n
		}
		return v.float64()
	case text:
		return string(v.text)
	case date, timestamp, instant:
		return v.time()
	case duration:
		return time.Duration(v.n) * time.Microsecond
	case list:
		items := make([]any, len(v.more.items))
		for i, item := range v.more.items {
			items[i] = item.Go()
		}
		return items
	case object:
		members := make(map[string]any, len(v.more.members))
		for name, member := range v.more.members {
			members[name] = member.Go()
		}
		return members
	}
	return nil
}

// Cell gives v as a cell that points into v or the buffer of b. It fails for a number or time that no column can hold.
func (v *Value) Cell(b *record.Batch) (record.Value, error) {
	switch v.kind {
	case boolean:
		return record.BoolValue(v.n != 0), nil
	case number:
		return v.numberCell(b)
	case text:
		return record.Value{Kind: record.Text, Data: v.text}, nil
	case date, timestamp, instant:
		t, as := v.time(), record.Date+record.Kind(v.kind-date)
		if t.Year() < 1 || t.Year() > 9999 {
			return record.Value{}, errTimeRange
		}
		return b.Take(as, record.AppendTime(b.Buffer, as, t)), nil
	case duration:
		if v.n > math.MaxInt64/1000 || v.n < math.MinInt64/1000 {
			return b.Take(record.Text, fmt.Appendf(b.Buffer, "%gh", float64(v.n)/microsPerHour)), nil
		}
		return record.TextValue((time.Duration(v.n) * time.Microsecond).String()), nil
	case list, object:
		data, err := v.appendJSON(nil, b)
		return record.Value{Kind: record.JSON, Data: data}, err
	}
	return record.Value{}, nil
}

func (v *Value) appendJSON(dst []byte, b *record.Batch) (_ []byte, err error) {
	switch v.kind {
	case list:
		dst = append(dst, '[')
		for i := 0; i < len(v.more.items) && err == nil; i++ {
			if i > 0 {
				dst = append(dst, ',')
			}
			dst, err = v.more.items[i].appendJSON(dst, b)
		}
		return append(dst, ']'), err
	case object:
		dst = append(dst, '{')
		for i, name := range slices.Sorted(maps.Keys(v.more.members)) {
			if i > 0 {
				dst = append(dst, ',')
			}
			member := v.more.members[name]
			if dst, err = member.appendJSON(append(record.AppendJSONString(dst, []byte(name)), ':'), b); err != nil {
				return dst, err
			}
		}
		return append(dst, '}'), nil
	}
	cell, err := v.Cell(b)
	return record.AppendJSON(dst, cell), err
}
