package table

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"

	"github.com/garner/garner/internal/suggest"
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
	// Witnesses holds the values that told something new, by the name of a typed column or the ID of a field.
	Witnesses map[string][]witness
}

type field struct {
	record.Field
	ID string
}

type traits struct{ Documents, EmptyText, Semicolons bool }

type witness struct {
	Data []byte
	Kind uint8 // as a record.Kind, only the types of columns have a JSON form
	Line int64
}

// finding is something that a task tells the coordinator.
type finding struct {
	Field  *field `json:",omitempty"`
	Traits traits
	// Of says what Witness is a value of.
	Of      string   `json:",omitempty"`
	Witness *witness `json:",omitempty"`
	// GaveUp says that the task stopped emitting rows, as they did not fit the layout.
	GaveUp bool `json:",omitempty"`
	Large  bool `json:",omitempty"`
}

// fieldIDs tells apart fields of one name.
func fieldIDs(schema *record.Schema) []string {
	ids, repeats := make([]string, len(schema.Fields)), map[string]int{}
	for i, f := range schema.Fields {
		id := "\x00" + f.Name + "\x00" + strings.Join(f.Path, "\x00")
		repeats[id]++
		ids[i] = id + strconv.Itoa(repeats[id])
	}
	return ids
}

func (l *layout) add(f finding) {
	l.Large = l.Large || f.Large
	if f.Witness != nil {
		l.Witnesses[f.Of] = append(l.Witnesses[f.Of], *f.Witness)
	}
	if f.Field == nil {
		return
	}
	t := l.Traits
	l.Traits = traits{t.Documents || f.Traits.Documents, t.EmptyText || f.Traits.EmptyText, t.Semicolons || f.Traits.Semicolons}
	if at := slices.IndexFunc(l.Fields, func(known field) bool { return known.ID == f.Field.ID }); at < 0 {
		l.Fields = append(l.Fields, *f.Field)
	} else if l.Fields[at].Type != f.Field.Type {
		l.Fields[at].Type = record.Null
	}
}

// sample gives the layout that the first rows suggest.
func sample(ctx context.Context, sources []record.Source, typed []string, cells Cells) (*layout, error) {
	l := &layout{Witnesses: map[string][]witness{}}
	for _, source := range sources {
		rows, err := l.sample(ctx, source, typed, cells)
		if err != nil {
			return nil, record.InSource(source.Name, err)
		}
		// No later row of a lone table can bring a column.
		if len(sources) == 1 && !l.Traits.Documents && rows > 0 {
			return l, l.settle(typed, cells).checkNames()
		}
		if rows > 0 {
			break
		}
	}
	return l, nil
}

func (l *layout) sample(ctx context.Context, source record.Source, typed []string, cells Cells) (rows int, err error) {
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
		if err := newScanner(l.settle(typed, cells), l.add).bind(b.Schema); err != nil {
			return 0, err
		}
		s := newScanner(l.settle(typed, cells), l.add)
		if err := s.bind(b.Schema); err != nil {
			return 0, err
		}
		s.survey(b)
	}
	return rows, nil
}

// view is how a job reads an input.
type view struct {
	input   int
	cells   Cells
	fields  []field
	traits  traits
	columns []column
	carries bool
	large   bool
	// others holds a guess for each field, if how they spell numbers bears on a typed column.
	others map[string]record.Guess
}

// column is a typed column.
type column struct {
	record.Verdict
	name  string
	guess record.Guess
	found bool
}

// matches reports whether a step may call a field by a name other than its own.
func matches(f record.Field, name string) bool {
	return strings.EqualFold(f.Name, name) || record.SnakeCase(f.Name) == name
}

func (l *layout) guess(of string, kind record.Kind, cells Cells) record.Guess {
	g, scratch := record.NewGuess(record.Prior{Type: kind, Decimal: cells.Decimal, DateOrder: cells.DateOrder}), &record.Batch{}
	for _, w := range l.Witnesses[of] {
		g.Observe(record.Value{Kind: record.Kind(w.Kind), Data: w.Data}, w.Line, scratch)
	}
	return g
}

func (l *layout) settle(typed []string, cells Cells) *view {
	v := &view{cells: cells, fields: slices.Clone(l.Fields), traits: l.Traits, large: l.Large}
	evidence := record.Context{Semicolons: l.Traits.Semicolons}
	for _, name := range typed {
		at := slices.IndexFunc(l.Fields, func(f field) bool { return f.Name == name })
		if at < 0 {
			at = slices.IndexFunc(l.Fields, func(f field) bool { return matches(f.Field, name) })
		}
		c, kind := column{name: name, found: at >= 0}, record.Null
		if c.found {
			kind = l.Fields[at].Type
		}
		c.guess = l.guess(name, kind, cells)
		point, comma := evidence, evidence
		if point.Point, comma.Comma = true, true; c.guess.Verdict(point).Reading != c.guess.Verdict(comma).Reading {
			v.others = map[string]record.Guess{}
		}
		v.columns = append(v.columns, c)
	}
	for i := 0; i < len(l.Fields) && v.others != nil; i++ {
		g := l.guess(l.Fields[i].ID, l.Fields[i].Type, cells)
		v.others[l.Fields[i].ID] = g
		evidence.Add(&g)
	}
	for i := range v.columns {
		v.columns[i].Verdict = v.columns[i].guess.Verdict(evidence)
	}
	return v
}

// agrees reports whether a job that ran under an earlier view did all that it would under v.
func (v *view) agrees(earlier *view) bool {
	return (v.others == nil || earlier.others != nil) && (!v.carries || len(v.fields) == len(earlier.fields)) &&
		slices.EqualFunc(v.columns, earlier.columns, func(a, b column) bool { return a.Reading == b.Reading && (b.Open || !a.Open) })
}

func (v *view) checkNames() error {
	var names []string
	for _, f := range v.fields {
		names = append(names, f.Name)
	}
	if len(names) > record.MaxColumns && v.carries {
		return fmt.Errorf("the records have over %d fields", record.MaxColumns)
	}
	for _, c := range v.columns {
		if c.found || len(names) == 0 {
			continue
		}
		hint := "there are " + strings.Join(names[:min(len(names), 20)], ", ")
		if nearest := suggest.Nearest(c.name, names); nearest != "" {
			hint = fmt.Sprintf("did you mean %q?", nearest)
		}
		return &record.Error{Reason: fmt.Sprintf("there is no column %q", c.name), Hint: hint}
	}
	return nil
}

func (v *view) notes() (notes []string) {
	for _, c := range v.columns {
		if c.Why != "" {
			notes = append(notes, fmt.Sprintf("column %s was compared as text: %s", c.name, c.Why))
		}
	}
	return notes
}

func (v *view) schema() *record.Schema {
	s := &record.Schema{Documents: v.traits.Documents, EmptyText: v.traits.EmptyText, Semicolons: v.traits.Semicolons, Unit: "row"}
	for _, f := range v.fields {
		s.Fields = append(s.Fields, f.Field)
	}
	return s
}

func isNumber(kind record.Kind) bool { return kind >= record.Int && kind <= record.Float }

// example gives why a column is not of a type that was wanted.
func (c *column) example() string { return cmp.Or(c.Why, "a map step can convert it") }
