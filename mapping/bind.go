package mapping

import (
	"fmt"
	"slices"
	"strings"

	"github.com/garner/garner/internal/expression"
	"github.com/garner/garner/internal/suggest"
	"github.com/garner/garner/record"
)

// Row-wise steps work on a frame of slots: first the input's cells, then each value that a step
// computes. A column is a name for a slot, so that to copy, rename or drop one costs nothing per row.

// column is a field of the records as some step sees them.
type column struct {
	record.Field
	slot int
}

// op is the work that a step does for each row.
type op struct {
	run           func(*frame)
	reads, writes []int
	// judges marks an op that only decides about the row, or has effects. It runs only on sound rows that count.
	judges bool
	// consults marks a lookup, and message is that of a check.
	consults bool
	message  string
}

// binder sets the steps of a segment up for one schema, and one goroutine.
type binder struct {
	*types
	in      *record.Schema
	step    int
	columns []column
	// earlier holds the columns that the rules of the current step have made so far.
	earlier []column
	// cells holds the slots as they start, and ids a name for each that is the same under every schema.
	cells []record.Value
	ids   []string
	typed map[int]typedCell
	ops   []op
	err   error
}

var absent = record.Value{Kind: record.Absent}

func newBinder(s *segment, in *record.Schema, t *types) *binder {
	b := &binder{types: t, in: in, typed: map[int]typedCell{}}
	count := map[string]int{}
	for _, f := range in.Fields {
		count[f.Name]++
		b.columns = append(b.columns, column{f, len(b.cells)})
		b.cells, b.ids = append(b.cells, record.Value{}), append(b.ids, fmt.Sprintf("in %d %d %s", s.number, count[f.Name], f.Name))
	}
	return b
}

// newSlot gives a slot that holds first until an op writes to it.
func (b *binder) newSlot(name string, first record.Value) int {
	b.cells, b.ids = append(b.cells, first), append(b.ids, fmt.Sprintf("step %d %s", b.step, name))
	return len(b.cells) - 1
}

// compute gives a slot that holds what value gives for each row.
func (b *binder) compute(name string, reads []int, value func(*frame) record.Value) int {
	slot := b.newSlot(name, record.Value{})
	b.ops = append(b.ops, op{reads: reads, writes: []int{slot}, run: func(f *frame) { f.cells[slot] = value(f) }})
	return slot
}

func headersOf(columns []column) []string {
	headers := make([]string, len(columns))
	for i, c := range columns {
		headers[i] = c.Name
	}
	return headers
}

// need gives the slot of a column that a file must have. A document may lack it.
func (b *binder) need(name string) int {
	slot, found := b.find(name)
	if !found {
		b.lacks(name)
	}
	return slot
}

func (b *binder) lacks(name string) {
	if b.in.Documents || b.err != nil {
		return
	}
	const most = 20
	headers := headersOf(b.columns)
	hint := fmt.Sprintf("its columns are %q", headers[:min(len(headers), most)])
	if nearest := suggest.Nearest(name, append(headers, headersOf(b.earlier)...)); nearest != "" {
		hint = fmt.Sprintf("did you mean %q?", nearest)
	}
	b.err = &record.Error{Reason: fmt.Sprintf("there is no column %q for step %d", name, b.step+1), Hint: hint}
}

// find gives the slot of a column of the input, or else of an earlier rule, or else one that is always absent.
func (b *binder) find(name string) (slot int, found bool) {
	slot, found = b.findIn(b.columns, name)
	if found && !b.in.Documents {
		return slot, true
	}
	switch other, made := b.findIn(b.earlier, name); {
	case made && found:
		// What a document lacks must not depend on what others have had.
		return b.compute("either "+name, []int{slot, other}, func(f *frame) record.Value {
			if f.cells[slot].Kind == record.Absent {
				return f.cells[other]
			}
			return f.cells[slot]
		}), true
	case made:
		return other, true
	case found:
		return slot, true
	}
	return b.newSlot("absent", absent), false
}

func (b *binder) findIn(columns []column, name string) (slot int, found bool) {
	at, members := findPath(headersOf(columns), name)
	if slot = -1; at >= 0 {
		slot = columns[at].slot
	}
	if len(members) > 0 {
		slot = b.reachInto(name, slot, members)
	}
	if parts := partsOf(columns, name); len(parts) > 0 {
		slot = b.assemble(name, slot, parts)
	}
	return slot, slot >= 0
}

