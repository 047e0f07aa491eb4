package expression

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/expr-lang/expr/ast"

	"github.com/garner/garner/internal/suggest"
)

// truth is a condition's value, in the order that makes `and` the least and `or` the greatest of two.
type truth uint8

const (
	no truth = iota
	unknown
	yes
)

func truthOf(b bool) truth {
	if b {
		return yes
	}
	return no
}

// node is a compiled part of an expression.
type node struct {
	eval func(*Machine) Value
	// test evaluates it as a condition.
	test func(*Machine) truth
	// constant is its value if that is known already, and input its position from 1 if it is an input.
	constant *Value
	input    int
}

// operand gives the node's value without copying a constant or an input. It must not be changed.
func (n *node) operand(m *Machine, room *Value) *Value {
	if n.input > 0 {
		return &m.inputs[n.input-1]
	}
	if n.constant != nil {
		return n.constant
	}
	*room = n.eval(m)
	return room
}

func valueNode(eval func(*Machine) Value) node {
	return node{eval: eval, test: func(m *Machine) truth {
		v := eval(m)
		return m.truth(&v)
	}}
}

func testNode(test func(*Machine) truth) node {
	return node{test: test, eval: func(m *Machine) Value {
		if t := test(m); t != unknown {
			return boolValue(t == yes)
		}
		return Value{}
	}}
}

func constantNode(v Value) node {
	n := valueNode(func(*Machine) Value { return v })
	n.constant = &v
	return n
}

type compiler struct {
	*Program
	source    []rune
	functions map[string]Function
	scope     []variable
	nodes     int
	err       error
}

type variable struct {
	name string
	at   int
}

func (c *compiler) failf(format string, args ...any) node {
	if c.err == nil {
		c.err = fmt.Errorf(format, args...)
	}
	return constantNode(Value{})
}

// fold evaluates a node now if its operands are constants, which also finds their mistakes early.
func (c *compiler) fold(n node, operands ...node) node {
	if c.err != nil || slices.ContainsFunc(operands, func(n node) bool { return n.constant == nil }) {
		return n
	}
	var m Machine
	v, err := m.Eval(&Program{root: n, variables: c.variables}, nil)
	if err != nil {
		return c.failf("%w", err)
	}
	return constantNode(v)
}

func (c *compiler) compileAll(trees []ast.Node) []node {
	nodes := make([]node, len(trees))
	for i, tree := range trees {
		nodes[i] = c.compile(tree)
	}
	return nodes
}

func (c *compiler) compile(tree ast.Node) node {
	// The parser shares the middle of a < b < c, so a tree can be far larger than its text.
	const mostNodes = 20_000
	if c.nodes++; c.nodes > mostNodes {
		return c.failf("the expression is too long")
	}
	if path := c.path(tree); path != nil {
		return c.input(path)
	}
	switch t := tree.(type) {
	case *ast.NilNode:
		return constantNode(Value{})
	case *ast.BoolNode:
		return constantNode(boolValue(t.Value))
	case *ast.IntegerNode:
		return constantNode(intValue(int64(t.Value)))
	case *ast.FloatNode:
		return c.decimal(t)
	case *ast.StringNode:
		return constantNode(textValue([]byte(t.Value)))
	case *ast.IdentifierNode:
		return c.variable(t.Value)
	case *ast.PointerNode:
		return c.variable("#" + t.Name)
	case *ast.ChainNode:
		return c.compile(t.Node)
	case *ast.UnaryNode:
		return c.unary(t.Operator, c.compile(t.Node))
	case *ast.BinaryNode:
		return c.binary(t.Operator, c.compile(t.Left), c.compile(t.Right))
	case *ast.ConditionalNode:
		if t.Cond == t.Exp1 {
			return elvis(c.compile(t.Cond), c.compile(t.Exp2))
		}
		return conditional(c.compile(t.Cond), c.compile(t.Exp1), c.compile(t.Exp2))
	case *ast.VariableDeclaratorNode:
		return c.let(t)
	case *ast.MemberNode:
		return c.apply(builtins["get"], c.compile(t.Node), c.compile(t.Property))
	case *ast.SliceNode:
		return c.apply(function{call: slice, takesNull: true}, c.compile(t.Node), c.optional(t.From), c.optional(t.To))
	case *ast.ArrayNode:
		return c.apply(function{call: makeList, takesNull: true}, c.compileAll(t.Nodes)...)
	case *ast.MapNode:
		return c.object(t)
	case *ast.BuiltinNode:
		return c.call(t.Name, t.Arguments)
	case *ast.CallNode:
		return c.callee(t)
	}
	return c.failf("%s cannot be used here", tree)
}

