package mapreduce

import (
	"context"
	"encoding/binary"
	"errors"
	"math/rand/v2"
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
	if l.Context, l.Scratch = a.ctx, &a.scratch; a.mayKeepRuns() {
		l.Scratch = &a.run.scratch
	}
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
	if a.keepsRuns() {
		return a.keepRuns()
	}
	return a.mergeLanes()
}

// input gives a sorted cursor for each task that has output in this task's partition of n.
func (a *attempt) input(n *node) ([]shuffle.Cursor, error) {
	segments, err := a.run.fetch(a.ctx, &a.scratch, n, a.Partition, a.Partition)
	return open(a.ctx, segments), err
}

func open(ctx context.Context, segments []shuffle.Sorted) []shuffle.Cursor {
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

// finishLanes sorts what each lane still holds, on a core of its own, and gives the runs of all.
func finishLanes[Run any](lanes []*lane, finish func(*lane) ([]Run, error)) ([]Run, error) {
	runs := make([][]Run, len(lanes))
	var sorting errgroup.Group
	for i, l := range lanes {
		sorting.Go(func() error {
			return protect(func() (err error) {
				runs[i], err = finish(l)
				return err
			})
		})
	}
	err := sorting.Wait()
	return slices.Concat(runs...), err
}

// mayKeepRuns reports whether the output is all for one reader in this process.
func (a *attempt) mayKeepRuns() bool {
	return a.run.store == nil && a.stage.scans && a.stage.partitions == 1
}

// keepsRuns reports whether merging is best left to that reader: here it would take one core, and a copy on the disk.
func (a *attempt) keepsRuns() bool {
	spills, scans := 0, 0
	for _, l := range a.lanes {
		spills += l.Spills()
	}
	for _, s := range a.run.stages {
		if s.scans { // the reader may take them all at once
			scans++
		}
	}
	return a.mayKeepRuns() && spills > 0 && (spills+len(a.lanes))*scans <= a.run.engine.settings.MaxOpenFiles
}

func (a *attempt) keepRuns() error {
	files, err := finishLanes(a.lanes, (*lane).FinishInFiles)
	if err != nil {
		return err
	}
	runs := &shuffle.Runs{Files: files, Suffix: len(a.lanes[0].Suffix)}
	if task, combiner := a.Task, a.stage.combiner; combiner != nil {
		runs.NewCombiner = func() shuffle.Combiner { return task.answerFor(combiner()) }
	}
	a.receipt = Receipt{ID: rand.Uint64(), Size: runs.Size()}
	a.run.mu.Lock()
	defer a.run.mu.Unlock()
	a.run.unmerged[a.receipt.ID] = runs
	return nil
}

// answerFor makes an error or panic of combine the task's, wherever that is called.
func (t Task) answerFor(combine shuffle.Combiner) shuffle.Combiner {
	return func(key, a, b []byte) (value []byte, err error) {
		if err = protect(func() (err error) {
			value, err = combine(key, a, b)
			return err
		}); err != nil {
			return nil, t.Fail(err)
		}
		return value, nil
	}
}

func (a *attempt) mergeLanes() error {
	all, err := finishLanes(a.lanes, (*lane).Finish)
	if err != nil {
		return err
	}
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
