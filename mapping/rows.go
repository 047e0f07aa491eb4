package mapping

import (
	"cmp"
	"errors"
	"slices"

	"github.com/garner/garner/internal/expression"
	"github.com/garner/garner/record"
)

// frame holds one row on its way through a segment.
type frame struct {
	cells   []record.Value
	machine expression.Machine
	// out takes the bytes of computed values.
	out  *record.Batch
	line int64

	// An op that sets outcome ends the row's way.
	outcome outcome
	fault   *record.Error
}

type outcome uint8

const (
	kept outcome = iota
	filtered
	rejected
	// overturned says that a value speaks against the type guessed for its column.
	overturned
)

func (f *frame) reject(column string, cause error) record.Value {
	f.outcome, f.fault = rejected, &record.Error{Column: column, Reason: cause.Error()}
	if fault, ok := errors.AsType[*record.Error](cause); ok {
		f.fault = &record.Error{Column: cmp.Or(fault.Column, column), Reason: fault.Reason, Hint: fault.Hint}
	}
	return record.Value{}
}

// mapper takes batches through a segment, on one goroutine.
type mapper struct {
	segment *segment
	types   *types
	frame

	in, schema *record.Schema
	ops        []op
	// output holds the slot of each field of schema.
	output []int
	// unsound marks, while a rejected row is completed, the slots whose values could not be computed.
	unsound []bool
}

func (m *mapper) bind(in *record.Schema) error {
	if in == m.in {
		return nil
	}
	b := newBinder(m.segment, in, m.types)
	if b.surveying {
		b.observeAll()
	}
	for _, bind := range m.segment.binds {
		bind(b)
	}
	if b.err != nil {
		return b.err
	}
	schema := *in
	schema.Fields, schema.Readings, m.output = nil, m.types.readings(in), nil
	for _, c := range b.columns {
		schema.Fields, m.output = append(schema.Fields, c.Field), append(m.output, c.slot)
	}
	m.in, m.schema, m.ops = in, &schema, b.ops
	m.cells, m.unsound = b.cells, make([]bool, len(b.cells))
	return nil
}

// enter puts a row into the frame.
func (m *mapper) enter(row []record.Value, line int64) {
	copy(m.cells, row)
	m.line, m.outcome = line, kept
	if nulls := m.types.nulls; len(nulls) > 0 && m.segment.first {
		for i, v := range row {
			if !v.IsNull() && slices.ContainsFunc(nulls, func(word string) bool { return word == string(v.Data) }) {
				m.cells[i] = record.Value{}
			}
		}
	}
}

// fill makes out of its Input, and gives how many rows were filtered out.
func (m *mapper) fill(out *record.Batch) (dropped int64, err error) {
	in := out.Input
	if in.Schema == nil {
		out.Reset(nil)
		return 0, nil
	}
	if err := m.bind(in.Schema); err != nil {
		return 0, err
	}
	out.Reset(m.schema)
	m.out, out.Values = out, slices.Grow(out.Values, in.Len()*len(m.output))
	for _, bad := range in.Rejects {
		m.passOn(bad)
	}
	for i, line := range in.Lines {
		m.enter(in.Row(i), line)
		switch stop := m.run(); m.outcome {
		case kept:
			m.keep(in, i)
		case filtered:
			dropped++
		case rejected:
			m.rejectRow(in, i, stop)
		case overturned:
			return 0, record.ErrReread
		}
	}
	slices.SortStableFunc(out.Rejects, func(a, b record.Reject) int { return cmp.Compare(a.Err.Line, b.Err.Line) })
	return dropped, nil
}

// run gives the position of the op that ended the row's way, if one did.
func (m *mapper) run() int {
	for i := range m.ops {
		if m.ops[i].run(&m.frame); m.outcome != kept {
			return i
		}
	}
	return len(m.ops)
}

func (m *mapper) keep(in *record.Batch, i int) {
	out, start := m.out, len(m.out.Values)
	out.Values = out.Values[:start+len(m.output)]
	row := out.Values[start:]
	for at, slot := range m.output {
		row[at] = m.cells[slot]
	}
	from := int32(i)
	if m.segment.untraced {
		from = -1
	}
	out.Lines, out.From = append(out.Lines, m.line), append(out.From, from)
	if len(in.Raw) == in.Len() {
		out.Raw = append(out.Raw, in.Raw[i])
	}
}

func (m *mapper) rejectRow(in *record.Batch, i, stop int) {
	bad := record.Reject{Err: m.fault, Raw: in.RawRow(i)}
	bad.Err.Line, bad.Err.Unit = m.line, in.Schema.Unit
	if !m.segment.untraced {
		bad.Origin = in.Origin(i)
	}
	clear(m.unsound)
	m.spoil(&m.ops[stop])
	bad.Values = m.complete(m.ops[stop+1:])
	m.out.Rejects = append(m.out.Rejects, bad)
}

// passOn maps what is certain of a record that came as a reject.
func (m *mapper) passOn(bad record.Reject) {
	width := len(m.in.Fields)
	clear(m.cells[:width])
	clear(m.unsound)
	m.enter(bad.Values[:min(len(bad.Values), width)], bad.Err.Line)
	for slot := range width {
		m.unsound[slot] = m.cells[slot].Kind == record.Null
	}
	bad.Values = m.complete(m.ops)
	m.out.Rejects = append(m.out.Rejects, bad)
}

// complete gives those output cells of a rejected row that do not depend on what went wrong, so that its key can be known.
func (m *mapper) complete(ops []op) []record.Value {
	for i := range ops {
		o := &ops[i]
		sound := !o.judges && !slices.ContainsFunc(o.reads, func(slot int) bool { return m.unsound[slot] })
		if m.outcome = kept; sound {
			o.run(&m.frame)
		}
		if !sound || m.outcome != kept {
			m.spoil(o)
		}
	}
	values := make([]record.Value, len(m.output))
	for at, slot := range m.output {
		values[at] = m.cells[slot]
	}
	return values
}

func (m *mapper) spoil(o *op) {
	for _, slot := range o.writes {
		m.cells[slot], m.unsound[slot] = record.Value{}, true
	}
}

// observe shows every row of a batch to the guesses, whatever the steps would make of it.
func (m *mapper) observe(in *record.Batch) error {
	if in.Schema == nil {
		return nil
	}
	if err := m.bind(in.Schema); err != nil {
		return err
	}
	m.out, m.types.context.Semicolons = &record.Batch{}, in.Schema.Semicolons
	for i, line := range in.Lines {
		m.enter(in.Row(i), line)
		m.out.Buffer = m.out.Buffer[:0]
		for _, o := range m.ops {
			if !o.judges {
				o.run(&m.frame)
			}
		}
	}
	return nil
}
