// Package expression is garner's one expression language. The syntax is that of expr-lang, whose
// parser it uses. The evaluator is its own, so that arithmetic is exact, null is never an error,
// nothing is boxed, and an expression can reach nothing but its inputs. docs/mapping.md has the rules.
package expression

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/expr-lang/expr/file"
	"github.com/expr-lang/expr/parser"

	"github.com/garner/garner/record"
)

// Function is a user's own function, over the Go values that [Value.Go] gives and [Of] takes.
type Function = func(args ...any) (any, error)

// Program is a compiled expression. Goroutines may share it.
type Program struct {
	// Inputs lists what the expression reads, each as a name and the members after it: a.b is {"a", "b"}.
	Inputs [][]string
	// Pure says that equal inputs always give equal results.
	Pure bool

	root      node
	variables int
}

// Compile checks an expression. The functions add to the built-in ones, or replace them.
func Compile(source string, functions map[string]Function) (*Program, error) {
	if strings.TrimSpace(source) == "" {
		return nil, errors.New("the expression is empty")
	}
	tree, err := parser.Parse(source)
	if fault, ok := errors.AsType[*file.Error](err); ok {
		hint := ""
		if strings.Contains(fault.Message, `"="`) || strings.Contains(fault.Message, `'='`) {
			hint = "; == compares"
		}
		return nil, fmt.Errorf("%s, at character %d%s", fault.Message, fault.From+1, hint)
	} else if err != nil {
		return nil, err
	}
	c := compiler{Program: &Program{Pure: true}, source: []rune(source), functions: functions}
	c.root = c.compile(tree.Node)
	if c.err != nil {
		return nil, c.err
	}
	return c.Program, nil
}

// Run evaluates the program against plain Go values, as [Of] takes them. A name that is missing is null.
func (p *Program) Run(values map[string]any) (any, error) {
	inputs, err := p.Gather(values)
	if err != nil {
		return nil, err
	}
	var m Machine
	v, err := m.Eval(p, inputs)
	if err == nil && v.kind == number {
		_, err = v.Cell(&m.scratch)
	}
	if err != nil {
		return nil, err
	}
	return v.Go(), nil
}

// Holds evaluates a condition against plain Go values, and reports whether it is true, and neither false nor null.
func (p *Program) Holds(values map[string]any) (bool, error) {
	inputs, err := p.Gather(values)
	if err != nil {
		return false, err
	}
	truth, _, err := new(Machine).Test(p, inputs)
	return truth, err
}

// Gather picks the program's inputs from plain Go values.
func (p *Program) Gather(values map[string]any) (inputs []Value, err error) {
	inputs = make([]Value, len(p.Inputs))
	for i, path := range p.Inputs {
		var x any = values
		for len(path) > 0 {
			members, plain := x.(map[string]any)
			if !plain {
				break
			}
			if flattened, found := members[strings.Join(path, ".")]; found {
				x, path = flattened, nil
			} else {
				x, path = members[path[0]], path[1:]
			}
		}
		if inputs[i], err = Of(x); err != nil {
			return nil, fmt.Errorf("%s: %w", strings.Join(p.Inputs[i], "."), err)
		}
		for _, name := range path {
			inputs[i] = inputs[i].member(name)
		}
	}
	return inputs, nil
}

func (v *Value) member(name string) Value {
	if v.kind != object {
		return Value{}
	}
	return v.more.members[name]
}

// One evaluation may take mostSteps, where an item of a list, or bytesPerStep of text, counts as one.
const (
	mostSteps    = 2_000_000
	bytesPerStep = 32
)

var errTooMuch = errors.New("the expression takes more work or memory than one row may")

// Machine evaluates programs, reusing its memory. The zero value is ready, and is for one goroutine at a time.
type Machine struct {
	program   *Program
	inputs    []Value
	variables []Value
	stack     []Value // the arguments of the calls under way
	scratch   record.Batch
	steps     int
	// err is the first failure. What follows it computes with null, and is thrown away.
	err error
}

// Eval gives the program's value for inputs, which match [Program.Inputs]. It is valid until the next call.
func (m *Machine) Eval(p *Program, inputs []Value) (Value, error) {
	m.start(p, inputs)
	v := p.root.eval(m)
	return v, m.err
}

// Test evaluates a condition. known is false if it is null.
func (m *Machine) Test(p *Program, inputs []Value) (truth, known bool, err error) {
	m.start(p, inputs)
	t := p.root.test(m)
	return t == yes && m.err == nil, t != unknown, m.err
}

// Cell gives the program's value as a cell in the buffer of b.
func (m *Machine) Cell(p *Program, inputs []Value, b *record.Batch) (record.Value, error) {
	m.start(p, inputs)
	switch v := p.root.eval(m); {
	case m.err != nil:
		return record.Value{}, m.err
	case v.kind == text:
		return b.Keep(record.Text, v.text), nil
	default:
		return v.Cell(b)
	}
}

func (m *Machine) start(p *Program, inputs []Value) {
	m.program, m.inputs, m.steps, m.err, m.scratch.Buffer = p, inputs, 0, nil, m.scratch.Buffer[:0]
	for i := range inputs {
		inputs[i].input = uint16(i + 1)
	}
	if len(m.variables) < p.variables {
		m.variables = slices.Grow(m.variables, p.variables)[:p.variables]
	}
}

func (m *Machine) fail(err error) Value {
	if m.err == nil {
		m.err = err
	}
	return Value{}
}

func (m *Machine) failf(format string, args ...any) Value {
	if m.err != nil {
		return Value{}
	}
	return m.fail(fmt.Errorf(format, args...))
}

// spend counts work that is about to be done, and reports whether to go on.
func (m *Machine) spend(steps int) bool {
	if m.steps += min(steps, mostSteps+1); m.steps > mostSteps {
		m.fail(errTooMuch)
	}
	return m.err == nil
}

func (m *Machine) of(x any) Value {
	v, err := Of(x)
	if err != nil {
		return m.fail(err)
	}
	return m.made(v)
}

// made counts a value that has just been built.
func (m *Machine) made(v Value) Value {
	if !m.spend(v.weight()) {
		return Value{}
	}
	return v
}

// describe names a value for a message.
func (m *Machine) describe(v *Value) string {
	shown := kindNames[v.kind]
	if v.kind != null && v.kind < list {
		if shown = record.Shorten(string(m.text(v))); v.kind == text {
			shown = fmt.Sprintf("%q", shown)
		}
	} else if v.kind == list {
		shown = "a list"
	} else if v.kind == object {
		shown = "an object"
	}
	if v.input > 0 {
		shown += " in " + strings.Join(m.program.Inputs[v.input-1], ".")
	}
	return shown
}
