package shuffle

import (
	"bytes"
	"context"
	"encoding/binary"
	"errors"

	"github.com/zeebo/xxh3"
)

// PartitionBytes is the size of the partition's number, which a Buffer puts before each key that it gives.
const PartitionBytes = 4

// MaxPairBytes is the most that one key and its value may take.
const MaxPairBytes = 1 << 30

// ErrTooLarge is the error for a pair beyond MaxPairBytes.
var ErrTooLarge = errors.New("a key and its value take over 1 GiB")

// In a block, a pair is its two sizes, its partition, its key and its value. A ref says which block, and where.
const (
	blockBits  = 18
	blockSize  = 1 << blockBits
	headBytes  = 8 + PartitionBytes
	maxBudget  = 2 << 30 // keeps refs within 32 bits
	superseded = 1       // in the place of the partition
	batchSize  = 128
)

// Buffer takes pairs from one goroutine, and spills a sorted run whenever they fill its budget.
type Buffer struct {
	Context context.Context
	Scratch *Scratch
	Budget  int
	// Partition is called once for each pair that is left after combining.
	Partition func(key []byte) (int, error)
	// Combine, if not nil, is applied to equal keys as they arrive.
	Combine Combiner

	err         error
	runs        []Cursor
	blocks      [][]byte
	used, count int
	entries     []entry

	// slots is a hash table with linear probing. A slot is 32 bits of the hash, and the ref plus one.
	slots   []uint64
	waiting []waiting
	staged  []byte
	touched byte // keeps the compiler from dropping the loads that warm the cache
}

// waiting is a pair that has yet to be looked up. Lookups are made in batches, so that their cache misses overlap.
type waiting struct {
	hash            uint32
	keyEnd, pairEnd uint32
}

// Fail makes the buffer's result an error, unless it has one.
func (b *Buffer) Fail(err error) {
	if b.err == nil {
		b.err = err
	}
}

// Err gives the first error, after which pairs are dropped.
func (b *Buffer) Err() error { return b.err }

// Add copies one pair.
func (b *Buffer) Add(key, value []byte) {
	switch {
	case b.err != nil:
	case len(key)+len(value) > MaxPairBytes:
		b.err = ErrTooLarge
	case b.Combine == nil:
		b.store(key, value)
		b.spillIfFull()
	default:
		start := len(b.staged)
		b.staged = append(append(b.staged, key...), value...)
		b.waiting = append(b.waiting, waiting{hash: uint32(xxh3.Hash(key)), keyEnd: uint32(start + len(key)), pairEnd: uint32(len(b.staged))})
		if len(b.waiting) == batchSize || len(b.staged) > blockSize {
			b.lookUp()
			b.spillIfFull()
		}
	}
}

func (b *Buffer) store(key, value []byte) (ref uint32) {
	size, last := headBytes+len(key)+len(value), len(b.blocks)-1
	if last < 0 || cap(b.blocks[last])-len(b.blocks[last]) < size {
		if last >= 0 {
			b.used += cap(b.blocks[last]) - len(b.blocks[last])
		}
		if last++; size > blockSize {
			b.blocks = append(b.blocks, make([]byte, 0, size))
		} else {
			b.blocks = append(b.blocks, newBlock())
		}
	}
	start := len(b.blocks[last])
	b.blocks[last] = b.blocks[last][:start+size]
	room := b.blocks[last][start:]
	binary.LittleEndian.PutUint64(room, uint64(len(key))|uint64(len(value))<<32)
	room[8] = 0
	copy(room[headBytes:], key)
	copy(room[headBytes+len(key):], value)
	b.used, b.count = b.used+size, b.count+1
	return uint32(last<<blockBits | start)
}

// pair gives the key, with the room for its partition before it, and the value.
func (b *Buffer) pair(ref uint32) (key, value []byte) {
	room := b.blocks[ref>>blockBits][ref&(blockSize-1):]
	sizes := binary.LittleEndian.Uint64(room)
	keyEnd := headBytes + int(uint32(sizes))
	end := keyEnd + int(sizes>>32)
	return room[8:keyEnd:keyEnd], room[keyEnd:end:end]
}

func (b *Buffer) lookUp() {
	if 2*(b.count+len(b.waiting)) > len(b.slots) {
		b.grow()
	}
	b.warm()
	start := uint32(0)
	for _, w := range b.waiting {
		b.insert(w.hash, b.staged[start:w.keyEnd], b.staged[w.keyEnd:w.pairEnd:w.pairEnd])
		start = w.pairEnd
	}
	b.waiting, b.staged = b.waiting[:0], b.staged[:0]
}

