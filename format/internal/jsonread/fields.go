package jsonread

import (
	"encoding/binary"
	"slices"

	"github.com/garner/garner/format/internal/flatten"
	"github.com/garner/garner/record"
)

// member is a name at one place in the records' nesting.
type member struct {
	next   guess // what followed it last time
	first  guess // what its object began with last time
	field  int   // its place in a row, or -1
	valued bool  // it has been something other than null or a flattened object
	whole  bool  // its objects are JSON values, and are not flattened

	path     []string
	children map[string]*member
	twin     *member // takes the value if a record gives this one two
}

// literal is some bytes, held so that they are quick to compare.
type literal struct {
	words, masks [2]uint64
	text         []byte
}

// literalBytes is how much of a literal is held in words.
const literalBytes = 16

func (l *literal) set(text []byte) {
	var head [literalBytes]byte
	size := copy(head[:], text)
	l.text = append(l.text[:0], text...)
	l.words = [2]uint64{binary.LittleEndian.Uint64(head[:]), binary.LittleEndian.Uint64(head[8:])}
	l.masks = [2]uint64{1<<(8*size) - 1, 1<<(8*max(size-8, 0)) - 1}
}

// starts compares the words alone, with literalBytes of the input.
func (l *literal) starts(head []byte) bool {
	return (binary.LittleEndian.Uint64(head)^l.words[0])&l.masks[0]|
		(binary.LittleEndian.Uint64(head[8:])^l.words[1])&l.masks[1] == 0
}

// guess holds the bytes, such as `, "name": `, that led from one value to the next in an earlier
// record. Where they come again, they need be neither checked nor looked up.
type guess struct {
	literal
	to *member
}

const maxGuessBytes = 256

func (g *guess) learn(lead []byte, to *member) {
	if len(lead) <= maxGuessBytes {
		g.to = to
		g.set(lead)
	}
}

// fields is the tree of the members met so far, and the schema that it flattens to.
type fields struct {
	root   member
	lists  []string
	leaves []*member
	wanted func(record.Field) bool // nil wants all
	given  []int                   // the leaves that the schema has
	schema *record.Schema          // nil once the leaves have changed
	absent []record.Value          // a cell for each leaf, of a record that mentions nothing
}

func (f *fields) addChild(parent *member, name string) *member {
	child := &member{field: -1, path: append(slices.Clip(parent.path), name)}
	child.whole = flatten.Among(f.lists, child.path)
	if parent.children == nil {
		parent.children = map[string]*member{}
		f.schema = nil
	}
	parent.children[name] = child
	return child
}

func (f *fields) addLeaf(m *member) {
	m.field, f.leaves, f.schema = len(f.leaves), append(f.leaves, m), nil
}

// nullObject reports whether m has only ever been an object or null, and so needs no field of its own.
func (m *member) nullObject() bool { return !m.valued && m.children != nil }

// settle makes a schema of the leaves, which it may renumber.
func (f *fields) settle() {
	f.schema, f.absent, f.given = &record.Schema{Documents: true, EmptyText: true}, f.absent[:0], f.given[:0]
	all := f.leaves
	f.leaves = f.leaves[:0]
	for _, m := range all {
		if m.field = -1; !m.nullObject() {
			m.field, f.leaves = len(f.leaves), append(f.leaves, m)
			f.absent = append(f.absent, record.Value{Kind: record.Absent})
			if field := flatten.Field(m.path); f.wanted == nil || f.wanted(field) {
				f.schema.Fields, f.given = append(f.schema.Fields, field), append(f.given, m.field)
			}
		}
	}
}
