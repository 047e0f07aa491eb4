package store

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/garner/garner/mapping"
	"github.com/garner/garner/record"
	"github.com/garner/garner/warehouse"
)

// Faults is the error of a record that cannot be taken.
type Faults []Fault

// Fault is something wrong with a field, or with the whole record if Field is empty.
type Fault struct {
	Field string
	Kind  FaultKind
	// Message is in English, unless it is Worded: the one that a check was given.
	Message string
	Worded  bool
}

// FaultKind lets a page say the common faults in its own language.
type FaultKind uint8

const (
	OtherFault FaultKind = iota
	Missing              // a required field is empty
	Misfit               // the value is not of the field's type
	Taken                // a record has this key
)

func (f Faults) Error() string { return f[0].Message }

// blame adds a fault to each of some fields, or to the whole record if there are none.
func (f *Faults) blame(fields []*Field, kind FaultKind, message string) {
	if len(fields) == 0 {
		fields = []*Field{{}}
	}
	for _, field := range fields {
		if fault := (Fault{Field: field.Name, Kind: kind, Message: message}); !slices.Contains(*f, fault) {
			*f = append(*f, fault)
		}
	}
}

// Submit adds a record through the table's pipeline. values holds, by field, what was typed, with numbers, dates and booleans in canonical
// or ISO spelling. It never overwrites a record. It gives the new record's key, but nil to someone who may not read that record.
// Its error may be Faults.
func (v *View) Submit(ctx context.Context, t *Table, values map[string]string) (key []record.Value, err error) {
	own := v.Table(t.Name)
	if own == nil || own.Form == nil {
		return nil, refuse(Forbidden, "you have no form for %s", t.Name)
	}
	if err := v.store.writer.admit(v.User); err != nil {
		return nil, err
	}
	f := own.Form
	filled, err := f.fill(ctx, currentRows{v.store.db}, values, v.User)
	if err != nil {
		return nil, err
	}
	addition := warehouse.Addition{
		Into: f.into, Record: filled, By: cmp.Or(v.User.Name, "visitor"), Numbered: f.numbered, Revive: v.User.Role >= Editor,
	}
	err = v.store.write(ctx, func(ctx context.Context, run *warehouse.Run) (err error) {
		key, err = run.Add(ctx, addition)
		return err
	})
	if err != nil {
		return nil, f.explain(err, v.User)
	}
	if !v.canRead(ctx, t.Name, key) {
		return nil, nil
	}
	return key, nil
}

// canRead looks with a fresh view, as the record may have made its table. The record is stored, so an error is only a no.
func (v *View) canRead(ctx context.Context, name string, key []record.Value) bool {
	fresh := v.store.viewOf(v.User)
	t := fresh.Table(name)
	if t == nil || !t.Readable {
		return false
	}
	_, err := fresh.row(ctx, t, key, t.Key)
	return err == nil
}

// currentRows gives lookups their tables.
type currentRows struct{ db *warehouse.Warehouse }

func (c currentRows) ReadTable(ctx context.Context, name string) (record.Reader, error) {
	return c.db.Export(ctx, name, warehouse.ExportOptions{})
}

// fill takes what was typed through the steps. Its error may be Faults, with all that it found.
func (f *Form) fill(ctx context.Context, tables mapping.Tables, values map[string]string, user User) (record.Record, error) {
	typed, faults, err := f.parse(values)
	if err != nil {
		return record.Record{}, err
	}
	owner := record.TextValue(cmp.Or(user.Organisation, typed[nil].String(), f.defaultOwner))
	if kind := f.target(f.owner).Type; f.owner != "" && kind != record.Null && len(faults) == 0 {
		// The organisation 007 must not give its records to 7.
		if stored, err := (&Column{Type: kind}).Parse(owner.String()); err != nil || stored.String() != owner.String() {
			return record.Record{}, refuse(Forbidden, "the organisation %q cannot own a record, as %s is of type %s", owner, f.owner, kind)
		}
	}
	cells := make([]record.Value, len(f.steps.Inputs))
	for i, in := range f.steps.Inputs {
		if cells[i] = in.Cell(typed[in]); f.owner != "" && slices.Contains(in.Copies, f.owner) {
			cells[i] = in.Cell(owner)
		} else if slices.Contains(in.Copies, f.numbered) {
			cells[i] = record.Value{Kind: record.Absent} // no check is meant for the number that it will get
		}
	}
	env := f.env
	env.Tables = tables
	filled, found, err := f.steps.Fill(ctx, env, cells, owner)
	if err != nil {
		return record.Record{}, err
	}
	for _, fault := range found {
		f.report(&faults, fault)
	}
	for i, fault := range faults {
		faults[i].Worded = slices.ContainsFunc(found, func(of mapping.Fault) bool { return of.Worded && of.Reason == fault.Message })
	}
	if len(faults) > 0 {
		return record.Record{}, faults
	}
	return f.complete(filled, owner), nil
}

