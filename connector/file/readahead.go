package file

import (
	"io"
	"io/fs"
)

const (
	aheadBlocks    = 4
	aheadBlockSize = 256 << 10
)

// readAhead reads on a goroutine of its own, so that decompression and parsing overlap.
type readAhead struct {
	source io.ReadCloser
	filled chan []byte
	free   chan []byte
	stop   chan struct{}
	err    error  // why filled was closed
	block  []byte // the one being given out
	unread []byte
}

func newReadAhead(source io.ReadCloser) *readAhead {
	r := &readAhead{
		source: source, stop: make(chan struct{}),
		filled: make(chan []byte, aheadBlocks), free: make(chan []byte, aheadBlocks),
	}
	for range aheadBlocks {
		r.free <- make([]byte, aheadBlockSize)
	}
	go r.fill()
	return r
}

func (r *readAhead) fill() {
	defer close(r.filled)
	for r.err == nil {
		select {
		case <-r.stop:
			r.err = fs.ErrClosed
		case block := <-r.free:
			size := 0
			for size < len(block) && r.err == nil {
				var n int
				n, r.err = r.source.Read(block[size:])
				size += n
			}
			r.filled <- block[:size]
		}
	}
}

func (r *readAhead) Read(p []byte) (int, error) {
	for len(r.unread) == 0 {
		if r.block != nil {
			r.free <- r.block[:cap(r.block)]
		}
		var more bool
		if r.block, more = <-r.filled; !more {
			return 0, r.err
		}
		r.unread = r.block
	}
	n := copy(p, r.unread)
	r.unread = r.unread[n:]
	return n, nil
}

func (r *readAhead) Close() error {
	close(r.stop)
	for range r.filled { // until fill has ended
	}
	return r.source.Close()
}
