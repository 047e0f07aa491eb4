package table

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"slices"

	"github.com/garner/garner/mapreduce"
	"github.com/garner/garner/record"
)

// scanner types the rows that one goroutine reads, and reports what speaks against its view.
type scanner struct {
	view    *view
	report  func(finding)
	reject  func(*record.Error, []byte)
	columns []slot
	others  map[string]*record.Guess
	told    map[string]bool
	gaveUp  bool
	scratch record.Batch

	schema *record.Schema
	fields []field
	// unvalued holds the positions of documents' fields that have only been null.
	unvalued []int
	row      row
}

type slot struct {
	column
	// places holds the fields that go by the column's name. Only documents can have several.
	places []int
	// quick is Text or Int if the usual values of those need no more than a glance, and then at is their field.
	quick record.Kind
	at    int
	// worded says that it has had something other than a plain number.
	worded bool
}

func newScanner(v *view, report func(finding)) *scanner {
	s := &scanner{view: v, report: report, told: map[string]bool{}, others: map[string]*record.Guess{}}
	for _, c := range v.columns {
		s.columns = append(s.columns, slot{column: c})
	}
	// The spare capacity keeps other goroutines' cells off the same cache line.
	s.row.typed, s.row.room = make([]cell, len(v.columns), len(v.columns)+8), make([]byte, 0, 1<<10)
	return s
}

// scanner gives the function that a job calls with each batch.
func (v *view) scanner(op operator) mapreduce.BatchFunc[binary, binary] {
	return func(ctx context.Context, b *mapreduce.Batch, emit emit) error {
		if b.Memo == nil {
			b.Memo = v.newLane(op, mapreduce.TaskOf(ctx).Partition, b, emit)
		}
		return record.InSource(b.Source, b.Memo.(func() error)())
	}
}

// newLane gives what deals with b, each time that it has been filled.
func (v *view) newLane(op operator, task int, b *mapreduce.Batch, emit emit) func() error {
	count := 0
	tell := func(kind byte, line int64, what any) {
		key := []byte{kind, byte(v.input)}
		for _, n := range []int{b.SourceIndex, int(line), b.Sequence, task, count} {
			key = appendCount(key, n)
		}
		count++
		value, _ := json.Marshal(what) // it is plain data
		emit(key, value)
	}
	var firstLine int64 // of the last batch of the source that had one
	source := 0
	s, mapRow := newScanner(v, func(f finding) { tell(findingKey, firstLine, f) }), op.newMapper(v)
	s.reject = func(fault *record.Error, raw []byte) {
		_ = record.InSource(b.Source, fault)
		tell(rejectKey, fault.Line, record.Reject{Err: fault, Raw: raw})
	}
	return func() error {
		if b.Len() > 0 {
			firstLine = b.Lines[0]
		} else if source != b.SourceIndex {
			firstLine = 0
		}
		source = b.SourceIndex
		for _, r := range b.Rejects {
			s.reject(r.Err, r.Raw)
		}
		if b.Rejects = b.Rejects[:0]; b.Split && b.Len() == 0 {
			return nil // its fields are those of another task's rows
		}
		if err := s.bind(b.Schema); err != nil {
			return err
		}
		r, width := &s.row, len(b.Schema.Fields)
		r.batch, s.scratch.Buffer = b, s.scratch.Buffer[:0]
		for i := 0; i < len(b.Lines) && !s.gaveUp; i++ {
			if r.index, r.raw = i, b.Values[i*width:(i+1)*width]; s.convert() {
				mapRow(r, emit)
			}
		}
		if r.large {
			s.reportOnce("large", finding{Large: true})
		}
		if s.glance(b); s.gaveUp || v.others != nil {
			s.survey(b)
		}
		return nil
	}
}

func (s *scanner) reportOnce(what string, f finding) {
	if !s.told[what] {
		s.told[what] = true
		s.report(f)
	}
}

func (s *scanner) bind(schema *record.Schema) error {
	if schema == s.schema {
		return nil
	}
	s.schema, s.fields, s.unvalued = schema, fieldsOf(schema), s.unvalued[:0]
	own := traits{schema.Documents, schema.EmptyText, schema.Semicolons}
	positions := make(map[string]int, len(schema.Fields))
	for i, f := range s.fields {
		positions[f.ID] = i + 1
		s.reportOnce(fmt.Sprint(f.ID, f.Type, f.Clashes, own), finding{Field: &f, Traits: own})
		if f.InDocument && s.view.carries && !s.told[f.ID] {
			s.unvalued = append(s.unvalued, i)
		}
	}
	s.row.places = s.row.places[:0]
	for _, f := range s.view.fields {
		place := 0
		for _, id := range f.ids {
			place = max(place, positions[id])
		}
		s.row.places = append(s.row.places, place-1)
	}
	for _, f := range s.view.known {
		delete(positions, f.ID)
	}
	if s.view.carries && len(positions) > 0 {
		s.giveUp()
	}
	for i := range s.columns {
		if err := s.columns[i].bind(schema, len(s.view.cells.Nulls) > 0); err != nil {
			return err
		}
	}
	return nil
}

func (c *slot) bind(schema *record.Schema, nullWords bool) error {
	c.places, c.quick = c.placesIn(schema), record.Null
	if len(c.places) > 1 && !schema.Documents {
		return &record.Error{Reason: fmt.Sprintf("%d columns go by the name %q", len(c.places), c.name), Hint: "rename one of them"}
	}
	if len(c.places) == 1 && !c.Open && !nullWords && c.kind == c.Type {
		c.quick, c.at = c.kind, c.places[0]
	}
	return nil
}