func (c *compiler) optional(tree ast.Node) node {
	if tree == nil {
		return constantNode(Value{})
	}
	return c.compile(tree)
}

// decimal takes the digits as written, as the parser has rounded them.
func (c *compiler) decimal(t *ast.FloatNode) node {
	var v Value
	at := t.Location()
	written := string(c.source[min(at.From, len(c.source)):min(at.To, len(c.source))])
	if f, err := strconv.ParseFloat(written, 64); err != nil || f != t.Value || !v.setNumber([]byte(written)) {
		v.setNumber(strconv.AppendFloat(nil, t.Value, 'g', -1, 64))
	}
	v.float = false
	return constantNode(v)
}

// path gives the input that a tree names, as in a, a.b, $env["a b"] and column("a b"), or nil.
func (c *compiler) path(tree ast.Node) []string {
	switch t := tree.(type) {
	case *ast.IdentifierNode:
		if c.find(t.Value) < 0 && t.Value != "$env" && t.Value != "null" {
			return []string{t.Value}
		}
	case *ast.ChainNode:
		return c.path(t.Node)
	case *ast.CallNode:
		if isName(t.Callee, "column") && len(t.Arguments) == 1 {
			if name, ok := t.Arguments[0].(*ast.StringNode); ok {
				return []string{name.Value}
			}
		}
	case *ast.MemberNode:
		if name, ok := t.Property.(*ast.StringNode); ok {
			if parent := c.path(t.Node); parent != nil || isName(t.Node, "$env") {
				return append(parent, name.Value)
			}
		}
	}
	return nil
}

func isName(tree ast.Node, name string) bool {
	identifier, ok := tree.(*ast.IdentifierNode)
	return ok && identifier.Value == name
}

func (c *compiler) input(path []string) node {
	at := slices.IndexFunc(c.Inputs, func(known []string) bool { return slices.Equal(known, path) })
	if at < 0 {
		at, c.Inputs = len(c.Inputs), append(c.Inputs, path)
	}
	n := valueNode(func(m *Machine) Value { return m.inputs[at] })
	n.input = at + 1
	return n
}

func (c *compiler) find(name string) int {
	for _, v := range slices.Backward(c.scope) {
		if v.name == name {
			return v.at
		}
	}
	return -1
}

// declare brings variables into scope, and gives the position of the first.
func (c *compiler) declare(names ...string) int {
	for _, name := range names {
		c.scope = append(c.scope, variable{name, c.variables})
		c.variables++
	}
	return c.variables - len(names)
}

func (c *compiler) variable(name string) node {
	switch at := c.find(name); {
	case at >= 0:
		return valueNode(func(m *Machine) Value { return m.variables[at] })
	case name == "null":
		return constantNode(Value{})
	case name == "$env":
		return c.failf(`$env needs a column's name in quotes, as in $env["Frei ab"]`)
	}
	return c.failf("%s has no value here", name)
}

func (c *compiler) let(t *ast.VariableDeclaratorNode) node {
	value := c.compile(t.Value)
	at := c.declare(t.Name)
	body := c.compile(t.Expr)
	c.scope = c.scope[:len(c.scope)-1]
	return valueNode(func(m *Machine) Value {
		m.variables[at] = value.eval(m)
		return body.eval(m)
	})
}

func conditional(condition, then, otherwise node) node {
	return valueNode(func(m *Machine) Value {
		if condition.test(m) == yes {
			return then.eval(m)
		}
		return otherwise.eval(m)
	})
}

