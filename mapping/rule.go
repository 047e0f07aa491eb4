package mapping

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/garner/garner/internal/expression"
	"github.com/garner/garner/record"
)

func (m Map) compile(c *compiler) {
	rules := c.rules(m)
	c.columns = []string{}
	for _, r := range rules {
		c.give(r.line, r.As)
	}
	c.onRows(func(b *binder) { b.columns = b.rules(rules) })
}

func (s Set) compile(c *compiler) {
	rules := c.rules(s)
	for _, r := range rules {
		c.give(r.line, r.As)
	}
	c.onRows(func(b *binder) {
		for _, made := range b.rules(rules) {
			b.put(made.Name, made.slot)
		}
	})
}

// rule is a Rule that has been checked.
type rule struct {
	Rule
	program            *expression.Program
	constant, fallback record.Value
	conversions        []func(*binder) conversion
}

// conversion changes a value that is not null. It is for one goroutine.
type conversion func(v record.Value, f *frame) (record.Value, error)

func (c *compiler) rules(settings []Rule) []*rule {
	if len(settings) == 0 {
		c.failf(0, "the step has no rules")
	}
	var rules []*rule
	var earlier []string
	for _, s := range settings {
		if slices.ContainsFunc(earlier, func(name string) bool { return record.SnakeCase(name) == record.SnakeCase(s.As) }) {
			c.failf(s.line, "two rules make the column %s", record.SnakeCase(s.As))
		}
		r := &rule{Rule: s}
		r.checkSource(c, earlier)
		r.checkConversions(c)
		rules, earlier = append(rules, r), append(earlier, s.As)
	}
	return rules
}

func (r *rule) checkSource(c *compiler, earlier []string) {
	given := 0
	for _, has := range []bool{r.From != "", len(r.First) > 0, r.Const != nil, r.Expr != ""} {
		if has {
			given++
		}
	}
	switch {
	case given > 1:
		c.failf(r.line, "the rule for %s takes only one of from, first, const and expr", r.As)
	case r.Const != nil:
		r.constant = c.literal(r.lineOf("const"), r.Const)
	case r.Expr != "" || r.keys["expr"] > 0:
		r.program = c.expression(r.lineOf("expr"), r.Expr, earlier...)
	case len(r.First) > 0:
		for _, name := range r.First {
			c.need(r.lineOf("first"), name, earlier...)
		}
	default:
		if r.From = cmp.Or(r.From, r.As); !r.optional() && r.From != "" {
			c.need(r.lineOf("from"), r.From, earlier...)
		}
	}
}

func (r *rule) optional() bool { return r.Optional || r.Default != nil }

// literal gives a value from the settings as a cell.
func (c *compiler) literal(line int, x any) record.Value {
	if cell, ok := x.(record.Value); ok {
		return cell
	}
	v, err := expression.Of(x)
	var cell record.Value
	if err == nil {
		cell, err = v.Cell(&record.Batch{})
	}
	if err != nil {
		c.failf(line, "%v", err)
	}
	// 0.5 in a program is the decimal that it looks like.
	if cell.Kind == record.Float {
		cell.Kind = record.Number
	}
	return cell
}

func (b *binder) rules(rules []*rule) []column {
	for _, r := range rules {
		made := column{record.Field{Name: r.As}, r.bindSource(b)}
		if len(r.conversions) > 0 || len(r.Split) > 0 || r.Join != "" || !r.fallback.IsNull() {
			made.slot = r.bindConversions(b, made.slot)
		} else if made.slot < len(b.in.Fields) {
			made.Type = b.in.Fields[made.slot].Type
		}
		b.earlier = append(b.earlier, made)
	}
	made := b.earlier
	b.earlier = nil
	return made
}

func (r *rule) bindSource(b *binder) int {
	switch {
	case r.Const != nil:
		return b.newSlot("const "+r.As, r.constant)
	case r.program != nil:
		return r.bindExpression(b)
	case len(r.First) > 0:
		return r.bindFirst(b)
	case r.optional():
		slot, _ := b.find(r.From)
		return slot
	}
	return b.need(r.From)
}

