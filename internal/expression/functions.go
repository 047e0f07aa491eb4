package expression

import (
	"bytes"
	"encoding/base64"
	"math"
	"time"
	"unicode/utf8"

	"github.com/garner/garner/record"
)

var builtins = map[string]function{
	"abs":   onNumber(absolute),
	"int":   onNumber(func(m *Machine, v Value) Value { return m.round(v, 0, towardZero) }),
	"float": onNumber(func(_ *Machine, v Value) Value { v.text = nil; return v }),
	"sqrt":  onNumber(func(m *Machine, v Value) Value { return m.fromFloat(math.Sqrt(v.float64())) }),
	"log2":  onNumber(func(m *Machine, v Value) Value { return m.fromFloat(math.Log2(v.float64())) }),
	"round": rounder(nearest), "floor": rounder(down), "ceil": rounder(up),
	"min": extreme(-1), "max": extreme(1),
	"bitand": onBits(func(a, b int64) int64 { return a & b }), "bitor": onBits(func(a, b int64) int64 { return a | b }),
	"bitxor": onBits(func(a, b int64) int64 { return a ^ b }), "bitnand": onBits(func(a, b int64) int64 { return a &^ b }),
	"mean":   {least: 1, most: many, call: mean},
	"median": {least: 1, most: many, call: median},

	"string": onText(func(text []byte) []byte { return text }),
	"upper":  onText(bytes.ToUpper), "lower": onText(bytes.ToLower),
	"toBase64":   onText(func(text []byte) []byte { return base64.StdEncoding.AppendEncode(nil, text) }),
	"fromBase64": {least: 1, most: 1, call: fromBase64},
	"trim":       {least: 1, most: 2, call: trim},
	"trimPrefix": onTexts(bytes.TrimPrefix), "trimSuffix": onTexts(bytes.TrimSuffix),
	"hasPrefix": falseOnNull(textTest(bytes.HasPrefix, false)), "hasSuffix": falseOnNull(textTest(bytes.HasSuffix, false)),
	"indexOf": finder(bytes.Index), "lastIndexOf": finder(bytes.LastIndex),
	"split": splitter(bytes.SplitN), "splitAfter": splitter(bytes.SplitAfterN),
	"replace": {least: 3, most: 4, call: replace},
	"repeat":  {least: 2, most: 2, call: repeat},

	"len":       {least: 1, most: 1, call: length, takesNull: true},
	"get":       {least: 2, most: 2, call: get},
	"first":     {least: 1, most: 1, call: func(m *Machine, args []Value) Value { return m.item(&args[0], 0) }},
	"last":      {least: 1, most: 1, call: func(m *Machine, args []Value) Value { return m.item(&args[0], -1) }},
	"take":      {least: 2, most: 2, call: func(m *Machine, args []Value) Value { return slice(m, []Value{args[0], {}, args[1]}) }},
	"join":      {least: 1, most: 2, call: join},
	"concat":    {least: 1, most: many, call: concat},
	"flatten":   {least: 1, most: 1, call: func(m *Machine, args []Value) Value { return m.made(listValue(m.flatten(nil, args))) }},
	"reverse":   {least: 1, most: 1, call: reverse},
	"uniq":      {least: 1, most: 1, call: uniq},
	"sort":      {least: 1, most: 2, call: func(m *Machine, args []Value) Value { return m.sort(m.items(&args[0]), m.items(&args[0]), args[1:]) }},
	"keys":      onMembers(func(name string, _ Value) Value { return textValue([]byte(name)) }),
	"toPairs":   onMembers(func(name string, v Value) Value { return listValue([]Value{textValue([]byte(name)), v}) }),
	"fromPairs": {least: 1, most: 1, call: fromPairs},
	"values":    onMembers(func(_ string, v Value) Value { return v }),

	"toJSON":   {least: 1, most: 1, call: toJSON},
	"fromJSON": {least: 1, most: 1, call: parseJSON},
	"type":     {least: 1, most: 1, takesNull: true, call: typeName},

	"date":     {least: 1, most: 3}, // see compiler.date
	"duration": {least: 1, most: 1, call: parseDuration},
	"now":      {impure: true, call: func(*Machine, []Value) Value { return timeValue(instant, time.Now()) }},
	"today":    {impure: true, call: func(*Machine, []Value) Value { return timeValue(date, time.Now().Truncate(24*time.Hour)) }},
}

func onNumber(change func(*Machine, Value) Value) function {
	return function{least: 1, most: 1, call: func(m *Machine, args []Value) Value {
		if args[0].kind == boolean {
			return intValue(args[0].n)
		}
		if v := m.number(args[0]); v.kind != null {
			return change(m, v)
		}
		return Value{}
	}}
}

