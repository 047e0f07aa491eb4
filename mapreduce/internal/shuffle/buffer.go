package shuffle

import (
	"context"
	"encoding/binary"
	"errors"

	"github.com/garner/garner/mapreduce/internal/short"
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
	sizeBytes  = 8
	headBytes  = sizeBytes + PartitionBytes
	maxBudget  = 2 << 30 // keeps refs within 32 bits
	superseded = 1       // in the place of the partition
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
	// Suffix is put behind each key. It is empty if there is a Combine.
	Suffix []byte

	err         error
	runs        []*File
	blocks      [][]byte
	spare       [][]byte // blocks from before the last spill
	used, count int
	entries     []entry
	table       table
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
	case b.Combine != nil && !b.table.idle:
		b.stage(key, value)
	default:
		b.store(key, value)
		b.spillIfFull()
	}
}

func (b *Buffer) store(key, value []byte) (ref uint32) {
	keySize := len(key) + len(b.Suffix)
	size, last := headBytes+keySize+len(value), len(b.blocks)-1
	// A short key is read as words, which may reach beyond its pair.
	if last < 0 || cap(b.blocks[last])-len(b.blocks[last]) < size+short.Size {
		if last >= 0 {
			b.used += cap(b.blocks[last]) - len(b.blocks[last])
		}
		if last++; size+short.Size > blockSize {
			b.blocks = append(b.blocks, make([]byte, 0, size+short.Size))
		} else {
			b.blocks = append(b.blocks, b.newBlock())
		}
	}
	start := len(b.blocks[last])
	b.blocks[last] = b.blocks[last][:start+size]
	room := b.blocks[last][start:]
	binary.LittleEndian.PutUint64(room, uint64(keySize)|uint64(len(value))<<32)
	room[sizeBytes] = 0
	copy(room[headBytes:], key)
	for i, c := range b.Suffix {
		room[headBytes+len(key)+i] = c
	}
	copy(room[headBytes+keySize:], value)
	b.used, b.count = b.used+size, b.count+1
	return uint32(last<<blockBits | start)
}

// room gives a block from a pair on.
func (b *Buffer) room(ref uint32) []byte { return b.blocks[ref>>blockBits][ref&(blockSize-1):] }

// pair gives the key, with the room for its partition before it, and the value.
func (b *Buffer) pair(ref uint32) (key, value []byte) {
	room := b.room(ref)
	sizes := binary.LittleEndian.Uint64(room)
	keyEnd := headBytes + int(uint32(sizes))
	end := keyEnd + int(sizes>>32)
	return room[sizeBytes:keyEnd:keyEnd], room[keyEnd:end:end]
}

// touch loads the cache lines at the start and the end of a pair that has about the given size.
func (b *Buffer) touch(ref uint32, size int) byte {
	block, at := b.blocks[ref>>blockBits], int(ref&(blockSize-1))
	return block[at] + block[min(at+size-1, len(block)-1)]
}

func (b *Buffer) spillIfFull() {
	if b.used+2*entryBytes*b.count+b.table.size(b.count) >= min(b.Budget, maxBudget) {
		b.spill()
	}
}

func (b *Buffer) spill() {
	if b.count == 0 {
		return
	}
	if sorted := b.sorted(); b.err == nil {
		if b.table.idle {
			sorted = FoldPartitioned(sorted, b.Combine)
		}
		var run *File
		run, b.err = spill(b.Context, b.Scratch, sorted)
		b.runs = append(b.runs, run)
	}
	b.empty()
	clear(b.table.slots)
	b.table.hits, b.table.idle = 0, false
}

// FoldPartitioned is [Fold] for keys that start with their partition, which combine is not given.
func FoldPartitioned(pairs Cursor, combine Combiner) Cursor {
	return Fold(pairs, func(key, a, b []byte) ([]byte, error) { return combine(key[PartitionBytes:], a, b) })
}

// Finish gives sorted runs, oldest first, whose keys start with their partition. The last is in
// memory, and valid until Release. Even within one, equal keys may have yet to be combined.
func (b *Buffer) Finish() (runs []Cursor, err error) {
	b.endLookUps()
	for _, file := range b.runs {
		runs = append(runs, readOnce(b.Context, file))
	}
	runs = append(runs, b.sorted())
	return runs, b.err
}

// Spills gives how many runs have gone to files so far.
func (b *Buffer) Spills() int { return len(b.runs) }

// FinishInFiles is [Buffer.Finish] with the last run in a file too. The files are the caller's.
func (b *Buffer) FinishInFiles() (runs []*File, err error) {
	b.endLookUps()
	b.spill()
	runs, b.runs = b.runs, nil
	return runs, b.err
}

func (b *Buffer) endLookUps() {
	if b.table.count > 0 {
		b.lookUp()
	}
	b.table.slots = nil
}

// empty keeps the blocks: in the pool they might be collected, and new ones made, at every spill.
func (b *Buffer) empty() {
	for _, block := range b.blocks {
		if cap(block) == blockSize {
			b.spare = append(b.spare, block[:0])
		}
	}
	clear(b.blocks)
	b.blocks, b.used, b.count = b.blocks[:0], 0, 0
}

func (b *Buffer) newBlock() (block []byte) {
	if last := len(b.spare) - 1; last >= 0 {
		block, b.spare = b.spare[last], b.spare[:last]
		return block
	}
	return newBlock()
}

// Release lets others have the buffer's memory and files.
func (b *Buffer) Release() {
	for _, file := range b.runs {
		file.Free()
	}
	b.empty()
	for _, block := range b.spare {
		blockPool.Put((*[blockSize]byte)(block[:blockSize]))
	}
	b.spare = nil
}

func (b *Buffer) sorted() Cursor {
	if cap(b.entries) < 2*b.count {
		b.entries = nil // so that it can be collected first
		b.entries = makeLarge[entry](2*b.count + b.count/8)
	}
	b.entries = b.entries[:0]
	var common []byte // what all keys start with, which sorting can pass over
	for i, block := range b.blocks {
		for at := 0; at < len(block) && b.err == nil; {
			ref := uint32(i<<blockBits | at)
			key, value := b.pair(ref)
			if at += sizeBytes + len(key) + len(value); key[0] != superseded {
				var partition int
				partition, b.err = b.Partition(key[PartitionBytes:])
				binary.BigEndian.PutUint32(key, uint32(partition))
				if len(b.entries) == 0 {
					common = key
				}
				common = common[:agreeing(key, common)]
				b.entries = append(b.entries, entry{ref: ref})
			}
		}
	}
	b.sort(b.entries, b.entries[len(b.entries):2*len(b.entries)], len(common))
	return &memoryRun{buffer: b, rest: b.entries}
}

type memoryRun struct {
	buffer  *Buffer
	rest    []entry
	warm    int // how many of them are in the cache
	touched byte
	_       [64]byte // keeps the runs of other goroutines off its cache line
}

const warmPairs = 64

func (r *memoryRun) Next() (key, value []byte, err error) {
	if len(r.rest) == 0 {
		return nil, nil, nil
	}
	// The pairs lie all over memory. Touching the next few at once overlaps their cache misses.
	if r.warm--; r.warm < 0 {
		var touched byte
		size := r.buffer.used / r.buffer.count
		for _, e := range r.rest[:min(len(r.rest), warmPairs)] {
			if touched += r.buffer.touch(e.ref, size); size > 64 {
				touched += r.buffer.touch(e.ref, 64)
			}
		}
		r.touched, r.warm = touched, warmPairs-1
	}
	key, value = r.buffer.pair(r.rest[0].ref)
	r.rest = r.rest[1:]
	return key, value, nil
}
