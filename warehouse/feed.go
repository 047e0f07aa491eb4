package warehouse

import (
	"context"
	"errors"
	"io"
	"sync"

	"github.com/garner/garner/record"
)

// feed hands the pieces of one reader to several workers.
type feed struct {
	record.Reader
	splitter record.Splitter // nil if the reader is none
	// first was read ahead, as the sample.
	first *piece

	mutex sync.Mutex
	count int
	ended bool
	// lastTurn is closed when the piece last handed out has had its turn.
	lastTurn chan struct{}
}

// piece is a chunk, or a batch where the reader cannot be split.
type piece struct {
	chunk  record.Chunk
	batch  record.Batch
	number int
	// The piece's turn comes when wait is closed, and ends when it closes done.
	wait, done chan struct{}
}

// openFeed reads the first piece, in the memory of first.
func openFeed(ctx context.Context, source record.Source, first *piece) (*feed, error) {
	reader, err := source.Open(ctx)
	if err != nil {
		return nil, err
	}
	first.batch.Reset(nil)
	f := &feed{Reader: reader, first: first, lastTurn: make(chan struct{})}
	close(f.lastTurn)
	f.splitter, _ = reader.(record.Splitter)
	if err = f.fill(f.first); err == nil && f.splitter != nil {
		err = f.splitter.NewParser().Parse(&f.first.chunk, &f.first.batch, nil)
	}
	if f.ended = errors.Is(err, io.EOF); err != nil && !f.ended {
		return nil, errors.Join(err, reader.Close())
	}
	return f, nil
}

func (f *feed) fill(p *piece) error {
	if f.splitter != nil {
		return f.splitter.Cut(&p.chunk)
	}
	return f.Read(&p.batch)
}

// stop hands out no more pieces, and reports whether there might have been any.
func (f *feed) stop() bool {
	f.mutex.Lock()
	defer f.mutex.Unlock()
	open := !f.ended
	f.ended = true
	return open
}

// next gives the next piece, in the memory of spare if it can, or nil at the end. A piece that comes with an error still has a turn.
func (f *feed) next(spare *piece) (*piece, error) {
	f.mutex.Lock()
	defer f.mutex.Unlock()
	if f.ended {
		return nil, nil
	}
	p, err := f.first, error(nil)
	if f.count > 0 {
		p, err = spare, f.fill(spare)
	}
	if f.ended = err != nil; errors.Is(err, io.EOF) {
		return nil, nil
	}
	p.number, p.wait, p.done = f.count, f.lastTurn, make(chan struct{})
	f.count, f.lastTurn = f.count+1, p.done
	return p, err
}