func onBits(combine func(a, b int64) int64) function {
	return function{least: 2, most: 2, call: func(m *Machine, args []Value) Value {
		return intValue(combine(m.integer(args[0]), m.integer(args[1])))
	}}
}

// typeName gives the names that expr-lang has.
func typeName(_ *Machine, args []Value) Value {
	names := [...]string{
		null: "nil", boolean: "bool", number: "float", text: "string", date: "time.Time", timestamp: "time.Time", instant: "time.Time",
		duration: "time.Duration", list: "array", object: "map",
	}
	if v := &args[0]; v.kind == number && !v.float {
		if _, whole := v.whole(); whole {
			return textValue([]byte("int"))
		}
	}
	return textValue([]byte(names[args[0].kind]))
}

func fromPairs(m *Machine, args []Value) Value {
	var members []Value
	for _, pair := range m.items(&args[0]) {
		members = append(members, m.item(&pair, 0), m.item(&pair, 1))
	}
	return makeObject(m, members)
}

func absolute(m *Machine, v Value) Value { return m.operate('*', v, intValue(int64(v.sign()))) }

func rounder(away rounding) function {
	return function{least: 1, most: 2, call: func(m *Machine, args []Value) Value {
		var places int64
		if len(args) > 1 {
			places = m.integer(args[1])
		}
		if v := m.number(args[0]); v.kind != null {
			return m.round(v, places, away)
		}
		return Value{}
	}}
}

func onText(change func([]byte) []byte) function {
	return function{least: 1, most: 1, call: func(m *Machine, args []Value) Value { return textValue(change(m.text(&args[0]))) }}
}

func onTexts(change func(text, other []byte) []byte) function {
	return function{least: 2, most: 2, call: func(m *Machine, args []Value) Value {
		return textValue(change(m.text(&args[0]), m.text(&args[1])))
	}}
}

func trim(m *Machine, args []Value) Value {
	if len(args) == 1 {
		return textValue(bytes.TrimSpace(m.text(&args[0])))
	}
	return textValue(bytes.Trim(m.text(&args[0]), string(m.text(&args[1]))))
}

func fromBase64(m *Machine, args []Value) Value {
	decoded, err := base64.StdEncoding.AppendDecode(nil, m.text(&args[0]))
	if err != nil || !utf8.Valid(decoded) {
		return m.refuse(&args[0], "text in Base64")
	}
	return textValue(decoded)
}

// finder counts in characters, as len and slices do.
func finder(find func(text, part []byte) int) function {
	return function{least: 2, most: 2, call: func(m *Machine, args []Value) Value {
		subject := m.text(&args[0])
		at := find(subject, m.text(&args[1]))
		if at > 0 {
			at = utf8.RuneCount(subject[:at])
		}
		return intValue(int64(at))
	}}
}

// limit gives the optional count that ends a function's arguments, or -1.
func (m *Machine) limit(rest []Value) int {
	if len(rest) == 0 {
		return -1
	}
	return int(max(min(m.integer(rest[0]), mostSteps), -1))
}

func splitter(cut func(text, separator []byte, most int) [][]byte) function {
	return function{least: 2, most: 3, call: func(m *Machine, args []Value) Value {
		subject, separator := m.text(&args[0]), m.text(&args[1])
		if !m.spend(bytes.Count(subject, separator)) {
			return Value{}
		}
		var items []Value
		for _, part := range cut(subject, separator, m.limit(args[2:])) {
			items = append(items, textValue(part))
		}
		return listValue(items)
	}}
}

func replace(m *Machine, args []Value) Value {
	subject, old, with := m.text(&args[0]), m.text(&args[1]), m.text(&args[2])
	if !m.spend(bytes.Count(subject, old) * len(with) / bytesPerStep) {
		return Value{}
	}
	return textValue(bytes.Replace(subject, old, with, m.limit(args[3:])))
}

func repeat(m *Machine, args []Value) Value {
	subject, count := m.text(&args[0]), int(max(min(m.integer(args[1]), mostSteps*bytesPerStep*2), 0))
	if !m.spend(len(subject) * count / bytesPerStep) {
		return Value{}
	}
	return textValue(bytes.Repeat(subject, count))
}

func toJSON(m *Machine, args []Value) Value {
	if !m.spend(args[0].weight()) {
		return Value{}
	}
	data, err := args[0].appendJSON(nil, &m.scratch)
	if err != nil {
		return m.fail(err)
	}
	return textValue(data)
}

func parseJSON(m *Machine, args []Value) Value {
	data := m.text(&args[0])
	if !m.spend(len(data) / 8) {
		return Value{}
	}
	v, err := fromJSON(data)
	if err != nil {
		return m.failf("%q is not JSON", record.Shorten(string(data)))
	}
	return v
}
