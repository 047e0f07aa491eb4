// Package short handles a few bytes as four words, whatever their number. A loop over them, or a
// call to copy, branches on that number, and a processor keeps guessing it wrong.
package short

import "encoding/binary"

// Size is the most bytes that are short.
const Size = 32

// Bytes is some bytes, and whatever lies behind them.
type Bytes [Size]byte

// Masks has, for each number of bytes, the bits of the four words that belong to them.
var Masks = func() (masks [Size + 1][4]uint64) {
	for size := range masks {
		for i := range size {
			masks[size][i/8] |= 0xFF << (i % 8 * 8)
		}
	}
	return masks
}()

// Word gives one of the four words.
func (b *Bytes) Word(i int) uint64 { return binary.LittleEndian.Uint64(b[8*i:]) }

// Set copies up to Size bytes. It may read as far as their capacity goes.
func (b *Bytes) Set(from []byte) {
	if cap(from) < Size {
		copy(b[:], from)
		return
	}
	*(*[16]byte)(b[:]) = [16]byte(from[:16])
	*(*[16]byte)(b[16:]) = [16]byte(from[16:Size])
}
