//go:build unix

package sqlitelib

import (
	"modernc.org/libc"
	lib "modernc.org/sqlite/lib"
)

// SQLite reads one page a call. Where it reads pages in order, the next ones are fetched with them. That is
// done only in WAL mode, in which a page that a transaction takes from the database stays as it is until the
// transaction's lock on the log changes. What was fetched is dropped then, and at every write.

const (
	// scanPages is how many pages in a row make a scan.
	scanPages = 4
	scanBytes = 64 << 10
)

// scan follows the reads of a database.
type scan struct {
	// streak is how many bytes have been read in order, up to end.
	streak, end int64
	// pages holds the file from start on.
	start int64
	pages []byte
}

func (s *scan) reset() { s.streak, s.pages = 0, s.pages[:0] }

// read fills page, or reports that it has to be read on its own.
func (s *scan) read(file descriptor, page []byte, offset int64) bool {
	size := int64(len(page))
	if offset != s.end {
		s.streak = 0
	}
	s.streak, s.end = s.streak+size, offset+size
	if !s.holds(offset) && s.streak >= scanPages*size {
		if s.pages == nil {
			s.pages = make([]byte, scanBytes)
		}
		// No more is fetched than has been of use. A page's own read reports any error.
		n, _ := file.ReadAt(s.pages[:min(s.streak, scanBytes)], offset)
		s.start, s.pages = offset, s.pages[:n]
	}
	if !s.holds(offset) {
		return false
	}
	copy(page, s.pages[offset-s.start:])
	return true
}

func (s *scan) holds(offset int64) bool {
	return offset >= s.start && s.end <= s.start+int64(len(s.pages))
}

func readDatabase(tls *libc.TLS, file, data uintptr, size int32, offset int64) int32 {
	f := aided(file)
	if f.log != nil && f.scan.read(descriptor{fd: f.fd}, bytesAt(data, int(size)), offset) {
		return lib.SQLITE_OK
	}
	return funcAt[ioMethod](f.system.FxRead)(tls, file, data, size, offset)
}
