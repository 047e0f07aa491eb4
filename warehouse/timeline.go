package warehouse

import (
	"bytes"
	"cmp"
	"slices"

	"github.com/garner/garner/record"
)

// In a table with a time column, a key's history is a list of statements, one for each moment.
// A statement's version holds the whole row, and givenColumn says which of it the record stated:
// a 1 or a 0 for each column, or null for all. The rest is carried over from the moment before,
// so a late record can make later versions wrong. They are then appended again, corrected.

// voidMark is givenColumn for a moment at which nothing is stated, as its statement was undone.
var voidMark = record.TextValue("0")

// statement is what is known of one key at one moment.
type statement struct {
	time int64
	// values is Absent where nothing is stated, and nil if nothing at all is.
	values  []record.Value
	deletes bool
	// stored is the moment's newest version, and fresh says that the statement is not that version's.
	stored version
	fresh  bool
}

// statementsOf gives the statements of a key's versions, which are in order of time.
func statementsOf(timeline []version, givenAt int) []statement {
	var statements []statement
	for i, v := range timeline {
		if i+1 < len(timeline) && timeline[i+1].ValidFrom == v.ValidFrom {
			continue
		}
		s := statement{time: v.ValidFrom, stored: v}
		if given := v.values[givenAt]; !bytes.Equal(given.Data, voidMark.Data) {
			s.values, s.deletes = slices.Clone(v.values), v.Op == Delete
			for at := range s.values {
				if !given.IsNull() && (at >= len(given.Data) || given.Data[at] != '1') {
					s.values[at] = record.Value{Kind: record.Absent}
				}
			}
		}
		statements = append(statements, s)
	}
	return statements
}

// decideTimeline merges a key's rows, which are in order of time, into its history.
func (c *comparison) decideTimeline(rows []incoming, timeline []version) error {
	statements := statementsOf(timeline, c.plan.position(givenColumn))
	stored := len(statements)
	for _, row := range rows {
		time, deletes := micros(row.values[c.plan.timeAt]), c.deletes(row)
		at, found := slices.BinarySearchFunc(statements[:stored], time, func(s statement, time int64) int { return cmp.Compare(s.time, time) })
		if !found {
			at, statements = len(statements), append(statements, statement{time: time})
		}
		s := &statements[at]
		switch {
		case s.values == nil || s.deletes != deletes:
			s.values = row.values
		case statesMore(row.values, s.values) || !c.agrees(row, s.stored):
			s.values = slices.Clone(c.overlay(row, s.values))
		default:
			c.unchanged++
			continue
		}
		s.deletes, s.fresh = deletes, true
		if len(timeline) > 0 && time < timeline[len(timeline)-1].ValidFrom {
			c.tally.late++
		}
	}
	slices.SortFunc(statements, func(a, b statement) int { return cmp.Compare(a.time, b.time) })
	return c.out.restate(statements, timeline)
}

// statesMore reports whether row states a value where other states nothing. That is worth a version
// even if the value is the one carried over, which a late record could change.
func statesMore(row, other []record.Value) bool {
	for i, v := range row {
		if !v.IsNull() && other[i].Kind == record.Absent {
			return true
		}
	}
	return false
}

// restate logs a version for each fresh statement, and for each other whose stored version no longer follows.
func (a *appender) restate(statements []statement, timeline []version) error {
	givenAt := a.table.position(givenColumn)
	var state []record.Value // nil while the key does not exist
	for _, s := range statements {
		op, values := Update, s.over(state, givenAt)
		switch {
		case s.deletes || (s.values == nil && state == nil):
			op = Delete
		case state == nil:
			op = Insert
		}
		if state = values; op == Delete {
			state = nil
		}
		if s.fresh {
			a.count(op)
		} else if (op == Delete) == (s.stored.Op == Delete) && (op == Delete || sameValues(&a.table.shape, values, s.stored.values)) {
			continue
		}
		if _, err := a.add(op, s.time, values, 0); err != nil {
			return err
		}
	}
	if state != nil {
		a.rows++
	}
	if newest(timeline, now) != nil {
		a.rows--
	}
	return nil
}

// over gives the row that a statement makes of the state before it, with its givenColumn.
func (s *statement) over(state []record.Value, givenAt int) []record.Value {
	if s.values == nil {
		values := slices.Clone(s.stored.values)
		copy(values, state)
		values[givenAt] = voidMark
		return values
	}
	values, given := slices.Clone(s.values), bytes.Repeat([]byte{'1'}, len(s.values))
	partial := false
	for i, v := range values {
		if v.Kind != record.Absent {
			continue
		}
		if values[i], given[i], partial = (record.Value{}), '0', true; state != nil {
			values[i] = state[i]
		}
	}
	// A record that keeps what it does not mention has givenColumn itself Absent, so it never
	// counts as stating all: that would include columns yet to come.
	if values[givenAt] = (record.Value{}); partial {
		values[givenAt] = record.Value{Kind: record.Text, Data: given}
	}
	return values
}

// sameValues compares the user's columns of two stored rows.
func sameValues(s *shape, a, b []record.Value) bool {
	for i := range a {
		if !s.Columns[i].own() && (a[i].IsNull() != b[i].IsNull() || !bytes.Equal(a[i].Data, b[i].Data)) {
			return false
		}
	}
	return true
}
