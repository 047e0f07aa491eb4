package shuffle

import (
	"sync"
	"unsafe"
)

const slabBlocks = 16

// blockPool makes blocks a slab at a time, so that they can lie in huge pages.
var blockPool sync.Pool

func newBlock() []byte {
	if block, ok := blockPool.Get().(*[blockSize]byte); ok {
		return block[:0]
	}
	slab := makeLarge[[blockSize]byte](slabBlocks)
	for i := 1; i < len(slab); i++ {
		blockPool.Put(&slab[i])
	}
	return slab[0][:0]
}

// makeLarge makes a slice that is going to be used all over, in no order.
func makeLarge[T any](length int) []T {
	s := make([]T, length)
	if size := length * int(unsafe.Sizeof(s[0])); size >= 2<<20 {
		preferHugePages(unsafe.Slice((*byte)(unsafe.Pointer(&s[0])), size))
	}
	return s
}
