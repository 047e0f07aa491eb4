// Package shuffle sorts, combines and merges pairs of byte strings within a memory budget.
// Keys are compared by their bytes, and none may start with another.
package shuffle

import (
	"errors"
	"fmt"
	"io"
	"os"
	"sync"
)

const extentSize = 256 << 10

// Scratch holds any number of temporary files inside one real file, which is made when it is first needed.
// The zero value is ready, and uses the system's temporary folder.
type Scratch struct {
	Dir string

	mu       sync.Mutex
	file     *os.File
	unlinked bool
	end      int64
	free     []int64
}

func (s *Scratch) allocate() (offset int64, err error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.file == nil {
		if s.file, err = os.CreateTemp(s.Dir, "garner-shuffle-"); err != nil {
			return 0, err
		}
		// Where an open file can lose its name, not even a kill leaves the data behind.
		s.unlinked = os.Remove(s.file.Name()) == nil
	}
	if last := len(s.free) - 1; last >= 0 {
		offset, s.free = s.free[last], s.free[:last]
		return offset, nil
	}
	s.end += extentSize
	return s.end - extentSize, nil
}

// Close removes all the files.
func (s *Scratch) Close() error {
	if s.file == nil {
		return nil
	}
	err := s.file.Close()
	if !s.unlinked {
		err = errors.Join(err, os.Remove(s.file.Name()))
	}
	return err
}

// File is written by one goroutine, and may then be read by many.
type File struct {
	scratch *Scratch
	extents []int64
	size    int64
}

// Create gives an empty file.
func (s *Scratch) Create() *File { return &File{scratch: s} }

// Size gives how many bytes have been written.
func (f *File) Size() int64 { return f.size }

func (f *File) Write(p []byte) (written int, err error) {
	for written < len(p) && err == nil {
		within := f.size % extentSize
		if within == 0 {
			var offset int64
			if offset, err = f.scratch.allocate(); err != nil {
				break
			}
			f.extents = append(f.extents, offset)
		}
		var n int
		n, err = f.scratch.file.WriteAt(p[written:min(len(p), written+int(extentSize-within))], f.extents[len(f.extents)-1]+within)
		written, f.size = written+n, f.size+int64(n)
	}
	if err != nil {
		err = fmt.Errorf("write temporary data: %w; TMPDIR names the folder for it", err)
	}
	return written, err
}

// ReadAt implements io.ReaderAt.
func (f *File) ReadAt(p []byte, offset int64) (read int, err error) {
	for read < len(p) && err == nil {
		if offset >= f.size {
			return read, io.EOF
		}
		within := offset % extentSize
		size := int(min(int64(len(p)-read), extentSize-within, f.size-offset))
		var n int
		n, err = f.scratch.file.ReadAt(p[read:read+size], f.extents[offset/extentSize]+within)
		read, offset = read+n, offset+int64(n)
	}
	return read, err
}

// Free empties the file, and lets others have its room.
func (f *File) Free() {
	f.scratch.mu.Lock()
	defer f.scratch.mu.Unlock()
	f.scratch.free = append(f.scratch.free, f.extents...)
	f.extents, f.size = nil, 0
}
