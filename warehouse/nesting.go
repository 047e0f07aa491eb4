package warehouse

import (
	"bytes"
	"slices"

	"github.com/garner/garner/record"
)

// A field of a message may be an object one time, and null or a plain value another. Either takes the
// other's place, also in columns that only a later message brings. So where a null has no column of its
// own, givenColumn names its field, after the digits.

// clearedMark stands before each such field.
const clearedMark = "\n"

// noteCleared puts in a typed row's givenColumn the fields that are null, and have no column but those inside them.
func (w *worker) noteCleared(row, cells []record.Value) {
	for j, v := range cells {
		if s := w.slots[j]; v.Kind == record.Null && s.column < 0 && s.inner != nil {
			given := &row[w.plan.position(givenColumn)]
			*given = record.Value{Kind: record.Text, Data: slices.Concat(given.Data, []byte(clearedMark+s.field.id))}
		}
	}
}

// nesting lists the pairs of columns of which the second was flattened out of the field of the first.
func (s *shape) nesting() (pairs [][2]int) {
	for outer := range s.Columns {
		for _, inner := range s.within(s.Columns[outer].Source) {
			pairs = append(pairs, [2]int{outer, inner})
		}
	}
	return pairs
}

// displace gives what a statement carries over of a state.
func (a *appender) displace(state, stated []record.Value, givenAt int) []record.Value {
	if a.table.Resource == nil || state == nil || stated == nil {
		return state
	}
	if a.nesting == nil {
		a.nesting = new(a.table.nesting())
	}
	cleared := stated[givenAt].Data
	if len(*a.nesting)+len(cleared) == 0 {
		return state
	}
	state = slices.Clone(state)
	for _, pair := range *a.nesting {
		if outer := stated[pair[0]]; outer.Kind != record.Absent && fills(outer) {
			state[pair[1]] = record.Value{}
		}
		if stated[pair[1]].Kind != record.Absent {
			state[pair[0]] = record.Value{}
		}
	}
	for _, id := range bytes.Split(cleared, []byte(clearedMark))[1:] {
		for _, inner := range a.table.within(string(id)) {
			state[inner] = record.Value{}
		}
		if at := slices.IndexFunc(a.table.Columns, func(c column) bool { return c.Source == string(id) }); at >= 0 {
			state[at] = record.Value{}
		}
	}
	return state
}
