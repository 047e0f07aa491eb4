package expression

import (
	"bytes"
	"cmp"
	"maps"
	"regexp"
	"slices"

	"github.com/garner/garner/record"
)

func (c *compiler) unary(op string, operand node) node {
	if op == "-" || op == "+" {
		return c.binary("*", operand, constantNode(intValue(map[string]int64{"-": -1, "+": 1}[op])))
	}
	return c.fold(testNode(func(m *Machine) truth { return yes - operand.test(m) }), operand)
}

// orders says, for each ordering, whether it holds for less, equal and greater.
var orders = map[string][3]truth{"<": {yes, no, no}, "<=": {yes, yes, no}, ">": {no, no, yes}, ">=": {no, yes, yes}}

var textTests = map[string]func(text, part []byte) bool{
	"contains": bytes.Contains, "startsWith": bytes.HasPrefix, "endsWith": bytes.HasSuffix,
}

func (c *compiler) binary(op string, left, right node) node {
	var n node
	switch op {
	case "and", "&&":
		n = testNode(func(m *Machine) truth {
			if first := left.test(m); first != no {
				return min(first, right.test(m))
			}
			return no
		})
	case "or", "||":
		n = testNode(func(m *Machine) truth {
			if first := left.test(m); first != yes {
				return max(first, right.test(m))
			}
			return yes
		})
	case "??":
		n = valueNode(func(m *Machine) Value {
			if v := left.eval(m); v.kind != null {
				return v
			}
			return right.eval(m)
		})
	case "==", "!=":
		want := op == "=="
		n = testNode(func(m *Machine) truth {
			var a, b Value
			return truthOf(m.equal(left.operand(m, &a), right.operand(m, &b)) == want)
		})
	case "<", "<=", ">", ">=":
		n = ordering(orders[op], left, right)
	case "+", "-", "*", "/", "%", "**", "^":
		n = arithmetic(op, left, right)
	case "in":
		n = testNode(func(m *Machine) truth {
			var a, b Value
			return m.among(left.operand(m, &a), right.operand(m, &b))
		})
	case "matches":
		return c.matches(left, right)
	case "..":
		return c.apply(function{call: makeRange}, left, right)
	case "contains", "startsWith", "endsWith":
		return c.apply(falseOnNull(textTest(textTests[op], op == "contains")), left, right)
	default:
		return c.failf("unknown operator %s", op)
	}
	return c.fold(n, left, right)
}

func ordering(holds [3]truth, left, right node) node {
	return testNode(func(m *Machine) truth {
		var roomA, roomB Value
		a, b := left.operand(m, &roomA), right.operand(m, &roomB)
		if a.kind == number && b.kind == number && a.more == nil && b.more == nil {
			return holds[compareNumbers(a, b)+1]
		}
		if order, known := m.compare(*a, *b); known {
			return holds[order+1]
		}
		return unknown
	})
}

func arithmetic(name string, left, right node) node {
	op := name[0]
	if name == "**" {
		op = '^'
	}
	return valueNode(func(m *Machine) Value {
		var roomA, roomB Value
		a, b := left.operand(m, &roomA), right.operand(m, &roomB)
		if a.kind == number && b.kind == number && op != '^' {
			return m.calculate(op, a, b)
		}
		return m.operate(op, *a, *b)
	})
}

// operate does arithmetic on anything.
func (m *Machine) operate(op byte, a, b Value) Value {
	switch {
	case a.kind == null || b.kind == null:
		return Value{}
	case op == '+' && joins(&a, &b):
		first, second := m.text(&a), m.text(&b)
		return textValue(m.scratch.Take(record.Text, append(append(m.scratch.Buffer, first...), second...)).Data)
	}
	if a, b = m.measure(a), m.measure(b); a.kind == null || b.kind == null {
		return Value{}
	}
	switch {
	case a.kind != number || b.kind != number:
		return m.operateOnTime(op, a, b)
	case op == '^':
		return m.power(&a, &b)
	}
	return m.calculate(op, &a, &b)
}

// joins reports whether + puts two values side by side. A word where a number should be must not make it do so.
func joins(a, b *Value) bool {
	if a.kind >= list || b.kind >= list {
		return false
	}
	return (a.kind == text && a.input == 0) || (b.kind == text && b.input == 0) ||
		(a.kind == text && b.kind == text && a.doubt == 0 && b.doubt == 0)
}

// read gives the number or time that text spells in the one way that needs no guess, or else v.
func (m *Machine) read(v Value) Value {
	if v.kind != text || v.doubt == Unsettled {
		return v
	}
	trimmed := bytes.TrimSpace(m.text(&v))
	if len(trimmed) == 0 {
		return Value{}
	}
	if !v.setNumber(trimmed) {
		m.setTime(&v, trimmed)
	}
	return v
}

// measure gives v as a number, time or duration.
func (m *Machine) measure(v Value) Value {
	if v = m.read(v); v.kind == null || v.kind == number || v.isTime() || v.kind == duration {
		return v
	}
	return m.refuse(&v, "a number")
}

func (m *Machine) refuse(v *Value, want string) Value {
	if v.doubt == Unsettled {
		return m.failf("%s can be read in more than one way; map it with a type and a layout first", m.describe(v))
	}
	return m.failf("%s is not %s", m.describe(v), want)
}

func (m *Machine) number(v Value) Value {
	if v = m.read(v); v.kind != number && v.kind != null {
		return m.refuse(&v, "a number")
	}
	return v
}

func (m *Machine) integer(v Value) int64 {
	if read := m.number(v); read.kind == number {
		if n, whole := read.whole(); whole {
			return n
		}
	}
	m.refuse(&v, "a whole number")
	return 0
}