// parse gives the fields' values by input, and the owner's under nil. One that does not fit is Absent.
func (f *Form) parse(values map[string]string) (typed map[*mapping.Input]record.Value, faults Faults, err error) {
	size := 0
	for name, text := range values {
		if size += len(text); !slices.ContainsFunc(f.Fields, func(field *Field) bool { return field.Name == name }) {
			return nil, nil, refuse(Invalid, "the form has no field %q", record.Shorten(name))
		}
	}
	typed, blank := map[*mapping.Input]record.Value{}, true
	for _, field := range f.Fields {
		text := values[field.Name]
		if strings.TrimSpace(text) == "" {
			if field.Required {
				faults.blame([]*Field{field}, Missing, field.Label+" is required")
			}
			continue
		}
		value, kind, err := field.parse(text)
		if err != nil {
			value = record.Value{Kind: record.Absent}
			faults.blame([]*Field{field}, kind, err.Error())
		}
		typed[field.input], blank = value, false
	}
	if len(faults) == 0 && blank {
		return nil, nil, Faults{{Message: "the form is empty"}}
	} else if len(faults) == 0 && size > maxRecordBytes {
		return nil, nil, Faults{{Message: fmt.Sprintf("the values have more than %d bytes in all", maxRecordBytes)}}
	}
	return typed, faults, nil
}

func (field *Field) parse(text string) (record.Value, FaultKind, error) {
	if err := checkText(field.Label, text); err != nil {
		return record.Value{}, OtherFault, err
	}
	if field.Type != record.Text {
		text = strings.TrimSpace(text)
	}
	value, err := (&Column{Name: field.Name, Type: field.Type}).Parse(text)
	if err != nil && field.input != nil && field.input.Local {
		value, err = (&Column{Name: field.Name, Type: record.Instant}).Parse(text)
	}
	return value, Misfit, err
}

// report adds a fault that the steps found. For a field that is missing, it only lends a check's message.
func (f *Form) report(faults *Faults, fault mapping.Fault) {
	fields, message := f.fieldsOf(fault.Inputs), fault.Reason
	if f.env.Hide != nil && !fault.Worded {
		message = f.env.Hide(message)
	}
	missing := slices.IndexFunc(*faults, func(other Fault) bool {
		return other.Kind == Missing && len(fields) == 1 && other.Field == fields[0].Name
	})
	if missing < 0 {
		faults.blame(fields, OtherFault, message)
	} else if fault.Worded {
		(*faults)[missing].Message = message
	}
}

// complete gives the record its owner, whatever the steps have made of that. Text for a column
// that has no type yet stays text: a type guessed from one value would shut out the next.
func (f *Form) complete(filled record.Record, owner record.Value) record.Record {
	out := record.Record{Schema: &record.Schema{}}
	put := func(name string, value record.Value) {
		out.Schema.Fields, out.Values = append(out.Schema.Fields, record.Field{Name: name}), append(out.Values, value)
	}
	for i, field := range filled.Schema.Fields {
		target, value := f.target(field.Name), filled.Values[i]
		if value.Kind == record.Untyped && target.Type == record.Null && target.Name != f.target(f.into.TimeColumn).Name {
			value.Kind = record.Text
		}
		if f.owner == "" || target.Name != f.owner {
			put(field.Name, value)
		}
	}
	if f.owner != "" {
		put(f.owner, owner)
	}
	return out
}

// explain makes Faults of what the warehouse has against a record.
func (f *Form) explain(err error, user User) error {
	var faults Faults
	fieldsFor := func(columns ...string) []*Field {
		var all []*mapping.Input
		for _, name := range columns {
			inputs, _ := f.steps.Needs(f.target(name).Name)
			all = append(all, inputs...)
		}
		return f.fieldsOf(all)
	}
	switch fault, isFault := errors.AsType[*record.Error](err); {
	case errors.Is(err, warehouse.ErrTaken) && user.Role < Editor:
		faults.blame(nil, Taken, "this record cannot be added")
	case errors.Is(err, warehouse.ErrTaken):
		faults.blame(fieldsFor(f.into.Key...), Taken, "this key is taken, so the record cannot be added")
	case isFault && errors.Is(err, warehouse.ErrMisfit):
		faults.blame(fieldsFor(fault.Column), Misfit, fault.Reason)
	case isFault && fault.Column != "":
		faults.blame(fieldsFor(fault.Column), OtherFault, fault.Reason)
	default:
		return err
	}
	return faults
}