// placesIn gives the fields that go by the column's name.
func (c *column) placesIn(schema *record.Schema) []int {
	var exact, others []int
	for i, f := range schema.Fields {
		if f.Name == c.name {
			exact = append(exact, i)
		} else if matches(f.Name, c.name) {
			others = append(others, i)
		}
	}
	if (schema.Documents && c.exact) || (!schema.Documents && len(exact) > 0) {
		return exact
	}
	return append(exact, others...)
}

// cell gives the column's value in a row, or nil if that is null.
func (s *scanner) cell(places []int, raw []record.Value) *record.Value {
	for _, at := range places {
		if v := &raw[at]; v.Kind != record.Absent {
			if v.Kind == record.Null || (len(s.view.cells.Nulls) > 0 && s.isNullWord(v.Data)) {
				break
			}
			return v
		}
	}
	return nil
}

func (s *scanner) isNullWord(cell []byte) bool {
	return slices.ContainsFunc(s.view.cells.Nulls, func(word string) bool { return word == string(cell) })
}

func isBlank(v *record.Value) bool {
	return v.Kind == record.Untyped && len(bytes.TrimSpace(v.Data)) == 0
}

// convert fills in the row's typed values, and reports whether they all fit.
func (s *scanner) convert() bool {
	r := &s.row
	typed := r.typed[:len(s.columns)]
	for i := range typed {
		c, out := &s.columns[i], &typed[i]
		switch c.quick {
		case record.Text:
			if v := &r.raw[c.at]; v.Kind == record.Text || v.Kind == record.Untyped {
				out.Data, out.Kind = v.Data, record.Text
				continue
			}
		case record.Int:
			if v := &r.raw[c.at]; v.Kind == record.Number || v.Kind == record.Untyped {
				if n, ok := shortWhole(v.Data); ok {
					out.whole, out.Kind = n, record.Int
					continue
				}
			}
		}
		if !s.convertCell(c, out) {
			return false
		}
	}
	return true
}

func (s *scanner) convertCell(c *slot, out *cell) (ok bool) {
	r := &s.row
	v := s.cell(c.places, r.raw)
	if v == nil || (c.long && isBlank(v)) {
		out.Kind = record.Null
		return true
	}
	if c.Open {
		s.observe(c.name, &c.guess, v, r.batch.Lines[r.index])
	}
	if c.long {
		out.Data, ok = s.view.longNumber(v, &s.scratch)
		out.Kind = c.kind
	} else if ok = c.ConvertInto(&out.Value, v, &s.scratch); out.Kind == record.Int {
		out.Kind, out.whole = c.kind, out.Int()
	}
	switch {
	case ok:
	case c.Asked:
		// If the value only has another style, that changes the view, and the job runs again.
		line := r.batch.Lines[r.index]
		s.observe(c.name, &c.guess, v, line)
		reason := fmt.Sprintf("%q is not of type %s", record.Shorten(v.String()), c.Type)
		s.reject(&record.Error{Unit: s.schema.Unit, Line: line, Column: c.name, Reason: reason}, r.batch.RawRow(r.index))
	default:
		s.giveUp()
	}
	return ok
}

// giveUp leaves the rest of the input to be surveyed, so that the next run knows all of it.
func (s *scanner) giveUp() {
	if !s.gaveUp {
		s.gaveUp = true
		s.report(finding{GaveUp: true})
	}
}

// glance reports what bears on the columns that are only carried.
func (s *scanner) glance(b *mapreduce.Batch) {
	width := len(s.fields)
	s.unvalued = slices.DeleteFunc(s.unvalued, func(at int) bool {
		for i := at; i < len(b.Values); i += width {
			if !b.Values[i].IsNull() {
				s.fields[at].Valued = true
				s.reportOnce(s.fields[at].ID, finding{Field: &s.fields[at]})
				return true
			}
		}
		return false
	})
	if !s.view.drops || s.told["commas"] {
		return
	}
	for i := range b.Values {
		if v := &b.Values[i]; v.Kind == record.Untyped && showsDecimalComma(v, &s.scratch) {
			s.reportOnce("commas", finding{Commas: true})
			return
		}
	}
}

// survey observes every value that bears on a type.
func (s *scanner) survey(b *mapreduce.Batch) {
	for i := range s.columns {
		c := &s.columns[i]
		s.surveyColumn(b, c.name, &c.guess, c.places)
		for row := 0; row < b.Len() && !c.worded; row++ {
			if v := s.cell(c.places, b.Row(row)); v != nil && !isBlank(v) {
				if _, ok := s.view.longNumber(v, &s.scratch); !ok {
					c.worded = true
					s.report(finding{Of: c.name, Worded: true})
				}
			}
		}
	}
	for at := 0; at < len(s.fields) && s.view.others != nil; at++ {
		id := s.fields[at].ID
		if s.others[id] == nil {
			g, known := s.view.others[id]
			if !known {
				g = new(layout).guess(id, record.Prior{Type: s.schema.Fields[at].Type}, s.view.cells)
			}
			s.others[id] = &g
		}
		s.surveyColumn(b, id, s.others[id], []int{at})
	}
}

func (s *scanner) surveyColumn(b *mapreduce.Batch, name string, g *record.Guess, places []int) {
	for i, line := range b.Lines {
		if v := s.cell(places, b.Row(i)); v != nil {
			s.observe(name, g, v, line)
		}
	}
}

func (s *scanner) observe(name string, g *record.Guess, v *record.Value, line int64) {
	if g.Observe(*v, line, &s.scratch) {
		s.report(finding{Of: name, Witness: &witness{slices.Clone(v.Data), uint8(v.Kind), line}})
	}
}
