package rest

import (
	"errors"
	"fmt"
	"io"
	"os"
	"sync"
	"sync/atomic"
)

const (
	blockBytes     = 512 << 10
	blocksInFlight = 16
)

// store is a temporary file to which many pages are written at once, a block at a time. A page is
// the list of its blocks, so that pages need no copying to be put in order or to be discarded.
type store struct {
	file     *os.File
	unlinked bool
	end      atomic.Int64
	closing  sync.Once
	slots    chan struct{} // one for each block that is being written
}

type extent struct{ offset, size int64 }

func newStore() (*store, error) {
	file, err := os.CreateTemp("", "garner-spool-")
	if err != nil {
		return nil, err
	}
	// Where an open file can lose its name, not even a kill leaves the data behind.
	return &store{file: file, unlinked: os.Remove(file.Name()) == nil, slots: make(chan struct{}, blocksInFlight)}, nil
}

func (s *store) close() error {
	s.closing.Do(func() {
		for range blocksInFlight {
			s.slots <- struct{}{}
		}
	})
	err := s.file.Close()
	if !s.unlinked {
		return errors.Join(err, os.Remove(s.file.Name()))
	}
	return err
}

var blocks = sync.Pool{New: func() any { return new([]byte) }}

// pageWriter stores the bytes of one page. Blocks are written in the background, so that the next
// page can be asked for meanwhile.
type pageWriter struct {
	store *store
	// inspect, if not nil, is called with each block. Calls do not overlap.
	inspect func(block []byte) error
	block   *[]byte
	extents []extent

	writing sync.WaitGroup
	mu      sync.Mutex
	err     error
}

// buffer gives the block to append to.
func (w *pageWriter) buffer() *[]byte {
	if w.block == nil {
		w.block = blocks.Get().(*[]byte)
		*w.block = (*w.block)[:0]
	}
	return w.block
}

func (w *pageWriter) Write(p []byte) (int, error) {
	*w.buffer() = append(*w.buffer(), p...)
	w.flush(blockBytes)
	return len(p), nil
}

// flush starts to write the block, if it has at least so many bytes.
func (w *pageWriter) flush(atLeast int) {
	if w.block == nil || len(*w.block) < atLeast {
		return
	}
	block, size := w.block, int64(len(*w.block))
	offset := w.store.end.Add(size) - size
	w.extents, w.block = appendExtents(w.extents, extent{offset, size}), nil
	w.store.slots <- struct{}{}
	w.writing.Go(func() {
		defer func() { <-w.store.slots }()
		defer blocks.Put(block)
		_, err := w.store.file.WriteAt(*block, offset)
		w.mu.Lock()
		defer w.mu.Unlock()
		if err != nil {
			w.err = fmt.Errorf("keep a temporary copy: %w", err)
		} else if w.inspect != nil && w.err == nil {
			w.err = w.inspect(*block)
		}
	})
}

// wait returns once all that was flushed can be read.
func (w *pageWriter) wait() error {
	w.writing.Wait()
	return w.err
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
