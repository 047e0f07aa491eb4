package table

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/garner/garner/internal/suggest"
	"github.com/garner/garner/record"
)

// view is how a job reads an input.
type view struct {
	input   int
	cells   Cells
	known   []field
	fields  []carried
	traits  traits
	columns []column
	carries bool
	// drops says that the output may lack rows of the input.
	drops         bool
	large, commas bool
	// others holds a guess for each field, if how they spell numbers bears on a typed column.
	others map[string]record.Guess
}

// carried is a column that a step passes on, and the IDs that it has in the sources.
type carried struct {
	record.Field
	ids []string
}

// column is a typed column.
type column struct {
	record.Verdict
	name  string
	guess record.Guess
	// kind is that of its cells.
	kind record.Kind
	// long says that its values are all numbers, though some have too many digits for any type.
	long  bool
	found bool
	// exact says that some document has a field of just that name. Documents' other spellings are then other fields.
	exact bool
}

// matches reports whether a step may call a field by name.
func matches(field, name string) bool {
	return strings.EqualFold(field, name) || record.SnakeCase(field) == name
}

// isBelow reports whether f lies in an object that goes by name.
func isBelow(f record.Field, name string) bool {
	for depth := 1; depth < len(f.Path); depth++ {
		if matches(strings.Join(f.Path[:depth], "."), name) {
			return true
		}
	}
	return false
}

func (l *layout) guess(of string, prior record.Prior, cells Cells) record.Guess {
	prior.Decimal, prior.DateOrder = cells.Decimal, cells.DateOrder
	g, scratch := record.NewGuess(prior), &record.Batch{}
	for _, w := range l.Witnesses[of] {
		g.Observe(w.value(), w.Line, scratch)
	}
	return g
}

// settle gives the view that follows from what is known.
func (l *layout) settle(op operator, input int, cells Cells) *view {
	v := &view{
		input: input, cells: cells, known: slices.Clone(l.Fields), traits: l.Traits, large: l.Large, commas: l.Commas,
		carries: op.carries(), drops: op.drops(input),
	}
	if v.carries {
		v.fields = unite(l.Fields)
	}
	evidence := record.Context{Semicolons: l.Traits.Semicolons}
	names, passed := op.typed(input)
	for i, name := range names {
		c := l.column(name, i < passed, cells)
		point, comma := evidence, evidence
		if point.Point, comma.Comma = true, true; c.guess.Verdict(point).Reading != c.guess.Verdict(comma).Reading {
			v.others = map[string]record.Guess{}
		}
		v.columns = append(v.columns, c)
	}
	for i := 0; i < len(l.Fields) && v.others != nil; i++ {
		g := l.guess(l.Fields[i].ID, record.Prior{Type: l.Fields[i].Type}, cells)
		v.others[l.Fields[i].ID] = g
		evidence.Add(&g)
	}
	for i := range v.columns {
		c := &v.columns[i]
		c.Verdict = c.guess.Verdict(evidence)
		prior := c.guess.Prior()
		if c.kind, c.long = c.Type, c.Type == record.Text && !c.Open && !prior.Fixed && prior.Type != record.Text && !l.Worded[c.name]; c.long {
			c.kind = record.Decimal
		}
	}
	return v
}

// column finds a typed column. One that is passed on under its name may have been given a type by that.
func (l *layout) column(name string, passed bool, cells Cells) column {
	at := slices.IndexFunc(l.Fields, func(f field) bool { return f.Name == name })
	if at < 0 {
		at = slices.IndexFunc(l.Fields, func(f field) bool { return matches(f.Name, name) })
	}
	c := column{name: name, found: at >= 0, exact: slices.ContainsFunc(l.Fields, func(f field) bool { return f.Name == name && f.InDocument })}
	var prior record.Prior
	if c.found {
		prior.Type = l.Fields[at].Type
	}
	if named := cmp.Or(cells.Types[name], cells.Types[record.SnakeCase(name)]); passed && named != record.Null {
		prior = record.Prior{Type: named, Fixed: true}
	}
	c.guess = l.guess(name, prior, cells)
	return c
}

