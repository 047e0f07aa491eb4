package job_test

import (
	"context"
	"errors"
	"iter"
	"slices"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/garner/garner/job"
)

// numbers gives its arguments, but an error for each that is negative.
func numbers(list ...int) iter.Seq2[int, error] {
	return func(yield func(int, error) bool) {
		for _, n := range list {
			if (n < 0 && !yield(0, errBroken)) || (n >= 0 && !yield(n, nil)) {
				return
			}
		}
	}
}

// collect also stops at every place once, which panics if the sequence goes on.
func collect[T any](items iter.Seq2[T, error]) (all []any) {
	for item, err := range items {
		if err != nil {
			all = append(all, "error")
		} else {
			all = append(all, item)
		}
	}
	for stop := range all {
		for range items { //nolint:errcheck // the first pass has looked at the errors
			if stop--; stop < 0 {
				break
			}
		}
	}
	return all
}

func TestHelpers(t *testing.T) {
	items := numbers(1, 3, 2, -1, 4, 6, 5)
	parity := func(n int) int { return n % 2 }
	equal(t, collect(job.Filter(items, func(n int) bool { return n > 3 })), []any{"error", 4, 6, 5})
	equal(t, collect(job.Distinct(items, parity)), []any{1, 2, "error"})
	equal(t, collect(job.Buffer(items, 2)), []any{[]int{1, 3}, []int{2}, "error", []int{4, 6}, []int{5}})
	equal(t, collect(job.GroupBy(items, parity)), []any{[]int{1, 3}, []int{2}, "error", []int{4, 6}, []int{5}})
	equal(t, collect(job.Flat(job.Buffer(items, 2))), collect(items))
	equal(t, len(collect(job.Buffer(numbers(), 2))), 0)
}

func TestParallelAndMerge(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var running atomic.Int32
		wait := func(_ context.Context, n int) (int, error) {
			if running.Add(1) > 2 {
				t.Error("more than two at once")
			}
			defer running.Add(-1)
			time.Sleep(time.Duration(n) * time.Second)
			return n, nil
		}
		equal(t, collect(job.Parallel(t.Context(), numbers(9, 1, -1, 2), 2, wait)), []any{9, 1, "error", 2})
		equal(t, collect(job.ParallelUnordered(t.Context(), numbers(9, 1, -1, 2), 2, wait)), []any{1, "error", 2, 9})
		slow := func(list ...int) iter.Seq2[int, error] { return job.Parallel(t.Context(), numbers(list...), 1, wait) }
		equal(t, collect(job.Merge(slow(2, 5), slow(3, 6))), []any{2, 3, 5, 6})
	})
}

func TestChunks(t *testing.T) {
	all := func(error) bool { return true }
	for name, test := range map[string]struct {
		items   []int
		skip    job.Skip
		written [][]int
		counts  job.Counts
		err     error
	}{
		"no items":          {},
		"a short last one":  {items: []int{1, 0, 2, 3}, written: [][]int{{1, 2}, {3}}, counts: job.Counts{Read: 4, Filtered: 1, Written: 3}},
		"earlier ones stay": {items: []int{1, 2, 3, 13}, written: [][]int{{1, 2}}, counts: job.Counts{Read: 4, Written: 2}, err: errBroken},
		"skips": {
			items: []int{1, 13, 7, -1, 2}, skip: job.Skip{Limit: 3, If: all},
			written: [][]int{{1}, {2}}, counts: job.Counts{Read: 4, Written: 2, Rejected: 3},
		},
		"too many skips":  {items: []int{7, 7}, skip: job.Skip{Limit: 1}, counts: job.Counts{Read: 2, Rejected: 1}, err: job.ErrSkipLimit},
		"a failed reader": {items: []int{1, -1}, skip: job.Skip{Limit: 1}, counts: job.Counts{Read: 1}, err: errBroken},
	} {
		t.Run(name, func(t *testing.T) {
			var written [][]int
			busy := errors.New("busy")
			calls := 0
			chunks := job.Chunks[int, int]{
				Size: 2, Skip: test.skip,
				Retry: job.Retry{Limit: 1, Delay: time.Nanosecond, If: func(err error) bool { return errors.Is(err, busy) }},
				Read:  func(context.Context) iter.Seq2[int, error] { return numbers(test.items...) },
				Process: job.Chain(job.Pass[int], func(_ context.Context, n int) (int, error) {
					return n, map[int]error{0: job.ErrFiltered, 7: errBroken}[n]
				}),
				Write: func(_ context.Context, chunk []int) error {
					if calls++; calls%2 == 1 {
						return busy
					}
					if slices.Contains(chunk, 13) {
						return errBroken
					}
					written = append(written, slices.Clone(chunk))
					return nil
				},
			}
			report, err := new(job.Job).Then(job.Step{Run: chunks.Run}).Run(t.Context())
			isError(t, err, test.err)
			equal(t, written, test.written)
			equal(t, report.Steps[0].Counts, test.counts)
		})
	}
}
