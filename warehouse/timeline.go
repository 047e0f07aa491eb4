package warehouse

import (
	"bytes"
	"cmp"
	"context"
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
	// undated marks one whose time is only that of its arrival, and which counts only if it changes something.
	undated bool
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
			digits, _, clears := bytes.Cut(given.Data, []byte(clearedMark))
			for at := range s.values {
				if !given.IsNull() && (at >= len(digits) || digits[at] != '1') {
					s.values[at] = record.Value{Kind: record.Absent}
				}
			}
			if clears {
				s.values[givenAt] = record.Value{Kind: record.Text, Data: given.Data[len(digits):]}
			}
		}
		statements = append(statements, s)
	}
	return statements
}

// findTimelines puts a key's whole history in the place of its current row, unless that row is all
// that the key's rows need: so only a late record pays for a long history.
func (c *comparison) findTimelines(ctx context.Context, groups [][]incoming, keys [][]byte, found [][]version) error {
	var places []int
	var wanted [][]byte
	givenAt := c.plan.position(givenColumn)
	for i, current := range found {
		for j := range groups[i] {
			groups[i][j].time = micros(groups[i][j].values[c.plan.timeAt])
		}
		slices.SortStableFunc(groups[i], func(a, b incoming) int { return cmp.Compare(a.time, b.time) })
		switch {
		case len(current) == 0 && !c.table.Deletes && !c.table.Foreign:
		case len(current) == 1 && groups[i][0].time >= current[0].ValidFrom &&
			!bytes.Equal(current[0].values[givenAt].Data, voidMark.Data):
			current[0].sumsUp = true
		default:
			places, wanted = append(places, i), append(wanted, keys[i])
		}
	}
	timelines, err := c.finder.findMore(ctx, c.table.History, wanted)
	for i, timeline := range timelines {
		found[places[i]] = timeline
	}
	return err
}

// decideTimeline merges a key's rows, which are in order of time, into its history.
func (c *comparison) decideTimeline(rows []incoming, timeline []version) error {
	statements := append(c.statements[:0], statementsOf(timeline, c.plan.position(givenColumn))...)
	stored, last := len(statements), -1
	for _, row := range rows {
		time, deletes := row.time, c.deletes(row)
		at, found := slices.BinarySearchFunc(statements[:stored], time, func(s statement, time int64) int { return cmp.Compare(s.time, time) })
		if last >= 0 && statements[last].time == time {
			// Events of one moment are versions in turn, as they would be in separate loads.
			if before := statements[last]; before.deletes == deletes && repeats(row.values, before.values) {
				c.unchanged++
				continue
			}
			at, statements = len(statements), append(statements, statements[last])
		} else if !found {
			at, statements = len(statements), append(statements, statement{time: time})
		}
		s := &statements[at]
		switch {
		case s.values == nil || s.deletes != deletes:
			s.values = row.values
		case s.fresh || statesMore(row.values, s.values) || !c.agrees(row, s.stored):
			s.values = slices.Clone(c.overlay(row, s.values))
		default:
			c.unchanged++
			continue
		}
		s.deletes, s.fresh, last = deletes, true, at
		s.undated = c.Events != nil && c.Events.Undated != nil && c.Events.Undated(c.index.line(row.ref))
		if len(timeline) > 0 && time < timeline[len(timeline)-1].ValidFrom {
			c.tally.late++
		}
	}
	slices.SortStableFunc(statements, func(a, b statement) int { return cmp.Compare(a.time, b.time) })
	c.statements = statements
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

// repeats reports whether other states all that row does.
func repeats(row, other []record.Value) bool {
	for i, v := range row {
		if v.Kind != record.Absent && (v.Kind != other[i].Kind || !bytes.Equal(v.Data, other[i].Data)) {
			return false
		}
	}
	return true
}

// restate logs a version for each fresh statement, and for each other whose stored version no longer follows.
func (a *appender) restate(statements []statement, timeline []version) error {
	givenAt, current := a.table.position(givenColumn), newest(timeline, now)
	// state is nil while the key does not exist, and before is the state before the statement's moment.
	var state, before []record.Value
	if current != nil && current.sumsUp {
		state = current.values
	}
	due := a.due[:0]
	defer func() { a.due = due }()
	a.room.Reset(nil)
	for i, s := range statements {
		if i == 0 || s.time != statements[i-1].time {
			before = state
		}
		op, values := Update, s.over(a.displace(before, s.values, givenAt), givenAt, &a.room)
		switch {
		case s.deletes || (s.values == nil && before == nil):
			op = Delete
		case before == nil || (s.stored.sumsUp && s.stored.Op == Insert):
			op = Insert
		}
		if s.undated && a.changesNothing(op, values, state) {
			a.Unchanged++
			continue
		}
		if state = values; op == Delete {
			state = nil
		}
		if s.fresh {
			a.count(op)
		} else if (op == Delete) == (s.stored.Op == Delete) && (op == Delete || sameValues(&a.table.shape, values, s.stored.values)) {
			continue
		}
		due = append(due, version{values: values, Op: op, ValidFrom: s.time, Replaces: Past})
	}
	if last := len(due) - 1; last >= 0 && (len(timeline) == 0 || due[last].ValidFrom >= timeline[len(timeline)-1].ValidFrom) {
		if due[last].Replaces = 0; current != nil {
			due[last].Replaces = current.Seq
		}
	}
	for _, v := range due {
		if _, err := a.add(v.Op, v.ValidFrom, v.values, v.Replaces); err != nil {
			return err
		}
	}
	if state != nil {
		a.rows++
	}
	if current != nil {
		a.rows--
	}
	return nil
}

// changesNothing reports whether a version differs from the state before it in nothing but its time.
func (a *appender) changesNothing(op Op, values, state []record.Value) bool {
	if op == Delete || state == nil {
		return op == Delete && state == nil
	}
	timeAt, untimed := a.table.position(a.table.TimeColumn), slices.Clone(values)
	untimed[timeAt] = state[timeAt]
	return sameValues(&a.table.shape, untimed, state)
}

// over gives the row that a statement makes of the state before it, with its givenColumn.
func (s *statement) over(state []record.Value, givenAt int, room *record.Batch) []record.Value {
	if s.values == nil {
		values := slices.Clone(s.stored.values)
		copy(values, state)
		values[givenAt] = voidMark
		return values
	}
	room.Values = append(room.Values, s.values...)
	values, cleared := room.Values[len(room.Values)-len(s.values):], s.values[givenAt].Data
	given, partial := room.Buffer, false
	for i := range values {
		if given = append(given, '1'); values[i].Kind != record.Absent && (i != givenAt || len(cleared) == 0) {
			continue
		}
		if values[i], given[len(given)-1], partial = (record.Value{}), '0', true; state != nil {
			values[i] = state[i]
		}
	}
	// A record that keeps what it does not mention has givenColumn itself Absent, so it never
	// counts as stating all: that would include columns yet to come.
	if values[givenAt] = (record.Value{}); partial {
		values[givenAt] = room.Take(record.Text, append(given, cleared...))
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
