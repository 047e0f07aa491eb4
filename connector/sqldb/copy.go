package sqldb

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"golang.org/x/sync/errgroup"

	"github.com/garner/garner/record"
)

// chunk is the rows of one transaction, with the position after them.
type chunk struct {
	record.Batch
	state state
	unit  string // what the lines count
}

var (
	// errOtherInput says that the input does not start with the rows that were written.
	errOtherInput = errors.New("the input is another")
	// errNewInput says that it has none of the sample of those either.
	errNewInput = errors.New("the input is new")
)

// cutter cuts a feed into chunks, on a goroutine of its own so that reading and writing overlap.
type cutter struct {
	feed       Feed
	plan       *plan
	size       int
	free, full chan *chunk
	next       *chunk
	hasher     hasher
	// byName holds the positions of the fields in the order of their columns' names, and sorted a row in that order.
	byName []int
	sorted []record.Value
	// sample is of the rows so far. repeats says that one was in the stored sample, and differs that they are not those written.
	sample           sample
	repeats, differs bool
	// was is the stored state, and now that after the latest row.
	was, now state
	// placed says that now.Checkpoint follows the latest row, which had lastLine.
	placed   bool
	lastLine int64
}

// mostChunkBytes ends a chunk of large values early.
const mostChunkBytes = 16 << 20

func (o *Output) copy(ctx context.Context, feed Feed, p *plan, versions map[string]string) error {
	const inFlight = 4
	c := &cutter{
		feed: feed, plan: p, size: int(cmp.Or(o.into.BatchSize, 1000)), was: o.state, now: o.state,
		free: make(chan *chunk, inFlight), full: make(chan *chunk, inFlight), next: &chunk{},
	}
	c.now.Rows, c.now.Sum, c.now.Sample, c.now.Done = 0, 0, nil, false
	names := Names(p.columns)
	for _, name := range slices.Sorted(slices.Values(names)) {
		c.byName = append(c.byName, p.fields[slices.Index(names, name)])
	}
	for range inFlight - 1 {
		c.free <- &chunk{}
	}
	// What was cut before the input failed is still written, so only the writer's failure stops the other.
	reading, stop := context.WithCancel(ctx)
	defer stop()
	var group errgroup.Group
	group.Go(func() error {
		defer close(c.full)
		return c.cut(reading, versions)
	})
	for next := range c.full {
		if err := o.commit(ctx, p, next); err != nil {
			stop()
			_ = group.Wait() // it was stopped
			return err
		}
		if feed.OnCommit != nil {
			feed.OnCommit(o.Written)
		}
		c.free <- next
	}
	if err := group.Wait(); err != nil {
		return err
	}
	if c.was.Rows > 0 && c.now.Rows > 0 {
		o.notef("passed over %d rows that were written before; --restart starts over", c.was.Rows)
	}
	return nil
}

func (o *Output) commit(ctx context.Context, p *plan, c *chunk) error {
	if p.insert != nil {
		if _, err := o.conn.Exec(ctx, o.db.Dialect().Begin); err != nil {
			return err
		}
		if err := o.position.claim(ctx, o.conn.Exec, c.state); err != nil {
			return err
		}
		if c.Len() > 0 {
			if err := p.insert(ctx, &c.Batch); err != nil {
				return fmt.Errorf("the batch of %ss %d to %d was rolled back, and the %d rows before it stay in %s: %w",
					cmp.Or(c.unit, "line"), c.Lines[0], c.Lines[c.Len()-1], o.Written, o.into.Table, err)
			}
		}
		if _, err := o.conn.Exec(ctx, "COMMIT"); err != nil {
			return err
		}
		o.position.turn++
	}
	o.Written += int64(c.Len())
	return nil
}

func (c *cutter) cut(ctx context.Context, versions map[string]string) error {
	c.next.Reset(c.plan.schema)
	batches := c.plan.batches(ctx)
	if c.feed.Screen != nil {
		batches = c.feed.Screen(batches)
	}
	for b, err := range batches {
		if err == nil && c.feed.Screen == nil && len(b.Rejects) > 0 {
			err = b.Rejects[0].Err
		}
		if err == nil {
			err = c.take(ctx, b)
		}
		if err != nil {
			return err
		}
	}
	if c.differs || c.now.Rows < c.was.Rows {
		switch {
		case c.repeats || !c.was.Done:
			return errOtherInput
		case c.now.Rows == 0:
			return nil // the position stays, for when the rows are back
		}
		return errNewInput
	}
	if c.feed.Checkpoint != nil && c.next.Len() > 0 && !c.placed {
		return errors.New("a step has lost track of the source's rows, so no position can be stored; such a step must say that it remembers")
	}
	if c.now.Done, c.now.Versions, c.now.Sample = true, versions, c.sample; c.feed.Cursor != nil {
		c.now.Cursor = c.feed.Cursor()
	}
	c.next.state = c.now
	c.full <- c.next
	return nil
}

func (c *cutter) take(ctx context.Context, b *record.Batch) error {
	for i, line := range b.Lines {
		// The rows that one record of the source became commit together, as a checkpoint cannot part them.
		due := c.next.Len() >= c.size || len(c.next.Buffer) >= mostChunkBytes
		if due && (c.feed.Checkpoint == nil || (line != c.lastLine && c.place())) {
			if err := c.send(ctx); err != nil {
				return err
			}
		}
		c.lastLine, c.placed = line, false
		if c.feed.Checkpoint == nil {
			if written, err := c.count(b.Row(i)); err != nil {
				return err
			} else if written {
				continue
			}
		}
		c.next.unit = b.Schema.Unit
		if err := c.plan.fit(&c.next.Batch, b.Row(i), line); err != nil {
			err.Unit = b.Schema.Unit
			return err
		}
	}
	if c.feed.Checkpoint != nil && b.Len() > 0 {
		c.place() // the source will soon have forgotten this line
	}
	return nil
}

func (c *cutter) place() bool {
	if !c.placed {
		var checkpoint string
		if checkpoint, c.placed = c.feed.Checkpoint(c.lastLine); c.placed {
			c.now.Checkpoint = checkpoint
		}
	}
	return c.placed
}

// count adds a row to the position, and reports whether to pass it over.
func (c *cutter) count(row []record.Value) (written bool, err error) {
	c.sorted = c.sorted[:0]
	for _, at := range c.byName {
		c.sorted = append(c.sorted, row[at])
	}
	hash := c.hasher.row(0, c.sorted)
	c.now.Rows, c.now.Sum, c.sample = c.now.Rows+1, c.hasher.row(c.now.Sum^hash, nil), c.sample.with(hash)
	if c.now.Rows > c.was.Rows && !c.differs {
		return false, nil
	}
	c.repeats = c.repeats || c.was.Sample.has(hash)
	c.differs = c.differs || (c.now.Rows == c.was.Rows && c.now.Sum != c.was.Sum)
	if c.differs && (c.repeats || !c.was.Done) {
		return false, errOtherInput
	}
	return true, nil
}

func (c *cutter) send(ctx context.Context) error {
	c.next.state = c.now
	c.full <- c.next
	select {
	case c.next = <-c.free:
		c.next.Reset(c.plan.schema)
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}
