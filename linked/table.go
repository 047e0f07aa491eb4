package linked

import (
	"cmp"
	"fmt"
	"iter"
	"math"
	"slices"
)

// MaxRows is the most rows that a table may have.
const MaxRows = math.MaxInt32

// Tables is a catalogue, in ascending order of table id.
type Tables []*Table

// NewTables sorts tables into a catalogue.
func NewTables(tables ...*Table) (Tables, error) {
	sorted := slices.SortedFunc(slices.Values(tables), func(a, b *Table) int { return cmp.Compare(a.ID, b.ID) })
	for i := 1; i < len(sorted); i++ {
		if sorted[i].ID == sorted[i-1].ID {
			return nil, fmt.Errorf("two tables have the id %d", sorted[i].ID)
		}
	}
	return sorted, nil
}

// Named gives the first table of that name, or nil.
func (ts Tables) Named(name string) *Table {
	if at := slices.IndexFunc(ts, func(t *Table) bool { return t.Name == name }); at >= 0 {
		return ts[at]
	}
	return nil
}

// ByID gives the table with that id, or nil.
func (ts Tables) ByID(id int64) *Table {
	if at := ts.position(id); at >= 0 {
		return ts[at]
	}
	return nil
}

func (ts Tables) position(id int64) int {
	at, found := slices.BinarySearchFunc(ts, id, func(t *Table, id int64) int { return cmp.Compare(t.ID, id) })
	if !found {
		return -1
	}
	return at
}

// Len counts the rows of all tables.
func (ts Tables) Len() (rows int) {
	for _, t := range ts {
		rows += t.Len()
	}
	return rows
}

// Table is a table with its rows, in ascending order of id. Its fields must not be changed.
type Table struct {
	ID   int64
	Name string
	// Definition is the table's JSON object, without its columns and rows.
	Definition Value
	Columns    []*Column

	rows rowSet
	// reshaped says that a row's JSON no longer holds just its cells, as the columns give them.
	reshaped bool
	// translated says that the table is in one language.
	translated bool
}

// Len gives the number of rows.
func (t *Table) Len() int { return len(t.rows.list) }

// At gives the row at a position, counted from 0.
func (t *Table) At(position int) Row { return Row{t, t.rows.list[position]} }

// Row gives the row with an id.
func (t *Table) Row(id int64) (Row, bool) {
	at := t.rows.find(id)
	if at < 0 {
		return Row{}, false
	}
	return t.At(at), true
}

// Rows gives all rows.
func (t *Table) Rows() iter.Seq[Row] {
	return func(yield func(Row) bool) {
		for _, r := range t.rows.list {
			if !yield(Row{t, r}) {
				return
			}
		}
	}
}

// Column gives the first column of that name, or nil.
func (t *Table) Column(name string) *Column {
	for _, c := range t.Columns {
		if c.Name == name {
			return c
		}
	}
	return nil
}

// Row is one row of a table.
type Row struct {
	table  *Table
	stored *storedRow
}

// ID gives the row's id.
func (r Row) ID() int64 { return r.stored.id }

// Table gives the row's table.
func (r Row) Table() *Table { return r.table }

// Get gives the cell of the named column, or nil if there is no such column.
func (r Row) Get(column string) Value {
	if c := r.table.Column(column); c != nil {
		return r.Cell(c)
	}
	return nil
}

// Cell gives the cell of one of the table's Columns.
func (r Row) Cell(c *Column) Value { return c.present(r.stored.cell(c.slot)) }

// Links gives the row ids in the cell of one of the table's link columns, in order.
func (r Row) Links(c *Column) iter.Seq[int64] {
	return func(yield func(int64) bool) {
		for _, id := range r.stored.linksOf(c.slot) {
			if c.keeps(id) && !yield(id) {
				return
			}
		}
	}
}

// Attributes gives what the row has beside its id and cells, such as final, archived and annotations.
func (r Row) Attributes() iter.Seq2[string, Value] {
	return func(yield func(string, Value) bool) {
		if r.table.translated {
			yield("final", r.final())
			return
		}
		for name, value := range r.stored.withoutCells().Members() {
			if key := name.Text(); key != "id" && key != "values" && !yield(key, r.attribute(name, value)) {
				return
			}
		}
	}
}

func (r Row) final() Value {
	if r.stored.withoutCells().Get("final").Bool() {
		return Value("true")
	}
	return Value("false")
}

// attribute keeps the annotations, a list with an item for each cell, in step with the columns.
func (r Row) attribute(name, value Value) Value {
	if !r.table.reshaped || !value.IsList() || string(name.text()) != "annotations" {
		return value
	}
	kept, columns := []byte{'['}, r.table.Columns
	for slot, item := range value.Items() {
		if len(columns) > 0 && columns[0].slot == slot {
			kept, columns = append(separate(kept), item...), columns[1:]
		}
	}
	return append(kept, ']')
}

// storedRow is a row as it was read, which every step's result shares.
type storedRow struct {
	id    int64
	json  Value
	cells []span
	// links holds the ids of all link cells, one cell after the other.
	links []int64
}

// span is where a cell lies in its row's JSON, and where its ids end in the row's links.
type span struct{ start, end, links uint32 }

func (r *storedRow) cell(slot int) Value {
	s := r.cells[slot]
	return r.json[s.start:s.end:s.end]
}

func (r *storedRow) linksOf(slot int) []int64 {
	if slot == 0 {
		return r.links[:r.cells[0].links]
	}
	return r.links[r.cells[slot-1].links:r.cells[slot].links]
}

// withoutCells gives the row's JSON with an empty list of values, which is quick to look through.
func (r *storedRow) withoutCells() Value {
	if len(r.cells) == 0 {
		return r.json
	}
	return slices.Concat(r.json[:r.cells[0].start], r.json[r.cells[len(r.cells)-1].end:])
}

// rowSet is rows in ascending order of id, which it finds quickly.
type rowSet struct {
	list []*storedRow
	ids  []int64
	// positions holds, by id less the first, each row's position plus one. It is nil where ids are too sparse.
	positions []int32
}

func newRowSet(list []*storedRow) rowSet {
	const mostGaps = 16
	s := rowSet{list: list, ids: make([]int64, len(list))}
	for i, r := range list {
		s.ids[i] = r.id
	}
	if len(list) == 0 {
		return s
	}
	if width := uint64(s.ids[len(list)-1] - s.ids[0]); width < mostGaps*uint64(len(list)) {
		s.positions = make([]int32, width+1)
		for i, id := range s.ids {
			s.positions[id-s.ids[0]] = int32(i + 1)
		}
	}
	return s
}

// find gives the position of a row, or -1.
func (s *rowSet) find(id int64) int {
	if s.positions != nil {
		if offset := uint64(id - s.ids[0]); offset < uint64(len(s.positions)) {
			return int(s.positions[offset]) - 1
		}
	} else if at, found := slices.BinarySearch(s.ids, id); found {
		return at
	}
	return -1
}

// subset gives the marked rows.
func (s *rowSet) subset(marks []bool) rowSet {
	var list []*storedRow
	for i, marked := range marks {
		if marked {
			list = append(list, s.list[i])
		}
	}
	return newRowSet(list)
}
