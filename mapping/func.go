package mapping

import (
	"errors"
	"fmt"
	"slices"

	"github.com/garner/garner/internal/expression"
	"github.com/garner/garner/record"
)

// Func is a step made of a Go function of one row.
type Func struct {
	// Sets names the columns that Each may set. Those that the input lacks are added.
	Sets []string
	// Each is called with each row, from several goroutines at once, and again if the source is read
	// again. [ErrSkip] leaves the row out, and any other error rejects it.
	Each func(*Row) error `json:"-"`
}

// ErrSkip is what a [Func] gives for a row that is to be left out, and is no reject.
var ErrSkip = errors.New("skip this row")

// Row is what a [Func] works on. It and its values are valid only during the call.
type Row struct {
	frame   *frame
	headers []string
	slots   []int
	found   map[string]int
	sets    []string
	// err is that of the first Set that failed.
	err error
}

// Line gives where the row starts in its source.
func (r *Row) Line() int64 { return r.frame.line }

// Get gives a cell as it stands, by its header or in snake_case. It is null if there is no such column.
func (r *Row) Get(name string) record.Value {
	if at := r.find(name); at >= 0 {
		return r.frame.cells[r.slots[at]]
	}
	return record.Value{}
}

// Set gives one of the columns of [Func.Sets] a record.Value, or a value such as a [Function] may give.
// Anything else rejects the row.
func (r *Row) Set(name string, value any) {
	cell, err := r.cell(value)
	if !slices.Contains(r.sets, name) {
		err = fmt.Errorf("the step sets a column that is not among its Sets")
	}
	if err == nil {
		r.frame.cells[r.slots[r.find(name)]] = r.frame.out.Keep(cell.Kind, cell.Data)
	} else if r.err == nil {
		r.err = &record.Error{Column: name, Reason: err.Error()}
	}
}

func (r *Row) cell(value any) (record.Value, error) {
	if cell, ok := value.(record.Value); ok {
		return cell, nil
	}
	v, err := expression.Of(value)
	if err != nil {
		return record.Value{}, err
	}
	return v.Cell(r.frame.out)
}

func (r *Row) find(name string) int {
	at, known := r.found[name]
	if !known {
		at = findName(r.headers, name)
		r.found[name] = at
	}
	return at
}

func (s Func) compile(c *compiler) {
	if s.Each == nil {
		c.failf(0, "the Func has no Each")
	}
	for _, name := range s.Sets {
		c.give(0, name)
	}
	c.onRows(s.bind)
	// Later steps guess their types from what the function really gives.
	c.segment().impure, c.current = true, nil
}

func (s Func) bind(b *binder) {
	o := op{judges: true}
	for _, name := range s.Sets {
		was, _ := b.find(name)
		slot := b.newSlot("func "+name, record.Value{})
		o.reads, o.writes = append(o.reads, was), append(o.writes, slot)
		b.put(name, slot)
	}
	row := &Row{headers: headersOf(b.columns), found: map[string]int{}, sets: s.Sets}
	for _, c := range b.columns {
		row.slots = append(row.slots, c.slot)
	}
	o.run = func(f *frame) {
		for i, slot := range o.writes {
			f.cells[slot] = f.cells[o.reads[i]]
		}
		row.frame, row.err = f, nil
		if err := s.Each(row); errors.Is(err, ErrSkip) {
			f.outcome = filtered
		} else if err != nil {
			f.reject("", err)
		} else if row.err != nil {
			f.reject("", row.err)
		}
	}
	b.ops = append(b.ops, o)
}
