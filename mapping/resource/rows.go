package resource

import (
	"cmp"
	"slices"
	"strings"

	"github.com/garner/garner/internal/jsontree"
	"github.com/garner/garner/record"
)

// Rows gathers rows that each have their own fields. It copies their values.
type Rows struct {
	// Reserved lists columns that no field of an object may fill. One that would gets _2 after its name.
	Reserved []string

	root, context field
	cells         []cell
	ends          []int // of each row's cells
	data          []byte
	fields        int
}

// field is a name at one place in the nesting.
type field struct {
	name     string
	path     []string
	children map[string]*field
	order    []*field
	// after is the field that followed this one last time, which mostly saves the map.
	after *field
	// columnName is the name that the warehouse would give it.
	columnName string
	// escaped stands in for it in an object, if its column is reserved.
	escaped *field
	// apart says that a row has had both it and another field with its columnName.
	apart bool
	// column is its place in the schema that is being made, from 1.
	column int
}

type cell struct {
	field      *field
	kind       record.Kind
	start, end int
}

func (r *Rows) child(parent *field, name []byte) *field {
	f := parent.children[string(name)]
	if f == nil {
		f = &field{name: string(name), path: append(slices.Clip(parent.path), string(name))}
		if f.columnName = record.SnakeCase(strings.Join(f.path, ".")); slices.Contains(r.Reserved, f.columnName) {
			f.escaped = &field{path: append(slices.Clip(parent.path), f.name+"_2"), columnName: f.columnName + "_2"}
		}
		if parent.children == nil {
			parent.children = map[string]*field{}
		}
		parent.children[f.name], parent.order = f, append(parent.order, f)
		r.fields++
	}
	return f
}

// Len gives the number of rows that have been ended.
func (r *Rows) Len() int { return len(r.ends) }

// End ends the row that values were added to. Of two values for one field, the later counts.
func (r *Rows) End() { r.ends = append(r.ends, len(r.cells)) }

// Truncate keeps the first n rows.
func (r *Rows) Truncate(n int) {
	r.ends, r.cells = r.ends[:n], r.cells[:r.start(n)]
	if n > 0 {
		return
	}
	// Keys that are data, such as ids, would otherwise gather for ever.
	if r.data = r.data[:0]; r.fields > 4*record.MaxColumns {
		r.root, r.fields = field{}, 0
	}
}

func (r *Rows) start(row int) int {
	if row == 0 {
		return 0
	}
	return r.ends[row-1]
}

// Set adds a value from outside the object, which stays apart from any of the object's with that name.
func (r *Rows) Set(name string, v record.Value) {
	if v.Kind == record.Absent {
		return
	}
	f := r.context.children[name]
	if f == nil {
		f = r.child(&r.context, []byte(name))
	}
	r.add(f, v)
}

func (r *Rows) add(f *field, v record.Value) {
	start := len(r.data)
	if len(v.Data) > cap(r.data)-start {
		r.data = slices.Grow(r.data, start+len(v.Data))
	}
	r.data = append(r.data, v.Data...)
	r.cells = append(r.cells, cell{f, v.Kind, start, len(r.data)})
}

// Put adds a value as the object's own.
func (r *Rows) Put(name string, v record.Value) { r.add(r.child(&r.root, []byte(name)), v) }

// Add adds the fields of an object, but for those named in except. Nested objects are flattened,
// while arrays and maps of positions stay JSON. A resource inside is reduced to its id.
// What is not an object becomes the field "value".
func (r *Rows) Add(f *Finder, o Object, except []string) {
	if f.tree.Kind(o.node) != '{' {
		r.Put("value", f.scalar(o.node))
		return
	}
	r.flatten(f, &r.root, o.node, except)
}

func (r *Rows) flatten(f *Finder, parent *field, n jsontree.Node, except []string) {
	t := &f.tree
	var next **field
	for m := range t.Members(n) {
		name := t.Name(m)
		var to *field
		if next != nil && *next != nil && (*next).name == string(name) {
			to = *next
		} else if to = r.child(parent, name); next != nil {
			*next = to
		}
		switch next = &to.after; {
		case slices.Contains(except, to.name):
		case t.Kind(m) == 'n':
			r.clear(to)
		case !t.Nested(m):
			r.add(to.inObject(), f.scalar(m))
		case f.ids[m] != 0:
			r.add(r.child(to, []byte(f.rules.ID)).inObject(), f.scalar(f.ids[m]))
		case t.Kind(m) == '{' && !f.staysWhole(m):
			r.flatten(f, to, m, nil)
		default:
			start := len(r.data)
			r.data = f.appendReduced(r.data, m)
			r.cells = append(r.cells, cell{to.inObject(), record.JSON, start, len(r.data)})
		}
	}
}

