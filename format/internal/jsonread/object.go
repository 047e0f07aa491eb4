package jsonread

import (
	"bytes"
	"encoding/binary"
	"slices"

	"github.com/garner/garner/format"
	scan "github.com/garner/garner/internal/jsonscan"
	"github.com/garner/garner/record"
)

// The faults of a record that is good JSON.
const (
	notObject = scan.TooDeep + 1 + iota
	tooWide
)

// flattener turns records into rows.
type flattener struct {
	fields
	row     []record.Value
	buffer  []byte // strings that had escapes
	checked bool   // the whole record is known to be good JSON

	mold    mold
	places  [maxCast]place
	tracing bool // spans is filled, for a mold
	spans   []span
}

// flatten fills the row from the record d.
func (f *flattener) flatten(d []byte) (int, scan.Fault) {
	f.checked, f.spans = false, f.spans[:0]
	i := scan.Space(d, 0)
	if scan.At(d, i) != '{' {
		if end, fault := check(d); fault != scan.OK {
			return end, fault
		}
		return i, notObject
	}
	i, fault := f.object(&f.root, d, i+1, format.MaxDepth-1)
	if fault == scan.OK && i < len(d) {
		return check(d)
	}
	return i, fault
}

// check makes sure that d is one value and nothing else.
func check(d []byte) (int, scan.Fault) {
	i, fault := scan.Value(d, scan.Space(d, 0), format.MaxDepth)
	if fault == scan.OK {
		if i = scan.Space(d, i); i < len(d) {
			return i, scan.Unexpected
		}
	}
	return i, fault
}

// object reads the members of an object whose brace is before i. It is the hot loop of a load,
// so it spells out the usual cases and leaves all others to calls.
func (f *flattener) object(parent *member, d []byte, i, depth int) (int, scan.Fault) {
	var fault scan.Fault
	for g := &parent.first; ; {
		m := g.to
		// Words may be loaded from beyond the record's end, as far as its chunk goes.
		if size := len(g.text); m != nil && i+size < len(d) && i+literalBytes <= cap(d) && g.starts(d[i:i+literalBytes]) &&
			(size <= literalBytes || bytes.Equal(d[i:i+size], g.text)) && d[i+size] > ' ' {
			i += size
		} else if scan.At(d, i) == '}' {
			return i + 1, scan.OK
		} else if m, i, fault = f.name(parent, g, d, i); m == nil {
			return i, fault
		}
		g = &m.next
		value := i

		var kind record.Kind
		var data []byte
		switch c := scan.At(d, i); {
		case c == '"':
			start := i + 1
			for i = start; i < len(d) && i+8 <= cap(d); i += 8 {
				if n := scan.Special(binary.LittleEndian.Uint64(d[i : i+8])); n < 8 {
					i += n
					break
				}
			}
			if scan.At(d, i) != '"' {
				i = scan.Run(d, min(i, len(d)))
			}
			if kind = record.Text; scan.At(d, i) == '"' {
				data, i = d[start:i:i], i+1
			} else {
				data, i, fault = f.unescape(d, start, i)
			}
		case c-'0' <= 9 || c == '-':
			start := i
			i, fault = scan.Number(d, i)
			kind, data = record.Number, d[start:i:i]
		case c == '{' && !m.whole && depth > 0 && scan.At(d, scan.Space(d, i+1)) != '}':
			if i, fault = f.object(m, d, i+1, depth-1); fault != scan.OK {
				return i, fault
			}
			continue
		default:
			start := i
			i, fault = scan.Value(d, i, depth)
			if kind = kinds[c]; kind != record.Null {
				data = d[start:i:i]
			}
		}
		if fault != scan.OK {
			return i, fault
		}
		if f.tracing {
			f.spans = append(f.spans, span{m, value, i, depth})
		}
		if m.valued && f.row[m.field].Kind == record.Absent {
			f.row[m.field] = record.Value{Kind: kind, Data: data}
		} else if !f.place(m, record.Value{Kind: kind, Data: data}) {
			return i, tooWide
		}
	}
}

var kinds = [256]record.Kind{'t': record.Bool, 'f': record.Bool, '[': record.JSON, '{': record.JSON}

// name reads from the end of one value to the start of the next, and remembers the way in g.
// It gives no member at the object's end or at a fault.
func (f *flattener) name(parent *member, g *guess, d []byte, start int) (*member, int, scan.Fault) {
	i := scan.Space(d, start)
	if scan.At(d, i) == '}' {
		return nil, i + 1, scan.OK
	}
	if g != &parent.first {
		if scan.At(d, i) != ',' {
			return nil, i, scan.Unexpected
		}
		i = scan.Space(d, i+1)
	}
	if scan.At(d, i) != '"' {
		return nil, i, scan.Unexpected
	}
	grown, i, fault := scan.AppendString(f.buffer, d, i+1)
	name := grown[len(f.buffer):]
	f.buffer = grown[:len(f.buffer)]
	if fault == scan.OK {
		i, fault = scan.Colon(d, i)
	}
	if fault != scan.OK {
		return nil, i, fault
	}
	m := parent.children[string(name)]
	if m == nil {
		// A broken record must not leave columns behind.
		if !f.checked {
			if end, fault := check(d); fault != scan.OK {
				return nil, end, fault
			}
			f.checked = true
		}
		m = f.addChild(parent, string(name))
	}
	g.learn(d[start:i], m)
	return m, i, scan.OK
}

// unescape reads the string that begins at start and is plain up to i.
func (f *flattener) unescape(d []byte, start, i int) (text []byte, end int, fault scan.Fault) {
	from := len(f.buffer)
	f.buffer, end, fault = scan.AppendString(append(f.buffer, d[start:i]...), d, i)
	return slices.Clip(f.buffer[from:]), end, fault
}

// place stores a value whose member has no field yet, has only been null, or has a value already.
// It reports whether there was room.
func (f *flattener) place(m *member, v record.Value) bool {
	if v.Kind == record.Null && m.nullObject() {
		return true
	}
	for m.field >= 0 && f.row[m.field].Kind != record.Absent {
		if held := f.row[m.field]; held.Kind == v.Kind && bytes.Equal(held.Data, v.Data) {
			return true
		}
		if m.twin == nil {
			m.twin = &member{field: -1, path: m.path}
		}
		m = m.twin
	}
	if m.field < 0 {
		if len(f.leaves) == record.MaxColumns {
			return false
		}
		f.addLeaf(m)
		f.row = append(f.row, v)
	}
	f.row[m.field], m.valued = v, m.valued || v.Kind != record.Null
	return true
}
