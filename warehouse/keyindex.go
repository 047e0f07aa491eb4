package warehouse

import (
	"bytes"
	"cmp"
	"encoding/binary"
	"math/bits"
	"runtime"
	"slices"

	"golang.org/x/sync/errgroup"

	"github.com/garner/garner/record"
)

// keyIndex is all that a load keeps in memory for each row that it has parsed.
type keyIndex struct {
	blocks []*block
	// refs has the rows in order of key, and equal keys in input order, once sorted.
	refs []ref
}

// block is the index of one batch.
type block struct {
	// origin is the schema of the source records in the spool, and readings how steps read them.
	origin   *record.Schema
	readings map[string]record.Reading

	part *part
	// keys holds the encoded keys. Row i has those from keyEnds[i] to keyEnds[i+1].
	keys    []byte
	keyEnds []uint32
	notes   []rowNote
	// firstSeq is the first row's Seq in a bulk, and spoolAt its place in the spool otherwise.
	firstSeq, spoolAt int64
	firstLine         int64
}

// rowNote is what is known of a row without reading it back.
type rowNote struct {
	hash     int64  // HashColumn
	raw      uint64 // for the digest
	spoolEnd uint32 // after the block's spoolAt
	line     uint32 // after the block's firstLine
	spelling uint32 // a hash of the key as typed, or 0 if that is its canonical spelling
}

// ref points to a row, and holds the first bytes of its key so that sorting seldom follows it.
type ref struct {
	prefix     uint64
	block, row uint32
}

func (r ref) position() uint64 { return uint64(r.block)<<32 | uint64(r.row) }

func inputOrder(a, b ref) int { return cmp.Compare(a.position(), b.position()) }

func newBlock(rows int) *block { return &block{keyEnds: make([]uint32, 1, rows+1)} }

func (b *block) len() int { return len(b.keyEnds) - 1 }

// addKey adds a row whose key is at the given positions.
func (b *block) addKey(row []record.Value, positions []int) {
	b.keys = appendKey(b.keys, row, positions)
	b.keyEnds = append(b.keyEnds, uint32(len(b.keys)))
}

func (b *block) key(row uint32) []byte { return b.keys[b.keyEnds[row]:b.keyEnds[row+1]] }

func (x *keyIndex) key(r ref) []byte { return x.blocks[r.block].key(r.row) }

func (x *keyIndex) keys(refs []ref) [][]byte {
	keys := make([][]byte, len(refs))
	for i, r := range refs {
		keys[i] = x.key(r)
	}
	return keys
}

func (x *keyIndex) note(r ref) *rowNote { return &x.blocks[r.block].notes[r.row] }

// ordinal numbers the parsed rows in input order, from 1.
func (x *keyIndex) ordinal(r ref) int64 { return x.blocks[r.block].firstSeq + int64(r.row) }

func (x *keyIndex) line(r ref) int64 { return x.blocks[r.block].firstLine + int64(x.note(r).line) }

func (x *keyIndex) sameKey(a, b ref) bool {
	return a.prefix == b.prefix && bytes.Equal(x.key(a), x.key(b))
}

// setIntKey changes the key of a keyless table's row, and gives the row's new ref.
func (x *keyIndex) setIntKey(r ref, key int64) ref {
	r.prefix = prefixOf(appendIntKey(x.key(r)[:0], key))
	return r
}

func (x *keyIndex) contains(key []byte) bool {
	_, found := slices.BinarySearchFunc(x.refs, key, func(r ref, key []byte) int { return bytes.Compare(x.key(r), key) })
	return found
}

func prefixOf(key []byte) uint64 {
	if len(key) >= 8 {
		return binary.BigEndian.Uint64(key)
	}
	var padded [8]byte
	copy(padded[:], key)
	return binary.BigEndian.Uint64(padded[:])
}

func (x *keyIndex) sort() {
	count := 0
	for _, b := range x.blocks {
		count += b.len()
	}
	x.refs = make([]ref, 0, count)
	ascending := true
	for i, b := range x.blocks {
		for row := range uint32(b.len()) {
			r := ref{prefix: prefixOf(b.key(row)), block: uint32(i), row: row}
			if ascending && len(x.refs) > 0 {
				ascending = x.compare(x.refs[len(x.refs)-1], r, 0) < 0
			}
			x.refs = append(x.refs, r)
		}
	}
	if !ascending {
		var helpers errgroup.Group
		helpers.SetLimit(runtime.GOMAXPROCS(0))
		x.radixSort(x.refs, make([]ref, count), 0, &helpers)
		_ = helpers.Wait() // they cannot fail
	}
}

