package warehouse

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/garner/garner/record"
)

// part is one source of a load, and what has been learned of it.
type part struct {
	source record.Source
	// schema is the first that the source gave, and is nil until it has been sampled.
	schema *record.Schema
	// sampledRows is how many rows the sample had, and unique the ID of a field that differed in all of them.
	sampledRows int
	unique      string
	// firstFault is that of the sample's first bad record, if it had one.
	firstFault *record.Error
	// fields is in order of first appearance.
	fields []*field
	notes  []string
}

// field is one field of a part.
type field struct {
	record.Field
	id       string
	position int // in the header, from 1
	// expected marks a column of the table that these documents may bring, but have not so far.
	expected bool
	// filled says that it has had a value other than {}.
	filled bool
	// witnesses are the few values that say all that the values seen say about its type.
	witnesses []witness
	// observed says that guess has seen just these witnesses.
	observed bool

	// The plan sets the rest. column is -1 if the field is not stored.
	column  int
	verdict record.Verdict
	guess   record.Guess
}

type witness struct {
	value record.Value
	line  int64
	// told says that it told the last guess something new.
	told bool
}

// fieldIDs tells fields apart that have one name: repeated headers, and a.b from b inside a.
func fieldIDs(schema *record.Schema) []string {
	ids := make([]string, len(schema.Fields))
	count := make(map[string]int, len(ids))
	for i, f := range schema.Fields {
		id := f.Name
		if len(f.Path) > 1 {
			id = strings.Join(f.Path, pathMark)
		}
		if count[id]++; count[id] > 1 {
			id += repeatMark + strconv.Itoa(count[id])
		}
		ids[i] = id
	}
	return ids
}

// Control characters, which no real header has.
const pathMark, repeatMark = "\x1e", "\x1f"

func fills(v record.Value) bool { return v.Kind != record.JSON || string(v.Data) != "{}" }

// sample takes the first rows of the source as the witnesses of its fields.
func (p *part) sample(b *record.Batch, r *rules) {
	p.schema, p.sampledRows = cmp.Or(b.Schema, &record.Schema{Documents: true}), b.Len()
	if len(b.Rejects) > 0 {
		p.firstFault = new(*b.Rejects[0].Err)
	}
	for i, id := range fieldIDs(p.schema) {
		f := &field{Field: p.schema.Fields[i], id: id, position: i + 1, witnesses: make([]witness, 0, b.Len())}
		for row := range b.Len() {
			if v := b.Row(row)[i]; !r.isNull(v) {
				f.filled = f.filled || fills(v)
				f.witnesses = append(f.witnesses, witness{value: v, line: b.Lines[row]})
			}
		}
		if p.unique == "" && b.Len() > 1 && len(f.witnesses) == b.Len() && allDiffer(f.witnesses) {
			p.unique = id
		}
		p.fields = append(p.fields, f)
	}
}

func allDiffer(witnesses []witness) bool {
	met := make(map[string]bool, len(witnesses))
	for _, w := range witnesses {
		if met[string(w.value.Data)] {
			return false
		}
		met[string(w.value.Data)] = true
	}
	return true
}

// observe makes the guess that follows from the prior and the witnesses.
func (f *field) observe(prior record.Prior, scratch *record.Batch) {
	if f.observed && f.guess.Prior() == prior {
		return
	}
	f.guess, f.observed = record.NewGuess(prior), true
	for i, w := range f.witnesses {
		f.witnesses[i].told = f.guess.Observe(w.value, w.line, scratch)
	}
}

// keptWitnesses is how many of a sample's values are kept although they tell nothing new, to explain a verdict by.
// Among more than manyParts, that is done only for a field that has something to explain on its own.
const keptWitnesses, manyParts = 20, 100

// condense drops the sample's witnesses that told nothing, and copies the others out of its batch.
func (f *field) condense(parts int) {
	var kept []witness
	for i, w := range f.witnesses {
		if w.told || (i < keptWitnesses && (parts <= manyParts || f.verdict.Why != "")) {
			kept = append(kept, witness{value: w.value.Clone(), line: w.line})
		}
	}
	f.witnesses, f.observed = kept, len(kept) == len(f.witnesses)
}

// baseName is the column name for a field, before any number is added to make it unique.
func (f *field) baseName() string {
	return cmp.Or(record.SnakeCase(f.Name), fmt.Sprintf("column_%d", f.position))
}

// numbered gives the nth name for a base, cut to the length that every database takes.
func numbered(base string, n int) string {
	suffix := ""
	if n > 1 {
		suffix = "_" + strconv.Itoa(n)
	}
	if end := maxNameBytes - len(suffix); len(base) > end {
		for !utf8.RuneStart(base[end]) {
			end--
		}
		base = strings.TrimSuffix(base[:end], "_")
	}
	return base + suffix
}

