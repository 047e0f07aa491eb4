package jsonread

import (
	"bytes"
	"encoding/binary"
	"math/bits"
	"slices"

	scan "github.com/garner/garner/internal/jsonscan"
	"github.com/garner/garner/record"
)

// mold is a record without its values. Most inputs repeat one, and a record that fits it needs only its
// values checked. Whatever is unusual about a record, or wrong with it, is left to the flattener.
type mold struct {
	slots []slot
	end   literal
	// sparse says that the slots leave some cells of a row absent.
	sparse bool
}

// slot is a value, and the bytes before it.
type slot struct {
	literal
	size   int // of those bytes; the literal may go on into the value
	cell   int // the value's place in a row, or -1
	depth  int
	quoted bool // it was a string
}

// span is where the flattener has met a value.
type span struct {
	member            *member
	start, end, depth int
}

const (
	// moldSlack is how many bytes a mold may load from beyond a record.
	moldSlack = 32
	// maxCast is the most records that are cast together.
	maxCast = 64
)

// shape makes the mold of a record that has just been flattened, unless it repeats a name.
func (f *flattener) shape(d []byte) {
	m, from, filled := &f.mold, 0, 0
	m.slots = m.slots[:0]
	met := make([]bool, len(f.leaves))
	for _, value := range f.spans {
		s, through := slot{size: value.start - from, cell: -1, depth: value.depth, quoted: d[value.start] == '"'}, value.start
		if !value.member.valued {
			through = value.end // anything but null would change what is known of it
		}
		if field := value.member.field; field >= 0 {
			if met[field] {
				m.slots = m.slots[:0]
				return
			}
			if met[field], s.cell = true, slices.Index(f.given, field); s.cell >= 0 {
				filled++
			}
		}
		s.set(d[from:through])
		m.slots, from = append(m.slots, s), value.end
	}
	m.end.set(d[from:])
	m.sparse = filled < len(f.given)
}

// casting is some records on their way through a mold. They pass each slot together: within one record
// every step waits for the last, but a processor overlaps those of different records.
type casting struct {
	data   []byte // the chunk, to its capacity
	places []place
	rows   []record.Value
	width  int
	slack  int // the capacity that a value has beyond its end
}

// place is how far a record has come, and where it ends.
type place struct{ at, end uint32 }

// cast fills rows from the first of some records that lie in data, and gives how many of them fit.
func (f *flattener) cast(data []byte, records []found, rows []record.Value) int {
	c := casting{data: data[:cap(data)], places: f.places[:0], rows: rows, width: len(f.given)}
	if f.wanted != nil {
		c.slack = moldSlack
	}
	for i := range records {
		raw := records[i].raw
		if cap(raw)-len(raw) < moldSlack {
			break
		}
		start := uint32(cap(data) - cap(raw))
		c.places = append(c.places, place{start, start + uint32(len(raw))})
	}
	for n := 0; n < len(f.mold.slots) && len(c.places) > 0; n++ {
		s := &f.mold.slots[n]
		c.pass(&s.literal, uint32(s.size))
		for i := 0; i < len(c.places); i++ {
			if s.quoted {
				i = c.strings(i, s.cell)
			} else {
				i = c.wholes(i, s.cell)
			}
			if i < len(c.places) && !f.castOther(&c, i, s) {
				c.places = c.places[:i]
			}
		}
	}
	c.pass(&f.mold.end, uint32(len(f.mold.end.text)))
	for i, p := range c.places {
		if p.at != p.end {
			return i
		}
	}
	return len(c.places)
}

// pass moves each record on by size bytes, and gives up those from the first that does not go on with l.
func (c *casting) pass(l *literal, size uint32) {
	data, places := c.data, c.places
	low, high, lowMask, highMask := l.words[0], l.words[1], l.masks[0], l.masks[1]
	for i := range places {
		at := int(places[i].at)
		head := (*[literalBytes]byte)(data[at : at+literalBytes])
		places[i].at += size
		if (binary.LittleEndian.Uint64(head[:])^low)&lowMask|(binary.LittleEndian.Uint64(head[8:])^high)&highMask != 0 || places[i].at > places[i].end {
			c.places = places[:i]
			break
		}
	}
	for i := 0; len(l.text) > literalBytes && i < len(c.places); i++ {
		if !bytes.HasPrefix(data[places[i].at-size:], l.text) {
			c.places = places[:i]
		}
	}
}

// strings takes plain ASCII strings from record i on, and gives the first record that has anything else.
func (c *casting) strings(i, cell int) int {
	data, places := c.data, c.places
	for ; uint(i) < uint(len(places)); i++ {
		start := int(places[i].at) + 1
		end := start
		for {
			words := (*[24]byte)(data[end : end+24])
			a, b := scan.Special(binary.LittleEndian.Uint64(words[:])), scan.Special(binary.LittleEndian.Uint64(words[8:]))
			size := a + (b+scan.Special(binary.LittleEndian.Uint64(words[16:]))&-(b>>3))&-(a>>3)
			if end += size; size < len(words) || end >= int(places[i].end) {
				break
			}
		}
		if end >= int(places[i].end) || data[end] != '"' || data[start-1] != '"' {
			break
		}
		if places[i].at = uint32(end + 1); cell >= 0 {
			v := &c.rows[i*c.width+cell]
			v.Data, v.Kind = data[start:end:end+c.slack], record.Text
		}
	}
	return i
}

// wholes is strings for short whole numbers.
func (c *casting) wholes(i, cell int) int {
	data, places := c.data, c.places
	for ; uint(i) < uint(len(places)); i++ {
		start := int(places[i].at)
		head := (*[9]byte)(data[start : start+9])
		word := binary.LittleEndian.Uint64(head[:]) ^ 0x3030303030303030
		digits := bits.TrailingZeros64(((word+0x7676767676767676)|word)&0x8080808080808080) >> 3
		if !endsValue[head[digits]] || digits == 0 || (byte(word) == 0 && digits > 1) || start+digits >= int(places[i].end) {
			break
		}
		if places[i].at = uint32(start + digits); cell >= 0 {
			v := &c.rows[i*c.width+cell]
			v.Data, v.Kind = data[start:start+digits:start+digits+c.slack], record.Number
		}
	}
	return i
}

var endsValue = [256]bool{',': true, '}': true, '\r': true, '\n': true}

// castOther takes any other value from record i, and reports whether it fits.
func (f *flattener) castOther(c *casting, i int, s *slot) bool {
	d, start := c.data[:c.places[i].end], int(c.places[i].at)
	var end int
	var data []byte
	var fault scan.Fault
	first := scan.At(d, start)
	kind := kinds[first]
	switch {
	case first == '"':
		if kind, end = record.Text, scan.Run(d, start+1); scan.At(d, end) == '"' {
			data, end = d[start+1:end:end], end+1
		} else {
			data, end, fault = f.unescape(d, start+1, end)
		}
	case first-'0' <= 9 || first == '-':
		end, fault = scan.Number(d, start)
		kind, data = record.Number, d[start:end:end]
	case first == '{':
		return false
	default:
		if end, fault = scan.Value(d, start, s.depth); kind != record.Null {
			data = d[start:end:end]
		}
	}
	if c.places[i].at = uint32(end); s.cell >= 0 {
		v := &c.rows[i*c.width+s.cell]
		v.Data, v.Kind = data, kind
	}
	return fault == scan.OK
}
