package shuffle

import (
	"encoding/binary"
	"math/bits"

	"github.com/garner/garner/mapreduce/internal/short"
)

// entry stands for a pair while it is sorted, with eight bytes of its key.
type entry struct {
	word uint64
	ref  uint32
}

const entryBytes = 16

// agreeing gives how many bytes two keys start with alike.
func agreeing(a, b []byte) (n int) {
	for ; n+8 <= min(len(a), len(b)) && binary.LittleEndian.Uint64(a[n:]) == binary.LittleEndian.Uint64(b[n:]); n += 8 {
	}
	for n < min(len(a), len(b)) && a[n] == b[n] {
		n++
	}
	return n
}

// sort orders entries whose keys agree before depth, eight bytes at a time. It is stable.
func (b *Buffer) sort(entries, spare []entry, depth int) {
	for len(entries) > 1 {
		longer := b.loadWords(entries, depth)
		if sortWords(entries, spare); !longer {
			return
		}
		if depth += 8; entries[0].word == entries[len(entries)-1].word {
			continue
		}
		for start, end := 0, 1; start < len(entries); start, end = end, end+1 {
			for end < len(entries) && entries[end].word == entries[start].word {
				end++
			}
			b.sort(entries[start:end], spare, depth)
		}
		return
	}
}

// loadWords reports whether any key goes on after its word.
func (b *Buffer) loadWords(entries []entry, depth int) bool {
	// No branch depends on a key, so that the cache misses overlap. A block has room to spare behind each pair.
	most := 0
	for i := range entries {
		room := b.room(entries[i].ref)
		size := PartitionBytes + int(binary.LittleEndian.Uint32(room))
		at := sizeBytes + min(depth, size)
		entries[i].word = binary.BigEndian.Uint64(room[at:at+8]) & bits.ReverseBytes64(short.Masks[min(sizeBytes+size-at, 8)][0])
		most = max(most, size)
	}
	return most > depth+8
}

// sortWords is a radix sort that starts at the highest bit in which the words differ.
func sortWords(entries, spare []entry) {
	if len(entries) <= 32 {
		for i := 1; i < len(entries); i++ {
			e, at := entries[i], i
			for ; at > 0 && entries[at-1].word > e.word; at-- {
				entries[at] = entries[at-1]
			}
			entries[at] = e
		}
		return
	}
	var differing uint64
	for _, e := range entries {
		differing |= e.word ^ entries[0].word
	}
	if differing == 0 {
		return
	}
	shift := uint(max(bits.Len64(differing)-8, 0)) & 63
	var ends [256]int32
	for _, e := range entries {
		ends[byte(e.word>>shift)]++
	}
	var sum int32
	for i, count := range &ends {
		ends[i], sum = sum, sum+count
	}
	for _, e := range entries {
		bucket := byte(e.word >> shift)
		spare[ends[bucket]] = e
		ends[bucket]++
	}
	copy(entries, spare)
	var start int32
	for _, end := range &ends {
		if end-start > 1 && shift > 0 {
			sortWords(entries[start:end], spare)
		}
		start = end
	}
}
