package expression

import (
	"errors"
	"strings"
	"time"

	"github.com/garner/garner/internal/layout"
	"github.com/garner/garner/record"
)

const (
	microsPerSecond = 1_000_000
	microsPerHour   = 3600 * microsPerSecond
	microsPerDay    = 24 * microsPerHour
	// mostMicros is more than lies between any two dates, and little enough to add without overflow.
	mostMicros = 10_000 * 366 * microsPerDay
)

var errTimeRange = errors.New("the result is outside the years 1 to 9999")

// setTime reads a date or time that means the same to everyone. If there is none it leaves v alone.
func (m *Machine) setTime(v *Value, data []byte) {
	for k := date; k <= instant; k++ {
		reading := record.Reading{Type: record.Date + record.Kind(k-date)}
		if cell, ok := reading.Convert(record.Value{Kind: record.Text, Data: data}, &m.scratch); ok {
			v.kind, v.n = k, cell.Time().UnixMicro()
			return
		}
	}
}

func (m *Machine) moment(v Value) Value {
	if v = m.read(v); !v.isTime() && v.kind != null {
		return m.refuse(&v, "a date or time")
	}
	return v
}

// operateOnTime does arithmetic in which at least one side is a time or a duration.
func (m *Machine) operateOnTime(op byte, a, b Value) Value {
	if (op == '+' && b.isTime()) || (op == '*' && b.kind == duration) {
		a, b = b, a
	}
	x, y, result := intValue(a.n), intValue(b.n), a.kind
	switch additive := op == '+' || op == '-'; {
	case a.isTime() && b.isTime() && op == '-':
		result = duration
	case a.kind != number && b.kind == duration && additive:
	case a.isTime() && b.kind == number && additive:
		y = m.operate('*', b, intValue(microsPerDay))
	case a.kind == duration && b.kind == number && (op == '*' || op == '/'):
		y = b
	case a.kind == duration && b.kind == duration && op == '/':
		return m.calculate(op, &x, &y)
	default:
		return m.failf("cannot compute %s %c %s", m.describe(&a), op, m.describe(&b))
	}
	exact := m.operate(op, x, y)
	if m.err != nil {
		return Value{}
	}
	return m.timeOf(result, m.round(exact, 0, nearest))
}

func (m *Machine) timeOf(k kind, micros Value) Value {
	if m.err != nil {
		return Value{}
	}
	n, fits := micros.whole()
	if !fits || magnitude(n) > mostMicros {
		return m.fail(errTimeRange)
	}
	if k == date && n%microsPerDay != 0 {
		k = timestamp
	}
	return Value{kind: k, n: n}
}

// parseDuration takes whole days before what Go's durations have, as in 7d or 1d12h.
func parseDuration(m *Machine, args []Value) Value {
	written := string(m.text(&args[0]))
	rest, negative := strings.CutPrefix(written, "-")
	days := intValue(0)
	if count, after, found := strings.Cut(rest, "d"); found && days.setNumber([]byte(count)) {
		rest = "0s" + after
	}
	d, err := time.ParseDuration(rest)
	if err != nil {
		return m.refuse(&args[0], `a duration such as "90m", "36h" or "7d"`)
	}
	total := m.operate('+', m.operate('*', days, intValue(microsPerDay)), intValue(d.Microseconds()))
	if negative {
		total = m.operate('*', total, intValue(-1))
	}
	return m.timeOf(duration, total)
}

// date compiles date(value), date(text, layout) and date(text, layout, zone).
func (c *compiler) date(args []node) node {
	if len(args) == 1 {
		return c.apply(function{call: func(m *Machine, args []Value) Value { return m.moment(args[0]) }}, args...)
	}
	if args[1].constant == nil || args[len(args)-1].constant == nil {
		return c.failf("date needs its layout and zone in quotes")
	}
	read, as, err := timeReader(string(args[1].constant.text))
	if err != nil {
		return c.failf("the layout %q is wrong: %w", args[1].constant.text, err)
	}
	var zone *time.Location
	if len(args) == 3 {
		if zone, err = layout.Zone(string(args[2].constant.text)); err != nil {
			return c.failf("%w", err)
		}
	}
	return c.apply(function{call: func(m *Machine, args []Value) Value {
		t, ok := read(m.text(&args[0]))
		v := timeValue(as, t)
		if !ok {
			if v = args[0]; !v.isTime() && !v.isEmpty() {
				return m.failf("%s does not fit the layout %s", m.describe(&v), args[1].text)
			}
		}
		if v.isEmpty() {
			return Value{}
		} else if zone == nil || v.kind == instant {
			return v
		}
		if t, ok = layout.InZone(v.time(), zone); !ok {
			return m.failf("%s is a time that the clocks of %s skip", m.describe(&args[0]), zone)
		}
		return timeValue(instant, t)
	}}, args...)
}

// timeReader takes a layout as a rule does, or one of Go's as expr-lang does.
func timeReader(written string) (read func([]byte) (time.Time, bool), as kind, err error) {
	if !strings.Contains(written, "06") {
		l, err := layout.ParseTime(written)
		if err != nil {
			return nil, 0, err
		}
		return l.Read, date + kind(l.Kind-record.Date), nil
	}
	if as = date; strings.Contains(written, "07") {
		as = instant
	} else if strings.Contains(written, "04") || strings.Contains(written, "15") {
		as = timestamp
	}
	return func(data []byte) (time.Time, bool) {
		t, err := time.Parse(written, string(data))
		return t, err == nil
	}, as, nil
}
