package expression

import (
	"maps"
	"slices"
	"unicode/utf8"

	"github.com/expr-lang/expr/ast"
)

func (m *Machine) items(v *Value) []Value {
	if v.kind != list {
		m.refuse(v, "a list")
		return nil
	}
	if !m.spend(len(v.more.items)) {
		return nil
	}
	return v.more.items
}

func makeList(m *Machine, args []Value) Value { return m.made(listValue(slices.Clone(args))) }

func makeObject(m *Machine, args []Value) Value {
	members := map[string]Value{}
	for pair := range slices.Chunk(args, 2) {
		members[string(m.text(&pair[0]))] = pair[1]
	}
	return m.made(objectValue(members))
}

func makeRange(m *Machine, args []Value) Value {
	from, to := m.integer(args[0]), m.integer(args[1])
	if to < from || !m.spend(int(min(uint64(to-from), mostSteps))+1) {
		return listValue(nil)
	}
	items := make([]Value, to-from+1)
	for i := range items {
		items[i] = intValue(from + int64(i))
	}
	return listValue(items)
}

func length(m *Machine, args []Value) Value {
	switch v := &args[0]; v.kind {
	case null:
		return intValue(0)
	case list:
		return intValue(int64(len(v.more.items)))
	case object:
		return intValue(int64(len(v.more.members)))
	}
	return intValue(int64(utf8.RuneCount(m.text(&args[0]))))
}

func get(m *Machine, args []Value) Value {
	if args[0].kind == object || args[1].kind == text {
		return args[0].member(string(m.text(&args[1])))
	}
	return m.item(&args[0], m.integer(args[1]))
}

// item gives an item of a list or a character of text, from the end if at is negative, or null if there is none.
func (m *Machine) item(v *Value, at int64) Value {
	size := length(m, []Value{*v}).n
	if at < 0 {
		at += size
	}
	switch {
	case at < 0 || at >= size:
		return Value{}
	case v.kind == list:
		return v.more.items[at]
	}
	return slice(m, []Value{*v, intValue(at), intValue(at + 1)})
}

func slice(m *Machine, args []Value) Value {
	switch args[0].kind {
	case null:
		return Value{}
	case object:
		return m.refuse(&args[0], "a list or text")
	}
	size := length(m, args).n
	bounds := [2]int64{0, size}
	for i, bound := range args[1:] {
		if bound.kind != null {
			if bounds[i] = m.integer(bound); bounds[i] < 0 {
				bounds[i] += size
			}
			bounds[i] = min(max(bounds[i], 0), size)
		}
	}
	from, to := bounds[0], max(bounds[0], bounds[1])
	if args[0].kind == list {
		return m.made(listValue(args[0].more.items[from:to]))
	}
	rest := skipCharacters(m.text(&args[0]), from)
	return textValue(rest[:len(rest)-len(skipCharacters(rest, to-from))])
}

func skipCharacters(data []byte, count int64) []byte {
	for range count {
		_, size := utf8.DecodeRune(data)
		data = data[size:]
	}
	return data
}

// join leaves out null items, so that it can put together columns of which some are empty.
func join(m *Machine, args []Value) Value {
	joined, first := []byte{}, true
	for _, item := range m.items(&args[0]) {
		if item.isEmpty() || m.err != nil {
			continue
		}
		if !first && len(args) > 1 {
			joined = append(joined, m.text(&args[1])...)
		}
		joined, first = append(joined, m.text(&item)...), false
	}
	return textValue(joined)
}

func concat(m *Machine, args []Value) Value {
	var all []Value
	for i := range args {
		all = append(all, m.items(&args[i])...)
	}
	return m.made(listValue(all))
}

func (m *Machine) flatten(flat, values []Value) []Value {
	for i := range values {
		if v := &values[i]; v.kind == list {
			flat = m.flatten(flat, m.items(v))
		} else {
			flat = append(flat, *v)
		}
	}
	return flat
}

func reverse(m *Machine, args []Value) Value {
	items := slices.Clone(m.items(&args[0]))
	slices.Reverse(items)
	return listValue(items)
}

func uniq(m *Machine, args []Value) Value {
	type identity struct {
		kind     kind
		spelling string
	}
	var kept []Value
	seen := map[identity]bool{}
	for _, item := range m.items(&args[0]) {
		bare := item
		if bare.kind != text {
			bare.text = nil
		}
		if id := (identity{item.kind, string(m.text(&bare))}); !seen[id] {
			seen[id], kept = true, append(kept, item)
		}
	}
	return listValue(kept)
}

// sort orders items by their keys, with nulls last. direction may hold "asc" or "desc".
func (m *Machine) sort(items, keys, direction []Value) Value {
	sign := 1
	if len(direction) > 0 && string(direction[0].text) == "desc" {
		sign = -1
	} else if len(direction) > 0 && string(direction[0].text) != "asc" {
		return m.refuse(&direction[0], `"asc" or "desc"`)
	}
	if m.err != nil {
		return Value{}
	}
	order := make([]int, len(items))
	for i := range order {
		order[i] = i
	}
	slices.SortStableFunc(order, func(i, j int) int {
		if !m.spend(1) {
			return 0
		}
		if by, known := m.compare(keys[i], keys[j]); known {
			return sign * by
		}
		return int(boolValue(keys[i].isEmpty()).n - boolValue(keys[j].isEmpty()).n)
	})
	sorted := make([]Value, len(items))
	for i, at := range order {
		sorted[i] = items[at]
	}
	return listValue(sorted)
}