func (f *field) inObject() *field { return cmp.Or(f.escaped, f) }

// clear adds null for a field and all that has been seen below it.
func (r *Rows) clear(f *field) {
	r.add(f.inObject(), record.Value{})
	for _, below := range f.order {
		r.clear(below)
	}
}

// staysWhole reports whether an object is empty, or maps positions to objects or arrays.
func (f *Finder) staysWhole(n jsontree.Node) bool {
	for m := range f.tree.Members(n) {
		if !f.isPosition(f.tree.Name(m)) || (!f.tree.Nested(m) && f.tree.Kind(m) != 'n') {
			return false
		}
	}
	return true
}

func (f *Finder) appendReduced(dst []byte, n jsontree.Node) []byte {
	t := &f.tree
	if id := f.ids[n]; id != 0 {
		return append(append(t.AppendName(append(dst, '{'), id), t.Raw(id)...), '}')
	}
	if slices.Max(f.ids[n:t.End(n)]) == 0 {
		return append(dst, t.Raw(n)...)
	}
	lead := t.Kind(n)
	for m := range t.Members(n) {
		if dst, lead = append(dst, lead), ','; t.Kind(n) == '{' {
			dst = t.AppendName(dst, m)
		}
		dst = f.appendReduced(dst, m)
	}
	return append(dst, t.Kind(n)+2)
}

// Fill makes a batch of the rows from start to end, with just the fields that they have: the objects'
// own first. A row's line is its number, from 1. The batch is valid until the rows are truncated.
// It gives the number of fields, and leaves the batch empty if they are more than a table can have.
func (r *Rows) Fill(b *record.Batch, start, end int) (width int) {
	fields := r.fieldsOf(start, end)
	schema := &record.Schema{Documents: true, EmptyText: true, Unit: "row"}
	for _, first := range r.shareColumns(fields, start, end) {
		described := record.Field{Name: strings.Join(first.path, ".")}
		if len(first.path) > 1 {
			described.Path = first.path
		}
		schema.Fields = append(schema.Fields, described)
	}
	width = len(schema.Fields)
	b.Reset(schema)
	for row := start; row < end && width <= record.MaxColumns; row++ {
		values := b.AddRow(int64(row + 1))
		for i := range values {
			values[i].Kind = record.Absent
		}
		for _, c := range r.cells[r.start(row):r.ends[row]] {
			values[c.field.column-1] = record.Value{Kind: c.kind, Data: r.data[c.start:c.end:c.end]}
		}
	}
	for _, f := range fields {
		f.column = 0
	}
	return width
}

func (r *Rows) fieldsOf(start, end int) []*field {
	var own, context []*field
	cells := r.cells[r.start(start):r.start(end)]
	for i := range cells {
		if f := cells[i].field; f.column == 0 {
			if f.column = 1; r.context.children[f.name] == f {
				context = append(context, f)
			} else {
				own = append(own, f)
			}
		}
	}
	return append(own, context...)
}

// shareColumns numbers the columns of fields, and gives the first field of each. Spellings of one name,
// such as userId and user_id, share a column, as they would in separate batches, unless a row has both.
func (r *Rows) shareColumns(fields []*field, start, end int) (firsts []*field) {
	byName := make(map[string]*field, len(fields))
	for _, f := range fields {
		if first := byName[f.columnName]; first != nil && !f.apart && !first.apart && f.columnName != "" {
			f.column = first.column
		} else {
			firsts = append(firsts, f)
			byName[f.columnName], f.column = f, len(firsts)
		}
	}
	if len(firsts) == len(fields) {
		return firsts
	}
	clash, holders, rows := false, make([]*field, len(firsts)+1), make([]int, len(firsts)+1)
	for row := start; row < end; row++ {
		for _, c := range r.cells[r.start(row):r.ends[row]] {
			at := c.field.column
			if rows[at] == row+1 && holders[at] != c.field {
				clash, c.field.apart, holders[at].apart = true, true, true
			}
			rows[at], holders[at] = row+1, c.field
		}
	}
	if clash {
		return r.shareColumns(fields, start, end)
	}
	return firsts
}

// AddRow adds what a row states, but for the fields named in except.
func (r *Rows) AddRow(schema *record.Schema, row []record.Value, except ...string) {
	for i, v := range row {
		described := &schema.Fields[i]
		if v.Kind == record.Absent || slices.Contains(except, described.Name) {
			continue
		}
		f := &r.root
		for _, name := range described.Path {
			f = r.child(f, []byte(name))
		}
		if described.Path == nil {
			f = r.child(f, []byte(described.Name))
		}
		r.add(f, v)
	}
}
