package store

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/garner/garner/mapping"
	"github.com/garner/garner/pipeline"
	"github.com/garner/garner/record"
	"github.com/garner/garner/warehouse"
)

// Form is how a record is added to a table.
type Form struct {
	Title  string
	Fields []*Field

	// steps takes a record to the table's columns, under env, and into says how they are stored.
	steps   *mapping.Form
	env     mapping.Env
	into    warehouse.LoadOptions
	targets []mapping.Target
	// numbered names the key's column if records get a number there.
	numbered string
	// owner names the owner column, if there is one, and defaultOwner is what it holds for a user with no organisation.
	owner, defaultOwner string
}

// Field is one thing that a form asks for.
type Field struct {
	// Name is that of the column which the field fills, where it fills just one. Label is what to call it.
	Name, Label string
	Type        record.Kind
	Required    bool
	// Choices, if there are any, are all the values that the field takes.
	Choices []string

	input *mapping.Input
}

// form gives the form that a user has of a table, or nil. stored is nil until the table has been loaded.
// Its error is a mistake in the settings. Of the user it looks only at the role, and at whether they have an organisation.
func (s *Store) form(t *Table, stored *warehouse.Table, served pipeline.ServedTable, user User) (*Form, error) {
	settings := served.Form
	if settings == nil {
		return nil, nil
	}
	f := &Form{Title: settings.Title, into: warehouse.LoadOptions{Table: t.Name}, defaultOwner: settings.Owner}
	if err := f.settle(s.options.Pipelines[settings.Pipeline], stored, served); err != nil {
		return nil, err
	}
	// With neither a table nor a map step nor a list, there is no telling yet what a record holds.
	unknown := stored == nil && f.steps.Open && len(settings.Fields) == 0
	ownerless := f.owner != "" && user.Organisation == "" && f.defaultOwner == "" && user.Role != Admin
	if unknown || ownerless || (user.Role < Editor && !settings.Public) {
		return nil, nil
	}
	if user.Role == Admin && user.Organisation == "" && f.owner != "" {
		f.Fields = append(f.Fields, f.ownerField())
	}
	return f, nil
}

// settle works out all that is the same for every user. p is nil if no pipeline loads the table.
func (f *Form) settle(p *pipeline.Pipeline, stored *warehouse.Table, served pipeline.ServedTable) (err error) {
	switch settings := served.Form; {
	case served.Owner != "" && settings.Public && settings.Owner == "":
		return errors.New("it is public and the table has an owner; name the organisation that gets its records, as in form: {public: true, owner: NAME}")
	case served.Owner == "" && settings.Owner != "":
		return errors.New("it names an owner, but the table has no owner column; name that too, as in owner: COLUMN beside form")
	}
	var recipe mapping.Recipe
	if p != nil {
		f.into, _ = p.Table()
		f.env = mapping.Env{Nulls: f.into.Nulls, Decimal: f.into.Decimal, DateOrder: f.into.DateOrder, Hide: p.Hide}
		for _, step := range p.Steps {
			part, ok := step.Recipe.(mapping.Recipe)
			if !ok {
				return fmt.Errorf("the pipeline %s has a step that cannot take one record at a time", p.Name)
			}
			recipe.Steps, recipe.Functions = append(recipe.Steps, part.Steps...), part.Functions
		}
	}
	f.targets = targetsOf(stored, f.into, served)
	if served.Owner != "" {
		f.owner = f.target(served.Owner).Name
	}
	if f.steps, err = mapping.NewForm(recipe, f.targets, f.owner); err != nil {
		return fmt.Errorf("%w, and a form adds one row; name another pipeline, as in form: {pipeline: NAME}", err)
	}
	if err := f.chooseFields(served.Form.Fields); err != nil {
		return err
	}
	return f.settleKey(stored)
}

// targetsOf gives the table's columns, or those that the settings name if there is no table yet.
func targetsOf(stored *warehouse.Table, into warehouse.LoadOptions, served pipeline.ServedTable) (targets []mapping.Target) {
	if stored != nil {
		for _, c := range stored.Columns {
			targets = append(targets, mapping.Target{Name: c.Name, Header: c.Header, Type: c.Type})
		}
		return targets
	}
	for _, name := range slices.Concat(into.Key, served.Form.Fields, slices.Sorted(maps.Keys(into.Types)), []string{into.TimeColumn, served.Owner}) {
		if name != "" && mapping.FindTarget(targets, name) == nil {
			targets = append(targets, mapping.Target{Name: record.SnakeCase(name), Header: name})
		}
	}
	for name, kind := range into.Types {
		if target := mapping.FindTarget(targets, name); target != nil {
			target.Type = kind
		}
	}
	return targets
}

// target gives the column that a name stands for. Its Type is Null if it has none yet.
func (f *Form) target(name string) mapping.Target {
	return *cmp.Or(mapping.FindTarget(f.targets, name), &mapping.Target{Name: record.SnakeCase(name)})
}