func onMembers(pick func(name string, v Value) Value) function {
	return function{least: 1, most: 1, call: func(m *Machine, args []Value) Value {
		if args[0].kind != object {
			return m.refuse(&args[0], "an object")
		}
		var items []Value
		for _, name := range slices.Sorted(maps.Keys(args[0].more.members)) {
			items = append(items, pick(name, args[0].more.members[name]))
		}
		return m.made(listValue(items))
	}}
}

// present gives the values, and the items of lists among them, that are not null.
func (m *Machine) present(args []Value) []Value {
	return slices.DeleteFunc(m.flatten(nil, args), func(v Value) bool { return v.isEmpty() })
}

func extreme(want int) function {
	return function{least: 1, most: many, call: func(m *Machine, args []Value) (best Value) {
		if slices.ContainsFunc(args, func(v Value) bool { return v.kind == list }) {
			args = m.present(args)
		}
		for i, v := range args {
			if order, _ := m.compare(v, best); i == 0 || order == want {
				best = v
			}
		}
		return best
	}}
}

func (m *Machine) sum(values []Value) Value {
	total := intValue(0)
	for _, v := range values {
		if v = m.number(v); v.kind != null && m.err == nil {
			total = m.calculate('+', &total, &v)
		}
	}
	return total
}

func mean(m *Machine, args []Value) Value {
	values := m.present(args)
	if len(values) == 0 {
		return Value{}
	}
	return m.operate('/', m.sum(values), intValue(int64(len(values))))
}

func median(m *Machine, args []Value) Value {
	values := m.present(args)
	for i, v := range values {
		values[i] = m.number(v)
	}
	sorted := m.sort(values, values, nil)
	if len(values) == 0 || m.err != nil {
		return Value{}
	}
	return mean(m, sorted.more.items[(len(values)-1)/2:len(values)/2+1])
}

// A loop gives its value from a list's items, what its body gave for each, and any further argument.
type loop func(m *Machine, items, results, rest []Value) Value

var loops = map[string]loop{
	"all":   counting(func(count, of int) Value { return boolValue(count == of) }),
	"any":   counting(func(count, _ int) Value { return boolValue(count > 0) }),
	"one":   counting(func(count, _ int) Value { return boolValue(count == 1) }),
	"none":  counting(func(count, _ int) Value { return boolValue(count == 0) }),
	"count": counting(func(count, _ int) Value { return intValue(int64(count)) }),
	"find":  finding(false, false), "findIndex": finding(false, true),
	"findLast": finding(true, false), "findLastIndex": finding(true, true),
	"map":    func(m *Machine, _, results, _ []Value) Value { return m.made(listValue(results)) },
	"sum":    func(m *Machine, _, results, _ []Value) Value { return m.sum(results) },
	"sortBy": (*Machine).sort,
	"filter": func(m *Machine, items, results, _ []Value) Value {
		var kept []Value
		for _, at := range m.holding(results) {
			kept = append(kept, items[at])
		}
		return listValue(kept)
	},
	"groupBy": groupBy,
	"reduce":  nil, // see compiler.loop
}

// holding gives the positions of the results that are true.
func (m *Machine) holding(results []Value) (positions []int) {
	for i := range results {
		if m.truth(&results[i]) == yes {
			positions = append(positions, i)
		}
	}
	return positions
}

func counting(judge func(count, of int) Value) loop {
	return func(m *Machine, _, results, _ []Value) Value { return judge(len(m.holding(results)), len(results)) }
}

func finding(last, index bool) loop {
	return func(m *Machine, items, results, _ []Value) Value {
		found := m.holding(results)
		if last {
			slices.Reverse(found)
		}
		switch {
		case len(found) == 0:
			return Value{}
		case index:
			return intValue(int64(found[0]))
		}
		return items[found[0]]
	}
}

func groupBy(m *Machine, items, results, _ []Value) Value {
	groups := map[string][]Value{}
	for i := range items {
		name := string(m.text(&results[i]))
		groups[name] = append(groups[name], items[i])
	}
	members := map[string]Value{}
	for name, group := range groups {
		members[name] = listValue(group)
	}
	return m.made(objectValue(members))
}

// loop compiles a function whose second argument is evaluated for each item, as in any(tags, # == "new").
func (c *compiler) loop(name string, finish loop, args []ast.Node) node {
	if len(args) == 0 {
		return c.failf("%s needs a list", name)
	}
	subject, rest := c.compile(args[0]), c.compileAll(args[min(2, len(args)):])
	outer, before := len(c.scope), c.nodes
	item := c.declare("#", "#index", "#acc")
	index, acc := item+1, item+2
	body := c.variable("#")
	if len(args) > 1 {
		tree := args[1]
		if predicate, ok := tree.(*ast.PredicateNode); ok {
			tree = predicate.Node
		}
		body = c.compile(tree)
	}
	c.scope = c.scope[:outer]
	cost := 1 + (c.nodes-before)/4
	return valueNode(func(m *Machine) Value {
		all := subject.eval(m)
		if all.kind == null {
			return all
		}
		items, extra := m.items(&all), make([]Value, len(rest))
		for i := range rest {
			extra[i] = rest[i].eval(m)
		}
		var last Value
		start := 0
		if len(extra) > 0 {
			last = extra[0]
		} else if finish == nil && len(items) > 0 {
			last, start = items[0], 1
		}
		results := make([]Value, 0, len(items))
		for i := start; i < len(items) && m.spend(cost); i++ {
			m.variables[item], m.variables[index], m.variables[acc] = items[i], intValue(int64(i)), last
			last = body.eval(m)
			results = append(results, last)
		}
		if finish == nil || m.err != nil {
			return last
		}
		return finish(m, items, results, extra)
	})
}
