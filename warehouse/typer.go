package warehouse

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/garner/garner/record"
)

// typer converts a part's rows as the plan says, and gathers the values that speak against the plan.
type typer struct {
	rules    *rules
	plan     *plan
	part     *part
	keyless  bool
	storable func(v record.Value, inKey bool) error
	scratch  record.Batch
	// emptyText says that it has met some, and strangers a field that the plan does not know.
	emptyText, strangers bool

	// slots has one for each field of schema, and keySlots the positions of the key's among them.
	schema   *record.Schema
	slots    []*slot
	keySlots []int
	byID     map[string]*slot
}

// slot is one worker's view of a field.
type slot struct {
	column  int
	reading record.Reading
	// watched says that every value is observed, and not only those that do not fit.
	watched bool
	// strict says that a value that fits no reading is bad, and does not make the column text.
	strict bool
	inKey  bool
	// inner holds the columns that were flattened out of an object at this field.
	inner []int

	field *field
	// met is the piece and position in which the worker first met the field, or nil if it has not.
	met       []int
	guess     record.Guess
	filled    bool
	misfit    bool
	witnesses []witness
}

func newTyper(l *load, p *part) typer {
	t := typer{rules: l.rules, plan: l.plan, part: p, keyless: l.plan.keyless(), storable: l.tx.Storable, byID: map[string]*slot{}}
	for _, f := range p.fields {
		prior := f.guess.Prior()
		t.byID[f.id] = &slot{
			field: f, column: f.column, reading: f.verdict.Reading, guess: f.guess, filled: f.filled,
			watched: f.verdict.Open || (f.column < 0 && !f.filled), strict: prior.Fixed || prior.Time, inKey: prior.Key,
		}
	}
	return t
}

// bind prepares for rows of a schema. Fields that the plan does not know are only watched.
func (t *typer) bind(schema *record.Schema, piece int) {
	if schema == t.schema {
		return
	}
	t.schema, t.slots, t.keySlots = schema, t.slots[:0], t.keySlots[:0]
	for i, id := range fieldIDs(schema) {
		s := t.byID[id]
		if s == nil {
			s = &slot{
				field: &field{Field: schema.Fields[i], id: id, position: i + 1, column: -1}, column: -1, watched: true,
				guess: record.NewGuess(record.Prior{Decimal: t.rules.decimal, DateOrder: t.rules.dateOrder}),
			}
			t.byID[id], t.strangers = s, true
		}
		if s.met == nil {
			s.met = []int{piece, i}
			if schema.Documents {
				s.inner = t.plan.within(id)
			}
		}
		if t.slots = append(t.slots, s); s.inKey {
			t.keySlots = append(t.keySlots, i)
		}
	}
}

// within gives the positions of the columns whose source lies inside the field with the given ID.
func (s *shape) within(id string) (positions []int) {
	for at := range s.Columns {
		if rest, found := strings.CutPrefix(s.Columns[at].Source, id); found && strings.HasPrefix(rest, pathMark) {
			positions = append(positions, at)
		}
	}
	return positions
}

// errMisfit stands for a row that is not bad, but needs another plan.
var errMisfit = &record.Error{Reason: "the value needs a wider type"}

// typeRow converts a row into out, which is as wide as the plan, or says why it cannot.
func (t *typer) typeRow(out, row []record.Value, line int64) (fault *record.Error) {
	clear(out)
	slots, nulls := t.slots[:len(row)], len(t.rules.Nulls) > 0
	for i := range row {
		v, s := &row[i], slots[i]
		if v.Kind == record.Null || v.Kind == record.Absent || (nulls && t.rules.isNull(*v)) {
			continue
		}
		if s.watched {
			s.observe(*v, line, &t.scratch)
		}
		if s.column < 0 {
			continue
		}
		typed := &out[s.column]
		if !s.reading.ConvertInto(typed, v, &t.scratch) {
			fault = t.misfit(s, *v, line, fault)
		} else if typed.Kind == record.Text || typed.Kind == record.JSON {
			if len(typed.Data) == 0 {
				t.emptyText = true
			}
			if err := t.storable(*typed, s.inKey); err != nil && fault == nil {
				name := t.plan.Columns[s.column].Name
				fault = &record.Error{Column: name, Reason: strings.ReplaceAll(err.Error(), "--type COLUMN=", "--type "+name+"=")}
			}
		}
	}
	if fault != nil || t.keyless {
		return fault
	}
	for _, at := range t.plan.Key {
		if len(out[at].Data) == 0 {
			return &record.Error{Column: t.plan.Columns[at].Name, Reason: "the key is empty"}
		}
	}
	if at := t.plan.timeAt; at >= 0 && out[at].IsNull() {
		return &record.Error{Column: t.plan.Columns[at].Name, Reason: "the time is empty"}
	}
	return nil
}

// misfit deals with a value that its reading refuses, and gives the fault of its row.
func (t *typer) misfit(s *slot, v record.Value, line int64, fault *record.Error) *record.Error {
	learned := s.observe(v, line, &t.scratch)
	if !s.strict && !s.misfit && !learned {
		s.witnesses = append(s.witnesses, witness{value: v.Clone(), line: line})
	}
	if !s.strict || (learned && s.guess.Verdict(record.Context{}).Reading != s.reading) {
		s.misfit = true
	}
	if s.misfit {
		return errMisfit
	}
	c := t.plan.Columns[s.column]
	want := "of type " + c.Type.String()
	if c.Type == record.Null {
		want = "a date or time"
	}
	return cmp.Or(fault, &record.Error{
		Column: c.Name, Reason: fmt.Sprintf("%q is not %s", record.Shorten(v.String()), want),
		Hint: "--null reads a word as empty, and --type gives the column another type",
	})
}

// observe keeps v as a witness if it tells anything new.
func (s *slot) observe(v record.Value, line int64, scratch *record.Batch) bool {
	learned := s.guess.Observe(v, line, scratch)
	if learned || (!s.filled && fills(v)) {
		s.filled = s.filled || fills(v)
		s.witnesses = append(s.witnesses, witness{value: v.Clone(), line: line})
	}
	return learned
}

// learn adds to the part the fields and witnesses that its workers met, and reports whether there were any.
func (p *part) learn(workers []*worker) (learned bool) {
	var met []*slot
	for _, w := range workers {
		for _, s := range w.byID {
			if s.met != nil {
				met = append(met, s)
			}
		}
	}
	slices.SortFunc(met, func(a, b *slot) int { return slices.Compare(a.met, b.met) })
	byID := map[string]*field{}
	for _, f := range p.fields {
		byID[f.id] = f
	}
	for _, s := range met {
		f := byID[s.field.id]
		if f == nil {
			f, learned = s.field, true
			byID[f.id], p.fields = f, append(p.fields, f)
		}
		f.expected, f.filled = false, f.filled || s.filled
		if len(s.witnesses) > 0 {
			f.witnesses, f.observed, learned = append(f.witnesses, s.witnesses...), false, true
		}
	}
	for _, f := range p.fields {
		slices.SortStableFunc(f.witnesses, func(a, b witness) int { return cmp.Compare(a.line, b.line) })
	}
	return learned
}
