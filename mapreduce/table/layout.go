package table

import (
	"context"
	"errors"
	"io"
	"slices"
	"strconv"
	"strings"

	"github.com/garner/garner/mapreduce"
	"github.com/garner/garner/record"
)

// layout is what is known of an input. Every process draws the same types from it.
type layout struct {
	// Fields are in order of first appearance.
	Fields []field
	Traits traits
	// Large says that some task has found a large number to sum.
	Large bool
	// Commas says that some task has found a number with a decimal comma.
	Commas bool
	// Witnesses holds the values that told something new, by the name of a typed column or the ID of a field.
	Witnesses map[string][]witness
	// Worded holds the names of the typed columns that have had something other than a plain number.
	Worded map[string]bool
}

type field struct {
	record.Field
	ID         string
	InDocument bool
	// Valued is false for a field of documents that has only been null.
	Valued bool
	// Clashes says that a header has it beside another of nearly the same name.
	Clashes bool
}

type traits struct{ Documents, EmptyText, Semicolons bool }

type witness struct {
	Data []byte
	Kind uint8 // as a record.Kind, only the types of columns have a JSON form
	Line int64
}

func (w witness) value() record.Value { return record.Value{Kind: record.Kind(w.Kind), Data: w.Data} }

// finding is something that a task tells the coordinator.
type finding struct {
	Field  *field `json:",omitempty"`
	Traits traits
	// Of says what Witness is a value of, or what is Worded.
	Of      string   `json:",omitempty"`
	Witness *witness `json:",omitempty"`
	Worded  bool     `json:",omitempty"`
	// GaveUp says that the task stopped emitting rows, as they did not fit the layout.
	GaveUp bool `json:",omitempty"`
	Large  bool `json:",omitempty"`
	Commas bool `json:",omitempty"`
}

// fieldsOf gives the fields of a schema, with IDs that tell apart those of one name.
func fieldsOf(schema *record.Schema) []field {
	fields, repeats, names := make([]field, len(schema.Fields)), map[string]int{}, map[string]int{}
	for i, f := range schema.Fields {
		id := "\x00" + f.Name + "\x00" + strings.Join(f.Path, "\x00")
		repeats[id]++
		names[record.SnakeCase(f.Name)]++
		fields[i] = field{Field: f, ID: id + strconv.Itoa(repeats[id]), InDocument: schema.Documents, Valued: !schema.Documents}
	}
	for i := 0; i < len(fields) && !schema.Documents; i++ {
		fields[i].Clashes = names[record.SnakeCase(fields[i].Name)] > 1
	}
	return fields
}

func (l *layout) find(id string) *field {
	if at := slices.IndexFunc(l.Fields, func(known field) bool { return known.ID == id }); at >= 0 {
		return &l.Fields[at]
	}
	return nil
}

func (l *layout) add(f finding) {
	l.Large, l.Commas = l.Large || f.Large, l.Commas || f.Commas
	if f.Witness != nil {
		l.Witnesses[f.Of] = append(l.Witnesses[f.Of], *f.Witness)
	}
	if f.Worded {
		l.Worded[f.Of] = true
	}
	if f.Field == nil {
		return
	}
	t := l.Traits
	l.Traits = traits{t.Documents || f.Traits.Documents, t.EmptyText || f.Traits.EmptyText, t.Semicolons || f.Traits.Semicolons}
	known := l.find(f.Field.ID)
	if known == nil {
		l.Fields = append(l.Fields, *f.Field)
		return
	}
	known.InDocument, known.Valued, known.Clashes = known.InDocument || f.Field.InDocument, known.Valued || f.Field.Valued, known.Clashes || f.Field.Clashes
	if known.Type != f.Field.Type {
		known.Type = record.Null
	}
}

// sample gives the layout that the first rows suggest.
func sample(ctx context.Context, sources []record.Source, settle func(*layout) *view) (*layout, error) {
	l := &layout{Witnesses: map[string][]witness{}, Worded: map[string]bool{}}
	for _, source := range sources {
		rows, err := l.sample(ctx, source, settle)
		if err != nil {
			return nil, record.InSource(source.Name, err)
		}
		// No later row of a lone table can bring a column.
		if len(sources) == 1 && !l.Traits.Documents && rows > 0 {
			return l, settle(l).checkNames()
		}
		if rows > 0 {
			break
		}
	}
	return l, nil
}

func (l *layout) sample(ctx context.Context, source record.Source, settle func(*layout) *view) (rows int, err error) {
	reader, err := source.Open(ctx)
	if err != nil {
		return 0, err
	}
	defer reader.Close()
	for b := (&mapreduce.Batch{}); rows == 0; rows = b.Len() {
		if err := reader.Read(&b.Batch); errors.Is(err, io.EOF) {
			break
		} else if err != nil {
			return 0, err
		}
		if b.Schema == nil {
			continue
		}
		// The fields come first, since they may bring types.
		if err := newScanner(settle(l), l.add).bind(b.Schema); err != nil {
			return 0, err
		}
		s := newScanner(settle(l), l.add)
		if err := s.bind(b.Schema); err != nil {
			return 0, err
		}
		s.glance(b)
		s.survey(b)
	}
	return rows, nil
}
