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
	mutex  sync.Mutex
	memory []byte
	file   *scratch.Temp
	size   int64
}

// add stores data, and gives the place to read it from.
func (s *spool) add(data []byte) (at int64, err error) {
	s.mutex.Lock()
	at = s.size
	s.size += int64(len(data))
	if s.size <= spoolMemory {
		if cap(s.memory) < int(s.size) && s.size > spoolMemory/64 {
			s.memory = append(make([]byte, 0, spoolMemory), s.memory...) // untouched pages cost nothing
		}
		s.memory = append(s.memory, data...)
		s.mutex.Unlock()
		return at, nil
	}
	if s.file == nil {
		s.file, err = scratch.NewTemp()
	}
	file := s.file
	s.mutex.Unlock()
	if err == nil {
		_, err = file.WriteAt(data, at-int64(len(s.memory)))
	}
	if err != nil {
		return 0, fmt.Errorf("cannot set rows aside: %w; TMPDIR can name a folder with more room", err)
	}
	return at, nil
}

// read gives size bytes from one call of add, in room if they have to be copied.
func (s *spool) read(at int64, size int, room *[]byte) ([]byte, error) {
	inMemory := int64(len(s.memory))
	if at+int64(size) <= inMemory {
		return s.memory[at:][:size], nil
	}
	start := len(*room)
	*room = slices.Grow(*room, size)[:start+size]
	_, err := s.file.ReadAt((*room)[start:], at-inMemory)
	return (*room)[start:], err
}

func (s *spool) close() {
	if s.file != nil {
		_ = s.file.Close() // nothing in it is needed any more
	}
}
