package record

import (
	"cmp"
	"context"
	"fmt"
	"iter"
	"slices"
	"strconv"
	"strings"
)

// Typing settles what the values leave open. The zero value guesses everything.
type Typing struct {
	// Prior, if not nil, says what is known of a field, and gives the user's styles.
	Prior func(Field) Prior
	// Nulls lists words that are read as empty.
	Nulls []string
}

// Typed is several sources read as one, with one schema and canonical values: what a [Writer] needs.
type Typed struct {
	// Schema has the fields of all the sources, in order of first appearance.
	Schema *Schema
	// Notes says what the readers recognised, and why a column that looks typed is text.
	Notes []string

	typing   Typing
	sources  []Source
	byID     map[string]int
	guesses  []Guess
	readings []Reading
	scratch  Batch
	final    bool // the records are typed already

	// These serve Presume.
	presumed bool
	steady   []bool // by field: converting a value is all the check that it needs
}

// Type reads the sources once, and finds each field's type from every value, as a load does.
func Type(ctx context.Context, typing Typing, sources ...Source) (*Typed, error) {
	var t *Typed
	err := Reread(func() error {
		t = &Typed{Schema: &Schema{}, typing: typing, sources: sources, byID: map[string]int{}}
		for _, source := range sources {
			if err := t.survey(ctx, source); err != nil {
				return InSource(source.Name, err)
			}
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	return t, t.settle()
}

func (t *Typed) survey(ctx context.Context, source Source) error {
	reader, err := source.Open(ctx)
	if err != nil {
		return err
	}
	var schema *Schema
	var places []int
	for b, err := range Batches(reader) {
		if err = cmp.Or(err, ctx.Err()); err != nil {
			return err
		}
		if b.Schema != schema {
			if schema, places = b.Schema, t.place(b.Schema); len(t.guesses) > MaxColumns {
				return fmt.Errorf("the records have over %d fields", MaxColumns)
			}
		}
		if t.final = t.isFinal(schema); t.final {
			break
		}
		for at, place := range places {
			t.observe(&t.guesses[place], b, at)
		}
		if t.presumed && b.Len() > 0 {
			return nil
		}
	}
	t.describe(reader)
	return nil
}

func (t *Typed) describe(reader Reader) {
	if describer, ok := reader.(Describer); ok && len(t.sources) == 1 {
		t.Notes = slices.Clone(describer.Notes())
	}
}

// isFinal reports whether the one source has settled its types, and the typing leaves them so.
func (t *Typed) isFinal(schema *Schema) bool {
	if schema == nil || !schema.Final || len(t.sources) > 1 || len(t.typing.Nulls) > 0 {
		return false
	}
	for i, f := range schema.Fields {
		if t.guesses[i].prior.Type != f.Type {
			return false
		}
	}
	return true
}

// observe takes one field of a batch into account.
func (t *Typed) observe(g *Guess, b *Batch, at int) {
	// A field that has the prior's type holds only values that fit it, and a column that is text stays so.
	if kind := b.Schema.Fields[at].Type; (kind != Null && kind == g.prior.Type && !isNumber(kind)) || (g.state.fits == 0 && g.seen >= explainSample) {
		return
	}
	width := len(b.Schema.Fields)
	for i, line := range b.Lines {
		if v := &b.Values[i*width+at]; !t.isNull(v) {
			g.Observe(*v, line, &t.scratch)
		}
	}
}

// place gives the position in t.Schema of each field of schema, and adds those that are new.
func (t *Typed) place(schema *Schema) []int {
	if schema == nil {
		return nil
	}
	places, repeats := make([]int, len(schema.Fields)), map[string]int{}
	for i, f := range schema.Fields {
		id := f.Name + "\x00" + strings.Join(f.Path, "\x00")
		repeats[id]++
		id += strconv.Itoa(repeats[id])
		at, known := t.byID[id]
		if !known {
			at = len(t.guesses)
			t.byID[id], t.guesses = at, append(t.guesses, NewGuess(t.prior(f)))
			if t.readings == nil {
				s := t.Schema
				s.Fields, s.Unit = append(s.Fields, f), schema.Unit
				s.EmptyText, s.Semicolons = s.EmptyText || schema.EmptyText, s.Semicolons || schema.Semicolons
			}
		}
		places[i] = at
	}
	return places
}

func (t *Typed) prior(f Field) (prior Prior) {
	if t.typing.Prior != nil {
		prior = t.typing.Prior(f)
	}
	prior.Type = cmp.Or(prior.Type, f.Type)
	return prior
}

func (t *Typed) isNull(v *Value) bool {
	return v.Kind == Null || v.Kind == Absent || (len(t.typing.Nulls) > 0 && t.isNullWord(v.Data))
}

func (t *Typed) isNullWord(cell []byte) bool {
	return slices.ContainsFunc(t.typing.Nulls, func(word string) bool { return word == string(cell) })
}

func (t *Typed) settle() error {
	evidence := Context{Semicolons: t.Schema.Semicolons}
	for i := range t.guesses {
		evidence.Add(&t.guesses[i])
	}
	t.readings = make([]Reading, len(t.guesses))
	for i := range t.guesses {
		verdict, f := t.guesses[i].Verdict(evidence), &t.Schema.Fields[i]
		switch fixed := t.guesses[i].prior.Fixed; {
		case fixed && verdict.Ambiguous:
			return &Error{Column: f.Name, Reason: verdict.Why}
		case !fixed && verdict.Why != "":
			t.Notes = append(t.Notes, fmt.Sprintf("column %s is text: %s", f.Name, verdict.Why))
		}
		t.readings[i], f.Type = verdict.Reading, verdict.Type
	}
	return nil
}

// Batches reads the sources again, and gives at least one batch. A row that does not fit a fixed type
// becomes a reject; the error of each reject names its source. Each batch is valid until the next.
func (t *Typed) Batches(ctx context.Context) iter.Seq2[*Batch, error] {
	return func(yield func(*Batch, error) bool) {
		if !yield(&Batch{Schema: t.Schema}, nil) {
			return
		}
		var last Reader
		for _, source := range t.sources {
			open := source.Open
			source.Open = func(ctx context.Context) (_ Reader, err error) {
				if last, err = open(ctx); err != nil {
					return nil, err
				}
				typed := &converter{Reader: last, typed: t, source: source.Name}
				if t.presumed && !t.final {
					return ReadAhead(typed), nil
				}
				return typed, nil
			}
			for b, err := range source.Batches(ctx) {
				if err != nil {
					yield(nil, err)
					return
				}
				if !yield(b, nil) {
					return
				}
			}
		}
		if t.presumed && !t.final {
			if err := t.confirm(last); err != nil {
				yield(nil, err)
			}
		}
	}
}

// converter gives the batches of one source in the settled types.
type converter struct {
	Reader
	typed  *Typed
	source string
	schema *Schema
	places []int
}

func (c *converter) Read(out *Batch) error {
	in := out
	if !c.typed.final {
		if out.Input == nil {
			out.Input = &Batch{}
		}
		in = out.Input
	}
	if err := c.Reader.Read(in); err != nil {
		return err
	}
	if in.Schema != c.schema {
		c.schema, c.places = in.Schema, c.typed.place(in.Schema)
	}
	return c.typed.convert(out, in, c.places, c.source)
}

// convert fills out from b. They are one batch if the records are typed already.
func (t *Typed) convert(out, b *Batch, places []int, source string) error {
	changed := &Error{Reason: "the source changed while it was being read", Hint: "run this again"}
	if len(t.guesses) > len(t.readings) {
		return changed
	}
	if out.Schema = t.Schema; !t.final {
		out.Reset(t.Schema)
		if out.Rejects = append(out.Rejects, b.Rejects...); t.presumed {
			t.watch(b, places)
		}
	}
	for i := 0; i < b.Len() && !t.final; i++ {
		line := b.Lines[i]
		row := out.AddRow(line)
		at := t.convertRow(out, row, b.Row(i), places)
		if at < 0 {
			continue
		}
		if !t.guesses[places[at]].prior.Fixed {
			return changed
		}
		out.Lines, out.Values = out.Lines[:out.Len()-1], out.Values[:len(out.Values)-len(row)]
		f := t.Schema.Fields[places[at]]
		out.Rejects = append(out.Rejects, Reject{Raw: rawOf(b, i), Err: &Error{
			Unit: b.Schema.Unit, Line: line, Column: f.Name,
			Reason: fmt.Sprintf("%q is not of type %s", Shorten(b.Row(i)[at].String()), f.Type),
		}})
	}
	for _, r := range out.Rejects {
		r.Err.Source = cmp.Or(r.Err.Source, source)
	}
	return nil
}

// convertRow gives the position of a value that does not fit, or -1.
func (t *Typed) convertRow(b *Batch, out, row []Value, places []int) int {
	for at := range row {
		if v, place := &row[at], places[at]; !t.isNull(v) && !t.readings[place].ConvertInto(&out[place], v, b) {
			return at
		}
	}
	return -1
}

// rawOf gives row i as it stood in the input or, in a format that has no such thing, as a JSON object.
func rawOf(b *Batch, i int) []byte {
	if i < len(b.Raw) {
		return b.Raw[i]
	}
	raw := []byte{'{'}
	for at, v := range b.Row(i) {
		if at > 0 {
			raw = append(raw, ',')
		}
		raw = AppendJSON(append(AppendJSONString(raw, []byte(b.Schema.Fields[at].Name)), ':'), v)
	}
	return append(raw, '}')
}

// Batches opens the source and reads it to its end. An error names the source.
func (s Source) Batches(ctx context.Context) iter.Seq2[*Batch, error] {
	return func(yield func(*Batch, error) bool) {
		reader, err := s.Open(ctx)
		if err != nil {
			yield(nil, InSource(s.Name, err))
			return
		}
		for b, err := range Batches(reader) {
			if err = cmp.Or(err, ctx.Err()); !yield(b, InSource(s.Name, err)) || err != nil {
				return
			}
		}
	}
}
