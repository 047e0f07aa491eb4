package mapreduce

import (
	"context"
	"encoding/binary"
	"errors"
	"io"
	"math/rand/v2"

	"golang.org/x/sync/errgroup"

	"github.com/garner/garner/mapreduce/internal/shuffle"
)

// attempt is one go at one task. Its output counts only if its receipt is committed.
type attempt struct {
	Task
	ctx     context.Context
	run     *run
	stage   *stage
	scratch shuffle.Scratch
	lanes   []*lane
	receipt Receipt
	// borrowed counts the cores that it has taken beside its own.
	borrowed int
}

// lane takes what one goroutine emits.
type lane struct {
	shuffle.Buffer
	// order, if not empty, follows each key until the lanes are merged, so that timing has no say among equal keys.
	order []byte
	room  []byte
}

func (l *lane) addBinary(key, value Binary) {
	if len(key) == 0 {
		l.Fail(Permanent(errors.New("a binary key is empty")))
	}
	if len(l.order) > 0 {
		l.room = append(append(l.room[:0], key...), l.order...)
		key = l.room
	}
	l.Add(key, value)
}

func (a *attempt) newLane() *lane {
	settings, partition := &a.run.engine.settings, a.stage.newPartition()
	l := &lane{}
	l.Buffer = shuffle.Buffer{
		Context: a.ctx, Scratch: &a.scratch,
		// The rest is left for reading, merging and the garbage collector.
		Budget:    int(settings.MemoryLimit * 5 / 8 / int64(settings.Cores)),
		Partition: func(key []byte) (int, error) { return partition(key[:len(key)-len(l.order)]) },
	}
	if a.stage.combiner != nil {
		l.Combine = a.stage.combiner()
	}
	a.lanes = append(a.lanes, l)
	return l
}

func (a *attempt) do() error {
	defer func() {
		for _, l := range a.lanes {
			l.Release()
		}
		for range a.borrowed {
			<-a.run.engine.cores
		}
		_ = a.scratch.Close() // the output is elsewhere by now
	}()
	if a.stage.before != nil {
		if err := a.stage.before(a.ctx); err != nil {
			return err
		}
	}
	if err := a.stage.work(a); err != nil || len(a.lanes) == 0 {
		return err
	}
	return a.mergeLanes()
}

// input gives a sorted cursor for each task that has output in this task's partition of n.
func (a *attempt) input(n *node) ([]shuffle.Cursor, error) {
	segments, err := a.run.fetch(a.ctx, &a.scratch, n, a.Partition, a.Partition)
	return open(a.ctx, segments), err
}

func open(ctx context.Context, segments []shuffle.Segment) []shuffle.Cursor {
	cursors := make([]shuffle.Cursor, len(segments))
	for i, segment := range segments {
		cursors[i] = segment.Open(ctx)
	}
	return cursors
}

func (a *attempt) sorted(n *node) (shuffle.Cursor, error) {
	cursors, err := a.input(n)
	if err != nil {
		return nil, err
	}
	return shuffle.Merge(a.ctx, &a.scratch, a.run.engine.settings.MaxOpenFiles, cursors)
}

func (a *attempt) mergeLanes() error {
	runs := make([][]shuffle.Cursor, len(a.lanes))
	var sorting errgroup.Group
	for i, l := range a.lanes {
		sorting.Go(func() error {
			return protect(func() (err error) {
				runs[i], err = l.Finish()
				return err
			})
		})
	}
	if err := sorting.Wait(); err != nil {
		return err
	}
	var all []shuffle.Cursor
	for _, own := range runs {
		all = append(all, own...)
	}
	pairs, err := shuffle.Merge(a.ctx, &a.scratch, a.run.engine.settings.MaxOpenFiles, all)
	if err != nil {
		return err
	}
	if combine := a.lanes[0].Combine; combine != nil && len(all) > 1 {
		pairs = shuffle.Fold(pairs, func(key, x, y []byte) ([]byte, error) { return combine(key[shuffle.PartitionBytes:], x, y) })
	}
	order := len(a.lanes[0].order)
	return a.write(pairs, func(key []byte) (int, []byte) {
		return int(binary.BigEndian.Uint32(key)), key[shuffle.PartitionBytes : len(key)-order]
	})
}

// keep makes sorted pairs the task's output, in the task's own partition.
func (a *attempt) keep(pairs shuffle.Cursor) error {
	return a.write(pairs, func(key []byte) (int, []byte) { return a.Partition, key })
}

// write stores the output: the pairs of one partition after another and, if there are several, where each starts and the last ends.
func (a *attempt) write(pairs shuffle.Cursor, split func(key []byte) (partition int, rest []byte)) error {
	key, value, err := pairs.Next()
	if key == nil {
		return err
	}
	r := &a.receipt
	r.ID = rand.Uint64()
	r.First, _ = split(key)
	return a.run.put(a.ctx, a.stage, a.Partition, r.ID, func(to io.Writer) error {
		w, index := shuffle.NewWriter(a.ctx, to), make([]byte, offsetBytes)
		r.Last = r.First
		add := func(key, value []byte) error {
			partition, key := split(key)
			for ; r.Last < partition; r.Last++ {
				index = binary.BigEndian.AppendUint64(index, uint64(w.Size()))
			}
			return w.Add(key, value)
		}
		if err := add(key, value); err != nil {
			return err
		}
		if err := shuffle.Each(pairs, add); err != nil {
			return err
		}
		if err := w.Flush(); err != nil {
			return err
		}
		if r.Size = w.Size(); r.Last == r.First {
			return nil
		}
		_, err := to.Write(binary.BigEndian.AppendUint64(index, uint64(r.Size)))
		return err
	})
}