func (b *binder) reachInto(name string, whole int, members []string) int {
	return b.compute("member "+name, []int{whole}, func(f *frame) record.Value {
		v := f.cells[whole]
		for _, member := range members {
			v = memberOf(asJSON(v, f.out), member, f.out)
		}
		return v
	})
}

// isPartOf reports whether a field was flattened out of the object with this name.
func isPartOf(f record.Field, name string) bool {
	return len(f.Path) > 1 && strings.HasPrefix(f.Name, name+".")
}

// partsOf gives the columns that an object was flattened to, with their paths from there on.
func partsOf(columns []column, name string) (parts []column) {
	for _, c := range columns {
		for length := 1; isPartOf(c.Field, name) && length < len(c.Path); length++ {
			if dotted(c.Path[:length]) == name {
				parts = append(parts, column{record.Field{Path: c.Path[length:]}, c.slot})
			}
		}
	}
	slices.SortFunc(parts, func(a, b column) int { return slices.Compare(a.Path, b.Path) })
	return parts
}

// assemble puts a flattened object together again. own is the slot that holds it where it is no object, or -1.
func (b *binder) assemble(name string, own int, parts []column) int {
	if own < 0 {
		own = b.newSlot("absent", absent)
	}
	reads := []int{own}
	for _, part := range parts {
		reads = append(reads, part.slot)
	}
	return b.compute("object "+name, reads, func(f *frame) record.Value {
		if object := appendObject(f.out.Buffer, parts, 0, f.cells); f.cells[own].IsNull() && len(object) > len(f.out.Buffer) {
			return f.out.Take(record.JSON, object)
		}
		return f.cells[own]
	})
}

// put adds a column, in the place of any that a table would store under the same name.
func (b *binder) put(name string, slot int) {
	c := column{record.Field{Name: name}, slot}
	at := slices.Index(headersOf(b.columns), name)
	if at < 0 {
		at = slices.Index(storedNames(headersOf(b.columns)), record.SnakeCase(name))
	}
	if at < 0 {
		b.columns = append(b.columns, c)
	} else {
		b.columns[at] = c
	}
}

// named gives the positions of the columns with a name, and of those that were flattened out of it.
func (b *binder) named(name string) (positions []int) {
	at := findName(headersOf(b.columns), name)
	for i, c := range b.columns {
		if i == at || c.Name == name || isPartOf(c.Field, name) {
			positions = append(positions, i)
		}
	}
	return positions
}

func (b *binder) remove(positions []int) {
	var rest []column
	for i, c := range b.columns {
		if !slices.Contains(positions, i) {
			rest = append(rest, c)
		}
	}
	b.columns = rest
}

// evaluation is an expression that has been bound to slots.
type evaluation struct {
	*expression.Program
	// cells holds the slot of each input, and typed that of its typed value.
	cells, typed []int
	inputs       []expression.Value
	// copies holds the inputs that an earlier expression has typed already, each with where it goes.
	copies [][2]*expression.Value
}

func (b *binder) evaluation(program *expression.Program, optional bool) *evaluation {
	e := &evaluation{Program: program, inputs: make([]expression.Value, len(program.Inputs))}
	for i, path := range program.Inputs {
		slot, found := b.find(dotted(path))
		if !found && !optional {
			b.lacks(dotted(path))
		}
		typed, known := b.typed[slot]
		if known {
			e.copies = append(e.copies, [2]*expression.Value{&e.inputs[i], typed.value})
		} else {
			typed = b.typeInto(&e.inputs[i], slot)
			b.typed[slot] = typed
		}
		e.cells, e.typed = append(e.cells, slot), append(e.typed, typed.slot)
	}
	return e
}

func (e *evaluation) gather() []expression.Value {
	for _, pair := range e.copies {
		*pair[0] = *pair[1]
	}
	return e.inputs
}

// unstated reports whether the row does not mention one of the inputs.
func (e *evaluation) unstated(f *frame) bool {
	return slices.ContainsFunc(e.cells, func(slot int) bool { return f.cells[slot].Kind == record.Absent })
}
