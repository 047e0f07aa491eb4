package mapping

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
)

func (d Drop) compile(c *compiler) {
	if len(d.Columns) == 0 {
		c.failf(d.line, "drop needs the names of columns")
	}
	for _, name := range d.Columns {
		if at := findName(c.columns, name); at >= 0 {
			c.columns = slices.Delete(c.columns, at, at+1)
		} else {
			c.need(d.lineOf("columns"), name)
		}
	}
	c.onRows(func(b *binder) {
		// All are found first, as note_2 is no longer that once note has gone.
		var dropped []int
		for _, name := range d.Columns {
			named := b.named(name)
			if dropped = append(dropped, named...); len(named) == 0 {
				b.lacks(name)
			}
		}
		b.remove(dropped)
	})
}

// blamed names the column that a failed condition is reported under.
func (e *evaluation) blamed() string {
	if len(e.Inputs) == 0 {
		return ""
	}
	return dotted(e.Inputs[0])
}

func (s Filter) compile(c *compiler) {
	program, shown := c.expression(s.lineOf("where"), s.Where), c.env.shown(s.Where)
	c.onRows(func(b *binder) {
		e := b.evaluation(program, false)
		b.ops = append(b.ops, op{judges: true, reads: e.typed, run: func(f *frame) {
			if holds, _, err := f.machine.Test(program, e.gather()); err != nil {
				f.reject(e.blamed(), fmt.Errorf("cannot filter by %s: %w", shown, err))
			} else if !holds {
				f.outcome = filtered
			}
		}})
	})
}

func (s Check) compile(c *compiler) {
	program, shown := c.expression(s.lineOf("rule"), s.Rule), c.env.shown(s.Rule)
	c.onRows(func(b *binder) {
		e := b.evaluation(program, false)
		b.ops = append(b.ops, op{judges: true, reads: e.typed, message: s.Message, run: func(f *frame) {
			if holds, known, err := f.machine.Test(program, e.gather()); err != nil {
				f.reject(e.blamed(), fmt.Errorf("cannot check %s: %w", shown, err))
			} else if known && !holds {
				f.reject(e.blamed(), errors.New(cmp.Or(s.Message, e.explain(shown, f))))
			}
		}})
	})
}

func (e *evaluation) explain(rule string, f *frame) string {
	var reason strings.Builder
	fmt.Fprintf(&reason, "the check %s fails", rule)
	for i, slot := range e.cells {
		fmt.Fprintf(&reason, ", %s is %s", dotted(e.Inputs[i]), quoted(f.cells[slot]))
	}
	return reason.String()
}
