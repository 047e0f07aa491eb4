package mapreduce

import (
	"context"
	"encoding/binary"
	"errors"
	"slices"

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

// lane takes what one goroutine emits. Its Suffix, if it has one, follows each key until the lanes are
// merged, so that timing has no say among equal keys.
type lane struct{ shuffle.Buffer }

func (l *lane) addBinary(key, value Binary) {
	if len(key) == 0 {
		l.Fail(errEmptyKey)
	}
	l.Add(key, value)
}

var errEmptyKey = Permanent(errors.New("a binary key is empty"))

func (a *attempt) newLane() *lane {
	settings, partition := &a.run.engine.settings, a.stage.newPartition()
	l := &lane{}
	l.Context, l.Scratch = a.ctx, &a.scratch
	// The rest is left for reading, merging and the garbage collector.
	l.Budget = int(settings.MemoryLimit * 5 / 8 / int64(settings.Cores))
	l.Partition = func(key []byte) (int, error) { return partition(key[:len(key)-len(l.Suffix)]) }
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
	all := slices.Concat(runs...)
	ranges := [][]shuffle.Cursor{all}
	if len(a.lanes) > 1 {
		if divided := shuffle.Divide(all); divided != nil {
			ranges = divided
		}
	}
	parts := make([]shuffle.Cursor, len(ranges))
	for i, own := range ranges {
		// Each lane's last run is in memory, and so is no open file.
		pairs, err := shuffle.Merge(a.ctx, &a.scratch, a.run.engine.settings.MaxOpenFiles+len(a.lanes)-1, own)
		if err != nil {
			return err
		}
		if parts[i] = pairs; a.stage.combiner != nil {
			parts[i] = shuffle.FoldPartitioned(pairs, a.stage.combiner())
		}
	}
	suffix := len(a.lanes[0].Suffix)
	return a.write(parts, func(key []byte) (int, []byte) {
		return int(binary.BigEndian.Uint32(key)), key[shuffle.PartitionBytes : len(key)-suffix]
	})
}
