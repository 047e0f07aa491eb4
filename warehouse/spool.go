package warehouse

import (
	"fmt"
	"slices"
	"sync"

	"github.com/garner/garner/internal/scratch"
)

// spoolMemory is how much a spool holds before it goes on in a temporary file.
const spoolMemory = 16 << 20

// spool holds bytes for later. Several goroutines may add at once, and later read at once.
type spool struct {
	mutex sync.Mutex
	// pieces holds what was added first, up to inMemory, and starts the place of each.
	pieces   [][]byte
	starts   []int64
	inMemory int64
	// slab holds the pieces, as far as they fit.
	slab []byte
	file *scratch.Temp
	size int64
}

// add stores data, which is not empty, and gives the place to read it from.
func (s *spool) add(data []byte) (at int64, err error) {
	s.mutex.Lock()
	at = s.size
	s.size += int64(len(data))
	if s.size <= spoolMemory {
		s.pieces, s.starts, s.inMemory = append(s.pieces, s.keep(at, data)), append(s.starts, at), s.size
		s.mutex.Unlock()
		return at, nil
	}
	if s.file == nil {
		s.file, err = scratch.NewTemp()
	}
	file := s.file
	s.mutex.Unlock()
	if err == nil {
		_, err = file.WriteAt(data, at-s.inMemory)
	}
	if err != nil {
		return 0, fmt.Errorf("cannot set rows aside: %w; TMPDIR can name a folder with more room", err)
	}
	return at, nil
}

func (s *spool) keep(at int64, data []byte) []byte {
	if end := int(at) + len(data); end <= len(s.slab) {
		return append(s.slab[at:at:end], data...)
	}
	return slices.Clone(data)
}

// nextSlab gives a slab for another spool of about this size, once this one is done with.
func (s *spool) nextSlab() []byte {
	if int(s.inMemory) <= len(s.slab) {
		return s.slab
	}
	return make([]byte, s.inMemory+s.inMemory/8)
}

// read gives size bytes from one call of add, in room if they have to be copied.
func (s *spool) read(at int64, size int, room *[]byte) ([]byte, error) {
	if at < s.inMemory {
		after, _ := slices.BinarySearch(s.starts, at+1)
		return s.pieces[after-1][at-s.starts[after-1]:][:size], nil
	}
	start := len(*room)
	*room = slices.Grow(*room, size)[:start+size]
	_, err := s.file.ReadAt((*room)[start:], at-s.inMemory)
	return (*room)[start:], err
}

func (s *spool) close() {
	if s.file != nil {
		_ = s.file.Close() // nothing in it is needed any more
	}
}
