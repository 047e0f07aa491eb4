package mapping

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/zeebo/xxh3"

	"github.com/garner/garner/record"
)

// lookupTable holds what a lookup needs of its table.
type lookupTable struct {
	Lookup
	// types holds the types of the columns of On.
	types []record.Kind
	// rows holds the values of Take by key, or nil where rows with one key differ in them.
	rows   map[string][]record.Value
	digest uint64
	// demand is nil if the whole table has been read.
	demand *demand
}

func (s Lookup) compile(c *compiler) {
	if s.Table == "" || len(s.On) == 0 || len(s.Take) == 0 {
		c.failf(s.line, "lookup needs table, on and take, as in {table: cities, on: {zip: plz}, take: [city]}")
	}
	c.oneOf(s.lineOf("missing"), "missing", s.Missing, "null", "reject")
	for _, pair := range s.On {
		c.need(s.lineOf("on"), pair.Column)
	}
	for _, pair := range s.Take {
		c.give(s.lineOf("take"), pair.Name)
	}
	t := &lookupTable{Lookup: s}
	c.lookups, c.segment().guesses = append(c.lookups, t), true
	c.onRows(t.bind)
}

func (t *lookupTable) reset() {
	t.rows, t.digest, t.types = map[string][]record.Value{}, 0, make([]record.Kind, len(t.On))
}

func (t *lookupTable) read(ctx context.Context, tables Tables) error {
	if tables == nil {
		return fmt.Errorf("the lookup in %s needs a warehouse to read", t.Table)
	}
	t.reset()
	source := record.Source{Open: func(ctx context.Context) (record.Reader, error) { return tables.ReadTable(ctx, t.Table) }}
	if err := eachBatch(ctx, source, t.add); err != nil {
		return fmt.Errorf("lookup in %s: %w", t.Table, err)
	}
	return nil
}

// positions finds the table's columns: those of On, then those of Take. One that is yet to come is -1.
func (t *lookupTable) positions(schema *record.Schema) (positions []int, err error) {
	var headers, wanted []string
	for _, f := range schema.Fields {
		headers = append(headers, f.Name)
	}
	for _, pair := range t.On {
		wanted = append(wanted, pair.Name)
	}
	for _, pair := range t.Take {
		wanted = append(wanted, pair.Column)
	}
	for _, name := range wanted {
		at := max(slices.Index(headers, record.SnakeCase(name)), findName(headers, name))
		if at < 0 && (t.demand == nil || !t.demand.growing) {
			return nil, fmt.Errorf("the table has no column %q%s", name, advise(name, headers))
		}
		positions = append(positions, at)
	}
	return positions, nil
}

func (t *lookupTable) add(b *record.Batch) error {
	if b.Schema == nil {
		return nil
	}
	positions, err := t.positions(b.Schema)
	if err != nil {
		return err
	}
	on, take := positions[:len(t.On)], positions[len(t.On):]
	if slices.Contains(on, -1) {
		return nil
	}
	for i, at := range on {
		t.types[i] = b.Schema.Fields[at].Type
	}
	var encoded []byte
	var room record.Batch
	for i := range b.Len() {
		row := b.Row(i)
		encoded = encoded[:0]
		for _, at := range on {
			encoded = appendNetstring(encoded, row[at].Data)
		}
		key, values := string(encoded), make([]record.Value, len(take))
		for j, at := range take {
			if at >= 0 {
				values[j] = room.Keep(row[at].Kind, row[at].Data)
			}
			encoded = appendNetstring(append(encoded, byte(values[j].Kind)), values[j].Data)
		}
		t.digest += xxh3.Hash(encoded) // a sum, as the rows come in no order
		same := func(a, b record.Value) bool { return a.Kind == b.Kind && string(a.Data) == string(b.Data) }
		if other, twice := t.rows[key]; twice && !slices.EqualFunc(other, values, same) {
			values = nil
		}
		t.rows[key] = values
	}
	return nil
}

func (t *lookupTable) bind(b *binder) {
	o := op{consults: true}
	var cells []func(*frame) record.Value
	for i, pair := range t.On {
		slot := b.need(pair.Column)
		o.reads, cells = append(o.reads, slot), append(cells, b.spelledAs(slot, t.types[i]))
	}
	for _, pair := range t.Take {
		slot := b.newSlot("lookup "+pair.Name, record.Value{})
		o.writes = append(o.writes, slot)
		b.put(pair.Name, slot)
	}
	var key []byte
	o.run = func(f *frame) {
		key = key[:0]
		empty, unmatched := false, record.Value{}
		for _, cell := range cells {
			v := cell(f)
			if key, empty = appendNetstring(key, v.Data), empty || isBlank(v); v.Kind == record.Absent {
				unmatched = absent
			}
		}
		values, found := t.rows[string(key)]
		if !found && !empty && t.demand != nil {
			t.demand.add(key, cells, f)
		}
		for i, slot := range o.writes {
			if f.cells[slot] = unmatched; values != nil && !empty {
				f.cells[slot] = values[i]
			}
		}
		if !empty && values == nil && f.outcome == kept && (found || t.Missing == "reject") {
			f.reject(t.On[0].Column, t.failure(found, o.reads, f))
		}
	}
	b.ops = append(b.ops, o)
}

// spelledAs gives a function that spells a slot's cell as a table's column of the given type would hold it.
func (b *binder) spelledAs(slot int, kind record.Kind) func(*frame) record.Value {
	if kind == record.Text || kind == record.Null {
		return func(f *frame) record.Value { return f.cells[slot] }
	}
	_, read := b.reader(slot)
	reading := record.Reading{Type: kind, Known: true, Whole: true}
	return func(f *frame) record.Value {
		v, _ := read(f)
		if stored, fits := reading.Convert(v, f.out); fits && !v.IsNull() {
			return stored
		}
		return v
	}
}

func (t *lookupTable) failure(several bool, slots []int, f *frame) error {
	terms := make([]string, len(slots))
	for i, slot := range slots {
		terms[i] = t.On[i].Name + " " + quoted(f.cells[slot])
	}
	if several {
		return errors.New(t.Table + " has rows that differ with " + strings.Join(terms, " and "))
	}
	return errors.New(t.Table + " has no row with " + strings.Join(terms, " and "))
}