// compare orders refs whose keys agree before depth, and whose prefixes were taken from there.
func (x *keyIndex) compare(a, b ref, depth int) int {
	if a.prefix != b.prefix {
		return cmp.Compare(a.prefix, b.prefix)
	}
	keyA, keyB := x.key(a), x.key(b)
	depth = min(depth, len(keyA), len(keyB))
	return cmp.Or(bytes.Compare(keyA[depth:], keyB[depth:]), inputOrder(a, b))
}

// radixSort deals refs out by the first byte in which their prefixes differ, and sorts each pile.
// If helpers is not nil, they take the piles.
func (x *keyIndex) radixSort(refs, scratch []ref, depth int, helpers *errgroup.Group) {
	if len(refs) <= 32 {
		x.insertionSort(refs, depth)
		return
	}
	var differing uint64
	for _, r := range refs {
		differing |= r.prefix ^ refs[0].prefix
	}
	if differing == 0 {
		x.sortDeeper(refs, scratch, depth+8)
		return
	}
	shift := max(bits.Len64(differing)-8, 0)
	var ends [256]int
	for _, r := range refs {
		ends[byte(r.prefix>>shift)]++
	}
	start := 0
	for i, count := range ends {
		ends[i], start = start, start+count
	}
	for _, r := range refs {
		pile := byte(r.prefix >> shift)
		scratch[ends[pile]] = r
		ends[pile]++
	}
	copy(refs, scratch)
	start = 0
	for _, end := range ends {
		pile, room := refs[start:end], scratch[start:end]
		if start = end; len(pile) > 1000 && helpers != nil {
			helpers.Go(func() error { x.radixSort(pile, room, depth, nil); return nil })
		} else if len(pile) > 1 {
			x.radixSort(pile, room, depth, nil)
		}
	}
}

// sortDeeper sorts refs with equal prefixes by the eight bytes from depth on.
func (x *keyIndex) sortDeeper(refs, scratch []ref, depth int) {
	const deepest = 256 // bounds the recursion
	prefix, longer := refs[0].prefix, false
	for i, r := range refs {
		key := x.key(r)
		refs[i].prefix = prefixOf(key[min(depth, len(key)):])
		longer = longer || len(key) > depth
	}
	if longer && depth < deepest {
		x.radixSort(refs, scratch, depth, nil)
	} else {
		slices.SortFunc(refs, func(a, b ref) int { return x.compare(a, b, depth) })
	}
	for i := range refs {
		refs[i].prefix = prefix
	}
}

func (x *keyIndex) insertionSort(refs []ref, depth int) {
	for i := 1; i < len(refs); i++ {
		r, at := refs[i], i
		for ; at > 0 && (refs[at-1].prefix > r.prefix || refs[at-1].prefix == r.prefix && x.compare(refs[at-1], r, depth) > 0); at-- {
			refs[at] = refs[at-1]
		}
		refs[at] = r
	}
}

// sortedKeys shows a sorted index to a bulk.
type sortedKeys struct {
	index *keyIndex
	types []record.Kind
	// ranks holds, by block, how many rows before each are written. It is nil if all are.
	ranks [][]uint32
}

// readAhead is how many keys are brought into the cache at once.
const readAhead = 64

// touch reads the keys of refs. In sorted order each is a cache miss, and only in a loop as tight as
// this one does the processor wait for many at once.
//
//go:noinline
func (x *keyIndex) touch(refs []ref) (sum byte) {
	for _, r := range refs {
		key := x.key(r)
		sum += key[0] + key[len(key)-1]
	}
	return sum
}

func (k *sortedKeys) Len() int { return len(k.index.refs) }

func (k *sortedKeys) At(i int, parts []KeyPart) int64 {
	r := k.index.refs[i]
	b := k.index.blocks[r.block]
	if len(k.types) == 1 && k.types[0] == record.Int {
		parts[0].Int = int64(r.prefix ^ signBit)
	} else {
		if i%readAhead == 0 {
			k.index.touch(k.index.refs[i:min(i+readAhead, len(k.index.refs))])
		}
		decodeKey(parts, k.types, b.key(r.row))
	}
	if k.ranks != nil {
		return b.firstSeq + int64(k.ranks[r.block][r.row])
	}
	return b.firstSeq + int64(r.row)
}
