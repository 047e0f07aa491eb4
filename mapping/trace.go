package mapping

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/garner/garner/internal/expression"
	"github.com/garner/garner/record"
)

// strand is a column as some step sees it, and where it comes from.
type strand struct {
	name   string
	inputs []*Input
	// copied says that it holds the value of its one input, and raw that no rule has converted that yet.
	copied, raw bool
	// defaulted says that it has a value even if its inputs have none, and summed that it is arithmetic on them.
	defaulted, summed bool
}

// tracer follows the columns through the steps.
type tracer struct {
	*Form
	targets []Target
	// earlier holds what the rules of the current step have made so far.
	earlier []strand
	// overruled holds what rules would have made of the fixed column.
	overruled []strand
}

func namesOf(strands []strand) []string {
	names := make([]string, len(strands))
	for i, s := range strands {
		names[i] = s.name
	}
	return names
}

func (t *tracer) follow(step Step) error {
	switch s := step.(type) {
	case Map:
		t.outputs, t.Open = t.rules(s), false
	case Set:
		for _, made := range t.rules(s) {
			t.put(made)
		}
	case Drop:
		for _, name := range s.Columns {
			known := len(t.Inputs)
			dropped := t.read(name).name
			if len(t.Inputs) > known {
				t.Inputs[known].Unused = true
			}
			t.outputs = slices.DeleteFunc(t.outputs, func(s strand) bool { return s.name == dropped })
		}
	case Filter:
		t.condition(s.Where, false)
	case Check:
		t.condition(s.Rule, true)
	case Distinct:
		if s.Count != "" {
			t.put(strand{name: s.Count})
		}
	case Lookup:
		inputs := t.readAll(s.On.columns())
		for _, pair := range s.Take {
			t.put(strand{name: pair.Name, inputs: inputs})
		}
	case Fingerprint:
		t.put(t.derive(cmp.Or(s.As, "fingerprint"), s.Of.columns()))
	case Explode:
		return errors.New("explode makes several rows of a record")
	default:
		return fmt.Errorf("there is no telling what a step of type %T reads", step)
	}
	return nil
}

func (p Pairs) columns() []string {
	names := make([]string, len(p))
	for i, pair := range p {
		names[i] = pair.Column
	}
	return names
}

// read finds a column as a step would. Until a step has fixed the columns, an unknown one is an input.
func (t *tracer) read(name string) strand {
	for _, strands := range [][]strand{t.outputs, t.earlier} {
		if at, members := findPath(namesOf(strands), name); at >= 0 && len(members) == 0 {
			return strands[at]
		} else if at >= 0 {
			return strand{inputs: strands[at].inputs}
		}
	}
	if !t.Open {
		return strand{}
	}
	in := &Input{Header: name}
	if target := t.target(name); target != nil && target.Name == name && findName([]string{t.headerOf(target)}, name) == 0 {
		in.Header = t.headerOf(target)
	}
	return t.add(in)
}

func (t *tracer) add(in *Input) strand {
	s := strand{name: in.Header, inputs: []*Input{in}, copied: true, raw: true}
	t.Inputs, t.outputs = append(t.Inputs, in), append(t.outputs, s)
	return s
}

func (t *tracer) readAll(names []string) []*Input { return t.derive("", names).inputs }

// derive gives a column that is computed from others.
func (t *tracer) derive(name string, from []string) strand {
	made := strand{name: name}
	for _, name := range from {
		s := t.read(name)
		made.defaulted = made.defaulted || s.defaulted || len(s.inputs) == 0
		for _, in := range s.inputs {
			if !slices.Contains(made.inputs, in) {
				made.inputs = append(made.inputs, in)
			}
		}
	}
	return made
}

// put is [binder.put].
func (t *tracer) put(made strand) {
	names := namesOf(t.outputs)
	at := slices.Index(names, made.name)
	if at < 0 {
		at = slices.Index(storedNames(names), record.SnakeCase(made.name))
	}
	if at < 0 {
		t.outputs = append(t.outputs, made)
	} else {
		t.outputs[at] = made
	}
}

// arithmetic matches an expression of nothing but names, numbers and operators on numbers.
var arithmetic = regexp.MustCompile(`^[(\s]*[\pL\pN_.]+[)\s]*([-+*/][(\s]*[\pL\pN_.]+[)\s]*)+$`)

func (t *tracer) rules(rules []Rule) []strand {
	for _, r := range rules {
		var made strand
		switch {
		case r.Const != nil:
		case r.Expr != "":
			_, names := t.program(r.Expr)
			made = t.derive("", names)
			made.summed = arithmetic.MatchString(r.Expr) && !slices.ContainsFunc(names, func(name string) bool { return !t.read(name).copied })
			made.defaulted = made.defaulted || !made.summed // as by ??
		case len(r.First) > 0:
			made = t.derive("", r.First)
			for _, name := range r.First {
				t.convert(t.read(name), r)
			}
		default:
			made = t.read(cmp.Or(r.From, r.As))
			made.raw = t.convert(made, r)
		}
		_, blankIsWord := r.Words[""]
		blankIsWord = blankIsWord || slices.Contains(r.Truthy, "") || slices.Contains(r.Falsy, "")
		made.name, made.defaulted = r.As, made.defaulted || r.Default != nil || blankIsWord
		if t.fixes(r.As) {
			t.overruled, made = append(t.overruled, made), strand{name: r.As}
		}
		t.earlier = append(t.earlier, made)
	}
	made := t.earlier
	t.earlier = nil
	return made
}

func (t *tracer) program(source string) (*expression.Program, []string) {
	program, err := expression.Compile(source, t.recipe.Functions)
	if err != nil {
		return nil, nil // Form.Fill reports it
	}
	names := make([]string, len(program.Inputs))
	for i, path := range program.Inputs {
		names[i] = dotted(path)
	}
	return program, names
}

