package table

import (
	"context"
	endian "encoding/binary"
	"encoding/json"
	"fmt"
	"slices"

	"github.com/garner/garner/mapreduce"
	"github.com/garner/garner/record"
)

// row is one record, as an operator sees it.
type row struct {
	// typed has a canonical value or null for each typed column.
	typed []record.Value
	raw   []record.Value
	// places has, for each field of the view, its position in raw or -1.
	places []int
	batch  *mapreduce.Batch
	index  int
	// large is set by an operator once it has met a number whose sums might not fit an int.
	large bool
}

// scanner types the rows that one goroutine reads, and reports what speaks against its view.
type scanner struct {
	view    *view
	report  func(finding)
	columns []slot
	others  map[string]*record.Guess
	told    map[string]bool
	gaveUp  bool
	scratch record.Batch

	schema *record.Schema
	ids    []string
	row    row
}

type slot struct {
	column
	// places holds the fields that go by the column's name. Only documents can have several.
	places []int
}

func newScanner(v *view, report func(finding)) *scanner {
	s := &scanner{view: v, report: report, told: map[string]bool{}, others: map[string]*record.Guess{}}
	for _, c := range v.columns {
		s.columns = append(s.columns, slot{column: c})
	}
	s.row.typed = make([]record.Value, len(v.columns))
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
	var firstLine int64
	s, mapRow := newScanner(v, func(f finding) { tell(findingKey, firstLine, f) }), op.newMapper(v.input, v)
	return func() error {
		if b.Len() > 0 {
			firstLine = b.Lines[0]
		}
		for _, r := range b.Rejects {
			_ = record.InSource(b.Source, r.Err)
			tell(rejectKey, r.Err.Line, record.Reject{Err: r.Err, Raw: r.Raw})
		}
		b.Rejects = b.Rejects[:0]
		if err := s.bind(b.Schema); err != nil {
			return err
		}
		r := &s.row
		r.batch, s.scratch.Buffer = b, s.scratch.Buffer[:0]
		for r.index = 0; r.index < b.Len() && !s.gaveUp; r.index++ {
			if r.raw = b.Row(r.index); s.convert() {
				mapRow(r, emit)
			}
		}
		if r.large && !s.told["large"] {
			s.told["large"] = true
			s.report(finding{Large: true})
		}
		if s.gaveUp || v.others != nil {
			s.survey(b)
		}
		return nil
	}
}

func (s *scanner) bind(schema *record.Schema) error {
	if schema == s.schema {
		return nil
	}
	s.schema, s.ids = schema, fieldIDs(schema)
	own := traits{schema.Documents, schema.EmptyText, schema.Semicolons}
	positions := make(map[string]int, len(s.ids))
	for i, id := range s.ids {
		positions[id] = i + 1
		if all := fmt.Sprint(id, schema.Fields[i].Type, own); !s.told[all] {
			s.told[all] = true
			s.report(finding{Field: &field{schema.Fields[i], id}, Traits: own})
		}
	}
	s.row.places = s.row.places[:0]
	for _, f := range s.view.fields {
		s.row.places = append(s.row.places, positions[f.ID]-1)
		delete(positions, f.ID)
	}
	if s.view.carries && len(positions) > 0 {
		s.giveUp()
	}
	for i := range s.columns {
		c := &s.columns[i]
		if c.places = placesOf(schema, c.name); len(c.places) > 1 && !schema.Documents {
			return &record.Error{Reason: fmt.Sprintf("%d columns go by the name %q", len(c.places), c.name), Hint: "rename one of them"}
		}
	}
	return nil
}

func placesOf(schema *record.Schema, name string) []int {
	var exact, others []int
	for i, f := range schema.Fields {
		if f.Name == name {
			exact = append(exact, i)
		} else if matches(f, name) {
			others = append(others, i)
		}
	}
	if len(exact) > 0 && !schema.Documents {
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

// convert fills in the row's typed values, and reports whether they all fit.
func (s *scanner) convert() bool {
	r := &s.row
	for i := range s.columns {
		c := &s.columns[i]
		v := s.cell(c.places, r.raw)
		if v == nil {
			r.typed[i] = record.Value{}
			continue
		}
		if c.Open {
			s.observe(c.name, &c.guess, v, r.batch.Lines[r.index])
		}
		if out := &r.typed[i]; c.Type == record.Text && v.Kind != record.JSON {
			out.Data, out.Kind = v.Data, record.Text
		} else if !c.ConvertInto(out, v, &s.scratch) {
			s.giveUp()
			return false
		}
	}
	return true
}

// giveUp leaves the rest of the input to be surveyed, so that the next run knows all of it.
func (s *scanner) giveUp() {
	if !s.gaveUp {
		s.gaveUp = true
		s.report(finding{GaveUp: true})
	}
}

// survey observes every value that bears on a type.
func (s *scanner) survey(b *mapreduce.Batch) {
	for i := range s.columns {
		s.surveyColumn(b, s.columns[i].name, &s.columns[i].guess, s.columns[i].places)
	}
	for at := 0; at < len(s.ids) && s.view.others != nil; at++ {
		id := s.ids[at]
		if s.others[id] == nil {
			g, known := s.view.others[id]
			if !known {
				g = new(layout).guess(id, s.schema.Fields[at].Type, s.view.cells)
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

// appendPosition appends a key for where the row stands in its input.
func (r *row) appendPosition(key []byte) []byte {
	line := 0
	if r.batch.Split { // the other tasks count batches differently
		line = int(r.batch.Lines[r.index])
	}
	return appendCount(appendCount(appendCount(appendCount(key, r.batch.SourceIndex), line), r.batch.Sequence), r.index)
}

// appendCells appends all of the row, as it was read.
func (r *row) appendCells(dst []byte) []byte {
	for _, at := range r.places {
		if at < 0 {
			dst = append(dst, byte(record.Absent), 0)
			continue
		}
		v := &r.raw[at]
		dst = append(endian.AppendUvarint(append(dst, byte(v.Kind)), uint64(len(v.Data))), v.Data...)
	}
	return dst
}

// cutCell takes one cell from what appendCells gave.
func cutCell(v *record.Value, cells []byte) (rest []byte) {
	size, n := endian.Uvarint(cells[1:])
	end := 1 + n + int(size)
	v.Kind, v.Data = record.Kind(cells[0]), cells[1+n:end:end]
	return cells[end:]
}
