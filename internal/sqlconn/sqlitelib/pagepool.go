package sqlitelib

import (
	"context"
	"fmt"
	"runtime/metrics"
	"sync"
	"sync/atomic"

	"modernc.org/libc"
	lib "modernc.org/sqlite/lib"
)

// A large transaction is quickest if SQLite can cache all the pages that it changes: otherwise it
// writes some to the log twice, and then the whole log again for its checksums. But the allocator
// gives each cached page twice its size, in small memory pages. So while such a transaction runs,
// SQLite's cached pages come from one array, which is given up when the last is freed.

const (
	// PageSize is that of the databases whose cache can be widened. Scattered changes write
	// fewer bytes with it than with SQLite's usual 4 KiB, and nothing else is slower.
	PageSize = 2048
	// slotBytes holds a page and SQLite's header for it.
	slotBytes = PageSize + 320
	poolSlots = 48_000
	// memoryBudget is what the pool and the Go runtime may take together. A load that holds
	// much itself, such as the keys of all its rows, does with a narrower cache.
	memoryBudget = 180 << 20
)

var pool struct {
	// system is SQLite's own allocator. It stays zero if the program had started SQLite before this package could step in.
	system lib.Tsqlite3_mem_methods
	// base is the address of the array, or 0.
	base atomic.Uintptr

	mutex sync.Mutex
	// open says that a connection has widened its cache. Only one at a time does.
	open   bool
	free   []uintptr
	handed int
}

func installPool() {
	tls := libc.NewTLS()
	defer tls.Close()
	address, arguments := allocate[lib.Tsqlite3_mem_methods](tls), allocate[[2]uintptr](tls)
	defer libc.Xfree(tls, address)
	defer libc.Xfree(tls, arguments)
	if lib.Xsqlite3_config(tls, lib.SQLITE_CONFIG_GETMALLOC, libc.VaList(arguments, address)) != lib.SQLITE_OK {
		return
	}
	methods := at[lib.Tsqlite3_mem_methods](address)
	pool.system = *methods
	methods.FxMalloc, methods.FxFree = funcPointer(poolMalloc), funcPointer(poolFree)
	methods.FxRealloc, methods.FxSize = funcPointer(poolRealloc), funcPointer(poolSize)
	if lib.Xsqlite3_config(tls, lib.SQLITE_CONFIG_MALLOC, libc.VaList(arguments, address)) != lib.SQLITE_OK {
		pool.system = lib.Tsqlite3_mem_methods{}
	}
}

func inPool(address uintptr) bool {
	base := pool.base.Load()
	return base != 0 && address-base < poolSlots*slotBytes
}

func poolMalloc(tls *libc.TLS, size int32) uintptr {
	if size > PageSize+128 && size <= slotBytes && pool.base.Load() != 0 {
		if address := takeSlot(); address != 0 {
			return address
		}
	}
	return funcAt[func(*libc.TLS, int32) uintptr](pool.system.FxMalloc)(tls, size)
}

func takeSlot() (address uintptr) {
	pool.mutex.Lock()
	defer pool.mutex.Unlock()
	switch last := len(pool.free) - 1; {
	case !pool.open:
	case last >= 0:
		address, pool.free = pool.free[last], pool.free[:last]
	case pool.handed < poolSlots:
		address = pool.base.Load() + uintptr(pool.handed*slotBytes)
		pool.handed++
	}
	return address
}

func poolFree(tls *libc.TLS, address uintptr) {
	if !inPool(address) {
		funcAt[func(*libc.TLS, uintptr)](pool.system.FxFree)(tls, address)
		return
	}
	pool.mutex.Lock()
	defer pool.mutex.Unlock()
	pool.free = append(pool.free, address)
	releaseIdlePool(tls)
}

func releaseIdlePool(tls *libc.TLS) {
	if !pool.open && len(pool.free) == pool.handed {
		libc.Xfree(tls, pool.base.Swap(0))
		pool.free, pool.handed = nil, 0
	}
}

func poolSize(tls *libc.TLS, address uintptr) int32 {
	if inPool(address) {
		return slotBytes
	}
	return funcAt[func(*libc.TLS, uintptr) int32](pool.system.FxSize)(tls, address)
}

func poolRealloc(tls *libc.TLS, address uintptr, size int32) uintptr {
	if !inPool(address) {
		return funcAt[func(*libc.TLS, uintptr, int32) uintptr](pool.system.FxRealloc)(tls, address, size)
	}
	moved := poolMalloc(tls, size)
	if moved != 0 {
		copy(bytesAt(moved, int(size)), bytesAt(address, slotBytes))
		poolFree(tls, address)
	}
	return moved
}

// WidenCache lets the connection cache up to 114 MB of pages, if no other does, until NarrowCache or Close.
func (c *Conn) WidenCache(ctx context.Context) error {
	if c.wide {
		return nil
	}
	taken := []metrics.Sample{{Name: "/memory/classes/total:bytes"}, {Name: "/memory/classes/heap/released:bytes"}}
	metrics.Read(taken)
	slots := min(poolSlots, (memoryBudget-int64(taken[0].Value.Uint64()-taken[1].Value.Uint64()))/slotBytes)
	if size, err := c.Int(ctx, "PRAGMA page_size"); err != nil || size != PageSize || slots < poolSlots/8 || !c.openPool() {
		return err
	}
	return c.Exec(ctx, fmt.Sprint("PRAGMA cache_size = ", slots))
}

func (c *Conn) openPool() bool {
	pool.mutex.Lock()
	defer pool.mutex.Unlock()
	if pool.open || pool.system.FxMalloc == 0 {
		return false
	}
	if pool.base.Load() == 0 {
		pool.base.Store(malloc(c.tls, poolSlots*slotBytes))
		adviseHuge(pool.base.Load(), poolSlots*slotBytes)
	}
	pool.open, c.wide = true, true
	return true
}

// NarrowCache ends what WidenCache began.
func (c *Conn) NarrowCache() {
	if !c.wide {
		return
	}
	lib.Xsqlite3_db_release_memory(c.tls, c.db)
	pool.mutex.Lock()
	defer pool.mutex.Unlock()
	pool.open, c.wide = false, false
	releaseIdlePool(c.tls)
}
