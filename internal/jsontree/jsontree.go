// Package jsontree parses a JSON text into a flat list of nodes, which can be walked without allocating.
package jsontree

import (
	"bytes"
	"fmt"
	"iter"

	scan "github.com/garner/garner/internal/jsonscan"
)

const maxDepth = 100

// Tree is one parsed text. It reuses its memory, and points into the text.
type Tree struct {
	data  []byte
	nodes []node
	// plain holds the strings that had escapes.
	plain []byte
	// last names the member of the root after which parsing ends, if it is not empty.
	last string
}

// Node is a value's place in a tree.
type Node int32

// The root of every tree, and the node that is not there.
const (
	Root Node = 0
	None Node = -1
)

// span is a part of the text, or of Tree.plain if it is negative.
type span struct{ start, end int32 }

type node struct {
	name, raw, text span
	// next is the first node after this one's members.
	next Node
}

// Parse replaces the tree by that of data, which is under 2 GB.
func (t *Tree) Parse(data []byte) error { return t.ParseThrough(data, "") }

// ParseThrough is Parse, but if the text is an object with the named member, it does not look at what follows that.
func (t *Tree) ParseThrough(data []byte, last string) error {
	t.last = last
	t.data, t.nodes, t.plain = bytes.TrimPrefix(data, []byte("\uFEFF")), t.nodes[:0], t.plain[:0]
	at, fault := t.value(span{}, scan.Space(t.data, 0), maxDepth)
	if fault == scan.OK {
		at = scan.Space(t.data, at)
	}
	switch {
	case fault == scan.OK && at == len(t.data):
		return nil
	case fault == scan.TooDeep:
		return fmt.Errorf("the JSON is nested deeper than the limit of %d levels", maxDepth)
	case fault == scan.Encoding || fault == scan.Surrogate:
		return fmt.Errorf("invalid JSON: the text at byte %d is not valid Unicode in UTF-8", at+1)
	case at >= len(t.data):
		return fmt.Errorf("invalid JSON: it ends too early, after %d bytes", len(t.data))
	}
	return fmt.Errorf("invalid JSON: unexpected %q at byte %d", t.data[at], at+1)
}

func (t *Tree) value(name span, start, depth int) (end int, fault scan.Fault) {
	self := len(t.nodes)
	t.nodes = append(t.nodes, node{name: name})
	var text span
	switch c := scan.At(t.data, start); c {
	case '"':
		text, end, fault = t.text(start + 1)
	case '{', '[':
		end, fault = t.members(start, c+2, depth)
	default:
		end, fault = scan.Value(t.data, start, 0)
		text = span{int32(start), int32(end)}
	}
	n := &t.nodes[self]
	n.raw, n.text, n.next = span{int32(start), int32(end)}, text, Node(len(t.nodes))
	return end, fault
}

func (t *Tree) text(start int) (text span, end int, fault scan.Fault) {
	if end = scan.Run(t.data, start); scan.At(t.data, end) == '"' {
		return span{int32(start), int32(end)}, end + 1, scan.OK
	}
	from := len(t.plain)
	t.plain, end, fault = scan.AppendString(t.plain, t.data, start)
	return span{^int32(from), int32(len(t.plain))}, end, fault
}

func (t *Tree) members(i int, closer byte, depth int) (int, scan.Fault) {
	if depth == 0 {
		return i, scan.TooDeep
	}
	if i = scan.Space(t.data, i+1); scan.At(t.data, i) == closer {
		return i + 1, scan.OK
	}
	for {
		var name span
		var fault scan.Fault
		if closer == '}' {
			if scan.At(t.data, i) != '"' {
				return i, scan.Unexpected
			}
			if name, i, fault = t.text(i + 1); fault == scan.OK {
				i, fault = scan.Colon(t.data, i)
			}
		}
		if fault == scan.OK {
			i, fault = t.value(name, i, depth-1)
		}
		if fault != scan.OK {
			return i, fault
		}
		if depth == maxDepth && t.last != "" && string(t.bytes(name)) == t.last {
			return len(t.data), scan.OK
		}
		switch i = scan.Space(t.data, i); scan.At(t.data, i) {
		case closer:
			return i + 1, scan.OK
		case ',':
			i = scan.Space(t.data, i+1)
		default:
			return i, scan.Unexpected
		}
	}
}

func (t *Tree) bytes(s span) []byte {
	if s.start < 0 {
		return t.plain[^s.start:s.end:s.end]
	}
	return t.data[s.start:s.end:s.end]
}

// Kind gives a value's first byte, and n, as for null, for None.
func (t *Tree) Kind(n Node) byte {
	if n == None {
		return 'n'
	}
	return t.data[t.nodes[n].raw.start]
}

// Nested reports whether a value is an object or an array.
func (t *Tree) Nested(n Node) bool { return t.Kind(n)|0x20 == '{' }

// Name gives the name of an object's member, and nothing for any other value.
func (t *Tree) Name(n Node) []byte { return t.bytes(t.nodes[n].name) }

// Raw gives a value as it is written.
func (t *Tree) Raw(n Node) []byte { return t.bytes(t.nodes[n].raw) }

// Offset gives the place in the text, after any byte-order mark, at which a value starts.
func (t *Tree) Offset(n Node) int32 { return t.nodes[n].raw.start }

// Text gives what a string says, the spelling of a number or a word, and nothing for an object or array.
func (t *Tree) Text(n Node) []byte { return t.bytes(t.nodes[n].text) }

// End gives the first node after n and all that it holds.
func (t *Tree) End(n Node) Node { return t.nodes[n].next }

// Members gives what an object or array holds, in order.
func (t *Tree) Members(n Node) iter.Seq[Node] {
	return func(yield func(Node) bool) {
		for m, end := n+1, t.nodes[n].next; m < end && yield(m); m = t.nodes[m].next {
		}
	}
}

// Member gives the first member of an object that has a name, or None.
func (t *Tree) Member(n Node, name string) Node {
	if t.Kind(n) == '{' {
		for m := range t.Members(n) {
			if string(t.Name(m)) == name {
				return m
			}
		}
	}
	return None
}

// AppendName appends the name of a member, as it is written, and its colon.
func (t *Tree) AppendName(dst []byte, member Node) []byte {
	end := bytes.LastIndexByte(t.data[:t.nodes[member].raw.start], '"')
	start := bytes.LastIndexByte(t.data[:end], '"')
	for t.data[start-1] == '\\' { // the opening quote follows a brace, a comma or white space
		start = bytes.LastIndexByte(t.data[:start], '"')
	}
	return append(append(dst, t.data[start:end+1]...), ':')
}