// unite makes one column of headers that differ only as "Unit Price" and "unit_price" do, as a load does.
// It leaves out a field that has only ever been null in place of an object.
func unite(fields []field) (columns []carried) {
	parents, byName, inDocument := map[string]bool{}, map[string]int{}, map[string]bool{}
	for _, f := range fields {
		for depth := 1; depth < len(f.Path); depth++ {
			parents[strings.Join(f.Path[:depth], ".")] = true
		}
	}
	for _, f := range fields {
		if f.InDocument && !f.Valued && parents[f.Name] {
			continue
		}
		name := record.SnakeCase(f.Name)
		at, taken := byName[name]
		if unites := name != "" && !f.Clashes; !unites || !taken || (f.InDocument && inDocument[name]) {
			if unites && !taken {
				byName[name], inDocument[name] = len(columns), f.InDocument
			}
			columns = append(columns, carried{f.Field, []string{f.ID}})
			continue
		}
		c := &columns[at]
		if c.ids, inDocument[name] = append(c.ids, f.ID), inDocument[name] || f.InDocument; c.Type != f.Type {
			c.Type = record.Null
		}
	}
	return columns
}

// uses reports whether the job needs to see f.
func (v *view) uses(f record.Field) bool {
	return v.carries || v.others != nil || slices.ContainsFunc(v.columns, func(c column) bool { return matches(f.Name, c.name) || isBelow(f, c.name) })
}

// agrees reports whether a job that ran under an earlier view did all that it would under v.
func (v *view) agrees(earlier *view) bool {
	return (v.others == nil || earlier.others != nil) && (!v.carries || len(v.known) == len(earlier.known)) &&
		slices.EqualFunc(v.fields, earlier.fields, func(a, b carried) bool { return slices.Equal(a.ids, b.ids) }) &&
		slices.EqualFunc(v.columns, earlier.columns, func(a, b column) bool {
			return a.Reading == b.Reading && (b.Open || !a.Open) && a.kind == b.kind && a.long == b.long &&
				(!a.long || v.traits == earlier.traits) && (a.exact == b.exact || v.otherSpelling(&a) == "")
		})
}

// otherSpelling gives a field of documents that has nearly the column's name, and is not part of it.
func (v *view) otherSpelling(c *column) string {
	for _, f := range v.known {
		if c.exact && f.InDocument && f.Name != c.name && matches(f.Name, c.name) {
			return f.Name
		}
	}
	return ""
}

// member gives a field that lies below the column.
func (v *view) member(c *column) string {
	if at := slices.IndexFunc(v.known, func(f field) bool { return isBelow(f.Field, c.name) }); at >= 0 {
		return v.known[at].Name
	}
	return ""
}

func (v *view) checkNames() error {
	if len(v.fields) > record.MaxColumns {
		return fmt.Errorf("the records have over %d fields", record.MaxColumns)
	}
	var names []string
	for _, f := range v.known {
		names = append(names, f.Name)
	}
	for _, c := range v.columns {
		if member := v.member(&c); member != "" && (!c.found || c.Type == record.Null) {
			return &record.Error{Column: c.name, Reason: "it holds objects", Hint: fmt.Sprintf("name one of their fields, such as %q", member)}
		}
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
		if c.Why != "" && !c.long {
			notes = append(notes, fmt.Sprintf("column %s was compared as text: %s", c.name, c.Why))
		}
		if other := v.otherSpelling(&c); other != "" {
			notes = append(notes, fmt.Sprintf("the field %q was not taken for %q", other, c.name))
		}
		if member := v.member(&c); member != "" {
			notes = append(notes, fmt.Sprintf("fields within %s, such as %q, were not taken for its value", c.name, member))
		}
	}
	return notes
}

func (v *view) schema() *record.Schema {
	// Without the rows that have shown decimal commas, 1.234 must still not be taken for little over one.
	s := &record.Schema{Documents: v.traits.Documents, EmptyText: v.traits.EmptyText, Semicolons: v.traits.Semicolons || v.commas, Unit: "row"}
	for _, f := range v.fields {
		s.Fields = append(s.Fields, f.Field)
	}
	return s
}

func isNumber(kind record.Kind) bool { return kind >= record.Int && kind <= record.Float }

// example gives why a column is not of a type that was wanted.
func (c *column) example() string { return cmp.Or(c.Why, "a map step can convert it") }

// outputType gives the type of a column of the output that holds values of c, or Null if those must be typed anew.
func (c *column) outputType() record.Kind {
	if c.long {
		return record.Null
	}
	return c.Type
}
