package record

import "sync"

// aheadBatches lets the two goroutines go on while one of them is briefly held up.
const aheadBatches = 4

// ReadAhead reads r on a goroutine of its own, so that making batches overlaps with using them.
func ReadAhead(r Reader) Reader {
	a := &ahead{from: r, filled: make(chan *Batch, aheadBatches), free: make(chan *Batch, aheadBatches), stop: make(chan struct{})}
	for range aheadBatches {
		a.free <- &Batch{}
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
	from         Reader
	filled, free chan *Batch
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

func (a *ahead) Read(b *Batch) error {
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
