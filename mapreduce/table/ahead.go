package table

import (
	"sync"

	"github.com/garner/garner/record"
)

// aheadBatches lets the two goroutines go on while one of them is briefly held up.
const aheadBatches = 4

// readAhead reads r on a goroutine of its own, so that making batches overlaps with using them.
func readAhead(r record.Reader) record.Reader {
	a := &ahead{from: r, filled: make(chan *record.Batch, aheadBatches), free: make(chan *record.Batch, aheadBatches), stop: make(chan struct{})}
	for range aheadBatches {
		a.free <- &record.Batch{}
	}
	go a.fill()
	a.close = sync.OnceValue(func() error {
		close(a.stop)
		for range a.filled { // until fill has ended
		}
		return r.Close()
	})
	return a
}

type ahead struct {
	from         record.Reader
	filled, free chan *record.Batch
	stop         chan struct{}
	err          error // why filled was closed
	close        func() error
}

func (a *ahead) fill() {
	defer close(a.filled)
	for {
		select {
		case <-a.stop:
			return
		case b := <-a.free:
			if a.err = a.from.Read(b); a.err != nil {
				return
			}
			a.filled <- b
		}
	}
}

func (a *ahead) Read(b *record.Batch) error {
	next, more := <-a.filled
	if !more {
		b.Reset(b.Schema)
		return a.err
	}
	*b, *next = *next, *b
	a.free <- next
	return nil
}

func (a *ahead) Close() error { return a.close() }
