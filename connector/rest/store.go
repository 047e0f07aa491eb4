package rest

import (
	"errors"
	"fmt"
	"io"
	"os"
	"sync"
	"sync/atomic"
)

const blockBytes = 256 << 10

// store is a temporary file to which many pages are written at once, a block at a time. A page is
// the list of its blocks, so that pages need no copying to be put in order or to be discarded.
type store struct {
	file     *os.File
	unlinked bool
	end      atomic.Int64
}

type extent struct{ offset, size int64 }

func newStore() (*store, error) {
	file, err := os.CreateTemp("", "garner-spool-")
	if err != nil {
		return nil, err
	}
	// Where an open file can lose its name, not even a kill leaves the data behind.
	return &store{file: file, unlinked: os.Remove(file.Name()) == nil}, nil
}

func (s *store) close() error {
	err := s.file.Close()
	if !s.unlinked {
		return errors.Join(err, os.Remove(s.file.Name()))
	}
	return err
}

var blocks = sync.Pool{New: func() any { return new([]byte) }}

// pageWriter gathers the bytes of one page in buffer.
type pageWriter struct {
	store   *store
	buffer  []byte
	extents []extent
}

// write gives the extents of what fill wrote.
func (s *store) write(fill func(*pageWriter) error) ([]extent, error) {
	block := blocks.Get().(*[]byte)
	w := &pageWriter{store: s, buffer: (*block)[:0]}
	err := fill(w)
	if err == nil {
		err = w.flush(1)
	}
	*block = w.buffer
	blocks.Put(block)
	return w.extents, err
}

func (w *pageWriter) Write(p []byte) (int, error) {
	w.buffer = append(w.buffer, p...)
	return len(p), w.flush(blockBytes)
}

func (w *pageWriter) flush(atLeast int) error {
	if len(w.buffer) < atLeast {
		return nil
	}
	size := int64(len(w.buffer))
	offset := w.store.end.Add(size) - size
	if _, err := w.store.file.WriteAt(w.buffer, offset); err != nil {
		return fmt.Errorf("keep a temporary copy: %w", err)
	}
	w.extents, w.buffer = appendExtents(w.extents, extent{offset, size}), w.buffer[:0]
	return nil
}

func appendExtents(extents []extent, more ...extent) []extent {
	for _, e := range more {
		if n := len(extents); n > 0 && extents[n-1].offset+extents[n-1].size == e.offset {
			extents[n-1].size += e.size
		} else {
			extents = append(extents, e)
		}
	}
	return extents
}

// joined is extents of a store as one run of bytes.
type joined struct {
	store   *store
	extents []extent
	done    int64 // of the first extent
}

func (s *store) open(extents []extent) io.Reader {
	if len(extents) == 1 {
		return io.NewSectionReader(s.file, extents[0].offset, extents[0].size) // a format may want to read it twice
	}
	return &joined{store: s, extents: extents}
}

func (j *joined) Read(p []byte) (int, error) {
	if len(j.extents) == 0 {
		return 0, io.EOF
	}
	e := j.extents[0]
	n, err := j.store.file.ReadAt(p[:min(int64(len(p)), e.size-j.done)], e.offset+j.done)
	if err != nil {
		return n, fmt.Errorf("read the temporary copy: %v", err)
	}
	if j.done += int64(n); j.done == e.size {
		j.extents, j.done = j.extents[1:], 0
	}
	return n, nil
}
