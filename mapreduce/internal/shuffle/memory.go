package shuffle

import (
	"sync"
	"unsafe"
)

const slabBlocks = 32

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

const hugePage = 2 << 20

// makeLarge makes a slice that is going to be used all over, in no order. T holds no pointers.
func makeLarge[T any](length int) []T {
	each := int(unsafe.Sizeof(*new(T)))
	if length*each < hugePage {
		return make([]T, length)
	}
	// Only whole, aligned pages can be huge. What is left over is never touched.
	memory := make([]byte, length*each+hugePage)
	memory = memory[-uintptr(unsafe.Pointer(&memory[0]))%hugePage:][:length*each]
	preferHugePages(memory)
	return unsafe.Slice((*T)(unsafe.Pointer(&memory[0])), length)
}
