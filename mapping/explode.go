package mapping

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/garner/garner/record"
)

func (s Explode) compile(c *compiler) {
	c.need(s.lineOf("from"), s.From)
	c.separators(s.lineOf("split"), s.Split)
	s.As = cmp.Or(s.As, s.From)
	if s.From != "" {
		c.give(s.lineOf("as"), s.As)
	}
	if s.Index != "" {
		if c.give(s.lineOf("index"), s.Index); record.SnakeCase(s.Index) == record.SnakeCase(s.As) {
			c.failf(s.lineOf("index"), "the index and the item need different names")
		}
	}
	c.columns = nil // items may bring columns
	c.onRows(s.bind)
	c.addStage(func(_ context.Context, r *run, sources []record.Source) ([]record.Source, error) {
		for i, in := range sources {
			counted := r.newTally()
			sources[i].Open = func(ctx context.Context) (record.Reader, error) {
				reader, err := in.Open(ctx)
				if err != nil {
					return nil, err
				}
				counted.reset()
				return &exploder{Explode: s, wrapped: wrapped{reader}, tally: counted, members: map[string]int{}}, nil
			}
		}
		return sources, nil
	})
}

// bind gives the list its new name, and adds the index, for the exploder to fill in.
func (s Explode) bind(b *binder) {
	slot, named := b.need(s.From), b.named(s.From)
	if len(named) > 0 && findName(headersOf(b.columns), s.As) < 0 {
		b.columns[named[0]].Field, named = record.Field{Name: s.As}, named[1:]
	} else if len(named) > 0 && findName(headersOf(b.columns), s.As) == named[0] {
		named = named[1:]
	}
	b.remove(named)
	b.put(s.As, slot)
	if s.Index != "" {
		b.put(s.Index, b.newSlot("index", record.Value{}))
	}
}

// exploder makes rows of items.
type exploder struct {
	Explode
	wrapped
	tally *tally

	// The schema has the fields of in, and then those that items' members have brought so far.
	in, schema      *record.Schema
	itemAt, indexAt int
	brought         []record.Field
	members         map[string]int

	// The items of the current batch, and the cells of those that are objects.
	items []item
	cells []memberCell
}

type item struct {
	value       record.Value
	row, number int
	cellsEnd    int
}

type memberCell struct {
	at    int
	value record.Value
}

func (e *exploder) Read(b *record.Batch) error {
	in := inputOf(b)
	err := e.Reader.Read(in)
	if b.Reset(nil); err != nil || in.Schema == nil {
		return err
	}
	if in.Schema != e.in {
		named := func(name string) int {
			return slices.IndexFunc(in.Schema.Fields, func(f record.Field) bool { return f.Name == name })
		}
		e.in, e.schema, e.itemAt, e.indexAt = in.Schema, nil, named(e.As), named(e.Index)
	}
	if err := e.cut(in, b); err != nil {
		return err
	}
	if e.schema == nil {
		e.schema = new(*e.in)
		e.schema.Fields = slices.Concat(e.in.Fields, e.brought)
	}
	b.Schema = e.schema
	e.write(in, b)
	for _, bad := range in.Rejects {
		if bad.Values = slices.Clone(bad.Values); e.itemAt < len(bad.Values) {
			bad.Values[e.itemAt] = record.Value{}
		}
		b.Rejects = append(b.Rejects, bad)
	}
	return nil
}

// cut finds the items of all rows first, as they decide the schema.
func (e *exploder) cut(in, out *record.Batch) error {
	e.items, e.cells = e.items[:0], e.cells[:0]
	var values []record.Value
	var dropped int64
	for row := range in.Len() {
		list := in.Row(row)[e.itemAt]
		var listed bool
		if values, listed = appendItems(values[:0], list, e.Split, out); !listed && !isBlank(list) {
			values = append(values, asJSON(list, out)) // a list of one, which XML cannot tell from its item
		}
		if len(values) == 0 && e.DropEmpty {
			dropped++
		} else if len(values) == 0 {
			e.items = append(e.items, item{row: row, cellsEnd: len(e.cells)})
		}
		for i, v := range values {
			if isObject(v) && e.in.Documents {
				e.flatten(v, []string{e.As}, out)
				v = absent
			}
			e.items = append(e.items, item{v, row, i + 1, len(e.cells)})
		}
		if len(e.in.Fields)+len(e.brought) > record.MaxColumns {
			return &record.Error{
				Line: in.Lines[row], Unit: e.in.Unit, Column: e.From,
				Reason: fmt.Sprintf("the items have more different members than the limit of %d columns", record.MaxColumns),
			}
		}
	}
	e.tally.count(nil, Counts{Filtered: dropped})
	return nil
}

func (e *exploder) flatten(object record.Value, path []string, out *record.Batch) {
	for name, v := range elements(object, out) {
		path := append(path, string(name))
		if isObject(v) && len(v.Data) > len("{}") {
			e.flatten(v, path, out)
			continue
		}
		id := strings.Join(path, "\x00")
		at, known := e.members[id]
		if !known {
			at, e.members[id], e.schema = len(e.brought), len(e.brought), nil
			e.brought = append(e.brought, record.Field{Name: dotted(path), Path: slices.Clone(path)})
		}
		e.cells = append(e.cells, memberCell{at, v})
	}
}

func (e *exploder) write(in, out *record.Batch) {
	start := 0
	for _, it := range e.items {
		row := out.AddRow(in.Lines[it.row])
		members := row[copy(row, in.Row(it.row)):]
		for i := range members {
			members[i] = absent
		}
		for _, cell := range e.cells[start:it.cellsEnd] {
			members[cell.at] = cell.value
		}
		if row[e.itemAt], start = it.value, it.cellsEnd; e.Index != "" && it.number > 0 {
			row[e.indexAt] = out.Take(record.Int, strconv.AppendInt(out.Buffer, int64(it.number), 10))
		}
		if out.From = append(out.From, int32(it.row)); len(in.Raw) > 0 {
			out.Raw = append(out.Raw, in.Raw[it.row])
		}
	}
}
