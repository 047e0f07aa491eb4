package job

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"iter"
	"slices"
)

var (
	// ErrFiltered is given by a processor for an item that is to be left out. It is no failure.
	ErrFiltered = errors.New("item filtered")
	// ErrSkipLimit is wrapped, beside the item's own error, once more items have failed than may be skipped.
	ErrSkipLimit = errors.New("skip limit passed")
)

// Chunks reads items, processes them one by one and writes them a chunk at a time, in constant memory.
// Its Run method is the Run of a [Step]. Read, Process and Write are required.
type Chunks[In, Out any] struct {
	// Read gives the items, and is called anew for each attempt of the step. The sequence frees what
	// it holds when it returns. If it goes on after an error, that error can be skipped.
	Read func(ctx context.Context) iter.Seq2[In, error]
	// Process turns an item into what is written, or gives ErrFiltered. See also [Pass] and [Chain].
	Process func(ctx context.Context, item In) (Out, error)
	// Write stores all of a chunk or none of it, and does not keep the slice. Earlier chunks stay
	// when a later one fails.
	Write func(ctx context.Context, chunk []Out) error
	// Size is the number of items in a chunk. The default is 1,000.
	Size int
	// Total is how many items there are, if that is known, for progress.
	Total int64
	// Retry applies to each call of Process and Write.
	Retry Retry
	// Skip lets some items fail. A chunk that fails is then written item by item, to find the bad ones.
	Skip Skip
}

// Skip says which failures cost only their item. The zero value skips none.
type Skip struct {
	// Limit is the most items that may be skipped.
	Limit int
	// If picks the errors that may be skipped. The default is all, but for those of Read: as a reader's
	// error may mean that the rest of its input is lost, one is skipped only if If picks it.
	If func(error) bool
	// OnSkip, if not nil, gets each skipped item: an In, an Out, or nil if it could not be read.
	OnSkip func(item any, err error)
}

// Pass is the processor that changes nothing.
func Pass[T any](_ context.Context, item T) (T, error) { return item, nil }

// Chain gives the processor that applies first and then second.
func Chain[A, B, C any](
	first func(context.Context, A) (B, error), second func(context.Context, B) (C, error),
) func(context.Context, A) (C, error) {
	return func(ctx context.Context, a A) (c C, err error) {
		b, err := first(ctx, a)
		if err != nil {
			return c, err
		}
		return second(ctx, b)
	}
}

// Run moves all the items.
func (c Chunks[In, Out]) Run(ctx context.Context, task *Task) error {
	if c.Read == nil || c.Process == nil || c.Write == nil || c.Size < 0 {
		return errors.New("job.Chunks needs Read, Process and Write, and a Size that is not negative")
	}
	c.Size = cmp.Or(c.Size, 1000)
	run := &chunkRun[In, Out]{Chunks: c, task: task}
	defer run.report()
	for item, err := range c.Read(ctx) {
		if err = cmp.Or(ctx.Err(), err); err == nil {
			err = run.take(ctx, item)
		} else if c.Skip.If != nil {
			err = run.skip(ctx, nil, err)
		}
		if err != nil {
			return err
		}
	}
	if err := ctx.Err(); err != nil {
		return err
	}
	return run.write(ctx, run.chunk)
}

type chunkRun[In, Out any] struct {
	Chunks[In, Out]
	task    *Task
	chunk   []Out
	fresh   Counts // not yet handed to the task
	read    int64
	skipped int
}

func (r *chunkRun[In, Out]) report() {
	r.read += r.fresh.Read
	r.task.Count(r.fresh)
	r.fresh = Counts{}
	r.task.Report(Progress{Done: r.read, Total: r.Total, Unit: "items"})
}

func (r *chunkRun[In, Out]) take(ctx context.Context, item In) error {
	if r.fresh.Read >= int64(r.Size) {
		r.report()
	}
	r.fresh.Read++
	filtered := false
	err := r.Retry.do(ctx, r.task.retrying, func() error {
		out, err := r.Process(ctx, item)
		if err == nil {
			r.chunk = append(r.chunk, out)
		} else if filtered = errors.Is(err, ErrFiltered); !filtered {
			return err
		}
		return nil
	})
	switch {
	case err != nil:
		return r.skip(ctx, item, err)
	case filtered:
		r.fresh.Filtered++
	case len(r.chunk) == r.Size:
		err, r.chunk = r.write(ctx, r.chunk), r.chunk[:0]
	}
	return err
}

func (r *chunkRun[In, Out]) write(ctx context.Context, chunk []Out) error {
	if len(chunk) == 0 {
		return nil
	}
	err := r.Retry.do(ctx, r.task.retrying, func() error { return r.Write(ctx, chunk) })
	switch {
	case err == nil:
		r.fresh.Written += int64(len(chunk))
		return nil
	case len(chunk) == 1:
		return r.skip(ctx, chunk[0], err)
	case !r.skippable(ctx, err):
		return err
	}
	for single := range slices.Chunk(chunk, 1) {
		if err := r.write(ctx, single); err != nil {
			return err
		}
	}
	return nil
}

func (r *chunkRun[In, Out]) skippable(ctx context.Context, err error) bool {
	return r.Skip.Limit > 0 && ctx.Err() == nil && (r.Skip.If == nil || r.Skip.If(err))
}

// skip passes over an item, or gives the error that ends the step.
func (r *chunkRun[In, Out]) skip(ctx context.Context, item any, err error) error {
	if !r.skippable(ctx, err) {
		return err
	}
	if r.skipped++; r.skipped > r.Skip.Limit {
		return fmt.Errorf("%w (%d): %w", ErrSkipLimit, r.Skip.Limit, err)
	}
	r.fresh.Rejected++
	r.task.Warn(err)
	if r.Skip.OnSkip != nil {
		r.Skip.OnSkip(item, err)
	}
	return nil
}