// carriesOwner reports whether an input is what a file gives the owner in.
func (f *Form) carriesOwner(in *mapping.Input) bool {
	return f.owner != "" && (slices.Contains(in.Copies, f.owner) || slices.Equal(in.Feeds, []string{f.owner}))
}

// ownerField asks for the owner of a user who acts for all organisations. It goes through no step.
func (f *Form) ownerField() *Field {
	target := f.target(f.owner)
	return &Field{Name: f.owner, Label: cmp.Or(target.Header, f.owner), Type: cmp.Or(target.Type, record.Text), Required: f.defaultOwner == ""}
}

// allFields gives a field for each input but the owner's. Those that fill a column have first call on its name.
func (f *Form) allFields() (fields []*Field) {
	for _, in := range f.steps.Inputs {
		if !f.carriesOwner(in) {
			fields = append(fields, &Field{Label: strings.TrimSpace(in.Header), Type: in.Type, Required: in.Required, Choices: in.Choices, input: in})
		}
	}
	taken := map[string]bool{f.owner: true}
	for _, field := range fields {
		if in := field.input; len(in.Copies) == 1 {
			field.Name, taken[in.Copies[0]] = in.Copies[0], true
		}
		if field.input.Local {
			field.Type = record.Timestamp
		}
	}
	for _, field := range fields {
		base := cmp.Or(record.SnakeCase(field.Label), "field")
		for name, n := base, 2; field.Name == ""; name, n = fmt.Sprintf("%s_%d", base, n), n+1 {
			if !taken[name] {
				field.Name, taken[name] = name, true
			}
		}
	}
	return fields
}

// chooseFields keeps the listed fields, in that order, or else all but those that the steps only drop.
func (f *Form) chooseFields(listed []string) error {
	all := f.allFields()
	if len(listed) == 0 {
		f.Fields = slices.DeleteFunc(all, func(field *Field) bool { return field.input.Unused })
		return nil
	}
	for _, name := range listed {
		field := cmp.Or(find(all, func(field *Field) bool { return field.Name == name }), find(all, func(field *Field) bool { return field.Label == name }))
		switch {
		case field == nil && f.owner != "" && f.target(name).Name == f.owner:
		case field == nil:
			return fmt.Errorf("it has no field %q; there are %s", name, listFields(all))
		case slices.Contains(f.Fields, field):
			return fmt.Errorf("its fields name %s twice", field.Name)
		default:
			f.Fields = append(f.Fields, field)
		}
	}
	return nil
}

func listFields(fields []*Field) string {
	names := make([]string, len(fields))
	for i, field := range fields {
		names[i] = field.Name
	}
	return strings.Join(names, ", ")
}

// fieldsOf gives the fields that ask for some inputs.
func (f *Form) fieldsOf(inputs []*mapping.Input) []*Field {
	return slices.DeleteFunc(slices.Clone(f.Fields), func(field *Field) bool { return !slices.Contains(inputs, field.input) })
}

// settleKey requires the fields without which a record has no key or time, and fails if no record could ever be taken.
func (f *Form) settleKey(stored *warehouse.Table) error {
	if stored != nil {
		f.into.Key, f.into.TimeColumn = stored.Key, stored.TimeColumn
	}
	for _, name := range append(slices.Clone(f.into.Key), f.into.TimeColumn) {
		column := f.target(name).Name
		inputs, alone := f.steps.Needs(column)
		switch fields := f.fieldsOf(inputs); {
		case name == "" || column == f.owner:
		case !f.steps.Gives(column):
			return fmt.Errorf("its pipeline gives no column %s, which each record needs", column)
		case len(fields) > 0:
			fields[0].Required = fields[0].Required || alone
		case !alone:
		case len(f.into.Key) == 1 && name != f.into.TimeColumn && f.counts(inputs[0], column, stored):
			f.numbered = column
		default:
			return fmt.Errorf("each record needs %s, but no field gives it; add that to its fields", column)
		}
	}
	for _, field := range f.allFields() {
		if in := field.input; in.Required && len(f.fieldsOf([]*mapping.Input{in})) == 0 && !slices.Contains(in.Copies, f.numbered) {
			return fmt.Errorf("a check or filter needs %s; add that to its fields", field.Name)
		}
	}
	return nil
}

// counts reports whether a column takes plain integers from an input, or did until another value widened it, or yet may.
func (f *Form) counts(in *mapping.Input, column string, stored *warehouse.Table) bool {
	widened := stored != nil && slices.ContainsFunc(stored.Columns, func(c warehouse.Column) bool { return c.Name == column && c.Was == record.Int })
	return slices.Contains(in.Copies, column) && (in.Type == record.Int || widened || f.target(column).Type == record.Null)
}
