package expression

import (
	"maps"
	"slices"
	"time"

	"github.com/expr-lang/expr/ast"

	"github.com/garner/garner/internal/layout"
	"github.com/garner/garner/internal/suggest"
)

// clockMethods read a time as a clock or calendar shows it, in UTC unless they follow In.
var clockMethods = map[string]func(*Machine, time.Time, []Value) Value{
	"Year": timePart(time.Time.Year), "Day": timePart(time.Time.Day), "YearDay": timePart(time.Time.YearDay),
	"Hour": timePart(time.Time.Hour), "Minute": timePart(time.Time.Minute), "Second": timePart(time.Time.Second),
	"Month": timePart(time.Time.Month), "Weekday": timePart(time.Time.Weekday),
	"Unix": timePart(time.Time.Unix), "UnixMilli": timePart(time.Time.UnixMilli),
	"Format": func(m *Machine, t time.Time, args []Value) Value {
		return m.made(textValue(t.AppendFormat(nil, string(m.text(&args[0])))))
	},
}

func timePart[N ~int | ~int64](part func(time.Time) N) func(*Machine, time.Time, []Value) Value {
	return func(_ *Machine, t time.Time, _ []Value) Value { return intValue(int64(part(t))) }
}

// methodCall takes apart a tree of the form receiver.name(args). The name is empty for any other.
func methodCall(tree ast.Node) (receiver ast.Node, name string, args []ast.Node) {
	if call, ok := tree.(*ast.CallNode); ok {
		if member, ok := call.Callee.(*ast.MemberNode); ok {
			if property, ok := member.Property.(*ast.StringNode); ok {
				return member.Node, property.Value, call.Arguments
			}
		}
	}
	return nil, "", nil
}

func (c *compiler) method(receiver ast.Node, name string, args []ast.Node) node {
	inner, before, innerArgs := methodCall(receiver)
	// A month and a weekday are numbers here, so their names come from the time itself.
	if written := map[string]string{"Month": "January", "Weekday": "Monday"}[before]; name == "String" && written != "" && len(args)+len(innerArgs) == 0 {
		return c.method(inner, "Format", []ast.Node{&ast.StringNode{Value: written}})
	}
	f, known := methods[name]
	if read := clockMethods[name]; read != nil {
		zone := time.UTC
		if before == "In" && len(innerArgs) == 1 {
			receiver, zone = inner, c.zone(innerArgs[0])
		}
		if f, known = onClock(read, zone), true; name == "Format" {
			f.least, f.most = 1, 1
		}
	}
	if name == "In" {
		return c.failf(`times are kept in UTC, so In must be followed by what to read, as in t.In(timezone("Europe/Berlin")).Hour()`)
	} else if !known {
		names := slices.Concat(slices.Sorted(maps.Keys(clockMethods)), slices.Sorted(maps.Keys(methods)))
		return c.failf("unknown method %s%s", name, suggest.DidYouMean(name, names))
	}
	if err := f.accepts(len(args)); err != nil {
		return c.failf("%s %w", name, err)
	}
	return c.apply(f, c.compileAll(append([]ast.Node{receiver}, args...))...)
}

func (c *compiler) zone(tree ast.Node) *time.Location {
	if call, ok := tree.(*ast.BuiltinNode); ok && call.Name == "timezone" && len(call.Arguments) == 1 {
		if name, ok := call.Arguments[0].(*ast.StringNode); ok {
			zone, err := layout.Zone(name.Value)
			if err == nil {
				return zone
			}
			c.failf("%w", err)
		}
	}
	c.failf(`In needs a zone's name in quotes, as in In(timezone("Europe/Berlin"))`)
	return time.UTC
}

func onClock(read func(*Machine, time.Time, []Value) Value, zone *time.Location) function {
	return function{call: func(m *Machine, args []Value) Value {
		if v := m.moment(args[0]); v.kind != null {
			return read(m, v.time().In(zone), args[1:])
		}
		return Value{}
	}}
}

func timeArithmetic(op byte) function {
	return function{least: 1, most: 1, call: func(m *Machine, args []Value) Value {
		if v, other := m.moment(args[0]), m.read(args[1]); v.kind != null {
			return m.operateOnTime(op, v, other)
		}
		return Value{}
	}}
}

func durationIn(unit int64) function {
	return function{call: func(m *Machine, args []Value) Value {
		if args[0].kind != duration {
			return m.refuse(&args[0], "a duration")
		}
		return Value{kind: number, n: args[0].n, d: unit}
	}}
}

func timeOrder(want int) function {
	return function{least: 1, most: 1, call: func(m *Machine, args []Value) Value {
		if order, known := m.compare(m.moment(args[0]), m.moment(args[1])); known {
			return boolValue(order == want)
		}
		return Value{}
	}}
}

var methods = map[string]function{
	"Before": timeOrder(-1), "Equal": timeOrder(0), "After": timeOrder(1),
	"Add": timeArithmetic('+'), "Sub": timeArithmetic('-'),
	"UTC":  {call: func(m *Machine, args []Value) Value { return m.moment(args[0]) }},
	"Days": durationIn(microsPerDay), "Hours": durationIn(microsPerHour),
	"Minutes": durationIn(60 * microsPerSecond), "Seconds": durationIn(microsPerSecond),
	"AddDate": {least: 3, most: 3, call: func(m *Machine, args []Value) Value {
		v, years, months, days := m.moment(args[0]), m.integer(args[1]), m.integer(args[2]), m.integer(args[3])
		if max(magnitude(years), magnitude(months)/12, magnitude(days)/366) > 10_000 {
			return m.fail(errTimeRange)
		} else if v.kind == null {
			return v
		}
		return m.timeOf(v.kind, intValue(v.time().AddDate(int(years), int(months), int(days)).UnixMicro()))
	}},
}
