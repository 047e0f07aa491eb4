package sqlitelib

import (
	"context"

	"golang.org/x/sys/unix"
)

func readAhead(ctx context.Context, fd int) {
	// One call reads no more than the device's limit on a request, which is seldom less than this.
	const step = 512 << 10
	probe := [][]byte{{0}}
	var info unix.Stat_t
	err := unix.Fstat(fd, &info)
	for offset := int64(0); err == nil && offset < info.Size && ctx.Err() == nil; offset += step {
		// Advice on what is cached takes long, and this read is refused unless it is.
		if _, uncached := unix.Preadv2(fd, probe, offset, unix.RWF_NOWAIT); uncached != nil {
			err = unix.Fadvise(fd, offset, step, unix.FADV_WILLNEED)
		}
	}
}

// adviseHuge asks for huge pages, which spare a fault for every 4 KiB.
func adviseHuge(address uintptr, size int) {
	skip := int(-address % uintptr(unix.Getpagesize()))
	_ = unix.Madvise(bytesAt(address, size)[skip:], unix.MADV_HUGEPAGE) // small pages do as well
}
