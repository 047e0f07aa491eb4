//go:build unix

package sqlitelib

import (
	"sync/atomic"

	"modernc.org/libc"
	lib "modernc.org/sqlite/lib"
)

// A checkpoint copies the log to the database one page a call. Neighbouring pages are gathered into
// one write, but only where the checkpoint is sure to end in a sync, which can report a failure before
// SQLite counts the pages as copied. That is so if it covers the whole log and holds the write lock,
// so that the log cannot grow.

// Offsets in the index of the log, whose format SQLite documents.
const (
	lastFrameOffset = 16
	attemptedOffset = 128
	indexRegionSize = 32 << 10
)

const gatherBytes = 256 << 10

// gatherer holds the pages that a checkpoint has written and the file has not yet got.
type gatherer struct {
	on    bool
	start int64
	pages []byte
	err   error
}

func controlDatabase(tls *libc.TLS, file uintptr, operation int32, argument uintptr) int32 {
	switch f := aided(file); operation {
	case lib.SQLITE_FCNTL_CKPT_START:
		f.gatherer = gatherer{on: f.writeLocked && f.checkpointIsWhole(tls, file)}
	case lib.SQLITE_FCNTL_CKPT_DONE:
		f.flushGathered()
		f.gatherer.on, f.gatherer.pages = false, nil
	}
	return funcAt[func(*libc.TLS, uintptr, int32, uintptr) int32](aided(file).system.FxFileControl)(tls, file, operation, argument)
}

func (f *aidedFile) checkpointIsWhole(tls *libc.TLS, file uintptr) bool {
	out := allocate[uintptr](tls)
	defer libc.Xfree(tls, out)
	code := funcAt[func(*libc.TLS, uintptr, int32, int32, int32, uintptr) int32](f.system.FxShmMap)(tls, file, 0, indexRegionSize, 0, out)
	index := *at[uintptr](out)
	return code == lib.SQLITE_OK && index != 0 &&
		at[atomic.Uint32](index+attemptedOffset).Load() == at[atomic.Uint32](index+lastFrameOffset).Load()
}

func (f *aidedFile) gather(page []byte, offset int64) error {
	g := &f.gatherer
	// Runs end at round offsets, which lets the system cache the file in large pieces.
	if offset != g.start+int64(len(g.pages)) || offset%gatherBytes == 0 {
		f.flushGathered()
		g.start = offset
	}
	g.pages = append(g.pages, page...)
	return g.err
}

func (f *aidedFile) flushGathered() {
	g := &f.gatherer
	if len(g.pages) > 0 && g.err == nil {
		_, g.err = descriptor{f.fd, f.syncer}.WriteAt(g.pages, g.start)
	}
	g.pages = g.pages[:0]
}