// assigner finds the column of each field of one part.
type assigner struct {
	*load
	shape    *shape
	byName   map[string]int
	bySource map[string]int
	taken    map[int]bool
}

// assign sets the column of each of a part's fields, and adds to the shape those that are new.
func (l *load) assign(s *shape, p *part) error {
	p.fields = slices.DeleteFunc(p.fields, func(f *field) bool { return f.expected })
	a := assigner{load: l, shape: s, byName: map[string]int{}, bySource: map[string]int{}, taken: map[int]bool{}}
	for i, c := range s.Columns {
		if !c.own() {
			a.byName[c.Name], a.bySource[c.Source] = i, i
		}
	}
	exact := a.bySource
	if a.namesAllColumns(p) {
		exact = a.byName
	}
	for _, f := range p.fields {
		f.column = -1
		if at, found := exact[f.id]; found && f.id != "" {
			f.column, a.taken[at] = at, true
		}
	}
	parents := parentsOf(s, p)
	for _, f := range p.fields {
		if f.column < 0 {
			// A blank header over nothing is a stray separator, and a null where others have an object is no column.
			needless := !f.filled && (strings.TrimSpace(f.Name) == "" || parents[f.id])
			if err := a.assignByName(f, p, needless); err != nil {
				return err
			}
		}
	}
	if p.schema.Documents {
		a.expectOthers(p)
	}
	return nil
}

// namesAllColumns recognises an export, in which "note" means the column note even if the header
// "note" once made the column note_2. An input that still has a source's own header is no export.
func (a *assigner) namesAllColumns(p *part) bool {
	named := 0
	for _, f := range p.fields {
		if _, found := a.byName[f.id]; found {
			named++
		} else if _, found := a.bySource[f.id]; found && f.id != "" {
			return false
		}
	}
	return named == len(a.byName)
}

// mayShare reports whether a field may go to a column that another header made, and that has the
// field's nth name. Names that agree only by position, or by being cut short, say nothing.
func (f *field) mayShare(c *column, n int) bool {
	name, other := record.SnakeCase(f.Name), record.SnakeCase(c.Header)
	if name == "" {
		header := strings.TrimSpace(f.Name)
		return n == 1 && (header == "" || other != "" || header == strings.TrimSpace(c.Header))
	}
	return name == other || (n == 1 && len(name) <= maxNameBytes)
}

func parentsOf(s *shape, p *part) map[string]bool {
	parents := map[string]bool{}
	add := func(id string) {
		for end := strings.LastIndex(id, pathMark); end >= 0; end = strings.LastIndex(id, pathMark) {
			id = id[:end]
			parents[id] = true
		}
	}
	for _, c := range s.Columns {
		add(c.Source)
	}
	for _, f := range p.fields {
		add(f.id)
	}
	return parents
}

func (a *assigner) assignByName(f *field, p *part, needless bool) error {
	base := f.baseName()
	for n := 1; ; n++ {
		name := a.columnName(numbered(base, n))
		at, found := a.byName[name]
		switch {
		case found && (a.taken[at] || !f.mayShare(&a.shape.Columns[at], n)):
			continue
		case needless, !found && !a.Created && a.OnNewColumn == "ignore":
			return nil
		case !found && !a.Created && a.OnNewColumn == "fail":
			return &record.Error{
				Source: p.source.Name, Column: f.Name, Reason: "the table " + a.table.Name + " has no such column",
				Hint: "--on-new-column add or ignore lets it pass",
			}
		case !found:
			if len(a.byName) == record.MaxColumns {
				return &record.Error{
					Source: p.source.Name, Column: f.Name,
					Reason: fmt.Sprintf("a table has at most %d columns", record.MaxColumns), Hint: "load the rest into another table",
				}
			}
			at = len(a.shape.Columns)
			a.shape.Columns = append(a.shape.Columns, column{Name: name, Header: f.Name, Source: f.id})
			a.byName[name] = at
		}
		f.column, a.taken[at] = at, true
		return nil
	}
}

// columnName adds an underscore to a name that the database keeps for itself.
func (l *load) columnName(name string) string {
	if namer, ok := l.run.warehouse.dialect.(NameReserver); ok && namer.Reserves(name) {
		return name + "_"
	}
	return name
}

// expectOthers prepares for the table's other fields, so that a rare one does not make the load start over.
func (a *assigner) expectOthers(p *part) {
	ids := map[string]bool{}
	for _, f := range p.fields {
		ids[f.id] = true
	}
	for at, c := range a.shape.Columns {
		if !a.taken[at] && !c.own() && !ids[c.Source] {
			p.fields = append(p.fields, &field{Name: c.Header, id: c.Source, expected: true, column: at})
		}
	}
}