// text gives a cell as it was written, and anything else as a column would hold it.
func (m *Machine) text(v *Value) []byte {
	if v.kind == text || v.text != nil {
		m.spend(len(v.text) / bytesPerStep)
		return v.text
	}
	m.spend(v.weight())
	cell, err := v.Cell(&m.scratch)
	if err != nil {
		m.fail(err)
	}
	return cell.Data
}

func (m *Machine) truth(v *Value) truth {
	switch {
	case v.kind == boolean:
		return truthOf(v.n != 0)
	case v.kind == text && bytes.EqualFold(v.text, []byte("true")):
		return yes
	case v.kind == text && bytes.EqualFold(v.text, []byte("false")):
		return no
	case !v.isEmpty():
		m.refuse(v, "true or false")
	}
	return unknown
}

func (v *Value) isEmpty() bool { return v.kind == null || (v.kind == text && len(v.text) == 0) }

func (m *Machine) equal(a, b *Value) bool {
	switch {
	case a.kind == text && b.kind == text:
		m.spend(len(a.text) / bytesPerStep)
		return bytes.Equal(a.text, b.text)
	case a.kind == number && b.kind == number:
		return compareNumbers(a, b) == 0
	case a.isEmpty() || b.isEmpty():
		return a.isEmpty() == b.isEmpty() // most formats cannot tell null from empty text
	}
	return m.equalMixed(*a, *b)
}

func (m *Machine) equalMixed(a, b Value) bool {
	if a.kind == text {
		a, b = b, a
	}
	if b.kind == text && a.kind < list {
		if bytes.EqualFold(m.text(&a), b.text) {
			return true
		}
		if b.doubt == Unsettled {
			m.refuse(&b, "")
		}
		// A leading zero makes a code, which is no number.
		if code := len(b.text) > 1 && b.text[0] == '0' && b.text[1]-'0' <= 9; !code || a.kind != number {
			b = m.read(b)
		}
	}
	same := func(x, y Value) bool { return m.spend(1) && m.equal(&x, &y) }
	switch {
	case a.kind != b.kind:
		return a.isTime() && b.isTime() && a.n == b.n
	case a.kind == number:
		return compareNumbers(&a, &b) == 0
	case a.kind == list:
		return slices.EqualFunc(a.more.items, b.more.items, same)
	case a.kind == object:
		return maps.EqualFunc(a.more.members, b.more.members, same)
	}
	return a.n == b.n
}

// compare gives the order of two values, which is unknown if either is null.
func (m *Machine) compare(a, b Value) (order int, known bool) {
	if a.kind == text && b.kind == text && a.doubt == 0 && b.doubt == 0 {
		return bytes.Compare(m.text(&a), m.text(&b)), true
	}
	if a.kind == null || b.kind == null {
		return 0, false
	}
	switch a, b = m.read(a), m.read(b); {
	case a.kind == null || b.kind == null:
		return 0, false
	case a.kind == number && b.kind == number:
		m.spend(a.weight() + b.weight())
		return compareNumbers(&a, &b), true
	case a.isTime() && b.isTime(), a.kind == b.kind && (a.kind == duration || a.kind == boolean):
		return cmp.Compare(a.n, b.n), true
	case a.doubt == Unsettled || (a.kind == text && b.kind == number):
		m.refuse(&a, "a number")
	case b.doubt == Unsettled || (b.kind == text && a.kind == number):
		m.refuse(&b, "a number")
	default:
		m.failf("cannot compare %s with %s", m.describe(&a), m.describe(&b))
	}
	return 0, false
}

func (m *Machine) among(v, all *Value) truth {
	switch all.kind {
	case null:
		return unknown
	case list:
		m.spend(len(all.more.items))
		for i := range all.more.items {
			if m.equal(v, &all.more.items[i]) {
				return yes
			}
		}
		return no
	case object:
		_, found := all.more.members[string(m.text(v))]
		return truthOf(found)
	}
	m.failf("in needs a list, not %s; contains looks inside text", m.describe(all))
	return unknown
}

func textTest(holds func(text, part []byte) bool, onLists bool) function {
	return function{least: 2, most: 2, call: func(m *Machine, args []Value) Value {
		if onLists && args[0].kind == list {
			return boolValue(m.among(&args[1], &args[0]) == yes)
		}
		return boolValue(holds(m.text(&args[0]), m.text(&args[1])))
	}}
}

// falseOnNull makes a test of text false for null, so that its negation keeps an empty cell.
func falseOnNull(test function) function {
	return function{least: 2, most: 2, takesNull: true, call: func(m *Machine, args []Value) Value {
		if args[0].kind == null || args[1].kind == null {
			return boolValue(false)
		}
		return test.call(m, args)
	}}
}

func (c *compiler) matches(left, right node) node {
	const stepsToCompile = 1000
	var fixed *regexp.Regexp
	if right.constant != nil {
		var err error
		if fixed, err = regexp.Compile(string(right.constant.text)); err != nil {
			return c.failf("%w", err)
		}
	}
	return c.apply(falseOnNull(function{call: func(m *Machine, args []Value) Value {
		pattern, subject := fixed, m.text(&args[0])
		if pattern == nil {
			var err error
			if pattern, err = regexp.Compile(string(m.text(&args[1]))); err != nil {
				return m.fail(err)
			}
			m.spend(stepsToCompile + len(subject)*len(pattern.String())/bytesPerStep)
		}
		return boolValue(m.spend(len(subject)/8) && pattern.Match(subject))
	}}), left, right)
}
