package sqlitelib

import (
	"unsafe"

	"modernc.org/libc"
	"modernc.org/libc/sys/types"
)

// SQLite holds addresses as integers, which Go's collector does not follow. So all that it is shown
// lives in C memory, and this file is the one place that turns addresses into Go values.

// at gives the value at an address in C memory.
func at[T any](address uintptr) *T { return *(**T)(unsafe.Pointer(&address)) }

// bytesAt gives n bytes of C memory, without copying them.
func bytesAt(address uintptr, n int) []byte { return unsafe.Slice(at[byte](address), n) }

// sizeOf gives how far apart the elements of an array of T are.
func sizeOf[T any]() uintptr { return unsafe.Sizeof(*(*T)(nil)) }

// allocate gives the address of a zero T, to be freed with libc.Xfree.
func allocate[T any](tls *libc.TLS) uintptr {
	address := malloc(tls, int(sizeOf[T]()))
	clear(bytesAt(address, int(sizeOf[T]())))
	return address
}

func malloc(tls *libc.TLS, n int) uintptr {
	address := libc.Xmalloc(tls, types.Size_t(n))
	if address == 0 {
		panic("sqlitelib: out of memory") // as Go's own allocator would
	}
	return address
}

// cString gives a copy of s that ends in a zero byte, to be freed with libc.Xfree.
func cString(tls *libc.TLS, s string) uintptr {
	address := malloc(tls, len(s)+1)
	room := bytesAt(address, len(s)+1)
	room[copy(room, s)] = 0
	return address
}

// buffer is C memory that grows on demand.
type buffer struct {
	address uintptr
	size    int
}

// room gives n bytes, of any content, at the buffer's address, which is not 0 afterwards.
func (b *buffer) room(tls *libc.TLS, n int) []byte {
	if n >= b.size {
		b.free(tls)
		b.size = max(64, n+n/4)
		b.address = malloc(tls, b.size)
	}
	return bytesAt(b.address, n)
}

func (b *buffer) free(tls *libc.TLS) {
	if b.address != 0 {
		libc.Xfree(tls, b.address)
		*b = buffer{}
	}
}

// funcPointer gives a function, which must not be a closure, as the translated C code calls it.
func funcPointer[F any](f F) uintptr { return *(*uintptr)(unsafe.Pointer(&f)) }

// funcAt is the reverse of funcPointer.
func funcAt[F any](pointer uintptr) F { return *(*F)(unsafe.Pointer(&pointer)) }
