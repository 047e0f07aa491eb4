// Package resource finds typed resources in JSON messages, however they are nested, and makes rows of them.
//
// A resource is an object with an id, under a key that names a type. Between that key and the object
// there may be arrays and maps of positions, such as {"A1": ...}. All other keys are walked through.
package resource

import (
	"errors"
	"fmt"
	"regexp"

	"github.com/garner/garner/internal/jsontree"
	"github.com/garner/garner/record"
)

// Rules say what to look for.
type Rules struct {
	// ID is the field that identifies a resource.
	ID string
	// Keys gives the type of the resources under each key.
	Keys map[string]string
	// Root, if not empty, is the type of the message's outermost object.
	Root string
	// Commands holds the keys whose value is found whole, and not walked.
	Commands map[string]bool
	// Position matches the keys that are positions. Nil means a letter and digits.
	Position *regexp.Regexp
}

// Found is a resource or a command.
type Found struct {
	// Type is a resource's type, or a command's key.
	Type    string
	Command bool
	// ID is null for a command.
	ID record.Value
	// Parent is the place in the list of the nearest resource around this one, or -1.
	Parent int
	// Position is the last position on the way from the parent, or nil.
	Position []byte
	Object   Object
}

// Object is a value in the body that a [Finder] read last.
type Object struct{ node jsontree.Node }

// Finder reads one body at a time. What it gives is valid until the next.
type Finder struct {
	rules Rules
	tree  jsontree.Tree
	found []Found
	// ids holds for each node that is a resource the node of its id, and 0 for any other.
	ids      []jsontree.Node
	messages []Object
	fault    error
}

// NewFinder gives a finder for one goroutine.
func NewFinder(rules Rules) *Finder { return &Finder{rules: rules} }

// Read gives the messages in a body: the object that it is, or each object of the array that it is.
func (f *Finder) Read(body []byte) ([]Object, error) { return f.ReadThrough(body, "") }

// ReadThrough is Read, but leaves what follows the named field of a body that is one object unread and unchecked.
func (f *Finder) ReadThrough(body []byte, last string) ([]Object, error) {
	t := &f.tree
	if err := t.ParseThrough(body, last); err != nil {
		return nil, err
	}
	f.messages, f.ids = f.messages[:0], append(f.ids[:0], make([]jsontree.Node, t.End(jsontree.Root))...)
	if !f.gather(jsontree.Root) {
		return nil, errors.New("a message must be a JSON object, or an array of them")
	}
	return f.messages, nil
}

func (f *Finder) gather(n jsontree.Node) (fine bool) {
	switch f.tree.Kind(n) {
	case '{':
		f.messages = append(f.messages, Object{n})
	case '[':
		for item := range f.tree.Members(n) {
			if f.tree.Kind(item) != 'n' && !f.gather(item) {
				return false
			}
		}
	default:
		return false
	}
	return true
}

// Find gives the resources and commands of a message, in its order, each before those inside it.
func (f *Finder) Find(message Object) ([]Found, error) {
	f.found, f.fault = f.found[:0], nil
	f.walk(message.node, f.rules.Root, -1, nil)
	return f.found, f.fault
}

func (f *Finder) walk(n jsontree.Node, kind string, parent int, position []byte) {
	t := &f.tree
	if kind != "" {
		if id := t.Member(n, f.rules.ID); t.Nested(id) {
			f.fault = fmt.Errorf("the %s of a %s is an object or an array, not a text or a number", f.rules.ID, kind)
		} else if t.Kind(id) != 'n' {
			f.ids[n] = id
			f.found = append(f.found, Found{Type: kind, ID: f.scalar(id), Parent: parent, Position: position, Object: Object{n}})
			kind, parent, position = "", len(f.found)-1, nil
		}
	}
	for m := range t.Members(n) {
		if !t.Nested(m) {
			continue
		}
		name := t.Name(m)
		switch named := f.rules.Keys[string(name)]; {
		case t.Kind(n) == '[':
			f.walk(m, kind, parent, position)
		case f.rules.Commands[string(name)]:
			f.found = append(f.found, Found{Type: string(name), Command: true, Parent: parent, Position: position, Object: Object{m}})
		case named == "" && f.isPosition(name):
			f.walk(m, kind, parent, name)
		default:
			f.walk(m, named, parent, position)
		}
	}
}

func (f *Finder) isPosition(name []byte) bool {
	if f.rules.Position != nil {
		return f.rules.Position.Match(name)
	}
	if len(name) < 2 || (name[0]|0x20)-'a' > 'z'-'a' {
		return false
	}
	for _, c := range name[1:] {
		if c-'0' > 9 {
			return false
		}
	}
	return true
}

func (f *Finder) scalar(n jsontree.Node) record.Value {
	kind := record.Number
	switch f.tree.Kind(n) {
	case 'n':
		return record.Value{}
	case '{', '[':
		return record.Value{Kind: record.JSON, Data: f.tree.Raw(n)}
	case '"':
		kind = record.Text
	case 't', 'f':
		kind = record.Bool
	}
	return record.Value{Kind: kind, Data: f.tree.Text(n)}
}

// Offset gives the place in the body, after any byte-order mark, at which an object starts.
func (f *Finder) Offset(o Object) int32 { return f.tree.Offset(o.node) }

// Value gives the value at a path of keys from an object. It is Absent if there is none.
func (f *Finder) Value(from Object, path ...string) record.Value {
	n := from.node
	for _, key := range path {
		if n = f.tree.Member(n, key); n == jsontree.None {
			return record.Value{Kind: record.Absent}
		}
	}
	return f.scalar(n)
}

// Items visits what an object has under a key: the items of an array, counted from 1; the values
// of a map of objects or arrays, each at its key; or else the one value, with no position.
func (f *Finder) Items(of Object, key string, visit func(item Object, position record.Value)) {
	t := &f.tree
	n := t.Member(of.node, key)
	each := func(n jsontree.Node, position func(int64) record.Value) {
		if t.Kind(n) == '[' {
			count := int64(0)
			for item := range t.Members(n) {
				if count++; t.Kind(item) != 'n' {
					visit(Object{item}, position(count))
				}
			}
		} else if t.Kind(n) != 'n' {
			visit(Object{n}, position(0))
		}
	}
	if !f.isMap(n) {
		each(n, func(count int64) record.Value {
			if count == 0 {
				return record.Value{}
			}
			return record.IntValue(count)
		})
		return
	}
	for m := range t.Members(n) {
		each(m, func(int64) record.Value { return record.Value{Kind: record.Text, Data: t.Name(m)} })
	}
}

func (f *Finder) isMap(n jsontree.Node) bool {
	if f.tree.Kind(n) != '{' {
		return false
	}
	for m := range f.tree.Members(n) {
		if !f.tree.Nested(m) && f.tree.Kind(m) != 'n' {
			return false
		}
	}
	return true
}