// warm brings into the cache what the waiting pairs are going to need. The loops that miss it have
// no branch that depends on what they load.
func (b *Buffer) warm() {
	slots, mask := b.slots, uint32(len(b.slots)-1)
	var touched uint64
	for i := range b.waiting {
		touched += slots[b.waiting[i].hash&mask]
	}
	var refs [batchSize]uint32
	found := 0
	for i := range b.waiting {
		hash := b.waiting[i].hash
		at := hash & mask
		for slots[at] != 0 && uint32(slots[at]>>32) != hash {
			at = (at + 1) & mask
		}
		refs[found] = uint32(slots[at]) - 1
		found += int(min(slots[at], 1))
	}
	for _, ref := range refs[:found] {
		touched += uint64(b.touch(ref))
	}
	b.touched = byte(touched)
}

// touch loads the first two cache lines that a pair can lie in.
func (b *Buffer) touch(ref uint32) byte {
	block, at := b.blocks[ref>>blockBits], int(ref&(blockSize-1))
	return block[at] + block[min(at+63, len(block)-1)]
}

func (b *Buffer) insert(hash uint32, key, value []byte) {
	mask := uint32(len(b.slots) - 1)
	at := hash & mask
	for ; b.slots[at] != 0; at = (at + 1) & mask {
		if uint32(b.slots[at]>>32) != hash {
			continue
		}
		heldKey, held := b.pair(uint32(b.slots[at]) - 1)
		if string(heldKey[PartitionBytes:]) != string(key) {
			continue
		}
		var err error
		if value, err = b.Combine(key, held, value); err != nil {
			b.Fail(err)
			return
		}
		if len(value) == len(held) {
			if len(value) > 0 && &value[0] != &held[0] {
				copy(held, value)
			}
			return
		}
		heldKey[0] = superseded
		b.count--
		break
	}
	b.slots[at] = uint64(hash)<<32 | uint64(b.store(key, value)+1)
}

func (b *Buffer) grow() {
	old := b.slots
	b.slots = makeLarge[uint64](max(4*batchSize, 2*len(old)))
	clear(b.slots) // reading fresh pages before writing them would fault each twice
	mask := uint32(len(b.slots) - 1)
	for _, slot := range old {
		if slot != 0 {
			at := uint32(slot>>32) & mask
			for b.slots[at] != 0 {
				at = (at + 1) & mask
			}
			b.slots[at] = slot
		}
	}
}

func (b *Buffer) spillIfFull() {
	table := 8 * len(b.slots)
	if 2*(b.count+batchSize) > len(b.slots) {
		table *= 3 // it is about to double, beside its old self
	}
	if b.count == 0 || b.used+2*entryBytes*b.count+table < min(b.Budget, maxBudget) {
		return
	}
	if sorted := b.sorted(); b.err == nil {
		var run Cursor
		run, b.err = spill(b.Context, b.Scratch, sorted)
		b.runs = append(b.runs, run)
	}
	b.Release()
	clear(b.slots)
}

// Finish gives sorted runs, oldest first, whose keys start with their partition. The last is in
// memory, and valid until Release.
func (b *Buffer) Finish() ([]Cursor, error) {
	if len(b.waiting) > 0 {
		b.lookUp()
	}
	b.slots = nil
	last := b.sorted()
	return append(b.runs, last), b.err
}

// Release lets others have the buffer's memory.
func (b *Buffer) Release() {
	for _, block := range b.blocks {
		if cap(block) == blockSize {
			blockPool.Put((*[blockSize]byte)(block[:blockSize]))
		}
	}
	clear(b.blocks)
	b.blocks, b.used, b.count = b.blocks[:0], 0, 0
}

func (b *Buffer) sorted() Cursor {
	if cap(b.entries) < 2*b.count {
		b.entries = nil // so that it can be collected first
		b.entries = makeLarge[entry](2*b.count + b.count/16)
	}
	b.entries = b.entries[:0]
	var common []byte // what all keys start with, which sorting can pass over
	for i, block := range b.blocks {
		for at := 0; at < len(block) && b.err == nil; {
			ref := uint32(i<<blockBits | at)
			key, value := b.pair(ref)
			if at += 8 + len(key) + len(value); key[0] != superseded {
				var partition int
				partition, b.err = b.Partition(key[PartitionBytes:])
				binary.BigEndian.PutUint32(key, uint32(partition))
				if len(b.entries) == 0 {
					common = key
				}
				for !bytes.HasPrefix(key, common) {
					common = common[:min(len(common)-1, 64)]
				}
				b.entries = append(b.entries, entry{ref: ref})
			}
		}
	}
	b.sort(b.entries, b.entries[len(b.entries):2*len(b.entries)], len(common))
	return &memoryRun{buffer: b, rest: b.entries}
}

type memoryRun struct {
	buffer *Buffer
	rest   []entry
}

func (r *memoryRun) Next() (key, value []byte, err error) {
	if len(r.rest) == 0 {
		return nil, nil, nil
	}
	// The pairs lie all over memory. Touching the next few at once overlaps their cache misses.
	if len(r.rest)%32 == 0 {
		for _, e := range r.rest[:32] {
			r.buffer.touched += r.buffer.touch(e.ref)
		}
	}
	key, value = r.buffer.pair(r.rest[0].ref)
	r.rest = r.rest[1:]
	return key, value, nil
}
