package mapreduce

import (
	"context"
	"encoding/binary"
	"io"
	"math/rand/v2"
	"sync/atomic"

	"golang.org/x/sync/errgroup"

	"github.com/garner/garner/mapreduce/internal/shuffle"
)

// pageBytes is how much output a goroutine makes before it waits for its turn to write.
const pageBytes = 1 << 20

// outputWriter stores a task's output: the pairs of one partition after another and, if there are
// several, where each starts and the last ends.
type outputWriter struct {
	to      io.Writer
	receipt *Receipt
	index   []byte
	// split takes the partition off a key.
	split func(key []byte) (partition int, rest []byte)
}

// page is some pairs of the output, and where partitions start among them.
type page struct {
	data   []byte
	starts []partitionStart
}

type partitionStart struct{ partition, offset int }

// keep makes sorted pairs the task's output, in the task's own partition.
func (a *attempt) keep(pairs shuffle.Cursor) error {
	return a.write([]shuffle.Cursor{pairs}, func(key []byte) (int, []byte) { return a.Partition, key })
}

// write stores the pairs of one part after another, and reads the parts on all of the attempt's cores.
// If the first is empty, so are all.
func (a *attempt) write(parts []shuffle.Cursor, split func(key []byte) (partition int, rest []byte)) error {
	key, value, err := parts[0].Next()
	if key == nil {
		return err
	}
	parts[0] = &peeked{parts[0], key, value}
	r := &a.receipt
	r.ID = rand.Uint64()
	r.First, _ = split(key)
	return a.run.put(a.ctx, a.stage, a.Partition, r.ID, func(to io.Writer) error {
		r.Last = r.First
		w := &outputWriter{to: to, receipt: r, index: make([]byte, offsetBytes), split: split}
		if err := w.writeParts(a.ctx, parts, 1+a.borrowed); err != nil || r.Last == r.First {
			return err
		}
		_, err := to.Write(binary.BigEndian.AppendUint64(w.index, uint64(r.Size)))
		return err
	})
}

// peeked gives a pair that was taken from a cursor, and then the others.
type peeked struct {
	rest       shuffle.Cursor
	key, value []byte
}

func (p *peeked) Next() (key, value []byte, err error) {
	if p.key == nil {
		return p.rest.Next()
	}
	key, p.key = p.key, nil
	return key, p.value, nil
}

func (w *outputWriter) writeParts(ctx context.Context, parts []shuffle.Cursor, cores int) error {
	turns := make([]chan struct{}, len(parts)+1)
	for i := range turns {
		turns[i] = make(chan struct{})
	}
	close(turns[0])
	var taken atomic.Int64
	writers, ctx := errgroup.WithContext(ctx)
	for range min(cores, len(parts)) {
		writers.Go(func() error {
			return protect(func() error {
				p := &page{}
				for i := int(taken.Add(1)) - 1; i < len(parts); i = int(taken.Add(1)) - 1 {
					if err := w.writePart(ctx, parts[i], p, turns[i]); err != nil {
						return err
					}
					close(turns[i+1])
				}
				return nil
			})
		})
	}
	return writers.Wait()
}

func (w *outputWriter) writePart(ctx context.Context, pairs shuffle.Cursor, p *page, turn <-chan struct{}) error {
	for last := -1; ; {
		key, value, err := pairs.Next()
		if err != nil {
			return err
		}
		if key == nil {
			return w.flush(ctx, p, turn)
		}
		partition, key := w.split(key)
		if partition != last {
			last, p.starts = partition, append(p.starts, partitionStart{partition, len(p.data)})
		}
		if p.data = shuffle.AppendPair(p.data, key, value); len(p.data) >= pageBytes {
			if err := w.flush(ctx, p, turn); err != nil {
				return err
			}
		}
	}
}

func (w *outputWriter) flush(ctx context.Context, p *page, turn <-chan struct{}) error {
	select {
	case <-turn:
	case <-ctx.Done():
	}
	if err := ctx.Err(); err != nil {
		return err
	}
	r := w.receipt
	for _, start := range p.starts {
		for ; r.Last < start.partition; r.Last++ {
			w.index = binary.BigEndian.AppendUint64(w.index, uint64(r.Size)+uint64(start.offset))
		}
	}
	r.Size += int64(len(p.data))
	_, err := w.to.Write(p.data)
	p.data, p.starts = p.data[:0], p.starts[:0]
	return err
}
