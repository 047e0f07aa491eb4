package search

import (
	"bytes"
	"cmp"
	"encoding/binary"
	"math"
	"math/bits"

	"github.com/garner/garner/record"
)

// Column holds what it takes to filter and sort rows by one of their cells.
type Column struct {
	// Dictionary is nil if the column has many values. It then has a key for each row, unless its kind is Null.
	Dictionary *Dictionary

	// kind is Null if the values have no order, or one of them is of another kind.
	kind record.Kind
	keys []uint64
	// rough says that different values may share a key.
	rough bool
}

// Floats gives a column of so many rows, of which those that value gives NaN for are null.
func Floats(rows int, value func(row int) float64) *Column {
	c := &Column{kind: record.Float, keys: make([]uint64, rows)}
	for row := range c.keys {
		if f := value(row); !math.IsNaN(f) {
			c.keys[row] = floatKey(f)
		}
	}
	return c
}

// Sorts reports whether the column can be in an [Order]. It may be nil.
func (c *Column) Sorts() bool { return c != nil && c.kind != record.Null }

// Exact reports whether the column can tell any two of its values apart. It may be nil.
func (c *Column) Exact() bool { return c.Sorts() && !c.rough }

// Size gives about how many bytes of memory the column takes.
func (c *Column) Size() int {
	if d := c.Dictionary; d != nil {
		return 2*len(d.codes) + len(d.Entries)*maxEntryBytes
	}
	return 8 * len(c.keys)
}

func (c *Column) successor() *Column {
	next := *c
	if c.Dictionary != nil {
		next.Dictionary = c.Dictionary.successor()
	}
	return &next
}

func (c *Column) add(row int, v record.Value) {
	if v.Kind != c.kind && !v.IsNull() {
		c.kind, c.keys = record.Null, nil
	}
	if d := c.Dictionary; d != nil {
		if d.add(row, v) {
			return
		}
		c.dropDictionary()
	}
	if c.kind != record.Null {
		c.keys = append(padded(c.keys, row), c.key(v))
	}
}

func (c *Column) dropDictionary() {
	d := c.Dictionary
	if c.Dictionary = nil; c.kind == record.Null {
		return
	}
	keys := make([]uint64, len(d.Entries))
	for code, entry := range d.Entries {
		keys[code] = c.key(entry.Value)
	}
	c.keys = make([]uint64, len(d.codes))
	for row, code := range d.codes {
		c.keys[row] = keys[code]
	}
}

func (c *Column) key(v record.Value) uint64 {
	if v.IsNull() {
		return 0
	}
	key, whole := keyOf(v)
	c.rough = c.rough || !whole || key == 0
	return max(key, 1)
}

func (c *Column) pad(rows int) {
	if d := c.Dictionary; d != nil {
		d.pad(rows)
	} else if c.kind != record.Null {
		c.keys = padded(c.keys, rows)
	}
}

const signBit = 1 << 63

// keyOf gives a number that sorts as a canonical value does. Of text it holds only the start, and is then not whole.
func keyOf(v record.Value) (key uint64, whole bool) {
	switch v.Kind {
	case record.Int:
		return uint64(v.Int()) ^ signBit, true
	case record.Decimal, record.Float:
		return floatKey(v.Float()), true
	case record.Date, record.Timestamp, record.Instant:
		return uint64(v.Time().UnixMicro()) ^ signBit, true
	}
	var head [8]byte
	copy(head[:], v.Data)
	return binary.BigEndian.Uint64(head[:]), false
}

func floatKey(f float64) uint64 {
	if f < 0 {
		return ^math.Float64bits(f)
	}
	return math.Float64bits(f) | signBit
}

// Compare sorts two canonical values by their kinds, and then as SQL does.
func Compare(a, b record.Value) int {
	if a.Kind != b.Kind {
		return cmp.Compare(a.Kind, b.Kind)
	}
	if x, whole := keyOf(a); whole {
		y, _ := keyOf(b)
		return cmp.Compare(x, y)
	}
	return bytes.Compare(a.Data, b.Data)
}

// Between gives the rows whose value is from low to high, which are null for no bound. Only an exact column takes a bound.
func (c *Column) Between(low, high record.Value) Set {
	if c.Dictionary != nil {
		return c.Matching(func(v record.Value) bool { return Compare(v, low) >= 0 && (high.IsNull() || Compare(v, high) <= 0) })
	}
	first, _ := keyOf(low)
	last, _ := keyOf(high)
	if first = max(first, 1); high.IsNull() {
		last = math.MaxUint64
	}
	if first > last {
		return NewSet(len(c.keys))
	}
	return c.among(FullSet(len(c.keys)), first, last-first)
}

// among gives those of some rows whose key is from first to first+span, which may wrap around.
func (c *Column) among(rows Set, first, span uint64) Set {
	outside := func(key uint64) uint64 {
		_, borrow := bits.Sub64(span, key-first, 0)
		return borrow
	}
	found := make(Set, len(rows))
	for i, word := range rows {
		var failed uint64
		if keys := c.keys[i*64:]; len(keys) >= 64 && bits.OnesCount64(word) >= denseRows {
			for at := 0; at < 64; at += 4 {
				four := keys[at : at+4]
				failed = failed>>4 | (outside(four[3])<<3|outside(four[2])<<2|outside(four[1])<<1|outside(four[0]))<<60
			}
		} else {
			for rest := word; rest != 0; rest &= rest - 1 {
				failed |= rest & -rest & -outside(keys[bits.TrailingZeros64(rest)])
			}
		}
		found[i] = word &^ failed
	}
	return found
}

// Matching gives the rows of a column with a dictionary whose value is not null, and passes a test.
func (c *Column) Matching(passes func(record.Value) bool) Set {
	var codes []uint16
	for code, entry := range c.Dictionary.Entries {
		if code > 0 && passes(entry.Value) {
			codes = append(codes, uint16(code))
		}
	}
	return c.Dictionary.Rows(codes)
}
