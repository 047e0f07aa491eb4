package mapping

import (
	"cmp"
	"context"
	"slices"

	"github.com/garner/garner/record"
)

// Recipe is steps, with the functions that their expressions may call.
type Recipe struct {
	Steps     []Step
	Functions map[string]Function
}

// Form is a recipe as someone who types in one record meets it. It never changes.
type Form struct {
	// Inputs is what the steps read, in order.
	Inputs []*Input
	// Open says that no step fixes the columns, so that all inputs pass through.
	Open bool

	recipe  Recipe
	fixed   string
	outputs []strand
}

// Target is a column of the table that a form's records go to.
type Target struct {
	// Header is what inputs call the column, and may be empty.
	Name, Header string
	// Type is Null if it is not known.
	Type record.Kind
}

// Input is a column that the steps read.
type Input struct {
	Header string
	// Copies names the columns that hold its value, cleaned or converted, and Feeds all that depend on it.
	Copies, Feeds []string
	// Type is what [Input.Cell] takes. Text is taken as a cell of a file would be.
	Type record.Kind
	// Local marks an instant that a rule reads off the clocks of a time zone.
	Local bool
	// Choices, if there are any, are all the words that it takes.
	Choices []string
	// Required says that a check or filter stops each record that lacks it.
	Required bool
	// Unused says that the steps only drop it.
	Unused bool

	// meanings holds, by its spelling, a word for each value of a word table.
	meanings map[string]string
}

// NewForm works out what a recipe that compiles needs of a record, to make a row of a table with the given columns.
// fixed, unless it is empty, names a column whose value [Form.Fill] is told, whatever rules and lookups would make of it.
func NewForm(recipe Recipe, targets []Target, fixed string) (*Form, error) {
	t := &tracer{Form: &Form{Open: true, recipe: recipe, fixed: fixed}, targets: targets}
	for _, step := range recipe.Steps {
		if err := t.follow(step); err != nil {
			return nil, err
		}
	}
	if t.Open {
		t.passTargets()
	}
	t.conclude()
	return t.Form, nil
}

// Needs gives the inputs on which a column depends. alone says that it is empty unless its one input is given.
func (f *Form) Needs(column string) (inputs []*Input, alone bool) {
	for _, s := range f.outputs {
		if s.name == column {
			return s.inputs, len(s.inputs) == 1 && !s.defaulted
		}
	}
	return nil, false
}

// Gives reports whether the steps leave a column.
func (f *Form) Gives(column string) bool { return slices.Contains(namesOf(f.outputs), column) }

// Cell gives a canonical value of the input's type as the steps expect it.
func (in *Input) Cell(v record.Value) record.Value {
	word, meant := in.meanings[v.String()]
	switch {
	case v.IsNull():
	case meant:
		return untyped([]byte(word))
	case v.Kind == record.Text:
		return untyped(v.Data)
	}
	return v
}

// Fault is one reason why the steps do not take a record.
type Fault struct {
	// Inputs lists those that it depends on.
	Inputs []*Input
	// Reason shows nothing that a lookup has read from its table.
	Reason string
	// Worded says that Reason is the message which a check was given.
	Worded bool
}

// Fill takes one record through the steps, and gives it with the columns that they leave, or all of its faults.
// cells has one for each of Inputs; an Absent one is known to be bad, and what depends on it is not tried.
// fixed is the value of the fixed column.
func (f *Form) Fill(ctx context.Context, env Env, cells []record.Value, fixed record.Value) (record.Record, []Fault, error) {
	env.Functions = f.recipe.Functions
	c, err := compile(env, f.forOne(env, fixed))
	if err != nil {
		return record.Record{}, nil, err
	}
	for _, table := range c.lookups {
		if err := table.read(ctx, env.Tables); err != nil {
			return record.Record{}, nil, err
		}
	}
	in := &record.Batch{Schema: &record.Schema{Documents: true}, Values: cells, Lines: []int64{1}}
	for _, input := range f.Inputs {
		in.Schema.Fields = append(in.Schema.Fields, record.Field{Name: input.Header})
	}
	guessed := &types{prior: c.prior, nulls: env.Nulls, observing: true, surveying: true, columns: map[string]*columnType{}}
	if err := (&mapper{segment: c.segment(), types: guessed}).observe(in); err != nil {
		return record.Record{}, nil, err
	}
	guessed.settle()
	m := &mapper{segment: c.segment(), types: guessed, out: &record.Batch{}}
	if err := m.bind(in.Schema); err != nil {
		return record.Record{}, nil, err
	}
	faults := f.tryAll(m, cells)
	out := record.Record{Schema: m.schema}
	for _, slot := range m.output {
		out.Values = append(out.Values, m.cells[slot])
	}
	return out, faults, nil
}

func (f *Form) fixes(name string) bool { return f.fixed != "" && record.SnakeCase(name) == f.fixed }

// forOne gives steps that do to a lone record what the recipe's do, all in one segment.
func (f *Form) forOne(env Env, fixed record.Value) (steps []Step) {
	fix := func(rules []Rule) []Rule {
		rules = slices.Clone(rules)
		for i, r := range rules {
			if f.fixes(r.As) {
				rules[i] = Rule{As: r.As, Const: fixed}
			}
		}
		return rules
	}
	for _, step := range f.recipe.Steps {
		switch s := step.(type) {
		case Map:
			step = Map(fix(s))
		case Set:
			step = Set(fix(s))
		case Check: // its default message shows values, which may be a lookup's
			s.Message = cmp.Or(s.Message, "the check "+env.shown(s.Rule)+" fails")
			step = s
		case Lookup:
			if slices.ContainsFunc(s.Take, func(pair Pair) bool { return f.fixes(pair.Name) }) {
				steps, step = append(steps, s), Set{{As: f.fixed, Const: fixed}}
			}
		case Distinct:
			if s.Count == "" {
				continue
			}
			step = Set{{As: s.Count, Const: 1}}
		}
		steps = append(steps, step)
	}
	return steps
}

// tryAll runs every op whose cells are sound, where an import stops at the first that fails.
func (f *Form) tryAll(m *mapper, cells []record.Value) (faults []Fault) {
	m.enter(cells, 1)
	origins, stored := make([][]*Input, len(m.cells)), make([]bool, len(m.cells))
	for slot, in := range f.Inputs {
		origins[slot], m.unsound[slot] = []*Input{in}, cells[slot].Kind == record.Absent
	}
	for i := range m.ops {
		o := &m.ops[i]
		inputs := slices.DeleteFunc(slices.Clone(f.Inputs), func(in *Input) bool {
			return !slices.ContainsFunc(o.reads, func(slot int) bool { return slices.Contains(origins[slot], in) })
		})
		readsStored := slices.ContainsFunc(o.reads, func(slot int) bool { return stored[slot] })
		for _, slot := range o.writes {
			origins[slot], stored[slot] = inputs, readsStored || o.consults
		}
		if slices.ContainsFunc(o.reads, func(slot int) bool { return m.unsound[slot] }) {
			m.spoil(o)
			continue
		}
		m.outcome = kept
		if o.run(&m.frame); m.outcome == kept {
			continue
		}
		m.spoil(o)
		reason := "records with this value are not taken"
		if m.outcome == rejected && (!readsStored || m.fault.Reason == o.message) {
			reason = m.fault.Reason
		}
		faults = append(faults, Fault{inputs, reason, slices.ContainsFunc(f.recipe.Steps, func(step Step) bool {
			check, is := step.(Check)
			return is && check.Message == reason
		})})
	}
	return faults
}
