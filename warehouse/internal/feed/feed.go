// Package feed carries the encoded rows of a bulk from its writers to the connections that load them.
package feed

import (
	"cmp"
	"context"
	"errors"
	"io"
	"slices"
	"sync"
	"sync/atomic"

	"golang.org/x/sync/errgroup"
)

const (
	// maxHeld is how many chunks may wait for an earlier one. Order only saves the server work.
	maxHeld = 32
	// maxQueued is how many chunks one loader may fall behind.
	maxQueued = 16
)

// Next gives the next chunk of whole rows, or io.EOF. The chunk is valid until the next, and must not be changed.
type Next func() ([]byte, error)

// Feed hands every chunk to each of several loaders, in order of Seq as far as it can.
type Feed struct {
	ctx     context.Context // ends when a loader fails
	stop    context.CancelCauseFunc
	loaders errgroup.Group
	queues  []chan *chunk
	spare   sync.Pool // of chunks that every loader is done with

	mu      sync.Mutex
	held    []*chunk // by first
	nextSeq int64
}

type chunk struct {
	first, last int64 // Seq
	data        []byte
	readers     atomic.Int32
}

// ErrStopped is what Next gives after [Feed.Stop].
var ErrStopped = errors.New("the load was abandoned")

// Start runs each loader on a goroutine of its own, until Finish or Stop.
func Start(ctx context.Context, loaders ...func(Next) error) *Feed {
	f := &Feed{nextSeq: 1, spare: sync.Pool{New: func() any { return new(chunk) }}}
	f.ctx, f.stop = context.WithCancelCause(ctx)
	for _, load := range loaders {
		queue := make(chan *chunk, maxQueued)
		f.queues = append(f.queues, queue)
		f.loaders.Go(func() error {
			err := load(f.reader(queue))
			if err != nil {
				f.stop(err)
			}
			return err
		})
	}
	return f
}

// Failed gives a feed that refuses everything with err.
func Failed(err error) *Feed {
	f := Start(context.Background())
	f.stop(err)
	return f
}

func (f *Feed) reader(queue <-chan *chunk) Next {
	var c *chunk
	return func() ([]byte, error) {
		if c != nil && c.readers.Add(-1) == 0 {
			f.spare.Put(c)
		}
		select {
		case c = <-queue:
			if c == nil {
				return nil, io.EOF
			}
			return c.data, nil
		case <-f.ctx.Done():
			c = nil
			return nil, context.Cause(f.ctx)
		}
	}
}

// put takes over a chunk. Several goroutines may call it at once.
func (f *Feed) put(c *chunk) error {
	c.readers.Store(int32(len(f.queues)))
	f.mu.Lock()
	defer f.mu.Unlock()
	at, _ := slices.BinarySearchFunc(f.held, c, func(a, b *chunk) int { return cmp.Compare(a.first, b.first) })
	f.held = slices.Insert(f.held, at, c)
	for len(f.held) > maxHeld || len(f.held) > 0 && f.held[0].first <= f.nextSeq {
		f.pass()
	}
	return context.Cause(f.ctx)
}

func (f *Feed) pass() {
	first := f.held[0]
	f.held = slices.Delete(f.held, 0, 1)
	f.nextSeq = max(f.nextSeq, first.last+1)
	for _, queue := range f.queues {
		select {
		case queue <- first:
		case <-f.ctx.Done():
		}
	}
}

// Finish ends the input once every writer has returned, waits for the loaders, and gives the first failure.
func (f *Feed) Finish() error {
	for len(f.held) > 0 {
		f.pass()
	}
	if f.ctx.Err() == nil { // else a chunk may be missing, which must not look like the end
		for _, queue := range f.queues {
			close(queue)
		}
	}
	_ = f.loaders.Wait() // the first error is the cause
	defer f.stop(ErrStopped)
	return context.Cause(f.ctx)
}

// Stop fails the loaders' input and waits for them. It may follow Finish.
func (f *Feed) Stop() {
	f.stop(ErrStopped)
	_ = f.loaders.Wait() // they fail because they were stopped
}

// Rows gives count rows in chunks of a handy size, encoding each only when it is asked for.
// A chunk is valid until the next.
func Rows(count int, appendRow func(dst []byte, i int) ([]byte, error)) Next {
	const chunkBytes = 128 << 10
	var data []byte
	done := 0
	return func() (_ []byte, err error) {
		if done == count {
			return nil, io.EOF
		}
		for data = data[:0]; done < count && len(data) < chunkBytes; done++ {
			if data, err = appendRow(data, done); err != nil {
				return nil, err
			}
		}
		return data, nil
	}
}

// Join gives the chunks of each part that next gives, until that gives nil.
func Join(next func() (Next, error)) Next {
	part := Rows(0, nil)
	return func() ([]byte, error) {
		for {
			data, err := part()
			if !errors.Is(err, io.EOF) {
				return data, err
			}
			if part, err = next(); err != nil {
				return nil, err
			} else if part == nil {
				return nil, io.EOF
			}
		}
	}
}
