package mapreduce

import (
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"slices"
	"sync"

	"golang.org/x/sync/errgroup"

	"github.com/garner/garner/record"
)

// Batch is some records of a source, as they were read: their cells are not yet typed.
type Batch struct {
	record.Batch
	// Source is the name of the source, and SourceIndex its place among them.
	Source      string
	SourceIndex int
	// Sequence grows from one batch of a task to the next.
	Sequence int
	// Split says that other tasks read other lines of the source.
	Split bool
	// Memo is the function's own. It stays from one call to the next on the same goroutine.
	Memo any
}

// Column gives the position of a field in the rows, or -1. It may differ from one batch to the next.
func (b *Batch) Column(name string) int {
	return slices.IndexFunc(b.Schema.Fields, func(f record.Field) bool { return f.Name == name })
}

// BatchFunc turns records into pairs, on several goroutines at once. A reject that it leaves in b fails the task.
type BatchFunc[K, V any] func(ctx context.Context, b *Batch, emit Emit[K, V]) error

// From starts a job with the records of any sources. They are opened and read in the coordinator,
// on all of its cores. It needs the option [Partitions].
func From[K, V any](open func(ctx context.Context) ([]record.Source, error), fn BatchFunc[K, V], options ...Option) Job[K, V] {
	return source[K, V](&node{name: "read", tasks: 1, local: true, scans: true, shuffles: true, work: func(a *attempt) error {
		sources, err := open(a.ctx)
		if err != nil {
			return err
		}
		return scan(a, sources, share{end: len(sources), parts: 1}, fn)
	}}, options)
}

// FromShared is [From] for sources that every worker can open. It makes a task of about every
// taskBytes of them, splitting large ones.
func FromShared[K, V any](sources []record.Source, taskBytes int64, fn BatchFunc[K, V], options ...Option) Job[K, V] {
	shares := divide(sources, max(taskBytes, 1))
	return source[K, V](&node{name: "read", tasks: len(shares), shuffles: true, work: func(a *attempt) error {
		return scan(a, sources, shares[a.Partition], fn)
	}}, options)
}

// share is what one task reads: a range of the sources or, of one source, one in every so many stripes of lines.
type share struct{ start, end, part, parts int }

const (
	stripeLines = 1 << 15
	// maxParts is small because each part still has to find the ends of all the records.
	maxParts = 8
)

func divide(sources []record.Source, taskBytes int64) (shares []share) {
	room := int64(0) // what the last share can still take
	for i, source := range sources {
		switch parts := int(min(source.Size/taskBytes, maxParts)); {
		case parts > 1:
			for part := range parts {
				shares = append(shares, share{i, i + 1, part, parts})
			}
			room = 0
		case room > 0 && source.Size <= room:
			shares[len(shares)-1].end++
			room -= source.Size
		default:
			shares, room = append(shares, share{i, i + 1, 0, 1}), taskBytes-source.Size
		}
	}
	if len(shares) == 0 {
		return []share{{parts: 1}}
	}
	return shares
}

// owns reports whether the share has any of the lines from first to last.
func (s share) owns(first, last int64) bool {
	for stripe := first / stripeLines; stripe <= last/stripeLines; stripe++ {
		if int(stripe%int64(s.parts)) == s.part {
			return true
		}
	}
	return false
}

// trim drops the rows and rejects of other shares.
func (s share) trim(b *record.Batch) {
	kept := 0
	for i, line := range b.Lines {
		if s.owns(line, line) {
			copy(b.Row(kept), b.Row(i))
			if b.Lines[kept] = line; len(b.Raw) > 0 {
				b.Raw[kept] = b.Raw[i]
			}
			kept++
		}
	}
	b.Lines, b.Values, b.Raw = b.Lines[:kept], b.Values[:kept*len(b.Schema.Fields)], b.Raw[:min(kept, len(b.Raw))]
	b.Rejects = slices.DeleteFunc(b.Rejects, func(r record.Reject) bool { return !s.owns(r.Err.Line, r.Err.Line) })
}

// scan reads the share on the task's own core, and on all that are idle.
func scan[K, V any](a *attempt, sources []record.Source, s share, fn BatchFunc[K, V]) error {
	for idle := true; idle; {
		select {
		case a.run.engine.cores <- struct{}{}:
			a.borrowed++
		default:
			idle = false
		}
	}
	lanes, ctx := errgroup.WithContext(a.ctx)
	f := &feed{ctx: ctx, sources: sources, wanted: a.stage.wanted, share: s, start: s.start, end: s.end}
	for range 1 + a.borrowed {
		out := a.newLane()
		if out.Combine == nil {
			out.Suffix = make([]byte, 4)
		}
		emit := emitter[K, V](out)
		lanes.Go(func() error {
			return protect(func() error {
				return f.serve(func(b *Batch) error {
					if out.Suffix != nil {
						binary.BigEndian.PutUint32(out.Suffix, uint32(b.Sequence))
					}
					return errors.Join(fn(ctx, b, emit), out.Err())
				})
			})
		})
	}
	err := lanes.Wait()
	if f.current != nil {
		err = errors.Join(err, f.current.Close())
	}
	return err
}