// elvis is a ?: b, which gives b where a is empty or false.
func elvis(value, otherwise node) node {
	return valueNode(func(m *Machine) Value {
		if v := value.eval(m); !v.isEmpty() && (v.kind != boolean || v.n != 0) {
			return v
		}
		return otherwise.eval(m)
	})
}

func (c *compiler) object(t *ast.MapNode) node {
	var args []node
	for _, pair := range t.Pairs {
		if pair, ok := pair.(*ast.PairNode); ok {
			args = append(args, c.compile(pair.Key), c.compile(pair.Value))
		}
	}
	return c.apply(function{call: makeObject, takesNull: true}, args...)
}

func (c *compiler) callee(t *ast.CallNode) node {
	switch callee := t.Callee.(type) {
	case *ast.IdentifierNode:
		return c.call(callee.Value, t.Arguments)
	case *ast.MemberNode:
		if name, ok := callee.Property.(*ast.StringNode); ok {
			return c.method(callee.Node, name.Value, t.Arguments)
		}
	}
	return c.failf("%s is not a function", t.Callee)
}

func (c *compiler) call(name string, args []ast.Node) node {
	f, known := builtins[name]
	if own, found := c.functions[name]; found {
		f = function{most: many, call: callOwn(name, own), takesNull: true, impure: true}
	} else if visit, found := loops[name]; found {
		return c.loop(name, visit, args)
	} else if name == "column" {
		return c.failf(`column needs a name in quotes, as in column("Frei ab")`)
	} else if !known {
		names := slices.Concat(slices.Sorted(maps.Keys(c.functions)), slices.Sorted(maps.Keys(builtins)), slices.Sorted(maps.Keys(loops)))
		return c.failf("unknown function %s%s", name, suggest.DidYouMean(name, append(names, "column")))
	}
	if err := f.accepts(len(args)); err != nil {
		return c.failf("%s %w", name, err)
	}
	nodes := c.compileAll(args)
	if name == "date" && c.functions[name] == nil {
		return c.date(nodes)
	}
	return c.apply(f, nodes...)
}

// function is a built-in function or method. The counts leave out a method's receiver.
type function struct {
	least, most int
	// call must not keep args.
	call func(m *Machine, args []Value) Value
	// takesNull says that call deals with null. Otherwise a null argument gives null.
	takesNull, impure bool
}

const many = 1 << 20

func (f *function) accepts(count int) error {
	switch {
	case count >= f.least && count <= f.most:
		return nil
	case f.least == 1 && f.most == 1:
		return errors.New("takes 1 argument")
	case f.least == f.most:
		return fmt.Errorf("takes %d arguments", f.least)
	case f.most == many:
		return fmt.Errorf("takes %d or more arguments", f.least)
	}
	return fmt.Errorf("takes %d to %d arguments", f.least, f.most)
}

func (c *compiler) apply(f function, args ...node) node {
	n := valueNode(func(m *Machine) (result Value) {
		start, missing := len(m.stack), false
		for i := range args {
			v := args[i].eval(m)
			m.stack, missing = append(m.stack, v), missing || v.kind == null
		}
		if m.err == nil && (f.takesNull || !missing) {
			result = f.call(m, m.stack[start:])
		}
		m.stack = m.stack[:start]
		return result
	})
	if f.impure {
		c.Pure = false
		return n
	}
	return c.fold(n, args...)
}

func callOwn(name string, own Function) func(*Machine, []Value) Value {
	return func(m *Machine, args []Value) (result Value) {
		// A function that does not expect nil must not end the run.
		defer func() {
			if cause := recover(); cause != nil {
				result = m.failf("%s failed: %s", name, strings.TrimSpace(fmt.Sprint(cause)))
			}
		}()
		plain := make([]any, len(args))
		for i, arg := range args {
			plain[i] = m.made(arg).Go()
		}
		x, err := own(plain...)
		if err != nil {
			return m.failf("%s: %w", name, err)
		}
		return m.of(x)
	}
}
