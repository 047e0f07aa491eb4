package shuffle

import "golang.org/x/sys/unix"

// preferHugePages spares most page faults and misses of the TLB. It is only advice.
func preferHugePages(memory []byte) { _ = unix.Madvise(memory, unix.MADV_HUGEPAGE) }