func (r *rule) bindExpression(b *binder) int {
	e := b.evaluation(r.program, r.optional())
	return b.compute("expr "+r.As, e.typed, func(f *frame) record.Value {
		v, err := f.machine.Cell(e.Program, e.gather(), f.out)
		switch {
		case err != nil && r.OnError != "null":
			return f.reject(r.As, err)
		case v.Kind == record.Null && e.unstated(f):
			return absent
		}
		return v
	})
}

func (r *rule) bindFirst(b *binder) int {
	var slots []int
	for _, name := range r.First {
		if slot, found := b.find(name); found {
			slots = append(slots, slot)
		}
	}
	if len(slots) == 0 && !r.optional() {
		b.lacks(r.First[0])
	}
	return b.compute("first "+r.As, slots, func(f *frame) record.Value {
		none := absent
		for _, slot := range slots {
			if v := f.cells[slot]; !isBlank(v) {
				return v
			} else if v.Kind != record.Absent {
				none = record.Value{}
			}
		}
		return none
	})
}

func (r *rule) bindConversions(b *binder, source int) int {
	c := &converter{rule: r, lists: len(r.Split) > 0 || r.Join != ""}
	for _, bind := range r.conversions {
		c.steps = append(c.steps, bind(b))
	}
	perItem := r.Type != record.JSON && r.Type != record.Text && len(c.steps) > 0
	slot := b.newSlot("rule "+r.As, record.Value{})
	b.ops = append(b.ops, op{reads: []int{source}, writes: []int{slot}, run: func(f *frame) {
		v, err := f.cells[source], error(nil)
		switch {
		case v.IsNull():
		case c.lists || (v.Kind == record.JSON && perItem):
			v, err = c.convertList(v, f)
		case len(c.steps) == 1:
			v, err = c.steps[0](v, f)
		case len(c.steps) > 1:
			v, err = c.convert(v, f)
		}
		if err != nil {
			v = r.recover(f.cells[source], err, f)
		}
		if r.fallback.Kind != record.Null && isBlank(v) && f.outcome == kept {
			v = r.fallback
		}
		f.cells[slot] = v
	}})
	return slot
}

// recover does what OnError says.
func (r *rule) recover(original record.Value, cause error, f *frame) record.Value {
	switch {
	case f.outcome == overturned || r.OnError == "null":
		return record.Value{}
	case r.OnError == "keep":
		return record.Value{Kind: record.Text, Data: original.Data}
	case r.From != "" && r.From != r.As:
		cause = fmt.Errorf("%w (from %q)", cause, r.From)
	}
	return f.reject(r.As, cause)
}

// converter holds a rule's conversions for one goroutine.
type converter struct {
	*rule
	steps []conversion
	lists bool
	items []record.Value
}

func (c *converter) convert(v record.Value, f *frame) (_ record.Value, err error) {
	for _, step := range c.steps {
		if v, err = step(v, f); err != nil || v.IsNull() {
			break
		}
	}
	return v, err
}

func (c *converter) convertList(v record.Value, f *frame) (_ record.Value, err error) {
	var listed bool
	if c.items, listed = appendItems(c.items[:0], v, c.Split, f.out); !listed {
		return c.convert(v, f)
	}
	items := c.items[:0]
	for _, item := range c.items {
		if !item.IsNull() {
			if item, err = c.convert(item, f); err != nil {
				return v, err
			}
		}
		// A list that came as one keeps its nulls.
		if !isBlank(item) || !c.lists {
			items = append(items, item)
		}
	}
	if len(items) == 0 && (c.Join != "" || v.Kind != record.JSON) {
		return record.Value{}, nil
	}
	if c.Join != "" {
		joined := append(f.out.Buffer, items[0].Data...)
		for _, item := range items[1:] {
			joined = append(append(joined, c.Join...), item.Data...)
		}
		return f.out.Take(record.Text, joined), nil
	}
	list := append(f.out.Buffer, '[')
	for i, item := range items {
		if i > 0 {
			list = append(list, ',')
		}
		list = record.AppendJSON(list, item)
	}
	return f.out.Take(record.JSON, append(list, ']')), nil
}
