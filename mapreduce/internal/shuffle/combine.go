package shuffle

import (
	"encoding/binary"
	"math/bits"
	"math/rand/v2"

	"github.com/zeebo/xxh3"

	"github.com/garner/garner/mapreduce/internal/short"
)

// batchSize is how many pairs are looked up together, so that their cache misses overlap.
const batchSize = 128

// trialPairs is how many different keys the table takes before it is judged by how often they came again.
var trialPairs = 1 << 17

// table finds the pairs of a Buffer by key.
type table struct {
	// slots is probed linearly. A slot is 32 bits of the hash, and the ref plus one.
	slots []uint64
	hits  int
	// idle says that keys repeat so seldom that sorting brings them together for less.
	idle bool

	waiting [batchSize]waiting
	count   int // of those
	staged  []byte
	touched byte // keeps the compiler from dropping the loads that warm the cache
}

// waiting is a pair that has yet to be looked up. One that is not short lies in staged.
type waiting struct {
	key                short.Bytes
	value              short.Bytes
	hash, ref          uint32
	keySize, valueSize uint32
}

var seeds = [4]uint64{rand.Uint64(), rand.Uint64(), rand.Uint64(), rand.Uint64()}

func mix(a, b uint64) uint64 {
	high, low := bits.Mul64(a, b)
	return high ^ low
}

func (b *Buffer) stage(key, value []byte) {
	t := &b.table
	w := &t.waiting[t.count]
	w.keySize, w.valueSize = uint32(len(key)), uint32(len(value))
	if len(key) <= short.Size {
		w.key.Set(key)
	} else {
		w.hash, t.staged = uint32(xxh3.Hash(key)), append(t.staged, key...)
	}
	if len(value) <= short.Size {
		w.value.Set(value)
	} else {
		t.staged = append(t.staged, value...)
	}
	if t.count++; t.count == batchSize || len(t.staged) > blockSize {
		b.lookUp()
		b.spillIfFull()
	}
}

func (b *Buffer) lookUp() {
	t := &b.table
	if 2*(b.count+t.count) > len(t.slots) {
		t.grow()
	}
	batch, staged := t.waiting[:t.count], t.staged
	b.warm(batch)
	for i := range batch {
		w := &batch[i]
		var key, value []byte
		if w.keySize <= short.Size {
			key = w.key[:w.keySize]
		} else {
			key, staged = staged[:w.keySize], staged[w.keySize:]
		}
		if w.valueSize <= short.Size {
			value = w.value[:w.valueSize:w.valueSize]
		} else {
			value, staged = staged[:w.valueSize:w.valueSize], staged[w.valueSize:]
		}
		b.insert(w, key, value)
	}
	t.count, t.staged = 0, t.staged[:0]
	t.idle = b.count >= trialPairs && t.hits < b.count/64
}

// warm hashes the waiting pairs, and brings into the cache what they are going to need. The loops
// that miss it have no branch that depends on what they load.
func (b *Buffer) warm(batch []waiting) {
	slots, mask := b.table.slots, uint32(len(b.table.slots)-1)
	for i := range batch {
		if w := &batch[i]; w.keySize <= short.Size {
			m := &short.Masks[w.keySize]
			w.hash = uint32(mix(mix(w.key.Word(0)&m[0]^seeds[0], w.key.Word(1)&m[1]^seeds[1])^
				mix(w.key.Word(2)&m[2]^seeds[2], w.key.Word(3)&m[3]^seeds[3]), 0x9E3779B97F4A7C15))
		}
	}
	for i := range batch {
		w := &batch[i]
		slot, second := slots[w.hash&mask], slots[(w.hash+1)&mask]
		if uint32(second>>32) == w.hash {
			slot = second
		}
		w.ref = max(uint32(slot), 1) - 1
	}
	var touched byte
	for i := 0; i < len(batch) && len(b.blocks) > 0; i++ {
		touched += b.touch(batch[i].ref, headBytes+int(batch[i].keySize+batch[i].valueSize))
	}
	b.table.touched = touched
}

func (b *Buffer) insert(w *waiting, key, value []byte) {
	slots := b.table.slots
	mask := uint32(len(slots) - 1)
	at := w.hash & mask
	for ; slots[at] != 0; at = (at + 1) & mask {
		if uint32(slots[at]>>32) != w.hash {
			continue
		}
		room := b.room(uint32(slots[at]) - 1)
		sizes := binary.LittleEndian.Uint64(room)
		if uint32(sizes) != w.keySize {
			continue
		}
		if w.keySize <= short.Size {
			held, m := (*short.Bytes)(room[headBytes:headBytes+short.Size]), &short.Masks[w.keySize]
			if (held.Word(0)^w.key.Word(0))&m[0]|(held.Word(1)^w.key.Word(1))&m[1]|
				(held.Word(2)^w.key.Word(2))&m[2]|(held.Word(3)^w.key.Word(3))&m[3] != 0 {
				continue
			}
		} else if string(room[headBytes:headBytes+len(key)]) != string(key) {
			continue
		}
		end := headBytes + len(key) + int(sizes>>32)
		held := room[headBytes+len(key) : end : end]
		b.table.hits++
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
		room[sizeBytes] = superseded
		b.count--
		break
	}
	slots[at] = uint64(w.hash)<<32 | uint64(b.store(key, value)+1)
}

func (t *table) grow() {
	old := t.slots
	t.slots = makeLarge[uint64](max(4*batchSize, 2*len(old)))
	clear(t.slots) // reading fresh pages before writing them would fault each twice
	mask := uint32(len(t.slots) - 1)
	for _, slot := range old {
		if slot != 0 {
			at := uint32(slot>>32) & mask
			for t.slots[at] != 0 {
				at = (at + 1) & mask
			}
			t.slots[at] = slot
		}
	}
}

// size gives the memory that the table needs for count pairs and a batch more.
func (t *table) size(count int) int {
	if 2*(count+batchSize) > len(t.slots) && !t.idle {
		return 3 * 8 * len(t.slots) // it is about to double, beside its old self
	}
	return 8 * len(t.slots)
}