// feed hands the records of a share to several goroutines, which parse them if the format allows.
type feed struct {
	ctx     context.Context
	sources []record.Source
	wanted  func(record.Field) bool
	share   share

	mu         sync.Mutex
	start, end int // the sources that are left
	current    *opened
	sequence   int
}

// opened is a source that is being read. It is closed when it has ended and nobody is at work on its records.
type opened struct {
	record.Reader
	splitter record.Splitter
	index    int
	users    int
	// ahead is the chunk after the last that was handed out, kept only if the source is split.
	ahead    record.Chunk
	aheadErr error
	started  bool
}

// consumer is the memory of one goroutine.
type consumer struct {
	Batch
	from   *opened
	parser record.Parser
	chunk  record.Chunk
}

func (f *feed) serve(visit func(*Batch) error) (err error) {
	c := &consumer{}
	defer func() {
		f.mu.Lock()
		defer f.mu.Unlock()
		err = errors.Join(err, f.leave(c))
	}()
	for {
		if more, err := f.next(c); !more {
			return err
		}
		if c.parser != nil {
			if err := c.parser.Parse(&c.chunk, &c.Batch.Batch, nil); err != nil {
				return record.InSource(c.Source, err)
			}
		}
		if c.Schema == nil {
			c.Schema = &record.Schema{}
		}
		if c.Split {
			f.share.trim(&c.Batch.Batch)
		}
		if err := visit(&c.Batch); err != nil {
			return err
		}
		if len(c.Rejects) > 0 {
			return record.InSource(c.Source, c.Rejects[0].Err)
		}
	}
}

// next gives c a chunk or a batch, and reports whether there was one.
func (f *feed) next(c *consumer) (bool, error) {
	f.mu.Lock()
	defer f.mu.Unlock()
	for f.start < f.end && f.ctx.Err() == nil {
		source := f.sources[f.start]
		err := f.enter(c)
		if err == nil {
			c.Source, c.SourceIndex, c.Sequence, c.Split = source.Name, f.start, f.sequence, f.share.parts > 1
			f.sequence++
			err = f.read(c)
		}
		if err == nil {
			return true, nil
		}
		if err != io.EOF { //nolint:errorlint // only a bare one is a clean end
			f.end = f.start // a reader's error is final
			return false, record.InSource(source.Name, err)
		}
		f.current, f.start = nil, f.start+1
	}
	return false, f.ctx.Err()
}

// enter makes c a user of the current source.
func (f *feed) enter(c *consumer) error {
	if c.from != nil && c.from == f.current {
		return nil
	}
	if err := f.leave(c); err != nil {
		return err
	}
	if f.current == nil {
		reader, err := f.sources[f.start].Open(f.ctx)
		if err != nil {
			return fmt.Errorf("%w", err) // wrapped, so that it is never taken for the end
		}
		if projector, ok := reader.(record.Projector); ok && f.wanted != nil {
			projector.Project(f.wanted)
		}
		f.current = &opened{Reader: reader, index: f.start}
		f.current.splitter, _ = reader.(record.Splitter)
	}
	c.from, c.parser = f.current, nil
	if c.from.users++; c.from.splitter != nil {
		c.parser = c.from.splitter.NewParser()
	}
	return nil
}

func (f *feed) leave(c *consumer) error {
	from := c.from
	if c.from = nil; from == nil {
		return nil
	}
	if from.users--; from.users > 0 || from == f.current {
		return nil
	}
	return record.InSource(f.sources[from.index].Name, from.Close())
}

func (f *feed) read(c *consumer) error {
	o := c.from
	switch {
	case o.splitter == nil:
		return o.Read(&c.Batch.Batch)
	case f.share.parts == 1:
		return o.splitter.Cut(&c.chunk)
	case !o.started:
		o.started, o.aheadErr = true, o.splitter.Cut(&o.ahead)
	}
	// Only the next chunk tells on which line one ends.
	for o.aheadErr == nil {
		c.chunk, o.ahead = o.ahead, c.chunk
		if o.aheadErr = o.splitter.Cut(&o.ahead); o.aheadErr != nil || f.share.owns(c.chunk.Line, o.ahead.Line) {
			return nil
		}
	}
	return o.aheadErr
}
