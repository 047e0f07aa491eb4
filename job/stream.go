package job

import (
	"context"
	"iter"
	"sync"
)

// The helpers below work on sequences of items that may fail. They hand each error on in its place,
// and go on for as long as their consumer does.

// Items gives the items of a sequence that cannot fail, such as slices.Values.
func Items[T any](items iter.Seq[T]) iter.Seq2[T, error] {
	return func(yield func(T, error) bool) {
		items(func(item T) bool { return yield(item, nil) })
	}
}

// Filter gives the items that keep accepts.
func Filter[T any](items iter.Seq2[T, error], keep func(T) bool) iter.Seq2[T, error] {
	return func(yield func(T, error) bool) {
		items(func(item T, err error) bool { return (err == nil && !keep(item)) || yield(item, err) })
	}
}

// Distinct gives the first item of each key. It holds the keys in memory, but not the items.
func Distinct[T any, K comparable](items iter.Seq2[T, error], key func(T) K) iter.Seq2[T, error] {
	return func(yield func(T, error) bool) {
		seen := map[K]struct{}{}
		Filter(items, func(item T) bool {
			before := len(seen)
			seen[key(item)] = struct{}{}
			return len(seen) > before
		})(yield)
	}
}

// Buffer gives the items in new slices of the given size. One before an error, or the last, may be shorter.
func Buffer[T any](items iter.Seq2[T, error], size int) iter.Seq2[[]T, error] {
	return runs(items, func(run []T, _ T) bool { return len(run) < size }, size)
}

// GroupBy gives each run of neighbouring items with one key, and so holds only one group at a time.
// Sort the input by the key to get one group for each.
func GroupBy[T any, K comparable](items iter.Seq2[T, error], key func(T) K) iter.Seq2[[]T, error] {
	return runs(items, func(run []T, item T) bool { return key(run[0]) == key(item) }, 0)
}

// runs cuts items into slices. One that reaches size is given at once, without waiting for the next item.
func runs[T any](items iter.Seq2[T, error], joins func(run []T, item T) bool, size int) iter.Seq2[[]T, error] {
	return func(yield func([]T, error) bool) {
		var run []T
		flush := func() bool {
			full := run
			run = nil
			return len(full) == 0 || yield(full, nil)
		}
		for item, err := range items {
			if (err != nil || (len(run) > 0 && !joins(run, item))) && !flush() {
				return
			}
			if err != nil {
				if !yield(nil, err) {
					return
				}
			} else if run = append(run, item); len(run) == size && !flush() {
				return
			}
		}
		flush()
	}
}

// Flat gives the items of each slice.
func Flat[T any](slices iter.Seq2[[]T, error]) iter.Seq2[T, error] {
	return func(yield func(T, error) bool) {
		for slice, err := range slices {
			if err != nil {
				slice = make([]T, 1)
			}
			for _, item := range slice {
				if !yield(item, err) {
					return
				}
			}
		}
	}
}

type outcome[T any] struct {
	item T
	err  error
}

// Merge reads the sequences at once, and gives their items as they come. None gets more than one item
// ahead. When the consumer stops, Merge waits for each sequence to give its next item or end.
func Merge[T any](sequences ...iter.Seq2[T, error]) iter.Seq2[T, error] {
	return func(yield func(T, error) bool) {
		outcomes, stop := make(chan outcome[T]), make(chan struct{})
		var readers sync.WaitGroup
		for _, items := range sequences {
			readers.Go(func() {
				for item, err := range items {
					select {
					case outcomes <- outcome[T]{item, err}:
					case <-stop:
						return
					}
				}
			})
		}
		go func() {
			readers.Wait()
			close(outcomes)
		}()
		defer readers.Wait()
		defer close(stop)
		for o := range outcomes {
			if !yield(o.item, o.err) {
				return
			}
		}
	}
}

// Parallel applies process to up to limit items at once, and gives the results in the items' order.
// It reads no further ahead than that. No call outlives the loop, and a panic in one is its item's error.
func Parallel[In, Out any](
	ctx context.Context, items iter.Seq2[In, error], limit int, process func(context.Context, In) (Out, error),
) iter.Seq2[Out, error] {
	return parallel(ctx, items, limit, process, true)
}

// ParallelUnordered is [Parallel] with the results in the order in which they are done.
func ParallelUnordered[In, Out any](
	ctx context.Context, items iter.Seq2[In, error], limit int, process func(context.Context, In) (Out, error),
) iter.Seq2[Out, error] {
	return parallel(ctx, items, limit, process, false)
}

func parallel[In, Out any](
	ctx context.Context, items iter.Seq2[In, error], limit int, process func(context.Context, In) (Out, error), ordered bool,
) iter.Seq2[Out, error] {
	return func(yield func(Out, error) bool) {
		ctx, cancel := context.WithCancel(ctx)
		var workers sync.WaitGroup
		defer workers.Wait()
		defer cancel()

		// Each item under way has a place in pending. Without order, all places are the one channel.
		var pending []chan outcome[Out]
		results := make(chan outcome[Out], max(limit, 1))
		giveNext := func() bool {
			o := <-pending[0]
			pending = pending[1:]
			return yield(o.item, o.err)
		}
		for item, err := range items {
			if ctx.Err() != nil {
				var none Out
				yield(none, context.Cause(ctx))
				return
			}
			result := results
			if ordered {
				result = make(chan outcome[Out], 1)
			}
			pending = append(pending, result)
			workers.Go(func() { result <- apply(ctx, process, item, err) })
			if len(pending) >= limit && !giveNext() {
				return
			}
		}
		for len(pending) > 0 && giveNext() {
		}
	}
}

func apply[In, Out any](ctx context.Context, process func(context.Context, In) (Out, error), item In, err error) (o outcome[Out]) {
	if o.err = err; err == nil {
		o.err = recovered(func() (err error) {
			o.item, err = process(ctx, item)
			return err
		})
	}
	return o
}