// condition marks the inputs without which a condition always stops a record: its only one, or all of its only sum.
func (t *tracer) condition(source string, nullPasses bool) {
	program, names := t.program(source)
	read := t.derive("", names)
	if sum := len(names) == 1 && t.read(names[0]).summed; (len(read.inputs) != 1 && !sum) || read.defaulted || !program.Pure {
		return
	}
	holds, known, err := new(expression.Machine).Test(program, make([]expression.Value, len(names)))
	if err == nil && !holds && (known || !nullPasses) {
		for _, in := range read.inputs {
			in.Required = true
		}
	}
}

// convert notes what a rule asks of the input behind a column, and reports whether that stays raw.
func (t *tracer) convert(s strand, r Rule) (raw bool) {
	if !s.raw {
		return false
	}
	asked := Input{Type: record.Text}
	switch {
	case len(r.Split) > 0 || r.Join != "" || r.Extract != "" || r.Matches != "" || slices.Contains(r.Clean, "digits"):
	case len(r.Words)+len(r.Truthy)+len(r.Falsy) > 0:
		asked = wordsOf(r)
	default:
		cast := &cast{as: r.Type}
		for _, layout := range r.Layout {
			_ = cast.addLayout(layout, r.Type) // the recipe compiles
		}
		if asked.Type = cast.as; r.TimeZone != "" && cast.as != record.Date {
			asked.Type, asked.Local = record.Instant, true
		}
	}
	switch in := s.inputs[0]; {
	case asked.Type == record.Null:
		return true
	case in.Type == record.Null:
		in.Type, in.Local, in.Choices, in.meanings = asked.Type, asked.Local, asked.Choices, asked.meanings
	case in.Type != asked.Type: // only the text that a file has will do for both
		in.Type, in.Local, in.Choices, in.meanings = record.Text, false, nil, nil
	}
	return false
}

// wordsOf gives the input that a word table takes: a bool if it has words for just true and false, and else its words.
func wordsOf(r Rule) Input {
	c := &compiler{Chain: &Chain{}}
	table, words := (&rule{Rule: r}).wordTable(c)
	in := Input{Type: record.Text, meanings: map[string]string{}}
	for _, word := range words {
		normal := string(appendNormal(nil, []byte(word)))
		if meaning := table[normal].String(); normal != "" {
			in.Choices, in.meanings[meaning] = append(in.Choices, word), cmp.Or(in.meanings[meaning], word)
		}
	}
	if len(r.Words) == 0 || slices.Equal(slices.Sorted(maps.Keys(in.meanings)), []string{"false", "true"}) {
		return Input{Type: record.Bool, meanings: in.meanings}
	}
	// A value stands for its word, unless it is a word itself.
	maps.DeleteFunc(in.meanings, func(meaning, _ string) bool {
		_, listed := table[string(appendNormal(nil, []byte(meaning)))]
		return listed
	})
	if r.Otherwise != nil {
		in.Choices = nil
	}
	return in
}

// target finds the column of the table that takes one of the steps' columns.
func (t *tracer) target(name string) *Target { return FindTarget(t.targets, name) }

// FindTarget gives the target that has a name, or else the header, or else the name in snake_case. It is nil if none does.
func FindTarget(targets []Target, name string) *Target {
	for _, matches := range []func(Target) bool{
		func(t Target) bool { return t.Name == name },
		func(t Target) bool { return t.Header == name && name != "" },
		func(t Target) bool { return strings.TrimSuffix(t.Name, "_") == record.SnakeCase(name) },
	} {
		if at := slices.IndexFunc(targets, matches); at >= 0 {
			return &targets[at]
		}
	}
	return nil
}

// headerOf gives a header that leads to the target and no other.
func (t *tracer) headerOf(target *Target) string {
	if strings.TrimSpace(target.Header) != "" && t.target(target.Header) == target {
		return target.Header
	}
	return target.Name
}

// passTargets adds an input for each column of the table that no step reads or makes, and puts all in the table's order.
func (t *tracer) passTargets() {
	met := namesOf(t.outputs)
	for _, in := range t.Inputs {
		met = append(met, in.Header)
	}
	place := map[*Target]int{nil: len(t.targets)}
	for i := range t.targets {
		target := &t.targets[i]
		if place[target] = i; !slices.ContainsFunc(met, func(name string) bool { return t.target(name) == target }) {
			t.add(&Input{Header: t.headerOf(target)})
		}
	}
	slices.SortStableFunc(t.Inputs, func(a, b *Input) int { return place[t.target(a.Header)] - place[t.target(b.Header)] })
}

// conclude names the outputs as the table does, and types by their columns the inputs that no rule has.
func (t *tracer) conclude() {
	byCopy, bySum := map[*Input]record.Kind{}, map[*Input]record.Kind{}
	for _, s := range t.overruled {
		for _, in := range s.inputs {
			if in.Feeds = []string{t.fixed}; s.copied {
				in.Copies = []string{t.fixed}
			}
		}
	}
	for i := range t.outputs {
		s := &t.outputs[i]
		target := cmp.Or(t.target(s.name), &Target{Name: record.SnakeCase(s.name)})
		s.name = target.Name
		for _, in := range s.inputs {
			if in.Feeds = append(in.Feeds, s.name); s.copied {
				in.Copies = append(in.Copies, s.name)
			}
			if s.raw {
				byCopy[in] = cmp.Or(byCopy[in], target.Type)
			} else if s.summed && isNumber(target.Type) {
				bySum[in] = max(bySum[in], target.Type)
			}
		}
	}
	for _, in := range t.Inputs {
		in.Type = cmp.Or(in.Type, byCopy[in], bySum[in], record.Text)
	}
}
